"""The normal form: a sum of rational multiples of products of atoms.

An atom is a closed `Head` applied to its free indices. Everything that is not addition or multiplication is a head: an
entry, a sum over indices, a logarithm, a moment. One invariant makes cancelling sound: a negative exponent sits only
on an atom that is not zero wherever the claim is defined, and a fractional one only on an atom that is not negative.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from flint import fmpq

from symsml.errors import Undecided
from symsml.terms.base import Record, cached

if TYPE_CHECKING:
    from symsml.algebra.ring import Ring

# The signs that a value may have, as a set of bits.
NEGATIVE, NIL, POSITIVE = 1, 2, 4
NONPOSITIVE, NONZERO, NONNEGATIVE, ANY_SIGN = 3, 5, 6, 7

ZERO, ONE = fmpq(0), fmpq(1)

Exponent = int | Fraction
Monomial = tuple[tuple["Atom", Exponent], ...]


class Undefined(Undecided):
    """A division by zero, or the like."""


class Sort(Record):
    """What an index ranges over. The limits mention no index; None is unbounded."""

    number: int
    lower: Poly | None
    upper: Poly | None
    integer: bool


class Index(int):
    sort: Sort


class Kind(Record):
    """The rules of one kind of head.

    `build(ring, data, operands, private)` normalises it anew from changed operands. `reduction` gives (k, p) if the
    atom's k-th power is p. `needs` gives values that must have certain signs for the atom to be defined.
    If it `is_array`, an operand that is a bare index picks an entry.
    A mean is conditional unless it `averages`: then it is not random even if its operands are.
    """

    name: str
    build: Callable[[Ring, Any, tuple[Poly, ...], tuple[Index, ...]], Poly]
    sign: Callable[[Atom], int] = lambda atom: ANY_SIGN
    reduction: Callable[[Atom], tuple[int, Poly] | None] = lambda atom: None
    needs: Callable[[Atom], list[tuple[Poly, int]]] = lambda atom: []
    integer: Callable[[Atom], bool] = lambda atom: False
    logarithm: Callable[[Atom], Poly] | None = None
    is_array: bool = False
    is_mean: bool = False
    averages: bool = False


class Head(Record):
    """A function of `parameters`. Its operands may also mention the indices that it binds, `private`."""

    number: int
    kind: Kind
    data: Any
    operands: tuple[Poly, ...]
    parameters: tuple[Index, ...]
    private: tuple[Index, ...]
    symmetries: tuple[tuple[int, ...], ...]
    names: frozenset[str]
    random: bool


class Atom(int):
    """Interned, and an `int` so that monomials hash and sort at C speed."""

    ring: Ring
    head: Head
    kind: Kind
    indices: tuple[Index, ...]
    poly: Poly

    @cached
    def reduction(self) -> tuple[int, Poly] | None:
        return self.head.kind.reduction(self)

    def open(self) -> tuple[tuple[Poly, ...], tuple[Index, ...]]:
        """The operands at this atom's indices, and fresh indices for the private ones."""
        head = self.head
        private = tuple([self.ring.index(index.sort) for index in head.private])
        renaming = dict(zip(head.parameters + head.private, self.indices + private, strict=True))
        return tuple([operand.rename(renaming) for operand in head.operands]), private

    @cached
    def opened(self) -> tuple[tuple[Poly, ...], tuple[Index, ...]]:
        """One opening, kept. Use `open` where two copies of the atom could meet."""
        return self.open()

    @property
    def operands(self) -> tuple[Poly, ...]:
        return self.opened[0]

    def __repr__(self) -> str:
        inside = ", ".join(map(repr, self.operands)) if self.head.operands and self.kind.name != "value" else ""
        label = f"i{int(self.indices[0])}" if self.kind.name == "value" else self.head.data or self.kind.name
        return f"{label}({inside})" if inside else str(label)


