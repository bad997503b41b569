"""Guesses at antiderivatives. Nothing here is trusted: `integrals` checks each by differentiating it.

The rules are for polynomials times exponentials, waves or Gaussians, powers times logarithms, fractions with linear and
quadratic denominators, a function times the derivative of its argument, and integration by parts.
"""

from fractions import Fraction

from symsml.algebra import Poly
from symsml.algebra.entries import PI
from symsml.algebra.exponentials import EXP, LOG, exp, log
from symsml.algebra.poly import POSITIVE, Monomial, from_monomial, total
from symsml.algebra.powers import GROUP
from symsml.algebra.special import FUNCTION, apply
from symsml.provers.analysis.intervals import HALF, Interval, parts_by
from symsml.provers.analysis.kernels import Kernel, cancelled, kernel_of, partial_fractions, waves_of

_DEEPEST = 4
_BY_PARTS = (("arctan",), ("arcsin",), ("erf",))


def antiderivative(on: Interval, poly: Poly, depth: int = 0) -> Poly | None:
    if depth > _DEEPEST:
        return None
    found = []
    for monomial, c in parts_by(partial_fractions(on, poly), on.name).items():
        on.algebra.budget.spend(10)
        part = _of_monomial(on, monomial, depth)
        if part is None:
            return _by_substitution(on, poly) if len(poly.terms) > 1 else None
        found.append(part * c)
    return total(on.algebra, found)


def _of_monomial(on: Interval, monomial: Monomial, depth: int) -> Poly | None:
    whole, kernel = from_monomial(on.algebra, monomial), kernel_of(on, monomial)
    if kernel.is_power:
        return log(on.x) if kernel.power == -on.algebra.one else whole * on.x / (kernel.power + 1)
    return (
        _exponential(on, kernel)
        or _by_substitution(on, whole)
        or _over_quadratic(on, kernel)
        or _by_parts(on, monomial, depth)
    )


def _exponential(on: Interval, kernel: Kernel) -> Poly | None:
    ring, x, rates, n = on.algebra, on.x, dict(kernel.rates), kernel.degree
    a, b = -rates.pop(ring.number(2), ring.zero), rates.pop(ring.one, ring.zero)
    waves = waves_of(on, kernel.others)
    if n is None or waves is None or rates or kernel.groups or kernel.logs or (a and kernel.others):
        return None
    growth = exp(b * x - a * x * x)
    if a:
        if not on.has(a, POSITIVE):
            return None
        centre = b / a / 2
        moments = [
            ring.zero,
            (ring.atom(PI) / a) ** HALF * exp(b * centre / 2) * apply("erf", a**HALF * (x - centre)) / 2,
        ]
        for k in range(n):
            moments.append((moments[-1] * b + moments[-2] * k - x**k * growth) / a / 2)
        return moments[-1]
    parts = []
    for w, (c, d) in waves.items():
        if not w and not b:
            parts.append(c * x ** (n + 1) / (n + 1))
            continue
        for k in range(n, -1, -1) if c or d else ():
            c, d = (c * b - d * w) / (b * b + w * w), (d * b + c * w) / (b * b + w * w)
            parts.append(x**k * growth * (c * apply("cos", w * x) + d * apply("sin", w * x)))
            c, d = c * -k, d * -k
    return total(ring, parts)


def _by_substitution(on: Interval, integrand: Poly) -> Poly | None:
    """For an inner function g: whether f/g′, f g/g′ or log g has a constant multiple of f as its derivative."""
    atoms = [atom for atom in integrand.atoms if on.name in atom.head.names and atom.poly != on.x]
    exponent = total(on.algebra, [a.operands[0] * Fraction(e) for a, e in next(iter(integrand.terms)) if a.kind is EXP])
    inner = [exponent] + [atom.operands[0] if atom.kind is GROUP else atom.poly for atom in atoms]
    inner += [b.operands[0] for a in atoms if a.kind is EXP for b in a.operands[0].atoms if b.kind is LOG]
    for g in dict.fromkeys(inner):
        slope = cancelled(on.derivative(g))
        for guess in (integrand / slope, integrand * g / slope, log(g)) if slope else ():
            own = cancelled(on.derivative(guess := cancelled(guess)))
            if own and on.name not in (ratio := cancelled(integrand / own)).names:
                return guess * ratio
    return None


def _over_quadratic(on: Interval, kernel: Kernel) -> Poly | None:
    """1/Qⁿ and x/Qⁿ, for a quadratic Q without zeros."""
    if kernel.rates or kernel.logs or kernel.others or len(kernel.groups) != 1 or kernel.degree not in (0, 1):
        return None
    ((base, exponent),) = kernel.groups.items()
    coefficients = on.polynomial(base, 2)
    if coefficients is None or not (exponent.is_constant and exponent.is_integer and exponent.constant < 0):
        return None
    c, b, a = coefficients
    if not a or not on.has(gap := a * c * 4 - b * b, POSITIVE):
        return None
    slope, n = on.derivative(base), -int(exponent.constant)
    on.algebra.budget.spend(n)
    plain = apply("arctan", slope / gap**HALF) * 2 / gap**HALF
    for k in range(1, n):
        plain = (slope * base**-k + a * plain * (4 * k - 2)) / (gap * k)
    odd = ((log(base) if n == 1 else base ** (1 - n) / (1 - n)) - b * plain) / a / 2
    return (odd if kernel.degree else plain) * kernel.sign


def _by_parts(on: Interval, monomial: Monomial, depth: int) -> Poly | None:
    """What becomes simpler when it is differentiated: a logarithm or an inverse function, or else a power."""
    chosen = [(a, e) for a, e in monomial if a.kind is LOG or (a.kind is FUNCTION and a.head.data in _BY_PARTS)]
    chosen = [(a, e) for a, e in chosen or monomial if e > 0 and e.denominator == 1 and (chosen or a.poly == on.x)]
    if not chosen:
        return None
    simpler = from_monomial(on.algebra, chosen[:1])
    first = antiderivative(on, from_monomial(on.algebra, [f for f in monomial if f != chosen[0]]), depth + 1)
    if first is None:
        return None
    second = antiderivative(on, first * on.derivative(simpler), depth + 1)
    return None if second is None else first * simpler - second
