"""Small SymPy classes for what SymPy can't say. Building one evaluates nothing."""

from __future__ import annotations

from typing import Any, get_args

from sympy import (
    Basic,
    Dummy,
    Expr,
    MatAdd,
    MatrixExpr,
    MatrixSymbol,
    Max,
    Min,
    S,
    Sum,
    Symbol,
    Tuple,
    ZeroMatrix,
    sympify,
)
from sympy.core.symbol import Str
from sympy.logic.boolalg import Boolean
from sympy.matrices.expressions.matexpr import MatrixElement
from sympy.printing.pretty.stringpict import prettyForm
from sympy.stats.rv import RandomMatrixSymbol, RandomSymbol

from symsml import terms
from symsml.terms.build import compare
from symsml.terms.latex import latex

_OPTIMA = {name: "\\" + name.replace("arg", "arg\\") for name in ("argmin", "argmax", "min", "max", "inf", "sup")}
_SIGNS = (*get_args(terms.Relation), "∝")


def _expressions(*values: Any) -> list[Any]:
    return [sympify(value, strict=True) for value in values]


def _subscripted(printer: Any, base: Any, indices: Any) -> str:
    return f"{{{printer._print(base)}}}_{{{','.join(map(printer._print, indices))}}}"


def _pretty_call(printer: Any, name: Any, parts: Any) -> Any:
    return prettyForm(*prettyForm(*printer._print_seq(parts).parens()).left(name))


def _unlike(variable: Any, *others: Any) -> Any:
    """A variable of the same kind that occurs in none of the others."""
    if not variable.is_Matrix:
        return Dummy(variable.name, **variable.assumptions0)
    taken, name = {symbol.name for other in others for symbol in other.atoms(MatrixSymbol)}, variable.name
    while name in taken:
        name += "'"
    return MatrixSymbol(name, *variable.shape)


def _substituted(variable: Any, scope: Any, old: Any, new: Any) -> tuple[Any, ...]:
    """A bound variable and the expressions in its scope, after a substitution that neither reaches nor captures it."""
    if variable in old.free_symbols:
        return variable, *scope
    if variable in new.free_symbols and any(part.has(old) for part in scope):
        fresh = _unlike(variable, new, *scope)
        variable, scope = fresh, [part._subs(variable, fresh) for part in scope]
    # A matrix variable holds its sizes.
    return tuple(part._subs(old, new) for part in (variable, *scope))


class RandomIndexed(Expr):  # type: ignore[misc]
    """`RandomIndexed(Symbol("Z"), i)` is member i of a family of random variables, with any joint law."""

    is_commutative = True

    def __new__(cls, name: Symbol, *indices: Any) -> Any:
        # SymPy takes an expression for random if one of its free symbols is.
        label = name if isinstance(name, RandomSymbol) else RandomSymbol(name)
        return Expr.__new__(cls, label, *_expressions(*indices))

    def _sympystr(self, printer: Any) -> str:
        return f"{printer._print(self.args[0])}[{', '.join(map(printer._print, self.args[1:]))}]"

    def _latex(self, printer: Any) -> str:
        return _subscripted(printer, self.args[0], self.args[1:])

    def _pretty(self, printer: Any) -> Any:
        return prettyForm(*printer._print(self.args[0]).right(printer._print(list(self.args[1:]))))


