"""Equations among the hypotheses, as rules that replace their heaviest term by the rest.

An equation with indices is used at the indices of the term in hand, if they are in its range. It is divided only by a
coefficient that is known not to be zero.
"""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from itertools import product as tuples

from symsml.algebra import Algebra
from symsml.algebra.entries import ENTRY, places
from symsml.algebra.factoring import linear_coefficient, split_content
from symsml.algebra.inverses import DETERMINANT
from symsml.algebra.poly import NONZERO, Atom, Exponent, Head, Monomial, Poly, from_monomial, from_powers
from symsml.algebra.randomness import CONDITIONAL, MOMENT
from symsml.algebra.rebuild import in_range, substitute
from symsml.algebra.ring import VALUE
from symsml.algebra.sums import SUM
from symsml.errors import attempt
from symsml.provers.rewriting import rewrite
from symsml.provers.splits import merge_deltas

_MOST_INSTANCES = 64
_EXTRA_WEIGHTS = {MOMENT: 1_000, CONDITIONAL: 1_000, DETERMINANT: 20}


def _steps_ahead(equation: Poly) -> bool:
    return any(place.indices and place.constant == 1 for a in equation.atoms if a.kind is ENTRY for place in a.operands)


class Relations:
    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self.equations: list[Poly] = []
        self._instances: dict[tuple[Poly, tuple[Poly, ...]], tuple[Monomial, Poly] | None] = {}
        self._weight = cache(self._weight_of)

    def add(self, equation: Poly) -> None:
        """Earlier equations are applied to it first, so that two with the same leading term both count."""
        reduced = self.apply(equation)
        # An index that has dropped out says nothing if its range is empty.
        if all(i in reduced.indices or self.algebra.signs.is_inhabited(i.sort) for i in equation.indices) and reduced:
            self.equations.append(reduced)

    def apply(self, poly: Poly) -> Poly:
        sums = [
            atom.head.names
            for equation in self.equations
            for atom in equation.atoms
            if atom.kind is SUM and atom.indices
        ]

        def has_parts(atom: Atom) -> bool:
            return any(names <= atom.head.names for names in sums)

        return rewrite(poly, self.rule, has_parts) if self.equations else poly

    def rule(self, monomial: Monomial) -> Poly | None:
        ring, powers = self.algebra, dict(monomial)
        for lead, value in self._candidates(from_monomial(ring, monomial)):
            if len(lead) == 1 and lead[0][1] == 1 and lead[0][0] in powers:
                exponent = powers.pop(lead[0][0])
                return from_powers(ring, powers.items()) * value**exponent
            if all(powers.get(atom, 0) >= e for atom, e in lead):
                return from_powers(ring, (powers | {atom: powers[atom] - e for atom, e in lead}).items()) * value
        return None

    def _candidates(self, target: Poly) -> Iterator[tuple[Monomial, Poly]]:
        kinds = {atom.kind for atom in target.atoms}
        for equation in self.equations:
            if not any(atom.kind in kinds and atom.head.names <= target.names for atom in equation.atoms):
                continue
            found = places(target) if equation.indices else []
            # A recurrence for xₜ₊₁ bears on x₅ at t = 4.
            found += [place - 1 for place in found if place.is_constant and _steps_ahead(equation)]
            options = [[value for value in found if in_range(value, index.sort)] for index in equation.indices]
            for values in islice(tuples(*options), _MOST_INSTANCES):
                if (equation, values) not in self._instances:
                    chosen = dict(zip(equation.indices, values, strict=True))
                    instance = attempt(substitute, equation, chosen)
                    self._instances[equation, values] = attempt(self._oriented, instance) if instance else None
                if oriented := self._instances[equation, values]:
                    yield oriented

    def _oriented(self, equation: Poly) -> tuple[Monomial, Poly] | None:
        ring, equation = self.algebra, merge_deltas(equation)
        content, rest = split_content(equation) if any(e < 0 for m in equation.terms for _, e in m) else ({}, equation)
        equation = rest * from_powers(ring, [(atom, e) for atom, e in content.items() if e > 0])
        if not equation.atoms:
            return None
        heaviest = max(equation.atoms, key=self._rank)
        slope = None if heaviest.kind is ENTRY else linear_coefficient(equation, heaviest)
        if slope is not None and slope.is_surely(NONZERO):
            return ((heaviest, 1),), (slope * heaviest.poly - equation) / slope
        lead = max(equation.terms, key=self._monomial_rank)
        return lead, from_monomial(ring, lead) - equation.scaled(1 / equation.terms[lead])

    def _monomial_rank(self, monomial: Monomial) -> list[tuple[tuple[int, int, int], Exponent]]:
        return sorted([(self._rank(atom), exponent) for atom, exponent in monomial], reverse=True)

    def _rank(self, atom: Atom) -> tuple[int, int, int]:
        return self._weight(atom.head), atom.head.number, atom

    def _weight_of(self, head: Head) -> int:
        """An atom outweighs all that is in it, a moment all that is not one, and a real symbol a size."""
        if head.kind is VALUE or not head.names:
            return 0
        if head.kind is ENTRY:
            offsets = sum(max(0, int(operand.constant)) for operand in head.operands)
            return 1 if self.algebra.symbols[head.data].integer else 2 + len(head.operands) + offsets
        inside = [sum(self._weight(a.head) * max(1, abs(int(e))) for a, e in m) for o in head.operands for m in o.terms]
        return 1 + sum(inside) + _EXTRA_WEIGHTS.get(head.kind, 0)
