"""Leaves and entrywise arithmetic."""

from __future__ import annotations

from dataclasses import field
from fractions import Fraction
from typing import Any, Literal

from symsml.errors import ShapeError
from symsml.terms.base import NO_NAMES, Shape, Term


class Number(Term):
    """An exact rational. `places` is the number of digits after the point, if it was written as a decimal."""

    value: Fraction
    places: int | None = None

    ratio: tuple[int, int] = field(init=False)
    children = ()
    free, random = NO_NAMES, False

    def __post_init__(self: Any) -> None:
        # A `Fraction` is slow to hash and to take apart.
        self.ratio = self.value.as_integer_ratio()
        self.fields, self.kinds = (self.value, self.places), self._own_kind
        self._hash = hash((self.ratio, self.places))


ZERO, ONE, MINUS_ONE = Number(Fraction(0)), Number(Fraction(1)), Number(Fraction(-1))
# The scalar shape is itself made of numbers, so they get it afterwards.
SCALAR = Term.SCALAR = Number.shape = Shape(ONE, ONE)


class Constant(Term):
    """Infinity occurs only as a limit of a sum or integral, or as the target or value of a limit."""

    name: Literal["pi", "infinity"]


PI, INFINITY = Constant("pi"), Constant("infinity")


class Symbol(Term):
    """An unknown, or with `indices` one member of a family of unknowns.

    `name` is LaTeX, with one `#` where each index goes: `\\hat{y}`, `x_{#}`, `a_{##}`, `z^{(#)}`. Within a problem, one
    name has one shape and one kind. A family has a member at every integer; its hypotheses say which ones they cover.
    """

    name: str
    declared: Shape = SCALAR
    indices: tuple[Term, ...] = ()
    integer: bool = False
    is_random: bool = False

    def _shape(self) -> Shape:
        return self.declared

    def _free(self, in_children: frozenset[str]) -> frozenset[str]:
        return in_children | {self.name}

    def _random(self, in_children: bool) -> bool:
        return self.is_random or in_children


class Call(Term):
    """An unspecified, smooth, total function at its arguments. `name` has a `#` for each: `f(#)`, `p(# \\mid #)`."""

    name: str
    arguments: tuple[Term, ...]
    declared: Shape = SCALAR

    def _shape(self) -> Shape:
        return self.declared


class Named(Term):
    """Notation that stands for `meaning`: a use of a definition, or one of `abbreviations`.

    It is printed as `form` with each `#` replaced by an argument. Provers and the evaluator need only the meaning.
    """

    form: str
    arguments: tuple[Term, ...]
    meaning: Term

    def _shape(self) -> Shape:
        return self.meaning.shape

    def _free(self, in_children: frozenset[str]) -> frozenset[str]:
        return self.meaning.free

    def _random(self, in_children: bool) -> bool:
        return self.meaning.random


class Add(Term):
    terms: tuple[Term, ...]

    def _shape(self) -> Shape:
        return common_shape("add", self.terms)


class Mul(Term):
    """The entrywise product, in which scalars scale: a product of scalars, a multiple, or a Hadamard product."""

    factors: tuple[Term, ...]

    def _shape(self) -> Shape:
        arrays = [factor for factor in self.factors if factor.shape is not SCALAR and not factor.shape.is_scalar]
        return common_shape("multiply entrywise", tuple(arrays)) if arrays else SCALAR


class Pow(Term):
    """The entrywise power. A negative base needs an integer exponent, a zero base one that is not negative; 0⁰ = 1."""

    base: Term
    exponent: Term

    def _shape(self) -> Shape:
        require_scalar("an exponent", self.exponent)
        return self.base.shape


class Apply(Term):
    """A function of `FUNCTIONS`, applied to each entry."""

    function: str
    argument: Term

    def _shape(self) -> Shape:
        return self.argument.shape


def common_shape(verb: str, terms: tuple[Term, ...]) -> Shape:
    shape = terms[0].shape
    for term in terms:
        if term.shape is not shape and term.shape != shape:
            raise ShapeError(f"can't {verb} {describe(shape)} and {describe(term.shape)}")
    return shape


def require_scalar(role: str, term: Term) -> None:
    if not term.shape.is_scalar:
        raise ShapeError(f"{role} must be a scalar, not {describe(term.shape)}")


def describe(shape: Shape) -> str:
    """A shape in words, for messages."""
    if shape.is_scalar:
        return "a scalar"
    kind = "vector" if shape.is_column else "row" if shape.rows == ONE else "matrix"
    return f"a {kind} of shape {_size_text(shape.rows)}×{_size_text(shape.columns)}"


def _size_text(size: Term) -> str:
    match size:
        case Add(terms):
            return "(" + " + ".join(map(_size_text, terms)).replace("+ -", "- ") + ")"
        case Mul(factors):
            return "".join(map(_size_text, factors))
        case Symbol(name):
            return name
    assert isinstance(size, Number)
    return str(size.value)
