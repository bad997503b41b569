"""Takes general hypotheses at the indices and the points that some terms mention.

An instance is kept only if its index is in range and its premise is shown, so each one holds outright.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, product
from typing import TypeVar, cast

from symsml.errors import attempt
from symsml.provers.optimisation.lemmas import lemmas, obtuse_angles
from symsml.provers.order import implied
from symsml.provers.prover import Prover
from symsml.terms import (
    ZERO,
    Call,
    Compare,
    ForAll,
    Implies,
    Node,
    Number,
    Pow,
    Statement,
    Symbol,
    Term,
    size,
    substitute,
)
from symsml.terms.build import compare, conjuncts, divide, is_equation, subtract
from symsml.terms.conditions import conditions, is_integer
from symsml.terms.optimisation.nodes import ABSTRACT, GRADIENT, Everywhere, Has, Member, closed_parts

N = TypeVar("N", bound=Node)
_MOST_POINTS, _MOST_INDICES, _MOST_INSTANCES = 6, 4, 64


def tidied(node: N) -> N:
    """With each index in one form, so that x_{(t-1)+1} is x_t."""
    if isinstance(node, Symbol):
        return cast(N, replace(node, indices=tuple(map(_tidy_index, node.indices)))) if node.indices else node
    node = node.map(tidied) if node.free else node
    if isinstance(node, Call):
        return cast(N, replace(node, arguments=(*map(_tidy_index, node.arguments[:-1]), node.arguments[-1])))
    return node


def _tidy_index(index: Term) -> Term:
    return (is_integer(index) and attempt(size, index)) or index


def parts_of(nodes: Iterable[Node]) -> list[Node]:
    return list(dict.fromkeys(part for node in nodes for part in closed_parts(node)))


def _subscripts(nodes: Iterable[Node]) -> Iterator[tuple[str, Term]]:
    for node in nodes:
        if isinstance(node, Symbol) and len(node.indices) == 1:
            yield node.name, node.indices[0]
        elif isinstance(node, Call) and len(node.arguments) == 2 and is_integer(node.arguments[0]):
            yield node.name.removeprefix(GRADIENT), node.arguments[0]


def offsets(hypothesis: ForAll) -> list[tuple[str, Term]]:
    """Each family in the hypothesis, with the number that is added to the index there."""
    shifts = ((name, attempt(size, subtract(at, hypothesis.index))) for name, at in _subscripts(hypothesis.body.walk()))
    return list(dict.fromkeys((name, shift) for name, shift in shifts if isinstance(shift, Number)))


def is_recurrence(hypothesis: Statement) -> bool:
    return isinstance(hypothesis, ForAll) and len({shift for _, shift in offsets(hypothesis)}) > 1


class Instances:
    """`facts` hold under the prover's hypotheses. A `wide` search takes more indices and more points."""

    def __init__(self, prover: Prover, general: Sequence[Statement], seeds: Sequence[Node], wide: bool) -> None:
        self.prover, self.wide, self.seeds = prover, wide, list(seeds)
        self.facts: dict[Statement, None] = {}
        self.add(each for each in general if not isinstance(each, ForAll))
        sequences = [each for each in general if isinstance(each, ForAll)]
        recurrences = list(filter(is_recurrence, sequences))
        for group in (recurrences, [each for each in sequences if each not in recurrences] * 2):
            known = list(_subscripts(self._parts()))
            for hypothesis in group:
                self.add(self._at_indices(hypothesis, known if group is recurrences else _subscripts(self._parts())))
        self._at_points()
        self.comparisons = [fact for fact in self.facts if ABSTRACT.isdisjoint(fact.kinds)]

    def add(self, statements: Iterable[Statement]) -> None:
        for statement in statements:
            for part in conjuncts(statement):
                if not isinstance(part, Implies):
                    self.facts[part] = None
                elif self._holds(part.premise):
                    self.add([part.conclusion])

    def _holds(self, premise: Statement) -> bool:
        return all(
            part in self.facts or (ABSTRACT.isdisjoint(part.kinds) and implied(self.prover, part))
            for part in conjuncts(premise)
        )

    def _parts(self) -> list[Node]:
        return parts_of([*self.seeds, *self.facts])

    def _at_indices(self, hypothesis: ForAll, known: Iterable[tuple[str, Term]]) -> Iterator[Statement]:
        """At the indices where most of its members are known. Ties go to the step that starts at a known one."""
        scores: dict[Term, float] = {}
        shifts = offsets(hypothesis)
        lowest = min((cast(Number, shift).value for _, shift in shifts), default=0)
        for (name, at), (family, shift) in product(dict.fromkeys(known), shifts):
            if name == family and (index := attempt(size, subtract(at, shift))) is not None:
                scores[index] = scores.get(index, 0) + (1.1 if cast(Number, shift).value == lowest else 1)
        ranked = sorted(scores, key=lambda index: -scores[index])
        if is_recurrence(hypothesis) and not self.wide:
            ranked = [index for index in ranked if scores[index] == scores[ranked[0]]]
        for index in ranked[:_MOST_INDICES]:
            limits = [compare(hypothesis.lower, "≤", index)] if hypothesis.lower else []
            limits += [compare(index, "≤", hypothesis.upper)] if hypothesis.upper else []
            if all(map(self._holds, limits)):
                yield tidied(substitute(hypothesis.body, {hypothesis.index: index}))

    def _at_points(self) -> None:
        parts = self._parts()
        for general in [fact for fact in self.facts if isinstance(fact, Everywhere)]:
            self.add(self._everywhere(general, parts))
        parts = self._parts()
        traits: dict[tuple[str, tuple[Term, ...]], list[Has]] = {}
        for fact in self.facts:
            if isinstance(fact, Has):
                traits.setdefault((fact.value.name, fact.value.arguments[:-1]), []).append(fact)
        calls = [part for part in parts if isinstance(part, Call)]
        with_roots = any(isinstance(part, Pow) and not is_integer(part.exponent) for part in parts)
        with_roots |= any(each.trait == "Lipschitz" for group in traits.values() for each in group) and self.wide
        for (name, labels), group in sorted(traits.items(), key=lambda item: item[1][0].trait != "projection"):
            own = [c for c in calls if c.name.removeprefix(GRADIENT) == name and c.arguments[:-1] == labels]
            points = [call.arguments[-1] for call in own]
            points += [each.parameters[-1] for each in group if each.trait in ("least", "subgradient")]
            if group[0].trait != "projection" and (self.wide or len(set(points)) < 2):
                points += self._iterates(parts, group[0].variable)
            points = list(dict.fromkeys(points))[:_MOST_POINTS]
            self.prover.algebra.budget.spend(10 * len(points) ** 2)
            self.add(lemmas(group, points, with_roots))
            self._share_memberships()
            if group[0].trait == "projection":
                members = [f.point for f in self.facts if isinstance(f, Member) and f.region == group[0].region]
                self.add(obtuse_angles(group[0], points, members[:_MOST_POINTS]))
        self.add(list(self._congruences(calls)))

    def _iterates(self, parts: list[Node], like: Symbol) -> list[Term]:
        """The symbols that could be arguments."""
        named = [part for part in parts_of(self.seeds) if isinstance(part, Symbol) and part.shape == like.shape]
        return [part for part in named if not like.shape.is_scalar and part in parts]

    def _equations(self) -> list[Compare]:
        return [fact for fact in self.facts if is_equation(fact)]

    def _share_memberships(self) -> None:
        for fact, equation in product([f for f in self.facts if isinstance(f, Member)], self._equations()):
            if fact.point in (equation.left, equation.right):
                self.add(replace(fact, point=side) for side in (equation.left, equation.right))

    def _congruences(self, calls: list[Call]) -> Iterator[Statement]:
        """A function has one value at two points that an equation joins."""
        for equation, call in product(self._equations(), calls):
            other = replace(call, arguments=(*call.arguments[:-1], equation.right))
            if call.arguments[-1] == equation.left and other in calls:
                yield compare(call, "=", other)

    def _everywhere(self, fact: Everywhere, parts: list[Node]) -> Iterator[Statement]:
        variables: list[Symbol] = []
        body: Statement = fact
        while isinstance(body, Everywhere):
            variables.append(body.variable)
            body = body.body
        choices = [self._candidates(variable, body, parts) for variable in variables]
        for values in islice(product(*choices), _MOST_INSTANCES):
            self.prover.algebra.budget.spend(20)
            instance = substitute(body, dict(zip(variables, values, strict=True)))
            # The hypothesis speaks only of the points at which it is defined.
            if all(map(self._holds, conditions(instance.conclusion if isinstance(instance, Implies) else instance))):
                yield instance

    def _candidates(self, variable: Symbol, body: Statement, parts: list[Node]) -> list[Term]:
        functions = {part.name.removeprefix(GRADIENT) for part in body.walk() if isinstance(part, Call)}
        calls = [part for part in parts if isinstance(part, Call) and part.name.removeprefix(GRADIENT) in functions]
        points = [call.arguments[-1] for call in calls if call.arguments[-1].shape == variable.shape]
        is_argument = any(isinstance(part, Call) and part.arguments[-1] == variable for part in body.walk())
        if variable.shape.is_scalar and not is_argument:
            symbols = [part for part in parts_of(self.seeds) if isinstance(part, Symbol) and part.shape.is_scalar]
            return [*[each for each in symbols if not each.integer][:3], divide(1, 2)]
        if self.wide or not points:
            points += [
                fact.point for fact in self.facts if isinstance(fact, Member) and fact.point.shape == variable.shape
            ]
            points += self._iterates(parts, variable)
        if self.wide:
            # The best point of a quadratic bound is one gradient step away.
            constants = [p for p in closed_parts(body) if isinstance(p, Symbol) and p.shape.is_scalar and p in parts]
            positive = [each for each in constants if implied(self.prover, compare(each, ">", ZERO))]
            slopes = [call for call in calls if call.name.startswith(GRADIENT) and call.shape == variable.shape]
            points += [subtract(s.arguments[-1], divide(s, each)) for s in slopes[:1] for each in positive]
        return list(dict.fromkeys(points))[:_MOST_POINTS]
