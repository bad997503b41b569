"""The ways in which rounding may explain why two numbers differ."""

from dataclasses import replace
from fractions import Fraction

from symsml.instances import Counterexample, Real
from symsml.names.occurrences import signed_terms
from symsml.proofreading.obligations import Obligation
from symsml.syntax.building import numeral
from symsml.syntax.tree import Numeral, Syntax

_ROUGH = Fraction(1, 20)  # how far apart two numbers may be and still be called approximately equal


def rounding(obligation: Obligation, failure: Counterexample) -> str:
    """How the two numbers of a step with no symbols may have been rounded, if that explains their difference."""
    if isinstance(failure.left, tuple) and isinstance(failure.right, tuple):
        pairs = zip(failure.left, failure.right, strict=False)
        reasons = [rounding(obligation, replace(failure, left=a, right=b)) for a, b in pairs if a != b]
        return reasons[0] if reasons and all(reasons) else ""
    if obligation.sign not in ("=", r"\approx") or not all(
        isinstance(v, Fraction | Real) for v in (failure.left, failure.right)
    ):
        return ""
    left, right = (
        Fraction(value.digits) if isinstance(value, Real) else value for value in (failure.left, failure.right)
    )
    gap, results = abs(left - right), _decimals(obligation.right)
    places = max(map(_places, results), default=0)
    # With three digits or more, an operand may be rounded whatever the result looks like.
    operands = [
        each
        for each in _decimals(obligation.left)
        if _places(each) >= 2 and (_places(each) >= places or len(each.text.lstrip("0.").replace(".", "")) >= 3)
    ]
    is_long = any(len(each.text.lstrip("0.").replace(".", "")) >= 3 for each in operands)
    is_one_number = isinstance(signed_terms(obligation.right)[0][1], Numeral) and not signed_terms(obligation.right)[1:]
    unit = Fraction(1, 10**places)
    if obligation.sign == r"\approx" and gap <= max(_ROUGH * abs(left), unit):
        return "the approximation is rough"
    if (results or is_long) and operands and gap <= _rounding_error(operands, left) + (unit / 2 if results else 0):
        return "the decimals before it were rounded"
    if is_one_number and places and gap <= unit / 2:
        return "the result is rounded to one digit"
    if is_one_number and places and 0 <= abs(left) - abs(right) < unit and left * right >= 0:
        return "the result is cut off, and not rounded"
    if is_one_number and not places and abs(right) >= 10 and gap < 1:
        return "the result is rounded to a whole number"
    long_results = [each for each in results if len(each.text.strip("0.")) > 1]
    if results and not is_one_number and gap <= _rounding_error(long_results, right):
        return "the decimals in the result are rounded"
    if is_one_number and numeral(100) in obligation.left.walk() and abs(left - 100 * right) <= 50 * unit:
        return "the factor 100 only turns it into per cent"
    return "the result is in per cent" if is_one_number and abs(100 * left - right) <= unit / 2 else ""


def may_be_rounded(obligation: Obligation) -> bool:
    """Whether `=` stands before a decimal of two or more digits. A rougher result may be a lost zero."""
    decimals = _decimals(obligation.right)
    return obligation.sign == "=" and any(len(each.text.lstrip("0.").replace(".", "")) > 1 for each in decimals)


def _decimals(side: Syntax) -> list[Numeral]:
    return [node for node in side.walk() if isinstance(node, Numeral) and "." in node.text]


def _places(decimal: Numeral) -> int:
    return len(decimal.text.partition(".")[2])


def _rounding_error(decimals: list[Numeral], value: Fraction) -> Fraction:
    """How far a value may be off if each of the decimals from which it is worked out is off by half a unit."""
    errors = (
        Fraction(1, 2 * 10 ** _places(each)) * max(Fraction(1), abs(value) / (Fraction(each.text) or 1))
        for each in decimals
    )
    return sum(errors, Fraction(0))
