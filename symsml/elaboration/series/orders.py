"""Chains with O, o or the ≈ of an expansion, as `Asymptotic` statements."""

from dataclasses import replace
from itertools import pairwise
from typing import Literal, NamedTuple

from symsml.elaboration.context import GUESS, Context
from symsml.elaboration.series.small_variables import limit_of_expansion, limit_of_remainders
from symsml.errors import Ambiguous, Code, Undecided
from symsml.names.shorthands.approaches import GROWTH_SIGNS, ORDER_SIGNS, SOFT_SIGNS, Tendency
from symsml.names.shorthands.increments import DELTA, incremented
from symsml.syntax.tree import Bracket, Command, Infix, Name, Numeral, Syntax, factors, joined, names_in, row
from symsml.terms import INFINITY, ZERO, Call, Compare, Number, Statement, Symbol
from symsml.terms.abbreviations import zeros
from symsml.terms.build import conjunction, mul
from symsml.terms.latex import latex
from symsml.terms.orders import (
    Approach,
    Asymptotic,
    Remainder,
    derivative_order,
    differentiated_calls,
    summands,
    unknowns,
)

_RELATIONS: dict[str, Literal["=", "≈", "≤", "≥"]] = {"=": "=", r"\in": "=", r"\approx": "≈", r"\le": "≤", r"\ge": "≥"}
# Nobody means one particular function by these letters when expanding them by their own derivatives.
_ANY_FUNCTION = (*"fghuFGLJVE", r"\ell", r"\mathcal{L}")


class _Side(NamedTuple):
    exact: Syntax
    remainders: tuple[Remainder, ...]


def asymptotic_chain(context: Context, node: Infix) -> Statement | None:
    """The links of the chain, or None if it has no remainder and no ≈ that states an expansion."""
    if not all(sign.text in _RELATIONS for sign in node.signs) or context.bound:
        return None
    if not any(claim.detail is node for claim in context.scope.claims):
        return None
    if any(not context.scope.is_known(name) for name in node.names & SOFT_SIGNS):
        raise Undecided("an order that hides logarithms is not supported")
    if (growth := _growth(context, node)) is not None:
        return growth
    sides = [_split(context, operand) for operand in node.operands]
    if not any(side.remainders for side in sides) and not joined(node, r"\approx"):
        return None
    terms = context.alike([side.exact for side in sides], GUESS)
    stated = tuple(_approach(context, each) for each in context.tendencies if each.subject)
    degree = next((each.degree for each in context.tendencies if each.degree), None)
    links: list[Statement] = []
    for sign, (left, right), (before, after) in zip(node.signs, pairwise(terms), pairwise(sides), strict=True):
        relation = _RELATIONS[sign.text]
        if before.remainders or after.remainders:
            if not after.remainders:
                left, right, before, after = right, left, after, before
                relation = "≤" if relation == "≥" else "≥" if relation == "≤" else relation
            exact = "=" if relation == "≈" else relation
            link = Asymptotic(exact, left, right, before.remainders, after.remainders, stated)
            links.append(_settled(context, link if stated else limit_of_remainders(context, link)))
        elif relation == "≈" and (expansion := _expansion(Asymptotic("≈", left, right, (), (), stated, degree))):
            links.append(_settled(context, expansion))
        elif sign.text == r"\in" or (relation == "≈" and stated):
            raise Undecided("this ≈ or ∈ does not state an expansion in the variable that has a limit")
        else:
            links.append(Compare(relation, left, right))
    return conjunction(links) if any(isinstance(link, Asymptotic) for link in links) else None


def _growth(context: Context, node: Infix) -> Statement | None:
    """f = Ω(g) says that g = O(f), and f = Θ(g) that also f = O(g)."""
    match factors(node.operands[-1]):
        case (Name(sign), Bracket("(", content)) if sign in GROWTH_SIGNS and not context.scope.is_known(sign):
            if sign in context.scope.values or (content.names.isdisjoint("nNmkdT") and not context.tendencies):
                return None
            if len(node.operands) != 2 or not joined(node, "=", r"\in"):
                raise Undecided(f"{sign}(...) is supported only as the right side of one equation")
            value, gauge = context.value(node.operands[0]), context.value(content)
            stated = tuple(_approach(context, each) for each in context.tendencies if each.subject)
            upper = Asymptotic("=", value, zeros(value.shape), (), (Remainder(gauge),), stated)
            upper = _settled(context, upper if stated else limit_of_remainders(context, upper))
            lower = replace(upper, left=gauge, right=zeros(gauge.shape), allowed=(Remainder(value),))
            return lower if sign == r"\Omega" else conjunction([upper, lower])
    return None


