"""The hypotheses that nobody writes: sizes are positive, a free index has a range, and so has a standard deviation."""

from collections.abc import Callable, Iterator, Sequence

from symsml.elaboration.algebra.extents import Extent, declared_extents, inferred_extents, summed_extents
from symsml.elaboration.context import Context
from symsml.elaboration.definitions import defined_value
from symsml.elaboration.symbols import symbol
from symsml.errors import Ambiguous, Code
from symsml.names.choices import Doubt
from symsml.names.spelling import shown
from symsml.names.table import Scope
from symsml.syntax.tree import Bracket, is_name
from symsml.terms import (
    INFINITY,
    ONE,
    ZERO,
    Apply,
    Compare,
    Distributed,
    Expectation,
    ForAll,
    Implies,
    Mul,
    Node,
    Number,
    Or,
    Pow,
    Statement,
    Symbol,
    Term,
    substitute,
)
from symsml.terms.base import kinds_in
from symsml.terms.build import compare, is_equation, meaning, number
from symsml.terms.latex import latex
from symsml.terms.statements import MIRRORED

_FOR_ALL = Doubt(
    "premise-for-all",
    "usual",
    ("the premise is about one index", "the premise is about every index"),
    "state it as a given",
)


def implied(context: Context, claims: Sequence[Node], hypotheses: list[Statement]) -> list[Statement]:
    """All that convention adds to the hypotheses."""
    return _sizes(context, hypotheses) + _free_indices(context, claims, hypotheses) + _deviations(context, hypotheses)


def with_general_premise(context: Context, claim: Statement, facts: Sequence[Statement]) -> Statement:
    """The claim, in which a premise with a free index may hold for all its values, as a given would."""
    names = (
        sorted(claim.premise.free & context.scope.indices - context.scope.sizes.keys())
        if isinstance(claim, Implies)
        else []
    )
    if not isinstance(claim, Implies) or not names or not context.choices.choose(_FOR_ALL):
        return claim
    premise = claim.premise
    for name in names:
        index, other = symbol(context, name), Symbol(context.unused_name("j", premise), integer=True)
        uppers = [
            fact.right for fact in facts if isinstance(fact, Compare) and fact.relation == "≤" and fact.left == index
        ]
        lower, upper = (ONE, uppers[0]) if uppers else (None, None)
        premise = ForAll(other, lower, upper, substitute(premise, {index: other}))
    return Implies(premise, claim.conclusion)


def _deviations(context: Context, hypotheses: list[Statement]) -> list[Statement]:
    """A σ whose square is in a variance, as in N(μ, σ²/n), is positive unless a given bounds it."""
    if kinds_in(hypotheses).isdisjoint((Distributed, Expectation)):
        return []
    variances = [
        law.parameters[1]
        for fact in hypotheses
        if Distributed in fact.kinds
        for law in fact.walk()
        if isinstance(law, Distributed) and law.law == "normal"
    ]
    equations = [fact for fact in hypotheses if is_equation(fact) and Expectation in fact.kinds]
    variances += [fact.right for fact in equations if isinstance(fact.right, Pow) and r"\sigma" in fact.right.free]
    if not variances:
        return []
    factors = [part for each in variances for part in (each.factors if isinstance(each, Mul) else [each])]
    roots = [part.base for part in factors if isinstance(part, Pow) and part.exponent == number(2)]
    bounded = [side for fact in hypotheses if isinstance(fact, Compare) for side in fact.children]
    free = [root for root in roots if isinstance(root, Symbol) and root not in bounded and not root.indices]
    facts = [compare(root, ">", 0) for root in free if root.shape.is_scalar]
    for fact in facts:
        context.assume(latex(fact), "deviation-is-positive")
    return list(facts)


def _starts_at_zero(value: Term, hypotheses: list[Statement]) -> bool:
    return Compare("≥", value, ZERO) in hypotheses or Compare("≤", ZERO, value) in hypotheses


def _may_be_below_one(scope: Scope, key: str, value: Term, hypotheses: list[Statement]) -> bool:
    """Whether the author's own words allow it: it is in ℕ or ℤ or is rounded, and has no positive lower bound."""
    is_integer = key in scope.sets and is_name(scope.sets[key].detail, r"\mathbb{N}", r"\mathbb{Z}")
    if not is_integer and not (key in scope.definitions and Apply in value.kinds):
        return False
    for hypothesis in hypotheses:
        match hypothesis:
            case Compare("≥" | ">" as sign, upper, lower) | Compare("≤" | "<" as sign, lower, upper) if upper == value:
                if not isinstance(lower, Number) or lower.value > 0 or (lower == ZERO and sign in "<>"):
                    return False
    return True


