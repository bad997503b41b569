"""Moments from joint cumulants and back, over multisets, so that repeated factors cost nothing.

A multiset is a tuple of counts. The cumulant of a block that holds independent variables is zero, which is why the
moments of a sample need no case for "these indices differ".
"""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import product
from math import comb, prod

from symsml.algebra.poly import Poly, total
from symsml.algebra.ring import Ring

Counts = tuple[int, ...]
Table = Callable[[Counts], Poly]


def _splits(counts: Counts) -> Iterator[tuple[int, Counts, Counts]]:
    """Each block that holds the first element, the rest, and the number of ways to choose them."""
    first = next(k for k, count in enumerate(counts) if count)
    others = [count - (k == first) for k, count in enumerate(counts)]
    for chosen in product(*[range(count + 1) for count in others]):
        block = tuple(count + (k == first) for k, count in enumerate(chosen))
        yield prod(map(comb, others, chosen)), block, tuple(a - b for a, b in zip(counts, block, strict=True))


def moments_from(ring: Ring, cumulant: Table) -> Table:
    cumulant = cache(cumulant)

    @cache
    def moment(counts: Counts) -> Poly:
        if not any(counts):
            return ring.one
        ring.budget.spend(prod(count + 1 for count in counts) // 4)
        return total(ring, [k * ways * moment(rest) for ways, block, rest in _splits(counts) if (k := cumulant(block))])

    return moment


def cumulants_from(ring: Ring, moment: Table) -> Table:
    moment = cache(moment)

    @cache
    def cumulant(counts: Counts) -> Poly:
        ring.budget.spend(prod(count + 1 for count in counts) // 4)
        smaller = [cumulant(block) * ways * moment(rest) for ways, block, rest in _splits(counts) if any(rest)]
        return moment(counts) - total(ring, smaller)

    return cumulant
