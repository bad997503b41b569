"""Signs, powers and functions of every kind of scalar, each with its domain."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flint import acb, arb, fmpq, fmpz

from symsml.budget import Budget
from symsml.instances.formal import NUMBERS, PI, Formal, formal_function, formal_power
from symsml.instances.numbers import (
    MOST_BITS,
    ONE,
    ZERO,
    Extended,
    Imprecise,
    Scalar,
    Undefined,
    analytic_function,
    ball,
    ball_function,
    ball_sign,
    finite,
    is_integer,
    is_zero,
    tame,
)

if TYPE_CHECKING:
    from symsml.instances.outcomes import Outcome

_ZERO_AT_ZERO = ("sin", "tan", "arcsin", "arctan", "sinh", "tanh", "arsinh", "artanh", "erf")
_ONE_AT_ZERO = ("exp", "cos", "cosh")
_LARGEST_FACTORIAL = 1500
_LARGEST_REPEATED_POWER = 256


class Arithmetic:
    """With `exact`, irrational values are `Formal` and not balls. `outcome` is the one that is being enumerated."""

    def __init__(self, budget: Budget, exact: bool) -> None:
        self.budget, self.exact = budget, exact
        self.outcome: Outcome | None = None

    def pi(self) -> Scalar:
        return PI if self.exact else arb.pi()

    def sign(self, x: Scalar) -> int:
        if type(x) is fmpq:
            return 1 if x > 0 else -1 if x else 0
        return x.sign(self) if isinstance(x, Extended) else ball_sign(ball(x))

    def reciprocal(self, x: Scalar) -> Scalar:
        if isinstance(x, Extended):
            return x.reciprocal(self)
        if not x if type(x) is fmpq else x.is_zero():
            raise Undefined("a divisor is zero")
        return 1 / x if type(x) is fmpq else finite(1 / x)

    def divide(self, x: Scalar, y: Scalar) -> Scalar:
        return x * self.reciprocal(y)

    def power(self, base: Scalar, exponent: Scalar) -> Scalar:
        if is_integer(exponent):
            return self.integer_power(base, int(exponent.p))
        if type(exponent) not in NUMBERS or type(base) is acb:
            return self.apply("exp", exponent * self.apply("log", base))
        if type(base) not in NUMBERS:
            return base.power(exponent, self)
        side = self.sign(base)
        if side == 0 and self.sign(exponent) > 0:
            return ZERO
        if side <= 0:
            raise (Imprecise if type(exponent) is arb else Undefined)("a fractional power needs a positive base")
        if type(exponent) is fmpq and exponent.height_bits() <= 16 and type(base) is not arb:
            if type(base) is fmpq:
                degree = int(exponent.q)
                root = fmpq(base.p.root(degree), base.q.root(degree))
                if root**degree == base:
                    return self.integer_power(root, int(exponent.p))
            if self.exact:
                return formal_power(base, exponent)
        return self.apply("exp", exponent * self.apply("log", base))

    def integer_power(self, base: Scalar, count: int) -> Scalar:
        if count < 0:
            base, count = self.reciprocal(base), -count
        if type(base) is fmpq:
            if base.height_bits() * count <= MOST_BITS:
                return base**count
            if base.height_bits() <= 1:
                return base ** (2 + count % 2)
            base = arb(base)
        if count > _LARGEST_REPEATED_POWER:
            if type(base) is Formal:
                base = base.enclosure()
            self.budget.spend(count.bit_length())
        # Arb's own power is NaN for a ball around zero.
        result: Scalar = ONE
        while count:
            if count & 1:
                result = tame(result * base)
            if count := count >> 1:
                base = tame(base * base)
        return result

    def apply(self, function: str, x: Scalar) -> Scalar:
        if type(x) is acb:
            return analytic_function(function, x)
        if type(x) not in NUMBERS:
            return x.apply(function, self)
        match function:
            case "abs":
                return abs(x) if type(x) is not Formal else x * self.sign(x)
            case "sign":
                return fmpq(self.sign(x))
            case "floor":
                return self._floor(x)
            case "ceil":
                return -self._floor(-x)
        x = tame(x)
        self._require_domain(function, x)
        if type(x) is fmpq and (value := _rational_value(function, x)) is not None:
            return value
        return formal_function(function, x) if self.exact and type(x) is not arb else ball_function(function, ball(x))

    def _floor(self, x: Scalar) -> Scalar:
        if type(x) is fmpq:
            return fmpq(x.floor())
        enclosure = ball(x)
        whole = enclosure.floor().unique_fmpz() if abs(enclosure) < arb(2) ** MOST_BITS else None
        if whole is None:
            raise Imprecise("a value is too near an integer for its floor to be known")
        return fmpq(whole)

    def _require_domain(self, function: str, x: Scalar) -> None:
        match function:
            case "log":
                inside = self.sign(x) > 0
            case "arcsin" | "arccos":
                inside = self.sign(x - 1) <= 0 <= self.sign(x + 1)
            case "artanh":
                inside = self.sign(x - 1) < 0 < self.sign(x + 1)
            case "gamma" | "digamma" | "trigamma" if is_integer(x):
                inside = x > 0
            case "gamma" | "digamma" | "trigamma" | "tan":
                inside = ball_function(function, ball(x)).is_finite()
            case _:
                inside = True
        if not inside:
            raise Undefined(f"an argument of {function} is outside its domain")


def _rational_value(function: str, x: Scalar) -> Scalar | None:
    if is_zero(x) and function in _ZERO_AT_ZERO + _ONE_AT_ZERO:
        return ONE if function in _ONE_AT_ZERO else ZERO
    if function in ("log", "arccos") and x == 1:
        return ZERO
    if function in ("gamma", "rgamma") and is_integer(x) and x <= _LARGEST_FACTORIAL:
        if x <= 0:
            return ZERO
        factorial = fmpq(fmpz.fac_ui(int(x.p) - 1))
        return factorial if function == "gamma" else 1 / factorial
    return None
