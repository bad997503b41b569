"""Expectations under the named laws, from their generating functions."""

from collections.abc import Callable
from fractions import Fraction

from symsml.algebra.cumulants import Counts, moments_from
from symsml.algebra.entries import ENTRY
from symsml.algebra.exponentials import EXP, LOG, exp
from symsml.algebra.layouts import Position
from symsml.algebra.lowering import Lowering, Scope
from symsml.algebra.poly import NONZERO, POSITIVE, Atom, Monomial, Poly, from_monomial, total
from symsml.algebra.sums import open_sums
from symsml.terms import ONE, Derivative, Distributed, Symbol, Term
from symsml.terms import functions as f
from symsml.terms.base import ValueRecord
from symsml.terms.build import add, divide, mul, power, subtract, term

HALF = Fraction(1, 2)
S, T, U = Symbol("%s"), Symbol("%t"), Symbol("%u")
_HIGHEST_DERIVATIVE = 12


class Transform(ValueRecord):
    """E[Xˢ eᵗˣ (1 − X)ᵘ], in those of S, T and U that it mentions. It is finite where `positive` all are."""

    value: Term
    positive: tuple[Term, ...] = ()


def _gamma(shape: Term, rate: Term) -> Transform:
    raised, slower = add(shape, S), subtract(rate, T)
    value = divide(mul(power(rate, shape), f.gamma(raised)), mul(f.gamma(shape), power(slower, raised)))
    return Transform(value, (raised, slower))


def _beta(a: Term, b: Term) -> Transform:
    return Transform(divide(f.beta(add(a, S), add(b, U)), f.beta(a, b)), (add(a, S),))


def _coin(p: Term) -> Term:
    return add(subtract(1, p), mul(p, f.exp(T)))


def _laplace(centre: Term, scale: Term) -> Transform:
    margin = subtract(1, power(mul(scale, T), 2))
    return Transform(divide(f.exp(mul(centre, T)), margin), (margin,))


_TRANSFORMS: dict[str, Callable[..., Transform]] = {
    "gamma": _gamma,
    "exponential": lambda rate: _gamma(ONE, rate),
    "chi_squared": lambda degrees: _gamma(mul(HALF, degrees), term(HALF)),
    "beta": _beta,
    "laplace": _laplace,
    "bernoulli": lambda p: Transform(_coin(p)),
    "binomial": lambda trials, p: Transform(power(_coin(p), trials)),
    "poisson": lambda rate: Transform(f.exp(mul(rate, subtract(f.exp(T), 1)))),
}


def law_moment(lowering: Lowering, law: Distributed, scope: Scope, monomial: Monomial) -> Poly | None:
    """The mean of a monomial that depends on the law's variable alone, if it has a closed form."""
    if law.law == "normal":
        return _gaussian(lowering, law, scope, monomial)
    ring, x = lowering.ring, lowering.scalar(law.variable, scope)
    at, orders = dict.fromkeys((S, T, U), ring.zero), dict.fromkeys((S, T, U), 0)
    for atom, exponent in monomial:
        inner = atom.operands[0] if atom.kind in (EXP, LOG) else ring.zero
        if atom.poly == x:
            at[S] += Fraction(exponent)
        elif atom.kind is LOG and inner in (x, x - 1, 1 - x) and exponent > 0 and exponent.denominator == 1:
            orders[S if inner == x else U] += int(exponent)
        elif atom.kind is EXP and (split := _coefficient(inner)) and split[1] in (x, ring.atom(LOG, None, (x,))):
            at[T if split[1] == x else S] += split[0] * Fraction(exponent)
        else:
            return None
    if law.law == "uniform":
        return _uniform(lowering, law, scope, at, orders)
    return _from_transform(lowering, _TRANSFORMS[law.law](*law.parameters), scope, at, orders)


