"""The search for the sign of a normal form, which all inequalities come down to.

Method, in turn: known signs; Z3 with the atoms' axioms; the same sign term by term under a sum or mean; Z3 with the
instances of named theorems; calculus in one variable; and goals that imply this one, without its absolute values,
roots, logarithms or denominators. Side conditions: a strict sign under a sum needs a range that is not empty.
Limits: three such steps in a row.
"""

from collections.abc import Sequence

from symsml.algebra.poly import ANY_SIGN, NIL, POSITIVE, Poly
from symsml.algebra.signs import Fact
from symsml.errors import attempt
from symsml.provers.enclosures import constant_sign
from symsml.provers.order.arithmetic import follows, rewritten
from symsml.provers.order.calculus import by_calculus
from symsml.provers.order.measures import measures_of
from symsml.provers.order.smt import Clause
from symsml.provers.order.stronger import stronger_goals
from symsml.provers.order.theorems import Theorems
from symsml.provers.prover import Prover
from symsml.terms import Node

_DEEPEST, _SIMPLIFYING_STEPS = 3, 6_000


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
        stronger = stronger_goals(self.algebra, forms[0], signs)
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
