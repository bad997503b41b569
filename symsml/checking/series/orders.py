"""Verdicts on O, o and the ≈ of an expansion.

Where both sides are smooth at the point, Taylor's theorem makes the claim one about their first derivatives there,
which dual numbers evaluate. Any other claim about scalars is settled by asymptotic expansions.
"""

from symsml.checking.result import Result, Verdict
from symsml.checking.series.growth import by_growth
from symsml.checking.series.reduction import Reduction
from symsml.checking.series.taylor import Taylor
from symsml.errors import Code, Undecided, attempt
from symsml.terms import (
    INFINITY,
    ZERO,
    Call,
    Compare,
    Statement,
    substitute,
)
from symsml.terms.abbreviations import zeros
from symsml.terms.build import conjuncts
from symsml.terms.latex import latex
from symsml.terms.orders import (
    Approach,
    Asymptotic,
)


def order_verdict(reduction: Reduction, claim: Asymptotic) -> Result:
    found, hypotheses = None, _in_the_limit(reduction, claim)
    if all(each.point != INFINITY for each in claim.approaches):
        found = attempt(Taylor(reduction, claim, hypotheses).verdict)
    if found is None or found.code is Code.MAY_NOT_EXIST:
        other = by_growth(reduction, claim, hypotheses)
        found = found if other is None else other
    if found is None:
        return reduction.unknown("no rule compares the growth of the two sides", Code.UNSUPPORTED)
    if found.verdict is Verdict.REFUTED and claim.relation in "≤≥":
        return reduction.unknown("the sides differ by more than the remainder, though the bound may hold")
    if found.verdict is Verdict.REFUTED and claim.is_guessed:
        first = claim.approaches[0]
        given = rf"{latex(first.variable)} \to {latex(first.point)}"
        return reduction.unknown(f"it fails as {given}: give that, if it is meant", Code.AMBIGUOUS_NOTATION, given)
    return found


def _in_the_limit(reduction: Reduction, claim: Asymptotic) -> list[Statement]:
    """Hypotheses without the moving symbols, under which the stated ones hold near the limit."""
    moving = {each.variable.name for each in claim.approaches}
    facts: list[Statement] = []
    for fact in (part for hypothesis in reduction.problem.hypotheses for part in conjuncts(hypothesis)):
        near = _near_limit(fact, claim.approaches) if fact.free & moving else [fact]
        if near is None:
            raise Undecided(f"{latex(fact)} may tie other symbols to the limit", Code.UNSTATED_DEPENDENCE)
        facts += near
    return facts


def _near_limit(fact: Statement, approaches: tuple[Approach, ...]) -> list[Statement] | None:
    if not (isinstance(fact, Compare) and fact.relation in "<≤>≥≠" and fact.left.shape.is_scalar):
        return None
    low, high = (fact.right, fact.left) if fact.relation in ">≥" else (fact.left, fact.right)
    if len(approaches) == 1 and approaches[0].point == INFINITY:
        return [] if high == approaches[0].variable and high.free.isdisjoint(low.free) else None
    if any((low, high) == (each.point, each.variable) and each.side >= 0 for each in approaches):
        return []
    if any(
        (low, high) == (each.variable, each.point) and (each.side <= 0 or fact.relation == "≠") for each in approaches
    ):
        return []
    if Call in fact.kinds or any(each.variable.indices or each.point == INFINITY for each in approaches):
        return None
    points = {each.variable: zeros(each.variable.shape) if each.point == ZERO else each.point for each in approaches}
    return [substitute(Compare("≠" if fact.relation == "≠" else "<", low, high), points)]
