"""Problems about particular functions and sets, each of whose instances is an instance of an abstract problem.

A function becomes a·φ(u - m) + k for a fixed shape φ, and its traits become conditions on a. A set becomes the points
above a corner, or one point if a given speaks of all its members.
These rules are written apart from the provers' lemmas, so that each checks the other.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple, cast

from symsml.errors import Undecided, attempt
from symsml.instances.optimisation.steps import one_step, with_noise_along_a_line, without_noise
from symsml.terms import (
    ONE,
    Add,
    Apply,
    Call,
    Expectation,
    ForAll,
    Implies,
    Node,
    Problem,
    Shape,
    Statement,
    Symbol,
    Term,
    substitute,
)
from symsml.terms import abbreviations as short
from symsml.terms.build import add, compare, conjunction, conjuncts, divide, fresh_name, mul, negate, sqrt, subtract
from symsml.terms.densities.nodes import unnamed
from symsml.terms.optimisation.nodes import GRADIENT, Everywhere, Has, Member, closed_parts


def _square(offset: Term) -> Term:
    return short.squared_norm(offset)


def _first(offset: Term) -> Term:
    return short.entry(offset, ONE)


def _axis(like: Term) -> Term:
    return short.array(like.shape, lambda i, j: mul(short.delta(i, ONE), short.delta(j, ONE)), like)


class Profile(NamedTuple):
    """φ, its gradient, and its traits. It is 1-smooth, 1-Lipschitz and so on, and least at 0, where it is 0."""

    value: Callable[[Term], Term]
    slope: Callable[[Term], Term]
    traits: tuple[str, ...]


_SMOOTH = ("differentiable", "smooth")
BOWL = Profile(
    lambda v: mul(Fraction(1, 2), _square(v)),
    lambda v: v,
    (*_SMOOTH, "convex", "least", "strongly convex", "gradient dominated"),
)
_OTHERS = (
    Profile(_first, _axis, (*_SMOOTH, "convex", "Lipschitz", "affine")),
    Profile(short.norm, lambda v: divide(v, short.norm(v)), ("convex", "least", "Lipschitz")),
    Profile(
        lambda v: subtract(sqrt(add(1, _square(v))), 1),
        lambda v: divide(v, sqrt(add(1, _square(v)))),
        (*_SMOOTH, "convex", "least", "Lipschitz"),
    ),
    Profile(
        lambda v: subtract(1, Apply("cos", _first(v))),
        lambda v: mul(Apply("sin", _first(v)), _axis(v)),
        (*_SMOOTH, "least", "Lipschitz"),
    ),
)


@dataclass(frozen=True)
class Model:
    """`functions` pairs each function at a general point with its value there. `regions` describe the sets."""

    problem: Problem
    functions: tuple[tuple[Term, Term], ...]
    regions: tuple[tuple[str, Statement], ...]


def models(problem: Problem) -> Iterator[Model]:
    """The problem's gradients must be calls. Bounds are tightest for a function whose a is one of their constants."""
    parts = [part for each in problem.hypotheses for part in each.walk()]
    constants = [p.parameters[0] for p in parts if isinstance(p, Has) and p.trait in ("smooth", "strongly convex")]
    stated = [part for p in parts if isinstance(p, Everywhere) for part in closed_parts(p)]
    constants += [each for each in stated if isinstance(each, Symbol) and each.shape.is_scalar and "^" not in each.name]
    scales = [each for each in dict.fromkeys(constants) if not any(getattr(p, "integer", False) for p in each.walk())]
    choices: list[tuple[Profile, Term | None]] = [(BOWL, scale) for scale in scales[:2]]
    choices += [(each, None) for each in (BOWL, *_OTHERS)]
    # Means that are given at every step are too hard to meet by drawing.
    is_sequence = any(Expectation in each.kinds and ForAll in each.kinds for each in problem.hypotheses)
    cases = [case for case in (without_noise(problem), one_step(problem)) if case] if is_sequence else []
    cases = cases or [*filter(None, [with_noise_along_a_line(problem)]), problem]
    for profile, scale in choices if described_functions(problem) else choices[:1]:
        for case in cases:
            if (model := attempt(_Modeller(case, profile, scale).model)) is not None:
                yield model


