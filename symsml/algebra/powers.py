"""Rational powers and absolute values.

A base is split into irreducible factors. A fractional power is taken of each factor's magnitude, which is right
wherever the power is defined, whatever the factors' signs.
"""

from fractions import Fraction

from flint import fmpz

from symsml.algebra.factoring import factor
from symsml.algebra.poly import (
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    POSITIVE,
    Atom,
    Exponent,
    Kind,
    Poly,
    Undefined,
    from_powers,
    product,
)
from symsml.algebra.ring import Ring
from symsml.errors import BudgetSpent

MOST_BITS = 200_000
_TRIAL_PRIMES = 2_000


def power(poly: Poly, exponent: Exponent) -> Poly:
    ring = poly.ring
    if exponent == 1:
        return poly
    if exponent.denominator == 1 and exponent >= 0 and len(poly.terms) != 1:
        return _repeated(poly, int(exponent))
    if exponent.denominator == 1 and poly.atom is not None:
        return _atom_power(poly, exponent)
    scale, factors = factor(poly)
    if not scale and exponent > 0:
        return ring.zero
    if not scale or (scale < 0 and not factors and exponent.denominator > 1):
        raise Undefined("a side is never defined: it divides by zero or takes a root of a negative number")
    if exponent.denominator == 1:
        parts = [_integer_power(base, e * exponent) for base, e in factors]
        return product(ring, parts) * _number_power(scale, int(exponent))
    roots = [_atom_power(_prime(ring, prime), e * exponent) for prime, e in prime_factors(abs(scale))]
    return product(ring, [*roots, *[magnitude_power(base, e * exponent) for base, e in factors]])


def absolute(poly: Poly) -> Poly:
    if poly.is_surely(NONNEGATIVE):
        return poly
    if poly.is_surely(NONPOSITIVE):
        return -poly
    scale, factors = factor(poly)
    return product(poly.ring, [magnitude_power(base, e) for base, e in factors]) * abs(scale)


def magnitude_power(base: Poly, exponent: Exponent) -> Poly:
    """|base| to a power, for an atom or a primitive irreducible polynomial."""
    ring = base.ring
    if exponent % 2 == 0:
        return _integer_power(base, exponent)
    if base.atom is not None and base.is_surely(NONNEGATIVE):
        return _atom_power(base, exponent)
    if base.atom is not None and base.atom.kind is GROUP:
        base = base.atom.operands[0]
    for oriented in (base, -base):
        if oriented.is_surely(NONNEGATIVE):
            return _atom_power(ring.atom(GROUP, None, (oriented,)), exponent)
    return _atom_power(ring.atom(ABS, None, (base,), same=[(-base,)]), exponent)


def prime_factors(number: Fraction) -> list[tuple[int, int]]:
    """A factor too large to split quickly is treated as a prime, which can only lose proofs."""
    found = []
    for part, side in ((number.numerator, 1), (number.denominator, -1)):
        small = part.bit_length() <= 80
        factors = fmpz(part).factor() if small else fmpz(part).factor(trial_limit=_TRIAL_PRIMES)
        found += [(int(prime), int(count) * side) for prime, count in factors]
    return found


def _prime(ring: Ring, prime: int) -> Poly:
    return ring.atom(PRIME, prime)


def _repeated(poly: Poly, count: int) -> Poly:
    if count > 1 and not poly:
        return poly
    poly.ring.budget.spend(count)
    return product(poly.ring, [poly] * count)


def _number_power(number: Fraction, exponent: int) -> Fraction:
    bits = max(number.numerator.bit_length(), number.denominator.bit_length()) - 1
    if bits * abs(exponent) > MOST_BITS:
        raise BudgetSpent(f"a number has more than {MOST_BITS:,} bits")
    return number ** (exponent if bits else exponent % 2)


def _integer_power(base: Poly, exponent: Exponent) -> Poly:
    """The exponent is fractional only if the base is an atom that already had such a power."""
    if base.atom is not None:
        return _atom_power(base, exponent)
    if exponent >= 0:
        return _repeated(base, int(exponent))
    side = -1 if base.is_surely(NONPOSITIVE) else 1
    return _atom_power(base.ring.atom(GROUP, None, (base * side,)), exponent) * (side if exponent % 2 else 1)


def _atom_power(base: Poly, exponent: Exponent) -> Poly:
    atom = base.atom
    assert atom is not None
    if exponent < 0 and atom.kind in (PRIME, ABS) and atom.reduction:
        order, value = atom.reduction
        return from_powers(base.ring, [(atom, exponent % order)]) * power(value, exponent // order)
    return from_powers(base.ring, [(atom, exponent)])


def _magnitude_sign(atom: Atom) -> int:
    inner = atom.operands[0].sign
    return (inner & NIL) | (POSITIVE if inner & (POSITIVE | NEGATIVE) else 0)


# A polynomial kept whole, so that it can take a negative or fractional exponent.
GROUP = Kind(
    "group",
    lambda ring, _, operands, private: operands[0],
    sign=lambda atom: atom.operands[0].sign,
    reduction=lambda atom: (1, atom.operands[0]),
)
PRIME = Kind(
    "prime",
    lambda ring, prime, *_: ring.number(prime),
    sign=lambda atom: POSITIVE,
    reduction=lambda atom: (1, atom.ring.number(atom.head.data)),
)
ABS = Kind(
    "abs",
    lambda ring, _, operands, private: absolute(operands[0]),
    sign=_magnitude_sign,
    reduction=lambda atom: (2, atom.operands[0] ** 2),
)
