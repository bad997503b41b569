"""Numbers in a row that may be no arithmetic: 2e-3, a split such as 60/20/20, shapes, and an equation's number."""

from itertools import pairwise

from symsml.elaboration.context import Context
from symsml.names.choices import Doubt
from symsml.syntax.tree import Bracket, Infix, Numeral, Syntax, factors, is_name, items, unwrapped

_E_NOTATION = Doubt(
    "e-notation", "open", ("e is Euler's number", "e starts a power of ten"), r"write 2 \times 10^{-3} or 2e - 3"
)
_SPLIT = Doubt(
    "ratio-as-division", "open", ("the slashes divide", "the slashes list shares"), r"write \frac for a division"
)
_SHAPES = Doubt(
    "shapes-as-numbers", "usual", ("numbers are multiplied", "the products are shapes"), r"write \cdot for a product"
)
_LABEL = Doubt(
    "equation-number",
    "usual",
    ("the last bracket numbers the equation", "it is a factor"),
    r"write \cdot before a factor",
)
_LEAST_GAP = 2  # characters: `\;` or `~~`


def check_numerals(context: Context, node: Infix) -> None:
    """Raise the doubts about a sum or a product of operands."""
    signs = [sign.text for sign in node.signs]
    if "e" in node.names:
        for left, sign, right in zip(node.operands, node.signs, node.operands[1:], strict=False):
            if sign.text in "+-" and left.span.end == sign.span.start and sign.span.end == right.span.start:
                _check_exponent(context, [part for part in left.walk() if not part.children][-2:], factors(right)[0])
    if signs[1:] and set(signs) == {"/"} and all(isinstance(operand, Numeral) for operand in node.operands):
        context.choices.unless(_SPLIT)
    if signs == [r"\cdot"]:
        _check_shapes(context, node.operands)


def _check_exponent(context: Context, before: list[Syntax], digits: Syntax) -> None:
    is_mantissa = len(before) == 2 and isinstance(before[0], Numeral) and before[0].span.end == before[1].span.start
    if is_mantissa and is_name(before[1], "e") and isinstance(digits, Numeral):
        context.choices.unless(_E_NOTATION)


def _check_shapes(context: Context, parts: tuple[Syntax, ...]) -> None:
    """(n × d)(d × k)."""
    sizes = [items(unwrapped(part), r"\times") for part in parts]
    if all(len(left) == len(right) == 2 and left[1] == right[0] for left, right in pairwise(sizes)):
        context.choices.unless(_SHAPES)


def without_label(context: Context, parts: tuple[Syntax, ...]) -> tuple[Syntax, ...]:
    """The factors of a row, without a whole number in round brackets that stands apart at the end of the claim."""
    *_, before, last = parts
    if isinstance(last, Numeral):
        _check_exponent(context, list(parts[-3:-1]), last)
    if not isinstance(last, Bracket):
        return parts
    _check_shapes(context, parts)
    is_number = last.opening == "(" and isinstance(last.content, Numeral) and last.content.text.isdigit()
    if is_number and before.names and last.span.start - before.span.end >= _LEAST_GAP:
        is_last = any(claim.parts[0].span.end == last.span.end for claim in context.scope.claims)
        if is_last and not context.choices.choose(_LABEL):
            return parts[:-1]
    return parts
