"""The general term of a run in which several counts move in step, as in `γ r_{t+1} + ... + γ^{n-1} r_{t+n-1}`."""

from symsml.syntax.tree import Bracket, Command, Infix, Name, Numeral, Row, Script, Sign, Syntax, row, unwrapped

# A whole number plus whole multiples of names. The number is under "".
Count = dict[str, int]


def count_of(node: Syntax) -> Count | None:
    match unwrapped(node):
        case Numeral(text) if text.isdigit():
            return _sum({"": int(text)}, {})
        case Name(text):
            return {text: 1}
        case Command("-", (inner,)) if (found := count_of(inner)) is not None:
            return _sum({}, found, -1)
        case Infix(operands, signs) if all(sign.text in "+-" for sign in signs):
            total = count_of(operands[0])
            for sign, operand in zip(signs, operands[1:], strict=True):
                found = count_of(operand)
                total = None if total is None or found is None else _sum(total, found, 1 if sign.text == "+" else -1)
            return total
    return None


def _sum(first: Count, second: Count, factor: int = 1) -> Count:
    totals = {name: first.get(name, 0) + factor * second.get(name, 0) for name in (*first, *second)}
    return {name: total for name, total in totals.items() if total}


def written(count: Count, like: Syntax) -> Syntax:
    span = like.span
    parts: list[tuple[int, Syntax]] = []
    for name, c in sorted(count.items(), key=lambda pair: (pair[1] < 0, not pair[0])):
        size: list[Syntax] = [Numeral(str(abs(c)), span=span)] if abs(c) != 1 or not name else []
        parts.append((c, row([*size, Name(name, span=span)] if name else size)))
    if not parts:
        return Numeral("0", span=span)
    first = parts[0][1] if parts[0][0] > 0 else Command("-", (parts[0][1],), span=span)
    signs = tuple(Sign("+" if c > 0 else "-", span=span) for c, _ in parts[1:])
    return Infix((first, *[part for _, part in parts[1:]]), signs, span=span) if signs else first


class Progression:
    """From `first` to `last` each count that differs rises or falls by one a term. `length` is the number of steps."""

    def __init__(self, first: Syntax, last: Syntax, are_neighbours: bool = False) -> None:
        self.first, self.last = first, last
        self.changes: list[Count] = []
        self.length: Count | None = None
        self.is_in_scripts = True
        self.is_aligned = self._at(first, last, {}, False) is not None
        if are_neighbours:
            is_even = self.is_aligned and all(change in ({"": 1}, {"": -1}) for change in self.changes)
            self.length = {"": 1} if is_even and self.changes else None
        elif self.is_aligned and self.changes:
            lengths = [each for change in self.changes for each in (change, _sum({}, change, -1)) if _is_long(each)]
            self.length = (
                lengths[0] if len(lengths) == len(self.changes) and lengths.count(lengths[0]) == len(lengths) else None
            )

    def term(self, steps: Count) -> Syntax:
        """The term that many steps after the first."""
        found = self._at(self.first, self.last, steps, False)
        assert found is not None
        return found

    def _at(self, first: Syntax, last: Syntax, steps: Count, is_script: bool) -> Syntax | None:
        if first == last:
            return first
        start, end = count_of(first), count_of(last)
        # The brackets of x^{(t)} are part of its name.
        if start is not None and end is not None and not (isinstance(first, Bracket) and isinstance(last, Bracket)):
            self.changes.append(change := _sum(end, start, -1))
            self.is_in_scripts &= is_script
            moved = written(_sum(start, steps, 1 if change == self.length else -1), first)
            return moved if is_script or not moved.children else Bracket("(", moved, ")", span=first.span)
        first, last = _padded(first, last), _padded(last, first)
        blank = Name("", span=first.span)
        if not first.children or first.map(lambda _: blank) != last.map(lambda _: blank):
            return None
        scripts = (first.sub, first.sup) if isinstance(first, Script) else ()
        pairs = zip(first.children, last.children, strict=True)
        parts = [self._at(a, b, steps, is_script or any(a is each for each in scripts)) for a, b in pairs]
        found = iter([part for part in parts if part is not None])
        if None in parts:
            return None
        return first.map(lambda _: next(found))


def _is_long(count: Count) -> bool:
    """Whether a reader takes it to be positive: n - 1 is, and 1 - n and t - s are not known to be."""
    named = [c for name, c in count.items() if name]
    return set(named) == {1} or (not named and count.get("", 0) > 1)


def _padded(node: Syntax, other: Syntax) -> Syntax:
    """With the powers 1 and 0 that the other term shows to be left out: γ for γ¹, and r for γ⁰ r."""
    if isinstance(other, Script) and other.sup is not None and not (isinstance(node, Script) and node.sup):
        base, sub = (node.base, node.sub) if isinstance(node, Script) else (node, None)
        return Script(base, sub, Numeral("1", span=node.span), span=node.span) if base == other.base else node
    own = node.factors if isinstance(node, Row) else (node,)
    if isinstance(other, Row) and len(other.factors) == len(own) + 1:
        for place, part in enumerate(other.factors):
            if isinstance(part, Script) and part.sup is not None and not any(part.base in each.walk() for each in own):
                unit = Script(part.base, part.sub, Numeral("0", span=node.span), span=node.span)
                return Row((*own[:place], unit, *own[place:]), span=node.span)
    return node


def is_same_term(first: Syntax, second: Syntax) -> bool:
    """Whether they differ only in how their counts, and powers 0 and 1, are written."""
    if isinstance(second, Script) and first == Numeral("1", span=first.span):
        return second.sup is not None and count_of(second.sup) == {}
    between = Progression(first, second)
    return between.is_aligned and not any(between.changes)
