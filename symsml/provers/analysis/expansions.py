"""Arithmetic of asymptotic expansions as t → +∞, each with a bound on what it leaves out.

A scale is a product of powers of t, of its iterated logarithms, and of exponentials of scales that tend to infinity.
Any two scales can be compared once the signs of their exponents are known.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cmp_to_key
from math import factorial

from symsml.algebra import Poly
from symsml.algebra.exponentials import exp, general_power, log
from symsml.algebra.poly import NONZERO, POSITIVE, product
from symsml.errors import Undecided
from symsml.provers.analysis.cases import Case, NoValue

_HIGHEST_EXPANDED_POWER = 8


class Imprecise(Undecided):
    """More terms might decide it."""


class Scale:
    """exp Σ c·g over the entries g: c of `logarithm`. An integer g stands for the g-fold logarithm of t."""

    def __init__(self, logarithm: dict[Scale | int, Poly]) -> None:
        self.logarithm = {growth: c for growth, c in logarithm.items() if c}
        self._hash = hash(frozenset(self.logarithm.items()))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scale) and self.logarithm == other.logarithm

    def __mul__(self, other: Scale) -> Scale:
        both = {g: c + other.logarithm[g] for g, c in self.logarithm.items() if g in other.logarithm}
        return Scale(self.logarithm | other.logarithm | both)

    def __pow__(self, exponent: Poly | int) -> Scale:
        return Scale({growth: c * exponent for growth, c in self.logarithm.items()})


UNIT = Scale({})


@dataclass(frozen=True)
class Expansion:
    """The sum of the terms, and of something that is at most a constant times `error`; None if it is exact."""

    terms: dict[Scale, Poly] = field(default_factory=dict)
    error: Scale | None = None


class Expansions:
    """A power series is cut off after `order` terms."""

    def __init__(self, case: Case, order: int) -> None:
        self.case, self.ring, self.order = case, case.algebra, order
        self.t = Scale({1: self.ring.one})
        self._descending = cmp_to_key(self._compare_reversed)

    def constant(self, value: Poly | int) -> Expansion:
        return Expansion({UNIT: self.ring.one * value} if value else {})

    def compare(self, left: Scale, right: Scale) -> int:
        """The sign of the logarithm of their ratio, for large t."""
        self.ring.budget.spend()
        ratio = (left * right**-1).logarithm
        for growth in sorted(ratio, key=cmp_to_key(self._compare_growths), reverse=True):
            if sign := self.case.sign(ratio[growth]):
                return sign
        return 0

    def _compare_reversed(self, left: Scale, right: Scale) -> int:
        return self.compare(right, left)

    def _compare_growths(self, left: Scale | int, right: Scale | int) -> int:
        if isinstance(left, int) and isinstance(right, int):
            return right - left
        if order := self.compare(self._scale(left), self._scale(right)):
            return order
        raise Undecided("two orders of growth coincide")

    def _scale(self, growth: Scale | int) -> Scale:
        return Scale({growth + 1: self.ring.one}) if isinstance(growth, int) else growth

    def _growth(self, scale: Scale) -> Scale | int:
        first = next(iter(scale.logarithm))
        return first - 1 if isinstance(first, int) and scale == self._scale(first - 1) else scale

    def _largest(self, scales: Iterable[Scale | None]) -> Scale | None:
        return min([scale for scale in scales if scale is not None], key=self._descending, default=None)

    def bound(self, value: Expansion) -> Scale | None:
        return self._largest([*value.terms, value.error])

    def _collect(self, terms: Iterable[tuple[Scale, Poly]], errors: Iterable[Scale | None]) -> Expansion:
        error, sums = self._largest(errors), dict[Scale, Poly]()
        for scale, c in terms:
            sums[scale] = sums.get(scale, self.ring.zero) + c
        kept = [scale for scale, c in sums.items() if c and (error is None or self.compare(scale, error) > 0)]
        if len(kept) > self.order + 3:
            *kept, error = sorted(kept, key=self._descending)[: self.order + 4]
        return Expansion({scale: sums[scale] for scale in kept}, error)

    def add(self, *values: Expansion) -> Expansion:
        return self._collect([item for value in values for item in value.terms.items()], [v.error for v in values])

    def multiply(self, left: Expansion, right: Expansion) -> Expansion:
        pairs = [(a.error, self.bound(b)) for a, b in ((left, right), (right, left)) if a.error is not None]
        terms = [(s * u, c * d) for s, c in left.terms.items() for u, d in right.terms.items()]
        return self._collect(terms, [error * bound for error, bound in pairs if bound is not None])

    def scaled(self, value: Expansion, factor: Poly | int) -> Expansion:
        return self.multiply(value, self.constant(factor))

    def leading(self, value: Expansion) -> tuple[Poly, Scale, Expansion] | None:
        """c ≠ 0, s and ε → 0 such that the value is c s (1 + ε), or None if it is zero."""
        scales = sorted(value.terms, key=self._descending)
        for place, scale in enumerate(scales):
            if self.case.has(c := value.terms[scale], NONZERO):
                rest = Expansion({smaller: value.terms[smaller] for smaller in scales[place + 1 :]}, value.error)
                if (bound := self.bound(rest)) is not None and self.compare(bound, scale) >= 0:
                    raise Imprecise("two orders of growth coincide")
                return c, scale, self.multiply(rest, Expansion({scale**-1: c**-1}))
        if value.error is not None:
            raise Imprecise("the leading term of an expansion was not found")
        return None

    def sign(self, value: Expansion) -> int:
        lead = self.leading(value)
        return 0 if lead is None else self.case.sign(lead[0])

    def separate(self, value: Expansion) -> tuple[dict[Scale, Poly], Poly, Expansion]:
        """The terms whose scales tend to infinity, the constant, and the rest, which tends to zero."""
        if value.error is not None and self.compare(value.error, UNIT) >= 0:
            raise Imprecise("the constant term of an expansion was not found")
        groups: dict[int, dict[Scale, Poly]] = {1: {}, 0: {}, -1: {}}
        for scale, c in value.terms.items():
            groups[self.compare(scale, UNIT)][scale] = c
        return groups[1], sum(groups[0].values(), self.ring.zero), Expansion(groups[-1], value.error)

    def is_unbounded(self, value: Expansion) -> bool:
        """Whether it tends to an infinity."""
        large = {scale: c for scale, c in value.terms.items() if self.compare(scale, UNIT) > 0}
        return any(self.case.has(large[scale], NONZERO) for scale in sorted(large, key=self._descending))

    def series(self, coefficient: Callable[[int], Poly], small: Expansion) -> Expansion:
        """Taylor's theorem for a function that is smooth at zero."""
        bound, power, parts = self.bound(small), self.constant(1), [self.constant(coefficient(0))]
        if bound is None:
            return parts[0]
        for k in range(1, self.order):
            power = self.multiply(power, small)
            parts.append(self.scaled(power, coefficient(k)))
        return self.add(*parts, Expansion({}, bound**self.order))

    def exp(self, value: Expansion) -> Expansion:
        large, constant, small = self.separate(value)
        front = Expansion({Scale({self._growth(scale): c for scale, c in large.items()}): exp(constant)})
        return self.multiply(front, self.series(lambda k: self.ring.one / factorial(k), small))

    def log(self, value: Expansion) -> Expansion:
        lead = self.leading(value)
        if lead is None or not self.case.has(lead[0], POSITIVE):
            raise NoValue
        c, scale, small = lead
        large = Expansion({self._scale(growth): d for growth, d in scale.logarithm.items()})
        rest = self.series(lambda k: self.ring.number(Fraction(-((-1) ** k), k)) if k else log(c), small)
        return self.add(large, rest)

    def power(self, value: Expansion, exponent: Poly) -> Expansion:
        if exponent.is_constant and exponent.constant in range(_HIGHEST_EXPANDED_POWER + 1):
            result = self.constant(1)
            for _ in range(int(exponent.constant)):
                result = self.multiply(result, value)
            return result
        lead = self.leading(value)
        if lead is None:
            if (sign := self.case.sign(exponent)) < 0:
                raise NoValue
            return self.constant(1 - sign)
        c, scale, small = lead
        if not exponent.is_integer and not self.case.has(c, POSITIVE):
            raise NoValue if exponent.is_constant else Undecided("a power may have a negative base")

        def binomial(k: int) -> Poly:
            return product(self.ring, [exponent - j for j in range(k)]) / factorial(k)

        return self.multiply(Expansion({scale**exponent: general_power(c, exponent)}), self.series(binomial, small))
