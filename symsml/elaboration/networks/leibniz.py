"""Leibniz's notation, as chain rules use it: rows for gradients, and a derivative by a whole expression."""

from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import cast

from symsml.elaboration.calculus.derivatives_at_points import differentiate
from symsml.elaboration.context import Context
from symsml.errors import Ambiguous, Code, Undecided
from symsml.names.choices import Doubt
from symsml.names.networks.slopes import slope_at
from symsml.names.references import reference
from symsml.names.table import dimensions
from symsml.syntax.tree import Operator, Syntax, factors, is_name, items, joined, unwrapped
from symsml.terms import At, Binding, Derivative, Expectation, Named, Node, Symbol, Term
from symsml.terms.build import transpose
from symsml.terms.operators import Binder

_ROWS = Doubt("gradient-as-row", "usual", ("in this chain of Jacobians, a gradient is a row",), "")
_BEFORE_MATRIX = Doubt(
    "gradient-as-row", "usual", ("a gradient before a matrix is a row", "it is a column"), r"write \nabla"
)
_LAYOUT = Doubt(
    "gradient-as-row", "usual", ("a gradient is a column", "it is a row"), r"write \nabla, or transpose a side"
)
_BY_EXPRESSION = r"\frac{\partial #}{\partial \left(#\right)}"


def laid_out(context: Context, node: Operator, value: Term) -> Term:
    """In ∂L/∂x = ∂L/∂y ∂y/∂x each factor is a Jacobian, so that of a scalar is a row."""
    if value.shape.is_scalar or not value.shape.is_column or context.unfolding:
        return value
    claims = [claim.parts[0] for claim in context.scope.claims if node in claim.parts[0].walk()]
    is_chain = any(map(_is_chain, claims))
    if node.variables and not is_chain and any(_is_equated_to_row(context, node, claim) for claim in claims):
        return (
            transpose(value) if context.value(node.body).shape.is_scalar and context.choices.choose(_LAYOUT) else value
        )
    if not is_chain and not (node.variables and any(_stands_before_matrix(context, claim) for claim in claims)):
        return value
    if not context.value(node.body).shape.is_scalar:
        return value
    return value if context.choices.choose(_ROWS if is_chain else _BEFORE_MATRIX) else transpose(value)


def _is_equated_to_row(context: Context, quotient: Operator, claim: Syntax) -> bool:
    sides = items(claim, "=")
    if not joined(claim, "=") or len(sides) != 2 or sides[0] != quotient or any(map(slope_at, sides[1].walk())):
        return False
    other = context.attempt(sides[1])
    return other is not None and not other.shape.is_scalar and other.shape.transposed.is_column


def _stands_before_matrix(context: Context, claim: Syntax) -> bool:
    """Whether a quotient is followed by a matrix, as in ∂L/∂y W or ∂L/∂y (I + ∂F/∂x), where no column can stand."""
    scope = context.scope

    def is_matrix(node: Syntax) -> bool:
        first = factors(items(unwrapped(node), "+", "-")[0])[0]
        if isinstance(first, Operator):
            return first.name == "diag" or (first is not node and bool(slope_at(first)))
        named = reference(first)
        clause = named and scope.sets.get(scope.key(named))
        return is_name(first, "I", r"\mathbf{I}") or bool(clause and len(dimensions(clause.detail) or ()) == 2)

    products = [items(node, r"\cdot") if joined(node, r"\cdot") else factors(node) for node in claim.walk()]
    pairs = [pair for parts in products for pair in pairwise(parts)]
    return any((slope := slope_at(left)) and slope.node.variables and is_matrix(right) for left, right in pairs)


def _is_chain(claim: Syntax) -> bool:
    """Whether it equates sums of products of quotients, each of whose lower symbols is the next one's upper symbol."""
    terms = [term for side in items(claim, "=") for term in items(side, "+")]
    chains = [[slope_at(unwrapped(part)) for run in items(term, r"\cdot") for part in factors(run)] for term in terms]
    is_plain = joined(claim, "=") and all(slope and slope.node.variables for chain in chains for slope in chain)
    links = [(left, right) for chain in chains for left, right in pairwise(chain) if left and right]
    return is_plain and bool(links) and all(left.variable.plain == right.quantity.plain for left, right in links)


def by_expression(context: Context, read: Callable[[], Term], written: Syntax) -> Term:
    """The derivative by something like wᵀw, of a term that is written in it and has its symbols nowhere else."""
    value, target = read(), context.value(written)
    variable = Symbol(context.unused_name("u", value, target), target.shape)
    symbols = target.free - context.scope.integers

    @cache
    def replaced(node: Node) -> Node:
        if node == target:
            return variable
        is_bound = isinstance(node, Binder) and any(each.name in target.free for each in node.bound)
        is_closed = is_bound or isinstance(node, Derivative | At | Expectation)
        return node if is_closed or node.free.isdisjoint(symbols) else node.map(replaced)

    body = cast(Term, replaced(value))
    if variable.name not in body.free or not symbols:
        raise Undecided("the variable of a derivative must be a symbol, an entry, or a part of what is differentiated")
    if not symbols.isdisjoint(body.free) or context.scope.ties:
        problem = "the differentiated term is not written in terms of the derivative's variable alone"
        raise Ambiguous(f"{problem}: give that a name with :=", Code.UNSTATED_DEPENDENCE)
    return Named(_BY_EXPRESSION, (value, target), At(differentiate(body, variable), (Binding(variable, target),)))