class Poly:
    """Immutable. Equal normal forms are equal values; unequal ones may still be."""

    _hash: int | None = None

    def __init__(self, ring: Ring, terms: dict[Monomial, fmpq]) -> None:
        self.ring, self.terms = ring, terms

    @cached
    def key(self) -> tuple[tuple[Monomial, int, int], ...]:
        return tuple(sorted([(monomial, int(c.p), int(c.q)) for monomial, c in self.terms.items()]))

    @cached
    def atoms(self) -> tuple[Atom, ...]:
        return tuple({atom: None for monomial in self.terms for atom, _ in monomial})

    @cached
    def indices(self) -> tuple[Index, ...]:
        return tuple({index: None for monomial in self.terms for atom, _ in monomial for index in atom.indices})

    @cached
    def names(self) -> frozenset[str]:
        return frozenset().union(*[atom.head.names for atom in self.atoms])

    @cached
    def random(self) -> bool:
        return any(atom.head.random for atom in self.atoms)

    @property
    def constant(self) -> Fraction:
        """The term that has no atom."""
        value = self.terms.get(())
        return Fraction(0) if value is None else fraction(value)

    @property
    def is_constant(self) -> bool:
        return not any(self.terms)

    @cached
    def is_integer(self) -> bool:
        return all(
            c.q == 1 and all(e > 0 and e.denominator == 1 and atom.kind.integer(atom) for atom, e in monomial)
            for monomial, c in self.terms.items()
        )

    @cached
    def atom(self) -> Atom | None:
        """The atom that this is, if it is just one."""
        if len(self.terms) == 1:
            ((monomial, c),) = self.terms.items()
            if len(monomial) == 1 and monomial[0][1] == 1 and c == 1:
                return monomial[0][0]
        return None

    @property
    def sign(self) -> int:
        return self.ring.sign(self)

    def is_surely(self, signs: int) -> bool:
        return not self.ring.sign(self) & ~signs

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Poly) and self.terms == other.terms)

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(self.key)
        return self._hash

    def __add__(self, other: Poly | int | Fraction) -> Poly:
        return total(self.ring, (self, other if isinstance(other, Poly) else self.ring.number(other)))

    __radd__ = __add__

    def __neg__(self) -> Poly:
        return Poly(self.ring, {monomial: -c for monomial, c in self.terms.items()})

    def __sub__(self, other: Poly | int | Fraction) -> Poly:
        if isinstance(other, Poly) and self.terms == other.terms:
            return self.ring.zero
        return self + -other if other else self

    def __rsub__(self, other: int | Fraction) -> Poly:
        return -self + other

    def scaled(self, factor: fmpq) -> Poly:
        if factor is ONE or factor == ONE:
            return self
        return Poly(self.ring, {monomial: c * factor for monomial, c in self.terms.items()} if factor else {})

    def __mul__(self, other: Poly | int | Fraction) -> Poly:
        if not isinstance(other, Poly):
            return self.scaled(fmpq(other.numerator, other.denominator))
        if other is self.ring.one or self is self.ring.one:
            return self if other is self.ring.one else other
        self.ring.budget.spend(len(self.terms) * len(other.terms) // 3 + 1)
        if not any(self.terms) or not any(other.terms):
            number, scaled = (self, other) if any(other.terms) else (other, self)
            return scaled.scaled(number.terms[()]) if number.terms else number
        terms: dict[Monomial, fmpq] = {}
        overflowing, may_cancel = [], False
        for left, a in self.terms.items():
            powers = dict(left)
            for right, b in other.terms.items():
                overflows = False
                if not left or not right:
                    monomial = left or right
                else:
                    merged = powers.copy()
                    for atom, exponent in right:
                        if atom in merged:
                            exponent += merged.pop(atom)
                            if not exponent:
                                continue
                            if exponent >= 1 and atom.reduction and exponent >= atom.reduction[0]:
                                overflows = True
                        merged[atom] = exponent
                    monomial = tuple(sorted(merged.items()))
                if overflows:
                    overflowing.append(from_powers(self.ring, monomial).scaled(a * b))
                elif monomial in terms:
                    terms[monomial] += a * b
                    may_cancel = True
                else:
                    terms[monomial] = b if a is ONE else a if b is ONE else a * b
        result = Poly(self.ring, {monomial: c for monomial, c in terms.items() if c} if may_cancel else terms)
        return total(self.ring, [result, *overflowing]) if overflowing else result

    __rmul__ = __mul__

    def __pow__(self, exponent: Exponent) -> Poly:
        return self.ring.power(self, exponent)

    def __truediv__(self, other: Poly | int | Fraction) -> Poly:
        return self * (other**-1 if isinstance(other, Poly) else 1 / Fraction(other))

    def rename(self, renaming: dict[Index, Index]) -> Poly:
        """Rename indices. The new ones have the same sorts, and no two indices may end up the same."""
        if renaming.keys().isdisjoint(self.indices):
            return self
        apply, atom = self.ring.apply, self.atom
        if atom is not None:
            return apply(atom.head, tuple(map(renaming.get, atom.indices, atom.indices))).poly
        renamed = {a: apply(a.head, tuple(map(renaming.get, a.indices, a.indices))) for a in self.atoms if a.indices}
        terms = {tuple(sorted([(renamed.get(a, a), e) for a, e in m])): c for m, c in self.terms.items()}
        return Poly(self.ring, terms)

    def __repr__(self) -> str:
        products = [[str(c)] + [f"{a!r}^{e}" if e != 1 else repr(a) for a, e in m] for m, c in self.terms.items()]
        return " + ".join("*".join(p[1:] if p[0] == "1" and p[1:] else p) for p in products) or "0"


def fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def total(ring: Ring, parts: Iterable[Poly]) -> Poly:
    parts = list(parts)
    if len(parts) == 1:
        return parts[0]
    terms: dict[Monomial, fmpq] = {}
    for part in parts:
        if not terms:
            terms = part.terms.copy()
            continue
        for monomial, c in part.terms.items():
            if monomial in terms:
                c = c + terms[monomial]
                if not c:
                    del terms[monomial]
                    continue
            terms[monomial] = c
    return Poly(ring, terms)


def product(ring: Ring, parts: Iterable[Poly]) -> Poly:
    result = ring.one
    for part in parts:
        result = part if result is ring.one else result * part
    return result


def from_monomial(ring: Ring, powers: Iterable[tuple[Atom, Exponent]]) -> Poly:
    """A product of some of the factors of a monomial, in their order."""
    monomial = tuple(powers)
    if len(monomial) == 1 and monomial[0][1] == 1:
        return monomial[0][0].poly
    return Poly(ring, {monomial: ONE}) if monomial else ring.one


def from_powers(ring: Ring, powers: Iterable[tuple[Atom, Exponent]]) -> Poly:
    """A product of powers of distinct atoms, which may be too high to be normal."""
    plain, expanded = [], []
    for atom, exponent in powers:
        if exponent >= 1 and atom.reduction and exponent >= atom.reduction[0]:
            order, value = atom.reduction
            expanded.append(value ** (exponent // order))
            exponent %= order
        if exponent:
            plain.append((atom, int(exponent) if exponent.denominator == 1 else exponent))
    return product(ring, [from_monomial(ring, sorted(plain)), *expanded])
