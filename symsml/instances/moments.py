"""E[xᵏ · logˡ x · exp(t x + s x²)], over an interval, for the sources that named laws are made of."""

from __future__ import annotations

from collections.abc import Callable, Container
from dataclasses import dataclass
from math import comb

from flint import fmpq

from symsml.instances.arithmetic import Arithmetic
from symsml.instances.dual import FIRST_LEVEL, Dual, split
from symsml.instances.numbers import HALF, ONE, ZERO, Scalar, Undefined, Unsupported, ball, finite, is_zero
from symsml.instances.outcomes import Interval, Outcome
from symsml.instances.polynomial import Key, Polynomial, collect


@dataclass
class _Moment:
    power: Scalar = ZERO
    logs: int = 0
    linear: Scalar = ZERO
    quadratic: Scalar = ZERO
    interval: Interval | None = None


def integrate(x: Scalar, outcome: Outcome, math: Arithmetic, kept: Container[int] = ()) -> Scalar:
    """The mean of x times the indicator of the outcome's intervals, over all sources but those that are `kept`."""
    if type(x) is Dual:
        return x.map(lambda part: integrate(part, outcome, math, kept))
    if type(x) is not Polynomial and not outcome.intervals:
        return x
    if any(source in kept for source in outcome.intervals):
        raise Unsupported("a conditional mean that compares its condition can't be evaluated")
    terms = x.terms if type(x) is Polynomial else {((), ()): x}
    return collect([_integrate_term(key, c, outcome, math, kept) for key, c in terms.items()], math.budget)


def _integrate_term(
    key: Key, coefficient: Scalar, outcome: Outcome, math: Arithmetic, kept: Container[int]
) -> tuple[Key, Scalar]:
    moments = {source: _Moment(interval=interval) for source, interval in outcome.intervals.items()}
    for (source, is_log), power in key[0]:
        if source not in kept:
            moment = moments.setdefault(source, _Moment())
            moment.logs, moment.power = (power, moment.power) if is_log else (moment.logs, ZERO + power)
    kept_tilt = []
    for monomial, amount in key[1]:
        (source, is_log), power = monomial[0]
        if all(factor[0] in kept for factor, _ in monomial):
            kept_tilt.append((monomial, amount))
        elif len(monomial) > 1 or power not in ((1,) if is_log else (1, 2)):
            raise Unsupported("the expectation of this exponential can't be evaluated")
        else:
            moment = moments.setdefault(source, _Moment())
            field = "power" if is_log else "linear" if power == 1 else "quadratic"
            setattr(moment, field, getattr(moment, field) + amount)
    for source, moment in moments.items():
        law, parameters = outcome.sources[source]
        if law != "normal" and not is_zero(moment.quadratic):
            raise Unsupported("the expectation of this exponential can't be evaluated")
        math.budget.spend(1 + (abs(int(moment.power)) if type(moment.power) is fmpq else 0))
        coefficient = coefficient * _with_logs(_LAWS[law], moment, parameters, math)
    return (tuple(item for item in key[0] if item[0][0] in kept), tuple(kept_tilt)), coefficient


def _with_logs(law: Callable[..., Scalar], moment: _Moment, parameters: tuple[Scalar, ...], math: Arithmetic) -> Scalar:
    """Each factor log x is a derivative by the power of x."""
    levels = range(FIRST_LEVEL, FIRST_LEVEL + moment.logs)
    for level in levels:
        moment.power = Dual(level, moment.power, {0: ONE})
    result = law(math, moment, *parameters)
    for level in reversed(levels):
        result = split(result, level)[1].get(0, ZERO)
    return result


def _whole(power: Scalar) -> int:
    if type(power) is not fmpq or power.q != 1 or power < 0:
        raise Unsupported("this moment can't be evaluated")
    return int(power)


