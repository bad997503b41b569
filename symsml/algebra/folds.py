"""Sums, products and extremes between any limits, brought to standard ranges that start at 1."""

from collections.abc import Callable

from symsml.algebra.exponentials import exp, general_power, log
from symsml.algebra.factoring import factor
from symsml.algebra.indicators import at_least_zero
from symsml.algebra.poly import (
    ANY_SIGN,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    Atom,
    Index,
    Kind,
    Poly,
    Sort,
    Undefined,
    from_monomial,
    product,
    total,
)
from symsml.algebra.powers import absolute
from symsml.algebra.rebuild import is_total, substitute
from symsml.algebra.ring import Ring
from symsml.algebra.sums import FARTHEST_SHIFT, concrete_values, count, move_to_range, sum_over

Body = Callable[[Poly], Poly]


def fold(operation: str, lower: Poly, upper: Poly | None, body: Body) -> Poly:
    """`body` gives the term at a value of the index. An upper limit of None is infinite."""
    ring = lower.ring
    values = concrete_values(ring, lower, upper)
    if values is not None:
        ring.budget.spend(len(values))
        return _combine(ring, operation, [body(value) for value in values])
    if upper is None or lower.random or upper.random or not (lower.is_integer and upper.is_integer):
        index = ring.index(ring.sort(None if lower.indices or lower.random else lower, None))
        return _opaque(
            ring, operation, (body(ring.value(index)), lower, *([upper] if upper is not None else [])), index
        )
    index = ring.index(_enclosing(lower, upper))
    term = body(ring.value(index))
    if operation == "sum":
        return _sum(term, index, lower, upper)
    if operation == "product":
        return _product(term, index, lower, upper)
    return _extreme(term, index, lower, upper) if operation == "max" else -_extreme(-term, index, lower, upper)


def _combine(ring: Ring, operation: str, parts: list[Poly]) -> Poly:
    if operation in ("sum", "product"):
        return total(ring, parts) if operation == "sum" else product(ring, parts)
    if not parts:
        raise Undefined("a side is never defined: it takes the extreme of nothing")
    best = parts[0]
    for part in parts[1:]:
        best = (best + part + absolute(best - part) * (1 if operation == "max" else -1)) / 2
    return best


def _enclosing(lower: Poly, upper: Poly) -> Sort:
    """The range itself, or if it depends on an outer index, a fixed one that contains it."""
    ring = lower.ring
    if not lower.indices and not upper.indices:
        return ring.sort(lower, upper)
    for outer in (*lower.indices, *upper.indices):
        low, high = outer.sort.lower, outer.sort.upper
        if low is None or high is None:
            continue
        for wider in ((low, high), (low if lower.indices else lower, high if upper.indices else upper)):
            if (lower - wider[0]).is_surely(NONNEGATIVE) and (wider[1] - upper).is_surely(NONNEGATIVE):
                return ring.sort(*wider)
    return ring.sort(None, None)


def _sum(term: Poly, index: Index, lower: Poly, upper: Poly) -> Poly:
    ring, variable, sort = term.ring, term.ring.value(index), index.sort
    if sort.lower is None or sort.upper is None:
        return _opaque(ring, "sum", (term, lower, upper), index)
    if (sort.lower, sort.upper) != (lower, upper):
        if not is_total(term, {index: variable}):
            return _opaque(ring, "sum", (term, lower, upper), index)
        term = term * at_least_zero(variable - lower) * at_least_zero(upper - variable)
        lower, upper = sort.lower, sort.upper
    size = upper - upper.constant if upper.atoms else upper
    if (lower, upper) == (ring.one, size):
        return sum_over(term, (index,))
    if lower.is_constant and max(abs(lower.constant - 1), abs((upper - size).constant)) <= FARTHEST_SHIFT:
        moved = move_to_range(term, index, ring.sort(ring.one, size))
        if moved is not None:
            return moved
    if lower == ring.one:
        return sum_over(term, (index,))
    if lower.atoms and lower.sign == NONNEGATIVE and (upper - lower).is_surely(NONNEGATIVE):
        return substitute(term, {index: lower}) + fold("sum", lower + 1, upper, lambda i: substitute(term, {index: i}))
    if (lower - 1).is_surely(NONNEGATIVE) and (upper - lower + 1).is_surely(NONNEGATIVE) and lower.atoms:
        anywhere = ring.value(ring.index(ring.sort(ring.one, upper)))
        if is_total(term, {index: anywhere}):
            whole, head = (
                fold("sum", ring.one, end, lambda i: substitute(term, {index: i})) for end in (upper, lower - 1)
            )
            return whole - head
    return fold("sum", ring.one, upper - lower + 1, lambda i: substitute(term, {index: i + lower - 1}))


