"""Cheap tests of a repair, on the instances at which the claim is known to fail. They reject; they never accept.

Reading an edited claim costs more than evaluating one, so whole families of edits are ruled out unread. If `x` was
written for `y`, the claim holds as written wherever x = y; if a square or a factor `x` was lost, it holds at x = 1.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from operator import sub

from flint import fmpq

from symsml.budget import Budget
from symsml.checking.restating import for_instances
from symsml.checking.verdicts import INSTANCE_STEPS
from symsml.errors import BudgetSpent
from symsml.instances import Judge
from symsml.instances.examination import Trial, check_hypotheses, try_claim
from symsml.instances.instance import Instance
from symsml.instances.matrices import cells_of, pairwise
from symsml.instances.numbers import NoValue, Scalar, approximate
from symsml.instances.setting import setting_of
from symsml.names.references import reference
from symsml.syntax.tree import Syntax
from symsml.terms import ONE, Compare, Problem, Proportional, Symbol, Term
from symsml.terms.densities.nodes import involves_densities

_STEPS_PER_TRIAL, _STEPS_TO_SET_UP, _MOST_FAILURES = 3_000, 10, 4
_GENERIC, _NUDGE, _ROUNDING = fmpq(5, 7), fmpq(7, 8), fmpq(1, 10**6)


def testable(problem: Problem) -> Problem:
    """The problem as instances take it, with symbols of unknown meaning left free."""
    return for_instances(replace(problem, opaque=frozenset()))


class Trials:
    """`problem` is the claim as written, or None if it is ill-formed. Then nothing is ruled out."""

    def __init__(self, problem: Problem | None, budget: Budget) -> None:
        self.problem, self.budget = problem, budget
        self.judge: Judge | None = None
        self.failures: list[Trial] = []
        self.seems_true, self.witness_steps = False, 0
        self._holds_at: dict[tuple[frozenset[str], int | None], bool] = {}
        if problem is not None:
            # The failure is found again, and however hard that is, it leaves the steps for the edits.
            steps = min(INSTANCE_STEPS, 2 * budget.left)
            self.judge = Judge(testable(problem), Budget.apart(steps, "the search for the failure"))
            has_instance = self.judge.first().instances > 0
            self.witness_steps = steps - self.judge.budget.left
            self.seems_true = has_instance and not self.judge.search().counterexample
            self.learn(self.judge)

    def learn(self, judge: Judge) -> None:
        """Keep the instance that refuted one repair, since it may refute the next."""
        if judge.failure is not None and (self.failures or judge is self.judge):
            self.failures = [self.failures[0], judge.failure, *self.failures[1:]] if self.failures else [judge.failure]
            del self.failures[_MOST_FAILURES:]

    def retried(self, edited: Problem) -> bool | None:
        """False if a known instance refutes the edited problem, True if it holds where the claim fails, else None."""
        outcomes = []
        for failure in self.failures:
            outcomes.append(self.holds(edited, failure.instance, failure))
            if outcomes[-1] is False:
                return False
        return outcomes[0] if outcomes else None

    def holds(self, problem: Problem, instance: Instance, known: Trial | None = None) -> bool | None:
        """None where it has no value or a hypothesis is not met. `known` is a trial that accepted the instance."""
        trial = None if involves_densities(problem) else self._evaluated(problem, instance)
        if trial is None or trial.obstacle is not None:
            return None
        if trial.holds is not False:
            return True
        is_same = known is not None and known.setting.hypotheses == trial.setting.hypotheses
        if known is not None and is_same and trial.readers[0].read.keys() <= set(known.slots):
            return False
        with suppress(BudgetSpent):
            check_hypotheses(trial, trial.setting, self.budget.share(_STEPS_PER_TRIAL, "testing a repair"))
        return False if trial.refutes else None

    def _evaluated(self, problem: Problem, instance: Instance) -> Trial | None:
        self.budget.spend(_STEPS_TO_SET_UP)
        with suppress(BudgetSpent, NoValue):
            budget = self.budget.share(_STEPS_PER_TRIAL, "testing a repair")
            return try_claim(setting_of(problem.hypotheses), problem.claim, instance, budget)
        return None

    def may_hold_at(self, value: int | None, *symbols: Syntax) -> bool:
        """False if the claim still fails with every entry of the symbols at this value. None is any one value."""
        groups = [self.drawn_names(symbol) for symbol in symbols]
        if not all(groups) or self.judge is None or self.problem is None or Proportional in self.problem.claim.kinds:
            return True
        names = frozenset().union(*groups)
        if (names, value) not in self._holds_at:
            start = self.failures[0].instance
            slots = [slot for slot in start.entries if slot[0] in names]
            common = fmpq(value) if value is not None else self._common_value(names)
            instance = start.changed(dict.fromkeys(slots, common))
            self._holds_at[names, value] = self.holds(self.judge.problem, instance) is not False
        return self._holds_at[names, value]

    def moves_gap(self, name: str) -> bool:
        """Whether the difference of the sides surely changes with this symbol or function alone."""
        assert self.judge is not None
        failure = self.failures[0]
        entries = failure.instance.entries
        # Shrinking all entries alike keeps most hypotheses: signs, symmetry, definiteness and independence.
        changes = {slot: x * _NUDGE for slot, x in entries.items() if slot[0] == name and type(x) is fmpq}
        trial = self._evaluated(self.judge.problem, failure.instance.changed(changes)) if changes else None
        if trial is None or trial.sides is None or failure.sides is None:
            return False
        with suppress(BudgetSpent, NoValue):
            before, after = (cells_of(pairwise(sub, *each)) for each in (failure.sides, trial.sides))
            if any(
                abs(approximate(a - b)) > _ROUNDING * (1 + abs(approximate(a)))
                for a, b in zip(before, after, strict=False)
            ):
                check_hypotheses(trial, trial.setting, self.budget.share(_STEPS_PER_TRIAL, "testing a repair"))
        return trial.counts

    def _common_value(self, names: frozenset[str]) -> Scalar:
        integers = {name for name in names if self._symbols[name].integer}
        return next((x for slot, x in self.failures[0].instance.entries.items() if slot[0] in integers), _GENERIC)

    def drawn_names(self, symbol: Syntax) -> frozenset[str]:
        """The names under which the failing instance holds the symbol's values. One that has a definition has none."""
        drawn = {slot[0] for slot in self.failures[0].slots} if self.failures else set()
        return frozenset(name for name in _spellings(symbol) if name in self._symbols and name in drawn)

    @cached_property
    def _symbols(self) -> dict[str, Symbol]:
        nodes = self.problem.claim.walk() if self.problem else ()
        return {node.name: node for node in nodes if isinstance(node, Symbol)}

    @cached_property
    def has_arrays(self) -> bool:
        terms = self.problem.claim.walk() if self.problem else ()
        return self.problem is None or any(isinstance(term, Term) and not term.shape.is_scalar for term in terms)

    def may_be_array(self, node: Syntax) -> bool:
        """False if it is known to be a scalar symbol or an entry, or a power of one."""
        named = reference(node)
        for subscripts, each in enumerate((named, *named.holders) if named else ()):
            if symbol := self._symbols.get(each.plain) or self._symbols.get(each.family):
                return sum(size != ONE for size in symbol.shape) > subscripts
        return self.has_arrays

    def gap(self, problem: Problem) -> list[fmpq] | None:
        """The entries of the left side less the right, roughly, at the instance where the claim fails."""
        sides = self._sides(problem)
        return [a - b for a, b in zip(*sides, strict=False)] if sides else None

    def value(self, term: Term) -> list[fmpq] | None:
        """The entries of a term, roughly, at that instance."""
        sides = self._sides(replace(self.judge.problem, claim=Compare("=", term, term))) if self.judge else None
        return sides[0] if sides else None

    def _sides(self, problem: Problem) -> list[list[fmpq]] | None:
        trial = self._evaluated(problem, self.failures[0].instance) if self.failures else None
        with suppress(NoValue):
            if trial is not None and trial.sides is not None:
                return [[approximate(cell) for cell in cells_of(side)] for side in trial.sides]
        return None


def _spellings(symbol: Syntax) -> Iterator[str]:
    """The names that it may have as a term: on its own, as one of a family, or as an entry of an array."""
    if named := reference(symbol):
        for each in (named, *named.holders):
            yield from (each.plain, each.family)
