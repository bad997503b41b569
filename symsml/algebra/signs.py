"""Signs, from the form of a polynomial and from known facts. Quick and incomplete: normalising calls it often."""

from contextlib import suppress
from itertools import product as tuples
from typing import NamedTuple

from symsml.algebra.entries import places
from symsml.algebra.factoring import factor
from symsml.algebra.poly import (
    ANY_SIGN,
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    Atom,
    Exponent,
    Poly,
    Sort,
    Undefined,
)
from symsml.algebra.rebuild import in_range, substitute
from symsml.algebra.ring import Ring, as_index

# How many facts one answer may combine, and how deeply the questions that they raise may nest.
_DEPTH = 2
_MOST_INSTANCES = 64


def negated(signs: int) -> int:
    return (signs & NIL) | (signs & POSITIVE) >> 2 | (signs & NEGATIVE) << 2


def times(a: int, b: int) -> int:
    return (b if a & POSITIVE else 0) | (negated(b) if a & NEGATIVE else 0) | (NIL if a & NIL else 0)


def plus(a: int, b: int) -> int:
    if (a & POSITIVE and b & NEGATIVE) or (a & NEGATIVE and b & POSITIVE):
        return ANY_SIGN
    return ((a | b) & NONZERO) | (a & b & NIL)


def averaged(signs: int) -> int:
    """Those of a sum or a mean of at least one value that has these."""
    return ANY_SIGN if signs & NONZERO == NONZERO else signs


def raised(signs: int, exponent: Exponent) -> int:
    if exponent.denominator > 1 or exponent % 2 == 0:
        signs = (signs & NIL) | POSITIVE
    return (signs & NONZERO or NONZERO) if exponent < 0 else signs


def _is_linear(poly: Poly) -> bool:
    return all(not monomial or (len(monomial) == 1 and monomial[0][1] == 1) for monomial in poly.terms)


class Fact(NamedTuple):
    """`poly` has one of `signs`, for all values of its indices."""

    poly: Poly
    signs: int


