"""TeX's conditionals, and the tests of LaTeX and its packages that choose between two arguments.

A test gives None if its answer lies in something that symsml doesn't have, such as a counter or a missing file.
"""

import operator
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from symsml.formats.macros.meanings import (
    MAX_MACRO_DEPTH,
    NO_VALUE,
    TRUE,
    MacroError,
    name_in,
    spelling,
    trimmed,
    written,
)
from symsml.formats.macros.quantities import read_number, skip_length
from symsml.formats.tokens import Token, Tokens, argument_at, words

if TYPE_CHECKING:
    from symsml.formats.macros.expander import Expander

Test = Callable[["Expander"], bool | None]

_COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_NAMING = words(r"\newif \let \def \gdef \edef \newcommand \renewcommand \providecommand \ifx \ifdefined \noexpand")
# These start with "if", but take their branches as arguments or are no tests at all.
_NOT_PRIMITIVE = re.compile(r"\\if(f|thenelse|(def|cs|undef|str|num|dim|bool|toggle|blank|inlist)[a-z]*)")
_SEARCHED_PER_TOKEN = 50
_ENDS = ("\\fi", "\\repeat")


class Condition(NamedTuple):
    """An open conditional. If it is not `decided`, all its branches are read."""

    name: str
    decided: bool = True


# Stands for a conditional whose test is still being read.
_TESTING = Condition("")


def undecided(stream: "Expander") -> str:
    """The name of an open conditional whose value is not known, if there is one."""
    return next((each.name for each in stream.conditions[-MAX_MACRO_DEPTH:] if not each.decided), "")


def open_condition(stream: "Expander", token: Token, holds: bool | None) -> None:
    if holds is None:
        both = token.depth == 0 or _branch_has_authors_text(stream)
        if both or stream.in_math:
            stream.conditions.append(Condition(token.text, decided=False))
            _refuse_in_formula(stream, token)
            return
    if holds or _skip_branch(stream, token, ("\\else",)) == "\\else":
        stream.conditions.append(Condition(token.text))


def _refuse_in_formula(stream: "Expander", token: Token) -> None:
    if stream.in_math:
        raise MacroError(f"the formula depends on {token.text}, whose value is not known")


def _branch_has_authors_text(stream: "Expander") -> bool:
    for count, token in enumerate(reversed(stream.pending)):
        if token.depth == 0 or token.text in ("\\else", "\\fi"):
            stream.allowance.spend(count)
            return token.depth == 0
    return True


def open_unknown(stream: "Expander", token: Token) -> bool:
    """Open a conditional of a package that is not at hand, if the command looks like one."""
    if not _looks_conditional(stream, token.text):
        return False
    open_condition(stream, token, None)
    return True


def _looks_conditional(stream: "Expander", name: str) -> bool:
    return name.startswith("\\if") and not _NOT_PRIMITIVE.fullmatch(name) and stream.peek() not in ("{", "}")


def _primitive_name(stream: "Expander", token: Token) -> str:
    """The built-in command that a token stands for; nothing for a macro."""
    macro = stream.own_macro(token)
    if macro is None:
        return token.text
    return macro.body[0].text if macro.alias else ""


