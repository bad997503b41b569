"""Checking a claim as the user wrote it."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from symsml.checking.agreement import agreed
from symsml.checking.result import Hint, Result, Verdict
from symsml.checking.verdicts import PROOF_STEPS, check_problem


def check_latex(claim: str, given: tuple[str, ...], search: bool = True, steps: int = PROOF_STEPS) -> Result:
    result = agreed(claim, given, partial(check_problem, search=search, steps=steps))
    if result.verdict is Verdict.REFUTED:
        return replace(result, _diagnose=partial(_diagnose, claim, given))
    return result


def _diagnose(claim: str, given: tuple[str, ...]) -> tuple[Hint, ...]:
    from symsml.checking.diagnosis import diagnose  # Most runs find no mistake, and need not load this.

    return diagnose(claim, given)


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
