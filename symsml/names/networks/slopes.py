"""The first derivatives of one named quantity by another, such as ∂L/∂w and ∇_w L."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from symsml.names.clauses import Clause
from symsml.names.letters import LOSSES
from symsml.names.occurrences import DERIVATIVES, operators
from symsml.names.references import Reference, reference
from symsml.names.spelling import letter
from symsml.names.uses import bracket_of
from symsml.syntax import building as build
from symsml.syntax.tree import Bracket, Infix, Name, Operator, Syntax, factors, items, unwrapped


class Slope(NamedTuple):
    quantity: Reference
    variable: Reference
    node: Operator


def slope_at(node: Syntax) -> Slope | None:
    if not (isinstance(node, Operator) and node.name in ("partial", "nabla") and node.sup is None):
        return None
    variables = (node.sub,) if node.sub else node.variables
    variable = reference(unwrapped(variables[0])) if len(variables) == 1 else None
    quantity = reference(unwrapped(node.body)) or _leading_loss(node.body)
    return Slope(quantity, variable, node) if quantity and variable else None


def _leading_loss(body: Syntax) -> Reference | None:
    """The L of ∇_h L ⊙ m, where the operator stands before the whole product."""
    if isinstance(body, Bracket):
        return None
    first, *rest = factors(body.operands[0] if isinstance(body, Infix) else body)
    named = reference(first)
    return named if named and letter(named.base) in LOSSES and not (rest and bracket_of(rest[0])) else None


def slopes_in(clauses: Iterable[Clause]) -> list[Slope]:
    parts = [part for clause in clauses if clause.survey.differentiates for part in clause.parts]
    return [slope for part in parts for node in operators(part, *DERIVATIVES) if (slope := slope_at(node))]


def with_members(clause: Clause, members: Mapping[str, Iterable[str]]) -> Clause:
    """A dependence of or on a whole family, as one of or on its members, once these have names of their own."""

    def listed(nodes: Iterable[Syntax]) -> tuple[Syntax, ...]:
        found: list[Syntax] = []
        for node in nodes:
            found += map(build.name, members[node.text]) if isinstance(node, Name) and node.text in members else [node]
        return tuple(dict.fromkeys(found))

    if clause.kind != "dependence" or clause.detail is None:
        return clause
    variables = listed(items(clause.detail))
    # Nobody said by which way each member acts, so the clause no longer counts as the author's.
    source = clause.source if variables == items(clause.detail) else ""
    return replace(clause, source=source, subjects=listed(clause.subjects), detail=build.listed(",", variables))
