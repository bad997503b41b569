"""A standard form for fractions inside a sum, an integral or a mean, where denominators can't be cleared.

Each numerator is divided by its denominators as far as it goes: eᶻ/(1 + eᶻ) becomes 1 − 1/(1 + eᶻ).
"""

from symsml.algebra.factoring import leading
from symsml.algebra.poly import NONZERO, Atom, Index, Monomial, Poly, from_monomial, from_powers, total
from symsml.algebra.powers import GROUP
from symsml.algebra.ring import Ring


def reduce_fractions(poly: Poly, indices: tuple[Index, ...]) -> Poly:
    """Reduce by the denominators that depend on `indices`, or if there are none, by the random ones."""
    if not any(atom.kind is GROUP for atom in poly.atoms):
        return poly
    ring, done = poly.ring, []
    while poly:
        ring.budget.spend(len(poly.terms))
        pending = []
        for monomial, c in poly.terms.items():
            reduced = _reduce(ring, monomial, indices)
            if reduced is None:
                done.append(Poly(ring, {monomial: c}))
            else:
                pending.append(reduced.scaled(c))
        poly = total(ring, pending)
    return total(ring, done)


def _reduce(ring: Ring, monomial: Monomial, indices: tuple[Index, ...]) -> Poly | None:
    powers = dict(monomial)

    def varies(atom: Atom) -> bool:
        return any(index in indices for index in atom.indices) if indices else atom.head.random

    for group, exponent in monomial:
        if group.kind is not GROUP or exponent > 0 or not varies(group):
            continue
        denominator = group.operands[0]
        lead = leading(Poly(ring, {m: c for m, c in denominator.terms.items() if any(varies(a) for a, _ in m)}))
        pivot = None
        if all(powers.get(atom, 0) >= e or (not varies(atom) and atom.poly.is_surely(NONZERO)) for atom, e in lead):
            pivot = lead
        for atom, _ in lead:
            rest = [m for m in denominator.terms if atom not in dict(m)]
            if varies(atom) and powers.get(atom, 0) < 0 and len(rest) == 1:
                pivot = rest[0] if from_monomial(ring, rest[0]).is_surely(NONZERO) else pivot
        if pivot is not None:
            # The pivot equals the whole denominator less its other terms.
            term = Poly(ring, {pivot: denominator.terms[pivot]})
            for atom, e in pivot:
                powers[atom] = powers.get(atom, 0) - e
            quotient = from_powers(ring, powers.items())
            raised = from_powers(ring, (powers | {group: exponent + 1}).items())
            return (raised - quotient * (denominator - term)).scaled(1 / denominator.terms[pivot])
    return None
