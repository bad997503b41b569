"""Recognising a derivative in a quotient such as ∂²f / ∂x ∂y."""

from symsml.errors import Span
from symsml.syntax.tree import Bracket, Name, Operator, Script, Syntax, factors, is_name, row


def derivative(top: Syntax, bottom: Syntax, span: Span) -> Operator | None:
    """The derivative that the quotient spells, if any. With nothing after the upper ∂, that ∂ stands as the body."""
    head, *rest = factors(top)
    letter, order = (head.base, head.sup) if isinstance(head, Script) and head.sub is None else (head, None)
    lower = factors(bottom)
    if not is_name(letter, "d", r"\partial") or len(lower) % 2:
        return None
    if not all(is_name(part, "d", r"\partial") for part in lower[::2]):
        return None
    if is_name(letter, "d") and not all(map(_is_variable, lower[1::2])):
        return None
    body = Bracket("{", row(rest), "}", span=row(rest).span) if rest else letter
    return Operator("partial", None, order, body, lower[1::2], is_name(letter, "d"), span=span)


def lacks_body(node: Syntax) -> bool:
    return isinstance(node, Operator) and node.name == "partial" and is_name(node.body, "d", r"\partial")


def _is_variable(node: Syntax) -> bool:
    while isinstance(node, Script | Bracket):
        node = node.base if isinstance(node, Script) else node.content
    return isinstance(node, Name)
