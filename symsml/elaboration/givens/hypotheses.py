"""Givens as hypotheses. One with a free index holds for all its values."""

from dataclasses import replace

from symsml.elaboration.algebra.extents import Extent, declared_extents
from symsml.elaboration.algebra.folds import index_symbol
from symsml.elaboration.context import Context
from symsml.elaboration.givens.sets_and_properties import DECLARATIONS, OF_PAIRS, described, membership, symbols
from symsml.elaboration.optimisation.givens import everywhere, point_symbols, quantified_points
from symsml.elaboration.probability.laws import distributed, law_of
from symsml.elaboration.series.bounds import bound_along_sequences, for_all_members
from symsml.elaboration.series.sets import set_facts
from symsml.errors import Ambiguous, Code, Undecided
from symsml.names.clauses import Clause
from symsml.names.properties import Property
from symsml.names.references import bare, reference
from symsml.syntax.tree import Bracket, Name, Script, Syntax, items, joined, names_in, unwrapped
from symsml.terms import (
    ONE,
    And,
    Distributed,
    Entry,
    Expectation,
    ForAll,
    Identity,
    Implies,
    Independent,
    Sample,
    Statement,
    Symbol,
    Term,
    substitute,
)
from symsml.terms.abbreviations import ones
from symsml.terms.build import compare, conjunction, conjuncts, mul, power

_JOINT: tuple[Property, ...] = ("independent", "iid", *OF_PAIRS)
_MATCHED_MOMENTS = 4
_OF_VALUES = r"state a property of a function by its values, as in f(x) > 0 \text{ for all } x"


def read_hypotheses(context: Context, clause: Clause) -> list[Statement]:
    if clause.kind == "map" or _only_declares(context, clause):
        return []
    for rule in (set_facts, bound_along_sequences, for_all_members):
        if (found := rule(context, clause)) is not None:
            return found
    if clause.kind == "statement" and not (clause.over or clause.conditions or clause.survey.has_indices):
        return _facts(context, clause)
    if points := quantified_points(context, clause):
        return _at_every_point(context, clause, point_symbols(context, clause, points))
    indices = _general_indices(context, clause)
    with context.binding(dict(indices)):
        conditions = [context.statement(condition) for condition in clause.conditions]
        extents = {
            index.name: Extent(context.value(index.lower), context.value(index.upper))
            for index in clause.over
            if index.lower and index.upper
        }
        closing = _Closing(context, indices, extents, conditions)
        if (whole := _normal_vector(closing, clause)) is not None:
            return whole
        facts = [closing(fact) for fact in _facts(context, clause)]
        return facts + [f for said in clause.properties if said in _JOINT for f in _joint(closing, clause, said)]


def _at_every_point(context: Context, clause: Clause, points: dict[str, Symbol]) -> list[Statement]:
    own = [condition for condition in clause.conditions if not condition.names.isdisjoint(points)]
    rest = replace(
        clause,
        over=tuple(index for index in clause.over if index.name not in points),
        conditions=tuple(condition for condition in clause.conditions if condition not in own),
    )
    indices = _general_indices(context, rest)
    with context.binding({**indices, **points}):
        limits = {
            i.name: Extent(context.value(i.lower), context.value(i.upper)) for i in clause.over if i.lower and i.upper
        }
        guards = [context.statement(condition) for condition in own]
        for name in sorted(limits.keys() & points.keys()):
            guards += [compare(limits[name][0], "≤", points[name]), compare(points[name], "≤", limits[name][1])]
        closing = _Closing(context, indices, limits, [context.statement(condition) for condition in rest.conditions])
        return [closing(everywhere(fact, guards, list(points.values()))) for fact in _facts(context, clause)]


def _only_declares(context: Context, clause: Clause) -> bool:
    named = reference(clause.detail) if clause.kind == "set" and clause.detail else None
    if named is None or named.plain != r"\mathbb{R}" or len(clause.named) < len(clause.subjects):
        return False
    return all(context.scope.key(subject) not in context.scope.definitions for subject in clause.named)


