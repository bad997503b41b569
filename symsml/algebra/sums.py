"""Sums over indices. A sum atom is one connected product of factors; constants and deltas are taken out of it."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import comb

from flint import fmpq

from symsml.algebra.denominators import reduce_fractions
from symsml.algebra.entries import CALL, ENTRY
from symsml.algebra.exponentials import LOG
from symsml.algebra.indicators import DELTA, STEP, at_least_zero
from symsml.algebra.poly import (
    ANY_SIGN,
    NIL,
    NONNEGATIVE,
    NONZERO,
    Atom,
    Index,
    Kind,
    Monomial,
    Poly,
    Sort,
    fraction,
    from_monomial,
    product,
    total,
)
from symsml.algebra.powers import GROUP
from symsml.algebra.rebuild import in_range, is_total, nested_atoms, substitute
from symsml.algebra.ring import VALUE, Ring, as_index

FARTHEST_SHIFT = 8


def count(ring: Ring, sort: Sort) -> Poly:
    assert sort.lower is not None and sort.upper is not None
    length = sort.upper - sort.lower + 1
    return length * at_least_zero(length)


def concrete_values(ring: Ring, lower: Poly | None, upper: Poly | None) -> list[Poly] | None:
    """The values of a range that is short enough to write out."""
    if lower is None or upper is None or lower.is_constant != upper.is_constant or not (upper - lower).is_constant:
        return None
    length = int((upper - lower).constant) + 1
    ring.concrete_ranges.add(length)
    return [lower + k for k in range(length)] if length <= ring.unroll else None


def sum_over(poly: Poly, indices: tuple[Index, ...]) -> Poly:
    """The sum over the whole range of each index."""
    ring = poly.ring
    if not indices or not poly:
        return poly
    for index in indices:
        values = concrete_values(ring, index.sort.lower, index.sort.upper)
        if values is not None:
            rest = tuple([other for other in indices if other != index])
            return sum_over(total(ring, [substitute(poly, {index: value}) for value in values]), rest)
    parts, summed = [], set(indices)
    for monomial, c in reduce_fractions(poly, indices).terms.items():
        body, inner = open_sums(ring, monomial, lambda atom: not summed.isdisjoint(atom.indices))
        if inner:
            body = reduce_fractions(body, indices + inner)
        parts += [_sum_monomial(ring, m, indices + inner).scaled(c * d) for m, d in body.terms.items()]
    return total(ring, parts)


def open_sums(ring: Ring, monomial: Monomial, wanted: Callable[[Atom], bool]) -> tuple[Poly, tuple[Index, ...]]:
    """A summand and the indices to sum it over, in which the wanted sum atoms of `monomial` are written out."""
    kept, bodies = [], []
    indices: list[Index] = []
    for atom, exponent in monomial:
        if atom.kind is SUM and exponent >= 1 and wanted(atom):
            for _ in range(int(exponent)):
                (body,), private = atom.open()
                bodies.append(body)
                indices += private
            exponent %= 1
        if exponent:
            kept.append((atom, exponent))
    outer = from_monomial(ring, kept)
    return product(ring, [outer, *bodies]) if bodies else outer, tuple(indices)


def linearly(poly: Poly, varies: Callable[[Atom], bool], operator: Callable[[Monomial], Poly]) -> Poly:
    """Apply a linear operator, which passes through finite sums and the factors that don't vary, to each monomial."""
    ring, parts = poly.ring, []
    for monomial, c in poly.terms.items():
        body, indices = open_sums(ring, monomial, varies)
        inner = []
        for opened, d in body.terms.items():
            constant = from_monomial(ring, [(atom, e) for atom, e in opened if not varies(atom)]).scaled(c * d)
            inner.append(constant * operator(tuple([(atom, e) for atom, e in opened if varies(atom)])))
        parts.append(sum_over(total(ring, inner), indices))
    return total(ring, parts)


def _sum_monomial(ring: Ring, monomial: Monomial, indices: tuple[Index, ...]) -> Poly:
    kinds = [atom.kind for atom, _ in monomial]
    for kind, rule in ((DELTA, _contract), (SUM, _cancel)):
        if kind in kinds and (result := rule(ring, monomial, indices)) is not None:
            return result
    summed = set(indices)
    outside = [(atom, e) for atom, e in monomial if summed.isdisjoint(atom.indices)]
    parts = [from_monomial(ring, outside)] if outside else []
    for factors, bound in _components(monomial, indices):
        parts.append(_sum_component(ring, factors, bound) if factors else count(ring, bound[0].sort))
    return product(ring, parts)


