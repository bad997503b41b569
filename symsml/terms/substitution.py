"""Substitution that captures nothing."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, TypeVar, cast

from symsml.errors import Ambiguous
from symsml.terms.base import Node, Shape, Term
from symsml.terms.build import fresh_name
from symsml.terms.operators import At, Binder, Binding, Derivative, Expectation
from symsml.terms.scalars import Symbol
from symsml.terms.sizes import size

N = TypeVar("N", bound=Node)


def substitute(node: N, values: dict[Symbol, Term]) -> N:
    """Replace free symbols, all at once. A key with indices, such as x_i, replaces every member of its family."""
    return bind(node, [Binding(target, value) for target, value in values.items()])


def bind(node: N, bindings: Iterable[Binding]) -> N:
    return cast(N, _Substitution({binding.target.name: binding for binding in bindings})(node))


class _Substitution:
    def __init__(self, bindings: dict[str, Binding]) -> None:
        self.bindings = bindings
        self.done: dict[Node, Node] = {}

    def __call__(self, node: Node) -> Node:
        if node.free.isdisjoint(self.bindings):
            return node
        if node not in self.done:
            self.done[node] = self._replace(node)
        return self.done[node]

    def _replace(self, node: Node) -> Node:
        active = [binding for name, binding in self.bindings.items() if name in node.free]
        match node:
            case Symbol(name, _, indices) if name in self.bindings:
                binding = self.bindings[name]
                places = zip(binding.target.indices, indices, strict=True)
                return substitute(binding.value, {cast(Symbol, slot): self._field(index) for slot, index in places})
            case At(body, bindings):
                own = {binding.target.name for binding in bindings}
                added = [b for b in active if b.target.name in body.free and b.target.name not in own]
                return At(body, (*self._field(bindings), *added))
            case Derivative() if any(node.symbol.name in b.free | {b.target.name} for b in active):
                return self._around_derivative(node, active)
            case Expectation() if any(binding.value.random and not binding.target.random for binding in active):
                raise Ambiguous("a random value is put inside a mean, which may or may not average it too")
            case Binding(target, value):
                inner = self._entering(cast(tuple[Symbol, ...], target.indices), node, active)
                return Binding(replace(target, indices=inner._field(target.indices)), inner._field(value))
            case Binder():
                inner = self._entering(node.bound, node, active)
                fields = zip(node.field_names, node.fields, strict=True)
                return type(node)(*[(inner if n in node.BINDS + node.SCOPE else self)._field(v) for n, v in fields])
        return type(node)(*self._field(node.fields))

    def _around_derivative(self, node: Derivative, active: list[Binding]) -> Term:
        """The variable must stay a variable, and what is put in must not start to vary with it."""
        variable = node.symbol.name
        outside = [b for b in active if variable in b.free | {b.target.name}]
        if any(not b.free.isdisjoint(o.target.name for o in outside) for b in active if b not in outside):
            outside = active
        return At(bind(node, [b for b in active if b not in outside]), tuple(outside))

    def _entering(self, bound: tuple[Symbol, ...], node: Node, active: list[Binding]) -> "_Substitution":
        hidden = {symbol.name for symbol in bound}
        inner = {binding.target.name: binding for binding in active if binding.target.name not in hidden}
        arriving = frozenset().union(*[binding.free for binding in inner.values()])
        taken = set(arriving | node.free | hidden)
        for symbol in bound:
            if symbol.name in arriving:
                renamed = replace(symbol, name=fresh_name(symbol.name, taken))
                taken.add(renamed.name)
                inner[symbol.name] = Binding(symbol, renamed)
        return _Substitution(inner)

    def _field(self, value: Any) -> Any:
        if isinstance(value, Node):
            return self(value)
        if isinstance(value, Shape):
            changed = Shape(*map(self._field, value))
            return value if changed == value else Shape(*map(size, changed))
        return tuple(map(self._field, value)) if isinstance(value, tuple) else value
