"""The ways in which reading or deciding a claim stops short."""

from typing import NamedTuple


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
