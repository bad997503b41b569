"""How the rows or columns of a matrix are numbered: plainly, block by block, or in pairs for a Kronecker product."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from symsml.algebra.indicators import delta
from symsml.algebra.poly import Index, Poly, product
from symsml.algebra.sums import concrete_values
from symsml.terms import ONE, Add, Apply, Blocks, Kronecker, MatMul, MatPow, Mul, Named, Pow, Term, Transpose, Vec
from symsml.terms.base import ValueRecord


class Stack(ValueRecord):
    parts: tuple[Layout, ...]


class Grid(ValueRecord):
    outer: Layout
    inner: Layout


# A plain layout is just its size.
Layout = Term | Stack | Grid


_STRUCTURED = frozenset([Blocks, Kronecker, Vec])


class Position(NamedTuple):
    """`value` counts from 1. `parts` is the position within `block` of a stack, or the two in a grid."""

    value: Poly
    layout: Stack | Grid | None = None
    block: int = 0
    parts: tuple[Position, ...] = ()


def layouts(term: Term) -> tuple[Layout, Layout]:
    """The layouts of the rows and the columns."""
    rows, columns = term.shape
    if _STRUCTURED.isdisjoint(term.kinds) or term.shape.is_scalar:
        return rows, columns
    match term:
        case Named(meaning=inner) | Pow(base=inner) | Apply(argument=inner) | MatPow(matrix=inner):
            return layouts(inner)
        case Transpose(matrix):
            return layouts(matrix)[::-1]
        case MatMul(factors):
            return layouts(factors[0])[0], layouts(factors[-1])[1]
        case Add(parts) | Mul(parts):
            found = [layouts(part) for part in parts if not part.shape.is_scalar]
            return finest(*[pair[0] for pair in found]), finest(*[pair[1] for pair in found])
        case Blocks(cells):
            return _stack([layouts(row[0])[0] for row in cells]), _stack([layouts(cell)[1] for cell in cells[0]])
        case Kronecker(left, right):
            (a, b), (c, d) = layouts(left), layouts(right)
            return _grid(a, c), _grid(b, d)
        case Vec(matrix):
            return _grid(*layouts(matrix)[::-1]), ONE
    return rows, columns


def finest(*options: Layout) -> Layout:
    for layout in options:
        if not isinstance(layout, Term):
            return layout
    return options[0]


def _stack(parts: list[Layout]) -> Layout:
    return parts[0] if len(parts) == 1 else Stack(tuple(parts))


def _grid(outer: Layout, inner: Layout) -> Layout:
    return inner if outer == ONE else outer if inner == ONE else Grid(outer, inner)


def extent(layout: Layout, size: Callable[[Term], Poly]) -> Poly:
    match layout:
        case Stack(parts):
            return sum((extent(part, size) for part in parts[1:]), extent(parts[0], size))
        case Grid(outer, inner):
            return extent(outer, size) * extent(inner, size)
    return size(layout)


def positions(layout: Layout, size: Callable[[Term], Poly]) -> list[tuple[Position, tuple[Index, ...]]]:
    """Positions that cover the layout once, as their fresh indices run through their ranges."""
    match layout:
        case Stack(parts):
            found, offset = [], size(ONE).ring.zero
            for block, part in enumerate(parts):
                found += [(Position(offset + p.value, layout, block, (p,)), own) for p, own in positions(part, size)]
                offset += extent(part, size)
            return found
        case Grid(outer, inner):
            return [
                (Position((p.value - 1) * extent(inner, size) + q.value, layout, 0, (p, q)), first + second)
                for p, first in positions(outer, size)
                for q, second in positions(inner, size)
            ]
    upper = size(layout)
    ring = upper.ring
    values = [upper] if layout == ONE else concrete_values(ring, ring.one, upper)
    if values is not None:
        return [(Position(value), ()) for value in values]
    index = ring.index(ring.sort(ring.one, upper))
    return [(Position(ring.value(index)), (index,))]


def coincide(a: Position, b: Position) -> Poly:
    """An entry of the identity."""
    ring = a.value.ring
    if a.layout is None or a.layout != b.layout:
        return delta(a.value - b.value)
    return product(ring, map(coincide, a.parts, b.parts)) if a.block == b.block else ring.zero
