"""The parser's smallest parts: names, numbers, brackets, commands with arguments, tables, and their scripts."""

from abc import ABC, abstractmethod
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from symsml.errors import ReadError, Span
from symsml.syntax import vocabulary as known
from symsml.syntax.grammar.cursor import Cursor
from symsml.syntax.grammar.differentials import derivative, with_one_variable
from symsml.syntax.token_list import CLOSERS, POSTSCRIPT, PRESCRIPT, LimitError, Token
from symsml.syntax.tree import Bracket, Command, Name, Numeral, Script, Syntax, Table, Words, infix, is_name, joined
from symsml.syntax.vocabulary import TRANSPOSES

# For each opening: its canonical spelling, and what may close it. Intervals mix round and square brackets.
OPENINGS = {
    "(": ("(", (")", "]")),
    "[": ("[", ("]", ")")),
    "{": ("{", ("}",)),
    r"\{": (r"\{", (r"\}",)),
    "|": ("|", ("|", r"\rvert")),
    r"\lvert": ("|", (r"\rvert", "|", r"\lvert")),
    r"\|": (r"\|", (r"\|", r"\rVert")),
    r"\lVert": (r"\|", (r"\rVert", r"\|")),
    r"\langle": (r"\langle", (r"\rangle",)),
    r"\lfloor": (r"\lfloor", (r"\rfloor",)),
    r"\lceil": (r"\lceil", (r"\rceil",)),
    r"\left.": ("{", (r"\rvert",)),
}
LEAVES = ("name", "number")
SCRIPT_SIGNS = ("_", "^", "'", "!", POSTSCRIPT)
_BARS = ("|", r"\|", r"\lvert", r"\rvert", r"\lVert", r"\rVert")
_AFTER_PLACEHOLDER = (*CLOSERS, *_BARS, ",", ";", r"\mid", "}")
_SLICES = ("<", ">", r"\le", r"\ge", r"\ne", r"\setminus")
_SCRIPT_MARKS = {"*": "*", "+": "+", "-": "-", ":": ":", r"\cdot": ":", r"\circ": r"\odot", r"\odot": r"\odot"}
_SCRIPT_MARKS[r"\perp"] = r"\perp"
_BOLD_INDICES, _BOLD_POWERS = ({rf"\mathbf{{{text}}}": text for text in texts} for texts in ("ij01", "T1"))
_AROUND_GROUP = {
    "",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    r"\{",
    r"\}",
    "&",
    "\\\\",
    r"\lvert",
    r"\rvert",
    r"\lVert",
    r"\rVert",
}


class State(NamedTuple):
    place: int
    depth: int
    closers: tuple[str, ...]
    enclosed: bool
    in_cases: bool
    integrals: int


