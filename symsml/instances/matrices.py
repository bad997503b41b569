"""Linear algebra over any kind of scalar. A 1×1 result is always a scalar."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from operator import add, mul
from typing import Any, TypeAlias

from flint import arb, arb_mat, fmpq, fmpq_mat

from symsml.instances.arithmetic import Arithmetic
from symsml.instances.dual import Dual, dot, primal, split
from symsml.instances.numbers import ONE, ZERO, Imprecise, Scalar, Undefined, Unsupported, is_zero, tame

Value: TypeAlias = Any  # a scalar or a `Matrix`


class Matrix:
    __slots__ = ("cells", "columns", "rows")

    def __init__(self, rows: int, columns: int, cells: list[Scalar]) -> None:
        self.rows, self.columns, self.cells = rows, columns, cells

    def row_lists(self) -> list[list[Scalar]]:
        return [self.cells[start : start + self.columns] for start in range(0, len(self.cells), self.columns)]


def pack(rows: int, columns: int, cells: list[Scalar]) -> Value:
    return cells[0] if rows == columns == 1 else Matrix(rows, columns, cells)


def unpack(value: Value) -> Matrix:
    return value if type(value) is Matrix else Matrix(1, 1, [value])


def cells_of(value: Value) -> list[Scalar]:
    return value.cells if type(value) is Matrix else [value]


def tabulate(rows: int, columns: int, cell: Callable[[int, int], Scalar]) -> Value:
    return pack(rows, columns, [cell(i, j) for i in range(rows) for j in range(columns)])


def identity(size: int) -> Value:
    return tabulate(size, size, lambda i, j: ONE if i == j else ZERO)


def each(change: Callable[[Scalar], Scalar], value: Value) -> Value:
    if type(value) is Matrix:
        return Matrix(value.rows, value.columns, [change(cell) for cell in value.cells])
    return change(value)


def pairwise(combine: Callable[[Scalar, Scalar], Scalar], a: Value, b: Value) -> Value:
    """Entry by entry; a scalar meets every entry."""
    if type(a) is not Matrix:
        return each(lambda cell: combine(a, cell), b) if type(b) is Matrix else combine(a, b)
    if type(b) is not Matrix:
        return each(lambda cell: combine(cell, b), a)
    if (a.rows, a.columns) != (b.rows, b.columns):
        raise Unsupported("a size was changed by a substitution")
    return Matrix(a.rows, a.columns, list(map(combine, a.cells, b.cells)))


def transpose(value: Value) -> Value:
    if type(value) is not Matrix:
        return value
    step = value.columns
    return Matrix(step, value.rows, [cell for j in range(step) for cell in value.cells[j::step]])


def product(left: Value, right: Value) -> Value:
    a, b = unpack(left), unpack(right)
    if a.columns != b.rows:
        raise Unsupported("a size was changed by a substitution")
    columns = [b.cells[j :: b.columns] for j in range(b.columns)]
    if level := _level(a.cells + b.cells):
        return pack(a.rows, b.columns, [dot(row, column, level) for row in a.row_lists() for column in columns])
    return pack(a.rows, b.columns, [reduce(add, map(mul, row, column)) for row in a.row_lists() for column in columns])


def _level(cells: list[Scalar]) -> int:
    """That of the innermost derivative with which a cell varies, or 0."""
    return max([cell.rank for cell in cells if type(cell) is Dual], default=0)


def trace(value: Value) -> Scalar:
    square = unpack(value)
    return reduce(add, square.cells[:: square.columns + 1])


def weight(value: Value, growth: int = 1) -> int:
    """Roughly the cost of an operation on entries like these, in short ones, once they are `growth` times as long."""
    cells = cells_of(value)
    sample = map(primal, cells[:: 1 + len(cells) // 5])
    bits = growth * max([cell.height_bits() if type(cell) is fmpq else 0 for cell in sample])
    return 1 + bits // 100 + (bits // 1000) ** 2


def pay_for_elimination(square: Value, math: Arithmetic) -> None:
    size = unpack(square).rows
    math.budget.spend(size**3 * weight(square, size) // 24)


def _all(kinds: tuple[type, ...], square: Matrix) -> bool:
    return all(type(cell) in kinds for cell in square.cells)


def determinant(square: Value) -> Scalar:
    if type(square) is not Matrix:
        return square
    if _all((fmpq,), square):
        return fmpq_mat(square.row_lists()).det()
    if _all((fmpq, arb), square):
        return arb_mat(square.row_lists()).det()
    return _adjugate(square)[1]


def _adjugate(square: Matrix) -> tuple[Value, Scalar]:
    """With the determinant, by Faddeev and LeVerrier: it divides by nothing that could vanish."""
    size = square.rows
    adjugate = identity(size)
    for k in range(1, size):
        step = product(square, adjugate)
        shift = trace(step) * fmpq(1, k)
        adjugate = Matrix(size, size, [-x if p % (size + 1) else shift - x for p, x in enumerate(step.cells)])
    return adjugate, reduce(add, map(mul, square.cells[:size], adjugate.cells[::size]))


def inverse(square: Value, math: Arithmetic) -> Value:
    if type(square) is not Matrix:
        return math.reciprocal(square)
    size = square.rows
    pay_for_elimination(square, math)
    if _all((fmpq, arb), square):
        exact = _all((fmpq,), square)
        try:
            return Matrix(size, size, (fmpq_mat if exact else arb_mat)(square.row_lists()).inv().entries())
        except ZeroDivisionError:
            raise (Undefined if exact else Imprecise)("a matrix is singular") from None
    if level := _level(square.cells):
        values = inverse(each(lambda cell: split(cell, level)[0], square), math)
        change = each(lambda cell: split(cell, level)[0] - cell, square)
        return pairwise(add, values, product(values, product(change, values)))
    adjugate, scale = _adjugate(square)
    return pairwise(mul, adjugate, math.reciprocal(scale))


def power(square: Value, count: int, math: Arithmetic) -> Value:
    if count < 0:
        square, count = inverse(square, math), -count
    result = None
    while count:
        if count > 1:
            math.budget.spend(unpack(square).rows ** 3 * weight(square) // 12)
        if count & 1:
            result = square if result is None else each(tame, product(result, square))
        if count := count >> 1:
            square = each(tame, product(square, square))
    return identity(unpack(square).rows) if result is None else result


def triangular_factors(value: Value, math: Arithmetic) -> tuple[Value, list[Scalar]] | None:
    """L and the diagonal of D in L D Lᵀ for a symmetric matrix, or None if it is not positive semidefinite."""
    pay_for_elimination(value, math)
    rows = unpack(value).row_lists()
    size = len(rows)
    lower = unpack(identity(size)).row_lists()
    for k in range(size):
        side = math.sign(rows[k][k])
        if side < 0 or (side == 0 and any(math.sign(rows[i][k]) for i in range(k + 1, size))):
            return None
        for i in range(k + 1, size if side else 0):
            lower[i][k] = math.divide(rows[i][k], rows[k][k])
            for j in range(k + 1, i + 1):
                rows[i][j] = rows[i][j] - lower[i][k] * rows[j][k]
    return tabulate(size, size, lambda i, j: lower[i][j]), [rows[k][k] for k in range(size)]


def solve(equations: list[list[Scalar]], math: Arithmetic) -> dict[int, Scalar] | None:
    """A solution in the earliest unknowns, the others being zero. Each row ends with its right side."""
    solved: dict[int, list[Scalar]] = {}
    for row in equations:
        for k, pivot_row in solved.items():
            math.budget.spend(1 + len(row) * weight(Matrix(1, 2, [pivot_row[-1], row[k]])) // 8)
            row = _eliminate(row, k, pivot_row)
        pivot = next((k for k, cell in enumerate(row) if not is_zero(cell)), None)
        if pivot == len(row) - 1:
            return None
        if pivot is not None:
            scale = math.reciprocal(row[pivot])
            row = [ONE if k == pivot else cell * scale for k, cell in enumerate(row)]
            solved = {k: _eliminate(other, pivot, row) for k, other in solved.items()} | {pivot: row}
    return {k: row[-1] for k, row in solved.items()}


def _eliminate(row: list[Scalar], k: int, pivot_row: list[Scalar]) -> list[Scalar]:
    factor = row[k]
    return row if is_zero(factor) else [a - factor * b for a, b in zip(row, pivot_row, strict=True)]
