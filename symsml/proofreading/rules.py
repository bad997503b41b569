"""The one table that turns evidence into a status. The first rule that applies gives it, with its `code`."""

from collections.abc import Callable
from typing import NamedTuple

from symsml.checking import Hint
from symsml.discourse.caveats import Caveat
from symsml.discourse.facts import Fact, Kind
from symsml.discourse.roles import Role
from symsml.errors import Code
from symsml.inference.evidence import Use
from symsml.names.occurrences import free_letters, has_moment
from symsml.proofreading.findings import Status
from symsml.proofreading.slips.copying import (
    escaped_variable,
    miscopied_equation,
    miscopied_term,
    passing_change,
    unbound_index,
)
from symsml.proofreading.slips.identities import (
    has_rival_meaning,
    has_same_symbols,
    is_calculation,
    is_rewriting,
    is_wrong_solution,
)
from symsml.proofreading.slips.licences import SIGNS
from symsml.proofreading.slips.repairs import Repairs
from symsml.proofreading.trials.attempts import Attempt, Form
from symsml.proofreading.trials.inquiry import Inquiry
from symsml.syntax.tree import Command, Operator, Unread
from symsml.syntax.vocabulary import MOMENTS, TRANSPOSES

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
    used: tuple[Fact, ...] = ()  # what it takes from the document, if it has no attempt


class Rule(NamedTuple):
    code: str
    status: Status
    applies: Callable[[Inquiry, Repairs], Ruling | None]


def _doubted_default(case: Inquiry, attempt: Attempt) -> str:
    """What the attempt takes for granted though the document puts it in doubt."""
    claim, premises = case.obligation.claim, [fact.statement for fact in attempt.facts if fact.kind is not Kind.TRAIT]
    for default in case.obligation.doubted:
        is_used = default.is_used_by(claim, premises, fails=attempt is not case.holding) and default.formula != claim
        if is_used and (default.formula is None or case.fails_alone(default.formula)):
            return default.text
    return ""


def _needs_default(case: Inquiry, _: Repairs) -> Ruling | None:
    """A claim that holds, but by a default that the document puts in doubt."""
    default = _doubted_default(case, case.holding) if case.holding and case.obligation.role.is_claim else ""
    return Ruling(f"it holds if {default}, but the text may say otherwise", case.holding) if default else None


def _own_meaning(case: Inquiry, repairs: Repairs) -> Ruling | None:
    """A step that fails, but by a default that the document puts in doubt."""
    attempt = case.failure or case.attempts[0]
    default = _doubted_default(case, attempt) if attempt.fails or attempt.is_ill_shaped else ""
    # If a sign mends it in a way that needs no such default, then the sign is wrong in either meaning.
    mended = [hint.repaired for hint in (repairs.slips if default else ()) if hint.mistake in SIGNS and hint.repaired]
    if any(not any(each.is_used_by(tree, [], fails=False) for each in case.obligation.doubted) for tree in mended):
        return None
    return Ruling(f"it can be checked only if {default}, and the text may say otherwise") if default else None


def _other_variant(case: Inquiry, _: Repairs) -> Ruling | None:
    """A second result for one left side, after words such as "with the other loss"."""
    obligation = case.obligation
    is_second = any(fact.kind is Kind.RESULT and fact.left == obligation.left for fact in obligation.facts)
    is_defined = case.failure and any(fact.kind is Kind.DEFINITION for fact in case.failure.facts)
    applies = is_second and is_defined and Caveat.VARIANT in obligation.caveats and obligation.role is not Role.LINK
    return Ruling("it fails with the earlier formulas, which the words may have replaced") if applies else None


def _hidden_slip(_: Inquiry, repairs: Repairs) -> Ruling | None:
    found = repairs.hidden_slip
    return Ruling("this step holds only because the wrong term vanishes", found[0], (found[1],)) if found else None


def _proved(case: Inquiry, repairs: Repairs) -> Ruling | None:
    return _tested(case, repairs) if case.holding and case.holding.is_proved else None


