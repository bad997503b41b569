"""∝ and ≈, restated in the relations that provers and instances know."""

from dataclasses import replace
from math import inf
from typing import TypeGuard

from symsml.errors import Ambiguous, Undecided
from symsml.instances import Counterexample, Real
from symsml.terms import (
    MINUS_ONE,
    Add,
    And,
    Apply,
    Blocks,
    Compare,
    Entry,
    Expectation,
    Iff,
    Implies,
    MatMul,
    MatPow,
    Mul,
    Named,
    Node,
    Number,
    Pow,
    Problem,
    Proportional,
    Statement,
    Symbol,
    Term,
    Transpose,
    substitute,
)
from symsml.terms.abbreviations import inner
from symsml.terms.base import kinds_in
from symsml.terms.build import add, compare, conjunction, conjuncts, fresh_name, matmul, mul, subtract, transpose
from symsml.terms.decimals import half_unit, with_unknown_decimals
from symsml.terms.latex import latex

_CLOSE = 1_000  # to one part in this many


def restated(problem: Problem) -> Problem:
    """The same problem as the provers take it. A random premise, like a given, holds almost surely."""
    for hypothesis in problem.hypotheses:
        if Proportional in hypothesis.kinds or any(map(_is_approximate, conjuncts(hypothesis))):
            raise Undecided("a given can't use ∝ or ≈")
    match problem.claim:
        case Implies(premise, conclusion) if premise.random and not conclusion.random:
            problem = replace(problem, claim=conclusion, hypotheses=(*problem.hypotheses, premise))
        case Implies(a, b) | Iff(a, b) if a.random and b.random and _conditional_means(a) != _conditional_means(b):
            raise Ambiguous("the premise may hold at one outcome or at all of them: state it as a given")
        case Compare("≈", Number() as decimal, value) if not isinstance(value, Number):
            return restated(replace(problem, claim=Compare("≈", value, decimal)))
        # A whole number that ends in 0 may be rounded to tens.
        case Compare("≈", value, Number(whole, None)) if not value.free and whole.denominator == 1 and whole % 10:
            problem = replace(problem, claim=Compare("≈", value, Number(whole, 0)))
    return without_proportions(problem)


def _conditional_means(statement: Statement) -> set[Expectation]:
    """Their value at one outcome depends on other outcomes."""
    return {node for node in statement.walk() if isinstance(node, Expectation) and node.random}


def without_proportions(problem: Problem) -> Problem:
    """f ∝ g says that f(θ) g(θ') = f(θ') g(θ) at any two values of the variables that the hypotheses allow."""
    if Proportional not in problem.claim.kinds:
        return problem
    parts, hypotheses = conjuncts(problem.claim), list(problem.hypotheses)
    if not any(isinstance(part, Proportional) for part in parts):
        return problem
    taken = set(problem.claim.free).union(*[hypothesis.free for hypothesis in hypotheses])
    restated: list[Statement] = []
    for part in parts:
        if isinstance(part, Proportional):
            if any(variable.random for variable in part.variables):
                raise Undecided("∝ needs a variable that is not random")
            second: dict[Symbol, Term] = {v: replace(v, name=fresh_name(v.name, taken)) for v in part.variables}
            about = [h for h in problem.hypotheses if any(variable.name in h.free for variable in second)]
            hypotheses += [substitute(hypothesis, second) for hypothesis in about]
            left, right = substitute(part.left, second), substitute(part.right, second)
            part = Compare("=", _outer(part.left, right), _outer(part.right, left))
        restated.append(part)
    return replace(problem, claim=conjunction(restated), hypotheses=tuple(hypotheses))


def neither_side_vanishes(claim: Statement) -> list[Statement]:
    """Cross-multiplying can't tell 0 ∝ g from a proportion; an instance where these hold does."""
    sides = [side for part in conjuncts(claim) if isinstance(part, Proportional) for side in (part.left, part.right)]
    return [compare(side if side.shape.is_scalar else inner(side, side), "≠", 0) for side in sides]


