"""A differential is the derivative in the direction of the symbols dx, one for each variable x.

The variables are the symbols whose differential is written, and those that a given calls variables. The others are
constants, as the A of d(Ax) = A dx is, unless they are spelled like a variable.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from symsml.elaboration.algebra.powers import transposes
from symsml.elaboration.calculus.derivatives_at_points import differentiate
from symsml.elaboration.context import Context
from symsml.elaboration.symbols import symbol as symbol_named
from symsml.errors import Ambiguous, Undecided
from symsml.names.choices import Doubt
from symsml.names.networks.differentials import differentials_in
from symsml.names.networks.peers import are_peers
from symsml.names.references import reference
from symsml.names.spelling import letter, shown
from symsml.syntax.tree import Operator, Syntax, names_in, unwrapped
from symsml.terms import (
    ONE,
    ZERO,
    Apply,
    At,
    Binding,
    Compare,
    Derivative,
    Entry,
    Fold,
    MatMul,
    Mul,
    Named,
    Node,
    Statement,
    Symbol,
    Term,
    Transpose,
    bind,
)
from symsml.terms.abbreviations import zeros
from symsml.terms.build import add, compare, fresh_index, mul, subtract, transpose

_MARK = r"\mathrm{d}"
_FORM = r"\mathrm{d}\left(#\right)"


def differential_term(context: Context, node: Syntax) -> Term:
    value = context.value(node)
    context.found.has_differentials = True
    if value.random or _has_time(context):
        raise Undecided("a stochastic differential is not supported")
    if isinstance(value, Named) and value.form in context.scope.definitions and not value.free:
        raise Ambiguous(f"{shown(value.form)} has a fixed value, so it has no differential: write |_{{x = a}}")
    if any(_has_bars(claim.parts[0]) for claim in context.scope.claims):
        context.found.doubts.append("beside a determinant, a differential may be a volume, which is not supported")
    variables = _variables(context)
    for symbol in _symbols(value):
        if symbol.name not in variables and _varies(context, symbol, list(variables.values())):
            variables[symbol.name] = symbol
    if (symbol_of := _symbol_under(value)) is not None and symbol_of.name in variables:
        return bind(value, [Binding(member := _any_member(symbol_of), _direction(member))])
    return Named(_FORM, (value,), _along(context, value, list(variables.values())))


def _has_time(context: Context) -> bool:
    """Whether some differential is of a process such as W_t, or dt stands beside dW or dB."""
    operands = [each for claim in context.scope.claims for part in claim.parts for each in differentials_in(part)]
    names = names_in(operands)
    return "t" in names and not {"W", "B"}.isdisjoint(map(letter, names))


def _has_bars(claim: Syntax) -> bool:
    """Whether each differential is of a lone symbol, and there are bars or a determinant, as in dy = |det J| dx."""
    is_scaled = any(getattr(node, "opening", "") == "|" or getattr(node, "name", "") == "det" for node in claim.walk())
    return is_scaled and all(map(reference, differentials_in(claim)))


def _symbol_under(value: Term) -> Symbol | None:
    """The symbol of which the value is the whole, an entry or the transpose."""
    while isinstance(value, Entry | Transpose):
        value = value.children[0]  # type: ignore[assignment]
    return value if isinstance(value, Symbol) else None


def _symbols(node: Node) -> list[Symbol]:
    """One real symbol for each free name, but for the directions."""
    found = {part.name: part for part in node.walk() if isinstance(part, Symbol) and part.name in node.free}
    return [symbol for symbol in found.values() if not symbol.integer and not _is_direction(symbol)]


def _is_direction(node: Node) -> bool:
    return isinstance(node, Symbol) and node.name.startswith(_MARK)


def _direction(symbol: Symbol) -> Symbol:
    return replace(symbol, name=_MARK + symbol.name)


def _any_member(symbol: Symbol) -> Symbol:
    return replace(symbol, indices=tuple(Symbol(f"i_{place}", integer=True) for place in range(len(symbol.indices))))


def _variables(context: Context) -> dict[str, Symbol]:
    """The symbols that the author shows to vary."""
    scope, found = context.scope, {}
    operands = [each for clause in scope.clauses for part in clause.parts for each in differentials_in(part)]
    for operand in (*operands, *scope.variables):
        inner = unwrapped(operand)
        named = reference(unwrapped(inner.body) if isinstance(inner, Operator) and inner.name == "vec" else inner)
        if named and (named.power is None or transposes(named.power)):
            key = scope.owner(named)
            if key not in scope.definitions and key not in scope.constants:
                found[key] = symbol_named(context, key, (ONE,) * key.count("#"))
    return found


def _varies(context: Context, symbol: Symbol, variables: list[Symbol]) -> bool:
    """Whether a symbol varies although its differential is nowhere written."""
    scope, name = context.scope, shown(symbol.name)
    if symbol.name in scope.constants or scope.variables:
        return False
    ways = f"{name} is constant", f"{name} varies too"
    advice = rf"give {name} \text{{ constant}}, or write its differential"
    is_alike = any(are_peers(symbol.name, each.name) and _kind(symbol) == _kind(each) for each in variables)
    if is_alike or not variables:
        return bool(context.choices.choose(Doubt("differential-of-constant", "open", ways, advice)))
    context.assume(ways[0], "differential-of-constant")
    return False


def _kind(symbol: Symbol) -> int:
    return symbol.shape.count(ONE)


def _along(context: Context, value: Term, variables: Sequence[Symbol]) -> Term:
    parts = [_part(context, value, variable) for variable in variables if variable.name in value.free]
    return add(*parts) if parts else zeros(value.shape)


def _part(context: Context, value: Term, variable: Symbol) -> Term:
    """What one variable adds to the differential."""
    if variable.indices:
        # A family has no last member to sum up to, so all its members move together along a line.
        step, member = Symbol(context.unused_name(r"\epsilon", value)), _any_member(variable)
        moved = bind(value, [Binding(member, add(member, mul(step, _direction(member))))])
        return At(differentiate(moved, step), (Binding(step, ZERO),))
    if variable.shape.is_scalar:
        return mul(differentiate(value, variable), _direction(variable))
    first = fresh_index(value, variable)
    indices = first, fresh_index(value, variable, first)
    place = [ONE if extent == ONE else index for index, extent in zip(indices, variable.shape, strict=True)]
    total = mul(differentiate(value, Entry(variable, *place)), Entry(_direction(variable), *place))
    for index, extent in zip(indices, variable.shape, strict=True):
        total = total if extent == ONE else Fold("sum", index, ONE, extent, total)
    return total


def differential_hypotheses(context: Context, claims: Sequence[Node], facts: Sequence[Statement]) -> list[Statement]:
    """What the givens say of the directions. Where a direction may be less than free, nothing is refuted by it."""
    if not context.found.has_differentials:
        return []
    nodes = [node for claim in claims for node in claim.walk()]
    names = sorted({node.name for node in nodes if isinstance(node, Symbol) and _is_direction(node)})
    differentiated = {name for node in nodes if isinstance(node, Named) and node.form == _FORM for name in node.free}
    # Beside |det J| or another differential, dx is a volume. A symbol that is nowhere differentiated may be a function.
    is_second = any(_is_second(node) for node in nodes)
    is_volume = not is_second and any(map(_is_of_volumes, nodes))
    context.found.opaque.update(name for name in names if is_volume or name not in differentiated)
    varying = {name.removeprefix(_MARK) for name in names}
    equations = [n for fact in facts for n in fact.walk() if isinstance(n, Compare) and n.relation == "="]
    if is_second and any(each.free & varying and not _symmetric_symbol(each) for each in equations):
        raise Undecided("a second differential of variables that a given ties is not supported")
    return list(_constraints(context, facts, varying))


def _is_second(node: Node) -> bool:
    """Whether it is the differential of something that has one already."""
    is_differential = isinstance(node, Named) and node.form == _FORM
    return is_differential and any(map(_is_direction, node.children[0].walk()))


def _is_of_volumes(node: Node) -> bool:
    if not isinstance(node, Mul | MatMul):
        return False
    moving = [factor for factor in node.factors if any(name.startswith(_MARK) for name in factor.free)]
    is_scaled = any(isinstance(factor, Apply) and factor.function == "abs" for factor in node.factors)
    return len(moving) > 1 or (bool(moving) and is_scaled)


def _symmetric_symbol(fact: Compare) -> Symbol | None:
    """The X of X = Xᵀ or X ≻ 0."""
    is_symmetric = fact.right == transpose(fact.left) if fact.relation == "=" else not _symbols(fact.right)
    return fact.left if isinstance(fact.left, Symbol) and is_symmetric else None


def _constraints(context: Context, facts: Sequence[Statement], varying: set[str]) -> Iterator[Statement]:
    """An equation among variables and stated constants holds as they move, so its differential holds too."""
    for fact in facts:
        ties = [n for n in fact.walk() if isinstance(n, Compare) and n.relation in "=≻⪰" and n.free & varying]
        if not ties or any(map(_is_direction, fact.walk())):
            continue
        symbols = _symbols(fact)
        moving = [symbol for symbol in symbols if symbol.name in varying]
        is_closed = all(symbol in moving or symbol.name in context.scope.constants for symbol in symbols)
        if not (isinstance(fact, Compare) and is_closed and Derivative not in fact.kinds):
            context.found.opaque.update(_direction(symbol).name for symbol in moving)
            continue
        if symmetric := _symmetric_symbol(fact):
            yield compare(_direction(symmetric), "=", transpose(_direction(symmetric)))
        elif fact.relation == "=":
            gap = subtract(fact.left, fact.right)
            yield compare(_along(context, gap, moving), "=", zeros(gap.shape))
        elif any(symbol.shape.is_square for symbol in moving):
            context.found.opaque.update(_direction(symbol).name for symbol in moving)
