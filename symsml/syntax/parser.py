"""Tokens to syntax, by precedence. Every token is used, or the parse fails."""

from dataclasses import replace
from functools import lru_cache

from symsml.errors import ReadError, Span
from symsml.syntax import vocabulary as known
from symsml.syntax.grammar.descriptions import Descriptions
from symsml.syntax.grammar.differentials import derivative, lacks_body
from symsml.syntax.grammar.primaries import LEAVES, OPENINGS, SCRIPT_SIGNS
from symsml.syntax.grammar.slices import Slicing, accept_slicing
from symsml.syntax.lexer import tokenize
from symsml.syntax.token_list import PRESCRIPT, LimitError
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
    infix,
    joined,
    row,
    unwrapped,
)

_STARTERS = {*OPENINGS, *known.ACCENTS, r"\frac", r"\binom", r"\sqrt", r"\underset", r"\underbrace", r"\boxed"}
_STARTERS |= {r"\overset", PRESCRIPT}
_ACCENT_LABELS = {r"\sim": r"\tilde", r"\circ": r"\mathring", r"\to": r"\vec", "and": r"\hat", r"\cdot": r"\dot"}
_BETWEEN_OPERANDS = {"|": r"\mid", r"\lvert": r"\mid", r"\rvert": r"\mid", "if": "for"}
PREFIXES = ("-", "+", "not", "for")
# A given that is all words, with the function's name among them.
_ABOUT_SOFTMAX = tuple(f"{name} {verb} " for name in ("softmax", "logsumexp") for verb in ("is", "acts", "applied"))
_BARS = ("|", r"\lvert", r"\|")


@lru_cache(maxsize=4096)
def parse(text: str, words: frozenset[str] = frozenset()) -> Syntax:
    """The syntax of a formula. `words` are runs of bare letters that make one name, such as `TPR`."""
    return parse_anew(text, words)


def parse_anew(text: str, words: frozenset[str]) -> Syntax:
    """The same as `parse`, but the tree is not kept for the next call."""
    return Parser(text, tokenize(text, words)).whole()


