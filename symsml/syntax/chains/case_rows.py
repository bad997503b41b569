"""Rows such as `f(x) &= 1 & x > 0 \\\\ &= 0 & x \\le 0` look like a chain, but list the cases of a definition."""

import re
from itertools import pairwise
from typing import NamedTuple

from symsml.errors import ReadError
from symsml.formats.tokens import Tokens, compact, render
from symsml.syntax.chains.layout import items, phrase
from symsml.syntax.markup import COLUMN, GAP, RELATIONS, ROW, split
from symsml.syntax.parser import parse
from symsml.syntax.tree import Name, Script

_KEYWORD = re.compile(r"\(?(if|for(?!all|any|each|every)|when|otherwise|else|withprob|w\.p)", re.IGNORECASE)


class _Condition(NamedTuple):
    """`subject` is the symbol that it bounds, or empty if it is put in words."""

    subject: str
    text: str


def lists_cases(tokens: Tokens) -> bool:
    """Whether a row with a condition is followed by one with no left side and another condition on the same thing."""
    for rows in pairwise(filter(compact, split(tokens, (ROW,)))):
        if compact(rows[1]).lstrip(COLUMN).startswith("="):
            first, second = map(_condition, rows)
            if first and second and first.subject == second.subject and first.text != second.text:
                return True
    return False


def _condition(row: Tokens) -> _Condition | None:
    after_sign = row[len(split(row, ("=",))[0]) + 1 :]
    parts = items(after_sign)
    for place, part in enumerate(parts):
        if part.text == "\\text" and _KEYWORD.match(phrase(part).replace(" ", "")):
            return _Condition("", "".join(compact(later.tokens) for later in parts[place:]).strip(",."))
    for piece in [piece for piece in split(after_sign, (",", COLUMN, GAP)) if compact(piece)][1:]:
        subject, *bounds = split(piece, tuple(RELATIONS))
        if bounds and _is_symbol(subject):
            return _Condition(compact(subject), compact(piece).strip("."))
    return None


def _is_symbol(tokens: Tokens) -> bool:
    try:
        node = parse(render(tokens))
    except ReadError:
        return False
    return isinstance(node.base if isinstance(node, Script) else node, Name)
