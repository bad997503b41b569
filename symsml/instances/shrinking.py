"""Making a counterexample small: sizes, then supports, then entries."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from random import Random

from flint import arb, fmpq

from symsml.budget import Budget
from symsml.errors import BudgetSpent
from symsml.instances.examination import BITS, Trial, check_hypotheses, try_claim
from symsml.instances.instance import CHANCE, Instance, Slot
from symsml.instances.moves import Changes
from symsml.instances.numbers import HALF, ONE, ZERO, NoValue, Scalar, approximate
from symsml.instances.repair import Repair
from symsml.instances.sampler import Sampler, Style
from symsml.precision import precision
from symsml.terms import Statement

_SIMPLEST = (ZERO, ONE, -ONE, fmpq(2), HALF, fmpq(-2), fmpq(3))
_RANKS = {(int(x.p), int(x.q)): rank for rank, x in enumerate(_SIMPLEST)}
_EXPONENTS = (1, 2, 3, 4, 6, 9, 12, 18, 25)
_IRRATIONAL_COST = 60
_REPAIR_EFFORT = 6
_LARGE_SIZE = 1000  # Above it, only powers of ten are tried.
_STEPS_PER_ATTEMPT = 3000


def cost(x: Scalar) -> int:
    if type(x) is not fmpq:
        return _IRRATIONAL_COST + sum(c.height_bits() for _, c in x.form)
    return _RANKS.get((int(x.p), int(x.q)), 5 + x.p.bit_length() + 2 * x.q.bit_length() + (x < 0))


class Shrinker:
    def __init__(self, claim: Statement, trial: Trial, budget: Budget, random: Random) -> None:
        self.claim, self.best, self.budget, self.random = claim, trial, budget, random
        self.setting = trial.setting

    def run(self) -> Trial:
        if any(type(x) is arb for x in self.best.instance.entries.values()):
            return self.best  # Any change would move the crossing out of its ball.
        with suppress(BudgetSpent):
            self._sizes()
            self._structure()
            self._arrays()
            if self._entries() and self.setting.needs_repair:
                self._entries()
            self._exactly()
        return self.best

    def _exactly(self) -> None:
        """At an irrational point, the sides may well be rational."""
        best = self.best
        if any(type(best.instance.entries[slot]) is not fmpq for slot in best.readers[0].read):
            trial = try_claim(self.setting, self.claim, best.instance, self.budget, best.bits, exact=True)
            check_hypotheses(trial, self.setting, self.budget)
            self.best = trial if trial.refutes else best

    def _attempt(self, instance: Instance, frozen: Changes, must_be_simpler: bool = False) -> bool:
        """Keep the instance if it still refutes the claim, perhaps after a repair."""
        self.budget.spend(4)
        bits, budget = self.best.bits, self.budget.share(_STEPS_PER_ATTEMPT, "one step of shrinking")
        try:
            if self.setting.needs_repair:
                repair = Repair(self.setting, budget, self.random, _REPAIR_EFFORT, frozen)
                trial = repair.settle(self.claim, instance, bits=bits)
            elif (trial := try_claim(self.setting, self.claim, instance, budget, bits)).holds is False:
                check_hypotheses(trial, self.setting, budget)
        except (NoValue, BudgetSpent):
            return False
        if not trial.refutes or (must_be_simpler and self._total(trial) >= self._total(self.best)):
            return False
        self.best = trial
        return True

    def _change(self, changes: Changes) -> bool:
        instance = self.best.instance
        if sum(map(cost, changes.values())) >= sum(cost(instance.entries[slot]) for slot in changes):
            return False
        return self._attempt(instance.changed(changes), changes, must_be_simpler=self.setting.needs_repair)

    def _total(self, trial: Trial) -> int:
        return sum(cost(trial.instance.entries[slot]) for slot in trial.slots)

    def _integers(self) -> Changes:
        names = {s.name for s in self.best.symbols if s.integer and not s.indices and not s.is_random}
        return {slot: self.best.instance.entries[slot] for slot in self.best.slots if slot[0] in names}

    def _resize(self, sizes: Changes) -> bool:
        """Crop the arrays; failing that, draw new ones."""
        instance = self.best.instance
        if self._attempt(instance.changed(sizes), sizes):
            return True
        fresh = Sampler(self.setting, Style(), self.random)
        return self._attempt(replace(instance, supply=fresh, entries=self._integers() | sizes), sizes)

    def _sizes(self) -> None:
        for cap in (1, 2):
            capped = {slot: fmpq(cap) for slot, value in self._integers().items() if value > cap}
            if not capped or self._resize(capped):
                break
        for slot in list(self._integers()):
            floor = 0  # a value that is known not to work
            while (value := int(self.best.instance.entries[slot])) > floor + 1:
                smaller = floor + 1 if value < 6 else (floor + value) // 2
                if value > _LARGE_SIZE:
                    smaller = 10 ** ((len(str(floor)) + len(str(value - 1)) - 1) // 2)
                    if not floor < smaller < value:
                        break
                floor = floor if self._resize({slot: fmpq(smaller)}) else smaller

    def _structure(self) -> None:
        instance = self.best.instance
        if any(reader.calls for reader in self.best.readers):
            any(self._attempt(replace(instance.changed({}), degree=degree), {}) for degree in range(1, instance.degree))
        chances = {slot[1] for slot in self.best.slots if slot[0] == CHANCE}
        for count in range(min(2, instance.layout.outcomes), instance.layout.outcomes + 1) if chances else ():
            even = {(CHANCE, key, k, 0, 0): fmpq(1, count) for key in sorted(chances) for k in range(count - 1)}
            fewer = self.best.instance.with_outcomes(count)
            if self._attempt(fewer.changed(even), even) or (
                count < instance.layout.outcomes and self._attempt(fewer, {})
            ):
                break

    def _arrays(self) -> None:
        groups: dict[str, list[Slot]] = {}
        for slot in self.best.slots:
            groups.setdefault(slot[0], []).append(slot)
        for name, slots in groups.items():
            if name != CHANCE and len(slots) > 1:
                any(map(self._change, _patterns(slots)))

    def _entries(self) -> bool:
        before, sizes = self.best, self.best.sizes
        for slot in self.best.slots:
            domain = self.setting.domain(*slot[:2])
            mirror = (*slot[:3], slot[4], slot[3]) if domain and domain.structure else slot
            if slot[0] not in sizes and slot[3:] <= mirror[3:]:
                values = _simpler(self.best.instance.entries[slot])
                any(self._change({slot: value, mirror: value}) for value in values)
        return self.best is not before


def _patterns(slots: list[Slot]) -> Iterator[Changes]:
    yield dict.fromkeys(slots, ZERO)
    yield {slot: fmpq(int(slot[3] == slot[4])) for slot in slots}
    if any(slot[2] for slot in slots):
        yield {slot: fmpq(slot[2]) for slot in slots}
        yield {slot: fmpq(2 * slot[2] - 1) for slot in slots}


def _simpler(x: Scalar) -> Iterator[Scalar]:
    yield from _SIMPLEST[:5]
    with precision(BITS):
        near = approximate(x)
    if near:
        magnitude = fmpq(10) ** ((abs(near.p).bit_length() - near.q.bit_length()) * 3 // 10)
        powers = [fmpq(10) ** k for k in _EXPONENTS]
        powers = [p for p in powers if p < abs(near)] + [1 / p for p in powers if 1 / p > abs(near)]
        yield from (p if near > 0 else -p for p in powers)
        yield from (fmpq(near.round()), magnitude if near > 0 else -magnitude)
        yield from ((near * scale / magnitude).round() * magnitude / scale for scale in (1, 10, 100, 10_000))
