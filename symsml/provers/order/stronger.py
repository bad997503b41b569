"""Goals that imply an inequality, without its absolute values, maxima, roots, logarithms or denominators."""

from collections.abc import Iterator
from math import lcm

from symsml.algebra import Algebra
from symsml.algebra.exponentials import EXP, LOG, exp, log
from symsml.algebra.factoring import linear_coefficient, split_content
from symsml.algebra.poly import NIL, NONNEGATIVE, POSITIVE, Poly, from_monomial, product, total
from symsml.algebra.powers import ABS
from symsml.algebra.rebuild import with_value
from symsml.provers.order.axioms import is_maximum
from symsml.provers.order.calculus import gain_and_loss
from symsml.provers.order.measures import measures_of, outer_atoms

_HIGHEST_ROOT = 4


def stronger_goals(algebra: Algebra, goal: Poly, signs: int) -> Iterator[list[tuple[Poly, int]]]:
    """Lists of goals that together imply this one. They help where a sum or a function hides the rest from Z3."""
    gain, loss = gain_and_loss(goal)
    if any(len(m) == 1 and m[0][0].kind is LOG and m[0][1] == 1 and m[0][0].head.names for m in goal.terms):
        yield [(exp(gain) - exp(loss), signs)]
    elif len(gain.terms) == len(loss.terms) == 1 and any(atom.kind is EXP for atom in goal.atoms):
        yield from [[(log(gain) - log(loss), signs)]] if gain.sign == loss.sign == POSITIVE else []
    for atom in [atom for atom in goal.atoms if linear_coefficient(goal, atom) is not None]:
        # A maximum is one of its terms and |x| is one of ±x, so it is enough that the goal holds for each.
        if is_maximum(atom) and atom in loss.atoms and measures_of(algebra, goal.atoms):
            yield [(with_value(goal, atom, atom.open()[0][0]), signs)]
        if atom.kind is ABS and measures_of(algebra, outer_atoms(atom.poly)):
            yield [(with_value(goal, atom, atom.operands[0] * side), signs) for side in (1, -1)]
            return
    terms = [Poly(algebra, {monomial: c}) for monomial, c in gain.terms.items()]
    if len(loss.terms) == 1 and 2 < len(terms) <= _HIGHEST_ROOT:
        # The arithmetic mean of the terms is at least their geometric mean.
        slack = product(algebra, [term * len(terms) for term in terms]) - loss ** len(terms)
        yield from [[(term, NONNEGATIVE) for term in terms]] * slack.is_surely(signs)
    content, rest = split_content(goal)
    roots = [(atom, e) for m in goal.terms for atom, e in m if e.denominator > 1 and atom.kind is not EXP]
    order = lcm(*[e.denominator for _, e in [root for root in roots if root[0].head.names] or roots])
    if any(e < 0 for e in content.values()) and measures_of(algebra, outer_atoms(goal)):
        yield from [[(rest, signs)]] * from_monomial(algebra, sorted(content.items())).is_surely(POSITIVE)
    elif 1 < order <= _HIGHEST_ROOT and 1 in (len(gain.terms), len(loss.terms)):
        yield [(gain, NONNEGATIVE), (gain**order - loss**order, signs)]
    yield from _by_convexity(goal, signs)


def _by_convexity(goal: Poly, signs: int) -> Iterator[list[tuple[Poly, int]]]:
    """Σ wₖ exp(uₖ) ≥ exp(Σ wₖuₖ) for weights that sum to 1. This gives Young's inequality."""
    ring, weights = goal.ring, dict[Poly, Poly]()
    for monomial, c in goal.terms.items():
        growing, rest = (from_monomial(ring, [f for f in monomial if (f[0].kind is EXP) == side]) for side in (1, 0))
        weights[growing] = weights.get(growing, ring.zero) + rest.scaled(c)
    loss = -weights.pop(ring.one, ring.zero)
    if len(weights) > 1 and loss.is_surely(POSITIVE):
        mean = total(ring, [weight * log(value) for value, weight in weights.items()])
        shares = [(weight, NONNEGATIVE) for weight in weights.values()]
        yield [(total(ring, weights.values()) - 1, NIL), *shares, (mean - log(loss), signs)]
