"""Theorems about any sum or mean, matched on the normal forms of their bodies.

Bounds: a product of facts about one term keeps its sign under the measure. This gives Popoviciu's bound on a variance,
the range of a weighted mean and the rules of probability. Cauchy-Schwarz: μ[g]² ≤ μ[a] μ[b] if g² = ab and a, b ≥ 0.
Jensen: μ[w φ(u)] ≥ μ[w] φ(μ[wu] / μ[w]) if w ≥ 0, μ[w] > 0 and φ is convex on an interval that holds u.
"""

from collections.abc import Iterator
from itertools import combinations_with_replacement

from symsml.algebra.entries import ENTRY
from symsml.algebra.exponentials import EXP, LOG, exp, log
from symsml.algebra.indicators import DELTA, STEP
from symsml.algebra.poly import (
    ANY_SIGN,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    Atom,
    Monomial,
    Poly,
    fraction,
    from_monomial,
    product,
    total,
)
from symsml.algebra.powers import ABS, GROUP, absolute
from symsml.algebra.rebuild import assign
from symsml.algebra.signs import Fact, negated
from symsml.algebra.sums import count
from symsml.errors import attempt
from symsml.provers.order.arithmetic import rewritten
from symsml.provers.order.axioms import is_maximum
from symsml.provers.order.calculus import between, curvature, has_sign, interval_of, value_at
from symsml.provers.order.measures import Measure, outer_atoms
from symsml.provers.order.smt import Clause
from symsml.provers.prover import Prover

_MOST_FACTS = 10


def bounded_terms(measure: Measure, bodies: list[Poly], atoms: dict[Atom, None]) -> Iterator[Clause]:
    ring = measure.algebra
    facts = list(dict.fromkeys(_term_facts(measure, bodies, atoms)))[:_MOST_FACTS]
    inhabited = measure.of(ring.one).is_surely(POSITIVE)
    for size in (1, 2):
        for chosen in combinations_with_replacement(facts, size):
            strict = inhabited and all(fact.signs == POSITIVE for fact in chosen)
            whole = measure.of(product(ring, [fact.poly for fact in chosen]))
            yield (Fact(whole, POSITIVE if strict else NONNEGATIVE),)


def _term_facts(measure: Measure, bodies: list[Poly], atoms: dict[Atom, None]) -> Iterator[Fact]:
    """Values that vary with the term, and are positive or not negative."""
    ring = measure.algebra
    varying = list(dict.fromkeys(atom for body in bodies for atom in outer_atoms(body) if measure.varies(atom)))
    found = ring.signs.relevant(total(ring, [atom.poly for atom in varying]))
    for atom in varying:
        values = (0, 1) if atom.kind in (STEP, DELTA) else ring.finite_values(atom)
        found += [Fact(atom.poly, atom.poly.sign)]
        found += (
            [Fact(atom.poly - min(values), NONNEGATIVE), Fact(max(values) - atom.poly, NONNEGATIVE)] if values else []
        )
        found += (
            [Fact(atom.poly - atom.operands[0] * side, NONNEGATIVE) for side in (1, -1)] if atom.kind is ABS else []
        )
    for atom in atoms if measure.index is not None else ():
        if is_maximum(atom) and measure.index and (own := atom.opened[1][0]).sort is measure.index.sort:
            found.append(Fact(atom.poly - atom.operands[0].rename({own: measure.index}), NONNEGATIVE))
        found += [Fact(atom.poly - body, NONNEGATIVE) for body in measure.bodies(atom) if body.is_surely(NONNEGATIVE)]
    for fact in found:
        if any(map(measure.varies, fact.poly.atoms)) and fact.signs & NONZERO in (POSITIVE, NEGATIVE):
            yield fact if fact.signs & POSITIVE else Fact(-fact.poly, negated(fact.signs))


def cauchy_schwarz(measure: Measure, bodies: list[Poly]) -> Iterator[Clause]:
    ring = measure.algebra
    # The square of |u| is written out, so it is not among the bodies.
    unfolded = [body * body for body in bodies if body.atom is not None and body.atom.kind is ABS]
    bodies = list(dict.fromkeys([ring.one, *bodies, *unfolded]))
    squares = [body for body in bodies if body.is_surely(NONNEGATIVE)]
    for a, b in combinations_with_replacement(squares, 2):
        for middle in [body for body in bodies if a != b and body * body == a * b]:
            yield (Fact(measure.of(a) * measure.of(b) - measure.of(middle) ** 2, NONNEGATIVE),)
            yield from _boehning(measure, a, middle, b)
            yield from _boehning(measure, b, middle, a)


