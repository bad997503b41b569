"""The commands that give other commands their meanings."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from symsml.formats.macros.library import is_standard
from symsml.formats.macros.meanings import (
    Macro,
    MacroError,
    Parameter,
    braced,
    frozen,
    key_values,
    name_in,
    spelling,
    written,
)
from symsml.formats.macros.signatures import from_letters, from_parameter_text
from symsml.formats.tokens import Token, Tokens, tokenize, words

if TYPE_CHECKING:
    from symsml.formats.macros.expander import Expander

Definer = Callable[["Expander", Token], None]

_SIZES = (Parameter("t", ("*",), kept=False), Parameter("[", kept=False))


def _command_name(stream: "Expander") -> str:
    return name_in(stream.argument())


def _expanded_name(stream: "Expander") -> str:
    return spelling(stream.expanded(stream.argument())).strip()


def _yields(stream: "Expander", definer: Token, name: str) -> bool:
    """Whether this is a definition that leaves an earlier one alone."""
    return definer.text.lower().startswith("\\provide") and stream.is_defined(name)


def _count(stream: "Expander") -> str:
    return name_in(stream.option() or ()) or "0"


def _arity(count: str) -> int:
    if not re.fullmatch("[0-9]", count):
        raise MacroError(f"a macro takes 0 to 9 arguments, not {count}")
    return int(count)


def _latex_macro(stream: "Expander") -> Macro:
    """What follows the name in `\\newcommand`."""
    count, default, body = _count(stream), stream.option(), stream.argument()
    return Macro(body, _arity(count), default, robust=default is not None)


def _command(stream: "Expander", definer: Token) -> None:
    stream.accept("*")
    name, macro = _command_name(stream), _latex_macro(stream)
    if not _yields(stream, definer, name):
        stream.assign(name, macro._replace(robust=macro.robust or "robust" in definer.text.lower()))


def _keyed_command(stream: "Expander", definer: Token) -> None:
    """xargs' `\\newcommandx`, in which each argument that is given a default, as by `[1=a, 3=b]`, is optional."""
    stream.accept("*")
    name, count = _command_name(stream), _count(stream)
    defaults, body = key_values(stream.option() or ()), stream.argument()
    if "usedefault" in defaults:
        raise MacroError(f"the key usedefault of {definer.text} is not known")
    numbers = map(str, range(1, _arity(count) + 1))
    signature = tuple(Parameter("[", default=defaults[n]) if n in defaults else Parameter("m") for n in numbers)
    if not _yields(stream, definer, name):
        stream.assign(name, Macro(body, signature=signature, robust=True))


def _document_command(stream: "Expander", definer: Token) -> None:
    name, letters, body = _command_name(stream), stream.argument(), stream.argument()
    if not _yields(stream, definer, name):
        stream.assign(name, Macro(body, signature=from_letters(letters), robust="Expandable" not in definer.text))


def _primitive(stream: "Expander", definer: Token) -> None:
    name = stream.required().text
    if first := stream.solid():
        stream.push([first])
    parameters, body = from_parameter_text(stream.until("{")), stream.until("}")
    if definer.text.endswith(("edef", "xdef")):
        body = stream.expanded(body)
    stream.assign(name, Macro(body, signature=parameters), everywhere=definer.text.endswith(("gdef", "xdef")))


def _copy(stream: "Expander", name: str, other: Token) -> None:
    macro = stream.own_macro(other) or Macro((frozen(other),), alias=True)
    stream.assign(name, macro._replace(expired=False))


def _let(stream: "Expander", _: Token) -> None:
    name = stream.required().text
    stream.accept("=")
    _copy(stream, name, stream.required())


def _copy_command(stream: "Expander", _: Token) -> None:
    name, other = _command_name(stream), stream.argument()
    if other:
        _copy(stream, name, other[0])


def _future_let(stream: "Expander", _: Token) -> None:
    name, first, second = stream.required().text, stream.required(), stream.required()
    _copy(stream, name, second)
    stream.push([first, second])


