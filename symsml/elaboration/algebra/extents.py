"""The range of an index, from the arrays and families that it indexes."""

from collections.abc import Iterator
from typing import NamedTuple

from symsml.elaboration.context import Context
from symsml.names.ranges import Index
from symsml.syntax.tree import is_name
from symsml.terms import ONE, Add, Entry, Named, Node, Number, Symbol, Term, size
from symsml.terms.abbreviations import BINOMIAL, FACTORIAL
from symsml.terms.build import add


class Extent(NamedTuple):
    lower: Term
    upper: Term


def _mentioning(index: Symbol, node: Node) -> Iterator[Node]:
    seen: set[Node] = set()
    pending = [node]
    while pending:
        node = pending.pop()
        if index.name in node.free and node not in seen:
            seen.add(node)
            yield node
            pending.extend(reversed(node.children))


def _offset(index: Symbol, place: Term) -> int | None:
    match place:
        case Symbol(name) if name == index.name:
            return 0
        case Add((Symbol(name), Number(value))) if name == index.name and value.denominator == 1:
            return int(value)
    return None


def _narrowed(uses: list[tuple[Extent, int]]) -> list[Extent]:
    """For each extent, the values at which every use, such as x_i and x_{i+1}, stays inside it."""
    offsets: dict[Extent, list[int]] = {}
    for extent, offset in uses:
        offsets.setdefault(extent, []).append(offset)
    return [
        Extent(_moved(extent.lower, -min(moves)), _moved(extent.upper, -max(moves)))
        for extent, moves in offsets.items()
    ]


def _moved(limit: Term, step: int) -> Term:
    return size(add(limit, step)) if step else limit


def entry_extents(index: Symbol, node: Node) -> list[Extent]:
    uses = []
    for part in _mentioning(index, node):
        if isinstance(part, Entry):
            for place, extent in zip((part.row, part.column), part.array.shape, strict=True):
                if (offset := _offset(index, place)) is not None:
                    uses.append((Extent(ONE, extent), offset))
    return _narrowed(uses)


def family_places(index: Symbol, node: Node) -> list[tuple[str, int, int]]:
    """Each family that the index runs through, with the place and the offset. The k! of a series is no family."""
    places = []
    for part in _mentioning(index, node):
        if isinstance(part, Symbol) or (isinstance(part, Named) and part.form not in (FACTORIAL, BINOMIAL)):
            key, indices = (part.name, part.indices) if isinstance(part, Symbol) else (part.form, part.arguments)
            places += [(key, n, offset) for n, i in enumerate(indices) if (offset := _offset(index, i)) is not None]
    return places


def declared_extents(context: Context, index: Symbol, node: Node) -> list[Extent]:
    """From the arrays' sizes, and from declarations such as Z_1, ..., Z_n."""
    uses = [
        (extent_of(context, declared), offset)
        for key, place, offset in family_places(index, node)
        for declared in context.scope.ranges.get(f"{key}{place}", ())
    ]
    return entry_extents(index, node) or _narrowed(uses)


def summed_extents(context: Context, index: Symbol, node: Node) -> list[Extent]:
    """From the limits of the sums over the same families."""
    scope, uses = context.scope, []
    for key, place, offset in family_places(index, node):
        for use, clause in scope.families.uses.get(key, ()):
            for name, summed in use.bound.items():
                if summed and summed.upper and is_name(use.reference.indices[place], name):
                    local = scope.locals.get(clause, frozenset()).union(use.bound)
                    if all(local.isdisjoint(limit.names) for limit in (summed.lower, summed.upper) if limit):
                        uses.append((extent_of(context, summed), offset))
    return _narrowed(uses)


def inferred_extents(context: Context, index: Symbol, node: Node) -> list[Extent]:
    """From the ranges that were given to the unlimited sums over the same families."""
    return _narrowed(
        [
            (Extent(lower, upper), offset)
            for key, place, offset in family_places(index, node)
            for *family, lower, upper in context.found.inferred_limits
            if family == [key, place]
        ]
    )


def extent_of(context: Context, index: Index) -> Extent:
    assert index.upper is not None
    with context.within(context.source, {}):
        return Extent(context.value(index.lower) if index.lower else ONE, context.value(index.upper))
