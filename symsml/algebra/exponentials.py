"""Exponentials, logarithms, and powers whose exponent is not a number.

exp is split over sums and log over products. A logarithm atom is of a factor's magnitude, so splitting needs no signs.
"""

from fractions import Fraction

from symsml.algebra.factoring import factor, primitive
from symsml.algebra.poly import (
    ANY_SIGN,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Atom,
    Kind,
    Poly,
    Undefined,
    fraction,
    from_monomial,
    from_powers,
    product,
    total,
)
from symsml.algebra.powers import ABS, GROUP, PRIME, absolute, power, prime_factors

_OFFSETS = (3, 2, 1, 0, -1, -2, -3)


def exp(poly: Poly) -> Poly:
    ring, parts = poly.ring, []
    for monomial, c in poly.terms.items():
        argument = from_monomial(ring, monomial)
        if argument.atom is not None and argument.atom.kind is LOG:
            parts.append(absolute(argument.atom.operands[0]) ** fraction(c))
        else:
            atom = ring.atom(EXP, None, (argument,)).atom
            assert atom is not None
            parts.append(from_powers(ring, [(atom, fraction(c))]))
    return product(ring, parts)


def log(poly: Poly) -> Poly:
    """The logarithm of the magnitude of a value that the caller knows not to be zero."""
    ring = poly.ring
    scale, factors = factor(poly)
    if not scale:
        raise Undefined("a side is never defined: it takes the logarithm of zero")
    primes = [ring.atom(LOG, None, (ring.number(prime),)) * count for prime, count in prime_factors(abs(scale))]
    return total(ring, [*primes, *[_log_of_factor(base) * exponent for base, exponent in factors]])


def _log_of_factor(base: Poly) -> Poly:
    atom, ring = base.atom, base.ring
    if atom is not None and atom.kind is EXP:
        return atom.operands[0]
    if atom is not None and atom.kind in (GROUP, ABS):
        return log(atom.operands[0])
    if atom is not None and atom.kind is PRIME:
        return log(ring.number(atom.head.data))
    if atom is not None and atom.kind is POW and atom.operands[0].is_surely(NONZERO):
        return atom.operands[1] * log(atom.operands[0])
    if atom is not None and atom.kind.logarithm is not None:
        return atom.kind.logarithm(atom)
    return ring.atom(LOG, None, (base,), same=[] if atom is not None else [(-base,)])


def general_power(base: Poly, exponent: Poly) -> Poly:
    ring = base.ring
    if exponent.is_constant:
        number = exponent.terms.get((), ZERO)
        return power(base, int(number) if number.q == 1 else fraction(number))
    if base.is_surely(POSITIVE):
        return exp(exponent * log(base))
    if not base and exponent.is_surely(POSITIVE):
        return base
    scale, factors = factor(base)
    signs_known = scale > 0 and all(part.is_surely(NONNEGATIVE) for part, _ in factors)
    if not scale or not (exponent.is_integer or signs_known):
        return _power_of_factor(base, exponent)
    parts = [exp(exponent * log(ring.number(scale))), _power_of_factor(-ring.one, exponent) if scale < 0 else ring.one]
    for part, count in factors:
        if part.is_surely(POSITIVE):
            parts.append(exp(exponent * log(part) * count))
        elif part.is_surely(NEGATIVE):
            parts.append(general_power(-part, exponent * count) * _power_of_factor(-ring.one, exponent * count))
        else:
            parts.append(_power_of_factor(part, exponent) ** count)
    return product(ring, parts)


def _power_of_factor(base: Poly, exponent: Poly) -> Poly:
    """xᵃ⁺ᵇ = xᵃxᵇ needs both parts to be defined, which at x = 0 means that neither exponent is negative."""
    ring = base.ring
    pieces = [(from_monomial(ring, m), fraction(c)) for m, c in exponent.terms.items() if m]
    whole = exponent.constant // 1
    if not (exponent.is_integer or (base.is_surely(NONNEGATIVE) and whole == exponent.constant)):
        pieces = [(exponent - whole, Fraction(1))]
    if not base.is_surely(NONZERO):
        if not all(count > 0 and piece.is_surely(NONNEGATIVE) for piece, count in pieces):
            scale, piece = primitive(exponent - whole)
            pieces = [(piece if scale > 0 else -piece, abs(scale))] if exponent.is_integer else pieces
            pieces = pieces if len(pieces) == 1 and pieces[0][1] > 0 else [(exponent - whole, Fraction(1))]
        lowered = []
        for piece, count in pieces:
            offset = next((k for k in _OFFSETS if (piece - k).is_surely(NONNEGATIVE)), None)
            if offset is None or count.denominator > 1:
                return ring.atom(POW, None, (base, exponent))
            lowered.append((piece - offset, count))
            whole += int(offset * count)
        if whole < 0:
            return ring.atom(POW, None, (base, exponent))
        pieces = lowered
    return product(ring, [base**whole, *[ring.atom(POW, None, (base, piece)) ** count for piece, count in pieces]])


def _log_sign(atom: Atom) -> int:
    inner = atom.operands[0]
    return (inner - 1).sign if inner.is_surely(NONNEGATIVE) else ANY_SIGN


def _power_sign(atom: Atom) -> int:
    base = atom.operands[0]
    return (NONNEGATIVE if base.is_surely(NONNEGATIVE) else ANY_SIGN) & (
        NONZERO if base.is_surely(NONZERO) else ANY_SIGN
    )


def _power_needs(atom: Atom) -> list[tuple[Poly, int]]:
    base, exponent = atom.operands
    at_zero = (base, NONZERO) if base.is_surely(NONZERO) else (exponent, NONNEGATIVE)
    return [at_zero] if exponent.is_integer else [at_zero, (base, NONNEGATIVE)]


EXP = Kind("exp", lambda ring, _, operands, private: exp(operands[0]), sign=lambda atom: POSITIVE)
LOG = Kind(
    "log",
    lambda ring, _, operands, private: log(operands[0]),
    sign=_log_sign,
    needs=lambda atom: [(atom.operands[0], NONZERO)],
)
POW = Kind(
    "pow",
    lambda ring, _, operands, private: general_power(*operands),
    sign=_power_sign,
    reduction=lambda atom: (2, atom.ring.one) if atom.operands[0] == -atom.ring.one else None,
    needs=_power_needs,
)