def _skip_branch(stream: "Expander", opener: Token, stops: tuple[str, ...]) -> str:
    """Pass over tokens up to this conditional's end or one of the `stops`, and give that."""
    depth, previous, position = 0, "", stream.position
    while True:
        if stream.plain_text().strip():
            previous = ""
        if not (token := stream.raw()):
            break
        if token.text[0] == "\\":
            name = _primitive_name(stream, token)
            if depth == 0 and (name in _ENDS or name in stops):
                return name
            if name in _ENDS:
                depth -= 1
            elif name in _TESTS or name == "\\ifcase" or (previous not in _NAMING and _looks_conditional(stream, name)):
                depth += 1
        previous = token.text
    if opener.depth or stream.in_math:
        stream.allowance.spend((stream.position - position) // _SEARCHED_PER_TOKEN)
        stream.position = position
        raise MacroError(f"{opener.text} is never closed")
    raise MacroError(f"{opener.text} is never closed, so the rest is not checked")


@contextmanager
def _testing(stream: "Expander") -> Iterator[None]:
    index = len(stream.conditions)
    stream.conditions.append(_TESTING)
    try:
        yield
    finally:
        del stream.conditions[index]


def _conditional(stream: "Expander", token: Token) -> None:
    with _testing(stream):
        holds = _TESTS[token.text](stream)
    open_condition(stream, token, holds)


def _unless(stream: "Expander", _: Token) -> None:
    token = stream.required()
    test = _TESTS.get(_primitive_name(stream, token))
    with _testing(stream):
        holds = test(stream) if test else None
    open_condition(stream, token, None if holds is None else not holds)


def _case(stream: "Expander", token: Token) -> None:
    with _testing(stream):
        number = read_number(stream)
    if number is None:
        open_condition(stream, token, None)
        return
    reached = "\\or"
    while number and reached == "\\or":
        reached, number = _skip_branch(stream, token, ("\\or", "\\else")), number - 1
    if reached not in _ENDS:
        stream.conditions.append(Condition(token.text))


def _end_branch(stream: "Expander", token: Token) -> bool:
    if not stream.conditions:
        return token.text != "\\or"  # MathJax's name for a disjunction
    if stream.conditions[-1] is _TESTING:
        stream.push(written("\\relax", token), [token])  # as TeX does, to end the number
    elif token.text in _ENDS:
        stream.conditions.pop()
    elif stream.conditions[-1].decided:
        _skip_branch(stream, token.spelled(stream.conditions.pop().name), ())
    return True


def _meaning(stream: "Expander", token: Token) -> object:
    macro = stream.own_macro(token)
    if token.text[0] == "\\" and token.depth >= 0 and not stream.is_defined(token.text):
        # Marks such as \@nil are undefined here, but differ from each other and from all else.
        return token.text if token.text in ("\\@nil", "\\@nnil", NO_VALUE) else "\\relax"
    if macro is None:
        return ("", []) if token.text in ("\\empty", "\\@empty") else _BRACES.get(token.text, token.text)
    return _meaning(stream, macro.body[0]) if macro.alias else macro.essence


_BRACES = {"\\bgroup": "{", "\\egroup": "}"}


def _same_meaning(stream: "Expander") -> bool | None:
    tokens = stream.required(), stream.required()
    macros = [macro for token in tokens if (macro := stream.own_macro(token))]
    stream.allowance.spend(sum(len(macro.body) for macro in macros))
    if any(macro.doubt for macro in macros):
        return None
    return _meaning(stream, tokens[0]) == _meaning(stream, tokens[1])


def _two_characters(stream: "Expander") -> list[str]:
    """The next two tokens that are no macros. All commands are alike, and are given as a backslash."""
    found: list[str] = []
    while len(found) < 2:
        token = stream.required()
        if token.text == "\\noexpand":
            found.append(stream.required().text[0])
        elif token.text[0] != "\\" or not stream.expand(token):
            found.append(token.text[0])
    return found


def _same_category(stream: "Expander") -> bool:
    return len({"a" if c.isalpha() else c if c in "\\{}$&#^_~" else "." for c in _two_characters(stream)}) == 1


def _compare_numbers(stream: "Expander") -> bool | None:
    left = read_number(stream)
    if stream.peek() not in _COMPARISONS:
        return None
    compare, right = _COMPARISONS[stream.required().text], read_number(stream)
    return None if left is None or right is None else compare(left, right)


def _is_odd(stream: "Expander") -> bool | None:
    number = read_number(stream)
    return None if number is None else number % 2 == 1


def _compare_lengths(stream: "Expander") -> None:
    if skip_length(stream) and stream.peek() in _COMPARISONS:
        stream.solid()
        skip_length(stream)


def _about_a_box(stream: "Expander") -> None:
    read_number(stream)


def _name_is_defined(stream: "Expander") -> bool:
    return stream.is_defined("\\" + spelling(stream.expanded(stream.until("\\endcsname", nesting="\\csname"))))


def _always(value: bool) -> Test:
    return lambda _: value


_TESTS: dict[str, Test] = {
    # The document is taken to be typeset by pdfLaTeX.
    **dict.fromkeys(words(r"\iftrue \ifpdf \ifpdftex \ifPDFTeX \if@display"), _always(True)),
    **dict.fromkeys(words(r"\iffalse \ifxetex \ifXeTeX \ifluatex \ifLuaTeX \iftutex \ifvtex"), _always(False)),
    **dict.fromkeys(words(r"\ifinner \ifvmode \ifmeasuring@"), _always(False)),
    # The side of the page only moves things about, and `\includeonly` leaves no chapter unchecked.
    **dict.fromkeys(words(r"\ifoddpage \ifcpoddpage"), _always(True)),
    "\\if@partsw": _always(False),
    **dict.fromkeys(words(r"\ifvoid \ifhbox \ifvbox \ifeof"), _about_a_box),
    "\\ifmmode": lambda stream: stream.in_math,
    "\\ifhmode": lambda stream: not stream.in_math,
    "\\ifx": _same_meaning,
    "\\if": lambda stream: len(set(_two_characters(stream))) == 1,
    "\\ifcat": _same_category,
    "\\ifnum": _compare_numbers,
    "\\ifodd": _is_odd,
    "\\ifdim": _compare_lengths,
    "\\ifdefined": lambda stream: stream.is_defined(stream.required().text),
    "\\ifcsname": _name_is_defined,
}


def _choose(test: Test, branches: str, stream: "Expander", token: Token) -> None:
    """Keep one of the arguments that follow the test's own. `branches` has T for the true one and F for the false."""
    holds = test(stream)
    arguments = {letter: stream.argument() for letter in branches}
    if holds is not None:
        stream.push(arguments.get("T" if holds else "F", ()))
    elif stream.in_math or any(each.depth == 0 for argument in arguments.values() for each in argument):
        stream.push(*arguments.values(), written("\\fi", token))
        stream.conditions.append(Condition(token.text, decided=False))
        _refuse_in_formula(stream, token)
    else:
        stream.push(arguments.get("F", ()))


def _text(stream: "Expander") -> str:
    return spelling(stream.expanded(stream.argument()))


def _switch(stream: "Expander", name: str) -> bool | None:
    """The value of a conditional that `\\newif` has made."""
    macro = stream.macros.table.get(name)
    if macro is None:
        return stream.in_math if name == "\\ifmmode" else None
    return {"\\iftrue": True, "\\iffalse": False}.get(spelling(macro.body)) if not macro.doubt else None


def _next_is(stream: "Expander", _: Token) -> None:
    """`\\@ifnextchar`: keep the first branch if the next token is the one sought, and otherwise the second."""
    sought = name_in(stream.argument())
    branches = stream.argument(), stream.argument()
    found = stream.peek() == _BRACES.get(sought, sought)
    if found and (token := stream.solid()):
        stream.push([token])
    stream.push(branches[0] if found else branches[1])


def _has_empty_body(stream: "Expander") -> bool:
    macro = stream.macros.table.get(name_in(stream.argument()))
    return macro is not None and not trimmed(macro.body)


def _has_substring(stream: "Expander") -> bool | None:
    """xstring's test. With an option, it asks for several occurrences, which are not counted."""
    stream.accept("*")
    count, whole, part = stream.option(), _text(stream), _text(stream)
    return None if count else bool(part) and part in whole


def _if_then(stream: "Expander") -> bool | None:
    """The test of `\\ifthenelse`, whose `\\AND` and `\\OR` are worked out from left to right."""
    tokens = stream.argument()
    joints = [i for i, token in enumerate(tokens) if token.text.lower() in ("\\and", "\\or")]
    if any(token.text == "\\(" for token in tokens):
        return None
    value = _if_then_atom(stream, tokens[: joints[0]] if joints else tokens)
    for start, end in zip(joints, [*joints[1:], len(tokens)], strict=False):
        pair, decisive = (value, _if_then_atom(stream, tokens[start + 1 : end])), tokens[start].text.lower() == "\\or"
        value = decisive if decisive in pair else None if None in pair else not decisive
    return value


def _if_then_atom(stream: "Expander", tokens: Tokens) -> bool | None:
    tokens = trimmed(tokens)
    negated = bool(tokens) and tokens[0].text.lower() == "\\not"
    tokens = trimmed(tokens[1:]) if negated else tokens
    first, index = argument_at(tokens, 1)
    value: bool | None = None
    match tokens[0].text if tokens else "":
        case "\\equal":
            value = spelling(stream.expanded(first)) == spelling(stream.expanded(argument_at(tokens, index)[0]))
        case "\\isempty":
            value = not trimmed(first)
        case "\\isundefined":
            value = not stream.is_defined(name_in(first))
        case "\\boolean":
            value = _switch(stream, "\\if" + name_in(first))
        case _:
            value = _compared(spelling(stream.expanded(tokens)))
    return None if value is None else value != negated


def _compared(text: str) -> bool | None:
    match = re.fullmatch(r" *(-?[0-9]{1,9}) *([<=>]) *(-?[0-9]{1,9}) *", text)
    return _COMPARISONS[match[2]](int(match[1]), int(match[3])) if match else None


def _numbers_are(sign: str) -> Test:
    return lambda stream: _compared(_text(stream) + (sign or _text(stream)) + _text(stream))


def _negation(test: Test) -> Test:
    return lambda stream: None if (value := test(stream)) is None else not value


_CHOICES: dict[str, Test] = {
    "\\ifthenelse": _if_then,
    "\\ifdef": lambda stream: stream.is_defined(name_in(stream.argument())),
    "\\ifcsdef": lambda stream: stream.is_defined("\\" + _text(stream)),
    "\\ifblank": lambda stream: not trimmed(stream.argument()),
    "\\ifstrempty": lambda stream: not stream.argument(),
    "\\ifdefempty": _has_empty_body,
    "\\ifstrequal": lambda stream: spelling(stream.argument()) == spelling(stream.argument()),
    "\\ifdefstring": lambda stream: _text(stream) == spelling(stream.argument()),
    "\\IfStrEq": lambda stream: _text(stream) == _text(stream),
    "\\IfSubStr": _has_substring,
    "\\ifbool": lambda stream: _switch(stream, "\\if" + _text(stream)),
    "\\iftoggle": lambda stream: _switch(stream, "\\if@toggle@" + _text(stream)),
    "\\ifnumcomp": _numbers_are(""),
    "\\ifnumequal": _numbers_are("="),
    "\\ifnumgreater": _numbers_are(">"),
    "\\ifnumless": _numbers_are("<"),
    # Another package, which is not at hand, may have loaded it.
    "\\@ifpackageloaded": lambda stream: stream.macros.has_loaded(_text(stream)) or None,
    "\\@ifclassloaded": lambda stream: stream.macros.has_loaded(_text(stream)),
}
_CHOICES |= {
    name: _negation(_CHOICES[positive])
    for positive, names in {
        "\\ifdef": r"\ifundef",
        "\\ifcsdef": r"\ifcsundef \@ifundefined",
        "\\ifblank": r"\notblank",
        "\\ifbool": r"\notbool",
        "\\iftoggle": r"\nottoggle",
    }.items()
    for name in names.split()
}
_XPARSE_CHOICES: dict[str, Test] = {
    "\\IfBoolean": lambda stream: name_in(stream.argument()) == TRUE,
    "\\IfNoValue": lambda stream: name_in(stream.argument()) == NO_VALUE,
    "\\IfValue": lambda stream: name_in(stream.argument()) != NO_VALUE,
    "\\IfBlank": _CHOICES["\\ifblank"],
    "\\IfEmpty": _CHOICES["\\ifstrempty"],
}

EXPANDABLE: dict[str, Callable[["Expander", Token], object]] = {
    **dict.fromkeys(_TESTS, _conditional),
    **dict.fromkeys(("\\else", "\\or", *_ENDS), _end_branch),
    **{name: partial(_choose, test, "TF") for name, test in _CHOICES.items()},
    **{
        name + branches: partial(_choose, test, branches)
        for name, test in _XPARSE_CHOICES.items()
        for branches in ("TF", "T", "F")
    },
    **dict.fromkeys(words(r"\@ifnextchar \kernel@ifnextchar \new@ifnextchar"), _next_is),
    "\\ifcase": _case,
    "\\unless": _unless,
}
