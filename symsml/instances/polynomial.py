"""Random values built from named laws: sums of terms c · (powers of sources and their logs) · exp(polynomial)."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeAlias

from flint import arb, fmpq

from symsml.budget import Budget
from symsml.instances.numbers import HALF, ONE, Extended, Imprecise, Scalar, Unsupported, is_integer, is_zero
from symsml.instances.outcomes import Interval, Outcome

if TYPE_CHECKING:
    from symsml.instances.arithmetic import Arithmetic

# A factor is ((number of the source, whether its log is meant), power).
Monomial: TypeAlias = tuple[tuple[tuple[int, bool], Scalar], ...]
Key: TypeAlias = tuple[Monomial, tuple[tuple[Monomial, Scalar], ...]]
_CONSTANT: Key = ((), ())
SUPPORTS: dict[str, Interval] = {
    "normal": (None, None),
    "gamma": (fmpq(0), None),
    "beta": (fmpq(0), ONE),
    "poisson": (-HALF, None),
}


class Polynomial(Extended):
    __slots__ = ("budget", "terms")
    rank = 3

    def __init__(self, terms: dict[Key, Scalar], budget: Budget) -> None:
        self.terms, self.budget = terms, budget

    def plus(self, other: Scalar) -> Scalar:
        self.budget.spend(1 + (len(self.terms) + len(_terms(other))) // 3)
        return collect([*self.terms.items(), *_terms(other).items()], self.budget)

    def times(self, other: Scalar) -> Scalar:
        others = _terms(other)
        self.budget.spend(1 + len(self.terms) * len(others))
        return collect(
            [((_merge(m, n), _merge(s, t)), a * b) for (m, s), a in self.terms.items() for (n, t), b in others.items()],
            self.budget,
        )

    def _single(self, math: Arithmetic) -> tuple[Key, Scalar]:
        """The only term, if all its factors are positive."""
        (key, coefficient), *rest = self.terms.items()
        laws = [_outcome(math).sources[source].law for (source, _), _ in key[0]]
        if rest or any(is_log for (_, is_log), _ in key[0]) or any(law not in ("gamma", "beta") for law in laws):
            raise Unsupported("the expectation is no combination of known moments")
        return key, coefficient

    def reciprocal(self, math: Arithmetic) -> Scalar:
        return self.power(-ONE, math)

    def power(self, exponent: Scalar, math: Arithmetic) -> Scalar:
        (monomial, tilt), coefficient = self._single(math)
        if type(exponent) is not fmpq:
            raise Unsupported("an irrational moment can't be evaluated")
        key = tuple((factor, k * exponent) for factor, k in monomial), tuple((m, c * exponent) for m, c in tilt)
        return Polynomial({key: math.power(coefficient, exponent)}, self.budget)

    def apply(self, function: str, math: Arithmetic) -> Scalar:
        if function in ("abs", "sign"):
            return (self if function == "abs" else ONE) * self.sign(math)
        if function == "log":
            (monomial, tilt), coefficient = self._single(math)
            logs = [((((source, True), 1),), k) for (source, _), k in monomial]
            return collect([((m, ()), c) for m, c in (*logs, *tilt)], self.budget) + math.apply("log", coefficient)
        if function != "exp" or any(tilt for _, tilt in self.terms):
            raise Unsupported(f"the expectation of {function} under this law can't be evaluated")
        tilt = _merge((), tuple((m, _require_exact(c)) for (m, _), c in self.terms.items() if m))
        return Polynomial({((), tilt): math.apply("exp", self.terms.get(_CONSTANT, fmpq(0)))}, self.budget)

    def is_surely_nonzero(self, math: Arithmetic) -> bool:
        """Whether it is a polynomial in continuous sources, which is zero with probability 0 unless it is always."""
        sources = _outcome(math).sources
        plain = all(not tilt and all(sources[s].law != "poisson" for (s, _), _ in m) for m, tilt in self.terms)
        return plain and all(math.sign(c) for c in self.terms.values())

    def sign(self, math: Arithmetic) -> int:
        """For a line in one source. The outcome branches into the pieces of the source's range."""
        varying = [(key, c) for key, c in self.terms.items() if key != _CONSTANT]
        (monomial, tilt), slope = varying[0]
        if len(varying) > 1 or tilt or len(monomial) > 1 or monomial[0][0][1] or monomial[0][1] != 1:
            raise Unsupported("the probability of this event can't be evaluated")
        source, outcome = monomial[0][0][0], _outcome(math)
        law = outcome.sources[source].law
        low, high = outcome.intervals.get(source, SUPPORTS[law])
        below = above = -math.divide(self.terms.get(_CONSTANT, fmpq(0)), slope)
        if law == "poisson":
            above = math.apply("floor", below) + HALF
            below = above - 1 if is_integer(below) else above
        pieces = []
        for side, start, end in ((-1, None, below), (0, below, above), (1, above, None)):
            start = low if start is None or (low is not None and math.sign(start - low) < 0) else start
            end = high if end is None or (high is not None and math.sign(end - high) > 0) else end
            if (side or below is not above) and (start is None or end is None or math.sign(end - start) > 0):
                pieces.append((side, (start, end)))
        side, interval = pieces[outcome.branch(len(pieces))]
        if len(pieces) > 1:
            outcome.intervals[source] = interval
        return side * math.sign(slope)


def variable(source: int, budget: Budget) -> Polynomial:
    return Polynomial({((((source, False), 1),), ()): ONE}, budget)


def collect(parts: Iterable[tuple[Key, Scalar]], budget: Budget) -> Scalar:
    totals: dict[Key, Scalar] = {}
    for key, coefficient in parts:
        totals[key] = totals[key] + coefficient if key in totals else coefficient
    terms = {key: c for key, c in totals.items() if not is_zero(c)}
    return Polynomial(terms, budget) if any(key != _CONSTANT for key in terms) else terms.get(_CONSTANT, fmpq(0))


def _outcome(math: Arithmetic) -> Outcome:
    assert math.outcome is not None
    return math.outcome


def _terms(x: Scalar) -> dict[Key, Scalar]:
    return x.terms if type(x) is Polynomial else {_CONSTANT: x}


def _require_exact(x: Scalar) -> Scalar:
    if type(x) is arb:
        raise Imprecise("an exponent must be exact")
    return x


def _merge(left: tuple[Scalar, ...], right: tuple[Scalar, ...]) -> tuple[Scalar, ...]:
    """The sum of two sorted tuples of (key, amount)."""
    if not right:
        return left
    totals = dict(left)
    for key, amount in right:
        totals[key] = totals[key] + amount if key in totals else amount
    return tuple(sorted([item for item in totals.items() if item[1]], key=lambda item: item[0]))
