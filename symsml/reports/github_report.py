"""GitHub's workflow commands, which annotate a pull request."""

from symsml.proofreading.findings import Report
from symsml.reports.attention import Attention
from symsml.reports.locations import from_working_folder
from symsml.reports.terminal import printable
from symsml.reports.text_report import caret_of, cell_prefix, explanation, summary

_DATA = str.maketrans({"%": "%25", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})


def report_github(report: Report, attention: Attention) -> str:
    """The lines of a notebook's cell are not those of its file, so they go into the message."""
    rows = []
    for notice in report.notices:
        place = {"line": notice.line} if notice.line and not notice.cell else {}
        message = cell_prefix(notice.cell, notice.line) + notice.message
        rows.append(_command("notice" if notice.note else notice.level, notice.path, place, "symsml", message))
    for finding in attention.shown(report):
        source, judgement = finding.step.source, finding.judgement
        line, column = source.locate(caret_of(finding))
        level = attention.level(finding).replace("note", "notice")
        place = {} if source.cell else {"line": line, "col": column}
        message = cell_prefix(source.cell, line) + explanation(judgement)
        rows.append(_command(level, source.path, place, f"symsml: {judgement.status}", message))
    return "\n".join([*rows, summary(report)])


def _command(level: str, path: str, place: dict[str, int], title: str, message: str) -> str:
    properties = {"file": from_working_folder(path).as_posix(), **place, "title": title}
    listed = ",".join(f"{key}={printable(str(value)).translate(_PROPERTY)}" for key, value in properties.items())
    return f"::{level} {listed}::{printable(message).translate(_DATA)}"
