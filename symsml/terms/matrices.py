"""Linear algebra."""

from itertools import pairwise

from symsml.errors import ShapeError
from symsml.terms.base import Shape, Term
from symsml.terms.scalars import ONE, SCALAR, Add, Mul, describe, require_scalar
from symsml.terms.sizes import size


class Identity(Term):
    size: Term

    def _shape(self) -> Shape:
        return Shape(self.size, self.size)


class Transpose(Term):
    matrix: Term

    def _shape(self) -> Shape:
        return self.matrix.shape.transposed


class MatMul(Term):
    """A chain in which each factor's columns match the next one's rows. Scaling is `Mul`."""

    factors: tuple[Term, ...]

    def _shape(self) -> Shape:
        for left, right in pairwise(self.factors):
            if left.shape.columns != right.shape.rows:
                raise ShapeError(f"can't multiply {describe(left.shape)} by {describe(right.shape)}")
        return Shape(self.factors[0].shape.rows, self.factors[-1].shape.columns)


class MatPow(Term):
    """An integer power of a square matrix; the exponent -1 gives the inverse."""

    matrix: Term
    exponent: Term

    def _shape(self) -> Shape:
        require_scalar("an exponent", self.exponent)
        return _square("a power or inverse", self.matrix)


class Trace(Term):
    matrix: Term

    def _shape(self) -> Shape:
        _square("a trace", self.matrix)
        return SCALAR


class Det(Term):
    matrix: Term

    def _shape(self) -> Shape:
        _square("a determinant", self.matrix)
        return SCALAR


class Entry(Term):
    """One entry, counted from 1; undefined outside the array. Entry i of a vector is in column `ONE`."""

    array: Term
    row: Term
    column: Term = ONE

    def _shape(self) -> Shape:
        require_scalar("an index", self.row)
        require_scalar("an index", self.column)
        return SCALAR


class Blocks(Term):
    """A matrix written out row by row; its cells are scalars or blocks."""

    rows: tuple[tuple[Term, ...], ...]

    def _shape(self) -> Shape:
        first = self.rows[0]
        for row in self.rows:
            if len(row) != len(first):
                raise ShapeError(f"a row of {len(row)} cells follows a row of {len(first)}")
            for cell, top in zip(row, first, strict=True):
                fitting = Shape(row[0].shape.rows, top.shape.columns)
                if cell.shape != fitting:
                    raise ShapeError(f"a block is {describe(cell.shape)} where {describe(fitting)} fits")
        heights, widths = tuple(row[0].shape.rows for row in self.rows), tuple(cell.shape.columns for cell in first)
        return Shape(size(Add(heights)), size(Add(widths)))


class Kronecker(Term):
    left: Term
    right: Term

    def _shape(self) -> Shape:
        return Shape(*(size(Mul(pair)) for pair in zip(self.left.shape, self.right.shape, strict=True)))


class Vec(Term):
    """The columns, stacked."""

    matrix: Term

    def _shape(self) -> Shape:
        return Shape(size(Mul(tuple(self.matrix.shape))), ONE)


def _square(operation: str, matrix: Term) -> Shape:
    if not matrix.shape.is_square:
        raise ShapeError(f"{operation} needs a square matrix, not {describe(matrix.shape)}")
    return matrix.shape
