"""The questions that a check puts to instances."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from random import Random

from flint import fmpq

from symsml.budget import Budget
from symsml.errors import BudgetSpent, Code
from symsml.instances.counterexample import Counterexample
from symsml.instances.crossing import crossing
from symsml.instances.descent import descend, margin
from symsml.instances.description import describe
from symsml.instances.examination import BITS, MORE_BITS, Ground, Trial, check_hypotheses, examine, try_claim
from symsml.instances.goals import boundaries, is_delicate
from symsml.instances.mixtures import Mixer
from symsml.instances.numbers import NoValue, Scalar, Unsupported, is_integer, rational
from symsml.instances.optima import consequence
from symsml.instances.repair import Repair
from symsml.instances.sampler import Sampler, Style, special_points
from symsml.instances.setting import Setting, setting_of
from symsml.instances.shrinking import Shrinker
from symsml.instances.styles import search_style, witness_styles
from symsml.terms import Call, Expectation, Number, Problem, Statement, Symbol
from symsml.terms.base import ValueRecord
from symsml.terms.densities.nodes import involves_densities
from symsml.terms.latex import latex

_WITNESS_STEPS, _SEARCH_STEPS, _SHRINK_STEPS, _FILTER_STEPS = 60_000, 150_000, 15_000, 3_000
_STEPS_PER_WITNESS, _STEPS_PER_DRAW, _STEPS_FOR_DRAWS = 20_000, 4_000, 70_000
_OVERHEAD = 12  # steps for setting up one instance
_ROUNDS, _DELICATE_ROUNDS = 130, 400
_DESCENTS, _COINS, _STATED_COINS = 6, 24, 10
_LARGE_SIZES = (24, 128, 400, 4096)
_PATIENCE = 3  # unsupported trials before giving up on a claim
_FILTER_INSTANCES = 3
_BITS_FOR_CONSTANTS = 16_384
_TOO_ROUGH = "no proof was found, and the sides can be evaluated only too roughly to test them"


class Finding(ValueRecord):
    """`instances` met the hypotheses with both sides defined and showed no failure.

    If none did, or their values were too rough to show one, `reason` and `code` say so.
    """

    counterexample: Counterexample | None = None
    instances: int = 0
    only_size_one: bool = False
    reason: str = ""
    unsupported: bool = False
    code: Code = Code.NO_PROOF
    is_undefined: bool = False  # in each instance that met the hypotheses


class Judge:
    """Tests one problem on instances. It is seeded, so the same questions always get the same answers."""

    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.problem, self.budget = problem, budget
        self._setting = setting_of(problem.hypotheses)
        self._random = Random(0)
        self._landmarks: tuple[Scalar, ...] = ()
        self._passed: list[Trial] = []
        self._last: Trial | None = None
        self._failure: Trial | None = None
        self._counterexample: Counterexample | None = None
        self._has_sizes = self._has_larger = self._asked = self._needs_mixtures = self._is_spent = False
        self._count = self._unsupported = 0
        self._reason = self._note = ""
        self._is_undefined = False
        self._weaker: Judge | None = None

    @property
    def failure(self) -> Trial | None:
        """The trial that refuted the claim, once there is one."""
        return self._failure

    @property
    def witness(self) -> Trial | None:
        """The first trial that met the hypotheses and showed no failure."""
        return next((trial for trial in self._passed if not trial.refutes), None)

    def first(self) -> Finding:
        """Evaluate the claim at one generic instance."""
        if involves_densities(self.problem):
            return self._on_tables(is_thorough=False)
        if not self._asked:
            self._asked = True
            self._within(_WITNESS_STEPS, "the search for an instance", self._find_witness)
        return self._finding(Judge.first)

    def search(self, degree: int = 0) -> Finding:
        """Look hard for a counterexample. `degree` is that of what a failed proof left over."""
        if involves_densities(self.problem):
            return self._on_tables(is_thorough=True)
        self.first()
        if not self._is_over():
            self._within(_SEARCH_STEPS, "the search for a counterexample", partial(self._search, degree))
        return self._finding(lambda judge: judge.search(degree))

    def _on_tables(self, is_thorough: bool) -> Finding:
        from symsml.instances.densities import examine, is_defined  # Most claims need none of it.

        found = examine(self.problem, is_thorough, self.budget)
        instances = found.instances or int(not found.counterexample and is_defined(self.problem, self.budget))
        return Finding(found.counterexample, instances if found.is_faithful else min(instances, 1))

    def witness_meets(self, conditions: tuple[Statement, ...]) -> bool:
        """Whether the first instance that was found meets these conditions as well as the hypotheses."""
        if not self._passed:
            return False
        trial = replace(self._passed[0], readers=self._passed[0].readers[:1], grounds=[], admissible=False)
        with suppress(BudgetSpent):
            budget = self.budget.share(_STEPS_PER_WITNESS, "testing the conditions")
            check_hypotheses(trial, Setting(self.problem.hypotheses + conditions), budget)
        return trial.counts

    def shrink(self, counterexample: Counterexample) -> Counterexample:
        """The simplest counterexample near the one that this judge found."""
        if self._weaker and self._weaker._failure:
            return self._weaker.shrink(counterexample)
        if self._failure is None or counterexample != self._counterexample:
            return counterexample
        budget = self.budget.share(_SHRINK_STEPS, "shrinking")
        self._passed.insert(0, self._failure)  # Being generic, it is the better filter.
        self._failure = Shrinker(self.problem.claim, self._failure, budget, self._random).run()
        self._counterexample = describe(self._failure, self.problem.claim, self._note)
        return self._counterexample

    def survives(self, other: Problem) -> bool:
        """False if `other` surely fails at the counterexample or at one of a few other instances."""
        budget = self.budget.share(_FILTER_STEPS, "testing a repair")
        if involves_densities(other):
            return Judge(other, budget).first().counterexample is None
        same = other.hypotheses == self.problem.hypotheses
        setting = self._setting if same else Setting(other.hypotheses)
        with suppress(BudgetSpent, NoValue):
            styles = witness_styles(setting)
            known = [*filter(None, [self._failure]), *self._passed][:_FILTER_INSTANCES] if same else []
            for trial in known:
                retried = try_claim(setting, other.claim, trial.instance, budget)
                if retried.holds is False:
                    check_hypotheses(retried, setting, budget)
                    if retried.refutes:
                        return False
            # The counterexample may meet a new hypothesis, as it is or after a small change.
            start = self._failure if not same and setting.has_the_laws_of(self._setting) else None
            if start and Repair(setting, budget, self._random).settle(other.claim, start.instance).refutes:
                return False
            for style in islice(styles, _FILTER_INSTANCES - len(known)):
                instance = Sampler(setting, style, self._random).instance()
                trial = Repair(setting, budget, self._random).settle(other.claim, instance)
                if same and trial.admissible:
                    self._passed.append(trial)
                if trial.refutes:
                    return False
        return True

    def _within(self, steps: int, purpose: str, work: Callable[[Budget], None]) -> None:
        try:
            work(self.budget.share(steps, purpose))
        except BudgetSpent as spent:
            self._reason, self._is_spent = self._reason or str(spent), True

    def _is_over(self) -> bool:
        return self._failure is not None or (self._unsupported >= _PATIENCE and not self._count)

    def _finding(self, ask: Callable[[Judge], Finding]) -> Finding:
        if self._failure and (opaque := self._first_opaque()):
            reason = f"it fails if {latex(opaque)} may be anything, but more may be meant by it: define or declare it"
            return Finding(reason=reason, code=Code.UNDEFINED_NAME)
        if self._failure:
            self._counterexample = self._counterexample or describe(self._failure, self.problem.claim, self._note)
            return Finding(self._counterexample, self._count)
        if self._count:
            is_rough = all(trial.is_rough for trial in self._passed)
            return Finding(None, self._count, self._has_sizes and not self._has_larger, _TOO_ROUGH * is_rough)
        if self._weaker is None and (weaker := consequence(self.problem)):
            self._weaker = Judge(weaker[0], self.budget)
            self._weaker._note = weaker[1]
        if self._weaker and (found := ask(self._weaker).counterexample):
            return Finding(found)
        reason = self._reason or "no instance that meets the givens was found"
        code = Code.UNSUPPORTED if self._unsupported else Code.BUDGET_SPENT if self._is_spent else Code.NO_INSTANCE
        is_undefined = self._is_undefined and not self._unsupported
        return Finding(reason=reason, unsupported=self._unsupported > 0, code=code, is_undefined=is_undefined)

    def _first_opaque(self) -> Symbol | Call | None:
        statements = (self.problem.claim, *self.problem.hypotheses) if self.problem.opaque else ()
        nodes = (node for statement in statements for node in statement.walk() if isinstance(node, Symbol | Call))
        return next((node for node in nodes if node.name in self.problem.opaque), None)

    def _record(self, trial: Trial) -> None:
        self._last = trial
        if trial.refutes:
            self._failure = trial
        elif trial.counts:
            self._count += 1
            self._passed.append(trial)
            reader, entries = trial.readers[0], trial.instance.entries
            sizes = [entries[slot] for slot in reader.read if slot[0] in reader.sizes and not slot[1]]
            self._has_sizes |= bool(sizes)
            self._has_larger |= any(is_integer(size) and size > 1 for size in sizes)
        elif isinstance(trial.obstacle, Unsupported):
            self._unsupported += 1
            self._reason = str(trial.obstacle)
        elif trial.admissible and not self._unsupported:
            self._reason = f"no instance was found where both sides have values: {trial.obstacle}"
            self._is_undefined = True

    def _draw(self, style: Style, budget: Budget, steps: int, goals: tuple[Ground, ...] = (), bits: int = BITS) -> None:
        budget.spend(_OVERHEAD)
        repair = Repair(self._setting, budget.share(steps, "evaluating one instance"), self._random)
        instance = Sampler(self._setting, style, self._random, self._landmarks).instance()
        try:
            if style.mixed:
                trial = examine(self._setting, self.problem.claim, instance, repair.budget)
                instance = Mixer(trial, repair.budget, self._random).instance()
            self._record(repair.settle(self.problem.claim, instance, goals, bits))
        except (BudgetSpent, NoValue) as stop:
            self._reason = self._reason or str(stop)
            self._is_spent |= isinstance(stop, BudgetSpent)

    def _find_witness(self, budget: Budget) -> None:
        for style in witness_styles(self._setting):
            self._draw(style, budget, _STEPS_PER_WITNESS)
            if self._count or self._is_over() or self._is_constant():
                self._needs_mixtures = style.mixed
                return
            if style.solved and self._last and not self._last.admissible:
                self._ask_solver(self._last, budget, refute=False)
                if self._count or self._is_over():
                    return
        for number in range(_ROUNDS // 2):
            self._draw(search_style(self._random, self._setting, number + 8, 0), budget, _STEPS_PER_DRAW)
            if self._count or self._is_over():
                return

    def _is_constant(self) -> bool:
        return self._last is not None and not any(reader.read for reader in self._last.readers)

    def _search(self, degree: int, budget: Budget) -> None:
        claim, random = self.problem.claim, self._random
        if self._is_constant() and not self._setting.laws:
            self._draw(Style(), budget, _SEARCH_STEPS // 2, bits=_BITS_FOR_CONSTANTS)
            self._count = min(1, len(self._passed))
            return
        numbers = [n for s in (claim, *self.problem.hypotheses) for n in s.walk() if isinstance(n, Number)]
        self._landmarks = tuple(rational(number.value) for number in numbers)
        delicate, goals = is_delicate(claim), boundaries(claim, self._setting.hypotheses)
        stop = budget.left - min(_STEPS_FOR_DRAWS, budget.available // 2)
        for number in range(_DELICATE_ROUNDS if delicate else _ROUNDS):
            style = search_style(random, self._setting, number, degree)
            aims = goals[number // 3 % len(goals)] if goals and number % 3 == 1 else ()
            steps = _STEPS_PER_DRAW if number < 14 or number % 4 == 3 else _STEPS_PER_DRAW // 3
            if self._needs_mixtures and number % 8 == 2:
                style = replace(style, sizes=(2,), outcomes=2, dependence="joint", mixed=True)
                steps = _STEPS_PER_WITNESS
            self._draw(style, budget, steps, aims, 4 * MORE_BITS if number % 32 == 0 else BITS)
            if self._is_over() or budget.left < stop:
                break
        for stage in (self._try_special_points, *[self._try_coins, self._try_large_sizes, self._descend] * delicate):
            if not self._is_over():
                stage(budget)
        if (delicate or self._setting.needs_repair) and not self._is_over():
            for trial in self._by_size():
                if not self._failure:
                    self._ask_solver(trial, budget, refute=True)
        for start in self._passed[:1]:
            if not self._failure and (found := crossing(claim, start, budget)):
                self._failure, self._note = found, "the two sides cross within the digits shown"

    def _try_special_points(self, budget: Budget) -> None:
        """A claim in a few variables may fail only where each of them has a special value."""
        for start in self._passed[:1]:
            repair = Repair(self._setting, budget.share(_STEPS_PER_DRAW, "special points"), self._random, effort=0)
            slots = list(start.readers[0].read)
            with suppress(BudgetSpent, NoValue):
                for point in special_points(len(slots)):
                    if not self._failure:
                        moved = start.instance.changed(dict(zip(slots, point, strict=True)))
                        self._record(repair.settle(self.problem.claim, moved))

    def _try_coins(self, budget: Budget) -> None:
        """A bound on a tail or a moment is tightest for one variable with two values."""
        for number in range(_COINS if Expectation in self.problem.claim.kinds else 0):
            numbers = ("wide",) if number % 4 == 3 else ("unit",)
            if not self._is_over():
                self._draw(Style(numbers, (1,), outcomes=2, mirrored=number % 3 < 2), budget, _STEPS_PER_DRAW // 4)
        states_a_chance = self._setting.constrains_laws and any(0 < x < 1 for x in self._landmarks)
        for _ in range(_STATED_COINS * states_a_chance):
            if not self._is_over():
                self._draw(Style(("unit", "unit", "landmark"), (1,), outcomes=2), budget, _STEPS_PER_DRAW)

    def _try_large_sizes(self, budget: Budget) -> None:
        """A bound that ignores the size fails only at a large one, and soonest where all entries are alike."""
        has_integers = any(isinstance(node, Symbol) and node.integer for node in self.problem.claim.walk())
        for size in _LARGE_SIZES if has_integers else ():
            before = self._count
            self._draw(Style(("alike",), (size,), outcomes=2), budget, _STEPS_PER_WITNESS // 2)
            if self._count == before:
                return

    def _descend(self, budget: Budget) -> None:
        claim, stop = self.problem.claim, budget.left - min(_STEPS_FOR_DRAWS, budget.available) // 2
        for run in range(_DESCENTS):
            relative = run % 2 == 0
            rated = [(margin(claim, trial, relative), trial) for trial in self._passed[run::_DESCENTS]]
            # A start with no margin at all is mostly a trivial tie, which no step improves.
            starts = [(gap, trial) for gap, trial in rated if gap and _is_moderate(trial)]
            if not starts:
                continue
            repair = Repair(self._setting, budget, self._random, effort=4)
            with suppress(NoValue):
                for trial in descend(claim, min(starts, key=lambda start: start[0])[1], repair, relative):
                    self._count += trial.counts and not trial.refutes
                    self._failure = trial if trial.refutes else None
                    if self._failure or budget.left < stop:
                        return

    def _by_size(self) -> list[Trial]:
        """Trials with the three smallest numbers of entries."""
        trials = self._passed or [*filter(None, [self._last])]
        by_count = {len(trial.slots): trial for trial in trials}
        return [by_count[count] for count in sorted(by_count)[:3]]

    def _ask_solver(self, trial: Trial, budget: Budget, refute: bool) -> None:
        from symsml.instances.smt import model  # Z3 takes long to import.

        share = budget.share(_STEPS_PER_WITNESS, "asking Z3")
        with suppress(BudgetSpent, NoValue):
            if instance := model(trial, self.problem.claim if refute else None, share):
                self._record(Repair(self._setting, share, self._random).settle(self.problem.claim, instance))


def _is_moderate(trial: Trial) -> bool:
    entries = trial.instance.entries
    return len(entries) < 40 and all(x.height_bits() < 24 for x in entries.values() if type(x) is fmpq)
