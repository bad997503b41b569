"""Axioms for exp, log and the other functions: enclosures, monotonicity, tangents and Taylor bounds.

Exponentials, logarithms and powers all give points on the graph of exp, and share the axioms of that graph.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from symsml.algebra import special
from symsml.algebra.entries import PI
from symsml.algebra.exponentials import EXP, LOG, POW, exp, log
from symsml.algebra.poly import (
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    Atom,
    Poly,
    from_monomial,
)
from symsml.algebra.powers import absolute
from symsml.algebra.signs import Fact
from symsml.errors import attempt
from symsml.precision import precision
from symsml.provers.enclosures import enclose
from symsml.provers.order.smt import Clause
from symsml.terms import FUNCTIONS

_BITS, _GRID, _LARGEST_ARGUMENT, _MOST_POINTS = 128, 2**24, 64, 8


class Point(NamedTuple):
    """`value` is exp(`argument`), unless a literal of `guard` is true."""

    argument: Poly
    value: Poly
    guard: Clause = ()


def _bounds(constant: Poly) -> tuple[Fraction, Fraction] | None:
    with precision(_BITS):
        ball = attempt(enclose, constant)
        if ball is None or not abs(ball) < 2**100:
            return None
        low, high = (ball * _GRID).lower().floor().unique_fmpz(), (ball * _GRID).upper().ceil().unique_fmpz()
    return None if low is None or high is None else (Fraction(int(low), _GRID), Fraction(int(high), _GRID))


def enclosure(constant: Poly) -> Iterator[Clause]:
    if bounds := _bounds(constant):
        yield from ((Fact(constant - bounds[0], NONNEGATIVE),), (Fact(constant - bounds[1], NONPOSITIVE),))


def function_axioms(atom: Atom) -> Iterator[Clause]:
    (name,), (x,), value, pi = atom.head.data, atom.operands, atom.poly, atom.ring.atom(PI)
    if name == "floor":
        yield from ((Fact(x - value, NONNEGATIVE),), (Fact(value + 1 - x, POSITIVE),))
    if name in ("sin", "cos"):
        yield from ((Fact(1 - value * side, NONNEGATIVE),) for side in (1, -1))
    if name in ("erf", "arctan"):
        yield from ((Fact((1 if name == "erf" else pi / 2) - value * side, POSITIVE),) for side in (1, -1))
    if name == "cos":
        sine = special.apply("sin", x)
        # The normal form would cancel cos² + sin² − 1, so the square is written as it stands.
        yield (Fact(from_monomial(atom.ring, [(atom, 2)]) + sine * sine - 1, NIL),)
        yield (Fact(value - 1 + x * x / 2, NONNEGATIVE),)
        yield Fact(pi - x * 2, NONPOSITIVE), Fact(pi + x * 2, NONPOSITIVE), Fact(value, POSITIVE)
    if name in ("sin", "arctan"):
        yield from _in_step(x, x - value)
    if name == "sin":
        for side in (1, -1):
            yield Fact(x * side, NONPOSITIVE), Fact(pi - x * side, NONPOSITIVE), Fact(value * side, POSITIVE)
            yield Fact(x * side, NEGATIVE), Fact((value + x) * side, NONNEGATIVE)
            yield Fact(pi - x * side, NONZERO), Fact(value, NIL)
    if FUNCTIONS[name].keeps_sign:
        yield from _in_step(x, value)


def _in_step(left: Poly, right: Poly, guard: Clause = ()) -> Iterator[Clause]:
    """The two have the same sign."""
    for signs, others in ((POSITIVE, NONPOSITIVE), (NEGATIVE, NONNEGATIVE), (NIL, NONZERO)):
        yield *guard, Fact(left, others), Fact(right, signs)


def points_of(atoms: dict[Atom, Clause], goals: list[Poly]) -> list[Point]:
    """Those of the atoms, and those of the products of exponentials in the goals, which have no guard."""
    found = []
    logged = {
        a.operands[0].atom
        for a, guard in atoms.items()
        if a.kind is LOG and not guard and a.operands[0].sign == POSITIVE
    }
    for goal in goals:
        for monomial in goal.terms:
            growing = [(atom, e) for atom, e in monomial if atom.kind is EXP and not atoms.get(atom)]
            positive = [(atom, e) for atom, e in monomial if atom in logged or (atom, e) in growing]
            for factors in [growing] * bool(growing) + [positive] * (len(positive) > 1):
                value = from_monomial(goal.ring, factors)
                found.append(Point(log(value), value))
    found = list(dict.fromkeys(found))
    covered = {atom for point in found for atom in point.value.atoms}
    for atom, guard in atoms.items():
        if atom.kind is EXP and (atom not in covered or len(found) < _MOST_POINTS // 2):
            found.append(Point(atom.operands[0], atom.poly, guard))
        elif atom.kind is LOG:
            found.append(Point(atom.poly, absolute(atom.operands[0]), guard))
        elif atom.kind is POW and atom.operands[0].sign & POSITIVE:
            base, exponent = atom.operands
            found.append(Point(exponent * log(base), atom.poly, (*guard, Fact(base, NONPOSITIVE))))
            found.append(Point(log(base), base, (*guard, Fact(base, NONPOSITIVE))))
    return list(dict.fromkeys(found))[:_MOST_POINTS]


def monotonicity(atoms: dict[Atom, Clause], points: list[Point], facts: list[Fact]) -> Iterator[Clause]:
    """Order between the occurrences of each increasing function, and against the constants that bound them."""
    for x, value, guard in points:
        yield from _in_step(x, value - 1, guard)
        for limit in _limits(x, facts):
            if abs(limit) <= _LARGEST_ARGUMENT and (bounds := _bounds(exp(x.ring.number(limit)))):
                yield *guard, Fact(x - limit, NEGATIVE), Fact(value - bounds[0], NONNEGATIVE)
                yield *guard, Fact(x - limit, POSITIVE), Fact(value - bounds[1], NONPOSITIVE)
        for limit in _limits(value, facts):
            if limit > 0 and (bounds := _bounds(log(x.ring.number(limit)))):
                yield *guard, Fact(value - limit, NEGATIVE), Fact(x - bounds[0], NONNEGATIVE)
                yield *guard, Fact(value - limit, POSITIVE), Fact(x - bounds[1], NONPOSITIVE)
    for p, q in combinations(points, 2):
        yield from _in_step(p.argument - q.argument, p.value - q.value, p.guard + q.guard)
    rising = [atom for atom in atoms if atom.kind is special.FUNCTION and FUNCTIONS[atom.head.data[0]].slope > 0]
    for a, b in combinations(rising, 2):
        if a.head.data == b.head.data:
            yield from _in_step(a.operands[0] - b.operands[0], a.poly - b.poly, atoms[a] + atoms[b])
    for atom, guard in atoms.items():
        if atom.kind is POW:
            base, exponent = atom.operands
            yield *guard, Fact(base, NONZERO), Fact(exponent, NONPOSITIVE), Fact(atom.poly, NIL)
            yield *guard, Fact(exponent, NONZERO), Fact(atom.poly - 1, NIL)


def _limits(value: Poly, facts: list[Fact]) -> Iterator[Fraction]:
    """The numbers, other than those that are plain, with which some fact compares `value`."""
    lead = next((monomial for monomial in value.terms if monomial), None)
    for fact in facts if value.names else ():
        if lead is not None and lead in fact.poly.terms:
            limit = value - fact.poly.scaled(value.terms[lead] / fact.poly.terms[lead])
            if limit and limit.is_constant:
                yield limit.constant


def tangents(points: list[Point]) -> Iterator[Clause]:
    """The graph lies above its tangent at each other point, and at zero."""
    ring = points[0].value.ring
    mirrored = [Point(-x, value**-1) for x, value, guard in points if not guard and value.is_constant]
    for p, q in combinations([Point(ring.zero, ring.one), *points, *mirrored], 2):
        for a, b in ((p, q), (q, p)):
            above = a.value - b.value * (a.argument - b.argument + 1)
            is_apart = (a.value - b.value).is_surely(NONZERO)
            yield *p.guard, *q.guard, Fact(above, POSITIVE if is_apart else NONNEGATIVE)
            if not p.argument and not is_apart:
                yield *q.guard, Fact(q.argument, NIL), Fact(above, POSITIVE)