def _operator(stream: "Expander", definer: Token) -> None:
    operator = "\\operatorname*" if stream.accept("*") else "\\operatorname"
    name = _command_name(stream)
    stream.assign(name, Macro((*tokenize(operator), *braced(stream.argument(), definer)), robust=True))


def _paired_delimiter(stream: "Expander", definer: Token) -> None:
    """mathtools' three forms: the second has a body, and the third also code before and after the brackets."""
    name, has_body, has_code = _command_name(stream), "X" in definer.text, definer.text.endswith("XPP")
    count = _count(stream) if has_body else "1"
    before = stream.argument() if has_code else ()
    left, right = (stream.argument() or tokenize(".") for _ in range(2))
    after = stream.argument() if has_code else ()
    inner = (*tokenize(" \\begingroup"), *stream.argument(), *tokenize("\\endgroup")) if has_body else tokenize(" #1")
    body = (*before, *tokenize("\\left"), *left, *inner, *tokenize("\\right"), *right, *after)
    stream.assign(name, Macro(body, signature=(*_SIZES, *[Parameter("m")] * _arity(count)), robust=True))


def _assign_environment(stream: "Expander", definer: Token, name: str, begin: Macro, end: Tokens) -> None:
    opener, closer = f"\\begin{{{name}}}", f"\\end{{{name}}}"
    if _yields(stream, definer, opener):
        return
    if any(token.text == "#" for token in end):  # It uses the arguments, so it is defined anew at each start.
        setting = (definer.spelled("\\def"), definer.spelled(closer), *braced(end, definer))
        begin, end = begin._replace(body=(*setting, *begin.body)), ()
    stream.assign(opener, begin)
    stream.assign(closer, Macro(end))
    if stream.macros.table.get(opener) is not None and not is_standard("\\" + name):
        for command, macro in (("\\" + name, begin), ("\\end" + name, Macro(end))):
            if command not in stream.macros.table:
                stream.assign(command, macro)


def _environment(stream: "Expander", definer: Token) -> None:
    stream.accept("*")
    if stream.accept("<"):  # beamer's overlays
        stream.accept(">")
    name, begin = _expanded_name(stream), _latex_macro(stream)
    _assign_environment(stream, definer, name, begin, stream.argument())


def _document_environment(stream: "Expander", definer: Token) -> None:
    name, letters, begin, end = _expanded_name(stream), stream.argument(), stream.argument(), stream.argument()
    _assign_environment(stream, definer, name, Macro(begin, signature=from_letters(letters, name)), end)


def _collecting_environment(stream: "Expander", definer: Token) -> None:
    """environ's `\\BODY` becomes one more argument, so that its tokens keep their places."""
    name, macro, end = _expanded_name(stream), _latex_macro(stream), stream.option() or ()
    argument = tokenize(f"#{macro.arity + 1}")
    body = [each for token in macro.body for each in (argument if token.text == "\\BODY" else [token])]
    if len(body) == len(macro.body):
        body[:0] = (*tokenize("\\def\\BODY"), *braced(argument, definer))
    signature = (*macro.parameters, *from_letters(tokenize("b"), name))
    _assign_environment(stream, definer, name, Macro(tuple(body), signature=signature), end)


def _keyed_theorem(stream: "Expander", definer: Token) -> None:
    """thmtools' `\\declaretheorem`, whose title is its name unless a key gives one."""
    before, names, after = stream.option() or (), name_in(stream.argument()), stream.option() or ()
    settings = key_values(before) | key_values(after)
    for name in map(str.strip, names.split(",")):
        title = next((settings[key] for key in ("name", "title", "heading") if key in settings), None)
        stream.push(
            written(f"\\newtheorem{{{name}}}", definer), braced(title or written(name.title(), definer), definer)
        )