def _boehning(measure: Measure, weight: Poly, middle: Poly, square: Poly) -> Iterator[Clause]:
    """Under any weights, the variance of some numbers is at most half the sum of their squared deviations."""
    if measure.index is not None and weight.atoms and weight.is_surely(POSITIVE):
        size, value, mass = count(measure.algebra, measure.index.sort), middle / weight, measure.of(weight)
        deviations = size * measure.of(value * value) - measure.of(value) ** 2
        variance = mass * measure.of(square) - measure.of(middle) ** 2
        yield (Fact(mass * mass * deviations - size * variance * 2, NONNEGATIVE),)


def jensen(prover: Prover, measure: Measure, bodies: list[Poly], goal: Poly) -> Iterator[Clause]:
    ring = measure.algebra
    for body in [*[body for body, _ in measure.openings(goal)][:1], *bodies]:
        for weight, logarithms in _logarithms(measure, body).items():
            yield from _for_logarithms(prover, measure, weight, logarithms)
            # Other terms with the same weight join the logarithms, as in Σ p (z − log p).
            whole = Poly(ring, {m: c for m, c in body.terms.items() if set(weight.atoms) <= set(dict(m))})
            if weight.atoms and weight.is_surely(POSITIVE) and whole != weight * logarithms:
                yield from _for_logarithms(prover, measure, weight, whole / weight)
    for monomial in dict.fromkeys(monomial for body in bodies for monomial in body.terms):
        choices = [tuple(f for f in monomial if f[0].kind is EXP), *[(factor,) for factor in monomial]]
        for chosen in dict.fromkeys(filter(None, choices)):
            weight = from_monomial(ring, [factor for factor in monomial if factor not in chosen])
            mass = _mass(prover, measure, weight)
            if mass is not None:
                yield from attempt(list, _for_function(prover, measure, weight, mass, chosen)) or []


def _mass(prover: Prover, measure: Measure, weight: Poly) -> Poly | None:
    """The total of weights that are not negative, if it is positive."""
    mass = rewritten(prover, measure.of(weight)) if weight.is_surely(NONNEGATIVE) else None
    return mass if mass is not None and mass.is_surely(POSITIVE) else None


def _logarithms(measure: Measure, body: Poly) -> dict[Poly, Poly]:
    """For each weight, the combination of logarithms that it multiplies."""
    ring, found = measure.algebra, dict[Poly, Poly]()
    for monomial, c in body.terms.items():
        logs = [(atom, e) for atom, e in monomial if atom.kind is LOG and measure.varies(atom)]
        if len(logs) == 1 and logs[0][1] == 1:
            weight = from_monomial(ring, [f for f in monomial if f != logs[0] and measure.varies(f[0])])
            found[weight] = found.get(weight, ring.zero) + logs[0][0].poly.scaled(c)
    return found


def _for_logarithms(prover: Prover, measure: Measure, weight: Poly, logarithms: Poly) -> Iterator[Clause]:
    mass = _mass(prover, measure, weight)
    if mass is not None and logarithms:
        least = min(abs(fraction(c)) for c in logarithms.terms.values())
        for scaled in (logarithms / least, -logarithms / least):
            mean = rewritten(prover, measure.of(weight * exp(scaled))) / mass
            yield (Fact(mean, POSITIVE),)
            yield (Fact(mass * log(mean) - measure.of(weight * scaled), NONNEGATIVE),)


def _for_function(prover: Prover, measure: Measure, weight: Poly, mass: Poly, chosen: Monomial) -> Iterator[Clause]:
    ring, (atom, exponent) = measure.algebra, chosen[0]
    value = from_monomial(ring, chosen)

    def mean(poly: Poly) -> Poly:
        return rewritten(prover, measure.of(weight * poly)) / mass

    base = atom.operands[0] if atom.kind is GROUP else atom.poly
    if atom.kind is EXP:
        yield (Fact(mean(value) - exp(mean(total(ring, [a.operands[0] * e for a, e in chosen]))), NONNEGATIVE),)
    elif atom.kind is ABS and exponent == 1:
        yield (Fact(mean(value) - absolute(mean(atom.operands[0])), NONNEGATIVE),)
    elif exponent != 1 and base.is_surely(NONNEGATIVE if exponent % 2 or exponent < 0 else ANY_SIGN):
        yield (Fact(mean(value) - mean(base) ** exponent, NONPOSITIVE if 0 < exponent < 1 else NONNEGATIVE),)
    entries = [a for a in outer_atoms(value) if a.kind is ENTRY and measure.varies(a)]
    if len(entries) == 1 and atom.kind in (LOG, GROUP) and atom.operands[0] != entries[0].poly:
        x, ends = entries[0], interval_of(ring, entries[0])
        t = between(ring, ends[-1], ends[1])
        moved = value_at(prover, value, x, t.poly, False)
        if moved is not None and not any(map(measure.varies, moved.atoms)):
            for signs in (NONNEGATIVE, NONPOSITIVE):
                if has_sign(prover, curvature(ring, moved, t), signs):
                    yield (Fact(mean(value) - assign(value, x, mean(x.poly)), signs),)
