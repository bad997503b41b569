"""The value of a term at an instance: exact, or a ball that surely holds it, or else `NoValue`."""

from __future__ import annotations

from collections.abc import Callable
from itertools import chain, combinations_with_replacement
from math import comb
from operator import add, mul
from typing import Any, ClassVar

from flint import arb, fmpq

from symsml import terms
from symsml.budget import Budget
from symsml.instances import calculus, chance, folds, matrices
from symsml.instances.arithmetic import Arithmetic
from symsml.instances.formal import NUMBERS, Formal
from symsml.instances.instance import Indices, Instance, Slot
from symsml.instances.matrices import Matrix, Value, cells_of, each, pack, pairwise, tabulate, unpack, weight
from symsml.instances.numbers import ONE, ZERO, Imprecise, Scalar, Undefined, Unsupported, is_integer, tame
from symsml.instances.outcomes import Source
from symsml.instances.scope import Family, Scope
from symsml.instances.setting import Setting
from symsml.instances.spectra.values import spectral
from symsml.instances.truth import truth
from symsml.terms import Shape, Symbol, Term
from symsml.terms.abbreviations import FROBENIUS_NORM, NORM
from symsml.terms.compositions import Composition
from symsml.terms.spectra import Spectral

Rule = Callable[[Any, Any, Scope], Value]

_WORK_PER_STEP = 6  # A unit of work is about one node, or four operations on entries.
_WORK_PER_PAYMENT = 60
_MOST_MONOMIALS = 40
_NORMS = (NORM, FROBENIUS_NORM)


def remembered(rule: Rule) -> Rule:
    def lookup(evaluator: Evaluator, node: Term, scope: Scope) -> Value:
        known = scope.home(node).known
        found = known.get(node)
        if found is None:
            found = known[node] = each(tame, rule(evaluator, node, scope))
        return found

    return lookup


