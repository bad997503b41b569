"""Matrices with exact structure that random entries never have."""

from __future__ import annotations

from collections.abc import Callable
from operator import add, sub
from random import Random

from flint import fmpq, fmpq_mat

from symsml.instances.matrices import Value, identity, pack, pairwise, product, tabulate, transpose, unpack
from symsml.instances.numbers import ONE, ZERO, Scalar

Number = Callable[[], Scalar]


def _dense(rows: int, columns: int, number: Number, random: Random) -> Value:
    return tabulate(rows, columns, lambda i, j: number())


def _symmetric(rows: int, columns: int, number: Number, random: Random) -> Value:
    cells = unpack(_dense(rows, columns, number, random)).row_lists()
    return tabulate(rows, columns, lambda i, j: cells[min(i, j)][max(i, j)])


def _skew(rows: int, columns: int, number: Number, random: Random) -> Value:
    upper = tabulate(rows, columns, lambda i, j: number() if i < j else ZERO)
    return pairwise(sub, upper, transpose(upper))


def _gram(rows: int, rank: int, number: Number, random: Random) -> Value:
    factor = _dense(rows, rank, number, random)
    return product(factor, transpose(factor))


def _definite(rows: int, columns: int, number: Number, random: Random) -> Value:
    return pairwise(add, _gram(rows, rows, number, random), identity(rows))


def _orthonormal(rows: int, columns: int, number: Number, random: Random) -> Value:
    """A corner of a rational orthogonal matrix, by Cayley's map (I − S)(I + S)⁻¹ and a choice of signs."""
    size = max(rows, columns)
    skew = fmpq_mat(unpack(_skew(size, size, lambda: fmpq(random.choice((-2, -1, 1, 2))), random)).row_lists())
    unit = fmpq_mat(unpack(identity(size)).row_lists())
    rotation, signs = (unit - skew) * (unit + skew).inv(), [random.choice((-1, 1)) for _ in range(columns)]
    return tabulate(rows, columns, lambda i, j: rotation[i, j] * signs[j])


def _projector(rows: int, columns: int, number: Number, random: Random) -> Value:
    basis = _orthonormal(rows, random.randint(1, max(1, rows - 1)), number, random)
    return product(basis, transpose(basis))


def _oblique_projector(rows: int, columns: int, number: Number, random: Random) -> Value:
    rank = random.randint(1, max(1, rows - 1))
    return tabulate(rows, columns, lambda i, j: ZERO if i >= rank else number() if j >= rank else fmpq(int(i == j)))


def _involution(rows: int, columns: int, number: Number, random: Random) -> Value:
    projector = random.choice((_projector, _oblique_projector))(rows, columns, number, random)
    return pairwise(lambda p, unit: 2 * p - unit, projector, identity(rows))


def _low_rank(rows: int, columns: int, number: Number, random: Random) -> Value:
    rank = random.randint(1, max(1, min(rows, columns) - 1))
    return product(_dense(rows, rank, number, random), _dense(rank, columns, number, random))


def _one_hot(rows: int, columns: int, number: Number, random: Random) -> Value:
    hot = random.randrange(rows * columns)
    return pack(rows, columns, [ONE if k == hot else ZERO for k in range(rows * columns)])


def _masked(keep: Callable[[int, int], bool]) -> Callable[[int, int, Number, Random], Value]:
    return lambda rows, columns, number, _: tabulate(rows, columns, lambda i, j: number() if keep(i, j) else ZERO)


STRUCTURES: dict[str, Callable[[int, int, Number, Random], Value]] = {
    "dense": _dense,
    "orthonormal": _orthonormal,
    "diagonal": _masked(lambda i, j: i == j),
    "one-hot": _one_hot,
    "low rank": _low_rank,
    "triangular": _masked(lambda i, j: i <= j),
}
SQUARE_STRUCTURES = STRUCTURES | {
    "symmetric": _symmetric,
    "projector": _projector,
    "oblique projector": _oblique_projector,
    "definite": _definite,
    "gram": lambda rows, columns, number, random: _gram(rows, rows, number, random),
    "singular gram": lambda rows, columns, number, random: _gram(rows, random.randint(1, 2), number, random),
    "skew": _skew,
    "involution": _involution,
    "nilpotent": _masked(lambda i, j: i == 0 < j),
}
