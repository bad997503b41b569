"""Messages and counterexamples as mathematics to typeset."""

import re
from collections.abc import Iterator
from itertools import groupby

_PART = re.compile(r"\\[A-Za-z]+|\\.|\s+|.", re.DOTALL)
_NESTING = dict.fromkeys(["{", r"\left", r"\begin"], 1) | dict.fromkeys(["}", r"\right", r"\end"], -1)
_WORD = re.compile(r"\(?(?:[A-Za-z]?[a-z]{2,}(?:['-][a-z]+)*|(?:[ai][fnst]|be|by|do|no|o[fnr]|so|to|up))\)?[:,;.]?")
_SIGNS = frozenset(["+", "-", r"\cdot"])
_ARRAY = re.compile(r"(?<![\w}])\[(\[[^\[\]]*\](?:, \[[^\[\]]*\])*|[^\[\]]*)\]")


def pieces(message: str) -> Iterator[tuple[bool, str]]:
    """A message that mixes words and LaTeX, cut into runs; True marks those that are mathematics."""
    parts, depth = [""], 0
    for part in _PART.findall(message):
        depth += _NESTING.get(part, 0)
        if part.isspace() and depth <= 0:
            parts.append("")
        else:
            parts[-1] += part
    parts = list(filter(None, parts))
    words = [bool(_WORD.fullmatch(part)) for part in parts]
    for place, part in enumerate(parts[:-1]):
        words[place] |= part == "a" and words[place + 1] and parts[place + 1] not in ("for", "and", "is")
    # Letters beside a sign are a product, as in `a^2 + ab`, unless the sign is what a hint says to write.
    for place, part in enumerate(parts):
        if part not in ("write", "for") and _SIGNS.intersection(parts[max(0, place - 1) : place + 2]):
            words[place] = False
    for is_word, run in groupby(zip(words, parts, strict=True), key=lambda pair: pair[0]):
        yield not is_word, " ".join(part for _, part in run)


def with_matrices(values: str) -> str:
    """A line of a counterexample, with its lists as columns and its lists of lists as matrices."""

    def matrix(found: re.Match[str]) -> str:
        rows = [row.replace(", ", " & ") for row in re.findall(r"\[(.*?)\]", found[1])] or found[1].split(", ")
        return r"\begin{bmatrix}" + r" \\ ".join(rows) + r"\end{bmatrix}"

    return _ARRAY.sub(matrix, values).replace(" ~ ", r" \sim ")


def as_mathematics(message: str) -> str:
    """One formula, in which the words are text."""
    runs = [f"{{{text}}}" if is_math else rf"\text{{{text}}}" for is_math, text in pieces(message)]
    return re.sub(r"(?<!\\)([$%#])", r"\\\1", r" \; ".join(runs))


def stacked(rows: list[str]) -> str:
    """A display for Jupyter, with its rows flush left."""
    return "$$\\begin{aligned}\n" + " \\\\\n".join(f"& {row}" for row in rows) + "\n\\end{aligned}$$"
