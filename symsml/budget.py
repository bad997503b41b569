"""Counted steps, not seconds, bound each check, so that a verdict is the same on every machine."""

from symsml.errors import BudgetSpent


class Budget:
    """A number of steps, each roughly ten microseconds of work. Every loop that input can lengthen spends it."""

    __slots__ = ("left", "parent", "purpose")

    def __init__(self, steps: int, purpose: str = "the check", parent: "Budget | None" = None) -> None:
        self.left, self.purpose, self.parent = steps, purpose, parent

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
