"""`x_1 + ... + x_n` as a sum over an index, wherever the pattern is beyond doubt."""

from typing import NamedTuple

from symsml.errors import Undecided
from symsml.names.ranges import is_dots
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
    Table,
    cover,
    infix,
    items,
    row,
    unwrapped,
)

_UNCLEAR = r"the pattern of an ellipsis is unclear: write it with \sum or \prod"


class Run(NamedTuple):
    """`pattern` for `letter` from `lower` to `upper`, standing for the parts from `first` to `last`."""

    letter: Name
    lower: Syntax
    upper: Syntax
    pattern: Syntax
    first: int
    last: int

    def operator(self, name: str) -> Operator:
        span = cover(self.pattern, self.upper)
        return Operator(name, infix("=", self.letter, self.lower), self.upper, self.pattern, span=span)


def find_run(parts: tuple[Syntax, ...], taken: frozenset[str]) -> Run:
    """The run around the first dots among the parts. Its index is none of `taken`."""
    dots = next(place for place, part in enumerate(parts) if is_dots(part))
    if not 0 < dots < len(parts) - 1:
        raise Undecided(_UNCLEAR)
    index = Name(next(name for name in (*"ijkl", r"\iota") if name not in taken), span=parts[dots].span)
    pairs: list[tuple[Syntax, Syntax]] = []
    pattern = _generalised(parts[dots - 1], parts[dots + 1], index, pairs)
    if not pairs or any(pair != pairs[0] for pair in pairs) or not _is_count(pairs[0][1]):
        raise Undecided(_UNCLEAR)
    lower, upper = pairs[0]
    first, last = dots - 1, dots + 1
    while first and (before := _next_to(lower, -1)) and _instance(pattern, index, before) == parts[first - 1]:
        first, lower = first - 1, before
    while last + 1 < len(parts) and (after := _next_to(upper, 1)):
        if _instance(pattern, index, after) != parts[last + 1]:
            break
        last, upper = last + 1, after
    if not isinstance(lower, Numeral) and (pattern == index or not isinstance(pattern, Script) or pattern.sup):
        raise Undecided(_UNCLEAR)
    if first and first == dots - 1 and not (isinstance(lower, Numeral) and lower.text in "01"):
        raise Undecided(_UNCLEAR)
    return Run(index, lower, upper, pattern, first, last)


def _is_count(node: Syntax) -> bool:
    if isinstance(node, Infix):
        return node.signs[0].text in "+-" and all(map(_is_count, node.operands))
    return isinstance(node, Name) or (isinstance(node, Numeral) and node.text.isdigit())


def _generalised(left: Syntax, right: Syntax, index: Name, pairs: list[tuple[Syntax, Syntax]]) -> Syntax:
    if left == right:
        return left
    if isinstance(right, Script) and right.sup is not None and left == _without_power(right):
        left = Script(right.base, right.sub, Numeral("1", span=left.span), span=left.span)
    blank = Name("", span=left.span)
    if left.children and left.map(lambda _: blank) == right.map(lambda _: blank) and not _is_count(left):
        others = iter(right.children)
        return left.map(lambda child: _generalised(child, next(others), index, pairs))
    pairs.append((left, unwrapped(right)))
    return index


def _without_power(node: Script) -> Syntax:
    return node.base if node.sub is None else Script(node.base, node.sub, None, span=node.span)


def _next_to(count: Syntax, step: int) -> Syntax | None:
    match count:
        case Numeral(text) if text.isdigit() and int(text) + step >= 0:
            return Numeral(str(int(text) + step), span=count.span)
        case Infix((Name() as name, Numeral("1")), (sign,)) if sign.text == ("-" if step > 0 else "+"):
            return name
    return None


def _instance(pattern: Syntax, index: Name, value: Syntax) -> Syntax:
    """The pattern at one value, as a person writes it: r for r^1, and 1 for r^0 or 1/1."""
    node = value if pattern == index else pattern.map(lambda child: _instance(child, index, value))
    match node:
        case Script(sup=Numeral("1")):
            return _without_power(node)
        case Script(sup=Numeral("0")):
            return Numeral("1", span=node.span)
        case Command("frac", (top, Numeral("1"))):
            return top
    return node


def without_dots(node: Syntax, taken: frozenset[str]) -> Syntax:
    """Sums and products become folds; a whole list in brackets or a column becomes the operator `list`."""
    if node.names.isdisjoint((r"\dots", r"\vdots")):
        return node
    node = node.map(lambda child: without_dots(child, taken))
    match node:
        case Infix(operands, signs) if any(map(is_dots, operands)) and signs[0].text in ("+", "-", r"\cdot", r"\times"):
            run = find_run(operands, taken)
            among = {sign.text for sign in signs[max(run.first - 1, 0) : run.last]}
            if among not in ({"+"}, {r"\cdot"}, {r"\times"}):
                raise Undecided(_UNCLEAR)
            fold = Bracket("(", run.operator("sum" if among == {"+"} else "prod"), ")", span=node.span)
            operands = (*operands[: run.first], fold, *operands[run.last + 1 :])
            signs = signs[: run.first] + signs[run.last :]
            return without_dots(Infix(operands, signs, span=node.span), taken) if signs else fold
        case Row(parts) if any(map(is_dots, parts)):
            run = find_run(parts, taken)
            fold = Bracket("{", run.operator("prod"), "}", span=node.span)
            return without_dots(row([*parts[: run.first], fold, *parts[run.last + 1 :]]), taken)
        case Operator("max" | "min" | "diag", None, None, Bracket(content=content)) if _has_dots(items(content)):
            whole = _whole(items(content), taken)
            if node.name == "diag":
                return Operator("diag", None, None, whole.operator("list"), span=node.span)
            return whole.operator(node.name)
        case Table("matrix", rows) if all(len(cells) == 1 for cells in rows) and _has_dots(sum(rows, ())):
            return _whole(sum(rows, ()), taken).operator("list")
        case Script(Bracket("(" | "[", content), None, Name("T" | r"\top")) if _has_dots(items(content)):
            return _whole(items(content), taken).operator("list")
    return node


def _has_dots(parts: tuple[Syntax, ...]) -> bool:
    return any(map(is_dots, parts))


def _whole(parts: tuple[Syntax, ...], taken: frozenset[str]) -> Run:
    run = find_run(parts, taken)
    if run.first or run.last != len(parts) - 1:
        raise Undecided(_UNCLEAR)
    return run
