"""Proofs that would say nothing: the claim is defined only on a thin set, or a mean in it may be infinite."""

from collections.abc import Sequence

from symsml.provers import Prover
from symsml.terms import Compare, Distributed, Expectation, ForAll, Node, Number, Pow, Statement, Symbol, Term
from symsml.terms.base import kinds_in
from symsml.terms.build import compare, meaning

# Their densities are positive up to the ends of their supports, so 1/X has no mean if the support reaches 0.
_SPREAD_LAWS = ("normal", "uniform", "exponential", "laplace")


def interior(conditions: Sequence[Statement]) -> tuple[Statement, ...]:
    """The strict forms of the conditions that bound a real value. If no instance meets them, the domain is thin."""
    return tuple(filter(None, map(_strict, conditions)))


def _strict(condition: Statement) -> Statement | None:
    match condition:
        case ForAll(index, lower, upper, body) if inner := _strict(body):
            return ForAll(index, lower, upper, inner)
        case Compare("≥" | "≤" as relation, left, right) if not condition.random and _has_real(condition):
            return Compare(">" if relation == "≥" else "<", left, right)
    return None


def _has_real(node: Node) -> bool:
    return any(isinstance(part, Symbol) and not part.integer for part in node.walk())


def vanishing_denominator(claim: Statement, prover: Prover) -> Term | None:
    """A denominator under a mean that a named law lets come near 0 so often that the mean may not exist."""
    if Distributed not in kinds_in(prover.hypotheses):
        return None
    facts = [fact for fact in prover.hypotheses if Distributed in fact.kinds]
    laws = [node for fact in facts for node in fact.walk() if isinstance(node, Distributed)]
    spread = {law.variable.name: law for law in laws if law.law in _SPREAD_LAWS}
    means = [node for node in claim.walk() if isinstance(node, Expectation)] if spread else []
    for node in (part for mean in means for part in mean.body.walk()):
        if not (isinstance(node, Pow) and isinstance(node.exponent, Number) and node.exponent.value <= -1):
            continue
        base = meaning(node.base)
        if base.random and not base.free.isdisjoint(spread) and not _stays_clear(base, spread, prover):
            return node.base
    return None


def _stays_clear(base: Term, spread: dict[str, Distributed], prover: Prover) -> bool:
    while isinstance(base, Pow):
        base = base.base
    if isinstance(base, Symbol):
        law = spread.get(base.name)
        return law is not None and law.law == "uniform" and prover.proves(compare(law.parameters[0], ">", 0))
    return base.shape.is_scalar and prover.proves(compare(base, ">", 0))
