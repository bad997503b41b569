"""Tokens and arguments as they are written, before any macro is expanded."""

import re
from collections.abc import Sequence

from symsml.formats.elements import split_directive
from symsml.formats.macros.meanings import MAX_CALL_TOKENS, MacroError
from symsml.formats.sources import Allowance
from symsml.formats.tokens import Token, Tokens, token_at

_PLAIN = re.compile(r"(?:[^\\$%{}&#\n]++|\n(?![^\S\n]*+\n))++")
_LINE_END = re.compile(r"\n[^\S\n]*+(?!\n)")


class Reader:
    """Reads `text[position:end]`, after the `pending` tokens, of which the last comes first."""

    def __init__(self, text: str, allowance: Allowance, position: int = 0, end: int | None = None) -> None:
        self.text, self.allowance, self.position = text, allowance, position
        self.end = len(text) if end is None else end
        self.pending: list[Token] = []

    def raw(self) -> Token | None:
        if self.pending:
            return self.pending.pop()
        if self.position >= self.end:
            return None
        self.allowance.spend(1)
        token = token_at(self.text, self.position, self.end)
        self.position = token.end
        if token.text[0] == "%" and (line_end := _LINE_END.match(self.text, token.end, self.end)):
            self.position = line_end.end()
        return token

    def push(self, *parts: Sequence[Token]) -> None:
        """Have these tokens read next."""
        for part in reversed(parts):
            self.allowance.spend(len(part))
            self.pending.extend(reversed(part))

    def plain_text(self) -> str:
        """The run of ordinary characters that comes next in this paragraph: prose needs no tokens."""
        match = None if self.pending else _PLAIN.match(self.text, self.position, self.end)
        if not match:
            return ""
        self.position = match.end()
        return match[0]

    def solid(self) -> Token | None:
        while (token := self.raw()) and token.text[0] in " %":
            pass
        return token

    def required(self) -> Token:
        if token := self.solid():
            return token
        raise MacroError("an argument is missing")

    def peek(self) -> str:
        """The text of the next token other than a space or comment. All of them stay to be read."""
        passed: list[Token] = []
        while (token := self.raw()) and token.text[0] in " %":
            if not passed or (token.text != " " and split_directive(token.text)):
                passed.append(token)
        self.pending.extend(reversed([*passed, token] if token else passed))
        return token.text if token else ""

    def accept(self, text: str) -> bool:
        """Read this token if it is the next one other than a space."""
        return self.peek() == text and self.solid() is not None

    def argument(self) -> Tokens:
        token = self.required()
        if token.text == "}":
            self.pending.append(token)
            raise MacroError("an argument is missing")
        return self.until("}", opener=token) if token.text == "{" else (token,)

    def option(self) -> Tokens | None:
        return self.until("]", opener=self.required()) if self.peek() == "[" else None

    def until(self, *closer: str, opener: Token | None = None, nesting: str = "") -> Tokens:
        """The tokens before a run of closing ones outside braces. If there is none, all stay to be read.

        Each `nesting` token takes a closer of its own.
        """
        tokens: list[Token] = []
        depth = inner = 0
        while len(tokens) < MAX_CALL_TOKENS and depth >= 0 and (token := self.raw()):
            text = token.text
            if text[0] == "%" and not split_directive(text):
                continue
            tokens.append(token)
            if depth == 0 and text == closer[-1] and tuple(each.text for each in tokens[-len(closer) :]) == closer:
                if inner == 0:
                    return tuple(tokens[: -len(closer)])
                inner -= 1
            elif depth == 0 and text == nesting:
                inner += 1
            depth += (text == "{") - (text == "}")
        self.push([opener] if opener else [], tokens)
        raise MacroError(f"an argument lacks its closing {''.join(closer)}")

    def will_supply(self, text: str) -> bool:
        """Whether a macro that is being read has this token still to come."""
        self.allowance.spend(len(self.pending))
        return any(token.text == text for token in self.pending)

    def skip_past(self, closer: str) -> str | None:
        """Pass over text that TeX doesn't read as commands, and give it. None means that it never ends."""
        passed: list[str] = []
        while self.pending:
            if (text := self.pending.pop().text) == closer:
                return "".join(passed)
            passed.append(text)
        start, found = self.position, self.text.find(closer, self.position, self.end)
        self.position = self.end if found < 0 else found + len(closer)
        return None if found < 0 else "".join(passed) + self.text[start:found]
