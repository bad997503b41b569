"""Where two versions of a text differ."""

from itertools import takewhile
from operator import eq
from typing import NamedTuple


class Difference(NamedTuple):
    """The one stretch that holds every change. It starts at the same offset in both versions."""

    start: int
    old_end: int
    new_end: int

    @classmethod
    def between(cls, old: str, new: str) -> "Difference":
        start = _shared(old, new)
        shared = _shared(old[start:][::-1], new[start:][::-1])
        return cls(start, len(old) - shared, len(new) - shared)

    def shift(self, start: int, end: int) -> int | None:
        """How far a stretch of the old version has moved, or None if the change touches it."""
        if end < self.start:
            return 0
        return self.new_end - self.old_end if start > self.old_end else None


def _shared(old: str, new: str) -> int:
    """How many characters they begin with in common."""
    return sum(takewhile(bool, map(eq, old, new)))
