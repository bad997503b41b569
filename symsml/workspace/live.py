"""A document that is checked again as it is edited: the edited steps first, and only what has changed."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cache
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from symsml.discourse.planning import plan
from symsml.errors import ReadError
from symsml.formats.elements import Element, Notice
from symsml.formats.files import LATEX_SUFFIXES, read_paths, read_text
from symsml.formats.sources import opening_through
from symsml.proofreading.document import Document
from symsml.proofreading.findings import Finding, Judgement, Report
from symsml.proofreading.obligations import Obligation
from symsml.proofreading.run import unjudged
from symsml.syntax.parser import parse
from symsml.workers import Pool
from symsml.workspace.configuration import Configuration
from symsml.workspace.dependencies import Dependencies
from symsml.workspace.discovery import Configurations
from symsml.workspace.edits import Difference
from symsml.workspace.memory import Memory
from symsml.workspace.standing import Standing, standing
from symsml.workspace.stepless import SteplessDocuments

# The steps before and after an edit whose context is gathered for its first verdict, and how often that is widened.
_BEFORE, _AFTER, _WIDENINGS = 16, 8, 2
# A stale step may run so much longer, since its worker would take about as long to replace.
_GRACE_SECONDS = 0.2
_SHOW_SECONDS = 0.25

Texts = Mapping[str, str]  # unsaved texts, by `name_of` their files


class Stale(Exception):
    """The text has changed since this check began."""


class Stage(Enum):
    EDITED = auto()  # Only the steps at the edit have been looked at.
    PARTIAL = auto()
    COMPLETE = auto()


@dataclass(frozen=True)
class Snapshot:
    """What is known of a document with these `texts`. `findings` holds the steps whose status is final, by number."""

    texts: Texts
    stage: Stage = Stage.COMPLETE
    document: Document | None = None
    findings: Mapping[int, Finding] = field(default_factory=dict)
    notices: Sequence[Notice] = ()
    configuration: Path | None = None
    checked: int = 0  # how many judgements it took, once it is complete


class Session(NamedTuple):
    """Where the steps of one check are judged, whether it is still wanted, and who is told what it finds."""

    pool: Pool[Obligation, Judgement]
    is_stale: Callable[[], bool]
    show: Callable[[Snapshot], None]


def is_file(name: str) -> bool:
    """A text that is in no file has a name in angle brackets, with the suffix of its format after them."""
    return not name.startswith("<")


def name_of(path: str) -> str:
    """One name for a file, however it is reached."""
    return os.path.realpath(path) if is_file(path) else path


class LiveDocument:
    """A root file with all that it includes."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.dependencies = Dependencies([])
        self.names = {name}  # of the files that the last check read
        self.memory = Memory()
        self.last: Snapshot | None = None

    def is_checked_with(self, texts: Texts) -> bool:
        last = self.last
        if last is None or last.stage is not Stage.COMPLETE:
            return False
        # An equal text is not enough: a file that was closed and opened again must be shown again.
        return all(last.texts.get(name) is texts.get(name) for name in self.names)

    def check(self, texts: Texts, session: Session) -> None:
        """Show what is found as it is found, until all is known or `Stale` is raised."""
        earlier, self.last = self.last, self.last and replace(self.last, stage=Stage.PARTIAL)
        try:
            configuration, elements = self._read(texts)
        except ReadError as error:
            self.fail(texts, str(error), session)
            return
        check = _Check(self, texts, configuration, elements, session)
        check.whole(check.edited_first(earlier) if earlier else 0)

    def fail(self, texts: Texts, message: str, session: Session) -> None:
        self.last = Snapshot(texts, notices=[Notice(self.name, message, fatal=True)])
        session.show(self.last)

    def _read(self, texts: Texts) -> tuple[Configuration, list[Element]]:
        path = Path(self.name)
        self.dependencies, self.names = Dependencies([path] if is_file(self.name) else []), {self.name}

        def opener(file: str) -> str | None:
            self.dependencies.add(file)
            self.names.add(name_of(file))
            return texts.get(name_of(file))

        with opening_through(opener):
            configuration = Configurations().of(path.parent if is_file(self.name) else Path())
            if is_file(self.name):
                return configuration, [each for found in read_paths([path], configuration.macros) for each in found]
        is_latex = self.name.endswith(LATEX_SUFFIXES)
        return configuration, read_text(self.name, texts[self.name], configuration.macros(), is_latex=is_latex)


