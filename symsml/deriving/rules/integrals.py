"""The lines between an integral and its value, which the provers know."""

from collections.abc import Callable
from dataclasses import replace

from symsml.deriving.forms.arithmetic import factors_of, minus, negative, over, plus, raised, terms_of, times
from symsml.deriving.forms.parts import DENSITY, shows, tidy
from symsml.deriving.forms.printing import length
from symsml.deriving.forms.products import apart, has_form
from symsml.deriving.rewriting.facts import Facts
from symsml.deriving.rewriting.moves import Move, exhausted, last
from symsml.deriving.rules.brackets import expanded
from symsml.deriving.rules.finishing import finished
from symsml.deriving.rules.functions import argument_of, merge_powers
from symsml.deriving.rules.laws import normal_density
from symsml.terms import INFINITY, ONE, ZERO, Apply, Cases, Derivative, Integral, Named, Pow, Term, substitute
from symsml.terms.build import fresh_name
from symsml.terms.functions import gamma

_BETWEEN = "[#]_{#=#}^{#}"


def evaluated(integral: Integral, value: Term, closed: Callable[[Term], Term | None], facts: Facts) -> list[Move]:
    """The lines from an integral to its known value. `closed` gives the closed form of any other integral."""
    if (integral.lower, integral.upper) == (negative(INFINITY), INFINITY) and (
        lines := _gaussian(integral, value, facts)
    ):
        return lines
    lines = exhausted(integral, (merge_powers,), facts)
    merged = last(integral, lines)
    assert isinstance(merged, Integral)
    point, limits = merged.variable, (merged.lower, merged.upper)
    if euler := _euler(merged):
        if length(value) < length(euler.term):
            return [*lines, euler, Move(value, r"$\Gamma(t + 1) = t \Gamma(t)$")]
        return [*lines, euler]
    if (primitive := _antiderivative(merged, closed, facts)) is None:
        return [*lines, Move(value, "integrate")]
    has_parts = shows(merged.body, Apply) and sum(point.name in factor.free for factor in factors_of(merged.body)) > 1
    between = Named(_BETWEEN, (primitive, point, *limits), value)
    return [
        *lines,
        Move(between, "integrate by parts" if has_parts else "an antiderivative"),
        Move(value, "put in the limits"),
    ]


def _antiderivative(integral: Integral, closed: Callable[[Term], Term | None], facts: Facts) -> Term | None:
    """The integral up to a point, without its constant."""
    point = integral.variable
    end = replace(point, name=fresh_name(point.name, integral.body.free))
    start = integral.lower if INFINITY not in integral.lower.walk() else ZERO
    partial = closed(replace(integral, lower=start, upper=end))
    if (
        partial is None
        or shows(partial, Integral, Cases)
        or _functions(partial) - _functions(integral) - {"exp", "log", "sin", "cos"}
    ):
        return None
    wide = expanded(tidy(substitute(partial, {end: point})))
    moving = [
        piece for piece in terms_of(last(wide, exhausted(wide, (merge_powers,), facts))) if point.name in piece.free
    ]
    return plus(*moving) if moving else None


def _functions(term: Term) -> set[str]:
    return {part.function for part in term.walk() if isinstance(part, Apply)}


def _euler(integral: Integral) -> Move | None:
    """A Beta or Gamma integral with a power that is not a number."""
    point, outside = integral.variable, [times(apart(integral.body).number)]
    exponents: dict[str, Term] = {}
    for factor in factors_of(integral.body):
        base, exponent = (factor.base, factor.exponent) if isinstance(factor, Pow) else (factor, ONE)
        decay = argument_of("exp", factor)
        if point.name not in factor.free:
            outside.append(factor)
        elif decay is not None and point.name not in (rate := over(negative(decay), point)).free:
            exponents["rate"] = rate
        elif base in (point, minus(1, point)) and point.name not in exponent.free:
            exponents["first" if base == point else "second"] = plus(exponent, 1)
        else:
            return None
    first, second = exponents.get("first", ONE), exponents.get("second", ONE)
    if not (first.free or second.free) or integral.lower != ZERO:
        return None
    if integral.upper == ONE and "rate" not in exponents:
        return Move(times(*outside, gamma(first), over(gamma(second), gamma(plus(first, second)))), "the Beta integral")
    if integral.upper == INFINITY and exponents.keys() == {"first", "rate"}:
        return Move(times(*outside, over(gamma(first), raised(exponents["rate"], first))), "the Gamma integral")
    return None


def _gaussian(integral: Integral, value: Term, facts: Facts) -> list[Move]:
    """The exponential of a quadratic is a multiple of a normal density."""
    point = integral.variable
    moving = [factor for factor in factors_of(integral.body) if point.name in factor.free]
    if not all(has_form(factor, DENSITY) or argument_of("exp", factor) for factor in moving):
        return []
    slope = facts.normal(Derivative(Apply("log", times(*moving)), point))
    bend = slope and facts.normal(Derivative(slope, point))
    if slope is None or bend is None or point.name in bend.free or not facts.has_sign(bend, "<"):
        return []
    spread = finished(over(-1, bend), facts)
    centre = finished(times(spread, tidy(substitute(slope, {point: ZERO}))), facts)
    density = replace(integral, body=normal_density(point, centre, spread))
    return [
        Move(times(value, density), "complete the square in the exponent"),
        Move(value, "a density integrates to 1"),
    ]
