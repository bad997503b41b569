"""Calls of the functions that networks use by name, and of functions of scalars on whole arrays."""

from dataclasses import replace

from symsml.elaboration.algebra.powers import raised
from symsml.elaboration.context import Context
from symsml.elaboration.named_values import subscripted
from symsml.errors import Ambiguous, Code, Undecided
from symsml.names.choices import Doubt
from symsml.names.networks.functions import function_name, is_stated_map, said_of, scaling_factors
from symsml.names.references import Reference, bare
from symsml.names.table import Scope
from symsml.syntax.tree import Infix, Operator, Script, Syntax, factors, items, joined, unwrapped
from symsml.terms import ONE, Blocks, Named, Number, Relation, Term, networks
from symsml.terms.abbreviations import array, entry, indicator, ones
from symsml.terms.build import compare, mul

_AXES: tuple[networks.Axis, ...] = ("rows", "columns")
_AXIS = Doubt(
    "softmax-axis",
    "usual",
    ("the softmax of a matrix acts on each row", "it acts on each column"),
    r"give \operatorname{softmax} \text{ is applied row-wise}, or column-wise",
)
_MASK = Doubt(
    "indicator-of-array",
    "usual",
    ("the indicator is of all entries at once", "there is one indicator for each entry"),
    "write the indicator of one entry",
)
_ENTRIES = frozenset("ijkcy")
_ORDERS: dict[str, Relation] = {"<": "<", ">": ">", r"\le": "≤", r"\ge": "≥"}


def standard_function(scope: Scope, head: Reference) -> str | None:
    """The key in the tables of `terms.networks` of the function that this head calls, if there is one."""
    name = function_name(head, scope.givens)
    if name is None or scope.key(head) in scope.definitions or head.base in scope.definitions:
        return None
    # Elsewhere, a script may be a temperature or a slope.
    is_entry = name in ("softmax", "logsoftmax") and not head.upper and all(i.names <= _ENTRIES for i in head.lower)
    return name if not head.indices or is_entry or said_of(head, scope.givens) else None


def standard_call(context: Context, name: str, head: Reference, values: tuple[Term, ...]) -> Term:
    if name == "logsumexp" and values[1:] and all(value.shape.is_scalar for value in values):
        listed = Blocks(tuple((value,) for value in values))
        return Named(f"{head.plain}({', '.join('#' * len(values))})", values, networks.log_sum_exp(listed, "columns"))
    if values[1:]:
        raise Undecided(f"{head.plain} takes one argument here: define it for more")
    (value,) = values
    if name == "stopgradient":
        return networks.stopped(value)
    if name in networks.ACTIVATIONS:
        return Named(f"{head.plain}(#)", values, networks.activated(name, value))
    if value.shape.is_scalar:
        raise Ambiguous(f"{head.plain} takes a whole vector: declare the shape of its argument", Code.MISSING_SHAPE)
    subscripts = () if said_of(head, context.scope.givens) else head.lower
    whole = replace(head, lower=()) if subscripts else head
    if subscripts and ONE not in value.shape:
        raise Ambiguous(f"the subscript of {head.plain} may be an axis or an entry: say which in words")
    result = Named(f"{whole.plain}(#)", values, networks.OF_VECTORS[name](value, _axis(context, name, whole, value)))
    return subscripted(context, result, subscripts) if subscripts else result


def _axis(context: Context, name: str, head: Reference, value: Term) -> networks.Axis:
    if ONE in value.shape:
        return "columns" if value.shape.is_column else "rows"
    said = said_of(head, context.scope.givens)
    if "row-wise" in said or "column-wise" in said:
        return "rows" if "row-wise" in said else "columns"
    if name == "logsumexp":
        raise Ambiguous(rf"say how {head.plain} acts on a matrix, as in {head.plain} \text{{ is applied row-wise}}")
    return _AXES[context.choices.choose(_AXIS)]


def acts_on_entries(scope: Scope, head: Reference) -> bool:
    """Whether it is a function from numbers to numbers that has no definition."""
    if name := standard_function(scope, head):
        return name in networks.ACTIVATIONS
    key = scope.key(head)
    clause = scope.maps.get(key)
    spaces = (clause.domain, clause.detail) if clause and is_stated_map(clause) else (None,)
    return key not in scope.definitions and all(space and _is_line(space) for space in spaces)


def _is_line(space: Syntax) -> bool:
    named = bare(space)
    return named.base == r"\mathbb{R}" if named else len(items(unwrapped(space))) == 2


def with_numbers_spread(context: Context, terms: list[Term]) -> list[Term]:
    """The terms of a sum, with the 1 of `(1 - h) ⊙ δ` in each entry. Beside a square matrix it may be the identity."""
    shape = next(term.shape for term in terms if not term.shape.is_scalar)
    if shape.is_square or not any(isinstance(term, Number) for term in terms):
        return terms
    nodes = [node for clause in context.scope.clauses for part in clause.parts for node in part.walk()]
    if not any(joined(node, r"\odot", r"\circ") or getattr(node, "name", "") == "diag" for node in nodes):
        return terms
    return [mul(term, ones(shape)) if isinstance(term, Number) else term for term in terms]


def _is_indicator_of(test: Syntax, node: Syntax) -> bool:
    last = factors(node)[-1]
    return unwrapped(last.sub if isinstance(last, Script) and last.sub else last) is test


def mask_term(context: Context, node: Syntax) -> Term | None:
    """The indicator 1[z > 0] of an array z, with an entry for each of z's. None for any other indicator."""
    assert isinstance(node, Operator | Script)
    written = node.body if isinstance(node, Operator) else node.sub
    test = written and unwrapped(written)
    if not (context.scope.sets and isinstance(test, Infix) and len(test.signs) == 1 and test.signs[0].text in _ORDERS):
        return None
    left, right = map(context.value, test.operands)
    if left.shape.is_scalar and right.shape.is_scalar:
        return None
    if not any(_is_indicator_of(test, factor) for factor in scaling_factors(context.scope.clauses)):
        is_for_slopes = any(
            clause.survey.differentiates or "'" in "".join(clause.names) for clause in context.scope.claims
        )
        if not (is_for_slopes and context.choices.choose(_MASK)):
            return None
    relation = _ORDERS[test.signs[0].text]
    cells = array(
        mul(left, right).shape,
        lambda i, j: indicator(compare(entry(left, i, j), relation, entry(right, i, j))),
        left,
        right,
    )
    value = Named(rf"\mathbb{{1}}[# {test.signs[0].text} #]", (left, right), cells)
    return value if node.sup is None else raised(context, value, node.sup)
