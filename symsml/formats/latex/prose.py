"""What a command in the text adds to the words on the page, if no macro or table row has dealt with it."""

import re

from symsml.formats.macros import Expander
from symsml.formats.macros.meanings import braced, name_in, spelling, written
from symsml.formats.macros.quantities import skip_assignment
from symsml.formats.tokens import Token

_REFERENCE = re.compile(r"\\\w*ref(range)?", re.IGNORECASE)
_SETTING = re.compile(r"\\(\w+(setup|set|style)|(set|Set|Declare|define|Define|use|addto|Provides|Needs)\w+)")
_OPTION_LIST = re.compile(r"[^$]*=[^$]*|[htbpHclr!]+|[-+.\d ]+(pt|e[mx]|[cm]m|in|\\\w+)")
_SIGNS = {f"\\{sign}": sign for sign in "%$&#_{}"} | dict.fromkeys(["\\ ", "\\\n", "\\\t"], " ")
_SIGNS |= {
    "\\S": "§",
    "\\ss": "ß",
    "\\o": "ø",
    "\\O": "Ø",
    "\\l": "ł",
    "\\L": "Ł",
    "\\ae": "æ",
    "\\aa": "å",
    "\\i": "i",
}
_ACCENTS = dict(zip("`'^~=u.\"Hvc", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030b\u030c\u0327", strict=True))


def words_of(stream: Expander, command: Token) -> str:
    """Arguments that are not text are read here. All others stay in the stream."""
    name = command.text
    if name in _SIGNS:
        return _SIGNS[name]
    if name[1:] in _ACCENTS and stream.peek() not in ("", "}", "$"):
        letter = stream.argument()
        stream.push(letter, written(_ACCENTS[name[1:]] if letter else "", command))
    elif _REFERENCE.fullmatch(name) and (stream.accept("*") or stream.peek() == "{"):
        return f"{name}{{{spelling(stream.expanded(stream.argument()))}}}"
    elif _SETTING.fullmatch(name):
        _skip_settings(stream, command)
    elif stream.peek() == "[":
        skip_option(stream, _OPTION_LIST)
    else:
        skip_assignment(stream, name)
    return ""


def skip_option(stream: Expander, pattern: re.Pattern[str] = re.compile(r"[^$]*")) -> None:
    """Pass over what stands in square brackets, if it is all that the pattern allows."""
    if stream.peek() != "[":
        return
    opener = stream.required()
    option = stream.until("]", opener=opener)
    if len(option) > 1000 or not pattern.fullmatch(name_in(option)):
        stream.push([opener], option, [opener.spelled("]")])


def skip_overlay(stream: Expander) -> None:
    """Pass over beamer's `<2->`."""
    if stream.peek() == "<":
        stream.until(">", opener=stream.required())


def _skip_settings(stream: Expander, command: Token) -> None:
    stream.accept("*")
    skip_option(stream)
    while stream.peek() == "{":
        argument = stream.argument()
        if any(token.text in ("$", "\\[") for token in argument) and not command.text.endswith(("set", "style")):
            stream.push(braced(argument, command))
            return
        skip_option(stream, _OPTION_LIST)
