"""Which reduction a problem needs. Ordinary claims pass by without loading any."""

from collections.abc import Callable
from dataclasses import replace

from symsml.checking.result import Result, Verdict
from symsml.checking.series.reduction import Reduction
from symsml.terms import And, Problem
from symsml.terms.orders import Asymptotic


def reduced(problem: Problem, decide: Callable[[Problem, bool], Result], search: bool) -> Result | None:
    """The verdict that simpler claims give, or None if the problem is to be checked as it stands."""
    claim, reduction = problem.claim, Reduction(problem, decide, search)
    if Asymptotic in claim.kinds:
        from symsml.checking.series.orders import order_verdict

        return order_verdict(reduction, claim) if isinstance(claim, Asymptotic) else _link_by_link(reduction)
    return None


def _link_by_link(reduction: Reduction) -> Result:
    claim = reduction.problem.claim
    assert isinstance(claim, And)
    results = [reduction.ask(part, reduction.problem.hypotheses, search=True) for part in claim.parts]
    if all(results):
        return reduction.proved("proving each link", results)
    worst = min(
        results,
        key=lambda result: (result.verdict is not Verdict.REFUTED, result.verdict is not Verdict.UNKNOWN, bool(result)),
    )
    return replace(worst, _read=claim)
