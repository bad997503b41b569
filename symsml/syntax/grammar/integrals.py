"""Integrals, wherever their differentials stand."""

from abc import abstractmethod
from dataclasses import replace

from symsml.errors import Span
from symsml.syntax import vocabulary as known
from symsml.syntax.grammar.cursor import DEEPEST_NESTING
from symsml.syntax.grammar.differentials import without_differential
from symsml.syntax.grammar.primaries import Primaries
from symsml.syntax.token_list import LimitError
from symsml.syntax.tree import (
    Name,
    Numeral,
    Operator,
    Script,
    Syntax,
    row,
)


class Integrals(Primaries):
    @abstractmethod
    def chain(self, first: Syntax, level: int) -> Syntax: ...

    def at_differential(self) -> bool:
        return bool(self.integrals) and self.is_differential(self.place)

    def is_differential(self, place: int) -> bool:
        """Whether `dx`, `d{x}` or an upright `d^n x` starts here."""
        token, *following = self.tokens[place : place + 3]
        if token.kind != "name" or token.text != "d":
            return False
        if following[0].text == "^":
            return bool(token.upright)
        name = following[1] if following[0].text == "{" and following[1:] else following[0]
        return name.kind == "name" or name.text in known.ACCENTS or bool(token.upright and name.text == "(")

    def integral(self, start: int, sub: Syntax | None, sup: Syntax | None) -> Syntax:
        """The differentials come last, or first, or within a fraction, or are left out."""
        self.integrals += 1
        has_differential = self.has_differential()
        one = Numeral("1", span=Span(self.token.start, self.token.start))
        body: Syntax = one
        if not self.at_differential():
            body = self.expression(known.SUM if has_differential else known.PRODUCT)
        variables = self.differentials(has_limits=sup is not None) if has_differential else []
        if not has_differential:
            body, variables = without_differential(body)
            if not variables and sup is None and isinstance(sub, Name) and sub.text in body.names:
                variables = [sub]
        self.integrals -= 1
        if body is one:
            body = self.late_integrand(one)
        elif isinstance(body, Operator) and body.body.span.start == body.body.span.end and self.starts_factor():
            if (body.sub, body.sup) != (sub, sup) and (sub or sup or body.sup):
                raise self.error("expected each differential straight after its integral sign")
            body = replace(body, body=self.late_integrand(one), span=self.since(body.span.start))
        while sub is None and variables[1:]:
            body = Operator("int", None, None, body, (variables.pop(0),), span=self.since(start))
        return Operator("int", sub, sup, body, tuple(variables), span=self.since(start))

    def has_differential(self) -> bool:
        """Whether the sum that starts here has a differential that no inner integral sign takes."""
        place, inner = self.place, 0
        while not self.ends_sum(place):
            if self.is_differential(place):
                if not inner:
                    return True
                inner -= 1
            inner += self.tokens[place][:2] == ("operator", "int")
            if inner > DEEPEST_NESTING:
                raise LimitError(f"at most {DEEPEST_NESTING} integrals in a row may lack a differential", self.source)
            place = self.after_item(place + (self.tokens[place].text in ("_", "^")))
        return False

    def ends_sum(self, place: int) -> bool:
        token = self.tokens[place]
        is_looser = token.kind == "sign" and known.LEVELS.get(token.text, known.SUM) < known.SUM
        return self.ends_content(place) or (is_looser and token.text != r"\|")

    def differentials(self, *, has_limits: bool) -> list[Syntax]:
        """One, or for the outermost integral over a region all that are left, with any dots between them."""
        variables = [self.differential(has_limits)]
        while self.integrals == 1:
            if self.token.text == r"\dots" and self.is_differential(self.place + 1):
                variables.append(self.primary())
            if not self.at_differential():
                break
            if has_limits:
                raise self.error("expected one differential for each integral")
            variables.append(self.differential(has_limits))
        return variables

    def differential(self, has_limits: bool) -> Syntax:
        if not self.at_differential():
            raise self.error("expected a differential such as dx")
        start = self.take().start
        _, dimension = self.limits()
        variable = self.scripted(self.primary())
        if self.sign == "(" and not self.token.gap and self.ahead().kind == "name":
            inside = self.tokens[self.place + 1 : self.after_item(self.place) - 1]
            if self.ahead().text not in variable.names and not any(token.text in ("+", "-") for token in inside):
                variable = row([variable, self.primary()])
        return Script(variable, None, dimension, span=self.since(start)) if dimension and has_limits else variable

    def late_integrand(self, one: Syntax) -> Syntax:
        """What follows the differential in `∫ dx f(x)` and `∫ dx / x`."""
        if self.sign == "/":
            return self.chain(one, known.PRODUCT)
        if self.accept(r"\cdot", r"\times") or (self.starts_factor() and self.token.gap < 2):
            return self.expression(known.PRODUCT)
        return one
