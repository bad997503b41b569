"""Whether a statement holds at every point, decided exactly where it is a quadratic inequality in the points."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from symsml.instances.matrices import cells_of, pack, tabulate, triangular_factors
from symsml.instances.numbers import HALF, ONE, ZERO, Scalar, Unsupported
from symsml.instances.scope import Scope
from symsml.terms import (
    Add,
    Apply,
    Compare,
    Implies,
    MatMul,
    Mul,
    Named,
    Node,
    Number,
    Pow,
    Statement,
    Symbol,
    Term,
    Trace,
    Transpose,
)
from symsml.terms.build import compare, conjuncts, mul, power, subtract
from symsml.terms.optimisation.nodes import Everywhere

if TYPE_CHECKING:
    from symsml.instances.evaluator import Evaluator

_NO_POLYNOMIAL = 99


def holds_everywhere(evaluator: Evaluator, statement: Everywhere, scope: Scope) -> bool | None:
    """A premise about the points is set aside, so that a failure then shows nothing."""
    variables: list[Symbol] = []
    body: Statement = statement
    while isinstance(body, Everywhere):
        variables.append(body.variable)
        body = body.body
    names = frozenset(variable.name for variable in variables)
    for part in conjuncts(body.conclusion if isinstance(body, Implies) else body):
        gaps = _gaps(part, names)
        if gaps is None or any(_degree(gap, names) > 2 for gap in gaps):
            raise Unsupported("a given about every point can be evaluated only where it is quadratic")
        if not all(_is_never_negative(evaluator, gap, variables, scope) for gap in gaps):
            return None if isinstance(body, Implies) else False
    return True


def _gaps(statement: Statement, names: frozenset[str]) -> list[Term] | None:
    """Terms that are nowhere negative just if the statement holds everywhere."""
    if not isinstance(statement, Compare) or statement.relation not in "=≤≥" or not statement.shape.is_scalar:
        return None
    low, high = (statement.right, statement.left) if statement.relation == "≥" else (statement.left, statement.right)
    if statement.relation == "=":
        return [subtract(high, low), subtract(low, high)]
    if (
        _degree(compare(low, "≤", high), names) > 2
        and (small := _squared(low, names))
        and (large := _squared(high, names))
    ):
        return [subtract(large[0], small[0]), large[1], small[1]]
    return [subtract(high, low)]


def _squared(value: Term, names: frozenset[str]) -> tuple[Term, Term] | None:
    """The square of a constant times a length, and the constant."""
    factors = value.factors if isinstance(value, Mul) else (value,)
    constant = mul(*[each for each in factors if names.isdisjoint(each.free)])
    match [each for each in factors if not names.isdisjoint(each.free)]:
        case []:
            return power(constant, 2), constant
        case [Pow(base, Number(exponent))] if exponent == Fraction(1, 2):
            return mul(power(constant, 2), base), constant
        case [Apply("abs", inner)]:
            return power(mul(constant, inner), 2), constant
    return None


def _degree(node: Node, names: frozenset[str]) -> int:
    """A bound on the degree in the named symbols."""
    if names.isdisjoint(node.free):
        return 0
    match node:
        case Symbol(indices=()):
            return 1
        case Named(meaning=inner) | Transpose(inner) | Trace(inner):
            return _degree(inner, names)
        case Add() | Compare():
            return max(_degree(part, names) for part in node.children)
        case Mul(parts) | MatMul(parts):
            return sum(_degree(part, names) for part in parts)
        case Pow(base, Number(exponent)) if exponent.denominator == 1 and exponent > 0:
            return int(exponent) * _degree(base, names)
    return _NO_POLYNOMIAL


def _is_never_negative(evaluator: Evaluator, gap: Term, variables: list[Symbol], scope: Scope) -> bool:
    """Its coefficients are read from its values, and it is nowhere negative just if they form a semidefinite matrix."""
    shapes = [evaluator.dimensions(variable.shape, scope) for variable in variables]
    count = sum(rows * columns for rows, columns in shapes)

    def at(*steps: tuple[int, Scalar]) -> Scalar:
        cells = iter([sum((step for place, step in steps if place == k), ZERO) for k in range(count)])
        points = [pack(rows, columns, [next(cells) for _ in range(rows * columns)]) for rows, columns in shapes]
        bound = {variable.name: point for variable, point in zip(variables, points, strict=True)}
        return cells_of(evaluator.value(gap, Scope(scope, bound)))[0]

    centre, ahead = at(), [at((k, ONE)) for k in range(count)]
    table = {(count, count): centre}
    for i in range(count):
        behind = at((i, -ONE))
        table[i, i], table[count, i] = (ahead[i] + behind) * HALF - centre, (ahead[i] - behind) * HALF * HALF
        for j in range(i):
            table[i, j] = (at((i, ONE), (j, ONE)) - ahead[i] - ahead[j] + centre) * HALF
    matrix = tabulate(count + 1, count + 1, lambda i, j: table[max(i, j), min(i, j)])
    return triangular_factors(matrix, evaluator.math) is not None
