"""What varies in a claim with ∝."""

from collections.abc import Iterator
from dataclasses import replace

from symsml.elaboration.context import Context
from symsml.errors import Ambiguous, Undecided
from symsml.terms import Call, Node, Proportional, Symbol, Term


def proportion(context: Context, left: Term, right: Term) -> Proportional:
    stated = [context.value(node) for node in context.scope.variables]
    if not stated:
        raise Ambiguous(r"\propto needs to know what varies, as in \theta \text{ is the variable}")
    used = list(dict.fromkeys(symbol for side in (left, right) for symbol in _symbols(side)))
    variables: dict[str, Symbol] = {}
    for variable in stated:
        if not isinstance(variable, Symbol):
            raise Undecided("the variable of a proportionality must be a symbol with no definition")
        # A family varies as a whole, which is more than the claim says of one member.
        if any(symbol.name == variable.name and symbol != variable for symbol in used):
            context.found.opaque.add(variable.name)
        for symbol in (variable, *_members(variable, used)):
            slots = tuple(Symbol(f"#{place}", integer=True) for place in range(len(symbol.indices)))
            variables[symbol.name] = replace(symbol, indices=slots)
    return Proportional(left, right, tuple(variables.values()))


def _members(variable: Symbol, used: list[Symbol]) -> list[Symbol]:
    """θ stands for θ_1 and θ_k if it is not used itself. Beside it, θ_0 is a constant."""
    if any(symbol.name == variable.name for symbol in used):
        return []
    return [symbol for symbol in used if symbol.name.startswith((f"{variable.name}_", f"{variable.name}^{{("))]


def _symbols(node: Node) -> Iterator[Symbol]:
    """Without those that are only a function's plain argument."""
    if isinstance(node, Symbol):
        yield node
    for child in node.children:
        if not (isinstance(node, Call) and isinstance(child, Symbol) and not child.indices):
            yield from _symbols(child)
