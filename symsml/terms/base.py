"""What all nodes share: structural equality, children, free names and randomness."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

T = TypeVar("T")


class cached(Generic[T]):
    """`functools.cached_property` without the lock that it takes on Python 3.11."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute = compute

    def __get__(self, node: Any, owner: type | None = None) -> T:
        value = node.__dict__[self.compute.__name__] = self.compute(node)
        return value


@dataclass(frozen=True, eq=False)
class Node:
    """An immutable tree. Its fields hold nodes, tuples of them, or plain values. Building one evaluates nothing."""

    @property
    def field_names(self) -> tuple[str, ...]:
        return self.__match_args__

    @cached
    def fields(self) -> tuple[Any, ...]:
        return tuple([getattr(self, name) for name in self.field_names])

    @cached
    def children(self) -> tuple[Node, ...]:
        """The nodes in the fields, the sizes of a declared shape included."""
        return tuple(_nodes_in(self.fields))

    @cached
    def free(self) -> frozenset[str]:
        """The names of the symbols and families that no binder in this node binds."""
        return self._free()

    @cached
    def random(self) -> bool:
        """Whether the value depends on the outcome."""
        return self._random()

    @cached
    def kinds(self) -> frozenset[type[Node]]:
        """The types of all the nodes in it, so that a pass with nothing to do need not look."""
        return frozenset([type(self)]).union(*[child.kinds for child in self.children])

    def _free(self) -> frozenset[str]:
        return frozenset().union(*[child.free for child in self.children])

    def _random(self) -> bool:
        return any(child.random for child in self.children)

    def map(self, change: Callable[[Any], Node]) -> Self:
        """This node with `change` applied to each child. It knows nothing of binders: see `substitute`."""
        fields = _map_nodes(self.fields, change)
        return self if fields is self.fields else type(self)(*fields)

    def walk(self) -> Iterator[Node]:
        """Each distinct node once, parents first and left to right."""
        seen: set[Node] = set()
        pending: list[Node] = [self]
        while pending:
            node = pending.pop()
            if node not in seen:
                seen.add(node)
                yield node
                pending.extend(reversed(node.children))

    @cached
    def _hash(self) -> int:
        return hash((type(self), self.fields))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            type(other) is type(self) and self._hash == other._hash and self.fields == other.fields
        )

    def __reduce__(self) -> tuple[Any, ...]:
        # A cached hash is wrong in another process.
        return type(self), self.fields


def _nodes_in(values: tuple[Any, ...]) -> list[Node]:
    nodes: list[Node] = []
    for value in values:
        if isinstance(value, Node):
            nodes.append(value)
        elif isinstance(value, tuple) and value is not Term.SCALAR:
            nodes += _nodes_in(value)
    return nodes


def _map_nodes(value: Any, change: Callable[[Any], Node]) -> Any:
    if isinstance(value, Node):
        return change(value)
    if not isinstance(value, tuple) or value is Term.SCALAR:
        return value
    items = [_map_nodes(item, change) for item in value]
    if all(new is old for new, old in zip(items, value, strict=True)):
        return value
    return Shape(*items) if isinstance(value, Shape) else tuple(items)


class Shape(NamedTuple):
    """Every term is a matrix: a scalar is 1×1 and a vector n×1. Sizes are in the form that `size` gives."""

    rows: Term
    columns: Term

    @property
    def is_scalar(self) -> bool:
        return self is Term.SCALAR or self == Term.SCALAR

    @property
    def is_column(self) -> bool:
        return self.columns == Term.SCALAR.columns

    @property
    def is_square(self) -> bool:
        return self.rows == self.columns

    @property
    def transposed(self) -> Shape:
        return Shape(self.columns, self.rows)


@dataclass(frozen=True, eq=False)
class Term(Node):
    """A real scalar, vector or matrix. Building an ill-shaped term raises `ShapeError`."""

    SCALAR: ClassVar[Shape]

    def __post_init__(self) -> None:
        self.__dict__["shape"] = self._shape()

    @cached
    def shape(self) -> Shape:
        return self._shape()

    def _shape(self) -> Shape:
        return Term.SCALAR


@dataclass(frozen=True, eq=False)
class Statement(Node):
    """Something that is true or false. As a claim or hypothesis, a random statement holds almost surely."""
