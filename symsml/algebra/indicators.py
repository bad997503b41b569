"""Atoms that are 0 or 1: Kronecker's delta [q = 0] and the step [q > 0]."""

from collections.abc import Callable
from fractions import Fraction

from symsml.algebra.entries import ENTRY
from symsml.algebra.factoring import primitive, rank
from symsml.algebra.poly import NIL, NONNEGATIVE, POSITIVE, Head, Kind, Poly, Sort, product, total
from symsml.algebra.rebuild import assign
from symsml.algebra.ring import Ring

_FARTHEST_OFFSET = 4


def delta(poly: Poly) -> Poly:
    ring, indices = poly.ring, poly.indices
    if (
        len(indices) == 2
        and indices[0].sort is indices[1].sort
        and poly == ring.value(indices[0]) - ring.value(indices[1])
    ):
        # By far the commonest case, and no fact can bear on it.
        return ring.apply(_plain_delta(ring, indices[0].sort), indices).poly
    if not poly or not poly.sign & NIL:
        return ring.zero if poly else ring.one
    poly = primitive(poly)[1]
    return _by_values(poly, delta) or ring.atom(DELTA, None, (poly,), same=[(-poly,)])


def _plain_delta(ring: Ring, sort: Sort) -> Head:
    if sort not in ring.deltas:
        gap = ring.value(ring.index(sort)) - ring.value(ring.index(sort))
        ring.deltas[sort] = ring.atom(DELTA, None, (gap,), same=[(-gap,)]).atoms[0].head
    return ring.deltas[sort]


def step(poly: Poly) -> Poly:
    ring, signs = poly.ring, poly.sign
    if signs == POSITIVE or not signs & POSITIVE:
        return ring.one if signs == POSITIVE else ring.zero
    scale, base = primitive(poly)
    poly, offset = base if scale > 0 else -base, int(base.constant) * (1 if scale > 0 else -1)
    if signs == NONNEGATIVE:
        return 1 - delta(poly)
    if interpolated := _by_values(poly, step):
        return interpolated
    if poly.indices and poly.is_integer and 0 < abs(offset) <= _FARTHEST_OFFSET:
        return step(poly - 1) + delta(poly - 1) if offset > 0 else step(poly + 1) - delta(poly)
    ranks = sorted(map(rank, poly.terms))
    # i − j and j − i differ only by a renaming, so neither can be the preferred one.
    if scale < 0 and not (len(ranks) > 1 and ranks[-1] == ranks[-2]) and not (poly.indices and poly.is_integer):
        return 1 - step(base) - delta(base)
    return ring.atom(STEP, None, (poly,))


def at_least_zero(poly: Poly) -> Poly:
    return poly.ring.one if poly.is_surely(NONNEGATIVE) else step(poly) + delta(poly)


def lagrange(variable: Poly, values: tuple[Fraction, ...], at: Callable[[Poly], Poly]) -> Poly:
    """The polynomial in `variable` that agrees with `at` on the only values that it takes."""
    ring = variable.ring
    weights = [product(ring, [(variable - other) / (v - other) for other in values if other != v]) for v in values]
    return total(ring, [weight * at(ring.number(v)) for v, weight in zip(values, weights, strict=True)])


def _by_values(poly: Poly, indicator: Callable[[Poly], Poly]) -> Poly | None:
    if all(atom.kind is ENTRY for atom in poly.atoms) and all(e > 0 for m in poly.terms for _, e in m):
        for atom in poly.atoms:
            if values := poly.ring.finite_values(atom):
                return lagrange(atom.poly, values, lambda value: indicator(assign(poly, atom, value)))  # noqa: B023
    return None


def _indicator(name: str, build: Callable[[Poly], Poly]) -> Kind:
    return Kind(
        name,
        lambda ring, _, operands, private: build(operands[0]),
        sign=lambda atom: NONNEGATIVE,
        reduction=lambda atom: (2, atom.poly),
        integer=lambda atom: True,
    )


DELTA, STEP = _indicator("delta", delta), _indicator("step", step)
