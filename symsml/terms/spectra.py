"""Eigenvalues, singular values, ranks and functions of matrices."""

from typing import Literal

from symsml.errors import ShapeError
from symsml.terms.base import Node, Shape, Term
from symsml.terms.build import fresh_index
from symsml.terms.densities.nodes import Shown
from symsml.terms.matrices import Entry
from symsml.terms.operators import Fold
from symsml.terms.scalars import ONE, SCALAR, Apply, Symbol, describe

Function = Literal[
    "eigenvalues", "λmax", "λmin", "singular values", "σmax", "σmin", "nuclear", "rank", "pinv", "root", "exp"
]
OF_SYMMETRIC = ("eigenvalues", "λmax", "λmin")
_FORMS: dict[Function, str] = {
    "eigenvalues": r"\operatorname{eig}(#)",
    "λmax": r"\lambda_{\max}(#)",
    "λmin": r"\lambda_{\min}(#)",
    "singular values": r"\sigma(#)",
    "σmax": r"\sigma_{\max}(#)",
    "σmin": r"\sigma_{\min}(#)",
    "nuclear": r"\|#\|_*",
    "rank": r"\operatorname{rank}(#)",
    "pinv": r"(#)^\dagger",
    "root": "(#)^{1/2}",
    "exp": "e^{#}",
}


class Spectral(Shown, Term):
    """A function of a whole matrix.

    Eigenvalues are those of a symmetric matrix, and "root" is the semidefinite root of a semidefinite one. The vectors
    of eigenvalues and of singular values decrease, and have one entry for each column. "σmin" is singular value number
    min(m, n).
    """

    function: Function
    matrix: Term

    def _shape(self) -> Shape:
        shape = self.matrix.shape
        if self.function in (*OF_SYMMETRIC, "root", "exp") and not shape.is_square:
            what = "an eigenvalue" if self.function in OF_SYMMETRIC else "a matrix function"
            raise ShapeError(f"{what} needs a square matrix, not {describe(shape)}")
        if self.function in ("eigenvalues", "singular values"):
            return Shape(shape.columns, ONE)
        return shape.transposed if self.function in ("pinv", "root", "exp") else SCALAR

    def form(self) -> tuple[str, tuple[Node, ...]]:
        form = _FORMS[self.function]
        is_plain = isinstance(self.matrix, Symbol) and "^" not in self.matrix.name
        return form.replace("(#)^", "#^") if is_plain else form, (self.matrix,)


def largest_row_sum(matrix: Term) -> Term:
    """The operator norm for the maximum norm."""
    i = fresh_index(matrix)
    j = fresh_index(matrix, i)
    row = Fold("sum", j, ONE, matrix.shape.columns, Apply("abs", Entry(matrix, i, j)))
    return Fold("max", i, ONE, matrix.shape.rows, row)
