"""What the free indices of a normal form stand for while it is read."""

from __future__ import annotations

from typing import NamedTuple

from symsml.algebra.poly import Atom, Index, Poly
from symsml.errors import Undecided
from symsml.terms import Term


class NoMatrixForm(Undecided):
    """An index is used in a way that matrix notation can't say, so whatever binds it must name it."""

    def __init__(self) -> None:
        super().__init__("an index has no name")


class Frame(NamedTuple):
    """`row` and `column` are the axes of the array being read. The other indices have `names`."""

    row: Index | None = None
    column: Index | None = None
    names: tuple[tuple[Index, Term], ...] = ()

    @property
    def axes(self) -> tuple[Index, ...]:
        return tuple(index for index in (self.row, self.column) if index is not None)

    def over(self, row: Index | None = None, column: Index | None = None) -> Frame:
        return Frame(row, column, self.names)

    def naming(self, index: Index, name: Term) -> Frame:
        return Frame(self.row, self.column, (*self.names, (index, name)))

    def axes_in(self, value: Poly | Atom) -> tuple[Index, ...]:
        return tuple(index for index in self.axes if index in value.indices)
