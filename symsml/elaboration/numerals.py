"""Numbers in a row that may be no arithmetic: a split such as 60/20/20, shapes, 4k, and an equation's number."""

from itertools import pairwise

from symsml.elaboration.context import Context
from symsml.names.choices import Doubt
from symsml.syntax.tree import Bracket, Infix, Name, Numeral, Row, Script, Syntax, items, unwrapped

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
_PREFIXES = {"k": 1, "K": 1, "M": 2, "B": 3, "G": 3, "T": 4}  # the power of a thousand
_PREFIX = Doubt(
    "metric-prefix",
    "usual",
    ("the letter after a number is a factor", "it counts in powers of 1000", "it counts in powers of 1024"),
    r"write the number in full, or \cdot before a factor",
)
_LEAST_GAP = 2  # characters: `\;` or `~~`


def check_numerals(context: Context, node: Infix) -> None:
    """Raise the doubts about a product of operands."""
    signs = [sign.text for sign in node.signs]
    if signs[1:] and set(signs) == {"/"} and all(isinstance(operand, Numeral) for operand in node.operands):
        context.choices.unless(_SPLIT)
    if signs == [r"\cdot"]:
        _check_shapes(context, node.operands)


def _check_shapes(context: Context, parts: tuple[Syntax, ...]) -> None:
    """(n × d)(d × k)."""
    sizes = [items(unwrapped(part), r"\times") for part in parts]
    if all(len(left) == len(right) == 2 and left[1] == right[0] for left, right in pairwise(sizes)):
        context.choices.unless(_SHAPES)


def with_prefixes(context: Context, parts: tuple[Syntax, ...]) -> tuple[Syntax, ...]:
    """The factors of a row, with a number for the letter of 4k or 7B if that is a thousand or a billion."""
    letter = _prefix(parts)
    if letter is None or not _may_be_prefix(context, letter.text) or not (option := context.choices.choose(_PREFIX)):
        return parts
    size = (1000, 1024)[option - 1] ** _PREFIXES[letter.text]
    return parts[0], Numeral(str(size), span=letter.span)


def _prefix(parts: tuple[Syntax, ...]) -> Name | None:
    match parts:
        case Numeral(), Name(text) as letter if text in _PREFIXES:
            return letter
    return None


def _may_be_prefix(context: Context, text: str) -> bool:
    """Whether the letter only ever follows a number, and a large number or another prefix shows the scale."""
    nodes = context.scope.nodes
    prefixes = [letter.text for node in nodes if isinstance(node, Row) and (letter := _prefix(node.factors))]
    if prefixes.count(text) < sum(isinstance(node, Name) and node.text == text for node in nodes):
        return False
    numbers = [node for node in nodes if isinstance(node, Numeral)]
    has_power = any(isinstance(node, Script) and isinstance(node.base, Numeral) for node in nodes)
    return has_power or len(set(prefixes)) > 1 or any(float(number.text) >= 100 for number in numbers)


def without_label(context: Context, parts: tuple[Syntax, ...]) -> tuple[Syntax, ...]:
    """The factors of a row, without a whole number in round brackets that stands apart at the end of the claim."""
    *_, before, last = parts
    if not isinstance(last, Bracket):
        return parts
    _check_shapes(context, parts)
    is_number = last.opening == "(" and isinstance(last.content, Numeral) and last.content.text.isdigit()
    if is_number and before.names and last.span.start - before.span.end >= _LEAST_GAP:
        is_last = any(claim.parts[0].span.end == last.span.end for claim in context.scope.claims)
        if is_last and not context.choices.choose(_LABEL):
            return parts[:-1]
    return parts
