"""The JSON report, version 1. Programs are written against it: keys may be added, never changed or removed."""

import json

from symsml.formats.sources import Source
from symsml.proofreading.findings import Edit, Finding, Judgement, Report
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
    return {
        **_place(step.source, step.sign),
        "start_line": step.source.locate(step.start)[0],
        "end_line": step.source.locate(step.end - 1)[0],
        "display": step.display,
        "left": step.left,
        "relation": step.relation,
        "right": step.right,
        **_judgement(finding.judgement),
        "rests_on": [_place(each.source, each.sign) for each in finding.rests_on],
        "fixes": [{"title": fix.title, "edits": list(map(_edit, fix.edits))} for fix in finding.fixes],
    }


def _place(source: Source, offset: int) -> dict[str, object]:
    line, column = source.locate(offset)
    return {"path": source.path, "cell": source.cell, "line": line, "column": column}


def _edit(edit: Edit) -> dict[str, object]:
    """The end is the first place that is not replaced."""
    line, column = edit.source.locate(edit.end)
    return {**_place(edit.source, edit.start), "end_line": line, "end_column": column, "text": edit.text}


def _judgement(judgement: Judgement) -> dict[str, object]:
    return {
        "status": judgement.status.value,
        "message": judgement.message,
        "reading": judgement.reading or None,
        "given": [premise._asdict() for premise in judgement.premises],
        "conditions": judgement.conditions,
        "counterexample": judgement.counterexample or None,
        "hints": judgement.hints,
        "code": judgement.code,
        "assumptions": [{"text": each.text, "rule": each.rule} for each in judgement.assumptions],
        "needs": judgement.needs or None,
    }
