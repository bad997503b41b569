"""The search for the sign of a normal form, which all inequalities come down to.

Method, in turn: known signs; Z3 with the atoms' axioms; the same sign term by term under a sum or mean; Z3 with the
instances of named theorems; calculus in one variable; and goals that imply this one, without its absolute values,
roots, logarithms or denominators. Side conditions: a strict sign under a sum needs a range that is not empty.
Limits: three such steps in a row.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from math import lcm

from symsml.algebra import Algebra
from symsml.algebra.exponentials import EXP, LOG, exp, log
from symsml.algebra.factoring import split_content
from symsml.algebra.poly import ANY_SIGN, NIL, NONNEGATIVE, POSITIVE, Atom, Poly, from_monomial, product, total
from symsml.algebra.powers import ABS
from symsml.algebra.rebuild import map_atoms
from symsml.algebra.signs import Fact
from symsml.errors import attempt
from symsml.provers.enclosures import constant_sign
from symsml.provers.order.arithmetic import follows, rewritten
from symsml.provers.order.axioms import is_maximum
from symsml.provers.order.calculus import by_calculus, gain_and_loss
from symsml.provers.order.measures import measures_of, outer_atoms
from symsml.provers.order.smt import Clause
from symsml.provers.order.theorems import Theorems
from symsml.provers.prover import Prover
from symsml.terms import Node

_DEEPEST, _HIGHEST_ROOT, _SIMPLIFYING_STEPS = 3, 4, 6_000


class Bounds:
    """Goals that come from `claim`. The facts in `given` hold almost surely, and have no free index."""

    def __init__(self, prover: Prover, claim: Node, given: Sequence[Fact] = ()) -> None:
        self.prover, self.algebra = prover, prover.algebra
        self.given: list[Clause] = [(fact,) for fact in given]
        self.theorems = Theorems(prover, claim)
        self._failed: set[tuple[Poly, int]] = set()

    def shows(self, goal: Poly, signs: int, depth: int = 0) -> bool:
        """Whether `goal` is almost surely zero, positive or not negative, at all values of its indices."""
        if goal.is_surely(signs) or not constant_sign(goal) & ~signs:
            return True
        if goal.is_constant or (goal, signs) in self._failed:
            return False
        self._failed.add((goal, signs))
        noted = len(self.prover.used)
        if self._search(goal, signs, depth):
            self._failed.remove((goal, signs))
            return True
        del self.prover.used[noted:]
        return False

    def _search(self, goal: Poly, signs: int, depth: int) -> bool:
        with self.algebra.capped(_SIMPLIFYING_STEPS, "simplifying an inequality"):
            # For an equation, the zero test has just tried this.
            simple = attempt(rewritten, self.prover, goal) if signs == NIL else attempt(self.prover.zero.simplify, goal)
        forms = list(dict.fromkeys([goal if simple is None else simple, goal]))
        if forms[0].is_surely(signs):
            return True
        known: list[Clause] = [*[(Fact(form, ANY_SIGN & ~signs),) for form in forms], *self.given]
        known += self.theorems.signs(forms)
        if follows(self.prover, known) or (signs != NIL and self._by_theorems(forms, known)):
            return True
        if depth >= _DEEPEST:
            return False
        if signs == NIL:
            return self._termwise(forms[0], signs, depth)
        stronger = chain(_stronger(self.algebra, forms[0], signs), _by_convexity(forms[0], signs))
        return (
            self._termwise(forms[0], signs, depth)
            or self._note("calculus", by_calculus(self.prover, forms[0], signs))
            or any(all(self.shows(*part, depth + 1) for part in parts) for parts in stronger)
        )

    def _note(self, name: str, success: bool) -> bool:
        self.prover.used += [name] * success
        return success

    def _by_theorems(self, forms: list[Poly], known: list[Clause]) -> bool:
        tried = []
        for name, clauses in self.theorems.instances(forms):
            tried.append((name, clauses))
            if self._note(name, follows(self.prover, known + clauses)):
                return True
        if len(tried) > 1 and follows(self.prover, known + [clause for _, clauses in tried for clause in clauses]):
            self.prover.used += [name for name, _ in tried]
            return True
        return False

    def _termwise(self, goal: Poly, signs: int, depth: int) -> bool:
        def holds(part: Poly, wanted: int = signs) -> bool:
            return self.shows(part, wanted, depth + 1)

        for measure in measures_of(self.algebra, goal.atoms):
            for body, rest in measure.openings(goal):
                if (rest or signs != POSITIVE) and holds(rest) and holds(body, signs | NIL):
                    return self._note("comparing term by term", True)
                spreads = measure.spreads(rest, signs == POSITIVE) if rest or signs == POSITIVE else []
                if any(holds(body + spread) for spread in spreads):
                    return self._note("comparing term by term", True)
            if signs != POSITIVE and (pair := measure.symmetrised(goal)) is not None and holds(pair):
                return self._note("comparing pair by pair", True)
        return False


def _stronger(algebra: Algebra, goal: Poly, signs: int) -> Iterator[list[tuple[Poly, int]]]:
    """Lists of goals that together imply this one. They help where a sum or a function hides the rest from Z3."""
    gain, loss = gain_and_loss(goal)
    if any(len(m) == 1 and m[0][0].kind is LOG and m[0][1] == 1 and m[0][0].head.names for m in goal.terms):
        yield [(exp(gain) - exp(loss), signs)]
    elif len(gain.terms) == len(loss.terms) == 1 and any(atom.kind is EXP for atom in goal.atoms):
        yield from [[(log(gain) - log(loss), signs)]] if gain.sign == loss.sign == POSITIVE else []
    for atom in [atom for atom in goal.atoms if all(dict(monomial).get(atom, 1) == 1 for monomial in goal.terms)]:
        # A maximum is one of its terms and |x| is one of ±x, so it is enough that the goal holds for each.
        if is_maximum(atom) and atom in loss.atoms and measures_of(algebra, goal.atoms):
            yield [(_with_value(goal, atom, atom.open()[0][0]), signs)]
        if atom.kind is ABS and measures_of(algebra, outer_atoms(atom.poly)):
            yield [(_with_value(goal, atom, atom.operands[0] * side), signs) for side in (1, -1)]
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


def _with_value(goal: Poly, atom: Atom, value: Poly) -> Poly:
    return map_atoms(goal, lambda other: value if other is atom else other.poly)
