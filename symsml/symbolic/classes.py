"""Small SymPy classes for what SymPy can't say. Building one evaluates nothing."""

from __future__ import annotations

from typing import Any, get_args

from sympy import Basic, Expr, MatrixExpr, MatrixSymbol, S, Sum, Symbol, Tuple, sympify
from sympy.core.symbol import Str
from sympy.logic.boolalg import Boolean
from sympy.matrices.expressions.matexpr import MatrixElement
from sympy.stats.rv import RandomMatrixSymbol, RandomSymbol

from symsml import terms
from symsml.terms.build import compare
from symsml.terms.latex import latex

_OPTIMA = {name: "\\" + name.replace("arg", "arg\\") for name in ("argmin", "argmax", "min", "max", "inf", "sup")}


def _expressions(*values: Any) -> list[Any]:
    return [sympify(value, strict=True) for value in values]


def _subscripted(printer: Any, base: Any, indices: Any) -> str:
    return f"{{{printer._print(base)}}}_{{{','.join(map(printer._print, indices))}}}"


class RandomIndexed(Expr):  # type: ignore[misc]
    """`RandomIndexed(Symbol("Z"), i)` is member i of a family of random variables, with any joint law."""

    is_commutative = True

    def __new__(cls, name: Symbol, *indices: Any) -> Any:
        # SymPy takes an expression for random if one of its free symbols is.
        label = name if isinstance(name, RandomSymbol) else RandomSymbol(name)
        return Expr.__new__(cls, label, *_expressions(*indices))

    def _sympystr(self, printer: Any) -> str:
        return f"{self.args[0]}[{', '.join(map(printer._print, self.args[1:]))}]"

    def _latex(self, printer: Any) -> str:
        return _subscripted(printer, self.args[0], self.args[1:])


class IndexedMatrix(MatrixExpr):  # type: ignore[misc]
    """`IndexedMatrix(x, i)` is member i of a family of vectors or matrices with the name and shape of the symbol x."""

    def __new__(cls, symbol: MatrixSymbol | RandomMatrixSymbol, *indices: Any) -> Any:
        return Basic.__new__(cls, *_expressions(symbol, *indices))

    @property
    def shape(self) -> Any:
        return self.args[0].shape

    def _entry(self, i: Any, j: Any, **_: Any) -> Any:
        return MatrixElement(self, i, j)

    _sympystr, _latex = RandomIndexed._sympystr, RandomIndexed._latex


class MatrixSum(MatrixExpr):  # type: ignore[misc]
    """`MatrixSum(body, (i, 1, n))` is a sum of matrices that, unlike a `Sum`, is itself a matrix."""

    def __new__(cls, body: MatrixExpr, limits: Any) -> Any:
        return Basic.__new__(cls, *_expressions(body), Tuple(*_expressions(*limits)))

    @property
    def shape(self) -> Any:
        return self.args[0].shape

    @property
    def free_symbols(self) -> Any:
        body, (index, lower, upper) = self.args
        return (body.free_symbols - {index}) | lower.free_symbols | upper.free_symbols

    def _entry(self, i: Any, j: Any, **_: Any) -> Any:
        return Sum(self.args[0][i, j], self.args[1])

    def _latex(self, printer: Any) -> str:
        index, lower, upper = map(printer._print, self.args[1])
        return rf"\left(\sum_{{{index}={lower}}}^{{{upper}}} \left({printer._print(self.args[0])}\right)\right)"


class Gradient(MatrixExpr):  # type: ignore[misc]
    """`Gradient(f, w)`: a scalar's derivative in the shape of w, or a vector's Jacobian, whose rows are outputs."""

    def __new__(cls, body: Any, variable: Any) -> Any:
        return Basic.__new__(cls, *_expressions(body, variable))

    @property
    def shape(self) -> Any:
        body, variable = (getattr(part, "shape", (1, 1)) for part in self.args)
        return variable if body == (1, 1) else body if variable == (1, 1) else (body[0], variable[0])

    def _entry(self, i: Any, j: Any, **_: Any) -> Any:
        return MatrixElement(self, i, j)

    def _latex(self, printer: Any) -> str:
        return rf"\nabla_{{{printer._print(self.args[1])}}} \left({printer._print(self.args[0])}\right)"


class Vec(MatrixExpr):  # type: ignore[misc]
    """`Vec(A)`: the columns of A, one below another."""

    def __new__(cls, matrix: Any) -> Any:
        return Basic.__new__(cls, *_expressions(matrix))

    @property
    def shape(self) -> Any:
        return self.args[0].shape[0] * self.args[0].shape[1], S.One

    def _entry(self, i: Any, j: Any, **_: Any) -> Any:
        rows = self.args[0].shape[0]
        return self.args[0][i % rows, i // rows]

    def _latex(self, printer: Any) -> str:
        return rf"\operatorname{{vec}}\left({printer._print(self.args[0])}\right)"


class Optimum(Expr):  # type: ignore[misc]
    """`Optimum("argmin", f, w, constraint)`, and likewise argmax, min, max, inf and sup. The constraint is optional."""

    is_commutative = True

    def __new__(cls, operation: str | Str, body: Any, variable: Any, constraint: Any = True) -> Any:
        if str(operation) not in _OPTIMA:
            raise ValueError(f"an optimum's operation is one of {', '.join(_OPTIMA)}")
        parts = _expressions(body, variable, constraint)
        is_array = str(operation).startswith("arg") and parts[1].is_Matrix
        return Basic.__new__(_ArrayOptimum if is_array else Optimum, Str(str(operation)), *parts)

    @property
    def free_symbols(self) -> Any:
        _, body, variable, constraint = self.args
        return (body.free_symbols | constraint.free_symbols) - {variable}

    @property
    def command(self) -> str:
        return _OPTIMA[self.args[0].name]

    def _sympystr(self, printer: Any) -> str:
        parts = [printer._print(part) for part in self.args[1:] if part is not S.true]
        return f"{self.args[0]}({', '.join(parts)})"

    def _latex(self, printer: Any) -> str:
        under = " : ".join(printer._print(part) for part in self.args[2:] if part is not S.true)
        return rf"{self.command}_{{{under}}} \left({printer._print(self.args[1])}\right)"


class _ArrayOptimum(Optimum, MatrixExpr):  # type: ignore[misc]
    is_commutative = False

    @property
    def shape(self) -> Any:
        return self.args[2].shape

    _entry = Gradient._entry


class Relation(Boolean):  # type: ignore[misc]
    """`Relation(A, "≻", B)`, and likewise ⪰, ≈ and the entrywise orders of matrices."""

    def __new__(cls, lhs: Any, sign: str | Str, rhs: Any) -> Any:
        if str(sign) not in get_args(terms.Relation):
            raise ValueError(f"a relation's sign is one of {' '.join(get_args(terms.Relation))}")
        left, right = _expressions(lhs, rhs)
        return Basic.__new__(cls, left, Str(str(sign)), right)

    @property
    def lhs(self) -> Any:
        return self.args[0]

    @property
    def rhs(self) -> Any:
        return self.args[2]

    @property
    def command(self) -> str:
        """The sign in LaTeX."""
        return latex(compare(0, self.args[1].name, 0)).split()[1]

    def _sympystr(self, printer: Any) -> str:
        return f"{printer._print(self.lhs)} {self.args[1]} {printer._print(self.rhs)}"

    def _latex(self, printer: Any) -> str:
        return f"{printer._print(self.lhs)} {self.command} {printer._print(self.rhs)}"
