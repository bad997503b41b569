"""Gives a step its status. A failure raises an alarm only as far as the step is surely a claim."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from symsml.checking import Hint, Result, Verdict, check
from symsml.documents.allowances import other_readings
from symsml.documents.arrays import with_listed_vectors
from symsml.documents.attempts import Attempt
from symsml.documents.blame import blame
from symsml.documents.contexts import best_attempt
from symsml.documents.densities import by_probability_rules
from symsml.documents.findings import ALARMS, Judgement, Premise, Status
from symsml.documents.forms import ROUNDED, Form
from symsml.documents.loosening import exact_forms, is_loose, with_named_constants
from symsml.documents.narrowing import narrowed
from symsml.documents.ordering import UnsureOrder
from symsml.documents.questions import Question, Role
from symsml.documents.respelling import with_counted_sums, with_evaluations
from symsml.documents.results import worked_out
from symsml.documents.scope import Kind
from symsml.documents.solving import DECIMAL, solution
from symsml.documents.symbols import names_in
from symsml.documents.transposes import with_one_more_transpose
from symsml.errors import ReadError, Undecided
from symsml.syntax.parser import parse

_RELATIONS = {"\\equiv": "=", "=:": ":="}
_ONE_DIGIT = r"-?0?\.0*[1-9]"  # so rough a result may be a lost zero
_LONG_CLAIM = 400
_NO_CLAIM = Judgement(Status.ASSUMED, "a definition, a hypothesis or an equation to solve")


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
    repeated = [fact for fact in question.facts if _same_statement(fact.latex, question.claim)]
    equation = question.equation if not repeated else None
    question = replace(question, facts=tuple(f for f in question.facts if f not in repeated), equation=equation)
    if stated := next((fact for fact in repeated if fact.kind is not Kind.RESULT), None):
        return Judgement(Status.ASSUMED, f"repeats {stated.origin}")
    attempts: list[Attempt] = []
    obstacles: list[Exception] = []
    for each in _attempts(question, obstacles):
        if each.holds and each.form.cites_lines and _has_wrong_sign(attempts):
            break  # It is wrong, even if it agrees with an earlier line.
        if each.result.verdict is Verdict.PROVED:
            return _reported(each)
        attempts.append(each)
    tested = next((each for each in attempts if each.holds), None)
    failures = [each for each in attempts if each.fails]
    solved = _solved(question)
    if solved and solved.status is Status.PROVED and not (question.may_claim and _has_wrong_sign(failures[:1])):
        return solved
    solved = solved if solved and solved.status in ALARMS else None
    if tested:
        return _reported(tested)
    if repeated:
        return Judgement(Status.ASSUMED, f"repeats {repeated[-1].origin}")
    if failures and not question.is_aside and (allowed := _in_another_reading(question)):
        return allowed
    has_shapes = any(each.result.counterexample for each in failures) or UnsureOrder in map(type, obstacles)
    if not has_shapes and (transposed := _transposed(question)):
        return transposed
    if failures:
        return _blamed(question, failures, solved)
    if not solved and not attempts:
        raise obstacles[0]
    return solved or (_reported(attempts[0]) if question.may_claim else _NO_CLAIM)


def _has_wrong_sign(attempts: list[Attempt]) -> bool:
    return any(each.result.counterexample and each.slips(thorough=False) for each in attempts)


def _attempts(question: Question, obstacles: list[Exception]) -> Iterator[Attempt]:
    """Each form as it stands; then, unless that fails for a reason of its own, with earlier results put in."""
    # What the left side came to before makes a form of its own.
    if question.earlier:
        facts = (f for f in question.facts if f.kind is Kind.GIVEN or not f.latex.startswith(f"{question.left} = "))
        question = replace(question, facts=tuple(facts))
    for form in _forms(question):
        is_closed = False
        for each in _variants(form, question, obstacles):
            is_closed |= each.fails and each.is_transparent and not any(each.interpretation.unmatched)
            yield each
        if not (is_closed or question.is_aside or question.is_bound) and (worked := worked_out(form, question.facts)):
            yield from _variants(worked[0], replace(question, facts=worked[1]), obstacles)


def _forms(question: Question) -> Iterator[Form]:
    """The step as it stands, then as the conventions of documents allow it to be read."""
    relation, right = _RELATIONS.get(question.relation, question.relation), question.right
    starts: list[tuple[str, tuple[Premise, ...]]] = [(question.left, ())]
    if (earlier := question.earlier) and not _same_statement(earlier.latex, right):
        starts.append((earlier.latex, (Premise(f"{question.left} = {earlier.latex}", earlier.origin),)))
    for left, premises in starts:
        with suppress(*(Undecided, ReadError) if premises else ()):
            if relation == "\\propto" or is_loose(f"{left} {right}"):
                for form in exact_forms(left, relation, right, question.sides[0], of_parameters=question.is_likelihood):
                    yield replace(form, premises=premises + form.premises)
                continue
            claim = with_evaluations(f"{left} {relation} {right}", question.sides)
            yield with_listed_vectors(Form(claim, premises, has_values=bool(premises) and not names_in(left)))
            if counted := with_counted_sums(Form(claim, premises), question.last_count):
                yield counted
            if relation == "=" and DECIMAL.search(right) and not re.fullmatch(_ONE_DIGIT, right):
                yield Form(f"{left} \\approx {right}", (*premises, ROUNDED))


def _variants(form: Form, question: Question, obstacles: list[Exception]) -> Iterator[Attempt]:
    """If the whole form is not settled, the part in which its sides differ may be, or the rules of probability."""
    for make in (lambda whole: whole, narrowed, by_probability_rules):
        try:
            if variant := make(form):
                hard = question.may_claim and question.display and variant is form and len(form.premises) < 2
                each = best_attempt(variant, question, search=hard)
                yield each
                # A long failure is diagnosed sooner in the part that differs.
                if each.fails and each.is_transparent and (variant is not form or len(form.claim) < _LONG_CLAIM):
                    return
        except (ReadError, Undecided) as stop:
            obstacles.append(stop)
        if question.is_aside:
            return


def _blamed(question: Question, failures: list[Attempt], solved: Judgement | None) -> Judgement:
    status, message, failure, hints = blame(question, failures)
    if status not in (*ALARMS, Status.CONDITIONAL):
        return solved or Judgement(status, message, premises=_premises(failure) if status is Status.UNKNOWN else ())
    confirmed = failure._replace(result=failure.confirmed())
    message = failure.interpretation.restored(message)
    return replace(_reported(confirmed if confirmed.fails else failure, hints), status=status, message=message)


def _in_another_reading(question: Question) -> Judgement | None:
    for form, condition in other_readings(question):
        with suppress(ReadError, Undecided):
            if best_attempt(form, question).result.verdict is Verdict.PROVED:
                return Judgement(Status.CONDITIONAL, f"it holds if {condition}")
    return None


def _transposed(question: Question) -> Judgement | None:
    """The alarm for a step that no shapes fit, if one more transpose proves it."""
    for right, hint in with_one_more_transpose(question):
        repaired = replace(question, right=right, display=False, role=Role.LINK)
        with suppress(ReadError, Undecided):
            for form in _forms(repaired):
                if (each := best_attempt(form, repaired)).result.verdict is Verdict.PROVED:
                    message = "the shapes of its symbols do not fit"
                    return Judgement(
                        Status.SUSPECT, message, premises=_premises(each), hints=(hint,), repair=repaired.claim
                    )
    return None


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
    judgement, restored = _judgement(each.result, _premises(each), hints), each.interpretation.restored
    hinted, needed = (tuple(map(restored, texts)) for texts in (judgement.hints, judgement.conditions))
    return replace(judgement, hints=hinted, conditions=needed, repair=restored(judgement.repair))


def _judgement(result: Result, premises: tuple[Premise, ...], hints: Sequence[Hint]) -> Judgement:
    return Judgement(
        Status(result.verdict.value),
        result.reason or result.verdict.value,
        result.reading,
        premises,
        result.conditions,
        str(result.counterexample or ""),
        tuple(hint.text for hint in hints),
        repair=next((hint.claim for hint in hints if hint.kind != "hypothesis"), ""),
    )