class Primaries(Cursor, ABC):
    def __init__(self, source: str, tokens: list[Token]) -> None:
        super().__init__(source, tokens)
        # The bars that would close the innermost bracket.
        self.closers: tuple[str, ...] = ()
        # Whether a bar may separate, as in P(A | B).
        self.enclosed, self.in_cases = True, False
        self.integrals = 0
        self.separators: set[int] = set()

    @abstractmethod
    def expression(self, lowest: int = known.QUALIFIER) -> Syntax: ...

    @abstractmethod
    def starts_factor(self) -> bool: ...

    def state(self) -> State:
        return State(self.place, self.depth, self.closers, self.enclosed, self.in_cases, self.integrals)

    def restore(self, state: State) -> None:
        place, self.depth, self.closers, self.enclosed, self.in_cases, self.integrals = state
        self.go_to(place)

    def inside(self, closers: tuple[str, ...] = (), in_cases: bool = False) -> Syntax:
        outer = self.closers, self.enclosed, self.in_cases, self.integrals
        self.closers, self.enclosed, self.in_cases, self.integrals = closers, not closers, in_cases, 0
        content = self.expression()
        if self.sign in (r"\over", r"\choose"):
            name = "frac" if self.take().text == r"\over" else "binom"
            content = self.quotient(name, content, self.expression(), content.span.start)
        self.closers, self.enclosed, self.in_cases, self.integrals = outer
        return content

    def quotient(self, name: str, top: Syntax, bottom: Syntax, start: int) -> Syntax:
        span = self.since(start)
        return (name == "frac" and derivative(top, with_one_variable(bottom), span)) or Command(
            name, (top, bottom), span=span
        )

    def primary(self) -> Syntax:
        token, sign = self.token, self.sign
        if token.kind in LEAVES:
            self.take()
            span = Span(token.start, token.end)
            if token.kind == "number":
                return Numeral(token.text, span=span)
            return Name(token.text, span=span, upright=bool(token.upright))
        if token.kind == "words" and token.text not in known.PROSE:
            return self.phrase()
        if sign == r"\cdot" and self.place and self.ahead().text in _AFTER_PLACEHOLDER:
            self.take()
            return Name(sign, span=self.since(token.start))
        if sign == "<" and self.place and _borders_entry(self.tokens[self.place - 1]):
            return self.angled_entry()
        if sign == PRESCRIPT:
            return self.transposed_before()
        if token.kind == "begin":
            if token.text not in known.ENVIRONMENTS:
                raise self.error(f"expected a matrix or cases, not the environment {token.text}")
            return self.table(known.ENVIRONMENTS[token.text])
        if sign in OPENINGS:
            return self.bracket() if sign == "(" else self.double_bars() or self.bracket()
        if self.accept(r"\frac", r"\binom"):
            return self.quotient(token.text[1:], self.argument(), self.argument(), token.start)
        if self.accept(r"\sqrt"):
            degree = (self.inside(), self.expect("]"))[:1] if self.accept("[") else ()
            if self.token.kind == "number" and len(self.token.text) > 1 and self.source[token.start] == "\\":
                raise self.error("expected braces around the number")
            radicand = self.primary() if self.sign == "(" or self.token.kind == "number" else self.argument()
            return Command("sqrt", (radicand, *degree), span=self.since(token.start))
        if self.accept(r"\underbrace", r"\boxed"):
            content = self.argument()
            if token.text == r"\underbrace" and self.accept("_", "^"):
                self.go_to(min(self.group_end() + 1, len(self.tokens) - 1))
            return Bracket("(", content, ")", span=self.since(token.start))
        if sign in known.ACCENTS:
            self.take()
            if isinstance(argument := self.argument(), Numeral) and sign != r"\vec":
                raise ReadError("expected a fraction for a repeating decimal", self.source, self.since(token.start))
            return _accented(token.text, argument, self.since(token.start))
        raise self.error("expected a number, a symbol or a bracket")

    def angled_entry(self) -> Syntax:
        """`<x, y>` is an inner product where it is a whole entry of a matrix."""
        start = self.take().start
        content = self.inside((">",))
        if not (joined(content, ",") and self.accept(">") and _borders_entry(self.token)):
            raise ReadError("expected a number, a symbol or a bracket", self.source, Span(start, start + 1))
        return Bracket(r"\langle", content, r"\rangle", span=self.since(start))

    def phrase(self) -> Syntax:
        """Several words as one name. With a symbol after them they are prose about it, and no factor."""
        token = self.take()
        if self.starts_factor() and self.sign not in ("(", "[", *_BARS):
            raise ReadError("expected a formula, not words", self.source, self.since(token.start))
        return Name(token.upright, span=self.since(token.start))

    def transposed_before(self) -> Syntax:
        """`{}^t A` is the transpose of A."""
        start = self.take().start
        sub, sup = self.limits()
        if sub or sup is None or not is_name(sup, "t", *TRANSPOSES, r"\mathrm{t}"):
            raise ReadError("a script before a symbol is not supported", self.source, self.since(start))
        base = self.argument() if self.sign not in OPENINGS else self.bracket()
        index = self.script() if self.accept("_") else None
        return Script(base, index, Name(r"\top", span=sup.span), span=self.since(start))

    def argument(self) -> Syntax:
        """A group, or one token; of a number, TeX takes one digit."""
        token = self.token
        self.descend()
        if token.kind == "number" and len(token.text) > 1:
            if not token.text[:2].isdigit():
                raise self.error("expected braces around the number")
            first, rest = token._replace(text=token.text[0], end=token.start + 1), token.text[1:]
            self.tokens[self.place : self.place + 1] = [first, token._replace(text=rest, start=first.end, gap=0)]
            self.go_to(self.place)
        if self.accept("{"):
            node = self.inside()
            self.expect("}")
        elif self.sign in OPENINGS:
            raise self.error("expected braces around the argument")
        else:
            node = self.primary()
        self.depth -= 1
        return node

    def double_bars(self) -> Syntax | None:
        """`||x||` is a norm; `||x| - 1|` is not."""
        if self.sign not in ("|", r"\lvert") or self.ahead().text != self.sign:
            return None
        closer = "|" if self.sign == "|" else r"\rvert"
        start, state = self.token.start, self.state()
        try:
            self.go_to(self.place + 2)
            content = self.inside((closer,))
            self.expect(closer)
            self.expect(closer)
        except LimitError:
            raise
        except ReadError:
            self.restore(state)
            return None
        return Bracket(r"\|", content, r"\|", span=self.since(start))

    def bracket(self) -> Syntax:
        before = self.tokens[self.place - 1]
        token = self.take()
        if token.text == r"\{" and self.token.kind == "begin":
            table = self.table("cases")
            self.expect(r"\right.")
            return replace(table, span=self.since(token.start))
        if token.text == r"\{" and self.accept(r"\}"):
            return Name(r"\emptyset", span=self.since(token.start))
        opening, closings = OPENINGS[token.text]
        is_bar = "|" in opening or token.text == r"\left."
        content = self.inside(closings[: 1 if token.text.lower() == r"\lvert" and self.is_paired() else 3] * is_bar)
        closing = self.expect(*closings)
        span = self.since(token.start)
        if token.text == r"\left.":
            return Command("at", (content, *self.places()), span=self.since(token.start))
        if opening + closing in ("(]", "[)") and not joined(content, ","):
            if not self.source.startswith(r"\left", token.start):
                raise ReadError(f"expected {closings[0]}", self.source, Span(span.end - 1, span.end))
            closing = closings[0]
        if opening == "{" and isinstance(content, Name | Numeral | Bracket):
            return replace(content, span=span)
        if opening == "{" and joined(content, "+", "-") and not self.stands_alone(before):
            raise ReadError("braces print nothing: expected brackets around this sum", self.source, span)
        return Bracket(opening, content, opening if is_bar else closing, span=span)

    def is_paired(self) -> bool:
        return any(token.text.lower() == r"\rvert" for token in self.tokens[self.place :])

    def stands_alone(self, before: Token) -> bool:
        return (
            before.kind == "operator"
            or before.is_function
            or all(
                token.text in _AROUND_GROUP or token.text == "+" or known.LEVELS.get(token.text, known.SUM) < known.SUM
                for token in (before, self.token)
            )
        )

    def table(self, kind: str) -> Syntax:
        begin = self.take()
        rows: list[tuple[Syntax, ...]] = []
        body = takewhile(lambda token: token.kind != "end", self.tokens[self.place :])
        has_gaps = any(token.text in (r"\vdots", r"\ddots") for token in body)
        while not rows or (self.accept("\\\\") and self.token.kind != "end"):
            rows.append(self.case() if kind == "cases" else self.cells(has_gaps))
        if self.token.kind != "end" or self.token.text != begin.text:
            raise self.error(rf"expected \end{{{begin.text}}}")
        self.take()
        return Table(kind, tuple(rows), span=self.since(begin.start))

    def cells(self, has_gaps: bool) -> tuple[Syntax, ...]:
        """A row of a matrix. Among dots, an empty cell is more dots."""
        cells: list[Syntax] = []
        while not cells or self.accept("&"):
            if has_gaps and (self.sign in ("&", "\\\\") or self.token.kind == "end"):
                cells.append(Name(r"\dots", span=Span(self.token.start, self.token.start)))
            else:
                cells.append(self.inside(in_cases=True))
        return tuple(cells)

    def case(self) -> tuple[Syntax, ...]:
        """A value and its condition, with any of the signs that may stand between them."""
        self.accept("&")
        outer, self.in_cases = self.in_cases, True
        value = self.expression(known.UNION)
        self.in_cases, place = outer, self.place
        while self.accept("&", ",", ";", ":", "if", "for", "and"):
            pass
        if self.place == place and self.token.kind != "words" and self.token.gap < 2:
            raise self.error("expected a value, & and a condition")
        return value, self.condition()

    def condition(self) -> Syntax:
        if self.token.kind == "words" and (self.ahead().kind == "end" or self.ahead().text == "\\\\"):
            token = self.take()
            return Words(token.text, span=Span(token.start, token.end))
        return self.inside(in_cases=True)

    def scripted(self, base: Syntax) -> Syntax:
        depth = self.depth
        while self.sign in SCRIPT_SIGNS:
            self.descend()
            if self.sign == POSTSCRIPT:
                self.take()
            if self.sign == "!":
                self.take()
                if self.sign == "!":
                    raise self.error("expected brackets: n!! is a double factorial")
                base = Command("!", (base,), span=self.since(base.span.start))
            elif (self.sign == "'" or self.at_primes()) and (primes := self.primes()):
                base = _primed(base, primes, self.since(base.span.start))
            else:
                sub, sup = self.limits()
                if not is_name(base, "e", r"\partial"):
                    sub, sup = sub and _unbolded(sub, _BOLD_INDICES), sup and _unbolded(sup, _BOLD_POWERS)
                base = Script(base, sub, sup, span=self.since(base.span.start))
                if self.sign in ("_", "^") and not self.at_primes():
                    raise self.error("expected braces around a double script")
        self.depth = depth
        return base

    def at_primes(self) -> bool:
        if self.sign != "^":
            return False
        following = self.ahead().text
        return following == "'" or (following == "{" and self.ahead(2).text == "'")

    def primes(self) -> int:
        start = self.place
        braced = self.at_primes() and self.accept("^") and self.accept("{")
        count = 0
        while self.accept("'"):
            count += 1
        if braced and not self.accept("}"):
            # The rest of the group is a script of its own, as in x^{\prime 2}.
            self.tokens[start : self.place] = [*self.tokens[start + 2 : self.place], *self.tokens[start : start + 2]]
            self.go_to(self.place - 2)
        return count

    def limits(self) -> tuple[Syntax | None, Syntax | None]:
        scripts: dict[str, Syntax] = {}
        if self.sign == POSTSCRIPT:
            self.take()
        while (sign := self.sign) in ("_", "^") and sign not in scripts and not self.at_primes():
            self.take()
            scripts[sign] = self.script()
        return scripts.get("_"), scripts.get("^")

    def places(self) -> tuple[Syntax, ...]:
        """The scripts on a bar: a point, or two limits."""
        lower, upper = self.limits()
        if lower is None:
            raise self.error("expected _")
        return (lower,) if upper is None else (lower, upper)

    def script(self) -> Syntax:
        """In a script, a sign with nothing to join is a mark: w^*, A_{i:}, 0^+, λ_\\max."""
        if self.token.kind == "number" and len(self.token.text) > 1:
            raise self.error("expected braces around a script of several digits")
        if self.sign == "-" and self.ahead().kind == "number" and self.ahead().start == self.token.end:
            raise self.error("expected braces around a negative exponent")
        if self.sign == "{" and self.ahead().text == r"\substack":
            return self.substack()
        if self.sign == "{" and self.ahead().text in _SLICES and self.ahead(2).text != "}":
            self.take()
            sign = self.take()
            node = Command(sign.text, (self.inside(),), span=self.since(sign.start))
            self.expect("}")
            return node
        first, last = (self.place + 1, self.group_end() - 1) if self.sign == "{" else (self.place, self.place)
        for place in range(first, last + 1):
            token = self.tokens[place]
            if token.kind in LEAVES:
                continue
            opens = place == first or self.tokens[place - 1].text == ","
            closes = place == last or self.tokens[place + 1].text == ","
            if token.kind in ("operator", "words") and opens and closes:
                word = token.text.replace("Pr", "P")
                self.tokens[place] = token._replace(kind="name", text=rf"\mathrm{{{word}}}")
            elif token.text == "+" and last == first + 1 and self.tokens[first].text == self.tokens[last].text:
                self.tokens[place] = token._replace(kind="name")
            elif token.text in _SCRIPT_MARKS and (closes if token.text in "+-" else (opens or closes)):
                self.tokens[place] = token._replace(kind="name", text=_SCRIPT_MARKS[token.text])
        self.go_to(self.place)
        return self.argument()

    def substack(self) -> Syntax:
        self.go_to(self.place + 2)
        self.expect("{")
        lines = [self.inside()]
        while self.accept("\\\\"):
            lines.append(self.inside())
        self.expect("}")
        self.expect("}")
        return infix(",", *lines)