class _Check:
    """One check of one version of a document."""

    def __init__(
        self, live: LiveDocument, texts: Texts, configuration: Configuration, elements: list[Element], session: Session
    ) -> None:
        self.live, self.configuration, self.elements, self.session = live, configuration, elements, session
        self.blank = Snapshot(texts, configuration=configuration.path)
        self.judged = live.memory.judged
        self.name_of = cache(name_of)
        self.is_excluded = cache(lambda path: is_file(path) and configuration.excludes(Path(path)))

    def edited_first(self, earlier: Snapshot) -> int:
        """Settle and show the steps that the edit touches. Give the number of a step near it."""
        texts = self.blank.texts
        changed = [
            name for name in self.live.names & texts.keys() if earlier.texts.get(name, texts[name]) != texts[name]
        ]
        if not changed or earlier.document is None:
            return 0
        name = changed[0]
        edit = Difference.between(earlier.texts[name], texts[name])
        # The steps before an edit keep their numbers.
        near = max(self._steps_in(earlier.document, name, 0, edit.start), default=0)
        focus = set(range(near - _BEFORE, near + _AFTER))
        for _ in range(_WIDENINGS):
            document = self._planned(focus.__contains__)
            numbers = focus.intersection(self._steps_in(document, name, edit.start, edit.new_end))
            while (found := self._settled(document, sorted(numbers))).left_out and found.left_out <= focus:
                numbers |= found.left_out
            if found.findings:
                self._show(Stage.EDITED, document, found.findings)
            if not found.left_out:
                break
            focus.update(each for number in found.left_out for each in range(number - _BEFORE, number + 2))
        return near

    def whole(self, near: int) -> None:
        """Settle every step, the nearest to this one first."""
        document = self._planned(lambda _: True)
        wanted = [number for number, step in enumerate(document.excerpts) if not self.is_excluded(step.source.path)]
        is_whole = len(wanted) == len(document.excerpts)
        numbers = sorted(wanted if is_whole else document.needed_for(wanted), key=lambda each: abs(each - near))
        due, shown = monotonic() + _SHOW_SECONDS, -1

        def show_progress() -> None:
            nonlocal due, shown
            if (began := monotonic()) > due and shown != len(self.judged):
                self._show(Stage.PARTIAL, document, standing(document, numbers, self.judged).findings)
                # In a long document, this takes no more than a fifth of the time.
                due, shown = monotonic() + max(_SHOW_SECONDS, 4 * (monotonic() - began)), len(self.judged)

        found = self._settled(document, numbers, show_progress)
        stepless = SteplessDocuments()
        stepless.watch(self.elements)
        notes = stepless.notes(Report(list(found.findings.values())))
        self.live.memory.note(found.consulted)
        self.blank = replace(self.blank, checked=self.live.memory.end_round())
        self._show(Stage.COMPLETE, document, found.findings, notes)

    def _planned(self, is_wanted: Callable[[int], bool]) -> Document:
        def focus(number: int) -> bool:
            if self.session.is_stale():
                raise Stale
            return is_wanted(number)

        given = [(parse(premise.latex), premise.origin) for premise in self.configuration.given]
        return Document(plan(self.elements, given, primes_transpose=self.configuration.prime_transposes, focus=focus))

    def _steps_in(self, document: Document, name: str, start: int, end: int) -> list[int]:
        return [
            number
            for number, step in enumerate(document.excerpts)
            if step.start <= end and start <= step.end and self.name_of(step.source.path) == name
        ]

    def _settled(
        self, document: Document, numbers: list[int], meanwhile: Callable[[], None] = lambda: None
    ) -> Standing:
        while (found := standing(document, numbers, self.judged)).unjudged:
            self._judge(found.unjudged, meanwhile)
        return found

    def _judge(self, obligations: list[Obligation], meanwhile: Callable[[], None]) -> None:
        last_wanted = monotonic()

        def is_abandoned() -> bool:
            nonlocal last_wanted
            if not self.session.is_stale():
                meanwhile()
                last_wanted = monotonic()
            return monotonic() > last_wanted + _GRACE_SECONDS

        with closing(self.session.pool.run(obligations, unjudged, is_abandoned)) as results:
            for index, judgement in results:
                self.judged[obligations[index]] = judgement
                if self.session.is_stale():
                    break
        if self.session.is_stale():
            raise Stale

    def _show(self, stage: Stage, document: Document, found: dict[int, Finding], notes: Iterable[Notice] = ()) -> None:
        findings = {number: each for number, each in found.items() if not self.is_excluded(each.step.source.path)}
        notices = [each for each in (*document.plan.notices, *notes) if not self.is_excluded(each.path)]
        self.live.last = replace(self.blank, stage=stage, document=document, findings=findings, notices=notices)
        self.session.show(self.live.last)
