"""The term of a series, taken apart into products of a rational function, powers and factorials."""

from dataclasses import dataclass, field
from itertools import product as choices

from symsml.algebra import Poly
from symsml.algebra.poly import NEGATIVE, product
from symsml.errors import Undecided
from symsml.provers.analysis.intervals import Interval
from symsml.provers.analysis.kernels import cancelled
from symsml.terms import INFINITY, ONE, Add, Apply, Mul, Named, Number, Pow, Term
from symsml.terms.functions import exp

_MOST_PRODUCTS, _HIGHEST_POWER = 32, 4
Factors = list[tuple[Term, int]]


@dataclass
class Summand:
    """rational(k) · ratioᵏ · fallingᴺ⁻ᵏ · Π Γ(ak + b) / Π Γ(ck + d), for k from 0 to N."""

    rational: Poly
    ratio: Poly
    falling: Poly
    above: list[tuple[int, Poly]] = field(default_factory=list)
    below: list[tuple[int, Poly]] = field(default_factory=list)


def summands(on: Interval, body: Term) -> list[Summand]:
    """The body is defined on the whole range, which starts at 0."""
    found = []
    for factors in _products(on, body, 1):
        summand = Summand(on.algebra.one, on.algebra.one, on.algebra.one)
        for factor, count in factors:
            _include(on, summand, factor, count)
        for slope, top in list(summand.above):
            gaps = [top - start for own, start in summand.below if own == slope]
            gap = next((k for k in range(_HIGHEST_POWER + 1) if on.algebra.number(k) in gaps), None)
            if gap is not None:
                summand.above.remove((slope, top))
                summand.below.remove((slope, top - gap))
                summand.rational *= product(on.algebra, [on.x * slope + top - j for j in range(1, gap + 1)])
        summand.rational = cancelled(summand.rational)
        found.append(summand)
    return found


def _is_rational(on: Interval, value: Term) -> bool:
    match value:
        case Named(meaning=meaning):
            return _is_rational(on, meaning)
        case Add(parts) | Mul(parts):
            return all(_is_rational(on, part) for part in parts)
        case Pow(base, Number(exponent)) if exponent.denominator == 1:
            return _is_rational(on, base)
    return value == on.variable or not on.varies(value)


def _products(on: Interval, value: Term, count: int) -> list[Factors]:
    """The power `count` of the value, multiplied out."""
    on.algebra.budget.spend()
    match value:
        case _ if _is_rational(on, value):
            return [[(value, count)]]
        case Named(meaning=meaning):
            return _products(on, meaning, count)
        case Add(terms) if count == 1:
            return [factors for part in terms for factors in _products(on, part, 1)]
        case Add() if 1 < count <= _HIGHEST_POWER:
            return _products(on, Mul((value,) * count), 1)
        case Pow(base, Number(exponent)) if exponent.denominator == 1:
            return _products(on, base, count * int(exponent))
        case Apply("log", Apply("exp", argument)):
            return _products(on, argument, count)
        case Mul(factors):
            found: list[Factors] = [[]]
            for factor in factors:
                found = [a + b for a, b in choices(found, _products(on, factor, count))]
                if len(found) > _MOST_PRODUCTS:
                    raise Undecided("the term of a series has too many parts")
            return found
    return [[(value, count)]]


def _include(on: Interval, summand: Summand, factor: Term, count: int) -> None:
    match factor:
        case _ if _is_rational(on, factor):
            summand.rational *= on.poly(factor) ** count
        case Apply("exp", exponent):
            _include(on, summand, Pow(exp(ONE), exponent), count)
        case Pow(base, exponent) if not on.varies(base):
            start, slope = _line(on, on.poly(exponent) * count)
            if on.upper != INFINITY and slope.is_surely(NEGATIVE):
                summand.falling *= _power(on, base, -slope)
                start += slope * on.poly(on.upper)
            else:
                summand.ratio *= _power(on, base, slope)
            summand.rational *= _power(on, base, start)
        case Apply() if on.name not in on.poly(factor).names:
            summand.rational *= on.poly(factor) ** count
        case Apply("gamma" | "rgamma" as function, argument) if abs(count) == 1:
            start, slope = _line(on, on.poly(argument))
            if not (slope.is_constant and slope.is_integer):
                raise Undecided("no rule sums these factorials")
            (summand.above if (function == "gamma") == (count > 0) else summand.below).append(
                (int(slope.constant), start)
            )
        case Apply("log") if on.polynomial(line := on.poly(factor), 1):
            summand.rational *= line**count
        case _:
            raise Undecided("no rule sums a term of this form")


def _line(on: Interval, poly: Poly) -> list[Poly]:
    line = on.polynomial(poly, 1)
    if line is None:
        raise Undecided("an exponent or factorial is not linear in the index")
    return line


def _power(on: Interval, base: Term, exponent: Poly) -> Poly:
    """bᵅᵏ⁺ᵝ = (bᵅ)ᵏ bᵝ wherever both factors are defined."""
    value = Pow(base, on.term(exponent))
    if not on.defines(value):
        raise Undecided("a power in a series may be undefined")
    return on.poly(value)
