"""M M⁻¹ = I entry by entry. Unlike matrix words, this serves for any M, for a family, and at a particular entry."""

from symsml.algebra.entries import ENTRY
from symsml.algebra.folds import FOLD
from symsml.algebra.guards import GUARD, INTEGRAL
from symsml.algebra.indicators import delta
from symsml.algebra.inverses import INVERSE, inverse_entry, matrix_of
from symsml.algebra.poly import Atom, Poly
from symsml.algebra.rebuild import is_total, nested_atoms
from symsml.algebra.sums import sum_over


def inverses_in(poly: Poly) -> list[Atom]:
    """An entry of each inverse that exists for all values of its indices. One in a branch may exist only there."""
    atoms = list(nested_atoms(poly))
    in_branch = any(atom.kind in (GUARD, FOLD, INTEGRAL) for atom in atoms)
    found = {atom.head.operands[0]: atom for atom in atoms if atom.kind is INVERSE}.values()
    return [atom for atom in found if not (in_branch or len(atom.operands[0].indices) > 2) or is_total(atom.poly)]


def eludes_words(atom: Atom, poly: Poly) -> bool:
    """Whether the inverse is one of a family, of a matrix with an outer product in it, or used at a fixed entry."""
    matrix, row, column = matrix_of(atom)
    outer = any(not any({row, column} <= set(factor.indices) for factor, _ in monomial) for monomial in matrix.terms)
    places = [place for other in nested_atoms(poly) if other.kind in (INVERSE, ENTRY) for place in other.operands[-2:]]
    return outer or len(matrix.indices) > 2 or any(not place.indices for place in places)


def defining_equations(atom: Atom) -> list[Poly]:
    ring, (matrix, row, column) = atom.ring, matrix_of(atom)
    i, j, k = (ring.index(row.sort) for _ in range(3))
    right = matrix.rename({row: i, column: k}) * inverse_entry(matrix, row, column, ring.value(k), ring.value(j))
    left = inverse_entry(matrix, row, column, ring.value(i), ring.value(k)) * matrix.rename({row: k, column: j})
    return [sum_over(side, (k,)) - delta(ring.value(i) - ring.value(j)) for side in (right, left)]
