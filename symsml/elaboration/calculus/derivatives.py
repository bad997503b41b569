"""Derivatives written with ∂, d or ∇."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from symsml.elaboration.algebra.powers import raised, transposes
from symsml.elaboration.algebra.products import combine, product
from symsml.elaboration.calculus.dependence import Derivation, binding_of, check_dependence, holding, is_contrasted
from symsml.elaboration.calculus.derivatives_at_points import (
    as_written,
    at_point,
    by_parameter,
    call_in,
    called_factors,
    differentiate,
    function_of,
    function_value,
    order_of,
    own_arguments,
)
from symsml.elaboration.calls import call_with, with_calls
from symsml.elaboration.context import Context, Hint
from symsml.elaboration.named_values import named_term
from symsml.elaboration.networks.leibniz import by_expression, laid_out
from symsml.elaboration.networks.recurrences import through_time
from symsml.elaboration.networks.slices import refuse_split_matrix
from symsml.elaboration.symbols import need_declared
from symsml.errors import Ambiguous, Undecided
from symsml.names.choices import brackets
from symsml.names.occurrences import arguments
from symsml.names.references import Reference, bare, reference
from symsml.syntax.tree import (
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
from symsml.terms import At, Binding, Entry, Named, Symbol, Term
from symsml.terms.build import divide, mul, power, transpose

BY_SQUARE = r"\frac{\partial}{\partial #}\left(#\right)"
Reading = Callable[[], Term]
_REACHES = ("the derivative ends with its first factor", "the derivative takes in the factors after it")
_REACH = brackets("derivative-reach", "open", *_REACHES)
_USUALLY_ENDS = brackets("derivative-reach", "usual", *_REACHES)
_USUALLY_GOES_ON = brackets("derivative-reach", "usual", *reversed(_REACHES))


def derivative_term(context: Context, node: Operator) -> Term:
    if node.name == "nabla" and node.sub is None:
        return _gradient(context, node)
    variables = _variables(context, node)
    body, finish = _reach(context, node, variables[0])
    call = call_in(context, body)
    if call is not None and (by_slot := by_parameter(context, *call, variables)) is not None:
        return finish(by_slot)

    def read() -> Term:
        return function_value(context, body)

    for variable in variables:
        read = _differentiated(context, read, variable, node)
    return finish(laid_out(context, node, read()))


def _variables(context: Context, node: Operator) -> list[Syntax]:
    """The variables, once for each time, in the order in which to differentiate."""
    order = order_of(node.sup)
    if node.sub is not None:
        written = factors(node.sub)
        if joined(node.sub, ",") or (written[1:] and order not in (1, len(written))):
            raise Undecided("a gradient by several variables is not supported")
        return list(written) if written[1:] else [node.sub] * order
    variables: list[Syntax] = []
    for part in node.variables:
        if order > len(node.variables) and isinstance(part, Script) and isinstance(part.sup, Numeral):
            once = part.base if part.sub is None else replace(part, sup=None)
            variables += [once] * order_of(part.sup)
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
        first = called_factors(context, body.operands[0])[-1]
        later = list(body.operands[1:])
        if any(map(_has_derivative, later)) or _ends_at_dot(context, node, variable, first, later):
            rest = [context.value(operand) for operand in later]

            def finish(value: Term) -> Term:
                for sign, factor in zip(body.signs, rest, strict=True):
                    value = combine(context, value, sign.text, factor)
                return value

            return body.operands[0], finish
    parts = called_factors(context, body)
    stop = next((n for n, part in enumerate(parts) if n and _has_derivative(part)), len(parts))
    first, sup = parts[0], None
    if isinstance(first, Script) and transposes(first.sup) and first.sub is None:
        if node.name == "nabla" and _is_scalar_function(context, first.base):
            parts[0], sup, stop = first.base, first.sup, 1
    elif stop > 1 and node.name == "nabla" and _is_scalar_function(context, first):
        stop = 1 if _ends(context, node, variable, [row(parts[1:stop])]) else stop
    elif stop > 1 and _ends_in_product_rule(context, node, variable, first):
        stop = 1
    elif stop > 1 and isinstance(first, Bracket) and _varies(context, variable, [row(parts[1:stop])]):
        # Brackets that a factor would not need are there to show what is differentiated.
        is_needless = not joined(first.content, "+", "-", "/") and not isinstance(first.content, Command)
        if is_needless and isinstance(parts[1], Bracket):
            stop = stop if context.choices.choose(_REACH, node) else 1
        elif is_needless != bool(context.choices.choose(_USUALLY_ENDS if is_needless else _USUALLY_GOES_ON, node)):
            stop = 1
    after = [context.value(row(parts[stop:]))] if parts[stop:] else []
    return row(parts[:stop]), lambda value: product([raised(context, value, sup) if sup else value, *after])


def _ends(context: Context, node: Operator, variable: Syntax, rest: list[Syntax]) -> bool:
    """Whether the derivative ends before these factors. It makes no difference if they are constant."""
    return not (_varies(context, variable, rest) and context.choices.choose(_REACH, node))


def _ends_at_dot(context: Context, node: Operator, variable: Syntax, first: Syntax, later: list[Syntax]) -> bool:
    """Whether the derivative ends with `first`, the factor before a dot or another sign of a product."""
    if _ends_in_product_rule(context, node, variable, first):
        return True
    if isinstance(first, Bracket) or _is_function(context, first):
        return _ends(context, node, variable, later)
    return isinstance(first, Operator) and bool(context.choices.choose(_USUALLY_GOES_ON, node))


def _ends_in_product_rule(context: Context, node: Operator, variable: Syntax, first: Syntax) -> bool:
    """Whether the derivative ends with `first` because another follows a factor that varies, as in f' g + f g'."""
    claims = [claim for claim in context.scope.claims if claim.survey.varied[1:]]
    for part in (part for claim in claims for part in claim.parts[0].walk()):
        *before, last = part.operands if isinstance(part, Infix) and joined(part, r"\cdot") else factors(part)
        if _has_derivative(last) and last is not node and any(variable.names <= each.names for each in before):
            is_same = with_calls(context, tuple(before)) == [first]
            return not context.choices.choose(_USUALLY_ENDS if is_same else _REACH, node)
    return False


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
    return _is_function(context, node) and function_value(context, node).shape.is_scalar


def _varies(context: Context, variable: Syntax, rest: list[Syntax]) -> bool:
    named = reference(unwrapped(variable))
    key = named and context.scope.owner(named)
    values = map(context.value, rest)
    return any(key in value.free or any(getattr(part, "form", "") == key for part in value.walk()) for value in values)


def _gradient(context: Context, node: Operator) -> Term:
    """A bare ∇ differentiates by the function's first argument, or else by the only variable in sight."""
    order, definition = order_of(node.sup), function_of(context, node.body)
    call = call_in(context, node.body)
    if definition and (named := bare(unwrapped(node.body))):
        call = named, own_arguments(definition)
    if call is not None:
        head, bracket = call
        if len(items(items(bracket.content, ";", r"\mid")[0])) > 1:
            raise Ambiguous(r"a gradient of a function of several arguments: write its variable, as in \nabla_x")
        values = tuple(map(context.value, arguments(bracket.content)))
        if order > 1 and context.scope.key(head) not in context.scope.definitions:
            need_declared(context, "a Hessian", values[0])
        value = at_point(context, head, bracket, values, 0, order)
        return as_written(r"\nabla", order, call_with(context, head, bracket, values), value)
    value = context.value(node.body)
    names = [name for name in sorted(value.free) if name not in context.scope.integers]
    variables = context.scope.variables or [
        Name(name, span=node.span) for name in names if "#" not in name and not names[1:]
    ]
    if len(variables) != 1 or bare(unwrapped(node.body)) == bare(variables[0]) or isinstance(value, Symbol):
        raise Ambiguous(r"write the gradient's variable, as in \nabla_x")
    return derivative_term(context, replace(node, sub=variables[0]))