class Parser(Descriptions):
    def whole(self) -> Syntax:
        node = self.formula()
        parts = [node]
        for part in parts:
            part.source = self.source  # type: ignore[misc]
            parts += part.children
        return node

    def formula(self) -> Syntax:
        node = self.expression()
        if self.sign == "(" and self.ahead(2).text == r"\to":
            # `(h \to 0)` after a wide space.
            limit = unwrapped(self.primary())
            node = Infix((node, limit), (Sign("for", span=limit.span),), span=cover(node, limit))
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
            elif self.sign in ("|", r"\rvert") and self.ahead().text in ("_", "^") and not self.closers:
                self.take()
                left = Command("at", (left, *self.places()), span=self.since(left.span.start))
                if self.starts_factor() and self.token.gap < 2 and self.sign not in _BARS:
                    left = row([left, *factors(self.run())])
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
        start = self.token.start
        if slicing := accept_slicing(self):
            # After a declaration, the words are about its subject.
            declarations, named = ([subject], subject.children[0]) if joined(subject, r"\in") else ([], subject)
            return infix("and", *declarations, self.sliced(slicing, named, start))
        token = self.take()
        span = Span(token.start, token.end)
        if token.text.removeprefix("are ") == "iid" and (self.accept(r"\sim") or self.starts_factor()):
            law = self.expression(known.RELATION + 1)
            return Infix((subject, law), (Sign(r"\sim_{iid}", span=span),), span=cover(subject, law))
        words = Words(token.text, span=span)
        if (token.text == "as" or token.text.endswith("order in")) and self.starts_factor():
            # `as h \to 0` and `to first order in h` qualify the statement, as "for" does.
            limit = self.expression(known.LIST)
            limit = limit if token.text == "as" else Command("is", (limit, words), span=cover(words, limit))
            return Infix((subject, limit), (Sign("for", span=span),), span=cover(subject, limit))
        text, values = self.description(token.text)
        words = Words(text, span=self.since(token.start)) if text != token.text else words
        return Command("is", (subject, words, *values), span=self.since(subject.span.start))

    def sliced(self, slicing: Slicing, named: Syntax, start: int) -> Syntax:
        """The members, then `row of` or `column of`, then the matrix. `named` is whichever came first."""
        sign = Sign(slicing.sign, span=self.since(start))
        others = [self.term()]
        while slicing.form != "member" and self.sign == "," and r"\dots" in {self.ahead().text, *others[-1].names}:
            self.take()
            others.append(self.term())
        *earlier, member, matrix = (named, *others) if slicing.form == "member" else (*others, named)
        return infix(",", *earlier, Infix((member, matrix), (sign,), span=self.since(named.span.start)))

    def operand(self, lowest: int) -> Syntax:
        sign = self.sign
        if self.token.kind == "words" and self.token.text.endswith(("small", "large")) and self.ahead().kind == "name":
            token = self.take()
            words = Words(token.text, span=Span(token.start, token.end))
            return Command("is", (self.run(), words), span=self.since(token.start))
        if self.token.kind == "words" and self.token.text.startswith(_ABOUT_SOFTMAX):
            token = self.take()
            span, (subject, _, said) = Span(token.start, token.end), token.text.partition(" ")
            return Command("is", (Name(rf"\mathrm{{{subject}}}", span=span), Words(said, span=span)), span=span)
        if self.token.kind == "words" and (slicing := accept_slicing(self)):
            matrix = self.term()
            if slicing.form != "prefix" or self.token.kind != "words" or self.token.text != "are":
                raise self.error('expected "are" and the names of the rows or columns')
            return self.sliced(slicing, matrix, self.take().start)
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

    def run(self, tight: bool = False) -> Syntax:
        """Factors side by side. A `tight` run, the argument of a function, ends at a space or the next operator."""
        parts = self.applied()
        while self.starts_factor() and self.token.gap < (1 if tight else 2):
            if tight and self.token.kind == "operator":
                break
            if self.token.kind == "number" and isinstance(parts[-1], Numeral):
                raise self.error("expected an operator between two numbers")
            if self.sign not in _BARS:
                parts += self.applied()
            elif (part := self.factor_or_separator()) is not None:
                parts.append(part)
            else:
                break
        return row(parts) if parts[1:] else parts[0]

    def applied(self) -> list[Syntax]:
        """A factor. A named function, as in `\\Re z`, is followed by its argument in brackets."""
        word = self.token.text.removeprefix(r"\mathrm{").removesuffix("}").lower() if self.token.kind == "name" else ""
        is_function = self.token.is_function or word in known.FUNCTION_WORDS
        head = self.factor()
        if self.sign == "(":
            head = _unbraced(head)
        if not (is_function and self.starts_factor()) or self.token.gap == 2 or self.sign in (*_BARS, "(", "[", r"\{"):
            return [head]
        self.descend()
        is_group, parts = self.sign == "{", self.applied()
        self.depth -= 1
        if not is_group and self.sign == "(" and not self.token.gap:
            parts.append(self.factor())
        goes_on = self.starts_factor() and not self.token.gap and self.sign not in _BARS
        if goes_on and not (is_group or self.token.is_function or self.token.kind == "operator"):
            raise self.error("expected brackets that show how far the function reaches")
        argument = row(parts) if parts[1:] else parts[0]
        if isinstance(argument, Bracket) and argument.opening in known.GROUPING:
            argument = argument.content
        return [head, Bracket("(", argument, ")", span=cover(parts[0], parts[-1]))]

    def factor_or_separator(self) -> Syntax | None:
        """After a factor, a bar opens a bracket if one can be read from here, and otherwise separates."""
        start, state = self.token.start, self.state()
        if start in self.separators or self.ahead().text in ("_", "^"):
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
        elif self.sign in (r"\underset", r"\overset"):
            node = self.stacked()
        else:
            node = self.primary()
            if node.has_operator and lacks_body(inner := unwrapped(node)):
                assert isinstance(inner, Operator)
                node = replace(inner, body=self.expression(known.PRODUCT), span=self.since(token.start))
        if self.sign in SCRIPT_SIGNS:
            node = self.scripted(node)
        self.depth -= 1
        return node

    def stacked(self) -> Syntax:
        """Labels under and over an operator are its limits. On anything else they are accents, remarks or scripts."""
        start, braces = self.token.start, 0
        labels: dict[str, Syntax] = {}
        if self.sign == r"\overset" and self.ahead(3).text == "}" and self.ahead(2).text in _ACCENT_LABELS:
            accent = self.token._replace(text=_ACCENT_LABELS[self.ahead(2).text], end=self.ahead(3).end)
            self.tokens[self.place : self.place + 4] = [accent]
            self.go_to(self.place)
            return self.primary()
        while self.sign in (r"\underset", r"\overset") and self.sign not in labels:
            command = self.take().text
            labels[command] = self.script()
            braces += self.accept("{")
        sub, sup = labels.get(r"\underset"), labels.get(r"\overset")
        name = self.take().text if self.token.kind == "operator" else ""
        base = None if name else self.inside() if braces else self.primary()
        for _ in range(braces):
            self.expect("}")
        if base is None:
            return self.operator(name, start, sub, sup)
        if all(map(_is_remark, labels.values())):
            return Bracket("(", base, ")", span=self.since(start)) if isinstance(base, Infix) else base
        if sup or not isinstance(base, Name):
            raise ReadError("a label on a formula is not supported", self.source, self.since(start))
        return Script(base, sub, None, span=self.since(start))

    def operator(self, name: str, start: int, sub: Syntax | None, sup: Syntax | None) -> Syntax:
        if name == "int":
            return self.integral(start, sub, sup)
        if name == "arg" and sup is None and (self.token.kind == "operator" or self.sign == r"\underset"):
            body = self.factor()
            if isinstance(body, Operator) and body.name in ("min", "max") and not (sub and body.sub):
                return replace(body, name="arg" + body.name, sub=sub or body.sub, span=self.since(start))
        elif name == "nabla" and sub is None:
            body = self.function()
        elif name in known.FOLDS or name in ("lim", "nabla", "partial") or (name in known.OPTIMA and sub):
            body = self.expression(known.PRODUCT)
        else:
            body = self.function_argument()
        is_natural = name == "ln"
        return Operator("log" if is_natural else name, sub, sup, body, span=self.since(start), is_natural=is_natural)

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


def _is_remark(label: Syntax) -> bool:
    """Whether a label gives a shape or words, as in `n \\times p`."""
    return joined(unwrapped(label), r"\times") or (isinstance(label, Name) and label.text.startswith(r"\mathrm{"))


def _unbraced(head: Syntax) -> Syntax:
    """A name with scripts, without the braces that a macro leaves: `{Q_r}(s)` is as much a call as `Q_r(s)`."""
    match head:
        case Bracket("{", Script(Name()) as named):
            return replace(named, span=head.span)
        case Script(Bracket("{", Script(Name() as letter, sub, None)), None, sup):
            return Script(letter, sub, sup, span=head.span)
    return head
