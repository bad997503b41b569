"""That a term has a named law, perhaps given others; and the moments of the named laws."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from symsml.terms.abbreviations import array, delta, entry, zeros
from symsml.terms.base import Node, Shape, Statement, Term
from symsml.terms.build import add, compare, divide, fresh_index, mul, power, subtract
from symsml.terms.laws import LAWS
from symsml.terms.operators import Expectation, Fold
from symsml.terms.scalars import ONE, ZERO, Named, Symbol
from symsml.terms.statements import ForAll


class Drawn(Statement):
    """`value` has a law of `LAWS` or `FURTHER_LAWS`, given the values of `given`, which the parameters may mention."""

    value: Term
    law: str
    parameters: tuple[Term, ...]
    given: tuple[Term, ...] = ()


class Moment(NamedTuple):
    """It is finite where `needs` hold."""

    value: Term
    needs: tuple[Statement, ...] = ()


class FurtherLaw(NamedTuple):
    """A law that is known only by its moments and its relations to others. `valid` takes the parameters."""

    latex: str
    arity: int
    valid: Callable[..., list[Statement]]


def may_be_deviation(spread: Term) -> bool:
    """Some authors write N(μ, σ) for the law whose variance is σ²."""
    return isinstance(spread, Symbol) and spread.shape.is_scalar and spread.name.startswith(r"\sigma")


def is_conditional(node: Node) -> bool:
    """Whether it has a mean or a variance that is given a variable or an event."""
    return Expectation in node.kinds and any(
        each.given if isinstance(each, Expectation) else isinstance(each, Named) and r"\mid" in each.form
        for each in node.walk()
    )


def total(vector: Term) -> Term:
    index = fresh_index(vector)
    return Fold("sum", index, ONE, vector.shape.rows, entry(vector, index))


def _positive(*values: Term) -> list[Statement]:
    return [compare(value, ">", 0) for value in values]


def _positive_entries(vector: Term) -> list[Statement]:
    index = fresh_index(vector)
    return [ForAll(index, ONE, vector.shape.rows, compare(entry(vector, index), ">", 0))]


def _on_simplex(vector: Term) -> list[Statement]:
    index = fresh_index(vector)
    return [
        ForAll(index, ONE, vector.shape.rows, compare(entry(vector, index), "≥", 0)),
        compare(total(vector), "=", 1),
    ]


def _is_chance(p: Term) -> list[Statement]:
    return [compare(p, ">", 0), compare(p, "≤", 1)]


def _valid_wishart(degrees: Term, scale: Term) -> list[Statement]:
    return [compare(degrees, ">", subtract(scale.shape.rows, 1)), compare(scale, "≻", zeros(scale.shape))]


# Before the name of a law of scalars, it makes that of a vector whose entries are independent draws.
SAMPLE_OF = "sample of "
# A geometric variable counts the trials up to the first success, or the failures before it. Reading settles which.
FURTHER_LAWS = {
    **dict.fromkeys(("geometric", "trials", "failures"), FurtherLaw(r"\mathrm{Geometric}", 1, _is_chance)),
    "wishart": FurtherLaw(r"\mathcal{W}", 2, _valid_wishart),
    "student": FurtherLaw("t", 1, _positive),
    "inverse_gamma": FurtherLaw(r"\mathrm{InvGamma}", 2, _positive),
    "dirichlet": FurtherLaw(r"\mathrm{Dir}", 1, _positive_entries),
    "categorical": FurtherLaw(r"\mathrm{Cat}", 1, _on_simplex),
    "multinomial": FurtherLaw(r"\mathrm{Mult}", 2, lambda n, p: [compare(n, "≥", 1), *_on_simplex(p)]),
}


def row_of(law: str) -> FurtherLaw:
    law = law.removeprefix(SAMPLE_OF)
    known = LAWS.get(law)
    return FurtherLaw(known.latex, len(known.parameters), known.valid) if known else FURTHER_LAWS[law]


def _spread_on_simplex(weights: Term, whole: Term, scale: Term) -> Term:
    """`scale` times diag(p) − p pᵀ, where p is `weights` over `whole`."""

    def cell(i: Term, j: Term) -> Term:
        share = divide(entry(weights, i), whole)
        return mul(scale, share, subtract(delta(i, j), divide(entry(weights, j), whole)))

    return array(Shape(weights.shape.rows, weights.shape.rows), cell, weights, whole, scale)


def wishart_covariance(degrees: Term, scale: Term, first: tuple[Term, Term], second: tuple[Term, Term]) -> Term:
    """That of the entries at two places."""
    (i, j), (k, m) = first, second
    pairings = mul(entry(scale, i, k), entry(scale, j, m)), mul(entry(scale, i, m), entry(scale, j, k))
    return mul(degrees, add(*pairings))


def mean_and_variance(law: str, parameters: tuple[Term, ...]) -> tuple[Moment, Moment] | None:
    """None for the categorical law, whose values may be labels or vectors. A matrix has a variance in each entry."""
    a, b = parameters[0], parameters[-1]
    match law:
        case "student":
            return Moment(ZERO, (compare(a, ">", 1),)), Moment(divide(a, subtract(a, 2)), (compare(a, ">", 2),))
        case "inverse_gamma":
            mean = divide(b, subtract(a, 1))
            spread = divide(power(mean, 2), subtract(a, 2))
            return Moment(mean, (compare(a, ">", 1),)), Moment(spread, (compare(a, ">", 2),))
        case "normal":
            mean, spread = a, b
        case "uniform":
            mean, spread = divide(add(a, b), 2), divide(power(subtract(b, a), 2), 12)
        case "exponential":
            mean, spread = power(a, -1), power(a, -2)
        case "gamma":
            mean, spread = divide(a, b), divide(a, power(b, 2))
        case "chi_squared":
            mean, spread = a, mul(2, a)
        case "beta":
            mean, spread = divide(a, add(a, b)), divide(mul(a, b), mul(power(add(a, b), 2), add(a, b, 1)))
        case "laplace":
            mean, spread = a, mul(2, power(b, 2))
        case "bernoulli":
            mean, spread = a, mul(a, subtract(1, a))
        case "binomial":
            mean, spread = mul(a, b), mul(a, b, subtract(1, b))
        case "poisson":
            mean, spread = a, a
        case "trials" | "failures":
            mean, spread = divide(ONE if law == "trials" else subtract(1, a), a), divide(subtract(1, a), power(a, 2))
        case "wishart":
            mean, spread = mul(a, b), array(b.shape, lambda i, j: wishart_covariance(a, b, (i, j), (i, j)), a, b)
        case "dirichlet":
            mean, spread = divide(a, total(a)), _spread_on_simplex(a, total(a), power(add(total(a), 1), -1))
        case "multinomial":
            mean, spread = mul(a, b), _spread_on_simplex(b, ONE, a)
        case _:
            return None
    return Moment(mean), Moment(spread)


def in_general_form(drawn: Drawn) -> Drawn:
    """The same statement, with a law that is a special case of another written as that one."""
    first, half = drawn.parameters[0], divide(1, 2)
    general: dict[str, tuple[str, tuple[Term, ...]]] = {
        "exponential": ("gamma", (ONE, first)),
        "chi_squared": ("gamma", (mul(Fraction(1, 2), first), half)),
        "bernoulli": ("binomial", (ONE, first)),
    }
    if not drawn.value.shape.is_scalar:
        general["categorical"] = "multinomial", (ONE, first)
    return Drawn(drawn.value, *general[drawn.law], drawn.given) if drawn.law in general else drawn