def _outer(left: Term, right: Term) -> Term:
    if not left.shape.is_column:
        raise Undecided("∝ is checked between scalars and between vectors only")
    return mul(left, right) if left.shape.is_scalar else matmul(left, transpose(right))


def for_instances(problem: Problem) -> Problem:
    """What follows from the claim in terms that can be evaluated: for ≈, that rounding explains the difference."""
    problem = restated(problem)
    if MatPow in kinds_in(problem.hypotheses):
        problem = replace(problem, hypotheses=tuple(map(_solved, problem.hypotheses)))
    parts = [_bounded(p) if _is_approximate(p) else p for p in conjuncts(problem.claim)]
    return problem if parts == conjuncts(problem.claim) else replace(problem, claim=conjunction(parts))


def _solved(hypothesis: Statement) -> Statement:
    """S⁻¹ = M as S = M⁻¹, which says the same and is met by computing S."""
    match hypothesis:
        case Compare("=", MatPow(Symbol() as matrix, Number(-1)), value) if matrix.name not in value.free:
            return Compare("=", matrix, MatPow(value, MINUS_ONE))
    return hypothesis


def as_printed(counterexample: Counterexample, claim: Statement) -> Counterexample:
    """Show the author's decimal as the right side, not the bound that stood in for it."""
    match claim:
        case Compare("≈", left, Number() as decimal) if not left.random:
            return replace(counterexample, right=Real(latex(decimal), latex(decimal)))
    return counterexample


def _is_approximate(statement: Statement) -> TypeGuard[Compare]:
    return isinstance(statement, Compare) and statement.relation == "≈"


def _bounded(claim: Compare) -> Statement:
    right, decimals = with_unknown_decimals(claim.right)
    if not decimals or _degree(right, frozenset(symbol.name for symbol in decimals)) > 1:
        raise Undecided("≈ is checked where the right side is a rounded decimal, or has such decimals as coefficients")
    printed: dict[Symbol, Term] = dict(decimals)
    moved = [substitute(right, printed | {s: add(decimal, half_unit(decimal))}) for s, decimal in decimals.items()]
    slack = add(*[Apply("abs", subtract(value, claim.right)) for value in moved])
    if claim.right.shape.is_scalar and not claim.right.free and not claim.left.random:
        return And(
            (compare(claim.left, "≥", subtract(claim.right, slack)), compare(claim.left, "≤", add(claim.right, slack)))
        )
    return Compare("≤", Apply("abs", subtract(claim.left, claim.right)), slack)


def may_be_rough(claim: Statement) -> bool:
    """Whether a ≈ in it may state no rounding.

    It may state a limit or an expansion if its left side is more than the right can match, and between two plain
    numbers only that they are close.
    """
    for part in filter(_is_approximate, conjuncts(claim)):
        if isinstance(part.left, Number) and isinstance(part.right, Number):
            gap = abs(part.left.value - part.right.value)
            if gap * _CLOSE <= abs(part.left.value) or (
                part.right.value.denominator == 1 and 2 * gap < 1 <= abs(part.right.value)
            ):
                return True
        symbols = [node for node in part.left.walk() if isinstance(node, Symbol) and not node.is_random]
        names = part.left.free & {symbol.name for symbol in symbols}
        if not _degree(part.left, names) <= _degree(part.right, names) < inf:
            return True
    return False


def _degree(node: Node, names: frozenset[str]) -> float:
    """The degree in the named symbols, which is infinite for what is no polynomial in them."""
    if node.free.isdisjoint(names):
        return 0
    match node:
        case Symbol():
            return 1 if node.name in names else inf
        case Named(meaning=inner) | Entry(inner) | Transpose(inner):
            return _degree(inner, names)
        case Pow(base, Number(ratio=(power, 1))) if power > 0:
            return power * _degree(base, names)
    degrees = [_degree(child, names) for child in node.children]
    return max(degrees) if isinstance(node, Add | Blocks) else sum(degrees) if isinstance(node, Mul | MatMul) else inf