class _Modeller:
    def __init__(self, problem: Problem, profile: Profile, scale: Term | None) -> None:
        self.problem, self.profile, self.scale = problem, profile, scale
        parts = [part for each in (problem.claim, *problem.hypotheses) for part in each.walk()]
        self.taken = {part.name for part in parts if isinstance(part, Symbol)}
        self.projections = {p.value.name: p.region for p in parts if isinstance(p, Has) and p.trait == "projection"}
        self.functions = described_functions(problem)
        self.names: dict[tuple[str, str], str] = {}
        self.regions: dict[str, Term] = {}
        self.is_point = any(isinstance(part, Everywhere) and Member in part.kinds for part in parts)
        self.done: dict[Node, Node] = {}

    def model(self) -> Model:
        hypotheses = [part for each in self.problem.hypotheses for part in conjuncts(cast(Statement, self.visit(each)))]
        claim = cast(Statement, self.visit(self.problem.claim))
        shown = []
        for name, call in self.functions.items():
            point = Symbol(fresh_name("u", self.taken), call.arguments[-1].shape)
            general = replace(call, arguments=(*call.arguments[:-1], point))
            shown += [(general, cast(Term, self.visit(general)))] if name not in self.projections else []
        made = replace(self.problem, claim=claim, hypotheses=tuple(dict.fromkeys(hypotheses)))
        members = [Member(Symbol("u", corner.shape), name, True) for name, corner in self.regions.items()]
        return Model(made, tuple(shown), tuple((each.region, cast(Statement, self.visit(each))) for each in members))

    def visit(self, node: Node) -> Node:
        if node.kinds.isdisjoint((Call, Member)):
            return node
        if node not in self.done:
            self.done[node] = self._replaced(node)
        return self.done[node]

    def _replaced(self, node: Node) -> Node:
        if isinstance(node, Has):
            return conjunction(self._conditions(node, [cast(Term, self.visit(each)) for each in node.parameters]))
        if isinstance(node, Everywhere):
            body = node.body
            while isinstance(body, Everywhere):
                body = body.body
            for guard in conjuncts(body.premise) if isinstance(body, Implies) else ():
                if isinstance(guard, Member) and guard.point == node.variable:
                    only = self._corner(guard.region, guard.point.shape)
                    return self.visit(substitute(node.body, {node.variable: only}))
        node = node.map(self.visit)
        if isinstance(node, Member):
            return compare(node.point, "=" if self.is_point else "≥", self._corner(node.region, node.point.shape))
        if not isinstance(node, Call) or node.name.removeprefix(GRADIENT) not in self.functions:
            return node
        point = node.arguments[-1]
        if node.name in self.projections:
            corner = self._corner(self.projections[node.name], point.shape)
            return corner if self.is_point else short.maximum(point, corner)
        scale, centre, level = self._parameters(node)
        offset = subtract(point, centre)
        if node.name.startswith(GRADIENT) or not node.shape.is_scalar:
            if node.shape != point.shape:
                raise Undecided("no particular function of this shape is at hand")
            return unnamed(mul(scale, self.profile.slope(offset)))
        return Add((mul(scale, self.profile.value(offset)), level))

    def _symbol(self, owner: str, letter: str, shape: Shape, indices: tuple[Term, ...] = ()) -> Symbol:
        if (owner, letter) not in self.names:
            self.names[owner, letter] = fresh_name(letter, self.taken | {n.split("_")[0] for n in self.taken})
            self.taken.add(self.names[owner, letter])
        name = self.names[owner, letter]
        return Symbol(f"{name}_{{{'#' * len(indices)}}}" if indices else name, shape, indices)

    def _corner(self, region: str, shape: Shape) -> Term:
        return self.regions.setdefault(region, self._symbol(region, "c", shape))

    def _parameters(self, call: Call) -> tuple[Term, Term, Term]:
        name, labels = call.name.removeprefix(GRADIENT), call.arguments[:-1]
        scale = self.scale or self._symbol(name, "a", ONE.shape, labels)
        return (
            scale,
            self._symbol(name, "m", call.arguments[-1].shape, labels),
            self._symbol(name, "k", ONE.shape, labels),
        )

    def _conditions(self, fact: Has, values: list[Term]) -> list[Statement]:
        if fact.trait == "projection":
            return []
        scale, centre, level = self._parameters(fact.value)
        # A function with vector values is the profile's gradient.
        trait = "smooth" if fact.trait == "Lipschitz" and not fact.value.shape.is_scalar else fact.trait
        needed = {"concave": "convex", "subgradient": "convex", "bounded below": "least", "infimum": "least"}
        if needed.get(trait, trait) not in self.profile.traits:
            raise Undecided("this function lacks a trait")
        is_affine = "affine" in self.profile.traits
        upward: list[Statement] = [] if is_affine else [compare(scale, "≥", 0)]
        match trait:
            case "differentiable":
                return []
            case "convex":
                return upward
            case "concave":
                return [] if is_affine else [compare(scale, "≤", 0)]
            case "strongly convex" | "gradient dominated":
                return [compare(scale, "≥", values[0])]
            case "smooth" if is_affine:
                return []
            case "smooth" | "Lipschitz":
                return [compare(scale, "≤", values[0]), compare(scale, "≥", negate(values[0]))]
            case "bounded below" | "infimum":
                return [*upward, compare(level, "≥" if trait == "bounded below" else "=", values[0])]
            case "least":
                return [*upward, compare(centre, "=", values[0])]
        return [*upward, compare(values[0], "=", cast(Term, self.visit(fact.slope(values[1]))))]


def described_functions(problem: Problem) -> dict[str, Call]:
    """One call of each function that a hypothesis about every point mentions."""
    general = [part for each in problem.hypotheses for part in each.walk() if isinstance(part, Has | Everywhere)]
    found: dict[str, Call] = {}
    for call in (part for each in general for part in each.walk() if isinstance(part, Call)):
        name = call.name.removeprefix(GRADIENT)
        found.setdefault(name, call if name == call.name else Call(name, call.arguments))
    return found
