"""One formula of a LaTeX file, from its opening delimiter to its closing one."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from zlib import crc32

from symsml.formats.elements import MATH_ENVIRONMENTS, Element, Formula, Notice
from symsml.formats.formulas import formula
from symsml.formats.latex.overlays import last_slide
from symsml.formats.macros import Expander, MacroError
from symsml.formats.sources import Source
from symsml.formats.tokens import PARAGRAPH, TEXT_COMMANDS, Token, environment_name

PICTURE = re.compile(r"\\begin\{(tikzpicture|tikzcd|pgfpicture|pspicture|picture|circuitikz|forest)\*?\}")

_DISPLAY = re.compile(rf"\\begin\{{({MATH_ENVIRONMENTS})\*?\}}")
_CLOSERS = {"$": "$", "$$": "$", "\\[": "\\]", "\\(": "\\)", "\\begin{math}": "\\end{math}"}


def opens_formula(text: str) -> bool:
    return text in _CLOSERS or bool(_DISPLAY.match(text))


def read_formula(source: Source, stream: Expander, opener: Token, ends_text: Callable[[str], bool]) -> list[Element]:
    """`ends_text` tells the tokens that only the text around can hold: one of them shows that a closer is missing."""
    if opener.text == "$" and (second := stream.raw()):
        if second.text == "$":
            opener = opener.spelled("$$")
        else:
            stream.pending.append(second)
    display = opener.text not in ("$", "\\(", "\\begin{math}")
    stream.in_math = True
    stream.macros.open_group("$")
    try:
        *comments, whole = formula(
            source, opener.start, _body(stream, opener, ends_text), stream.macros, display=display
        )
    finally:
        stream.in_math = False
        stream.macros.close_group("$")
    assert isinstance(whole, Formula)
    try:
        tokens, varies = last_slide(whole.tokens)
    except MacroError as error:
        return [*comments, replace(whole, tokens=(), problem=str(error))]
    if varies:
        comments.append(Notice.at(source, opener.start, "this formula is checked only as its last slide shows it"))
    return [*comments, whole if tokens is whole.tokens else replace(whole, tokens=tokens)]


def _body(stream: Expander, opener: Token, ends_text: Callable[[str], bool]) -> Iterator[Token]:
    closer = _CLOSERS.get(opener.text) or opener.text.replace("begin", "end", 1)
    # amsmath defines \] as the end of these, so authors mix them.
    closers = (closer, "\\]") if opener.text in ("\\begin{equation*}", "\\begin{displaymath}") else (closer,)
    if opener.text not in _CLOSERS:
        yield opener
    problem, text_depth, inner_environments, previous = "", 0, 0, ""
    while True:
        try:
            token = stream.next()
        except MacroError as error:
            problem = problem or str(error)
            continue
        if token is None or (
            len(token.text) > 1
            and _interrupts(token.text, "" if inner_environments else opener.text, ends_text)
            and token.text != closer
        ):
            stream.pending += [token] if token else []
            raise MacroError(problem or f"{opener.text} is never closed")
        # Inside \text{...} or a tag, a dollar starts a formula of its own.
        if token.text in closers and not (text_depth and closer in ("$", "\\)", "\\end{math}")):
            break
        if token.text == "{" and (text_depth or previous in TEXT_COMMANDS or previous == "\\tag"):
            text_depth += 1
        elif token.text == "}" and text_depth:
            text_depth -= 1
        elif picture := PICTURE.match(token.text):
            # An unknown command, with a number that tells different pictures apart.
            drawing = stream.skip_past(token.text.replace("begin", "end", 1)) or ""
            stream.macros.close_group(environment_name(token.text))
            yield from map(token.spelled, ("\\" + picture[1], "{", *str(crc32(drawing.encode(errors="replace"))), "}"))
            continue
        elif len(token.text) > 5:
            inner_environments += token.text.startswith("\\begin{") - token.text.startswith("\\end{")
        previous = previous if token.text == " " else token.text
        yield token
    if opener.text == "$$":
        stream.accept("$")
    if problem:
        raise MacroError(problem)


def _interrupts(text: str, opener: str, ends_text: Callable[[str], bool]) -> bool:
    if text == PARAGRAPH:
        return opener in ("$", "$$", "\\(")
    return text == "\\[" or ends_text(text) or bool(_DISPLAY.match(text))
