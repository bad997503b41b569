"""The relations between named laws: conjugate pairs, mixtures, sums, and quadratic forms in normal variables."""

from collections.abc import Iterator
from dataclasses import replace

from symsml.checking.laws.models import Model, sources
from symsml.checking.laws.normals import Observation
from symsml.terms import MINUS_ONE, ONE, Distributed, Entry, Fold, ForAll, Mul, Pow, Symbol, Term
from symsml.terms.abbreviations import array, delta, entry, inner, ones
from symsml.terms.build import add, divide, inverse, matmul, meaning, mul, power, sqrt, subtract, transpose
from symsml.terms.drawn import SAMPLE_OF, Drawn, in_general_form, total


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
    """The law of a variable given nothing, or given one draw or a sample from a law to which its own is conjugate."""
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
    is_sample = likelihood.law.startswith(SAMPLE_OF)
    member = replace(likelihood, law=likelihood.law.removeprefix(SAMPLE_OF))
    updated = _updated(prior, in_general_form(member), seen, is_sample)
    return replace(prior, parameters=updated) if updated else None


def _updated(prior: Drawn, likelihood: Drawn, seen: Term, is_sample: bool) -> tuple[Term, ...] | None:
    """The parameters after one draw, or after a sample whose members are the entries of `seen`."""
    a, b, variable = prior.parameters[0], prior.parameters[-1], prior.value
    count, whole = (seen.shape.rows, total(seen)) if is_sample else (ONE, seen)
    *known, last = likelihood.parameters
    if is_sample and (prior.law, likelihood.law) == ("normal", "normal") and known == [variable] and not last.random:
        spread = power(add(power(b, -1), divide(count, last)), -1)
        return mul(spread, add(divide(a, b), divide(whole, last))), spread
    if any(each.random for each in known):
        return None
    factor, inverse_factor = _coefficient(last, variable, 1), _coefficient(last, variable, -1)
    match prior.law, likelihood.law:
        case "beta", "binomial" if last == variable:
            return add(a, whole), add(b, subtract(mul(count, known[0]), whole))
        case "gamma", "poisson" if factor:
            return add(a, whole), add(b, mul(count, factor))
        case "gamma", "gamma" if factor:
            return add(a, mul(count, known[0])), add(b, mul(factor, whole))
        case ("gamma" | "inverse_gamma", "normal") if is_sample or seen.shape.is_scalar:
            scale = inverse_factor if prior.law == "gamma" else factor
            gaps = subtract(seen, mul(known[0], ones(seen.shape)) if is_sample else known[0])
            squares = inner(gaps, gaps) if is_sample else power(gaps, 2)
            return (add(a, divide(count, 2)), add(b, divide(squares, mul(2, scale)))) if scale else None
        case "beta", "trials" | "failures" if last == variable:
            return add(a, 1), add(b, subtract(seen, 1) if likelihood.law == "trials" else seen)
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
    if isinstance(value, Entry) and (laws[0].law, laws[0].value, laws[0].given) == ("dirichlet", value.array, ()):
        (weights,) = laws[0].parameters
        own = entry(weights, value.row)
        yield from [] if own.random else [Drawn(value, "beta", (own, subtract(total(weights), own)))]
    elif len({each.name for each in variables}) == 1 and model.sample(variables[0]):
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
    for normal, spread in (laws, laws[::-1]) if len(laws) == 2 else ():
        if (normal.law, spread.law) == ("normal", "gamma") and normal.value.shape.is_scalar:
            (mean, variance), (shape, rate) = normal.parameters, spread.parameters
            width = sqrt(divide(mul(variance, rate, spread.value), shape))
            yield Drawn(divide(subtract(normal.value, mean), width), "student", (mul(2, shape),))
    if any(law.law != first.law for law in laws):
        return
    if first.law == "normal":
        degrees = add(*[law.value.shape.rows for law in laws])
        yield Drawn(add(*map(_standard_square, laws)), "chi_squared", (degrees,))
    elif first.law in ("poisson", "gamma", "binomial", "wishart") and len({law.parameters[1:] for law in laws}) == 1:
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
            gap = subtract(law.value, law.parameters[0])
            if not gap.shape.is_scalar:
                scatter = Fold("sum", index, ONE, upper, matmul(gap, transpose(gap)))
                yield Drawn(scatter, "wishart", (upper, law.parameters[1]))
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
