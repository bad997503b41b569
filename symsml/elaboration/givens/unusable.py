"""Givens that were read, but whose meaning would be lost without a word."""

from collections.abc import Sequence

from symsml.errors import Ambiguous, Code
from symsml.names.spelling import shown
from symsml.terms import Compare, Independent, Node, Statement, Symbol


def refuse_frozen_variables(hypotheses: Sequence[Statement]) -> None:
    """ε = y - wx, with only ε random, would make ε a constant."""
    for hypothesis in hypotheses:
        if hypothesis.random and isinstance(hypothesis, Compare) and hypothesis.relation == "=":
            for variable, value in ((hypothesis.left, hypothesis.right), (hypothesis.right, hypothesis.left)):
                if isinstance(variable, Symbol) and not value.random and len(value.free) > 1:
                    raise frozen_variable(variable.name)


def frozen_variable(key: str) -> Ambiguous:
    problem = f"{shown(key)} is random but equals constants: declare which of them are random"
    return Ambiguous(problem, Code.MISSING_RANDOMNESS)


def refuse_bare_families(claims: Sequence[Node], hypotheses: Sequence[Statement]) -> None:
    """In w ⊥ x, the letter of a family would be a new variable that nothing else mentions."""
    for hypothesis in hypotheses:
        if isinstance(hypothesis, Independent):
            used = frozenset().union(*[node.free for node in (*claims, *hypotheses) if node is not hypothesis])
            for name in sorted(hypothesis.free - used):
                if not used.isdisjoint((f"{name}_{{#}}", f"{name}^{{(#)}}")):
                    raise Ambiguous(rf"{name} is a family: say which members are independent, as in {name}_i \perp y")
