"""From documents to a report."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from symsml.documents.findings import ALARMS, Finding, Judgement, Premise, Report, Status, Step
from symsml.documents.judging import judge
from symsml.documents.planning import plan
from symsml.documents.questions import Question, Task
from symsml.documents.statements import given_facts
from symsml.formats.elements import Element, Notice
from symsml.formats.tokens import origin, tokenize
from symsml.syntax.parser import parse
from symsml.workers import Failure, run_all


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
    for latex in given:
        parse(latex)
    premises = [*configured, *(Premise(latex, "--given") for latex in given)]
    facts = [fact for premise in premises for fact in given_facts(tokenize(premise.latex), premise.origin)]
    report = Report()
    reported: set[tuple[str, int | None]] = set()
    wanted: list[Task] = []
    for elements in documents:
        planned = plan(elements, facts)
        report.notices += [notice for notice in planned if isinstance(notice, Notice)]
        # A file that two documents include is reported with the first.
        tasks = [task for task in planned if isinstance(task, Task) and _place(task.step) not in reported]
        reported.update(_place(task.step) for task in tasks)
        wanted += [task for task in tasks if line is None or _touches(task.step, line)]
    asked = (work for task in wanted for work in (task.work, *task.proof) if isinstance(work, Question))
    questions = list(dict.fromkeys(asked))
    judged: dict[Question, Judgement] = {}
    for judgement, question in zip(run_all(judge, questions, jobs, _unjudged), questions, strict=True):
        judged[question] = judgement
        if progress:
            progress(len(judged), len(questions))
    report.findings += [_finding(task, judged) for task in wanted]
    return report


def _unjudged(question: Question, failure: Failure) -> Judgement:
    return Judgement(Status.UNKNOWN, str(failure))


def _place(step: Step) -> tuple[str, int | None]:
    return step.source.path, step.source.cell


def _touches(step: Step, line: int) -> bool:
    return step.source.locate(step.start)[0] <= line <= step.source.locate(step.end - 1)[0]


def _finding(task: Task, judged: dict[Question, Judgement]) -> Finding:
    judgement = task.work if isinstance(task.work, Judgement) else judged[task.work]
    if task.proof and judgement.status in (Status.ASSUMED, Status.UNKNOWN):
        *steps, comparison = (judged[question] for question in task.proof)
        # After a slip in the proof, it is the proof's end that is wrong.
        if comparison.status in ALARMS and comparison.hints and not any(step.status in ALARMS for step in steps):
            judgement = replace(comparison, status=Status.SUSPECT, message="differs from what its proof arrives at")
    if judgement.offset is None:
        return Finding(task.step, judgement)
    return Finding(
        task.step, judgement, max(task.step.start, min(origin(task.tokens, judgement.offset).start, task.step.end - 1))
    )