def _components(monomial: Monomial, indices: tuple[Index, ...]) -> Iterator[tuple[Monomial, tuple[Index, ...]]]:
    if len(indices) == 1:
        yield tuple([(atom, e) for atom, e in monomial if indices[0] in atom.indices]), indices
        return
    groups = {index: {index} for index in indices}
    for atom, _ in monomial:
        touched = [index for index in atom.indices if index in groups]
        if len(touched) > 1:
            merged = set().union(*[groups[index] for index in touched])
            groups.update(dict.fromkeys(merged, merged))
    for index, group in groups.items():
        if index == min(group):
            yield tuple([(a, e) for a, e in monomial if not group.isdisjoint(a.indices)]), tuple(sorted(group))


def solve_for(equation: Poly, index: Index) -> tuple[int, Poly] | None:
    """(s, v) such that `equation` is s·(index − v) with s = ±1, if it has that form."""
    variable = equation.ring.value(index)
    slope = equation.terms.get(next(iter(variable.terms)))
    if slope is None or abs(slope) != 1:
        return None
    value = variable - equation.scaled(slope)
    return (int(slope), value) if index not in value.indices and value.is_integer else None


def _contract(ring: Ring, monomial: Monomial, indices: tuple[Index, ...]) -> Poly | None:
    """Σᵢ δᵢⱼ f(i) = f(j), if j is in range."""
    for chosen, _ in monomial:
        if chosen.kind is DELTA and chosen.indices and chosen.head is ring.deltas.get(chosen.indices[0].sort):
            # Two indices of one sort, as every gradient has: neither needs solving for, and each is in range.
            for index, other in (chosen.indices, chosen.indices[::-1]):
                if index in indices:
                    body = from_monomial(ring, [(atom, e) for atom, e in monomial if atom is not chosen])
                    return _set_index(body, indices, index, ring.value(other))
    options = [
        (not in_range(solved[1], index.sort), index, solved[1], atom)
        for atom, _ in monomial
        if atom.kind is DELTA
        for index in atom.indices
        if index in indices and (solved := solve_for(atom.operands[0], index))
    ]
    for doubtful, index, value, chosen in sorted(options, key=lambda option: option[0]):
        body = from_monomial(ring, [(atom, e) for atom, e in monomial if atom is not chosen])
        if doubtful:
            lower, upper = index.sort.lower, index.sort.upper
            if lower is None or upper is None or not is_total(body, {index: value}):
                continue
            body = body * at_least_zero(value - lower) * at_least_zero(upper - value)
        return _set_index(body, indices, index, value)
    return None


def _set_index(body: Poly, indices: tuple[Index, ...], index: Index, value: Poly) -> Poly:
    """The sum over the other indices."""
    return sum_over(substitute(body, {index: value}), tuple([other for other in indices if other != index]))


def _cancel(ring: Ring, monomial: Monomial, indices: tuple[Index, ...]) -> Poly | None:
    """Σₖ f(k) / Σⱼ f(j) = 1, as one part of a larger sum."""
    denominators = [a for a, e in monomial if a.kind is SUM and e < 0 and len(a.head.private) == 1 and a.indices]
    for index in indices if denominators else ():
        inner = from_monomial(ring, [(atom, e) for atom, e in monomial if index in atom.indices])
        if inner.atoms and (whole := ring.atom(SUM, None, (inner,), (index,))).atom in denominators:
            rest = from_monomial(ring, [(atom, e) for atom, e in monomial if index not in atom.indices])
            return sum_over(rest * whole, tuple([other for other in indices if other != index]))
    return None


def _sum_component(ring: Ring, monomial: Monomial, indices: tuple[Index, ...]) -> Poly:
    if any(_does_arithmetic(atom) for atom, _ in monomial):
        for index in indices:
            inner = tuple([(atom, e) for atom, e in monomial if index in atom.indices])
            summed = _sum_of_powers(ring, inner, index)
            summed = _recentre(ring, inner, index) if summed is None else summed
            if summed is not None:
                rest = from_monomial(ring, [(atom, e) for atom, e in monomial if index not in atom.indices])
                return sum_over(rest * summed, tuple([other for other in indices if other != index]))
    return ring.atom(SUM, None, (from_monomial(ring, monomial),), indices)


def _does_arithmetic(atom: Atom) -> bool:
    """Whether it uses an index as a number, not just to pick an entry."""
    if atom.kind is VALUE or not atom.indices:
        return atom.kind is VALUE
    operands = [operand for operand in atom.head.operands if not (atom.kind.is_array and as_index(operand))]
    return any(_does_arithmetic(inner) for operand in operands for inner in operand.atoms)


