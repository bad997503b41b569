"""`symsml.proofread` and `symsml.proofread_text`: from documents to the status of each step."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from symsml.formats.files import read_text
from symsml.formats.macros import Macros
from symsml.proofreading import findings
from symsml.proofreading.run import judge_in_workers
from symsml.reports.attention import Attention
from symsml.reports.json_report import report_json
from symsml.reports.text_report import notice_text, report_text
from symsml.workspace.checks import Check
from symsml.workspace.configuration import Configuration
from symsml.workspace.discovery import Configurations

if TYPE_CHECKING:
    from concurrent.futures import Executor


class Record(dict[str, Any]):
    """An object of the JSON report, whose keys are also attributes."""

    def __getattr__(self, key: str) -> Any:
        if key not in self:
            raise AttributeError(f"there is no key {key!r}; the keys are {', '.join(self)}")
        return self[key]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


class Report:
    """The `steps`, `summary` and `notices` of the JSON report. It prints as `symsml check` does."""

    def __init__(self, found: findings.Report) -> None:
        self._found = found
        parts = json.loads(report_json(found, Attention()), object_hook=Record)
        self.steps: list[Record] = parts.steps
        self.summary: Counter[str] = Counter(parts.summary)
        self.notices: list[Record] = parts.notices

    def __repr__(self) -> str:
        return "\n".join([*map(notice_text, self._found.notices), report_text(self._found, Attention())])

    def _repr_html_(self) -> str:
        from symsml.reports.html_report import fragment_html

        return fragment_html(self._found, Attention())


def proofread(*paths: str | os.PathLike[str], given: Iterable[str] = (), executor: Executor | None = None) -> Report:
    """Check the documents in these files and folders, each under its nearest configuration.

    `given` holds in every document. The files are read here, and the steps are checked on the `executor`, if any.
    A given or a configuration that can't be read raises `ReadError`; a file that can't gives a fatal notice.
    """
    if not paths:
        raise TypeError("proofread takes at least one file or folder")
    # Joined to the working folder, "-" is a file like any other and not standard input.
    return Report(_check(given, executor).paths([os.path.join(os.curdir, path) for path in paths]))


def proofread_text(
    text: str,
    format: Literal["markdown", "latex"] = "markdown",
    given: Iterable[str] = (),
    executor: Executor | None = None,
) -> Report:
    """Check one document that is in no file. No configuration is read, and nothing that the text includes."""
    if not isinstance(text, str):
        raise TypeError(f"the text must be a string, not {type(text).__name__}; for a file, use symsml.proofread")
    if format not in ("markdown", "latex"):
        raise ValueError(f"the format must be 'markdown' or 'latex', not {format!r}")
    elements = read_text("<text>", text, Macros(), is_latex=format == "latex")
    return Report(_check(given, executor).documents([elements], Configuration()))


def _check(given: Iterable[str], executor: Executor | None) -> Check:
    givens = [given] if isinstance(given, str) else list(given)
    return Check(Configurations(), givens, judge_all=partial(judge_in_workers, executor=executor))
