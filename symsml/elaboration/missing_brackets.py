"""Where missing brackets leave two readings that authors really use, each is a reading of its own."""

from dataclasses import replace
from itertools import pairwise

from symsml.elaboration.algebra.powers import transposes
from symsml.elaboration.calls import with_calls
from symsml.elaboration.context import Context
from symsml.names.choices import Doubt, brackets
from symsml.names.references import bare, reference
from symsml.syntax.building import bracketed, fraction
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
    infix,
    joined,
    row,
)
from symsml.syntax.vocabulary import FOLDS, OPTIMA

_WIDE = FOLDS | OPTIMA | {"int", "lim", "partial", "nabla", "list"}
_ENDS = ("the function's argument ends early", "the function takes in the factors after it")
_ARGUMENT = brackets("argument-reach", "open", *_ENDS)
_CLOSED_ARGUMENT = brackets("argument-reach", "usual", *_ENDS)
_WHOLE_ARGUMENT = brackets("argument-reach", "usual", *reversed(_ENDS))
_POWERS = ("the power is outside the function", "the power is inside the function")
_POWER = brackets("power-place", "open", *_POWERS)
_POWER_OUTSIDE = brackets("power-place", "usual", *_POWERS)
_POWER_INSIDE = brackets("power-place", "usual", *reversed(_POWERS))
_DIVISION = brackets(
    "division-place", "open", "the division is outside the function", "the division is inside the function"
)
_DENOMINATORS = ("the denominator takes in the next factor", "the denominator ends before the next factor")
_DENOMINATOR = brackets("denominator-reach", "open", *_DENOMINATORS)
_TIGHT_DENOMINATOR = brackets("denominator-reach", "usual", *_DENOMINATORS)
_MIXED_NUMBER = Doubt(
    "mixed-number", "open", ("the number multiplies the fraction", "it is a mixed number"), r"write \cdot or +"
)


def _is_simple(node: Syntax) -> bool:
    if isinstance(node, Script) and isinstance(node.base, Numeral):
        return True
    return isinstance(node, Numeral) or bool(reference(node)) or (isinstance(node, Command) and node.name == "sqrt")


def _is_unbracketed(node: Syntax) -> bool:
    """Whether this is a function with no brackets around its argument."""
    return isinstance(node, Operator) and node.name not in _WIDE and not isinstance(node.body, Bracket)


def _is_fraction(node: Syntax) -> bool:
    return isinstance(node, Command) and node.name == "frac"


def with_argument(context: Context, node: Operator) -> Syntax:
    """A function with the end of its argument settled. log 2πσ² is one logarithm; log p (1 - p) may be a product."""
    if not isinstance(node.body, Row):
        return node
    parts = with_calls(context, node.body.factors)
    is_of_matrices = node.name in ("tr", "det") and not any(isinstance(part, Bracket) for part in parts)
    if parts[1:] and (is_of_matrices or (node.name == "log" and all(map(_is_simple, parts)))):
        is_cut = context.choices.choose(_WHOLE_ARGUMENT)
        return row([replace(node, body=bracketed(parts[0])), *parts[1:]]) if is_cut else node
    for place, part in enumerate(parts[1:], 1):
        is_exponential = (named := reference(part)) and named.base == "e" and named.power and node.name != "log"
        follows_simple = _is_simple(parts[place - 1]) or (place == 1 and _is_fraction(parts[0]) and node.name != "log")
        is_joint = is_exponential or not (follows_simple and _is_simple(part))
        if (isinstance(part, Operator) and part.name == "partial") or (
            is_joint and not context.choices.choose(_ARGUMENT, (node, place))
        ):
            return row([replace(node, body=bracketed(row(parts[:place]))), *parts[place:]])
    return node


def with_neighbours(context: Context, parts: list[Syntax]) -> list[Syntax]:
    """The factors of a row, where a function may take in those after its bracket, and 2½ may be a sum."""
    for place, (left, right) in enumerate(pairwise(parts)):
        if not (left.has_operator or isinstance(right, Command)):
            continue
        is_mixed = (
            isinstance(left, Numeral)
            and _is_fraction(right)
            and all(isinstance(part, Numeral) for part in right.children)
        )
        if is_mixed and context.choices.choose(_MIXED_NUMBER):
            return with_neighbours(context, [*parts[:place], bracketed(infix("+", left, right)), *parts[place + 2 :]])
        function = left.base if isinstance(left, Script) else left
        if isinstance(function, Operator) and _goes_on(context, function, left, right):
            first = replace(left, base=function.body) if isinstance(left, Script) else function.body
            ends = (n for n in range(place + 2, len(parts)) if isinstance(factors(parts[n])[0], Operator))
            end = next(ends, len(parts))
            grown = replace(function, body=bracketed(row([first, *parts[place + 1 : end]]), "[", "]"))
            return with_neighbours(context, [*parts[:place], grown, *parts[end:]])
    return parts


def _goes_on(context: Context, function: Operator, left: Syntax, right: Syntax) -> bool:
    """Whether the argument of the function in `left` takes in `right`, as it may in tr(A + B) C."""
    body, choose = function.body, context.choices.choose
    is_bracket = isinstance(right.base if isinstance(right, Script) else right, Bracket)
    if function.name == "log" and _is_fraction(body) and body.children[0] == Numeral("1", span=body.span):
        is_large = isinstance(right, Operator) and right.name in ("exp", "sum", "prod", "int")
        return is_large and bool(choose(_ARGUMENT, left))
    if not isinstance(body, Bracket) or (left is function and not joined(body.content, "+", "-")):
        return False
    if function.name == "E":
        # Outside the mean, the second factor of E(X - μ)(Y - ν) would be left random.
        is_twin = isinstance(right, Script) and right.base == body
        return (
            is_bracket and (_averages_sum(function) or is_twin) and (left is function or transposes(left.children[-1]))
        )
    if function.name == "log" and body.opening == "(" and not isinstance(right, Operator):
        return (is_bracket or left is not function) and bool(choose(_CLOSED_ARGUMENT, left))
    return function.name in ("tr", "det") and not isinstance(right, Operator) and bool(choose(_CLOSED_ARGUMENT, left))


