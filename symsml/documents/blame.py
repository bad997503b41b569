"""Tells a slip from a step that was never a claim, and from context that was missed."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from symsml.checking import Hint
from symsml.documents.attempts import Attempt
from symsml.documents.excuses import allows_difference, has_other_terms, is_conventional, lacks_context
from symsml.documents.findings import Status
from symsml.documents.interpretation import INFERRED
from symsml.documents.nodes import MOMENTS, signed_terms
from symsml.documents.questions import Question, Role
from symsml.documents.symbols import CONSTANTS, ZEROS, definable, free_names, names_in
from symsml.formats.tokens import tokenize
from symsml.syntax.parser import parse
from symsml.syntax.tree import Operator

# These letters seldom name a symmetric matrix, unless the text says so.
_UNLIKELY = {f"{name} = {name}^\\top" for letter in "ABWX" for name in (letter, f"\\mathbf{{{letter}}}")}
_JOINT = r"^[pqP].*(\||\\mid|,)"  # the rules for such densities are known only in part
_GUESS = r"wrong (symbol|index|accent)|missing factor (?!2|\\frac\{1\}\{2)"
_EQUATION = "no identity, so read as a hypothesis or an equation to solve"
_UNEXPLAINED = "fails as read, but the document may say more about its symbols"
_FAILS = "this step does not hold"


class Blame(NamedTuple):
    status: Status
    message: str
    failure: Attempt
    hints: tuple[Hint, ...] = ()


def blame(question: Question, failures: Sequence[Attempt]) -> Blame:
    """The status of a step, given those of its forms that fail."""
    first = failures[0]
    left, right = (free_names(side) - CONSTANTS for side in (question.left, question.right))
    is_loose = allows_difference(question, first)
    numeric = names_in(question.claim) <= {"\\pi"} and not is_loose
    vanishes = not numeric and not ZEROS.isdisjoint((question.left, question.right, question.sides[0]))
    lopsided = question.role is Role.OPENING and not numeric and (left != right or question.relation != "=")
    names_only = question.role is Role.OPENING and all(definable(tokenize(s)) for s in (question.left, question.right))
    if question.is_aside or names_only or (lopsided and not (question.display and left)):
        return Blame(Status.ASSUMED, _EQUATION, first)
    if lacks_context(question, first):
        return Blame(Status.ASSUMED if question.role is Role.RESTATEMENT else Status.UNKNOWN, _UNEXPLAINED, first)
    # The smallest form that fails is the cheapest to diagnose in full.
    smallest = min(failures, key=_unpromising)
    is_claim = question.role is Role.LINK or question.differentiates
    leeway = -1 if vanishes or is_loose or (lopsided and question.is_bound) else int(is_claim)
    others = [
        each for each in failures if each is not smallest and (each is first or each.interpretation.has_same_atoms)
    ]
    blames = (_repaired(failure, leeway if failure is smallest else -1, question) for failure in (smallest, *others))
    found = next(
        (each for each in blames if each.status is not Status.UNKNOWN), Blame(Status.UNKNOWN, _UNEXPLAINED, first)
    )
    if found.status is not Status.SUSPECT:
        if vanishes or lopsided:
            return Blame(Status.ASSUMED, _EQUATION, first)
        if question.role is Role.RESTATEMENT:
            return Blame(Status.ASSUMED, "differs from the earlier definition, so read as a new one", first)
    # Only the step as it stands can be blamed with no repair. A rounded decimal must fail too.
    if found.status is Status.CONDITIONAL or first.form.premises:
        return found
    if not first.result.counterexample and any(each.origin == INFERRED for each in first.interpretation.premises):
        clash = f"with the shapes that were inferred, it is {first.result.reason}"
        return found if found.status is Status.SUSPECT else Blame(Status.UNKNOWN, clash, first)
    # Two spellings of one quantity have the same symbols; a hypothesis or a substitution seldom has.
    rewrites = (
        question.relation == "="
        and left == right != set()
        and not (first.dropped or question.properties or vanishes or is_loose)
        and first.interpretation.has_same_atoms
        and not has_other_terms(question, first)
        and not any(re.search(_JOINT, meaning) for _, meaning in first.interpretation.atoms)
    )
    message = _FAILS if first.result.counterexample else first.result.reason
    hints = found.hints
    is_sure = question.settled and first.interpretation.is_explicit and not first.guessed
    is_sure = is_sure and not is_conventional(question, first)
    if is_sure and ((numeric and question.display) or (rewrites and is_claim)):
        return Blame(Status.REFUTED, message, first, hints)
    stands_alone = question.display and len(left) > 1 and (not question.equation or _is_moment(first))
    if found.status is Status.UNKNOWN and (numeric or (rewrites and (is_claim or stands_alone))):
        return Blame(Status.SUSPECT, message, first, hints)
    return found


def _is_moment(failure: Attempt) -> bool:
    """A lone mean or variance on the left is being worked out, not solved for."""
    left = parse(failure.interpretation.claim).children[0]
    return isinstance(left, Operator) and left.name in MOMENTS


def _unpromising(failure: Attempt) -> tuple[bool, int, int]:
    return not failure.result.counterexample, sum(map(len, failure.interpretation.unmatched)), len(failure.form.claim)


def _repaired(failure: Attempt, leeway: int, question: Question) -> Blame:
    """Only signs are tried, unless at most `leeway` symbols are unmatched, and no fact may be out of date."""
    interpretation = failure.interpretation
    left, right = interpretation.unmatched
    if not failure.result.counterexample:
        return Blame(Status.UNKNOWN, _UNEXPLAINED, failure)
    is_derived = question.differentiates and any(":=" in fact.latex for fact in interpretation.facts)
    unmatched = right if is_derived else left | right  # a derivative loses symbols
    is_current = not failure.form.has_values and not any(fact.inherited for fact in interpretation.facts)
    thorough = len(unmatched) <= leeway and interpretation.has_same_atoms and is_current
    hints, slips = failure.hints(thorough=thorough), failure.slips(thorough=thorough)
    # Another symbol or factor repairs many a step that only lacks context.
    if len(left | right) > leeway or failure.form.cites_lines or any(":=" in fact.latex for fact in failure.dropped):
        slips = [slip for slip in slips if not re.match(_GUESS, slip.text)]
    slips = [slip for slip in slips if _unbolded(slip.claim) != _unbolded(interpretation.claim)]
    slips = [slip for slip in slips if not _is_licence(slip, question)]
    condition = next((hint for hint in hints if hint.kind == "hypothesis"), None)
    if condition and not any(_is_likelier(slip, condition, question) for slip in slips):
        return Blame(Status.CONDITIONAL, condition.text, failure, hints)
    return Blame(Status.SUSPECT, _FAILS, failure, hints) if slips else Blame(Status.UNKNOWN, _UNEXPLAINED, failure)


def _is_licence(slip: Hint, question: Question) -> bool:
    """A sign or factor of a whole side is dropped in a chain that equals 0, and changed in a new definition.

    A repair that is only tested may be the symmetry of some function.
    """
    is_free = question.role is Role.RESTATEMENT or not ZEROS.isdisjoint(question.sides)
    if is_free and re.match(r"(missing|extra) (minus sign|factor \S+) on the right", slip.text):
        return len(signed_terms(parse(question.right))) == 1
    return question.role is Role.OPENING and not question.differentiates and "not proved" in slip.text


def _unbolded(claim: str) -> str:
    return re.sub(r"\\(mathbf|boldsymbol|bm|pmb)|[{} ]", "", claim)


def _is_likelier(slip: Hint, condition: Hint, question: Question) -> bool:
    """A wrong sign, exponent or constant is likelier than a hypothesis left unsaid; a missing transpose is not."""
    is_far_fetched = re.search(r"mean zero|sum to 0", condition.text) or re.search(
        r"factor (\d|\\frac\{1\}\{2)", slip.text
    )
    if is_far_fetched and "right side" in slip.text:
        return True
    return slip.kind == "typo" or (condition.given[-1] in _UNLIKELY and "symmetr" not in question.properties)
