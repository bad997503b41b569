"""Givens about a function at all points, as they apply along a sequence of states or to the members of a set."""

from symsml.elaboration.context import Context
from symsml.elaboration.series.sets import implicit_listing, is_listed, listing
from symsml.elaboration.series.state import Listing
from symsml.elaboration.symbols import shape_of, symbol
from symsml.names.clauses import Clause
from symsml.names.occurrences import arguments
from symsml.names.references import Reference
from symsml.syntax.tree import Name, Syntax, is_name, joined
from symsml.terms import ONE, Call, ForAll, Statement, Symbol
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


def for_all_members(context: Context, clause: Clause) -> list[Statement] | None:
    """`Q(s, a) ≥ 0 for all a`, as it applies to the values over which the claim sums or maximises a.

    Any other variable after "for" is taken only at its own value in the claim, which says less.
    """
    if clause.kind != "statement" or clause.detail is None or not (clause.over or clause.conditions):
        return None
    if any(index.upper for index in clause.over):
        return None
    stated = {min(part.children[0].names): part.children[1] for part in clause.conditions if _is_membership(part)}
    letters = [*stated, *[index.name for index in clause.over]]
    if len(stated) < len(clause.conditions) or not context.scope.indices.isdisjoint(letters):
        return None
    folds = [index for found in context.scope.folds.values() for index in found.indices if not index.is_partner]
    varied = [variable for claim in context.scope.claims for variable in claim.survey.varied]
    sets: dict[str, Listing] = {}
    for name in letters:
        within = stated.get(name) or next((index.within for index in folds if index.name == name), None)
        if within and is_listed(context, within):
            sets[name] = listing(context, within, name)
        elif name == "a" and not within and any(is_name(variable, "a", "a'") for variable in varied):
            sets[name] = implicit_listing(context, name, shape_of(context, name))
    others = set(letters) - sets.keys()
    passed = [part for use in clause.survey.uses if use.argument for part in arguments(use.argument.content)]
    if not sets or not others.isdisjoint(stated) or not all(any(is_name(p, name) for p in passed) for name in others):
        return None
    places = {name: Symbol(f"k_{{{name}}}", integer=True) for name in sets}
    with context.binding({name: found.at(places[name]) for name, found in sets.items()}):
        facts = conjuncts(context.statement(clause.detail))
    for name, found in sets.items():
        facts = [ForAll(places[name], ONE, found.size, fact) for fact in facts]
    return facts


def _is_membership(node: Syntax) -> bool:
    return joined(node, r"\in") and isinstance(node.children[0], Name)