def _sizes(context: Context, hypotheses: list[Statement]) -> list[Statement]:
    scope = context.scope
    facts: list[Statement] = []
    for key in scope.sizes:
        indices = tuple(Symbol(context.unused_name("k"), integer=True) for _ in range(key.count("#")))
        definition = scope.definitions.get(key)
        if indices[1:] or (definition and definition.parameters is not None):
            continue
        value = meaning(defined_value(context, definition, indices)) if definition else symbol(context, key, indices)
        may_be_zero = key not in scope.dimensions and _starts_at_zero(value, hypotheses)
        # ℕ gives n ≥ 0 too, but only the author's own bound replaces the default.
        if may_be_zero and key in scope.sets and not isinstance(scope.sets[key].detail, Bracket):
            stated = [clause for clause in scope.hypotheses if clause.kind == "statement" and key in clause.names]
            may_be_zero = any(_starts_at_zero(value, context.hypotheses(clause)) for clause in stated)
        if value.shape.is_scalar and not isinstance(value, Number) and not may_be_zero:
            fact = compare(value, "≥", 1)
            facts.append(ForAll(indices[0], None, None, fact) if indices else fact)
            if key not in scope.dimensions and not definition:
                context.assume(f"{shown(key)} is a positive integer", "count-is-positive")
            if key not in scope.dimensions and _may_be_below_one(scope, key, value, hypotheses):
                context.found.presumed.append(facts[-1])
    return facts + [compare(size, "≥", 1) for size in context.found.invented_sizes.values()]


def _free_indices(context: Context, claims: Sequence[Node], hypotheses: list[Statement]) -> list[Statement]:
    scope = context.scope
    facts: list[Statement] = []
    for name in sorted(scope.indices - scope.sizes.keys() - scope.definitions.keys()):
        mentioning = [node for node in (*claims, *hypotheses) if name in node.free]
        # The z_i of w_{z_i} is a family, not one index.
        if not mentioning or "#" in name:
            continue
        index = symbol(context, name)
        extents = declared = _extents(declared_extents, context, index, mentioning)
        if not extents:
            extents = _extents(summed_extents, context, index, mentioning)
            extents = extents or _extents(inferred_extents, context, index, mentioning)
            if extents[1:] and not any(name in node.free for node in hypotheses):
                raise Ambiguous(
                    rf"several ranges fit the index {name}: give its range, as in 1 \le {name} \le n",
                    Code.MISSING_RANGE,
                )
            extents = extents if len(extents) == 1 else []
        below, above = _stated_bounds(scope, index, hypotheses)
        for lower, upper in extents:
            ends = [(compare(lower, "≤", index), below), (compare(index, "≤", upper), above or below & upper.free)]
            for fact, is_stated in ends[: 1 if upper == INFINITY else 2]:
                if not is_stated:
                    facts.append(fact)
                    context.assume(latex(fact), "index-range")
                elif declared and fact not in hypotheses and compare(fact.right, "≥", fact.left) not in hypotheses:
                    facts.append(fact)
                    context.found.presumed.append(fact)
        if not extents and name not in scope.sets and not _starts_at_zero(index, hypotheses):
            facts.append(compare(ONE, "≤", index))
            if any(isinstance(part, Apply) and name in part.free for part in _subscripts(mentioning)):
                context.found.presumed.append(facts[-1])
    return facts


def _stated_bounds(scope: Scope, index: Symbol, hypotheses: list[Statement]) -> tuple[set[str], set[str]]:
    """The names in the lower and in the upper bounds that the givens put on the index. "" stands for any bound."""
    below: set[str] = set()
    above: set[str] = set()
    others = scope.indices - scope.sizes.keys() - {index.name}
    for fact in (part for each in hypotheses for part in (each.parts if isinstance(each, Or) else [each])):
        if isinstance(fact, Compare) and index in fact.children and others.isdisjoint(fact.free):
            relation, bound = (
                (fact.relation, fact.right) if fact.left == index else (MIRRORED.get(fact.relation), fact.left)
            )
            below |= {"", *bound.free} if relation in (">", "≥", "=") else set()
            above |= {"", *bound.free} if relation in ("<", "≤", "=") else set()
    return below, above


def _extents(
    source: Callable[[Context, Symbol, Node], list[Extent]], context: Context, index: Symbol, nodes: Sequence[Node]
) -> list[Extent]:
    return list(dict.fromkeys(extent for node in nodes for extent in source(context, index, node)))


def _subscripts(nodes: Sequence[Node]) -> Iterator[Node]:
    """All that stands in a subscript."""
    symbols = (part for node in nodes for part in node.walk() if isinstance(part, Symbol))
    return (part for each in symbols for index in each.indices for part in index.walk())
