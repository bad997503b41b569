"""Three-valued truth: True and False are certain, and None means that the balls can't tell."""

from __future__ import annotations

from collections.abc import Iterable
from operator import sub
from typing import TYPE_CHECKING

from flint import fmpq

from symsml.instances import chance
from symsml.instances.arithmetic import Arithmetic
from symsml.instances.matrices import Value, cells_of, pairwise, transpose, triangular_factors
from symsml.instances.numbers import Imprecise, Scalar, Unsupported
from symsml.instances.optimisation.quadratics import holds_everywhere
from symsml.instances.polynomial import Polynomial
from symsml.instances.scope import Scope
from symsml.terms import And, Compare, ForAll, Iff, Implies, Independent, Not, Or, Statement
from symsml.terms.optimisation.nodes import Everywhere

if TYPE_CHECKING:
    from symsml.instances.evaluator import Evaluator

Truth = bool | None

SIGNS = {"<": (-1,), "≤": (-1, 0), ">": (1,), "≥": (0, 1)}
_FIRST_MEMBERS = range(1, 4)


def every(truths: Iterable[Truth]) -> Truth:
    """All are evaluated, so that one part is never called false while another is undefined."""
    seen = set(truths)
    return False if False in seen else None if None in seen else True


def negation(holds: Truth) -> Truth:
    return None if holds is None else not holds


def almost_surely(evaluator: Evaluator, statement: Statement, scope: Scope) -> Truth:
    if isinstance(statement, Independent) or not statement.random:
        return truth(evaluator, statement, scope)
    return every(chance.over_outcomes(evaluator, scope, lambda inner, _: truth(evaluator, statement, inner)))


def claim_truth(evaluator: Evaluator, claim: Statement) -> Truth:
    """In X ≥ 0 ⟹ E[X] ≥ 0, the random part alone holds almost surely."""
    match claim:
        case Implies(a, b) | Iff(a, b) if a.random != b.random:
            first = almost_surely(evaluator, a, evaluator.root)
            return _connect(claim, first, almost_surely(evaluator, b, evaluator.root))
    return almost_surely(evaluator, claim, evaluator.root)


def _connect(statement: Statement, first: Truth, second: Truth) -> Truth:
    if isinstance(statement, Implies):
        return negation(every((first, negation(second))))
    return None if first is None or second is None else first == second


def truth(evaluator: Evaluator, statement: Statement, scope: Scope) -> Truth:
    match statement:
        case Compare(relation, left, right):
            return compare(relation, evaluator.value(left, scope), evaluator.value(right, scope), evaluator.math)
        case And(parts):
            return every([truth(evaluator, part, scope) for part in parts])
        case Or(parts):
            return negation(every([negation(truth(evaluator, part, scope)) for part in parts]))
        case Not(inner):
            return negation(truth(evaluator, inner, scope))
        case Implies(a, b) | Iff(a, b):
            first = truth(evaluator, a, scope)
            if first is False and isinstance(statement, Implies):
                return True
            return _connect(statement, first, truth(evaluator, b, scope))
        case ForAll(index, _, _, body):
            span = limits(evaluator, statement, scope)
            scopes = [Scope(scope, {index.name: fmpq(k)}) for k in (_FIRST_MEMBERS if span is None else span)]
            holds = every([truth(evaluator, body, inner) for inner in scopes])
            return None if holds and span is None else holds
        case Everywhere():
            return holds_everywhere(evaluator, statement, scope)
        case Independent():
            return chance.are_independent(evaluator, statement, scope)
    raise Unsupported("a statement of this kind can't be evaluated")


def limits(evaluator: Evaluator, statement: ForAll, scope: Scope) -> range | None:
    if statement.lower is None or statement.upper is None:
        if statement.lower or statement.upper:
            raise Unsupported("a range with one limit can't be evaluated here")
        return None
    lower, upper = evaluator.extent(statement.lower, scope), evaluator.extent(statement.upper, scope)
    evaluator.charge(20 * max(0, upper - lower))
    return range(lower, upper + 1)


def compare(relation: str, left: Value, right: Value, math: Arithmetic) -> Truth:
    difference = pairwise(sub, left, right)
    if relation in SIGNS:
        return every([_has_sign(cell, SIGNS[relation], math) for cell in cells_of(difference)])
    if relation in "≻⪰":
        return _is_definite(difference, relation == "≻", math)
    equal = every([_is_zero(cell, math) for cell in cells_of(difference)])
    return negation(equal) if relation == "≠" else (equal or None) if relation == "≈" else equal


def _is_zero(x: Scalar, math: Arithmetic) -> Truth:
    if type(x) is fmpq:
        return not x
    try:
        return not (type(x) is Polynomial and x.is_surely_nonzero(math)) and math.sign(x) == 0
    except Imprecise:
        return None


def _has_sign(x: Scalar, signs: tuple[int, ...], math: Arithmetic) -> Truth:
    try:
        return math.sign(x) in signs
    except Imprecise:
        return None


def _is_definite(matrix: Value, strictly: bool, math: Arithmetic) -> Truth:
    symmetric = compare("=", matrix, transpose(matrix), math)
    if symmetric is False:
        return False
    try:
        factors = triangular_factors(matrix, math)
        return factors is not None and (not strictly or all(map(math.sign, factors[1]))) and symmetric
    except Imprecise:
        return None
