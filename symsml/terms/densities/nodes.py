"""The nodes. One letter names a joint law, and its densities are told apart by their variables."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, TypeVar

from symsml.terms.base import Node, Statement, Term, kinds_in
from symsml.terms.scalars import Call, Named, Number
from symsml.terms.statements import Problem

N = TypeVar("N", bound=Node)
Form = tuple[str, tuple[Node, ...]]


class Shown(Node):
    """A node that prints as LaTeX with a `#` for each of some parts."""

    def form(self) -> Form:
        raise NotImplementedError


def _slots(parts: tuple[Node, ...]) -> str:
    return ", ".join("#" * len(parts))


class Variable(Shown, Term):
    """A variable of a law, or the value that goes by its name. It may be a number, an array or anything else.

    `places` holds the index of one member of a sequence, or the first and last index of a stretch such as x_{1:T}.
    """

    name: str
    places: tuple[Term, ...] = ()

    def form(self) -> Form:
        return self.name.replace("#", ":".join("#" * len(self.places))), self.places


class Outcome(Shown):
    """That a variable has a value. In p(x) the variable x has the value x."""

    variable: Variable
    value: Term

    def form(self) -> Form:
        is_own = isinstance(self.value, Variable) and self.value.name.replace("'", "") == self.variable.name
        return ("#", (self.value,)) if is_own or self.value == self.variable else ("# = #", (self.variable, self.value))


class JointLaw(Shown):
    """`name` has a `#` for each parameter. The law is smooth in them, and its support does not move."""

    name: str
    parameters: tuple[Term, ...] = ()

    def form(self) -> Form:
        return self.name, self.parameters


class Density(Shown, Term):
    """The density or mass of `outcomes` given `conditions`. With no outcomes it is 1."""

    law: JointLaw
    outcomes: tuple[Outcome, ...]
    conditions: tuple[Outcome, ...] = ()

    @property
    def variables(self) -> tuple[Variable, ...]:
        return variables_of(self.outcomes + self.conditions)

    def form(self) -> Form:
        given = rf" \mid {_slots(self.conditions)}" if self.conditions else ""
        return f"#({_slots(self.outcomes)}{given})", (self.law, *self.outcomes, *self.conditions)


class Total(Shown, Term):
    """The sum or integral of `body` as `bound` takes every value of the variable `domain`."""

    bound: Variable
    domain: Variable
    body: Term
    is_integral: bool = False

    def form(self) -> Form:
        if self.is_integral:
            return r"\int \left(#\right) \, d#", (self.body, self.bound)
        return r"\sum_{#} \left(#\right)", (self.bound, self.body)


class Slope(Shown, Term):
    """One entry of the gradient. In an outer product or a Hessian, `axis` 0 runs down and 1 across."""

    body: Term
    variable: Variable
    axis: int = 0

    def form(self) -> Form:
        return r"\nabla_{#}" + (r"^\top" if self.axis else "") + r" \left(#\right)", (self.variable, self.body)


class Separated(Shown, Statement):
    """Under `law`, the variables `left` are independent of `right` given `given`."""

    law: JointLaw
    left: tuple[Variable, ...]
    right: tuple[Variable, ...]
    given: tuple[Variable, ...] = ()

    def form(self) -> Form:
        condition = rf" \mid {_slots(self.given)}" if self.given else ""
        return rf"{_slots(self.left)} \perp {_slots(self.right)}{condition}", self.left + self.right + self.given


class Process(Shown, Statement):
    """Given `given`, the members of the sequence `family` form a Markov chain or are independent."""

    law: JointLaw
    family: str
    kind: Literal["a Markov chain", "independent"]
    given: tuple[Variable, ...] = ()

    def form(self) -> Form:
        condition = rf" \mid {_slots(self.given)}" if self.given else ""
        return rf"{self.family.replace('#', 't')} \text{{ is {self.kind}}}{condition}", self.given


class Support(Shown, Statement):
    """The variables called `name` are discrete or continuous. If `listed` has values, they take no others."""

    name: str
    is_discrete: bool
    listed: tuple[Number, ...] = ()

    def form(self) -> Form:
        name = self.name.replace("#", "t")
        if self.listed:
            return rf"{name} \in \{{{_slots(self.listed)}\}}", self.listed
        return rf"{name} \text{{ is {'discrete' if self.is_discrete else 'continuous'}}}", ()


class ProportionalIn(Shown, Statement):
    """The sides differ by a factor that does not depend on `variables`."""

    left: Term
    right: Term
    variables: tuple[Variable, ...]

    def form(self) -> Form:
        return r"# \propto #", (self.left, self.right)


def is_about_densities(node: Node) -> bool:
    return Density in node.kinds or Total in node.kinds


def involves_densities(problem: Problem) -> bool:
    """Whether its claim or a hypothesis has a node that only the tables of densities can evaluate."""
    return not kinds_in((problem.claim, *problem.hypotheses)).isdisjoint((Density, Total, Variable))


def variables_of(outcomes: tuple[Outcome, ...]) -> tuple[Variable, ...]:
    return tuple(outcome.variable for outcome in outcomes)


def own(variables: tuple[Variable, ...]) -> tuple[Outcome, ...]:
    """Each variable at the value that has its name."""
    return tuple(Outcome(variable, variable) for variable in variables)


def nodes_of(kind: type[N], *roots: Node) -> list[N]:
    """The distinct nodes of one kind, in the order of writing."""
    return list(dict.fromkeys(node for root in roots for node in root.walk() if isinstance(node, kind)))


def unnamed(node: N) -> N:
    """The node with each piece of notation replaced by its meaning."""
    if Named not in node.kinds:
        return node
    return unnamed(node.meaning) if isinstance(node, Named) else node.map(unnamed)  # type: ignore[return-value]


def free_values(node: Node) -> Iterator[Variable]:
    """The values on which the node depends, with repeats."""
    match node:
        case Variable():
            yield node
        case Outcome(_, inner) | Named(_, _, inner):
            yield from free_values(inner)
        case Total(bound, _, body):
            yield from (value for value in free_values(body) if value != bound)
        case _:
            for child in node.children:
                yield from free_values(child)


def numbers_in(node: Node) -> set[Variable]:
    """The values that are used as numbers, and not only as arguments."""
    if isinstance(node, Variable):
        return {node}
    parts = (
        () if isinstance(node, Density | Call) else (node.body,) if isinstance(node, Total | Slope) else node.children
    )
    return set().union(*map(numbers_in, parts))
