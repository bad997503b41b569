"""What all nodes share: structural equality, children, free names and randomness."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from dataclasses import fields as fields_of
from functools import lru_cache
from operator import attrgetter
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar, cast, dataclass_transform

T = TypeVar("T")
NO_NAMES: frozenset[str] = frozenset()

# Nodes are many, and their sets of names and of kinds are few. So equal sets are made once, and shared.
union: Callable[[frozenset[Any], frozenset[Any]], frozenset[Any]] = lru_cache(maxsize=4096)(frozenset.union)


@lru_cache(maxsize=4096)
def interned(members: frozenset[Any]) -> frozenset[Any]:
    """An equal set that is in use already, if there is one."""
    return members


@lru_cache(maxsize=4096)
def only(name: str) -> frozenset[str]:
    """The set of this one name."""
    return frozenset([name])


class cached(Generic[T]):
    """`functools.cached_property` without the lock that it takes on Python 3.11. Not for a frozen dataclass."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute, self.name = compute, compute.__name__

    def __get__(self, node: Any, owner: type | None = None) -> T:
        value = self.compute(node)
        setattr(node, self.name, value)
        return value


@dataclass_transform(eq_default=False, frozen_default=True, field_specifiers=(field,))
class Record:
    """Each subclass is a dataclass. The type checker keeps it immutable: `frozen=True` is slow to define and build."""

    __match_args__: ClassVar[tuple[str, ...]]

    def __init_subclass__(cls) -> None:
        # Without a docstring, `dataclass` spends most of its time making one.
        cls.__doc__ = cls.__doc__ or cls.__name__
        dataclass(cls, eq=False, repr=False)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(repr(getattr(self, name)) for name in self.__match_args__)})"


class ValueRecord(Record):
    """A record that is equal to one of its type with equal fields, and is hashed by them.

    A frozen dataclass is the same, but compiles six methods as it is defined, which adds up at each start.
    """

    _compared: ClassVar[Any]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._compared = attrgetter(*[each.name for each in fields_of(cast(Any, cls)) if each.compare])

    def __eq__(self, other: object) -> bool:
        return self is other or (type(other) is type(self) and self._compared(self) == self._compared(other))

    def __hash__(self) -> int:
        return hash(self._compared(self))


class Node(Record):
    """An immutable tree. Its fields hold nodes, tuples of them, or plain values. Building one evaluates nothing."""

    fields: tuple[Any, ...] = field(init=False)
    # The nodes in the fields, the sizes of a declared shape included.
    children: tuple[Node, ...] = field(init=False)
    # The names of the symbols and families that no binder in this node binds.
    free: frozenset[str] = field(init=False)
    # Whether the value depends on the outcome.
    random: bool = field(init=False)
    # The types of all the nodes in it, so that a pass with nothing to do need not look.
    kinds: frozenset[type[Node]] = field(init=False)
    shape: Shape = field(init=False)
    _hash: int = field(init=False)

    _twin: ClassVar[Node | None] = None
    _own_kind: ClassVar[frozenset[type[Node]]]
    _kind_and_fields: ClassVar[Any]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._own_kind = frozenset([cls])
        # Given one name, `attrgetter` would give no tuple.
        cls._kind_and_fields = attrgetter("_own_kind", *cls.__match_args__)

    def __post_init__(self: Any) -> None:
        self.shape = self._shape()
        fields = self.fields = self._kind_and_fields(self)[1:]
        children: list[Node] = []
        self._hash = hash((type(self), _collect(fields, children)))
        free, random, kinds = NO_NAMES, False, self._own_kind
        for child in children:
            if not child.free <= free:
                free = union(free, child.free) if free else child.free
            random = random or child.random
            if not child.kinds <= kinds:
                kinds = union(kinds, child.kinds)
        self.children, self.kinds = tuple(children), kinds
        self.free, self.random = self._free(free), self._random(random)

    @property
    def field_names(self) -> tuple[str, ...]:
        return self.__match_args__

    def _shape(self) -> Shape:
        return Term.SCALAR

    def _free(self, in_children: frozenset[str]) -> frozenset[str]:
        return in_children

    def _random(self, in_children: bool) -> bool:
        return in_children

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
                pending += node.children[::-1]

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (type(other) is type(self) and self._hash == other._hash and self._equals(other))

    def __ne__(self, other: object) -> bool:
        return self is not other and not (
            type(other) is type(self) and self._hash == other._hash and self._equals(other)
        )

    def _equals(self: Any, other: Node) -> bool:
        """The last equal node is remembered: nested definitions share parts, and would take exponential time."""
        if self._twin is other:
            return True
        if self.fields != other.fields:
            return False
        self._twin = other if self.children else None
        return True

    def __reduce__(self) -> tuple[Any, ...]:
        # A cached hash is wrong in another process.
        return type(self), self.fields


def kinds_in(nodes: Iterable[Node]) -> frozenset[type[Node]]:
    """The types of all the nodes in these."""
    kinds: frozenset[type[Node]] = frozenset()
    for node in nodes:
        kinds = kinds if node.kinds <= kinds else union(kinds, node.kinds)
    return kinds


def _collect(values: Iterable[Any], nodes: list[Node]) -> tuple[Any, ...]:
    """Add the nodes among the values to the list, and give the values in a form that is quick to hash."""
    plain: list[Any] = []
    for value in values:
        if isinstance(value, Node):
            nodes.append(value)
            value = value._hash
        elif value is Term.SCALAR:
            value = value.rows._hash, value.columns._hash
        elif isinstance(value, tuple) and value:
            value = _collect(value, nodes)
        plain.append(value)
    return tuple(plain)


def _map_nodes(values: tuple[Any, ...], change: Callable[[Any], Node]) -> tuple[Any, ...]:
    items, changed = [], False
    for value in values:
        item: Any = value
        if isinstance(value, Node):
            item = change(value)
        elif isinstance(value, tuple) and value is not Term.SCALAR:
            item = _map_nodes(value, change)
        items.append(item)
        changed = changed or item is not value
    if not changed:
        return values
    return Shape(*items) if isinstance(values, Shape) else tuple(items)


class Shape(NamedTuple):
    """Every term is a matrix: a scalar is 1×1 and a vector n×1. Sizes are in the form that `size` gives."""

    rows: Term
    columns: Term

    @property
    def is_scalar(self) -> bool:
        scalar = Term.SCALAR
        return self is scalar or (type(self.rows) is type(self.columns) is type(scalar.rows) and self == scalar)

    @property
    def is_column(self) -> bool:
        return self.columns == Term.SCALAR.columns

    @property
    def is_square(self) -> bool:
        return self.rows == self.columns

    @property
    def transposed(self) -> Shape:
        return Shape(self.columns, self.rows)


class Term(Node):
    """A real scalar, vector or matrix. Building an ill-shaped term raises `ShapeError`."""

    SCALAR: ClassVar[Shape]


class Statement(Node):
    """Something that is true or false. As a claim or hypothesis, a random statement holds almost surely."""
