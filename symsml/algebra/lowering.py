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
from symsml.algebra.layouts import Layout, Position, coincide, layouts, positions
from symsml.algebra.matrices import Matrices
from symsml.algebra.necklaces import necklaces
from symsml.algebra.poly import POSITIVE, Index, Poly, product, total
from symsml.algebra.rebuild import is_total
from symsml.algebra.ring import as_index
from symsml.errors import Undecided
from symsml.terms import (
    FUNCTIONS,
    INFINITY,
    ONE,
    SCALAR,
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
from symsml.terms.build import meaning, negate

if TYPE_CHECKING:
    from symsml.algebra.context import Algebra

Scope = dict[str, Poly]
Cell = tuple[Position, Position, tuple[Index, ...]]


class Lowering:
    """A scope gives the values of the bound symbols."""

    def __init__(self, ring: Algebra) -> None:
        self.ring = ring
        self.first = Position(ring.one)
        self._done: dict[object, tuple[Poly, list[Index]]] = {}
        self._matrices = Matrices(self)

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
        if type(term) is Number:
            return self.ring.ratio(term.ratio)
        bound: tuple[tuple[str, Poly], ...] = ()
        if scope and not term.free.isdisjoint(scope):
            bound = tuple([(name, value) for name, value in scope.items() if name in term.free])
        indices: list[Index] = []
        if term.shape is SCALAR or term.shape.is_scalar:
            row = column = self.first
            key: object = (term, bound) if bound else term
        else:
            # What is remembered holds for any distinct indices of the same sorts.
            used = [*row.value.indices, *column.value.indices]
            for _, value in bound:
                used += value.indices
            places: list[object] = [row, column]
            for axis, position in enumerate((row, column)):
                index = as_index(position.value) if position.layout is None else None
                if index is not None and used.count(index) == 1:
                    indices.append(index)
                    places[axis] = index.sort
            key = (term, bound, *places)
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
            case Mul():
                return product(ring, [self.entry(part, row, column, scope) for part in term.factors])
            case Add():
                return total(ring, [self.entry(part, row, column, scope) for part in term.terms])
            case Symbol():
                if term.name in scope:
                    return scope[term.name]
                return entries.entry(ring, term, tuple(map(at, term.indices)), row.value, column.value)
            case Pow():
                return general_power(at(term.base), at(term.exponent))
            case Named():
                return at(term.meaning)
            case Apply(function, argument):
                definition = FUNCTIONS[function].definition
                if definition is not None:
                    return self.scalar(definition(Symbol("%x")), {"%x": at(argument)})
                return special.apply(function, at(argument))
            case Constant("pi"):
                return ring.atom(entries.PI)
            case MatMul(factors):
                return self._matrices.chain(factors, row, column, scope)
            case Transpose(matrix):
                return self.entry(matrix, column, row, scope)
            case Identity():
                return coincide(row, column)
            case Trace(matrix):
                words = necklaces(matrix, ring.budget)
                if words is None:
                    return self._matrices.trace(matrix, scope)
                return total(ring, [self._matrices.trace(MatMul(word), scope) * count for word, count in words.items()])
            case Entry(whole, i, j):
                return self.entry(whole, Position(at(i)), Position(at(j)), scope)
            case Array(i, j, _, body):
                return self.scalar(body, scope | {i.name: row.value, j.name: column.value})
            case MatPow(matrix, exponent):
                return self._matrices.matrix_power(matrix, exponent, row, column, scope)
            case Det(matrix):
                return self._matrices.determinant(matrix, scope)
            case Blocks():
                return self._matrices.block(term, row, column, scope)
            case Kronecker(left, right):
                (a, c), (b, d) = (
                    self._matrices.pair(p, *(f.shape[k] for f in (left, right))) for k, p in enumerate((row, column))
                )
                return self.entry(left, a, b, scope) * self.entry(right, c, d, scope)
            case Vec(matrix):
                return self.entry(matrix, *self._matrices.pair(row, *matrix.shape.transposed)[::-1], scope)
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

    def _fold(self, term: Fold, row: Position, column: Position, scope: Scope) -> Poly:
        lower = self.scalar(term.lower, scope)
        upper = None if term.upper == INFINITY else self.scalar(term.upper, scope)

        def at(part: Term, index: Poly) -> Poly:
            return self.entry(part, row, column, scope | {term.index.name: index})

        def holds(test: Statement, index: Poly) -> Poly:
            return self.truth(test, scope | {term.index.name: index})

        match term.operation, meaning(term.body):
            case "product", Cases(((test, factor), (otherwise, neutral))) if (otherwise, neutral) == (TRUE, ONE):
                anywhere = at(factor, self.ring.value(self.ring.index(self.ring.sort(None, None))))
                if upper is not None and is_total(anywhere) and anywhere.is_surely(POSITIVE):
                    return exp(fold("sum", lower, upper, lambda i: holds(test, i) * log(at(factor, i))))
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
