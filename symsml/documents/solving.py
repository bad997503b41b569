"""Steps that are equations, each following from the one before."""

import re
from contextlib import suppress
from dataclasses import replace

from symsml.checking import Verdict
from symsml.documents.attempts import Attempt
from symsml.documents.contexts import best_attempt
from symsml.documents.findings import Premise
from symsml.documents.forms import ROUNDED, Form
from symsml.documents.nodes import MOMENTS, apply_edits, head, operators, parsed, values
from symsml.documents.questions import Question
from symsml.documents.scope import Kind
from symsml.documents.symbols import bare_symbol, names_in
from symsml.errors import ReadError, Undecided
from symsml.formats.tokens import tokenize
from symsml.syntax.parser import parse
from symsml.syntax.tree import Script, is_name

DECIMAL = re.compile(r"\d*\.(\d+)")
_ESTIMATE = re.compile(
    r"\\(?:wide)?hat ?\{?(?P<hatted>\\[a-z]+|[a-z])\}?|(?P<starred>\\[a-z]+|[a-z])\^\{?(?:\*|\\ast|\\star)\}?"
)
_GAP = r"\mathrm{gap}"


def solution(question: Question) -> tuple[Attempt, bool] | None:
    """The attempt to derive the step from the equation before it, and whether a failure is a sign of a slip."""
    if not (equation := question.equation):
        return None
    unknown = bare_symbol(tokenize(question.left))
    facts = [fact for fact in question.facts if fact.kind is not Kind.HYPOTHESIS and fact.origin != equation.origin]
    question = replace(question, facts=tuple(facts))
    with suppress(Undecided, ReadError):
        derived = best_attempt(Form(f"{equation.latex} \\implies {question.claim}", (equation,)), question)
        if derived.result.verdict is Verdict.PROVED:
            # Anything follows from an equation that can't hold.
            absurd = best_attempt(Form(f"{equation.latex} \\implies 0 = 1"), question)
            return None if absurd.holds else (derived, False)
        if unknown and DECIMAL.search(question.right) and (rounded := _rounded(question, equation)):
            return rounded, rounded.fails and (question.solves or bool(names_in(question.right)))
        if derived.result.counterexample and not derived.interpretation.has_atoms:
            hints = [hint for hint in derived.hints(thorough=question.solves) if hint.kind in ("typo", "edit")]
            # `x + y = 1` and `x - y = 1` are a system, in which neither equation is a slip.
            before = parse(derived.interpretation.claim).children[0]
            pairs = [(hint, parse(hint.claim).children) for hint in hints]
            slips = [hint for hint, pair in pairs if pair[0] == before and (question.solves or pair[1] != before)]
            return derived._replace(result=replace(derived.result, _diagnose=lambda: tuple(slips))), bool(slips)
    return None


def for_estimate(equation: Premise, left: str, right: str) -> Premise:
    """An equation in θ is also solved by a step that starts with θ under a hat or a star."""
    marked = _ESTIMATE.fullmatch(left)
    if marked and not names_in(left) & names_in(equation.latex):
        plain = marked["hatted"] or marked["starred"]
        for tree in parsed([equation.latex]):
            if plain not in names_in(right) and not next(operators(tree, "partial", "nabla", *MOMENTS), None):
                unknowns = [node for node in values(tree) if is_name(head(node), plain)]
                if not any(isinstance(node, Script) and node.sub for node in unknowns):
                    edits = [(name.span, f"{{{left}}}") for name in map(head, unknowns) if name]
                    return equation._replace(latex=apply_edits(equation.latex, edits))
    return equation


def _rounded(question: Question, equation: Premise) -> Attempt | None:
    """An equation that is linear in the unknown has an exact solution, with which the decimals are compared."""
    left, right = (equation.latex[slice(*side.span)] for side in parse(equation.latex).children[:2])
    gap = (rf"{_GAP}({question.left}) := {left} - \left({right}\right)",)
    exact = rf"\frac{{{_GAP}(0)}}{{{_GAP}(0) - {_GAP}(1)}}"
    linear = (
        rf"{_GAP}({question.left}) = \left({_GAP}(1) - {_GAP}(0)\right) \cdot \left({question.left} - {exact}\right)"
    )
    if best_attempt(Form(linear, given=gap), question).result.verdict is not Verdict.PROVED:
        return None
    return best_attempt(Form(rf"{exact} \approx {question.right}", (equation, ROUNDED), gap), question, search=True)
