"""Tokens to syntax, by precedence. Every token is used, or the parse fails."""

from dataclasses import replace
from functools import lru_cache

from symsml.errors import ReadError, Span
from symsml.syntax import vocabulary as known
from symsml.syntax.differentials import derivative, lacks_body
from symsml.syntax.lexer import LimitError, tokenize
from symsml.syntax.primaries import LEAVES, OPENINGS, SCRIPT_SIGNS, Primaries
from symsml.syntax.tree import (
    Bracket,
    Command,
    Infix,
    Name,
    Numeral,
    Operator,
    Script,
    Sign,
    Syntax,
    Words,
    cover,
    factors,
    is_name,
    row,
    unwrapped,
)

_STARTERS = {*OPENINGS, *known.ACCENTS, r"\frac", r"\binom", r"\sqrt", r"\underset", r"\underbrace", r"\boxed"}
_BETWEEN_OPERANDS = {"|": r"\mid", r"\lvert": r"\mid", r"\rvert": r"\mid", "if": "for"}
PREFIXES = ("-", "+", "not", "for")
_BARS = ("|", r"\lvert", r"\|")


@lru_cache(maxsize=4096)
def parse(text: str, words: frozenset[str] = frozenset()) -> Syntax:
    """The syntax of a formula. `words` are runs of bare letters that make one name, such as `TPR`."""
    return Parser(text, tokenize(text, words)).whole()


