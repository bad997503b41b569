"""Deciding a goal in plain variables: that a term is zero, is not negative, or does not depend on some values."""

from collections.abc import Iterator
from itertools import product
from typing import Literal, NamedTuple

from symsml.budget import Budget
from symsml.provers.densities.bounds import averaged, is_combination, jensen, masses, shannon
from symsml.provers.densities.calculus import Calculus
from symsml.provers.densities.forms import UNIT, Form, alone, single
from symsml.provers.densities.relations import Law, Names, Relation, Relations, agreement, independences, subsets
from symsml.terms import ZERO, Compare, Statement, Term
from symsml.terms.densities.factorisations import consequences, factorisation
from symsml.terms.densities.nodes import (
    Density,
    JointLaw,
    Support,
    Total,
    Variable,
    free_values,
    nodes_of,
    variables_of,
)
from symsml.terms.densities.sequences import is_of_family

RULES, FORMULAS = "the sum and product rules of probability", "the given formulas"


class Goal(NamedTuple):
    """`variables` are those on which a `constant` term must not depend."""

    kind: Literal["zero", "not negative", "constant"]
    term: Term
    variables: tuple[Variable, ...] = ()


def plain_proof(goal: Goal, facts: list[Statement], budget: Budget) -> list[str] | None:
    """The methods of a proof. Listed values and formulas hide independences and marginals, so they are tried later."""
    supports = [fact for fact in facts if isinstance(fact, Support)]
    formulas = [
        (each.left, each.right)
        for each in facts
        if isinstance(each, Compare) and isinstance(each.left, Density) and _is_formula(each)
    ]
    listings = (False, True) if any(support.listed for support in supports) else (False,)
    for is_listing, used in product(listings, ([], formulas) if formulas else ([],)):
        calculus = Calculus(budget, used)
        relations = _relations(calculus, facts)
        calculus.relations = Relations(relations, budget) if relations else None
        if is_listing:
            calculus.listed = {
                variable.name: tuple(calculus.form(value, {}) for value in support.listed)
                for variable in nodes_of(Variable, goal.term)
                for support in supports
                if support.listed and is_of_family(variable.name, support.name)
            }
        if (methods := _methods(calculus, goal, facts, supports)) is not None:
            return [
                RULES,
                *(["the stated independences"] if relations else []),
                *([FORMULAS] if used else []),
                *methods,
            ]
    return None


def _is_formula(fact: Compare) -> bool:
    """Whether it gives a density, at all values, in other terms than those of its own law."""
    if not isinstance(fact.left, Density) or fact.relation != "=" or factorisation(fact):
        return False
    outcomes, used = fact.left.outcomes + fact.left.conditions, set(free_values(fact.right))
    is_general = all(each.value == each.variable or each.value in used for each in outcomes)
    is_distinct = len({each.value for each in outcomes}) == len(outcomes)
    return is_general and is_distinct and fact.left.law.name not in {law.name for law in nodes_of(JointLaw, fact.right)}


def _names(variables: tuple[Variable, ...]) -> Names:
    return frozenset(variable.name for variable in variables)


def _relations(calculus: Calculus, facts: list[Statement]) -> list[Relation]:
    separations, agreements = consequences(facts)
    stated: dict[Law, list[tuple[Names, Names, Names]]] = {}
    for each in separations:
        stated.setdefault(calculus.law(each.law, {}), []).append(
            (_names(each.left), _names(each.right), _names(each.given))
        )
    relations = [relation for law in stated for relation in independences(law, stated[law], calculus.budget)]
    for first, second in agreements:
        law, other = calculus.law(first.law, {}), calculus.law(second.law, {})
        given, other_given = _names(variables_of(first.conditions)), _names(variables_of(second.conditions))
        calculus.budget.spend(1 << len(first.outcomes))
        parts = subsets(_names(variables_of(first.outcomes)))
        relations += [agreement(law, drawn, given, other, other_given) for drawn in parts if drawn]
    return relations


def _methods(calculus: Calculus, goal: Goal, facts: list[Statement], supports: list[Support]) -> list[str] | None:
    stated = list(_stated(calculus, facts))
    form = calculus.reduced(calculus.form(goal.term, {}))
    if calculus.is_zero(form):
        return []
    if goal.kind == "constant":
        names = [variable.name for variable in goal.variables]
        moved = calculus.substituted(form, {name: alone(calculus.dummy(name)) for name in names})
        return [] if calculus.is_zero(form - moved) else None

    def is_discrete(name: str) -> bool:
        return any(support.is_discrete and is_of_family(name, support.name) for support in supports)

    stated += list(averaged(calculus, form, stated))
    if goal.kind == "zero":
        parts = [*stated, *shannon(calculus, [form, *stated], is_discrete)] if stated else []
        is_zero = parts and all(is_combination(side, parts, calculus.budget) for side in (form, form.scaled(-1)))
        return ["the givens"] if is_zero else None

    def is_made_of(parts: list[Form]) -> bool:
        terms = dict.fromkeys(term for each in (form, *parts) for term in each.terms)
        evident = [single(term) for term in terms if calculus.is_not_negative(term)]
        return is_combination(form, parts + evident, calculus.budget)

    parts = [*stated, *masses(calculus, form, is_discrete)]
    if is_made_of(parts):
        return ["the signs of its terms"]
    parts += [*jensen(calculus, form), *shannon(calculus, [form, *stated], is_discrete)]
    if not is_made_of(parts):
        for total in _outermost(goal.term):
            written = calculus.reduced(calculus.form(total, {}))
            parts += [*jensen(calculus, written), *jensen(calculus, written.scaled(-1))]
        # A weight such as β ≥ 1 may multiply a gap, and the goal may be a gap at β = 1.
        weights = [each for each in stated if all(atom.kind == "value" for atom in each.atoms())]
        if scalars := {atom.name for each in weights for atom in each.atoms()}:
            parts += jensen(calculus, calculus.substituted(form, dict.fromkeys(scalars, UNIT)))
            parts += [calculus.times(weight, part) for weight in weights for part in parts]
        if not is_made_of(parts):
            return None
    return ["Jensen's inequality"]


def _outermost(term: Term) -> Iterator[Total]:
    if isinstance(term, Total):
        yield term
    else:
        yield from (total for child in term.children if isinstance(child, Term) for total in _outermost(child))


def _stated(calculus: Calculus, facts: list[Statement]) -> Iterator[Form]:
    """What the givens say is not negative."""
    for fact in facts:
        if isinstance(fact, Compare) and not factorisation(fact):
            form = calculus.reduced(calculus.form(fact.left, {}) - calculus.form(fact.right, {}))
            if form.number is not None:
                continue
            if fact.relation == ">" and fact.right == ZERO:
                calculus.note_positive(form)
            yield from (form, form.scaled(-1)) if fact.relation == "=" else (form,)
