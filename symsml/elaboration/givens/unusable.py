"""Givens that were read, but whose meaning would be lost without a word."""

from collections.abc import Sequence

from symsml.errors import Ambiguous, Code
from symsml.terms import Compare, Distributed, Independent, Integral, Limit, Node, Optimum, Statement, Symbol


def refuse_cut_ties(claims: Sequence[Node], hypotheses: Sequence[Statement], rebound: dict[str, str]) -> None:
    """A bound variable is renamed away from the givens, so what they tie to it would no longer move with it."""
    binders = [n for claim in claims if rebound for n in claim.walk() if isinstance(n, Integral | Limit | Optimum)]
    for binder in binders:
        name = rebound.get(binder.variable.name)
        for link in [node for hypothesis in hypotheses for node in hypothesis.walk() if name in node.free]:
            if isinstance(link, Distributed):
                moving = {link.variable.name}
            elif isinstance(link, Compare) and link.relation == "=":
                moving = {n.name for n in link.walk() if isinstance(n, Symbol) and (n.is_random or not n.integer)}
            else:
                continue
            if others := sorted((moving & link.free & binder.body.free) - {name}):
                other = others[0].replace("#", "i")
                raise Ambiguous(
                    f"a given ties {other} to {name}, which the claim varies: define {other} with :=",
                    Code.UNSTATED_DEPENDENCE,
                )


def refuse_frozen_variables(hypotheses: Sequence[Statement]) -> None:
    """ε = y - wx, with only ε random, would make ε a constant."""
    for hypothesis in hypotheses:
        if hypothesis.random and isinstance(hypothesis, Compare) and hypothesis.relation == "=":
            for variable, value in ((hypothesis.left, hypothesis.right), (hypothesis.right, hypothesis.left)):
                if isinstance(variable, Symbol) and not value.random and len(value.free) > 1:
                    raise Ambiguous(
                        f"{variable.name} is random but equals constants: declare which of them are random",
                        Code.MISSING_RANDOMNESS,
                    )


def refuse_bare_families(claims: Sequence[Node], hypotheses: Sequence[Statement]) -> None:
    """In w ⊥ x, the letter of a family would be a new variable that nothing else mentions."""
    for hypothesis in hypotheses:
        if isinstance(hypothesis, Independent):
            used = frozenset().union(*[node.free for node in (*claims, *hypotheses) if node is not hypothesis])
            for name in sorted(hypothesis.free - used):
                if not used.isdisjoint((f"{name}_{{#}}", f"{name}^{{(#)}}")):
                    raise Ambiguous(rf"{name} is a family: say which members are independent, as in {name}_i \perp y")