def _tested(case: Inquiry, _: Repairs) -> Ruling | None:
    holding = case.holding
    return Ruling(holding.result.reason, holding) if holding and not _doubted_default(case, holding) else None


def _no_claim(case: Inquiry, _: Repairs) -> Ruling | None:
    role = case.obligation.role
    return None if role.is_claim else Ruling(ROLE_MESSAGES[role], code=role.value)


def _restated_with_slip(case: Inquiry, repairs: Repairs) -> Ruling | None:
    """A long definition that is the one of an earlier section, but for the sign of a term."""
    return _near_miss(case, repairs) if case.obligation.role is Role.DEFINITION else None


def _repeats(case: Inquiry, _: Repairs) -> Ruling | None:
    repeated = case.contexts.repeated
    return Ruling("repeats an earlier line", used=(repeated[-1],)) if repeated and not case.is_closed else None


def _readings_disagree(case: Inquiry, _: Repairs) -> Ruling | None:
    attempt = next((each for each in case.attempts if each.result.some_reading_holds), None)
    return Ruling(attempt.result.reason, attempt, needs=attempt.result.given) if attempt else None


def _other_convention(case: Inquiry, _: Repairs) -> Ruling | None:
    return Ruling(f"it holds if {case.convention}") if case.convention else None


def _needs_constants(case: Inquiry, _: Repairs) -> Ruling | None:
    attempt = case.with_constants
    if attempt is None or attempt.reading is None:
        return None
    names = ", ".join(attempt.reading.open_symbols)
    return Ruling(f"it holds if nothing is random in {names}", attempt, needs=rf"{names} \text{{ constant}}")


def _needs_hypothesis(case: Inquiry, repairs: Repairs) -> Ruling | None:
    if case.failure and (independence := case.failure.result.given):
        return Ruling(f"it holds if {independence}", case.failure, needs=independence)
    hint = repairs.condition
    return Ruling(hint.text, repairs.attempt, repairs.hints, r" \text{ and } ".join(hint.given)) if hint else None


def _closed(case: Inquiry, repairs: Repairs) -> Ruling | None:
    """Wrong arithmetic in a display, with nothing taken from the text and no decimals that may have been rounded."""
    failure, obligation = case.failure, case.obligation
    if failure is None or not is_calculation(case) or failure.is_guessed or has_rival_meaning(obligation.claim):
        return None
    is_stated = all(fact.explicit for fact in failure.facts)
    is_stated &= not free_letters(obligation.claim).difference(*[fact.letters for fact in failure.facts])
    is_exact = obligation.display and obligation.sign not in (r"\equiv", r"\approx")
    return Ruling(FAILS, failure, repairs.hints) if is_stated and is_exact else None


def _false_identity(case: Inquiry, repairs: Repairs) -> Ruling | None:
    """A rewriting that fails, where nothing was inferred and the prose never speaks of its symbols."""
    obligation, failure = case.obligation, case.failure
    is_claim = obligation.is_equation and (obligation.role is Role.LINK or case.differentiates)
    if not is_claim or failure is None or failure.approach.form is not Form.AS_WRITTEN or not is_rewriting(case):
        return None
    declared = {text for fact in obligation.facts if fact.explicit for text in fact.letters}
    doubts = (
        failure.assumptions or failure.result.assumptions or failure.is_guessed,
        has_rival_meaning(obligation.claim),
        any(use is Use.DISCUSSED and name not in declared for name, use in obligation.environment.uses),
        not all(fact.explicit or fact.parameters for fact in failure.facts),
        Caveat.UNREAD_WORDS in obligation.caveats,
    )
    return None if any(doubts) else Ruling(FAILS, failure, repairs.hints)


def _declared_clash(case: Inquiry, repairs: Repairs) -> Ruling | None:
    """A link of a chain whose sides do not fit the shapes that `given` comments declare."""
    first = case.attempts[0]
    is_declared = bool(first.facts) and all(fact.explicit for fact in first.facts) and not first.assumptions
    is_clash = first.is_ill_shaped and not case.failure and case.obligation.role is Role.LINK
    return Ruling(first.result.reason, first, repairs.hints) if is_declared and is_clash else None


