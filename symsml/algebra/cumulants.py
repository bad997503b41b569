"""Moments from joint cumulants and back, over multisets, so that repeated factors cost nothing.

A multiset is a tuple of counts. The cumulant of a block that holds independent variables is zero, which is why the
moments of a sample need no case for "these indices differ". The values are normal forms or FLINT polynomials.
"""

from collections.abc import Callable, Iterator
from functools import cache, reduce
from itertools import product
from math import comb, prod
from operator import add
from typing import Any

from flint import fmpq_mpoly_ctx

from symsml.algebra.poly import Poly, from_powers, total
from symsml.algebra.ring import Ring

Counts = tuple[int, ...]
Table = Callable[[Counts], Poly]


def _splits(ring: Ring, counts: Counts) -> Iterator[tuple[int, Counts, Counts]]:
    """Each block that holds the first element, the rest, and the number of ways to choose them."""
    ring.budget.spend(prod(count + 1 for count in counts) // 4)
    first = next(k for k, count in enumerate(counts) if count)
    others = [count - (k == first) for k, count in enumerate(counts)]
    for chosen in product(*[range(count + 1) for count in others]):
        block = tuple(count + (k == first) for k, count in enumerate(chosen))
        yield prod(map(comb, others, chosen)), block, tuple(a - b for a, b in zip(counts, block, strict=True))


def moments_from(ring: Ring, cumulant: Table, one: Any = None) -> Table:
    cumulant, one = cache(cumulant), ring.one if one is None else one

    @cache
    def moment(counts: Counts) -> Any:
        if not any(counts):
            return one
        parts = [k * ways * moment(rest) for ways, block, rest in _splits(ring, counts) if (k := cumulant(block))]
        return reduce(add, parts, one * 0)

    return moment


def cumulants_from(ring: Ring, moment: Table) -> Table:
    moment = cache(moment)

    @cache
    def cumulant(counts: Counts) -> Any:
        smaller = [cumulant(block) * -ways * moment(rest) for ways, block, rest in _splits(ring, counts) if any(rest)]
        return reduce(add, smaller, moment(counts))

    return cumulant


def moments_of_totals(size: Poly, single: dict[Counts, Poly]) -> Table:
    """The joint moments of sums over an i.i.d. sample of this size, from those of one member's terms.

    The exponents in `size` and `single` are positive integers. This is the costly case, so it is done in FLINT.
    """
    ring = size.ring
    atoms = list({atom: None for poly in (size, *single.values()) for atom in poly.atoms})
    context = fmpq_mpoly_ctx.get(("x", len(atoms) + 1), "lex")

    def packed(poly: Poly) -> Any:
        return context.from_dict({(*[int(dict(m).get(a, 0)) for a in atoms], 0): c for m, c in poly.terms.items()})

    members = packed(size)
    cumulant: Callable[[Counts], Any] = cumulants_from(ring, lambda counts: packed(single[counts]))

    def of_totals(counts: Counts) -> Any:
        ring.budget.spend(len(cumulant(counts)) * sum(counts) // 10)
        return members * cumulant(counts)

    moment: Callable[[Counts], Any] = moments_from(ring, of_totals, packed(ring.one))

    def unpacked(counts: Counts) -> Poly:
        ring.budget.spend(len(moment(counts)))
        rows = moment(counts).terms()
        return total(
            ring,
            [
                from_powers(ring, [(a, int(e)) for a, e in zip(atoms, row, strict=False) if e]).scaled(c)
                for row, c in rows
            ],
        )

    return unpacked
