"""The functions of the table other than exp and log: their exact values, symmetries and recurrences."""

from collections.abc import Callable
from fractions import Fraction
from math import floor

from symsml.algebra.entries import PI
from symsml.algebra.exponentials import exp, general_power, log
from symsml.algebra.factoring import primitive
from symsml.algebra.indicators import step
from symsml.algebra.poly import ANY_SIGN, NONNEGATIVE, POSITIVE, Atom, Kind, Poly, Undefined, fraction, from_monomial
from symsml.algebra.powers import absolute
from symsml.algebra.ring import Ring
from symsml.terms import FUNCTIONS

HALF = Fraction(1, 2)
_LONGEST_RECURRENCE, _LARGEST_FACTORIAL = 12, 120
_RECIPROCAL_GAMMA_OFFSET = 3
# sin²(tπ) for the t in [0, 1/2] at which it is rational.
_SQUARED_SINES = {Fraction(0): Fraction(0), Fraction(1, 6): Fraction(1, 4), Fraction(1, 4): HALF}
_SQUARED_SINES |= {HALF - turn: 1 - value for turn, value in _SQUARED_SINES.items()}


def apply(function: str, argument: Poly) -> Poly:
    rule = _RULES.get(function)
    result = rule(argument) if rule else None
    return _atom(function, argument) if result is None else result


def _atom(function: str, argument: Poly) -> Poly:
    ring, parity = argument.ring, FUNCTIONS[function].parity
    if parity < 0 and not argument:
        return argument
    if parity and primitive(argument)[0] < 0:
        return ring.atom(FUNCTION, (function,), (-argument,)) * parity
    return ring.atom(FUNCTION, (function,), (argument,))


def _sine_and_cosine(angle: Poly) -> tuple[Poly, Poly]:
    """By the addition formulas, down to single monomials."""
    ring = angle.ring
    sine, cosine = ring.zero, ring.one
    for monomial, c in angle.terms.items():
        unit, count = from_monomial(ring, monomial), fraction(c)
        turns = unit * count / ring.atom(PI)
        if turns.is_constant and (exact := _exact_sine(ring, count)) is not None:
            parts = [(exact, _exact_sine(ring, count + HALF) or ring.zero)]
        elif turns.is_integer:
            parts = [(ring.zero, general_power(-ring.one, turns))]
        elif monomial and count.denominator == 1 and abs(count) <= _LONGEST_RECURRENCE:
            unit = unit if count > 0 else -unit
            parts = [(_atom("sin", unit), _atom("cos", unit))] * abs(int(count))
        else:
            parts = [(_atom("sin", unit * count), _atom("cos", unit * count))]
        for s, k in parts:
            sine, cosine = sine * k + cosine * s, cosine * k - sine * s
    return sine, cosine


def _exact_sine(ring: Ring, turn: Fraction) -> Poly | None:
    squared = _SQUARED_SINES.get(min(turn % 1, 1 - turn % 1))
    return None if squared is None else ring.number(squared) ** HALF * (1 if turn % 2 < 1 else -1)


def _inverse_angle(squared_sine: Callable[[Poly], Poly]) -> Callable[[Poly], Poly | None]:
    def rule(argument: Poly) -> Poly | None:
        if not argument.names and not argument.indices and argument.is_surely(POSITIVE):
            for turn, value in _SQUARED_SINES.items():
                if squared_sine(argument) == argument.ring.number(value):
                    return argument.ring.atom(PI) * turn
        elif not argument.names and argument and (-argument).is_surely(POSITIVE):
            mirrored = rule(-argument)
            return None if mirrored is None else -mirrored
        return None

    return rule


def _can_step_down(argument: Poly) -> bool:
    """A recurrence lowers the constant part as far as the argument stays positive."""
    farthest = _LARGEST_FACTORIAL if argument.is_constant else _LONGEST_RECURRENCE
    return abs(argument.constant) <= farthest and (argument - 1).is_surely(POSITIVE)


def _gamma(argument: Poly) -> Poly | None:
    ring = argument.ring
    if argument.is_constant and argument.constant <= 0 and argument.constant.denominator == 1:
        raise Undefined("a side is never defined: it takes Γ at a pole")
    if _can_step_down(argument):
        return (argument - 1) * apply("gamma", argument - 1)
    return {ring.one: ring.one, ring.number(HALF): ring.atom(PI) ** HALF}.get(argument)


def _reciprocal_gamma(argument: Poly) -> Poly | None:
    if argument.is_surely(POSITIVE):
        return apply("gamma", argument) ** -1
    if argument.is_integer and not argument.sign & POSITIVE:
        return argument.ring.zero
    if -_LONGEST_RECURRENCE <= argument.constant < _RECIPROCAL_GAMMA_OFFSET:
        return argument * apply("rgamma", argument + 1)
    return None


def _polygamma(function: str, order: int) -> Callable[[Poly], Poly | None]:
    def rule(argument: Poly) -> Poly | None:
        if _can_step_down(argument):
            return apply(function, argument - 1) + (argument - 1) ** -order * (1 if order == 1 else -1)
        if order == 2 and argument.is_constant and argument.constant in (1, HALF):
            return argument.ring.atom(PI) ** 2 / (6 if argument.constant == 1 else 2)
        return None

    return rule


def _floor(argument: Poly) -> Poly:
    whole = floor(argument.constant)
    if argument.is_constant or argument.is_integer:
        return argument - argument.constant + whole
    return _atom("floor", argument - whole) + whole


_RULES: dict[str, Callable[[Poly], Poly | None]] = {
    "exp": exp,
    "log": log,
    "abs": absolute,
    "sign": lambda argument: step(argument) - step(-argument),
    "floor": _floor,
    "sin": lambda angle: _sine_and_cosine(angle)[0],
    "cos": lambda angle: _sine_and_cosine(angle)[1],
    "arcsin": _inverse_angle(lambda x: x * x),
    "arctan": _inverse_angle(lambda x: x * x / (x * x + 1)),
    "gamma": _gamma,
    "rgamma": _reciprocal_gamma,
    "digamma": _polygamma("digamma", 1),
    "trigamma": _polygamma("trigamma", 2),
}


def _sign(atom: Atom) -> int:
    (function,), (argument,) = atom.head.data, atom.operands
    row = FUNCTIONS[function]
    if row.sign != "any":
        return POSITIVE if row.sign == "positive" else NONNEGATIVE
    if row.keeps_sign:
        return argument.sign
    if function == "gamma" and argument.is_surely(POSITIVE):
        return POSITIVE
    return NONNEGATIVE if function in ("floor", "rgamma") and argument.is_surely(NONNEGATIVE) else ANY_SIGN


def _needs(atom: Atom) -> list[tuple[Poly, int]]:
    (function,), (argument,) = atom.head.data, atom.operands
    if function == "arcsin":
        return [(1 - argument, NONNEGATIVE), (1 + argument, NONNEGATIVE)]
    if function in ("gamma", "digamma", "trigamma"):
        return [(argument, POSITIVE)]
    # With any other domain, it is never known to be defined.
    return [(atom.ring.zero, POSITIVE)] if FUNCTIONS[function].domain else []


def _pythagoras(atom: Atom) -> tuple[int, Poly] | None:
    return (2, 1 - _atom("sin", atom.operands[0]) ** 2) if atom.head.data == ("cos",) else None


FUNCTION = Kind(
    "function",
    lambda ring, data, operands, private: apply(data[0], operands[0]),
    sign=_sign,
    reduction=_pythagoras,
    needs=_needs,
    integer=lambda atom: atom.head.data == ("floor",),
)
