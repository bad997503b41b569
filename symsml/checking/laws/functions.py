"""The mean of a function of one variable, under a law that is known only by its closed forms."""

from typing import cast

from symsml.checking.laws.models import random_degree
from symsml.checking.laws.normals import replaced
from symsml.terms import ONE, Apply, Cases, Compare, Expectation, Fold, Statement, Term
from symsml.terms.abbreviations import entry, indicator
from symsml.terms.build import (
    add,
    compare,
    divide,
    fresh_index,
    inverse,
    matmul,
    meaning,
    mul,
    power,
    subtract,
    transpose,
)
from symsml.terms.conditions import is_integer
from symsml.terms.drawn import Drawn, Moment, in_general_form, mean_and_variance


def mean_of_function(law: Drawn, value: Term) -> Moment | None:
    if Expectation in value.kinds:
        return None
    if law.law == "categorical" and law.value.shape.is_scalar:
        return _over_labels(law, value)
    general = in_general_form(law)
    moments = mean_and_variance(general.law, general.parameters)
    if moments is None:
        return None
    mean, spread = moments
    if random_degree(value) == 1:
        return Moment(cast(Term, replaced(value, {law.value: mean.value})), mean.needs)
    if law.value.shape.is_column and value == matmul(law.value, transpose(law.value)):
        return Moment(add(spread.value, matmul(mean.value, transpose(mean.value))), spread.needs)
    if law.law == "wishart" and value == inverse(law.value):
        excess = subtract(law.parameters[0], add(value.shape.rows, 1))
        return Moment(divide(inverse(law.parameters[1]), excess), (compare(excess, ">", 0),))
    return _geometric_chance(law, value) if law.law in ("trials", "failures") else None


def _event(value: Term, variable: Term) -> Compare | None:
    """The comparison of the variable with a fixed value, of which the value is the indicator."""
    event = value.branches[0][0] if isinstance(value, Cases) else None
    if not isinstance(event, Compare) or event.left != variable or event.right.random:
        return None
    return event if value == meaning(indicator(event)) else None


def _whole(value: Term, least: Term | int) -> tuple[Statement, ...]:
    return compare(value, "=", Apply("floor", value)), compare(value, "≥", least)


def _over_labels(law: Drawn, value: Term) -> Moment | None:
    """The labels are 1 to K. One that stands in an event must be an index of the weights, and so one of them."""
    (weights,) = law.parameters
    if Cases in value.kinds:
        event = _event(value, law.value)
        is_index = event and event.relation == "=" and is_integer(event.right)
        return Moment(entry(weights, event.right)) if event and is_index else None
    index = fresh_index(value, weights)
    outcome = cast(Term, replaced(value, {law.value: index}))
    return Moment(Fold("sum", index, ONE, weights.shape.rows, mul(entry(weights, index), outcome)))


def _geometric_chance(law: Drawn, value: Term) -> Moment | None:
    """The probability that N equals, exceeds or stays below a k among its values."""
    event, (p,) = _event(value, law.value), law.parameters
    if event is None or event.relation not in ("=", ">", "≥", "<", "≤"):
        return None
    least = 1 if law.law == "trials" else 0
    failures = add(subtract(event.right, least), 1 if event.relation in (">", "≤") else 0)
    chance = mul(power(subtract(1, p), failures), p if event.relation == "=" else 1)
    chance = subtract(1, chance) if event.relation in ("<", "≤") else chance
    return Moment(chance, (*_whole(event.right, least), compare(p, "<", 1)))
