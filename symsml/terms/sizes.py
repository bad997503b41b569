"""Sizes are polynomials in integer symbols, kept in one form so that shapes compare with `==`."""

from fractions import Fraction

from symsml.errors import Undecided
from symsml.terms.base import Term
from symsml.terms.scalars import ZERO, Add, Mul, Named, Number, Pow, Symbol

_Polynomial = dict[tuple[Symbol, ...], Fraction]
_HIGHEST_POWER = 8


def size(term: Term) -> Term:
    """The canonical form of a size such as n + m or m n."""
    if isinstance(term, Symbol) and not term.indices:
        return term
    monomials = sorted(_expand(term).items(), key=lambda item: (-len(item[0]), [symbol.name for symbol in item[0]]))
    parts: list[Term] = []
    for symbols, count in monomials:
        if count:
            factors = symbols if count == 1 and symbols else (Number(count), *symbols)
            parts.append(factors[0] if len(factors) == 1 else Mul(factors))
    return ZERO if not parts else parts[0] if len(parts) == 1 else Add(tuple(parts))


def _expand(term: Term) -> _Polynomial:
    match term:
        case Number(value):
            return {(): value}
        case Symbol(indices=()):
            return {(term,): Fraction(1)}
        case Named(meaning=meaning):
            return _expand(meaning)
        case Pow(base, Number(power)) if power.denominator == 1 and 1 <= power <= _HIGHEST_POWER:
            return _expand(Mul((base,) * int(power)))
        case Add(terms):
            total: _Polynomial = {}
            for part in terms:
                for symbols, count in _expand(part).items():
                    total[symbols] = total.get(symbols, 0) + count
            return total
        case Mul(factors):
            product: _Polynomial = {(): Fraction(1)}
            for factor in factors:
                previous, product = product, {}
                for right, b in _expand(factor).items():
                    for left, a in previous.items():
                        symbols = tuple(sorted(left + right, key=lambda symbol: symbol.name))
                        product[symbols] = product.get(symbols, 0) + a * b
            return product
    raise Undecided("a size must be a polynomial in plain symbols, such as n or n + m")