class IndexedMatrix(MatrixExpr):  # type: ignore[misc]
    """`IndexedMatrix(x, i)` is member i of a family of vectors or matrices with the name and shape of the symbol x."""

    def __new__(cls, symbol: MatrixSymbol | RandomMatrixSymbol, *indices: Any) -> Any:
        return Basic.__new__(cls, *_expressions(symbol, *indices))

    @property
    def shape(self) -> Any:
        return self.args[0].shape

    def _entry(self, i: Any, j: Any, **_: Any) -> Any:
        return MatrixElement(self, i, j)

    _sympystr = _numpycode = RandomIndexed._sympystr
    _latex, _pretty = RandomIndexed._latex, RandomIndexed._pretty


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
        body, (index, *limits) = self.args
        fresh = _unlike(index) if Tuple(i, j).has(index) else index
        return Sum(body._subs(index, fresh)[i, j], (fresh, *limits))

    def _eval_subs(self, old: Any, new: Any) -> Any:
        index, body = _substituted(self.args[1][0], self.args[:1], old, new)
        return MatrixSum(body, (index, *[limit._subs(old, new) for limit in self.args[1][1:]]))

    def doit(self, **hints: Any) -> Any:
        """Written out if the number of terms is known. Limits in reverse mean what they do in a `Sum`."""
        body, (index, lower, upper) = self.args
        if not (upper - lower).is_Integer:
            return MatrixSum(body.doit(**hints), self.args[1]) if hints.get("deep", True) else self
        if upper - lower < -1:
            return -MatrixSum(body, (index, upper + 1, lower - 1)).doit(**hints)
        parts = [body.subs(index, lower + step) for step in range(upper - lower + 1)]
        return MatAdd(ZeroMatrix(*self.shape), *parts).doit(**hints)

    def _numpycode(self, printer: Any) -> str:
        body, index, lower, upper = map(printer._print, (self.args[0], *self.args[1]))
        return f"builtins.sum({body} for {index} in range({lower}, {upper} + 1))"

    def _pretty(self, printer: Any) -> Any:
        return prettyForm(*printer._print(Sum(*self.args)).parens())

    def _latex(self, printer: Any) -> str:
        index, lower, upper = map(printer._print, self.args[1])
        return rf"\left(\sum_{{{index}={lower}}}^{{{upper}}} \left({printer._print(self.args[0])}\right)\right)"


class Gradient(MatrixExpr):  # type: ignore[misc]
    """`Gradient(f, w)`: a scalar's derivative in the shape of w, or a vector's Jacobian, whose rows are outputs.

    `Gradient(f, w, point)` is its value at w = point, and binds w.
    """

    def __new__(cls, body: Any, variable: Any, point: Any = None) -> Any:
        parts = (body, variable) if point is None or point == variable else (body, variable, point)
        return Basic.__new__(cls, *_expressions(*parts))

    @property
    def free_symbols(self) -> Any:
        body, variable, *point = self.args
        return (body.free_symbols - {variable}) | (point[0] if point else variable).free_symbols

    def _eval_subs(self, old: Any, new: Any) -> Any:
        """A value for the variable becomes the point. The variable then holds no more than a place."""
        body, variable, *point = self.args
        if not variable.is_symbol or variable.free_symbols != {variable}:
            return None
        if not point and variable not in old.free_symbols | new.free_symbols:
            return None
        place = (point[0] if point else variable)._subs(old, new)
        variable, body = _substituted(variable, [body], old, new)
        return Gradient(body, variable, place)

    @property
    def shape(self) -> Any:
        body, variable = (getattr(part, "shape", (1, 1)) for part in self.args[:2])
        return variable if body == (1, 1) else body if variable == (1, 1) else (body[0], variable[0])

    def _entry(self, i: Any, j: Any, **_: Any) -> Any:
        return MatrixElement(self, i, j)

    def _latex(self, printer: Any) -> str:
        body, variable, *point = map(printer._print, self.args)
        text = rf"\nabla_{{{variable}}} \left({body}\right)"
        return rf"\left. {text} \right|_{{{variable} = {point[0]}}}" if point else text

    def _pretty(self, printer: Any) -> Any:
        """Without this, the printer goes by the class's name, and takes it for the `Gradient` of `sympy.vector`."""
        return _pretty_call(printer, "Gradient", self.args)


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

    def _numpycode(self, printer: Any) -> str:
        return f"{printer._module_format('numpy.reshape')}({printer._print(self.args[0].T)}, (-1, 1))"

    def _latex(self, printer: Any) -> str:
        return rf"\operatorname{{vec}}\left({printer._print(self.args[0])}\right)"


