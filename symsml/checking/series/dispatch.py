"""Which reduction a problem needs. Ordinary claims pass by without loading any."""

from collections.abc import Callable
from dataclasses import replace

from symsml.checking.result import Result, Verdict
from symsml.checking.series.reduction import Reduction
from symsml.errors import attempt
from symsml.terms import INFINITY, And, Compare, Constant, Distributed, Fold, Node, Optimum, Problem
from symsml.terms.base import kinds_in
from symsml.terms.drawn import Drawn, is_conditional
from symsml.terms.orders import Asymptotic


def reduced(problem: Problem, decide: Callable[[Problem, bool], Result], search: bool) -> Result | None:
    """The verdict that simpler claims give, or None if the problem is to be checked as it stands."""
    claim, reduction = problem.claim, Reduction(problem, decide, search)
    given = kinds_in(problem.hypotheses)
    if Drawn in claim.kinds or Drawn in given:
        from symsml.checking.laws.verdicts import law_verdict

        return law_verdict(reduction)
    if Distributed in given and is_conditional(claim):
        from symsml.checking.laws.verdicts import conditional_verdict

        if (result := attempt(conditional_verdict, reduction)) is not None:
            return result
    if Asymptotic in claim.kinds:
        from symsml.checking.series.orders import order_verdict

        return order_verdict(reduction, claim) if isinstance(claim, Asymptotic) else _link_by_link(reduction)
    is_optimised = Optimum in claim.kinds and any(isinstance(node, Optimum) and node.is_point for node in claim.walk())
    is_endless = Fold in claim.kinds and Constant in claim.kinds and any(map(_is_series, claim.walk()))
    if not (is_optimised or is_endless):
        return None
    if isinstance(claim, And) and claim.parts:
        return _link_by_link(reduction)
    if is_optimised:
        from symsml.checking.series.optimisers import optimiser_verdict

        return optimiser_verdict(reduction)
    from symsml.checking.series.infinite_sums import series_verdict

    return series_verdict(reduction, claim) if isinstance(claim, Compare) else None


def _is_series(node: Node) -> bool:
    return isinstance(node, Fold) and node.operation == "sum" and node.upper == INFINITY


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
