"""Counted steps, not seconds, bound each check, so that a verdict is the same on every machine."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from symsml.errors import BudgetSpent

_ALLOWANCE: ContextVar["Budget | None"] = ContextVar("allowance", default=None)


class Budget:
    """A number of steps, each roughly ten microseconds of work. Every loop that input can lengthen spends it."""

    __slots__ = ("left", "parent", "purpose")

    def __init__(self, steps: int, purpose: str = "the check", parent: "Budget | None" = None) -> None:
        self.left, self.purpose, self.parent = steps, purpose, parent or _ALLOWANCE.get()

    @classmethod
    def apart(cls, steps: int, purpose: str) -> "Budget":
        """One that no allowance limits, for small work that must not be left half done."""
        budget = cls(steps, purpose)
        budget.parent = None
        return budget

    @property
    def available(self) -> int:
        """What can still be spent, here and in all that this is a share of."""
        return self.left if self.parent is None else min(self.left, self.parent.available)

    def spend(self, steps: int = 1) -> None:
        """Call this before the work, so that work too large is never started."""
        if steps > self.left:
            raise BudgetSpent(f"{self.purpose} used up its budget of steps")
        if self.parent is not None:
            self.parent.spend(steps)
        self.left -= steps

    def share(self, steps: int, purpose: str) -> "Budget":
        """A cap for one method, so that its failure leaves something for the next."""
        return Budget(steps, purpose, self)


class _Allowance(Budget):
    """Once it has refused some work it refuses all, so that `left` tells whether anything was cut short."""

    __slots__ = ()

    def spend(self, steps: int = 1) -> None:
        if steps >= self.left:
            self.left = 0
            raise BudgetSpent(f"{self.purpose} used up its budget of steps")
        super().spend(steps)


@contextmanager
def allowance(steps: int, purpose: str) -> Iterator[Budget]:
    """Make every budget that is created within a share of this one. If it has nothing left afterwards, it ran out.

    A check has budgets for many methods, each generous enough for a claim that stands alone. This bounds their sum.
    An allowance within another takes nothing from it.
    """
    budget = _Allowance.apart(steps, purpose)
    token = _ALLOWANCE.set(budget)
    try:
        yield budget
    finally:
        _ALLOWANCE.reset(token)


@contextmanager
def ceiling(steps: int, purpose: str) -> Iterator[None]:
    """Bound the sum of the budgets that are created within. Unlike an allowance, it draws on the one around it."""
    token = _ALLOWANCE.set(Budget(steps, purpose))
    try:
        yield
    finally:
        _ALLOWANCE.reset(token)


def charge(steps: int) -> None:
    """Count work that has no budget of its own against the allowance, if there is one."""
    if budget := _ALLOWANCE.get():
        budget.spend(steps)
