"""What a command can mean, and small operations on the token lists that macros are made of."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from symsml.formats.tokens import PARAGRAPH, Token, Tokens, render, tokenize

MAX_MACRO_DEPTH = 50
MAX_CALL_TOKENS = 20_000

# What an argument that may be left out is given, as in xparse.
NO_VALUE, TRUE, FALSE = "\\@novalue", "\\BooleanTrue", "\\BooleanFalse"
# These stand around the code of an environment that is a macro, with its name after them.
ENTER, LEAVE = "\\enter:", "\\leave:"


class MacroError(Exception):
    """One use of a macro can't be expanded."""


class Parameter(NamedTuple):
    """How one argument is read. `kind` is xparse's letter for it, or `[` for LaTeX's option, which doesn't nest.

    An argument that is not `kept` has no number. With `split`, it is cut at a sign into so many more groups.
    """

    kind: str
    signs: tuple[str, ...] = ()
    default: Tokens | None = None
    kept: bool = True
    split: tuple[int, str] | None = None


class Macro(NamedTuple):
    """It takes `arity` arguments, the first optional if it has a `default`; or else those of its `signature`.

    An `alias` was made by `\\let` from a character or built-in command. A `robust` macro is not expanded by `\\edef`.
    `doubt` names the undecided conditional that chose this meaning. An `expired` one has outlived its group.
    """

    body: Tokens
    arity: int = 0
    default: Tokens | None = None
    signature: tuple[Parameter, ...] = ()
    alias: bool = False
    robust: bool = False
    doubt: str = ""
    expired: bool = False

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        if self.signature or not self.arity:
            return self.signature
        first = Parameter("m") if self.default is None else Parameter("[", default=self.default)
        return (first, *[Parameter("m")] * (self.arity - 1))

    @property
    def essence(self) -> object:
        """Equal for macros that `\\ifx` takes as equal, wherever they were written."""
        return spelling(self.body), [(each.kind, each.signs) for each in self.parameters]


def frozen(token: Token) -> Token:
    """A negative depth marks a command that keeps its built-in meaning, whatever is defined later."""
    return token._replace(depth=-max(1, abs(token.depth)))


def placed(body: Iterable[Token], call: Token, depth: int | None = None) -> Tokens:
    """The tokens, as supplied by this call."""
    start, end, depth = call.start, call.end, depth or abs(call.depth) + 1
    return tuple([Token(token.text, start, end, -depth if token.depth < 0 else depth) for token in body])


def written(latex: str, call: Token) -> Tokens:
    return placed(tokenize(latex), call)


def braced(tokens: Iterable[Token], call: Token) -> Tokens:
    opener, closer = written("{}", call)
    return (opener, *tokens, closer)


def is_word(text: str) -> bool:
    """Whether this is a command after which TeX skips spaces."""
    return text[0] == "\\" and (text[-1].isalpha() or text[-1] == "@")


def significant(tokens: Iterable[Token]) -> Iterator[Token]:
    """The tokens that TeX itself would have made: no comments, and no spaces after a command."""
    previous = "{"
    for token in tokens:
        if token.text[0] != "%" and not (token.text == " " and is_word(previous)):
            yield token
        previous = token.text


def spelling(tokens: Iterable[Token]) -> str:
    return "".join(token.text for token in significant(tokens))


def name_in(tokens: Iterable[Token]) -> str:
    return render(token for token in tokens if token.text[0] != "%").strip()


def trimmed(tokens: Tokens) -> Tokens:
    solid = [index for index, token in enumerate(tokens) if token.text not in (" ", PARAGRAPH)]
    return tokens[solid[0] : solid[-1] + 1] if solid else ()


def unbraced(tokens: Tokens) -> Tokens:
    """Without the braces of a group that is all of it."""
    if len(tokens) < 2 or tokens[0].text != "{":
        return tokens
    depth = 0
    for index, token in enumerate(tokens):
        depth += (token.text == "{") - (token.text == "}")
        if depth == 0:
            return tokens[1:-1] if index == len(tokens) - 1 else tokens
    return tokens


def separated(tokens: Tokens, sign: str = ",") -> list[Tokens]:
    """The trimmed pieces between the signs that stand outside braces."""
    pieces, start, depth = [], 0, 0
    for index, token in enumerate(tokens):
        depth += (token.text == "{") - (token.text == "}")
        if depth == 0 and token.text == sign:
            pieces.append(tokens[start:index])
            start = index + 1
    return [trimmed(piece) for piece in (*pieces, tokens[start:])]


def key_values(tokens: Tokens) -> dict[str, Tokens]:
    """The settings of a list such as `name=Lemma, sibling=theorem`."""
    settings = {}
    for piece in separated(tokens):
        equals = next((index for index, token in enumerate(piece) if token.text == "="), len(piece))
        settings[name_in(piece[:equals])] = unbraced(trimmed(piece[equals + 1 :]))
    return settings