class Parser(Primaries):
    def whole(self) -> Syntax:
        node = self.formula()
        for part in node.walk():
            part.source = self.source  # type: ignore[misc]
        return node

    def formula(self) -> Syntax:
        node = self.expression()
        if self.sign != "":
            raise self.error("expected an operator or the end of the formula")
        return node

    def term(self) -> Syntax:
        """What stands between the signs of a sum."""
        return self.expression(known.PRODUCT)

    def expression(self, lowest: int = known.QUALIFIER) -> Syntax:
        left = self.operand(lowest)
        depth = self.depth
        while True:
            if self.token.kind == "words" and lowest <= known.RELATION:
                left = self.described(left)
            elif self.sign in ("|", r"\rvert") and self.ahead().text == "_" and not self.closers:
                self.go_to(self.place + 2)
                left = Command("at", (left, *self.places()), span=self.since(left.span.start))
            elif (level := self.level()) is not None and level >= lowest:
                left = self.chain(left, level)
            else:
                self.depth = depth
                return left
            self.descend()

    def level(self) -> int | None:
        if self.sign is None or self.sign in self.closers:
            return None
        if self.sign in ("|", r"\lvert", r"\rvert"):
            return known.SEPARATOR if self.enclosed else None
        if self.sign == "if" and not self.in_cases:
            return known.QUALIFIER
        return known.LEVELS.get(self.sign)

    def chain(self, first: Syntax, level: int) -> Syntax:
        operands, signs = [first], []
        while self.level() == level:
            token = self.take()
            text = _BETWEEN_OPERANDS.get(token.text, token.text)
            if token.text == "|" and self.accept("|"):
                text = r"\|"
            operand = self.term() if level == known.SUM else self.expression(level + 1)
            if text == "/" and (quotient := derivative(operands[-1], operand, cover(operands[-1], operand))):
                operands[-1] = quotient
            else:
                signs.append(Sign(text, span=Span(token.start, token.end)))
                operands.append(operand)
        return Infix(tuple(operands), tuple(signs), span=cover(first, operands[-1])) if signs else operands[0]

    def described(self, subject: Syntax) -> Syntax:
        token = self.take()
        span = Span(token.start, token.end)
        if token.text.removeprefix("are ") == "iid" and (self.accept(r"\sim") or self.starts_factor()):
            law = self.expression(known.RELATION + 1)
            return Infix((subject, law), (Sign(r"\sim_{iid}", span=span),), span=cover(subject, law))
        return Command("is", (subject, Words(token.text, span=span)), span=self.since(subject.span.start))

    def operand(self, lowest: int) -> Syntax:
        sign = self.sign
        if sign is None or sign not in PREFIXES:
            return self.run()
        start = self.take().start
        self.descend()
        if sign == "for":
            arguments = self.quantified()
        elif sign != "not" and lowest <= known.SUM:
            arguments = (self.term(),)
        else:
            arguments = (self.expression(max(lowest, known.RELATION if sign == "not" else known.PRODUCT)),)
        self.depth -= 1
        return Command("forall" if sign == "for" else sign, arguments, span=self.since(start))

    def quantified(self) -> tuple[Syntax, ...]:
        """The range and the body of `∀ i, j: body` or `∀ i, body`."""
        listed = self.expression(known.IFF)
        if self.accept(":", ".", ";") or self.token.gap == 2:
            return listed, self.expression(known.IFF)
        if not (isinstance(listed, Infix) and listed.signs[0].text == ","):
            raise self.error("expected : and a statement")
        *ranges, body = listed.operands
        head = replace(listed, operands=tuple(ranges), signs=listed.signs[1:]) if ranges[1:] else ranges[0]
        return head, body

    def starts_factor(self) -> bool:
        token = self.token
        if token.kind != "sign":
            return token.kind in ("number", "name", "operator", "begin") and not (
                self.integrals and self.at_differential()
            )
        return token.text in _STARTERS and token.text not in self.closers

    def at_differential(self) -> bool:
        if not (self.integrals and self.token.kind == "name" and self.token.text == "d"):
            return False
        return self.ahead().kind == "name" or self.ahead().text in known.ACCENTS

    def run(self, tight: bool = False) -> Syntax:
        """Factors side by side. A `tight` run, the argument of a function, ends at a space or the next operator."""
        parts = [self.factor()]
        while self.starts_factor() and self.token.gap < (1 if tight else 2):
            if tight and self.token.kind == "operator":
                break
            if self.token.kind == "number" and isinstance(parts[-1], Numeral):
                raise self.error("expected an operator between two numbers")
            part = self.factor_or_separator() if self.sign in _BARS else self.factor()
            if part is None:
                break
            parts.append(part)
        return row(parts)

    def factor_or_separator(self) -> Syntax | None:
        """After a factor, a bar opens a bracket if one can be read from here, and otherwise separates."""
        start, state = self.token.start, self.state()
        if start in self.separators or self.ahead().text == "_":
            return None
        if self.ahead().text in ("+", "-") and self.ahead().start > self.token.end and self.sign == "|":
            return None
        try:
            return self.factor()
        except LimitError:
            raise
        except ReadError:
            if not state.enclosed:
                raise
        self.restore(state)
        self.separators.add(start)
        return None

    def factor(self) -> Syntax:
        token = self.token
        if token.kind in LEAVES and self.tokens[self.place + 1].text not in SCRIPT_SIGNS:
            return self.primary()
        self.descend()
        if token.kind == "operator" or (token.text == r"\partial" and self.ahead().text == "_"):
            self.take()
            node = self.operator(token.text.lstrip("\\"), token.start, *self.limits())
        elif self.sign and self.accept(r"\underset"):
            node = self.underset(token.start)
        else:
            node = self.primary()
            if node.has_operator and lacks_body(inner := unwrapped(node)):
                assert isinstance(inner, Operator)
                node = replace(inner, body=self.expression(known.PRODUCT), span=self.since(token.start))
        if self.sign in SCRIPT_SIGNS:
            node = self.scripted(node)
        self.depth -= 1
        return node

    def underset(self, start: int) -> Syntax:
        sub = self.script()
        braced = self.accept("{")
        if self.token.kind != "operator":
            raise self.error(r"expected an operator such as \min")
        name = self.take().text
        if braced:
            self.expect("}")
        return self.operator(name, start, sub, None)

    def operator(self, name: str, start: int, sub: Syntax | None, sup: Syntax | None) -> Syntax:
        variables: tuple[Syntax, ...] = ()
        if name == "int":
            body, variables = self.integrand()
        elif name == "nabla" and sub is None:
            body = self.function()
        elif name in known.FOLDS or name in ("lim", "nabla", "partial") or (name in known.OPTIMA and sub):
            body = self.expression(known.PRODUCT)
        else:
            body = self.function_argument()
        return Operator(name, sub, sup, body, variables, span=self.since(start))

    def function(self) -> Syntax:
        """What a bare ∇ acts on: `f(x)` in `∇f(x)^T v`."""
        if self.token.kind == "operator":
            return self.factor()
        head = self.primary()
        if isinstance(head, Bracket):
            return self.scripted(head) if head.opening == r"\|" else head
        if self.sign == "_":
            self.take()
            head = Script(head, self.script(), None, span=self.since(head.span.start))
        return row([head, self.primary()]) if self.sign == "(" else head

    def function_argument(self) -> Syntax:
        if self.sign == "{":
            after = self.tokens[self.group_end() + 1].text
            if after not in ("^", "_", "(") or self.ahead().text == "(":
                return self.primary()
        if self.sign in ("(", "[", r"\{"):
            return self.primary()
        if self.token.kind == "operator":
            return self.factor()
        if self.sign == "-":
            start = self.take().start
            return Command("-", (self.run(tight=True),), span=self.since(start))
        return self.run(tight=True)

    def integrand(self) -> tuple[Syntax, tuple[Syntax, ...]]:
        self.integrals += 1
        one = Numeral("1", span=Span(self.token.start, self.token.start))
        body = one if self.at_differential() else self.expression(known.SUM)
        if self.at_differential():
            self.take()
            variable = self.scripted(self.primary())
        elif isinstance(body, Command) and body.name == "frac" and _ends_in_differential(body.arguments[0]):
            *rest, _, variable = factors(body.arguments[0])
            body = replace(body, arguments=(row(rest) if rest else one, body.arguments[1]))
        else:
            raise self.error("expected a differential such as dx")
        if self.integrals == 1 and self.at_differential():
            raise self.error("expected one differential for each integral")
        self.integrals -= 1
        if body is one and self.starts_factor():
            raise self.error("expected the integrand before its differential")
        return body, (variable,)


def _ends_in_differential(node: Syntax) -> bool:
    parts = factors(node)
    return len(parts) > 1 and is_name(parts[-2], "d") and isinstance(parts[-1], Name)