def _coefficient(single: Poly) -> tuple[Poly, Poly]:
    """The constant and the random part of a monomial."""
    (monomial,) = single.terms
    constant, random = ([(a, e) for a, e in monomial if a.head.random == side] for side in (False, True))
    return from_monomial(single.ring, constant), from_monomial(single.ring, random)


def _from_transform(
    lowering: Lowering, transform: Transform, scope: Scope, at: dict[Symbol, Poly], orders: dict[Symbol, int]
) -> Poly | None:
    ring, value = lowering.ring, transform.value
    if S.name not in value.free and at[S].is_constant and at[S].is_integer and at[S].constant >= 0:
        orders, at = orders | {T: int(at[S].constant)}, at | {S: ring.zero}
    scope = scope | {symbol.name: point for symbol, point in at.items()}
    if any((at[symbol] or orders[symbol]) and symbol.name not in value.free for symbol in at):
        return None
    if sum(orders.values()) > _HIGHEST_DERIVATIVE:
        return None
    if not all(lowering.scalar(margin, scope).is_surely(POSITIVE) for margin in transform.positive):
        return None
    for symbol, order in orders.items():
        for _ in range(order):
            value = Derivative(value, symbol)
    return lowering.scalar(ring.differentiate(value), scope)


def _uniform(
    lowering: Lowering, law: Distributed, scope: Scope, at: dict[Symbol, Poly], orders: dict[Symbol, int]
) -> Poly | None:
    ring = lowering.ring
    low, high = (lowering.scalar(limit, scope) for limit in law.parameters)
    if (low, high) == (ring.zero, ring.one) and not at[T]:
        return _from_transform(lowering, _beta(ONE, ONE), scope, at, orders)
    if at[T].is_surely(NONZERO):
        a, b = law.parameters
        value = divide(subtract(f.exp(mul(T, b)), f.exp(mul(T, a))), mul(T, subtract(b, a)))
        return _from_transform(lowering, Transform(value), scope, at, orders)
    degree = at[S].constant
    if at[T] or any(orders.values()) or at[S].atoms or degree < 0 or degree.denominator > 1:
        return None
    return total(ring, [low**k * high ** (degree - k) for k in range(int(degree) + 1)]) / (degree + 1)


def _gaussian(lowering: Lowering, law: Distributed, scope: Scope, monomial: Monomial) -> Poly | None:
    """Isserlis' theorem: only the first two cumulants are not zero. A factor exp(tᵀx) moves the mean."""
    ring, (mean, variance) = lowering.ring, law.parameters
    powers = [(atom, int(e)) for atom, e in monomial if atom.kind is ENTRY and e > 0 and e.denominator == 1]
    tilts = [
        atom.operands[0] * Fraction(e) for atom, e in monomial if atom.kind is EXP and _is_linear(atom.operands[0])
    ]
    if len(powers) + len(tilts) < len(monomial) or not law.variable.shape.is_column:
        return None
    tilt, mean_of = total(ring, tilts), ring.expectations.of
    centred = tilt - mean_of(tilt)

    def place(atom: Atom) -> Position:
        return lowering.first if law.variable.shape.is_scalar else Position(atom.operands[-1])

    def cumulant(counts: Counts) -> Poly:
        block = [atom for (atom, _), count in zip(powers, counts, strict=True) for _ in range(min(count, 3))]
        if len(block) == 1:
            return lowering.entry(mean, place(block[0]), lowering.first, scope) + mean_of(block[0].poly * centred)
        return lowering.entry(variance, place(block[0]), place(block[1]), scope) if len(block) == 2 else ring.zero

    return exp(mean_of(tilt) + mean_of(centred * centred) / 2) * moments_from(ring, cumulant)(
        tuple(e for _, e in powers)
    )


def _is_linear(single: Poly) -> bool:
    body, _ = open_sums(single.ring, next(iter(single.terms)), lambda atom: atom.head.random)
    return all([(a.kind, e) for a, e in monomial if a.head.random] == [(ENTRY, 1)] for monomial in body.terms)
