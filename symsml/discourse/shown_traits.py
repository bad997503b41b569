"""What a formula shows of its symbols, even where the formula itself can't be used.

Each trait here only keeps a symbol from getting a default that is too narrow: a constant, a scalar, a range from 1.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from symsml.discourse.facts import Fact, Trait, trait
from symsml.discourse.passages import EQUALITIES, Statement
from symsml.discourse.quantities import is_density
from symsml.discourse.respellings import with_real_space
from symsml.discourse.statements import orders_in
from symsml.names.law_notation import named_law
from symsml.names.occurrences import (
    applications,
    bound_in,
    free_letters,
    has_operator,
    head,
    is_symbol,
    is_transpose,
    operators,
    symbols_in,
)
from symsml.names.spelling import accents, is_bold, is_capital, letter, unaccented
from symsml.names.table import dimensions
from symsml.syntax.building import name, numeral
from symsml.syntax.tree import (
    Bracket,
    Name,
    Numeral,
    Operator,
    Row,
    Script,
    Syntax,
    Table,
    factors,
    is_name,
    items,
    joined,
    names_in,
    unwrapped,
)
from symsml.syntax.vocabulary import MOMENTS

_LARGE = ((r"\to", name(r"\infty")), (r"\in", name(r"\mathbb{N}")), (r"\ge", numeral(1)), (">", numeral(1)))
_COUNTS = frozenset("nNT")


def shown_traits(statements: Sequence[Statement]) -> Iterator[Fact]:
    """The traits that the chains of one formula show."""
    whole = [each for each in statements if each.is_whole]
    for before, statement in pairwise(whole):
        if not before.signs and statement.signs == [r"\to"]:  # The colon of f : A → B cuts it into two chains.
            yield from _of_map(before.trees[0], statement.trees[1])
    for statement in whole:
        for tree in statement.trees:
            yield from _ranges(tree)
            yield from _events(tree)
        if not statement.signs:
            continue
        left, sign, right = statement.trees[0], statement.signs[0], statement.trees[1]
        if sign == r"\sim":
            yield from _of_law(left, right)
        elif sign in EQUALITIES:
            yield from _of_equation(left, right)
        elif isinstance(left, Name):
            yield from _of_number(left, sign, right)
        yield from _ties(left, sign, right)


def _of_map(function: Syntax, codomain: Syntax) -> Iterator[Fact]:
    """What a function's codomain shows of its values."""
    space = with_real_space(codomain)
    if is_symbol(function) and is_name(head(space), r"\mathbb{R}") and dimensions(space):
        yield trait(function, Trait.MAY_BE_ARRAY)
    elif is_symbol(function) and isinstance(space, Bracket) and items(space.content) != (numeral(0), numeral(1)):
        yield trait(function, Trait.RESTRICTED)  # So a σ is no sigmoid.


def _of_law(left: Syntax, law: Syntax) -> Iterator[Fact]:
    """A symbol left of ∼ and of any bar is random, and is drawn in a way that the law's symbols change."""
    parameters = tuple(map(name, sorted(law.names - items(left, r"\mid")[0].names)))
    family, values = named_law(law) or ("", ())
    has_matrix = family == "normal" and any(letter(text) in ("I", r"\Sigma") for text in values[-1].names)
    for part in items(unwrapped(items(left, r"\mid")[0])):
        symbol = unwrapped(part.body) if isinstance(part, Operator) else part  # the X of log X
        if is_symbol(symbol):
            yield trait(symbol, Trait.DRAWN, parameters)
    if is_symbol(left) and has_matrix:
        yield trait(left, Trait.MAY_BE_ARRAY)


def _of_equation(left: Syntax, right: Syntax) -> Iterator[Fact]:
    """What an equation shows of the shape of its left side, or of what moves that side."""
    members = items(unwrapped(left))
    if members[1:] and not is_symbol(right) and r"\dots" not in right.names:
        sources = tuple(each for each in symbols_in(right) if free_letters(each).isdisjoint(left.names))
        yield from (trait(member, Trait.DEPENDENT, sources) for member in members if is_symbol(member) and sources)
    if not isinstance(left, Name):
        return
    if joined(right, ",") and r"\dots" in right.names:
        yield trait(left, Trait.RANGED, (items(right)[0], items(right)[-1]))
    if accents(left.text)[:1] in ((r"\dot",), (r"\ddot",)):
        yield trait(name(unaccented(left.text), left.span), Trait.DEPENDENT, (name("t"),))
    elif left.text.endswith("'") and (plain := left.text.rstrip("'")) in right.names and plain != "x":
        yield trait(name(plain, left.span), Trait.DEPENDENT, tuple(name(each) for each in "xt" if each != plain))
    elif isinstance(right, Table) and right.kind == "matrix" and right.rows[1:] and right.rows[0][1:]:
        yield trait(left, Trait.MATRIX)
    elif has_operator(right, "argmin", "argmax"):
        # It is used as a subscript, where no definition is looked for.
        indices = names_in(each.sub for each in symbols_in(right) if isinstance(each, Script) and each.sub)
        if loose := sorted(indices - bound_in(right)):
            yield trait(left, Trait.DEPENDENT, tuple(map(name, loose)))
    elif not is_capital(left.text) and (_is_list(right) or _is_image(right)):
        yield trait(left, Trait.MAY_BE_ARRAY)


