"""Each document as one test."""

import os
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from symsml.errors import ReadError
from symsml.formats.files import SUFFIXES
from symsml.projects.checks import Check
from symsml.projects.discovery import Configurations
from symsml.reports.attention import Attention
from symsml.reports.text_report import notice_text, report_text


class Documents:
    def __init__(self, *, strict: bool) -> None:
        self.attention, self.configurations = Attention(strict), Configurations()

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        if file_path.suffix.lower() not in SUFFIXES or file_path.name.startswith("."):
            return None
        try:
            if self.configurations.of(file_path.parent).excludes(file_path):
                return None
        except ReadError as error:
            raise pytest.Collector.CollectError(str(error)) from None
        return Document.from_parent(parent, path=file_path, documents=self)


class Document(pytest.File):
    def __init__(self, *, documents: Documents, **options: Any) -> None:
        super().__init__(**options)
        self.documents = documents

    def collect(self) -> Iterator[pytest.Item]:
        yield Mathematics.from_parent(self, name="symsml")


class Mathematics(pytest.Item):
    parent: Document

    def runtest(self) -> None:
        attention = self.parent.documents.attention
        name = os.path.relpath(self.path) if self.path.is_relative_to(Path.cwd()) else str(self.path)
        report = Check(self.parent.documents.configurations).paths([name])
        text = "\n".join([*map(notice_text, report.notices), report_text(report, attention)])
        if not attention.passes(report):
            pytest.fail(text, pytrace=False)
        if report.notices or attention.shown(report):
            warnings.warn_explicit(text, UserWarning, name, 0)
        if not report.findings:
            pytest.skip("the document has no steps")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"the mathematics of {self.path.name}"
