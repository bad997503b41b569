"""Derivatives in all their notations."""

import re
from collections.abc import Callable
from dataclasses import replace

from symsml.errors import Ambiguous, ShapeError, Undecided
from symsml.notation.calls import call_term, call_with, with_calls
from symsml.notation.clauses import arguments
from symsml.notation.context import Context, Hint
from symsml.notation.definitions import index_slots, instantiate
from symsml.notation.names import named_term
from symsml.notation.powers import raised, transposes
from symsml.notation.products import combine, product
from symsml.notation.references import Reference, bare, reference
from symsml.notation.scope import Definition
from symsml.notation.symbols import shown
from symsml.notation.syntax import (
    Bracket,
    Command,
    Infix,
    Name,
    Numeral,
    Operator,
    Script,
    Syntax,
    factors,
    items,
    joined,
    row,
    unwrapped,
)
from symsml.terms import ONE, At, Binding, Call, Derivative, Entry, Named, Symbol, Term, substitute
from symsml.terms.abbreviations import array, entry
from symsml.terms.build import divide, mul, power, transpose

HIGHEST_ORDER = 8
BY_SQUARE = r"\frac{\partial}{\partial #}\left(#\right)"
Reading = Callable[[], Term]


def _order(node: Syntax | None) -> int:
    if node is None:
        return 1
    if not (isinstance(node, Numeral) and node.text.isdigit() and 1 <= int(node.text) <= HIGHEST_ORDER):
        raise Undecided(f"the order of a derivative must be a number from 1 to {HIGHEST_ORDER}")
    return int(node.text)


def derivative_term(context: Context, node: Operator) -> Term:
    if node.name == "nabla" and node.sub is None:
        return _gradient(context, node)
    variables = _variables(context, node)
    body, finish = _reach(context, node, variables[0])
    call = _call_in(context, body)
    if call is not None and (at_point := _by_parameter(context, *call, variables)) is not None:
        return finish(at_point)

    def read() -> Term:
        return _function_value(context, body)

    for variable in variables:
        read = _differentiated(context, read, variable, body)
    return finish(read())


def _variables(context: Context, node: Operator) -> list[Syntax]:
    """The variables, once for each time, in the order in which to differentiate."""
    order = _order(node.sup)
    if node.sub is not None:
        written = factors(node.sub)
        if joined(node.sub, ",") or (written[1:] and order not in (1, len(written))):
            raise Undecided("a gradient by several variables is not supported")
        return list(written) if written[1:] else [node.sub] * order
    variables: list[Syntax] = []
    for part in node.variables:
        if order > len(node.variables) and isinstance(part, Script) and isinstance(part.sup, Numeral):
            once = part.base if part.sub is None else replace(part, sup=None)
            variables += [once] * _order(part.sup)
        else:
            variables.append(part)
    if len(variables) != order:
        raise context.error(f"expected {order} lower differentials to match the order", node)
    rows = [part for part in variables if isinstance(part, Script) and transposes(part.sup)]
    columns = [part for part in reversed(variables) if part not in rows]
    if len({part for part in columns if _is_array(context, part)}) > 1:
        raise Ambiguous(r"write a mixed derivative by two vectors with \partial x \partial y^\top")
    return columns + rows


def _is_array(context: Context, node: Syntax) -> bool:
    return not context.value(node).shape.is_scalar


def _reach(context: Context, node: Operator, variable: Syntax) -> tuple[Syntax, Callable[[Term], Term]]:
    """What the operator acts on, and how the factors after that follow."""
    body = node.body
    if isinstance(body, Infix) and body.signs[0].text != "/":
        first = _factors(context, body.operands[0])[-1]
        if _is_closed(context, first) or any(map(_has_derivative, body.operands[1:])):
            rest = [context.value(operand) for operand in body.operands[1:]]
            if not any(map(_has_derivative, body.operands[1:])):
                _check_constant(context, variable, rest)

            def finish(value: Term) -> Term:
                for sign, factor in zip(body.signs, rest, strict=True):
                    value = combine(context, value, sign.text, factor)
                return value

            return body.operands[0], finish
    parts = _factors(context, body)
    stop = next((n for n, part in enumerate(parts) if n and _has_derivative(part)), len(parts))
    first, sup = parts[0], None
    if isinstance(first, Script) and transposes(first.sup) and first.sub is None:
        if node.name == "nabla" and _is_scalar_function(context, first.base):
            parts[0], sup, stop = first.base, first.sup, 1
    elif stop > 1 and node.name == "nabla" and _is_scalar_function(context, first):
        _check_constant(context, variable, [context.value(row(parts[1:stop]))])
        stop = 1
    after = [context.value(row(parts[stop:]))] if parts[stop:] else []
    return row(parts[:stop]), lambda value: product([raised(context, value, sup) if sup else value, *after])


def _factors(context: Context, node: Syntax) -> list[Syntax]:
    return with_calls(context, factors(node))


def _has_derivative(node: Syntax) -> bool:
    first = factors(node)[0]
    return isinstance(first, Operator) and first.name in ("partial", "nabla")


