"""Applying rules everywhere in a normal form: inside functions, and to the parts of a larger sum."""

from collections.abc import Callable, Iterator
from itertools import combinations

from symsml.algebra.poly import Atom, Index, Monomial, Poly, from_monomial, total
from symsml.algebra.rebuild import map_atoms, map_operands, with_value
from symsml.algebra.sums import SUM, sum_over

# Gives another form of a monomial, or None if it has nothing to offer.
Rule = Callable[[Monomial], Poly | None]
_LARGEST_PART = 3


def rewrite(poly: Poly, rule: Rule, has_parts: Callable[[Atom], bool] = lambda atom: False) -> Poly:
    """Rewrite from the inside out until the rule applies nowhere. `has_parts` picks the sums to take apart."""
    ring = poly.ring
    atoms: dict[Atom, Poly] = {}
    settled: set[Monomial] = set()

    def inside(atom: Atom) -> Poly:
        if atom not in atoms:
            atoms[atom] = map_operands(atom, visit)
        return atoms[atom]

    def step(monomial: Monomial) -> Poly | None:
        whole = from_monomial(ring, monomial)
        changed = map_atoms(whole, inside)
        if changed != whole:
            return changed
        result = rule(monomial)
        return _in_parts(whole, rule, has_parts) if result is None else result

    def visit(current: Poly) -> Poly:
        done = []
        while current:
            ring.budget.spend(len(current.terms))
            pending = []
            for monomial, c in current.terms.items():
                result = None if monomial in settled else step(monomial)
                if result is None:
                    settled.add(monomial)
                    done.append(Poly(ring, {monomial: c}))
                else:
                    pending.append(result.scaled(c))
            current = total(ring, pending)
        return total(ring, done)

    return visit(poly)


def _in_parts(whole: Poly, rule: Rule, has_parts: Callable[[Atom], bool]) -> Poly | None:
    """Sum over a few of a sum's indices first, and offer that to the rule. So they occur nowhere else."""
    ring = whole.ring
    for atom in whole.atoms:
        if atom.kind is SUM and len(atom.head.private) > 1 and has_parts(atom):
            (body,), private = atom.opened
            (factors,) = body.terms
            for chosen in _connected(factors, private):
                inner = from_monomial(ring, [(a, e) for a, e in factors if not set(chosen).isdisjoint(a.indices)])
                (part,) = ring.atom(SUM, None, (inner,), chosen).terms
                result = rule(part)
                if result is not None:
                    outer = from_monomial(ring, [(a, e) for a, e in factors if set(chosen).isdisjoint(a.indices)])
                    value = sum_over(outer * result, tuple(index for index in private if index not in chosen))
                    return with_value(whole, atom, value)
    return None


def _connected(factors: Monomial, private: tuple[Index, ...]) -> Iterator[tuple[Index, ...]]:
    links = {frozenset(pair) for atom, _ in factors for pair in combinations(atom.indices, 2)}
    for size in range(1, min(len(private) - 1, _LARGEST_PART) + 1):
        factors[0][0].ring.budget.spend(len(private) ** size // 10)
        for chosen in combinations(private, size):
            if sum(frozenset(pair) in links for pair in combinations(chosen, 2)) >= size - 1:
                yield chosen
