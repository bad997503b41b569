"""Derivatives of a function at a point: f'(u), ∇f(u) and ∇_w L(w_0)."""

from dataclasses import replace

from symsml.elaboration.algebra.powers import raised, transposes
from symsml.elaboration.calls import call_term, call_with, with_calls
from symsml.elaboration.context import Context, is_zero
from symsml.elaboration.named_values import subscripted
from symsml.elaboration.networks.functions import acts_on_entries
from symsml.elaboration.networks.stop_gradients import past_stops
from symsml.elaboration.symbols import shape_of
from symsml.errors import Ambiguous, ShapeError, Undecided
from symsml.names.occurrences import arguments
from symsml.names.references import Reference, bare
from symsml.names.table import Definition
from symsml.syntax.tree import (
    Bracket,
    Command,
    Numeral,
    Script,
    Syntax,
    factors,
    unwrapped,
)
from symsml.terms import ONE, At, Binding, Call, Derivative, Entry, Named, Symbol, Term, substitute
from symsml.terms.abbreviations import array, entry
from symsml.terms.build import transpose

HIGHEST_ORDER = 8


def order_of(node: Syntax | None) -> int:
    if node is None:
        return 1
    if not (isinstance(node, Numeral) and node.text.isdigit() and 1 <= int(node.text) <= HIGHEST_ORDER):
        raise Undecided(f"the order of a derivative must be a number from 1 to {HIGHEST_ORDER}")
    return int(node.text)


def called_factors(context: Context, node: Syntax) -> list[Syntax]:
    return with_calls(context, factors(node))


def function_of(context: Context, node: Syntax) -> Definition | None:
    named = bare(unwrapped(node))
    definition = named and named.plain not in context.bound and context.scope.definitions.get(context.scope.key(named))
    return definition if definition and definition.parameters else None


def own_arguments(definition: Definition) -> Bracket:
    assert definition.clause.detail is not None
    bracket = definition.clause.detail.children[0].children[1]
    assert isinstance(bracket, Bracket)
    return bracket


def function_value(context: Context, node: Syntax) -> Term:
    """In ∂J/∂θ, a function with no arguments is taken at its own parameters."""
    definition, named = function_of(context, node), bare(unwrapped(node))
    if definition is None or named is None:
        return context.value(node)
    return call_term(context, named, own_arguments(definition))


def call_in(context: Context, node: Syntax) -> tuple[Reference, Bracket] | None:
    parts = called_factors(context, unwrapped(node))
    match parts:
        case [Command("call", (head, Bracket() as bracket))] if (named := bare(head)) and not named.primes:
            return named, bracket
    return None


def by_parameter(context: Context, head: Reference, bracket: Bracket, variables: list[Syntax]) -> Term | None:
    """∇_w L(w_0) is the gradient by the parameter w, at w_0, and ∂L(w_0)/∂w_j is one of its entries."""
    named, parts = bare(variables[0]), arguments(bracket.content)
    if not named or len(set(variables)) > 1:
        return None
    definition = context.scope.definitions.get(context.scope.key(head))
    names = [each.plain for each in definition.parameters or ()] if definition else [_iterated(each) for each in parts]
    is_entry = named.plain not in names and len(named.lower) == len(variables) == 1 and not named.upper
    name = named.base if is_entry else named.plain
    if names.count(name) != 1 or (not definition and any(name in index.names for index in head.indices)):
        return None
    values, place = tuple(map(context.value, parts)), names.index(name)
    if len(values) != len(names) or any(name in value.free for value in values):
        return None
    if name in context.scope.definitions and any(name in part.names for part in bracket.children):
        return None
    shape = values[place].shape
    if is_entry and (shape.is_scalar or not shape.is_column or context.scope.is_known(context.scope.key(named))):
        return None
    if not definition and context.scope.is_array(name) and shape_of(context, name) != shape:
        return None
    value = at_point(context, head, bracket, values, place, len(variables))
    if is_entry and value.shape != shape:
        return None
    value = as_written(rf"\nabla_{{{name}}}", len(variables), call_with(context, head, bracket, values), value)
    return subscripted(context, value, named.lower) if is_entry else value