def _is_function(context: Context, node: Syntax) -> bool:
    named = bare(node)
    if isinstance(node, Operator):
        return node.name == "log"
    return (isinstance(node, Command) and node.name == "call") or bool(
        named and named.plain in context.scope.definitions
    )


def _is_scalar_function(context: Context, node: Syntax) -> bool:
    return _is_function(context, node) and _function_value(context, node).shape.is_scalar


def _is_closed(context: Context, node: Syntax) -> bool:
    return isinstance(node, Bracket) or _is_function(context, node)


def _check_constant(context: Context, variable: Syntax, rest: list[Term]) -> None:
    named = reference(unwrapped(variable))
    key = named and context.scope.owner(named)
    if any(key in value.free or any(getattr(part, "form", "") == key for part in value.walk()) for value in rest):
        raise Ambiguous("brackets would show how far the derivative reaches")


def _function_of(context: Context, node: Syntax) -> Definition | None:
    named = bare(unwrapped(node))
    definition = named and named.plain not in context.bound and context.scope.definitions.get(context.scope.key(named))
    return definition if definition and definition.parameters else None


def _own_arguments(definition: Definition) -> Bracket:
    assert definition.clause.detail is not None
    bracket = definition.clause.detail.children[0].children[1]
    assert isinstance(bracket, Bracket)
    return bracket


def _function_value(context: Context, node: Syntax) -> Term:
    """In ∂J/∂θ, a function with no arguments is taken at its own parameters."""
    definition, named = _function_of(context, node), bare(unwrapped(node))
    if definition is None or named is None:
        return context.value(node)
    return call_term(context, named, _own_arguments(definition))


def _call_in(context: Context, node: Syntax) -> tuple[Reference, Bracket] | None:
    parts = _factors(context, unwrapped(node))
    match parts:
        case [Command("call", (head, Bracket() as bracket))] if (named := bare(head)) and not named.primes:
            return named, bracket
    return None


def _by_parameter(context: Context, head: Reference, bracket: Bracket, variables: list[Syntax]) -> Term | None:
    """∇_w L(w_0) is the gradient by the parameter w, at w_0."""
    definition = context.scope.definitions.get(context.scope.key(head))
    names = [parameter.plain for parameter in definition.parameters or ()] if definition else []
    named = bare(variables[0])
    if not named or named.plain not in names or len(set(variables)) > 1:
        return None
    values = tuple(map(context.value, arguments(bracket.content)))
    if len(values) != len(names) or any(named.plain in value.free for value in values):
        return None
    if named.plain in context.scope.definitions and any(named.plain in part.names for part in bracket.children):
        return None
    value = _at_point(context, head, bracket, values, names.index(named.plain), len(variables))
    return _written(rf"\nabla_{{{named.plain}}}", len(variables), call_with(context, head, bracket, values), value)


def _written(operator: str, order: int, call: Term, value: Term) -> Term:
    """A derivative at a point, to be printed as ∇f(u)."""
    if not isinstance(value, At) or not isinstance(call, Named | Call):
        return value
    form = call.form if isinstance(call, Named) else call.name
    return Named(operator + (f"^{order} " if order > 1 else " ") + form, call.arguments, value)


def _at_point(
    context: Context, head: Reference, bracket: Bracket, values: tuple[Term, ...], place: int, order: int
) -> Term:
    point = values[place]
    variable = Symbol(context.unused_name("t" if point.shape.is_scalar else "u", *values), point.shape)
    value = call_with(context, head, bracket, (*values[:place], variable, *values[place + 1 :]))
    if isinstance(point, Symbol) and not (point.name in value.free or point.integer or point.random or point.indices):
        variable, value = point, substitute(value, {variable: point})
    for _ in range(order):
        value = _by(value, variable)
    return value if variable == point else At(value, (Binding(variable, point),))


def _by(body: Term, variable: Symbol | Entry) -> Term:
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
            point.shape, lambda i, j: _at_point(context, plain, bracket, (entry(point, i, j),), 0, order), called
        )
    else:
        slope = _at_point(context, plain, bracket, values, 0, order)
    indices = called.arguments[:-1] if isinstance(called, Named | Call) else ()
    primed = replace(plain, base=plain.base + "'" * order)
    value = Named((primed.family if indices else primed.plain) + "(#)", (*indices, point), slope)
    return value if head.power is None else raised(context, value, head.power)


def _acts_on_scalars(context: Context, head: Reference, bracket: Bracket) -> bool:
    definition = context.scope.definitions.get(context.scope.key(head))
    return (
        definition is not None
        and not any(
            (isinstance(part, Bracket) and part.opening == r"\|") or (isinstance(part, Script) and transposes(part.sup))
            for part in definition.body.walk()
        )
        and call_with(context, head, bracket, (ONE,)).shape.is_scalar
    )


