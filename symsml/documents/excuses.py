"""Signs that a step which fails to the letter may be no mistake, where no other reading can be proved."""

import re

from symsml.documents.allowances import with_longer_sum
from symsml.documents.attempts import Attempt
from symsml.documents.nodes import calls, parsed
from symsml.documents.questions import DERIVATIVE, Question
from symsml.documents.scope import Kind
from symsml.documents.symbols import families_in, names_in, recurring, uses_in
from symsml.syntax.tree import Syntax

_OPTIMUM = r"(\\underset\{.*?\}\{?)?\\(min|max|inf|sup)(?![a-z])(?! ?(\\left|\(|\\\{))"
_CONVENTIONAL = r"\\(wide)?hat|\b(sign|sgn)\b|(?<![\\A-Za-z])[a-z] ?\\times ?-?[a-z]|\\equiv ?\d"
_WITH_UNIT = r"[\d.]+ ?(\\,)? ?([A-Za-z]{1,2}|\\mathrm\{\w+\})(\^\d)?"
_CALCULUS = rf"\\int|{DERIVATIVE}"


def lacks_context(question: Question, failure: Attempt) -> bool:
    """Whether it has a unit of measure or the imaginary unit, or solves a recurrence whose start is not known."""
    if not names_in(question.left) and re.fullmatch(_WITH_UNIT, question.right):
        return True
    for fact in failure.interpretation.facts:
        if fact.kind is Kind.DEFINITION and (family := recurring(fact.latex)):
            return not family <= families_in(question.left) & families_in(question.right)
    found = failure.result.counterexample
    return bool(found and "i" in found.values) and not any("i" in use.subscript for use in uses_in(question.claim))


def allows_difference(question: Question, failure: Attempt) -> bool:
    """Whether nothing but a wrong sign can be blamed.

    Between optima, authors drop factors and terms. An unspecified function may have a known integral or derivative.
    """
    sides = question.left, question.right
    is_one_sided = sum(bool(re.search(_CALCULUS, side)) for side in sides) == 1
    is_worked_out = is_one_sided and _chooses_function(failure) and not failure.interpretation.has_atoms
    return question.is_inexact or is_worked_out or all(re.match(_OPTIMUM, side) for side in sides)


def _chooses_function(failure: Attempt) -> bool:
    """The author's function may have properties that the counterexample's lacks."""
    found = failure.result.counterexample
    return found is not None and any(isinstance(value, str) for value in found.values.values())


def has_other_terms(question: Question, failure: Attempt) -> bool:
    """Whether one side alone has the dimension d, or some value of an unspecified function."""
    has_dimension = {"d" in side.names for side in parsed([question.left, question.right])}
    return len(has_dimension) > 1 or (_chooses_function(failure) and _calls(question.left) != _calls(question.right))


def _calls(side: str) -> set[tuple[Syntax, Syntax]]:
    return {call for tree in parsed([side]) for node in tree.walk() for call in calls(node)}


def is_conventional(question: Question, failure: Attempt) -> bool:
    """Whether a convention may explain it: an estimate's hat, the sign of 0, a sum's reach, or broadcasting."""
    broadcasts = not failure.result.counterexample and "matrix}" in question.claim
    if broadcasts or _chooses_function(failure):
        return True
    return bool(with_longer_sum(question.right) or re.search(_CONVENTIONAL, question.claim))
