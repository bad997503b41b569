"""Putting terms together tidily: scalars in front, one number, no needless transposes."""

from fractions import Fraction
from math import prod

from symsml.terms import (
    MINUS_ONE,
    ONE,
    Add,
    Array,
    Fold,
    Identity,
    MatMul,
    Mul,
    Named,
    Node,
    Number,
    Pow,
    Symbol,
    Term,
    Trace,
    Transpose,
)
from symsml.terms.abbreviations import DIAG, FROBENIUS_NORM, NORM, norm, squared_norm
from symsml.terms.build import Operand, add, matmul, mul, power, split_scalars, transpose


def length(node: Node) -> float:
    """About how many marks it takes to write."""
    match node:
        case Number():
            return 0.1 if node == MINUS_ONE else 1
        case Symbol() | Identity():
            return 1
        case Named(arguments=arguments):
            return (0.5 + sum(map(length, arguments))) if arguments else 1
        case Array(body=body) | Fold(body=body):
            return 5 + length(body)
    return (0.1 if isinstance(node, Add | Mul | MatMul | Transpose | Pow) else 1) + sum(map(length, node.children))


def times(*operands: Operand) -> Term:
    """An entrywise product."""
    whole = mul(*operands)
    factors = whole.factors if isinstance(whole, Mul) else (whole,)
    number = prod([factor.value for factor in factors if isinstance(factor, Number)], start=Fraction(1))
    others = [factor for factor in factors if not isinstance(factor, Number)]
    arrays = [factor for factor in others if not factor.shape.is_scalar]
    scalars = [factor for factor in others if factor.shape.is_scalar]
    above = [factor for factor in scalars if _divisor(factor) is None]
    below = [divisor for factor in scalars if (divisor := _divisor(factor)) is not None]
    if below and number.denominator > 1:
        number, below = number * number.denominator, [Number(Fraction(number.denominator)), *below]
    return mul(number, *above, power(mul(*below), -1) if below else ONE, *arrays)


def _divisor(factor: Term) -> Term | None:
    if isinstance(factor, Pow) and isinstance(factor.exponent, Number) and factor.exponent.value < 0:
        return power(factor.base, -factor.exponent.value)
    return None


def plus(parts: list[Term]) -> Term:
    """A difference of two terms starts with the positive one."""
    whole = add(*parts)
    if isinstance(whole, Add) and len(whole.terms) == 2:
        return Add(tuple(sorted(whole.terms, key=_is_negative)))
    return whole


def _is_negative(term: Term) -> bool:
    first = term.factors[0] if isinstance(term, Mul) else term
    return isinstance(first, Number) and first.value < 0


def chain(*factors: Term) -> Term:
    """A matrix product."""
    scalars, arrays = zip(*map(split_scalars, factors), strict=True)
    whole = matmul(*[array for array in arrays if not isinstance(array, Identity)] or arrays[:1])
    if whole.shape.is_scalar and isinstance(whole, MatMul) and whole.factors == (transpose(arrays[-1]), arrays[-1]):
        whole = squared_norm(arrays[-1])
    return times(*scalars, whole)


def transposed(term: Term) -> Term:
    scalar, array = split_scalars(term)
    if isinstance(array, MatMul):
        return times(scalar, matmul(*map(transposed, reversed(array.factors))))
    is_diagonal = isinstance(array, Named) and array.form == DIAG and array.shape.is_square
    return term if is_diagonal or isinstance(array, Identity) else times(scalar, transpose(array))


def trace(term: Term) -> Term:
    scalar, matrix = split_scalars(term)
    if isinstance(matrix, MatMul) and len(matrix.factors) == 2 and matrix.factors[0] == transpose(matrix.factors[1]):
        return times(scalar, squared_norm(min(matrix.factors, key=length)))
    return times(scalar, Trace(min(matrix, transposed(matrix), key=length)))


def raised(base: Term, exponent: int | Fraction) -> Term:
    if isinstance(base, Named) and base.form in (NORM + "^2", FROBENIUS_NORM + "^2") and exponent != 1:
        return power(norm(base.arguments[0]), 2 * exponent)
    return power(base, exponent)
