"""Terms to the normal form: one rule for each kind of node. Derivatives have been carried out before."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import permutations
from typing import TYPE_CHECKING

from symsml.algebra import entries, special
from symsml.algebra.derivatives import Partial
from symsml.algebra.exponentials import exp, general_power, log
from symsml.algebra.folds import fold
from symsml.algebra.guards import choose, integral
from symsml.algebra.indicators import at_least_zero, delta, step
from symsml.algebra.inverses import determinant, explicit_determinant, explicit_inverse, inverse_entry, power_entry
from symsml.algebra.layouts import Grid, Layout, Position, coincide, extent, finest, layouts, positions
from symsml.algebra.matrix_rules import determinant_by_parts, inverse_by_parts
from symsml.algebra.necklaces import necklaces
from symsml.algebra.poly import NONZERO, POSITIVE, Index, Poly, product, total
from symsml.algebra.rebuild import is_total
from symsml.algebra.ring import as_index
from symsml.algebra.sums import sum_over
from symsml.errors import Undecided
from symsml.terms import (
    FUNCTIONS,
    INFINITY,
    ONE,
    TRUE,
    Add,
    And,
    Apply,
    Array,
    Blocks,
    Call,
    Cases,
    Compare,
    Constant,
    Det,
    Entry,
    Expectation,
    Fold,
    Identity,
    Integral,
    Kronecker,
    Limit,
    MatMul,
    MatPow,
    Mul,
    Named,
    Not,
    Number,
    Optimum,
    Or,
    Pow,
    Statement,
    Symbol,
    Term,
    Trace,
    Transpose,
    Vec,
)
from symsml.terms.build import inverse, matmul, meaning, negate

if TYPE_CHECKING:
    from symsml.algebra.context import Algebra

Scope = dict[str, Poly]
Cell = tuple[Position, Position, tuple[Index, ...]]
# A product of matrices is summed in one go while it has no more terms than this, and collected on the way otherwise.
_SHORT_PRODUCT = 16


class Lowering:
    """A scope gives the values of the bound symbols."""

    def __init__(self, ring: Algebra) -> None:
        self.ring = ring
        self.first = Position(ring.one)
        self._done: dict[tuple[object, ...], tuple[Poly, list[Index]]] = {}
        self._inverses: dict[tuple[tuple[Poly, ...], ...], list[list[Poly]]] = {}

    def forget(self) -> None:
        """Newly known signs can change normal forms."""
        self._done.clear()

    def scalar(self, term: Term, scope: Scope) -> Poly:
        return self.entry(term, self.first, self.first, scope)

    def positions(self, layout: Layout, scope: Scope) -> list[tuple[Position, tuple[Index, ...]]]:
        return positions(layout, lambda size: self.scalar(size, scope))

    def cells(self, term: Term, scope: Scope) -> Iterator[Cell]:
        if term.shape.is_scalar:
            yield self.first, self.first, ()
            return
        rows, columns = layouts(term)
        for row, first in self.positions(rows, scope):
            for column, second in self.positions(columns, scope):
                yield row, column, first + second

    def entry(self, term: Term, row: Position, column: Position, scope: Scope) -> Poly:
        """A scalar is its own entry everywhere."""
        if isinstance(term, Number):
            return self.ring.number(term.value)
        bound = tuple([(name, value) for name, value in scope.items() if name in term.free]) if scope else ()
        key: tuple[object, ...] = (term, bound)
        indices: list[Index] = []
        if term.shape.is_scalar:
            row = column = self.first
        else:
            # What is remembered holds for any distinct indices of the same sorts.
            used = [index for _, value in bound for index in value.indices] + [
                *row.value.indices,
                *column.value.indices,
            ]
            places = [as_index(p.value) if p.layout is None else None for p in (row, column)]
            indices = [index for index in places if index is not None and used.count(index) == 1]
            key += tuple(
                [i.sort if i is not None and i in indices else p for i, p in zip(places, (row, column), strict=True)]
            )
        known = self._done.get(key)
        if known is not None:
            return known[0].rename(dict(zip(known[1], indices, strict=True))) if known[1] != indices else known[0]
        self.ring.budget.spend()
        result = self._rule(term, row, column, scope)
        self._done[key] = result, indices
        return result

    def _rule(self, term: Term, row: Position, column: Position, scope: Scope) -> Poly:
        ring = self.ring

        def at(part: Term) -> Poly:
            return self.entry(part, row, column, scope)

        match term:
            case Symbol(name, _, indices):
                if name in scope:
                    return scope[name]
                return entries.entry(ring, term, tuple([at(index) for index in indices]), row.value, column.value)
            case Named(meaning=inner):
                return at(inner)
            case Add(terms):
                return total(ring, map(at, terms))
            case Mul(factors):
                return product(ring, map(at, factors))
            case Pow(base, exponent):
                return general_power(at(base), at(exponent))
            case Apply(function, argument):
                definition = FUNCTIONS[function].definition
                if definition is not None:
                    return self.scalar(definition(Symbol("%x")), {"%x": at(argument)})
                return special.apply(function, at(argument))
            case Constant("pi"):
                return ring.atom(entries.PI)
            case MatMul(factors):
                return self._chain(factors, row, column, scope)
            case Transpose(matrix):
                return self.entry(matrix, column, row, scope)
            case Identity():
                return coincide(row, column)
            case Trace(matrix):
                words = necklaces(matrix, ring.budget)
                if words is None:
                    return self._trace(matrix, scope)
                return total(ring, [self._trace(MatMul(word), scope) * count for word, count in words.items()])
            case Entry(whole, i, j):
                return self.entry(whole, Position(at(i)), Position(at(j)), scope)
            case Array(i, j, _, body):
                return self.scalar(body, scope | {i.name: row.value, j.name: column.value})
            case MatPow(matrix, exponent):
                return self._matrix_power(matrix, exponent, row, column, scope)
            case Det(matrix):
                return self._determinant(matrix, scope)
            case Blocks():
                return self._block(term, row, column, scope)
            case Kronecker(left, right):
                (a, c), (b, d) = (
                    self._pair(p, *(f.shape[k] for f in (left, right))) for k, p in enumerate((row, column))
                )
                return self.entry(left, a, b, scope) * self.entry(right, c, d, scope)
            case Vec(matrix):
                return self.entry(matrix, *self._pair(row, *matrix.shape.transposed)[::-1], scope)
            case Fold():
                return self._fold(term, row, column, scope)
            case Cases(branches):
                return choose(ring, ((self.truth(test, scope), partial(at, value)) for test, value in branches))
            case Expectation(body, given):
                known = [self._argument(value, scope) for value in given]
                return ring.expectations.given(at(body), known) if given else ring.expectations.of(at(body))
            case Integral(variable, lower, upper, body):
                start, end = self._limit(lower, scope), self._limit(upper, scope)
                return integral(ring, start, end, lambda x: self.entry(body, row, column, scope | {variable.name: x}))
            case Call() | Partial():
                return self._call(term if isinstance(term, Partial) else Partial(term, ()), row, column, scope)
            case Limit() | Optimum() if not term.random and term.free.isdisjoint(scope):
                return ring.atom(entries.CALL, (term,), (row.value, column.value))
        raise Undecided(f"no rule brings this {type(term).__name__.lower()} to normal form")

    def truth(self, statement: Statement, scope: Scope) -> Poly:
        """1 where the statement holds, and 0 where it fails."""
        match statement:
            case Compare(relation, left, right) if left.shape.is_scalar and relation in "=≠<≤>≥":
                gap = self.scalar(left, scope) - self.scalar(right, scope)
                if relation in "=≠":
                    return delta(gap) if relation == "=" else 1 - delta(gap)
                return (step if relation in "<>" else at_least_zero)(gap if relation in ">≥" else -gap)
            case And(parts):
                return product(self.ring, [self.truth(part, scope) for part in parts])
            case Or(parts):
                return 1 - product(self.ring, [1 - self.truth(part, scope) for part in parts])
            case Not(inner):
                return 1 - self.truth(inner, scope)
        raise Undecided("a condition must compare scalars")

    def _trace(self, matrix: Term, scope: Scope) -> Poly:
        diagonal, inner = self.positions(finest(*layouts(matrix)), scope), meaning(matrix)
        if isinstance(inner, MatMul):
            return total(self.ring, [self._chain(inner.factors, p, p, scope, own) for p, own in diagonal])
        return total(self.ring, [sum_over(self.entry(matrix, p, p, scope), own) for p, own in diagonal])

    def _chain(
        self, factors: tuple[Term, ...], row: Position, column: Position, scope: Scope, closing: tuple[Index, ...] = ()
    ) -> Poly:
        """An entry of a product, summed over `closing` as well."""
        ring = self.ring
        reached: list[tuple[Position, Poly, tuple[Index, ...]]] = [(row, ring.one, ())]
        for factor, following in zip(factors, (*factors[1:], None), strict=True):
            ends: list[tuple[Position, tuple[Index, ...]]] = [(column, ())]
            if following is not None:
                ends = self.positions(finest(layouts(factor)[1], layouts(following)[0]), scope)
            before, reached = reached, []
            for end, own in ends:
                parts = [
                    (value * self.entry(factor, start, end, scope), open_) for start, value, open_ in before if value
                ]
                if len(parts) == 1 and len(parts[0][0].terms) <= _SHORT_PRODUCT:
                    reached.append((end, parts[0][0], parts[0][1] + own))
                else:
                    reached.append((end, total(ring, [sum_over(*part) for part in parts]), own))
        return sum_over(reached[0][1], reached[0][2] + closing)

    def _is_invertible(self, matrix: Term, scope: Scope) -> bool:
        return self.scalar(Det(matrix), scope).is_surely(NONZERO)

    def _is_zero(self, matrix: Term, scope: Scope) -> bool:
        return not any(self.entry(matrix, row, column, scope) for row, column, _ in self.cells(matrix, scope))

    def _square(self, matrix: Term, scope: Scope) -> list[list[Poly]] | tuple[Poly, Index, Index]:
        """The entries written out, or one entry at two fresh indices."""
        rows, columns = (self.positions(layout, scope) for layout in layouts(matrix))
        if not any(own for _, own in rows + columns):
            return [[self.entry(matrix, row, column, scope) for column, _ in columns] for row, _ in rows]
        return self._at_fresh_indices(matrix, scope)

    def _at_fresh_indices(self, matrix: Term, scope: Scope) -> tuple[Poly, Index, Index]:
        sort = self.ring.sort(self.ring.one, self.scalar(matrix.shape.rows, scope))
        i, j = self.ring.index(sort), self.ring.index(sort)
        return self.entry(matrix, Position(self.ring.value(i)), Position(self.ring.value(j)), scope), i, j

    def _determinant(self, matrix: Term, scope: Scope) -> Poly:
        if matrix.shape.is_scalar:
            return self.scalar(matrix, scope)
        parts = determinant_by_parts(matrix, lambda m: self._is_invertible(m, scope), lambda m: self._is_zero(m, scope))
        if parts is not None:
            return self.scalar(parts, scope)
        square = self._square(matrix, scope)
        return explicit_determinant(self.ring, square) if isinstance(square, list) else determinant(*square)

    def _matrix_power(self, matrix: Term, exponent: Term, row: Position, column: Position, scope: Scope) -> Poly:
        ring, count = self.ring, self.scalar(exponent, scope)
        if matrix.shape.is_scalar:
            return general_power(self.scalar(matrix, scope), count)
        if count == -ring.one:
            return self._inverse(matrix, row, column, scope)
        if count.is_constant and count.is_integer:
            ring.budget.spend(abs(int(count.constant)))
            factors = [matrix if count.constant > 0 else inverse(matrix)] * abs(int(count.constant))
            return self.entry(matmul(*factors or [Identity(matrix.shape.rows)]), row, column, scope)
        return power_entry(*self._at_fresh_indices(matrix, scope), row.value, column.value, count)

    def _inverse(self, matrix: Term, row: Position, column: Position, scope: Scope) -> Poly:
        parts = inverse_by_parts(matrix, lambda m: self._is_invertible(m, scope), lambda m: self._is_zero(m, scope))
        if parts is not None:
            return self.entry(parts, row, column, scope)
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

    def _block(self, term: Blocks, row: Position, column: Position, scope: Scope) -> Poly:
        heights, widths = [cells[0].shape.rows for cells in term.rows], [cell.shape.columns for cell in term.rows[0]]
        rows, columns = layouts(term)
        return total(
            self.ring,
            [
                choose(self.ring, [(a * b, partial(self.entry, term.rows[i][j], p, q, scope))])
                for i, p, a in self._within(row, rows, heights, scope)
                for j, q, b in self._within(column, columns, widths, scope)
            ],
        )

    def _within(
        self, position: Position, layout: Layout, sizes: list[Term], scope: Scope
    ) -> list[tuple[int, Position, Poly]]:
        """The blocks that the position may lie in, each with the position inside it and the truth of that."""
        if len(sizes) == 1 or position.layout == layout:
            return (
                [(0, position, self.ring.one)]
                if len(sizes) == 1
                else [(position.block, position.parts[0], self.ring.one)]
            )
        found, value = [], position.value
        for block, size in enumerate(sizes):
            length = self.scalar(size, scope)
            inside = delta(value - 1) if size == ONE else step(value) * at_least_zero(length - value)
            found += [(block, Position(value), inside)] if inside else []
            value -= length
        return found

    def _pair(self, position: Position, outer: Term, inner: Term) -> tuple[Position, Position]:
        if ONE in (outer, inner):
            return (self.first, position) if outer == ONE else (position, self.first)
        if isinstance(position.layout, Grid):
            sizes = [
                extent(part, lambda size: self.scalar(size, {}))
                for part in (position.layout.outer, position.layout.inner)
            ]
            if sizes == [self.scalar(outer, {}), self.scalar(inner, {})]:
                return position.parts[0], position.parts[1]
        if position.value.is_constant and isinstance(inner, Number):
            first, second = divmod(position.value.constant - 1, inner.value)
            return Position(self.ring.number(first + 1)), Position(self.ring.number(second + 1))
        raise Undecided("the entries of a Kronecker product or vec are matched only with those of the same layout")

    def _fold(self, term: Fold, row: Position, column: Position, scope: Scope) -> Poly:
        lower, upper = (
            self.scalar(term.lower, scope),
            None if term.upper == INFINITY else self.scalar(term.upper, scope),
        )

        def at(part: Term, index: Poly) -> Poly:
            return self.entry(part, row, column, scope | {term.index.name: index})

        match term.operation, meaning(term.body):
            case "product", Cases(((test, factor), (otherwise, neutral))) if (otherwise, neutral) == (TRUE, ONE):
                anywhere = at(factor, self.ring.value(self.ring.index(self.ring.sort(None, None))))
                if upper is not None and is_total(anywhere) and anywhere.is_surely(POSITIVE):
                    return exp(
                        fold(
                            "sum",
                            lower,
                            upper,
                            lambda i: self.truth(test, scope | {term.index.name: i}) * log(at(factor, i)),
                        )
                    )
        return fold(term.operation, lower, upper, lambda index: at(term.body, index))

    def _limit(self, limit: Term, scope: Scope) -> Poly | int:
        """An infinite limit is given by its sign."""
        return 1 if limit == INFINITY else -1 if limit == negate(INFINITY) else self.scalar(limit, scope)

    def _argument(self, term: Term, scope: Scope) -> tuple[tuple[Poly, ...], tuple[Index, ...]]:
        """A whole array as operands: its entries, and their indices, which the atom binds."""
        operands: list[Poly] = []
        private: list[Index] = []
        for row, column, own in self.cells(term, scope):
            operands += [self.entry(term, row, column, scope), *([row.value, column.value] if own else [])]
            private += own
        return tuple(operands), tuple(private)

    def _call(self, call: Partial, row: Position, column: Position, scope: Scope) -> Poly:
        arguments = [self._argument(argument, scope) for argument in call.call.arguments]
        fixed = (*[operand for operands, _ in arguments for operand in operands], row.value, column.value)
        slots = sorted(call.slots, key=lambda slot: slot[0])
        numbers = tuple(slot[0] for slot in slots)
        self.ring.budget.spend(len(slots) ** len(slots))
        # Partial derivatives of a smooth function commute.
        orders = [order for order in permutations(slots) if tuple(slot[0] for slot in order) == numbers]
        variants = [(*fixed, *[self.scalar(i, scope) for slot in order for i in slot[1:]]) for order in orders]
        data = (call.call.name, numbers, tuple(len(operands) for operands, _ in arguments))
        private = tuple(index for _, own in arguments for index in own)
        return self.ring.atom(entries.CALL, data, variants[0], private, same=list(dict.fromkeys(variants[1:])))
