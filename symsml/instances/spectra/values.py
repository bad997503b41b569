"""Exact values or enclosures, from characteristic polynomials and elimination. No rule of the provers is used."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from itertools import pairwise as pairwise_of
from operator import add, mul, sub
from typing import TYPE_CHECKING

from flint import arb, arb_mat, fmpq, fmpq_mat

from symsml.instances.arithmetic import Arithmetic
from symsml.instances.dual import Dual, split
from symsml.instances.matrices import (
    Matrix,
    Value,
    cells_of,
    identity,
    inverse,
    pack,
    pairwise,
    product,
    tabulate,
    transpose,
    unpack,
    weight,
)
from symsml.instances.numbers import HALF, ZERO, Imprecise, Scalar, Undefined, Unsupported, approximate, ball, finite
from symsml.instances.scope import Scope
from symsml.terms.spectra import Spectral

if TYPE_CHECKING:
    from symsml.instances.evaluator import Evaluator

_LARGEST = 12


def spectral(evaluator: Evaluator, node: Spectral, scope: Scope) -> Value:
    matrix = unpack(evaluator.value(node.matrix, scope))
    size = max(matrix.rows, matrix.columns)
    if size > _LARGEST:
        raise Imprecise("a matrix is too large for its spectrum to be found")
    evaluator.charge(200 + 12 * size**3 * weight(matrix, size))
    if node.function not in ("pinv", "exp") and any(type(cell) is Dual for cell in matrix.cells):
        raise Unsupported("the derivative of a spectrum can't be evaluated")
    return _RULES[node.function](matrix, evaluator.math)


def _is_exact(matrix: Matrix) -> bool:
    return all(type(cell) is fmpq for cell in matrix.cells)


def _centre(matrix: Matrix) -> tuple[Matrix, Scalar]:
    """A rational symmetric matrix, and a bound on its distance from this one in the spectral norm."""
    gaps = cells_of(pairwise(sub, matrix, transpose(matrix)))
    if not all(not gap if type(gap) is fmpq else ball(gap).contains(0) for gap in gaps):
        raise Undefined("a matrix is not symmetric")
    if _is_exact(matrix):
        return matrix, ZERO
    rows = matrix.row_lists()
    centre = unpack(tabulate(matrix.rows, matrix.rows, lambda i, j: approximate(rows[min(i, j)][max(i, j)])))
    return centre, reduce(add, [abs(ball(a) - b) for a, b in zip(matrix.cells, centre.cells, strict=True)]).abs_upper()


def _blurred(value: Scalar, radius: Scalar) -> Scalar:
    return value if type(radius) is fmpq else ball(value) + arb(0, radius)


def _roots(exact: Matrix) -> list[tuple[Scalar, int]]:
    """The distinct eigenvalues of a rational symmetric matrix in decreasing order, with their multiplicities."""
    found: list[tuple[Scalar, int]] = []
    for factor, count in fmpq_mat(exact.row_lists()).charpoly().factor()[1]:
        roots = (
            [-factor[0] / factor[1]] if factor.degree() == 1 else [z.real for z, _ in factor.numer().complex_roots()]
        )
        found += [(root, count) for root in roots]
    found.sort(key=lambda pair: approximate(pair[0]), reverse=True)
    if any(not ball(a[0] - b[0]) > 0 for a, b in pairwise_of(found)):
        raise Imprecise("two eigenvalues are too close to be told apart")
    return found


def _eigenvalues(matrix: Matrix) -> list[Scalar]:
    """No eigenvalue moves by more than the matrix does."""
    centre, radius = _centre(matrix)
    return [_blurred(root, radius) for root, count in _roots(centre) for _ in range(count)]


def _singular_values(matrix: Matrix, math: Arithmetic) -> list[Scalar]:
    squares = _eigenvalues(unpack(product(transpose(matrix), matrix)))
    return [math.power(x, HALF) if type(x) is fmpq else finite(x.nonnegative_part().sqrt()) for x in squares]


def _exact(matrix: Matrix) -> fmpq_mat:
    if not _is_exact(matrix):
        raise Imprecise("a rank needs exact entries")
    return fmpq_mat(matrix.row_lists())


def _pseudo_inverse(matrix: Matrix, math: Arithmetic) -> Value:
    """From A = C F, with independent columns in C and independent rows in F. Inexact entries need full rank."""
    flipped = transpose(matrix)
    if not _is_exact(matrix):
        try:
            if matrix.rows >= matrix.columns:
                return product(inverse(product(flipped, matrix), math), flipped)
            return product(flipped, inverse(product(matrix, flipped), math))
        except Undefined:
            raise Imprecise("a pseudo-inverse may jump here") from None
    reduced, rank = _exact(matrix).rref()
    if not rank:
        return pack(matrix.columns, matrix.rows, matrix.cells)
    pivots = [next(j for j in range(matrix.columns) if reduced[i, j]) for i in range(rank)]
    left = tabulate(rank, matrix.rows, lambda i, j: matrix.cells[j * matrix.columns + pivots[i]])
    right = tabulate(matrix.columns, rank, lambda i, j: reduced[j, i])
    return product(right, product(inverse(product(left, product(matrix, right)), math), left))


def _root(matrix: Matrix, math: Arithmetic) -> Value:
    """By interpolation at the eigenvalues. The roots of semidefinite matrices at distance r are within √r."""
    centre, radius = _centre(matrix)
    roots = [root for root, _ in _roots(centre)]
    if math.sign(_blurred(roots[-1], radius)) < 0:
        raise Undefined("a matrix has no real root")
    unit, terms = identity(centre.rows), []
    for place, root in enumerate(roots):
        term = pairwise(mul, unit, math.power(root, HALF))
        for other in roots[:place] + roots[place + 1 :]:
            shifted = pairwise(sub, centre, pairwise(mul, unit, other))
            term = product(term, pairwise(mul, shifted, math.reciprocal(root - other)))
        terms.append(term)
    total = reduce(lambda a, b: pairwise(add, a, b), terms)
    spread = radius if type(radius) is fmpq else radius.sqrt().abs_upper()
    return pack(centre.rows, centre.rows, [_blurred(cell, spread) for cell in cells_of(total)])


def _exponential(matrix: Matrix, math: Arithmetic) -> Value:
    """Its derivative in the direction E is a corner of the exponential of [[A, E], [0, A]]."""
    size = matrix.rows
    level = max((cell.rank for cell in matrix.cells if type(cell) is Dual), default=0)
    if not level:
        rows = [[ball(cell) for cell in row] for row in matrix.row_lists()]
        return pack(size, size, [finite(cell) for cell in arb_mat(rows).exp().entries()])
    values, slopes = zip(*[split(cell, level) for cell in matrix.cells], strict=True)
    corners = {}
    for key in sorted({key for slope in slopes for key in slope}):

        def block(i: int, j: int, key: int = key) -> Scalar:
            place = i % size * size + j % size
            return values[place] if i // size == j // size else slopes[place].get(key, ZERO) if i < size else ZERO

        math.budget.spend(size**3)
        whole = _exponential(tabulate(2 * size, 2 * size, block), math)
        corners[key] = [cell for row in whole.row_lists()[:size] for cell in row[size:]]
    centre = cells_of(_exponential(Matrix(size, size, list(values)), math))
    return pack(
        size, size, [Dual(level, x, {key: corner[k] for key, corner in corners.items()}) for k, x in enumerate(centre)]
    )


_RULES: dict[str, Callable[[Matrix, Arithmetic], Value]] = {
    "eigenvalues": lambda a, math: pack(a.rows, 1, _eigenvalues(a)),
    "λmax": lambda a, math: _eigenvalues(a)[0],
    "λmin": lambda a, math: _eigenvalues(a)[-1],
    "singular values": lambda a, math: pack(a.columns, 1, _singular_values(a, math)),
    "σmax": lambda a, math: _singular_values(a, math)[0],
    "σmin": lambda a, math: _singular_values(a, math)[min(a.rows, a.columns) - 1],
    "nuclear": lambda a, math: reduce(add, _singular_values(a, math)),
    "rank": lambda a, math: fmpq(_exact(a).rank()),
    "pinv": _pseudo_inverse,
    "root": _root,
    "exp": _exponential,
}
