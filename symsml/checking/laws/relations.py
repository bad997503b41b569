"""The relations between named laws: conjugate pairs, mixtures, sums, and quadratic forms in normal variables."""

from collections.abc import Iterator
from dataclasses import replace

from symsml.checking.laws.models import Model, sources
from symsml.checking.laws.normals import Observation
from symsml.terms import MINUS_ONE, ONE, Distributed, Fold, ForAll, Mul, Pow, Symbol, Term
from symsml.terms.abbreviations import array, delta
from symsml.terms.build import add, divide, inverse, matmul, meaning, mul, power, subtract, transpose
from symsml.terms.drawn import Drawn, in_general_form


def _coefficient(value: Term, variable: Term, exponent: int) -> Term | None:
    """The constant c, if the value is written as c times this power of the variable."""
    value = meaning(value)
    parts = value.factors if isinstance(value, Mul) else (value,)
    wanted = power(variable, exponent)
    if [part for part in parts if part.random] == [wanted]:
        return mul(*[part for part in parts if not part.random])
    if isinstance(value, Pow) and value.exponent == MINUS_ONE and exponent == -1:
        inner = _coefficient(value.base, variable, 1)
        return inner and power(inner, -1)
    return None


def posterior(model: Model, variable: Term, observations: list[Observation]) -> Drawn | None:
    """The law of a variable given nothing, or given one draw from a law to which its own is conjugate."""
    prior = model.laws.get(variable) if isinstance(variable, Symbol) and model.is_plain else None
    if prior is None or prior.given or observations[1:]:
        return None
    if not observations:
        return prior
    ((observed, seen),) = observations
    likelihood = model.laws.get(observed) if isinstance(observed, Symbol) else None
    if likelihood is None or likelihood.given != (variable,):
        return None
    prior = in_general_form(prior)
    updated = _updated(prior, in_general_form(likelihood), seen)
    return replace(prior, parameters=updated) if updated else None


def _updated(prior: Drawn, likelihood: Drawn, seen: Term) -> tuple[Term, ...] | None:
    a, b, variable = prior.parameters[0], prior.parameters[-1], prior.value
    *known, last = likelihood.parameters
    if any(each.random for each in known):
        return None
    factor, inverse_factor = _coefficient(last, variable, 1), _coefficient(last, variable, -1)
    match prior.law, likelihood.law:
        case "beta", "binomial" if last == variable:
            return add(a, seen), add(b, subtract(known[0], seen))
        case "gamma", "poisson" if factor:
            return add(a, seen), add(b, factor)
        case "gamma", "gamma" if factor:
            return add(a, known[0]), add(b, mul(factor, seen))
        case ("gamma" | "inverse_gamma", "normal") if seen.shape.is_scalar:
            scale = inverse_factor if prior.law == "gamma" else factor
            squares = power(subtract(seen, known[0]), 2)
            return (add(a, divide(1, 2)), add(b, divide(squares, mul(2, scale)))) if scale else None
        case "dirichlet", "multinomial" if last == variable:
            return (add(a, seen),)
        case "dirichlet", "categorical" if last == variable:
            return (add(a, array(a.shape, lambda i, _: delta(i, seen), seen) if seen.shape.is_scalar else seen),)
    return None


def known_laws(model: Model, value: Term) -> Iterator[Drawn]:
    """Terms in the random symbols of the value whose laws follow from the givens."""
    variables = sources(value)
    laws = [in_general_form(law) for law in map(model.law, variables) if law]
    if not model.is_plain or not laws or len(laws) < len(variables):
        return
    if len({each.name for each in variables}) == 1 and model.sample(variables[0]):
        yield from _of_sample(model, variables[0])
    elif all(law.value == each and not law.given for law, each in zip(laws, variables, strict=True)):
        yield from _of_independent(laws) if model.are_independent(variables) else ()
    elif len(laws) == 1 and laws[0].value == variables[0] and len(laws[0].given) == 1:
        yield from _mixed(model, laws[0])


def _standard_square(law: Drawn) -> Term:
    gap, spread = subtract(law.value, law.parameters[0]), law.parameters[1]
    return divide(power(gap, 2), spread) if gap.shape.is_scalar else matmul(transpose(gap), inverse(spread), gap)


def _of_independent(laws: list[Drawn]) -> Iterator[Drawn]:
    first = laws[0]
    if not laws[1:]:
        yield first
        reciprocal = {"gamma": "inverse_gamma", "inverse_gamma": "gamma"}.get(first.law)
        yield from [Drawn(power(first.value, -1), reciprocal, first.parameters)] if reciprocal else []
    if any(law.law != first.law for law in laws):
        return
    if first.law == "normal":
        degrees = add(*[law.value.shape.rows for law in laws])
        yield Drawn(add(*map(_standard_square, laws)), "chi_squared", (degrees,))
    elif first.law in ("poisson", "gamma", "binomial") and len({law.parameters[1:] for law in laws}) == 1:
        counts = add(*[law.parameters[0] for law in laws])
        whole = add(*[law.value for law in laws])
        yield Drawn(whole, first.law, (counts, *first.parameters[1:]))
        if first.law == "gamma" and len(laws) == 2:
            for one, other in (laws, laws[::-1]):
                yield Drawn(divide(one.value, whole), "beta", (one.parameters[0], other.parameters[0]))


def _of_sample(model: Model, member: Symbol) -> Iterator[Drawn]:
    sample = model.sample(member)
    for stated in model.hypotheses:
        if not (sample and isinstance(stated, ForAll) and isinstance(body := stated.body, Distributed)):
            continue
        index, lower, upper = stated.index, stated.lower, stated.upper
        is_whole = (lower, upper) == (sample.lower, sample.upper) and body.variable.indices == (index,)
        if body.variable.name != member.name or not is_whole or lower != ONE or upper is None:
            continue
        law = in_general_form(Drawn(body.variable, body.law, body.parameters))
        if any(index.name in each.free for each in law.parameters):
            continue
        whole = Fold("sum", index, ONE, upper, law.value)
        if law.law in ("poisson", "gamma", "binomial"):
            yield Drawn(whole, law.law, (mul(upper, law.parameters[0]), *law.parameters[1:]))
        elif law.law == "normal":
            centred = replace(law, parameters=(divide(whole, upper), law.parameters[1]))
            for each, count in ((centred, subtract(upper, 1)), (law, upper)):
                squares = Fold("sum", index, ONE, upper, _standard_square(each))
                yield Drawn(squares, "chi_squared", (mul(count, law.value.shape.rows),))


def _mixed(model: Model, law: Drawn) -> Iterator[Drawn]:
    """The marginal law of a variable whose last parameter is drawn."""
    prior = posterior(model, law.given[0], [])
    *known, last = law.parameters
    if prior is None or any(each.random for each in known):
        return
    prior = in_general_form(prior)
    a, b = prior.parameters[0], prior.parameters[-1]
    if law.law == "normal" and prior.law in ("gamma", "inverse_gamma") and last.shape.is_scalar:
        if scale := _coefficient(last, prior.value, -1 if prior.law == "gamma" else 1):
            width = power(divide(mul(scale, b), a), divide(1, 2))
            yield Drawn(divide(subtract(law.value, known[0]), width), "student", (mul(2, a),))
    elif (law.law, prior.law, law.parameters[0]) == ("binomial", "beta", ONE) and last == prior.value:
        yield Drawn(law.value, "bernoulli", (divide(a, add(a, b)),))
