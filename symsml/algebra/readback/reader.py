"""Sums and products of atoms as terms: matrix notation where there is one, explicit sums otherwise."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from symsml.algebra.context import Algebra
from symsml.algebra.exponentials import EXP, LOG
from symsml.algebra.factoring import factor, primitive
from symsml.algebra.indicators import delta
from symsml.algebra.poly import (
    NEGATIVE,
    POSITIVE,
    Exponent,
    Index,
    Monomial,
    Poly,
    Sort,
    fraction,
    from_monomial,
    product,
    total,
)
from symsml.algebra.powers import GROUP
from symsml.algebra.readback.assembly import chain, length, plus, raised, times, trace, transposed
from symsml.algebra.readback.atoms import read_atom
from symsml.algebra.readback.folding import COVARIANCE, FOLDED
from symsml.algebra.readback.frames import Frame, NoMatrixForm
from symsml.algebra.readback.splits import Piece, Spare, splits, sum_splits
from symsml.algebra.rebuild import degree, nested_atoms, substitute
from symsml.algebra.sums import SUM
from symsml.terms import ONE, Apply, Array, Fold, Identity, Mul, Node, Pow, Shape, Symbol, Term, size
from symsml.terms.abbreviations import diag, ones, squared_norm, zeros
from symsml.terms.build import fresh_name, mul, split_scalars

# In a sum of more terms than this, only like terms are gathered, and no names are put back.
LONG_SUM = 200

Powers = list[tuple[Poly, Exponent]]


class Reader:
    def __init__(self, algebra: Algebra, written: Node) -> None:
        self.algebra, self.written = algebra, written
        self._spares: dict[Sort, list[Index]] = {}
        self._done: dict[tuple[Poly, Frame], Term | None] = {}

    def whole(self, poly: Poly, frame: Frame) -> Term:
        """An array that matrix notation can't say is given entry by entry."""
        try:
            return self.read(poly, frame)
        except NoMatrixForm:
            if not frame.axes:
                raise
        inner, symbols = frame.over(), []
        for axis in (frame.row, frame.column):
            symbols.append(self.fresh(inner))
            inner = inner.naming(axis or self.algebra.index(frame.axes[0].sort), symbols[-1])
        return Array(symbols[0], symbols[1], self.shape(frame), self.read(poly, inner))

    def read(self, poly: Poly, frame: Frame) -> Term:
        if (poly, frame) not in self._done:
            self.algebra.budget.spend(2 + len(poly.terms))
            # A form met again while it is being read leads nowhere.
            self._done[poly, frame] = None
            self._done[poly, frame] = self._shortest(poly, frame)
        term = self._done[poly, frame]
        if term is None:
            raise NoMatrixForm
        return term

    def scalar(self, poly: Poly, frame: Frame) -> Term:
        return self.read(poly, frame.over())

    def shape(self, frame: Frame) -> Shape:
        return Shape(self.extent(frame.row), self.extent(frame.column))

    def extent(self, index: Index | None) -> Term:
        if index is None:
            return ONE
        if index.sort.lower != self.algebra.one or index.sort.upper is None:
            raise NoMatrixForm
        return size(self.read(index.sort.upper, Frame()))

    def fresh(self, frame: Frame, preferred: str = "i") -> Symbol:
        taken = self.written.free.union(self.algebra.symbols, *[name.free for _, name in frame.names])
        return Symbol(fresh_name(preferred, taken), integer=preferred == "i")

    def _spare(self, poly: Poly, frame: Frame) -> Spare:
        busy = {*poly.indices, *frame.axes, *[index for index, _ in frame.names]}

        def spare(sort: Sort, place: int) -> Index:
            pool = self._spares.setdefault(sort, [])
            while len(free := [index for index in pool if index not in busy]) <= place:
                pool.append(self.algebra.index(sort))
            return free[place]

        return spare

    def _shortest(self, poly: Poly, frame: Frame) -> Term:
        if not poly:
            return zeros(self.shape(frame))
        if len(poly.terms) == 1:
            ((monomial, c),) = poly.terms.items()
            return self._product(fraction(c), [(atom.poly, e) for atom, e in monomial], frame)
        expanded = self._sum(poly, frame)
        spread = Poly(poly.ring, {m: c for m, c in poly.terms.items() if _has_covariance(m)})
        if spread and len(poly.terms) > len(spread.terms) + 1:
            expanded = min(plus([self.read(spread, frame), self.read(poly - spread, frame)]), expanded, key=length)
        scale, factors = _cancelled(poly)
        if abs(scale) == 1 and factors == [(poly * scale, 1)]:
            return expanded
        for place, (base, exponent) in sorted(enumerate(factors), key=lambda item: not item[1][0].is_surely(NEGATIVE)):
            is_mixed = scale < 0 and any(c < 0 for c in base.terms.values())
            if exponent % 2 == 1 and base.atom is None and (base.is_surely(NEGATIVE) or is_mixed):
                scale, factors[place] = -scale, (-base, exponent)
        try:
            return min(expanded, self._product(scale, factors, frame), key=length)
        except NoMatrixForm:
            return expanded

    def _sum(self, poly: Poly, frame: Frame) -> Term:
        """Terms that share a piece are gathered, the largest group first."""
        spare = self._spare(poly, frame)
        singles = sorted([Poly(poly.ring, {m: c}) for m, c in poly.terms.items()], key=lambda single: -degree(single))
        most = 1 if len(singles) > LONG_SUM else None
        options = {single: dict(reversed(list(islice(splits(single, frame, spare), most)))) for single in singles}
        parts: dict[Poly, Term] = {}
        sharing: dict[Piece, list[Poly]] = {}
        for single, found in options.items():
            for piece in reversed(found):
                sharing.setdefault(piece, []).append(single)
        for piece in sorted(sharing, key=lambda piece: -len(sharing[piece])):
            members = [single for single in sharing[piece] if single in options]
            if len(members) > 1:
                try:
                    joined = self._join(piece, total(poly.ring, [options[m][piece] for m in members]), frame)
                except NoMatrixForm:
                    continue
                if piece.way == "sum" and self._is_shorter_apart(members, joined, frame):
                    continue
                parts[members[0]] = joined
                for member in members:
                    del options[member]
        parts |= {single: self.read(single, frame) for single in options}
        return plus([parts[single] for single in singles if single in parts])

    def _is_shorter_apart(self, members: list[Poly], joined: Term, frame: Frame) -> bool:
        with suppress(NoMatrixForm):
            return sum(length(self.read(member, frame)) for member in members) < length(joined)
        return False

    def _join(self, piece: Piece, rest: Poly, frame: Frame) -> Term:
        """Put a piece back on what was left."""
        ring, taken = self.algebra, piece.factor or self.algebra.one
        match piece.way, piece.indices:
            case "left" | "right", (index,):
                left, right = (taken, rest) if piece.way == "left" else (rest, taken)
                return chain(
                    self.read(left, frame.over(frame.row, index)), self.read(right, frame.over(index, frame.column))
                )
            case "trace", (row, column):
                return trace(self.read(rest, frame.over(row, column)))
            case "sum", (index,):
                return self._explicit_sum(rest, index, frame)
            case "diagonal", _:
                if frame.row not in rest.indices:
                    return times(self.scalar(rest, frame), Identity(self.extent(frame.row)))
                scalar, vector = split_scalars(self.read(rest, frame.over(frame.row)))
                return times(scalar, diag(vector))
            case "log", _:
                inside = product(ring, [m[0][0].operands[0] ** int(c) for m, c in rest.terms.items()])
                logarithm = ring.atom(LOG, None, (inside,))
                return self.read(taken * logarithm, frame)
        return times(self.scalar(rest, frame), self.read(taken, frame))

    def _explicit_sum(self, body: Poly, index: Index, frame: Frame) -> Term:
        assert index.sort.lower is not None and index.sort.upper is not None
        scale, parts = _cancelled(body)
        varying = [(base, e) for base, e in parts if index in base.indices]
        if not frame.axes and [e for _, e in varying] == [2]:
            with suppress(NoMatrixForm):
                vector = self.read(varying[0][0], frame.over(index))
                return times(self._product(scale, [p for p in parts if p not in varying], frame), squared_norm(vector))
        name = self.fresh(frame)
        summand = self.read(body, frame.naming(index, name))
        factors = summand.factors if isinstance(summand, Mul) else (summand,)
        outside = [f for f in factors if f.shape.is_scalar and name.name not in f.free]
        inside = mul(*[f for f in factors if f not in outside])
        lower, upper = (self.scalar(limit, frame) for limit in (index.sort.lower, index.sort.upper))
        return times(*outside, Fold("sum", name, lower, upper, inside))

    def _product(self, scale: Fraction, powers: Powers, frame: Frame) -> Term:
        ring, row, column = self.algebra, frame.row, frame.column
        if row is not None and column is not None:
            identity = delta(ring.value(row) - ring.value(column))
            if (identity, 1) in powers:
                rest = product(ring, [base**e for base, e in powers if base != identity]) * scale
                return self._join(Piece("diagonal"), substitute(rest, {column: ring.value(row)}), frame)
        groups: dict[tuple[Index, ...], Powers] = {}
        for base, exponent in sorted(powers, key=_writing_order):
            groups.setdefault(frame.axes_in(base), []).append((base, exponent))
        found = {axes: self._factors(group, frame.over(*axes)) for axes, group in groups.items()}
        scalar = times(scale, found.get((), ONE))
        if len(frame.axes) < 2:
            vector = found.get(frame.axes) or ones(Shape(self.extent(row or column), ONE))
            return times(scalar, vector if column is None else transposed(vector)) if frame.axes else scalar
        left, right = (found.get((axis,)) for axis in frame.axes)
        if frame.axes in found:
            sides = [[diag(weights)] if weights else [] for weights in (left, right)]
            return times(scalar, chain(*sides[0], found[frame.axes], *sides[1]))
        left, right = left or ones(self.shape(frame.over(row))), right or ones(self.shape(frame.over(column)))
        return times(scalar, chain(left, transposed(right)))

    def _factors(self, powers: Powers, frame: Frame) -> Term:
        """A product whose factors all depend on all the axes."""
        parts, exponents = [], []
        for base, exponent in powers:
            atom = base.atom
            if atom is not None and atom.kind is EXP:
                exponents.append(atom.operands[0] * Fraction(exponent))
            elif atom is None:
                parts.append(raised(self.read(base, frame), exponent))
            else:
                term = self._summed(base, frame) if atom.kind is SUM else read_atom(self, atom, frame)
                parts.append(raised(term, exponent))
        return times(*parts, *self._exponentials(total(self.algebra, exponents), frame))

    def _summed(self, poly: Poly, frame: Frame) -> Term:
        assert poly.atom is not None
        for piece, rest in sum_splits(poly.atom, frame, self._spare(poly, frame)):
            try:
                return self._join(piece, rest, frame)
            except NoMatrixForm:
                continue
        raise NoMatrixForm

    def _exponentials(self, exponent: Poly, frame: Frame) -> list[Term]:
        """One exp for all, but exp(x log a) is aˣ."""
        ring = self.algebra
        by_base: dict[Poly | None, Poly] = {}
        for monomial, c in exponent.terms.items():
            logs = [a for a, e in monomial if a.kind is LOG and e == 1 and a.operands[0].is_surely(POSITIVE)]
            chosen = logs[0] if logs and not frame.axes else None
            base = None if chosen is None else chosen.operands[0]
            rest = from_monomial(ring, [(a, e) for a, e in monomial if a is not chosen]).scaled(c)
            by_base[base] = by_base.get(base, ring.zero) + rest
        return [
            Apply("exp", self.read(power, frame))
            if base is None
            else Pow(self.read(base, frame), self.read(power, frame))
            for base, power in by_base.items()
        ]

    def member(self, symbol: Symbol, family: tuple[Poly, ...], frame: Frame) -> Symbol:
        return replace(symbol, indices=tuple(self.scalar(index, frame) for index in family))


def _cancelled(poly: Poly) -> tuple[Fraction, Powers]:
    """The factors, in lowest terms."""
    scale, factors = factor(poly)
    powers = dict(factors)
    for base, exponent in factors:
        if base.atom is not None and base.atom.kind is GROUP and exponent.denominator == 1:
            number, inner = primitive(base.atom.operands[0])
            scale *= number ** int(exponent)
            powers[inner] = powers.get(inner, 0) + powers.pop(base)
    return scale, [(base, exponent) for base, exponent in powers.items() if exponent]


def _writing_order(power: tuple[Poly, Exponent]) -> tuple[bool, int, str]:
    """Constants, then plain symbols by name, then the rest, and denominators last."""
    base, exponent = power
    atom = base.atom
    name = atom.head.data if atom is not None and isinstance(atom.head.data, str) else ""
    is_constant = not base.names and all(a.kind is not FOLDED for a in base.atoms)
    return exponent < 0, 0 if is_constant else 1 if name else 2 if atom is None or atom.kind is FOLDED else 3, name


def _has_covariance(monomial: Monomial) -> bool:
    return any(inner.kind is COVARIANCE for atom, _ in monomial for inner in nested_atoms(atom.poly))
