"""Parts of two formulas that differ in just one token."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from symsml.names.occurrences import is_transpose, signed_terms
from symsml.syntax.tree import Command, Infix, Name, Numeral, Operator, Row, Script, Sign, Syntax, factors

_LEAST_SIZE = 4


class Change(StrEnum):
    SIGN = "sign"
    NUMBER = "number"
    SYMBOL = "symbol"
    INDEX = "index"
    EXPONENT = "exponent"
    TRANSPOSE = "transpose"
    FACTOR = "factor"
    TERM = "term"


class Difference(NamedTuple):
    """`old` and `new` are the smallest parts that differ."""

    change: Change
    old: Syntax
    new: Syntax


class Twins(NamedTuple):
    """A part of one formula and its near copy in another. `shared` counts the tokens that they have in common."""

    first: Syntax
    second: Syntax
    difference: Difference
    shared: int


def twins(first: Syntax, second: Syntax) -> Iterator[Twins]:
    """Each pair of parts that differ in one token, of which each stands in its own formula alone; the largest first."""
    firsts, seconds = _parts(first), _parts(second)
    own_seconds = [(part, size) for part, size in seconds.items() if part not in firsts]
    found = [
        Twins(one, other, difference, min(size, other_size))
        for one, size in firsts.items()
        if one not in seconds
        for other, other_size in own_seconds
        if 2 * min(size, other_size) > max(size, other_size) and (difference := one_difference(one, other))
    ]
    yield from sorted(found, key=lambda pair: -pair.shared)


def _parts(tree: Syntax) -> dict[Syntax, int]:
    return {node: size for node in tree.walk() if node.children and (size := node.size) >= _LEAST_SIZE}


def one_difference(old: Syntax, new: Syntax, *, in_index: bool = False) -> Difference | None:
    """The one token by which two unequal trees differ, or None if they differ by more."""
    if change := _own_change(old, new):
        return Difference(Change.INDEX if in_index else change, old, new)
    if type(old) is not type(new) or len(old.children) != len(new.children):
        return None
    pairs = [(a, b) for a, b in zip(old.children, new.children, strict=True) if a != b]
    if len(pairs) != 1 or old.map(lambda child: pairs[0][1] if child is pairs[0][0] else child) != new:
        return None
    part, other = pairs[0]
    if isinstance(part, Sign) and isinstance(other, Sign):
        is_sign = {part.text, other.text} == {"+", "-"}
        return Difference(Change.INDEX if in_index else Change.SIGN, old, new) if is_sign else None
    is_index = isinstance(old, Script | Operator) and (
        part is old.sub or (isinstance(old, Operator) and part is old.sup)
    )
    found = one_difference(part, other, in_index=in_index or is_index)
    is_exponent = isinstance(old, Script) and part is old.sup and found and found.change is Change.NUMBER
    return Difference(Change.EXPONENT, old, new) if is_exponent else found


def _own_change(old: Syntax, new: Syntax) -> Change | None:
    if isinstance(old, Numeral) and isinstance(new, Numeral):
        return Change.NUMBER
    if isinstance(old, Name | Numeral) and isinstance(new, Name | Numeral):
        return Change.SYMBOL
    return _addition(old, new) or _addition(new, old)


def _addition(shorter: Syntax, longer: Syntax) -> Change | None:
    """What the longer tree has beyond the shorter, if that is one thing."""
    match longer:
        case Command("-", (operand,)) if operand == shorter:
            return Change.SIGN
        case Script(base, sub, Syntax() as sup) if shorter == (
            Script(base, sub, None, span=base.span) if sub else base
        ):
            return Change.TRANSPOSE if is_transpose(sup) or isinstance(sup, Command) else Change.EXPONENT
        case Script(base, Syntax(), sup) if shorter == (Script(base, None, sup, span=base.span) if sup else base):
            return Change.INDEX
        case Row(parts) if _lacks_one(factors(shorter), parts):
            return Change.FACTOR
        case Infix() if _lacks_one(tuple(signed_terms(shorter)), tuple(signed_terms(longer))):
            return Change.TERM
    return None


def _lacks_one(shorter: tuple[object, ...], longer: tuple[object, ...]) -> bool:
    is_one_less = len(shorter) + 1 == len(longer)
    return is_one_less and any(shorter == longer[:place] + longer[place + 1 :] for place in range(len(longer)))
