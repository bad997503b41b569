"""From documents to a report."""

from collections.abc import Iterable, Sequence

from symsml.documents.elements import Element, Notice
from symsml.documents.findings import Finding, Judgement, Report, Step
from symsml.documents.judging import judge, validate
from symsml.documents.planning import Task, plan
from symsml.documents.statements import given_facts
from symsml.documents.tokens import origin, tokenize


def proofread(documents: Iterable[list[Element]], given: Sequence[str] = (), line: int | None = None) -> Report:
    """Judge every step, or only those that touch this line. A given that can't be read raises `ReadError`."""
    validate(given)
    facts = [fact for latex in given for fact in given_facts(tokenize(latex), "--given")]
    report = Report()
    reported: set[tuple[str, int | None]] = set()
    for elements in documents:
        planned = list(plan(elements, facts))
        report.notices += [notice for notice in planned if isinstance(notice, Notice)]
        # A file that two documents include is reported with the first.
        tasks = [task for task in planned if isinstance(task, Task) and _place(task.step) not in reported]
        reported.update(_place(task.step) for task in tasks)
        report.findings += [_finding(task) for task in tasks if line is None or _touches(task.step, line)]
    return report


def _place(step: Step) -> tuple[str, int | None]:
    return step.source.path, step.source.cell


def _touches(step: Step, line: int) -> bool:
    return step.source.locate(step.start)[0] <= line <= step.source.locate(step.end - 1)[0]


def _finding(task: Task) -> Finding:
    judgement = task.work if isinstance(task.work, Judgement) else judge(task.work)
    if judgement.offset is None:
        return Finding(task.step, judgement)
    return Finding(
        task.step, judgement, max(task.step.start, min(origin(task.tokens, judgement.offset).start, task.step.end - 1))
    )
