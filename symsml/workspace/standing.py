"""Which steps of a document have their final status, while others are still to be judged."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symsml.proofreading.document import Document, Judged
from symsml.proofreading.findings import CONFIRMED, Excerpt, Finding, Status
from symsml.proofreading.obligations import Obligation


class Standing(NamedTuple):
    """`findings` are final. The others await the obligations that are `unjudged`, or steps that were `left_out`."""

    findings: dict[int, Finding]
    unjudged: list[Obligation]
    left_out: set[int]
    consulted: list[Obligation]


def standing(document: Document, numbers: Sequence[int], judged: Judged) -> Standing:
    """How far these steps have come. A step is held back until all that could change its status is known."""
    works = {number: work for number in numbers if isinstance(work := document.work[number], Obligation)}
    waiting = {number: work for number, work in works.items() if work not in judged}
    ready = sorted(set(numbers) - waiting.keys())
    bridges = document.bridges(ready, judged)
    waiting |= {number: bridge for number, bridge in bridges.items() if bridge not in judged}
    findings = document.findings(ready, judged, {n: bridge for n, bridge in bridges.items() if n not in waiting})
    places = {excerpt: number for number, excerpt in enumerate(document.excerpts)}
    dependents: dict[int, list[int]] = defaultdict(list)
    for number, finding in findings.items():
        for other in _bearing_on(document, number, finding, places):
            dependents[other].append(number)
    left_out = dependents.keys() - set(numbers)
    unsettled = [*waiting, *left_out]
    for number in unsettled:
        findings.pop(number, None)
        unsettled += dependents.pop(number, ())
    return Standing(findings, list(dict.fromkeys(waiting.values())), left_out, [*works.values(), *bridges.values()])


def _bearing_on(document: Document, number: int, finding: Finding, places: dict[Excerpt, int]) -> Iterator[int]:
    """The steps that this one rests on and, if it may be a slip, its neighbours in the chain, which may share it."""
    yield from (places[excerpt] for excerpt in finding.rests_on)
    if finding.judgement.status not in (*CONFIRMED, Status.ASSUMED):
        yield from (each for each in (number - 1, number + 1) if each in document.plan.steps[number].chain)
