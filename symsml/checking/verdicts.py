"""The one place that gives a verdict.

`proved` needs a proof and an instance in which the givens hold and both sides are defined. `refuted` needs a
counterexample that the evaluator has established. If the two ever disagree, neither is given.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

from symsml.algebra.context import UNROLL
from symsml.algebra.rebuild import degree
from symsml.budget import Budget
from symsml.checking.existence import interior, vanishing_denominator
from symsml.checking.restating import as_printed, for_instances, may_be_rough, neither_side_vanishes, restated
from symsml.checking.result import Result, Verdict
from symsml.checking.series.dispatch import reduced
from symsml.checking.spectra import check_spectra
from symsml.errors import Code, Undecided, attempt
from symsml.instances import Finding, Judge
from symsml.provers import METHODS, Prover, implied
from symsml.terms import (
    ONE,
    ZERO,
    Call,
    Compare,
    Constant,
    Derivative,
    Expectation,
    Fold,
    Node,
    Problem,
    Statement,
    Symbol,
)
from symsml.terms.base import kinds_in
from symsml.terms.build import conjuncts, is_equation
from symsml.terms.conditions import conditions
from symsml.terms.densities.nodes import involves_densities
from symsml.terms.latex import latex
from symsml.terms.operators import passes_to_a_limit
from symsml.terms.optimisation.nodes import ABSTRACT, is_about_noisy_steps
from symsml.terms.spectra import Spectral

PROOF_STEPS, INSTANCE_STEPS = 250_000, 250_000
_GLANCE_STEPS = 12_000
_CROSS_CHECK_STEPS = 2_000
_LONGEST_UNROLLED = 1_000
_VERDICTS = {Code.PROVED: Verdict.PROVED, Code.TESTED: Verdict.TESTED, Code.COUNTEREXAMPLE: Verdict.REFUTED}
_NO_ROUNDING = r"rounding does not explain this ≈, which may be rough or hold in a limit: write a bound, or \lim"
_DISAGREEMENT = "a proof and a counterexample disagree; this is a bug in symsml"


def check_problem(
    problem: Problem, search: bool = True, steps: int = PROOF_STEPS, *, is_glance: bool = False
) -> Result:
    """Without `search`, a claim that is not proved is only tried on one instance, and is never `tested`.

    A glance stops at the first counterexample, which is neither shrunk nor checked against a proof.
    """
    reading = problem.claim
    try:
        if involves_densities(problem):
            from symsml.checking.densities import check_densities  # Most claims need none of it.

            return check_densities(problem, search, steps)
        if describes_functions(problem):
            from symsml.checking.optimisation.verdicts import check_described

            described = check_described(problem, search, steps, is_glance)
            is_described = any(not ABSTRACT.isdisjoint(each.kinds) for each in problem.hypotheses)
            if is_described or described.verdict is not Verdict.UNKNOWN:
                return described
        if (result := reduced(problem, partial(check_problem, steps=steps, is_glance=is_glance), search)) is not None:
            return result
        if Spectral in kinds_in((reading, *problem.hypotheses)):
            return check_spectra(problem, lambda case, hard: _Check(case, steps).run(hard), search)
        if is_glance and (result := _at_a_glance(problem)) is not None:
            return result
        return _Check(problem, steps).run(search)
    except Undecided as stop:
        return Result(Verdict.UNKNOWN, str(stop), reading, code=stop.code, given=stop.given)
    except RecursionError:
        return Result(Verdict.UNKNOWN, "the claim is nested too deeply", reading, code=Code.BUDGET_SPENT)


def describes_functions(problem: Problem) -> bool:
    """Whether its givens describe a function, a set or the noisy steps of a descent."""
    kinds = kinds_in(problem.hypotheses)
    return not ABSTRACT.isdisjoint(kinds) or (
        Expectation in kinds and any(map(is_about_noisy_steps, problem.hypotheses))
    )


def _at_a_glance(problem: Problem) -> Result | None:
    """The result, if one instance settles it. A proof needs one too, unless a closed form can stand in."""
    finding = Judge(for_instances(problem), Budget(_GLANCE_STEPS)).first()
    if (found := finding.counterexample) and not may_be_rough(problem.claim):
        return Result(Verdict.REFUTED, "there is a counterexample", problem.claim, (), found, code=Code.COUNTEREXAMPLE)
    if finding.instances or found or passes_to_a_limit(problem.claim):
        return None
    return Result(
        Verdict.UNKNOWN, finding.reason, problem.claim, code=Code.NO_INSTANCE, is_undefined=finding.is_undefined
    )


class _Check:
    def __init__(self, stated: Problem, steps: int) -> None:
        self.stated, self.problem = stated, restated(stated)
        self.budget, self.instance_budget = Budget(steps, "the search for a proof"), Budget(INSTANCE_STEPS)
        self.conditions: list[Statement] = []
        self.obstacle: Undecided | None = None
        self.note = ""
        self._provers: list[Prover] = []

    def run(self, search: bool) -> Result:
        try:
            return self._decide(search)
        finally:
            for prover in self._provers:
                prover.algebra.release()

    def _decide(self, search: bool) -> Result:
        prover = self._prover(UNROLL)
        judge = Judge(for_instances(self.problem), self.instance_budget)
        finding = judge.first()
        if finding.counterexample is None and (not finding.instances or passes_to_a_limit(self.problem.claim)):
            judge, finding = self._with_closed_forms(judge, finding)
        if finding.counterexample is None:
            methods = self._prove(prover) if prover else None
            if (search and methods is None) or (methods is not None and self._excludes_empty_ranges()):
                finding = judge.search(_degree(prover))
            if prover and methods is not None and finding.counterexample is None:
                if denominator := vanishing_denominator(self.problem.claim, prover):
                    reason = (
                        f"it holds if its means exist, but one divides by {latex(denominator)}, which can be near 0"
                    )
                    return self._result(Code.MAY_NOT_EXIST, reason)
                return self._proved(methods, judge, finding)
        if finding.counterexample is not None:
            if may_be_rough(self.problem.claim):
                return self._result(Code.AMBIGUOUS_NOTATION, _NO_ROUNDING)
            if prover is not None and attempt(self._is_identity, prover):
                return self._result(Code.INTERNAL_ERROR, _DISAGREEMENT)
            counterexample = as_printed(judge.shrink(finding.counterexample), self.problem.claim)
            if self.note and counterexample.left == counterexample.right and is_equation(self.problem.claim):
                counterexample = replace(counterexample, left=None, right=None, note="one side is infinite here")
            return replace(
                self._result(Code.COUNTEREXAMPLE, "there is a counterexample"), counterexample=counterexample
            )
        if finding.instances and search and not finding.reason:
            reason = (
                f"no proof was found, and no failure in {finding.instances} instance{'s' * (finding.instances > 1)}"
            )
            return self._result(Code.TESTED, reason, finding.instances)
        if finding.reason:
            return self._result(finding.code, finding.reason)
        is_spent = self.obstacle is not None and self.obstacle.code is Code.BUDGET_SPENT
        reason = str(self.obstacle or "no proof was found")
        return self._result(Code.BUDGET_SPENT if is_spent else Code.NO_PROOF, reason, finding.instances)

    def _with_closed_forms(self, judge: Judge, finding: Finding) -> tuple[Judge, Finding]:
        """They give the conditions for convergence, and are judged only if the claim itself can't be."""
        from symsml.checking.closed_forms import in_closed_form  # It loads all of `provers.analysis`.

        closed = attempt(in_closed_form, self.problem)
        if closed is None:
            return judge, finding
        problem, self.conditions = closed
        if finding.instances:
            return judge, finding
        other = Judge(for_instances(problem), Budget(INSTANCE_STEPS))
        if other.first().counterexample is None and not other.first().instances:
            return judge, other.first()
        self.note = "; instances were judged with proved closed forms in place of what can't be evaluated"
        return other, other.first()

    def _prover(self, unroll: int) -> Prover | None:
        try:
            prover = Prover(self.problem.hypotheses, METHODS, self.budget, unroll)
            self._provers.append(prover)
            self.conditions = prover.assume_defined(self.problem.claim, implied)
        except Undecided as stop:
            self.obstacle = stop
            return None
        return prover

    def _prove(self, first: Prover) -> list[str] | None:
        """The methods of a proof. Concrete sizes are tried both written out and not."""
        for prover in chain([first], self._other_provers(first)):
            prover.used.clear()
            if prover.proves(self.problem.claim):
                return list(prover.used)
            self.obstacle = self.obstacle or next(iter(prover.obstacles), None)
        return None

    def _other_provers(self, first: Prover) -> Iterator[Prover]:
        lengths = first.algebra.concrete_ranges
        longer = any(UNROLL < length <= _LONGEST_UNROLLED for length in lengths)
        shorter = any(2 < length <= UNROLL for length in lengths)
        yield from filter(None, map(self._prover, [_LONGEST_UNROLLED] * longer + [1] * shorter))

    def _is_identity(self, prover: Prover) -> bool:
        claim = self.problem.claim
        if not is_equation(claim) or self._narrowing() or self._excludes_empty_ranges():
            return False
        with prover.algebra.capped(_CROSS_CHECK_STEPS, "the cross-check"):
            return not any(prover.algebra.gaps(claim.left, claim.right))

    def _narrowing(self) -> list[Statement]:
        """The conditions, if they may ask for more than the evaluator needs: that each piece has a derivative."""
        return self.conditions if Derivative in self.problem.claim.kinds else []

    def _excludes_empty_ranges(self) -> bool:
        """A sum with no terms is defined even where its body is not, though the conditions ask for the body."""
        claim = self.problem.claim
        if not self.conditions or Fold not in claim.kinds:
            return False
        folds = [node for node in claim.walk() if isinstance(node, Fold)]
        doubtful = [
            fold for fold in folds if fold.lower not in (ZERO, ONE) or not isinstance(fold.upper, Symbol | Constant)
        ]
        return any(need in self.conditions for fold in doubtful for need in conditions(fold.body))

    def _proved(self, methods: list[str], judge: Judge, witness: Finding) -> Result:
        judged = judge.problem
        if kinks := _kinks(self.problem.claim, self._narrowing()):
            reason = f"it holds if {latex(kinks[0])}, but the derivative may also exist elsewhere: add that as a given"
            return self._result(Code.MAY_NOT_EXIST, reason)
        extra = (*self._narrowing(), *neither_side_vanishes(self.stated.claim))
        if extra and not judge.witness_meets(extra):
            witness = Judge(replace(judged, hypotheses=judged.hypotheses + extra), self.instance_budget).first()
        if witness.counterexample is not None:
            return self._result(Code.INTERNAL_ERROR, _DISAGREEMENT)
        # With no given and no condition every instance qualifies, even if the stated sizes are too large to draw one.
        if not witness.instances and (judged.hypotheses or extra or _may_be_undefined(judged.claim)):
            result = self._result(witness.code, f"it holds wherever it is defined, but {witness.reason}")
            return replace(result, is_undefined=witness.is_undefined)
        if self._is_thin(judge):
            reason = "it holds, but is defined only where one of its conditions is an equation: check their signs"
            return self._result(Code.THIN_DOMAIN, reason)
        *first, last = dict.fromkeys(methods)
        reason = f"by {', '.join(first)}{' and ' * bool(first)}{last}"
        if witness.only_size_one:
            reason += "; an instance was found only with all sizes 1"
            return replace(self._result(Code.PROVED, reason, witness.instances), only_size_one=True)
        return self._result(Code.PROVED, reason, witness.instances)

    def _is_thin(self, judge: Judge) -> bool:
        """Whether no instance lies strictly inside the conditions, as none does for √(1 - α) = √(α - 1)."""
        strict = interior(self.conditions)
        if not strict or judge.witness_meets(strict):
            return False
        inside = replace(judge.problem, hypotheses=judge.problem.hypotheses + strict)
        return Judge(inside, self.instance_budget).first().code in (Code.NO_INSTANCE, Code.BUDGET_SPENT)

    def _result(self, code: Code, reason: str, instances: int = 0) -> Result:
        needed = (*self.stated.presumed, *self.conditions)
        shown = tuple(dict.fromkeys(latex(part) for condition in needed for part in conjuncts(condition)))
        verdict = _VERDICTS.get(code, Verdict.UNKNOWN)
        return Result(verdict, reason + self.note, self.stated.claim, shown, instances=instances, code=code)


def _kinks(claim: Statement, needed: list[Statement]) -> list[Statement]:
    """What only a derivative's pieces need, as |x| does in x|x|. A strict relation may fail just where that does."""

    if not needed or not any(isinstance(p, Compare) and p.relation in "<>≠≻" for p in conjuncts(claim)):
        return []
    return [need for need in needed if need not in conditions(_undifferentiated(claim))]


def _undifferentiated(node: Node) -> Node:
    inner = node.map(_undifferentiated)
    return Call("#", (inner.body,), inner.shape) if isinstance(inner, Derivative) else inner


def _may_be_undefined(claim: Statement) -> bool:
    return claim.random or Expectation in claim.kinds or passes_to_a_limit(claim) or bool(conditions(claim))


def _degree(prover: Prover | None) -> int:
    """The degree of what the proof left over, which bounds how large a counterexample may need to be."""
    return max((degree(remainder) for remainder in prover.remainders), default=0) if prover else 0
