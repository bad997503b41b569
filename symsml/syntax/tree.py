"""Untyped syntax: what was written, before anything is known about the symbols.

Spellings are canonical (`\\leq` is `\\le`, `\\bm x` is `\\mathbf{x}`), and `==` ignores spans.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import field
from functools import reduce
from itertools import chain
from operator import attrgetter
from typing import Any, ClassVar, Protocol, TypeGuard

from symsml.errors import Span
from symsml.terms.base import NO_NAMES, Record, cached, only, union


class Syntax(Record):
    span: Span = field(kw_only=True)
    children: tuple[Syntax, ...] = field(init=False, default=())
    # Every name in this node, bound or not.
    names: frozenset[str] = field(init=False, default=NO_NAMES)
    has_operator: bool = field(init=False, default=False)
    # Kept here by `references.reference` and by `clauses`, once they are asked. A kind of node that may spell a
    # reference has `NotImplemented` until then.
    referent: ClassVar[Any] = None
    as_claim: ClassVar[Any] = None
    as_given: ClassVar[Any] = None
    # The text into which `span` points. A node that a rewrite has made has none.
    source: ClassVar[str] = ""
    # The node as the author wrote it, if this is that node with some of its parts replaced.
    written: ClassVar[Syntax | None] = None

    _hash: ClassVar[int | None] = None
    _compared: ClassVar[Any]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        names: tuple[str, ...] = cls.__match_args__
        cls._compared = attrgetter(*names)
        # CPython stores compactly only the attributes that the first instances of a class had. One that comes later
        # costs its node a dictionary, which would double the size of a document's trees.
        first = object.__new__(cls)
        for name in ("_hash", "_descendants", "size", "source"):
            setattr(first, name, None)

    def _adopt(self: Any, children: tuple[Syntax, ...]) -> None:
        names, has_operator = NO_NAMES, type(self) is Operator
        for child in children:
            if not child.names <= names:
                names = union(names, child.names) if names else child.names
            has_operator = has_operator or child.has_operator
        self.children, self.names, self.has_operator = children, names, has_operator

    @property
    def fields(self) -> tuple[Any, ...]:
        values = self._compared(self)
        return values if self.__match_args__[1:] else (values,)

    def __eq__(self, other: object) -> bool:
        return self is other or (type(other) is type(self) and self._compared(self) == self._compared(other))

    def __hash__(self: Any) -> int:
        if self._hash is None:
            self._hash = hash(self._compared(self))
        return self._hash  # type: ignore[no-any-return]

    def __getstate__(self) -> dict[str, Any]:
        # A hash is wrong in another process, and what is `remembered` is of no use there.
        return {name: value for name, value in vars(self).items() if name[0] != "_"}

    @cached
    def size(self) -> int:
        """How many names, numbers, signs and operators it has."""
        return sum(child.size for child in self.children) + (isinstance(self, Operator) or not self.children)

    def walk(self) -> Iterator[Syntax]:
        """Every node, parents first."""
        return chain((self,), self._descendants) if self.children else iter((self,))

    @cached
    def _descendants(self) -> list[Syntax]:
        """Kept, since a formula is walked hundreds of times. With the node itself in it, this would be a cycle."""
        found: list[Syntax] = []
        pending = list(self.children[::-1])
        while pending:
            node = pending.pop()
            found.append(node)
            if node.children:
                pending += node.children[::-1]
        return found

    def map(self, change: Callable[[Syntax], Syntax]) -> Syntax:
        """This node with `change` applied to each child."""
        return type(self)(*_changed(self.fields, change), span=self.span) if self.children else self


class Numeral(Syntax):
    """Digits, with or without a decimal point."""

    text: str


class Name(Syntax):
    """A letter with its font, accents and primes, a word as `\\mathrm{word}`, or a mark: `\\top`, `*`, `\\dots`.

    `upright` marks the d of `\\mathrm{d}`, which is surely a differential. `==` ignores it.
    """

    text: str
    upright: bool = field(kw_only=True, default=False)
    referent = NotImplemented

    def __post_init__(self: Any) -> None:
        self.names = only(self.text)


class Sign(Syntax):
    """An infix operator. Words between operands are `and`, `or` and `for`."""

    text: str


class Words(Syntax):
    """Prose, in lower case: `is symmetric`, `otherwise`."""

    text: str


class Bracket(Syntax):
    """`opening` is one of ( [ \\{ | \\| \\langle \\lfloor \\lceil, or { for a group that prints nothing."""

    opening: str
    content: Syntax
    closing: str

    def __post_init__(self) -> None:
        self._adopt((self.content,))


class Script(Syntax):
    """The spans of `sub` and `sup` lie inside their braces, if they have any."""

    base: Syntax
    sub: Syntax | None
    sup: Syntax | None
    referent = NotImplemented

    def __post_init__(self) -> None:
        self._adopt(tuple(filter(None, (self.base, self.sub, self.sup))))


class Row(Syntax):
    """Factors side by side. Whether `f(x)` is a product is not settled here."""

    factors: tuple[Syntax, ...]

    def __post_init__(self) -> None:
        self._adopt(self.factors)


class Infix(Syntax):
    """Operands joined by signs of one precedence: a sum, a chain of relations, a list."""

    operands: tuple[Syntax, ...]
    signs: tuple[Sign, ...]

    def __post_init__(self) -> None:
        self._adopt(self.operands + self.signs)


class Command(Syntax):
    """A form with fixed arguments.

    `frac`, `binom`, `sqrt` (radicand, then any degree); the prefixes `-`, `+` and `not`; the postfixes `!` and `'`;
    an accent over more than a name, such as `\\bar`; `is` (subject, words); `at` (body, place or two limits);
    `forall` (range, body); a relation or `\\setminus` that opens a script, as in `x_{<t}`.
    """

    name: str
    arguments: tuple[Syntax, ...]
    referent = NotImplemented

    def __post_init__(self) -> None:
        self._adopt(self.arguments)


class Operator(Syntax):
    """`log`, `tr`, `E`, `sum`, `int`, `lim`, `nabla`, `partial` and their like, with all that they act on.

    `variables` are the lower ones of a derivative, whose order is `sup`, or what follows each d of an integral: none
    if the differential is left out, several only over a region, and a `Row` such as `\\mu(x)` for a measure. A function
    in a derivative's numerator is in a `{` bracket.

    `is_natural` marks a `log` that is written `\\ln`. `==` ignores it.
    """

    name: str
    sub: Syntax | None
    sup: Syntax | None
    body: Syntax
    variables: tuple[Syntax, ...] = ()
    is_total: bool = False  # a derivative that is written with d and not ∂
    is_natural: bool = field(kw_only=True, default=False)

    def __post_init__(self) -> None:
        self._adopt((*filter(None, (self.sub, self.sup)), self.body, *self.variables))

    def map(self, change: Callable[[Syntax], Syntax]) -> Syntax:
        return Operator(*_changed(self.fields, change), span=self.span, is_natural=self.is_natural)


class Table(Syntax):
    """`kind` is `matrix`, `determinant` or `cases`."""

    kind: str
    rows: tuple[tuple[Syntax, ...], ...]

    def __post_init__(self) -> None:
        self._adopt(tuple([cell for cells in self.rows for cell in cells]))


class Unread(Syntax):
    """A part that could not be parsed, in its canonical spelling. Only `parse_tolerantly` makes one.

    `command` is its first unknown command or character, if any, and `parts` are the names in it. `unpaired` means that
    a bracket in it has no partner.
    """

    text: str
    problem: str
    command: str
    parts: tuple[Syntax, ...]
    unpaired: bool = False

    def __post_init__(self) -> None:
        self._adopt(self.parts)


def _changed(value: Any, change: Callable[[Syntax], Syntax]) -> Any:
    if isinstance(value, tuple):
        return tuple([_changed(item, change) for item in value])
    return change(value) if isinstance(value, Syntax) else value


def cover(first: Syntax, last: Syntax) -> Span:
    return first.span if first is last else Span(first.span.start, last.span.end)


def joined(node: Syntax | None, *signs: str) -> bool:
    """Whether the node is an `Infix` that has one of these signs."""
    if isinstance(node, Infix):
        for sign in node.signs:
            if sign.text in signs:
                return True
    return False


def items(node: Syntax, *signs: str) -> tuple[Syntax, ...]:
    """The operands between these signs (by default, commas), or else the node alone."""
    return node.operands if isinstance(node, Infix) and node.signs[0].text in (signs or (",",)) else (node,)


def factors(node: Syntax) -> tuple[Syntax, ...]:
    return node.factors if isinstance(node, Row) else (node,)


def row(parts: tuple[Syntax, ...] | list[Syntax]) -> Syntax:
    return parts[0] if len(parts) == 1 else Row(tuple(parts), span=cover(parts[0], parts[-1]))


def infix(sign: str, *operands: Syntax) -> Syntax:
    span = cover(operands[0], operands[-1])
    return (
        operands[0]
        if len(operands) == 1
        else Infix(operands, (Sign(sign, span=span),) * (len(operands) - 1), span=span)
    )


def is_plain_log(node: Syntax) -> TypeGuard[Operator]:
    """Whether it is a logarithm whose base is not written."""
    return isinstance(node, Operator) and node.name == "log" and node.sub is None and not node.is_natural


class _HasNames(Protocol):
    @property
    def names(self) -> frozenset[str]: ...


def names_in(trees: Iterable[_HasNames]) -> frozenset[str]:
    """The text of every name in any of the trees, or of the clauses that hold trees."""
    return reduce(union, [tree.names for tree in trees], NO_NAMES)


def is_name(node: Syntax | None, *texts: str) -> bool:
    return isinstance(node, Name) and node.text in texts


def unwrapped(node: Syntax) -> Syntax:
    """The node inside any brackets that only group."""
    while isinstance(node, Bracket) and node.opening + node.closing in ("()", "[]", "{}", r"\{\}"):
        node = node.content
    return node
