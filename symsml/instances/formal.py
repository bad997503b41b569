"""Exact irrational numbers, such as √2, 2π and log 3. Balls can show that values differ; these can show a tie.

A number is a rational combination of products of powers of atoms. Equal forms have equal values; unequal forms are
compared as balls.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextvars import ContextVar
from operator import itemgetter
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from flint import acb, arb, fmpq

from symsml.budget import Budget
from symsml.instances.numbers import (
    HALF,
    ONE,
    ZERO,
    Extended,
    Imprecise,
    Scalar,
    ball_function,
    ball_sign,
    finite,
    is_integer,
)
from symsml.precision import precision

if TYPE_CHECKING:
    from symsml.instances.arithmetic import Arithmetic

# An atom is (function, form of its argument); the function "" is the identity, for roots and reciprocals.
_Monomial: TypeAlias = tuple[tuple[tuple[str, Any], Scalar], ...]
_Form: TypeAlias = tuple[tuple[_Monomial, Scalar], ...]
Key = TypeVar("Key")
_MOST_PRODUCTS = 400
_LONGEST = 400
_MOST_FACTORED_BITS = 48
_LARGEST_EXPANDED_POWER = 64


_BUDGET: ContextVar[Budget | None] = ContextVar("budget", default=None)


class working(precision):
    """Compute at this precision, and pay for exact arithmetic, whose operators can't be handed a budget."""

    def __init__(self, bits: int, budget: Budget) -> None:
        self.bits, self.budget = bits, budget

    def __enter__(self) -> None:
        super().__enter__()
        self.token = _BUDGET.set(self.budget)

    def __exit__(self, *_: object) -> None:
        _BUDGET.reset(self.token)
        super().__exit__()


def _spend(steps: int) -> None:
    if budget := _BUDGET.get():
        budget.spend(steps)


class Formal(Extended):
    __slots__ = ("form", "length")
    rank = 1

    def __init__(self, form: _Form) -> None:
        self.form, self.length = form, _length(form)
        _spend(self.length)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Formal) and self.form == other.form

    def __hash__(self) -> int:
        return hash(self.form)

    def plus(self, other: Scalar) -> Scalar:
        if type(other) in (arb, acb):
            return self.enclosure() + other
        return _collect([*self.form, *_form(other)])

    def times(self, other: Scalar) -> Scalar:
        if type(other) in (arb, acb):
            return self.enclosure() * other
        if not isinstance(other, Formal):
            return Formal(tuple([(m, c * other) for m, c in self.form])) if other else ZERO
        if len(self.form) * len(other.form) > _MOST_PRODUCTS:
            return self.enclosure() * other.enclosure()
        _spend(2 * self.length * other.length)
        products = [_reduce((*m, *n), c * d) for m, c in self.form for n, d in other.form]
        return _collect([part for product in products for part in _form(product)])

    def reciprocal(self, math: Arithmetic) -> Scalar:
        self.sign(math)
        if len(self.form) == 1:
            monomial, coefficient = self.form[0]
            return _reduce(tuple((atom, -power) for atom, power in monomial), 1 / coefficient)
        if len(self.form) == 2 and all(_is_radical(a) and p == HALF for m, _ in self.form for a, p in m):
            conjugate = Formal((self.form[0], (self.form[1][0], -self.form[1][1])))
            if norm := self * conjugate:
                return conjugate * (1 / norm)
        return _atom("", self, -ONE)

    def sign(self, math: Arithmetic) -> int:
        return ball_sign(self.enclosure())

    def enclosure(self) -> Scalar:
        _spend(self.length)
        return _enclose(self.form)

    def tamed(self) -> Scalar:
        return self if self.length <= _LONGEST else self.enclosure()

    def __str__(self) -> str:
        return _text(self.form)


# The kinds of scalar that stand for one real number, and vary with nothing.
NUMBERS = (fmpq, arb, Formal)


