"""Syntax to terms among densities: one rule for each kind of node."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from symsml.elaboration.densities import notation
from symsml.elaboration.densities.gradients import Gradients, is_linear_in_gradients, transposed
from symsml.elaboration.densities.notation import Application, law_key
from symsml.errors import BudgetSpent, Undecided
from symsml.names.references import Reference, bare, reference, spelled
from symsml.names.spelling import font, letter
from symsml.syntax import vocabulary as known
from symsml.syntax.building import numeral
from symsml.syntax.tree import (
    Bracket,
    Command,
    Infix,
    Name,
    Numeral,
    Operator,
    Row,
    Script,
    Syntax,
    is_name,
    is_plain_log,
    joined,
    unwrapped,
)
from symsml.terms import ONE, PI, Apply, Call, Named, Number, Term
from symsml.terms.build import add, divide, negate, power, sqrt
from symsml.terms.densities.nodes import Total, Variable


class Expressions(Gradients):
    def term(self, node: Syntax) -> Term:
        self.budget.spend()
        try:
            return self._term(node)
        except BudgetSpent:
            raise
        except Undecided:
            if self.has_laws(node):
                raise
            return self.lump([node])

    def _term(self, node: Syntax) -> Term:
        match node:
            case Numeral(text):
                return Number(Fraction(text))
            case Row(parts):
                return self.product(self.factors(parts))
            case Infix(operands, signs) if joined(node, "+", "-") and not joined(node, r"\pm", r"\mp"):
                first, *rest = map(self.term, operands)
                return add(first, *[negate(t) if s.text == "-" else t for s, t in zip(signs, rest, strict=True)])
            case Infix(operands, signs) if all(sign.text in (r"\cdot", r"\times", "*", "/") for sign in signs):
                return self.product(self.with_quotients(node))
            case Bracket("(" | "[" | "{" | r"\{", content):
                return self.term(content)
            case Bracket("|", content):
                return self.magnitude(content)
            case Command("call", (head, Bracket() as bracket)):
                return self.call(head, bracket)
            case Command("frac", (top, bottom)) if not self.is_array(bottom):
                self._note_normaliser(bottom)
                return divide(self.term(top), self.term(bottom))
            case Command("-" | "+" as sign, (operand,)):
                return negate(self.term(operand)) if sign == "-" else self.term(operand)
            case Command("sqrt", (operand,)) if not self.is_array(operand):
                return sqrt(self.term(operand))
            case Operator("log", body=body) if not isinstance(body, Bracket):
                return self.product(self.factors([node]))
            case Operator():
                return self._operator(node)
        if (named := reference(node)) and named.power is None:
            return self._name(named)
        if isinstance(node, Script) and node.sup is not None:
            return self._raised(node, node.sup)
        raise Undecided("this notation is not supported among densities")

    def _name(self, named: Reference) -> Term:
        if law_key(named) in self.declared.laws:
            density = self.bare_density(named) if self.bound else None
            density = density or (self.bare_density(named, self.bound[-1:]) if self.bound else None)
            if density is None:
                raise Undecided(f"{named.plain} is both a law and a number")
            return density
        if mass := self.entry(named):
            return mass
        if named.base in known.MARKS or named.base == r"\cdot":
            raise Undecided(f"{named.base} has no value")
        is_free = Variable(named.plain) not in self.known.domains and named.plain not in self.declared.values
        if named.plain in ("e", r"\pi") and is_free and named.plain not in self.declared.definitions:
            return Apply("exp", ONE) if named.plain == "e" else PI
        return self.value(named)

    def _raised(self, node: Script, exponent: Syntax) -> Term:
        base = node.base if node.sub is None else replace(node, sup=None)
        named = reference(node)
        is_transposed = is_name(exponent, r"\top") or (is_name(exponent, "T") and "T" not in self.known.lengths)
        if (named and named.power != exponent) or (
            self.is_array(base) and not is_transposed and not self.is_gradient(base)
        ):
            raise Undecided("this power is not supported among densities")
        value = self.term(base)
        if is_transposed:
            if not is_linear_in_gradients(value):
                raise Undecided("only a gradient can be transposed among densities")
            return transposed(value)
        return Apply("exp", self.term(exponent)) if value == Apply("exp", ONE) else power(value, self.term(exponent))

    def magnitude(self, content: Syntax) -> Term:
        name = spelled(content)
        if isinstance(content, Name) and font(name) == r"\mathcal":
            variable = self.slot(Variable(letter(name)))
            if variable.name in self.known.discrete | self.known.in_entropy:
                self.assume(f"{name} is the set of the values of {variable.name}", "whole-range")
                return Named(f"|{name}|", (), Total(variable, variable, ONE))
        if self.is_array(content) or (isinstance(content, Name) and name not in self.declared.values):
            raise Undecided("bars may be a size or a determinant")
        return Apply("abs", self.term(content))

    def _note_normaliser(self, node: Syntax) -> None:
        if (named := bare(unwrapped(node))) and letter(named.base) == "Z":
            self.usage.normalisers.add(self.variable(named))

    def _operator(self, node: Operator) -> Term:
        if node.name in ("sum", "prod"):
            return self.fold(node)
        if node.name == "int":
            return self.integral(node)
        if node.name in ("nabla", "partial"):
            return self.gradient(node)
        if node.name == "Pr" and node.sup is None and (found := notation.probability(node)):
            return self.density(found)
        if node.sup is not None or node.name not in ("E", "Var", "log", "lg", "exp"):
            raise Undecided(f"{node.name} is not supported among densities")
        if node.name in ("E", "Var"):
            return self.mean(node)
        if node.name == "lg" or (self.is_array(node.body) and not self.has_laws(node.body)):
            raise Undecided("this function is not supported among densities")
        if node.name == "exp":
            return Apply("exp", self.term(node.body))
        self._note_normaliser(node.body)
        base = numeral(self.declared.log_base) if self.declared.log_base and is_plain_log(node) else node.sub
        self.usage.log_bases.add(spelled(base) if base else "e")
        value = Apply("log", self.term(node.body))
        return divide(value, Apply("log", self.term(base))) if base else value

    def call(self, name: Syntax, bracket: Bracket) -> Term:
        head = reference(name)
        assert head is not None
        found = Application(head, bracket)
        if (definition := self.declared.definitions.get(spelled(name))) and definition.parameters is not None:
            return self._defined(spelled(name), definition.parameters, definition.body, found)
        if law_key(head, found.arguments) in self.declared.laws:
            return self.density(found)
        is_energy = bracket.opening == "(" and all(self._is_parameter(each) for each in head.lower)
        if notation.is_mean(head) and not is_energy:
            return self.mean(
                Operator("E", name.sub if isinstance(name, Script) else None, None, bracket, span=bracket.span)
            )
        kind = notation.measure(found) if head.plain not in self.declared.maps and not head.power else None
        is_differential = any(self.declared.has(spelled(part), "continuous") for part in found.arguments)
        if kind and (letter(head.base) != "h" or is_differential):
            return {"divergence": self.divergence, "entropy": self.entropy, "information": self.information}[kind](
                found
            )
        if head.primes or any(
            key.startswith((head.base + "_", head.base + "^")) or key == head.base for key in self.declared.definitions
        ):
            self.opaque.add(head.plain)
        values = tuple(self._argument(part) for part in found.arguments)
        self.usage.arguments.update(each for each in values if isinstance(each, Variable))
        for place, value in enumerate(values):
            if isinstance(value, Variable):
                self.usage.slots.setdefault((head.plain, place), set()).add(value)
        carried = self.carried(head) + self.dependences(head)
        if (own := self.variable(head)) in self.known.domains or own in self.known.active:
            self.opaque.add(head.plain)
            carried += (self.value(head),) if own in self.bound or own in self.sloping else ()
        is_indexed = len(carried) == len(head.indices) > 0 and all(map(bare, head.indices)) and not head.power
        slots = ", ".join("#" * len(values))
        if is_indexed:
            return Call(f"{head.family}({slots})", carried + values)
        return Call(f"{spelled(name)}({slots})", values + carried)

    def _is_parameter(self, script: Syntax) -> bool:
        named = bare(script)
        return named is not None and letter(named.base) in known.PARAMETERS

    def _argument(self, node: Syntax) -> Term:
        """A law as an argument, as in L(q), stands for its parameters."""
        if (named := bare(node)) and law_key(named) in self.declared.laws:
            self.opaque.add(named.plain)
            written = self.written_densities(named)
            return Call(named.plain, written[0].law.parameters if written else self.law(named).parameters)
        return self.term(node)

    def _defined(self, key: str, parameters: Sequence[Syntax], body: Syntax, found: Application) -> Term:
        if len(parameters) != len(found.arguments):
            raise Undecided(f"{key} is defined with another number of arguments")
        values = {}
        for parameter, written in zip(parameters, found.arguments, strict=True):
            if parameter == written:
                continue
            if law_key(reference(parameter) or Reference("")) in self.declared.laws:
                raise Undecided(f"{key} is defined for one law, and used for another")
            (variable,) = self.variables([parameter])
            values[variable] = self.term(written)
        return self.unfolded(key, body, values)
