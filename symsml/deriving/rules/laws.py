"""A mean under a named law, as an integral or a sum against its density."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from symsml.deriving.forms.arithmetic import chain, inverted, minus, negative, over, plus, raised, times, transposed
from symsml.deriving.forms.parts import DENSITY, subterms, swapped, tidy
from symsml.deriving.forms.printing import printed
from symsml.deriving.rewriting.facts import Facts
from symsml.deriving.rewriting.moves import Move
from symsml.deriving.rules.functions import HALF, exp
from symsml.deriving.rules.moments import averaged
from symsml.terms import (
    INFINITY,
    LAWS,
    ONE,
    PI,
    ZERO,
    Apply,
    Det,
    Distributed,
    Fold,
    Integral,
    Named,
    Symbol,
    Term,
)
from symsml.terms.abbreviations import binomial, factorial
from symsml.terms.functions import gamma


class _Density(NamedTuple):
    """Each takes the law's parameters, and `at` takes the point before them."""

    at: Callable[..., Term]
    limits: Callable[..., tuple[Term, Term]]


def normal_density(x: Term, mean: Term, spread: Term) -> Term:
    offset = minus(x, mean)
    bell = exp(chain(times(-HALF), transposed(offset), inverted(spread), offset))
    scale = times(2, PI, spread) if x.shape.is_scalar else times(raised(times(2, PI), x.shape.rows), Det(spread))
    return Named(DENSITY, (x, mean, spread), over(bell, raised(scale, HALF)))


def _gamma(x: Term, shape: Term, rate: Term) -> Term:
    return times(over(raised(rate, shape), gamma(shape)), raised(x, minus(shape, 1)), exp(times(-1, rate, x)))


def _beta(x: Term, a: Term, b: Term) -> Term:
    scale = over(gamma(plus(a, b)), times(gamma(a), gamma(b)))
    return times(scale, raised(x, minus(a, 1)), raised(minus(1, x), minus(b, 1)))


def _binomial(k: Term, n: Term, p: Term) -> Term:
    return times(binomial(n, k), raised(p, k), raised(minus(1, p), minus(n, k)))


def _laplace(x: Term, centre: Term, scale: Term) -> Term:
    return over(exp(negative(over(Apply("abs", minus(x, centre)), scale))), times(2, scale))


def _line(*_: Term) -> tuple[Term, Term]:
    return negative(INFINITY), INFINITY


def _half_line(*_: Term) -> tuple[Term, Term]:
    return ZERO, INFINITY


DENSITIES = {
    "normal": _Density(normal_density, _line),
    "uniform": _Density(lambda x, a, b: over(1, minus(b, a)), lambda a, b: (a, b)),
    "exponential": _Density(lambda x, rate: times(rate, exp(times(-1, rate, x))), _half_line),
    "gamma": _Density(_gamma, _half_line),
    "chi_squared": _Density(lambda x, k: _gamma(x, times(HALF, k), times(HALF)), _half_line),
    "beta": _Density(_beta, lambda *_: (ZERO, ONE)),
    "laplace": _Density(_laplace, _line),
    "bernoulli": _Density(lambda k, p: times(raised(p, k), raised(minus(1, p), minus(1, k))), lambda _: (ZERO, ONE)),
    "binomial": _Density(_binomial, lambda n, p: (ZERO, n)),
    "poisson": _Density(lambda k, rate: over(times(raised(rate, k), exp(negative(rate))), factorial(k)), _half_line),
}


def density(law: Distributed, point: Term) -> Term:
    return DENSITIES[law.law].at(point, *map(tidy, law.parameters))


def against_density(term: Term, facts: Facts) -> Iterator[Move]:
    """For the mean of a function of one scalar that has a law."""
    body = averaged(term)
    sources = {part for part in subterms(body) if isinstance(part, Symbol) and part.random} if body else set()
    law = facts.law_of(next(iter(sources))) if len(sources) == 1 else None
    if body is None or law is None or not law.variable.shape.is_scalar or not body.shape.is_scalar:
        return

    def at(point: Term) -> Term:
        return tidy(swapped(body, law.variable, point))

    if law.law == "bernoulli":
        (chance,) = law.parameters
        yield Move(plus(times(chance, at(ONE)), times(minus(1, chance), at(ZERO))), "weigh the two outcomes")
        return
    is_discrete = LAWS[law.law].integer
    taken = term.free.union(*[hypothesis.free for hypothesis in facts.hypotheses])
    name = next((name for name in ("kjm" if is_discrete else "xuvsz") if name not in taken), None)
    if name is None:
        return
    point = Symbol(name, integer=is_discrete)
    weighted, limits = times(at(point), density(law, point)), DENSITIES[law.law].limits(*law.parameters)
    if is_discrete:
        yield Move(Fold("sum", point, *limits, weighted), "sum over the outcomes, each with its probability")
    else:
        yield Move(Integral(point, *limits, weighted), "integrate against the density")


def summed_up(total: Fold, mean: Term, value: Term, facts: Facts) -> list[Move]:
    """The lines from a sum over the outcomes to its value. For the plain mean, the sum is shifted onto itself."""
    body = averaged(mean)
    law = facts.law_of(body) if body is not None else None
    if law is None:
        is_poisson = total.upper == INFINITY
        return [Move(value, "the series of the exponential" if is_poisson else "the binomial theorem")]
    parameters = (minus(law.parameters[0], 1), law.parameters[1]) if law.law == "binomial" else law.parameters
    row = DENSITIES[law.law]
    shifted = Fold("sum", total.index, *row.limits(*parameters), row.at(total.index, *parameters))
    name = printed(total.index)
    reason = f"cancel ${name}$ against ${name}!$, and shift the index by one"
    return [Move(times(value, shifted), reason), Move(value, "the probabilities sum to 1")]
