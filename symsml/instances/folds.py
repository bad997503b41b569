"""Sums, products, maxima and minima over a range."""

from __future__ import annotations

from operator import add
from typing import TYPE_CHECKING

from flint import arb, fmpq

from symsml.instances.matrices import Value, each, identity, pairwise, product, tabulate
from symsml.instances.numbers import HALF, ONE, ZERO, Scalar, Undefined, tame
from symsml.instances.scope import Scope
from symsml.terms import Fold
from symsml.terms.compositions import Composition

if TYPE_CHECKING:
    from symsml.instances.evaluator import Evaluator

_LONGEST_TERM_BY_TERM = 20_000
_BLOCKS_PER_DOUBLING = 8


def fold(evaluator: Evaluator, node: Fold, scope: Scope) -> Value:
    lower, upper = evaluator.extent(node.lower, scope), evaluator.extent(node.upper, scope)
    if upper < lower:
        if node.operation in ("max", "min"):
            raise Undefined("an empty range has no extreme")
        neutral = ZERO if node.operation == "sum" else ONE
        return tabulate(*evaluator.dimensions(node.shape, scope), lambda i, j: neutral)
    if node.operation == "sum" and upper - lower > _LONGEST_TERM_BY_TERM:
        return _long_sum(evaluator, node, lower, upper, scope)
    evaluator.charge(12 * (upper - lower))
    name, body = node.index.name, node.body
    values = [evaluator.value(body, Scope(scope, {name: fmpq(k)})) for k in range(lower, upper + 1)]
    if node.operation in ("max", "min"):
        return _extreme(evaluator, values, 1 if node.operation == "max" else -1)
    total = values[0]
    for count, value in enumerate(values[1:], 1):
        total = pairwise(add, total, value) if node.operation == "sum" else tame(total * value)
        if not count % 64:
            total = each(tame, total)
    return total


def composition(evaluator: Evaluator, node: Composition, scope: Scope) -> Value:
    lower, upper = evaluator.extent(node.lower, scope), evaluator.extent(node.upper, scope)
    rows, _ = evaluator.dimensions(node.shape, scope)
    total = identity(rows)
    for place in range(lower, upper + 1):
        evaluator.charge(12 + 2 * rows**3)
        factor = evaluator.value(node.body, Scope(scope, {node.index.name: fmpq(place)}))
        total = each(tame, product(factor, total) if node.is_reversed else product(total, factor))
    return total


def _extreme(evaluator: Evaluator, values: list[Scalar], side: int) -> Scalar:
    """By (a + b ± |a − b|) / 2, which needs no decision between balls and has its kink at a tie."""
    best = values[0]
    for value in values[1:]:
        if type(best) is type(value) is arb:
            best = best.max(value) if side > 0 else best.min(value)
        else:
            best = (best + value + side * evaluator.math.apply("abs", best - value)) * HALF
    return best


def _long_sum(evaluator: Evaluator, node: Fold, lower: int, upper: int, scope: Scope) -> Value:
    """A rough enclosure: the body is evaluated on balls that each hold a whole block of indices."""
    total: Value = ZERO
    while lower <= upper:
        evaluator.charge(40)
        last = min(upper, lower + abs(lower) // _BLOCKS_PER_DOUBLING)
        index = fmpq(lower) if last == lower else arb(lower).union(arb(last))
        value = evaluator.value(node.body, Scope(scope, {node.index.name: index}))
        total = pairwise(add, total, pairwise(lambda cell, count: cell * count, value, fmpq(last - lower + 1)))
        lower = last + 1
    return total
