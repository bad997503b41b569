"""Any Unicode in a form that pdfLaTeX compiles. What its fonts lack is shown by its code point."""

import re
import unicodedata

from symsml.deriving.plain import CHARACTERS

_NATIVE = "ßæÆøØœŒłŁ¡¿§¶£€©°–—‘’“”…"
_MATHEMATICS = {sign: name for name, sign in reversed(CHARACTERS.items()) if name[0] == "\\" and not sign.isascii()}
_MATHEMATICS |= {"−": "-", "√": r"\surd", "′": "'", "ε": r"\varepsilon", "⇒": r"\Rightarrow", "⇔": r"\Leftrightarrow"}
_MATHEMATICS |= {"ᵀ": r"^\top", "✓": r"\checkmark", "⁄": "/", "←": r"\leftarrow", "∀": r"\forall", "¬": r"\neg"}
_MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327"
_ACCENTS = dict(zip(_MARKS, "`'^~=u.\"rHvdc", strict=True))
_SCRIPTS = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}


def portable(latex: str) -> str:
    """The result is right both in text and in mathematics."""
    return re.sub(f"[A-Za-z][{_MARKS}]|[^\x00-\x7f][{_MARKS}]?", lambda found: _spelled(found[0]), latex)


def _spelled(character: str) -> str:
    if character in _MATHEMATICS:
        return rf"\ensuremath{{{_MATHEMATICS[character]}}}"
    if character in _NATIVE:
        return rf"\text{{{character}}}"
    base, *marks = list(unicodedata.normalize("NFD", character))
    if (
        marks
        and all(mark in _ACCENTS for mark in marks)
        and (base in _MATHEMATICS or (base.isascii() and base.isalpha()))
    ):
        accents = "".join(f"\\{_ACCENTS[mark]}{{" for mark in reversed(marks))
        return rf"\text{{{accents}{portable(base)}{'}' * len(marks)}}}"
    kind, simple = unicodedata.decomposition(character[0]).partition(" ")[0], unicodedata.normalize("NFKC", character)
    if kind in (*_SCRIPTS, "<fraction>") and simple != character:
        return rf"\text{{{_SCRIPTS.get(kind, '')}{{{portable(simple)}}}}}"
    return "".join(rf"\text{{[U+{ord(part):04X}]}}" for part in character)
