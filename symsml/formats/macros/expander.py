"""A stream of tokens in which the author's macros are defined and expanded."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from symsml.formats.sources import Allowance
from symsml.formats.tokens import PARAGRAPH, Token, Tokens, render, token_at, tokenize

MAX_MACRO_DEPTH = 50
MAX_CALL_TOKENS = 20_000

_FROZEN = -1  # the depth of a built-in command saved by \let, which no later definition touches
_PLAIN = re.compile(r"[^\\$%]+")


class MacroError(Exception):
    """One use of a macro can't be expanded."""


class Macro(NamedTuple):
    body: Tokens
    arity: int = 0
    default: Tokens | None = None
    starred: bool = False


@dataclass
class Macros:
    """The definitions in force, and the document's allowance, which they spend."""

    table: dict[str, Macro] = field(default_factory=dict)
    allowance: Allowance = field(default_factory=Allowance)


class Expander:
    """Reads `text[position:end]`. Definitions are carried out and left out; comments are passed on."""

    def __init__(self, text: str, macros: Macros, position: int = 0, end: int | None = None) -> None:
        self.text, self.macros, self.position = text, macros, position
        self.end = len(text) if end is None else end
        self.pending: list[Token] = []
        self.expands = True
        self._supplied = 0

    def __iter__(self) -> Iterator[Token]:
        return iter(self.next, None)

    def next(self) -> Token | None:
        while token := self.raw():
            if token.text[0] != "\\":
                break
            if token.text in DEFINERS:
                self.define(token)
            elif self.expands and token.depth != _FROZEN and (macro := self.macros.table.get(token.text)):
                self._expand(token, macro)
            else:
                break
        return token

    def raw(self) -> Token | None:
        if self.pending:
            return self.pending.pop()
        if self.position >= self.end:
            return None
        self.macros.allowance.spend(1)
        token = token_at(self.text, self.position, self.end)
        self.position = token.end
        return token

    def plain_text(self) -> str:
        """The run of ordinary characters that comes next: prose needs no tokens."""
        match = None if self.pending else _PLAIN.match(self.text, self.position, self.end)
        if not match:
            return ""
        self.position = match.end()
        return match[0]

    def accept(self, text: str) -> bool:
        """Read this token if it is the next one other than a space."""
        token = self._solid()
        if token and token.text != text:
            self.pending.append(token)
        return token is not None and token.text == text

    def argument(self) -> Tokens:
        token = self._solid()
        if token is None:
            raise MacroError("an argument is missing")
        return self._until("}") if token.text == "{" else (token,)

    def option(self) -> Tokens | None:
        return self._until("]") if self.accept("[") else None

    def _solid(self) -> Token | None:
        while (token := self.raw()) and token.text[0] in " %":
            pass
        return token

    def _until(self, closer: str) -> Tokens:
        tokens: list[Token] = []
        depth = 0
        while (token := self.raw()) and len(tokens) < MAX_CALL_TOKENS:
            if token.text == closer and depth == 0:
                return tuple(tokens)
            depth += (token.text == "{") - (token.text == "}")
            tokens.append(token)
        self._supply(len(tokens))
        self.pending.extend(reversed([*tokens, token] if token else tokens))
        raise MacroError(f"an argument lacks its closing {closer}")

    def _supply(self, count: int) -> None:
        self._supplied += count
        self.macros.allowance.spend(count)

    def _expand(self, call: Token, macro: Macro) -> None:
        if call.depth == 0 and not any(token.depth for token in self.pending[-1:]):
            self._supplied = 0
        if call.depth >= MAX_MACRO_DEPTH:
            self._abandon(f"the macro {call.text} calls itself, or macros nest more than {MAX_MACRO_DEPTH} deep")
        if macro.starred and not self.accept("*"):
            self.option()
        arguments: list[Tokens] = []
        if macro.default is not None:
            option = self.option()
            arguments.append(_placed(macro.default, call) if option is None else option)
        arguments += [self.argument() for _ in range(macro.arity - len(arguments))]
        body = iter(_placed(macro.body, call))
        result: list[Token] = []
        for token in body:
            number = next(body, token) if token.text == "#" else token
            if number is not token and number.text in "123456789"[: len(arguments)]:
                supplied = arguments[int(number.text) - 1]
            else:
                supplied = (number,)
            result += supplied
            if self._supplied + len(result) > MAX_CALL_TOKENS:
                self._supply(len(result))
                self._abandon(f"the macro {call.text} expands to more than {MAX_CALL_TOKENS:,} tokens")
        self._supply(len(result) + 1)
        self.pending.extend(reversed(result))

    def _abandon(self, problem: str) -> None:
        self.pending.clear()
        raise MacroError(problem)

    def define(self, command: Token) -> None:
        """Carry out the definition that starts with this token, which has just been read."""
        starred = self.accept("*")
        name = render(self.argument()).strip()
        table = self.macros.table
        match DEFINERS[command.text]:
            case "command":
                macro = self._signature()
                if command.text != "\\providecommand" or name not in table:
                    table[name] = macro
            case "environment":
                table[f"\\begin{{{name}}}"] = self._signature()
                table[f"\\end{{{name}}}"] = Macro(self.argument())
            case "operator":
                table[name] = Macro(
                    (*tokenize("\\operatorname" + "*" * starred + "{"), *self.argument(), *tokenize("}"))
                )
            case "delimiter":
                body = (*tokenize("\\left"), *self.argument(), *tokenize(" #1\\right"), *self.argument())
                table[name] = Macro(body, 1, starred=True)
            case "let":
                self.accept("=")
                other = self.argument()
                table[name] = table.get(render(other)) or Macro(tuple(t._replace(depth=_FROZEN) for t in other))
            case "def":
                self._primitive_definition(name)

    def _signature(self) -> Macro:
        count = render(self.option() or ()).strip() or "0"
        default = self.option()
        body = self.argument()
        if not re.fullmatch("[0-9]", count):
            raise MacroError(f"a macro takes 0 to 9 arguments, not {count}")
        return Macro(body, int(count), default)

    def _primitive_definition(self, name: str) -> None:
        parameters = ""
        while (token := self._solid()) and token.text not in ("{", PARAGRAPH):
            parameters += token.text
        body = self._until("}") if token and token.text == "{" else None
        if body is not None and "#1#2#3#4#5#6#7#8#9".startswith(parameters):
            self.macros.table[name] = Macro(body, len(parameters) // 2)
        else:
            # Delimited parameters are not expanded, so a formula that uses them is reported as unread.
            self.macros.table.pop(name, None)


def _placed(body: Tokens, call: Token) -> Tokens:
    start, end, depth = call.start, call.end, call.depth + 1
    return tuple([Token(t.text, start, end, _FROZEN if t.depth == _FROZEN else depth) for t in body])


DEFINERS = {
    "\\newcommand": "command",
    "\\renewcommand": "command",
    "\\providecommand": "command",
    "\\DeclareRobustCommand": "command",
    "\\newenvironment": "environment",
    "\\renewenvironment": "environment",
    "\\DeclareMathOperator": "operator",
    "\\DeclarePairedDelimiter": "delimiter",
    "\\let": "let",
    "\\def": "def",
    "\\gdef": "def",
    "\\edef": "def",
    "\\xdef": "def",
}