def _differentiated(context: Context, read: Reading, written: Syntax, operator: Operator) -> Reading:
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
        return partial(by_expression, context, read, node)
    scope = context.scope
    keys = [scope.key(each) for each in (named, *named.holders) if each.plain not in context.bound]
    definition = next(filter(None, map(scope.definitions.get, keys)), None)

    def derivative() -> Term:
        with context.suspending(definition.key if definition else ""):
            variable, value = named_term(context, node, named, Hint()), read()
        symbol = variable.array if isinstance(variable, Entry) else variable
        if not isinstance(symbol, Symbol) or not isinstance(variable, Symbol | Entry) or symbol.integer:
            raise Undecided("the variable of a derivative must be a real symbol, or an entry of one")
        may_recur = context.scope.ties and variable is symbol and not (definition or named.power)
        if may_recur and (across_steps := through_time(context, value, symbol)) is not None:
            return across_steps
        refuse_split_matrix(context, definition, value)
        kind: Derivation = (
            "total" if operator.is_total else "contrasted" if is_contrasted(context, operator) else "partial"
        )
        check_dependence(context, value, symbol, definition, kind)
        with context.suspending(definition.key if definition else ""):
            result = holding(context, value, symbol.name, partial(differentiate, variable=variable), kind)
        if is_squared:
            if not variable.shape.is_scalar:
                raise Undecided("the variable of a derivative must be a symbol, an entry or a square such as σ^2")
            result = Named(BY_SQUARE, (power(variable, 2), value), divide(result, mul(2, variable)))
        elif named.power is not None and value.shape.is_scalar:
            result = transpose(result)
        if definition is None or definition.key != symbol.name or definition.key in context.suspended:
            return result
        return Named("#", (result,), At(result, (binding_of(context, definition, symbol),)))

    return derivative


def evaluated_term(context: Context, node: Command) -> Term:
    """f|_{x = a}."""
    body, bindings = context.value(node.arguments[0]), []
    for part in items(node.arguments[1]):
        target = context.value(part.children[0]) if joined(part, "=") and len(part.children) == 3 else None
        if not isinstance(target, Symbol) or target.indices:
            raise Undecided("write a point of evaluation as |_{x = a}, with x a plain symbol")
        bindings.append(Binding(target, context.term(part.children[1], Hint(*target.shape))))
    return At(body, tuple(bindings))