class Evaluator:
    """It notes what it reads: the slots, the symbols with their shapes, and the names that act as sizes."""

    rules: ClassVar[dict[type, Rule]]

    def __init__(self, setting: Setting, instance: Instance, budget: Budget, exact: bool = False) -> None:
        self.setting, self.instance, self.budget = setting, instance, budget
        self.math = Arithmetic(budget, exact)
        self.root = Scope()
        self.read: dict[Slot, None] = {}
        self.symbols: dict[tuple[str, Indices], tuple[Symbol, int, int]] = {}
        self.calls: dict[str, tuple[terms.Call, list[int], int, int]] = {}
        self.sizes: set[str] = set()
        self.sources: list[Source] = []
        self.stored: dict[Any, Value] = {}
        self.integrating = False
        self.effort = 2 if exact else 1
        self._work = _WORK_PER_PAYMENT // 2

    def value(self, node: Term, scope: Scope) -> Value:
        self._work += self.effort
        if self._work > _WORK_PER_PAYMENT:
            self.charge(0)
        return self.rules[type(node)](self, node, scope)

    def charge(self, operations: int) -> None:
        """Pay for operations on entries before doing them."""
        self._work += operations * self.effort // 4
        if self._work > _WORK_PER_PAYMENT:
            steps, self._work = self._work // _WORK_PER_STEP, 0
            self.budget.spend(steps)

    def integer(self, node: Term, scope: Scope) -> int:
        if node is terms.ONE:
            return 1
        if type(node) is Symbol and not node.indices and node.name in scope.bound:
            value = scope.bound[node.name]
        else:
            value = self.value(node, scope)
        if type(value) is not fmpq or value.q != 1:
            raise (Imprecise if type(value) is arb else Undefined)("an index, size or limit is no integer")
        return int(value.p)

    def extent(self, node: Term, scope: Scope) -> int:
        """A size, or a limit of a range."""
        self.sizes |= node.free
        return self.integer(node, scope)

    def dimensions(self, shape: Shape, scope: Scope) -> tuple[int, int]:
        if shape is terms.SCALAR:
            return 1, 1
        rows, columns = self.extent(shape.rows, scope), self.extent(shape.columns, scope)
        if rows < 1 or columns < 1:
            raise Undefined("an array is empty")
        self.charge(rows * columns)
        return rows, columns

    def indices(self, symbol: Symbol, scope: Scope) -> Indices:
        return tuple([self.integer(index, scope) for index in symbol.indices])

    def member(self, symbol: Symbol, indices: Indices, scope: Scope) -> Value:
        if symbol.name in scope.bound:
            value = scope.bound[symbol.name]
            return value.member(indices) if type(value) is Family else value
        rows, columns = (1, 1) if symbol.declared is terms.SCALAR else self.dimensions(symbol.declared, scope)
        self.symbols[symbol.name, indices] = symbol, rows, columns
        if symbol.is_random:
            return chance.random_value(self, symbol, indices, rows, columns)
        return self.table(symbol, indices, 0, rows, columns)

    def table(self, symbol: Symbol, indices: Indices, layer: int, rows: int, columns: int) -> Value:
        key = symbol.name, indices, layer, rows, columns
        if key not in self.stored:
            self.charge((8 + 3 * rows * (rows == columns)) * rows * columns)
            entries = self.instance.entries
            slots = [(symbol.name, indices, layer, i, j) for i in range(rows) for j in range(columns)]
            if not all(map(entries.__contains__, slots)):
                drawn = self.instance.supply.cells(self.instance, symbol, (indices, layer), rows, columns)
                for slot, cell in zip(slots, cells_of(drawn), strict=True):
                    entries.setdefault(slot, cell)
            cells = [self.entry(slot) for slot in slots]
            if symbol.integer and any(type(x) in NUMBERS and not is_integer(x) for x in cells):
                raise Undefined(f"{symbol.name} is no integer")
            self.stored[key] = pack(rows, columns, cells)
        return self.stored[key]

    def entry(self, slot: Slot) -> Scalar:
        self.read[slot] = None
        value = self.instance.entries[slot]
        return value.enclosure() if type(value) is Formal and not self.math.exact else value

    def _symbol(self, node: Symbol, scope: Scope) -> Value:
        if node.declared is terms.SCALAR and not node.indices and node.name not in scope.bound:
            # A scalar that was read before, as most are.
            known = None if node.is_random else self.stored.get((node.name, (), 0, 1, 1))
            if known is not None:
                return known
        return self.member(node, self.indices(node, scope) if node.indices else (), scope)

    def _constant(self, node: terms.Constant, scope: Scope) -> Value:
        if node.name != "pi":
            raise Unsupported("an infinite sum, integral or value can't be evaluated")
        return self.math.pi()

    def _call(self, node: terms.Call, scope: Scope) -> Value:
        arguments = [cells_of(self.value(argument, scope)) for argument in node.arguments]
        cells = list(chain(*arguments))
        rows, columns = self.dimensions(node.declared, scope)
        counts = list(map(len, arguments))
        if self.calls.setdefault(node.name, (node, counts, rows, columns))[1:] != (counts, rows, columns):
            raise Unsupported(f"{node.name} is used with different shapes")
        degree = self.instance.degree
        while degree > 2 and comb(len(cells) + degree, degree) > _MOST_MONOMIALS:
            degree -= 1
        self.charge(comb(len(cells) + degree, degree) * (2 + 8 * rows * columns))
        products: dict[Indices, Scalar] = {(): ONE}
        for order in range(1, degree + 1):
            for monomial in combinations_with_replacement(range(len(cells)), order):
                products[monomial] = products[monomial[:-1]] * cells[monomial[-1]]

        def coefficient(slot: Slot) -> Scalar:
            if slot not in self.instance.entries:
                self.instance.entries[slot] = self.instance.supply.coefficient()
            return self.entry(slot)

        return tabulate(
            rows, columns, lambda i, j: sum(coefficient((node.name, m, 0, i, j)) * x for m, x in products.items())
        )

    def _combine(self, node: terms.Add | terms.Mul, scope: Scope) -> Value:
        operation, parts = add if type(node) is terms.Add else mul, node.fields[0]
        total = self.value(parts[0], scope)
        for part in parts[1:]:
            value = self.value(part, scope)
            if type(total) is Matrix or type(value) is Matrix:
                total = pairwise(operation, total, value)
                self.charge(len(total.cells))
            else:
                total = operation(total, value)
        return total

    def _power(self, node: terms.Pow, scope: Scope) -> Value:
        match node.base, node.exponent:
            case terms.Named(form, _, terms.Pow(square, _)), terms.Number(k) if form in _NORMS and not k % 2:
                # A sum of squares needs no root to be taken.
                return self.math.integer_power(self.value(square, scope), int(k) // 2)
        base, exponent = self.value(node.base, scope), self.value(node.exponent, scope)
        if type(base) is not Matrix:
            self.charge(6)
            return self.math.power(base, exponent)
        self.charge(6 * len(base.cells))
        return each(lambda cell: self.math.power(cell, exponent), base)

    def _apply(self, node: terms.Apply, scope: Scope) -> Value:
        argument = self.value(node.argument, scope)
        self.charge(12 * len(cells_of(argument)))
        return each(lambda cell: self.math.apply(node.function, cell), argument)

    def _matmul(self, node: terms.MatMul, scope: Scope) -> Value:
        total = self.value(node.factors[-1], scope)
        for factor in node.factors[-2::-1]:
            left = self.value(factor, scope)
            self.charge(8 + 2 * len(cells_of(left)) * unpack(total).columns * max(weight(left), weight(total)))
            total = matrices.product(left, total)
        return total

    def _matrix_power(self, node: terms.MatPow, scope: Scope) -> Value:
        square, count = self.value(node.matrix, scope), self.integer(node.exponent, scope)
        self.charge(16 + 2 * unpack(square).rows ** 3 * count.bit_length())
        return matrices.power(square, count, self.math)

    def _determinant(self, node: terms.Det, scope: Scope) -> Value:
        square = self.value(node.matrix, scope)
        matrices.pay_for_elimination(square, self.math)
        self.charge(16 + unpack(square).rows ** (3 if self.effort == 1 else 4))
        return matrices.determinant(square)

    def _entry(self, node: terms.Entry, scope: Scope) -> Value:
        array = unpack(self._shared(node.array, scope))
        row, column = self.integer(node.row, scope), self.integer(node.column, scope)
        if not (1 <= row <= array.rows and 1 <= column <= array.columns):
            raise Undefined("an index is outside its array")
        return array.cells[(row - 1) * array.columns + column - 1]

    def _blocks(self, node: terms.Blocks, scope: Scope) -> Value:
        rows: list[list[Scalar]] = []
        for cells in node.rows:
            blocks = [unpack(self.value(cell, scope)).row_lists() for cell in cells]
            rows += [list(chain(*parts)) for parts in zip(*blocks, strict=True)]
        return pack(len(rows), len(rows[0]), list(chain(*rows)))

    def _kronecker(self, node: terms.Kronecker, scope: Scope) -> Value:
        a, b = unpack(self.value(node.left, scope)), unpack(self.value(node.right, scope))
        self.charge(len(a.cells) * len(b.cells))
        cells = [x * y for r in a.row_lists() for s in b.row_lists() for x in r for y in s]
        return pack(a.rows * b.rows, a.columns * b.columns, cells)

    def _vec(self, node: terms.Vec, scope: Scope) -> Value:
        cells = cells_of(matrices.transpose(self.value(node.matrix, scope)))
        return pack(len(cells), 1, cells)

    def _array(self, node: terms.Array, scope: Scope) -> Value:
        def cell(i: int, j: int) -> Scalar:
            self.charge(8)
            return self.value(node.body, Scope(scope, {node.row.name: fmpq(i + 1), node.column.name: fmpq(j + 1)}))

        if node.body is terms.ZERO:
            return tabulate(*self.dimensions(node.declared, scope), lambda i, j: ZERO)
        return tabulate(*self.dimensions(node.declared, scope), cell)

    def _cases(self, node: terms.Cases, scope: Scope) -> Value:
        for condition, value in node.branches:
            holds = truth(self, condition, scope)
            if holds is None:
                raise Imprecise("a condition can't be decided")
            if holds:
                return self.value(value, scope)
        raise Undefined("no case applies")

    def _shared(self, node: Term, scope: Scope) -> Value:
        """An array is computed once for all the entries that are taken from it."""
        return _remembered_value(self, node, scope)


_remembered_value = remembered(Evaluator.value)

Evaluator.rules = {
    terms.Number: lambda e, node, scope: fmpq(*node.ratio),
    terms.Constant: Evaluator._constant,
    terms.Symbol: Evaluator._symbol,
    terms.Call: remembered(Evaluator._call),
    terms.Named: remembered(lambda e, node, scope: e.value(node.meaning, scope)),
    terms.Add: Evaluator._combine,
    terms.Mul: Evaluator._combine,
    terms.Pow: Evaluator._power,
    terms.Apply: Evaluator._apply,
    terms.Identity: lambda e, node, scope: matrices.identity(e.dimensions(node.shape, scope)[0]),
    terms.Transpose: lambda e, node, scope: matrices.transpose(e.value(node.matrix, scope)),
    terms.MatMul: Evaluator._matmul,
    terms.MatPow: remembered(Evaluator._matrix_power),
    terms.Trace: lambda e, node, scope: matrices.trace(e.value(node.matrix, scope)),
    terms.Det: remembered(Evaluator._determinant),
    terms.Entry: Evaluator._entry,
    terms.Blocks: Evaluator._blocks,
    terms.Kronecker: Evaluator._kronecker,
    terms.Vec: Evaluator._vec,
    terms.Array: Evaluator._array,
    terms.Cases: Evaluator._cases,
    terms.Fold: remembered(folds.fold),
    Composition: remembered(folds.composition),
    terms.Derivative: remembered(calculus.derivative),
    terms.At: calculus.at,
    terms.Expectation: remembered(chance.expectation),
    terms.Integral: remembered(calculus.integral),
    Spectral: remembered(spectral),
    terms.Limit: calculus.limit,
    terms.Optimum: remembered(calculus.optimum),
}
