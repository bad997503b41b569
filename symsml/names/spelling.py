"""A name's letter, font and accents. Each function takes the text of a `Name`, or a key with scripts after it."""

from functools import lru_cache
from typing import NamedTuple

from symsml.syntax.standard_symbols import is_undefined
from symsml.syntax.vocabulary import ACCENTS, FONTS, GREEK

_BOLD_FONTS = (r"\mathbf", r"\boldsymbol")
_FONTS = {*FONTS.values(), *_BOLD_FONTS, r"\mathrm"} - {""}


class Spelling(NamedTuple):
    """`\\hat{\\mathbf{w}}'` has the letter w, the font `\\mathbf` and one accent. An upright word is its own letter."""

    letter: str
    font: str
    accents: tuple[str, ...]  # outermost first


@lru_cache(maxsize=4096)
def spelling(name: str) -> Spelling:
    command, brace, rest = name.partition("{")
    if not brace or not (command in ACCENTS or command in _FONTS):
        ends = [place for place, character in enumerate(name) if character in "_^'}"]
        return Spelling(name[: ends[0]] if ends else name, "", ())
    inner = spelling(rest)
    return inner._replace(font=command) if command in _FONTS else inner._replace(accents=(command, *inner.accents))


@lru_cache(maxsize=4096)
def letter(name: str) -> str:
    """The name without its font, accents, primes and scripts."""
    return spelling(name).letter


def font(name: str) -> str:
    return spelling(name).font


def accents(name: str) -> tuple[str, ...]:
    return spelling(name).accents


@lru_cache(maxsize=4096)
def is_bold(name: str) -> bool:
    """Whether it is written as an array: in bold, or under an arrow."""
    return font(name) in _BOLD_FONTS or r"\vec" in accents(name)


@lru_cache(maxsize=4096)
def is_capital(name: str) -> bool:
    """Whether its letter is one capital, Latin or Greek. An undefined command may print one, so it counts."""
    text = letter(name)
    if is_undefined(text):
        return True
    return text[1].isupper() if text in GREEK and text[1:] else len(text) == 1 and text.isupper()


def capital(name: str) -> str:
    """The capital form of a name that is one plain letter: A for a, and \\Phi for \\phi."""
    return "\\" + name[1:].capitalize() if name in GREEK else name.upper()


def in_bold(name: str) -> str:
    """The bold form of a name that is one plain letter."""
    return rf"\boldsymbol{{{name}}}" if name in GREEK else rf"\mathbf{{{name}}}"


def unaccented(name: str) -> str:
    """The name without its outermost accent."""
    command, _, rest = name.partition("{")
    return rest.removesuffix("}") if command in ACCENTS and rest.endswith("}") else name


def shown(key: str) -> str:
    """A key as a message writes it: `x_i` for the family `x_{#}`."""
    return key.replace("{#}", "i").replace("##", "ij").replace("#", "i")
