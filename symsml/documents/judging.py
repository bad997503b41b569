"""Gives a step its status. A failure raises an alarm only as far as the step is surely a claim."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from symsml.checking import Result, Verdict, check
from symsml.documents.attempts import Attempt, attempt
from symsml.documents.blame import blame, is_slip
from symsml.documents.findings import Judgement, Premise, Status
from symsml.documents.interpretation import parsed
from symsml.documents.questions import Question, Role
from symsml.documents.scope import Fact, Kind
from symsml.documents.symbols import names
from symsml.documents.tokens import tokenize
from symsml.errors import ReadError, Undecided
from symsml.notation import parse

_DECIMAL = re.compile(r"\d\.\d")
_LOOSE = re.compile(r"const|(?<![A-Za-z])(?:[Oo]|\\mathcal\{O\}) ?(?:\\left)?\(")
_DEFINITION_LOST = Result(Verdict.UNKNOWN, "a definition that the derivative depends on could not be interpreted")
_RELATIONS = {"\\equiv": "=", "=:": ":="}


def validate(given: Sequence[str]) -> None:
    for latex in given:
        parse(latex)


def judge_claim(claim: str, given: Sequence[str]) -> Judgement:
    return _judgement(check(claim, given))


def judge(question: Question) -> Judgement:
    try:
        parse(question.claim)
        return _judge(question)
    except ReadError as error:
        return Judgement(
            Status.UNREAD, error.problem, offset=error.position if error.source == question.claim else None
        )
    except Undecided as reason:
        return _no_claim(question) or Judgement(Status.UNKNOWN, str(reason))


def _judge(question: Question) -> Judgement:
    facts = [fact for fact in question.facts if fact.kind is Kind.TRAIT or any(parsed([fact.latex]))]
    if question.role is Role.DEFINITION:
        return _solved(question, facts) or Judgement(Status.ASSUMED, "a definition")
    if _LOOSE.search(question.claim) or question.relation == "\\propto":
        raise Undecided("a step that holds only up to a constant or a small term is not checked")
    if question.relation == "\\approx" and not _DECIMAL.search(question.right):
        raise Undecided("an approximation is checked only if it rounds to a decimal")
    if repeated := next((fact for fact in facts if _same_statement(fact.latex, question.claim)), None):
        return Judgement(Status.ASSUMED, f"repeats {repeated.origin}")
    attempts: list[Attempt] = []
    for each, premises in _attempts(question, facts):
        # A name whose definition was left out would be taken as constant.
        if question.differentiates and not (each.complete and len(facts) == len(question.facts)):
            each = each._replace(result=_DEFINITION_LOST)
        if each.holds:
            return _judgement(each.result, (*premises, *each.interpretation.premises))
        attempts += [each] * (not premises)
    if solved := _solved(question, facts):
        return solved
    failure = next((each for each in reversed(attempts) if each.fails), None)
    if failure is None:
        return _no_claim(question) or _judgement(attempts[0].result, attempts[0].interpretation.premises)
    complete = failure.complete and failure is attempts[-1] and len(facts) == len(question.facts)
    status, message = blame(question, failure, complete=complete)
    if status is Status.ASSUMED:
        return Judgement(status, message)
    return replace(_judgement(failure.result, failure.interpretation.premises), status=status, message=message)


def _attempts(question: Question, facts: list[Fact]) -> Iterator[tuple[Attempt, tuple[Premise, ...]]]:
    """Each attempt, with anything that it takes on trust beyond its facts. Hypotheses come in only if needed."""
    relation = _RELATIONS.get(question.relation, question.relation)
    claim = f"{question.left} {relation} {question.right}"
    usual = [fact for fact in facts if fact.kind is not Kind.HYPOTHESIS]
    first, obstacle = None, None
    try:
        first = attempt(claim, usual, question.sides)
        yield first, ()
    except Undecided as stop:
        obstacle = stop
    for fewer in () if first and first.fails else _with_fewer_definitions(question, usual):
        with suppress(Undecided):
            each = attempt(claim, fewer, question.sides)._replace(complete=False)
            obstacle = None
            yield each, ()
    if obstacle:
        raise obstacle
    with suppress(Undecided, ReadError):
        if relation == "=" and _DECIMAL.search(question.right):
            rounded = attempt(f"{question.left} \\approx {question.right}", usual, question.sides)
            yield rounded, (Premise("decimals are rounded", "a convention of documents"),)
        if earlier := question.earlier:
            resumed = attempt(f"{earlier.latex} = {question.right}", usual, question.sides)
            yield resumed, (Premise(f"{question.left} = {earlier.latex}", earlier.origin),)
    with suppress(Undecided, ReadError):
        if usual != facts:
            yield attempt(claim, facts, question.sides), ()


def _with_fewer_definitions(question: Question, facts: list[Fact]) -> Iterator[list[Fact]]:
    """A definition or a law may be beyond symsml, and the algebra may hold whatever the name means."""
    mentioned = names(tokenize(question.claim))
    direct = [f for f in facts if f.kind is not Kind.DEFINITION or f.subjects[0].name in mentioned]
    if direct != facts:
        yield direct
    undefined = [f for f in facts if f.kind is Kind.GIVEN or (f.kind is not Kind.DEFINITION and "\\sim" not in f.latex)]
    if undefined != direct:
        yield undefined


def _solved(question: Question, facts: list[Fact]) -> Judgement | None:
    """The judgement on an equation that follows from the one before it, or is said to and does not."""
    if not (equation := question.equation):
        return None
    usual = [fact for fact in facts if fact.kind is not Kind.HYPOTHESIS and fact.origin != equation.origin]
    with suppress(Undecided, ReadError):
        solution = attempt(f"{equation.latex} \\implies {question.claim}", usual, question.sides)
        premises = (equation, *solution.interpretation.premises)
        if solution.result.verdict is Verdict.PROVED and solution.complete:
            judgement = _judgement(solution.result, premises)
            return replace(judgement, message=f"follows from the equation of {equation.origin}")
        if question.solves and solution.fails and is_slip(solution) and not solution.interpretation.has_atoms:
            judgement = _judgement(solution.result, premises)
            return replace(judgement, status=Status.SUSPECT, message=f"does not follow from {equation.origin}")
    return None


def _no_claim(question: Question) -> Judgement | None:
    if question.role in (Role.DEFINITION, Role.STIPULATION):
        return Judgement(Status.ASSUMED, "a definition, a hypothesis or an equation to solve")
    return None


def _same_statement(first: str, second: str) -> bool:
    return re.sub(r"[ :]|\\,", "", first) == re.sub(r"[ :]|\\,", "", second)


def _judgement(result: Result, premises: tuple[Premise, ...] = ()) -> Judgement:
    return Judgement(
        Status(result.verdict.value),
        result.reason or result.verdict.value,
        result.reading,
        premises,
        result.conditions,
        str(result.counterexample or ""),
        tuple(hint.text for hint in result.hints),
    )
