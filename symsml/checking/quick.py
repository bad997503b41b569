"""A check that is cheap enough for every step of a document."""

from dataclasses import replace

from symsml.budget import Budget
from symsml.checking.restating import for_instances
from symsml.checking.result import Result, Verdict
from symsml.checking.verdicts import check_problem
from symsml.errors import Code
from symsml.instances import Judge
from symsml.terms import INFINITY, Integral, Limit, Problem

_GLANCE_STEPS, _PROOF_STEPS = 12_000, 40_000


def glance(stated: Problem, *, search: bool) -> Result:
    """Most failures are never shown, so one instance settles them, and nothing is shrunk.

    Text with no known meaning counts as a free symbol. So a failure here is evidence, and not yet a refutation.
    """
    problem = replace(stated, opaque=frozenset())
    try:
        finding = Judge(for_instances(problem), Budget(_GLANCE_STEPS)).first()
    except RecursionError:
        return Result(Verdict.UNKNOWN, "the claim is nested too deeply", code=Code.BUDGET_SPENT)
    if found := finding.counterexample:
        return Result(Verdict.REFUTED, "there is a counterexample", problem.claim, (), found, code=Code.COUNTEREXAMPLE)
    # A proof needs an instance too, unless a closed form can stand in for what has no value here.
    has_closed_form = any(isinstance(node, Integral | Limit) or node == INFINITY for node in problem.claim.walk())
    if not finding.instances and not has_closed_form:
        return Result(Verdict.UNKNOWN, finding.reason, problem.claim, code=Code.NO_INSTANCE)
    return check_problem(problem, search and bool(finding.instances), _PROOF_STEPS)


def smallest_failure(stated: Problem) -> Result:
    """The full check of a problem that has failed at a glance, which shrinks its counterexample."""
    return check_problem(replace(stated, opaque=frozenset()), True, _PROOF_STEPS)
