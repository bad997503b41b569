"""From documents to a report."""

from collections.abc import Callable, Iterable, Sequence

from symsml.documents.elements import Element, Notice
from symsml.documents.findings import Finding, Judgement, Premise, Report, Step
from symsml.documents.judging import validate
from symsml.documents.planning import Task, plan
from symsml.documents.questions import Question
from symsml.documents.statements import given_facts
from symsml.documents.tokens import origin, tokenize
from symsml.documents.workers import judge_all


def proofread(
    documents: Iterable[list[Element]],
    given: Sequence[str] = (),
    line: int | None = None,
    *,
    configured: Sequence[Premise] = (),
    jobs: int = 1,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Judge every step, or only those that touch this line. A given that can't be read raises `ReadError`.

    `progress` is told how many questions are judged, and of how many.
    """
    validate(given)
    premises = [*configured, *(Premise(latex, "--given") for latex in given)]
    facts = [fact for premise in premises for fact in given_facts(tokenize(premise.latex), premise.origin)]
    report = Report()
    reported: set[tuple[str, int | None]] = set()
    wanted: list[Task] = []
    for elements in documents:
        planned = list(plan(elements, facts))
        report.notices += [notice for notice in planned if isinstance(notice, Notice)]
        # A file that two documents include is reported with the first.
        tasks = [task for task in planned if isinstance(task, Task) and _place(task.step) not in reported]
        reported.update(_place(task.step) for task in tasks)
        wanted += [task for task in tasks if line is None or _touches(task.step, line)]
    questions = list(dict.fromkeys(task.work for task in wanted if isinstance(task.work, Question)))
    judged: dict[Question, Judgement] = {}
    for judgement, question in zip(judge_all(questions, jobs), questions, strict=True):
        judged[question] = judgement
        if progress:
            progress(len(judged), len(questions))
    report.findings += [_finding(task, judged) for task in wanted]
    return report


def _place(step: Step) -> tuple[str, int | None]:
    return step.source.path, step.source.cell


def _touches(step: Step, line: int) -> bool:
    return step.source.locate(step.start)[0] <= line <= step.source.locate(step.end - 1)[0]


def _finding(task: Task, judged: dict[Question, Judgement]) -> Finding:
    judgement = task.work if isinstance(task.work, Judgement) else judged[task.work]
    if judgement.offset is None:
        return Finding(task.step, judgement)
    return Finding(
        task.step, judgement, max(task.step.start, min(origin(task.tokens, judgement.offset).start, task.step.end - 1))
    )
