"""Claims and their givens to a `Problem`."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

from symsml.elaboration.algebra.extents import Extent, declared_extents, inferred_extents, summed_extents
from symsml.elaboration.context import Context
from symsml.elaboration.definitions import defined_value, index_slots
from symsml.elaboration.expressions import read_term as term_rules
from symsml.elaboration.givens.hypotheses import read_hypotheses
from symsml.elaboration.givens.unusable import refuse_bare_families, refuse_cut_ties, refuse_frozen_variables
from symsml.elaboration.probability.laws import law_of
from symsml.elaboration.statements import read_statement
from symsml.elaboration.symbols import symbol
from symsml.errors import Ambiguous, Code, ReadError, Undecided
from symsml.names.choices import Choices
from symsml.names.clauses import claim_clauses, given_clauses
from symsml.names.defined_squares import defined_squares, with_squares
from symsml.names.increments import with_increments
from symsml.names.inline_laws import with_laws_as_givens
from symsml.names.spelling import shown
from symsml.names.table import Scope
from symsml.syntax.parser import parse
from symsml.syntax.tree import Syntax, is_name
from symsml.terms import (
    INFINITY,
    LAWS,
    ONE,
    TRUE,
    ZERO,
    Apply,
    Assumption,
    Compare,
    ForAll,
    Node,
    Number,
    Problem,
    Statement,
    Symbol,
    Term,
)
from symsml.terms.build import compare, meaning

N = TypeVar("N", bound=Node)
Formula = str | Syntax  # LaTeX, or the tree that it was parsed into
_DEFINED_WORD = re.compile(r"\s*([A-Z]{2,}|[A-Za-z][a-z]{2,})\s*(?:\([^()]*\))?\s*(?::=|\\coloneqq|\\triangleq)")


def read(claim: Formula, given: Sequence[Formula] = (), choices: Choices | None = None) -> Problem:
    """The claim as a statement, with all that the givens and the conventions let one assume.

    This is one reading: without `choices`, the usual one. A verdict needs them all, from `alternatives`.
    """
    choices = choices or Choices()
    (statement,), hypotheses, context = _read([claim], given, Context.statement, choices)
    found = context.found
    chosen = [
        Assumption(doubt.options[option], doubt.rule)
        for (doubt, _), option in choices.met.items()
        if option or doubt.kind != "property"
    ]
    assumptions = tuple(dict.fromkeys(chosen + found.assumptions))
    return Problem(statement, hypotheses, frozenset(found.opaque), tuple(found.presumed), assumptions)


def read_term(text: Formula, given: Sequence[Formula] = ()) -> tuple[Term, tuple[Statement, ...]]:
    """An expression, and its hypotheses."""
    (term,), hypotheses = read_terms([text], given)
    return term, hypotheses


def read_terms(
    texts: Sequence[Formula], given: Sequence[Formula] = ()
) -> tuple[tuple[Term, ...], tuple[Statement, ...]]:
    """Several expressions in one scope, and their hypotheses."""
    return _read(texts, given, Context.value, Choices())[:2]


def parsed_together(formulas: Sequence[Formula]) -> list[Syntax]:
    """The trees. A run of letters that one formula defines, such as `TPR`, is one name in all of them."""
    words = frozenset(match[1] for text in formulas if isinstance(text, str) and (match := _DEFINED_WORD.match(text)))
    return [parse(formula, words) if isinstance(formula, str) else formula for formula in formulas]


def _read(
    texts: Sequence[Formula], given: Sequence[Formula], rule: Callable[[Context, Syntax], N], choices: Choices
) -> tuple[tuple[N, ...], tuple[Statement, ...], Context]:
    trees = parsed_together([*texts, *given])
    parsed = [claim_clauses(tree) for tree in trees[: len(texts)]]
    givens = [clause for tree in trees[len(texts) :] for clause in given_clauses(tree)]
    claims, givens = (
        [claim for claim, _ in parsed],
        list(dict.fromkeys(givens + [c for _, more in parsed for c in more])),
    )
    for place, claim in enumerate(claims):
        claims[place], laws = with_laws_as_givens(claim, [*givens, *claims[:place], *claims[place + 1 :]])
        givens += laws
    claims, givens = with_increments(claims, givens)
    if squares := defined_squares(givens):
        claims, givens = ([with_squares(clause, squares) for clause in clauses] for clauses in (claims, givens))
    scope = Scope(claims, givens)
    for key, clause in scope.laws.items():
        if clause.detail and LAWS[law_of(clause.detail)[0]].integer:
            scope.integers.add(key)
    # Reading may show that a symbol is an integer; then it starts again. There are only so many symbols.
    while True:
        context = Context(scope, choices, term_rules, read_statement, read_hypotheses)
        hypotheses = _givens(context)
        nodes = []
        for claim in scope.claims:
            assert claim.detail is not None
            with context.within(claim.source, {}, is_given=False):
                nodes.append(rule(context, claim.detail))
        if not context.found.reread:
            break
    if context.found.transposed & context.found.powered:
        raise Ambiguous(r"^T may be a power or a transpose here: write ^\top or ^{1 \cdot T}")
    refuse_cut_ties(nodes, hypotheses, context.found.rebound)
    refuse_frozen_variables(hypotheses)
    refuse_bare_families(nodes, hypotheses)
    implied = _sizes(context, hypotheses) + _free_indices(context, nodes, hypotheses)
    return tuple(nodes), tuple(dict.fromkeys(implied + hypotheses)), context


def _givens(context: Context) -> list[Statement]:
    hypotheses = []
    for clause in context.scope.hypotheses:
        try:
            with context.within(clause.source, {}):
                hypotheses += context.hypotheses(clause)
        except (Undecided, ReadError) as stop:
            stop.node = stop.node or clause.parts[0]
            raise
    for definition in context.scope.definitions.values():
        # An ill-shaped definition is an error even if nothing uses it; an unsupported one is not.
        if definition.parameters is None:
            with suppress(Undecided):
                defined_value(context, definition, index_slots(context, definition)[: definition.key.count("#")])
    return [hypothesis for hypothesis in hypotheses if hypothesis != TRUE]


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
        if may_be_zero and key in scope.sets:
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
        extents = _extents(declared_extents, context, index, mentioning)
        if not extents:
            extents = _extents(summed_extents, context, index, mentioning)
            extents = extents or _extents(inferred_extents, context, index, mentioning)
            if extents[1:] and not any(name in node.free for node in hypotheses):
                raise Ambiguous(
                    rf"several ranges fit the index {name}: give its range, as in 1 \le {name} \le n",
                    Code.MISSING_RANGE,
                )
            extents = extents if len(extents) == 1 else []
        for lower, upper in extents:
            facts += [compare(lower, "≤", index), *([] if upper == INFINITY else [compare(index, "≤", upper)])]
        if not extents and name not in scope.sets and not _starts_at_zero(index, hypotheses):
            facts.append(compare(ONE, "≤", index))
            if any(isinstance(part, Apply) and name in part.free for part in _subscripts(mentioning)):
                context.found.presumed.append(facts[-1])
    return facts


def _extents(
    source: Callable[[Context, Symbol, Node], list[Extent]], context: Context, index: Symbol, nodes: Sequence[Node]
) -> list[Extent]:
    return list(dict.fromkeys(extent for node in nodes for extent in source(context, index, node)))


def _subscripts(nodes: Sequence[Node]) -> Iterator[Node]:
    """All that stands in a subscript."""
    symbols = (part for node in nodes for part in node.walk() if isinstance(part, Symbol))
    return (part for each in symbols for index in each.indices for part in index.walk())
