"""What may be assumed at a place inside a claim."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from symsml.errors import attempt
from symsml.provers.analysis.cases import Case
from symsml.provers.analysis.intervals import INFINITIES
from symsml.provers.analysis.limits import vicinity
from symsml.provers.analysis.smoothness import is_continuous
from symsml.provers.prover import Prover
from symsml.terms import (
    INFINITY,
    And,
    Apply,
    At,
    Binder,
    Call,
    Compare,
    Fold,
    ForAll,
    Integral,
    Limit,
    Node,
    Optimum,
    Or,
    Statement,
    substitute,
)
from symsml.terms.build import compare, conjuncts, fresh_name, meaning, negate


@dataclass(frozen=True)
class Surroundings:
    """`moving` names the variables of the derivatives around the place, and `objective_of` is the nearest optimum."""

    facts: tuple[Statement, ...]
    moving: frozenset[str] = frozenset()
    objective_of: Optimum | None = None

    @staticmethod
    def of(hypotheses: Iterable[Statement]) -> Surroundings:
        facts = [part for hypothesis in hypotheses for part in conjuncts(hypothesis) if not is_unbounded(part)]
        return Surroundings((*facts, *[bound for fact in facts for bound in _bounds(fact)]))

    def case(self, prover: Prover, node: Node) -> Case:
        calls = tuple(Compare("=", part, part) for part in node.walk() if isinstance(part, Call))
        return Case(prover.under(self.facts), And(calls))

    def under_derivative(self, name: str) -> Surroundings:
        return replace(self, facts=tuple(f for f in self.facts if is_open(f, name)), moving=self.moving | {name})

    def under_bindings(self, node: At) -> Surroundings:
        names = {binding.target.name for binding in node.bindings}
        moving = self.moving | {binding.target.name for binding in node.bindings if binding.free & self.moving}
        return replace(self, facts=tuple(f for f in self.facts if names.isdisjoint(f.free)), moving=moving)

    def renamed(self, node: Binder) -> Binder:
        """With bound variables that have no free namesake here."""
        taken = node.free.union(self.moving, *[fact.free for fact in self.facts])
        fields: dict[str, Any] = dict(zip(node.field_names, node.fields, strict=True))
        for field in node.BINDS:
            if (old := fields[field]).name in taken:
                new = replace(old, name=fresh_name(old.name, taken | {symbol.name for symbol in node.bound}))
                taken |= {new.name}
                fields |= {name: substitute(fields[name], {old: new}) for name in node.SCOPE} | {field: new}
        return type(node)(*fields.values())

    def in_body(self, prover: Prover, node: Binder) -> Surroundings:
        """The node has been `renamed`."""
        known: list[Statement] = []
        match node:
            case Optimum(constraint=constraint):
                return replace(self, facts=(*self.facts, *conjuncts(constraint)), objective_of=node)
            case Limit(variable, target, side):
                known = vicinity(variable, target, side)
            case Fold(_, index, lower, upper) | ForAll(index, lower, upper):
                known = [compare(a, "≤", b) for a, b in ((lower, index), (index, upper)) if a and b and b != INFINITY]
            case Integral(variable, lower, upper):
                if lower in INFINITIES or upper in INFINITIES:
                    forwards = INFINITIES.get(lower, 0) < INFINITIES.get(upper, 0)
                else:
                    forwards = bool(attempt(self.case(prover, node).is_plain, compare(lower, "≤", upper)))
                pairs = ((lower, variable), (variable, upper)) if forwards else ()
                known = [compare(a, "<", b) for a, b in pairs if a not in INFINITIES and b not in INFINITIES]
        return replace(self, facts=(*self.facts, *known))


def is_unbounded(statement: Statement) -> bool:
    """Whether it speaks of all the terms of an infinite series."""
    return any(isinstance(part, ForAll) and part.upper == INFINITY for part in statement.walk())


def is_open(fact: Statement, name: str) -> bool:
    """Whether it stays true when the named variable moves a little."""
    match fact:
        case _ if name not in fact.free:
            return True
        case ForAll(_, lower, upper, body):
            return lower is not None and upper is not None and is_open(body, name)
        case And(parts) | Or(parts):
            return all(is_open(part, name) for part in parts)
        case Compare("<" | ">" | "≠"):
            return not fact.random and all(is_continuous(part) for part in fact.walk() if name in part.free)
    return False


def _bounds(fact: Statement) -> list[Statement]:
    """|u| < c gives two bounds on u."""
    if isinstance(fact, Compare) and fact.relation in "<≤" and fact.left.shape.is_scalar:
        inner = meaning(fact.left)
        if isinstance(inner, Apply) and inner.function == "abs":
            return [replace(fact, left=inner.argument), replace(fact, left=negate(inner.argument))]
    return []
