"""Gröbner completion for polynomials in matrices, which don't commute.

Every rule is a combination of the relations it started from. A relation is divided only by a coefficient that is known
not to be zero; one with no such leading coefficient is set aside.
"""

import heapq
from collections.abc import Callable, Iterable
from itertools import count

from symsml.algebra.factoring import is_zero
from symsml.algebra.poly import NONZERO, Poly
from symsml.algebra.ring import Ring
from symsml.provers.chains import Word

Combination = dict[Word, Poly]
Order = Callable[[Word], tuple[int, ...]]


class Completion:
    """`rules` rewrites a word as a combination of smaller ones."""

    def __init__(self, order: Order, ring: Ring) -> None:
        self.order, self.ring = order, ring
        self.rules: dict[Word, Combination] = {}
        self._waiting: list[tuple[int, int, Combination]] = []
        self._serial = count()
        self.has_set_aside = False

    def add(self, relation: Combination) -> None:
        if relation:
            heapq.heappush(self._waiting, (max(map(len, relation)), next(self._serial), relation))

    def complete(self, longest: int) -> bool:
        """Work through the consequences up to this length. The result says whether a rule was found."""
        found = False
        while self._waiting and self._waiting[0][0] <= longest:
            relation = self.reduce(heapq.heappop(self._waiting)[2])
            lead = max(relation, key=self.order, default=())
            if lead and relation[lead].is_surely(NONZERO):
                scale = -(relation.pop(lead) ** -1)
                self._adopt(lead, {word: c * scale for word, c in relation.items()})
                found = True
            elif lead:
                self.has_set_aside = True
        return found

    def _adopt(self, lead: Word, value: Combination) -> None:
        for old in [old for old in self.rules if _contains(old, lead)]:
            self.add(_difference({old: self.ring.one}, self.rules.pop(old)))
        self.rules[lead] = value
        for other in list(self.rules):
            self.ring.budget.spend()
            for left, right in dict.fromkeys([(lead, other), (other, lead)]):
                for size in range(1, min(len(left), len(right))):
                    if left[-size:] == right[:size]:
                        first = {word + right[size:]: c for word, c in self.rules[left].items()}
                        second = {left[:-size] + word: c for word, c in self.rules[right].items()}
                        self.add(_difference(first, second))

    def find(self, word: Word) -> tuple[int, int] | None:
        """Where a rule applies."""
        spans = ((i, j) for i in range(len(word)) for j in range(i + 1, len(word) + 1) if word[i:j] in self.rules)
        return next(spans, None)

    def reduce(self, combination: Combination) -> Combination:
        pending, done = dict(combination), {}
        while pending:
            word = max(pending, key=self.order)
            coefficient = pending.pop(word)
            self.ring.budget.spend(len(pending) // 8 + 1)
            if is_zero(coefficient):
                continue
            i, j = self.find(word) or (0, 0)
            if i == j:
                done[word] = coefficient
            else:
                accumulate(
                    pending, [(word[:i] + w + word[j:], coefficient * c) for w, c in self.rules[word[i:j]].items()]
                )
        return done


def accumulate(combination: Combination, parts: Iterable[tuple[Word, Poly]]) -> Combination:
    for word, c in parts:
        combination[word] = combination[word] + c if word in combination else c
    return combination


def _difference(left: Combination, right: Combination) -> Combination:
    return accumulate(dict(left), [(word, -c) for word, c in right.items()])


def _contains(word: Word, part: Word) -> bool:
    return any(word[i : i + len(part)] == part for i in range(len(word)))
