"""Atoms for means that have no closed form, and which random variables an atom depends on."""

from collections.abc import Iterable
from typing import Any, cast

from symsml.algebra.entries import ENTRY, family_indices
from symsml.algebra.poly import (
    Atom,
    Index,
    Kind,
    Poly,
)
from symsml.algebra.signs import averaged

# A random symbol, and which member of its family; None if that is not one member.
Source = tuple[str, tuple[Poly, ...] | None]
Argument = tuple[tuple[Poly, ...], tuple[Index, ...]]


def known_values(atom: Atom) -> list[Argument]:
    return _arguments(atom.head.data, atom.operands[1:], atom.opened[1])


def _arguments(sizes: tuple[int, ...], operands: tuple[Poly, ...], private: tuple[Index, ...]) -> list[Argument]:
    arguments = []
    for size in sizes:
        argument, operands = operands[:size], operands[size:]
        arguments.append((argument, tuple(i for i in private if any(i in operand.indices for operand in argument))))
    return arguments


def sources_of(atoms: Iterable[Atom], hidden: tuple[Index, ...] = ()) -> list[Source]:
    """The random variables that the atoms depend on. `hidden` are the indices bound on the way to them."""
    found: list[Source] = []
    for atom in atoms:
        if atom.head.random:
            operands, private = atom.opened
            if atom.kind is ENTRY and atom.ring.symbols[atom.head.data].is_random:
                member = family_indices(atom)
                unsettled = any(index.random or not set(hidden).isdisjoint(index.indices) for index in member)
                found.append((atom.head.data, None if unsettled else member))
            # A conditional mean is a function of what is known.
            for operand in operands[1:] if atom.kind is CONDITIONAL else operands:
                found += sources_of(operand.atoms, hidden + private)
    return list(dict.fromkeys(found))


def _mean_sign(atom: Atom) -> int:
    return averaged(atom.operands[0].sign)


def _condition_again(ring: Any, sizes: tuple[int, ...], operands: tuple[Poly, ...], private: tuple[Index, ...]) -> Poly:
    return cast(Poly, ring.expectations.given(operands[0], _arguments(sizes, operands[1:], private)))


def _average_again(ring: Any, _: None, operands: tuple[Poly, ...], private: tuple[Index, ...]) -> Poly:
    return cast(Poly, ring.expectations.of(operands[0]))


MOMENT = Kind("moment", _average_again, _mean_sign, is_mean=True, averages=True)
CONDITIONAL = Kind("conditional", _condition_again, _mean_sign, is_mean=True)
