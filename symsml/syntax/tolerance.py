"""Parses what it can of a formula, and makes the rest `Unread`.

An unknown command may be a function, an operator or a big operator, so it takes with it the whole term in which it
stands: all that lies between two plus or minus signs, within the nearest bracket, script or argument.
"""

from bisect import bisect_left
from functools import lru_cache

from symsml.errors import ReadError, Span
from symsml.syntax import vocabulary as known
from symsml.syntax.grammar.cursor import ENDS_CONTENT
from symsml.syntax.lexer import tokenize
from symsml.syntax.parser import PREFIXES, Parser, parse
from symsml.syntax.token_list import CLOSERS, NUMBER_SIGN, OPENERS, LimitError, Token
from symsml.syntax.tree import Name, Syntax, Unread

_BARS = {"|": "|", r"\lvert": "|", r"\rvert": "|", r"\|": r"\|", r"\lVert": r"\|", r"\rVert": r"\|"}
# The text of the one token that stands for a stretch whose brackets do not pair.
_UNPAIRED = "()"


@lru_cache(maxsize=4096)
def parse_tolerantly(text: str, words: frozenset[str] = frozenset()) -> Syntax:
    """Like `parse`, but raises `ReadError` only if the text holds no symbol or number, or passes a limit."""
    try:
        return parse(text, words)
    except LimitError:
        raise
    except ReadError:
        tokens = tokenize(text, words, tolerant=True)
        if all(token.kind == "sign" for token in tokens):
            raise
    return _TolerantParser(text, tokens).whole()


class _TolerantParser(Parser):
    def __init__(self, source: str, tokens: list[Token]) -> None:
        super().__init__(source, _with_pairs_only(tokens))
        self.written = tokens

    def formula(self) -> Syntax:
        try:
            return super().formula()
        except LimitError:
            raise
        except ReadError as error:
            return self.unread(self.tokens[:-1], error.problem)

    def operand(self, lowest: int) -> Syntax:
        if lowest > known.SUM or self.sign in ("not", "for"):
            return super().operand(lowest)
        start = self.place
        if self.is_one_unread_sum():
            return self.unread(self.tokens[start : self.place], "")
        return super().operand(lowest) if self.sign in PREFIXES else self.term()

    def is_one_unread_sum(self) -> bool:
        """Go past the sum that starts here, if something unknown in it may reach across its signs.

        An operation such as `\\bmod` may bind more loosely than they do, and two commands may be a pair of brackets.
        """
        place, signs, is_loose = self.place, 0, False
        # The number of signs before the first use of each unknown command that has no argument.
        commands: dict[str, int] = {}
        while not self.ends_sum(place) and not (self.integrals and self.is_differential(place)):
            token, after = self.tokens[place], self.after_item(place + (self.tokens[place].text in ("_", "^")))
            signs += token.text in ("+", "-")
            is_loose = is_loose or token.kind == "binary"
            if token.kind == "unknown" and token.text != _UNPAIRED and self.tokens[after].text != "{":
                is_loose = is_loose or any(text != token.text and signs > count + 1 for text, count in commands.items())
                commands.setdefault(token.text, signs)
            place = after
        if is_loose:
            self.go_to(place)
        return is_loose

    def condition(self) -> Syntax:
        state = self.state()
        node = super().condition()
        if self.ends_content(self.place):
            return node
        self.restore(state)
        while not self.ends_content(self.place):
            self.go_to(self.after_item(self.place))
        return self.unread(self.tokens[state.place : self.place], "expected a formula, not words")

    def term(self) -> Syntax:
        state = self.state()
        try:
            node = super().term()
            if not self.at_term_end() and self.sign not in _BARS:
                raise self.error("expected an operator or the end of the formula")
        except LimitError:
            raise
        except ReadError as error:
            self.restore(state)
            self.skip_term()
            if self.place == state.place:
                raise
            return self.unread(self.tokens[state.place : self.place], error.problem)
        return node

    def at_term_end(self) -> bool:
        if self.sign is None:
            return self.token.kind in ("end", "words") or self.at_differential()
        if self.sign in _BARS:
            return False
        return self.sign in (*ENDS_CONTENT, "if") or known.LEVELS.get(self.sign, known.PRODUCT) < known.PRODUCT

    def skip_term(self) -> None:
        start = self.place
        while self.place == start and self.token.kind == "words":
            self.take()
        while not self.at_term_end() or self.at_sign_of_operand(start):
            if self.sign not in _BARS:
                self.go_to(self.after_item(self.place))
            elif not self.skip_bars(start):
                return

    def at_sign_of_operand(self, start: int) -> bool:
        """Whether a plus or minus here may belong to what follows, as in `x^-1` and `a \\foo -b`."""
        if self.sign not in ("+", "-") or self.place == start:
            return self.sign in ("+", "-")
        before = self.tokens[self.place - 1]
        if before.kind == "unknown":
            return self.sign == "-" and self.place - 1 > start and before.text != _UNPAIRED
        return before.kind == "operator" or before.text in ("^", "_") or known.LEVELS.get(before.text) == known.PRODUCT

    def skip_bars(self, start: int) -> bool:
        """Go past all that the bar here may enclose. False if the bar ends the term instead."""
        last = place = self.place
        while not self.ends_content(place):
            if _BARS.get(self.tokens[place].text) == _BARS[self.token.text]:
                last = place
            place = self.after_item(place)
        is_alone = last == self.place
        if self.sign in self.closers and (is_alone or self.ahead().text in ("+", "-", "^", "_")):
            return False
        if is_alone and self.enclosed and self.place > start:
            return False
        self.go_to(place if is_alone and self.ahead().text != "_" else last + 1)
        return True

    def unread(self, tokens: list[Token], problem: str) -> Unread:
        span = Span(tokens[0].start, tokens[-1].end)
        first, last = (bisect_left(self.written, offset, key=lambda token: token.start) for offset in span)
        written = self.written[first:last]
        commands = [token.text for token in written if token.kind == "unknown"]
        command = commands[0] if commands else ""
        unpaired = any(token.text == _UNPAIRED for token in tokens)
        unsupported = [token.text for token in written if token.kind in ("binary", "faulty")]
        if command or unpaired:
            problem = known.complaint(command) if command else "the brackets do not pair"
        elif unsupported:
            problem = f"{unsupported[0]} is not supported"
        problem = problem.replace(NUMBER_SIGN, "#" if command else r"\#")
        # An unknown command may be the bracket that seems to be missing, and an empty one is left open on purpose.
        is_slip = unpaired and not command and r"\right." not in self.source and r"\left." not in self.source
        return Unread(_spelling(written), problem, command, _names(written), is_slip, span=span)


