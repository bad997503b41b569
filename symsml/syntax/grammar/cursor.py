"""A place in the tokens, and the limits on a parse."""

from symsml.errors import ReadError, Span
from symsml.syntax.token_list import CLOSERS, OPENERS, LimitError, Token

DEEPEST_NESTING = 40
ENDS_CONTENT = ("", "}", "&", "\\\\", r"\over", r"\choose", r"\right.", *CLOSERS)
# Bars make the parser try two readings, so its work is capped as well.
_STEPS_PER_TOKEN = 50


class Cursor:
    def __init__(self, source: str, tokens: list[Token]) -> None:
        self.source, self.tokens = source, tokens
        self.depth = 0
        self.steps = _STEPS_PER_TOKEN * len(tokens)
        self.go_to(0)

    def go_to(self, place: int) -> None:
        """`token` is the next one, and `sign` its text if it is a sign."""
        self.place = place
        token = self.token = self.tokens[place]
        self.sign = token.text if token.kind == "sign" else None

    def ahead(self, count: int = 1) -> Token:
        return self.tokens[min(self.place + count, len(self.tokens) - 1)]

    def take(self) -> Token:
        self.steps -= 1
        if self.steps < 0:
            raise LimitError(r"too many ways to pair the bars: expected \lvert and \rvert", self.source)
        token = self.token
        self.place += 1
        following = self.token = self.tokens[self.place]
        self.sign = following.text if following.kind == "sign" else None
        return token

    def accept(self, *signs: str) -> bool:
        found = self.sign in signs
        if found:
            self.take()
        return found

    def expect(self, *signs: str) -> str:
        if self.sign not in signs:
            raise self.error(f"expected {signs[0]}")
        return self.take().text

    def error(self, problem: str) -> ReadError:
        return ReadError(problem, self.source, Span(self.token.start, self.token.end))

    def since(self, start: int) -> Span:
        return Span(start, self.tokens[self.place - 1].end)

    def descend(self) -> None:
        self.depth += 1
        if self.depth > DEEPEST_NESTING:
            problem = f"a formula may be nested at most {DEEPEST_NESTING} deep"
            raise LimitError(problem, self.source, Span(self.token.start, self.token.end))

    def ends_content(self, place: int) -> bool:
        """Whether the token here ends a bracket, a group, a cell or the formula."""
        return self.tokens[place].kind == "end" or self.tokens[place].text in ENDS_CONTENT

    def after_item(self, place: int) -> int:
        """The place after the token, bracket or environment that starts here."""
        depth = 0
        while place < len(self.tokens) - 1:
            token = self.tokens[place]
            depth += token.kind == "begin" or token.text == "{" or token.text in OPENERS
            depth -= token.kind == "end" or token.text in ("}", r"\right.") or token.text in CLOSERS
            place += 1
            if depth <= 0:
                break
        return place

    def group_end(self) -> int:
        """The place of the brace that closes the one here."""
        depth = 0
        for place in range(self.place, len(self.tokens)):
            text = self.tokens[place].text
            depth += (text == "{") - (text == "}")
            if depth <= 0:
                return place
        raise self.error("expected }")
