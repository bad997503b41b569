"""What follows from an equation such as p(x, z) = p(z) r(x | z), whose factors draw the variables one after another."""

from typing import NamedTuple

from symsml.terms.base import Statement, Term
from symsml.terms.build import is_equation
from symsml.terms.densities.nodes import Density, Separated, own, variables_of
from symsml.terms.scalars import Mul


class Consequences(NamedTuple):
    """Each of `agreements` is a conditional of the law on the left, and the density of another law that it equals."""

    separations: list[Separated]
    agreements: list[tuple[Density, Density]]


def consequences(statements: list[Statement]) -> Consequences:
    """The independences among the statements, and all that their factorisations say."""
    found = Consequences([each for each in statements if isinstance(each, Separated)], [])
    for statement in statements:
        if factorised := factorisation(statement):
            _draw_in_turn(*factorised, found)
    return found


def factorisation(statement: Statement) -> tuple[Density, list[Density]] | None:
    """The density, and its factors in an order in which each is conditional only on what comes before it."""
    if not is_equation(statement):
        return None
    for whole, product in ((statement.left, statement.right), (statement.right, statement.left)):
        factors = _factors(product)
        densities = [each for each in (whole, *factors) if isinstance(each, Density) and _is_general(each)]
        if len(densities) == len(factors) + 1 and (ordered := _ordered(densities[0], densities[1:])):
            is_reversed = len(factors) == 1 and ordered[0].law == densities[0].law
            if not is_reversed or set(ordered[0].variables) <= set(densities[0].variables):
                return densities[0], ordered
    return None


def _factors(term: Term) -> list[Term]:
    return [inner for factor in term.factors for inner in _factors(factor)] if isinstance(term, Mul) else [term]


def _is_general(density: Density) -> bool:
    """Whether it is taken at all values, and not at particular ones."""
    return density.outcomes + density.conditions == own(density.variables)


def _ordered(whole: Density, factors: list[Density]) -> list[Density] | None:
    undrawn, ordered, pending = set(variables_of(whole.outcomes)), [], list(factors)
    while pending:
        ready = next((each for each in pending if undrawn.isdisjoint(variables_of(each.conditions))), None)
        if ready is None or not undrawn.issuperset(variables_of(ready.outcomes)):
            return None
        undrawn.difference_update(variables_of(ready.outcomes))
        ordered.append(ready)
        pending.remove(ready)
    return None if undrawn else ordered


def _draw_in_turn(whole: Density, factors: list[Density], found: Consequences) -> None:
    earlier = variables_of(whole.conditions)
    for factor in factors:
        drawn, parents = variables_of(factor.outcomes), variables_of(factor.conditions)
        inside = tuple(parent for parent in parents if parent in earlier)
        if others := tuple(variable for variable in earlier if variable not in parents):
            found.separations.append(Separated(whole.law, drawn, others, inside))
        if factor.law != whole.law:
            found.agreements.append((Density(whole.law, factor.outcomes, own(inside)), factor))
        earlier += drawn