class Signs:
    def __init__(self, ring: Ring) -> None:
        self.ring = ring
        self.facts: list[Fact] = []
        self._known: dict[tuple[Poly, int, int], int] = {}
        self._nesting = 0
        self._instances: dict[tuple[Fact, tuple[Poly, ...]], Fact | None] = {}

    def learn(self, poly: Poly, signs: int) -> None:
        """Also learn what follows for its factors, since normalising asks about those."""
        self._add(poly, signs)
        # A factor that lacks one of the indices inherits nothing if that index has no value to take.
        if signs == NIL or _is_linear(poly) or not all(self.is_inhabited(index.sort) for index in poly.indices):
            return
        scale, factors = factor(poly)
        if not signs & NIL:
            for base, _ in factors:
                self._add(base, NONZERO)
        unsettled = [(b, e) for b, e in factors if raised(self.of(b), e) not in (POSITIVE, NEGATIVE)]
        if len(unsettled) == 1 and unsettled[0][1] % 2 == 1:
            rest = POSITIVE if scale > 0 else NEGATIVE
            for base, exponent in factors:
                rest = rest if base is unsettled[0][0] else times(rest, raised(self.of(base), exponent))
            self._add(unsettled[0][0], times(rest, signs))

    def is_inhabited(self, sort: Sort) -> bool:
        return sort.lower is None or sort.upper is None or not self.of(sort.upper - sort.lower) & NEGATIVE

    def _add(self, poly: Poly, signs: int) -> None:
        if poly.is_integer and signs in (POSITIVE, NEGATIVE):
            poly, signs = poly - (1 if signs == POSITIVE else -1), signs | NIL
        fact = Fact(poly, signs)
        if not poly.is_constant and fact not in self.facts:
            self.facts.append(fact)
            self._known.clear()

    def of(self, poly: Poly, depth: int = _DEPTH) -> int:
        if poly.is_constant:
            return NIL if not poly else POSITIVE if poly.terms[()] > 0 else NEGATIVE
        key = (poly, depth, self._nesting)
        if key not in self._known:
            # An irreducible polynomial is its own factor, so the same question can come up again.
            self._known[key] = ANY_SIGN
            # Contradictory facts leave no sign; such givens have no witness, so they prove nothing.
            signs = self._known[key] = self._work_out(poly, depth) or NIL
            return signs
        return self._known[key]

    def _work_out(self, poly: Poly, depth: int) -> int:
        self.ring.budget.spend(len(poly.terms))
        atom = poly.atom
        signs = self._of_atom(atom) if atom is not None else self._by_form(poly)
        if signs in (POSITIVE, NEGATIVE) or not depth or self._nesting > _DEPTH:
            return signs
        self._nesting += 1
        try:
            signs = self._by_facts(poly, signs, depth)
        finally:
            self._nesting -= 1
        if signs not in (POSITIVE, NEGATIVE) and depth == _DEPTH and len(poly.terms) > 1 and not _is_linear(poly):
            signs &= self._by_factors(poly)
        return signs

    def _by_facts(self, poly: Poly, signs: int, depth: int) -> int:
        for fact in self.relevant(poly):
            shared = [monomial for monomial in fact.poly.terms if monomial and monomial in poly.terms]
            for ratio in dict.fromkeys(poly.terms[monomial] / fact.poly.terms[monomial] for monomial in shared):
                self.ring.budget.spend((len(poly.terms) + len(fact.poly.terms)) // 4)
                rest = poly - fact.poly.scaled(ratio)
                if not rest or fact.signs != NONZERO:
                    signs &= plus(fact.signs if ratio > 0 else negated(fact.signs), self.of(rest, depth - 1))
            if signs in (POSITIVE, NEGATIVE):
                break
        return signs

    def _of_atom(self, atom: Atom) -> int:
        values = self.ring.finite_values(atom)
        if values:
            return sum({POSITIVE if value > 0 else NEGATIVE if value < 0 else NIL for value in values})
        return atom.kind.sign(atom)

    def _by_form(self, poly: Poly) -> int:
        signs = NIL
        for monomial, c in poly.terms.items():
            part = POSITIVE if c > 0 else NEGATIVE
            for atom, exponent in monomial:
                part = times(part, raised(self.of(atom.poly), exponent))
            signs = plus(signs, part)
            if signs == ANY_SIGN:
                break
        return signs

    def _by_factors(self, poly: Poly) -> int:
        scale, factors = factor(poly)
        signs = POSITIVE if scale > 0 else NEGATIVE if scale < 0 else NIL
        for base, exponent in factors:
            signs = times(signs, raised(self.of(base), exponent))
        return signs

    def relevant(self, poly: Poly) -> list[Fact]:
        """The facts that share a symbol with `poly`, at its indices, and the ranges of those indices."""
        found = []
        for atom in poly.atoms:
            index = as_index(atom.poly)
            if index is not None:
                lower, upper = index.sort.lower, index.sort.upper
                signs = NONNEGATIVE if index.sort.integer else POSITIVE
                found += [Fact(atom.poly - lower, signs)] if lower is not None else []
                found += [Fact(upper - atom.poly, signs)] if upper is not None else []
        candidates: list[Poly] | None = None
        for fact in self.facts:
            if fact.poly.names.isdisjoint(poly.names):
                continue
            if not fact.poly.indices:
                found.append(fact)
                continue
            candidates = places(poly) if candidates is None else candidates
            if len(candidates) ** len(fact.poly.indices) <= _MOST_INSTANCES:
                chosen = tuples(candidates, repeat=len(fact.poly.indices))
                found += [instance for values in chosen if (instance := self._instance(fact, values))]
        return found

    def _instance(self, fact: Fact, values: tuple[Poly, ...]) -> Fact | None:
        key = (fact, values)
        if key not in self._instances:
            self._instances[key] = None
            chosen = dict(zip(fact.poly.indices, values, strict=True))
            if all(in_range(value, index.sort) for index, value in chosen.items()):
                with suppress(Undefined):
                    self._instances[key] = Fact(substitute(fact.poly, chosen), fact.signs)
        return self._instances[key]
