"""Other things that an author may have meant by a step that fails. One that holds makes it conditional."""

import re
from collections.abc import Iterator
from contextlib import suppress

from symsml.documents.forms import Form
from symsml.documents.loosening import exact_forms, is_loose
from symsml.documents.nodes import operators, parsed, signed_terms
from symsml.documents.questions import Question
from symsml.documents.solving import DECIMAL
from symsml.documents.symbols import names_in
from symsml.errors import ReadError, Undecided
from symsml.syntax.tree import factors

_LEIBNIZ = r"\\frac\{ ?(\\partial|\\mathrm\{d|d)"
_PLAIN_LOG = r"\\log(?![A-Za-z]| ?_)"
_ANGLE = r"(\\(?:sin|cos|tan)(?:\^2)?) ?(?:\((\d+)\)|(\d+))"
_POWER_OF_BASE = r"\\log\W*(\\left\()?(2|10)\b|(2|10)\^\{? ?-?\\log"
_AVERAGED = r"(?:E|[Vv]ar)(?:[}\[( ]|\\left)+([A-Zxyz])(?![A-Za-z_])"
_COLUMN_OF_TWO = r"\\begin\{pmatrix\}([^&\\]+)\\\\([^&\\]+)\\end\{pmatrix\}"
_MOST_DECIMALS = 12


def other_readings(question: Question) -> Iterator[tuple[Form, str]]:
    """Each form, with the condition under which the step means it."""
    left, relation, right, claim = question.left, question.relation, question.right, question.claim
    if relation == "=" and re.match(_LEIBNIZ, left) and re.search(r"\\top|\^\S*T|\\mathbf|\\boldsymbol", claim):
        turned = Form(rf"{left} = \left({right}\right)^\top")
        yield turned, "derivatives are laid out the other way, as their transposes"
    if widened := with_longer_sum(left):
        yield Form(f"{widened} {relation} {right}"), "the sum covers the terms after it"
    if r"\mu" in names_in(claim) and (averaged := re.search(_AVERAGED, claim)):
        yield Form(claim, given=(rf"\mu := \mathbb{{E}}[{averaged[1]}]",)), rf"\mu is the mean of {averaged[1]}"
    if re.search(_COLUMN_OF_TWO, claim):
        yield Form(re.sub(_COLUMN_OF_TWO, r"\\binom{\1}{\2}", claim)), "a column of two is a binomial coefficient"
    rounded = rf"{left} \approx {right}" if DECIMAL.search(right) and relation == "=" else claim
    # Only a number or a power of the base can show the base.
    if re.search(_PLAIN_LOG, claim) and (not names_in(claim) or re.search(_POWER_OF_BASE, claim)):
        for base in (2, 10):
            yield Form(re.sub(_PLAIN_LOG, rf"\\log_{{{base}}} ", rounded)), f"the base of the logarithm is {base}"
    if re.search(_ANGLE, claim):
        yield Form(re.sub(_ANGLE, r"\1(\\frac{\2\3 \\pi}{180})", rounded)), "angles are in degrees"
    if re.match(r"\\arc(sin|cos|tan)", left):
        yield Form(rf"\frac{{180}}{{\pi}} \cdot {rounded}"), "angles are in degrees"
    if relation == r"\propto" or is_loose(claim):
        with suppress(Undecided, ReadError):
            for form in exact_forms(left, relation, right, question.sides[0], of_parameters=not question.is_likelihood):
                yield form, f"the sides are functions of {', '.join(form.varying)}"
    if relation in ("=", r"\approx") and not names_in(claim):
        gap = rf"\left| {left} - \left({right}\right) \right|"
        if bound := _rounding_error(left, right):
            yield Form(rf"{gap} \le {bound}"), "the decimals before it were rounded"
        if decimal := DECIMAL.fullmatch(right):
            yield Form(rounded), "the result is rounded to one digit"
            unit = f"10^{{-{len(decimal[1])}}}"
            yield Form(rf"0 \le {left} - {right} < {unit}"), "the result is cut off, and not rounded"
        if re.fullmatch(r"-?\d\d+", right):
            yield Form(f"{gap} < 1"), "the result is rounded to a whole number"


def with_longer_sum(side: str) -> str:
    """The side with brackets from the body of its only sum to its end, if terms follow that sum."""
    for tree in parsed([side]):
        sums = list(operators(tree, "sum"))
        if len(sums) == 1 and any(factors(term)[-1] is sums[0] for _, term in signed_terms(tree)[:-1]):
            start = sums[0].body.span.start
            return rf"{side[:start]} \left({side[start:]}\right)"
    return ""


def _rounding_error(left: str, right: str) -> str:
    """How far the sides may differ, to first order, if the left one's decimals have no fewer places than the result."""
    results = list(DECIMAL.finditer(right))
    places = max([2, *(len(result[1]) for result in results)])
    operands = [decimal for decimal in DECIMAL.finditer(left) if len(decimal[1]) >= places]
    if not results or not 0 < len(operands) <= _MOST_DECIMALS:
        return ""
    moved = (f"{left[: each.end()]}5{left[each.end() :]}" for each in operands)
    return " + ".join([*(rf"\left| {side} - \left({left}\right) \right|" for side in moved), f"0.{'0' * places}5"])
