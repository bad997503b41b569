"""For instances, what can't be evaluated is replaced by a closed form that is proved equal to it."""

from dataclasses import replace

from symsml.budget import Budget
from symsml.provers import METHODS, Prover
from symsml.provers.analysis import closed_forms, closed_hypotheses, has_candidates, is_unbounded
from symsml.terms import Expectation, Implies, Problem, Statement
from symsml.terms.conditions import conditions
from symsml.terms.operators import passes_to_a_limit

_STEPS = 120_000


def in_closed_form(problem: Problem) -> tuple[Problem, list[Statement]] | None:
    """A problem whose instances are this one's too, and the conditions for being defined beyond the hypotheses."""
    if not any(has_candidates(problem.hypotheses, part) for part in (problem.claim, *problem.hypotheses)):
        return None
    prover = Prover(problem.hypotheses, METHODS, Budget(_STEPS, "the search for closed forms"))
    hypotheses = closed_hypotheses(prover)
    prover = prover.under(hypotheses)
    # A closed form may rely on the claim's being defined, so instances must meet those conditions.
    usable = [need for need in conditions(problem.claim) if _can_be_evaluated(need)]
    needs = [need for need in usable if not prover.algebra.assume(need)]
    prover.hypotheses += needs
    claim = closed_forms(prover, problem.claim)
    # Each branch of a closed form is known to be defined; what matters is that one of them applies.
    shown = needs + [need for need in prover.assuming().assume_defined(claim) if not isinstance(need, Implies)]
    if passes_to_a_limit(claim):
        claim = closed_forms(prover, claim, partly=True)
    if claim == problem.claim and hypotheses == list(problem.hypotheses):
        return None
    closed = replace(problem, claim=claim, hypotheses=(*hypotheses, *needs))
    return closed, [need for need in shown if need.free]


def _can_be_evaluated(need: Statement) -> bool:
    return not (is_unbounded(need) or passes_to_a_limit(need) or Expectation in need.kinds)