def _averages_sum(node: Operator) -> bool:
    """Whether it is E(X - μ) in round brackets, or the mean of X - E[X], which is zero."""
    content = node.body.children[0]
    is_centred = "E" in content.names or any(isinstance(part, Operator) and part.name == "E" for part in content.walk())
    return joined(content, "+", "-") and (getattr(node.body, "opening", "") == "(" or is_centred)


def with_power(context: Context, node: Script) -> Syntax:
    """log(1 - p)^n, tr(A + B)^{-1} and E(X - μ)^2, with the power inside or outside."""
    base, sup = node.base, node.sup
    if not (isinstance(base, Operator) and isinstance(base.body, Bracket)) or sup is None:
        return node
    of_a_sum = joined(base.body.content, "+", "-")
    if base.name == "log":
        doubt = _POWER_OUTSIDE if bare(base.body.content) else _POWER_INSIDE if of_a_sum and sup.names else _POWER
    elif bare(base.body.content):
        return node
    elif base.name == "tr" and (of_a_sum or transposes(sup) or (isinstance(sup, Command) and sup.name == "-")):
        doubt = _POWER
    elif base.name == "E" and not of_a_sum and isinstance(base.body.content, Row) and base.body.opening == "(":
        doubt = _POWER_OUTSIDE
    elif base.name == "E" and of_a_sum and not transposes(sup) and not _brackets_its_powers(context):
        doubt = _POWER_INSIDE if _averages_sum(base) else _POWER if joined(base.body.content, "-") else _POWER_OUTSIDE
    elif base.name == "E" and _averages_sum(base) and not transposes(sup):
        # Brackets elsewhere make the power outside the usual reading, but E(X - c)^2 = E[(X - c)^2] may only add them.
        doubt = _POWER_OUTSIDE
    else:
        return node
    if bool(context.choices.choose(doubt, node)) == (doubt is _POWER_INSIDE):
        return node
    return replace(base, body=bracketed(replace(node, base=bracketed(base.body.content)), "[", "]"))


def _brackets_its_powers(context: Context) -> bool:
    """Whether a claim has a mean such as E[(X - Y)^2], which shows that E[X - Y]^2 is meant otherwise."""
    means = [n for c in context.scope.claims for n in c.parts[0].walk() if isinstance(n, Operator) and n.name == "E"]
    bodies = [
        use.argument for clause in context.scope.claims for use in clause.survey.uses if use.reference.base == "E"
    ]
    contents = [body.content for body in (*bodies, *[mean.body for mean in means]) if isinstance(body, Bracket)]
    return any(isinstance(each, Script) and isinstance(each.base, Bracket) for each in contents)


def regrouped(context: Context, node: Infix) -> Syntax:
    """The product with each denominator settled: τ/2π divides by 2π, and 1/n Σ x_i by n alone."""
    *before, last = factors(node.operands[0])
    is_dotted = not node.signs[1:] and joined(node, r"\cdot", r"\times") and _is_simple(node.operands[1])
    is_open = is_dotted and _is_unbracketed(last)
    if (
        is_open
        and isinstance(last, Operator)
        and last.name in ("log", "tr")
        and context.choices.choose(_CLOSED_ARGUMENT)
    ):
        return row([*before, replace(last, body=bracketed(replace(node, operands=(last.body, node.operands[1]))))])
    if not joined(node, "/"):
        return node
    operands, signs = [node.operands[0]], []
    for sign, operand in zip(node.signs, node.operands[1:], strict=True):
        parts = with_calls(context, factors(operand)) if sign.text == "/" else []
        *before, last = factors(operands[-1])
        end = _denominator_end(context, last, parts)
        is_ratio_of_values = not parts or isinstance(parts[0], Operator) or (operand,) == last.children[-1:]
        if _is_unbracketed(last) and not is_ratio_of_values and context.choices.choose(_DIVISION, node):
            assert isinstance(last, Operator)
            operands[-1] = row([*before, replace(last, body=bracketed(fraction(last.body, row(parts[:end]))))])
        else:
            operands.append(row(parts[:end]) if parts[end:] else operand)
            signs.append(sign)
        if parts[end:]:
            operands.append(row(parts[end:]))
            signs.append(Sign(r"\cdot", span=sign.span))
    return Infix(tuple(operands), tuple(signs), span=node.span) if signs else operands[0]


def _denominator_end(context: Context, last: Syntax, parts: list[Syntax]) -> int:
    """How many of the factors after a slash are under it. `last` is the factor before the slash."""
    if not parts[1:]:
        return len(parts)
    is_touching = all(left.span.end == right.span.start for left, right in pairwise(parts))
    is_ratio = isinstance(last, Numeral) and isinstance(parts[0], Numeral)
    if is_touching and not is_ratio and all(map(_is_simple, parts)):
        return 1 if context.choices.choose(_TIGHT_DENOMINATOR) else len(parts)
    for place, part in enumerate(parts[1:], 1):
        if isinstance(part, Operator) and part.name in _WIDE and place == 1:
            return place
        if context.choices.choose(_DENOMINATOR, tuple(parts[: place + 1])):
            return place
    return len(parts)
