"""Other things that an author may have meant by a step that fails. One that holds makes the step conditional."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from symsml.instances import Counterexample, Real
from symsml.names.occurrences import DERIVATIVES, free_letters, is_transpose, operators, signed_terms, symbols_in
from symsml.names.rewriting import rewritten
from symsml.names.spelling import is_bold, is_capital
from symsml.proofreading.obligations import Obligation
from symsml.syntax.building import (
    applied,
    bracketed,
    listed,
    name,
    numeral,
    power,
)
from symsml.syntax.tree import Bracket, Command, Numeral, Operator, Script, Syntax, Table, is_plain_log, unwrapped
from symsml.syntax.vocabulary import MOMENTS

_ROUGH = Fraction(1, 20)  # how far apart two numbers may be and still be called approximately equal


class OtherReading(NamedTuple):
    condition: str
    claim: Syntax
    given: tuple[Syntax, ...] = ()


def other_readings(obligation: Obligation) -> Iterator[OtherReading]:
    claim, left, right = obligation.claim, obligation.left, obligation.right
    is_numeric = not free_letters(claim)
    if obligation.is_equation and isinstance(left, Operator) and left.name in DERIVATIVES and _has_arrays(claim):
        turned = listed("=", [left, power(bracketed(right), name(r"\top"))])
        yield OtherReading("derivatives are laid out the other way, as their transposes", turned)
    averaged = [each for mean in operators(claim, *MOMENTS) for each in symbols_in(mean.body) if not each.children]
    if r"\mu" in claim.names and (variable := next((each for each in averaged if each != name(r"\mu")), None)):
        mean = listed(":=", [name(r"\mu"), applied("E", variable)])
        yield OtherReading(rf"\mu is the mean of {min(variable.names)}", claim, (mean,))
    if (binomials := rewritten(claim, _as_binomial)) is not claim:
        yield OtherReading("a column of two is a binomial coefficient", binomials)
    # Only a number or a power of the base can show the base.
    for base in (2, 10):
        if (is_numeric or numeral(base) in set(claim.walk())) and (
            changed := rewritten(claim, _to_base(base))
        ) is not claim:
            yield OtherReading(f"the base of the logarithm is {base}", changed)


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
    operands = [each for each in _decimals(obligation.left) if _places(each) >= max(2, places)]
    inputs = sum(
        Fraction(1, 2 * 10 ** _places(each)) * max(1, abs(left) / (Fraction(each.text) or 1)) for each in operands
    )
    is_one_number = isinstance(signed_terms(obligation.right)[0][1], Numeral) and not signed_terms(obligation.right)[1:]
    unit = Fraction(1, 10**places)
    if obligation.sign == r"\approx" and gap <= max(_ROUGH * abs(left), unit):
        return "the approximation is rough"
    if results and operands and gap <= inputs + unit / 2:
        return "the decimals before it were rounded"
    if is_one_number and places and gap <= unit / 2:
        return "the result is rounded to one digit"
    if is_one_number and places and 0 <= abs(left) - abs(right) < unit and left * right >= 0:
        return "the result is cut off, and not rounded"
    if is_one_number and not places and abs(right) >= 10 and gap < 1:
        return "the result is rounded to a whole number"
    if (
        results
        and not is_one_number
        and gap
        <= sum(
            Fraction(1, 2 * 10 ** _places(each)) * max(1, abs(right) / (Fraction(each.text) or 1))
            for each in results
            if len(each.text.strip("0.")) > 1
        )
    ):
        return "the decimals in the result are rounded"
    return "the result is in per cent" if is_one_number and abs(100 * left - right) <= unit / 2 else ""


def may_be_rounded(obligation: Obligation) -> bool:
    """Whether `=` stands before a decimal of two or more digits. A rougher result may be a lost zero."""
    decimals = _decimals(obligation.right)
    return obligation.sign == "=" and any(len(each.text.lstrip("0.").replace(".", "")) > 1 for each in decimals)


def _decimals(side: Syntax) -> list[Numeral]:
    return [node for node in side.walk() if isinstance(node, Numeral) and "." in node.text]


def _places(decimal: Numeral) -> int:
    return len(decimal.text.partition(".")[2])


def _has_arrays(claim: Syntax) -> bool:
    is_transposed = any(isinstance(node, Script) and is_transpose(node.sup) for node in claim.walk())
    return is_transposed or any(is_bold(text) or is_capital(text) for text in claim.names)


def _as_binomial(node: Syntax) -> Syntax:
    table = unwrapped(node) if isinstance(node, Bracket) else node
    is_column = isinstance(table, Table) and table.kind == "matrix" and list(map(len, table.rows)) == [1, 1]
    return Command("binom", table.children, span=node.span) if is_column else node


def _to_base(base: int) -> Callable[[Syntax], Syntax]:
    def rule(node: Syntax) -> Syntax:
        return replace(node, sub=numeral(base)) if is_plain_log(node) else node

    return rule
