"""Uses of definitions: each is a `Named` term whose meaning is the body with the arguments put in."""

from dataclasses import replace

from symsml.elaboration.algebra.extents import entry_extents
from symsml.elaboration.context import GUESS, Context, Hint, Unfitted
from symsml.elaboration.symbols import missing_shape, shape_of
from symsml.errors import Ambiguous, Code, ReadError, ShapeError, Undecided
from symsml.names.references import Reference, reference
from symsml.names.spelling import shown
from symsml.names.table import Definition
from symsml.syntax.tree import Bracket, Operator, Script, Syntax, is_name
from symsml.syntax.vocabulary import TRANSPOSES
from symsml.terms import ONE, SCALAR, Expectation, Fold, Named, Shape, Symbol, Term, describe, substitute
from symsml.terms.abbreviations import array, entry
from symsml.terms.scalars import common_shape

_ARRAY_OPERATORS = ("tr", "det", "diag", "vec", "nabla")


def defined_value(context: Context, definition: Definition, indices: tuple[Term, ...]) -> Term:
    if definition.parameters is not None:
        slots = ", ".join(parameter.plain for parameter in definition.parameters)
        raise Ambiguous(
            f"{shown(definition.key)} is a function: write its arguments, as in {shown(definition.key)}({slots})"
        )
    meaning = instantiate(context, definition, indices)
    if definition.key in context.suspended:
        return Symbol(definition.key, meaning.shape, indices, is_random=meaning.random)
    return Named(definition.key, indices, meaning)


def instantiate(context: Context, definition: Definition, indices: tuple[Term, ...]) -> Term:
    slots = index_slots(context, definition)
    if len(indices) > len(slots):
        raise Undecided(f"{shown(definition.key)} is defined with fewer indices")
    body = _body(context, definition, slots)
    if len(slots) > len(indices):
        body = _gathered(context, definition, slots, body)
    return _put_in(context, body, dict(zip(_outer_slots(definition, slots, len(indices)), indices, strict=True)))


def index_slots(context: Context, definition: Definition) -> tuple[Symbol, ...]:
    return tuple(
        Symbol(context.unused_name(name) if name in context.scope.dimensions else name, integer=True)
        for name in definition.indices
    )


def _outer_slots(definition: Definition, slots: tuple[Symbol, ...], count: int) -> tuple[Symbol, ...]:
    """The slots that choose a member, without those that choose one of its entries."""
    lower = len(definition.head.lower)
    return slots[: lower - (len(slots) - count)] + slots[lower:]


def _gathered(context: Context, definition: Definition, slots: tuple[Symbol, ...], cell: Term) -> Term:
    """The declared array, of which the definition gives each entry."""
    shape = shape_of(context, definition.key)
    outer = _outer_slots(definition, slots, definition.key.count("#"))
    inner = [slot for slot in slots if slot not in outer]
    if not inner:
        raise Undecided(f"{definition.head.base} is defined member by member: write its index", Code.MISSING_RANGE)

    def at(i: Term, j: Term) -> Term:
        return substitute(
            cell, dict(zip(inner, (i, j) if inner[1:] else (j if shape.rows == ONE else i,), strict=True))
        )

    with context.within(definition.clause.source, {}):
        return array(shape, at, _without(cell, inner))


def _without(cell: Term, slots: list[Symbol]) -> Term:
    return substitute(cell, dict.fromkeys(slots, ONE))


def whole_array(context: Context, named: Reference) -> Term | None:
    """After s_i := exp(z_i) with z a vector, s is the vector of the s_i. So it is for a matrix."""
    definition = context.scope.entry_definition(named)
    if not definition or definition.parameters is not None or definition.key in context.unfolding:
        return None
    if any(use.reference.plain == named.plain for use in definition.clause.survey.uses):
        return None
    slots = index_slots(context, definition)
    cell = _body(context, definition, slots)
    extents = [entry_extents(slot, cell) for slot in slots]
    if any(len(found) != 1 for found in extents) or not cell.shape.is_scalar or definition.key in context.suspended:
        space = r"\mathbb{R}^{n \times d}" if slots[1:] else r"\mathbb{R}^n"
        raise missing_shape(f"declare {named.plain} as a scalar or an array", named.plain, space)
    shape = Shape(*[*[found[0].upper for found in extents], ONE][:2])
    cells = array(shape, lambda *at: substitute(cell, dict(zip(slots, at, strict=False))), _without(cell, list(slots)))
    return Named(named.plain, (), cells)


