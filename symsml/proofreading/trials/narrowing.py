"""The part in which the sides of a step differ. If that part holds, so does the step."""

from collections.abc import Callable
from dataclasses import replace

from symsml.names.occurrences import head, is_open_ended, letters_of, signed_terms, variables_of
from symsml.syntax.building import bracketed, listed, replaced, signed_sum
from symsml.syntax.tree import Bracket, Command, Infix, Operator, Script, Syntax, factors, joined, row, unwrapped
from symsml.syntax.vocabulary import INEQUALITIES, LEVELS, PRODUCT_SIGNS, SUM

Reach = Callable[[frozenset[str]], frozenset[str]]
Pair = tuple[Syntax, Syntax]


def narrowed(claim: Syntax, reach: Reach = frozenset) -> Syntax:
    """The claim without the terms, factors and operators that its sides share. A bound loses only terms.

    `reach` gives the letters on which some names depend.
    """
    if not isinstance(claim, Infix) or len(claim.signs) != 1:
        return claim
    sign, (left, right) = claim.signs[0].text, claim.operands
    if sign in INEQUALITIES:
        left, right = _without_common_terms(left, right) or (left, right)
    while sign == "=" and left != right and (inner := _inner(left, right, reach)):
        left, right = inner
    return claim if left is claim.operands[0] and right is claim.operands[1] else listed(sign, [left, right])


def _inner(left: Syntax, right: Syntax, reach: Reach) -> Pair | None:
    if pair := _differing_parts(left, right):
        contents = [unwrapped(part) for part in pair]
        is_list = any(isinstance(part, Infix) and LEVELS[part.signs[0].text] < SUM for part in contents)
        return None if is_list else pair
    return _without_common_terms(left, right) or _summands(left, right, reach)


def _without_common_terms(left: Syntax, right: Syntax) -> Pair | None:
    first, second = signed_terms(left), signed_terms(right)
    if any(is_open_ended(term) for _, term in (*first, *second)):
        return None
    count = len(first)
    for term in list(first):
        if term in second:
            first.remove(term)
            second.remove(term)
    return (signed_sum(first), signed_sum(second)) if len(first) < count and (first or second) else None


def _summands(left: Syntax, right: Syntax, reach: Reach) -> Pair | None:
    """If each term is a multiple of an integral or a sum over one range, it is enough to compare what is summed."""
    folds: list[Operator] = []
    for _, term in (*signed_terms(left), *signed_terms(right)):
        parts = _multiplied(term)
        found = [part for part in parts if isinstance(part, Operator) and part.name in ("int", "sum")]
        bound = letters_of(variables_of(found[0])) if len(found) == 1 else frozenset()
        if not bound or any(not bound.isdisjoint(reach(part.names)) for part in parts if part is not found[0]):
            return None
        folds += found
    if len({(fold.name, fold.sub, fold.sup, fold.variables) for fold in folds}) > 1:
        return None
    # In a group that prints nothing, the summand can't become the argument of a function before it.
    opened = {id(fold): bracketed(bracketed(fold.body), "{", "}") for fold in folds}
    return replaced(left, opened), replaced(right, opened)


def _multiplied(term: Syntax) -> list[Syntax]:
    if isinstance(term, Infix) and {sign.text for sign in term.signs} <= PRODUCT_SIGNS:
        return [part for operand in term.operands for part in factors(operand)]
    return list(factors(term))


def _differing_parts(left: Syntax, right: Syntax) -> Pair | None:
    """The one place where two applications of one operation differ."""
    match left, right:
        case Bracket(), Bracket() if left.opening == right.opening or {left.opening, right.opening} <= set("(["):
            return left.content, right.content
        case Operator(), Operator() if replace(left, body=right.body) == right:
            return left.body, right.body
        case Script(), Script() if replace(left, base=right.base) == right and not (head(left) or head(right)):
            return left.base, right.base
        case Command(), Command() if left.name == right.name and left.name in ("frac", "sqrt", "-"):
            return _one_difference(left.arguments, right.arguments)
        case Infix(), Infix() if left.signs == right.signs and not joined(left, "+", "-"):
            return _one_difference(left.operands, right.operands)
    return _differing_factors(factors(left), factors(right))


def _one_difference(left: tuple[Syntax, ...], right: tuple[Syntax, ...]) -> Pair | None:
    pairs = [(a, b) for a, b in zip(left, right, strict=False) if a != b]
    return pairs[0] if len(pairs) == 1 and len(left) == len(right) else None


def _differing_factors(left: tuple[Syntax, ...], right: tuple[Syntax, ...]) -> Pair | None:
    """A name is parted from the bracket after it only if just the bracket's content differs: it may be a function."""
    if len(left) > 1 and (pair := _one_difference(left, right)) and all(isinstance(part, Bracket) for part in pair):
        return pair
    if any(map(is_open_ended, (*left, *right))):
        return None
    count = len(left)
    while left[1:] and right[1:]:
        if left[0] == right[0] and not (_may_act(*left[:2]) or _may_act(*right[:2])):
            left, right = left[1:], right[1:]
        elif left[-1] == right[-1] and not (_may_act(*left[-2:]) or _may_act(*right[-2:])):
            left, right = left[:-1], right[:-1]
        else:
            break
    return (row(left), row(right)) if len(left) < count else None


def _may_act(first: Syntax, second: Syntax) -> bool:
    """Whether the first factor may be a function or an operator that acts on the second."""
    bracket = second.base if isinstance(second, Script) else second
    is_function = head(first) is not None or any(joined(node, r"\circ") for node in first.walk())
    return isinstance(first, Operator) or (is_function and isinstance(bracket, Bracket))
