"""The value of a term in floating point.

A value's last two axes are its rows and columns. Each bound index runs along one more axis in front, so that a sum is
one NumPy operation and no Python loop. What is undefined is NaN.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from functools import reduce
from typing import Any, ClassVar

import numpy as np
from flint import arb
from numpy.typing import NDArray

from symsml import terms
from symsml.numeric.parameters import Parameter
from symsml.precision import precision
from symsml.terms import MINUS_ONE, Apply, Det, MatPow, Node, Shape, Term
from symsml.terms.abbreviations import BINOMIAL, DIAG, MAX, MIN
from symsml.terms.build import meaning

Values = NDArray[Any]


def _by_flint(function: Callable[[Any], Any]) -> Callable[[Values], Values]:
    def apply(values: Values) -> Values:
        with precision(128):
            return np.array([float(function(arb(float(x)))) for x in values.flat]).reshape(values.shape)

    return apply


# Any other function has the same name in NumPy.
_FUNCTIONS: dict[str, Callable[[Values], Values]] = {
    "arsinh": np.arcsinh,
    "artanh": np.arctanh,
    "erf": np.vectorize(math.erf, otypes=[float]),
    "gamma": _by_flint(arb.gamma),
    "rgamma": _by_flint(arb.rgamma),
    "digamma": _by_flint(arb.digamma),
    "trigamma": _by_flint(lambda x: arb(2).zeta(x)),
}
_RELATIONS = {
    "=": np.equal,
    "≠": np.not_equal,
    "<": np.less,
    "≤": np.less_equal,
    ">": np.greater,
    "≥": np.greater_equal,
}
_FOLDS: dict[str, tuple[np.ufunc, float]] = {
    "sum": (np.add, 0),
    "product": (np.multiply, 1),
    "max": (np.maximum, -np.inf),
    "min": (np.minimum, np.inf),
}
_binomial = np.vectorize(lambda n, k: float(arb.bin_uiui(int(n), int(k))) if 0 <= k <= n else 0.0, otypes=[float])


def unsupported(node: Node) -> Node | None:
    """A part that has no rule, such as a derivative or an integral."""
    if isinstance(node, terms.Named):
        return unsupported(node.meaning)
    is_order = isinstance(node, terms.Compare) and node.relation not in _RELATIONS
    if type(node) not in Calculator.rules or node == terms.INFINITY or is_order:
        return node
    return next(filter(None, map(unsupported, node.children)), None)


def _scalar(value: Any) -> Values:
    return np.asarray(value, dtype=float)[..., None, None]


class Calculator:
    """`arrays` has each free symbol's parameter and value by its name, and `indices` the values of the bound ones."""

    rules: ClassVar[dict[type, Callable[[Calculator, Any], Values]]]

    def __init__(
        self, arrays: dict[str, tuple[Parameter, Values]], indices: dict[str, Values] | None = None, depth: int = 0
    ) -> None:
        self.arrays, self.indices, self.depth = arrays, indices or {}, depth
        self._known: dict[Node, Values] = {}

    def __call__(self, node: Node) -> Values:
        if node not in self._known:
            self._known[node] = self.rules[type(node)](self, node)
        return self._known[node]

    def integers(self, node: Term) -> Values:
        """Without the two axes of a matrix."""
        return np.rint(self(node)[..., 0, 0]).astype(int)

    def dimensions(self, shape: Shape) -> tuple[int, int]:
        rows, columns = (int(self.integers(extent).item()) for extent in shape)
        return rows, columns

    def _running(self, index: terms.Symbol, first: int, last: int) -> Calculator:
        values = np.arange(first, last + 1, dtype=float).reshape(-1, *[1] * (self.depth + 2))
        return Calculator(self.arrays, self.indices | {index.name: values}, self.depth + 1)

    def _symbol(self, node: terms.Symbol) -> Values:
        if node.name in self.indices:
            return self.indices[node.name]
        parameter, array = self.arrays[node.name]
        array = array.reshape(*array.shape[: len(node.indices)], *self.dimensions(node.shape))
        places = [self.integers(i) - axis.first for i, axis in zip(node.indices, parameter.members, strict=True)]
        return _taken(array, places)

    def _named(self, node: terms.Named) -> Values:
        """Where the definition would lose digits, overflow or waste memory."""
        if node.form in (MAX, MIN):
            return np.asarray((np.maximum if node.form == MAX else np.minimum)(*map(self, node.arguments)))
        if node.form == BINOMIAL and all(np.all((self(a) % 1 == 0) & (self(a) >= 0)) for a in node.arguments):
            return np.asarray(_binomial(*map(self, node.arguments)))
        if node.form == DIAG and node.arguments[0].shape.is_column:
            return np.asarray(self(node.arguments[0]) * np.eye(self.dimensions(node.shape)[0]))
        return self(node.meaning)

    def _apply(self, node: Apply) -> Values:
        match node.function, meaning(node.argument):
            case "log", Det(matrix):
                sign, logarithm = np.linalg.slogdet(self(matrix))
                return _scalar(np.where(sign < 0, np.nan, logarithm))
            case "log", Apply("gamma", argument) if np.all(self(argument) > 0):
                return np.asarray(np.vectorize(math.lgamma, otypes=[float])(self(argument)))
        return (_FUNCTIONS.get(node.function) or getattr(np, node.function))(self(node.argument))

    def _product(self, node: terms.MatMul) -> Values:
        """From the right, so that a matrix mostly meets a vector, and an inverse is a linear solve."""
        total = self(node.factors[-1])
        for factor in map(meaning, node.factors[-2::-1]):
            if isinstance(factor, MatPow) and factor.exponent == MINUS_ONE:
                square = self(factor.matrix)
                # NumPy 1 takes a right side with one axis fewer for a stack of vectors.
                total = np.linalg.solve(square, total[(None,) * (square.ndim - total.ndim)])
            else:
                total = self(factor) @ total
        return total

    def _matrix_power(self, node: MatPow) -> Values:
        square, counts = self(node.matrix), self.integers(node.exponent)[..., None, None]
        powers = (np.where(counts == k, np.linalg.matrix_power(square, k), 0) for k in np.unique(counts))
        return np.asarray(sum(powers, np.zeros_like(square)))

    def _entry(self, node: terms.Entry) -> Values:
        array = self(node.array)
        batch = np.indices(array.shape[:-2], sparse=True)
        return _taken(array[..., None, None], [*batch, self.integers(node.row) - 1, self.integers(node.column) - 1])

    def _blocks(self, node: terms.Blocks) -> Values:
        rows = [[self(cell) for cell in row] for row in node.rows]
        batch = np.broadcast_shapes(*(cell.shape[:-2] for row in rows for cell in row))
        return np.block([[np.broadcast_to(cell, batch + cell.shape[-2:]) for cell in row] for row in rows])

    def _kronecker(self, node: terms.Kronecker) -> Values:
        cells = self(node.left)[..., :, None, :, None] * self(node.right)[..., None, :, None, :]
        return np.asarray(cells.reshape(*cells.shape[:-4], *self.dimensions(node.shape)))

    def _vec(self, node: terms.Vec) -> Values:
        cells = self(node.matrix).swapaxes(-1, -2)
        return cells.reshape(*cells.shape[:-2], *self.dimensions(node.shape))

    def _fold(self, node: terms.Fold) -> Values:
        lower, upper = self(node.lower), self(node.upper)
        first = int(lower.min(initial=upper.max(initial=0) + 1))
        inner = self._running(node.index, first, int(upper.max(initial=first - 1)))
        index, (operation, neutral) = inner.indices[node.index.name], _FOLDS[node.operation]
        total = operation.reduce(
            np.where((lower <= index) & (index <= upper), inner(node.body), neutral), initial=neutral
        )
        return np.where(upper < lower, np.nan if math.isinf(neutral) else neutral, total)

    def _array(self, node: terms.Array) -> Values:
        rows, columns = self.dimensions(node.declared)
        inner = self._running(node.column, 1, columns)._running(node.row, 1, rows)
        cells = inner(node.body) + np.zeros((rows, columns, *[1] * (self.depth + 2)))
        return np.moveaxis(cells[..., 0, 0], (0, 1), (-2, -1))

    def _cases(self, node: terms.Cases) -> Values:
        result = _scalar(np.nan)
        for condition, value in reversed(node.branches):
            result = np.where(self(condition), self(value), result)
        return result

    def _compare(self, node: terms.Compare) -> Values:
        holds = _RELATIONS[node.relation](self(node.left), self(node.right))
        return np.asarray((np.any if node.relation == "≠" else np.all)(holds, axis=(-2, -1), keepdims=True))


