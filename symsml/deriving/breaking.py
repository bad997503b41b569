"""How wide a formula is when typeset, and where to break one that is too wide. Widths are estimates, in em."""

import re
from collections import deque
from itertools import zip_longest
from typing import NamedTuple

from symsml.syntax.vocabulary import ACCENTS, FONTS, GREEK, LEVELS, RELATION, SIGNS, SIZES, SUM, TEXT, UPRIGHT

_TOKEN = re.compile(r"\\(?:begin|end)\{\w+\*?\}|\\[A-Za-z]+|\\.|\s+|.", re.DOTALL)
_WIDTHS = dict.fromkeys([*"()[]|.;!'", r"\,", r"\;", "\\ ", r"\lvert", r"\rvert"], 0.42) | {",": 0.45, "/": 0.6}
_WIDTHS |= {r"\quad": 1, r"\qquad": 2, r"\iff": 3, r"\implies": 3, r"\dots": 1.4, r"\sqrt": 1, r"\partial": 0.6}
_WIDTHS |= dict.fromkeys(SIZES, 0.25) | dict.fromkeys([*FONTS, *ACCENTS, *UPRIGHT], 0.05) | dict.fromkeys(GREEK, 0.7)
_WIDTHS |= {r"\top": 0.85, r"\nabla": 0.85, r"\infty": 1, r"\|": 0.55, r"\{": 0.55, r"\}": 0.55}
_WIDTHS |= {r"\langle": 0.45, r"\rangle": 0.45, r"\mid": 0.9, r"\cdot": 0.8}
_UNDER_AND_OVER = {r"\sum": 1.7, r"\prod": 1.7, r"\max": 2.2, r"\min": 2.1, r"\lim": 1.8}
_OPENERS = {"(", "[", r"\{", r"\langle", r"\lvert", r"\lVert", r"\lfloor", r"\lceil"}
_CLOSERS = {")", "]", r"\}", r"\rangle", r"\rvert", r"\rVert", r"\rfloor", r"\rceil"}
_SCRIPT = 0.76


class _Box(NamedTuple):
    """What no break can part: a token with its arguments and scripts, a group, or an environment."""

    head: str
    text: str
    width: float


def width(latex: str) -> float:
    return _total(_boxes(deque(_TOKEN.findall(latex))))


def text_width(text: str) -> float:
    return sum(0.3 if c in " .,;:'iljtf()" else 0.8 if c.isupper() or c in "mw" else 0.54 for c in text)


def broken(latex: str, room: float) -> list[str]:
    """Lines that fit if any can. They part at a loose sign, in few brackets, that leaves a line well filled."""
    boxes = _boxes(deque(_TOKEN.findall(latex)))
    costs, cuts = _costs(boxes), [0]
    while _total(boxes[cuts[-1] :]) > room and (later := [place for place in costs if place > cuts[-1]]):
        filled = {place: _total(boxes[cuts[-1] : place]) / room for place in later}
        fitting = [place for place in later if filled[place] <= 1] or later[:1]
        cuts.append(min(fitting, key=lambda place: costs[place] + 6 * (1 - filled[place]) ** 2))
    texts, opened = [box.text for box in boxes], []
    for place, box in enumerate(boxes):
        if box.head == r"\left":
            opened.append(place)
        elif box.head == r"\right" and opened:
            start = opened.pop()
            # TeX can't size a pair of brackets that are on different lines.
            if any(start < cut <= place for cut in cuts):
                texts[start] = texts[start].replace(r"\left", r"\biggl", 1)
                texts[place] = texts[place].replace(r"\right", r"\biggr", 1)
    return ["".join(texts[start:end]).strip() for start, end in zip_longest(cuts, cuts[1:])]


def _total(boxes: list[_Box]) -> float:
    return sum(box.width for box in boxes)


def _level(token: str) -> int | None:
    return None if token == r"\|" else LEVELS.get(SIGNS.get(token, ""))


def _costs(boxes: list[_Box]) -> dict[int, float]:
    """For each box that may start a line, how bad that is."""
    costs: dict[int, float] = {}
    depth, before = 0, "("
    for place, box in enumerate(boxes):
        if box.head.isspace():
            continue
        level, ends_operand = _level(box.head), before not in {*_OPENERS, r"\left"} and _level(before) is None
        if before == ",":
            costs[place] = 3 * depth + 1
        elif ends_operand and level is not None and box.head != ",":
            costs[place] = 3 * depth + (0 if level <= RELATION else 1 if level <= SUM else 2)
        elif before in {*_CLOSERS, r"\right"} and box.head in {*_OPENERS, r"\left"}:
            costs[place] = 3 * depth + 3
        depth += (box.head in {*_OPENERS, r"\left"}) - (box.head in {*_CLOSERS, r"\right"})
        before = box.head
    return costs


def _boxes(tokens: deque[str]) -> list[_Box]:
    """Those up to the end of the group or environment, which is left in place."""
    boxes = []
    while tokens and tokens[0] != "}" and not tokens[0].startswith(r"\end{"):
        head, text, wide = _box(tokens)
        scripts = 0.0
        while tokens and tokens[0] in ("^", "_"):
            mark, script = tokens.popleft(), _argument(tokens)
            text, scripts = text + mark + script.text, max(scripts, _SCRIPT * script.width)
        boxes.append(_Box(head, text, max(wide, scripts) if head in _UNDER_AND_OVER else wide + scripts))
    return boxes


def _argument(tokens: deque[str]) -> _Box:
    space = tokens.popleft() if tokens and tokens[0].isspace() else ""
    box = _box(tokens) if tokens else _Box("", "", 0)
    return box._replace(text=space + box.text)


def _box(tokens: deque[str]) -> _Box:
    head = tokens.popleft()
    if head == "{" or head.startswith(r"\begin{"):
        inner = _boxes(tokens)
        text = head + "".join(box.text for box in inner) + (tokens.popleft() if tokens else "")
        return _Box(head, text, _grid_width(inner) + (0 if head == "{" else 1.8))
    if SIGNS.get(head) in (r"\frac", r"\binom"):
        above, below = _argument(tokens), _argument(tokens)
        return _Box(head, head + above.text + below.text, max(above.width, below.width) + 0.35)
    if head in TEXT:
        words = _argument(tokens).text
        return _Box(head, head + words, text_width(words[1:-1]))
    if head in SIZES or head in FONTS or head in ACCENTS or head in UPRIGHT or head in (r"\sqrt", r"\substack"):
        inside = _argument(tokens)
        return _Box(head, head + inside.text, _WIDTHS.get(head, 0) + inside.width)
    return _Box(head, head, _token_width(head))


def _grid_width(boxes: list[_Box]) -> float:
    rows = [[0.0]]
    for box in boxes:
        if box.head == "\\\\":
            rows.append([0.0])
        elif box.head == "&":
            rows[-1].append(1.0)
        else:
            rows[-1][-1] += box.width
    return sum(map(max, zip_longest(*rows, fillvalue=0.0)))


def _token_width(token: str) -> float:
    if token in _WIDTHS or token in _UNDER_AND_OVER:
        return _WIDTHS.get(token) or _UNDER_AND_OVER[token]
    if _level(token) is not None:
        return 1.35
    return 0 if token.isspace() else 0.5 if token.isdigit() else 0.85 if token.isupper() else 0.6 * len(token[-4:])
