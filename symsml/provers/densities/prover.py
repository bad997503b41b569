"""From a claim about densities to goals, with and without the formulas that the givens have for them."""

from collections.abc import Iterator
from typing import cast

from symsml.budget import Budget
from symsml.errors import BudgetSpent, Undecided
from symsml.provers.densities.induction import Induction, logarithm
from symsml.provers.densities.plain import FORMULAS, Goal
from symsml.terms import ONE, Apply, Compare, Fold, ForAll, Mul, Node, Number, Pow, Problem, Statement, Symbol, Term
from symsml.terms.build import conjuncts, divide, is_equation, negate, subtract
from symsml.terms.densities.factorisations import factorisation
from symsml.terms.densities.nodes import (
    Density,
    N,
    Outcome,
    ProportionalIn,
    Total,
    Variable,
    free_values,
    nodes_of,
    own,
    unnamed,
)
from symsml.terms.densities.sequences import Place, gaps_in, place_of, with_index

_DEEPEST_FORMULA = 3


def methods_of_proof(problem: Problem, budget: Budget) -> list[str] | None:
    """The methods that prove the claim, or None. It raises `Undecided` if the claim is beyond all of them."""
    hypotheses = list(map(unnamed, problem.hypotheses))
    gaps = gaps_in(hypotheses)
    facts = [each for each in hypotheses if not (isinstance(each, Compare) and isinstance(each.left, Symbol))]
    methods: list[str] = []
    for claim in conjuncts(unnamed(problem.claim)):
        obstacle = None
        for version in _versions(claim, facts):
            induction = Induction(facts, budget)
            try:
                if (goal := _goal(version)) and induction.proves(goal, gaps):
                    methods += [*induction.methods, *([FORMULAS] if version is not claim else [])]
                    break
            except BudgetSpent:
                raise
            except Undecided as stop:
                obstacle = stop
        else:
            if obstacle:
                raise obstacle
            return None
    return list(dict.fromkeys(methods))


def _goal(claim: Statement) -> Goal | None:
    if not isinstance(claim, Compare | ProportionalIn):
        return None
    left, right = claim.left, claim.right
    has_product = any(fold.operation == "product" for fold in nodes_of(Fold, claim))
    if (
        (has_product or isinstance(claim, ProportionalIn))
        and Fold in claim.kinds
        and _is_positive(left)
        and _is_positive(right)
    ):
        difference = subtract(logarithm(left), logarithm(right))
    else:
        difference = subtract(left, right) if isinstance(claim, Compare) else divide(left, right)
    if isinstance(claim, ProportionalIn):
        return Goal("constant", difference, claim.variables)
    if claim.relation in ("≥", "≤"):
        return Goal("not negative", difference if claim.relation == "≥" else negate(difference))
    return Goal("zero", difference) if claim.relation == "=" else None


def _is_positive(term: Term) -> bool:
    match term:
        case Mul(factors):
            return all(map(_is_positive, factors))
        case Pow(inner, _) | Fold("product", _, _, _, inner):
            return _is_positive(inner)
    is_number = isinstance(term, Number) and term.value > 0
    return is_number or isinstance(term, Density) or (isinstance(term, Apply) and term.function == "exp")


def _formula(fact: Statement) -> tuple[Density, Term] | None:
    while isinstance(fact, ForAll):
        fact = fact.body
    if is_equation(fact) and isinstance(fact.left, Density) and fact.left not in fact.right.walk():
        return fact.left, fact.right
    return None


def _is_formula(fact: Statement) -> bool:
    """Whether it gives a density by more than other densities."""
    while isinstance(fact, ForAll):
        fact = fact.body
    return bool(_formula(fact)) and not factorisation(fact) and Fold not in fact.kinds


def _versions(claim: Statement, facts: list[Statement]) -> Iterator[Statement]:
    """The claim, and then with more and more formulas in place of its densities."""
    explicit = [found[0].law for fact in facts if _is_formula(fact) and (found := _formula(fact))]
    # That a formula sums to 1 is what such a claim says, so it can't be taken for granted.
    is_normalisation = isinstance(claim, Compare) and ONE in (claim.left, claim.right)
    if not (is_normalisation and any(density.law in explicit for density in nodes_of(Density, claim))):
        yield claim
    for _ in range(_DEEPEST_FORMULA):
        changed = _with_formulas(claim, facts)
        if changed == claim:
            return
        claim = changed
        yield claim


def _with_formulas(node: N, facts: list[Statement]) -> N:
    if Density not in node.kinds:
        return node
    if isinstance(node, Density):
        return cast(N, next((value for fact in facts if (value := _by_formula(node, fact))), node))
    return node.map(lambda child: _with_formulas(child, facts))


def _by_formula(density: Density, fact: Statement) -> Term | None:
    formula = _formula(fact)
    if formula is None:
        return None
    pattern, value = formula
    if isinstance(fact, ForAll):
        name = fact.index.name
        pairs = zip(pattern.variables, density.variables, strict=False)
        ends = [(place_of(a.places[-1]), place_of(b.places[-1])) for a, b in pairs if a.places and b.places]
        place = next((Place(b.base, b.offset - a.offset) for a, b in ends if a.base == name), None)
        return _by_formula(density, with_index(fact.body, name, place)) if place else None
    if pattern.law != density.law:
        return None
    taken: dict[Variable, Term] = {}
    for wanted, found in ((pattern.outcomes, density.outcomes), (pattern.conditions, density.conditions)):
        values = {_tidy(outcome.variable): outcome.value for outcome in found}
        if {_tidy(outcome.variable) for outcome in wanted} != values.keys():
            return None
        for outcome in wanted:
            if (outcome,) == own((outcome.variable,)):
                taken[outcome.variable] = values[_tidy(outcome.variable)]
            elif outcome.value != values[_tidy(outcome.variable)]:
                return None
    moved = {v: each for v, each in taken.items() if not isinstance(each, Variable) or _tidy(each) != _tidy(v)}
    arriving = {variable for each in moved.values() for variable in free_values(each)}
    if any(v.places for v in moved) or any(total.bound in {*arriving, *moved} for total in nodes_of(Total, value)):
        return None
    return cast(Term, _with_values(value, moved))


def _tidy(variable: Variable) -> tuple[str, tuple[Place, ...]]:
    return variable.name, tuple(map(place_of, variable.places))


def _with_values(node: Node, values: dict[Variable, Term]) -> Node:
    if isinstance(node, Variable):
        return values.get(node, node)
    if isinstance(node, Outcome):
        return Outcome(node.variable, cast(Term, _with_values(node.value, values)))
    return node.map(lambda child: _with_values(child, values)) if values else node
