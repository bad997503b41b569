"""What is known of the tail of a series: bounds on its terms, and its sum if it telescopes or is geometric."""

from typing import NamedTuple

from symsml.algebra.poly import from_monomial
from symsml.provers.analysis import closed_forms
from symsml.provers.analysis.cases import Case
from symsml.terms import (
    INFINITY,
    ONE,
    ZERO,
    Add,
    Apply,
    Call,
    Compare,
    Entry,
    Fold,
    ForAll,
    Identity,
    MatMul,
    MatPow,
    Mul,
    Named,
    Node,
    Pow,
    Statement,
    Symbol,
    Term,
    substitute,
)
from symsml.terms.abbreviations import inner
from symsml.terms.build import add, compare, divide, fresh_index, inverse, matmul, meaning, mul, negate, power, subtract
from symsml.terms.operators import passes_to_a_limit
from symsml.terms.orders import polynomial_degree, replaced


def is_unspecified(node: Node, index: Symbol) -> bool:
    """Whether the index picks an unknown in it."""
    if index.name not in node.free:
        return False
    if isinstance(node, Symbol | Call | Entry):
        return node != index
    return any(is_unspecified(part, index) for part in ((node.meaning,) if isinstance(node, Named) else node.children))


def factors_of(value: Term) -> list[Term]:
    value = meaning(value)
    return [part for factor in value.factors for part in factors_of(factor)] if isinstance(value, Mul) else [value]


def bounds_of(case: Case, value: Term, index: Symbol) -> tuple[list[Term], list[Term]]:
    """The lower and upper bounds, among those that the hypotheses mention, that hold at every index."""
    names = {part.name for part in value.walk() if isinstance(part, Symbol | Call) and index.name in part.free} - {
        index.name
    }
    candidates: list[Term] = [ZERO]
    for fact in case.prover.hypotheses:
        for relation in (part for part in fact.walk() if isinstance(part, Compare) and part.left.shape.is_scalar):
            for side, other in ((relation.left, relation.right), (relation.right, relation.left)):
                is_about = any(isinstance(part, Symbol | Call) and part.name in names for part in side.walk())
                if is_about and other.free <= fact.free - names:
                    candidates += [other, negate(other)]
    distinct = list(dict.fromkeys(candidates))
    lows = [each for each in distinct if case.proves(compare(each, "≤", value))]
    return lows, [each for each in distinct if case.proves(compare(value, "≤", each))]


def summed(case: Case, body: Term, index: Symbol) -> Term | None:
    """The sum from 0, if its unknown terms cancel or telescope."""
    plain = case.term(case.poly(body))
    if is_unspecified(plain, index):
        return _telescoped(case, body, index)
    total = closed_forms(case.prover, Fold("sum", index, ZERO, INFINITY, plain))
    return None if passes_to_a_limit(total) else total


def _telescoped(case: Case, body: Term, index: Symbol) -> Term | None:
    """The sum from 0 of R(k + 1) - R(k), where R is a discount times something bounded."""

    def following(value: Term) -> Term:
        return substitute(value, {index: add(index, 1)})

    poly = case.poly(body)
    parts = [case.term(from_monomial(case.algebra, monomial).scaled(c)) for monomial, c in poly.terms.items()]
    earlier = [part for part in parts if set(case.poly(following(part)).terms) <= set(poly.terms)]
    rest = negate(add(*earlier))
    if not earlier or not case.vanishes(case.poly(subtract(following(rest), rest)) - poly):
        return None
    return (
        negate(substitute(rest, {index: ZERO})) if all(_tends_to_zero(case, part, index) for part in earlier) else None
    )


def _tends_to_zero(case: Case, value: Term, index: Symbol) -> bool:
    ratios = []
    for factor in (each for each in factors_of(value) if index.name in each.free):
        if (ratio := _ratio(factor, index)) is not None:
            ratios.append(ratio)
        elif polynomial_degree(factor, index.free) > 8 and not all(bounds_of(case, factor, index)):
            return False
    return case.proves(compare(mul(*ratios), "<", 1)) and case.proves(compare(mul(*ratios), ">", -1))


def _ratio(factor: Term, index: Symbol) -> Term | None:
    """The c of c^(k + a)."""
    if not isinstance(factor, Pow | MatPow):
        return None
    base = factor.base if isinstance(factor, Pow) else factor.matrix
    parts = factor.exponent.terms if isinstance(factor.exponent, Add) else (factor.exponent,)
    is_unit = [part for part in parts if index.name in part.free] == [index]
    return (
        base
        if is_unit and index.name not in base.free and (isinstance(factor, MatPow) or base.shape.is_scalar)
        else None
    )


class Geometric(NamedTuple):
    """The `value` of a sum where it converges, as it does under either test of `convergence`."""

    value: Term
    convergence: tuple[Statement, Statement]


def geometric(node: Fold, skipped: Term) -> Geometric | None:
    """The sum of all but the first terms, if the index is only the exponent of scalars and of one matrix."""
    index, scalars, powers = node.index, [], []
    pending = factors_of(node.body)
    for factor in pending:
        if isinstance(factor, MatMul) and index.name in factor.free:
            pending += [part for each in factor.factors for part in factors_of(each)]
        elif index.name in factor.free:
            if (ratio := _ratio(factor, index)) is None:
                return None
            scalars += [ratio] if isinstance(factor, Pow) else []
            powers += [factor] if isinstance(factor, MatPow) else []
    ratio, start = mul(*scalars), {index: add(node.lower, skipped)}
    if not powers:
        small = compare(power(ratio, 2), "<", 1)
        return Geometric(divide(substitute(node.body, start), subtract(1, ratio)), (small, small)) if scalars else None
    if powers[1:]:
        return None
    step, size = mul(ratio, powers[0].matrix), powers[0].shape.rows
    whole = matmul(powers[0], inverse(subtract(Identity(size), step)))
    i = fresh_index(step, size)
    j = fresh_index(step, size, i)
    rows = ForAll(i, ONE, size, compare(Fold("sum", j, ONE, size, Apply("abs", Entry(step, i, j))), "<", 1))
    return Geometric(
        substitute(replaced(node.body, {powers[0]: whole}), start), (compare(inner(step, step), "<", 1), rows)
    )