def _length(form: _Form) -> int:
    return sum(1 + c.height_bits() // 64 + sum(_length(atom[1]) for atom, _ in m) for m, c in form)


def _form(x: Scalar) -> _Form:
    if type(x) is arb:
        raise Imprecise("an exact number has grown too long")
    return x.form if isinstance(x, Formal) else (((), fmpq(x)),)


def _totals(pairs: Iterable[tuple[Key, Scalar]]) -> list[tuple[Key, Scalar]]:
    """The sum for each key, in order. A dictionary would hash FLINT's rationals, which is slow."""
    totals: list[tuple[Key, Scalar]] = []
    for key, value in sorted(pairs, key=itemgetter(0)):
        totals.append((key, totals.pop()[1] + value if totals and totals[-1][0] == key else value))
    return totals


def _collect(parts: list[tuple[_Monomial, Scalar]]) -> Scalar:
    form = tuple([part for part in _totals(parts) if part[1]])
    return ZERO if not form else form[0][1] if len(form) == 1 and not form[0][0] else Formal(form)


def _is_radical(atom: tuple[str, Any]) -> bool:
    return not atom[0] and len(atom[1]) == 1 and not atom[1][0][0]


def _reduce(factors: _Monomial, coefficient: Scalar) -> Scalar:
    """A product, with whole powers of the numbers under its roots multiplied out."""
    powers = _totals(factors)
    rest: Scalar = ONE
    for place, (atom, power) in enumerate(powers):
        if not atom[0] and (power >= 1 or _is_radical(atom)):
            whole = int(power.floor())
            if abs(whole) > _LARGEST_EXPANDED_POWER:
                continue
            powers[place] = atom, power - whole
            base = _collect(list(atom[1]))
            for _ in range(abs(whole)):
                rest = rest * (base if whole > 0 else 1 / base)
    return _collect([(tuple([item for item in powers if item[1]]), coefficient)]) * rest


def _atom(function: str, argument: Scalar, power: Scalar = ONE) -> Scalar:
    return _reduce((((function, _form(argument)), power),), ONE)


PI = _atom("pi", ZERO)


def _factors(x: Scalar) -> list[tuple[Scalar, int]]:
    """A positive rational as powers of integers, which are primes unless factoring would be slow."""
    return [
        (fmpq(factor), side * int(count))
        for whole, side in ((x.p, 1), (x.q, -1))
        for factor, count in (whole.factor() if whole.bit_length() <= _MOST_FACTORED_BITS else [(whole, 1)])
    ]


def _positive_factors(x: Scalar) -> _Monomial | None:
    """The number as a product of powers of atoms that are surely positive, if it is one."""
    form = _form(x)
    monomial, coefficient = form[0]
    if len(form) > 1 or coefficient <= 0 or not all(a[0] in ("exp", "pi") or _is_radical(a) for a, _ in monomial):
        return None
    return (*monomial, *((("", _form(factor)), fmpq(count)) for factor, count in _factors(coefficient)))


def formal_power(base: Scalar, exponent: Scalar) -> Scalar:
    """A rational power of a positive number."""
    factors = _positive_factors(base)
    if factors is None:
        return _atom("", base, exponent)
    return _reduce(tuple((atom, power * exponent) for atom, power in factors), ONE)


def formal_function(function: str, x: Scalar) -> Scalar:
    """A smooth function at a point of its domain."""
    form = _form(x)
    if function == "exp":
        result: Scalar = ONE
        for monomial, coefficient in form:
            if len(monomial) == 1 and monomial[0][0][0] == "log" and monomial[0][1] == 1:
                result = result * formal_power(_collect(list(monomial[0][0][1])), coefficient)
            else:
                result = result * _atom("exp", _collect([(monomial, ONE)]), coefficient)
        return result
    if function == "log" and (factors := _positive_factors(x)) is not None:
        return sum((_log_of_atom(*atom) * power for atom, power in factors), ZERO)
    if function in ("sin", "cos") and len(form) == 1 and form[0][0] == PI.form[0][0] and is_integer(2 * form[0][1]):
        return fmpq((0, 1, 0, -1)[(int((2 * form[0][1]).p) + (function == "cos")) % 4])
    return _atom(function, x)


def _log_of_atom(function: str, argument: _Form) -> Scalar:
    inner = _collect(list(argument))
    return inner if function == "exp" else _atom("log", PI if function == "pi" else inner)


def _enclose(form: _Form) -> Scalar:
    total = arb(0)
    for monomial, coefficient in form:
        product = arb(coefficient)
        for (function, argument), power in monomial:
            inner = _enclose(argument)
            base = arb.pi() if function == "pi" else ball_function(function, inner) if function else inner
            product *= base if power == 1 else base ** arb(power)
        total += product
    return finite(total)


def _text(form: _Form) -> str:
    parts = []
    for monomial, coefficient in form:
        factors = [_factor_text(function, _text(argument), power) for (function, argument), power in monomial]
        if abs(coefficient.p) != 1 or not factors:
            factors.insert(0, str(abs(coefficient.p)))
        divisor = f"/{coefficient.q}" if coefficient.q != 1 else ""
        parts.append(("-" if coefficient < 0 else "") + "·".join(factors) + divisor)
    return " + ".join(parts).replace("+ -", "- ")


def _factor_text(function: str, argument: str, power: Scalar) -> str:
    if function == "pi":
        base = "π"
    elif function == "exp" and argument == "1":
        base = "e"
    else:
        base = argument if argument.isdigit() and not function else f"{function}({argument})"
    return base if power == 1 else f"√{base}" if power == HALF else f"{base}^({power})"