def _new_switch(stream: "Expander", definer: Token) -> None:
    switch = stream.required()
    stream.assign(switch.text, Macro((frozen(definer.spelled("\\iffalse")),), alias=True))
    for value in ("true", "false"):
        setting = (definer.spelled("\\let"), switch, definer.spelled("\\if" + value))
        stream.assign(f"\\{switch.text[3:]}{value}", Macro(setting))


def _append(stream: "Expander", definer: Token) -> None:
    name, more = _command_name(stream), stream.argument()
    macro = stream.macros.table.get(name)
    if macro is not None or name.startswith("\\@"):
        doubled = [each for token in more for each in ((token, token) if token.text == "#" else (token,))]
        body = (*(macro.body if macro else ()), *doubled)
        stream.allowance.spend(len(body))
        stream.macros.assign(name, (macro or Macro(()))._replace(body=body, alias=False), everywhere=True)


_ALPHABETS = {"OMS|cmsy|eus": "\\mathcal", "pzc|rsfs": "\\mathscr", "bb|dsrom|msb": "\\mathbb", "euf": "\\mathfrak"}
_ALPHABETS |= {"ss|sf|phv": "\\mathsf", "tt": "\\mathtt"}


def _alphabet(stream: "Expander", _: Token) -> None:
    """`\\DeclareMathAlphabet`: the font is the standard one of the same family and weight."""
    name, encoding, family, series, shape = (name_in(stream.argument()) for _ in range(5))
    font = next((font for pattern, font in _ALPHABETS.items() if re.search(pattern, f"{encoding} {family}")), "")
    body = f"{font}{{#1}}" if font else "\\mathrm{#1}" if shape == "n" else "#1"
    if not is_standard(name) and (font or "b" in series):
        stream.assign(name, Macro(tokenize(f"\\boldsymbol{{{body}}}" if "b" in series else body), 1))


def _global(stream: "Expander", _: Token) -> None:
    following = stream.peek()
    switch = stream.macros.table.get(following)
    stream.everywhere = (
        following in DEFINERS
        or following in ("\\long", "\\expandafter", "\\@namedef")
        or (switch is not None and spelling(switch.body[:1]) == "\\let")
    )


def _family(pattern: str, prefixes: str, definer: Definer) -> dict[str, Definer]:
    return {pattern.replace("*", prefix): definer for prefix in prefixes.split()}


_XPARSE = "New Renew Provide Declare"
DEFINERS: dict[str, Definer] = {
    **_family("\\*command", "new renew provide newmath renewmath providemath declaremath", _command),
    **_family("\\*robustcmd", "new renew provide", _command),
    "\\DeclareRobustCommand": _command,
    **_family("\\*commandx", "new renew provide", _keyed_command),
    "\\DeclareRobustCommandx": _keyed_command,
    **_family("\\*DocumentCommand", _XPARSE, _document_command),
    **_family("\\*ExpandableDocumentCommand", _XPARSE, _document_command),
    **_family("\\*environment", "new renew provide", _environment),
    **_family("\\*DocumentEnvironment", _XPARSE, _document_environment),
    **_family("\\*Environ", "New Renew", _collecting_environment),
    **dict.fromkeys(words(r"\def \gdef \edef \xdef \protected@edef \protected@xdef"), _primitive),
    **_family("\\DeclarePairedDelimiter*", "X XPP", _paired_delimiter),
    "\\DeclarePairedDelimiter": _paired_delimiter,
    "\\DeclareMathOperator": _operator,
    "\\let": _let,
    **_family("\\*CommandCopy", "New Renew Declare", _copy_command),
    "\\LetLtxMacro": _copy_command,
}
# These define too, but only a LaTeX file has them.
ASSIGNMENTS: dict[str, Definer] = {
    "\\futurelet": _future_let,
    "\\newif": _new_switch,
    "\\global": _global,
    "\\declaretheorem": _keyed_theorem,
    "\\DeclareMathAlphabet": _alphabet,
    **dict.fromkeys(words(r"\g@addto@macro \appto \gappto"), _append),
}
