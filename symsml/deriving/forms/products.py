"""A product taken apart into its number, its scalar factors and its arrays, and put together again for print."""

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, TypeGuard

from symsml.terms import (
    ONE,
    Add,
    Apply,
    Call,
    Constant,
    Derivative,
    Det,
    Entry,
    Expectation,
    Fold,
    Integral,
    MatMul,
    Mul,
    Named,
    Number,
    Pow,
    Symbol,
    Term,
    Trace,
)
from symsml.terms.abbreviations import COVARIANCE, FROBENIUS_NORM, NORM, ONES, VARIANCE, ZEROS, norm, squared_norm
from symsml.terms.build import mul, number, power

Powers = tuple[tuple[Term, Fraction], ...]
NORMS = (NORM, FROBENIUS_NORM)
SQUARED_NORMS = tuple(form + "^2" for form in NORMS)
UNIT = Fraction(1)
_HIGHEST_NUMERIC_POWER = 64


class Product(NamedTuple):
    """Each factor is a base and its exponent. The arrays are multiplied entry by entry."""

    number: Fraction
    scalars: Powers
    arrays: Powers

    @property
    def factors(self) -> Powers:
        return self.scalars + self.arrays


def has_form(term: object, *forms: str) -> TypeGuard[Named]:
    return isinstance(term, Named) and term.form in forms


def is_zero(term: Term) -> bool:
    return (isinstance(term, Number) and not term.value) or has_form(term, ZEROS)


def is_ones(term: Term) -> bool:
    return term == ONE or has_form(term, ONES)


@lru_cache(maxsize=8192)
def apart(term: Term) -> Product:
    """The factors as they stand: equal bases are not merged."""
    return raised_apart(term, UNIT)


def raised_apart(term: Term, exponent: Fraction) -> Product:
    """The factors of a power of the term. Only a whole exponent is distributed over them."""
    is_whole = exponent.denominator == 1
    match term:
        case Number(value) if (exact := _exact_power(value, exponent)) is not None:
            return Product(exact, (), ())
        case Number(value) if exponent.denominator == 2 and (root := _square_part(value)) > 1:
            return Product(Fraction(root) ** exponent.numerator, ((number(value / root**2), exponent),), ())
        case Mul(factors) if is_whole:
            total, scalars, arrays = UNIT, list[tuple[Term, Fraction]](), list[tuple[Term, Fraction]]()
            for factor in factors:
                part = raised_apart(factor, exponent)
                total *= part.number
                scalars += part.scalars
                arrays += part.arrays
            return Product(total, tuple(scalars), tuple(arrays))
        case Pow(base, Number(inner)) if is_whole or inner.denominator > 1:
            return raised_apart(base, inner * exponent)
        case Named(form, (argument,)) if form in SQUARED_NORMS:
            return Product(UNIT, ((norm(argument), 2 * exponent),), ())
    whole = ((term, exponent),)
    return Product(UNIT, whole, ()) if term.shape.is_scalar else Product(UNIT, (), whole)


def _exact_power(value: Fraction, exponent: Fraction) -> Fraction | None:
    if abs(exponent) > _HIGHEST_NUMERIC_POWER or (not value and exponent < 0):
        return None
    if exponent.denominator == 1:
        return value**exponent.numerator
    if value < 0 or max(value.as_integer_ratio()) > 2**53:
        return None
    root = Fraction(*[round(part ** (1 / exponent.denominator)) for part in value.as_integer_ratio()])
    return root**exponent.numerator if root**exponent.denominator == value else None


def _square_part(value: Fraction) -> int:
    """The largest small number whose square divides a whole number: 2, for √12 = 2√3."""
    whole = value.numerator if value.denominator == 1 and value > 0 else 1
    return max(root for root in range(1, _HIGHEST_NUMERIC_POWER) if whole % root**2 == 0)


def factor_term(base: Term, exponent: Fraction) -> Term:
    """One factor. The square of a norm is the squared norm, which is smooth at zero."""
    if exponent == 2 and has_form(base, *NORMS):
        return squared_norm(base.arguments[0])
    return power(base, exponent)


def together(product: Product) -> Term:
    """One fraction first, then the long factors that read better beside it than above it, then the arrays."""
    scalars = sorted(product.scalars, key=lambda factor: _rank(factor[0]))
    above = [(base, exponent) for base, exponent in scalars if exponent > 0]
    below = [factor_term(base, -exponent) for base, exponent in scalars if exponent < 0]
    arrays = [factor_term(*factor) for factor in sorted(product.arrays, key=lambda factor: factor[1] < 0)]
    sign, top, bottom = -1 if product.number < 0 else 1, abs(product.number.numerator), product.number.denominator
    is_short_divisor = all(_rank(base) < _BRACKETED for base, exponent in scalars if exponent < 0)
    beside = [
        factor_term(base, exponent)
        for base, exponent in above
        if is_short_divisor and (_rank(base) >= _LONG or (not below and _rank(base) >= _BRACKETED))
    ]
    over = [factor for base, exponent in above if (factor := factor_term(base, exponent)) not in beside]
    if not below and (bottom == 1 or not over):
        if len(over) + len(beside) + len(arrays) == 0 or bottom == 1:
            return mul(product.number, *over, *beside, *arrays)
        return mul(sign, number(abs(product.number)), *beside, *arrays)
    divisor = mul(bottom, *below)
    return mul(sign, top, *over, Pow(divisor, number(-1)), *beside, *arrays)


_BRACKETED, _LONG = 3, 4


def _rank(base: Term) -> int:
    """Where a factor stands: constants, letters, brackets, functions, and last what reaches to the right."""
    match base:
        case Number() | Constant():
            return 0
        case Symbol(indices=(), integer=True):
            return 1
        case Add() | Mul():
            return _LONG if not base.kinds.isdisjoint((Fold, MatMul)) and _has_long_term(base) else _BRACKETED
        case Named(form) if form in (*NORMS, VARIANCE, COVARIANCE):
            return _LONG
        case Apply("log" | "exp") | MatMul() | Trace() | Det() | Expectation():
            return _LONG
        case Fold() | Integral() | Derivative():
            return _LONG + 1
        case Apply() | Call():
            return _BRACKETED
        case Named(form) if "(" in form:
            return _BRACKETED
        case Symbol() | Entry() | Named() | Pow():
            return 2
    return _LONG


def _has_long_term(total: Add | Mul) -> bool:
    return any(isinstance(base, Fold | MatMul) for part in total.children for base, _ in apart(part).factors)