def _taken(array: Values, places: list[Values]) -> Values:
    """NaN for a place outside the array: a branch that is not taken may ask for one."""
    if not places:
        return array
    inside = [(place >= 0) & (place < count) for place, count in zip(places, array.shape, strict=False)]
    if not array.size:
        return np.full(np.broadcast_shapes(*map(np.shape, places)) + array.shape[-2:], np.nan)
    taken = array[tuple(np.where(fits, place, 0) for fits, place in zip(inside, places, strict=True))]
    return np.where(np.asarray(reduce(np.logical_and, inside))[..., None, None], taken, np.nan)


Calculator.rules = {
    terms.Number: lambda c, node: _scalar(float(node.value)),
    terms.Constant: lambda c, node: _scalar(np.pi),
    terms.Symbol: Calculator._symbol,
    terms.Named: Calculator._named,
    terms.Add: lambda c, node: reduce(operator.add, map(c, node.terms)),
    terms.Mul: lambda c, node: reduce(operator.mul, map(c, node.factors)),
    terms.Pow: lambda c, node: c(node.base) ** c(node.exponent),
    terms.Apply: Calculator._apply,
    terms.Identity: lambda c, node: np.eye(c.dimensions(node.shape)[0]),
    terms.Transpose: lambda c, node: c(node.matrix).swapaxes(-1, -2),
    terms.MatMul: Calculator._product,
    terms.MatPow: Calculator._matrix_power,
    terms.Trace: lambda c, node: _scalar(np.trace(c(node.matrix), axis1=-2, axis2=-1)),
    terms.Det: lambda c, node: _scalar(np.linalg.det(c(node.matrix))),
    terms.Entry: Calculator._entry,
    terms.Blocks: Calculator._blocks,
    terms.Kronecker: Calculator._kronecker,
    terms.Vec: Calculator._vec,
    terms.Fold: Calculator._fold,
    terms.Array: Calculator._array,
    terms.Cases: Calculator._cases,
    terms.Compare: Calculator._compare,
    terms.And: lambda c, node: reduce(operator.and_, map(c, node.parts), np.ones((1, 1), dtype=bool)),
    terms.Or: lambda c, node: reduce(operator.or_, map(c, node.parts), np.zeros((1, 1), dtype=bool)),
    terms.Not: lambda c, node: ~c(node.statement),
}
