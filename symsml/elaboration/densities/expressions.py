"""Arithmetic, functions and gradients around densities.

Products commute here, so each may have at most one factor that is an array, or be an outer product of two gradients.
What has no law in it and no rule becomes an unspecified function of its symbols.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from symsml.elaboration.densities import notation
from symsml.elaboration.densities.declarations import family_of
from symsml.elaboration.densities.information import Information
from symsml.elaboration.densities.notation import Application, argument_bracket, law_key
from symsml.elaboration.densities.symbols import CONSTANTS
from symsml.errors import BudgetSpent, Undecided
from symsml.names.choices import brackets
from symsml.names.clauses import arguments
from symsml.names.references import Reference, bare, reference, spelled
from symsml.names.spelling import font, is_bold, letter
from symsml.syntax import vocabulary as known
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
    cover,
    factors,
    is_name,
    items,
    joined,
    row,
    unwrapped,
)
from symsml.terms import ONE, PI, Add, Apply, Call, Fold, Mul, Named, Node, Number, Term
from symsml.terms.build import add, divide, mul, negate, power, sqrt
from symsml.terms.densities.nodes import Density, Slope, Total, Variable, free_values, nodes_of

_LOG_OF = ("the logarithm takes only the first factor after it", "the logarithm takes the whole product after it")
_LOG_OF_FIRST, _LOG_OF_ALL = (brackets("log-reach", "usual", *each) for each in (_LOG_OF, _LOG_OF[::-1]))
_GRADIENT_OF = (
    "the derivative takes only the first factor after it",
    "the derivative takes the whole product after it",
)
_SCORE, _GRADIENT_REACH = (
    brackets("derivative-reach", "usual", *_GRADIENT_OF),
    brackets("derivative-reach", "open", *_GRADIENT_OF),
)
_TRANSPOSES = (r"\top", "T")


class Reader(Information):
    def term(self, node: Syntax) -> Term:
        self.budget.spend()
        try:
            return self._term(node)
        except BudgetSpent:
            raise
        except Undecided:
            if self.has_laws(node):
                raise
            return self._lump([node])

    def _term(self, node: Syntax) -> Term:
        match node:
            case Numeral(text):
                return Number(Fraction(text))
            case Row(parts):
                return self._product(self._factors(parts))
            case Infix(operands, signs) if joined(node, "+", "-") and not joined(node, r"\pm", r"\mp"):
                first, *rest = map(self.term, operands)
                return add(first, *[negate(t) if s.text == "-" else t for s, t in zip(signs, rest, strict=True)])
            case Infix(operands, signs) if all(sign.text in (r"\cdot", r"\times", "*", "/") for sign in signs):
                return self._product(self._with_quotients(node))
            case Bracket("(" | "[" | "{" | r"\{", content):
                return self.term(content)
            case Bracket("|", content):
                return self._magnitude(content)
            case Command("call", (head, Bracket() as bracket)):
                return self._call(head, bracket)
            case Command("frac", (top, bottom)) if not self.is_array(bottom):
                self._note_normaliser(bottom)
                return divide(self.term(top), self.term(bottom))
            case Command("-" | "+" as sign, (operand,)):
                return negate(self.term(operand)) if sign == "-" else self.term(operand)
            case Command("sqrt", (operand,)) if not self.is_array(operand):
                return sqrt(self.term(operand))
            case Operator("log", body=body) if not isinstance(body, Bracket):
                return self._product(self._factors([node]))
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
            self.is_array(base) and not is_transposed and not self._is_gradient(base)
        ):
            raise Undecided("this power is not supported among densities")
        value = self.term(base)
        if is_transposed:
            if not _is_linear_in_gradients(value):
                raise Undecided("only a gradient can be transposed among densities")
            return _transposed(value)
        return Apply("exp", self.term(exponent)) if value == Apply("exp", ONE) else power(value, self.term(exponent))

    def _magnitude(self, content: Syntax) -> Term:
        name = spelled(content)
        if isinstance(content, Name) and font(name) == r"\mathcal":
            variable = self.slot(Variable(letter(name)))
            if variable.name in self.known.discrete:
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
            return self._gradient(node)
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
        self.usage.log_bases.add(spelled(node.sub) if node.sub else "e")
        value = Apply("log", self.term(node.body))
        return divide(value, Apply("log", self.term(node.sub))) if node.sub else value

    def _factors(self, parts: Sequence[Syntax]) -> list[Syntax]:
        """The factors of a row, with calls made, and with the reach of each logarithm and derivative settled."""
        found: list[Syntax] = []
        for part in parts:
            bracket, head = argument_bracket(part), reference(found[-1]) if found else None
            if bracket and head and self._is_function(head, bracket):
                name = found.pop()
                if head.base == r"\mathbb{L}" and found and is_name(found[-1], r"\mathbb{K}"):
                    found.pop()
                call = Command("call", (name, bracket), span=cover(name, bracket))
                found.append(replace(part, base=call) if isinstance(part, Script) else call)
            elif head and notation.is_mean(head) and head.lower and isinstance(part, Operator):
                found[-1] = Operator("E", getattr(found[-1], "sub", None), None, part, span=part.span)
            else:
                found.append(part)
        for place, part in enumerate(found):
            if isinstance(part, Operator) and (settled := self._with_reach(part, found[place + 1 :])):
                return [*found[:place], *settled]
        return found

    def _with_reach(self, node: Operator, following: list[Syntax]) -> list[Syntax] | None:
        """A logarithm or a mean that is written with no bracket, and what follows it."""
        if isinstance(node.body, Bracket) or node.name not in ("log", "E", "Var"):
            return None
        if node.name != "log":
            return [replace(node, body=_enclosed([node.body, *following]))]
        inside = self._factors(factors(node.body))
        ends = [k for k, part in enumerate(following) if isinstance(part, Operator) and not self._law_letter(part)]
        reached = inside + following[: min(ends, default=None)]
        laws = [self._law_letter(part) for part in reached]
        is_joint = len(set(laws)) == 1 if laws[0] else bool(inside[1:])
        # A density that is set apart from a factor which is none, or is under a gradient, is the whole argument.
        is_alone = not reached[1:] or (laws[0] and not laws[1] and (self.in_gradient or not inside[1:]))
        takes_all = not is_alone and is_joint != bool(self.choices.choose(_LOG_OF_ALL if is_joint else _LOG_OF_FIRST))
        argument = reached if takes_all else reached[:1]
        last = argument[-1]
        if isinstance(last, Script) and isinstance(last.base, Command) and isinstance(last.sup, Numeral):
            raise Undecided("the exponent may be inside or outside the logarithm")
        return [replace(node, body=_enclosed(argument)), *self._factors((inside + following)[len(argument) :])]

    def _law_letter(self, part: Syntax) -> str:
        """The letter of the law, if the factor is a density."""
        if isinstance(part, Command) and part.name == "call" and (head := reference(part.arguments[0])):
            written = arguments(part.arguments[1].children[0])
            return letter(head.base).lower() if law_key(head, written) in self.declared.laws else ""
        return "p" if isinstance(part, Operator) and part.name == "Pr" else ""

    def _with_quotients(self, node: Infix) -> list[Syntax]:
        parts = list(factors(node.operands[0]))
        for sign, operand in zip(node.signs, node.operands[1:], strict=True):
            if sign.text != "/":
                parts += [Name(r"\cdot", span=sign.span), *factors(operand)]
                continue
            below = self._factors(factors(operand))
            last = parts[-1]
            if below[1:]:
                raise Undecided("a slash may divide by one factor or by all that follow")
            if isinstance(last, Operator) and last.name == "log" and not isinstance(last.body, Bracket):
                takes_all = (
                    not self.choices.choose(_LOG_OF_ALL)
                    if self._law_letter(below[0])
                    else bool(self.choices.choose(_LOG_OF_FIRST))
                )
                if takes_all:
                    parts[-1] = replace(last, body=_enclosed([Command("frac", (last.body, operand), span=node.span)]))
                    continue
            parts += [
                Name(r"\cdot", span=sign.span),
                Command("frac", (Numeral("1", span=sign.span), operand), span=node.span),
            ]
        groups: list[list[Syntax]] = [[]]
        for part in parts:
            groups.append([]) if is_name(part, r"\cdot") else groups[-1].append(part)
        return [each for group in groups for each in self._factors(group)]

    def _product(self, parts: list[Syntax]) -> Term:
        has_transpose = any(
            isinstance(part, Script) and is_name(part.sup, r"\top") and not self._is_gradient(part) for part in parts
        )
        arrays = [
            p
            for p in parts
            if self.is_array(p) or (has_transpose and not isinstance(p, Numeral) and not self._law_letter(p))
        ]
        if arrays[1:] and not all(map(self._is_gradient, arrays)):
            if any(map(self.has_laws, arrays)):
                raise Undecided("a product of arrays with a mean or a gradient among them is not supported")
            return mul(self._lump(arrays), *[self.term(part) for part in parts if not any(part is a for a in arrays)])
        terms = list(map(self.term, parts))
        axes = [{each.axis for each in nodes_of(Slope, term)} for term in terms if Slope in term.kinds]
        if any(1 in each for each in axes) and axes not in ([{0}, {1}], [{0, 1}]):
            raise Undecided("only an outer product of two gradients is supported")
        return mul(*terms)

    def _is_gradient(self, node: Syntax) -> bool:
        return any(isinstance(each, Operator) and each.name in ("nabla", "partial") for each in self._unfolded(node))

    def _unfolded(self, node: Syntax) -> list[Syntax]:
        """The node's parts, and those of the definitions that it uses."""
        found, seen = list(node.walk()), set()
        for part in found:
            key = spelled(part) if isinstance(part, Name | Script) else ""
            if key in self.declared.definitions and key not in seen:
                seen.add(key)
                found += self.declared.definitions[key].body.walk()
        return found

    def has_laws(self, node: Syntax) -> bool:
        for part in self._unfolded(node):
            if isinstance(part, Operator) and part.name in ("Pr", "E", "Var", "Cov", "int"):
                return True
            named = reference(part)
            if named and (
                law_key(named) in self.declared.laws
                or named.base in self.declared.laws
                or letter(named.base) in ("KL", "E", "H", "I", "D")
            ):
                return True
        return False

    def is_array(self, node: Syntax) -> bool:
        """Whether its value may be an array. What is only an argument does not count."""
        if isinstance(node, Operator):
            if node.name in ("nabla", "partial"):
                return True
            return node.name in ("sum", "prod", "int", "E") and self.is_array(node.body)
        if isinstance(node, Row):
            calls = [each for each in node.factors[1:] if argument_bracket(each)]
            pairs = zip((None, *node.factors), node.factors, strict=False)
            return any(
                self.is_array(part)
                for before, part in pairs
                if not (
                    part in calls
                    and before
                    and (h := reference(before))
                    and (b := argument_bracket(part))
                    and self._is_function(h, b)
                )
            )
        if isinstance(node, Command) and node.name == "call":
            return self.is_array(node.arguments[0])
        if isinstance(node, Script) and is_name(node.sup, r"\top"):
            return True
        if named := reference(node):
            key = spelled(node)
            if key in self.declared.definitions and key not in self.unfolding:
                with self.changed(unfolding=(*self.unfolding, key)):
                    return self.is_array(self.declared.definitions[key].body)
            return (is_bold(named.base) and not notation.is_mean(named)) or not self.declared.arrays.isdisjoint(
                (named.plain, family_of(named))
            )
        if isinstance(node, Bracket) and node.opening in ("|", r"\|", r"\langle"):
            return False
        return any(map(self.is_array, node.children[:1] if isinstance(node, Script) else node.children))

    def _lump(self, parts: Sequence[Syntax]) -> Term:
        """An unspecified function of all the symbols in the parts."""
        values: list[Term] = []
        for node in (node for part in parts for node in part.walk()):
            if isinstance(node, Operator) and (
                node.name in known.FOLDS or node.name in ("nabla", "partial") or node.sub
            ):
                raise Undecided(f"this {node.name} is not supported among densities")
            if (named := reference(node)) and named.base not in known.MARKS:
                definition = self.declared.definitions.get(spelled(node))
                if definition and definition.parameters is not None:
                    raise Undecided("a defined function stands in notation that is not supported among densities")
                values.append(self.value(named))
            elif is_name(node, r"\dots"):
                raise Undecided("dots are not supported here")
        name = " ".join(map(spelled, parts))
        self.opaque.add(name)
        return Call(name, tuple(dict.fromkeys(values)))

    def _is_function(self, head: Reference, bracket: Bracket) -> bool:
        """A product may safely be read as a call, but no call as a product. So only a known number multiplies."""
        found = Application(head, bracket)
        definition = self.declared.definitions.get(head.plain)
        if definition:
            return definition.parameters is not None
        if law_key(head, found.arguments) in self.declared.laws or found.arguments[1:] or notation.is_mean(head):
            return True
        variable = Variable(head.plain)
        if (
            family_of(head) in self.declared.values
            or head.plain in self.known.indices
            or variable in self.known.domains
        ):
            return False
        is_simple = bare(bracket.content) is not None
        return is_simple or not (
            letter(head.base) in CONSTANTS
            and head.base
            not in (r"\phi", r"\psi", r"\sigma", r"\mu", r"\varphi", "b", "d", "k", "K", "m", "T", "C", "N")
        )

    def _call(self, name: Syntax, bracket: Bracket) -> Term:
        head = reference(name)
        assert head is not None
        found = Application(head, bracket)
        if (definition := self.declared.definitions.get(spelled(name))) and definition.parameters is not None:
            return self._defined(spelled(name), definition.parameters, definition.body, found)
        if law_key(head, found.arguments) in self.declared.laws:
            return self.density(found)
        if notation.is_mean(head) and (head.lower or bracket.opening == "["):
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
        carried = self.carried(head)
        is_indexed = len(carried) == len(head.indices) > 0 and all(map(bare, head.indices)) and not head.power
        slots = ", ".join("#" * len(values))
        if is_indexed:
            return Call(f"{head.family}({slots})", carried + values)
        return Call(f"{spelled(name)}({slots})", values + carried)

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

    def _gradient(self, node: Operator) -> Term:
        variables = self.variables(node.variables or (items(node.sub) if node.sub else ())) or [self._only_parameter()]
        order = spelled(node.sup) if node.sup else str(len(variables))
        if order not in ("1", "2") or len(variables) > int(order) or any(each in self.replaced for each in variables):
            raise Undecided("this derivative is not supported among densities")
        if any(each.name in self.declared.definitions for each in variables):
            raise Undecided("a derivative by a defined name is not supported among densities")
        self.usage.moving.update(variables)
        self.assume("derivatives may be taken under sums and integrals", "regularity")
        with self.changed(in_gradient=True):
            is_dotted = joined(node.body, r"\cdot", r"\times", "/")
            first, *rest = (
                self._with_quotients(node.body)
                if isinstance(node.body, Infix) and is_dotted
                else self._factors(factors(node.body))
            )
        is_score = isinstance(first, Operator) and first.name == "log"
        first, is_transposed = _without_transpose(first)
        others_vary = not is_transposed and not set(variables).isdisjoint(free_values(self._product_or_nothing(rest)))
        if others_vary and self.choices.choose(_SCORE if is_score else _GRADIENT_REACH):
            first, rest = row([first, *rest]), []
        value = self.term(first)
        self._check_dependence(value, variables)
        is_matrix = order == "2" and node.name == "nabla"
        for axis, variable in enumerate(variables * (int(order) // len(variables))):
            value = Slope(value, variable, axis if is_matrix else 0)
        others = list(map(self.term, rest))
        if self.is_array(first) or any(self.is_array(part) and not self._is_gradient(part) for part in rest):
            raise Undecided("the derivative of an array, or its product with one, is not supported among densities")
        axes = [{each.axis for each in nodes_of(Slope, term)} for term in others if Slope in term.kinds]
        if axes and (is_transposed or is_matrix or axes not in ([{0}], [{1}])):
            raise Undecided("only an outer product of two gradients is supported")
        return mul(_transposed(value) if is_transposed else value, *others)

    def _product_or_nothing(self, parts: list[Syntax]) -> Term:
        """The factors that are no gradients themselves."""
        return mul(*[self.term(part) for part in parts if not self._is_gradient(part)])

    def _check_dependence(self, body: Term, variables: Sequence[Variable]) -> None:
        """A derivative of what shows no dependence means that one was left out, unless it is of a transition law."""
        laws = [density.law for written in self.known.densities.values() for density in written]
        has_parameters = any(variable in law.parameters for law in laws for variable in variables)
        is_model = all(each.law.name == "p" for each in nodes_of(Density, body)) and Total not in body.kinds
        if not set(variables) <= set(free_values(body)) and not (
            has_parameters and is_model and Call not in body.kinds
        ):
            self.doubt(f"nothing under the derivative shows how it depends on {variables[0].name}")

    def _only_parameter(self) -> Variable:
        densities = [density for written in self.known.densities.values() for density in written]
        values = {value for density in densities for value in free_values(density) if value.name in known.PARAMETERS}
        if len(values) != 1:
            self.doubt("say by what the gradient is taken")
        variable = min(values, key=repr, default=Variable(r"\theta"))
        self.assume(f"the gradient is by {variable.name}", "gradient-variable")
        self.opaque.add(r"\nabla")
        return variable


def _enclosed(parts: Sequence[Syntax]) -> Bracket:
    whole = row(list(parts))
    return Bracket("(", whole, ")", span=whole.span)


def _without_transpose(node: Syntax) -> tuple[Syntax, bool]:
    """In ∇ log p(x)^T the transpose is of the whole gradient."""
    if isinstance(node, Script) and node.sub is None and is_name(node.sup, *_TRANSPOSES):
        return node.base, True
    if isinstance(node, Operator) and node.name == "log" and isinstance(node.body, Bracket):
        inner, is_transposed = _without_transpose(node.body.content)
        return replace(node, body=_enclosed([inner])), is_transposed
    return node, False


def _is_linear_in_gradients(term: Term) -> bool:
    match term:
        case Add(terms):
            return all(map(_is_linear_in_gradients, terms))
        case Mul(parts):
            return any(map(_is_linear_in_gradients, parts))
        case Total(_, _, body) | Named(_, _, body) | Fold("sum", _, _, _, body):
            return _is_linear_in_gradients(body)
    return isinstance(term, Slope)


def _transposed(term: Term) -> Term:
    def flipped(node: Node) -> Node:
        inner = node.map(flipped) if Slope in node.kinds else node
        return Slope(inner.body, inner.variable, 1 - inner.axis) if isinstance(inner, Slope) else inner

    return flipped(term)  # type: ignore[return-value]
