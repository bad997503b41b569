"""The JSON report, version 1. Programs are written against it: keys may be added, never changed or removed."""

import json

from symsml.documents.findings import Finding, Judgement, Report
from symsml.reports.attention import Attention


def report_json(report: Report, attention: Attention) -> str:
    """Every step, whatever needs attention."""
    notices = [
        {"path": n.path, "cell": n.cell, "line": n.line, "fatal": n.fatal, "message": n.message} for n in report.notices
    ]
    summary = {status.value: count for status, count in report.counts().items() if count}
    steps = [_step(finding) for finding in report.findings]
    return json.dumps({"version": 1, "summary": summary, "steps": steps, "notices": notices}, indent=1)


def claim_json(claim: str, judgement: Judgement) -> str:
    fields = {"version": 1, "summary": {judgement.status.value: 1}, "claim": claim, **_judgement(judgement)}
    return json.dumps(fields, indent=1)


def _step(finding: Finding) -> dict[str, object]:
    step = finding.step
    line, column = step.source.locate(step.sign)
    return {
        "path": step.source.path,
        "cell": step.source.cell,
        "line": line,
        "column": column,
        "start_line": step.source.locate(step.start)[0],
        "end_line": step.source.locate(step.end - 1)[0],
        "display": step.display,
        "left": step.left,
        "relation": step.relation,
        "right": step.right,
        **_judgement(finding.judgement),
    }


def _judgement(judgement: Judgement) -> dict[str, object]:
    return {
        "status": judgement.status.value,
        "message": judgement.message,
        "reading": judgement.reading or None,
        "given": [premise._asdict() for premise in judgement.premises],
        "conditions": judgement.conditions,
        "counterexample": judgement.counterexample or None,
        "hints": judgement.hints,
    }
