"""The ways in which reading or deciding a claim stops short."""

from collections.abc import Callable
from typing import NamedTuple, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class Span(NamedTuple):
    """A half-open range of character offsets in a piece of LaTeX."""

    start: int
    end: int


class ReadError(ValueError):
    """Input that can't be read: `source` is the text, `span` the place in it, `problem` what was expected."""

    def __init__(self, problem: str, source: str = "", span: Span | None = None) -> None:
        super().__init__(problem, source, span)
        self.problem, self.source = problem, source
        self.span = span or Span(0, len(source))

    @property
    def position(self) -> int:
        return self.span.start

    def __str__(self) -> str:
        if not self.source:
            return self.problem
        start = max(0, self.position - 60)
        excerpt = self.source[start : self.position + 60].replace("\n", " ")
        return f"{self.problem} at position {self.position}\n  {excerpt}\n  {' ' * (self.position - start)}^"


class ShapeError(Exception):
    """Two shapes clash. The reader fills in `span`."""

    span: Span | None = None


class Undecided(Exception):
    """An honest stop: the message is the reason given with the verdict `unknown`."""


class Ambiguous(Undecided):
    """A default would hide what the author meant; the message names the declaration that settles it."""


class BudgetSpent(Undecided):
    """A check used all the steps that it was allowed."""


def attempt(method: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> T | None:
    """None if the method has no rule for its input or runs out of steps, so that the next one can be tried."""
    try:
        return method(*arguments, **options)
    except Undecided:
        return None
