"""Rational functions of one unknown, for solving an equation along a line and for integrating polynomials."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flint import fmpq, fmpq_poly

from symsml.instances.numbers import HALF, Extended, Scalar, Undefined, Unsupported

if TYPE_CHECKING:
    from symsml.instances.arithmetic import Arithmetic

_HIGHEST_DEGREE = 60


class Quotient(Extended):
    """Common factors are kept, so a constant `bottom` shows that no division by the unknown took place."""

    __slots__ = ("bottom", "top")
    rank = 2

    def __init__(self, top: Scalar, bottom: Scalar) -> None:
        if max(top.degree(), bottom.degree()) > _HIGHEST_DEGREE:
            raise Unsupported("a polynomial's degree is too high")
        self.top, self.bottom = top, bottom

    def plus(self, other: Scalar) -> Scalar:
        other = _lift(other)
        if other.bottom == self.bottom:
            return Quotient(self.top + other.top, self.bottom)
        return Quotient(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def times(self, other: Scalar) -> Scalar:
        other = _lift(other)
        return Quotient(self.top * other.top, self.bottom * other.bottom)

    def reciprocal(self, math: Arithmetic) -> Scalar:
        if self.top.is_zero():
            raise Undefined("a divisor is zero")
        return Quotient(self.bottom, self.top)

    def roots(self, math: Arithmetic) -> list[Scalar]:
        """The real zeros that are rational, and then those that need one square root."""
        rational, surds = [], []
        for factor, _ in self.top.factor()[1]:
            c, b, a = factor[0], factor[1], factor[2]
            if factor.degree() == 1:
                rational.append(-c / b)
            elif factor.degree() == 2 and b * b > 4 * a * c:
                root = math.power(b * b - 4 * a * c, HALF)
                surds += [(side * root - b) * (HALF / a) for side in (1, -1)]
        return rational + surds


def line(start: Scalar, direction: Scalar) -> Quotient:
    return Quotient(fmpq_poly([_coefficient(start), _coefficient(direction)]), fmpq_poly([1]))


def _coefficient(x: Scalar) -> Scalar:
    if type(x) not in (fmpq, int):
        raise Unsupported("a polynomial has an irrational coefficient")
    return x


def _lift(x: Scalar) -> Quotient:
    return x if type(x) is Quotient else line(x, 0)
