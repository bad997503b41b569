"""Atoms for what the author leaves open: symbols and their entries, and unspecified functions."""

from typing import Any

from symsml.algebra.poly import POSITIVE, Atom, Index, Kind, Poly
from symsml.algebra.rebuild import nested_atoms
from symsml.algebra.ring import Ring
from symsml.terms import ONE, SCALAR, Symbol


def entry(ring: Ring, symbol: Symbol, family: tuple[Poly, ...], row: Poly, column: Poly) -> Poly:
    """The operands are the indices in the family, then those of the dimensions that are not 1."""
    ring.symbols.setdefault(symbol.name, symbol)
    if symbol.shape is SCALAR:
        return ring.atom(ENTRY, symbol.name, family)
    places = [place for place, extent in zip((row, column), symbol.shape, strict=True) if extent != ONE]
    return _entry(ring, symbol.name, (*family, *places), ())


def _entry(ring: Ring, name: Any, operands: tuple[Poly, ...], _: tuple[Index, ...]) -> Poly:
    family, places = operands[: name.count("#")], operands[name.count("#") :]
    mask = ring.off_diagonal_mask(name, family, *places) if len(places) == 2 and places[0] != places[1] else None
    if mask is not None:
        return mask * ring.atom(ENTRY, name, (*family, places[0], places[0]))
    symmetric = len(places) == 2 and ring.is_symmetric(name, family)
    return ring.atom(ENTRY, name, operands, same=[(*family, places[1], places[0])] if symmetric else [])


def family_indices(atom: Atom) -> tuple[Poly, ...]:
    return atom.operands[: atom.head.data.count("#")]


def _two_valued(atom: Atom) -> tuple[int, Poly] | None:
    values = atom.ring.finite_values(atom)
    return (2, atom.poly * (values[0] + values[1]) - values[0] * values[1]) if len(values) == 2 else None


def _is_integer(atom: Atom) -> bool:
    values = atom.ring.finite_values(atom)
    return atom.ring.symbols[atom.head.data].integer or (bool(values) and all(v.denominator == 1 for v in values))


def places(poly: Poly) -> list[Poly]:
    """The indices at which a hypothesis about all indices could bear on `poly`."""
    found = [poly.ring.value(index) for index in poly.indices]
    for atom in nested_atoms(poly):
        if atom.kind is ENTRY or atom.head.private:
            found += [place for place in atom.operands if place.is_integer and set(place.indices) <= set(poly.indices)]
    return list(dict.fromkeys(found))


ENTRY = Kind("entry", _entry, reduction=_two_valued, integer=_is_integer, is_array=True)
PI: Kind = Kind("pi", lambda ring, *_: ring.atom(PI), sign=lambda atom: POSITIVE)
CALL: Kind = Kind("call", lambda ring, data, operands, private: ring.atom(CALL, data, operands, private))
