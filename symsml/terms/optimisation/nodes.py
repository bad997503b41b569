"""Statements about all the points of a space, and the gradient as a function of its own."""

from collections.abc import Iterator
from typing import Literal, TypeVar, cast

from symsml.terms.base import Node, Statement, Term
from symsml.terms.densities.nodes import Shown, unnamed
from symsml.terms.operators import At, Binder, Derivative, Expectation
from symsml.terms.scalars import Call, Symbol
from symsml.terms.statements import ForAll
from symsml.terms.substitution import substitute

N = TypeVar("N", bound=Node)
Trait = Literal[
    "differentiable",
    "convex",
    "concave",
    "strongly convex",
    "smooth",
    "Lipschitz",
    "gradient dominated",
    "bounded below",
    "infimum",
    "least",
    "subgradient",
    "projection",
]
GRADIENT = r"\nabla "


class Everywhere(Binder, Shown, Statement):
    """`body` holds for all real values of `variable`, which may be an array."""

    BINDS = ("variable",)
    variable: Symbol
    body: Statement

    def form(self) -> tuple[str, tuple[Node, ...]]:
        return r"# \text{ for all } #", (self.body, self.variable)


class Member(Shown, Statement):
    """`point` lies in the set named `region`, of which nothing is known but whether it is convex."""

    point: Term
    region: str
    is_convex: bool

    def form(self) -> tuple[str, tuple[Node, ...]]:
        return rf"# \in {self.region}", (self.point,)


class Has(Binder, Shown, Statement):
    """The function that takes `variable` to `value`, on the whole space, has a trait.

    `parameters` hold the trait's constant. For "least" they hold a minimiser, over the convex set `region` if there is
    one; for "subgradient", the slope and its point. A "projection" is the Euclidean one on the convex set `region`.
    """

    BINDS = ("variable",)
    SCOPE = ("value",)
    trait: Trait
    variable: Symbol
    value: Call
    parameters: tuple[Term, ...] = ()
    region: str = ""

    def at(self, point: Term) -> Call:
        return Call(self.value.name, (*self.value.arguments[:-1], point), self.value.shape)

    def slope(self, point: Term) -> Call:
        return gradient(self.at(point))

    def form(self) -> tuple[str, tuple[Node, ...]]:
        listed = rf" \; ({', '.join('#' * len(self.parameters))})" if self.parameters else ""
        return rf"# \text{{ is {self.trait}}}{listed}", (self.value, *self.parameters)


ABSTRACT = frozenset([Everywhere, Member, Has])


def is_about_noisy_steps(hypothesis: Statement) -> bool:
    """Whether it gives a mean at every step, conditional on a member of a sequence."""
    if not isinstance(hypothesis, ForAll) or hypothesis.lower or Expectation not in hypothesis.kinds:
        return False
    return any(isinstance(part, Expectation) and part.given for part in hypothesis.walk())


def gradient(call: Call) -> Call:
    """By the last argument. Where a convex function has a kink, it stands for a subgradient."""
    return Call(GRADIENT + call.name, call.arguments, call.arguments[-1].shape)


def with_gradients(node: N) -> N:
    """The node without notation, and with each gradient of an unspecified function as a call."""
    done: dict[Node, Node] = {}

    def visit(part: Node) -> Node:
        if Derivative not in part.kinds:
            return part
        if part not in done:
            done[part] = _as_gradient(part.map(visit))
        return done[part]

    return cast(N, visit(unnamed(node)))


def _as_gradient(node: Node) -> Node:
    match node:
        case Derivative(Call(_, (*labels, last)) as call, Symbol() as variable) if last == variable:
            if call.shape.is_scalar and not any(variable.name in label.free for label in labels):
                return gradient(call)
        case At(Call() as call, bindings):
            return substitute(call, {binding.target: binding.value for binding in bindings})
    return node


def closed_parts(node: Node, bound: frozenset[str] = frozenset()) -> Iterator[Node]:
    """The parts that mention no variable which the node binds around them."""
    if bound.isdisjoint(node.free):
        yield node
    if isinstance(node, Binder):
        bound = bound | {symbol.name for symbol in node.bound}
    elif isinstance(node, At):
        bound = bound | {binding.target.name for binding in node.bindings}
    for child in node.children:
        if child.children or isinstance(child, Symbol):
            yield from closed_parts(child, bound)