def _with_pairs_only(tokens: list[Token]) -> list[Token]:
    """The tokens, with one unknown token for all that a bracket without a partner may enclose."""
    kept: list[Token] = []
    # For each open group or environment: where its content starts in `kept`, and where its open brackets are.
    groups: list[tuple[int, list[int]]] = [(0, [])]

    def collapse(start: int) -> None:
        kept[start:] = [Token("unknown", _UNPAIRED, kept[start].start, kept[-1].end)]

    for token in tokens:
        start, brackets = groups[-1]
        if token is tokens[-1] and groups[1:]:
            collapse(min([groups[1][0] - 1, *groups[0][1]]))
        elif brackets and (token.kind == "end" or token.text == "}" or token is tokens[-1]):
            collapse(brackets[0])
            brackets.clear()
        kept.append(token)
        if token.kind == "begin" or token.text == "{":
            groups.append((len(kept), []))
        elif token.text in OPENERS:
            brackets.append(len(kept) - 1)
        elif token.text in (*CLOSERS, r"\right.") and brackets:
            brackets.pop()
        elif (token.kind == "end" or token.text == "}") and groups[1:]:
            groups.pop()
        elif token.kind == "end" or token.text in ("}", *CLOSERS):
            collapse(start)
    return kept


def _spelling(tokens: list[Token]) -> str:
    """LaTeX that is the same however the tokens were spelled, spaced and braced."""
    parts: list[str] = []
    for token in tokens:
        if token.text == "}" and parts[-3:-1] in (["^", "{"], ["_", "{"]) and not parts[-1][1:].isdigit():
            del parts[-2]
        elif token.kind in ("begin", "end"):
            parts.append(rf"\{token.kind}{{{token.text}}}")
        elif token.kind == "operator":
            parts.append(rf"\operatorname{{{token.text}}}")
        elif token.kind == "words" or (token.kind == "sign" and token.text.isalpha()):
            parts.append(rf"\text{{ {token.text} }}")
        else:
            parts.append(token.text)
    return " ".join(parts)


def _names(tokens: list[Token]) -> tuple[Name, ...]:
    """Each name once, with its accents and primes."""
    names = []
    for place, token in enumerate(tokens):
        if token.kind != "name":
            continue
        text, before, after = token.text, place - 1, place + 1
        while before >= 0 and (tokens[before].text == "{" or tokens[before].text in known.ACCENTS):
            text = text if tokens[before].text == "{" else f"{tokens[before].text}{{{text}}}"
            before -= 1
        while after < len(tokens) and tokens[after].text == "'":
            text, after = text + "'", after + 1
        names.append(Name(text, span=Span(token.start, token.end)))
    return tuple(dict.fromkeys(names))