def _split(context: Context, side: Syntax) -> _Side:
    """The side without the remainders that are added to it, and those."""
    is_sum = isinstance(side, Infix) and joined(side, "+", "-")
    parts = side.operands if isinstance(side, Infix) and is_sum else (side,)
    found = [_remainder(context, part) for part in parts]
    if not any(found):
        return _Side(side, ())
    remainders = tuple(filter(None, found))
    if all(found) or not isinstance(side, Infix):
        return _Side(Numeral("0", span=side.span), remainders)
    kept = [(side.signs[place - 1], part) for place, part in enumerate(parts) if not found[place]]
    sign, first = kept[0]
    if found[0] and sign.text == "-":
        first = Command("-", (first,), span=first.span)
    operands, signs = (first, *[part for _, part in kept[1:]]), tuple(sign for sign, _ in kept[1:])
    return _Side(Infix(operands, signs, span=side.span) if signs else first, remainders)


def _remainder(context: Context, node: Syntax) -> Remainder | None:
    match factors(node):
        case (*before, Name(letter), Bracket("(" | "[", content)) if letter in ORDER_SIGNS:
            if context.scope.is_known(letter) or letter in context.scope.values:
                return None
            scale = [context.value(row(before))] if before else []
            return Remainder(mul(*scale, context.value(content)), is_little="o" in letter)
    return None


def _approach(context: Context, tendency: Tendency) -> Approach:
    assert tendency.subject is not None
    variable = context.value(tendency.subject)
    point = ZERO if tendency.point is None else context.value(tendency.point)
    if (
        not isinstance(variable, Symbol)
        or variable.name in point.free
        or (point != INFINITY and INFINITY in point.walk())
    ):
        raise Undecided(r"a limit needs a symbol that is not defined, and a point or \infty, as in h \to 0")
    if point != ZERO and point.shape != variable.shape:
        raise Undecided(f"{latex(variable)} and the point that it tends to have different shapes")
    return Approach(variable, point, 0 if point == INFINITY else tendency.side)


def _expansion(link: Asymptotic) -> Asymptotic | None:
    """None if the ≈ may state a rounding."""
    if link.approaches:
        return link if any(each.variable.name in link.left.free | link.right.free for each in link.approaches) else None
    has_decimals = any(isinstance(part, Number) and part.places for part in link.walk())
    return None if link.random or (has_decimals and Call not in link.kinds) else limit_of_expansion(link)


def _settled(context: Context, link: Asymptotic) -> Asymptotic:
    """Note what the limit takes for granted, and refuse one in which other symbols may move too."""
    if link.random:
        raise Undecided("an order of growth of something random is not supported")
    moving = {each.variable for each in link.approaches}
    fixed = {symbol for each in link.approaches for symbol in unknowns(each.point)}
    sides = [{s for s in unknowns(side) if s.free <= side.free} for side in (link.left, link.right)]
    # In y = x + O(h), both x and y may depend on h.
    if not any(moving & whole and other <= whole | moving | fixed for whole, other in (sides, sides[::-1])):
        lone = sorted(map(latex, (sides[0] ^ sides[1]) - moving) or map(latex, sides[0]))
        if lone:
            problem = f"{lone[0]} may change with {latex(link.approaches[0].variable)}: define it"
            raise Ambiguous(problem, Code.UNSTATED_DEPENDENCE)
    context.found.opaque |= {symbol.name for symbol in sides[1] - sides[0] - moving - fixed}
    if not any(derivative_order(part) == 1 for part in summands(link.right)):
        # The gradient may be left out because it is 0 at w^*.
        context.found.opaque |= {s.name for s in sides[1] if any(mark in s.name for mark in ("*", r"\star", r"\hat"))}
    calls = [part for side in (link.left, link.right) for part in side.walk() if isinstance(part, Call)]
    for call in calls:
        if any(each in call.walk() for each in moving) and sum(other.name == call.name for other in calls) == 1:
            raise Ambiguous(f"nothing says how {latex(call)} grows: define it", Code.UNDEFINED_NAME)
    if not any(each.subject for each in context.tendencies):
        link = replace(link, is_stated=False)
        for each in link.approaches:
            context.assume(rf"{latex(each.variable)} \to {latex(each.point)}", "limit-of-expansion")
    generic = {name for name in differentiated_calls(link.right) if name.partition("(")[0] in _ANY_FUNCTION}
    stated = names_in(context.scope.hypotheses)
    context.found.opaque -= {name for name in generic if name.partition("(")[0] not in stated}
    context.found.opaque -= {each.name for each in moving if each.name.startswith(DELTA) or incremented(each.name)}
    return replace(link, derivatives=min(filter(None, [each.derivatives for each in context.tendencies]), default=None))
