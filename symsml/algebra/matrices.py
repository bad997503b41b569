"""The normal form of products, traces, inverses, determinants and block matrices."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from symsml.algebra.exponentials import general_power
from symsml.algebra.guards import choose
from symsml.algebra.indicators import at_least_zero, delta, step
from symsml.algebra.inverses import determinant, explicit_determinant, explicit_inverse, inverse_entry, power_entry
from symsml.algebra.layouts import Grid, Layout, Position, extent, finest, layouts
from symsml.algebra.matrix_rules import determinant_by_parts, inverse_by_parts
from symsml.algebra.poly import NONZERO, Index, Poly, total
from symsml.algebra.sums import sum_over
from symsml.errors import Undecided
from symsml.terms import (
    ONE,
    Blocks,
    Det,
    Identity,
    MatMul,
    Number,
    Term,
)
from symsml.terms.build import inverse, matmul, meaning

if TYPE_CHECKING:
    from symsml.algebra.lowering import Lowering, Scope

# A product of matrices is summed in one go while it has no more terms than this, and collected on the way otherwise.
_SHORT_PRODUCT = 16


class Matrices:
    def __init__(self, lowering: Lowering) -> None:
        self.lowering, self.ring = lowering, lowering.ring
        self._inverses: dict[tuple[tuple[Poly, ...], ...], list[list[Poly]]] = {}

    def trace(self, matrix: Term, scope: Scope) -> Poly:
        diagonal, inner = self.lowering.positions(finest(*layouts(matrix)), scope), meaning(matrix)
        if isinstance(inner, MatMul):
            return total(self.ring, [self.chain(inner.factors, p, p, scope, own) for p, own in diagonal])
        return total(self.ring, [sum_over(self.lowering.entry(matrix, p, p, scope), own) for p, own in diagonal])

    def chain(
        self, factors: tuple[Term, ...], row: Position, column: Position, scope: Scope, closing: tuple[Index, ...] = ()
    ) -> Poly:
        """An entry of a product, summed over `closing` as well."""
        ring = self.ring
        reached: list[tuple[Position, Poly, tuple[Index, ...]]] = [(row, ring.one, ())]
        for factor, following in zip(factors, (*factors[1:], None), strict=True):
            ends: list[tuple[Position, tuple[Index, ...]]] = [(column, ())]
            if following is not None:
                ends = self.lowering.positions(finest(layouts(factor)[1], layouts(following)[0]), scope)
            before, reached = reached, []
            for end, own in ends:
                parts = [
                    (value * self.lowering.entry(factor, start, end, scope), open_)
                    for start, value, open_ in before
                    if value
                ]
                if len(parts) == 1 and len(parts[0][0].terms) <= _SHORT_PRODUCT:
                    reached.append((end, parts[0][0], parts[0][1] + own))
                else:
                    reached.append((end, total(ring, [sum_over(*part) for part in parts]), own))
        return sum_over(reached[0][1], reached[0][2] + closing)

    def _is_invertible(self, matrix: Term, scope: Scope) -> bool:
        return self.lowering.scalar(Det(matrix), scope).is_surely(NONZERO)

    def _is_zero(self, matrix: Term, scope: Scope) -> bool:
        return not any(
            self.lowering.entry(matrix, row, column, scope) for row, column, _ in self.lowering.cells(matrix, scope)
        )

    def _square(self, matrix: Term, scope: Scope) -> list[list[Poly]] | tuple[Poly, Index, Index]:
        """The entries written out, or one entry at two fresh indices."""
        rows, columns = (self.lowering.positions(layout, scope) for layout in layouts(matrix))
        if not any(own for _, own in rows + columns):
            return [[self.lowering.entry(matrix, row, column, scope) for column, _ in columns] for row, _ in rows]
        return self._at_fresh_indices(matrix, scope)

    def _at_fresh_indices(self, matrix: Term, scope: Scope) -> tuple[Poly, Index, Index]:
        sort = self.ring.sort(self.ring.one, self.lowering.scalar(matrix.shape.rows, scope))
        i, j = self.ring.index(sort), self.ring.index(sort)
        return self.lowering.entry(matrix, Position(self.ring.value(i)), Position(self.ring.value(j)), scope), i, j

    def determinant(self, matrix: Term, scope: Scope) -> Poly:
        if matrix.shape.is_scalar:
            return self.lowering.scalar(matrix, scope)
        parts = determinant_by_parts(matrix, lambda m: self._is_invertible(m, scope), lambda m: self._is_zero(m, scope))
        if parts is not None:
            return self.lowering.scalar(parts, scope)
        square = self._square(matrix, scope)
        return explicit_determinant(self.ring, square) if isinstance(square, list) else determinant(*square)

    def matrix_power(self, matrix: Term, exponent: Term, row: Position, column: Position, scope: Scope) -> Poly:
        ring, count = self.ring, self.lowering.scalar(exponent, scope)
        if matrix.shape.is_scalar:
            return general_power(self.lowering.scalar(matrix, scope), count)
        if count == -ring.one:
            return self._inverse(matrix, row, column, scope)
        if count.is_constant and count.is_integer:
            ring.budget.spend(abs(int(count.constant)))
            factors = [matrix if count.constant > 0 else inverse(matrix)] * abs(int(count.constant))
            return self.lowering.entry(matmul(*factors or [Identity(matrix.shape.rows)]), row, column, scope)
        return power_entry(*self._at_fresh_indices(matrix, scope), row.value, column.value, count)

    def _inverse(self, matrix: Term, row: Position, column: Position, scope: Scope) -> Poly:
        parts = inverse_by_parts(matrix, lambda m: self._is_invertible(m, scope), lambda m: self._is_zero(m, scope))
        if parts is not None:
            return self.lowering.entry(parts, row, column, scope)
        square = self._square(matrix, scope)
        if not isinstance(square, list):
            return inverse_entry(*square, row.value, column.value)
        key = tuple(map(tuple, square))
        if key not in self._inverses:
            self._inverses[key] = explicit_inverse(self.ring, square)
        return self._pick(self._inverses[key], row, column)

    def _pick(self, cells: list[list[Poly]], row: Position, column: Position) -> Poly:
        rows, columns = (
            [delta(p.value - (k + 1)) for k in range(n)] for p, n in ((row, len(cells)), (column, len(cells[0])))
        )
        chosen = [
            a * b * cell
            for a, line in zip(rows, cells, strict=True)
            if a
            for b, cell in zip(columns, line, strict=True)
            if b
        ]
        return total(self.ring, chosen)

    def block(self, term: Blocks, row: Position, column: Position, scope: Scope) -> Poly:
        heights, widths = [cells[0].shape.rows for cells in term.rows], [cell.shape.columns for cell in term.rows[0]]
        rows, columns = layouts(term)
        return total(
            self.ring,
            [
                choose(self.ring, [(a * b, partial(self.lowering.entry, term.rows[i][j], p, q, scope))])
                for i, p, a in self._within(row, rows, heights, scope)
                for j, q, b in self._within(column, columns, widths, scope)
            ],
        )

    def _within(
        self, position: Position, layout: Layout, sizes: list[Term], scope: Scope
    ) -> list[tuple[int, Position, Poly]]:
        """The blocks that the position may lie in, each with the position inside it and the truth of that."""
        if len(sizes) == 1:
            return [(0, position, self.ring.one)]
        if position.layout == layout:
            return [(position.block, position.parts[0], self.ring.one)]
        found, value = [], position.value
        for block, size in enumerate(sizes):
            length = self.lowering.scalar(size, scope)
            inside = delta(value - 1) if size == ONE else step(value) * at_least_zero(length - value)
            found += [(block, Position(value), inside)] if inside else []
            value -= length
        return found

    def pair(self, position: Position, outer: Term, inner: Term) -> tuple[Position, Position]:
        if ONE in (outer, inner):
            return (self.lowering.first, position) if outer == ONE else (position, self.lowering.first)
        if isinstance(position.layout, Grid):
            sizes = [
                extent(part, lambda size: self.lowering.scalar(size, {}))
                for part in (position.layout.outer, position.layout.inner)
            ]
            if sizes == [self.lowering.scalar(outer, {}), self.lowering.scalar(inner, {})]:
                return position.parts[0], position.parts[1]
        if position.value.is_constant and isinstance(inner, Number):
            first, second = divmod(position.value.constant - 1, inner.value)
            return Position(self.ring.number(first + 1)), Position(self.ring.number(second + 1))
        raise Undecided("the entries of a Kronecker product or vec are matched only with those of the same layout")
