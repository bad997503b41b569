"""`x_1 + ... + x_n` as a sum over an index, wherever the pattern is beyond doubt."""

from typing import NamedTuple

from symsml.errors import Undecided, attempt
from symsml.names.ranges import is_dots
from symsml.names.shorthands.steps import Progression, is_same_term, written
from symsml.syntax.tree import (
    Bracket,
    Command,
    Infix,
    Name,
    Numeral,
    Operator,
    Row,
    Script,
    Sign,
    Syntax,
    Table,
    cover,
    infix,
    is_name,
    items,
    joined,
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
    index = _index(taken, parts[dots])
    run = attempt(_counted_run, parts, dots, index)
    if run is None or (isinstance(run.upper, Numeral) and not isinstance(run.lower, Numeral)):
        run = _stepped_run(parts, dots, index) or run
    if run is None:
        raise Undecided(_UNCLEAR)
    return run


def _stepped_run(parts: tuple[Syntax, ...], dots: int, index: Name) -> Run | None:
    """A run in which counts rise or fall by one. The terms next to it must continue it, if they look like its own."""
    run = Progression(parts[dots - 1], parts[dots + 1])
    if run.length is None:
        return None
    first, last = dots - 1, dots + 1
    while first and is_same_term(parts[first - 1], run.term({"": first - dots})):
        first -= 1
    while last + 1 < len(parts) and is_same_term(
        parts[last + 1], run.term(run.length | {"": run.length.get("", 0) + last - dots})
    ):
        last += 1
    neighbours = [(parts[first - 1], parts[first])] if first else []
    neighbours += [(parts[last], parts[last + 1])] if last + 1 < len(parts) else []
    is_confirmed = last - first > 2
    if any(Progression(*pair).is_aligned for pair in neighbours) or not (is_confirmed or run.is_in_scripts):
        return None
    upper = run.length | {"": run.length.get("", 0) + last - first - 1}
    pattern = run.term({index.text: 1, "": first - dots})
    return Run(
        index,
        Numeral("1", span=index.span),
        written({k: c for k, c in upper.items() if c}, index),
        pattern,
        first,
        last,
    )


def _counted_run(parts: tuple[Syntax, ...], dots: int, index: Name) -> Run:
    """A run in which one count goes from its value before the dots to that after them."""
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
        case Infix(operands, _) if is_dots(operands[-1]) and joined(node, "+") and (series := _endless(node, taken)):
            return series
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
        case Table("matrix", (cells,)) if _has_dots(cells):
            column = Bracket("(", _whole(cells, taken).operator("list"), ")", span=node.span)
            return Script(column, None, Name(r"\top", span=node.span), span=node.span)
        case Table("matrix", rows) if any(map(_has_dots, rows)):
            return _matrix(rows, taken)
        case Script(Bracket("(" | "[", content), None, Name("T" | r"\top")) if _has_dots(items(content)):
            return _whole(items(content), taken).operator("list")
    return node


def _endless(node: Infix, taken: frozenset[str]) -> Syntax | None:
    """`r_0 + γ r_1 + γ² r_2 + ...` as an infinite sum. Without a discount, the dots may stop somewhere."""
    terms = node.operands[:-1]
    run = Progression(terms[-2], terms[-1], are_neighbours=True) if terms[1:] else None
    if run is None or run.length is None:
        return None
    first = len(terms) - 2
    while first and is_same_term(terms[first - 1], run.term({"": first + 1 - len(terms)})):
        first -= 1
    index = _index(taken, node)
    pattern = run.term({index.text: 1, "": first + 2 - len(terms)})
    scripts = [part for part in pattern.walk() if isinstance(part, Script)]
    is_discounted = all(
        any(s and index.text in s.names for s in side) for side in zip(*[(p.sub, p.sup) for p in scripts], strict=True)
    )
    is_added = all(sign.text == "+" for sign in node.signs[max(first - 1, 0) :])
    if not (scripts and is_discounted and is_added) or (
        first and Progression(terms[first - 1], terms[first]).is_aligned
    ):
        return None
    series = Run(index, Numeral("0", span=node.span), Name(r"\infty", span=node.span), pattern, 0, 0).operator("sum")
    whole = Bracket("(", series, ")", span=node.span)
    return Infix((*terms[:first], whole), node.signs[:first], span=node.span) if first else whole


def as_expansion(claim: Syntax, taken: frozenset[str]) -> Syntax:
    """`f(x + h) = f(x) + h f'(x) + ...` says what it would with ≈ and no dots."""
    if not (isinstance(claim, Infix) and r"\dots" in claim.names and len(claim.signs) == 1):
        return claim
    for place, side in enumerate(claim.operands if joined(claim, "=", r"\approx") else ()):
        if isinstance(side, Infix) and joined(side, "+", "-") and is_dots(side.operands[-1]) and side.signs[1:]:
            kept = Infix(side.operands[:-1], side.signs[:-1], span=side.span)
            other = claim.operands[1 - place]
            is_rounded = any(isinstance(part, Numeral) and "." in part.text for part in claim.walk())
            if kept.names and r"\dots" not in kept.names | other.names and not is_rounded and not _endless(side, taken):
                sides = (other, kept) if place else (kept, other)
                return Infix(sides, (Sign(r"\approx", span=claim.signs[0].span),), span=claim.span)
    return claim


def _matrix(rows: tuple[tuple[Syntax, ...], ...], taken: frozenset[str]) -> Syntax:
    """A list of rows, each a list. Each row that is written must follow one pattern, and so must their patterns."""
    parts: list[Syntax] = []
    runs = []
    for cells in rows:
        if gap := next((cell for cell in cells if is_name(cell, r"\vdots", r"\ddots")), None):
            parts.append(Name(r"\vdots", span=gap.span))
        elif all(map(is_dots, cells)):
            parts.append(cells[0])
        elif _has_dots(cells):
            runs.append(_whole(tuple(map(_with_digits_apart, cells)), taken))
            parts.append(runs[-1].pattern)
        else:
            raise Undecided(_UNCLEAR)
    if not runs or len({(run.lower, run.upper) for run in runs}) > 1 or not _has_dots(tuple(parts)):
        raise Undecided(_UNCLEAR)
    down = _whole(tuple(parts), taken | {runs[0].letter.text})
    return down._replace(pattern=runs[0]._replace(pattern=down.pattern).operator("list")).operator("list")


def _with_digits_apart(node: Syntax) -> Syntax:
    """The 12 of a_{12} as two subscripts."""
    match node := node.map(_with_digits_apart):
        case Script(base, Numeral(digits) as sub, sup) if len(digits) == 2:
            return Script(base, row([Numeral(digit, span=sub.span) for digit in digits]), sup, span=node.span)
    return node


def _index(taken: frozenset[str], like: Syntax) -> Name:
    return Name(next(name for name in (*"ijkl", r"\iota", r"\jmath") if name not in taken), span=like.span)


def _has_dots(parts: tuple[Syntax, ...]) -> bool:
    return any(map(is_dots, parts))


def _whole(parts: tuple[Syntax, ...], taken: frozenset[str]) -> Run:
    run = find_run(parts, taken)
    if run.first or run.last != len(parts) - 1:
        raise Undecided(_UNCLEAR)
    return run
