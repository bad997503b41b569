"""A check that is cheap enough for every step of a document."""

from dataclasses import replace
from typing import NamedTuple

from symsml.budget import allowance
from symsml.checking.result import Result, Verdict
from symsml.checking.verdicts import check_problem, describes_functions
from symsml.errors import Code
from symsml.terms import Problem
from symsml.terms.densities.nodes import involves_densities
from symsml.terms.operators import passes_to_a_limit

UNPROVED = (Code.NO_PROOF, Code.BUDGET_SPENT)
_PROOF_STEPS, _STEPS_TO_PROVE_AGAIN = 20_000, 2_000
# For all the glances at one step, and for one glance however few of those are left. Most proofs need under 1,000.
_GLANCE_STEPS, _FEWEST_STEPS = 40_000, 2_500
# For all the searches at one step, and for one whose only use is to find a counterexample.
_SEARCH_STEPS, _STEPS_TO_REFUTE = 160_000, 20_000
_GUESSING_STEPS, _SHRINKING_STEPS = 10_000, 40_000
# A proof tries many instances of a described function's properties, and works out an integral or a series twice.
_TIMES_FOR_HARD_PROOFS = 3


class _Outcome(NamedTuple):
    """`is_cut` means that the check had to stop before its own budgets were spent."""

    result: Result
    steps: int
    is_cut: bool


class Glances:
    """The checks of one step in all its contexts and readings, which share their counted steps.

    Most failures are never shown, so one instance settles them, and nothing is shrunk. Text with no known meaning
    counts as a free symbol. So a failure here is evidence, and not yet a refutation.
    """

    def __init__(self) -> None:
        self._glances: dict[Problem, _Outcome] = {}
        self._searches: dict[Problem, Result] = {}
        self._for_glances, self._for_searches = _GLANCE_STEPS, _SEARCH_STEPS

    def at(self, stated: Problem) -> Result:
        """Try one instance, and then a proof."""
        result, _, is_cut = self._glance(stated)
        if stated.opaque and result.counterexample and involves_densities(stated):
            # Tables for what may mean more than it shows are not even evidence. This check says what would help.
            guessed = _within(_GUESSING_STEPS, stated, _STEPS_TO_PROVE_AGAIN, search=True).result
            return guessed if guessed.code is Code.UNDEFINED_NAME else _cut_short(stated)
        # To have no instance rules a reading out, so a check that was cut short must not say so.
        return _cut_short(stated) if is_cut and (result or result.code is Code.NO_INSTANCE) else result

    def lacks_instance(self, stated: Problem) -> bool:
        """Whether the glance at it found none, in however few steps."""
        return self._glance(stated).result.code is Code.NO_INSTANCE

    def search(self, stated: Problem, *, to_confirm: bool) -> Result:
        """Test on many instances what a glance leaves open. Only a search `to_confirm` it can make it `tested`."""
        result, problem = self.at(stated), _unexplained(stated)
        if result.code not in UNPROVED or (self._glance(stated).is_cut and not result.instances):
            return result
        if problem not in self._searches:
            steps = max(_FEWEST_STEPS, self._for_searches if to_confirm else min(self._for_searches, _STEPS_TO_REFUTE))
            # The failed proof is begun again only for what it leaves over, which tells how large instances must be.
            searched, spent, is_cut = _within(steps, problem, _STEPS_TO_PROVE_AGAIN, search=True)
            self._for_searches -= spent
            is_weak = searched.verdict is Verdict.TESTED and (is_cut or steps < _SEARCH_STEPS // 2)
            self._searches[problem] = result if is_weak or searched.code in UNPROVED else searched
        return self._searches[problem]

    def _glance(self, stated: Problem) -> _Outcome:
        problem = _unexplained(stated)
        if problem not in self._glances:
            is_hard = describes_functions(problem) or passes_to_a_limit(problem.claim)
            times = _TIMES_FOR_HARD_PROOFS if is_hard and self._for_glances > _FEWEST_STEPS else 1
            steps = times * max(_FEWEST_STEPS, 2 * self._for_glances // 3)
            self._glances[problem] = _within(steps, problem, _PROOF_STEPS, search=False)
            self._for_glances -= self._glances[problem].steps // times
        return self._glances[problem]


def smallest_failure(stated: Problem) -> Result:
    """The full check of a problem that has failed at a glance, which shrinks its counterexample."""
    with allowance(_SHRINKING_STEPS, "the check"):
        return check_problem(_unexplained(stated), True, _STEPS_TO_PROVE_AGAIN)


def _unexplained(stated: Problem) -> Problem:
    """The mathematics alone, without what its reading left open or took for granted."""
    return replace(stated, opaque=frozenset(), assumptions=())


def _within(steps: int, problem: Problem, proof_steps: int, *, search: bool) -> _Outcome:
    with allowance(steps, "the check") as budget:
        result = check_problem(problem, search, proof_steps, is_glance=True)
    return _Outcome(result, steps - budget.left, not budget.left)


def _cut_short(problem: Problem) -> Result:
    return Result(Verdict.UNKNOWN, "the check used up its budget of steps", problem.claim, code=Code.BUDGET_SPENT)
