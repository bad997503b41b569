"""Means over independent samples of symbolic size, by joint cumulants."""

from collections.abc import Callable
from itertools import product as tuples
from math import prod

from symsml.algebra.cumulants import Counts, cumulants_from, moments_from, moments_of_totals
from symsml.algebra.entries import ENTRY, family_indices
from symsml.algebra.exponentials import EXP, exp
from symsml.algebra.folds import PRODUCT, product_over
from symsml.algebra.indicators import delta
from symsml.algebra.poly import (
    Atom,
    Index,
    Monomial,
    Poly,
    Sort,
    from_monomial,
    product,
)
from symsml.algebra.randomness import Source, sources_of
from symsml.algebra.rebuild import in_range, replace_atoms
from symsml.algebra.ring import Ring
from symsml.algebra.sums import SUM, count, sum_over
from symsml.terms.base import ValueRecord


class Family(ValueRecord):
    names: frozenset[str]
    sort: Sort
    identical: bool


class Samples:
    """`mean` is the expectation, to which the moments of single members are left."""

    def __init__(self, ring: Ring, mean: Callable[[Poly], Poly]) -> None:
        self.ring, self.mean = ring, mean
        self.families: list[Family] = []

    def covering(self, sources: list[Source]) -> Family | None:
        for sample in sorted(self.families, key=lambda sample: not sample.identical):
            if all(n in sample.names and member and in_range(member[0], sample.sort) for n, member in sources):
                return sample
        return None

    def of_sums(self, monomials: list[Monomial]) -> dict[Monomial, Poly]:
        """The means of those that are products of sums over one sample. Each joint cumulant is a single sum."""
        ring = self.ring
        sums = [
            atom for monomial in monomials for atom, _ in monomial if atom.kind is SUM and len(atom.head.private) == 1
        ]
        if not sums:
            return {}
        index = ring.index(sums[0].head.private[0].sort)
        member = (ring.value(index),)
        bodies = {
            a: a.operands[0].rename({a.opened[1][0]: index}) for a in sums if a.head.private[0].sort is index.sort
        }
        bodies = {a: body for a, body in bodies.items() if all(own == member for _, own in sources_of(body.atoms))}
        if self.covering(sources_of([atom for body in bodies.values() for atom in body.atoms])) is None:
            return {}
        chosen = [m for m in monomials if all(atom in bodies and e > 0 and e.denominator == 1 for atom, e in m)]
        wanted = {monomial: tuple(int(dict(monomial).get(atom, 0)) for atom in bodies) for monomial in chosen}
        ring.budget.spend(sum(prod(count + 1 for count in counts) for counts in wanted.values()))
        blocks = {block: None for counts in wanted.values() for block in tuples(*[range(k + 1) for k in counts])}
        single = {block: self.mean(product(ring, map(pow, bodies.values(), block))) for block in blocks}
        size = count(ring, index.sort)
        exponents = [e for poly in (size, *single.values()) for monomial in poly.terms for _, e in monomial]
        if all(index not in poly.indices for poly in single.values()) and all(
            e > 0 and e.denominator == 1 for e in exponents
        ):
            moment = moments_of_totals(size, single)
        else:
            cumulant = cumulants_from(ring, single.__getitem__)
            moment = moments_from(ring, lambda counts: sum_over(cumulant(counts), (index,)))
        return {monomial: moment(counts) for monomial, counts in wanted.items()}

    def by_indices(self, monomial: Monomial, sources: list[Source]) -> Poly | None:
        """Split by which indices coincide."""
        ring = self.ring
        if any(member is None for _, member in sources):
            return self._of_product(monomial)
        groups: dict[Poly, Poly] = {}
        for atom, exponent in monomial:
            members = {member for _, member in sources_of([atom])}
            member = members.pop()
            if members or not member:
                return None
            groups[member[0]] = groups.get(member[0], ring.one) * from_monomial(ring, [(atom, exponent)])
        if len(groups) < 2 or self.covering(sources) is None:
            return None

        def cumulant(counts: Counts) -> Poly:
            first, *others = block = [index for index, count in zip(groups, counts, strict=True) if count]
            together = product(ring, [delta(first - other) for other in others])
            if not together:
                return together
            moved = [move_member(groups[index], index, first) for index in block]
            joint = cumulants_from(ring, lambda chosen: self.mean(product(ring, map(pow, moved, chosen))))
            return together * joint((1,) * len(block))

        return moments_from(ring, cumulant)((1,) * len(groups))

    def _of_product(self, monomial: Monomial) -> Poly | None:
        """E[Πᵢ gᵢ] = Πᵢ E[gᵢ], where the product may be the exponential of a sum."""
        ring, factors = self.ring, [_as_product(atom) for atom, _ in monomial]
        if factors[0] is None or any(factor is None or factor[1].sort is not factors[0][1].sort for factor in factors):
            return None
        index = ring.index(factors[0][1].sort)
        exponents = [exponent for _, exponent in monomial]
        if any(atom.kind is PRODUCT and e.denominator > 1 for atom, e in monomial):
            return None
        body = product(ring, [f[0].rename({f[1]: index}) ** e for f, e in zip(factors, exponents, strict=True) if f])
        sources = sources_of(body.atoms)
        if any(member != (ring.value(index),) for _, member in sources) or self.covering(sources) is None:
            return None
        return product_over(self.mean(body), index)


def _as_product(atom: Atom) -> tuple[Poly, Index] | None:
    """A factor and the index that it is multiplied over."""
    if atom.kind is PRODUCT:
        return atom.operands[0], atom.opened[1][0]
    factors = next(iter(atom.operands[0].terms)) if atom.kind is EXP else ()
    random = from_monomial(atom.ring, [(a, e) for a, e in factors if a.head.random]).atom
    if random is None or random.kind is not SUM or len(random.head.private) > 1:
        return None
    constant = from_monomial(atom.ring, [(a, e) for a, e in factors if not a.head.random])
    return exp(constant * random.operands[0]), random.opened[1][0]


def move_member(poly: Poly, old: Poly, new: Poly) -> Poly:
    """Put one member of each random family in place of another."""

    def move(atom: Atom) -> Poly | None:
        if not atom.head.random:
            return atom.poly
        if atom.kind is ENTRY and family_indices(atom) == (old,):
            return ENTRY.build(poly.ring, atom.head.data, (new, *atom.operands[1:]), ())
        return None

    return poly if old == new else replace_atoms(poly, move)
