"""Pieces of LaTeX that know how tightly they hold together, and the brackets that they then need."""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from symsml.terms.scalars import Number

_TALL = re.compile(r"\\(?:frac|binom|sum|prod|int|begin|left)(?![a-z])")
_ONE_SIGN = re.compile(r"[A-Za-z0-9]|\\[A-Za-z]+")
_DELIMITED = re.compile(r"(?<!\\sqrt)(\\\||\\langle |[(\[])([^()\[\]{}]*#[^()\[\]{}]*?)(\\\|| \\rangle|[)\]])")
# The part of a density's name that tells it from other densities with the same letter.
_HIDDEN = re.compile(r"\\vphantom\{.*\}(?=\()")


class Level(IntEnum):
    """`OPEN` ends in an operator that would take whatever follows; a `FACTOR` needs brackets before a script."""

    IFF = 0
    OR = 1
    AND = 2
    RELATION = 3
    SUM = 4
    INFIX = 5
    OPEN = 6
    ROW = 7
    FACTOR = 8
    ATOM = 9


class Piece(NamedTuple):
    text: str
    level: Level

    def at(self, level: Level) -> str:
        """The text, in brackets if it holds less tightly than `level`."""
        return self.text if self.level >= level else enclosed("(", self.text, ")")


def is_tall(text: str) -> bool:
    return _TALL.search(text) is not None


def enclosed(opening: str, text: str, closing: str) -> str:
    if is_tall(text) or ("|" in opening and "|" in text):
        return rf"\left{opening.strip()} {text} \right{closing.strip()}"
    return opening + text + closing


def script(text: str) -> str:
    return text if _ONE_SIGN.fullmatch(text) else f"{{{text}}}"


def subscripts(texts: Sequence[str]) -> str:
    """`ij`, but `i,j+1` and `1,2`."""
    tight = [re.sub(r" ([-+]) ", r"\1", text) for text in texts]
    return ("" if all(len(text) == 1 and text.isalpha() for text in tight) else ",").join(tight)


def visible(name: str) -> str:
    """A function's name without the part that prints nothing."""
    return _HIDDEN.sub("", name)


def filled(form: str, texts: Sequence[str]) -> str:
    """The form with one text for each `#`."""
    form = visible(form)
    if any(is_tall(text) or (r"\|" in text and r"\|" in form) for text in texts):
        form = _DELIMITED.sub(lambda found: rf"\left{found[1].strip()} {found[2]} \right{found[3].strip()}", form)
    pending = list(texts)

    def fill(found: re.Match[str]) -> str:
        if not found[1]:
            return pending.pop(0)
        text = subscripts([pending.pop(0) for _ in found[1]])
        return "_" + (text if len(text) == 1 else f"{{{text}}}")

    return re.sub(r"_\{(#+)\}|#", fill, form)


def number(node: Number) -> Piece:
    size = abs(node.value)
    if node.places and (size * 10**node.places).denominator == 1:
        digits = str(int(size * 10**node.places)).rjust(node.places + 1, "0")
        piece = Piece(f"{digits[: -node.places]}.{digits[-node.places :]}", Level.ATOM)
    elif size.denominator == 1:
        piece = Piece(str(size), Level.ATOM)
    else:
        piece = Piece(rf"\frac{{{size.numerator}}}{{{size.denominator}}}", Level.FACTOR)
    return Piece("-" + piece.text, Level.SUM) if node.value < 0 else piece
