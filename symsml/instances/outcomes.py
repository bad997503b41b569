"""Enumerating the outcomes of only those random choices that an evaluation meets."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from symsml.instances.numbers import ONE, Scalar

Interval = tuple[Scalar | None, Scalar | None]  # open; None is infinite


class Source(NamedTuple):
    """One of the independent variables that named laws are made of."""

    law: str  # "normal" (variance; the mean is 0), "gamma" (shape; the rate is 1), "beta" or "poisson"
    parameters: tuple[Scalar, ...]


class Outcome:
    """One run of an evaluation. It repeats the choices in `script`, and leaves each new alternative in `pending`."""

    def __init__(self, script: tuple[int, ...], pending: list[tuple[int, ...]], sources: list[Source]) -> None:
        self._script, self._pending, self._position = script, pending, 0
        self.sources = sources
        self.weight: Scalar = ONE
        self.chosen: dict[Hashable, int] = {}
        self.intervals: dict[int, Interval] = {}  # where each source has been confined by comparisons

    def branch(self, count: int) -> int:
        if self._position == len(self._script):
            self._pending.extend((*self._script, other) for other in range(count - 1, 0, -1))
            self._script = (*self._script, 0)
        self._position += 1
        return self._script[self._position - 1]

    def choose(self, key: Hashable, probabilities: Sequence[Scalar]) -> int:
        if key not in self.chosen:
            choice = self.chosen[key] = self.branch(len(probabilities))
            self.weight = self.weight * probabilities[choice]
        return self.chosen[key]


def outcomes(sources: list[Source]) -> Iterator[Outcome]:
    pending: list[tuple[int, ...]] = [()]
    while pending:
        yield Outcome(pending.pop(), pending, sources)
