"""SARIF 2.1.0, which code-scanning services and some editors read."""

import json
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from symsml.formats.elements import Notice
from symsml.proofreading.findings import Finding, Report, Status
from symsml.reports.attention import Attention
from symsml.reports.locations import NotebookLayout, Region, from_working_folder
from symsml.reports.text_report import MEANINGS, cell_prefix, explanation

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_REGION = ("startLine", "startColumn", "endLine", "endColumn")
_ADVICE = {
    Status.PROVED: "There is nothing to do, but see that the conditions in the message are ones that you mean.",
    Status.TESTED: "Split the step into smaller ones, or state the fact that it uses in a 'symsml: given' comment.",
    Status.ASSUMED: "It was not checked. See that the text does not mean it as a claim.",
    Status.CONDITIONAL: "If you mean the hypothesis in the message, state it in the text or a 'symsml: given' comment.",
    Status.SUSPECT: "Compare the step with the repair in the message. If it is right as it stands, state what it "
    "relies on in a 'symsml: given' comment.",
    Status.REFUTED: "Correct the step; the message gives a counterexample or the reason. If it is false on purpose, "
    "put a 'symsml: skip' comment before the formula.",
    Status.UNKNOWN: "The message says what is missing. A 'symsml: given' comment can declare a shape or a hypothesis.",
    Status.UNREAD: "Check the LaTeX at the place in the message, and that each macro is defined.",
}


def report_sarif(report: Report, attention: Attention) -> str:
    rules = [_rule(status) for status in Status]
    invocation = {
        "executionSuccessful": not any(notice.fatal for notice in report.notices),
        "toolExecutionNotifications": [_notification(notice) for notice in report.notices],
    }
    run = {
        "tool": {"driver": {"name": "symsml", "version": version("symsml"), "rules": rules}},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": list(_results(attention.shown(report), attention)),
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=1)


def _rule(status: Status) -> dict[str, object]:
    return {
        "id": status.value,
        "shortDescription": {"text": MEANINGS[status]},
        "fullDescription": {"text": f"A step of a derivation with the status '{status}'. {MEANINGS[status]}."},
        "help": {"text": _ADVICE[status]},
    }


def _results(findings: Sequence[Finding], attention: Attention) -> Iterator[dict[str, object]]:
    """A fingerprint comes from the step's text, so that an alert stays the same one when its line moves."""
    paths = {finding.step.source.path for finding in findings if finding.step.source.cell}
    layouts = {
        path: NotebookLayout(Path(path).read_text("utf-8-sig", "replace")) for path in filter(os.path.isfile, paths)
    }
    seen: Counter[tuple[str, str]] = Counter()
    for finding in findings:
        step, judgement, source = finding.step, finding.judgement, finding.step.source
        (first, start), (last, end) = source.locate(step.start), source.locate(step.end - 1)
        region = Region(first, start, last, end + 1)
        if source.cell:
            # A notebook on standard input has no file to point into.
            region = (
                layouts[source.path].region(source.cell, first, last) if source.path in layouts else Region(1, 1, 1, 1)
            )
        digest = sha256(ascii(source.text[step.start : step.end].split()).encode()).hexdigest()[:16]
        seen[source.path, digest] += 1
        yield {
            "ruleId": judgement.status.value,
            "level": attention.level(finding),
            "message": _message(cell_prefix(source.cell, source.locate(step.sign)[0]) + explanation(judgement)),
            "locations": [_location(source.path, dict(zip(_REGION, region, strict=True)))],
            "properties": {"code": judgement.code},
            "partialFingerprints": {"primaryLocationLineHash": f"{digest}:{seen[source.path, digest]}"},
        }


def _notification(notice: Notice) -> dict[str, object]:
    return {
        "level": notice.level,
        "message": _message(cell_prefix(notice.cell, notice.line) + notice.message),
        "locations": [_location(notice.path, {"startLine": notice.line} if notice.line and not notice.cell else None)],
    }


def _message(text: str) -> dict[str, str]:
    """In SARIF, {0} is a placeholder and [a](b) a link."""
    return {"text": text.replace("{", "{{").replace("}", "}}").replace("](", "] (")}


def _location(name: str, region: dict[str, int] | None) -> dict[str, object]:
    path = from_working_folder(name)
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, **({"region": region} if region else {})}}
