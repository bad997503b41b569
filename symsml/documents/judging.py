"""Gives a step its status. A failure raises an alarm only as far as the step is surely a claim."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from symsml.checking import Hint, Result, Verdict, check
from symsml.documents.attempts import Attempt
from symsml.documents.blame import blame
from symsml.documents.contexts import best_attempt
from symsml.documents.densities import by_product_rule
from symsml.documents.findings import Judgement, Premise, Status
from symsml.documents.forms import Form
from symsml.documents.loosening import exact_forms, is_loose, with_named_constants
from symsml.documents.narrowing import narrowed
from symsml.documents.questions import Question, Role
from symsml.documents.solving import DECIMAL, solution
from symsml.errors import ReadError, Undecided
from symsml.notation import parse

_RELATIONS = {"\\equiv": "=", "=:": ":="}
_NO_CLAIM = Judgement(Status.ASSUMED, "a definition, a hypothesis or an equation to solve")


def validate(given: Sequence[str]) -> None:
    for latex in given:
        parse(latex)


def judge_claim(claim: str, given: Sequence[str]) -> Judgement:
    result = check(claim, given)
    return _judgement(result, (), result.hints)


def judge(question: Question) -> Judgement:
    try:
        parse(with_named_constants(question.claim))
        return _judge(question)
    except ReadError as error:
        return Judgement(
            Status.UNREAD, error.problem, offset=error.position if error.source == question.claim else None
        )
    except Undecided as reason:
        return Judgement(Status.UNKNOWN, str(reason)) if question.may_claim else _NO_CLAIM


def _judge(question: Question) -> Judgement:
    if question.role is Role.DEFINITION:
        return _solved(question) or Judgement(Status.ASSUMED, "a definition")
    if question.relation == "\\approx" and not DECIMAL.search(question.right):
        raise Undecided("an approximation is checked only if it rounds to a decimal")
    if repeated := next((fact for fact in question.facts if _same_statement(fact.latex, question.claim)), None):
        return Judgement(Status.ASSUMED, f"repeats {repeated.origin}")
    attempts: list[Attempt] = []
    obstacles: list[Exception] = []
    for form in _forms(question):
        for each in _attempts(form, question, obstacles):
            if each.result.verdict is Verdict.PROVED:
                return _reported(each)
            attempts.append(each)
    solved = _solved(question)
    if solved and solved.status is Status.PROVED:
        return solved
    if tested := next((each for each in attempts if each.holds), None):
        return _reported(tested)
    if failures := [each for each in attempts if each.fails]:
        status, message, failure, hints = blame(question, failures)
        if status in (Status.REFUTED, Status.SUSPECT, Status.CONDITIONAL):
            confirmed = failure._replace(result=failure.confirmed())
            message = failure.interpretation.restored(message)
            return replace(_reported(confirmed if confirmed.fails else failure, hints), status=status, message=message)
        return solved or Judgement(status, message, premises=_premises(failure) if status is Status.UNKNOWN else ())
    if not solved and not attempts:
        raise obstacles[0]
    return solved or (_reported(attempts[0]) if question.may_claim else _NO_CLAIM)


def _forms(question: Question) -> Iterator[Form]:
    """The step as it stands, then as the conventions of documents allow it to be read."""
    relation, right = _RELATIONS.get(question.relation, question.relation), question.right
    starts: list[tuple[str, tuple[Premise, ...]]] = [(question.left, ())]
    if (earlier := question.earlier) and not _same_statement(earlier.latex, right):
        starts.append((earlier.latex, (Premise(f"{question.left} = {earlier.latex}", earlier.origin),)))
    for left, premises in starts:
        if relation == "\\propto" or is_loose(f"{left} {right}"):
            with suppress(*(Undecided, ReadError) if premises else ()):
                for form in exact_forms(left, relation, right, question.sides[0]):
                    yield replace(form, premises=premises + form.premises)
            continue
        yield Form(f"{left} {relation} {right}", premises)
        if relation == "=" and DECIMAL.search(right):
            yield Form(
                f"{left} \\approx {right}", (*premises, Premise("decimals are rounded", "a convention of documents"))
            )


def _attempts(form: Form, question: Question, obstacles: list[Exception]) -> Iterator[Attempt]:
    """If the whole form is not settled, the part in which its sides differ may be."""
    is_settled = False
    for make in (lambda whole: whole, narrowed, by_product_rule):
        try:
            if not is_settled and (variant := make(form)):
                hard = question.may_claim and question.display and variant is form
                each = best_attempt(variant, question, search=hard)
                is_settled = question.is_aside or (each.fails and each.is_transparent)
                yield each
        except (ReadError, Undecided) as stop:
            obstacles.append(stop)
            is_settled |= question.is_aside


def _solved(question: Question) -> Judgement | None:
    """The judgement on an equation that follows from the one before it, or seems meant to and does not."""
    if not (found := solution(question)) or not question.equation:
        return None
    derived, is_slip = found
    if derived.result.verdict is Verdict.PROVED:
        return replace(_reported(derived), message=f"follows from the equation of {question.equation.origin}")
    if is_slip:
        message = f"does not follow from {question.equation.origin}"
        return replace(_reported(derived, derived.result.hints), status=Status.SUSPECT, message=message)
    return None


def _same_statement(first: str, second: str) -> bool:
    return re.sub(r"[ :]|\\,", "", first) == re.sub(r"[ :]|\\,", "", second)


def _premises(each: Attempt) -> tuple[Premise, ...]:
    return each.form.premises + each.interpretation.premises


def _reported(each: Attempt, hints: Sequence[Hint] = ()) -> Judgement:
    judgement = _judgement(each.result, _premises(each), hints)
    return replace(judgement, hints=tuple(map(each.interpretation.restored, judgement.hints)))


def _judgement(result: Result, premises: tuple[Premise, ...], hints: Sequence[Hint]) -> Judgement:
    return Judgement(
        Status(result.verdict.value),
        result.reason or result.verdict.value,
        result.reading,
        premises,
        result.conditions,
        str(result.counterexample or ""),
        tuple(hint.text for hint in hints),
    )
