"""Case distinctions within the normal form: whether two indices are equal, and which of its few values an entry has."""

from collections.abc import Iterator
from functools import partial

from symsml.algebra.entries import ENTRY
from symsml.algebra.indicators import DELTA, lagrange
from symsml.algebra.poly import Atom, Monomial, Poly, from_monomial, total
from symsml.algebra.randomness import CONDITIONAL
from symsml.algebra.rebuild import assign, is_total, nested_atoms, replace_atoms
from symsml.algebra.ring import VALUE
from symsml.algebra.sums import SUM
from symsml.errors import attempt
from symsml.provers.rewriting import rewrite


def _outermost(poly: Poly) -> Iterator[Atom]:
    """The atoms, at any depth, that have one value throughout `poly`."""
    return (a for a in nested_atoms(poly) if not a.head.random and set(a.indices) <= set(poly.indices))


def _solved(equality: Atom) -> tuple[Atom, Poly] | None:
    """A variable and the value that it has where the delta is 1."""
    (gap,) = equality.operands
    for atom in sorted(gap.atoms, key=lambda atom: (atom.kind is VALUE, atom), reverse=True):
        slope = gap.terms.get(((atom, 1),))
        if slope is not None and atom.kind in (VALUE, ENTRY):
            value = atom.poly - gap.scaled(1 / slope)
            if atom not in nested_atoms(value) and (value.is_integer or not atom.poly.is_integer):
                return atom, value
    return None


def cases(poly: Poly) -> list[Poly] | None:
    """Polynomials such that `poly` equals one of them in every instance."""
    ring = poly.ring
    for atom in _outermost(poly):
        if values := ring.finite_values(atom):
            return [assign(poly, atom, ring.number(value)) for value in values]
        if atom.kind is DELTA:
            equal, solved = assign(poly, atom, ring.one), _solved(atom)
            return [assign(poly, atom, ring.zero), assign(equal, *solved) if solved else equal]
    return None


def merge_deltas(poly: Poly) -> Poly:
    """δᵢⱼ f(i) and δᵢⱼ f(j) in one form."""
    ring, parts = poly.ring, []
    for monomial, c in poly.terms.items():
        equality = next((atom for atom, _ in monomial if atom.kind is DELTA and not atom.head.random), None)
        solved = None if equality is None else _solved(equality)
        if equality is None or solved is None:
            parts.append(Poly(ring, {monomial: c}))
        else:
            rest = from_monomial(ring, [(atom, e) for atom, e in monomial if atom is not equality])
            moved = assign(rest, *solved)
            parts.append((equality.poly * (merge_deltas(moved) if is_total(moved) else rest)).scaled(c))
    return total(ring, parts)


def interpolate(poly: Poly) -> Poly:
    """Inside sums and means, write f(y) as y f(1) + (1 − y) f(0), and likewise for other sets of values."""
    ring = poly.ring

    def rule(monomial: Monomial) -> Poly | None:
        for atom, exponent in monomial:
            if atom.kind is SUM or atom.kind.averages:
                continue
            factor = from_monomial(ring, [(atom, exponent)])
            for inner in nested_atoms(factor):
                values = ring.finite_values(inner)
                if (
                    values
                    and set(inner.indices) <= set(atom.indices)
                    and (inner is not atom or not 0 < exponent < len(values))
                ):
                    expanded = attempt(lagrange, inner.poly, values, partial(_pointwise, factor, inner))
                    if expanded is not None and is_total(expanded) and expanded != factor:
                        return expanded * from_monomial(ring, [f for f in monomial if f[0] is not atom])
        return None

    return rewrite(poly, rule) if any(ring.finite_values(atom) for atom in nested_atoms(poly)) else poly


def _pointwise(poly: Poly, target: Atom, value: Poly) -> Poly:
    """Set a random entry in one outcome, which leaves its means as they are."""

    def visit(atom: Atom) -> Poly | None:
        averaged = target.head.random and (not atom.head.random or atom.kind is CONDITIONAL)
        return value if atom is target else atom.poly if averaged else None

    return replace_atoms(poly, visit)
