"""Derivatives, substitutions, proper integrals and the optima of quadratics."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from flint import acb, arb, fmpq

from symsml import terms
from symsml.errors import Undecided
from symsml.instances.dual import FIRST_LEVEL, Dual, split
from symsml.instances.formal import NUMBERS
from symsml.instances.instance import Indices
from symsml.instances.matrices import Value, cells_of, each, inverse, pack, product, triangular_factors, unpack
from symsml.instances.numbers import ONE, ZERO, Imprecise, Scalar, Undefined, Unsupported, ball
from symsml.instances.quotient import Quotient, line
from symsml.instances.scope import Family, Scope
from symsml.terms import At, Binding, Derivative, Entry, Expectation, Integral, Limit, Node, Optimum, Symbol

if TYPE_CHECKING:
    from symsml.instances.evaluator import Evaluator

_MOST_INTEGRAND_CALLS = 1500
_INTEGRAL_BITS = 80


def _require_fixed_laws(evaluator: Evaluator, body: Node, name: str, is_random: bool) -> None:
    """Refuse to move a random value from under a mean, or a parameter on which a law may depend."""
    if (is_random or name in evaluator.setting.tied) and any(
        isinstance(node, Expectation) and (name in node.free or not is_random) for node in body.walk()
    ):
        raise Unsupported(f"it is unclear how a mean changes with {name}")


def derivative(evaluator: Evaluator, node: Derivative, scope: Scope) -> Value:
    symbol, level = node.symbol, FIRST_LEVEL + 1 + scope.level
    if symbol.name not in scope.bound or symbol.is_random:
        _require_fixed_laws(evaluator, node.body, symbol.name, symbol.is_random)
    indices = evaluator.indices(symbol, scope)
    point = unpack(evaluator.member(symbol, indices, scope))
    positions = range(len(point.cells))
    if isinstance(node.variable, Entry):
        evaluator.value(node.variable, scope)
        row, column = evaluator.integer(node.variable.row, scope), evaluator.integer(node.variable.column, scope)
        positions = positions[(row - 1) * point.columns + column - 1 :][:1]
    cells = [Dual(level, cell, {k: ONE}) if k in positions else cell for k, cell in enumerate(point.cells)]
    moving = pack(point.rows, point.columns, cells)
    family = Family(lambda other: moving if other == indices else evaluator.member(symbol, other, scope))
    inner = Scope(scope, {symbol.name: family if indices else moving})
    inner.level += 1
    effort = evaluator.effort
    evaluator.effort *= 3 + len(positions) // 4
    try:
        body = cells_of(evaluator.value(node.body, inner))
    finally:
        evaluator.effort = effort
    slopes = [split(cell, level)[1].get(k, ZERO) for cell in body for k in positions]
    return pack(*evaluator.dimensions(node.shape, scope), slopes)


def at(evaluator: Evaluator, node: At, scope: Scope) -> Value:
    def member(binding: Binding, indices: Indices) -> Value:
        places = zip(binding.target.indices, indices, strict=True)
        bound = {place.name: fmpq(k) for place, k in places if isinstance(place, Symbol)}
        if len(bound) != len(indices):
            raise Unsupported("a value for one member of a family can't be substituted")
        return evaluator.value(binding.value, Scope(scope, bound))

    values = {}
    for binding in node.bindings:
        target = binding.target
        _require_fixed_laws(evaluator, node.body, target.name, binding.random)
        values[target.name] = Family(partial(member, binding)) if target.indices else member(binding, ())
    return evaluator.value(node.body, Scope(scope, values))


def limit(evaluator: Evaluator, node: Limit, scope: Scope) -> Value:
    raise Unsupported("a limit can't be evaluated")


def integral(evaluator: Evaluator, node: Integral, scope: Scope) -> Value:
    if evaluator.integrating or not node.shape.is_scalar:
        raise Unsupported("a repeated integral, or one of an array, can't be evaluated")
    lower, upper = evaluator.value(node.lower, scope), evaluator.value(node.upper, scope)

    def integrand(x: Scalar) -> Scalar:
        return evaluator.value(node.body, Scope(scope, {node.variable.name: x}))

    evaluator.integrating = True
    try:
        try:
            return _polynomial_integral(integrand(line(0, 1)), lower, upper)
        except Unsupported:
            return _quadrature(integrand, ball(lower), ball(upper))
    finally:
        evaluator.integrating = False


def _polynomial_integral(body: Scalar, lower: Scalar, upper: Scalar) -> Scalar:
    if type(body) in NUMBERS:
        return body * (upper - lower)
    if type(body) is not Quotient or body.bottom.degree():
        raise Unsupported("the integrand is no polynomial")
    at_lower = at_upper = ZERO
    for coefficient in reversed((body.top / body.bottom[0]).integral().coeffs()):
        at_lower, at_upper = at_lower * lower + coefficient, at_upper * upper + coefficient
    return at_upper - at_lower


def _quadrature(integrand: Callable[[Scalar], Scalar], lower: Scalar, upper: Scalar) -> Scalar:
    """The integrand must be analytic on the whole closed range, which also shows that it is defined and real there."""
    failures: list[Exception] = []

    def enclose(z: Scalar, analytic: bool) -> Scalar:
        # An exception can't cross Arb's C code.
        try:
            if not failures:
                value = integrand(z)
                return value if type(value) is acb else acb(ball(value))
        except Imprecise:
            pass
        except (Undecided, RecursionError) as failure:
            failures.append(failure)
        return acb("nan")

    tolerance = arb(2) ** -_INTEGRAL_BITS
    total = acb.integral(enclose, lower, upper, tolerance, tolerance, eval_limit=_MOST_INTEGRAND_CALLS)
    if failures:
        raise failures[0]
    if not total.is_finite():
        raise Unsupported("an integral can't be enclosed")
    return total.real


def optimum(evaluator: Evaluator, node: Optimum, scope: Scope) -> Value:
    """A strictly convex quadratic has its minimum one Newton step from any point."""
    name = node.variable.name
    if node.constraint != terms.TRUE or node.variable.indices or node.variable.integer or _degree(node.body, name) > 2:
        raise Unsupported("only the optimum of a quadratic without constraints can be evaluated")
    rows, columns = evaluator.dimensions(node.variable.declared, scope)
    size, level = rows * columns, FIRST_LEVEL + 1 + scope.level
    evaluator.charge(40 * size**3)
    origin = [Dual(level + 1, Dual(level, ZERO, {k: ONE}), {k: ONE}) for k in range(size)]
    inner = Scope(scope, {name: pack(rows, columns, origin)})
    inner.level += 2
    slopes = split(evaluator.value(node.body, inner), level + 1)[1]
    gradient, curvatures = zip(*[split(slopes.get(k, ZERO), level) for k in range(size)], strict=True)
    side = 1 if node.is_least else -1
    hessian = pack(size, size, [side * row.get(k, ZERO) for row in curvatures for k in range(size)])
    factors = triangular_factors(hessian, evaluator.math)
    if factors is None:
        raise Undefined("an objective is unbounded")
    step = product(inverse(hessian, evaluator.math), pack(size, 1, list(gradient)))
    best = pack(rows, columns, cells_of(each(lambda cell: -side * cell, step)))
    return best if node.is_point else evaluator.value(node.body, Scope(scope, {name: best}))


def _degree(node: Node, name: str) -> int:
    """At least the degree in `name`, and above 2 for what is no polynomial."""
    if name not in node.free:
        return 0
    match node:
        case Symbol(found, indices=()) if found == name:
            return 1
        case terms.Named(meaning=body) | terms.Fold("sum", body=body) | Expectation(body, ()) | terms.Array(body=body):
            rest = [] if isinstance(node, terms.Named) else list(node.children)
            if rest:
                rest.remove(body)
            return 3 if any(name in child.free for child in rest) else _degree(body, name)
        case Entry(body, row, column) if name not in row.free | column.free:
            return _degree(body, name)
        case terms.Add() | terms.Transpose() | terms.Trace() | terms.Vec() | terms.Blocks():
            return max(_degree(child, name) for child in node.children)
        case terms.Mul(factors) | terms.MatMul(factors):
            return sum(_degree(factor, name) for factor in factors)
        case terms.Pow(base, terms.Number(power)) if power in (1, 2):
            return int(power) * _degree(base, name)
    return 3
