"""Canonical labelling: one order for the indices of a head, whatever they were called.

Indices are coloured by how they are used until the colours are stable. Ties are broken in every possible way, and the
least result wins. Soundness needs only that a labelling is a renaming; a missed symmetry costs a proof, no more.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from symsml.algebra.poly import Index, Poly

Colours = dict[Index, int]


def labellings(
    operands: tuple[Poly, ...], free: list[Index], private: tuple[Index, ...], key: Callable[[list[Index]], Any]
) -> Iterable[list[Index]]:
    """Orders of the indices, free ones first, among which are all that give the least `key` up to private renaming."""
    if len(free) < 2 and len(private) < 2:
        return [[*free, *private]]
    if not private and len(operands) == len(free) and all(o.atom and len(o.indices) == 1 for o in operands):
        # As in an entry A_ij, each index has an operand of its own, which tells them apart.
        return [sorted([operand.indices[0] for operand in operands], key=lambda index: index.sort.number)]
    colours = _ranks({index: (index in private, index.sort.number) for index in (*free, *private)})
    if len(set(colours.values())) == len(colours):
        return [_order(colours)]
    return _Search(operands, private, key).leaves(colours)


def _ranks(signatures: dict[Index, Any]) -> Colours:
    """Each colour is the position of its class, so that splitting one class moves no other."""
    first: dict[Any, int] = {}
    for position, signature in enumerate(sorted(signatures.values())):
        first.setdefault(signature, position)
    return {index: first[signature] for index, signature in signatures.items()}


def _order(colours: Colours) -> list[Index]:
    return sorted(colours, key=colours.__getitem__)


class _Search:
    def __init__(self, operands: tuple[Poly, ...], private: tuple[Index, ...], key: Callable[[list[Index]], Any]):
        self.private, self.key, self.budget = private, key, operands[0].ring.budget
        self.uses = []
        for place, operand in enumerate(operands):
            for monomial, c in operand.terms.items():
                for atom, exponent in monomial:
                    if atom.indices:
                        orbits = [min(order[k] for order in atom.head.symmetries) for k in range(len(atom.indices))]
                        label = (place, atom.head.number, exponent, len(monomial), int(c.p))
                        self.uses.append((label, list(zip(orbits, atom.indices, strict=True))))

    def leaves(self, colours: Colours) -> Iterator[list[Index]]:
        colours, tied = self._refine(colours)
        if not tied:
            yield _order(colours)
        seen = set()
        for index in tied:
            split = _single_out(colours, index)
            if index in self.private:
                # Two branches that share a leaf are mirror images, and one of them is enough.
                first = self.key(self._first_leaf(split))
                if first in seen:
                    continue
                seen.add(first)
            yield from self.leaves(split)

    def _first_leaf(self, colours: Colours) -> list[Index]:
        colours, tied = self._refine(colours)
        return self._first_leaf(_single_out(colours, tied[0])) if tied else _order(colours)

    def _refine(self, colours: Colours) -> tuple[Colours, list[Index]]:
        """The stable colouring, and its first class of more than one index."""
        classes = len(set(colours.values()))
        while classes < len(colours):
            self.budget.spend(len(self.uses) // 3 + 1)
            seen: dict[Index, list[Any]] = {index: [] for index in colours}
            for label, places in self.uses:
                around = tuple(sorted([(orbit, colours[index]) for orbit, index in places]))
                for orbit, index in places:
                    seen[index].append((label, orbit, around))
            colours = _ranks({index: (colours[index], tuple(sorted(uses))) for index, uses in seen.items()})
            before, classes = classes, len(set(colours.values()))
            if classes == before:
                ranks = list(colours.values())
                least = min(rank for rank in ranks if ranks.count(rank) > 1)
                return colours, [index for index in colours if colours[index] == least]
        return colours, []


def _single_out(colours: Colours, chosen: Index) -> Colours:
    return {i: colour + (colour == colours[chosen] and i != chosen) for i, colour in colours.items()}
