"""The thin sets on which a claim may fail, as extra statements for an instance to meet."""

from __future__ import annotations

from fractions import Fraction

from symsml.instances.examination import Ground
from symsml.instances.numbers import ONE
from symsml.terms import PI, Apply, Compare, Fold, Iff, Implies, Node, Not, Or, Pow, Statement
from symsml.terms.abbreviations import zeros
from symsml.terms.build import conjuncts, mul
from symsml.terms.statements import OPPOSITE

_QUARTER_TURNS = (1, 2, 3, 4, -1, -2, 400, 401, 402, 403, -400, -401, -402, -403)
_KINKED = ("abs", "sign", "floor", "ceil", "arcsin", "arccos", "arctan")


def is_delicate(claim: Statement) -> bool:
    """Whether it can fail on a small set; an equation between analytic functions fails nearly everywhere or nowhere."""
    return any(
        (isinstance(node, Compare) and node.relation != "=")
        or isinstance(node, Iff | Implies | Or | Not)
        or (isinstance(node, Apply) and node.function in _KINKED)
        or (isinstance(node, Fold) and node.operation in ("max", "min"))
        for node in claim.walk()
    )


def boundaries(claim: Statement, hypotheses: list[Statement]) -> list[tuple[Ground, ...]]:
    """Each comparison of the claim made tight, true or false; each kink; each closed hypothesis made tight."""
    found: list[tuple[Ground, ...]] = []
    for node in claim.walk():
        match node:
            case Compare(relation, left, right) if relation != "≈" and (node is not claim or relation != "="):
                found.append((_ground(Compare("=", left, right), claim),))
                if relation in "<≤>≥":
                    found.append((_ground(Compare(OPPOSITE[relation], left, right), claim),))
            case Apply("abs" | "sign", argument) | Pow(argument) if not isinstance(node, Pow) or node.exponent.free:
                found.append((_ground(Compare("=", argument, zeros(argument.shape)), claim),))
            case Apply("sin" | "cos", argument) if argument.shape.is_scalar:
                found += [(_ground(Compare("=", argument, mul(Fraction(k, 2), PI)), claim),) for k in _QUARTER_TURNS]
            case Implies(a, b) | Iff(a, b):
                sides = (a,) if isinstance(node, Implies) else (a, b)
                found += [tuple(_ground(part, claim) for part in conjuncts(side)) for side in sides] * 3
    for hypothesis in hypotheses:
        if isinstance(hypothesis, Compare) and hypothesis.relation in "≤≥":
            found.append((Ground(Compare("=", hypothesis.left, hypothesis.right), {}),))
    return found


def _ground(statement: Statement, claim: Node) -> Ground:
    """An index that the claim binds is taken to be 1."""
    return Ground(statement, dict.fromkeys(sorted(statement.free - claim.free), ONE))
