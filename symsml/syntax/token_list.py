"""The tokens of a formula as they are made, and what braces and sized delimiters do to the earlier ones."""

import re
from itertools import pairwise
from typing import Literal, NamedTuple

from symsml.errors import ReadError, Span
from symsml.syntax import vocabulary as known

DEEPEST_BRACES = 100
Kind = Literal["number", "name", "operator", "words", "sign", "begin", "end", "unknown", "binary", "faulty"]
SCRIPT_FOLLOWS = re.compile(r"\s*[_^]")
_ENDS_CLAUSE = frozenset(["&", "\\\\", "for", "if", "and", "otherwise"])
_TAKES_ARGUMENT = frozenset(["^", "_", r"\frac", r"\binom", r"\sqrt", r"\underset", r"\overset", *known.ACCENTS])
_TAKES_ARGUMENT |= {r"\substack", r"\underbrace", r"\boxed"}
_PLAIN_BARS = {r"\lvert": "|", r"\rvert": "|", r"\lVert": r"\|", r"\rVert": r"\|"}
_OVER_ARRAYS = known.OPTIMA | {"nabla", r"\partial", "E"}  # what has a variable for a subscript
OPENERS = ("(", "[", r"\{", r"\langle", r"\lfloor", r"\lceil")
CLOSERS = (")", "]", r"\}", r"\rangle", r"\rfloor", r"\rceil")
# `{}` where it touches a symbol and a script follows, as in `x_i{}^2`, and where it stands apart, as in `{}^t A`.
POSTSCRIPT, PRESCRIPT = "{}", "{ }"
# Stands for a `#` of the author's. In a name, the plain sign marks the place of an index or an argument.
NUMBER_SIGN = "＃"


class LimitError(ReadError):
    """The formula is too large, so no other reading would help."""


class Token(NamedTuple):
    """`gap` is the explicit space before it: 1 for a thin one, 2 for a quad.

    `upright` is the name that words or an upright d would make. A name `is_function` if it is set as an operator.
    """

    kind: Kind
    text: str
    start: int
    end: int
    gap: int = 0
    upright: str = ""
    is_function: bool = False


