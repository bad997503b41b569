"""The derivative of a normal form by one of its atoms, for the provers' calculus in one variable."""

from symsml.algebra.context import Algebra
from symsml.algebra.exponentials import EXP, LOG
from symsml.algebra.poly import Atom, Poly, from_powers, total
from symsml.algebra.powers import GROUP
from symsml.algebra.rebuild import nested_atoms
from symsml.algebra.special import FUNCTION
from symsml.errors import Undecided
from symsml.terms import FUNCTIONS, Symbol


def depends(poly: Poly, x: Atom) -> bool:
    return x.head.names <= poly.names and x in nested_atoms(poly)


def derivative(algebra: Algebra, poly: Poly, x: Atom) -> Poly:
    """By the chain rule, so it is right only where each part is smooth."""
    slopes = {atom: _slope(algebra, atom, x) for atom in poly.atoms if depends(atom.poly, x)}
    parts = [
        (from_powers(algebra, (dict(monomial) | {atom: e - 1}).items()) * slopes[atom] * e).scaled(c)
        for monomial, c in poly.terms.items()
        for atom, e in monomial
        if atom in slopes
    ]
    return total(algebra, parts)


def _slope(algebra: Algebra, atom: Atom, x: Atom) -> Poly:
    if atom is x:
        return algebra.one
    if atom.kind is FUNCTION and (rule := FUNCTIONS[atom.head.data[0]].derivative):
        outer = algebra.scalar(rule(Symbol("%x")), {"%x": atom.operands[0]})
    elif atom.kind in (GROUP, EXP, LOG):
        outer = algebra.one if atom.kind is GROUP else atom.poly if atom.kind is EXP else atom.operands[0] ** -1
    else:
        raise Undecided(f"no rule differentiates a {atom.kind.name}")
    return outer * derivative(algebra, atom.operands[0], x)
