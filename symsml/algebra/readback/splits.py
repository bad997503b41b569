"""The ways to take a piece off a monomial. Monomials that can lose the same piece are read together."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from symsml.algebra.entries import ENTRY, family_indices
from symsml.algebra.exponentials import LOG
from symsml.algebra.indicators import delta
from symsml.algebra.inverses import INVERSE
from symsml.algebra.poly import POSITIVE, Atom, Index, Monomial, Poly, Sort, from_monomial
from symsml.algebra.randomness import MOMENT
from symsml.algebra.readback.folding import COVARIANCE, FOLDED
from symsml.algebra.readback.frames import Frame
from symsml.algebra.rebuild import nested_atoms, substitute
from symsml.algebra.ring import as_index
from symsml.algebra.sums import SUM, sum_over

# Gives the n-th index of a sort that is not in use, the same one each time.
Spare = Callable[[Sort, int], Index]


class Piece(NamedTuple):
    """A matrix `factor` on the left or right, a scalar multiple of `factor`, a trace or a sum over `indices`."""

    way: Literal["left", "right", "like", "diagonal", "trace", "sum", "log"]
    factor: Poly | None = None
    indices: tuple[Index, ...] = ()


def splits(poly: Poly, frame: Frame, spare: Spare) -> Iterator[tuple[Piece, Poly]]:
    """Each piece that the one-term `poly` can lose, with what is left; the most readable first."""
    ring, ((monomial, c),) = poly.ring, poly.terms.items()
    varying = _part(monomial, lambda atom: bool(frame.axes_in(atom)) if frame.axes else _is_compound(atom))
    scale = from_monomial(ring, [power for power in monomial if power not in varying]).scaled(c)
    whole = from_monomial(ring, varying)
    if varying:
        yield Piece("like", whole), scale
    if whole.atom is not None and whole.atom.kind is SUM:
        yield from ((piece, rest * scale) for piece, rest in sum_splits(whole.atom, frame, spare))
    elif frame.row and frame.column and delta(ring.value(frame.row) - ring.value(frame.column)).atom in whole.atoms:
        yield Piece("diagonal"), substitute(poly, {frame.column: ring.value(frame.row)})
    logs = [atom for atom, e in monomial if atom.kind is LOG and e == 1 and atom.operands[0].is_surely(POSITIVE)]
    if len(logs) == 1:
        cofactor = from_monomial(ring, _part(monomial, lambda atom: atom is not logs[0]))
        yield Piece("log", cofactor.scaled(abs(c))), logs[0].poly * (1 if c > 0 else -1)


def sum_splits(atom: Atom, frame: Frame, spare: Spare) -> Iterator[tuple[Piece, Poly]]:
    """Matrix products and traces, and then explicit sums."""
    ring, ((body,), private) = atom.ring, atom.open()
    (monomial,) = body.terms
    unnamed = {*private, *frame.axes}
    named = [index for index in private if _needs_name(body, index)]

    def summed(poly: Poly, *kept: Index) -> Poly:
        renaming = {index: spare(index.sort, place) for place, index in enumerate(kept)}
        return sum_over(poly, tuple(index for index in private if index not in kept)).rename(renaming)

    def cut(way: Literal["left", "right"], factors: Monomial, index: Index) -> tuple[Piece, Poly]:
        factor, inner = from_monomial(ring, factors), spare(index.sort, 0)
        return Piece(way, factor.rename({index: inner}), (inner,)), summed(_without(body, factors), index)

    for way, axis in (("left", frame.row), ("right", frame.column)):
        touching = _part(monomial, lambda a, axis=axis: axis in a.indices)  # type: ignore[misc]
        others = {index for a, _ in touching for index in a.indices if index in unnamed and index != axis}
        if len(others) == 1 and (index := others.pop()) in private and index not in named:
            yield cut(way, touching, index)  # type: ignore[arg-type]
    if not named:
        has_ends = False
        for a, e in monomial:
            own = [index for index in a.indices if index in unnamed]
            if e < 1 or not set(own) <= set(private):
                continue
            rest = _without(body, ((a, 1),))
            if len(own) == 1 and len(frame.axes) < 2 and own[0] in rest.indices and _is_vector(a):
                has_ends = True
                yield cut("right" if frame.row is not None else "left", ((a, 1),), own[0])
        for a, e in monomial if not (frame.axes or has_ends) else ():
            for index in a.indices if e >= 1 else ():
                rest, twin = _without(body, ((a, 1),)), ring.index(index.sort)
                opened = _opened_at(a, index, twin, rest, unnamed)
                if opened is not None:
                    ends = (spare(index.sort, 0), spare(index.sort, 1))
                    yield Piece("trace", None, ends), summed(opened * rest, twin, index)
    for index in named or private:
        yield Piece("sum", None, (spare(index.sort, 0),)), summed(body, index)


def _opened_at(atom: Atom, index: Index, twin: Index, rest: Poly, unnamed: set[Index]) -> Poly | None:
    """The atom with `twin` at one end, if that cuts a cycle."""
    ring, own = atom.ring, [i for i in atom.indices if i in unnamed]
    if index in own and len(own) == 2 and all(i in rest.indices for i in own):
        return atom.poly.rename({index: twin})
    if own == [index] and atom.kind is COVARIANCE and all(index in side.indices for side in atom.operands):
        return COVARIANCE.build(ring, None, (atom.operands[0].rename({index: twin}), atom.operands[1]), ())
    if own == [index] and atom.kind in (ENTRY, INVERSE, FOLDED):
        (*head, p, q), private = atom.open() if len(atom.operands) > 1 else ((ring.one, ring.one), ())
        if as_index(p) == as_index(q) == index:
            return atom.kind.build(ring, atom.head.data, (*head, ring.value(twin), q), private)
    return None


def _part(monomial: Monomial, wanted: Callable[[Atom], bool]) -> Monomial:
    return tuple((atom, e) for atom, e in monomial if wanted(atom))


def _without(body: Poly, factors: Monomial) -> Poly:
    (monomial,), taken = body.terms, dict(factors)
    return from_monomial(body.ring, [(a, e - taken.get(a, 0)) for a, e in monomial if e != taken.get(a, 0)])


def _is_compound(atom: Atom) -> bool:
    return atom.kind in (SUM, MOMENT, COVARIANCE)


def _is_vector(atom: Atom) -> bool:
    if atom.kind is ENTRY:
        return len(atom.operands) - len(family_indices(atom)) == 1
    return atom.kind is FOLDED or (atom.kind is MOMENT and atom.operands[0].atom is not None)


def _needs_name(body: Poly, index: Index) -> bool:
    """Whether it picks a member of a family, or has a range that is no size."""
    members = [member for atom in nested_atoms(body) if atom.kind is ENTRY for member in family_indices(atom)]
    return index.sort.lower != body.ring.one or any(index in member.indices for member in members)