class TokenList:
    def __init__(self, source: str, words: frozenset[str], tolerant: bool) -> None:
        self.source, self.words, self.tolerant = source, words, tolerant
        self.tokens: list[Token] = []
        self.position = self.start = self.gap = 0
        # For each open brace: the font inside it, and whether the brace is a token.
        self.groups: list[tuple[str, bool]] = [("", True)]
        # The places among the tokens of each open brace and \left, and of the brace that was closed last.
        self.braces: list[int] = []
        self.lefts: list[int] = []
        self.closed = 0

    def error(self, problem: str) -> ReadError:
        return ReadError(problem, self.source, Span(self.start, self.position))

    def respell(self, place: int, text: str) -> None:
        """Change an earlier token. One with no text is left out at the end, so that places stay as they are."""
        self.tokens[place] = self.tokens[place]._replace(text=text)

    def emit(self, kind: Kind, text: str, upright: str = "") -> None:
        if kind == "end" or text in _ENDS_CLAUSE:
            self.drop_punctuation()
        if "#" in text:
            text, upright = without_slots(text), without_slots(upright)
        self.tokens.append(Token(kind, text, self.start, self.position, self.gap, upright))
        self.gap = 0

    def drop_punctuation(self) -> None:
        if len(self.tokens) > 1 and self.tokens[-1].text in (",", ".", ";"):
            self.tokens.pop()

    def merge(self, kind: Kind, text: str) -> None:
        last = self.tokens.pop()
        self.start, self.gap = last.start, last.gap
        self.emit(kind, text)

    @property
    def previous(self) -> str:
        return self.tokens[-1].text if self.tokens else ""

    @property
    def current_font(self) -> str:
        """That of the group. The i of `\\mathbf{x_i}` is plain, but the w of `\\mathbf{\\nabla_w}` is bold."""
        font = self.groups[-1][0]
        is_script = font == r"\mathbf" and self.previous in ("^", "_") and len(self.tokens) > 1
        return "" if is_script and self.tokens[-2].text not in _OVER_ARRAYS else font

    def unsupported(self, kind: Kind, text: str) -> None:
        if not self.tolerant:
            raise self.error(known.complaint(text) if kind == "unknown" else f"{text} is not supported")
        if font := self.groups[-1][0]:
            self.emit("faulty", font)
        self.emit(kind, text)

    def open_group(self, font: str, *, is_token: bool) -> None:
        if len(self.groups) > DEEPEST_BRACES:
            raise LimitError(f"braces may be nested at most {DEEPEST_BRACES} deep", self.source)
        self.groups.append((font, is_token))
        if is_token:
            self.braces.append(len(self.tokens))
            self.emit("sign", "{")

    def dissolves(self, place: int) -> bool:
        """Take away the braces that open here if they group nothing: `{}`, `{=}`, `{\\max}`, `{(a}`."""
        if place + 1 == len(self.tokens) and place and self.tokens[place - 1].text in ("^", "_"):
            del self.tokens[place - 1 :]
            return True
        if self.is_argument(place):
            return False
        opening, *content = [token for token in self.tokens[place:] if token.text]
        if not content and SCRIPT_FOLLOWS.match(self.source, self.position):
            last = self.tokens[place - 1]
            is_operand = last.kind in ("name", "operator") or last.text in ("}", "'", *CLOSERS)
            self.respell(place, POSTSCRIPT if is_operand and last.end == opening.start else PRESCRIPT)
            return True
        is_lone = len(content) == 1 and content[0].kind in ("sign", "operator", "binary")
        # A brace of `\log{p - \log{q}}` was closed too late, which the printed page does not show.
        logarithm = self.tokens[place - 1].text if place else ""
        is_late = logarithm in ("log", "ln") and _repeats_in_sum(logarithm, content)
        is_late = is_late and content[0].kind != "number"  # Nobody means log 1 in `\log{1 + \log x}`.
        if content and not is_lone and not is_late and not open_brackets(content):
            return False
        self.respell(place, "")
        if not content:
            del self.tokens[place:]
        return True

    def is_argument(self, place: int) -> bool:
        """Whether the token here is an argument of a command or a script."""
        before = self.tokens[place - 1].text if place else ""
        first = self.closed if before == "}" else place - 1
        has_two = (
            first > 0
            and before != "{"
            and self.tokens[first - 1].text in (r"\frac", r"\binom", r"\underset", r"\overset")
        )
        return before in _TAKES_ARGUMENT or has_two

    def paired(self, place: int | None, right: str) -> str:
        """What a \\right stands for, given the place of its \\left. A lone bar is plain, and a dot is nothing."""
        if place is None or place >= len(self.tokens):
            return "" if right == r"\right." else right
        left = self.tokens[place].text
        opens_cases = left == r"\{" and [token.kind for token in self.tokens[place + 1 : place + 2]] == ["begin"]
        has_place = left == r"\left." and right == r"\rvert" and SCRIPT_FOLLOWS.match(self.source, self.position)
        if has_place or (left in _PLAIN_BARS and right in _PLAIN_BARS) or (opens_cases and right == r"\right."):
            return right
        self.respell(place, "" if left == r"\left." else _PLAIN_BARS.get(left, left))
        return "" if right == r"\right." else _PLAIN_BARS.get(right, right)


def open_brackets(tokens: list[Token]) -> int:
    return sum((token.text in OPENERS) - (token.text in CLOSERS) for token in tokens)


def without_slots(latex: str) -> str:
    """Text of the author's, fit to be part of a name."""
    return latex.replace(r"\#", "#").replace("#", NUMBER_SIGN)


def _repeats_in_sum(operator: str, tokens: list[Token]) -> bool:
    """Whether a later term of the sum that these tokens spell starts with this operator."""
    depth = 0
    for token, following in pairwise(tokens):
        depth += (token.text in ("{", *OPENERS)) - (token.text in ("}", *CLOSERS))
        if (
            depth == 0
            and token.text in ("+", "-")
            and token is not tokens[0]
            and following[:2] == ("operator", operator)
        ):
            return True
    return False
