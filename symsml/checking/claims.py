"""Checking a claim as the user wrote it."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from symsml.checking.agreement import agreed
from symsml.checking.result import Hint, Result, Verdict
from symsml.checking.verdicts import PROOF_STEPS, check_problem
from symsml.elaboration.reading import defined_words
from symsml.errors import Code, ReadError, attempt
from symsml.names.clauses import given_clauses
from symsml.syntax.parser import parse
from symsml.syntax.tree import Sign, Syntax


def check_latex(claim: str, given: tuple[str, ...], search: bool = True, steps: int = PROOF_STEPS) -> Result:
    decide, names = partial(check_problem, search=search, steps=steps), defined_words([claim, *given])
    trees: tuple[Syntax, ...] = ()
    errors = {text: error for text in given if (error := _error_in(text, names))}
    if not errors:
        result = agreed(claim, given, decide)
        if result.code is Code.UNSUPPORTED:
            errors = {text: ReadError(result.reason, text) for text in given if _has_aside(text, names)}
    if errors:
        from symsml.checking.worded import check_worded  # Most claims need none of it.

        result, restated = check_worded(claim, given, errors, names, decide)
        trees = (restated.claim, *restated.givens) if restated else ()
    if result.verdict is Verdict.REFUTED:
        return replace(result, _diagnose=partial(_diagnose, claim, given, trees))
    return result


def _error_in(given: str, names: frozenset[str]) -> ReadError | None:
    try:
        attempt(given_clauses, parse(given, names))
    except ReadError as error:
        return error
    return None


def _has_aside(given: str, names: frozenset[str]) -> bool:
    """Whether words join a second statement to it, which the readers take for a range or a link of a chain."""
    signs = [given[slice(*node.span)] for node in parse(given, names).walk() if isinstance(node, Sign)]
    return any("where" in sign or "independent" in sign for sign in signs)


def _diagnose(claim: str, given: tuple[str, ...], restated: tuple[Syntax, ...]) -> tuple[Hint, ...]:
    from symsml.checking.diagnosis import diagnose  # Most runs find no mistake, and need not load this.

    return diagnose(claim, given, restated)


def check(claim: object, given: Iterable[object] = ()) -> Result:
    """Prove a claim for all sizes, values and laws that satisfy the givens, or find a counterexample.

    The claim and each given are LaTeX or a SymPy relation. Input that can't be read raises `ReadError`.
    """
    givens = listed(given)
    if isinstance(claim, str) and all(isinstance(each, str) for each in givens):
        return check_latex(claim, givens)
    from symsml.symbolic import transcribe

    (text,), texts, _ = transcribe([claim], givens)
    return check_latex(text, texts)


def listed(given: Any) -> tuple[Any, ...]:
    """One given need not be in a list."""
    return tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)
