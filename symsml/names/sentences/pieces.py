"""A given cut into its words and the formulas among them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from symsml.errors import ReadError, Span
from symsml.patterns import deferred
from symsml.syntax import vocabulary as known
from symsml.syntax.parser import parse
from symsml.syntax.plain_words import is_word
from symsml.syntax.tree import Syntax

SLOT = "#"
_LEXEME = deferred(r"\\[A-Za-z]+|\\.|i\.i\.d\.?|w\.r\.t\.?|a\.s\.|[A-Za-z]+|\S", re.DOTALL)
_IN_PROSE = deferred(r"\$(?P<dollars>.+?)\$|\\\((?P<round>.+?)\\\)|\\[A-Za-z]+|\\.|\d+(?:\.\d+)?|\w[\w.']*|[,;:()]")
_SPACING = {*known.THIN_SPACES, *known.WIDE_SPACES, "$", ".", "-", "–"}
_BEFORE_ARTICLE = frozenset("is are be has have with on of in over from form forms follows denotes and".split())  # noqa: SIM905
_AFTER_SYMBOL = frozenset(["and", "is", "are", "for", "with", "or"])
_MORE_WORDS = frozenset("let do does law map per sum up we it pmf pdf rv w.r.t. w.r.t a.s. top its dot fix big".split())  # noqa: SIM905


class Piece(NamedTuple):
    """`text` is a word in lower case, a mark of punctuation, or `SLOT` for a formula.

    A formula has its LaTeX as `written`, and its `tree` unless it is a lone sign such as `\\odot`.
    """

    text: str
    span: Span
    written: str = ""
    tree: Syntax | None = None


def pieces(source: str, names: frozenset[str]) -> list[Piece]:
    """`names` are the runs of letters that are symbols."""
    lexemes = list(_LEXEME.finditer(source))
    prose = list(_text_groups(source, lexemes)) or list(_bare_words(source, lexemes, names))
    found: list[Piece] = []
    position = 0
    for outer, inner in prose:
        found += _between(source, Span(position, outer.start), names)
        found += _words(source, inner, names)
        position = outer.end
    return found + list(_between(source, Span(position, len(source)), names))


def _depths(lexemes: list[re.Match[str]]) -> Iterator[int]:
    """How many groups and environments lie around each lexeme. A brace is outside its own group."""
    depth = 0
    for lexeme in lexemes:
        depth -= lexeme[0] in ("}", r"\end")
        yield depth
        depth += lexeme[0] in ("{", r"\begin")


def _text_groups(source: str, lexemes: list[re.Match[str]]) -> Iterator[tuple[Span, Span]]:
    """Each `\\text{...}` that holds prose and not a name, and its content."""
    outer = [lexeme for lexeme, depth in zip(lexemes, _depths(lexemes), strict=True) if depth == 0]
    for place, (command, opening, closing) in enumerate(zip(outer, outer[1:], outer[2:], strict=False)):
        if command[0] in known.TEXT and opening[0] + closing[0] == "{}":
            content, before = source[opening.end() : closing.start()], outer[place - 1][0] if place else ""
            is_apart = before in _SPACING and content.islower() and not source.startswith(("(", "["), closing.end())
            if before not in ("_", "^") and (" " in content or content.startswith("-") or is_apart):
                yield Span(command.start(), closing.end()), Span(opening.end(), closing.start())


def _bare_words(source: str, lexemes: list[re.Match[str]], names: frozenset[str]) -> Iterator[tuple[Span, Span]]:
    """The words that are typed among the symbols."""
    dollars, last_word = 0, ""
    for place, (lexeme, depth) in enumerate(zip(lexemes, _depths(lexemes), strict=True)):
        text, span = lexeme[0], Span(*lexeme.span())
        dollars += text == "$"
        before, after = source[: span.start][-1:].strip(), source[span.end :][:1].strip()
        is_free = not (depth or dollars % 2) and before in "-$,(;" and after in "-,.);:" and text not in names
        if text == "a":
            following = lexemes[place + 1][0] if lexemes[place + 1 :] else "."
            is_operand = following in _AFTER_SYMBOL or (following in known.SIGNS and following != "(")
            is_prose = not is_operand and (last_word in _BEFORE_ARTICLE or (not place and is_word(following)))
        else:
            is_prose = is_word(text) or is_word(text.lower()) or text.lower() in _MORE_WORDS or text[:5] == "i.i.d"
        last_word = text.lower() if is_free and is_prose else ""
        if last_word:
            yield span, span


def _words(source: str, span: Span, names: frozenset[str]) -> Iterator[Piece]:
    """In prose, a number and a lone letter are formulas too."""
    for match in _IN_PROSE.finditer(source, *span):
        text, place = match[0], Span(*match.span(match.lastgroup or 0))
        is_letter = len(text.rstrip(".")) == 1 and text[0].isalpha() and text != "a"
        is_article = text == "A" and not source[: span.start].count("$") and match.start() == span.start
        if text in _SPACING:
            continue
        if match.lastgroup or text[0] == "\\" or text[0].isdigit() or (is_letter and not is_article):
            yield _formula(source, place, names)
        else:
            yield Piece(text.lower().removesuffix("'s").replace(".", "").replace("'", ""), place)


def _between(source: str, span: Span, names: frozenset[str]) -> Iterator[Piece]:
    """The formula between two runs of words. Commas and unpaired brackets at its ends belong to the sentence."""
    lexemes = list(_LEXEME.finditer(source, *span))
    after: list[Piece] = []
    while lexemes:
        texts = [lexeme[0] for lexeme in lexemes]
        unclosed = texts.count("(") + texts.count("[") - texts.count(")") - texts.count("]")
        is_sign = texts[0] == "-" and source[: lexemes[0].start()][-1:].strip() in ("", "}") and len(texts) > 1
        if (texts[0] in _SPACING and not is_sign) or texts[0] in ",;:)" or (texts[0] == "(" and unclosed > 0):
            yield from _punctuation(lexemes.pop(0))
        elif texts[-1] in _SPACING or texts[-1] in ",;:(" or (texts[-1] == ")" and unclosed < 0):
            after[:0] = _punctuation(lexemes.pop())
        else:
            yield _formula(source, Span(lexemes[0].start(), lexemes[-1].end()), names)
            break
    yield from after


def _punctuation(lexeme: re.Match[str]) -> list[Piece]:
    return [] if lexeme[0] in _SPACING else [Piece(lexeme[0], Span(*lexeme.span()))]


def _formula(source: str, span: Span, names: frozenset[str]) -> Piece:
    written = source[slice(*span)].replace("$", " ")
    with suppress(ReadError):
        return Piece(SLOT, span, written, parse(written, names))
    return Piece(SLOT, span, written)
