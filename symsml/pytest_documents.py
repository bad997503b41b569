"""Each document as one test."""

import os
import warnings
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import pytest

from symsml.errors import ReadError
from symsml.formats.files import LATEX_SUFFIXES, SUFFIXES, documents_in
from symsml.proofreading.findings import Report
from symsml.reports.attention import Attention
from symsml.reports.text_report import notice_text, report_text
from symsml.workspace.checks import Check
from symsml.workspace.discovery import Configurations


class Documents:
    def __init__(self, *, strict: bool) -> None:
        self.attention, self.configurations = Attention(strict), Configurations()
        self._latex: dict[Path, None] = {}
        self._collected: set[Path] = set()
        self._in_folder = cache(lambda folder: set(documents_in(folder)))
        self._checked = cache(lambda *paths: Check(self.configurations).paths(list(map(_name, paths))))

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        if file_path.suffix.lower() not in SUFFIXES or not self._is_wanted(file_path, parent.session):
            return None
        try:
            if self.configurations.of(file_path.parent).excludes(file_path):
                return None
        except ReadError as error:
            raise pytest.Collector.CollectError(str(error)) from None
        self._collected.add(file_path.resolve())
        if file_path.suffix.lower() in LATEX_SUFFIXES:
            self._latex[file_path] = None
        return Document.from_parent(parent, path=file_path, documents=self)

    def _is_wanted(self, file: Path, session: pytest.Session) -> bool:
        """Whether `symsml check`, given the paths that pytest was given, would read the file."""
        folders = filter(session.isinitpath, file.parents)
        return session.isinitpath(file) or any(file in self._in_folder(folder) for folder in folders)

    def report(self, file: Path) -> Report:
        """The steps that this file answers for: its own, and those of what it includes that is no test itself.

        LaTeX files are checked together, so that a chapter is read once, in the context of its root file.
        """
        whole, own = self._checked(*(self._latex if file in self._latex else [file])), {file.resolve()}
        if untested := _files(whole) - self._collected:
            own |= untested & _files(self._checked(file))
        return Report(
            [finding for finding in whole.findings if Path(finding.step.source.path).resolve() in own],
            [notice for notice in whole.notices if Path(notice.path).resolve() in own],
        )


def _files(report: Report) -> set[Path]:
    names = {finding.step.source.path for finding in report.findings} | {notice.path for notice in report.notices}
    return {Path(name).resolve() for name in names}


def _name(path: Path) -> str:
    return os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)


class Document(pytest.File):
    def __init__(self, *, documents: Documents, **options: Any) -> None:
        super().__init__(**options)
        self.documents = documents

    def collect(self) -> Iterator[pytest.Item]:
        yield Mathematics.from_parent(self, name="symsml")


class Mathematics(pytest.Item):
    parent: Document
    funcargs: ClassVar[dict[str, object]] = {}  # The hook of pytest-lsp breaks on an item that lacks this.

    def runtest(self) -> None:
        attention = self.parent.documents.attention
        report = self.parent.documents.report(self.path)
        text = "\n".join([*map(notice_text, report.notices), report_text(report, attention)])
        if not attention.passes(report):
            pytest.fail(text, pytrace=False)
        if any(not notice.note for notice in report.notices) or attention.shown(report):
            warnings.warn_explicit(text, UserWarning, _name(self.path), 0)
        if not report.findings:
            pytest.skip("the document has no steps")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"the mathematics of {self.path.name}"
