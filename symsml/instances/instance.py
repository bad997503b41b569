"""A number for each entry of each symbol, drawn when it is first read, and a plan of what depends on what."""

from __future__ import annotations

from dataclasses import field, replace
from typing import Literal, NamedTuple, Protocol, TypeAlias

from symsml.instances.numbers import Scalar
from symsml.terms import Symbol
from symsml.terms.base import ValueRecord

Indices: TypeAlias = tuple[int, ...]
# (name, indices, layer, row, column). A random symbol has one layer for each outcome. The coefficients of an
# unspecified function have a monomial for indices, and probabilities have the name CHANCE.
Slot: TypeAlias = tuple[str, Indices, int, int, int]
Block: TypeAlias = tuple[int, Indices]  # one finite random choice, independent of all others
Dependence: TypeAlias = Literal["joint", "copies", "exchangeable", "pairwise", "entangled"]
Coupling: TypeAlias = Literal["none", "shared", "halved"]

CHANCE = ""
PAIRWISE = -1  # the colour of the two fair coins behind three variables that are independent only in pairs
_PARITIES = (((PAIRWISE, (0,)),), ((PAIRWISE, (1,)),), ((PAIRWISE, (0,)), (PAIRWISE, (1,))))


class Place(NamedTuple):
    """A random symbol's values are stored under `table`, and the choices of `blocks` pick the layer."""

    table: Indices
    blocks: tuple[Block, ...]


class Layout(ValueRecord):
    """Names of different colours are independent, and so are the members of a family that is `separate`.

    `dependence` says how the members of the other families relate; if "entangled", a name that has no colour
    depends on all that have one. `coupling` makes named laws dependent where they
    may be: they are made of the same sources, or a fair first outcome puts each below its median.
    """

    outcomes: int = 3
    colours: dict[str, int] = field(default_factory=dict)
    sampled: frozenset[str] = frozenset()
    separate: frozenset[str] = frozenset()
    identical: frozenset[str] = frozenset()
    dependence: Dependence = "joint"
    coupling: Coupling = "none"

    def place(self, name: str, indices: Indices) -> Place:
        colour = self.colours.get(name, 0)
        if self.dependence == "pairwise" and name not in self.sampled:
            return Place(indices, _PARITIES[(colour + sum(indices)) % 3])
        if self.dependence == "entangled" and name not in self.colours and name not in self.sampled:
            first_members = [(0, (k,)) for k in (1, 2) if self.sampled]
            return Place(indices, (*first_members, *[(c, ()) for c in sorted({0, *self.colours.values()})[::-1]]))
        if name in self.separate or (indices and self.dependence == "copies"):
            shared = name in self.identical or self.dependence == "copies"
            return Place(() if shared else indices, ((colour, indices),))
        if indices and self.dependence == "exchangeable":
            return Place((), ((colour, ()), (colour, indices)))
        return Place(indices, ((colour, ()),))


class Supply(Protocol):
    """Where the numbers that an instance lacks come from."""

    def cells(self, instance: Instance, symbol: Symbol, key: tuple[Indices, int], rows: int, columns: int) -> Scalar:
        """A value for the symbol at these indices and this layer."""

    def coefficient(self) -> Scalar: ...

    def probabilities(self, count: int) -> list[Scalar]: ...


class Instance(ValueRecord):
    """`degree` is that of the polynomials that stand for unspecified functions."""

    supply: Supply
    layout: Layout = field(default_factory=Layout)
    degree: int = 3
    entries: dict[Slot, Scalar] = field(default_factory=dict)

    def changed(self, changes: dict[Slot, Scalar]) -> Instance:
        return Instance(self.supply, self.layout, self.degree, self.entries | changes)

    def with_outcomes(self, count: int) -> Instance:
        return replace(self.changed({}), layout=replace(self.layout, outcomes=count))
