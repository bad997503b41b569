"""Scalars: exact rationals, Arb balls, and the richer kinds that extend them."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeAlias

from flint import acb, arb, fmpq

from symsml.errors import Undecided

if TYPE_CHECKING:
    from symsml.instances.arithmetic import Arithmetic

Scalar: TypeAlias = Any  # fmpq, arb, acb (inside an integral) or an `Extended`

ZERO, ONE, HALF = fmpq(0), fmpq(1), fmpq(1, 2)
MOST_BITS = 20_000  # A longer rational becomes a ball.


class NoValue(Undecided):
    """A term got no value at one instance."""


class Undefined(NoValue):
    """The instance is outside the term's domain."""


class Imprecise(NoValue):
    """A ball is too wide to settle a sign. More precision or exact numbers may help."""


class Unsupported(NoValue):
    """There is no rigorous rule."""


class Extended:
    """A kind of scalar. In mixed arithmetic the higher `rank` takes the other operand as a coefficient."""

    __slots__ = ()
    rank = 0

    def __add__(self, other: Scalar) -> Scalar:
        return other.plus(self) if isinstance(other, Extended) and other.rank > self.rank else self.plus(other)

    def __mul__(self, other: Scalar) -> Scalar:
        return other.times(self) if isinstance(other, Extended) and other.rank > self.rank else self.times(other)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Scalar:
        return self.times(-ONE)

    def __sub__(self, other: Scalar) -> Scalar:
        return self + -other

    def __rsub__(self, other: Scalar) -> Scalar:
        return -self + other

    def plus(self, other: Scalar) -> Scalar:
        raise NotImplementedError

    def times(self, other: Scalar) -> Scalar:
        raise NotImplementedError

    def reciprocal(self, math: Arithmetic) -> Scalar:
        raise NotImplementedError

    def sign(self, math: Arithmetic) -> int:
        raise Unsupported("the sign of a varying value is not known")

    def apply(self, function: str, math: Arithmetic) -> Scalar:
        raise Unsupported(f"{function} can't be evaluated here")

    def power(self, exponent: Scalar, math: Arithmetic) -> Scalar:
        """For an exponent that is a constant but no integer."""
        raise Unsupported("a fractional power can't be evaluated here")

    def enclosure(self) -> Scalar:
        raise Unsupported("a varying value is used where a number is needed")

    def tamed(self) -> Scalar:
        return self


def rational(value: Fraction | int) -> Scalar:
    return fmpq(value.numerator, value.denominator)


def ball(x: Scalar) -> Scalar:
    if isinstance(x, Extended):
        return x.enclosure()
    if type(x) is acb:
        raise Unsupported("an integrand is not analytic")
    return arb(x)


def approximate(x: Scalar) -> Scalar:
    """A rational near x, to guide a search; it decides nothing."""
    if type(x) is fmpq:
        return x
    mantissa, exponent = finite(ball(x)).mid().man_exp()
    return mantissa * fmpq(2) ** int(max(-MOST_BITS, min(MOST_BITS, exponent)))


def finite(x: Scalar) -> Scalar:
    """NaN overlaps everything, so it must never pass for a value."""
    if not x.is_finite():
        raise Imprecise("a value is too large or too near a pole")
    return x


def ball_sign(x: Scalar) -> int:
    if x > 0:
        return 1
    if x < 0:
        return -1
    if x.is_zero():
        return 0
    raise Imprecise("a value is too near zero for its sign to be known")


def is_zero(x: Scalar) -> bool:
    return type(x) is fmpq and not x


def is_integer(x: Scalar) -> bool:
    return type(x) is fmpq and x.q == 1


def tame(x: Scalar) -> Scalar:
    """The same value, as a ball if its digits have grown too many."""
    if type(x) is fmpq:
        return arb(x) if x.height_bits() > MOST_BITS else x
    return x.tamed() if isinstance(x, Extended) else x


_ARB_NAMES = {"arcsin": "asin", "arccos": "acos", "arctan": "atan", "arsinh": "asinh", "artanh": "atanh"}
_MEROMORPHIC = ("exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "erf", "gamma", "rgamma", "digamma")


def ball_function(function: str, x: Scalar) -> Scalar:
    """A smooth function of a real ball."""
    if function == "trigamma":
        return finite(acb(x).polygamma(1).real)
    if function not in (*_MEROMORPHIC, *_ARB_NAMES, "log"):
        raise Unsupported(f"{function} can't be evaluated")
    return finite(getattr(x, _ARB_NAMES.get(function, function))())


def analytic_function(function: str, z: Scalar) -> Scalar:
    """A function of a complex ball on which it is analytic: quadrature is wrong if a branch cut goes unnoticed."""
    if function in _MEROMORPHIC:
        return finite(getattr(z, function)())
    if function == "log":
        return finite(z.log(analytic=True))
    if function == "abs":
        return finite(z.real_abs(analytic=True))
    if function == "arctan":
        if not abs(z.imag) < 1 and z.real.contains(0):
            raise Imprecise("a ball meets a branch cut")
        return finite(z.atan())
    raise Unsupported(f"an integral of {function} can't be enclosed")
