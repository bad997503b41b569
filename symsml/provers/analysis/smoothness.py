"""Where a term is a smooth function of one variable, and the plain form in which rules take it."""

from fractions import Fraction

from symsml.errors import Undecided
from symsml.provers.analysis.cases import Case
from symsml.terms import (
    And,
    Apply,
    At,
    Cases,
    Derivative,
    Expectation,
    Fold,
    Named,
    Node,
    Number,
    Pow,
    Statement,
    Symbol,
    Term,
)
from symsml.terms.build import add, power
from symsml.terms.conditions import conditions, is_integer
from symsml.terms.functions import basic_rows
from symsml.terms.operators import is_transcendent


def is_continuous(node: Node) -> bool:
    """Whether the node's own operation is continuous, on a domain that is open."""
    match node:
        case Apply(function):
            return not any(row.jumps or row.closed for row in basic_rows(function))
        case Pow(_, exponent):
            return is_integer(exponent) or (isinstance(exponent, Number) and exponent.value < 0)
    return not (isinstance(node, Cases | Expectation | Derivative) or is_transcendent(node))


def smoothness(value: Term, variable: Symbol) -> list[Statement]:
    """Conditions under which `value` is defined near the variable's value, and has all derivatives there."""

    def strict(node: Node) -> Node:
        """A fractional power is smooth only where its base has a logarithm."""
        if variable.name not in node.free:
            return node
        match node:
            case Named(meaning=inner):
                return strict(inner)
            case Pow(base, exponent) if variable.name in base.free and not is_integer(exponent):
                return add(node.map(strict), power(base, Fraction(-1, 2)))
            case Fold("max" | "min") | Expectation() | Cases():
                raise Undecided(f"this {type(node).__name__.lower()} is not known to be smooth")
            case Fold(_, _, lower, upper) if variable.name in lower.free | upper.free:
                raise Undecided("a sum whose length varies is not smooth")
        if is_transcendent(node):
            raise Undecided(f"this {type(node).__name__.lower()} is not known to be smooth")
        return node.map(strict)

    body = strict(value)
    assert isinstance(body, Term)
    return conditions(Derivative(body, variable))


def prepared(case: Case, value: Term, variable: Symbol) -> Term:
    """With the derivatives, the means and the sums of varying length that depend on the variable carried out."""

    def visit(node: Node) -> Node:
        if variable.name not in node.free:
            return node
        match node:
            case Named(meaning=inner):
                return visit(inner)
            case Derivative() | At():
                needs, plain = conditions(node), visit(case.algebra.differentiate(node))
                assert isinstance(plain, Term)
                return Cases(((And(tuple(needs)), plain),)) if needs else plain
            case Expectation() | Fold() if node.shape.is_scalar and not node.random and _moves(node, variable):
                if all(map(case.is_plain, conditions(node))):
                    return case.term(case.poly(node))
        return node if isinstance(node, Fold | Expectation) else node.map(visit)

    result = visit(value)
    assert isinstance(result, Term)
    return result


def _moves(node: Expectation | Fold, variable: Symbol) -> bool:
    return isinstance(node, Expectation) or variable.name in node.upper.free
