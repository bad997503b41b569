"""Derivatives across any number of steps of a recurrence h_t = F(h_{t-1}, u_t).

By the chain rule, ∂h_T/∂h_k is the product of the Jacobians of the steps from k + 1 to T, and ∂h_T/∂u_k is that times
∂F/∂u at step k. The derivative is left undefined where k comes after T.
"""

from dataclasses import replace
from typing import NamedTuple

from symsml.elaboration.calculus.derivatives_at_points import differentiate
from symsml.elaboration.context import Context
from symsml.names.networks.steps import step_of
from symsml.terms import (
    ONE,
    ZERO,
    Add,
    At,
    Binding,
    Cases,
    Fold,
    Identity,
    MatMul,
    MatPow,
    Mul,
    Named,
    Number,
    Symbol,
    Term,
    bind,
    size,
    substitute,
)
from symsml.terms.abbreviations import diag
from symsml.terms.build import add, compare, matmul, meaning, mul, power, subtract, transpose
from symsml.terms.compositions import Composition
from symsml.terms.networks import is_stopped

_FORM = r"\frac{\partial #}{\partial #}"


class Recurrence(NamedTuple):
    """`update` is the state at `step`, in terms of `previous`."""

    step: Symbol
    previous: Symbol
    update: Term


def through_time(context: Context, value: Term, variable: Symbol) -> Term | None:
    """The derivative, if the value depends on the variable only through one member of one recurrence."""
    tied = {key for key, _ in context.scope.ties} & value.free
    if len(tied) != 1 or len(variable.indices) != 1 or not (variable.shape.is_column and value.shape.is_column):
        return None
    (key,) = tied
    last, rule = _only_member(value, key), _recurrence(context, key, variable.name)
    if last is None or rule is None or (variable.name != key and variable.name in value.free):
        return None
    factors = [] if value == last else [_jacobian(context, value, last)]
    first, entering = variable.indices[0], []
    if variable.name != key:
        source = _only_member(rule.update, variable.name)
        delay = source and size(subtract(rule.step, source.indices[0]))
        if source is None or not isinstance(delay, Number):
            return None
        first = size(add(first, delay))
        entering = [substitute(_jacobian(context, rule.update, source), {rule.step: first})]
    gap = size(subtract(last.indices[0], first))
    result = _composed([*factors, _transfer(context, rule, first, last.indices[0], gap), *entering])
    result = transpose(result) if value.shape.is_scalar else result
    is_forward = isinstance(gap, Number) and gap.value >= 0
    return Named(_FORM, (value, variable), result if is_forward else Cases(((compare(gap, "≥", ZERO), result),)))


def _only_member(value: Term, key: str) -> Symbol | None:
    """The one member of the family that the value has, unless a sum inside the value runs over it."""
    members = {node for node in value.walk() if isinstance(node, Symbol) and node.name == key}
    bound = {node.index.name for node in value.walk() if isinstance(node, Fold)}
    member = members.pop() if len(members) == 1 else None
    return member if member and len(member.indices) == 1 and bound.isdisjoint(member.indices[0].free) else None


def _recurrence(context: Context, key: str, variable: str) -> Recurrence | None:
    scope = context.scope
    equations = [clause for clause in scope.hypotheses if clause.defines and scope.key(clause.defines[0]) == key]
    rules = [c for c in equations if any(scope.key(use.reference) in (key, variable) for use in c.survey.uses[1:])]
    if len(rules) != 1 or rules[0].defines is None:
        return None
    head, parameters, body = rules[0].defines
    written = step_of(head.indices[0]) if head.indices else None
    if parameters or not written or not written.letter or not scope.families.is_general(written.letter, rules[0]):
        return None
    step = Symbol(context.unused_name("s"), integer=True)
    with context.within(rules[0].source, {written.letter: subtract(step, written.offset)}):
        update = context.value(body)
    previous = _only_member(update, key)
    is_coupled = any(other != key and other in update.free for other, _ in scope.ties)
    if previous is None or is_coupled or size(subtract(step, previous.indices[0])) != ONE:
        return None
    return Recurrence(step, previous, update)


def _jacobian(context: Context, value: Term, member: Symbol) -> Term:
    """The derivative by the only member of a family that the value has, with a row for each entry of the value."""
    point = Symbol(context.unused_name("v", value), member.shape)
    slot = Symbol(context.unused_name("i", value), integer=True)
    body = bind(value, [Binding(replace(member, indices=(slot,)), point)])
    if (coefficient := _coefficient(body, point)) is not None:
        return coefficient
    slope = At(differentiate(body, point), (Binding(point, member),))
    return transpose(slope) if value.shape.is_scalar else slope


def _coefficient(value: Term, point: Symbol) -> Term | None:
    """The matrix A, if the value is plainly A x + b in the point x."""
    if value == point:
        return ONE if point.shape.is_scalar else Identity(point.shape.rows)
    inner = meaning(value)
    parts: tuple[Term, ...] = (
        inner.fields[0] if isinstance(inner, Add | Mul | MatMul) and not any(map(is_stopped, value.walk())) else ()
    )
    moving = [part for part in parts if point.name in part.free]
    rest = [part for part in parts if point.name not in part.free]
    slopes = [slope for part in moving if (slope := _coefficient(part, point)) is not None]
    if not slopes or len(slopes) < len(moving):
        return None
    if isinstance(inner, Add):
        return add(*slopes)
    if slopes[1:] or (isinstance(inner, MatMul) and parts[-1] is not moving[0]):
        return None
    if isinstance(inner, MatMul):
        return _composed([matmul(*rest), slopes[0]])
    scale = mul(*rest)
    is_entrywise = not (scale.shape.is_scalar or moving[0].shape.is_scalar)
    return _composed([diag(scale) if is_entrywise else scale, slopes[0]])


def _composed(factors: list[Term]) -> Term:
    total = factors[0]
    for factor in factors[1:]:
        if total.shape.is_scalar or factor.shape.is_scalar:
            total = mul(total, factor)
        elif not isinstance(factor, Identity):
            total = matmul(total, factor)
    return total


def _transfer(context: Context, rule: Recurrence, first: Term, last: Term, gap: Term) -> Term:
    """The derivative of the state at the last step by the state at the first."""
    slope = _jacobian(context, rule.update, rule.previous)
    if gap == ONE:
        return substitute(slope, {rule.step: last})
    if rule.step.name not in slope.free:
        return power(slope, gap) if slope.shape.is_scalar else MatPow(slope, gap)
    if not slope.shape.is_scalar:
        return Composition(rule.step, size(add(first, 1)), last, slope, True)
    return Fold("product", rule.step, size(add(first, 1)), last, slope)
