"""Numbers and lengths, as TeX reads them after a command."""

import re
from typing import TYPE_CHECKING

from symsml.formats.macros.library import standard_commands
from symsml.formats.macros.meanings import is_word
from symsml.formats.tokens import PARAGRAPH, Token, words

if TYPE_CHECKING:
    from symsml.formats.macros.expander import Expander

_CONSTANTS = {"\\z@": 0, "\\@ne": 1, "\\tw@": 2, "\\thr@@": 3, "\\m@ne": -1}
_DIGITS = frozenset("0123456789")
_LONGEST_NUMBER, _LONGEST_LENGTH = 10, 40
_BOX_SIZES = words(r"\wd \ht \dp \dimen \skip \count \fontdimen \value")
_LENGTH = re.compile(
    r" *+=?[ +-]*+(?:(?P<factor>[\d.,]++) *+)?"
    r"(?:(?(factor)(?:true *)?(?:p[tc]|e[mx]|[cm]m|in|[bs]p|dd|cc|mu|fil{1,3})|(?!))|(?P<register>\\))"
)
_KEYWORD = re.compile(r" *(?:plus|minus|width|height|depth|to|spread|by)")
_REGISTER = re.compile(
    r"\\(\w*@[\w@]*|\w*(skip|skipamount|width|height|sep|indent|margin|size|space|length|depth|unit)|jot|fill)"
)


def read_number(stream: "Expander") -> int | None:
    """The integer that comes next, or None if it is in a register, whose value symsml doesn't keep."""
    sign, digits = 1, ""
    while (token := stream.unexpandable()) and token.text in (" ", "+", "-"):
        sign *= -1 if token.text == "-" else 1
    if token is None:
        return None
    if token.text == "`":
        return sign * ord(stream.required().text[-1])
    if token.text in _CONSTANTS:
        return sign * _CONSTANTS[token.text]
    if token.text[0] == "\\":
        _skip_rest_of_register(stream, token)
        return None
    while token and token.text in _DIGITS and len(digits) < _LONGEST_NUMBER:
        digits += token.text
        token = stream.unexpandable()
    if token and token.text != " ":
        stream.push([token])
    return sign * int(digits) if digits else None


def _skip_rest_of_register(stream: "Expander", register: Token) -> None:
    if register.text in ("\\numexpr", "\\dimexpr", "\\glueexpr"):
        for _ in range(_LONGEST_LENGTH):
            if stream.peek() in ("", "<", "=", ">", "}", "$", PARAGRAPH) or stream.required().text == "\\relax":
                break
    elif register.text in _BOX_SIZES:
        stream.argument()


def _ahead(stream: "Expander", pattern: re.Pattern[str]) -> tuple[re.Match[str] | None, Token | None]:
    """Read the characters that match, and give the last. A command counts as a backslash."""
    tokens: list[Token] = []
    while len(tokens) < _LONGEST_LENGTH and (token := stream.raw()):
        tokens.append(token)
        if len(token.text) > 1 or token.text in "{}$" or (token.text.isalpha() and len(tokens) > 16):
            break
    match = pattern.match("".join(token.text[0] for token in tokens))
    used = match.end() if match else 0
    stream.push(tokens[used:])
    return match, tokens[used - 1] if used else None


def skip_length(stream: "Expander", *, certain: bool = True) -> bool:
    """Pass over a length with its stretch, and tell whether there was one.

    Unless a length is `certain` to come, a command is taken for one only by its name.
    """
    found = _skip_dimension(stream, certain=certain)
    if found:
        skip_sizes(stream)
    return found


def _skip_dimension(stream: "Expander", *, certain: bool) -> bool:
    match, last = _ahead(stream, _LENGTH)
    if match and last and match["register"]:
        named = _REGISTER.fullmatch(last.text) or last.text in _BOX_SIZES or last.text == "\\dimexpr"
        if not named and not (certain and is_word(last.text) and last.text not in standard_commands()):
            stream.push([last])
            return False
        _skip_rest_of_register(stream, last)
    return match is not None


def skip_sizes(stream: "Expander") -> None:
    """Pass over words such as `width 1pt` or `plus 2em`."""
    while True:
        if stream.peek() in ("\\@plus", "\\@minus", "\\@width", "\\@height", "\\@depth"):
            stream.solid()
        elif not _ahead(stream, re.compile(f"{_KEYWORD.pattern}(?= *[-+.\\d\\\\])"))[0]:
            return
        _skip_dimension(stream, certain=True)


def skip_assignment(stream: "Expander", command: str) -> None:
    """Pass over the value, if this unknown command in the text is a register that is being set."""
    following = stream.peek()
    if following == "=" or (_REGISTER.fullmatch(command) and (following in _DIGITS or following in ("-", ".", "\\z@"))):
        stream.accept("=")
        if not skip_length(stream, certain=False) and (stream.peek() in _DIGITS or stream.peek() == "-"):
            read_number(stream)
