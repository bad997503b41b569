"""The ways in which reading or deciding a claim stops short."""

from collections.abc import Callable
from enum import StrEnum
from typing import Any, NamedTuple, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class Code(StrEnum):
    """A stable name for why a claim has its verdict."""

    PROVED = "proved"
    TESTED = "tested"
    COUNTEREXAMPLE = "counterexample"
    ILL_SHAPED = "ill-shaped"
    # The rest go with `unknown`.
    MISSING_SHAPE = "missing-shape"
    MISSING_RANDOMNESS = "missing-randomness"
    MISSING_RANGE = "missing-range"
    UNDEFINED_NAME = "undefined-name"
    UNSTATED_DEPENDENCE = "unstated-dependence"
    AMBIGUOUS_NOTATION = "ambiguous-notation"
    READINGS_DISAGREE = "readings-disagree"
    THIN_DOMAIN = "thin-domain"
    MAY_NOT_EXIST = "may-not-exist"
    UNSUPPORTED = "unsupported"
    UNREADABLE = "unreadable"
    NO_INSTANCE = "no-instance"
    NO_PROOF = "no-proof"
    BUDGET_SPENT = "budget-spent"
    INTERNAL_ERROR = "internal-error"


class Span(NamedTuple):
    """A half-open range of character offsets in a piece of LaTeX."""

    start: int
    end: int


class ReadError(ValueError):
    """Input that can't be read: `source` is the text, `span` the place in it, `problem` what was expected."""

    node: Any = None  # the syntax at which the elaborator stopped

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
    """An honest stop: the message is the reason given with the verdict `unknown`.

    `given` is a declaration in LaTeX that would settle it, if there is one. Its sizes are only examples.
    """

    code = Code.UNSUPPORTED
    node: Any = None  # the syntax at which the elaborator stopped

    def __init__(self, message: str = "", code: Code | None = None, given: str = "") -> None:
        super().__init__(message)
        self.code, self.given = code or self.code, given


class Ambiguous(Undecided):
    """A default would hide what the author meant; the message names the declaration that settles it."""

    code = Code.AMBIGUOUS_NOTATION


class BudgetSpent(Undecided):
    """A check used all the steps that it was allowed."""

    code = Code.BUDGET_SPENT


def attempt(method: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> T | None:
    """None if the method has no rule for its input or runs out of steps, so that the next one can be tried."""
    try:
        return method(*arguments, **options)
    except Undecided:
        return None
