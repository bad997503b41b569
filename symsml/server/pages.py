"""One file of a checked document, and the answers to what an editor asks about a place in it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from lsprotocol import types

from symsml.discourse.planning import Step
from symsml.discourse.scope import Origin
from symsml.formats.elements import Notice
from symsml.formats.sources import Source
from symsml.proofreading.findings import CONFIRMED, Edit, Fix, Status
from symsml.proofreading.fixes import comment_before
from symsml.reports.text_report import explanation
from symsml.server import symbols
from symsml.server.marks import Mark, diagnostic, notice_diagnostic
from symsml.server.positions import Positions
from symsml.syntax.printing import printed
from symsml.workspace.live import Snapshot, Stage

_OPENING = re.compile(r"(\$\$?|\\\\?[(\[])\s*\Z")


@dataclass
class Page:
    """`numbers` are those of the file's steps in the snapshot. `source` is None if the file has no formula."""

    snapshot: Snapshot
    positions: Positions
    source: Source | None = None
    numbers: list[int] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)

    def diagnostics(self) -> list[types.Diagnostic]:
        found = [notice_diagnostic(notice, self.positions) for notice in self.notices]
        found += filter(None, (diagnostic(mark, self.positions) for mark in self.marks))
        return sorted(found, key=lambda each: each.range.start)

    def steps_at(self, start: int, end: int) -> list[int]:
        """A side that two steps share counts for the first, whose right side it is."""
        excerpts = self.snapshot.document.excerpts if self.snapshot.document else []
        touched = [each for each in self.numbers if excerpts[each].start <= end and start <= excerpts[each].end]
        return [each for each in touched if excerpts[each].sign <= end] or touched

    def steps_near(self, place: types.Range) -> list[int]:
        """The steps in this range, or else on its lines."""
        lines = self.positions.line(place.start.line)[0], self.positions.line(place.end.line)[1]
        return self.steps_at(*map(self.positions.offset, (place.start, place.end))) or self.steps_at(*lines)

    def has_settled(self, numbers: list[int]) -> bool:
        if not numbers:
            return self.snapshot.stage is not Stage.EDITED
        return self.snapshot.stage is Stage.COMPLETE or all(each in self.snapshot.findings for each in numbers)

    def hover(self, offset: int) -> types.Hover | None:
        """Plain text, so that nothing that the author wrote is taken for markup."""
        parts, place = [], None
        for number in self.steps_at(offset, offset)[:1]:
            if finding := self.snapshot.findings.get(number):
                parts.append(f"{finding.judgement.status}: {explanation(finding.judgement)}")
                place = self.positions.range(finding.step.start, finding.step.end)
        symbol, lessons = self._symbol(offset)
        if symbol and lessons:
            rows = [f"  {lesson.text}  ({self._where(lesson.origin)})" for lesson in lessons]
            parts.insert(0, "\n".join([printed(symbol.tree), *rows]))
            place = self.positions.range(symbol.start, symbol.end)
        return (
            types.Hover(types.MarkupContent(types.MarkupKind.PlainText, "\n\n".join(parts)), place) if parts else None
        )

    def definitions(self, offset: int) -> list[Origin]:
        """Where a symbol is defined, or else described. Elsewhere in a step, where its context comes from."""
        symbol, lessons = self._symbol(offset)
        if symbol or not (document := self.snapshot.document):
            return [lesson.origin for lesson in lessons[:1]]
        numbers = [number for number in self.steps_at(offset, offset)[:1] if number in self.snapshot.findings]
        steps = [(document.plan.steps[number], self.snapshot.findings[number]) for number in numbers]
        return [step.entries[place].origin for step, finding in steps for place in finding.judgement.used]

    def actions(self, numbers: list[int]) -> Iterator[tuple[Fix, types.Diagnostic | None]]:
        """The fixes for these steps, each with the diagnostic that it answers."""
        for number in numbers:
            finding, document = self.snapshot.findings.get(number), self.snapshot.document
            if finding and document and finding.judgement.status not in (*CONFIRMED, Status.ASSUMED):
                step = document.plan.steps[number]
                shown = diagnostic(Mark.of(step, finding), self.positions)
                yield from ((fix, shown) for fix in finding.fixes)
                yield Fix("skip the steps of this formula", (_skip(step, document.plan.steps),)), shown

    def _symbol(self, offset: int) -> tuple[symbols.Symbol | None, list[symbols.Lesson]]:
        document, source = self.snapshot.document, self.source
        if document and source and (symbol := symbols.symbol_at(document, source, offset)):
            return symbol, symbols.lessons(document, source, symbol)
        return None, []

    def _where(self, origin: Origin) -> str:
        if origin.source is None or origin.source is self.source:
            return str(origin)
        return f"{Path(origin.source.path).name}, {origin}"


def _skip(step: Step, steps: list[Step]) -> Edit:
    """A comment skips the next formula that has steps, so it moves up to this one if another stands between."""
    edit, formula = comment_before(step, "skip"), step.passage.formula
    others = (each.passage.formula for each in steps if each.passage.formula.source is formula.source)
    if not any(edit.start <= other.start < formula.start for other in others):
        return edit
    text, start = formula.source.text, formula.start
    # In Markdown, a formula may start after its opening delimiter.
    if not text.startswith(("$", "\\[", "\\(", "\\begin"), start) and (
        opening := _OPENING.search(text, edit.start, start)
    ):
        start = opening.start()
    comment, before = edit.text.lstrip(" \t>"), text[text.rfind("\n", 0, start) + 1 : start].rstrip()
    if not before:
        return Edit(formula.source, start, start, comment)
    # Straight after another formula on its line, the comment would skip that one.
    is_inline = not comment.startswith("%") and before[-1] not in "$)]}"
    return Edit(formula.source, start, start, comment.rstrip() if is_inline else f"\n{comment}")
