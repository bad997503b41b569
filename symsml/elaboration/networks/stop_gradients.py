"""A derivative holds fixed whatever stands under a stop-gradient."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import cast

from symsml.errors import Undecided
from symsml.terms import At, Binding, Named, Node, Symbol, Term, bind
from symsml.terms.build import fresh_name
from symsml.terms.networks import is_stopped, stopped


def past_stops(body: Term, variable: Symbol, differentiate: Callable[[Term], Term]) -> Term:
    """The derivative, taken with a twin of the variable under each stop, which then gets the variable's value."""
    if Named not in body.kinds or not any(map(is_stopped, body.walk())):
        return differentiate(body)
    slots = tuple(Symbol(f"i_{place}", integer=True) for place in range(len(variable.indices)))
    member = replace(variable, indices=slots)
    taken = {node.name for node in body.walk() if isinstance(node, Symbol)} | {variable.name}
    twin = replace(member, name=fresh_name(variable.name, taken))

    @cache
    def frozen(node: Node) -> Node:
        if variable.name not in node.free:
            return node
        if is_stopped(node):
            return bind(node, [Binding(member, twin)])
        changed = node.map(frozen)
        if isinstance(changed, At):
            moving = {binding.target.name for binding in changed.bindings if variable.name in binding.free}
            if any(is_stopped(part) and part.free & moving for part in changed.body.walk()):
                raise Undecided("a stop-gradient inside a derivative at a moving point is not supported")
        return changed

    # The value is itself stopped, so that a second derivative holds it fixed too.
    return At(differentiate(cast(Term, frozen(body))), (Binding(twin, stopped(member)),))
