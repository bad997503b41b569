"""The values of bound symbols, and where computed values may be remembered."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from symsml.instances.instance import Indices
from symsml.instances.matrices import Value
from symsml.terms import Node


class Family(NamedTuple):
    """What a bound family's name stands for."""

    member: Callable[[Indices], Value]


class Scope:
    """`names` are bound by this scope itself; a scope with `fixes_outcome` stands for one outcome."""

    __slots__ = ("bound", "fixes_outcome", "known", "level", "names", "parent")

    def __init__(self, parent: Scope | None = None, values: dict[str, Any] | None = None) -> None:
        self.parent, self.names, self.fixes_outcome = parent, values or {}, values is None
        self.bound: dict[str, Any] = parent.bound | self.names if parent else self.names
        self.level: int = parent.level if parent else 0  # how many derivatives enclose it
        self.known: dict[Node, Value] = {}

    def home(self, node: Node) -> Scope:
        """The outermost scope in which the node has the value that it has here."""
        scope = self
        while scope.parent and not (node.random if scope.fixes_outcome else not node.free.isdisjoint(scope.names)):
            scope = scope.parent
        return scope
