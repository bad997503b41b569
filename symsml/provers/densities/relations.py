"""Independences and agreements between laws, as linear relations between the logarithms of marginals.

x ⊥ y | z says that p(x, y, z) p(z) = p(x, z) p(y, z). A product of marginals is reduced by elimination, largest first.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from symsml.budget import Budget
from symsml.provers.densities.forms import Form

Names = frozenset[str]


class Law(NamedTuple):
    name: str
    parameters: tuple[Form, ...]


class Marginal(NamedTuple):
    law: Law
    variables: Names


Vector = dict[Marginal, Fraction]


class Relation(NamedTuple):
    """The product is 1. It is so at all values of the variables, but for the `fixed` ones, which keep their own."""

    vector: Vector
    fixed: Names = frozenset()


def subsets(names: Iterable[str]) -> Iterator[Names]:
    listed = sorted(names)
    return (frozenset(chosen) for size in range(len(listed) + 1) for chosen in combinations(listed, size))


def independences(law: Law, stated: Sequence[tuple[Names, Names, Names]], budget: Budget) -> list[Relation]:
    """Every independence of two single variables that follows by decomposition, weak union and contraction."""
    known: set[tuple[str, str, Names]] = set()
    pending = []
    for left, right, given in stated:
        budget.spend(len(left) * len(right) << len(left | right))
        pairs = [(a, b) for a in left - given for b in right - given if a != b]
        pending += [(a, b, given | more) for a, b in pairs for more in subsets((left | right) - {a, b})]
    names = frozenset().union(*[left | right | given for left, right, given in stated])
    while pending:
        a, b, given = found = pending.pop()
        if found in known:
            continue
        budget.spend()
        known.add(found)
        pending.append((b, a, given))
        # a ⊥ b | K and a ⊥ c | K, b say just what a ⊥ c | K and a ⊥ b | K, c do.
        for c in names - {a, b}:
            if c in given and (a, c, given - {c}) in known:
                pending += [(a, b, given - {c}), (a, c, given - {c} | {b})]
            elif c not in given and (a, c, given | {b}) in known:
                pending += [(a, c, given), (a, b, given | {c})]
    ordered = sorted((a, b, sorted(given)) for a, b, given in known if a < b)
    return [agreement(law, frozenset([a]), frozenset([b, *given]), law, frozenset(given)) for a, b, given in ordered]


def agreement(law: Law, drawn: Names, given: Names, other: Law, other_given: Names) -> Relation:
    """That law(drawn | given) = other(drawn | other_given)."""
    vector: Vector = {}
    for owner, variables, sign in (
        (law, drawn | given, 1),
        (law, given, -1),
        (other, drawn | other_given, -1),
        (other, other_given, 1),
    ):
        if variables:
            _add(vector, {Marginal(owner, variables): Fraction(1)}, Fraction(sign))
    return Relation(vector, other_given - given)


def _add(vector: Vector, other: Vector, multiple: Fraction) -> None:
    for marginal, exponent in other.items():
        if value := vector.get(marginal, 0) + multiple * exponent:
            vector[marginal] = value
        else:
            vector.pop(marginal, None)


class Relations:
    def __init__(self, relations: Sequence[Relation], budget: Budget) -> None:
        self.relations, self.budget = relations, budget
        self._pivots: dict[tuple[Names, Names, str], dict[Marginal, Vector]] = {}

    def reduced(self, vector: Vector, present: Names, unmoved: Names, first: str = "") -> Vector:
        """The simplest equal product over the variables `present`, of which those in `unmoved` have their own values.

        Marginals with the variable `first` go before all others.
        """
        key = present, unmoved, first
        if key not in self._pivots:
            self._pivots[key] = self._echelon(*key)
        return self._remainder(vector, self._pivots[key])

    def _remainder(self, vector: Vector, pivots: dict[Marginal, Vector]) -> Vector:
        rest = dict(vector)
        while leading := next((marginal for marginal in rest if marginal in pivots), None):
            self.budget.spend()
            _add(rest, pivots[leading], -rest[leading])
        return rest

    def _echelon(self, present: Names, unmoved: Names, first: str) -> dict[Marginal, Vector]:
        def size(marginal: Marginal) -> tuple[object, ...]:
            law, variables = marginal
            parameters = [parameter.key for parameter in law.parameters]
            return first in variables, len(variables), len(parameters), law.name, parameters, sorted(variables)

        pivots: dict[Marginal, Vector] = {}
        for vector, fixed in self.relations:
            is_usable = fixed <= unmoved and all(marginal.variables <= present for marginal in vector)
            if is_usable and (rest := self._remainder(vector, pivots)):
                leading = max(rest, key=size)
                pivots[leading] = {marginal: exponent / rest[leading] for marginal, exponent in rest.items()}
        return pivots
