"""Changing what is inside atoms: each one that is affected is normalised again by the rules of its kind."""

from collections.abc import Callable, Iterator
from functools import cache

from symsml.algebra.poly import (
    NONNEGATIVE,
    NONZERO,
    Atom,
    Index,
    Poly,
    Sort,
    Undefined,
    from_monomial,
    product,
    total,
)
from symsml.algebra.ring import VALUE, as_index


def map_atoms(poly: Poly, change: Callable[[Atom], Poly]) -> Poly:
    """Replace the outermost atoms."""
    changed = {atom: new for atom in poly.atoms if (new := change(atom)).atom is not atom}
    if not changed:
        return poly
    ring, parts = poly.ring, []
    for monomial, c in poly.terms.items():
        kept = from_monomial(ring, [(atom, e) for atom, e in monomial if atom not in changed]).scaled(c)
        parts.append(product(ring, [kept, *[changed[atom] ** e for atom, e in monomial if atom in changed]]))
    return total(ring, parts)


def with_value(poly: Poly, atom: Atom, value: Poly) -> Poly:
    """Replace an atom where it is outermost, and leave it inside other atoms."""
    return map_atoms(poly, lambda other: value if other is atom else other.poly)


def map_operands(atom: Atom, change: Callable[[Poly], Poly], always: bool = False) -> Poly:
    """Replace an atom's operands. `always` normalises it again even if they stay, for when more has become known."""
    if atom.kind is VALUE:
        return atom.poly
    operands, private = atom.open() if atom.head.private else atom.opened
    changed = tuple([change(operand) for operand in operands])
    if changed == operands and not always:
        return atom.poly
    return atom.kind.build(atom.ring, atom.head.data, changed, private)


def replace_atoms(poly: Poly, replacement: Callable[[Atom], Poly | None]) -> Poly:
    """Replace atoms at any depth, outermost first. Where `replacement` gives None, look inside."""
    done: dict[Atom, Poly] = {}

    def visit(atom: Atom) -> Poly:
        if atom not in done:
            new = replacement(atom)
            done[atom] = map_operands(atom, lambda operand: map_atoms(operand, visit)) if new is None else new
        return done[atom]

    return map_atoms(poly, visit)


def assign(poly: Poly, target: Atom, value: Poly) -> Poly:
    """Replace one atom at any depth. The caller knows that it has this value."""
    if target.kind is VALUE:
        return substitute(poly, {target.indices[0]: value})
    names = target.head.names
    return replace_atoms(poly, lambda a: value if a is target else None if names <= a.head.names else a.poly)


def substitute(poly: Poly, values: dict[Index, Poly]) -> Poly:
    """Set indices to values that lie in their ranges, all at once."""
    ring = poly.ring
    renaming = {old: new for old, value in values.items() if (new := as_index(value)) and new.sort is old.sort}

    def visit(atom: Atom) -> Poly:
        moved = [index for index in atom.indices if index in values]
        if not moved:
            return atom.poly
        if atom.kind is VALUE:
            return values[moved[0]]
        if any(values[index].random for index in moved) and any(a.kind.is_mean for a in nested_atoms(atom.poly)):
            raise Undefined("a mean can't be taken at a random index, since it would then average the index too")
        indices = tuple([renaming.get(index, index) for index in atom.indices])
        if all(index in renaming for index in moved) and len(set(indices)) == len(indices):
            return ring.apply(atom.head, indices).poly
        return map_operands(atom, lambda operand: map_atoms(operand, visit))

    return map_atoms(poly, visit) if any(index in values for index in poly.indices) else poly


def nested_atoms(poly: Poly) -> Iterator[Atom]:
    """Every distinct atom at any depth, outer ones first. Some mention indices that are private to an outer one."""
    pending, seen = list(reversed(poly.atoms)), set(poly.atoms)
    while pending:
        atom = pending.pop()
        yield atom
        inner = [a for operand in atom.operands for a in operand.atoms if a not in seen]
        seen.update(inner)
        pending += dict.fromkeys(inner)


def in_range(value: Poly, sort: Sort) -> bool:
    index = as_index(value)
    if index is not None and index.sort is sort:
        return True
    return (
        (not sort.integer or value.is_integer)
        and (sort.lower is None or (value - sort.lower).is_surely(NONNEGATIVE))
        and (sort.upper is None or (sort.upper - value).is_surely(NONNEGATIVE))
    )


def is_total(poly: Poly, values: dict[Index, Poly] | None = None) -> bool:
    """Whether `poly` is surely defined; with `values`, whether it stays so when those indices leave their ranges."""
    for monomial in poly.terms:
        for atom, exponent in monomial:
            if values and not any(index in values for index in atom.indices):
                continue
            needs = list(atom.kind.needs(atom))
            needs += [(atom.poly, NONZERO)] * (exponent < 0) + [(atom.poly, NONNEGATIVE)] * (exponent.denominator > 1)
            if not all(is_total(operand, values) for operand in atom.operands):
                return False
            try:
                if not all(substitute(value, values or {}).is_surely(signs) for value, signs in needs):
                    return False
            except Undefined:
                return False
    return True


def degree(poly: Poly) -> int:
    """The most entries that one term multiplies together, counting those inside sums and functions."""

    @cache  # Nested atoms share their parts.
    def of_atom(atom: Atom) -> int:
        return max([1, *map(of_poly, atom.head.operands)]) if atom.head.names else 0

    def of_poly(part: Poly) -> int:
        return max((sum(of_atom(atom) * abs(int(e)) for atom, e in monomial) for monomial in part.terms), default=0)

    return of_poly(poly)
