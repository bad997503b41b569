"""Gaussian, Gamma and Beta integrals, on the intervals (−∞, ∞), (0, ∞) and (0, 1).

Each formula is trusted, and comes with the values that must be positive for it to converge absolutely. Powers of x in
a Gaussian integral, and logarithms in the others, come from differentiating it by a parameter.
"""

from dataclasses import dataclass
from fractions import Fraction

from symsml.algebra import Poly
from symsml.algebra.poly import POSITIVE, from_monomial, total
from symsml.algebra.special import FUNCTION
from symsml.errors import Undecided
from symsml.provers.analysis.intervals import HALF, MINUS_INFINITY, Interval, parts_by
from symsml.provers.analysis.kernels import Kernel, kernel_of, waves_of
from symsml.terms import INFINITY, ONE, PI, ZERO, Apply, Derivative, Symbol, Term
from symsml.terms.build import add, divide, mul, negate, power, sqrt, subtract
from symsml.terms.functions import beta, exp, gamma

A, B, C, D, K, R, S, W = (Symbol(f"%{name}") for name in "abcdkrsw")
_MOST_DERIVATIVES = 12


_CENTRE = divide(B, mul(2, A))
# exp(−ax² + bx) on the line; the same times c cos wx + d sin wx; and times erf(cx + d).
_GAUSSIAN = mul(sqrt(divide(PI, A)), exp(mul(HALF, B, _CENTRE)))
_FOURIER = mul(
    _GAUSSIAN,
    exp(divide(mul(Fraction(-1, 4), W, W), A)),
    add(mul(C, Apply("cos", mul(W, _CENTRE))), mul(D, Apply("sin", mul(W, _CENTRE)))),
)
_PROBIT = mul(_GAUSSIAN, Apply("erf", divide(add(mul(C, _CENTRE), D), sqrt(add(1, divide(mul(C, C), A))))))
# xˢ⁻¹ exp(−bxᵏ) times |k|, and xˢ⁻¹ (c + dxᵏ)ʳ, on the positive numbers; xˢ⁻¹ (1 − x)ʳ⁻¹ on (0, 1).
_SHAPE = divide(S, K)
_GAMMA = mul(gamma(_SHAPE), power(B, negate(_SHAPE)))
_BETA_PRIME = divide(mul(power(C, R), power(divide(C, D), _SHAPE), beta(_SHAPE, subtract(negate(R), _SHAPE))), K)
_BETA = beta(S, R)


@dataclass(frozen=True)
class Formula:
    value: Term
    parameters: dict[str, Poly]
    positive: tuple[Poly, ...]
    by: tuple[Symbol, ...]


def formulas(on: Interval, integrand: Poly) -> list[tuple[Poly, Formula]] | None:
    """A formula for each term of the integrand, with its coefficient."""
    rule = _RULES.get((on.lower, on.upper))
    if rule is None:
        return None
    found = []
    for monomial, c in parts_by(integrand, on.name).items():
        kernel = kernel_of(on, monomial)
        parts = rule(on, kernel)
        if not parts:
            return None
        found += [(c * kernel.sign, formula) for formula in parts]
    return found


def evaluate(on: Interval, parts: list[tuple[Poly, Formula]]) -> Poly | None:
    """None if one of the terms does not converge."""
    if not all(on.has(margin, POSITIVE) for _, formula in parts for margin in formula.positive):
        return None
    values = []
    for c, formula in parts:
        if len(formula.by) > _MOST_DERIVATIVES:
            raise Undecided("the degree of an integrand is too high")
        value = formula.value
        for parameter in formula.by:
            value = Derivative(value, parameter)
        values.append(c * on.poly(value, **formula.parameters))
    return total(on.algebra, values)


def _on_the_line(on: Interval, kernel: Kernel) -> list[Formula]:
    ring, rates = on.algebra, dict(kernel.rates)
    a, b = -rates.pop(ring.number(2), ring.zero), rates.pop(ring.one, ring.zero)
    if not a or rates or kernel.groups or kernel.logs or kernel.degree is None:
        return []
    shape, by = {"a": a, "b": b}, (B,) * kernel.degree
    if not kernel.others:
        return [Formula(_GAUSSIAN, shape, (a,), by)]
    if (waves := waves_of(on, kernel.others)) is not None:
        return [Formula(_FOURIER, shape | {"w": w, "c": c, "d": d}, (a,), by) for w, (c, d) in waves.items()]
    atom = from_monomial(ring, kernel.others).atom
    line = on.polynomial(atom.operands[0], 1) if atom and atom.kind is FUNCTION and atom.head.data == ("erf",) else None
    return [Formula(_PROBIT, shape | {"c": line[1], "d": line[0]}, (a,), by)] if line else []


def _on_the_half_line(on: Interval, kernel: Kernel) -> list[Formula]:
    s, logs = kernel.power + 1, dict(kernel.logs)
    by = (S,) * logs.pop(on.x, 0)
    if kernel.others or len(kernel.rates) + len(kernel.groups) != 1:
        return []
    if kernel.rates:
        ((k, rate),) = kernel.rates.items()
        sign = 0 if logs else on.sign(k)
        formula = divide(_GAMMA, mul(sign, K))
        return [Formula(formula, {"s": s, "k": k, "b": -rate}, (-rate, s * sign), by)] if sign else []
    ((base, r),) = kernel.groups.items()
    by += (R,) * logs.pop(base, 0)
    parts = parts_by(base, on.name)
    c = parts.pop((), None)
    if logs or c is None or len(parts) != 1:
        return []
    ((monomial, d),) = parts.items()
    inner = kernel_of(on, monomial)
    k = inner.power
    margins = (c, d, k, s, -r * k - s)
    return [Formula(_BETA_PRIME, {"s": s, "k": k, "r": r, "c": c, "d": d}, margins, by)] if inner.is_power else []


def _on_the_unit_interval(on: Interval, kernel: Kernel) -> list[Formula]:
    rest = 1 - on.x
    if kernel.others or kernel.rates or set(kernel.groups) - {rest} or set(kernel.logs) - {on.x, rest}:
        return []
    if not (kernel.groups or rest in kernel.logs):
        return []
    s, r = kernel.power + 1, kernel.groups.get(rest, on.algebra.zero) + 1
    return [Formula(_BETA, {"s": s, "r": r}, (s, r), (S,) * kernel.logs.get(on.x, 0) + (R,) * kernel.logs.get(rest, 0))]


_RULES = {
    (MINUS_INFINITY, INFINITY): _on_the_line,
    (ZERO, INFINITY): _on_the_half_line,
    (ZERO, ONE): _on_the_unit_interval,
}