def _iterated(argument: Syntax) -> str:
    """The θ of a point such as θ^{(t)}, θ_t, θ_0 or θ^*, which names the argument of a function with no definition."""
    named = bare(argument)
    if named is None or named.words or named.mark not in ("", "*"):
        return ""
    is_step = all(index.names <= set("tkn") if index.names else is_zero(index) for index in named.lower)
    return named.base if (named.indices or named.mark) and is_step else ""


def as_written(operator: str, order: int, call: Term, value: Term) -> Term:
    """A derivative at a point, to be printed as ∇f(u)."""
    if not isinstance(value, At) or not isinstance(call, Named | Call):
        return value
    form = call.form if isinstance(call, Named) else call.name
    return Named(operator + (f"^{order} " if order > 1 else " ") + form, call.arguments, value)


def at_point(
    context: Context, head: Reference, bracket: Bracket, values: tuple[Term, ...], place: int, order: int
) -> Term:
    point = values[place]
    variable = Symbol(context.unused_name("t" if point.shape.is_scalar else "u", *values), point.shape)
    value = call_with(context, head, bracket, (*values[:place], variable, *values[place + 1 :]))
    if isinstance(point, Symbol) and not (point.name in value.free or point.integer or point.random or point.indices):
        variable, value = point, substitute(value, {variable: point})
    for _ in range(order):
        value = differentiate(value, variable)
    return value if variable == point else At(value, (Binding(variable, point),))


def differentiate(body: Term, variable: Symbol | Entry) -> Term:
    symbol = variable.array if isinstance(variable, Entry) else variable
    assert isinstance(symbol, Symbol)
    return past_stops(body, symbol, lambda free_body: _derivative(free_body, variable))


def _derivative(body: Term, variable: Symbol | Entry) -> Term:
    if body.shape.rows == ONE and not body.shape.is_scalar and variable.shape.is_column and variable.shape.rows != ONE:
        return transpose(Derivative(transpose(body), variable))
    try:
        return Derivative(body, variable)
    except ShapeError as error:
        raise Undecided(str(error)) from error


def primed_term(context: Context, head: Reference, bracket: Bracket, order: int) -> Term:
    """f'(u), which acts on each entry if f does."""
    values = tuple(map(context.value, arguments(bracket.content)))
    if values[1:]:
        raise Ambiguous(r"a prime on a function of several arguments: write \partial with the variable")
    if order > HIGHEST_ORDER:
        raise Undecided(f"the order of a derivative must be a number from 1 to {HIGHEST_ORDER}")
    plain, point = replace(head, power=None), values[0]
    called = call_with(context, plain, bracket, values)
    if not point.shape.is_scalar and called.shape == point.shape and _acts_on_scalars(context, plain, bracket):
        slope = array(
            point.shape, lambda i, j: at_point(context, plain, bracket, (entry(point, i, j),), 0, order), called
        )
    else:
        slope = at_point(context, plain, bracket, values, 0, order)
    indices = called.arguments[:-1] if isinstance(called, Named | Call) else ()
    primed = replace(plain, base=plain.base + "'" * order)
    value = Named((primed.family if indices else primed.plain) + "(#)", (*indices, point), slope)
    return value if head.power is None else raised(context, value, head.power)


def _acts_on_scalars(context: Context, head: Reference, bracket: Bracket) -> bool:
    definition = context.scope.definitions.get(context.scope.key(head))
    return acts_on_entries(context.scope, head) or (
        definition is not None
        and not any(
            (isinstance(part, Bracket) and part.opening == r"\|") or (isinstance(part, Script) and transposes(part.sup))
            for part in definition.body.walk()
        )
        and call_with(context, head, bracket, (ONE,)).shape.is_scalar
    )
