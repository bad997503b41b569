"""What stands under a sum sign or after "for": indices, their limits, and further conditions."""

from typing import NamedTuple

from symsml.errors import Ambiguous, Undecided
from symsml.names.references import bare, reference
from symsml.syntax.tree import (
    Bracket,
    Infix,
    Name,
    Numeral,
    Operator,
    Script,
    Sign,
    Syntax,
    factors,
    infix,
    is_name,
    items,
    joined,
)

_MOST_INDICES = 8
_ASCENDING, _DESCENDING = ("<", r"\le"), (">", r"\ge")


class Index(NamedTuple):
    """An absent limit is to be inferred. With `values`, the index takes just those.

    It may instead be `within` a named set. The y of (x, y) ∈ D `is_partner` of the index before it.
    """

    name: str
    lower: Syntax | None = None
    upper: Syntax | None = None
    values: tuple[Syntax, ...] = ()
    within: Syntax | None = None
    is_partner: bool = False


class Ranges(NamedTuple):
    indices: tuple[Index, ...]
    conditions: tuple[Syntax, ...]


def is_dots(node: Syntax) -> bool:
    return is_name(node, r"\dots", r"\vdots")


def run_limits(parts: tuple[Syntax, ...]) -> tuple[Syntax, Syntax] | None:
    """The ends of `1, 2, ..., n`."""
    if len(parts) < 3 or not is_dots(parts[-2]):
        return None
    numbers = [int(part.text) for part in parts[:-2] if isinstance(part, Numeral) and part.text.isdigit()]
    consecutive = len(numbers) == len(parts) - 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    return (parts[0], parts[-1]) if len(parts) == 3 or consecutive else None


def set_limits(node: Syntax) -> tuple[Syntax, Syntax] | None:
    """The ends of `{1, ..., n}` or `[n]`."""
    if isinstance(node, Bracket) and node.opening == "[" and not joined(node.content, ","):
        return Numeral("1", span=node.span), node.content
    return run_limits(items(node.content)) if isinstance(node, Bracket) and node.opening == r"\{" else None


def listed(node: Syntax) -> list[Syntax]:
    """The statements of a list, with `i, j = 1, ..., n` as `1 ≤ i ≤ n` and `1 ≤ j ≤ n`, and `a, b > 0` as two."""
    parts = [inner for part in items(node) for inner in items(part, "and")]
    statements: list[Syntax] = []
    waiting: list[Syntax] = []
    while parts:
        part = parts.pop(0)
        if not isinstance(part, Infix) or not joined(part, "=", r"\in", *_ASCENDING, *_DESCENDING):
            waiting.append(part)
            continue
        subject, *rest = part.operands
        dots = next((place for place, later in enumerate(parts[:3]) if is_dots(later)), None)
        limits = set_limits(rest[0]) if part.signs[0].text == r"\in" else None
        if part.signs[0].text == "=" and dots is not None and (limits := run_limits((rest[0], *parts[: dots + 2]))):
            del parts[: dots + 2]
        elif part.signs[0].text == "=" and joined(rest[0], ":"):
            raise Undecided("a range such as 1:n is not supported")
        statements += [
            infix(r"\le", limits[0], each, limits[1]) if limits else Infix((each, *rest), part.signs, span=part.span)
            for each in (*waiting, subject)
        ]
        waiting = []
    return statements + waiting


def subscripts(node: Syntax) -> frozenset[str]:
    """The names that stand in an index's place somewhere in the node."""
    found: set[str] = set()
    for part in node.walk():
        named = reference(part)
        for index in named.indices if named else [part.sub] if isinstance(part, Script) and part.sub else ():
            found |= index.names
    return frozenset(found)


def ranges(operator: Operator, outer: frozenset[str]) -> Ranges:
    """`outer` are the names that already have a value: bound further out, or free in the rest of the formula."""
    if operator.sub is None:
        letters = sorted(subscripts(operator.body) & set("ijk") - outer)
        if len(letters) != 1:
            raise Ambiguous(r"say which index the sum runs over, as in \sum_{i=1}^n")
        return Ranges((Index(letters[0], None, operator.sup),), ())
    head, *tail = items(operator.sub, ":", r"\mid", ";")
    indices: list[Index] = []
    conditions: list[Syntax] = []
    unlimited = subscripts(operator.body) - outer
    # In Σ_{i < j ≤ n} 1, an index letter with no value is summed too.
    unlimited = unlimited or (head.names & set("ijk")) - outer
    for part in listed(head):
        # After the first index, a name that already has a value can only be part of a condition.
        found = _indices(part, unlimited, {index.name for index in indices} | (outer if indices else set()))
        indices += found
        if not found or joined(part, r"\ne"):
            conditions.append(part)
    # Letters that repeat, or too many of them, are a word.
    if not 0 < len(indices) == len({index.name for index in indices}) <= _MOST_INDICES:
        raise Ambiguous(r"say which index the sum runs over, as in \sum_{j=1, j \ne i}^n")
    if operator.sup is not None:
        if all(index.upper or index.values for index in indices):
            raise Undecided("a sum has two upper limits")
        indices = [index._replace(upper=index.upper or operator.sup) for index in indices]
    return Ranges(tuple(indices), (*conditions, *tail))


