"""Leaves and entrywise arithmetic."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from symsml.errors import ShapeError
from symsml.terms.base import Shape, Term


@dataclass(frozen=True, eq=False)
class Number(Term):
    """An exact rational. `places` is the number of digits after the point, if it was written as a decimal."""

    value: Fraction
    places: int | None = None

    def __post_init__(self) -> None:
        """Nothing to check, and the scalar shape is itself made of numbers."""


ZERO, ONE, MINUS_ONE = Number(Fraction(0)), Number(Fraction(1)), Number(Fraction(-1))
SCALAR = Term.SCALAR = Shape(ONE, ONE)


@dataclass(frozen=True, eq=False)
class Constant(Term):
    """Infinity occurs only as a limit of a sum or integral, or as the target or value of a limit."""

    name: Literal["pi", "infinity"]


PI, INFINITY = Constant("pi"), Constant("infinity")


@dataclass(frozen=True, eq=False)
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

    def _free(self) -> frozenset[str]:
        return super()._free() | {self.name}

    def _random(self) -> bool:
        return self.is_random or super()._random()


@dataclass(frozen=True, eq=False)
class Call(Term):
    """An unspecified, smooth, total function at its arguments. `name` has a `#` for each: `f(#)`, `p(# \\mid #)`."""

    name: str
    arguments: tuple[Term, ...]
    declared: Shape = SCALAR

    def _shape(self) -> Shape:
        return self.declared


@dataclass(frozen=True, eq=False)
class Named(Term):
    """Notation that stands for `meaning`: a use of a definition, or one of `abbreviations`.

    It is printed as `form` with each `#` replaced by an argument. Provers and the evaluator need only the meaning.
    """

    form: str
    arguments: tuple[Term, ...]
    meaning: Term

    def _shape(self) -> Shape:
        return self.meaning.shape

    def _free(self) -> frozenset[str]:
        return self.meaning.free

    def _random(self) -> bool:
        return self.meaning.random


@dataclass(frozen=True, eq=False)
class Add(Term):
    terms: tuple[Term, ...]

    def _shape(self) -> Shape:
        return common_shape("add", self.terms)


@dataclass(frozen=True, eq=False)
class Mul(Term):
    """The entrywise product, in which scalars scale: a product of scalars, a multiple, or a Hadamard product."""

    factors: tuple[Term, ...]

    def _shape(self) -> Shape:
        arrays = [factor for factor in self.factors if not factor.shape.is_scalar]
        return common_shape("multiply entrywise", tuple(arrays)) if arrays else SCALAR


@dataclass(frozen=True, eq=False)
class Pow(Term):
    """The entrywise power. A negative base needs an integer exponent, a zero base one that is not negative; 0⁰ = 1."""

    base: Term
    exponent: Term

    def _shape(self) -> Shape:
        require_scalar("an exponent", self.exponent)
        return self.base.shape


@dataclass(frozen=True, eq=False)
class Apply(Term):
    """A function of `FUNCTIONS`, applied to each entry."""

    function: str
    argument: Term

    def _shape(self) -> Shape:
        return self.argument.shape


def common_shape(verb: str, terms: tuple[Term, ...]) -> Shape:
    shape = terms[0].shape
    for term in terms:
        if term.shape != shape:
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
