"""The symbols of LaTeX, the AMS packages and unicode-math that the vocabulary has no use for, by their class.

They come from Günter Milde's table, which latex2mathml ships. It is read only when a formula needs it.
"""

import re
import unicodedata
from functools import cache
from typing import Literal, NamedTuple

from symsml.patterns import deferred
from symsml.syntax import vocabulary as known

Class = Literal["known", "letter", "name", "relation", "binary", "other"]

_CLASSES: dict[str, Class] = {"mathalpha": "name", "mathord": "name", "mathrel": "relation", "mathbin": "binary"}
# The commands of rarer packages, such as \cat and \second, are more often a document's own.
_PACKAGES = deferred(r"^$|(^| )(-|ams|stmaryrd)")
_COMMAND = deferred(r"\\[A-Za-z#&%]+")
_LETTER = deferred(r"(\\math[a-z]+)\{(\\?\w+)\}")
_ALIAS = deferred(r"(?:^|, )= (\\[A-Za-z]+)(?: \(([^)]*)\))?(?=,|$)")


class Symbol(NamedTuple):
    """`spelling` is the vocabulary's if the class is `known`. A `letter` is spelled without its `font`."""

    kind: Class
    spelling: str
    font: str = ""


def standard(text: str) -> Symbol | None:
    """What a command or character stands for, if the vocabulary lacks it and a standard package has it."""
    if text in known.EVERYTHING or not (_COMMAND.fullmatch(text) or (len(text) == 1 and not text.isascii())):
        return None
    if text in known.UNSUPPORTED:
        return Symbol(known.UNSUPPORTED[text], text)
    if len(text) == 1 and unicodedata.decomposition(text).startswith("<wide>"):
        return Symbol("known", unicodedata.normalize("NFKC", text))
    return _table().get(text)


def is_undefined(text: str) -> bool:
    """Whether it is a command that neither the vocabulary nor a standard package has."""
    return text[:1] == "\\" and text[1:].isalpha() and text not in known.EVERYTHING and standard(text) is None


@cache
def _table() -> dict[str, Symbol]:
    from importlib.util import find_spec
    from pathlib import Path

    package = find_spec("latex2mathml")  # Importing it would cost more than reading its table.
    assert package and package.origin
    table: dict[str, Symbol] = {}
    for line in Path(package.origin).with_name("unimathsymbols.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            continue
        point, _, command, unicode_math, _, category, packages, comments = line.split("^", 7)
        character = chr(int(point, 16))
        names = [command] if _PACKAGES.search(packages) else []
        names += [alias for alias, source in _ALIAS.findall(comments) if _PACKAGES.search(source)]
        names = [name for name in (*names, unicode_math, character) if name]
        symbol = _symbol(command, names, category, character)
        for name in names:
            table.setdefault(name, symbol)
    return table


def _symbol(command: str, names: list[str], category: str, character: str) -> Symbol:
    if letter := _LETTER.fullmatch(command):
        return Symbol("letter", letter[2], r"\mathbf" if "bf" in letter[1] else known.FONTS.get(letter[1], ""))
    if unicodedata.decomposition(character).startswith(("<super>", "<sub>")):
        return Symbol("other", character)
    for name in (command or unicodedata.normalize("NFKC", character), *names):
        if name in known.EVERYTHING or (name.isascii() and name.isalnum()):
            return Symbol("known", name)
        if name in known.UNSUPPORTED:
            return Symbol(known.UNSUPPORTED[name], name)
    is_punctuation = unicodedata.category(character)[0] not in "LS"
    return Symbol("other" if is_punctuation else _CLASSES.get(category, "other"), names[0])


def relation(text: str) -> str:
    """The canonical spelling of a relation, or "" for anything else."""
    if symbol := standard(text):
        if symbol.kind == "relation":
            return symbol.spelling
        text = symbol.spelling
    sign = known.SIGNS.get(text, "")
    return sign if known.LEVELS.get(sign) == known.RELATION else ""


def negated(sign: str) -> str:
    """The relation with a stroke through it."""
    return {"=": r"\ne", r"\in": r"\notin"}.get(sign, rf"\not{sign}")


def labelled(sign: str, label: str) -> str:
    """The relation with this LaTeX over it. Most labels are reasons, which leave it as it is."""
    word = re.sub(r"\\(?:text|math|rm|script|tiny|small)[a-z]*|[\s{}.\\,;!]", "", label).lower()
    if sign == "=" and re.fullmatch(r"\(?(def(n|inition)?|delta|triangle|vartriangle)\)?", word):
        return ":="
    if sign == r"\sim" and word in ("iid", "ind", "indep"):
        return r"\sim_{iid}"
    is_weaker = sign == r"\sim" or word in ("d", "l", "law", "dist", "st", "c", "+", "+c", "const", "cdot", "times")
    return rf"\overset{{{label}}}{{{sign}}}" if word and is_weaker else sign