def _indices(part: Syntax, unlimited: frozenset[str], taken: set[str]) -> list[Index]:
    if all(isinstance(letter, Name) for letter in factors(part)):
        return [Index(letter.text) for letter in factors(part) if isinstance(letter, Name)]
    if not isinstance(part, Infix):
        return []
    first, signs = part.operands[0], [sign.text for sign in part.signs]
    if signs == ["="] and isinstance(first, Name) and first.text not in taken:
        return [Index(first.text, part.operands[1])]
    if signs == [r"\in"] and isinstance(first, Name):
        values = part.operands[1]
        is_listed = isinstance(values, Bracket) and values.opening == r"\{" and not joined(values.content, ":", r"\mid")
        if isinstance(values, Bracket) and is_listed and r"\dots" not in values.names:
            return [Index(first.text, values=items(values.content))]
        if is_listed or any(name.startswith(r"\mathbb") for name in values.names):
            raise Undecided("a sum over a set needs the set's name, or its members listed")
        return [] if first.text in taken else [Index(first.text, within=values)]
    if signs == [r"\in"] and isinstance(first, Script) and len(letters := sorted(subscripts(first))) == 1:
        # x_i ∈ C picks the indices of the points in C.
        return (
            [Index(letters[0], within=part.operands[1])] if letters[0] in unlimited and bare(part.operands[1]) else []
        )
    if signs == [r"\in"] and isinstance(first, Bracket) and first.opening == "(":
        letters = [letter.text for letter in items(first.content) if isinstance(letter, Name)]
        if len(letters) == len(items(first.content)):
            return [Index(letter, within=part.operands[1], is_partner=bool(n)) for n, letter in enumerate(letters)]
    if signs == [r"\notin"] and isinstance(first, Name) and first.text not in taken:
        return [Index(first.text, within=Script(part.operands[1], None, Name("c", span=part.span), span=part.span))]
    if set(signs) == {r"\ne"}:
        return [Index(o.text) for o in part.operands if isinstance(o, Name) and o.text in unlimited - taken]
    if set(signs) <= set(_ASCENDING) or set(signs) <= set(_DESCENDING):
        return _chain(part, unlimited - taken, taken)
    return []


def _chain(chain: Infix, unlimited: frozenset[str], taken: set[str]) -> list[Index]:
    """In 1 ≤ i < j ≤ n, each index starts after its left neighbour and stops at the first limit to its right."""
    operands = list(chain.operands)
    strict = [sign.text in "<>" for sign in chain.signs]
    inner = len(operands) > 2 and not isinstance(operands[0], Name)
    names = [
        o.text if isinstance(o, Name) and o.text not in taken and (o.text in unlimited or 0 < n < len(strict)) else ""
        for n, o in enumerate(operands)
    ]
    if inner:
        names[-1] = ""
    elif len(operands) == 2 and not any(names) and isinstance(operands[0], Name) and operands[0].text not in taken:
        names[0] = operands[0].text
    if chain.signs[0].text in _DESCENDING:
        operands, strict, names = operands[::-1], strict[::-1], names[::-1]
    places = [place for place, name in enumerate(names) if name]
    if places and (places[0] > 1 or places[-1] < len(names) - 2 or len(places) <= places[-1] - places[0]):
        raise Undecided("the limits under a sum must stand at the two ends of a chain")
    upper = shifted(operands[-1], "-", strict[-1]) if not names[-1] else None
    return [Index(names[n], shifted(operands[n - 1], "+", strict[n - 1]) if n else None, upper) for n in places]


def shifted(limit: Syntax, sign: str, strict: bool) -> Syntax:
    if not strict or is_name(limit, r"\infty"):
        return limit
    return Infix((limit, Numeral("1", span=limit.span)), (Sign(sign, span=limit.span),), span=limit.span)


def variable_under(operator: Operator) -> Syntax | None:
    """The first symbol under a limit or an optimum."""
    if operator.sub is None:
        return None
    first = items(items(operator.sub, ":", r"\mid", ";")[0])[0]
    if isinstance(first, Infix):
        left, right = first.operands[:2]
        # In min_{a ≤ x} x², only x could be the variable.
        is_bound = (
            left.names.isdisjoint(operator.body.names) and isinstance(right, Name) and right.text in operator.body.names
        )
        is_second = isinstance(left, Numeral) or (is_bound and joined(first, *_ASCENDING, *_DESCENDING))
        first = right if first.operands[2:] or is_second else left
    return next((node for node in first.walk() if bare(node)), None)
