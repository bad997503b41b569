"""Checking a claim as the user wrote it."""

from collections.abc import Iterable

from symsml.checking.result import Result, Verdict
from symsml.checking.verdicts import check_problem
from symsml.errors import ShapeError, Undecided
from symsml.notation import read


def check_latex(claim: str, given: tuple[str, ...], search: bool = True) -> Result:
    try:
        problem = read(claim, given)
    except ShapeError as clash:
        place = f" in {claim[slice(*clash.span)].strip()}" if clash.span else ""
        return Result(Verdict.REFUTED, f"ill-shaped: {clash}{place}", claim)
    except Undecided as stop:
        return Result(Verdict.UNKNOWN, str(stop), claim)
    return check_problem(problem, search)


def check(claim: object, given: Iterable[object] = ()) -> Result:
    """Prove a claim for all sizes, values and laws that satisfy the givens, or find a counterexample.

    The claim and each given are LaTeX or a SymPy relation. Input that can't be read raises `ReadError`.
    """
    givens = (given,) if isinstance(given, str) else tuple(given)
    assert isinstance(claim, str)
    return check_latex(claim, givens)
