"""Exponentials whose arguments are related only through their denominators, such as a/(a + b) + b/(a + b) = 1."""

from flint import fmpq_mat

from symsml.algebra.exponentials import EXP, LOG, exp
from symsml.algebra.factoring import divide_out
from symsml.algebra.poly import Atom, Exponent, Poly, total
from symsml.algebra.rebuild import nested_atoms, replace_atoms


def relate_exponentials(poly: Poly) -> Poly:
    """Write each exponential in terms of those with linearly independent arguments."""
    ring = poly.ring
    atoms = [a for a in nested_atoms(poly) if a.kind is EXP and set(a.indices) <= set(poly.indices)]
    # The exponentials of these are no atoms, so they come first.
    plain = [ring.one, *dict.fromkeys(a.poly for atom in atoms for a in atom.operands[0].atoms if a.kind is LOG)]
    arguments = [*plain, *[atom.operands[0] for atom in atoms]]
    cleared = arguments
    while depths := _denominators(cleared):
        cleared = [divide_out(argument, depths) for argument in cleared]
    if cleared is arguments:
        return poly
    monomials = list({monomial: None for argument in cleared for monomial in argument.terms})
    ring.budget.spend(len(monomials) * len(cleared) * (1 + len(cleared) // 50))
    table = fmpq_mat(len(monomials), len(cleared), [p.terms.get(m, 0) for m in monomials for p in cleared])
    echelon, rank = table.rref()
    pivots = [next(k for k in range(len(cleared)) if echelon[row, k]) for row in range(rank)]
    values = {
        atom: exp(total(ring, [arguments[pivot].scaled(echelon[row, k]) for row, pivot in enumerate(pivots)]))
        for k, atom in enumerate(atoms, len(plain))
        if k not in pivots
    }
    return replace_atoms(poly, values.get)


def _denominators(polys: list[Poly]) -> dict[Atom, Exponent]:
    depths: dict[Atom, Exponent] = {}
    for atom, exponent in [factor for poly in polys for monomial in poly.terms for factor in monomial]:
        if exponent < depths.get(atom, 0):
            depths[atom] = exponent
    return depths
