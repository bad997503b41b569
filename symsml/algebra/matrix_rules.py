"""Inverses and determinants of products and block matrices, in terms of those of their parts."""

from collections.abc import Callable

from symsml.terms import ONE, Blocks, Det, Identity, Kronecker, MatMul, MatPow, Mul, Term, Transpose
from symsml.terms.build import (
    add,
    divide,
    inverse,
    matmul,
    meaning,
    mul,
    negate,
    power,
    split_scalars,
    subtract,
    transpose,
)

Test = Callable[[Term], bool]


def inverse_by_parts(matrix: Term, is_invertible: Test, is_zero: Test) -> Term | None:
    """Each rule inverts only parts that must be invertible if the whole is."""
    match meaning(matrix):
        case Identity() as identity:
            return identity
        case Transpose(inner):
            return transpose(inverse(inner))
        case MatPow(inner, exponent):
            return MatPow(inner, negate(exponent))
        case Kronecker(left, right) if left.shape.is_square and right.shape.is_square:
            return Kronecker(inverse(left), inverse(right))
        case Mul(factors) if any(factor.shape.is_scalar for factor in factors):
            scale, rest = split_scalars(meaning(matrix))
            return divide(inverse(rest), scale)
        case MatMul(factors) if halves := _square_halves(factors):
            return matmul(inverse(halves[1]), inverse(halves[0]))
        case Blocks(((a, b), (c, d))) if _has_square_blocks(a, d):
            if is_invertible(a) or is_zero(b) or is_zero(c):
                return Blocks(_schur_inverse(a, b, c, d))
            if is_invertible(d):
                (s, r), (q, p) = _schur_inverse(d, c, b, a)
                return Blocks(((p, q), (r, s)))
    return None


def determinant_by_parts(matrix: Term, is_invertible: Test, is_zero: Test) -> Term | None:
    match meaning(matrix):
        case Identity():
            return ONE
        case Transpose(inner):
            return Det(inner)
        case MatPow(inner, exponent):
            return power(Det(inner), exponent)
        case Kronecker(left, right) if left.shape.is_square and right.shape.is_square:
            return mul(power(Det(left), right.shape.rows), power(Det(right), left.shape.rows))
        case Mul(factors) if any(factor.shape.is_scalar for factor in factors):
            scale, rest = split_scalars(meaning(matrix))
            return mul(power(scale, matrix.shape.rows), Det(rest))
        case MatMul(factors) if halves := _square_halves(factors):
            return mul(*map(Det, halves))
        case Blocks(((a, b), (c, d))) if _has_square_blocks(a, d):
            if is_zero(b) or is_zero(c):
                return mul(Det(a), Det(d))
            for pivot, right, below, other in ((a, b, c, d), (d, c, b, a)):
                if is_invertible(pivot):
                    return mul(Det(pivot), Det(subtract(other, matmul(below, inverse(pivot), right))))
    return None


def _square_halves(factors: tuple[Term, ...]) -> tuple[Term, Term] | None:
    cuts = [cut for cut in range(1, len(factors)) if factors[cut].shape.rows == factors[0].shape.rows]
    return (matmul(*factors[: cuts[0]]), matmul(*factors[cuts[0] :])) if cuts else None


def _has_square_blocks(a: Term, d: Term) -> bool:
    return a.shape.is_square and d.shape.is_square and not (a.shape.is_scalar and d.shape.is_scalar)


def _schur_inverse(a: Term, b: Term, c: Term, d: Term) -> tuple[tuple[Term, Term], tuple[Term, Term]]:
    pivot = inverse(a)
    complement = inverse(subtract(d, matmul(c, pivot, b)))
    top = add(pivot, matmul(pivot, b, complement, c, pivot)), negate(matmul(pivot, b, complement))
    return top, (negate(matmul(complement, c, pivot)), complement)
