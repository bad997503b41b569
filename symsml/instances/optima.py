"""A claimed minimum is refuted by any point that does better, though no point can confirm it."""

from dataclasses import replace

from symsml.terms import TRUE, Compare, Optimum, Problem, Symbol, substitute
from symsml.terms.build import fresh_name, meaning
from symsml.terms.statements import MIRRORED


def consequence(problem: Problem) -> tuple[Problem, str] | None:
    """What the claim implies for every feasible point, with a note on how to read a counterexample to it."""
    claim = problem.claim
    if not isinstance(claim, Compare) or claim.relation not in MIRRORED or claim.random:
        return None
    for side, other, relation in (
        (claim.left, claim.right, claim.relation),
        (claim.right, claim.left, MIRRORED[claim.relation]),
    ):
        optimum = meaning(side)
        if not isinstance(optimum, Optimum) or optimum.variable.indices:
            continue
        is_least, is_point = optimum.is_least, optimum.is_point
        if relation != "=" and (is_point or relation not in ("≥>" if is_least else "≤<")):
            continue
        taken = claim.free.union(*[hypothesis.free for hypothesis in problem.hypotheses])
        variable = optimum.variable
        point: Symbol = replace(variable, name=fresh_name(variable.name, taken))
        value, feasible = substitute(optimum.body, {variable: point}), substitute(optimum.constraint, {variable: point})
        rival = substitute(optimum.body, {variable: other}) if is_point else other
        implied = Compare("≥" if is_least else "≤", value, rival)
        note = f"the left side is the objective at {point.name}, and the right side "
        note += "is the objective at the claimed point" if is_point else "is the claimed optimum"
        hypotheses = problem.hypotheses if feasible == TRUE else (*problem.hypotheses, feasible)
        return Problem(implied, hypotheses, problem.opaque), note
    return None