def _normal(math: Arithmetic, moment: _Moment, variance: Scalar) -> Scalar:
    narrowing = 1 - 2 * moment.quadratic * variance
    if math.sign(narrowing) <= 0:
        raise Undefined("an expectation is infinite")
    variance = math.divide(variance, narrowing)
    mean = moment.linear * variance
    ends, mass = [], ONE
    for end, side in zip(moment.interval or (None, None), (1, -1), strict=True):
        if end is not None:
            z = (end - mean) * math.power(2 * variance, -HALF)
            mass = mass - (1 + side * math.apply("erf", z)) * HALF
            ends.append((end, side * math.apply("exp", -(z * z)) * math.power(2 * math.pi() * variance, -HALF)))
    before, current = ZERO, mass
    for k in range(_whole(moment.power)):
        boundary = sum((math.integer_power(end, k) * density for end, density in ends), ZERO)
        before, current = current, mean * current + variance * (k * before + boundary)
    return current * math.power(narrowing, -HALF) * math.apply("exp", mean * moment.linear * HALF)


def _rising(math: Arithmetic, start: Scalar, count: Scalar) -> Scalar:
    """Γ(start + count) / Γ(start)."""
    if math.sign(start + count) <= 0:
        raise Undefined("an expectation is infinite")
    if type(count) is not fmpq or count.q != 1:
        return math.apply("gamma", start + count) * math.apply("rgamma", start)
    result = ONE
    for k in range(min(int(count), 0), max(int(count), 0)):
        result = result * (start + k)
    return result if count >= 0 else math.reciprocal(result)


def _gamma(math: Arithmetic, moment: _Moment, shape: Scalar) -> Scalar:
    rate, order = 1 - moment.linear, shape + moment.power
    if math.sign(rate) <= 0:
        raise Undefined("an expectation is infinite")
    result = _rising(math, shape, moment.power) * math.power(rate, -order)
    if moment.interval is None:
        return result
    tails = [
        ZERO if end is None else finite(ball(end * rate).gamma_upper(ball(order), regularized=1))
        for end in moment.interval
    ]
    return result * (tails[0] - tails[1])


def _beta(math: Arithmetic, moment: _Moment, alpha: Scalar, beta: Scalar) -> Scalar:
    if moment.interval is None and is_zero(moment.linear):
        return math.divide(_rising(math, alpha, moment.power), _rising(math, alpha + beta, moment.power))
    if not (is_zero(alpha - 1) and is_zero(beta - 1)):
        raise Unsupported("this moment of a beta law can't be evaluated")
    count, total = _whole(moment.power), ZERO
    for end, side in zip(moment.interval or (ZERO, ONE), (-1, 1), strict=True):
        if is_zero(moment.linear):
            antiderivative = math.integer_power(end, count + 1) * fmpq(1, count + 1)
        else:
            antiderivative, growth = ZERO, math.apply("exp", moment.linear * end)
            for k in range(count + 1):
                antiderivative = math.divide(math.integer_power(end, k) * growth - k * antiderivative, moment.linear)
        total = total + side * antiderivative
    return total


def _poisson(math: Arithmetic, moment: _Moment, rate: Scalar) -> Scalar:
    count, tilted = _whole(moment.power), rate * math.apply("exp", moment.linear)

    def below(end: Scalar | None) -> Scalar:
        if end is None:
            math.budget.spend(count * count)
            raw = [ONE]
            for k in range(count):
                raw.append(tilted * sum(comb(k, j) * raw[j] for j in range(k + 1)))
            return raw[count] * math.apply("exp", tilted - rate)
        math.budget.spend(int(end + HALF))
        total, mass = ZERO, math.apply("exp", -rate)
        for k in range(int(end + HALF)):
            total, mass = total + k**count * mass, mass * tilted * fmpq(1, k + 1)
        return total

    low, high = moment.interval or (-HALF, None)
    return below(high) - below(low)


_LAWS: dict[str, Callable[..., Scalar]] = {"normal": _normal, "gamma": _gamma, "beta": _beta, "poisson": _poisson}
