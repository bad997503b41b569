"""A finite sum, or a product of scalars, is the same wherever its index starts, and whichever way it runs."""

from dataclasses import replace

from symsml.provers.logic import by_normal_form
from symsml.provers.prover import Prover
from symsml.terms import INFINITY, ONE, Fold, Node, Statement, Symbol, substitute
from symsml.terms.build import add, is_equation, subtract


def by_reindexing(prover: Prover, statement: Statement) -> bool:
    if Fold not in statement.kinds or not is_equation(statement):
        return False

    def falls(node: Fold) -> bool:
        members = [part for part in node.body.walk() if isinstance(part, Symbol) and part.indices]
        place = next((index for member in members for index in member.indices if node.index.name in index.free), None)
        return place is not None and not prover.algebra.scalar(add(place, node.index)).names & node.index.free

    def standard(node: Node) -> Node:
        inner = node.map(standard) if Fold in node.kinds else node
        if not isinstance(inner, Fold) or inner.operation not in ("sum", "product") or inner.upper == INFINITY:
            return inner
        if inner.index.name in inner.lower.free | inner.upper.free or (inner.lower == ONE and not falls(inner)):
            return inner
        place = subtract(add(inner.upper, 1), inner.index) if falls(inner) else add(inner.index, inner.lower, -1)
        count = add(subtract(inner.upper, inner.lower), 1)
        return replace(inner, lower=ONE, upper=count, body=substitute(inner.body, {inner.index: place}))

    changed = statement.map(standard)
    return changed != statement and by_normal_form(prover, changed)
