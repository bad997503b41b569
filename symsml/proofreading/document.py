"""One document's steps, and how the status of each bears on the others."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from operator import attrgetter

from symsml.discourse.caveats import Caveat
from symsml.discourse.facts import Kind
from symsml.discourse.planning import Plan, Step
from symsml.discourse.respellings import RULES as CONVENTIONS
from symsml.discourse.roles import Role
from symsml.formats.tokens import origin
from symsml.inference.evidence import SymbolTable
from symsml.proofreading.findings import ALARMS, CONFIRMED, Excerpt, Finding, Judgement, Premise, Status
from symsml.proofreading.fixes import fixes
from symsml.proofreading.obligations import Obligation, obligation_of
from symsml.proofreading.rules import ROLE_MESSAGES
from symsml.syntax.printing import printed
from symsml.syntax.tree import Unread
from symsml.terms import Assumption

Judged = Mapping[Obligation, Judgement]
_OUT_OF_FOCUS = Judgement(Status.UNKNOWN, "internal-error", "this step was not planned")


class Document:
    """`work` holds each step's obligation, or its judgement if it needs no check."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.table = plan, SymbolTable(plan.sections, plan.indexing, plan.discussed)
        self.work = [
            self._work(step) if plan.focus(number) else _OUT_OF_FOCUS for number, step in enumerate(plan.steps)
        ]
        self.excerpts = list(map(_excerpt, plan.steps))

    def _work(self, step: Step) -> Obligation | Judgement:
        if not step.role.is_claim and not step.is_checked:
            return Judgement(Status.ASSUMED, step.role.value, ROLE_MESSAGES[step.role])
        if step.statement is None:
            return Judgement(Status.UNREAD, "unread", step.passage.problem)
        if obligation := obligation_of(step, self.table):
            return obligation
        left, right = step.sides
        error = left.error or right.error
        missing = f"nothing stands {'after' if left.text else 'before'} {step.statement.signs[step.index]}"
        return Judgement(Status.UNREAD, "unread", error.problem if error else missing)

    def obligations(self, numbers: Sequence[int]) -> Iterator[Obligation]:
        return (work for number in numbers if isinstance(work := self.work[number], Obligation))

    def needed_for(self, numbers: Sequence[int]) -> list[int]:
        """These steps, with their neighbours and with all on which they may rest."""
        needed = dict.fromkeys(
            each for number in numbers for each in range(max(0, number - 1), min(number + 2, len(self.work)))
        )
        pending = list(needed)
        for number in pending:
            fresh = [
                each for entry in self.plan.steps[number].entries for each in entry.origin.steps if each not in needed
            ]
            needed |= dict.fromkeys(fresh)
            pending += fresh
        return sorted(needed)

    def bridges(self, numbers: Sequence[int], judged: Judged) -> dict[int, Obligation]:
        """For each `a = b = c` in which neither link is confirmed and one fails, the claim a = c, by its first link."""
        found = {}
        for number in set(numbers) & {each - 1 for each in numbers}:
            first, second = self.plan.steps[number : number + 2]
            works = self.work[number : number + 2]
            if all(isinstance(work, Obligation) and work.is_equation and work.display for work in works):
                judgements = [self._judgement(each, judged) for each in (number, number + 1)]
                are_open = all(each.status in (Status.UNKNOWN, *ALARMS) for each in judgements)
                if first.sides[1] is second.sides[0] and are_open and all(each.fails for each in judgements):
                    bridge = obligation_of(
                        replace(
                            first, entries=sorted({*first.entries, *second.entries}, key=lambda entry: entry.order)
                        ),
                        self.table,
                        second,
                    )
                    if bridge and bridge.left != bridge.right:
                        found[number] = replace(bridge, role=Role.LINK, is_probe=True)
        return dict(sorted(found.items()))

    def _judgement(self, number: int, judged: Judged) -> Judgement:
        work = self.work[number]
        return work if isinstance(work, Judgement) else judged[work]

    def findings(self, numbers: Sequence[int], judged: Judged, bridges: Mapping[int, Obligation]) -> dict[int, Finding]:
        own = {number: self._judgement(number, judged) for number in numbers}
        for number, bridge in bridges.items():
            if judged[bridge].status is Status.PROVED:
                self._blame_middle(own, number)
        final: dict[int, Judgement] = {}
        # A theorem rests on its proof, which comes after it.
        for number in sorted(numbers, key=lambda each: self.plan.steps[each].role is Role.GOAL):
            final[number] = self._in_light_of_premises(number, own, final)
        return {number: self._finding(number, final[number]) for number in numbers}

    def _blame_middle(self, own: dict[int, Judgement], number: int) -> None:
        """In `a = b = c`, both links fail and a = c holds. So b is wrong, and that is said once."""
        first, second = own[number], own[number + 1]
        is_explained = any(Caveat.INEXACT in step.caveats for step in self.plan.steps[number : number + 2])
        sides = [side.tree for side in (*self.plan.steps[number].sides, self.plan.steps[number + 1].sides[1])]
        before, middle, after = (tree.names if tree else frozenset() for tree in sides)
        is_explained |= not middle <= before | after  # The text may say what its own symbols are.
        if first.status not in ALARMS and (is_explained or first.code == "follows-slip"):
            return
        if first.status not in ALARMS:
            message = "the right side differs from both its neighbours, which are equal"
            own[number] = replace(first, status=Status.SUSPECT, code="bridge", message=message, needs="")
        message = f"it holds if the slip on line {_line(self.excerpts[number])} is mended"
        own[number + 1] = Judgement(Status.CONDITIONAL, "follows-slip", message, is_doubtful=second.is_doubtful)

    def _premises(self, number: int, judgement: Judgement) -> list[int]:
        """The earlier steps that state what the judgement uses, and those that have since restated it."""
        entries = self.plan.steps[number].entries
        used = [entries[place] for place in judgement.used]
        names = {entry.fact.subjects: entry.order for entry in used if entry.fact.kind is Kind.DEFINITION}
        later = [e for e in entries if e.fact.kind is Kind.DEFINITION and e.order > names.get(e.fact.subjects, e.order)]
        chain = set(self.plan.steps[number].chain)
        return sorted({each for entry in (*used, *later) for each in entry.origin.steps} - chain - {number})

    def _in_light_of_premises(self, number: int, own: dict[int, Judgement], final: dict[int, Judgement]) -> Judgement:
        """What follows from a slip is neither proved nor a slip of its own. Nothing proves its own restatement."""
        judgement = own[number]
        premises = {each: final.get(each) or own[each] for each in self._premises(number, judgement) if each in own}
        wrong = [
            each
            for each, premise in premises.items()
            if premise.status in ALARMS or premise.code in ("follows-slip", "rests-on-slip")
        ]
        doubtful = [each for each, premise in premises.items() if premise.is_doubtful]
        if judgement.code == "repeats":
            claims = [premise for each, premise in premises.items() if self.plan.steps[each].role.is_claim]
            if claims and not wrong and all(premise.status is Status.PROVED for premise in claims):
                return replace(
                    judgement, status=Status.PROVED, code="sums-up", message="it sums up steps that are proved"
                )
            if not wrong:
                origin = self.plan.steps[number].entries[judgement.used[0]].origin
                return replace(judgement, message=f"repeats {origin}")
        is_supported = judgement.status in CONFIRMED or judgement.code == "repeats"
        if (wrong and (is_supported or judgement.code in ("near-miss", "miscopied"))) or (doubtful and is_supported):
            line = _line(self.excerpts[(wrong or doubtful)[0]])
            message = (
                f"it holds if line {line} does" if is_supported else f"it can be judged only once line {line} is mended"
            )
            return Judgement(Status.CONDITIONAL, "rests-on-slip", message, used=judgement.used)
        return judgement

    def _finding(self, number: int, judgement: Judgement) -> Finding:
        step, excerpt = self.plan.steps[number], self.excerpts[number]
        if step.statement is None:
            return Finding(excerpt, judgement)
        used = [step.entries[place] for place in judgement.used]
        premises = tuple(Premise(printed(entry.fact.statement), str(entry.origin)) for entry in used)
        rules = dict.fromkeys(rule for side in step.sides for rule in side.conventions) if judgement.reading else {}
        conventions = tuple(Assumption(CONVENTIONS[rule].text, rule) for rule in rules if CONVENTIONS[rule].text)
        judgement = replace(judgement, premises=premises, assumptions=conventions + judgement.assumptions)
        fault = _fault(step, excerpt) if judgement.code in ("unread", "unread-part", "unknown-command") else None
        rests_on = tuple(self.excerpts[each] for each in self._premises(number, judgement))
        return Finding(excerpt, judgement, fault, rests_on, fixes(step, judgement))


def _line(excerpt: Excerpt) -> int:
    return excerpt.source.locate(excerpt.sign)[0]


def _fault(step: Step, excerpt: Excerpt) -> int | None:
    for side in step.sides:
        parts = [node.span.start for node in (side.tree.walk() if side.tree else ()) if isinstance(node, Unread)]
        positions = [side.error.position] if side.error else parts
        if positions:
            return max(excerpt.start, min(origin(side.tokens, positions[0]).start, excerpt.end - 1))
    return None


def _excerpt(step: Step) -> Excerpt:
    formula = step.passage.formula
    if step.statement is None:
        return Excerpt(formula.source, formula.start, formula.start, formula.start + 1, formula.display)
    (left, right), relation = step.sides, step.statement.chain.relations[step.index]
    tokens = (*(left.tokens if left.source is formula.source else ()), relation, *right.tokens)
    start, end = min(map(attrgetter("start"), tokens)), max(map(attrgetter("end"), tokens))
    return Excerpt(formula.source, start, relation.start, end, formula.display, left.text, relation.text, right.text)
