"""Sums of rational multiples of products of atoms. Nothing here knows what an atom means."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Literal

Kind = Literal["value", "joint", "call", "log", "exp", "group", "total"]
Slopes = tuple[tuple[str, int], ...]


class Atom:
    """An atom is its `key`. What `labels` and `parts` hold depends on the kind:

    - value: nothing. A bound value has its domain as its only label.
    - joint: the marginal of the law `name` over the variables `labels`. The parts are values, then parameters.
    - call: an unspecified function of the parts.
    - log, exp: of the one part. The logarithm is that of the absolute value.
    - group: the part itself, a sum that stands under a negative or fractional power.
    - total: the first part, summed over the values that are the other parts.

    `slopes` are the derivatives taken of a joint or a call: each is by a variable or a position, along an axis.
    """

    __slots__ = ("free", "height", "key", "kind", "labels", "name", "parts", "slopes")

    def __init__(
        self, kind: Kind, name: str, parts: tuple[Form, ...] = (), labels: tuple[str, ...] = (), slopes: Slopes = ()
    ) -> None:
        self.kind, self.name, self.parts, self.labels, self.slopes = kind, name, parts, labels, slopes
        self.key: str = f"{kind} {name}{labels}{slopes}({';'.join(part.key for part in parts)})"
        inside = [atom for part in parts for atom in part.atoms()]
        # How deeply totals are nested in it.
        self.height: int = max((atom.height for atom in inside), default=0) + (kind == "total")
        self.free: frozenset[str] = frozenset([name] if kind == "value" else ()).union(*[atom.free for atom in inside])
        if kind == "total":
            self.free -= {atom.name for part in parts[1:] for atom in part.atoms()}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Atom) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)


Power = tuple[Atom, Fraction]
Product = tuple[Power, ...]


def product_of(powers: Iterable[Power]) -> Product:
    exponents: dict[Atom, Fraction] = {}
    for atom, exponent in powers:
        exponents[atom] = exponents[atom] + exponent if atom in exponents else exponent
    return tuple(sorted(((a, e) for a, e in exponents.items() if e), key=lambda power: power[0].key))


def raised(product: Product, exponent: Fraction | int) -> Product:
    return tuple((atom, own * exponent) for atom, own in product)


def key_of(product: Product) -> str:
    return "*".join(f"{atom.key}^{exponent}" for atom, exponent in product)


class Form:
    __slots__ = ("_key", "terms")

    def __init__(self, terms: Mapping[Product, Fraction]) -> None:
        self.terms = {product: weight for product, weight in terms.items() if weight}
        self._key: str | None = None

    @property
    def key(self) -> str:
        if self._key is None:
            self._key = "+".join(sorted(f"{key_of(product)}*{weight}" for product, weight in self.terms.items()))
        return self._key

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Form) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(self.key)

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __add__(self, other: Form) -> Form:
        return sum_of((self, other))

    def __sub__(self, other: Form) -> Form:
        return self + other.scaled(-1)

    def scaled(self, factor: Fraction | int) -> Form:
        return Form({product: weight * factor for product, weight in self.terms.items()})

    def atoms(self) -> Iterator[Atom]:
        return (atom for product in self.terms for atom, _ in product)

    def mentions(self, name: str) -> bool:
        return any(name in atom.free for atom in self.atoms())

    @property
    def number(self) -> Fraction | None:
        """Its value, if it has no atoms."""
        return None if any(self.terms) else self.terms.get((), Fraction(0))


def sum_of(forms: Iterable[Form]) -> Form:
    terms: dict[Product, Fraction] = {}
    for form in forms:
        for product, weight in form.terms.items():
            terms[product] = terms[product] + weight if product in terms else weight
    return Form(terms)


def single(product: Product, weight: Fraction | int = 1) -> Form:
    return Form({product: Fraction(weight)})


def alone(atom: Atom, exponent: Fraction | int = 1) -> Form:
    return single(((atom, Fraction(exponent)),))


NOTHING, UNIT = Form({}), single(())
