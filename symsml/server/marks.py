"""What stays on show in a file: its diagnostics, and a quiet mark on each confirmed step."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lsprotocol import types
from lsprotocol.types import DiagnosticSeverity as Severity

from symsml.discourse.planning import Step
from symsml.formats.elements import Notice
from symsml.proofreading.findings import Finding, Status
from symsml.reports.text_report import caret_of, further_hints
from symsml.server.positions import Positions
from symsml.workspace.edits import Difference

_LABELS = {Status.PROVED: "✓", Status.TESTED: "○"}
_SEVERITIES = {
    Status.REFUTED: Severity.Error,
    Status.SUSPECT: Severity.Warning,
    Status.CONDITIONAL: Severity.Information,
}
_NOTICE_SEVERITIES = {"error": Severity.Error, "warning": Severity.Warning, "note": Severity.Hint}


class Mark(NamedTuple):
    """A step's finding, whose offsets have since moved by `shift`. `sign_end` is the offset after its relation."""

    finding: Finding
    sign_end: int
    shift: int = 0

    @classmethod
    def of(cls, step: Step, finding: Finding) -> "Mark":
        return cls(finding, step.statement.chain.relations[step.index].end if step.statement else finding.step.end)

    @property
    def span(self) -> tuple[int, int]:
        """From the relation, or from what could not be read, to the end of the step."""
        return caret_of(self.finding) + self.shift, self.finding.step.end + self.shift


def carried(marks: Iterable[Mark], edit: Difference, fresh: list[Mark]) -> Iterator[Mark]:
    """The marks of the version before an edit that stand in, at their new places, until the rest has been looked at."""
    taken = {mark.sign_end for mark in fresh}
    for mark in marks:
        moved = edit.shift(mark.finding.step.start + mark.shift, mark.finding.step.end + mark.shift)
        if moved is not None and mark.sign_end + mark.shift + moved not in taken:
            yield Mark(mark.finding, mark.sign_end, mark.shift + moved)


def diagnostic(mark: Mark, positions: Positions) -> types.Diagnostic | None:
    """None for a step that needs no attention and that no fix would settle."""
    finding, judgement = mark.finding, mark.finding.judgement
    severity = _SEVERITIES.get(judgement.status) if finding.step.relation else Severity.Warning
    if judgement.status in (*_LABELS, Status.ASSUMED) or not (severity or finding.fixes):
        return None
    lines = [f"{judgement.status}: {judgement.message}", *further_hints(judgement)[:1]]
    if judgement.counterexample:
        lines.append(f"counterexample: {judgement.counterexample}")
    return types.Diagnostic(
        positions.range(*mark.span), "\n".join(lines), severity or Severity.Hint, judgement.code, source="symsml"
    )


def notice_diagnostic(notice: Notice, positions: Positions) -> types.Diagnostic:
    place = positions.range(*positions.line((notice.line or 1) - 1))
    return types.Diagnostic(place, notice.message, _NOTICE_SEVERITIES[notice.level], source="symsml")


def inlay_hints(marks: Iterable[Mark], positions: Positions, start: int, end: int) -> Iterator[types.InlayHint]:
    for mark in marks:
        judgement, offset = mark.finding.judgement, mark.sign_end + mark.shift
        if judgement.status in _LABELS and start <= offset <= end:
            tooltip = f"{judgement.status}: {judgement.message}"
            yield types.InlayHint(positions.position(offset), _LABELS[judgement.status], tooltip=tooltip)