def _product(term: Poly, index: Index, lower: Poly, upper: Poly) -> Poly:
    ring = term.ring
    if (index.sort.lower, index.sort.upper) != (lower, upper) and not term.is_surely(POSITIVE):
        return _opaque(ring, "product", (term, lower, upper), index)
    if term.is_surely(POSITIVE):
        return exp(_sum(log(term), index, lower, upper))
    if lower != ring.one and not (upper - lower + 1).is_surely(NONNEGATIVE):
        return product_over(term, index)
    if lower.is_constant and -FARTHEST_SHIFT <= lower.constant < 1 and (upper - lower).is_surely(NONNEGATIVE):
        return substitute(term, {index: lower}) * fold(
            "product", lower + 1, upper, lambda i: substitute(term, {index: i})
        )
    if upper.atoms and 0 < upper.constant <= FARTHEST_SHIFT and (upper - lower).is_surely(NONNEGATIVE):
        return substitute(term, {index: upper}) * fold(
            "product", lower, upper - 1, lambda i: substitute(term, {index: i})
        )
    return product_over(term, index)


def product_over(term: Poly, index: Index) -> Poly:
    ring = term.ring
    scale, factors = factor(term)
    length = count(ring, index.sort)
    parts = [general_power(ring.number(scale), length)]
    for base, exponent in factors:
        if index not in base.indices:
            parts.append(general_power(base**exponent, length))
        elif base.is_surely(POSITIVE):
            parts.append(exp(sum_over(log(base), (index,)) * exponent))
        else:
            parts.append(ring.atom(PRODUCT, None, (base,), (index,)) ** exponent)
    return product(ring, parts)


def _extreme(term: Poly, index: Index, lower: Poly, upper: Poly) -> Poly:
    """The maximum, with what does not depend on the index moved outside."""
    ring = term.ring
    varying = Poly(ring, {m: c for m, c in term.terms.items() if any(index in atom.indices for atom, _ in m)})
    return term - varying + (_opaque(ring, "max", (varying, lower, upper), index) if varying else 0)


def _opaque(ring: Ring, operation: str, operands: tuple[Poly, ...], index: Index) -> Poly:
    """The operands are the body and the limits. A sum is still linear, even where its parts don't converge."""
    body, *limits = operands
    if operation != "sum":
        return ring.atom(FOLD, (operation,), (body, ring.value(index), *limits), (index,))
    parts = []
    for monomial, c in body.terms.items():
        varying = from_monomial(ring, [(atom, e) for atom, e in monomial if index in atom.indices])
        constant = from_monomial(ring, [(atom, e) for atom, e in monomial if index not in atom.indices])
        parts.append(constant.scaled(c) * ring.atom(FOLD, ("sum",), (varying, ring.value(index), *limits), (index,)))
    return total(ring, parts)


def _refold(ring: Ring, data: tuple[str], operands: tuple[Poly, ...], private: tuple[Index, ...]) -> Poly:
    body, _, lower, *upper = operands
    return fold(data[0], lower, upper[0] if upper else None, lambda i: substitute(body, {private[0]: i}))


def _product_sign(atom: Atom) -> int:
    signs = atom.operands[0].sign
    return (NONNEGATIVE if signs | NONNEGATIVE == NONNEGATIVE else ANY_SIGN) & (signs | NONZERO)


def _fold_sign(atom: Atom) -> int:
    body = atom.operands[0]
    if atom.head.data == ("max",):
        return body.sign
    return NONNEGATIVE if len(atom.operands) == 4 and body.is_surely(NONNEGATIVE) else ANY_SIGN


PRODUCT = Kind(
    "product",
    lambda ring, _, operands, private: product_over(operands[0], private[0]),
    sign=_product_sign,
    logarithm=lambda atom: sum_over(log(atom.operands[0]), atom.opened[1]),
)
# A fold that has no other form. Its operands are the body, the index and the limits, the upper one only if finite.
FOLD = Kind(
    "fold", _refold, sign=_fold_sign, needs=lambda atom: [(atom.ring.zero, POSITIVE)] * (len(atom.operands) < 4)
)
