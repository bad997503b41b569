"""Inverses, powers and determinants of matrices given entry by entry."""

from functools import cache

from symsml.algebra.exponentials import general_power
from symsml.algebra.factoring import divide_out, primitive
from symsml.algebra.folds import product_over
from symsml.algebra.indicators import delta
from symsml.algebra.poly import NONNEGATIVE, NONZERO, Atom, Index, Kind, Poly, from_powers, total
from symsml.algebra.rebuild import substitute
from symsml.algebra.ring import Ring, as_index
from symsml.algebra.sums import count, sum_over

_LONGEST_POWER = 32


def inverse_entry(matrix: Poly, row: Index, column: Index, i: Poly, j: Poly) -> Poly:
    """Entry (i, j) of the inverse of the matrix whose entry at (`row`, `column`) is `matrix`."""
    ring = matrix.ring
    scale, matrix = _scalar_part(matrix, row, column)
    diagonal = _diagonal(matrix, row, column)
    if diagonal is not None:
        return delta(i - j) / substitute(diagonal, {row: i}) / scale
    inner = _inverted(matrix, row, column)
    if inner is not None:
        return substitute(inner, {row: i, column: j}) / scale
    r, c = ring.value(row), ring.value(column)
    return ring.atom(INVERSE, None, (matrix, r, c, i, j), (row, column), same=[(matrix, c, r, j, i)]) / scale


def determinant(matrix: Poly, row: Index, column: Index) -> Poly:
    ring = matrix.ring
    if not matrix:
        return matrix
    scale, matrix = _scalar_part(matrix, row, column)
    scaling = general_power(scale, count(ring, row.sort))
    diagonal = _diagonal(matrix, row, column)
    if diagonal is not None:
        return scaling * product_over(diagonal, row)
    inner = _inverted(matrix, row, column)
    if inner is not None:
        return scaling / determinant(inner, row, column)
    r, c = ring.value(row), ring.value(column)
    return scaling * ring.atom(DETERMINANT, None, (matrix, r, c), (row, column), same=[(matrix, c, r)])


def power_entry(matrix: Poly, row: Index, column: Index, i: Poly, j: Poly, exponent: Poly) -> Poly:
    """Entry (i, j) of a power, with as many factors written out as are known to be there."""
    ring = matrix.ring
    if not exponent:
        return delta(i - j)
    if exponent.is_integer and (exponent - 1).is_surely(NONNEGATIVE) and exponent.constant <= _LONGEST_POWER:
        k = ring.index(row.sort)
        last = substitute(matrix, {row: ring.value(k), column: j})
        return sum_over(power_entry(matrix, row, column, i, ring.value(k), exponent - 1) * last, (k,))
    r, c = ring.value(row), ring.value(column)
    return ring.atom(POWER, None, (matrix, r, c, i, j, exponent), (row, column), same=[(matrix, c, r, j, i, exponent)])


def matrix_of(atom: Atom) -> tuple[Poly, Index, Index]:
    """The matrix of an inverse, power or determinant atom, with fresh indices for its row and column."""
    (matrix, r, c, *_), _ = atom.open()
    return matrix, *_positions(r, c)


def _positions(r: Poly, c: Poly) -> tuple[Index, Index]:
    row, column = as_index(r), as_index(c)
    assert row is not None and column is not None
    return row, column


def _scalar_part(matrix: Poly, row: Index, column: Index) -> tuple[Poly, Poly]:
    ring = matrix.ring
    if not matrix:
        return matrix, matrix
    monomials = [dict(monomial) for monomial in matrix.terms]
    scalars = [atom for atom in matrix.atoms if row not in atom.indices and column not in atom.indices]
    least = {atom: min(powers.get(atom, 0) for powers in monomials) for atom in scalars}
    rest = divide_out(matrix, least)
    if not rest:
        return rest, rest
    number, rest = primitive(rest)
    return from_powers(ring, least.items()) * number, rest


def _diagonal(matrix: Poly, row: Index, column: Index) -> Poly | None:
    ring = matrix.ring
    identity = delta(ring.value(row) - ring.value(column)).atom
    if all(identity in dict(monomial) for monomial in matrix.terms):
        return substitute(matrix, {column: ring.value(row)})
    return None


def _inverted(matrix: Poly, row: Index, column: Index) -> Poly | None:
    """M, if `matrix` is the inverse of M."""
    atom = matrix.atom
    if atom is None or atom.kind is not INVERSE:
        return None
    (inner, r, c, i, j), _ = atom.open()
    if {as_index(i), as_index(j)} != {row, column} or row in inner.indices or column in inner.indices:
        return None
    return substitute(inner, dict(zip(_positions(r, c), (i, j), strict=True)))


def explicit_determinant(ring: Ring, cells: list[list[Poly]]) -> Poly:
    """By expansion along the rows, with each minor computed once."""

    @cache
    def minor(columns: tuple[int, ...]) -> Poly:
        if not columns:
            return ring.one
        top = cells[len(cells) - len(columns)]
        choices = [(k, column) for k, column in enumerate(columns) if top[column]]
        return total(ring, [top[column] * minor(columns[:k] + columns[k + 1 :]) * (-1) ** k for k, column in choices])

    return minor(tuple(range(len(cells))))


def explicit_inverse(ring: Ring, cells: list[list[Poly]]) -> list[list[Poly]]:
    reciprocal, places = explicit_determinant(ring, cells) ** -1, range(len(cells))

    def cofactor(i: int, j: int) -> Poly:
        rest = [[cells[r][c] for c in places if c != j] for r in places if r != i]
        return explicit_determinant(ring, rest) * (-1 if (i + j) % 2 else 1)

    return [[cofactor(j, i) * reciprocal for j in places] for i in places]


INVERSE = Kind(
    "inverse",
    lambda ring, _, operands, private: inverse_entry(operands[0], *_positions(*operands[1:3]), *operands[3:]),
    needs=lambda atom: [(determinant(*matrix_of(atom)), NONZERO)],
    is_array=True,
)
POWER = Kind(
    "matrix power",
    lambda ring, _, operands, private: power_entry(operands[0], *_positions(*operands[1:3]), *operands[3:]),
    needs=lambda atom: [(atom.operands[5], NONNEGATIVE)],
)
DETERMINANT = Kind("det", lambda ring, _, operands, private: determinant(operands[0], *_positions(*operands[1:3])))
