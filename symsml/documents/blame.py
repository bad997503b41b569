"""Tells a slip from a step that was never a claim, and from context that was missed."""

from collections.abc import Sequence
from typing import NamedTuple

from symsml.checking import Hint
from symsml.documents.attempts import Attempt
from symsml.documents.findings import Status
from symsml.documents.interpretation import INFERRED, parsed
from symsml.documents.questions import Question, Role
from symsml.documents.symbols import definable, free_names, names
from symsml.documents.tokens import tokenize
from symsml.notation import parse

_CONSTANTS = {"I", "\\mathbf I", "e", "d", "\\pi"}
_ZEROS = {"0", "\\mathbf{0}", "\\boldsymbol{0}", "\\bm{0}", "\\vec{0}"}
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
    blames = [_repaired(failure, thorough=not vanishes and _is_close(failure)) for failure in failures]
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
        and not (first.dropped or question.qualified or vanishes)
        and _same_atoms(first.interpretation.claim)
    )
    is_claim = question.role is Role.LINK or question.differentiates
    message = _FAILS if first.result.counterexample else first.result.reason
    hints = blames[0].hints
    is_sure = question.settled and first.interpretation.is_explicit and not first.guessed
    if is_sure and ((numeric and question.display) or (rewrites and is_claim)):
        return Blame(Status.REFUTED, message, first, hints)
    stands_alone = question.display and len(left) > 1 and not question.equation
    if found.status is Status.UNKNOWN and (numeric or (rewrites and (is_claim or stands_alone))):
        return Blame(Status.SUSPECT, message, first, hints)
    return found


def _is_close(failure: Attempt) -> bool:
    """Whether the sides have nearly the same symbols, once definitions are unfolded. If not, only signs are tried."""
    meanings = {
        f.subjects[0].name: {use.name for use in f.mentions} for f in failure.interpretation.facts if ":=" in f.latex
    }
    sides = []
    for side in parse(failure.form.claim).children[:2]:
        found = set(free_names(tokenize(failure.form.claim[slice(*side.span)])))
        for _ in meanings:
            found = found.union(*(meanings.get(name, ()) for name in found))
        sides.append(found - meanings.keys() - _CONSTANTS - set("ijk"))
    return len(sides[0] ^ sides[1]) <= (1 if all(sides) else 0)


def _repaired(failure: Attempt, *, thorough: bool) -> Blame:
    """A wrong sign, exponent or constant is likelier than a hypothesis left unsaid; a missing transpose is not."""
    if not failure.result.counterexample:
        return Blame(Status.UNKNOWN, _UNEXPLAINED, failure)
    hints = failure.hints(thorough=thorough and _same_atoms(failure.interpretation.claim))
    slips = [hint for hint in hints if hint.kind in ("typo", "edit") and not _is_tautology(hint.claim, failure)]
    condition = next((hint for hint in hints if hint.kind == "hypothesis"), None)
    if condition and not any(hint.kind == "typo" for hint in slips):
        return Blame(Status.CONDITIONAL, condition.text, failure, hints)
    return Blame(Status.SUSPECT, _FAILS, failure, hints) if slips else Blame(Status.UNKNOWN, _UNEXPLAINED, failure)


def _is_tautology(claim: str, failure: Attempt) -> bool:
    """`g_1 = g_2` is no slip for `g_1 = g_1`, nor a new definition for the old one."""
    sides = set(parse(claim).children[:2])
    return len(sides) == 1 or any(sides == set(tree.children[:2]) for tree in parsed(failure.interpretation.given))


def _same_atoms(claim: str) -> bool:
    left, right, *_ = parse(claim).children
    return not any(name.startswith("\\mathrm{u") for name in left.names ^ right.names)
