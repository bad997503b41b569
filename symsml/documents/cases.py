"""Rows such as `f(x) &= 1 & x > 0 \\\\ &= 0 & x \\le 0` look like a chain, but list the cases of a definition."""

import re
from itertools import pairwise

from symsml.documents.markup import ROW
from symsml.documents.symbols import split
from symsml.documents.tokens import Tokens, render

_RESUMES = re.compile(r"[ &]*=")
_KEYWORD = re.compile(
    r"\\\w+\{[ (]*(if|for(?! (all|any|each|every))|when|otherwise|else|with prob|w\. ?p)", re.IGNORECASE
)
_BARE_CONDITION = re.compile(
    r"(?:,|&|\\quad)[ &(]*((?:(?!\\quad)[^,&=<>]){1,24}?) *(?:[<>=]|\\(?:[lg]eq|neq|in|notin)\b)"
)


def lists_cases(tokens: Tokens) -> bool:
    """Whether a row with a condition is followed by one with no left side and another condition on the same thing."""
    rows = list(map(render, split(tokens, (ROW,))))
    return any(
        _RESUMES.match(second) and _conditions(first) & _conditions(second) and _tail(first) != _tail(second)
        for first, second in pairwise(rows)
    )


def _tail(row: str) -> str:
    """The row from its condition on. The same condition twice is one case."""
    value = row.partition("=")[2]
    found = _KEYWORD.search(value) or _BARE_CONDITION.search(value)
    return re.sub(r"[ ,.&]", "", value[found.start() :]) if found else ""


def _conditions(row: str) -> set[str]:
    value = row.partition("=")[2]
    return {"words"} if _KEYWORD.search(value) else {subject.strip() for subject in _BARE_CONDITION.findall(value)}
