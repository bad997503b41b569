"""Macros that are defined outside formulas: in TeX, or as data for MathJax or KaTeX. No script is run."""

import re
from contextlib import suppress

from symsml.formats.macros import DEFINERS, Expander, MacroError, Macros
from symsml.formats.sources import MARK_TOKENS

DEFINER = "(?:" + "|".join(map(re.escape, DEFINERS)) + ")(?![A-Za-z@])"

_STRING = r"""(?:(?:raw|r|String\.raw)?+(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`[^`]*+`))"""
_GAP = r"(?:[\s,]|(?://|\#)[^\n]*+|/\*(?:[^*]|\*(?!/))*+\*/)*+"
_TABLE = r"""(?i:macros)["']?\s*+(?:[:=]\s*+\{|=>\s*+Dict\()"""
_ENTRY = (
    rf"{_GAP}:?(?P<name>{_STRING}|\w++)\s*+(?::|=>)\s*+(?:(?P<plain>{_STRING})"
    rf"|\[\s*+(?P<body>{_STRING})(?:\s*+,\s*+(?P<arity>\d)(?:\s*+,\s*+(?P<default>{_STRING}))?)?[\s,]*+\]"
    r"|(?P<computed>))(?P<rest>(?:[^,}\n/\#]|/(?![/*]))*+)"
)


def define_at(text: str, start: int, end: int, macros: Macros) -> int:
    """Carry out the definition that starts at this offset, and return its end."""
    stream = Expander(text, macros, start, end)
    command = stream.raw()
    assert command
    stream.define(command)
    return stream.position


def define_in_tex(text: str, macros: Macros) -> None:
    """Carry out each definition that is in no comment. A broken one leaves its name unknown to the formulas."""
    position, pattern = 0, re.compile(rf"(?P<definer>{DEFINER})|\\.|(?<![{{\d])%(?!\}}).*|<!--(?s:.*?)(?:-->|\Z)")
    while match := pattern.search(text, position):
        macros.allowance.spend(1)
        position = match.end()
        if match["definer"]:
            with suppress(MacroError):
                position = max(position, define_at(text, match.start(), len(text), macros))


def define_in_script(text: str, macros: Macros) -> None:
    """Take the entries of each table of macros in JavaScript, Python or Julia, as far as they are plain data."""
    position = 0
    while table := re.compile(_TABLE).search(text, position):
        position = table.end()
        macros.allowance.spend(MARK_TOKENS + (len(text) - position) // 100)
        while entry := re.compile(_ENTRY).match(text, position):
            position = entry.end()
            macros.allowance.spend(MARK_TOKENS)
            if entry["computed"] is None and not entry["rest"].strip(" \t\r)"):
                default = entry["default"] and _value(entry["default"])
                define(_value(entry["name"]), _value(entry["plain"] or entry["body"]), entry["arity"], default, macros)
            if entry["computed"] is None and entry["rest"].lstrip().startswith(")"):
                break  # Julia's table ends here.


def define_in_html(text: str, macros: Macros) -> None:
    define_in_script(text, macros)
    define_in_tex(text, macros)


def define(name: str, body: str, arity: str | None, default: str | None, macros: Macros) -> None:
    """Define a macro from its parts. KaTeX gives no arity: the highest parameter tells it."""
    name = name.removeprefix("\\")
    if re.fullmatch("[A-Za-z]+", name):
        arity = arity or max(re.findall(r"(?<!\\)#(\d)", body), default="0")
        option = "" if default is None else f"[{default}]"
        text = f"\\renewcommand{{\\{name}}}[{arity}]{option}{{{body}}}"
        with suppress(MacroError):
            define_at(text, 0, len(text), macros)


def _value(literal: str) -> str:
    """What a bare name or a string stands for. A lone backslash before a letter is TeX's, as Python keeps it."""
    string = re.fullmatch(r"""(raw|r|String\.raw)?["'`](.*).""", literal, re.DOTALL)
    if not string:
        return literal
    return string[2] if string[1] else re.sub(r"\\([^A-Za-z])", r"\1", string[2])
