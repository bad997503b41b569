"""Two variables that are given one normal law, with its mean and covariance in blocks."""

from symsml.names.law_notation import named_law
from symsml.names.models.statements import Stated, stated
from symsml.names.references import bare
from symsml.syntax.building import bracketed, name, numeral, power, product, signed_sum
from symsml.syntax.tree import Bracket, Script, Syntax, Table, infix, is_name, items, row, unwrapped
from symsml.syntax.vocabulary import TRANSPOSES


def _pair(node: Syntax) -> tuple[Syntax, ...]:
    """The parts of a column or of a list in brackets."""
    if isinstance(node, Script) and node.sub is None and is_name(node.sup, *TRANSPOSES):
        node = node.base
    inner = unwrapped(node)
    if isinstance(inner, Table) and inner.kind == "matrix":
        return inner.children
    return items(inner) if isinstance(node, Bracket) else ()


def _normal(mean: Syntax, spread: Syntax) -> Syntax:
    return row([name(r"\mathcal{N}"), bracketed(infix(",", mean, spread))])


def _in_turn(given: Syntax) -> list[Syntax]:
    """The law of the second, and that of the first given the second. The covariance matrix is symmetric."""
    law = stated(given)
    if law is None or law.conditions or law.ranges or law.is_iid or len(law.variables) != 1:
        return [given]
    family, parameters = named_law(law.law) or ("", ())
    variables, blocks = _pair(law.variables[0]), unwrapped(parameters[-1])
    is_zero = parameters[0] == numeral(0) or is_name(parameters[0], r"\mathbf{0}")
    means = parameters[:1] * 2 if is_zero else _pair(parameters[0])
    is_square = isinstance(blocks, Table) and blocks.kind == "matrix" and list(map(len, blocks.rows)) == [2, 2]
    if family != "normal" or not is_square or len(variables) != 2 or len(means) != 2 or not all(map(bare, variables)):
        return [given]
    (first, second), (own, upper, lower, other) = variables, blocks.children
    gain = product(upper, power(bracketed(other), numeral(-1)))
    news = second if is_zero else signed_sum([("+", second), ("-", means[1])])
    mean = product(gain, news) if is_zero else signed_sum([("+", means[0]), ("+", product(gain, news))])
    spread = signed_sum([("+", own), ("-", product(gain, lower))])
    laws = Stated((second,), (), _normal(means[1], other)), Stated((first,), (second,), _normal(mean, spread))
    transposed = power(upper, name(r"\top"))
    is_symmetric = lower in (upper, transposed, power(upper, name("T")))
    symmetry = [] if is_symmetric else [infix("=", lower, transposed)]
    return [*[each.tree() for each in laws], *symmetry]


def without_blocks(trees: list[Syntax]) -> list[Syntax]:
    return [trees[0], *[each for given in trees[1:] for each in _in_turn(given)]]