def _wrong_number(case: Inquiry, repairs: Repairs) -> Ruling | None:
    """Wrong arithmetic with values from the text, unless the step may give a quantity a new value."""
    if case.failure is None or not is_calculation(case):
        return None
    uses_text = any(fact.kind is not Kind.DECLARATION and not fact.explicit for fact in case.failure.facts)
    is_new_value = uses_text and case.obligation.role is not Role.LINK and not case.differentiates
    return None if is_new_value else Ruling(FAILS, case.failure, repairs.hints)


def _near_miss(case: Inquiry, repairs: Repairs) -> Ruling | None:
    """A step that fails, and that one small edit would mend."""
    is_miss = repairs.slips and repairs.attempt and not repairs.attempt.is_ill_shaped
    return (
        Ruling(FAILS, repairs.attempt, repairs.slips)
        if is_miss and Caveat.HELD_FIXED not in case.obligation.caveats
        else None
    )


def _shape_clash(case: Inquiry, repairs: Repairs) -> Ruling | None:
    """Arrays of numbers clash; or no shapes fit, and a transpose or another order mends the step."""
    if case.failure or Caveat.SHAPES in case.obligation.caveats:
        return None
    claim = case.obligation.claim
    has_binomial = any(isinstance(node, Command) and node.name == "binom" for node in claim.walk())  # or a column
    if case.attempts[0].is_ill_shaped and not has_binomial and not claim.names - {*TRANSPOSES}:
        return Ruling(case.attempts[0].result.reason, case.attempts[0])
    return Ruling("the shapes of its symbols do not fit", repairs.attempt, repairs.slips) if repairs.slips else None


def _same_symbols(case: Inquiry, repairs: Repairs) -> Ruling | None:
    """A rewriting that fails, by whatever edit. The first link of a chain may be a new fact, so it needs more."""
    obligation = case.obligation
    is_named_bound = Caveat.UNIVERSAL in obligation.caveats and not obligation.has_densities
    if not is_rewriting(case) or not (obligation.is_equation or is_named_bound):
        return None
    if obligation.role is Role.RESTATEMENT:
        is_claim = obligation.display and Caveat.UNREAD_WORDS not in obligation.caveats and obligation.claim.size >= 12
    else:
        left = obligation.left
        is_moment = isinstance(left, Operator) and left.name in MOMENTS and left.sub is None
        # Words that were not read, or the equation before, may be what makes it true.
        has_words = Caveat.UNREAD_WORDS in obligation.caveats and Caveat.UNIVERSAL not in obligation.caveats
        has_context = has_words or any(fact.recent for fact in obligation.facts)
        stands_alone = len(free_letters(left)) > 1 and not has_moment(left) and not has_context
        is_claim = (
            obligation.role is Role.LINK or case.differentiates or (obligation.display and (is_moment or stands_alone))
        )
    return Ruling(FAILS, case.failure, repairs.hints) if is_claim else None


def _wrong_solution(case: Inquiry, repairs: Repairs) -> Ruling | None:
    message = "this does not solve the equation before it"
    return Ruling(message, case.failure, repairs.hints) if is_wrong_solution(case) else None


def _unbound_index(case: Inquiry, _: Repairs) -> Ruling | None:
    hint = unbound_index(case.obligation) if case.obligation.display else None
    return Ruling("the terms of a sum or a product lack its index", hints=(hint,)) if hint else None


def _escaped_variable(case: Inquiry, _: Repairs) -> Ruling | None:
    hint = escaped_variable(case.obligation) if case.obligation.display and case.obligation.is_equation else None
    return Ruling("the variable of an integral is left in its value", hints=(hint,)) if hint else None