def _ties(left: Syntax, sign: str, right: Syntax) -> Iterator[Fact]:
    """The d of `d/n \\to c`, `d \\ge n/2` or `d = O(n)` grows with n. The law of y in `E[y] = m` changes with m."""
    subjects: Iterable[Syntax] = ()
    others = free_letters(left) | free_letters(right)
    if isinstance(left, Operator) and left.name in MOMENTS and sign == "=":
        subjects, others = (
            symbols_in(left.body),
            free_letters(right) if is_symbol(unwrapped(left.body)) else frozenset(),
        )
    elif sign == "=" and (call := next(applications(left), None)) and is_density(*call):
        subjects, others = symbols_in(items(call[1].content, r"\mid", ";")[0]), left.names | free_letters(right)
    elif sign == r"\to" or (sign == "=" and isinstance(left, Row) and is_symbol(right)):
        subjects, others = symbols_in(left), free_letters(left) & _COUNTS
    elif sign in (">", r"\ge") or (sign == "=" and orders_in(right)):
        subjects, others = [left], free_letters(right) & _COUNTS
    for subject in subjects:
        if isinstance(subject, Name) and (sources := sorted(others - subject.names)):
            yield trait(subject, Trait.TIED, tuple(map(name, sources)))


def _is_list(side: Syntax) -> bool:
    inner = side.base if isinstance(side, Script) else side
    return isinstance(inner, Bracket) and inner.opening in ("(", "[") and joined(inner.content, ",")


def _is_image(side: Syntax) -> bool:
    """Whether it is like `W x`."""
    parts = factors(side)
    if len(parts) != 2 or not all(isinstance(part, Name) for part in parts):
        return False
    first, second = (min(part.names) for part in parts)
    return (is_capital(first) or is_bold(first)) and not is_capital(second)


def _of_number(symbol: Name, sign: str, right: Syntax) -> Iterator[Fact]:
    """Which way a symbol tends in an order of growth, where an index starts, and what is not symmetric."""
    if (sign, right) in _LARGE:
        yield trait(symbol, Trait.LARGE)
    elif sign == r"\ne" and isinstance(right, Script) and right.base == symbol and is_transpose(right.sup):
        yield trait(symbol, Trait.NOT_SYMMETRIC)
    elif sign == r"\to" and right == numeral(0):
        yield trait(symbol, Trait.SMALL)
    elif sign == r"\in" and isinstance(right, Bracket) and r"\dots" in right.names:
        yield trait(symbol, Trait.RANGED, (items(right.content)[0], items(right.content)[-1]))


def _ranges(tree: Syntax) -> Iterator[Fact]:
    """The first and last index in `\\{x_i\\}_{i=1}^{2n}` or `x_0, \\dots, x_n`."""
    if isinstance(tree, Script) and isinstance(tree.base, Bracket) and tree.sup and joined(tree.sub, "="):
        index, first = items(tree.children[1], "=")[:2]
        yield from (
            trait(each, Trait.RANGED, (first, tree.sup)) for each in symbols_in(tree.base) if index.names <= each.names
        )
    elif r"\dots" in tree.names and is_symbol(items(unwrapped(tree))[0]):
        first, last = (items(unwrapped(tree))[place] for place in (0, -1))
        if (
            isinstance(first, Script)
            and isinstance(last, Script)
            and first.sub
            and last.sub
            and first.base == last.base
        ):
            yield trait(Script(first.base, name("i"), None, span=first.span), Trait.RANGED, (first.sub, last.sub))


def _events(tree: Syntax) -> Iterator[Fact]:
    """The m of `P(m = 1)` is random."""
    events = [unwrapped(each.body) for each in operators(tree, "Pr")]
    events += [
        bracket.content for node in tree.walk() for function, bracket in applications(node) if is_name(function, "P")
    ]
    for event in events:
        if joined(event, "=") and is_symbol(event.children[0]) and isinstance(event.children[1], Numeral):
            yield trait(event.children[0], Trait.DRAWN)
