"""The glossaries package, in which a thesis may keep each of its symbols under a key."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from symsml.formats.macros.meanings import MAX_MACRO_DEPTH, Macro, braced, key_values, name_in, placed, trimmed, written
from symsml.formats.tokens import Token, Tokens, words

if TYPE_CHECKING:
    from symsml.formats.macros.expander import Expander

# Each field that is kept, and the commands that print it.
_PRINTERS = {
    "text": r"\gls \Gls \glstext \glsentrytext \acrshort \glsxtrshort",
    "name": r"\glsname \glsentryname",
    "symbol": r"\glssymbol \glsentrysymbol",
}


def _slot(field: str, key: Tokens) -> str:
    """The name under which a field is kept among the macros. No author can type it."""
    return f"\\glossary {field} {name_in(key)}"


def _define(stream: "Expander", _: Token) -> None:
    key, fields = stream.argument(), key_values(tuple(t for t in stream.argument() if t.text[0] != "%"))
    if "name" in fields:
        fields.setdefault("text", fields["name"])
    for field in fields.keys() & _PRINTERS.keys():
        stream.assign(_slot(field, key), Macro(fields[field]), everywhere=True)


def _print(field: str, stream: "Expander", call: Token) -> bool:
    """If the entry is not at hand, the command stays an unknown one."""
    if stream.peek() not in ("{", "[", "*"):
        return False
    stream.accept("*")
    stream.option()
    key = stream.argument()
    entry = stream.macros.table.get(_slot(field, stream.expanded(key)))
    if entry is None or entry.doubt or abs(call.depth) >= MAX_MACRO_DEPTH:
        stream.push(braced(key, call))
        return False
    value = trimmed(placed(entry.body, call))
    value = _in_formula(value, call) if stream.in_math else value
    suffix = () if call.text.startswith("\\glsentry") else _suffix(stream)
    stream.push(braced(value, call), suffix)
    return True


def _suffix(stream: "Expander") -> Tokens:
    """What is printed after the entry, as in `\\gls{value}[^\\pi]`. After a space, a bracket is only a bracket."""
    following = stream.raw()
    stream.push([following] if following else [])
    return (stream.option() or ()) if following and following.text == "[" else ()


def _in_formula(value: Tokens, call: Token) -> Tokens:
    """An entry is a formula between dollars, a word such as an acronym, or a bare formula."""
    dollars = [index for index, token in enumerate(value) if token.text == "$"]
    if dollars == [0, len(value) - 1]:
        return value[1:-1]
    is_word = len(value) > 1 and all(token.text.isalpha() or token.text in " -" for token in value)
    return (*written("\\text", call), *braced(value, call)) if dollars or is_word else value


EXPANDABLE: dict[str, Callable[["Expander", Token], object]] = {
    command: partial(_print, field) for field, commands in _PRINTERS.items() for command in words(commands)
}
COMMANDS: dict[str, Callable[["Expander", Token], object]] = {"\\@glossaryentry": _define}
