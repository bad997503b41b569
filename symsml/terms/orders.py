"""Statements that hold in a limit: O, o and the ≈ of an expansion, and how terms grow with their variables."""

from fractions import Fraction
from math import inf
from typing import Literal, TypeVar, cast

from symsml.terms.abbreviations import FROBENIUS_NORM, NORM, P_NORM
from symsml.terms.base import Node, Shape, Statement, Term
from symsml.terms.build import add, fresh_name, negate, subtract
from symsml.terms.matrices import Entry, MatMul, MatPow, Trace, Transpose
from symsml.terms.operators import Derivative, Fold
from symsml.terms.scalars import INFINITY, ZERO, Add, Apply, Call, Mul, Named, Number, Pow, Symbol, common_shape
from symsml.terms.substitution import substitute

N = TypeVar("N", bound=Node)
Names = frozenset[str]
NORMS = (NORM, FROBENIUS_NORM, P_NORM, NORM + "^2", FROBENIUS_NORM + "^2")


class Remainder(Node):
    """O(gauge), or o(gauge) if it `is_little`."""

    gauge: Term
    is_little: bool = False


class Approach(Node):
    """`variable` tends to `point`, which may be `INFINITY`; `side` is as in `Limit`."""

    variable: Symbol
    point: Term = ZERO
    side: Literal[-1, 0, 1] = 0


class Asymptotic(Statement):
    """left + `dropped` stands in `relation` to right + `allowed`, in the limit, with all other symbols fixed.

    With ≈ there are no remainders: the sides agree up to `degree`, or else as far as the expanded side goes. If the
    limit `is_guessed` from too little, a failure in it shows nothing. Unspecified functions have all their
    derivatives, unless a given says that they have so many `derivatives`.
    """

    relation: Literal["=", "≈", "≤", "≥"]
    left: Term
    right: Term
    dropped: tuple[Remainder, ...]
    allowed: tuple[Remainder, ...]
    approaches: tuple[Approach, ...]
    degree: int | None = None
    is_guessed: bool = False
    derivatives: int | None = None
    is_stated: bool = True  # whether a given states the limit

    def _shape(self) -> Shape:
        return common_shape("compare", (self.left, self.right))


def replaced(node: N, values: dict[Node, Node]) -> N:
    """With each of these very nodes replaced. Unlike `substitute`, it knows nothing of binders or families."""
    done = dict(values)

    def visit(part: Node) -> Node:
        if part not in done:
            done[part] = part.map(visit)
        return done[part]

    return cast(N, visit(node))


def centred(node: N, approaches: tuple[Approach, ...], taken: Names) -> tuple[N, tuple[Symbol, ...]]:
    """The node in variables that tend to 0, and those variables: for y → x, each y is x + Δy and each y - x is Δy."""
    steps = []
    for approach in approaches:
        step, point = approach.variable, approach.point
        if point not in (ZERO, INFINITY):
            moving = approach.variable
            step = Symbol(fresh_name(rf"\Delta {moving.name.replace('#', 'k')}", taken), moving.shape)
            ahead = (subtract(moving, point), add(negate(point), moving))
            node = replaced(node, {subtract(point, moving): negate(step), **dict.fromkeys(ahead, step)})
            moved = add(point, step)
            node = replaced(node, {moving: moved}) if moving.indices else substitute(node, {moving: moved})
        steps.append(step)
    return node, tuple(steps)


def homogeneity(node: Node, names: Names) -> Fraction | None:
    """The k for which scaling the named symbols by t > 0 scales the node by tᵏ, if its form shows one."""
    if node.free.isdisjoint(names):
        return Fraction(0)
    match node:
        case Symbol(name):
            return Fraction(1) if name in names else None
        case Pow(base, Number(exponent)) | MatPow(base, Number(exponent)):
            return None if (degree := homogeneity(base, names)) is None else degree * exponent
        case Add(terms):
            found = {homogeneity(part, names) for part in terms}
            return found.pop() if len(found) == 1 else None
        case Mul(factors) | MatMul(factors):
            degrees = [degree for part in factors if (degree := homogeneity(part, names)) is not None]
            return sum(degrees, Fraction(0)) if len(degrees) == len(factors) else None
        case Apply("abs", inner):
            return homogeneity(inner, names)
    linear = _operand(node, names)
    return None if linear is None else homogeneity(linear, names)


def _operand(node: Node, names: Names) -> Term | None:
    """The one part of a linear operation that has the names."""
    match node:
        case Named(meaning=inner) | Transpose(inner) | Trace(inner):
            return inner
        case Entry(inner, first, second) | Fold("sum", _, first, second, inner):
            return inner if names.isdisjoint(first.free | second.free) else None
    return None


def polynomial_degree(node: Node, names: Names) -> float:
    """At least the degree in the named symbols, and infinite for what is no polynomial in them."""
    if node.free.isdisjoint(names):
        return 0
    match node:
        case Symbol(name):
            return 1 if name in names else inf
        case Pow(Named(meaning=Pow(square, Number(ratio=(1, 2)))), Number(ratio=(2, 1))):
            return polynomial_degree(square, names)
        case Pow(base, Number(ratio=(count, 1))) | MatPow(base, Number(ratio=(count, 1))) if count > 0:
            return count * polynomial_degree(base, names)
        case Add(terms):
            return max(polynomial_degree(part, names) for part in terms)
        case Mul(factors) | MatMul(factors):
            return sum(polynomial_degree(part, names) for part in factors)
    linear = _operand(node, names)
    return inf if linear is None else polynomial_degree(linear, names)


def written_order(node: Node, names: Names) -> Fraction:
    """How far an expansion is written out: 2 for a + h (b + h c), but 1 for (a + h b)² and for a + h f(x + h)."""
    if (degree := homogeneity(node, names)) is not None:
        return degree
    match node:
        case Named(meaning=inner):
            return written_order(inner, names)
        case Mul(factors) | MatMul(factors):
            outside = sum((homogeneity(part, names) or 0 for part in factors), Fraction(0))
            rest = [part for part in factors if homogeneity(part, names) is None]
            rest = [part for part in rest if not outside or polynomial_degree(part, names) < inf]
            return outside + max((written_order(part, names) for part in rest), default=Fraction(0))
    return max(written_order(part, names) for part in node.children)


def derivative_order(node: Node) -> int:
    """The highest order of a derivative in it."""
    if Derivative not in node.kinds:
        return 0
    return isinstance(node, Derivative) + max(map(derivative_order, node.children))


def differentiated_calls(node: Node) -> Names:
    """The names of the unspecified functions of which it takes a derivative."""
    bodies = [part.body for part in node.walk() if isinstance(part, Derivative)]
    return frozenset(call.name for body in bodies for call in body.walk() if isinstance(call, Call))


def unknowns(node: Node) -> list[Symbol]:
    """The symbols and members that are free in it, in the order in which they are written."""
    return [part for part in node.walk() if isinstance(part, Symbol) and part.name in node.free]


def summands(value: Term) -> tuple[Term, ...]:
    return value.terms if isinstance(value, Add) else (value,)
