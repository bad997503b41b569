"""SARIF 2.1.0, which code-scanning services and some editors read."""

import json
import os
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from symsml.documents.findings import Finding, Report, Status
from symsml.formats.elements import Notice
from symsml.reports.attention import Attention
from symsml.reports.text_report import MEANINGS, cell_prefix, explanation

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def report_sarif(report: Report, attention: Attention) -> str:
    rules = [{"id": status.value, "shortDescription": {"text": MEANINGS[status]}} for status in Status]
    invocation = {
        "executionSuccessful": not any(notice.fatal for notice in report.notices),
        "toolExecutionNotifications": [_notification(notice) for notice in report.notices],
    }
    run = {
        "tool": {"driver": {"name": "symsml", "version": version("symsml"), "rules": rules}},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, attention.level(finding)) for finding in attention.shown(report)],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=1)


def _result(finding: Finding, level: str) -> dict[str, object]:
    step, judgement = finding.step, finding.judgement
    (first, start), (last, end) = step.source.locate(step.start), step.source.locate(step.end - 1)
    region = {"startLine": first, "startColumn": start, "endLine": last, "endColumn": end + 1}
    return {
        "ruleId": judgement.status.value,
        "level": level,
        "message": _message(cell_prefix(step.source.cell, step.source.locate(step.sign)[0]) + explanation(judgement)),
        "locations": [_location(step.source.path, None if step.source.cell else region)],
    }


def _notification(notice: Notice) -> dict[str, object]:
    return {
        "level": "error" if notice.fatal else "warning",
        "message": _message(cell_prefix(notice.cell, notice.line) + notice.message),
        "locations": [_location(notice.path, {"startLine": notice.line} if notice.line and not notice.cell else None)],
    }


def _message(text: str) -> dict[str, str]:
    """In SARIF, {0} is a placeholder and [a](b) a link."""
    return {"text": text.replace("{", "{{").replace("}", "}}").replace("](", "] (")}


def _location(name: str, region: dict[str, int] | None) -> dict[str, object]:
    path = Path(os.path.abspath(name))
    inside = path.is_relative_to(Path.cwd())
    uri = quote(os.fsencode(path.relative_to(Path.cwd()).as_posix())) if inside else path.as_uri()
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, **({"region": region} if region else {})}}