def _gradient(context: Context, node: Operator) -> Term:
    """A bare ∇ differentiates by the function's first argument, or else by the only variable in sight."""
    order, definition = _order(node.sup), _function_of(context, node.body)
    call = _call_in(context, node.body)
    if definition and (named := bare(unwrapped(node.body))):
        call = named, _own_arguments(definition)
    if call is not None:
        head, bracket = call
        if len(items(items(bracket.content, ";", r"\mid")[0])) > 1:
            raise Ambiguous(r"a gradient of a function of several arguments: write its variable, as in \nabla_x")
        values = tuple(map(context.value, arguments(bracket.content)))
        value = _at_point(context, head, bracket, values, 0, order)
        return _written(r"\nabla", order, call_with(context, head, bracket, values), value)
    value = context.value(node.body)
    names = [name for name in sorted(value.free) if name not in context.scope.integers]
    variables = context.scope.variables or [
        Name(name, span=node.span) for name in names if "#" not in name and not names[1:]
    ]
    if len(variables) != 1 or bare(unwrapped(node.body)) == bare(variables[0]) or isinstance(value, Symbol):
        raise Ambiguous(r"write the gradient's variable, as in \nabla_x")
    return derivative_term(context, replace(node, sub=variables[0]))


def _differentiated(context: Context, read: Reading, written: Syntax, body: Syntax) -> Reading:
    node = unwrapped(written)
    if (
        isinstance(node, Script)
        and not reference(node)
        and transposes(node.sup)
        and (inner := bare(unwrapped(node.base)))
    ):
        named: Reference | None = replace(inner, power=node.sup)
    else:
        named = reference(node)
    is_squared = named is not None and named.power == Numeral("2", span=node.span)
    if named is None or not (named.power is None or is_squared or transposes(named.power)):
        raise Undecided("the variable of a derivative must be a symbol, an entry or a square such as σ^2")
    scope = context.scope
    keys = [scope.key(each) for each in (named, *named.holders) if each.plain not in context.bound]
    definition = next(filter(None, map(scope.definitions.get, keys)), None)

    def derivative() -> Term:
        with context.suspending(definition.key if definition else ""):
            variable, value = named_term(context, node, named, Hint()), read()
        symbol = variable.array if isinstance(variable, Entry) else variable
        if not isinstance(symbol, Symbol) or not isinstance(variable, Symbol | Entry) or symbol.integer:
            raise Undecided("the variable of a derivative must be a real symbol, or an entry of one")
        if symbol.name not in value.free:
            _check_independent(context, value, symbol, definition, body)
        result = _by(value, variable)
        if is_squared:
            if not variable.shape.is_scalar:
                raise Undecided("the variable of a derivative must be a symbol, an entry or a square such as σ^2")
            result = Named(BY_SQUARE, (power(variable, 2), value), divide(result, mul(2, variable)))
        elif named.power is not None and value.shape.is_scalar:
            result = transpose(result)
        if definition is None or definition.key != symbol.name or definition.key in context.suspended:
            return result
        return Named("#", (result,), At(result, (_binding(context, definition, symbol),)))

    return derivative


def _binding(context: Context, definition: Definition, symbol: Symbol) -> Binding:
    slots: tuple[Term, ...] = index_slots(context, definition)[: len(symbol.indices)]
    return Binding(replace(symbol, indices=slots), instantiate(context, definition, slots))


def _stem(name: str) -> str:
    return re.sub(r"\\(?:hat|bar|tilde)|[{}']", "", re.split(r"[_^]", name)[0])


def _check_independent(
    context: Context, value: Term, symbol: Symbol, definition: Definition | None, body: Syntax
) -> None:
    """A derivative that is zero only because a dependence went unstated is no derivative that the author meant."""
    name = shown(symbol.name)
    inner = value
    while isinstance(inner, Derivative):
        inner = inner.body
    is_unspecified = isinstance(inner.array if isinstance(inner, Entry) else inner, Symbol | Call)
    if is_unspecified and not (isinstance(inner, Symbol) and inner.name in context.scope.constants):
        raise Ambiguous(f"nothing says how the differentiated term depends on {name}: define it with :=")
    if definition and definition.key == symbol.name:
        ingredients = _binding(context, definition, symbol).free - context.scope.integers
        if not ingredients.isdisjoint(value.free):
            raise Ambiguous(f"the differentiated term is not written in terms of {name}: define it in terms of {name}")
    for other in sorted(value.free):
        if (_stem(other) == _stem(symbol.name) and ("#" in other) != ("#" in symbol.name)) or (
            _stem(other) == symbol.name
        ):
            raise Ambiguous(
                f"the differentiated term holds {shown(other)} but not {name}: declare how they are related"
            )


def evaluated_term(context: Context, node: Command) -> Term:
    """f|_{x = a}."""
    body, bindings = context.value(node.arguments[0]), []
    for part in items(node.arguments[1]):
        target = context.value(part.children[0]) if joined(part, "=") and len(part.children) == 3 else None
        if not isinstance(target, Symbol) or target.indices:
            raise Undecided("write a point of evaluation as |_{x = a}, with x a plain symbol")
        bindings.append(Binding(target, context.term(part.children[1], Hint(*target.shape))))
    return At(body, tuple(bindings))
