"""Numbers that carry derivatives. Values are exact until a logarithm or an exponential makes them balls."""

from __future__ import annotations

from typing import Any

from flint import arb, fmpq

from symsml.errors import Undecided

Value = Any  # fmpq, arb or Jet


class Jet:
    """`value` + `slope`·ε. Both may be jets of lower `level`, which belong to derivatives further out."""

    __slots__ = ("level", "slope", "value")

    def __init__(self, level: int, value: Value, slope: Value) -> None:
        self.level, self.value, self.slope = level, value, slope

    def _with(self, other: Value) -> tuple[int, tuple[Value, Value], tuple[Value, Value]]:
        level = max(self.level, other.level) if isinstance(other, Jet) else self.level
        return level, parts(self, level), parts(other, level)

    def __add__(self, other: Value) -> Jet:
        level, (a, da), (b, db) = self._with(other)
        return Jet(level, a + b, da + db)

    def __mul__(self, other: Value) -> Jet:
        level, (a, da), (b, db) = self._with(other)
        return Jet(level, a * b, da * b + a * db)

    __radd__, __rmul__ = __add__, __mul__


def parts(number: Value, level: int) -> tuple[Value, Value]:
    return (number.value, number.slope) if isinstance(number, Jet) and number.level == level else (number, fmpq(0))


def plain(number: Value) -> Value:
    return plain(number.value) if isinstance(number, Jet) else number


def inverse(number: Value) -> Value:
    if isinstance(number, Jet):
        outer = inverse(number.value)
        return Jet(number.level, outer, number.slope * outer * outer * -1)
    if not (number > 0 or number < 0):
        raise Undecided("a denominator is zero")
    return 1 / number


def log(number: Value) -> Value:
    if isinstance(number, Jet):
        return Jet(number.level, log(number.value), number.slope * inverse(number.value))
    if not number > 0:
        raise Undecided("a logarithm is not defined")
    return arb(number).log()


def exp(number: Value) -> Value:
    if isinstance(number, Jet):
        outer = exp(number.value)
        return Jet(number.level, outer, number.slope * outer)
    return arb(number).exp()


def magnitude(number: Value) -> Value:
    return number * -1 if plain(number) < 0 else number if isinstance(number, Jet) else abs(number)


def power(base: Value, exponent: Value) -> Value:
    if not (isinstance(exponent, fmpq) and exponent.q == 1 and abs(exponent) < 100):
        return exp(exponent * log(base))
    result: Value = fmpq(1)
    for _ in range(abs(int(exponent.p))):
        result = result * base
    return result if exponent >= 0 else inverse(result)
