"""A bound on a function for all states, as it applies along the sequence of states that an infinite sum visits."""

from symsml.elaboration.context import Context
from symsml.elaboration.symbols import symbol
from symsml.names.clauses import Clause, arguments
from symsml.names.references import Reference
from symsml.syntax.tree import Name, is_name, joined
from symsml.terms import Call, ForAll, Statement, Symbol
from symsml.terms.build import conjuncts


def bound_along_sequences(context: Context, clause: Clause) -> list[Statement] | None:
    """`|V(s)| ≤ M for all s` as a bound on each V(s_t), if the claim has s only with a subscript."""
    scope = context.scope
    if clause.kind != "statement" or clause.conditions or not joined(clause.detail, "<", ">", r"\le", r"\ge"):
        return None
    if not any(is_name(index.upper, r"\infty") for found in scope.folds.values() for index in found.indices):
        return None
    calls = [use for use in clause.survey.uses if use.argument]
    places = [part for use in calls[:1] if use.argument for part in arguments(use.argument.content)]
    letters = [part.text for part in places if isinstance(part, Name)]
    used = {use.reference.plain for each in (*scope.claims, *scope.locals) for use in scope.uses(each)}
    is_sequence = all(Reference(name).indexed in scope.families.keys and name not in used for name in letters)
    is_for_all = all(index.name in letters and index.upper is None for index in clause.over)
    if len(calls) != 1 or not letters or len(letters) < len(places) or not is_sequence or not is_for_all:
        return None
    time = Symbol(context.unused_name("k"), integer=True)
    with context.binding({name: symbol(context, Reference(name).indexed, (time,)) for name in letters}):
        assert clause.detail is not None
        bound = context.statement(clause.detail)
    if sum(calls[0].reference.base in each.names for each in scope.hypotheses) == 1:
        context.found.sets.bounded.update(part.name for part in bound.walk() if isinstance(part, Call))
    return [ForAll(time, None, None, part) for part in conjuncts(bound)]
