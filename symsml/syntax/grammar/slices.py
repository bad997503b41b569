"""The words that name the rows or columns of a matrix, as in "x_i is the i-th row of X" and "X has rows x_i"."""

import re
from typing import NamedTuple

from symsml.syntax.grammar.cursor import Cursor

# Against the words with their spaces and hyphens left out, and with # for an index between them.
_FORMS = re.compile(
    r"(?:is|are|denotes?)(?:the)?(?:(?:#|[a-z])?th)?(?P<member>row|column)s?(?:vectors?)?(?:#|[a-z])?of"
    r"|(?:has|have)(?:the)?(?P<matrix>row|column)s"
    r"|(?:the)?(?P<prefix>row|column)sof"
)
_MOST_TOKENS = 7
_PARTS_OF_ORDINALS = {"^": "", "{": "", "}": "", r"\mathrm{th}": "th"}


class Slicing(NamedTuple):
    """`sign` is `row of` or `column of`. `form` says what stands before the words: a member, the matrix or nothing."""

    sign: str
    form: str


def accept_slicing(cursor: Cursor) -> Slicing | None:
    """Take the words if they are of this kind."""
    text = ""
    for count in range(_MOST_TOKENS):
        token = cursor.ahead(count)
        if token.kind == "words":
            text += re.sub("[ '-]", "", token.text)
        else:
            text += _PARTS_OF_ORDINALS.get(token.text, "#" if token.kind == "name" else "?")
        if found := _FORMS.fullmatch(text):
            assert found.lastgroup is not None
            cursor.go_to(cursor.place + count + 1)
            return Slicing(f"{found[found.lastgroup]} of", found.lastgroup)
    return None