def _unbolded(script: Syntax, plain: dict[str, str]) -> Syntax:
    """A script that is bold only to match its base, as in `\\mathbf{x}_\\mathbf{i}` and `\\mathbf{A}^\\mathbf{-1}`."""
    match script:
        case Name(text) if text in plain:
            return (Numeral if plain[text].isdigit() else Name)(plain[text], span=script.span)
        case Command("-", (Name(text),)) if text in plain:
            return script.map(lambda operand: _unbolded(operand, plain))
    return script


def _accented(accent: str, node: Syntax, span: Span) -> Syntax:
    if isinstance(node, Numeral) and node.text in ("0", "1"):
        return Name(rf"\mathbf{{{node.text}}}", span=span)
    if isinstance(node, Name):
        return Name(f"{accent}{{{node.text}}}", span=span)
    if isinstance(node, Script) and isinstance(node.base, Name) and node.sup is None:
        return Script(_accented(accent, node.base, span), node.sub, None, span=span)
    return Command(accent, (node,), span=span)


def _primed(node: Syntax, primes: int, span: Span) -> Syntax:
    if isinstance(node, Name):
        return Name(node.text + "'" * primes, span=span)
    if isinstance(node, Script) and isinstance(node.base, Name) and node.sup is None:
        return Script(_primed(node.base, primes, node.base.span), node.sub, None, span=span)
    return Command("'", (node,), span=span)


def _borders_entry(token: Token) -> bool:
    return token.kind in ("begin", "end") or token.text in ("&", "\\\\")