def _carried_term(case: Inquiry, _: Repairs) -> Ruling | None:
    hint = miscopied_term(case.obligation)
    return Ruling("a part is copied from the left side with one change", hints=(hint,)) if hint else None


def _miscopied(case: Inquiry, _: Repairs) -> Ruling | None:
    hint = miscopied_equation(case)
    used = case.substitution.used if hint else ()
    return Ruling("an earlier equation is put in with one change", hints=(hint,), used=used) if hint else None


def _next_line(case: Inquiry, _: Repairs) -> Ruling | None:
    hint = passing_change(case.obligation)
    return Ruling("a part is changed here, and is as before in the next line", hints=(hint,)) if hint else None


def _unread_part(case: Inquiry, _: Repairs) -> Ruling | None:
    part = next((node for node in case.obligation.claim.walk() if isinstance(node, Unread)), None)
    return Ruling(part.problem, code="unknown-command" if part.command else "unread-part") if part else None


def _fails_as_read(case: Inquiry, _: Repairs) -> Ruling | None:
    """With an opaque part on one side alone, the failure says nothing, and the obstacle is the better message."""
    failure = case.failure
    if failure is None or case.undecided or (failure.has_unmatched_part and case.attempts[0].obstacle is not None):
        return None
    message = "it fails as read, but the document may say more about its symbols"
    # A failed identity must not be offered as a fact to assume.
    return Ruling(message, failure, needs="" if has_same_symbols(case) else case.difference)


def _undecided(case: Inquiry, _: Repairs) -> Ruling:
    stop, attempt = case.obstacle, case.undecided or case.attempts[0]
    if stop.code is Code.ILL_SHAPED:
        return Ruling(f"{stop.reason}: declare them in a `given` comment", attempt, code=Code.MISSING_SHAPE)
    code = Code.NO_PROOF if stop.code in (Code.TESTED, Code.COUNTEREXAMPLE) else stop.code
    return Ruling(stop.reason, attempt, needs=stop.given or case.difference, code=code)


RULES = (
    Rule("needs-default", Status.CONDITIONAL, _needs_default),
    Rule("hidden-slip", Status.SUSPECT, _hidden_slip),
    Rule("proved", Status.PROVED, _proved),
    Rule("tested", Status.TESTED, _tested),
    Rule("unbound-index", Status.SUSPECT, _unbound_index),
    Rule("near-miss", Status.SUSPECT, _restated_with_slip),
    Rule("", Status.ASSUMED, _no_claim),
    Rule("repeats", Status.ASSUMED, _repeats),
    Rule("readings-disagree", Status.CONDITIONAL, _readings_disagree),
    Rule("other-convention", Status.CONDITIONAL, _other_convention),
    Rule("needs-constants", Status.CONDITIONAL, _needs_constants),
    Rule("needs-hypothesis", Status.CONDITIONAL, _needs_hypothesis),
    Rule("own-meaning", Status.UNKNOWN, _own_meaning),
    Rule("own-meaning", Status.UNKNOWN, _other_variant),
    Rule("closed", Status.REFUTED, _closed),
    Rule("false-identity", Status.REFUTED, _false_identity),
    Rule("ill-shaped", Status.REFUTED, _declared_clash),
    Rule("wrong-number", Status.SUSPECT, _wrong_number),
    Rule("near-miss", Status.SUSPECT, _near_miss),
    Rule("shape-clash", Status.SUSPECT, _shape_clash),
    Rule("same-symbols", Status.SUSPECT, _same_symbols),
    Rule("wrong-solution", Status.SUSPECT, _wrong_solution),
    Rule("next-line", Status.SUSPECT, _next_line),
    Rule("carried-term", Status.SUSPECT, _carried_term),
    Rule("miscopied", Status.SUSPECT, _miscopied),
    Rule("escaped-variable", Status.SUSPECT, _escaped_variable),
    Rule("unread-part", Status.UNKNOWN, _unread_part),
    Rule("fails-as-read", Status.UNKNOWN, _fails_as_read),
    Rule("", Status.UNKNOWN, _undecided),
)
