"""Gradients and Hessians of densities and means, and outer products of gradients."""

from abc import ABC
from collections.abc import Sequence
from dataclasses import replace

from symsml.elaboration.densities.products import Products, enclosed
from symsml.errors import Undecided
from symsml.names.choices import brackets
from symsml.names.references import spelled
from symsml.syntax import vocabulary as known
from symsml.syntax.tree import (
    Bracket,
    Infix,
    Numeral,
    Operator,
    Script,
    Syntax,
    factors,
    is_name,
    items,
    joined,
    row,
)
from symsml.syntax.vocabulary import TRANSPOSES
from symsml.terms import Add, Call, Fold, Mul, Named, Node, Term
from symsml.terms.build import mul
from symsml.terms.densities.nodes import Density, Slope, Total, Variable, free_values, nodes_of

_GRADIENT_OF = (
    "the derivative takes only the first factor after it",
    "the derivative takes the whole product after it",
)
_SCORE, _GRADIENT_REACH = (
    brackets("derivative-reach", "usual", *_GRADIENT_OF),
    brackets("derivative-reach", "open", *_GRADIENT_OF),
)


class Gradients(Products, ABC):
    def gradient(self, node: Operator) -> Term:
        written = [_without_order(each) for each in node.variables] or (items(node.sub) if node.sub else ())
        variables = self.variables(written) or [self._only_parameter()]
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
                self.with_quotients(node.body)
                if isinstance(node.body, Infix) and is_dotted
                else self.factors(factors(node.body))
            )
        is_score = isinstance(first, Operator) and first.name == "log"
        first, is_transposed = _without_transpose(first)
        others_vary = not is_transposed and not set(variables).isdisjoint(free_values(self._product_or_nothing(rest)))
        if others_vary and self.choices.choose(_SCORE if is_score else _GRADIENT_REACH):
            first, rest = row([first, *rest]), []
        with self.changed(sloping=(*self.sloping, *variables)):
            value = self.term(first)
        self._check_dependence(value, variables)
        is_matrix = order == "2" and node.name == "nabla"
        for axis, variable in enumerate(variables * (int(order) // len(variables))):
            value = Slope(value, variable, axis if is_matrix else 0)
        others = list(map(self.term, rest))
        if self.is_array(first) or any(self.is_array(part) and not self.is_gradient(part) for part in rest):
            raise Undecided("the derivative of an array, or its product with one, is not supported among densities")
        axes = [{each.axis for each in nodes_of(Slope, term)} for term in others if Slope in term.kinds]
        if axes and (is_transposed or is_matrix or axes not in ([{0}], [{1}])):
            raise Undecided("only an outer product of two gradients is supported")
        return mul(transposed(value) if is_transposed else value, *others)

    def _product_or_nothing(self, parts: list[Syntax]) -> Term:
        """The factors that are no gradients themselves."""
        return mul(*[self.term(part) for part in parts if not self.is_gradient(part)])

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


def _without_order(variable: Syntax) -> Syntax:
    """The θ of ∂θ²."""
    if isinstance(variable, Script) and isinstance(variable.sup, Numeral):
        return variable.base if variable.sub is None else replace(variable, sup=None)
    return variable


def _without_transpose(node: Syntax) -> tuple[Syntax, bool]:
    """In ∇ log p(x)^T the transpose is of the whole gradient."""
    if isinstance(node, Script) and node.sub is None and is_name(node.sup, *TRANSPOSES):
        return node.base, True
    if isinstance(node, Operator) and node.name == "log" and isinstance(node.body, Bracket):
        inner, is_transposed = _without_transpose(node.body.content)
        return replace(node, body=enclosed([inner])), is_transposed
    return node, False


def is_linear_in_gradients(term: Term) -> bool:
    match term:
        case Add(terms):
            return all(map(is_linear_in_gradients, terms))
        case Mul(parts):
            return any(map(is_linear_in_gradients, parts))
        case Total(_, _, body) | Named(_, _, body) | Fold("sum", _, _, _, body):
            return is_linear_in_gradients(body)
    return isinstance(term, Slope)


def transposed(term: Term) -> Term:
    def flipped(node: Node) -> Node:
        inner = node.map(flipped) if Slope in node.kinds else node
        return Slope(inner.body, inner.variable, 1 - inner.axis) if isinstance(inner, Slope) else inner

    return flipped(term)  # type: ignore[return-value]
