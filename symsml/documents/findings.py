"""What checking a document gives: a status for each step, and where the step is."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from symsml.formats.elements import Notice
from symsml.formats.sources import Source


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


@dataclass(frozen=True)
class Step:
    """Two neighbouring sides, with macros expanded. `start`, `sign` and `end` are offsets in the source.

    A formula that could not be cut into steps stands as one step with no relation.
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


@dataclass(frozen=True)
class Judgement:
    """Plain text only, so that it can come from another process.

    `offset` is where in the claim reading stopped, and `repair` is the claim that the first hint makes of it.
    """

    status: Status
    message: str
    reading: str = ""
    premises: tuple[Premise, ...] = ()
    conditions: tuple[str, ...] = ()
    counterexample: str = ""
    hints: tuple[str, ...] = ()
    offset: int | None = None
    repair: str = ""


class Finding(NamedTuple):
    """`fault` is the offset in the source at which an unread step could not be read."""

    step: Step
    judgement: Judgement
    fault: int | None = None


@dataclass
class Report:
    findings: list[Finding] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)

    def counts(self) -> dict[Status, int]:
        counts = dict.fromkeys(Status, 0)
        for finding in self.findings:
            counts[finding.judgement.status] += 1
        return counts