class Optimum(Expr):  # type: ignore[misc]
    """`Optimum("argmin", f, w, constraint)`, and likewise argmax, min, max, inf and sup. The constraint is optional.

    `Optimum("max", f, k, (1, n))` is a max, or likewise a min, over the integers from 1 to n.
    """

    is_commutative = True

    def __new__(cls, operation: str | Str, body: Any, variable: Any, constraint: Any = True) -> Any:
        if str(operation) not in _OPTIMA:
            raise ValueError(f"an optimum's operation is one of {', '.join(_OPTIMA)}")
        parts = _expressions(body, variable, constraint)
        if isinstance(parts[2], Tuple) and (len(parts[2]) != 2 or str(operation) not in ("max", "min")):
            raise ValueError("a range of integers is a pair, and belongs to a max or a min")
        is_array = str(operation).startswith("arg") and parts[1].is_Matrix
        return Basic.__new__(_ArrayOptimum if is_array else Optimum, Str(str(operation)), *parts)

    @property
    def free_symbols(self) -> Any:
        _, body, variable, constraint = self.args
        return (body.free_symbols | constraint.free_symbols) - {variable}

    @property
    def command(self) -> str:
        return _OPTIMA[self.args[0].name]

    @property
    def integers(self) -> Any:
        """The first and the last value of the variable, or None if it is real."""
        return self.args[3] if isinstance(self.args[3], Tuple) else None

    def _eval_subs(self, old: Any, new: Any) -> Any:
        operation, body, variable, constraint = self.args
        variable, body, constraint = _substituted(variable, (body, constraint), old, new)
        return Optimum(operation, body, variable, constraint)

    def doit(self, **hints: Any) -> Any:
        """Written out if it is over a known range of integers."""
        operation, body, variable, constraint = self.args
        if self.integers and all(end.is_Integer for end in self.integers) and constraint[0] <= constraint[1]:
            values = [body.subs(variable, value).doit(**hints) for value in range(constraint[0], constraint[1] + 1)]
            return (Max if operation.name == "max" else Min)(*values)
        return Optimum(operation, body.doit(**hints), variable, constraint) if hints.get("deep", True) else self

    def _numpycode(self, printer: Any) -> Any:
        if not self.integers:
            return printer._print_not_supported(self)
        body, index, first, last = map(printer._print, (*self.args[1:3], *self.integers))
        return f"builtins.{self.args[0]}({body} for {index} in range({first}, {last} + 1))"

    def _pretty(self, printer: Any) -> Any:
        return _pretty_call(printer, self.args[0].name, [part for part in self.args[1:] if part is not S.true])

    def _sympystr(self, printer: Any) -> str:
        parts = [printer._print(part) for part in self.args[1:] if part is not S.true]
        return f"{self.args[0]}({', '.join(parts)})"

    def _latex(self, printer: Any) -> str:
        under = " : ".join(printer._print(part) for part in self.args[2:] if part is not S.true)
        if self.integers:
            under = r" \le ".join(map(printer._print, (self.integers[0], self.args[2], self.integers[1])))
        return rf"\left({self.command}_{{{under}}} \left({printer._print(self.args[1])}\right)\right)"


class _ArrayOptimum(Optimum, MatrixExpr):  # type: ignore[misc]
    is_commutative = False

    @property
    def shape(self) -> Any:
        return self.args[2].shape

    _entry = Gradient._entry


class Relation(Boolean):  # type: ignore[misc]
    """`Relation(A, "≻", B)`, and likewise ⪰, ≈, ∝ and the entrywise orders of matrices."""

    def __new__(cls, lhs: Any, sign: str | Str, rhs: Any) -> Any:
        if str(sign) not in _SIGNS:
            raise ValueError(f"a relation's sign is one of {' '.join(_SIGNS)}")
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
        sign = self.args[1].name
        return r"\propto" if sign == "∝" else latex(compare(0, sign, 0)).split()[1]

    def _pretty(self, printer: Any) -> Any:
        return prettyForm(*printer._print(self.lhs).right(f" {self.args[1]} ", printer._print(self.rhs)))

    def _sympystr(self, printer: Any) -> str:
        return f"{printer._print(self.lhs)} {self.args[1]} {printer._print(self.rhs)}"

    def _latex(self, printer: Any) -> str:
        return f"{printer._print(self.lhs)} {self.command} {printer._print(self.rhs)}"
