"""Where missing brackets leave two readings that authors really use, neither is guessed."""

from itertools import pairwise

from symsml.elaboration.algebra.powers import transposes
from symsml.elaboration.calls import with_calls
from symsml.elaboration.context import Context
from symsml.elaboration.symbols import value_names
from symsml.errors import Ambiguous
from symsml.names.references import bare, reference
from symsml.syntax.tree import (
    Bracket,
    Command,
    Infix,
    Numeral,
    Operator,
    Row,
    Script,
    Sign,
    Syntax,
    factors,
    joined,
    row,
)
from symsml.syntax.vocabulary import FOLDS, OPTIMA
from symsml.terms import Term

_WIDE = FOLDS | OPTIMA | {"int", "lim", "partial", "nabla", "list"}


def _is_simple(node: Syntax) -> bool:
    if isinstance(node, Script) and isinstance(node.base, Numeral):
        return True
    return isinstance(node, Numeral) or bool(reference(node)) or (isinstance(node, Command) and node.name == "sqrt")


def _is_unbracketed(node: Syntax) -> bool:
    """Whether this is a function with no brackets around its argument."""
    return isinstance(node, Operator) and node.name not in _WIDE and not isinstance(node.body, Bracket)


def _is_fraction(node: Syntax) -> bool:
    return isinstance(node, Command) and node.name == "frac"


def check_argument(context: Context, node: Operator) -> None:
    """log 2πσ² is one logarithm; log p (1 - p) and cos x e^x may be products."""
    if not isinstance(node.body, Row):
        return
    parts = with_calls(context, node.body.factors)
    if len(parts) == 1 or (node.name in ("tr", "det") and not any(isinstance(part, Bracket) for part in parts)):
        return
    is_exponential = any((named := reference(part)) and named.base == "e" and named.power for part in parts[1:])
    leading_fraction = _is_fraction(parts[0]) and node.name != "log" and all(map(_is_simple, parts[1:]))
    if (is_exponential and node.name != "log") or not (all(map(_is_simple, parts)) or leading_fraction):
        raise Ambiguous(f"brackets would show where the argument of {node.name} ends")


def check_neighbours(parts: list[Syntax]) -> None:
    for left, right in pairwise(parts):
        if isinstance(left, Numeral) and _is_fraction(right) and all(isinstance(c, Numeral) for c in right.children):
            raise Ambiguous(r"a number before a numeric fraction may be a mixed number: write \cdot or +")
        if not left.has_operator:
            continue
        if _is_log_of_reciprocal(left) and isinstance(right, Operator) and right.name in ("exp", "sum", "prod", "int"):
            raise Ambiguous("brackets would show where the argument of log ends")
        if _averages_sum(left) and isinstance(right.base if isinstance(right, Script) else right, Bracket):
            raise Ambiguous("write E[...] with square brackets around all that is averaged")


def doubt_open_arguments(context: Context, parts: list[Syntax], terms: list[Term]) -> None:
    """In tr(A + B) C and log (1 + x)(1 + y), the argument may be meant to go on after its bracket."""
    for left, right, value in zip(parts, parts[1:], terms, strict=False):
        if not (isinstance(left, Operator) and isinstance(left.body, Bracket) and joined(left.body.content, "+", "-")):
            continue
        if left.name in ("tr", "det"):
            context.found.doubts.append(f"brackets would show where the argument of {left.name} ends")
        elif left.name == "log" and isinstance(right, Bracket) and right.opening == left.body.opening == "(":
            context.found.opaque |= value_names(value)


def _is_log_of_reciprocal(node: Syntax) -> bool:
    if not (isinstance(node, Operator) and node.name == "log" and _is_fraction(node.body)):
        return False
    return node.body.children[0] == Numeral("1", span=node.span)


def _averages_sum(node: Syntax) -> bool:
    if not (isinstance(node, Operator) and node.name == "E" and isinstance(node.body, Bracket)):
        return False
    content = node.body.content
    # Nobody squares the mean of X - E[X], which is zero.
    is_centred = "E" in content.names or any(isinstance(part, Operator) and part.name == "E" for part in content.walk())
    return joined(content, "+", "-") and (node.body.opening == "(" or is_centred)


def check_power(base: Syntax, sup: Syntax) -> None:
    """log(1 - p)^n, tr(A + B)^{-1} and E(X - μ)^2 may have the power inside."""
    if not (isinstance(base, Operator) and isinstance(base.body, Bracket)) or bare(base.body.content):
        return
    of_a_matrix = (
        (isinstance(sup, Command) and sup.name == "-") or transposes(sup) or joined(base.body.content, "+", "-")
    )
    if base.name == "log" or (base.name == "tr" and of_a_matrix) or _averages_sum(base):
        raise Ambiguous(f"brackets would show whether the power is inside {base.name} or outside")


def regrouped(context: Context, node: Infix) -> Infix:
    """The product with each denominator settled: τ/2π divides by 2π, and 1/n Σ x_i by n alone."""
    if not joined(node, "/"):
        return node
    operands, signs = [node.operands[0]], []
    for sign, operand in zip(node.signs, node.operands[1:], strict=True):
        parts = with_calls(context, factors(operand)) if sign.text == "/" else []
        last = factors(operands[-1])[-1]
        if parts and _is_unbracketed(last) and not isinstance(parts[0], Operator) and operand != last.children[-1]:
            raise Ambiguous("brackets would show whether the division is inside the function or outside")
        signs.append(sign)
        if parts[1:] and isinstance(parts[1], Operator) and parts[1].name in _WIDE:
            operands += [parts[0], row(parts[1:])]
            signs.append(Sign(r"\cdot", span=sign.span))
            continue
        touching = all(left.span.end == right.span.start for left, right in pairwise(parts))
        is_ratio = isinstance(last, Numeral) and bool(parts) and isinstance(parts[0], Numeral)
        if parts[1:] and (is_ratio or not touching or not all(map(_is_simple, parts))):
            raise Ambiguous(r"brackets or \frac would show where the denominator ends")
        operands.append(operand)
    return Infix(tuple(operands), tuple(signs), span=node.span)
