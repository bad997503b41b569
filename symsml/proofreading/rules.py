"""The one table that turns evidence into a status. The first rule that applies gives it, with its `code`."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from symsml.checking import Hint, Verdict
from symsml.discourse.cues import Caveat
from symsml.discourse.facts import Kind
from symsml.discourse.roles import Role
from symsml.errors import Code
from symsml.inference.evidence import Use
from symsml.names.occurrences import free_letters, has_operator, is_zero, size_of
from symsml.proofreading.attempts import Attempt, Form
from symsml.proofreading.findings import Status
from symsml.proofreading.inquiry import Inquiry
from symsml.syntax.tree import Numeral, Operator, Unread, factors, is_name, joined
from symsml.syntax.vocabulary import MOMENTS, OPTIMA

FAILS = "this step does not hold"
ROLE_MESSAGES = {
    Role.DEFINITION: "a definition",
    Role.HYPOTHESIS: "a hypothesis or a range",
    Role.EQUATION: "an equation to solve",
    Role.UPDATE: "an update",
    Role.CASE: "one case of a definition",
    Role.DISOWNED: "the text does not claim it",
    Role.SKIPPED: "skipped by a comment",
}


class Ruling(NamedTuple):
    """Why a rule applies. `attempt` is the one to show, and `needs` a given that would settle the step."""

    message: str
    attempt: Attempt | None = None
    hints: tuple[Hint, ...] = ()
    needs: str = ""
    code: str = ""  # if the rule has several


class Rule(NamedTuple):
    code: str
    status: Status
    applies: Callable[[Inquiry], Ruling | None]


def _hidden_slip(case: Inquiry) -> Ruling | None:
    found = case.hidden_slip
    return Ruling("this step holds only because the wrong term vanishes", found[0], (found[1],)) if found else None


def _proved(case: Inquiry) -> Ruling | None:
    return Ruling(case.holding.result.reason, case.holding) if case.holding and case.holding.is_proved else None


def _tested(case: Inquiry) -> Ruling | None:
    return Ruling(case.holding.result.reason, case.holding) if case.holding else None


def _no_claim(case: Inquiry) -> Ruling | None:
    role = case.obligation.role
    return None if role.is_claim else Ruling(ROLE_MESSAGES[role], code=role.value)


def _repeats(case: Inquiry) -> Ruling | None:
    return Ruling("repeats an earlier line") if case.contexts.repeated and not case.is_closed else None


def _readings_disagree(case: Inquiry) -> Ruling | None:
    attempt = next((each for each in case.attempts if each.result.some_reading_holds), None)
    return Ruling(attempt.result.reason, attempt, needs=attempt.result.given) if attempt else None


def _other_convention(case: Inquiry) -> Ruling | None:
    return Ruling(f"it holds if {case.convention}") if case.convention else None


def _needs_constants(case: Inquiry) -> Ruling | None:
    attempt = case.with_constants
    if attempt is None or attempt.reading is None:
        return None
    names = ", ".join(attempt.reading.open_symbols)
    return Ruling(f"it holds if nothing is random in {names}", attempt, needs=rf"{names} \text{{ constant}}")


def _needs_hypothesis(case: Inquiry) -> Ruling | None:
    hint = case.condition
    return Ruling(hint.text, *case.diagnosis, r" \text{ and } ".join(hint.given)) if hint else None


def _is_arithmetic(case: Inquiry) -> bool:
    """A pair of shapes or the `0 = 1` that ends an argument is no calculation, and the e of `3e-4` may be no number."""
    obligation = case.obligation
    is_bare = all(isinstance(side, Numeral) for side in (obligation.left, obligation.right))
    is_bare &= Caveat.UNREAD_WORDS in obligation.caveats or len(obligation.sides) > 2
    rows = [factors(node) for node in obligation.claim.walk()]
    is_scientific = any(isinstance(a, Numeral) and is_name(b, "e") for row in rows for a, b in pairwise(row))
    return (
        case.is_closed
        and not is_bare
        and not is_scientific
        and obligation.caveats.isdisjoint((Caveat.INEXACT, Caveat.SHAPES))
    )


def _has_rival_meaning(case: Inquiry) -> bool:
    """Authors differ on sign(0), and × between letters may be a cross product."""
    claim = case.obligation.claim
    is_cross = any(joined(node, r"\times") and len(free_letters(node)) > 1 for node in claim.walk())
    return is_cross or has_operator(claim, "sign", "sgn")


def _closed(case: Inquiry) -> Ruling | None:
    failure, obligation = case.failure, case.obligation
    is_sure = (
        failure
        and all(fact.explicit for fact in failure.facts)
        and not free_letters(obligation.claim) - {t for f in failure.facts for t in f.letters}
    )
    if (
        _is_arithmetic(case)
        and is_sure
        and obligation.display
        and obligation.sign not in (r"\equiv", r"\approx")
        and failure
        and not failure.is_guessed
        and not _has_rival_meaning(case)
    ):
        return Ruling(FAILS, failure, case.diagnosis[1])
    return None


def _wrong_number(case: Inquiry) -> Ruling | None:
    is_stale = case.failure is not None and any(
        fact.distant or (fact.kind is not Kind.DECLARATION and not fact.explicit) for fact in case.failure.facts
    )
    is_new_value = case.obligation.role is not Role.LINK and is_stale and not case.differentiates
    return Ruling(FAILS, case.failure, case.diagnosis[1]) if _is_arithmetic(case) and not is_new_value else None


def _is_rewriting(case: Inquiry) -> bool:
    """Whether the step can only be meant as two ways to write one thing."""
    obligation = case.obligation
    sides = (obligation.left, obligation.right)
    are_optima = all(isinstance(side, Operator) and side.name in OPTIMA for side in sides)
    is_excused = not obligation.caveats.isdisjoint((Caveat.INEXACT, Caveat.HELD_FIXED, Caveat.SHAPES))
    is_excused |= Caveat.PROPERTY in obligation.caveats and not case.denies_property
    is_unused = any(
        fact.kind in (Kind.HYPOTHESIS, Kind.RESULT)
        and fact.is_equation
        and case.failure
        and fact not in case.failure.facts
        and not fact.recent
        for fact in obligation.facts
    )
    is_excused |= obligation.role is not Role.LINK and any(
        fact.distant for fact in (case.failure.facts if case.failure else ())
    )
    return case.looks_like_identity and not (
        are_optima or is_excused or is_unused or any(map(is_zero, obligation.sides))
    )


def _false_identity(case: Inquiry) -> Ruling | None:
    obligation, failure = case.obligation, case.failure
    is_claim = obligation.role is Role.LINK or case.differentiates
    if not (is_claim and obligation.is_equation and _is_rewriting(case) and failure and failure.reading):
        return None
    declared = {text for fact in obligation.facts if fact.explicit for text in fact.letters}
    is_discussed = any(use is Use.DISCUSSED and name not in declared for name, use in obligation.environment.uses)
    is_inferred = bool(
        failure.reading.assumptions or failure.result.assumptions or failure.is_guessed or _has_rival_meaning(case)
    )
    is_settled = (
        all(fact.explicit or (fact.kind is Kind.DEFINITION and fact.parameters) for fact in failure.facts)
        and failure.approach.form is Form.AS_WRITTEN
    )
    if is_settled and not is_inferred and not is_discussed and Caveat.UNREAD_WORDS not in obligation.caveats:
        return Ruling(FAILS, failure, case.diagnosis[1])
    return None


def _near_miss(case: Inquiry) -> Ruling | None:
    attempt = case.diagnosis[0]
    if not case.slips or attempt is None or not attempt.fails or Caveat.HELD_FIXED in case.obligation.caveats:
        return None
    return Ruling(FAILS, attempt, tuple(case.slips))


def _shape_clash(case: Inquiry) -> Ruling | None:
    attempt = case.diagnosis[0]
    if case.failure or Caveat.SHAPES in case.obligation.caveats or not case.obligation.display:
        return None
    if case.slips and attempt is not None and attempt.is_ill_shaped:
        return Ruling("the shapes of its symbols do not fit", attempt, tuple(case.slips))
    first = case.attempts[0]
    is_declared = first.is_ill_shaped and first.reading is not None and not first.reading.assumptions
    return Ruling(first.result.reason, first) if is_declared and case.obligation.role is Role.LINK else None


def _declared_clash(case: Inquiry) -> Ruling | None:
    first = case.attempts[0]
    is_explicit = bool(first.facts) and all(fact.explicit for fact in first.facts)
    is_sure = first.is_ill_shaped and is_explicit and first.reading is not None and not first.reading.assumptions
    return (
        Ruling(first.result.reason, first, case.diagnosis[1])
        if is_sure and not case.failure and case.obligation.role is Role.LINK
        else None
    )


def _same_symbols(case: Inquiry) -> Ruling | None:
    obligation = case.obligation
    is_worked_out = isinstance(obligation.left, Operator) and obligation.left.name in MOMENTS
    stands_alone = obligation.display and (
        is_worked_out or (len(free_letters(obligation.left)) > 1 and not any(fact.recent for fact in obligation.facts))
    )
    is_claim = (
        (obligation.role in (Role.LINK, Role.RESTATEMENT) and obligation.display)
        or obligation.role is Role.LINK
        or case.differentiates
        or stands_alone
    )
    is_loose = Caveat.UNREAD_WORDS in obligation.caveats or size_of(obligation.claim) < 12
    if obligation.role is Role.RESTATEMENT and is_loose:
        return None
    if is_claim and _is_rewriting(case) and (obligation.is_equation or Caveat.UNIVERSAL in obligation.caveats):
        return Ruling(FAILS, case.failure, case.diagnosis[1])
    return None


def _wrong_solution(case: Inquiry) -> Ruling | None:
    if not case.is_wrong_solution or Caveat.INEXACT in case.obligation.caveats:
        return None
    return Ruling("this does not solve the equation before it", case.failure, case.diagnosis[1])


def _unread_part(case: Inquiry) -> Ruling | None:
    part = next((node for node in case.obligation.claim.walk() if isinstance(node, Unread)), None)
    return Ruling(part.problem, code="unknown-command" if part.command else "unread-part") if part else None


def _fails_as_read(case: Inquiry) -> Ruling | None:
    if case.failure is None or case.is_open:
        return None
    return Ruling(
        "it fails as read, but the document may say more about its symbols", case.failure, needs=case.difference
    )


def _undecided(case: Inquiry) -> Ruling:
    stop = case.obstacle
    if case.is_open:
        stop = next(
            each.result for each in case.attempts if each.problem and each.result.verdict is not Verdict.REFUTED
        )
    if stop.code is Code.ILL_SHAPED:
        return Ruling(f"{stop.reason}: declare them in a `given` comment", case.attempts[0], code=Code.MISSING_SHAPE)
    code = Code.NO_PROOF if stop.code in (Code.TESTED, Code.COUNTEREXAMPLE) else stop.code
    return Ruling(stop.reason, case.attempts[0], needs=stop.given or case.difference, code=code)


RULES = (
    Rule("hidden-slip", Status.SUSPECT, _hidden_slip),
    Rule("proved", Status.PROVED, _proved),
    Rule("tested", Status.TESTED, _tested),
    Rule("", Status.ASSUMED, _no_claim),
    Rule("repeats", Status.ASSUMED, _repeats),
    Rule("readings-disagree", Status.CONDITIONAL, _readings_disagree),
    Rule("other-convention", Status.CONDITIONAL, _other_convention),
    Rule("needs-constants", Status.CONDITIONAL, _needs_constants),
    Rule("needs-hypothesis", Status.CONDITIONAL, _needs_hypothesis),
    Rule("closed", Status.REFUTED, _closed),
    Rule("false-identity", Status.REFUTED, _false_identity),
    Rule("ill-shaped", Status.REFUTED, _declared_clash),
    Rule("wrong-number", Status.SUSPECT, _wrong_number),
    Rule("near-miss", Status.SUSPECT, _near_miss),
    Rule("shape-clash", Status.SUSPECT, _shape_clash),
    Rule("same-symbols", Status.SUSPECT, _same_symbols),
    Rule("wrong-solution", Status.SUSPECT, _wrong_solution),
    Rule("unread-part", Status.UNKNOWN, _unread_part),
    Rule("fails-as-read", Status.UNKNOWN, _fails_as_read),
    Rule("", Status.UNKNOWN, _undecided),
)
