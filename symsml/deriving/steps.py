"""Steps, and how the lines that an author writes become claims."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from symsml.checking import Result
from symsml.errors import ReadError
from symsml.syntax import vocabulary as known
from symsml.syntax.parser import parse
from symsml.syntax.tree import Command, Infix

LOGICAL = (r"\iff", r"\implies")
RELATIONS = ("=", "<", ">", r"\le", r"\ge", r"\ne", r"\approx", r"\propto", r"\succ", r"\succeq", r"\prec", r"\preceq")
_LEADING = re.compile(r"\s*&?\s*(\\[A-Za-z]+|[<>]=|.)", re.DOTALL)


class DerivationError(ValueError):
    """Nothing could be derived, or nothing follows from a derivation; the message says why."""


@dataclass(frozen=True)
class Step:
    """A statement and its reason. `link`, such as `\\le` or `\\iff`, joins it to the step before.

    In a `Derivation`, `statement` is the whole claim in LaTeX and `result` its verdict, which is None only for an
    argument that its author marked with `checked=False`.
    """

    statement: Any
    reason: str = ""
    link: str = field(default="", kw_only=True)
    checked: bool = field(default=True, kw_only=True)
    result: Result | None = field(default=None, init=False)


class Line(NamedTuple):
    """`left`, `sign` and `right` make a claim; one that has no sides is all `right`.

    A line that `continues` has the right side of the line before as its left, or after ⇔ or ⇒ that whole equation.
    """

    left: str
    sign: str
    right: str
    continues: bool

    @property
    def claim(self) -> str:
        return f"{self.left} {self.sign} {self.right}".strip()


def lines_of(steps: Sequence[Step]) -> list[tuple[Line, Step]]:
    """One line for each link of each step, whose statement is LaTeX."""
    texts = [_linked(step) for step in steps]
    found: list[tuple[Line, Step]] = []
    equation = side = ""
    for step, (link, text), (following, _) in zip(steps, texts, [*texts, ("", "")][1:], strict=True):
        if link and not (equation if link in LOGICAL else side):
            raise ReadError(f"nothing comes before {link}", step.statement)
        parts, signs = split(text, LOGICAL)
        if link in LOGICAL or signs:
            if link in RELATIONS:
                raise ReadError(f"expected an expression after {link}", step.statement)
            before = found[-1][0].right if found and found[-1][0].sign in LOGICAL else ""
            parts, signs = ([equation, *parts], [link, *signs]) if link else (parts, signs)
            equation = parts[-1]
            sides, relations = split(equation, RELATIONS)
            side = sides[-1] if relations else ""
        elif not link and following in LOGICAL and _is_statement(text):
            equation, side = text, ""
            continue
        else:
            before = side
            parts, signs = split(text, RELATIONS)
            if not signs and _is_statement(text):
                if link:
                    raise ReadError(f"expected an expression after {link}", step.statement)
                found.append((Line("", "", text, False), step))
                equation, side = text, ""
                continue
            link = link or ("=" if side and not signs else "")
            parts, signs = ([side, *parts], [link, *signs]) if link else (parts, signs)
            equation, side = f"{parts[-2]} {signs[-1]} {parts[-1]}" if signs else "", parts[-1]
        for place, (sign, (left, right)) in enumerate(zip(signs, pairwise(parts), strict=True)):
            found.append((Line(left, sign, right, bool(found) and (place > 0 or _same(left, before))), step))
    if not found:
        raise ReadError("a derivation needs at least one relation")
    return found


def _same(left: str, right: str) -> bool:
    return bool(right) and parse(left) == parse(right)


def _linked(step: Step) -> tuple[str, str]:
    """The link, given apart or as the statement's first sign, and the rest."""
    text = step.statement.strip()
    if step.link:
        link = known.SIGNS.get(step.link, "")
        if link not in LOGICAL + RELATIONS:
            raise ReadError(r"a link is a relation, \iff or \implies", step.link)
        return link, text
    first = _LEADING.match(text)
    link = known.SIGNS.get(first[1], "") if first else ""
    return (link, text[first.end() :].strip()) if first and link in LOGICAL + RELATIONS else ("", text)


def split(text: str, among: tuple[str, ...]) -> tuple[list[str], list[str]]:
    """The text between its outermost signs, if they are all among these."""
    node = parse(text)
    if not isinstance(node, Infix) or any(sign.text not in among for sign in node.signs):
        return [text], []
    cuts = [0, *[end for sign in node.signs for end in sign.span], len(text)]
    parts = [text[start:end].strip() for start, end in zip(cuts[::2], cuts[1::2], strict=True)]
    return parts, [sign.text for sign in node.signs]


def names_in(text: str) -> frozenset[str]:
    """The letters in a formula, without their scripts."""
    return parse(text).names


def _is_statement(text: str) -> bool:
    node = parse(text)
    if isinstance(node, Infix):
        return known.LEVELS[node.signs[0].text] <= known.RELATION
    return isinstance(node, Command) and node.name in ("is", "not", "forall")
