"""Scalars as ratios of polynomials in whatever they are made of, which FLINT factorises."""

from collections.abc import Iterator
from fractions import Fraction
from math import lcm
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from symsml.deriving.forms.arithmetic import is_negative, negative, number_and_rest, over, plus, raised, terms_of, times
from symsml.deriving.forms.likeness import key
from symsml.deriving.forms.parts import mapped, subterms
from symsml.deriving.forms.printing import length
from symsml.deriving.forms.products import apart
from symsml.deriving.rewriting.facts import Facts
from symsml.deriving.rewriting.moves import Move
from symsml.deriving.rules.functions import argument_of, exp
from symsml.terms import Add, Apply, Mul, Number, Pow, Term

_MOST_ATOMS, _HIGHEST_POWER, _LONGEST, _MOST_TERMS = 12, 8, 150, 40
_LONGEST_BRACKET = 4
COMMON_DENOMINATOR, FACTORISE = "put over a common denominator", "factorise"


class _Field:
    """Each atom is a root of a base, of the least degree that makes all the base's exponents whole."""

    def __init__(self, term: Term) -> None:
        self.atoms: dict[str, tuple[Term, int]] = {}
        self.is_small = True
        self._collect(term)
        self.is_small = self.is_small and 0 < len(self.atoms) <= _MOST_ATOMS
        self.ring = fmpq_mpoly_ctx.get(("x", max(len(self.atoms), 1)), "lex")

    def _collect(self, term: Term) -> None:
        for part in terms_of(term):
            for base, exponent in apart(part).scalars:
                self.is_small = self.is_small and abs(exponent.numerator) <= _HIGHEST_POWER
                if isinstance(base, Add) and exponent.denominator == 1:
                    self._collect(base)
                else:
                    first, degree = self.atoms.get(key(base), (base, 1))
                    self.atoms[key(base)] = first, lcm(degree, exponent.denominator)

    def ratio(self, term: Term) -> tuple[Any, Any]:
        top, bottom = self.ring.constant(0), self.ring.constant(1)
        for part in terms_of(term):
            product = apart(part)
            above, below = self.ring.constant(fmpq(*product.number.as_integer_ratio())), self.ring.constant(1)
            for base, exponent in product.scalars:
                if isinstance(base, Add) and exponent.denominator == 1:
                    pair = self.ratio(base)
                else:
                    pair = self.ring.gen(list(self.atoms).index(key(base))), self.ring.constant(1)
                    exponent *= self.atoms[key(base)][1]
                u, v = pair if exponent > 0 else pair[::-1]
                above, below = above * u ** abs(int(exponent)), below * v ** abs(int(exponent))
            top, bottom = top * below + above * bottom, bottom * below
            if not bottom.is_zero():
                shared = top.gcd(bottom)
                top, bottom = top / shared, bottom / shared
        return top, bottom

    def term(self, polynomial: Any) -> Term:
        monomials = []
        for exponents, number in polynomial.terms():
            pairs = zip(self.atoms.values(), exponents, strict=True)
            powers = [raised(base, Fraction(int(exponent), degree)) for (base, degree), exponent in pairs if exponent]
            monomials.append(_merged_exponentials(times(_fraction(number), *powers)))
        return plus(*sorted(monomials, key=is_negative))


def _fraction(number: Any) -> Fraction:
    return Fraction(int(number.p), int(number.q))


def _with_plain_exponentials(term: Term) -> Term:
    """With e^(2a − b) as (eᵃ)²/eᵇ, so that exponentials are related as powers are."""
    if isinstance(term, Apply) and term.function == "exp":
        return times(*[raised(exp(rest), count) for count, rest in map(number_and_rest, terms_of(term.argument))])
    return mapped(term, _with_plain_exponentials) if isinstance(term, Add | Mul | Pow) else term


def _merged_exponentials(monomial: Term) -> Term:
    product = apart(monomial)
    powers = [(base, exponent) for base, exponent in product.scalars if argument_of("exp", base)]
    rest = [raised(*factor) for factor in product.scalars if factor not in powers]
    exponents = [times(exponent, base.argument) for base, exponent in powers if isinstance(base, Apply)]
    return times(product.number, *rest, exp(plus(*exponents)))


def factorised(term: Term, facts: Facts) -> Term | None:
    """As one fraction in lowest terms. A bracket keeps the direction in which the author wrote it."""
    if not term.shape.is_scalar or length(term) > _LONGEST:
        return None
    plain = _with_plain_exponentials(term)
    if not (field := _Field(plain)).is_small:
        return None
    top, bottom = field.ratio(plain)
    if bottom.is_zero() or len(top) > _MOST_TERMS or len(bottom) > _MOST_TERMS:
        return None
    written = {
        key(part): part for whole in (*facts.written, term) if isinstance(whole, Term) for part in subterms(whole)
    }
    sides = []
    for polynomial in (top, bottom):
        number, factors = polynomial.factor()
        found = [times(_fraction(number))]
        for piece, exponent in factors:
            bracket = field.term(piece)
            if key(bracket) not in written and _reads_better_turned(bracket, written):
                bracket = negative(bracket)
                found.append(times((-1) ** int(exponent)))
            found.append(
                raised(written.get(key(bracket), bracket) if isinstance(bracket, Add) else bracket, int(exponent))
            )
        sides.append(times(*found))
    return _merged_exponentials(over(*sides))


def _reads_better_turned(bracket: Term, written: dict[str, Term]) -> bool:
    """1 − p is more usual than p − 1, but n − 1 than 1 − n."""
    if not isinstance(bracket, Add):
        return False
    if key(negative(bracket)) in written:
        return True
    counts = any(getattr(part, "integer", False) for part in subterms(bracket))
    return (
        not counts
        and len(bracket.terms) == 2
        and isinstance(bracket.terms[1], Number)
        and is_negative(bracket.terms[1])
    )


def factorise(term: Term, facts: Facts) -> Iterator[Move]:
    divisors = [base for part in terms_of(term) for base, exponent in apart(part).scalars if exponent < 0]
    if isinstance(term, Add):
        reason = COMMON_DENOMINATOR if divisors else FACTORISE
    elif isinstance(term, Mul) and divisors and any(isinstance(base, Add) for base, _ in apart(term).scalars):
        reason = "cancel"
    else:
        return
    found = factorised(term, facts)
    # A long bracket that is no product says less than the terms that it came from.
    if found is not None and all(len(terms_of(base)) <= _LONGEST_BRACKET for base, _ in apart(found).scalars):
        yield Move(found, reason)
