"""Triangular sums. A sum over several indices is split by how they are ordered, into sums over i₁ < i₂ < … < iₖ."""

from collections.abc import Iterator

from symsml.algebra.factoring import split_content
from symsml.algebra.indicators import STEP
from symsml.algebra.poly import NONNEGATIVE, Atom, Index, Poly, total
from symsml.algebra.rebuild import map_atoms, nested_atoms, substitute
from symsml.algebra.sums import open_sums, sum_over

_MOST_INDICES = 6


def ordered_summands(poly: Poly) -> list[Poly] | None:
    """For each k, the summand of the sum over increasing k-tuples. If all are zero, so is `poly`."""
    ring = poly.ring
    compared = [a.indices[0].sort for a in nested_atoms(poly) if a.kind is STEP and len(a.indices) == 2]
    if not compared or compared[0].lower != ring.one or compared[0].upper is None:
        return None
    sort, upper = compared[0], compared[0].upper
    size = upper.atom if upper.is_surely(NONNEGATIVE) else None
    chain = [ring.index(sort) for _ in range(_MOST_INDICES)]
    summands: list[list[Poly]] = [[] for _ in range(_MOST_INDICES + 1)]
    for monomial, c in split_content(poly)[1].terms.items():
        # A size that is not negative is itself a sum of ones.
        units = tuple(ring.index(sort) for _ in range(int(dict(monomial).get(size, 0)))) if size else ()
        rest = tuple((atom, e - len(units) if atom is size else e) for atom, e in monomial)
        body, private = open_sums(ring, tuple(f for f in rest if f[1]), lambda atom: True)
        ordered = [index for index in private + units if index.sort is sort]
        if len(ordered) > _MOST_INDICES:
            return None
        others = tuple(index for index in private if index.sort is not sort)
        for blocks in _weak_orders(ordered):
            ring.budget.spend(3)
            places = {index: ring.value(chain[k]) for k, block in enumerate(blocks) for index in block}
            summands[len(blocks)].append(sum_over(_decide(substitute(body, places), chain), others).scaled(c))
    return [total(ring, parts) for parts in summands]


def _weak_orders(indices: list[Index]) -> Iterator[list[list[Index]]]:
    if not indices:
        yield []
        return
    for blocks in _weak_orders(indices[1:]):
        for k in range(len(blocks) + 1):
            yield [*blocks[:k], [indices[0]], *blocks[k:]]
            if k < len(blocks):
                yield [*blocks[:k], [indices[0], *blocks[k]], *blocks[k + 1 :]]


def _decide(poly: Poly, chain: list[Index]) -> Poly:
    ring = poly.ring

    def visit(atom: Atom) -> Poly:
        if atom.kind is STEP and len(atom.indices) == 2 and all(index in chain for index in atom.indices):
            gap = ring.value(max(atom.indices)) - ring.value(min(atom.indices))
            return {gap: ring.one, -gap: ring.zero}.get(atom.operands[0], atom.poly)
        return atom.poly

    return map_atoms(poly, visit)
