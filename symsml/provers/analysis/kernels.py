"""The factors of a monomial, as the rules for integrals and series see them."""

from dataclasses import dataclass, field
from fractions import Fraction

from symsml.algebra import Atom, Poly
from symsml.algebra.exponentials import EXP, LOG
from symsml.algebra.factoring import factor
from symsml.algebra.poly import Monomial, from_monomial, product, total
from symsml.algebra.powers import GROUP
from symsml.algebra.special import FUNCTION
from symsml.provers.analysis.intervals import Interval, parts_by

_HIGHEST_DEGREE = 24
# A sum of a cos ωx + b sin ωx, as ω: (a, b).
Waves = dict[Poly, tuple[Poly, Poly]]


@dataclass
class Kernel:
    """sign · xᵖ · exp(Σ βxᵏ) · Π gᵉ · Π (log |g|)ᵐ · Π others, where each base g of `groups` is positive."""

    power: Poly
    sign: int = 1
    rates: dict[Poly, Poly] = field(default_factory=dict)
    groups: dict[Poly, Poly] = field(default_factory=dict)
    logs: dict[Poly, int] = field(default_factory=dict)
    others: list[tuple[Atom, int | Fraction]] = field(default_factory=list)

    @property
    def degree(self) -> int | None:
        """The power, if it is a small natural number."""
        is_natural = self.power.is_constant and self.power.constant in range(_HIGHEST_DEGREE + 1)
        return int(self.power.constant) if is_natural else None

    @property
    def is_power(self) -> bool:
        return not (self.rates or self.groups or self.logs or self.others)


def kernel_of(on: Interval, monomial: Monomial) -> Kernel:
    kernel, zero = Kernel(on.algebra.zero), on.algebra.zero

    def raise_magnitude(base: Poly, exponent: Poly) -> int:
        sign = on.sign(base)
        if base == on.x and sign > 0:
            kernel.power += exponent
        else:
            kernel.groups[base * sign] = kernel.groups.get(base * sign, zero) + exponent
        return sign

    for atom, e in monomial:
        if atom.poly == on.x:
            kernel.power += Fraction(e)
        elif atom.kind is GROUP:
            sign = raise_magnitude(atom.operands[0], zero + Fraction(e))
            kernel.sign *= sign if e % 2 == 1 else 1
        elif atom.kind is LOG and e > 0 and e.denominator == 1:
            kernel.logs[atom.operands[0] * on.sign(atom.operands[0])] = int(e)
        elif atom.kind is EXP:
            ((inner, rate),) = parts_by(atom.operands[0] * Fraction(e), on.name).items()
            if len(inner) == 1 and inner[0][0].kind is LOG and inner[0][1] == 1:
                raise_magnitude(inner[0][0].operands[0], rate)
            elif (own := kernel_of(on, inner)).is_power:
                kernel.rates[own.power] = kernel.rates.get(own.power, zero) + rate
            else:
                kernel.others.append((atom, e))
        else:
            kernel.others.append((atom, e))
    return kernel


def waves_of(on: Interval, factors: list[tuple[Atom, int | Fraction]]) -> Waves | None:
    """A product of sines and cosines of multiples of the variable, as a sum."""
    zero = on.algebra.zero
    waves: Waves = {zero: (on.algebra.one, zero)}
    for atom, e in factors:
        if atom.kind is not FUNCTION or atom.head.data[0] not in ("sin", "cos") or e not in range(_HIGHEST_DEGREE):
            return None
        line = on.polynomial(atom.operands[0], 1)
        if line is None or line[0]:
            return None
        for _ in range(int(e)):
            before, waves = waves, {}
            for frequency, (a, b) in before.items():
                for side in (1, -1):
                    c, d = (a, b) if atom.head.data[0] == "cos" else (-b * side, a * side)
                    known = waves.get(moved := frequency + line[1] * side, (zero, zero))
                    waves[moved] = known[0] + c / 2, known[1] + d / 2
    return waves


def partial_fractions(on: Interval, poly: Poly) -> Poly:
    """Denominators are separated wherever one leaves a constant remainder on division by another.

    This divides by those remainders, so the caller must check that the result is defined.
    """
    ring, done = on.algebra, []
    while poly:
        pending = []
        for monomial, c in parts_by(poly, on.name).items():
            ring.budget.spend(5)
            step = _separate(on, monomial)
            if step is None:
                done.append(from_monomial(ring, monomial) * c)
            else:
                pending.append(step * c)
        poly = total(ring, pending)
    return total(ring, done)


def _separate(on: Interval, monomial: Monomial) -> Poly | None:
    whole = from_monomial(on.algebra, monomial)
    below = [(a, a.operands[0] if a.kind is GROUP else a.poly) for a, e in monomial if e < 0 and e.denominator == 1]
    for atom, base in below:
        degree = dict(monomial).get(on.x.atom, 0)  # type: ignore[arg-type]
        if degree > 0 and degree.denominator == 1 and (split := _divide(on, on.x**degree, base)) and split[0]:
            rest = whole / on.x**degree
            return (rest * atom.poly) * split[0] + rest * split[1]
        for other, dividend in below:
            split = _divide(on, dividend, base) if other is not atom else None
            if split and split[1] and on.name not in split[1].names:
                return (whole * other.poly - (whole * atom.poly) * split[0]) / split[1]
    return None


def _divide(on: Interval, dividend: Poly, divisor: Poly) -> tuple[Poly, Poly] | None:
    """The quotient and remainder of two polynomials."""
    upper, lower = on.polynomial(dividend, _HIGHEST_DEGREE), on.polynomial(divisor, 2)
    if upper is None or lower is None:
        return None
    degree, quotient = 2 if lower[2] else 1, on.algebra.zero
    for k in range(_HIGHEST_DEGREE, degree - 1, -1):
        if upper[k]:
            ratio, upper[k] = upper[k] / lower[degree], on.algebra.zero
            quotient += ratio * on.x ** (k - degree)
            for j in range(degree):
                upper[k - degree + j] -= ratio * lower[j]
    return quotient, upper[0] + upper[1] * on.x


def cancelled(poly: Poly) -> Poly:
    """With the factors that its numerator and denominator share taken out."""
    scale, factors = factor(poly)
    powers: dict[Poly, int | Fraction] = {}
    for base, exponent in factors:
        base = base.atom.operands[0] if base.atom is not None and base.atom.kind is GROUP else base
        if -base in powers and exponent.denominator == 1:
            base, scale = -base, -scale if exponent % 2 else scale
        powers[base] = powers.get(base, 0) + exponent
    return product(poly.ring, [base**exponent for base, exponent in powers.items() if exponent]) * scale
