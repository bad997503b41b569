"""Terms that bind a variable or act on a whole function: sums, derivatives, expectations, integrals and optima."""

from __future__ import annotations

from typing import ClassVar, Literal

from symsml.errors import ShapeError
from symsml.terms.base import Node, Shape, Statement, Term
from symsml.terms.matrices import Entry
from symsml.terms.scalars import INFINITY, Symbol, common_shape, describe, require_scalar


class Binder(Node):
    """A node whose `BINDS` fields hold symbols that are bound in its `SCOPE` fields and nowhere else."""

    BINDS: ClassVar[tuple[str, ...]]
    SCOPE: ClassVar[tuple[str, ...]] = ("body",)

    @property
    def bound(self) -> tuple[Symbol, ...]:
        return tuple(getattr(self, name) for name in self.BINDS)

    def _free(self, in_children: frozenset[str]) -> frozenset[str]:
        hidden = {symbol.name for symbol in self.bound}
        names: set[str] = set()
        for name, value in zip(self.field_names, self.fields, strict=True):
            for part in value if isinstance(value, tuple) else (value,):
                if isinstance(part, Node):
                    names |= part.free - hidden if name in self.SCOPE + self.BINDS else part.free
        return frozenset(names)


class Fold(Binder, Term):
    """A sum, product, maximum or minimum over the integers from `lower` to `upper`, which may be `INFINITY`.

    An empty sum is 0, an empty product 1, and an empty maximum undefined. A condition such as j ≠ i is a `Cases` in the
    body. Only a sum's body may be an array.
    """

    BINDS = ("index",)
    operation: Literal["sum", "product", "max", "min"]
    index: Symbol
    lower: Term
    upper: Term
    body: Term

    def _shape(self) -> Shape:
        require_scalar("a limit", self.lower)
        require_scalar("a limit", self.upper)
        if self.operation != "sum":
            require_scalar(f"the body of a {self.operation}", self.body)
        return self.body.shape


class Array(Binder, Term):
    """The array whose entry at (`row`, `column`) is `body`."""

    BINDS = ("row", "column")
    row: Symbol
    column: Symbol
    declared: Shape
    body: Term

    def _shape(self) -> Shape:
        require_scalar("an entry", self.body)
        return self.declared


class Cases(Term):
    """The value of the first branch whose condition holds, and undefined if none does. The others are not evaluated."""

    branches: tuple[tuple[Statement, Term], ...]

    def _shape(self) -> Shape:
        return common_shape("choose between", tuple(value for _, value in self.branches))


class Derivative(Term):
    """The derivative at the variable's own value, with all its entries independent. `At` moves it to another point.

    `variable` is a symbol, a member of a family, or an entry of either. A scalar's derivative has the variable's shape,
    a derivative by a scalar has the body's, and a vector's derivative by a vector is the Jacobian.
    """

    body: Term
    variable: Symbol | Entry

    @property
    def symbol(self) -> Symbol:
        symbol = self.variable.array if isinstance(self.variable, Entry) else self.variable
        assert isinstance(symbol, Symbol)
        return symbol

    def _shape(self) -> Shape:
        body, variable = self.body.shape, self.variable.shape
        if body.is_scalar or variable.is_scalar:
            return variable if body.is_scalar else body
        if body.is_column and variable.is_column:
            return Shape(body.rows, variable.rows)
        raise ShapeError(f"the derivative of {describe(body)} by {describe(variable)} is not a matrix")


class Binding(Node):
    """A value for a symbol, or for every member of a family: the target's indices are symbols bound in `value`."""

    target: Symbol
    value: Term

    def _free(self, in_children: frozenset[str]) -> frozenset[str]:
        return self.value.free - {name for index in self.target.indices for name in index.free}

    def _random(self, in_children: bool) -> bool:
        return self.value.random


class At(Term):
    """`body` with all the targets set at once: f'(2x) is the derivative of f(t) by t, at t = 2x."""

    body: Term
    bindings: tuple[Binding, ...]

    def _shape(self) -> Shape:
        for binding in self.bindings:
            common_shape("substitute between", (binding.target, binding.value))
        return self.body.shape

    def _free(self, in_children: frozenset[str]) -> frozenset[str]:
        outer = self.body.free - {binding.target.name for binding in self.bindings}
        return outer.union(*[binding.free for binding in self.bindings])


class Expectation(Term):
    """The mean over all randomness, or the conditional mean given the values of `given`."""

    body: Term
    given: tuple[Term, ...] = ()

    def _shape(self) -> Shape:
        return self.body.shape

    def _random(self, in_children: bool) -> bool:
        return self.body.random and any(term.random for term in self.given)


class Integral(Binder, Term):
    """An oriented integral over a scalar. A limit may be `INFINITY` or its negative."""

    BINDS = ("variable",)
    variable: Symbol
    lower: Term
    upper: Term
    body: Term

    def _shape(self) -> Shape:
        return self.body.shape


class Limit(Binder, Term):
    """`side` is 1 from above, -1 from below, and 0 for both sides or an infinite target."""

    BINDS = ("variable",)
    variable: Symbol
    target: Term
    side: Literal[-1, 0, 1]
    body: Term

    def _shape(self) -> Shape:
        return self.body.shape


class Optimum(Binder, Term):
    """An optimum over the real values that meet `constraint`. An argmin or argmax is defined if there is just one."""

    BINDS = ("variable",)
    SCOPE = ("constraint", "body")
    operation: Literal["min", "max", "inf", "sup", "argmin", "argmax"]
    variable: Symbol
    constraint: Statement
    body: Term

    @property
    def is_least(self) -> bool:
        return self.operation in ("min", "inf", "argmin")

    @property
    def is_point(self) -> bool:
        return self.operation in ("argmin", "argmax")

    def _shape(self) -> Shape:
        require_scalar("an objective", self.body)
        return self.variable.shape if self.is_point else self.body.shape


def is_transcendent(node: Node) -> bool:
    """Whether the node is defined by a passage to a limit, which may not exist."""
    return isinstance(node, Integral | Limit | Optimum) or (isinstance(node, Fold) and node.upper == INFINITY)


def passes_to_a_limit(node: Node) -> bool:
    """Whether any part of it is transcendent."""
    return not node.kinds.isdisjoint((Fold, Integral, Limit, Optimum)) and any(map(is_transcendent, node.walk()))
