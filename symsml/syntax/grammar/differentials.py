"""Recognising a derivative in a quotient such as ∂²f / ∂x ∂y, and a differential within an integrand."""

from symsml.errors import Span
from symsml.syntax.tree import (
    Bracket,
    Command,
    Infix,
    Name,
    Numeral,
    Operator,
    Row,
    Script,
    Syntax,
    factors,
    is_name,
    row,
)


def derivative(top: Syntax, bottom: Syntax, span: Span) -> Operator | None:
    """The derivative that the quotient spells, if any. With nothing after the upper ∂, that ∂ stands as the body."""
    head, *rest = factors(top)
    letter, order = (head.base, head.sup) if isinstance(head, Script) and head.sub is None else (head, None)
    lower = factors(bottom)
    if not is_name(letter, "d", r"\partial") or len(lower) % 2:
        return None
    if not all(is_name(part, "d", r"\partial") for part in lower[::2]):
        return None
    by_logarithm = len(lower) == 2 and isinstance(lower[1], Operator) and lower[1].name == "log" and bool(rest)
    if is_name(letter, "d") and not by_logarithm and not all(map(_is_variable, lower[1::2])):
        return None
    body = Bracket("{", row(rest), "}", span=row(rest).span) if rest else letter
    return Operator("partial", None, order, body, lower[1::2], is_name(letter, "d"), span=span)


def with_one_variable(bottom: Syntax) -> Syntax:
    """A denominator such as ∂σ(z), with brackets around all that follows its one ∂."""
    first, *rest = factors(bottom)
    if not (is_name(first, r"\partial") and rest[1:]) or any(r"\partial" in part.names for part in rest):
        return bottom
    return row([first, Bracket("(", row(rest), ")", span=row(rest).span)])


def lacks_body(node: Syntax) -> bool:
    return isinstance(node, Operator) and node.name == "partial" and is_name(node.body, "d", r"\partial")


def without_differential(node: Syntax) -> tuple[Syntax, list[Syntax]]:
    """The integrand and its variable, if the differential ends a numerator or a group: `f \\frac{dx}{x}`, `{f dx}`."""
    if isinstance(node, Row) and is_name(node.factors[-2], "d") and _is_variable(node.factors[-1]):
        rest = node.factors[:-2]
        return row(rest) if rest else Numeral("1", span=node.span), [node.factors[-1]]
    if isinstance(node, Bracket) and node.opening == "{":
        inner = node.content
    elif isinstance(node, Command) and node.name in ("frac", "-"):
        inner = node.arguments[0]
    elif isinstance(node, Row):
        inner = node.factors[-1]
    elif isinstance(node, Infix) and node.signs[-1].text in (r"\cdot", r"\times"):
        inner = node.operands[-1]
    elif isinstance(node, Operator) and node.name != "int" and not isinstance(node.body, Bracket):
        inner = node.body
    else:
        return node, []
    changed, variables = without_differential(inner)
    return (node.map(lambda child: changed if child is inner else child) if variables else node), variables


def _is_variable(node: Syntax) -> bool:
    while isinstance(node, Script | Bracket):
        node = node.base if isinstance(node, Script) else node.content
    return isinstance(node, Name)
