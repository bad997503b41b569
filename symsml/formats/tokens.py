"""TeX tokens that remember where they came from."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple


def words(text: str) -> frozenset[str]:
    """A set of spellings, written with spaces between them."""
    return frozenset(text.split())


PARAGRAPH, THIN_SPACE = "\\par", "\\,"
SPACES = (" ", THIN_SPACE)
TEXT_COMMANDS = words(r"\text \textrm \textnormal \textup \textit \textbf \textsf \texttt \mbox \hbox")

_TOKEN = re.compile(
    r"\\(?P<edge>begin|end)\s*\{(?P<environment>[\w*@]+)\}|\\(?:[A-Za-z@]+|.)|%[^\n]*|(?P<space>\s+)|.", re.DOTALL
)


class Token(NamedTuple):
    """`start` and `end` are offsets in the source. What a macro supplies has the span of the macro's call.

    `\\begin{name}`, `\\end{name}` and a comment are one token each. `depth` counts the macros that it came through.
    """

    text: str
    start: int
    end: int
    depth: int = 0

    def spelled(self, text: str) -> "Token":
        return Token(text, self.start, self.end, self.depth)


Tokens = tuple[Token, ...]


def environment_name(text: str) -> str:
    """The name in a token `\\begin{name}` or `\\end{name}`."""
    return text.partition("{")[2].removesuffix("}")


def moved(tokens: Iterable[Token], distance: int) -> Tokens:
    # This runs over every token of a document at each edit, and `Token(...)` takes twice as long.
    new = tuple.__new__
    return tuple([new(Token, (text, start + distance, end + distance, depth)) for text, start, end, depth in tokens])


def token_at(text: str, start: int, end: int) -> Token:
    match = _TOKEN.match(text, start, end)
    assert match
    spelling = match[0]
    if match.lastgroup == "environment":
        spelling = f"\\{match['edge']}{{{match['environment']}}}"
    elif match.lastgroup == "space":
        spelling = PARAGRAPH if spelling.count("\n") > 1 else " "
    return tuple.__new__(Token, (spelling, start, match.end(), 0))  # as in `moved`


def tokenize(text: str) -> Tokens:
    tokens: list[Token] = []
    position = 0
    while position < len(text):
        tokens.append(token_at(text, position, len(text)))
        position = tokens[-1].end
    return tuple(tokens)


def _spellings(tokens: Iterable[Token]) -> list[str]:
    """Each token's share of the rendered text: no space is doubled, and no command runs into a letter."""
    parts: list[str] = []
    previous = " "
    for token in tokens:
        text = token.text
        if text == " " == previous:
            parts.append("")
        elif previous[0] == "\\" and previous[-1].isalpha() and text[0].isalpha():
            parts.append(" " + text)
        else:
            parts.append(text)
        previous = text
    return parts


def render(tokens: Iterable[Token]) -> str:
    return "".join(_spellings(tokens)).rstrip()


def origin(tokens: Sequence[Token], offset: int) -> Token:
    """The token that gave the character at this offset of the rendered text."""
    for token, part in zip(tokens, _spellings(tokens), strict=True):
        offset -= len(part)
        if offset < 0:
            return token
    return tokens[-1]


def skip_spaces(tokens: Sequence[Token], index: int) -> int:
    while index < len(tokens) and tokens[index].text in SPACES:
        index += 1
    return index


def argument_at(tokens: Sequence[Token], index: int, opener: str = "{", closer: str = "}") -> tuple[Tokens, int]:
    """The group or single token that comes next, without its braces, and the index after it."""
    index = skip_spaces(tokens, index)
    if index >= len(tokens) or tokens[index].text != opener:
        return tuple(tokens[index : index + 1]), index + 1
    depth = 0
    for end in range(index, len(tokens)):
        depth += (tokens[end].text == opener) - (tokens[end].text == closer)
        if depth == 0:
            return tuple(tokens[index + 1 : end]), end + 1
    return tuple(tokens[index + 1 :]), len(tokens)


def text_at(tokens: Sequence[Token], index: int) -> str:
    return tokens[index].text if 0 <= index < len(tokens) else ""


def compact(tokens: Tokens) -> str:
    return render(token for token in tokens if token.text not in SPACES)
