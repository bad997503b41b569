"""From an obligation to a judgement."""

from collections.abc import Sequence
from dataclasses import replace

from symsml.checking import Hint, Result, check
from symsml.checking.quick import smallest_failure
from symsml.proofreading.findings import ALARMS, Change, Judgement, Status
from symsml.proofreading.obligations import Obligation
from symsml.proofreading.rules import RULES, Ruling
from symsml.proofreading.slips.identities import is_doubtful
from symsml.proofreading.slips.repairs import Repairs
from symsml.proofreading.trials.inquiry import Inquiry
from symsml.syntax.printing import printed
from symsml.syntax.tree import Syntax, Unread
from symsml.terms import Assumption


def judge(obligation: Obligation) -> Judgement:
    case = Inquiry(obligation)
    repairs = Repairs(case)
    rule, ruling = next((rule, ruling) for rule in RULES if (ruling := rule.applies(case, repairs)))
    commands = [node.command for node in obligation.claim.walk() if isinstance(node, Unread) and node.command]
    judgement = Judgement(
        rule.status,
        str(ruling.code or rule.code),
        ruling.message,
        needs=ruling.needs,
        unknown_commands=tuple(dict.fromkeys(commands)),
        fails=case.holding is None and case.failure is not None and not case.failure.is_guessed,
        is_doubtful=case.holding is None and is_doubtful(case),
    )
    return _with_attempt(judgement, ruling, obligation)


def judge_claim(claim: Syntax | str, given: Sequence[Syntax | str]) -> Judgement:
    """One claim, checked as `symsml.check` does it."""
    result = check(claim, given)
    judgement = Judgement(Status(result.verdict.value), result.code.value, result.reason, needs=result.given)
    return _with_hints(_with_result(judgement, result), result.hints)


def _with_attempt(judgement: Judgement, ruling: Ruling, obligation: Obligation) -> Judgement:
    judgement = _with_hints(judgement, ruling.hints, obligation)
    attempt = ruling.attempt
    if attempt is None:
        return replace(judgement, used=tuple(map(obligation.facts.index, ruling.used)))
    result = attempt.result
    if judgement.status in (*ALARMS, Status.CONDITIONAL) and attempt.fails and attempt.problem:
        shrunk = smallest_failure(attempt.problem)
        result = replace(shrunk, assumptions=result.assumptions) if shrunk.counterexample else result
    judgement = _with_result(judgement, result)
    guesses = [Assumption(f"{text} is a symbol", "undefined-command") for text in obligation.undefined_symbols]
    inferred = (*guesses, *attempt.assumptions, *judgement.assumptions)
    used = tuple(place for place, fact in enumerate(obligation.facts) if fact in attempt.facts)
    return replace(judgement, assumptions=tuple(dict.fromkeys(inferred)), used=used)


def _with_result(judgement: Judgement, result: Result) -> Judgement:
    return replace(
        judgement,
        reading=result.reading,
        conditions=result.conditions,
        counterexample=str(result.counterexample or ""),
        assumptions=result.assumptions,
    )


def _with_hints(judgement: Judgement, hints: Sequence[Hint], obligation: Obligation | None = None) -> Judgement:
    """The judgement with the text of every hint, and with the first that is an edit as its repair."""
    judgement = replace(judgement, hints=tuple(hint.text for hint in hints))
    repair = next((hint for hint in hints if hint.kind != "hypothesis"), None)
    if repair is None:
        return judgement
    changes = _changes(repair, obligation) if obligation else ()
    return replace(judgement, repair=repair.claim, repair_title=repair.text, changes=changes)


def _changes(hint: Hint, obligation: Obligation) -> tuple[Change, ...]:
    """What the repair does to the text of the sides. Nothing, if it changes a part that the author did not write so."""
    sides = [{id(node) for node in side.walk()} for side in (obligation.left, obligation.right)]
    changes = []
    for old, new in hint.changes:
        side = next((number for number in (1, 0) if id(old) in sides[number]), None)
        if side is None or old.source != obligation.texts[side]:
            return ()
        changes.append(Change(side, old.span.start, old.span.end, printed(new)))
    return tuple(changes)
