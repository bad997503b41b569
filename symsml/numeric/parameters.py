"""The free symbols of a formula, and the array that holds each."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from symsml.elaboration import read_term
from symsml.errors import Undecided, attempt
from symsml.names.clauses import given_clauses
from symsml.names.references import spelled
from symsml.numeric.names import python_names
from symsml.syntax.parser import parse
from symsml.terms import (
    ONE,
    Add,
    Array,
    At,
    Binder,
    Fold,
    ForAll,
    Named,
    Node,
    Number,
    Symbol,
    Term,
    size,
    substitute,
)

# The limits of each bound symbol, innermost last; None if there are none.
Ranges = dict[Symbol, tuple[Term, Term] | None]


class Axis(NamedTuple):
    """The indices from `first` to `last`, which is None if nothing shows it."""

    first: int
    last: Term | None


class Parameter(NamedTuple):
    """The array has an axis for each index of a family, and then one for each size of the symbol that is not 1."""

    name: str
    symbol: Symbol
    members: tuple[Axis, ...]

    @property
    def axes(self) -> tuple[Axis, ...]:
        return (*self.members, *(Axis(1, extent) for extent in self.symbol.shape if extent != ONE))


def parameters(nodes: Sequence[Node]) -> list[Parameter]:
    """In the order of appearance."""
    uses: dict[str, list[tuple[Symbol, Ranges]]] = {}
    seen: set[object] = set()
    for symbol, ranges in (use for node in nodes for use in _uses(node, {}, seen)):
        uses.setdefault(symbol.name, []).append((symbol, ranges))
    names = python_names(uses)
    return [
        Parameter(names[name], found[0][0], tuple(_axis(found, place) for place in range(len(found[0][0].indices))))
        for name, found in uses.items()
    ]


def declared(given: Sequence[str]) -> list[Term]:
    """The symbols that the givens put in a set or describe in words; a family is summed over its stated range."""
    found = []
    for clause in (clause for text in given for clause in given_clauses(parse(text))):
        sums = "".join(
            rf"\sum_{{{name}={spelled(lower)}}}^{{{spelled(upper)}}} "
            for name, lower, upper, *_ in clause.over
            if lower and upper
        )
        for subject in clause.subjects if clause.kind in ("set", "law", "properties") else ():
            if reading := attempt(read_term, sums + spelled(subject), given):
                found.append(_closed(reading[0]))
    return found


def offset_symbol(term: Term | None) -> tuple[Symbol, int] | None:
    """n and k, if the term is n + k."""
    match term:
        case Symbol(indices=()):
            return term, 0
        case Add((Symbol(indices=()) as symbol, Number(offset))):
            return symbol, int(offset)
    return None


def shown_sizes(found: Sequence[Parameter]) -> set[str]:
    """The names of the sizes that the shape of some array gives."""
    return {pair[0].name for each in found for axis in each.axes if (pair := offset_symbol(axis.last))}


def _closed(term: Term) -> Term:
    """The i of "x_i is a vector" is no parameter."""
    indices = [i for node in term.walk() if isinstance(node, Symbol) for i in node.indices if isinstance(i, Symbol)]
    return substitute(term, {index: ONE for index in indices if index.name in term.free})


def _uses(node: Node, ranges: Ranges, seen: set[object]) -> Iterator[tuple[Symbol, Ranges]]:
    if not node.free or (key := (node, *ranges.items())) in seen:
        return
    seen.add(key)
    parts, inner = node.children, ranges
    match node:
        case Named(meaning=meaning):
            parts = (meaning,)
        case Symbol(name) if all(name != bound.name for bound in ranges):
            yield node, ranges
        case Fold(_, index, lower, upper) | ForAll(index, Term() as lower, Term() as upper):
            inner = ranges | {index: (lower, upper)}
        case Array(row, column, shape):
            inner = ranges | {row: (ONE, shape.rows), column: (ONE, shape.columns)}
        case Binder():
            inner = ranges | dict.fromkeys(node.bound)
        case At(body, bindings):
            for binding in bindings:
                slots = [index for index in binding.target.indices if isinstance(index, Symbol)]
                yield from _uses(binding.value, ranges | dict.fromkeys(slots), seen)
            parts, inner = (body,), ranges | dict.fromkeys(binding.target for binding in bindings)
    for part in parts:
        is_limit = isinstance(node, Fold) and part is not node.body and part is not node.index
        yield from _uses(part, ranges if is_limit else inner, seen)


def _axis(uses: list[tuple[Symbol, Ranges]], place: int) -> Axis:
    """The members count from 1, unless the formula reaches a lower one."""
    indices = [(symbol.indices[place], ranges) for symbol, ranges in uses]
    numbers = [end for index, ranges in indices for end in _ends(index, ranges) if isinstance(end, Number)]
    # A free index, as in x_j, names one of the members and not their number.
    running = [(index, ranges) for index, ranges in indices if any(symbol.name in index.free for symbol in ranges)]
    ends = list(dict.fromkeys(end for index, ranges in running for end in _ends(index, ranges)))
    symbolic = [end for end in ends if end.free]
    shifted = {end: pair for end in symbolic if (pair := offset_symbol(end))}
    last: Term | None = None
    if len({symbol for symbol, _ in shifted.values()}) == 1:
        last = max(shifted, key=lambda end: shifted[end][1])
    elif len(symbolic) == 1:
        last = symbolic[0]
    elif ends and not symbolic:
        last = max(numbers, key=lambda end: end.value)
    return Axis(min([1, *(int(number.value) for number in numbers)]), last)


def _ends(index: Term, ranges: Ranges) -> list[Term]:
    """The index at each corner of the ranges around it."""
    ends = [index]
    for symbol, limits in reversed(ranges.items()):
        free = [end for end in ends if symbol.name not in end.free]
        ends = free + [substitute(end, {symbol: at}) for end in ends if end not in free for at in limits or ()]
    found = []
    for end in ends:
        with suppress(Undecided):
            found.append(size(end))
    return found