def _body(context: Context, definition: Definition, slots: tuple[Symbol, ...]) -> Term:
    key, suspended = definition.key, context.suspended - {definition.key}
    memo = (key, slots, suspended)
    if memo in context.meanings:
        return context.meanings[memo]
    if key in context.unfolding:
        raise Undecided(f"the definition of {shown(key)} is circular")
    names = [*definition.indices, *[parameter.plain for parameter in definition.parameters or ()]]
    is_entry = len(definition.indices) > key.count("#")
    declared = None if is_entry or not context.scope.is_array(key) else shape_of(context, key)
    context.unfolding.append(key)
    try:
        with context.within(definition.clause.source, dict(zip(names, slots, strict=True)), not definition.parameters):
            try:
                body = context.term(definition.body, Hint(*declared) if declared else Hint())
            except Unfitted:
                body = context.term(definition.body, GUESS)
            if declared and body.shape != declared:
                raise ShapeError(f"{shown(key)} is declared as {describe(declared)} but is {describe(body.shape)}")
    finally:
        context.unfolding.pop()
    context.meanings[memo] = body
    return body


def _put_in(context: Context, body: Term, values: dict[Symbol, Term]) -> Term:
    values = {slot: value for slot, value in values.items() if slot != value}
    if not values:
        return body
    if any(not value.free <= context.scope.sizes.keys() and not slot.is_random for slot, value in values.items()):
        for node in body.walk():
            if isinstance(node, Fold):
                for slot, value in values.items():
                    if slot.name in node.upper.free:
                        context.need_size(value)
    return substitute(body, values)


def apply(context: Context, definition: Definition, indices: tuple[Term, ...], arguments: tuple[Term, ...]) -> Term:
    """The meaning of a call. A function of scalars acts on each entry of an array."""
    parameters = definition.parameters or ()
    arrays = tuple(value for value in arguments if not value.shape.is_scalar)
    if not arrays:
        return _applied(context, definition, indices, arguments)
    pairs = [(p, value) for p, value in zip(parameters, arguments, strict=True) if not value.shape.is_scalar]
    if any(_needs_array(definition.body, parameter.plain) for parameter, _ in pairs):
        return _applied(context, definition, indices, arguments)
    declared = all(shape_of(context, parameter.plain) == value.shape for parameter, value in pairs)
    attempts = (_applied, _entrywise) if declared else (_entrywise, _applied)
    try:
        return attempts[0](context, definition, indices, arguments)
    except (ShapeError, Ambiguous):
        return attempts[1](context, definition, indices, arguments)


def _needs_array(body: Syntax, name: str) -> bool:
    for node in body.walk():
        named = reference(node)
        if named and any(holder.plain == name for holder in named.holders):
            return True
        transposed = isinstance(node, Script) and node.sup and any(is_name(n, *TRANSPOSES) for n in node.sup.walk())
        measured = isinstance(node, Bracket) and node.opening in (r"\|", r"\langle")
        is_array = transposed or measured or (isinstance(node, Operator) and node.name in _ARRAY_OPERATORS)
        if is_array and any((inner := reference(part)) and inner.plain == name for part in node.walk()):
            return True
    return False


def _entrywise(
    context: Context, definition: Definition, indices: tuple[Term, ...], arguments: tuple[Term, ...]
) -> Term:
    def cell(i: Term, j: Term) -> Term:
        return _applied(context, definition, indices, tuple(entry(value, i, j) for value in arguments))

    shape = common_shape("apply a function to", tuple(value for value in arguments if not value.shape.is_scalar))
    return array(shape, cell, cell(ONE, ONE))


def _applied(context: Context, definition: Definition, indices: tuple[Term, ...], arguments: tuple[Term, ...]) -> Term:
    pairs = list(zip(definition.parameters or (), arguments, strict=True))
    slots = index_slots(context, definition) + tuple(slot(context, name, value) for name, value in pairs)
    try:
        body = _body(context, definition, slots)
    except ShapeError as error:
        if all(shape_of(context, name.plain) == value.shape != SCALAR for name, value in pairs):
            raise ReadError(f"this given is ill-shaped: {error}", definition.clause.source, error.span) from error
        raise ShapeError(f"in {shown(definition.key)}, {error}") from error
    values = dict(zip(slots, indices + arguments, strict=True))
    names = {s.name for s in slots}
    random = {s.name for s, value in values.items() if value.random and s.name not in context.scope.random}
    for node in body.walk() if random else ():
        if isinstance(node, Expectation) and node.free & random and (node.free - names) & context.scope.random:
            raise Undecided(f"{shown(definition.key)} takes an expectation, so its argument can't be random")
    return _put_in(context, body, values)


def slot(context: Context, parameter: Reference, value: Term) -> Symbol:
    """A parameter keeps its name where it can, so that other definitions that mention the name see the argument."""
    name, scope = parameter.plain, context.scope
    clashes = shape_of(context, name) != value.shape or name in scope.dimensions
    own = Symbol(name, value.shape, (), name in scope.integers, value.random or name in scope.random)
    return replace(own, name=context.unused_name(name), integer=False) if clashes else own
