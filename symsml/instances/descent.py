"""Walking from an instance towards a smaller margin of an inequality."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

from flint import fmpq

from symsml.instances.examination import BITS, Trial
from symsml.instances.instance import CHANCE, Slot
from symsml.instances.matrices import cells_of
from symsml.instances.moves import Changes
from symsml.instances.numbers import NoValue, Scalar, approximate
from symsml.instances.repair import Repair
from symsml.instances.truth import SIGNS
from symsml.precision import precision
from symsml.terms import Compare, Statement

_STEPS = 120


def margin(claim: Statement, trial: Trial, relative: bool) -> Scalar | None:
    """By how much an inequality holds, where it is tightest."""
    if not trial.counts or trial.sides is None or not isinstance(claim, Compare) or claim.relation not in SIGNS:
        return None
    side, margins = sum(SIGNS[claim.relation]), []
    try:
        with precision(BITS):
            for a, b in zip(*map(cells_of, trial.sides), strict=True):
                scale = abs(approximate(a)) + abs(approximate(b)) if relative else 1
                margins.append(side * approximate(a - b) / (scale or 1))
    except NoValue:
        return None
    return min(margins)


def descend(claim: Statement, start: Trial, repair: Repair, relative: bool) -> Iterator[Trial]:
    """Random steps, kept if they narrow the margin; their length follows their success."""
    best, least, stride = start, margin(claim, start, relative), 0.5
    reader, random = start.readers[0], repair.random
    whole = {name for (name, _), (symbol, _, _) in reader.symbols.items() if symbol.integer}
    slots = [slot for slot in reader.read if slot[0] not in whole and not _is_discrete(start, slot)]
    for _ in range(_STEPS if slots else 0):
        moved = slots if random.random() < 0.3 else [random.choice(slots)]
        repair.budget.spend(2 * len(moved))
        trial = repair.settle(claim, best.instance.changed(_step(best, moved, stride, random)))
        yield trial
        if (found := margin(claim, trial, relative)) is not None and found < least:
            best, least, stride = trial, found, min(stride * 1.6, 3)
        else:
            stride = max(stride * 0.9, 1e-4)


def _is_discrete(trial: Trial, slot: Slot) -> bool:
    domain = trial.setting.domain(*slot[:2])
    return bool(domain and domain.choices)


def _step(trial: Trial, slots: list[Slot], stride: float, random: Random) -> Changes:
    changes = {}
    proportional = random.random() < 0.5
    for slot in slots:
        with precision(BITS):
            value = approximate(trial.instance.entries[slot])
        step = fmpq(round(random.gauss(0, stride) * 2**20), 2**20)
        changes[slot] = _rounded(value + step * (value if proportional or slot[0] == CHANCE else 1))
        domain = trial.setting.domain(*slot[:2])
        if domain and domain.structure:
            changes[(*slot[:3], slot[4], slot[3])] = changes[slot]
    return changes


def _rounded(x: Scalar) -> Scalar:
    """To 24 bits."""
    unit = fmpq(2) ** (x.p.bit_length() - x.q.bit_length() - 24)
    return (x / unit).round() * unit
