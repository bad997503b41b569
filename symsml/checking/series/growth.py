"""Verdicts on the order of a scalar, from the terms of its asymptotic expansion that outgrow the remainder."""

from dataclasses import replace
from typing import Literal

from symsml.checking.result import Result, Verdict
from symsml.checking.series.reduction import Reduction
from symsml.errors import attempt
from symsml.provers.analysis.cases import Case, exhaust
from symsml.provers.analysis.growth import excess
from symsml.terms import (
    INFINITY,
    ONE,
    ZERO,
    Compare,
    Fold,
    Mul,
    Number,
    Statement,
    Term,
)
from symsml.terms.build import compare, mul, subtract
from symsml.terms.conditions import conditions
from symsml.terms.latex import latex
from symsml.terms.orders import (
    Approach,
    Asymptotic,
    Remainder,
    homogeneity,
    summands,
)


def by_growth(reduction: Reduction, claim: Asymptotic, hypotheses: list[Statement]) -> Result | None:
    first = claim.approaches[0]
    if claim.approaches[1:] or not (claim.shape.is_scalar and first.variable.shape.is_scalar) or first.variable.indices:
        return None
    if claim.derivatives:
        return None
    if claim.relation == "≈":
        return _approximation_by_growth(reduction, claim, hypotheses)
    if not all(each.gauge.shape.is_scalar for each in (*claim.allowed, *claim.dropped)):
        return None
    prover = reduction.prover(hypotheses)
    fixed = [need for need in conditions(subtract(claim.left, claim.right)) if first.variable.name not in need.free]
    hypotheses = [*hypotheses, *[need for need in fixed if not prover.algebra.is_evident(need)]]
    results = []
    for side in _sides(first, reduction.problem.hypotheses):
        one_sided = replace(claim, approaches=(replace(first, side=side),))
        leaves = attempt(lambda c: list(exhaust(Case(reduction.prover(hypotheses), claim), c, excess)), one_sided)
        if leaves is None:
            return None
        for path, _, found in leaves:
            if found is None:
                continue
            for coefficient in found.coefficients or (ZERO,):
                results.append(result := reduction.ask(compare(coefficient, "=", 0), [*hypotheses, *path], search=True))
                if result.verdict is Verdict.REFUTED and found.is_sharp:
                    limit = rf"{latex(first.variable)} \to {latex(first.point)}"
                    note = f"as {limit}, a term that outgrows the remainder has the left side as its coefficient"
                    return reduction.refuted(result, note)
                if not result:
                    return reduction.undecided(result)
            if not found.is_complete:
                return None
    return reduction.proved("asymptotic expansions", results) if results else None


def _sides(approach: Approach, hypotheses: tuple[Statement, ...]) -> list[Literal[-1, 0, 1]]:
    """Those from which the hypotheses let the variable come."""
    x, point = approach.variable, approach.point
    if approach.side or point == INFINITY:
        return [approach.side]
    bounds = [fact for fact in hypotheses if isinstance(fact, Compare) and fact.relation in "<≤>≥"]
    pairs = {(fact.left, fact.right) if fact.relation in "<≤" else (fact.right, fact.left) for fact in bounds}
    return [1] if (point, x) in pairs else [-1] if (x, point) in pairs else [1, -1]


def _approximation_by_growth(reduction: Reduction, claim: Asymptotic, hypotheses: list[Statement]) -> Result | None:
    """The sides must differ by less than each term on the right. Only a polynomial in 1/n or h is taken at its word."""
    first = claim.approaches[0]
    names, terms = first.variable.free, summands(claim.right)
    for part in terms:
        gauge = Remainder(ONE if part.free.isdisjoint(names) else _varying(part, names), is_little=True)
        found = by_growth(reduction, replace(claim, relation="=", allowed=(gauge,)), hypotheses)
        if not found:
            is_exact = all(homogeneity(each, names) is not None for each in terms) and Fold not in claim.left.kinds
            is_rounded = any(isinstance(node, Number) and node.places for node in claim.walk())
            is_expanded = first.point == ZERO or (first.point == INFINITY and len(terms) > 1)
            return found if claim.is_stated and is_exact and is_expanded and not is_rounded else None
    return found


def _varying(value: Term, names: frozenset[str]) -> Term:
    return mul(*[part for part in value.factors if part.free & names]) if isinstance(value, Mul) else value
