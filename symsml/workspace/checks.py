"""Checks each named document under the configuration that is nearest to it."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from symsml.formats.elements import Element
from symsml.formats.files import documents_in, read_paths, read_standard_input
from symsml.proofreading.findings import Premise, Report
from symsml.proofreading.run import JudgeAll, judge_in_workers, proofread
from symsml.terms.base import ValueRecord
from symsml.workspace.configuration import Configuration
from symsml.workspace.discovery import Configurations
from symsml.workspace.stepless import SteplessDocuments

STANDARD_INPUT = "-"


class Check(ValueRecord):
    """The options of one run; see `proofread`."""

    configurations: Configurations
    given: Sequence[str] = ()
    line: int | None = None
    judge_all: JudgeAll = judge_in_workers

    def paths(self, names: Sequence[str]) -> Report:
        reports = []
        if STANDARD_INPUT in names:
            here = self.configurations.of(Path())
            reports.append(self.documents([read_standard_input(here.macros())], here))
        groups: dict[Configuration, dict[Path, set[Path]]] = {}
        for path in (Path(name) for name in names if name != STANDARD_INPUT):
            for file in files_of(path):
                configuration = self.configurations.of(file.parent)
                files = groups.setdefault(configuration, {}).setdefault(path, set())
                if not configuration.excludes(file):
                    files.add(file)
        for configuration, group in groups.items():
            wanted = set[Path]().union(*group.values())
            named = [path for path, files in group.items() if files]
            reports.append(self.documents(read_paths(named, configuration.macros, wanted.__contains__), configuration))
        return Report([f for report in reports for f in report.findings], [n for r in reports for n in r.notices])

    def documents(self, documents: Iterable[list[Element]], configuration: Configuration) -> Report:
        stepless = SteplessDocuments()
        given = [*configuration.given, *(Premise(configuration.expanded(latex), "--given") for latex in self.given)]
        report = proofread(
            map(stepless.watch, documents),
            given,
            line=self.line,
            primes_transpose=configuration.prime_transposes,
            judge_all=self.judge_all,
        )
        if self.line is None:
            report = Report(report.findings, [*report.notices, *stepless.notes(report)])
        # An excluded file is still read for its macros and context, if another one includes it.
        places = {finding.step.source.path for finding in report.findings} | {n.path for n in report.notices}
        excluded = {place for place in places if configuration.excludes(Path(place))}
        return Report(
            [finding for finding in report.findings if finding.step.source.path not in excluded],
            [notice for notice in report.notices if notice.path not in excluded],
        )


def files_of(path: Path) -> list[Path]:
    """A folder with no documents stands for itself, so that reading it gives the error."""
    return (list(documents_in(path)) if os.path.isdir(path) else []) or [path]
