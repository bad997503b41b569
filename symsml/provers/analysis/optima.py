"""Optima over one real variable, with constraints and kinks.

The line is cut into pieces on which the objective is smooth and strictly monotone or constant, so that the optimum is
among the cuts and the limits at the ends of the pieces. Points at which the objective is undefined are not feasible.
A minimum must be attained, unless it is infinite, and an argmin attained at just one point.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from symsml.errors import Undecided
from symsml.provers.analysis.cases import Case, NoValue
from symsml.provers.analysis.integrals import opposite
from symsml.provers.analysis.intervals import INFINITIES, MINUS_INFINITY, Interval, pieces, unused
from symsml.provers.analysis.limits import are_equal, one_sided
from symsml.provers.analysis.smoothness import prepared, smoothness
from symsml.terms import (
    INFINITY,
    Apply,
    Binder,
    Cases,
    Derivative,
    MatMul,
    Node,
    Optimum,
    Pow,
    Statement,
    Symbol,
    Term,
    substitute,
)
from symsml.terms.build import conjuncts, negate, subtract
from symsml.terms.functions import basic_rows


@dataclass(frozen=True)
class _Candidate:
    """`place` is the one point that has the value, if there is just one."""

    value: Term
    attained: bool
    place: Term | None = None


def worst(node: Optimum) -> Term:
    """The value over an empty set."""
    return INFINITY if node.is_least else MINUS_INFINITY


def scalar_optimum(case: Case, node: Optimum) -> Term:
    x = unused(case, node.variable, node)
    body, constraint = substitute(node.body, {node.variable: x}), substitute(node.constraint, {node.variable: x})
    objective = prepared(case.assuming(), body if node.is_least else negate(body), x)
    best: list[_Candidate] = []
    for candidate in _candidates(case, x, objective, constraint):
        order = _compare(case, candidate.value, best[0].value) if best else -1
        best = [candidate] if order < 0 else best + [candidate] * (order == 0)
    attained = [candidate for candidate in best if candidate.attained]
    if not node.is_point:
        least = best[0].value if best else INFINITY
        if not (attained or least in INFINITIES or node.operation in ("inf", "sup")):
            raise NoValue
        value = least if node.is_least else opposite(least)
        return value if value in INFINITIES else case.term(case.poly(value))
    if len(attained) != 1 or attained[0].place is None:
        raise NoValue
    return attained[0].place


def _compare(case: Case, left: Term, right: Term) -> int:
    if left in INFINITIES or right in INFINITIES:
        return INFINITIES.get(left, 0) - INFINITIES.get(right, 0)
    return case.sign(case.poly(subtract(left, right)))


def _candidates(case: Case, x: Symbol, objective: Term, constraint: Statement) -> list[_Candidate]:
    parts = pieces(case, x, MINUS_INFINITY, INFINITY, partial(_slope, objective, constraint))
    values: dict[Term, Term] = {}
    for point, *_ in parts[1:]:
        value = _feasible(case, substitute(objective, {x: point}), substitute(constraint, {x: point}), lambda _: True)
        values |= {} if value is None else {point: value}
    can_jump = any(_can_jump(part, x) for part in objective.walk())
    found, beaten = [], set()
    for lower, upper, monotone in parts:
        if monotone is None:
            continue
        plain, slope = monotone
        if not slope:
            found.append(_Candidate(one_sided(case, x, lower, 1, plain), attained=True))
        for end, side in ((lower, 1), (upper, -1)) if slope else ():
            joined = end in values and (
                not can_jump or are_equal(case, one_sided(case, x, end, side, plain), values[end])
            )
            if slope != side and joined:
                beaten.add(end)
            elif slope == side and not joined:
                found.append(_Candidate(one_sided(case, x, end, side, plain), attained=False))
    return [_Candidate(value, True, point) for point, value in values.items() if point not in beaten] + found


def _can_jump(node: Node, x: Symbol) -> bool:
    match node:
        case Cases():
            return x.name in node.free
        case Apply(function):
            return x.name in node.free and any(row.jumps for row in basic_rows(function))
        case Pow(_, exponent):
            return x.name in exponent.free
    return False


def _feasible(case: Case, objective: Term, constraint: Statement, varies: Callable[[Node], bool]) -> Term | None:
    """The objective in plain form, or None if the constraint fails or the objective is undefined."""
    try:
        for part in conjuncts(constraint):
            plain_part = case.resolved(part, varies)
            if not (case.defines(plain_part) and case.holds(plain_part)):
                return None
        plain = case.resolved(objective, varies)
    except NoValue:
        return None
    return plain if case.defines(plain) else None


def _slope(objective: Term, constraint: Statement, on: Interval) -> tuple[Term, int] | None:
    plain = _feasible(on, objective, constraint, on.varies)
    if plain is None:
        return None
    if not all(map(on.holds, smoothness(plain, on.variable))):
        raise Undecided("an objective is not smooth")
    slope = on.sign(on.poly(Derivative(plain, on.variable)))
    # The normal form takes the variable out of sums, where limits can't reach it.
    is_hidden = any(isinstance(part, Binder | MatMul) and on.varies(part) for part in plain.walk())
    return on.term(on.poly(plain)) if is_hidden else plain, slope
