"""How a tidy term is printed, and how long it then is."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from symsml.deriving.forms.arithmetic import links_of, terms_of
from symsml.deriving.forms.parts import GROUP, avoiding, parts
from symsml.deriving.forms.products import apart, factor_term, has_form
from symsml.terms import (
    MINUS_ONE,
    Add,
    Apply,
    Derivative,
    Expectation,
    Fold,
    Identity,
    Integral,
    MatMul,
    MatPow,
    Mul,
    Named,
    Node,
    Number,
    Pow,
    Symbol,
    Term,
    Transpose,
)
from symsml.terms.abbreviations import COVARIANCE, VARIANCE
from symsml.terms.build import power
from symsml.terms.latex import latex

# What a pair of brackets counts for, and what it counts for besides if there are brackets in it.
_BRACKETS, _NESTED = 0.4, 1.0


def printed(node: Node) -> str:
    return latex(_for_print(node, node.free))


def square_of(symbol: Symbol) -> Symbol:
    """A symbol that prints as the square of another, so that σ² can be a variable of its own."""
    return replace(symbol, name=symbol.name + "^2")


def root_of(value: Node) -> Symbol | None:
    if isinstance(value, Symbol) and value.name.endswith("^2"):
        return replace(value, name=value.name.removesuffix("^2"))
    return None


def _for_print(node: Any, taken: frozenset[str]) -> Any:
    """`taken` are the names that a sum in it must not use for its index."""
    if isinstance(node, Fold):
        node = avoiding(node, taken)
        taken |= {node.index.name}
    if isinstance(node, Named):
        form = r"\operatorname{Cov}[#]" if node.form == VARIANCE and not node.shape.is_scalar else node.form
        inside = [part.arguments[0] if has_form(part, GROUP) else part for part in node.arguments]
        return Named(form, tuple(_for_print(part, taken) for part in inside), node.meaning)
    node = node.map(lambda child: _for_print(child, taken))
    match node:
        case MatPow(Transpose(matrix), exponent) if exponent == MINUS_ONE:
            return Transpose(MatPow(matrix, exponent))
        case Pow(base, Number(exponent)) if exponent != -1 and (root := root_of(base)):
            return power(root, 2 * exponent)
        case Pow(base, exponent) if exponent != MINUS_ONE and _is_long_moment(base):
            return Pow(Named(GROUP, (base,), base), exponent)
        case Mul(factors):
            return Mul(tuple(_set_apart(factor, factors) for factor in factors))
        case Expectation(body) if has_form(body, GROUP):
            return replace(node, body=body.arguments[0])
    return node


def _is_long_moment(term: Term) -> bool:
    """In E[a − b]², the power might seem to be inside the mean."""
    is_moment = isinstance(term, Expectation) or has_form(term, VARIANCE, COVARIANCE)
    return is_moment and any(parts(part) for part in parts(term))


def _set_apart(factor: Term, factors: tuple[Term, ...]) -> Term:
    """A product such as wᵀx gets brackets where another product or an array stands beside it."""
    crowded = sum(isinstance(other, MatMul) or not other.shape.is_scalar for other in factors) > 1
    if isinstance(factor, MatMul) and crowded and (factor.shape.is_scalar or _has_two_arrays(factors)):
        return Named(GROUP, (factor,), factor)
    return factor


def _has_two_arrays(factors: tuple[Term, ...]) -> bool:
    return sum(not factor.shape.is_scalar for factor in factors) > 1


@lru_cache(maxsize=32768)
def length(node: Node) -> float:
    """About how many signs a reader sees."""
    match node:
        case Number(value):
            return (value < 0) + (1 if value.denominator == 1 else 3)
        case Symbol(_, _, indices):
            return 1 + sum(map(length, indices))
        case Identity():
            return 1.5
        case Add(terms):
            signs = sum(apart(part).number > 0 for part in terms[1:])
            return signs + sum(map(length, terms))
        case Mul() | Pow(exponent=Number()):
            return _product_length(node)
        case MatMul(factors):
            return sum(map(_operand_length, factors))
        case Named(form, arguments):
            return (_BRACKETS if form == GROUP else 1 + form.startswith(r"\|")) + sum(map(length, arguments))
        case Fold(body=body) | Integral(body=body):
            return 5 + _operand_length(body)
        case Derivative(body):
            return 4 + length(body)
        case Apply(_, argument):
            return 1 + length(argument)
        case Transpose(matrix):
            return 1 + _operand_length(matrix)
    return (not isinstance(node, Pow | MatPow)) + sum(map(length, node.children))


def _product_length(value: Term) -> float:
    product = apart(value)
    total = float(product.number < 0) + (abs(product.number.numerator) != 1) + (product.number.denominator != 1)
    for base, exponent in product.factors:
        whole = factor_term(base, abs(exponent))
        total += _operand_length(base) + 1 if isinstance(whole, Pow) else _operand_length(whole)
    if product.number.denominator != 1 or any(exponent < 0 for _, exponent in product.factors):
        total += 1 + (abs(product.number.numerator) == 1 and all(exponent < 0 for _, exponent in product.scalars))
    return total + max(0, len(product.arrays) - 1)


def _operand_length(value: Term) -> float:
    if not isinstance(value, Add):
        return length(value)
    return length(value) + (_BRACKETS + _NESTED if _has_bracket(value) else _BRACKETS)


def _has_bracket(total: Term) -> bool:
    links = [link for part in terms_of(total) for base, e in apart(part).factors if e > 0 for link in links_of(base)]
    return any(isinstance(link.matrix if isinstance(link, Transpose) else link, Add) for link in links)
