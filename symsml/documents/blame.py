"""Tells a slip from a step that was never a claim, and from context that was missed."""

from symsml.documents.attempts import Attempt
from symsml.documents.findings import Status
from symsml.documents.interpretation import INFERRED
from symsml.documents.questions import Question, Role
from symsml.documents.symbols import names
from symsml.documents.tokens import tokenize
from symsml.notation import parse

_CONSTANTS = {"I", "\\mathbf I", "e", "d", "\\pi"}
_ZEROS = {"0", "\\mathbf{0}", "\\boldsymbol{0}", "\\bm{0}", "\\vec{0}"}
# Nearly any false step has one of these repairs, so they are no sign of a slip.
_SWEEPING_EDITS = ("missing term", "extra term", "extra factor:", "wrong relation", "only one direction")
# These are likelier than a hypothesis left unsaid, which a missing transpose is not.
_TYPING_SLIPS = ("wrong sign", "wrong exponent", "wrong constant")
_EQUATION = Status.ASSUMED, "no identity, so read as a hypothesis or an equation to solve"
_UNEXPLAINED = Status.UNKNOWN, "fails as read, but the document may say more about its symbols"


def blame(question: Question, failure: Attempt, *, complete: bool) -> tuple[Status, str]:
    """The status of a step that fails as it was read. `complete` means that all its context was understood."""
    result, interpretation = failure.result, failure.interpretation
    left, right = (names(tokenize(side)) - _CONSTANTS for side in (question.left, question.right))
    numeric = names(tokenize(question.claim)) <= {"\\pi"}
    vanishes = not _ZEROS.isdisjoint((question.left, question.right, question.sides[0]))
    if question.role is Role.STIPULATION or (vanishes and not numeric):
        return _EQUATION
    if not result.counterexample and any(premise.origin == INFERRED for premise in interpretation.premises):
        return Status.UNKNOWN, f"with the shapes that were inferred, it is {result.reason}"
    lopsided = question.role is Role.OPENING and not numeric and (left != right or question.relation != "=")
    if lopsided and not (question.display and left and right):
        return _EQUATION
    repair = is_slip(failure)
    condition = next((hint for hint in result.hints if len(hint.given) > len(interpretation.given)), None)
    if question.role is Role.RESTATEMENT and not repair:
        return Status.ASSUMED, "differs from the earlier definition, so read as a new one"
    if lopsided and not repair:
        return _EQUATION
    if condition and not (repair and any(hint.text.startswith(_TYPING_SLIPS) for hint in result.hints)):
        return Status.CONDITIONAL, condition.text
    message = "this step does not hold" if result.counterexample else result.reason
    # Two spellings of one quantity have the same symbols; a hypothesis or a substitution seldom has.
    rewrites = (
        question.relation == "="
        and left == right != set()
        and complete
        and not question.qualified
        and _same_atoms(failure)
    )
    is_claim = question.role is Role.LINK or question.differentiates
    is_sure = question.settled and interpretation.is_explicit
    if is_sure and ((numeric and question.display) or (rewrites and is_claim)):
        return Status.REFUTED, message
    stands_alone = question.display and len(left) > 1 and not question.equation
    return (Status.SUSPECT, message) if repair or numeric or (rewrites and (is_claim or stands_alone)) else _UNEXPLAINED


def is_slip(failure: Attempt) -> bool:
    """Whether one small edit repairs the step."""
    if not _same_atoms(failure):
        return False
    edits = (hint for hint in failure.result.hints if len(hint.given) == len(failure.interpretation.given))
    return any(not hint.text.startswith(_SWEEPING_EDITS) and not _is_tautology(hint.claim) for hint in edits)


def _is_tautology(claim: str) -> bool:
    """`g_1 = g_2` is not a slip for `g_1 = g_1`."""
    left, right, *_ = parse(claim).children
    return left == right


def _same_atoms(failure: Attempt) -> bool:
    left, right, *_ = parse(failure.interpretation.claim).children
    return not any(name.startswith("\\mathrm{u") for name in left.names ^ right.names)