def _general_indices(context: Context, clause: Clause) -> dict[str, Symbol]:
    scope = context.scope
    if _is_law_of_one_variable(clause):
        return {}
    letters = [use.reference.plain for use in clause.survey.uses if use.role == "index"]
    stated = [index.name for index in clause.over]
    free = scope.families.free_indices(clause) | (scope.indices - scope.sizes.keys())
    entries = [node.sub for node in clause.nodes if isinstance(node, Script) and isinstance(node.base, Bracket)]
    free |= {sub.text for sub in entries if isinstance(sub, Name) and sub.text in stated}  # as in (Ux)_i
    general = [name for name in dict.fromkeys(letters) if name in free and scope.families.is_general(name, clause)]
    if len(general) == 2 and not clause.conditions and _orders_members(clause):
        if len(stated) != 1:
            raise Ambiguous(r"say which index takes every value, as in \text{ for all } i", Code.MISSING_RANGE)
        general = stated
    conditioned = names_in(clause.conditions)
    if any(name not in general for name in stated) or (conditioned and conditioned.isdisjoint(general)):
        raise Undecided('"for" in a given is supported for indices, not for real variables')
    particular = [name for name in dict.fromkeys(letters) if name in free and name not in general]
    claimed = {use.reference.plain for claim in scope.claims for use in claim.survey.uses} | scope.sizes.keys()
    if len(particular) > 1 and claimed.isdisjoint(particular):
        raise Ambiguous(r"write the condition on the indices in the same given, as in \text{ for } i \ne j")
    indices: dict[str, Symbol] = {}
    for name in general:
        with context.binding(dict(indices)):
            indices[name] = index_symbol(context, name)
    return indices


def _is_law_of_one_variable(clause: Clause) -> bool:
    """Whether it is like z ~ N(μ_k, 1), which can't be meant for every k."""
    is_stated = clause.kind == "statement" and joined(clause.detail, r"\sim")
    subjects = clause.parts[0].children[:1] if is_stated else clause.subjects if clause.kind == "law" else ()
    variables = [items(unwrapped(each), r"\mid")[0] for each in subjects]
    return (
        bool(variables) and all(isinstance(each, Name) for each in variables) and not (clause.over or clause.conditions)
    )


def _orders_members(clause: Clause) -> bool:
    """Whether it is x_k ≥ x_i, which for all i and k would make the members equal."""
    sides = [bare(side) for side in clause.parts[0].children[:2]]
    if not (joined(clause.detail, "<", ">", r"\le", r"\ge") and sides[0] and sides[1]):
        return False
    return sides[0].family == sides[1].family and all(isinstance(i, Name) for i in sides[0].indices + sides[1].indices)


def _facts(context: Context, clause: Clause) -> list[Statement]:
    if clause.kind == "statement":
        assert clause.detail is not None
        if joined(clause.detail, "<", ">", r"\le", r"\ge") and any(_is_map(context, s) for s in clause.detail.children):
            raise Undecided(_OF_VALUES)
        return conjuncts(context.statement(clause.detail))
    if clause.detail is not None:
        rule = membership if clause.kind == "set" else distributed
        return [fact for subject in clause.subjects for fact in rule(context, context.value(subject), clause.detail)]
    said = [each for each in clause.properties if each not in DECLARATIONS and each not in _JOINT]
    if clause.subjects and all(_is_map(context, subject) for subject in clause.subjects):
        # A claim is about where its derivatives exist, and a counterexample's functions are polynomials.
        said = [each for each in said if not each.endswith("differentiable")]
        if said:
            raise Undecided(_OF_VALUES)
    return [fact for each in said for fact in described(context, each, list(map(context.value, clause.subjects)))]


def _is_map(context: Context, node: Syntax) -> bool:
    """Whether it is the bare name of a function with no formula, whose calls a fact about that name would not reach."""
    named, scope = bare(node), context.scope
    return named is not None and scope.key(named) in scope.maps.keys() - scope.definitions


class _Closing:
    """Closes a fact over the free indices that it mentions."""

    def __init__(
        self, context: Context, indices: dict[str, Symbol], extents: dict[str, Extent], conditions: list[Statement]
    ) -> None:
        self.context, self.indices, self.extents, self.conditions = context, indices, extents, conditions

    def __call__(self, fact: Statement) -> Statement:
        if self.conditions:
            fact = Implies(conjunction(self.conditions), fact)
        for name, index in reversed(self.indices.items()):
            if index.name in fact.free:
                fact = self.over(name, index, fact)
        return fact

    def limits(self, name: str, index: Symbol, fact: Statement | Term) -> list[Extent]:
        return [self.extents[name]] if name in self.extents else declared_extents(self.context, index, fact)

    def over(self, name: str, index: Symbol, fact: Statement) -> Statement:
        extents = self.limits(name, index, fact)
        if not extents:
            return ForAll(index, None, None, fact)
        inside = [compare(a, "≤", b) for lower, upper in extents[1:] for a, b in ((lower, index), (index, upper))]
        return ForAll(index, *extents[0], Implies(And(tuple(inside)), fact) if inside else fact)


