"""Descriptions of functions, membership of unspecified sets, and givens that hold at every point."""

from symsml.elaboration.calls import call_with
from symsml.elaboration.context import Context
from symsml.elaboration.symbols import declared_sizes, shape_of, space, symbol
from symsml.errors import Undecided
from symsml.names.clauses import Clause
from symsml.names.optimisation.declarations import REALS, said
from symsml.names.ranges import subscripts
from symsml.names.references import bare, reference, spelled
from symsml.syntax.building import bracketed, name
from symsml.syntax.tree import Infix, Name, Syntax, joined
from symsml.terms import ONE, SCALAR, Call, Implies, Shape, Statement, Symbol, Term
from symsml.terms.build import compare, conjunction
from symsml.terms.optimisation.nodes import Everywhere, Has, Member, Trait

_WITH_CONSTANTS = ("smooth", "Lipschitz", "strongly convex", "gradient dominated")
_OF_ARRAYS = ("Lipschitz", "projection", "differentiable")


def _region(context: Context, node: Syntax) -> tuple[bool, Shape] | None:
    """Whether the described set of this name is convex, and the shape of its members."""
    for subject, trait, values in filter(None, map(said, context.scope.givens)):
        if subject == node and trait in ("set", "convex set"):
            return trait == "convex set", space(context, values[0])
    return None


def region_membership(context: Context, value: Term, node: Syntax) -> Statement | None:
    region = _region(context, node)
    if region is not None and region[1] != value.shape:
        raise Undecided("a symbol's shape differs from that of the set that holds it")
    return region and Member(value, spelled(node), region[0])


def description(context: Context, subject: Syntax, trait: Trait, values: tuple[Syntax, ...]) -> Statement:
    scope, head = context.scope, bare(subject)
    if head is None or scope.key(head) not in scope.maps:
        return conjunction([])  # A set's description is carried by each statement of membership.
    key = scope.key(head)
    if key in scope.definitions:
        # It constrains the constants in a way that is not used, so they may take no part in a refutation.
        context.found.opaque.update(*[part.names for part in (*values, scope.definitions[key].body)])
        return conjunction([])
    variable = Symbol(context.unused_name("u"), _domain(context, key))
    value = call_with(context, head, bracketed(name(variable.name)), (variable,))
    if not isinstance(value, Call) or value.arguments[-1] != variable:
        raise Undecided(f"only a function of one argument can be called {trait}")
    if not value.shape.is_scalar and trait not in _OF_ARRAYS:
        raise Undecided(f"only a function with scalar values can be called {trait}")
    if trait == "projection":
        return Has(trait, variable, value, (), spelled(values[0]))
    if trait == "least" and values[1:]:
        point = context.value(values[0])
        inside = region_membership(context, point, values[1])
        if not isinstance(inside, Member) or not inside.is_convex:
            raise Undecided(rf"say that the set is convex, as in {spelled(values[1])} \text{{ is convex}}")
        return conjunction([Has(trait, variable, value, (point,), inside.region), inside])
    parameters = tuple(map(context.value, values))
    expected = variable.shape if trait in ("least", "subgradient") else SCALAR
    if any(parameter.shape != expected for parameter in parameters):
        raise Undecided(f"what goes with '{trait}' has the wrong shape")
    signs = [compare(parameters[0], ">", 0)] if trait in _WITH_CONSTANTS else []
    return conjunction([Has(trait, variable, value, parameters), *signs])


def _domain(context: Context, key: str) -> Shape:
    domain = context.scope.maps[key].domain
    named = reference(domain) if domain else None
    if named is None or named.plain != REALS:
        raise Undecided(
            r"properties of a function are supported on a whole space, as in f: \mathbb{R}^d \to \mathbb{R}"
        )
    return space(context, domain)


def quantified_points(context: Context, clause: Clause) -> list[str]:
    """The variables after "for all" that are no indices, if one is a vector or the argument of a function."""
    if clause.kind != "statement" or clause.detail is None or not (clause.over or clause.conditions):
        return []
    ranged = [part.children[0] for part in clause.conditions if joined(part, r"\in")]
    stated = [index.name for index in clause.over] + [each.text for each in ranged if isinstance(each, Name)]
    points = [each for each in dict.fromkeys(stated) if each not in subscripts(clause.detail)]
    inside = [use.argument.names for use in clause.survey.uses if use.argument and use.reference.base not in "EP"]
    is_telling = any(each in names for each in points for names in inside)
    return points if is_telling or any(not _shape(context, clause, each).is_scalar for each in points) else []


def _range_of(clause: Clause, point: str) -> Syntax | None:
    ranges = [part for part in clause.conditions if isinstance(part, Infix) and joined(part, r"\in")]
    return next((part.operands[1] for part in ranges if part.operands[0] == name(point)), None)


def _shape(context: Context, clause: Clause, point: str) -> Shape:
    scope = context.scope
    if (stated := _range_of(clause, point)) is not None:
        region = _region(context, stated)
        return region[1] if region else space(context, stated)
    if scope.is_array(point) or any(index.name == point and index.lower for index in clause.over):
        return shape_of(context, point)
    for use in clause.survey.uses:
        key = scope.key(use.reference.unprimed)
        if use.argument and use.argument.content == name(point):
            sizes = declared_sizes(context)
            return _domain(context, key) if key in scope.maps else Shape(sizes[0], ONE) if len(sizes) == 1 else SCALAR
    return SCALAR


def point_symbols(context: Context, clause: Clause, points: list[str]) -> dict[str, Symbol]:
    """A symbol for each quantified point, named apart from all that a definition may mention."""
    made: dict[str, Symbol] = {}
    for point in points:
        made[point] = Symbol(context.unused_name(point, *made.values()), _shape(context, clause, point))
        if point in context.scope.integers or symbol(context, point).is_random:
            raise Undecided('"for" in a given is supported for indices and for real points')
    return made


def everywhere(fact: Statement, guards: list[Statement], points: list[Symbol]) -> Statement:
    guards = [guard for guard in guards if guard != conjunction([])]
    fact = Implies(conjunction(guards), fact) if guards else fact
    for point in reversed(points):
        fact = Everywhere(point, fact) if point.name in fact.free else fact
    return fact
