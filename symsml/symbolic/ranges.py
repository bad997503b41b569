"""Sums and products whose upper limit may lie more than one below the lower.

There the two conventions part: such a sum is empty in LaTeX, and in SymPy it is minus the terms between its limits.
"""

from collections.abc import Iterable

from symsml.algebra import Algebra
from symsml.budget import Budget
from symsml.terms import INFINITY, ONE, Array, Fold, ForAll, Node, Statement
from symsml.terms.build import add, compare

_STEPS = 50_000
_Orders = set[tuple[Fold, Statement]]


def reversible(node: Node, hypotheses: Iterable[Statement]) -> set[Fold]:
    """Those in the node that the hypotheses do not evidently keep from it."""
    orders = _orders(node, {})
    if not orders:
        return set()
    algebra = Algebra(hypotheses, Budget(_STEPS))
    return {fold for fold, order in orders if not algebra.is_evident(order)}


def _orders(node: Node, known: dict[Node, _Orders]) -> _Orders:
    """Each sum and product, with the statement that its limits are in order wherever the binders around it reach."""
    if Fold in node.kinds and node not in known:
        inner = [pair for child in node.children for pair in _orders(child, known)]
        found = known[node] = {(fold, _within(node, order)) for fold, order in inner}
        if isinstance(node, Fold) and node.operation in ("sum", "product") and node.upper != INFINITY:
            found.add((node, compare(node.lower, "≤", add(node.upper, 1))))
    return known.get(node, set())


def _within(node: Node, order: Statement) -> Statement:
    match node:
        case Fold(_, index, lower, upper) if index.name in order.free:
            return ForAll(index, lower, upper, order)
        case Array(row, column, shape) if {row.name, column.name} & order.free:
            return ForAll(row, ONE, shape.rows, ForAll(column, ONE, shape.columns, order))
    return order