def _sum_of_powers(ring: Ring, monomial: Monomial, index: Index) -> Poly | None:
    """Faulhaber's formula, with at most one step as a further limit on each side."""
    limits, degree = {1: index.sort.lower, -1: index.sort.upper}, 0
    for atom, exponent in monomial:
        solved = solve_for(atom.operands[0], index) if atom.kind is STEP else None
        if atom.kind is VALUE and exponent > 0 and exponent.denominator == 1:
            degree = int(exponent)
            continue
        if solved is None or (limit := limits[solved[0]]) is None:
            return None
        side, value = solved
        if not ((value + side - limit) * side).is_surely(NONNEGATIVE):
            return None
        limits[side] = value + side
    lower, upper = limits[1], limits[-1]
    if lower is None or upper is None:
        return None
    ring.budget.spend(degree * degree)
    weights = [comb(degree + 1, k) * fraction(fmpq.bernoulli(k)) / (degree + 1) for k in range(degree + 1)]
    parts = [((upper + 1) ** (degree + 1 - k) - lower ** (degree + 1 - k)) * w for k, w in enumerate(weights) if w]
    return total(ring, parts) * at_least_zero(upper - lower + 1)


def _recentre(ring: Ring, monomial: Monomial, index: Index) -> Poly | None:
    """Shift or reflect the index so that the earliest member in the summand is xᵢ itself."""
    body, variable = from_monomial(ring, monomial), ring.value(index)
    lower, upper = index.sort.lower, index.sort.upper
    inside = [atom for atom in nested_atoms(body) if index in atom.indices]
    uses = [place for atom in inside if atom.kind is ENTRY for place in atom.operands]
    if not uses:
        uses = [operand for atom in inside if atom.kind in (GROUP, LOG, CALL) for operand in atom.operands]
        uses += [variable for atom, e in monomial if atom.kind is VALUE and (e < 0 or e.denominator > 1)]
    solutions = [solved for use in uses if (solved := solve_for(use, index))]
    if not solutions or lower is None or upper is None or not all(set(v.indices) == set() for _, v in solutions):
        return None
    if all(not value.is_constant and (value - upper).is_constant for _, value in solutions):
        return sum_over(substitute(body, {index: lower + upper - variable}), (index,))
    shift = max((value.constant for _, value in solutions if value.is_constant), default=Fraction(0))
    if not shift or abs(shift) > FARTHEST_SHIFT:
        return None
    moved = ring.index(ring.sort(lower - shift, upper - shift))
    return move_to_range(substitute(body, {index: ring.value(moved) + shift}), moved, index.sort)


def move_to_range(body: Poly, index: Index, sort: Sort) -> Poly | None:
    """The sum of `body` over `index`, as one over `sort`, whose limits differ by a few terms, and those terms.

    None if that would bring in a term that may be undefined, or if a range may run backwards.
    """
    ring, own = body.ring, index.sort
    assert own.lower is not None and own.upper is not None and sort.lower is not None and sort.upper is not None
    before, after = int((sort.lower - own.lower).constant), int((own.upper - sort.upper).constant)
    if not all(
        (high - low + 1).is_surely(NONNEGATIVE) for low, high in ((own.lower, own.upper), (sort.lower, sort.upper))
    ):
        return None
    missing = [own.lower + k for k in range(before)] + [own.upper - k for k in range(after)]
    extra = [sort.lower + k for k in range(-before)] + [sort.upper - k for k in range(-after)]
    if not all(in_range(value, own) or is_total(body, {index: value}) for value in missing + extra):
        return None
    standard = ring.index(sort)
    whole = sum_over(substitute(body, {index: ring.value(standard)}), (standard,))
    gained, lost = ([substitute(body, {index: value}) for value in values] for values in (missing, extra))
    return whole + total(ring, gained) - total(ring, lost)


def _sum_sign(atom: Atom) -> int:
    (body,), private = atom.opened
    signs = body.sign
    if signs & NONZERO == NONZERO:
        return ANY_SIGN
    limits = [(index.sort.lower, index.sort.upper) for index in private]
    nonempty = all(low is not None and high is not None and (high - low).is_surely(NONNEGATIVE) for low, high in limits)
    return signs if nonempty else signs | NIL


SUM = Kind(
    "sum",
    lambda ring, _, operands, private: sum_over(operands[0], private),
    sign=_sum_sign,
    integer=lambda atom: atom.operands[0].is_integer,
)
