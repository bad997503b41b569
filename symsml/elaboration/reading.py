"""Claims and their givens to a `Problem`."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from symsml.elaboration.calculus.dependence import refuse_ties
from symsml.elaboration.context import Context
from symsml.elaboration.definitions import defined_value, index_slots
from symsml.elaboration.expressions import read_term as term_rules
from symsml.elaboration.givens.conventions import implied, with_general_premise
from symsml.elaboration.givens.hypotheses import read_hypotheses
from symsml.elaboration.givens.unusable import frozen_variable, refuse_bare_families, refuse_frozen_variables
from symsml.elaboration.networks.differentials import differential_hypotheses
from symsml.elaboration.probability.laws import law_of
from symsml.elaboration.series.members import with_members
from symsml.elaboration.series.sets import finish_ranges
from symsml.elaboration.statements import read_statement
from symsml.elaboration.undeclared import check_conventions
from symsml.errors import Ambiguous, ReadError, Undecided, attempt
from symsml.names.choices import Choices
from symsml.names.clauses import claim_clauses, given_clauses, with_pieces_joined
from symsml.names.law_notation import with_named_laws
from symsml.names.models.discrete import with_discrete_laws
from symsml.names.networks.chains import with_chains
from symsml.names.networks.differentials import with_differentials
from symsml.names.networks.functions import with_activations
from symsml.names.networks.steps import unrolled
from symsml.names.open_properties import settled_scope
from symsml.names.optimisation.declarations import with_descriptions, with_shapes_of_recurrences
from symsml.names.optimisation.histories import with_histories
from symsml.names.optimisation.iterates import with_steps_lowered
from symsml.names.shorthands.approaches import without_tendencies
from symsml.names.shorthands.constant_arrays import with_sized_constants
from symsml.names.shorthands.defined_squares import defined_squares, with_squares
from symsml.names.shorthands.increments import with_increments
from symsml.names.shorthands.inline_laws import with_laws_as_givens
from symsml.names.shorthands.integrands import with_variables_of_integration
from symsml.names.shorthands.matrices import without_shorthands
from symsml.names.shorthands.sets import with_bounds_named, with_optimisers_named, with_ranges_in_place
from symsml.syntax.parser import parse
from symsml.syntax.tree import Syntax
from symsml.terms import (
    LAWS,
    TRUE,
    Assumption,
    Node,
    Problem,
    Statement,
    Term,
)

N = TypeVar("N", bound=Node)
Formula = str | Syntax  # LaTeX, or the tree that it was parsed into
_DEFINED_WORD = re.compile(r"\s*([A-Z]{2,}|[A-Za-z][a-z]{2,})\s*(?:\([^()]*\))?\s*(?::=|\\coloneqq|\\triangleq)")


def read(claim: Formula, given: Sequence[Formula] = (), choices: Choices | None = None) -> Problem:
    """The claim as a statement, with all that the givens and the conventions let one assume.

    This is one reading: without `choices`, the usual one. A verdict needs them all, from `alternatives`.
    """
    choices = choices or Choices()
    (statement,), hypotheses, context = _read([claim], given, Context.statement, choices)
    statement, hypotheses = with_members(context, statement, hypotheses)
    statement, found = with_general_premise(context, statement, hypotheses), context.found
    check_conventions(context, statement, hypotheses)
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
    words = defined_words(formulas)
    return [parse(formula, words) if isinstance(formula, str) else formula for formula in formulas]


def defined_words(formulas: Sequence[Formula]) -> frozenset[str]:
    return frozenset(match[1] for text in formulas if isinstance(text, str) and (match := _DEFINED_WORD.match(text)))


def _read(
    texts: Sequence[Formula], given: Sequence[Formula], rule: Callable[[Context, Syntax], N], choices: Choices
) -> tuple[tuple[N, ...], tuple[Statement, ...], Context]:
    trees = parsed_together([*texts, *given])
    parsed = [claim_clauses(tree, choices) for tree in trees[: len(texts)]]
    givens = with_pieces_joined([clause for tree in trees[len(texts) :] for clause in given_clauses(tree, choices)])
    claims, givens = (
        [claim for claim, _ in parsed],
        list(dict.fromkeys(givens + [c for _, more in parsed for c in more])),
    )
    claims, givens = with_sized_constants(claims, givens, choices)
    claims, givens = with_histories(*with_steps_lowered(claims, givens))
    claims, givens = without_shorthands(claims, with_descriptions(claims, givens))
    givens = with_shapes_of_recurrences(givens)
    claims = with_ranges_in_place(claims, givens)
    claims, givens, tendencies = without_tendencies(claims, with_bounds_named(claims, with_optimisers_named(givens)))
    for place, claim in enumerate(claims):
        claims[place], laws = with_laws_as_givens(claim, [*givens, *claims[:place], *claims[place + 1 :]])
        givens += laws
    claims, givens = with_named_laws(claims, with_discrete_laws(claims, givens))
    claims = with_variables_of_integration(claims, givens)
    claims, givens = with_increments(*with_differentials(claims, givens, choices), choices)
    claims, givens = unrolled(claims, givens, choices)
    claims, givens = with_chains(claims, with_activations(claims, givens, choices), choices)
    if squares := defined_squares(givens):
        claims, givens = ([with_squares(clause, squares) for clause in clauses] for clauses in (claims, givens))
    scope = settled_scope(claims, givens, choices)
    for key, clause in scope.laws.items():
        if clause.detail and LAWS[law_of(clause.detail)[0]].integer:
            scope.integers.add(key)
    # Reading may show that a symbol is an integer; then it starts again. There are only so many symbols.
    ranges: dict[str, tuple[Term, Term]] = {}
    while True:
        context = Context(scope, choices, term_rules, read_statement, read_hypotheses)
        context.tendencies, context.found.sets.ranges = tendencies, ranges
        hypotheses = _givens(context)
        nodes = []
        for claim in scope.claims:
            assert claim.detail is not None
            with context.within(claim.source, {}, is_given=False):
                nodes.append(rule(context, claim.detail))
        finish_ranges(context)
        if not context.found.reread:
            break
    if context.found.transposed & context.found.powered:
        raise Ambiguous(r"^T may be a power or a transpose here: write ^\top or ^{1 \cdot T}")
    refuse_ties(context, nodes, hypotheses)
    hypotheses += differential_hypotheses(context, nodes, hypotheses)
    refuse_frozen_variables(hypotheses)
    refuse_bare_families(nodes, hypotheses)
    return (
        tuple(nodes),
        tuple(dict.fromkeys(implied(context, nodes, hypotheses) + hypotheses + context.found.sets.facts)),
        context,
    )


def _givens(context: Context) -> list[Statement]:
    hypotheses = []
    for clause in context.scope.hypotheses:
        try:
            with context.within(clause.source, {}):
                hypotheses += context.hypotheses(clause)
        except (Undecided, ReadError) as stop:
            stop.node = stop.node or clause.parts[0]
            raise
    # Only a definition that is used may raise a doubt, so what is read here with one is forgotten.
    choices, context.choices = context.choices, Choices()
    for definition in context.scope.definitions.values():
        # An ill-shaped definition is an error even if nothing uses it; an unsupported one is not.
        if definition.parameters is None and definition.head.base not in context.sets:
            slots = index_slots(context, definition)[: definition.key.count("#")]
            value = attempt(defined_value, context, definition, slots)
            if value and value.free and not value.random and definition.key in context.scope.random:
                raise frozen_variable(definition.key)
    if context.choices.asked:
        context.meanings.clear()
        context.found.held.clear()
    context.choices = choices
    return [hypothesis for hypothesis in hypotheses if hypothesis != TRUE]
