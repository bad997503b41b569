"""What proofreading gives: a status for each step, why it has it, and where the step is."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from symsml.formats.elements import Notice
from symsml.formats.sources import Source
from symsml.terms import Assumption
from symsml.terms.base import ValueRecord


class Status(StrEnum):
    PROVED = "proved"
    TESTED = "tested"
    ASSUMED = "assumed"
    CONDITIONAL = "conditional"
    SUSPECT = "suspect"
    REFUTED = "refuted"
    UNKNOWN = "unknown"
    UNREAD = "unread"


ALARMS = (Status.SUSPECT, Status.REFUTED)
CONFIRMED = (Status.PROVED, Status.TESTED)


class Excerpt(ValueRecord):
    """A step as it stands in its file, with macros expanded. `start`, `sign` and `end` are offsets in the source.

    A formula that could not be cut into steps stands as one excerpt with no relation.
    """

    source: Source
    start: int
    sign: int
    end: int
    display: bool
    left: str = ""
    relation: str = ""
    right: str = ""


class Premise(NamedTuple):
    """A given that a step was checked with, and where it came from, such as `line 12` or `--given`."""

    latex: str
    origin: str


class Change(NamedTuple):
    """New text for a stretch of one side's text. Side 0 is the left."""

    side: int
    start: int
    end: int
    text: str


class Edit(NamedTuple):
    """New text for a stretch of the author's source."""

    source: Source
    start: int
    end: int
    text: str


class Fix(NamedTuple):
    title: str
    edits: tuple[Edit, ...]


class Judgement(ValueRecord):
    """Plain text and numbers, with no place in a file, so that it can be kept and can come from another process.

    `used` are the numbers of the obligation's facts that the status rests on; `premises` show them once the step has
    a place. `repair` is the claim that the first hint makes of the step, by the `changes`. `needs` is the given that
    would settle it. `fails` means that it has a counterexample as read, and `is_doubtful` that it should have held
    with no help from the text.
    """

    status: Status
    code: str
    message: str
    reading: str = ""
    premises: tuple[Premise, ...] = ()
    conditions: tuple[str, ...] = ()
    counterexample: str = ""
    hints: tuple[str, ...] = ()
    assumptions: tuple[Assumption, ...] = ()
    repair: str = ""
    repair_title: str = ""
    changes: tuple[Change, ...] = ()
    needs: str = ""
    used: tuple[int, ...] = ()
    unknown_commands: tuple[str, ...] = ()
    fails: bool = False
    is_doubtful: bool = False


class Finding(NamedTuple):
    """`fault` is the offset in the source at which an unread step could not be read."""

    step: Excerpt
    judgement: Judgement
    fault: int | None = None
    rests_on: tuple[Excerpt, ...] = ()
    fixes: tuple[Fix, ...] = ()


@dataclass
class Report:
    findings: list[Finding] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)

    def counts(self) -> dict[Status, int]:
        counts = dict.fromkeys(Status, 0)
        for finding in self.findings:
            counts[finding.judgement.status] += 1
        return counts
