"""Tells a slip from a step that was never a claim, and from context that was missed."""

from collections.abc import Sequence
from typing import NamedTuple

from symsml.checking import Hint
from symsml.documents.attempts import Attempt
from symsml.documents.findings import Status
from symsml.documents.interpretation import INFERRED, parsed
from symsml.documents.nodes import MOMENTS, counters
from symsml.documents.questions import Question, Role
from symsml.documents.scope import Kind
from symsml.documents.symbols import definable, free_names, names
from symsml.documents.tokens import tokenize
from symsml.notation import parse
from symsml.notation.syntax import Operator

_CONSTANTS = {"I", "\\mathbf I", "e", "d", "\\pi"}
_ZEROS = {"0", "\\mathbf{0}", "\\boldsymbol{0}", "\\bm{0}", "\\vec{0}"}
# These letters seldom name a symmetric matrix, unless the text says so.
_UNLIKELY = {f"{name} = {name}^\\top" for letter in "ABWX" for name in (letter, f"\\mathbf{{{letter}}}")}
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
    left, right = (free_names(tokenize(side)) - _CONSTANTS for side in (question.left, question.right))
    numeric = names(tokenize(question.claim)) <= {"\\pi"}
    vanishes = not numeric and not _ZEROS.isdisjoint((question.left, question.right, question.sides[0]))
    lopsided = question.role is Role.OPENING and not numeric and (left != right or question.relation != "=")
    names_only = question.role is Role.OPENING and all(definable(tokenize(s)) for s in (question.left, question.right))
    if question.is_aside or names_only or (lopsided and not (question.display and left)):
        return Blame(Status.ASSUMED, _EQUATION, first)
    # The smallest form that fails is the cheapest to diagnose in full.
    smallest = min(failures, key=lambda each: (not each.result.counterexample, len(each.form.claim)))
    leeway = -1 if vanishes else int(question.role is Role.LINK or question.differentiates)
    blames = [_repaired(failure, leeway if failure is smallest else -1, question) for failure in failures]
    found = min(blames, key=lambda each: [Status.CONDITIONAL, Status.SUSPECT, Status.UNKNOWN].index(each.status))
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
        and not (first.dropped or question.properties or vanishes)
        and _same_atoms(first.interpretation.claim)
    )
    is_claim = question.role is Role.LINK or question.differentiates
    message = _FAILS if first.result.counterexample else first.result.reason
    hints = found.hints
    is_sure = question.settled and first.interpretation.is_explicit and not first.guessed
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


def _unmatched(failure: Attempt) -> tuple[set[str], set[str]]:
    """The symbols that each side has and the other lacks, once definitions are unfolded."""
    meanings = {
        f.subjects[0].name: {use.name for use in f.mentions} for f in failure.interpretation.facts if ":=" in f.latex
    }
    sides = []
    for side in parse(failure.form.claim).children[:2]:
        found = set(free_names(tokenize(failure.form.claim[slice(*side.span)])))
        for _ in meanings:
            found = found.union(*(meanings.get(name, ()) for name in found))
        sides.append(found - meanings.keys() - _CONSTANTS - set("ijk") - counters(parse(failure.form.claim)))
    return sides[0] - sides[1], sides[1] - sides[0]


def _repaired(failure: Attempt, leeway: int, question: Question) -> Blame:
    """Only signs are tried, unless at most `leeway` symbols are unmatched.

    A wrong sign, exponent or constant is likelier than a hypothesis left unsaid; a missing transpose is not.
    """
    left, right = _unmatched(failure)
    related = not (left and right) or any(fact.kind is not Kind.DEFINITION for fact in failure.interpretation.facts)
    if not failure.result.counterexample or not (related or failure.form.varying):
        return Blame(Status.UNKNOWN, _UNEXPLAINED, failure)
    hints = failure.hints(thorough=len(left | right) <= leeway and _same_atoms(failure.interpretation.claim))
    slips = [hint for hint in hints if hint.kind in ("typo", "edit") and not _is_tautology(hint.claim, failure)]
    condition = next((hint for hint in hints if hint.kind == "hypothesis"), None)
    unlikely = condition and condition.given[-1] in _UNLIKELY and "symmetr" not in question.properties
    if condition and not any(hint.kind == "typo" or unlikely for hint in slips):
        return Blame(Status.CONDITIONAL, condition.text, failure, hints)
    return Blame(Status.SUSPECT, _FAILS, failure, hints) if slips else Blame(Status.UNKNOWN, _UNEXPLAINED, failure)


def _is_tautology(claim: str, failure: Attempt) -> bool:
    """`g_1 = g_2` is no slip for `g_1 = g_1`, nor a new definition for the old one."""
    sides = set(parse(claim).children[:2])
    return len(sides) == 1 or any(sides == set(tree.children[:2]) for tree in parsed(failure.interpretation.given))


def _same_atoms(claim: str) -> bool:
    left, right, *_ = parse(claim).children
    return not any(name.startswith("\\mathrm{u") for name in left.names ^ right.names)
