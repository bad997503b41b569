"""Products among densities: which brackets make calls, how far a logarithm reaches, and which factors commute.

Products commute here, so each may have at most one factor that is an array, or be an outer product of two gradients.
What has no law in it and no rule becomes an unspecified function of its symbols.
"""

from abc import ABC
from collections.abc import Sequence
from dataclasses import replace

from symsml.elaboration.densities import notation
from symsml.elaboration.densities.declarations import family_of
from symsml.elaboration.densities.information import Information
from symsml.elaboration.densities.notation import Application, argument_bracket, law_key
from symsml.elaboration.densities.symbols import CONSTANTS
from symsml.errors import Undecided
from symsml.names.choices import brackets
from symsml.names.occurrences import arguments
from symsml.names.references import Reference, bare, reference, spelled
from symsml.names.spelling import is_bold, letter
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
    row,
)
from symsml.terms import Call, Term
from symsml.terms.build import mul
from symsml.terms.densities.nodes import Slope, Variable, nodes_of

_LOG_OF = ("the logarithm takes only the first factor after it", "the logarithm takes the whole product after it")
_LOG_OF_FIRST, _LOG_OF_ALL = (brackets("log-reach", "usual", *each) for each in (_LOG_OF, _LOG_OF[::-1]))


class Products(Information, ABC):
    def factors(self, parts: Sequence[Syntax]) -> list[Syntax]:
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

    def _is_function(self, head: Reference, bracket: Bracket) -> bool:
        """A product may safely be read as a call, but no call as a product. So only a known number multiplies."""
        found = Application(head, bracket)
        definition = self.declared.definitions.get(head.plain)
        if definition:
            return definition.parameters is not None
        if law_key(head, found.arguments) in self.declared.laws or found.arguments[1:] or notation.is_mean(head):
            return True
        is_simple = bare(bracket.content) is not None
        if family_of(head) in self.declared.values or head.plain in self.known.indices:
            return False
        if Variable(head.plain) in self.known.domains:
            return is_simple
        return is_simple or not (
            letter(head.base) in CONSTANTS
            and head.base
            not in (r"\phi", r"\psi", r"\sigma", r"\mu", r"\varphi", "b", "d", "k", "K", "m", "T", "C", "N")
        )

    def _with_reach(self, node: Operator, following: list[Syntax]) -> list[Syntax] | None:
        """A logarithm or a mean that is written with no bracket, and what follows it."""
        if isinstance(node.body, Bracket) or node.name not in ("log", "E", "Var"):
            return None
        if node.name != "log":
            return [replace(node, body=enclosed([node.body, *following]))]
        inside = self.factors(factors(node.body))
        ends = [k for k, part in enumerate(following) if isinstance(part, Operator) and not self.law_letter(part)]
        reached = inside + following[: min(ends, default=None)]
        laws = [self.law_letter(part) for part in reached]
        is_joint = len(set(laws)) == 1 if laws[0] else bool(inside[1:])
        # A density that is set apart from a factor which is none, or is under a gradient, is the whole argument.
        is_alone = not reached[1:] or (laws[0] and not laws[1] and (self.in_gradient or not inside[1:]))
        takes_all = not is_alone and is_joint != bool(self.choices.choose(_LOG_OF_ALL if is_joint else _LOG_OF_FIRST))
        argument = reached if takes_all else reached[:1]
        last = argument[-1]
        if isinstance(last, Script) and isinstance(last.base, Command) and isinstance(last.sup, Numeral):
            raise Undecided("the exponent may be inside or outside the logarithm")
        return [replace(node, body=enclosed(argument)), *self.factors((inside + following)[len(argument) :])]

    def law_letter(self, part: Syntax) -> str:
        """The letter of the law, if the factor is a density."""
        if isinstance(part, Command) and part.name == "call" and (head := reference(part.arguments[0])):
            written = arguments(part.arguments[1].children[0])
            return letter(head.base).lower() if law_key(head, written) in self.declared.laws else ""
        return "p" if isinstance(part, Operator) and part.name == "Pr" else ""

    def with_quotients(self, node: Infix) -> list[Syntax]:
        parts = list(factors(node.operands[0]))
        for sign, operand in zip(node.signs, node.operands[1:], strict=True):
            if sign.text != "/":
                parts += [Name(r"\cdot", span=sign.span), *factors(operand)]
                continue
            below = self.factors(factors(operand))
            last = parts[-1]
            if below[1:]:
                raise Undecided("a slash may divide by one factor or by all that follow")
            if isinstance(last, Operator) and last.name == "log" and not isinstance(last.body, Bracket):
                takes_all = (
                    not self.choices.choose(_LOG_OF_ALL)
                    if self.law_letter(below[0])
                    else bool(self.choices.choose(_LOG_OF_FIRST))
                )
                if takes_all:
                    parts[-1] = replace(last, body=enclosed([Command("frac", (last.body, operand), span=node.span)]))
                    continue
            parts += [
                Name(r"\cdot", span=sign.span),
                Command("frac", (Numeral("1", span=sign.span), operand), span=node.span),
            ]
        groups: list[list[Syntax]] = [[]]
        for part in parts:
            groups.append([]) if is_name(part, r"\cdot") else groups[-1].append(part)
        return [each for group in groups for each in self.factors(group)]

    def product(self, parts: list[Syntax]) -> Term:
        has_transpose = any(
            isinstance(part, Script) and is_name(part.sup, r"\top") and not self.is_gradient(part) for part in parts
        )
        arrays = [
            p
            for p in parts
            if self.is_array(p) or (has_transpose and not isinstance(p, Numeral) and not self.law_letter(p))
        ]
        if arrays[1:] and not all(map(self.is_gradient, arrays)):
            if any(map(self.has_laws, arrays)):
                raise Undecided("a product of arrays with a mean or a gradient among them is not supported")
            return mul(self.lump(arrays), *[self.term(part) for part in parts if not any(part is a for a in arrays)])
        terms = list(map(self.term, parts))
        axes = [{each.axis for each in nodes_of(Slope, term)} for term in terms if Slope in term.kinds]
        if any(1 in each for each in axes) and axes not in ([{0}, {1}], [{0, 1}]):
            raise Undecided("only an outer product of two gradients is supported")
        return mul(*terms)

    def is_gradient(self, node: Syntax) -> bool:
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

    def lump(self, parts: Sequence[Syntax]) -> Call:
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


def enclosed(parts: Sequence[Syntax]) -> Bracket:
    whole = row(list(parts))
    return Bracket("(", whole, ")", span=whole.span)
