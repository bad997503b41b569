"""Short ways to build terms. They flatten nested sums and products and drop neutral numbers, and no more."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import TypeGuard, TypeVar, cast

from symsml.terms.base import Node, Statement, Term
from symsml.terms.matrices import MatMul, MatPow, Transpose
from symsml.terms.scalars import MINUS_ONE, ONE, ZERO, Add, Mul, Named, Number, Pow, Symbol
from symsml.terms.statements import And, Compare, Relation

Operand = Term | int | Fraction
B = TypeVar("B", bound=Callable[..., object])


def shared(builder: B) -> B:
    """The steps of a derivation have most parts in common. A part that is reused is also quick to compare."""
    return cast(B, lru_cache(maxsize=512)(builder))


shared_symbol = shared(Symbol)


def term(value: Operand) -> Term:
    return value if isinstance(value, Term) else number(value)


@lru_cache(maxsize=1024)
def number(value: int | Fraction) -> Number:
    return ZERO if value == 0 else ONE if value == 1 else Number(Fraction(value))


@shared
def add(*operands: Operand) -> Term:
    return _flat(Add, ZERO, operands)


@shared
def mul(*operands: Operand) -> Term:
    return _flat(Mul, ONE, operands)


def _flat(kind: type[Add | Mul], neutral: Number, operands: tuple[Operand, ...]) -> Term:
    parts: list[Term] = []
    for operand in operands:
        whole = operand if isinstance(operand, Term) else number(operand)
        for part in whole.fields[0] if type(whole) is kind else (whole,):
            if type(part) is not Number or part != neutral:
                parts.append(part)
    return neutral if not parts else parts[0] if len(parts) == 1 else kind(tuple(parts))


@shared
def negate(operand: Operand) -> Term:
    value = term(operand)
    if not isinstance(value, Number):
        return mul(MINUS_ONE, value)
    top, bottom = value.ratio
    return number(-top) if bottom == 1 and value.places is None else Number(-value.value, value.places)


def subtract(left: Operand, right: Operand) -> Term:
    return add(left, negate(right))


@shared
def power(base: Operand, exponent: Operand) -> Term:
    return term(base) if term(exponent) == ONE else Pow(term(base), term(exponent))


def divide(numerator: Operand, denominator: Operand) -> Term:
    return mul(numerator, power(denominator, -1))


def sqrt(operand: Operand) -> Term:
    return power(operand, Fraction(1, 2))


def split_scalars(value: Term) -> tuple[Term, Term]:
    """The scalar factors of an array, and the rest."""
    if not isinstance(value, Mul) or value.shape.is_scalar:
        return ONE, value
    scalars, arrays = ([f for f in value.factors if f.shape.is_scalar is side] for side in (True, False))
    return mul(*scalars), mul(*arrays)


@shared
def matmul(*factors: Term) -> Term:
    parts = [part for factor in factors for part in (factor.factors if isinstance(factor, MatMul) else (factor,))]
    return parts[0] if len(parts) == 1 else MatMul(tuple(parts))


@shared
def transpose(matrix: Term) -> Term:
    if matrix.shape.is_scalar:
        return matrix
    return matrix.matrix if isinstance(matrix, Transpose) else Transpose(matrix)


def inverse(matrix: Term) -> Term:
    return power(matrix, -1) if matrix.shape.is_scalar else MatPow(matrix, MINUS_ONE)


def compare(left: Operand, relation: Relation, right: Operand) -> Compare:
    return Compare(relation, term(left), term(right))


def is_equation(statement: Statement) -> TypeGuard[Compare]:
    return isinstance(statement, Compare) and statement.relation == "="


def conjunction(parts: Sequence[Statement]) -> Statement:
    return parts[0] if len(parts) == 1 else And(tuple(parts))


def conjuncts(statement: Statement) -> list[Statement]:
    if isinstance(statement, And):
        return [inner for part in statement.parts for inner in conjuncts(part)]
    return [statement]


def meaning(value: Term) -> Term:
    """The term under any names that stand for it."""
    while isinstance(value, Named):
        value = value.meaning
    return value


def fresh_name(preferred: str, taken: frozenset[str] | set[str]) -> str:
    """`preferred`, or failing that the nearest name that still reads well."""
    for name in (preferred, *"ijklrsab") if preferred in "ijklrsab" else (preferred,):
        if name not in taken:
            return name
    while preferred in taken:
        preferred = rf"\tilde{{{preferred}}}"
    return preferred


def fresh_index(*nodes: Node) -> Symbol:
    """An index that is free in none of the nodes."""
    return Symbol(fresh_name("i", frozenset().union(*[node.free for node in nodes])), integer=True)
