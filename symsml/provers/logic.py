"""Equations, and statements that reduce to simpler ones."""

from dataclasses import replace

from symsml.provers.prover import Prover
from symsml.terms import And, Compare, ForAll, Iff, Implies, Not, Or, Statement, substitute
from symsml.terms.build import compare, fresh_name
from symsml.terms.statements import OPPOSITE


def by_normal_form(prover: Prover, statement: Statement) -> bool:
    if not isinstance(statement, Compare) or statement.relation not in "=≤≥⪰":
        return False
    for gap in prover.algebra.gaps(statement.left, statement.right):
        if not prover.zero.vanishes(gap):
            prover.remainders.append(gap)
            return False
    return True


def negation(statement: Statement) -> Statement:
    """For a statement that is not random: failing almost surely is more than not holding almost surely."""
    match statement:
        case Compare(relation, left, right) if relation in OPPOSITE and (left.shape.is_scalar or relation in "=≠"):
            return Compare(OPPOSITE[relation], left, right)
        case Not(inner):
            return inner
        case And(parts) | Or(parts):
            return (Or if isinstance(statement, And) else And)(tuple(map(negation, parts)))
    return Not(statement)


def by_logic(prover: Prover, statement: Statement) -> bool:
    match statement:
        case And(parts):
            return all(map(prover.proves, parts))
        case Iff(left, right):
            return prover.proves(Implies(left, right)) and prover.proves(Implies(right, left))
        case Implies(premise, conclusion) if not premise.random:
            options = premise.parts if isinstance(premise, Or) else (premise,)
            return all(prover.assuming(option).proves(conclusion) for option in options)
        case Or(parts) if parts and not statement.random:
            return any(prover.assuming(*[negation(p) for p in parts if p != part]).proves(part) for part in parts)
        case Not(inner) if not isinstance(negation(inner), Not):
            return prover.proves(negation(inner))
        case ForAll(index, lower, upper, body):
            taken = statement.free.union(*[hypothesis.free for hypothesis in prover.hypotheses])
            any_index = replace(index, name=fresh_name(index.name, taken))
            limits = [compare(a, "≤", b) for a, b in ((lower, any_index), (any_index, upper)) if a and b]
            return prover.assuming(*limits).proves(substitute(body, {index: any_index}))
    return False
