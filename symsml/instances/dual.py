"""Derivatives by dual numbers. Each derivative has its own level, so that nested ones never mix their slopes."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from symsml.instances.numbers import HALF, ONE, ZERO, Extended, Scalar, Undefined, Unsupported, is_zero, tame
from symsml.instances.polynomial import Polynomial

if TYPE_CHECKING:
    from symsml.instances.arithmetic import Arithmetic

FIRST_LEVEL = 10
_FLAT: dict[int, Scalar] = {}


class Dual(Extended):
    """`slopes` holds the partial derivatives, by the position of the variable's entry."""

    __slots__ = ("rank", "slopes", "value")

    def __init__(self, level: int, value: Scalar, slopes: dict[int, Scalar]) -> None:
        self.rank, self.value, self.slopes = level, value, slopes

    def map(self, change: Callable[[Scalar], Scalar]) -> Dual:
        """Apply a linear map."""
        return Dual(self.rank, change(self.value), {k: change(slope) for k, slope in self.slopes.items()})

    def plus(self, other: Scalar) -> Scalar:
        if type(other) is not Dual or other.rank != self.rank:
            return Dual(self.rank, self.value + other, self.slopes)
        slopes = dict(self.slopes)
        for k, slope in other.slopes.items():
            slopes[k] = slopes[k] + slope if k in slopes else slope
        return Dual(self.rank, self.value + other.value, slopes)

    def times(self, other: Scalar) -> Scalar:
        if type(other) is not Dual or other.rank != self.rank:
            return ZERO if is_zero(other) else self._chain(self.value * other, other)
        a, b = self.value, other.value
        slopes = {k: slope * b for k, slope in self.slopes.items()}
        for k, slope in other.slopes.items():
            slopes[k] = slopes[k] + slope * a if k in slopes else slope * a
        return Dual(self.rank, a * b, slopes)

    def _chain(self, value: Scalar, factor: Scalar) -> Dual:
        return Dual(self.rank, value, {k: slope * factor for k, slope in self.slopes.items()})

    def reciprocal(self, math: Arithmetic) -> Scalar:
        value = math.reciprocal(self.value)
        return self._chain(value, -(value * value))

    def sign(self, math: Arithmetic) -> int:
        if type(self.value) is Polynomial:
            raise Unsupported("the derivative of a mean across a moving threshold can't be evaluated")
        if side := math.sign(self.value):
            return side
        raise Undefined("a derivative is taken at a kink")

    def power(self, exponent: Scalar, math: Arithmetic) -> Scalar:
        value = math.power(self.value, exponent)
        return self._chain(value, math.divide(value * exponent, self.value))

    def apply(self, function: str, math: Arithmetic) -> Scalar:
        if function in ("abs", "sign"):
            return (self if function == "abs" else ONE) * self.sign(math)
        value = math.apply(function, self.value)
        if function in ("floor", "ceil"):
            (self - value).sign(math)
            return value
        if function not in _SLOPES:
            raise Unsupported(f"the derivative of {function} can't be evaluated")
        return self._chain(value, _SLOPES[function](math, self.value, value))

    def tamed(self) -> Scalar:
        return self.map(tame)


def dot(left: list[Scalar], right: list[Scalar], level: int) -> Scalar:
    """The sum of the products, with no dual number built on the way. No entry outranks `level`."""
    value = ZERO
    slopes: dict[int, Scalar] = {}
    for a, b in zip(left, right, strict=True):
        of_a = of_b = _FLAT
        if type(a) is Dual and a.rank == level:
            a, of_a = a.value, a.slopes
        if type(b) is Dual and b.rank == level:
            b, of_b = b.value, b.slopes
        value += a * b
        for k, slope in of_a.items():
            slopes[k] = slopes[k] + slope * b if k in slopes else slope * b
        for k, slope in of_b.items():
            slopes[k] = slopes[k] + slope * a if k in slopes else slope * a
    return Dual(level, value, slopes) if slopes else value


def primal(x: Scalar) -> Scalar:
    while type(x) is Dual:
        x = x.value
    return x


def split(x: Scalar, level: int) -> tuple[Scalar, dict[int, Scalar]]:
    """The value and slopes at the highest level in use."""
    return (x.value, x.slopes) if type(x) is Dual and x.rank == level else (x, {})


# Each takes the arithmetic, the argument x and the value y.
_SLOPES: dict[str, Callable[[Arithmetic, Scalar, Scalar], Scalar]] = {
    "exp": lambda m, x, y: y,
    "log": lambda m, x, y: m.reciprocal(x),
    "sin": lambda m, x, y: m.apply("cos", x),
    "cos": lambda m, x, y: -m.apply("sin", x),
    "tan": lambda m, x, y: 1 + y * y,
    "arcsin": lambda m, x, y: m.power(1 - x * x, -HALF),
    "arccos": lambda m, x, y: -m.power(1 - x * x, -HALF),
    "arctan": lambda m, x, y: m.reciprocal(1 + x * x),
    "sinh": lambda m, x, y: m.apply("cosh", x),
    "cosh": lambda m, x, y: m.apply("sinh", x),
    "tanh": lambda m, x, y: m.integer_power(m.apply("cosh", x), -2),
    "arsinh": lambda m, x, y: m.power(1 + x * x, -HALF),
    "artanh": lambda m, x, y: m.reciprocal(1 - x * x),
    "erf": lambda m, x, y: 2 * m.apply("exp", -(x * x)) * m.power(m.pi(), -HALF),
    "gamma": lambda m, x, y: y * m.apply("digamma", x),
    "rgamma": lambda m, x, y: -y * m.apply("digamma", x),
    "digamma": lambda m, x, y: m.apply("trigamma", x),
}