def _normal_vector(closing: _Closing, clause: Clause) -> list[Statement] | None:
    """All the entries of a vector, i.i.d. and normal, make it normal. That says what both their clauses say."""
    context = closing.context
    said = [
        c for c in context.scope.hypotheses if (c.subjects, c.over, c.conditions) == (clause.subjects, clause.over, ())
    ]
    laws = [c for c in said if c.kind == "law"]
    samples = [c for c in said if c.properties in (("iid",), ("independent",))]
    if not (len(laws) == len(clause.subjects) == len(closing.indices) == 1 and samples and clause in laws + samples):
        return None
    ((name, index),) = closing.indices.items()
    entry, detail = context.value(clause.subjects[0]), laws[0].detail
    if not (isinstance(entry, Entry) and isinstance(vector := entry.array, Symbol) and vector.shape.is_column):
        return None
    is_whole = entry.row == index and closing.limits(name, index, entry) == [(ONE, vector.shape.rows)]
    if not (is_whole and detail and name not in detail.names and not vector.indices and law_of(detail)[0] == "normal"):
        return None
    if clause in samples:
        return []
    with context.within(clause.source, {}):
        mean, variance = map(context.value, law_of(detail)[1])
    if not all(value.shape.is_scalar and not value.random for value in (mean, variance)):
        raise Undecided("the law of an entry needs scalar parameters that are not random")
    parameters = mul(mean, ones(vector.shape)), mul(variance, Identity(vector.shape.rows))
    return [Distributed(vector, "normal", parameters), compare(variance, "≥", 0)]


def _joint(closing: _Closing, clause: Clause, said: Property) -> list[Statement]:
    context = closing.context
    groups = [[context.value(part) for part in items(unwrapped(subject))] for subject in clause.subjects]
    values = [value for group in groups for value in group]
    if not closing.indices:
        if said in OF_PAIRS:
            return described(context, said, values)
        if not groups[1:]:
            raise Undecided(rf"'{said}' needs several variables, or a family such as X_1, \dots, X_n")
        alike = _alike(context, clause, groups) if said == "iid" else []
        return [Independent(tuple(map(symbols, groups))), *alike]
    if len(closing.indices) > 1 or groups[1:] or closing.conditions:
        raise Undecided(f"'{said}' is supported for one family with one index, or for tuples such as (x_i, y_i)")
    ((name, index),) = closing.indices.items()
    extents = closing.limits(name, index, values[0])
    lower, upper = extents[0] if extents else (None, None)
    if said in OF_PAIRS and not values[1:]:
        other = Symbol(context.unused_name("j"), integer=True)
        pair = Implies(compare(index, "≠", other), OF_PAIRS[said](values[0], substitute(values[0], {index: other})))
        return [ForAll(index, lower, upper, ForAll(other, lower, upper, pair))]
    members = symbols(values)
    if said in OF_PAIRS or any(member.indices != (index,) for member in members):
        raise Undecided(f"'{said}' is supported for one family with one index, or for tuples such as (x_i, y_i)")
    return [Sample(index, lower, upper, members, said == "iid")]


def _alike(context: Context, clause: Clause, groups: list[list[Term]]) -> list[Statement]:
    """Two symbols have no way to share a law but by name, so their low moments are equated, and nothing is refuted."""
    members = symbols([value for group in groups for value in group])
    if all(member.name in context.scope.laws for member in members):
        return []
    if len(members) > len(groups) or not all(member.shape.is_scalar for member in members):
        raise Undecided(r"write identically distributed vectors as a family, x_1, \dots, x_n")
    context.found.opaque.update(member.name for member in members)
    return [
        compare(Expectation(power(member, order)), "=", Expectation(power(members[0], order)))
        for member in members[1:]
        for order in range(1, _MATCHED_MOMENTS + 1)
    ]
