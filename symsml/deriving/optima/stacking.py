"""A linear function of a matrix W as a matrix that multiplies vec(W), by vec(A W B) = (Bᵀ ⊗ A) vec(W)."""

from dataclasses import replace

from symsml.algebra.readback.assembly import chain, plus, times, transposed
from symsml.deriving.workspace import Workspace
from symsml.errors import Undecided
from symsml.terms import (
    Add,
    Derivative,
    Entry,
    Expectation,
    Fold,
    Kronecker,
    MatMul,
    Mul,
    Named,
    Number,
    Symbol,
    Term,
    Vec,
)
from symsml.terms.build import matmul, mul, split_scalars, term, transpose
from symsml.terms.latex import latex

_MOST_ENTRIES = 12


def stacked(space: Workspace, value: Term, variable: Symbol, left: Term, right: Term) -> Term:
    """H such that H vec(`variable`) is vec(`left` `value` `right`)."""
    if value == variable:
        (a, rows), (b, columns) = split_scalars(left), split_scalars(transposed(right))
        return times(a, b, Kronecker(columns, rows))
    match value:
        case Named(meaning=inner):
            return stacked(space, inner, variable, left, right)
        case Add(parts):
            return plus([stacked(space, part, variable, left, right) for part in parts])
        case Fold("sum") | Expectation():
            return replace(value, body=stacked(space, value.body, variable, left, right))
        case MatMul(factors):
            place = next(k for k, factor in enumerate(factors) if variable.name in factor.free)
            left, right = chain(left, *factors[:place]), chain(*factors[place + 1 :], right)
            return _stacked_factor(space, factors[place], variable, left, right)
        case Mul(factors):
            (linear,), rest = ([f for f in factors if (variable.name in f.free) is side] for side in (True, False))
            if linear.shape.is_scalar:
                return _outer(space, linear, variable, chain(left, mul(*rest), right))
            if all(factor.shape.is_scalar for factor in rest):
                return times(*rest, stacked(space, linear, variable, left, right))
    raise Undecided(
        f"its normal equations hold {latex(value)}, which needs fixed sizes, of up to {_MOST_ENTRIES} entries"
    )


def _stacked_factor(space: Workspace, value: Term, variable: Symbol, left: Term, right: Term) -> Term:
    if value.shape.is_scalar:
        return _outer(space, value, variable, chain(left, right))
    return stacked(space, value, variable, left, right)


def _outer(space: Workspace, number: Term, variable: Symbol, matrix: Term) -> Term:
    """For a linear number, such as a trace, times a fixed matrix."""
    (a, column), (b, row) = split_scalars(matrix), split_scalars(space.worked_out(Derivative(number, variable)))
    return times(a, b, matmul(Vec(column), transpose(Vec(row))))


def entries(matrix: Term) -> list[Entry] | None:
    """Column after column, if its size is a small number."""
    rows, columns = matrix.shape
    if not (isinstance(rows, Number) and isinstance(columns, Number)) or rows.value * columns.value > _MOST_ENTRIES:
        return None
    return [Entry(matrix, term(i + 1), term(j + 1)) for j in range(int(columns.value)) for i in range(int(rows.value))]
