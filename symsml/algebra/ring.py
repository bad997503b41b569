"""The tables of one check, in which sorts, heads and atoms are interned."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import partial
from typing import Any

from flint import fmpq

from symsml.algebra.labelling import labellings
from symsml.algebra.poly import ONE, Atom, Exponent, Head, Index, Kind, Poly, Sort
from symsml.budget import Budget
from symsml.terms import Symbol
from symsml.terms.base import NO_NAMES

# An index used as a number. Substitution replaces it, so it is never rebuilt.
VALUE = Kind("value", lambda *_: NotImplemented, integer=lambda atom: atom.indices[0].sort.integer)


class Ring(ABC):
    """Concrete ranges of up to `unroll` values are written out. `concrete_ranges` has the lengths met."""

    def __init__(self, budget: Budget, unroll: int) -> None:
        self.budget, self.unroll = budget, unroll
        self.concrete_ranges: set[int] = set()
        self.symbols: dict[str, Symbol] = {}
        self.deltas: dict[Sort, Head] = {}
        self.zero, self.one = Poly(self, {}), Poly(self, {(): ONE})
        self._numbers = {(0, 1): self.zero, (1, 1): self.one}
        self._indices = 0
        self._values: dict[Index, Poly] = {}
        self._sorts: dict[tuple[Poly | None, Poly | None, bool], Sort] = {}
        self._slots: dict[tuple[int, Sort], Index] = {}
        self._heads: dict[Any, Head] = {}
        self._atoms: dict[tuple[Head, tuple[Index, ...]], Atom] = {}

    @abstractmethod
    def sign(self, poly: Poly) -> int:
        """The signs that `poly` may have, given the hypotheses and the conditions for being defined."""

    @abstractmethod
    def power(self, poly: Poly, exponent: Exponent) -> Poly:
        """A rational power, which the caller knows to be defined."""

    @abstractmethod
    def is_symmetric(self, name: str, family: tuple[Poly, ...]) -> bool:
        """Whether a hypothesis makes this matrix symmetric."""

    @abstractmethod
    def off_diagonal_mask(self, name: str, family: tuple[Poly, ...], row: Poly, column: Poly) -> Poly | None:
        """δ of the row and column, if a hypothesis makes this matrix diagonal."""

    @abstractmethod
    def finite_values(self, atom: Atom) -> tuple[Fraction, ...]:
        """The only values that a hypothesis lets this entry take, or nothing."""

    @contextmanager
    def capped(self, steps: int, purpose: str) -> Iterator[None]:
        """Within the block, spend at most this many steps."""
        outer = self.budget
        self.budget = outer.share(steps, purpose)
        try:
            yield
        finally:
            self.budget = outer

    def release(self) -> None:
        """Free the tables, after which no normal form of this ring may be used.

        Atoms and their ring refer to each other, so they would otherwise wait for the garbage collector.
        """
        for atom in self._atoms.values():
            vars(atom.poly).clear()
            vars(atom).clear()
        vars(self).clear()

    def number(self, value: int | Fraction) -> Poly:
        return self.ratio(value.as_integer_ratio())

    def ratio(self, ratio: tuple[int, int]) -> Poly:
        """The number with this numerator and denominator, which are in lowest terms."""
        known = self._numbers.get(ratio)
        if known is None:
            known = self._numbers[ratio] = Poly(self, {(): fmpq(*ratio)})
        return known

    def sort(self, lower: Poly | None, upper: Poly | None, integer: bool = True) -> Sort:
        key = (lower, upper, integer)
        known = self._sorts.get(key)
        if known is None:
            known = self._sorts[key] = Sort(len(self._sorts), *key)
        return known

    def index(self, sort: Sort) -> Index:
        """A fresh index."""
        self._indices += 1
        index = Index(self._indices)
        index.sort = sort
        return index

    def value(self, index: Index) -> Poly:
        if index in self._values:
            return self._values[index]
        head = self._heads.get(index.sort)
        if head is None:
            head = Head(
                len(self._heads), VALUE, None, (), (self._slot(0, index.sort),), (), ((0,),), frozenset(), False
            )
            self._heads[index.sort] = head
        return self._values.setdefault(index, self.apply(head, (index,)).poly)

    def apply(self, head: Head, indices: tuple[Index, ...]) -> Atom:
        if len(head.symmetries) > 1:
            indices = min([tuple([indices[k] for k in order]) for order in head.symmetries])
        atom = self._atoms.get((head, indices))
        if atom is None:
            atom = self._atoms[head, indices] = Atom(len(self._atoms) + 1)
            atom.ring, atom.head, atom.kind, atom.indices = self, head, head.kind, indices
            atom.poly = Poly(self, {((atom, 1),): ONE})
            atom.poly.atom, atom.poly.atoms, atom.poly.indices = atom, (atom,), indices
        return atom

    def atom(
        self,
        kind: Kind,
        data: Any = None,
        operands: tuple[Poly, ...] = (),
        private: tuple[Index, ...] = (),
        same: Sequence[tuple[Poly, ...]] = (),
    ) -> Poly:
        """The atom with these operands, as it stands. `same` lists other operands that give the same value."""
        self.budget.spend(4 + 2 * len(private))
        free = list({index: None for operand in operands for index in operand.indices if index not in private})
        if same or len(free) > 1 or len(private) > 1:
            best, order, symmetries = self._least((operands, *same), free, private)
            slots = self._slots_of(order)
        else:
            order, symmetries = [*free, *private], [(0,) if free else ()]
            slots = self._slots_of(order) if order else ()
            best = _renamed(operands, order, slots) if order else operands
        key = (kind, data, best, slots, len(free))
        head = self._heads.get(key)
        if head is None:
            symbol = self.symbols.get(data) if isinstance(data, str) else None
            names, random = (frozenset([data]), symbol.is_random) if symbol else (NO_NAMES, False)
            for operand in best:
                for atom in operand.atoms:
                    names |= atom.head.names
                    random = random or atom.head.random
            random = random and not kind.averages
            parameters, bound = slots[: len(free)], slots[len(free) :]
            head = Head(len(self._heads), kind, data, best, parameters, bound, tuple(symmetries), names, random)
            self._heads[key] = head
        return self.apply(head, tuple(order[: len(free)])).poly

    def _least(
        self, variants: tuple[tuple[Poly, ...], ...], free: list[Index], private: tuple[Index, ...]
    ) -> tuple[tuple[Poly, ...], list[Index], list[tuple[int, ...]]]:
        """The least relabelled operands, the order of indices that gives them, and the symmetries of the free ones."""
        candidates = [
            (self._relabel(variant, order), order)
            for variant in variants
            for order in labellings(variant, free, private, partial(self._relabel, variant))
        ]
        if len(candidates) == 1:
            return *candidates[0], [tuple(range(len(free)))]
        best, order = min(candidates, key=lambda candidate: [operand.key for operand in candidate[0]])
        others = [other[: len(free)] for form, other in candidates if form == best]
        return best, order, sorted({tuple(map(order.index, other)) for other in others})

    def _relabel(self, operands: tuple[Poly, ...], order: list[Index]) -> tuple[Poly, ...]:
        return _renamed(operands, order, self._slots_of(order)) if order else operands

    def _slots_of(self, order: list[Index]) -> tuple[Index, ...]:
        return tuple([self._slot(place, index.sort) for place, index in enumerate(order)]) if order else ()

    def _slot(self, place: int, sort: Sort) -> Index:
        slot = self._slots.get((place, sort))
        if slot is None:
            slot = self._slots[place, sort] = self.index(sort)
        return slot


def _renamed(operands: tuple[Poly, ...], order: list[Index], slots: tuple[Index, ...]) -> tuple[Poly, ...]:
    renaming = dict(zip(order, slots, strict=True))
    return tuple([operand.rename(renaming) for operand in operands])


def as_index(poly: Poly) -> Index | None:
    """The index that `poly` is, if it is just one."""
    atom = poly.atom
    return atom.indices[0] if atom is not None and atom.kind is VALUE else None
