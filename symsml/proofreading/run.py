"""From documents to a report."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from symsml.discourse.planning import plan
from symsml.errors import Code
from symsml.formats.elements import Element
from symsml.proofreading.document import Document
from symsml.proofreading.findings import Excerpt, Judgement, Premise, Report, Status
from symsml.proofreading.judging import judge
from symsml.proofreading.obligations import Obligation
from symsml.syntax.parser import parse
from symsml.workers import Failure, run_all

if TYPE_CHECKING:
    from concurrent.futures import Executor

JudgeAll = Callable[[Sequence[Obligation]], Iterable[Judgement]]


def judge_in_workers(
    obligations: Sequence[Obligation],
    jobs: int = 1,
    progress: Callable[[int, int], None] | None = None,
    executor: Executor | None = None,
) -> Iterator[Judgement]:
    """The judgements in order. A crash costs one step. `progress` is told how many are done, and of how many."""
    for done, judgement in enumerate(run_all(judge, obligations, jobs, unjudged, executor=executor), 1):
        if progress:
            progress(done, len(obligations))
        yield judgement


def unjudged(_: Obligation, failure: Failure) -> Judgement:
    """The judgement of a step whose check crashed or was stopped."""
    return Judgement(Status.UNKNOWN, Code.INTERNAL_ERROR, str(failure))


def proofread(
    documents: Iterable[list[Element]],
    given: Sequence[Premise] = (),
    *,
    line: int | None = None,
    primes_transpose: bool = False,
    judge_all: JudgeAll = judge_in_workers,
) -> Report:
    """Judge every step, or only those that touch this line. A given that can't be read raises `ReadError`."""
    trees = [(parse(premise.latex), premise.origin) for premise in given]
    report = Report()
    reported: set[tuple[str, int | None]] = set()
    runs: list[tuple[Document, list[int], list[int]]] = []
    for elements in documents:
        document = Document(plan(elements, trees, primes_transpose=primes_transpose))
        report.notices += document.plan.notices
        # A file that two documents include is reported with the first.
        own = [number for number, step in enumerate(document.excerpts) if _file(step) not in reported]
        reported.update(_file(document.excerpts[number]) for number in own)
        wanted = [number for number in own if line is None or _touches(document.excerpts[number], line)]
        runs.append((document, wanted, document.needed_for(wanted)))
    judged: dict[Obligation, Judgement] = {}

    def judge_new(obligations: Iterable[Obligation]) -> None:
        new = [each for each in dict.fromkeys(obligations) if each not in judged]
        judged.update(zip(new, judge_all(new) if new else (), strict=True))

    judge_new(each for document, _, needed in runs for each in document.obligations(needed))
    bridges = [document.bridges(needed, judged) for document, _, needed in runs]
    judge_new(each for found in bridges for each in found.values())
    for (document, wanted, needed), found in zip(runs, bridges, strict=True):
        findings = document.findings(needed, judged, found)
        report.findings += [
            findings[number] for number in sorted(wanted, key=lambda each: document.plan.steps[each].place)
        ]
    return report


def _file(step: Excerpt) -> tuple[str, int | None]:
    return step.source.path, step.source.cell


def _touches(step: Excerpt, line: int) -> bool:
    return step.source.locate(step.start)[0] <= line <= step.source.locate(step.end - 1)[0]
