"""Means and probabilities under named laws, as integrals against a density or sums against a mass function.

The body must depend on scalar variables whose laws have constant parameters. Several variables must be independent,
and the body must then grow no faster than a polynomial, so that the order of integration does not matter.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import TypeVar, cast

from symsml.errors import Undecided
from symsml.provers.analysis.cases import Case
from symsml.provers.analysis.intervals import HALF, MINUS_INFINITY, unused
from symsml.terms import (
    INFINITY,
    LAWS,
    ONE,
    PI,
    ZERO,
    Add,
    Apply,
    At,
    Binder,
    Cases,
    Derivative,
    Distributed,
    Entry,
    Expectation,
    Fold,
    ForAll,
    Independent,
    Integral,
    Mul,
    Named,
    Node,
    Number,
    Pow,
    Sample,
    Statement,
    Symbol,
    Term,
    substitute,
)
from symsml.terms.abbreviations import binomial, entry, factorial
from symsml.terms.build import add, compare, conjuncts, divide, mul, negate, power, sqrt, subtract, term
from symsml.terms.conditions import conditions
from symsml.terms.functions import exp

N = TypeVar("N", bound=Node)
_MOST_VARIABLES = 3
# From a variable t and the parameters: the limits of t, its weight, and the random variable's value at t.
Density = tuple[Term, Term, Term, Term]


def _gamma(t: Term, shape: Term, rate: Term) -> Density:
    weight = mul(power(rate, shape), power(t, subtract(shape, 1)), exp(negate(mul(rate, t))))
    return ZERO, INFINITY, divide(weight, Apply("gamma", shape)), t


def _beta(t: Term, a: Term, b: Term) -> Density:
    weight = mul(Apply("gamma", add(a, b)), power(t, subtract(a, 1)), power(subtract(1, t), subtract(b, 1)))
    return ZERO, ONE, divide(weight, mul(Apply("gamma", a), Apply("gamma", b))), t


def _normal(t: Term, mean: Term, variance: Term) -> Density:
    weight = divide(exp(mul(Fraction(-1, 2), power(t, 2))), sqrt(mul(2, PI)))
    return MINUS_INFINITY, INFINITY, weight, add(mean, mul(sqrt(variance), t))


def _laplace(t: Term, centre: Term, scale: Term) -> Density:
    return MINUS_INFINITY, INFINITY, mul(HALF, exp(negate(Apply("abs", t)))), add(centre, mul(scale, t))


def _binomial(t: Term, n: Term, p: Term) -> Density:
    return ZERO, n, mul(binomial(n, t), power(p, t), power(subtract(1, p), subtract(n, t))), t


_DENSITIES: dict[str, Callable[..., Density]] = {
    "normal": _normal,
    "uniform": lambda t, low, high: (low, high, power(subtract(high, low), -1), t),
    "exponential": lambda t, rate: (ZERO, INFINITY, mul(rate, exp(negate(mul(rate, t)))), t),
    "gamma": _gamma,
    "chi_squared": lambda t, degrees: _gamma(t, mul(HALF, degrees), term(HALF)),
    "beta": _beta,
    "laplace": _laplace,
    "bernoulli": lambda t, p: _binomial(t, ONE, p),
    "binomial": _binomial,
    "poisson": lambda t, rate: (ZERO, INFINITY, divide(mul(exp(negate(rate)), power(rate, t)), factorial(t)), t),
}


def as_integral(case: Case, node: Expectation) -> Term:
    """The same value without randomness."""
    variables = list(dict.fromkeys(_variables(node.body)))
    if not 0 < len(variables) <= _MOST_VARIABLES or not node.shape.is_scalar:
        raise Undecided("no rule takes this mean")
    if len(variables) > 1 and not (_are_independent(case, variables) and _is_tame(node.body)):
        raise Undecided("a mean over several variables needs independence and polynomial growth")
    result = node.body
    for variable in variables:
        law = _marginal(case, variable) if isinstance(variable, Entry) else _law(case, variable)
        t = unused(case, Symbol("t", integer=LAWS[law.law].integer), result)
        lower, upper, weight, value = _DENSITIES[law.law](t, *law.parameters)
        if law.law in ("bernoulli", "binomial") and not _counts_everywhere(case, law.parameters[-1], node.body):
            raise Undecided("a mean ignores the values that have no probability")
        body = mul(_replaced(result, variable, value), weight)
        result = Fold("sum", t, lower, upper, body) if t.integer else Integral(t, lower, upper, body)
    return result


def _counts_everywhere(case: Case, p: Term, body: Term) -> bool:
    """Whether every value has a positive probability, or the body is defined at those that have none."""
    return (
        _is_tame(body)
        or case.is_plain(compare(mul(p, subtract(1, p)), ">", 0))
        or all(map(case.is_plain, conditions(body)))
    )


def _variables(node: Node) -> Iterator[Symbol | Entry]:
    if isinstance(node, Entry) and isinstance(node.array, Symbol) and node.array.is_random:
        if node.row.random or not node.array.shape.is_column or any(index.random for index in node.array.indices):
            raise Undecided("no rule takes this mean")
        yield node
    elif isinstance(node, Symbol) and node.is_random:
        if not node.shape.is_scalar or any(index.random for index in node.indices):
            raise Undecided("no rule takes this mean")
        yield node
    elif node.random:
        if isinstance(node, Binder | Expectation | At | Derivative):
            raise Undecided("no rule takes this mean")
        for child in [node.meaning] if isinstance(node, Named) else node.children:
            yield from _variables(child)


def _replaced(node: N, variable: Term, value: Term) -> N:
    """Means inside are constants, and are left as they are."""

    def visit(part: Node) -> Node:
        if part == variable or not part.random:
            return value if part == variable else part
        return visit(part.meaning) if isinstance(part, Named) else part.map(visit)

    return cast(N, visit(node))


def _is_tame(node: Node) -> bool:
    """Whether it is defined everywhere, and bounded by a polynomial."""
    match node:
        case _ if not node.random:
            return True
        case Named(meaning=meaning):
            return _is_tame(meaning)
        case Pow(base, Number(exponent)):
            return exponent >= 0 and exponent.denominator == 1 and _is_tame(base)
        case Add() | Mul() | Cases() | Symbol() | Statement() | Apply("abs" | "sign"):
            return all(map(_is_tame, node.children))
    return False


def _covers(case: Case, lower: Term | None, upper: Term | None, place: Term) -> bool:
    return all(case.is_plain(compare(a, "≤", b)) for a, b in ((lower, place), (place, upper)) if a and b)


def _law(case: Case, variable: Symbol) -> Distributed:
    for hypothesis in case.prover.hypotheses:
        if isinstance(hypothesis, ForAll) and len(variable.indices) == 1:
            if not _covers(case, hypothesis.lower, hypothesis.upper, variable.indices[0]):
                continue
            hypothesis = substitute(hypothesis.body, {hypothesis.index: variable.indices[0]})
        for law in conjuncts(hypothesis):
            if isinstance(law, Distributed) and law.variable == variable and not any(p.random for p in law.parameters):
                return law
    raise Undecided(f"{variable.name} has no named law")


def _marginal(case: Case, variable: Entry) -> Distributed:
    """The law of one entry of a normal vector."""
    assert isinstance(variable.array, Symbol)
    law, i = _law(case, variable.array), variable.row
    if law.law != "normal" or law.parameters[1].shape.is_scalar:
        raise Undecided("no rule takes this mean")
    return replace(law, parameters=(entry(law.parameters[0], i), Entry(law.parameters[1], i, i)))


def _are_independent(case: Case, parts: list[Symbol | Entry]) -> bool:
    variables = [part for part in parts if isinstance(part, Symbol)]
    if len(variables) < len(parts):
        return False
    for hypothesis in [part for whole in case.prover.hypotheses for part in conjuncts(whole)]:
        match hypothesis:
            case Independent(groups):
                homes = {next((k for k, group in enumerate(groups) if v in group), None) for v in variables}
                if None not in homes and len(homes) == len(variables):
                    return True
            case Sample(_, lower, upper, members) if all(v.name in [m.name for m in members] for v in variables):
                places = {v.indices[0].value for v in variables if isinstance(v.indices[0], Number)}
                if len(places) == len(variables) and all(_covers(case, lower, upper, term(p)) for p in places):
                    return True
    return False
