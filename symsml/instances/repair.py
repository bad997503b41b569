"""Meeting the hypotheses one at a time, with changes that keep those already met."""

from __future__ import annotations

from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from random import Random
from typing import NamedTuple

from symsml.budget import Budget
from symsml.errors import BudgetSpent
from symsml.instances.evaluator import Evaluator
from symsml.instances.examination import BITS, Ground, Trial, examine, is_met
from symsml.instances.formal import working
from symsml.instances.instance import Instance, Slot
from symsml.instances.moves import Changes, Mover
from symsml.instances.numbers import Unsupported
from symsml.instances.setting import Setting
from symsml.terms import And, Compare, Implies, Or, Statement
from symsml.terms.build import is_equation

_MOST_ROUNDS = 4
_MOST_SETBACKS = 3
_STEPS_PER_ROUND = 6000


class _State(NamedTuple):
    met: bool
    reader: Evaluator


@dataclass
class Repair:
    """`effort` is how many changes are tried for one hypothesis. `frozen` slots keep their values."""

    setting: Setting
    budget: Budget
    random: Random
    effort: int = 60
    frozen: Container[Slot] = ()

    def settle(self, claim: Statement, instance: Instance, goals: tuple[Ground, ...] = (), bits: int = BITS) -> Trial:
        """Examine the instance, repaired as far as possible. `goals` are met too, but only to steer a search."""
        if self.setting.about_integers:
            instance = self._meet(instance, [Ground(s, {}) for s in self.setting.about_integers], set()) or instance
        trial = examine(self.setting, claim, instance, self.budget, bits)
        for _ in range(_MOST_ROUNDS):
            if (trial.admissible and not goals) or trial.refutes or isinstance(trial.obstacle, Unsupported):
                break
            capped = replace(self, budget=self.budget.share(_STEPS_PER_ROUND, "meeting the givens"))
            try:
                repaired = capped._meet(trial.instance, [*trial.grounds, *goals], trial.sizes)
            except BudgetSpent:
                break
            if repaired is None or repaired is trial.instance:
                break
            trial, goals = examine(self.setting, claim, repaired, self.budget, bits), ()
        return trial

    def _state(self, instance: Instance, ground: Ground) -> _State:
        evaluator = Evaluator(self.setting, instance, self.budget, exact=True)
        self.budget.spend(2)
        try:
            return _State(is_met(evaluator, ground), evaluator)
        except Unsupported:
            return _State(False, evaluator)

    def _meet(self, instance: Instance, grounds: list[Ground], sizes: set[str]) -> Instance | None:
        with working(BITS, self.budget):
            states = [self._state(instance, ground) for ground in grounds]
            setbacks = 0
            while unmet := [k for k, state in enumerate(states) if not state.met]:
                target = min(unmet, key=lambda k: not is_equation(grounds[k].statement))
                step = self._step(instance, grounds, states, target, sizes)
                if step is None or (setbacks := setbacks + step[2]) > _MOST_SETBACKS:
                    return None
                instance, states = step[:2]
        return instance

    def _step(
        self, instance: Instance, grounds: list[Ground], states: list[_State], target: int, sizes: set[str]
    ) -> tuple[Instance, list[_State], bool] | None:
        """A changed instance that meets the target, its states, and whether it lost another hypothesis."""
        fallback = None
        for changes in islice(self._changes(instance, grounds, states, target, sizes), self.effort):
            changed = instance.changed(changes)
            if not (state := self._state(changed, grounds[target])).met:
                continue
            self.budget.spend(len(states) // 8)
            after = [
                state if k == target else old if old.reader.read.keys().isdisjoint(changes) else self._state(changed, g)
                for k, (g, old) in enumerate(zip(grounds, states, strict=True))
            ]
            if all(new.met or not old.met for old, new in zip(states, after, strict=True)):
                return changed, after, False
            fallback = fallback or (changed, after, True)
        return fallback

    def _changes(
        self, instance: Instance, grounds: list[Ground], states: list[_State], target: int, sizes: set[str]
    ) -> Iterator[Changes]:
        ground = Ground(self._aim(grounds[target].statement), grounds[target].indices)
        reader = states[target].reader
        kept = [
            (other, state.reader.read)
            for other, state in zip(grounds, states, strict=True)
            if state.met and isinstance(other.statement, Compare) and other.statement.relation in "=≻⪰"
        ]
        slots = [slot for slot in reader.read if slot not in self.frozen and slot[0] not in sizes]
        return Mover(self.setting, instance, self.budget, self.random, ground, reader, kept).changes(slots)

    def _aim(self, statement: Statement) -> Statement:
        """A comparison that would help to make the statement true."""
        match statement:
            case Implies(_, conclusion):
                return self._aim(conclusion)
            case Or(parts) | And(parts) if parts:
                return self._aim(self.random.choice(parts))
        return statement
