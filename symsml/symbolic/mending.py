"""What SymPy 1.14 lacks to print, substitute in and `lambdify` an ordinary matrix formula.

Importing this module supplies it.

`lambdify` builds its own printer, and a subclass of `Trace` would neither equal SymPy's nor survive `doit`, so the
rules go on SymPy's classes. Each replaces an error or wrong output, and none changes what an expression means.
"""

from collections.abc import Callable
from typing import Any

import sympy as sp
from sympy.matrices.expressions import DiagonalOf, HadamardPower
from sympy.matrices.expressions.applyfunc import ElementwiseApplyFunction
from sympy.printing.numpy import NumPyPrinter
from sympy.printing.precedence import PRECEDENCE, PRECEDENCE_TRADITIONAL
from sympy.utilities.iterables import iterable
from sympy.utilities.lambdify import _EvaluatorPrinter

from symsml.symbolic.classes import IndexedMatrix

# A product with a minus sign ranked as a sum, and so left out the brackets of its factors: -X (u ∘ v).
PRECEDENCE_TRADITIONAL["MatMul"] = PRECEDENCE["Mul"]
# It raised once a matrix of numbers had been put in, whose sizes are Python's ints.
_diagonal_shape = DiagonalOf.shape.fget
DiagonalOf.shape = property(
    lambda self: (sp.Min(*self.arg.shape), sp.S.One) if isinstance(self.arg.rows, int) else _diagonal_shape(self)
)


def _call(printer: Any, function: str, *arguments: Any) -> str:
    texts = [each if isinstance(each, str) else printer._print(each) for each in arguments]
    return f"{printer._module_format(f'{printer._module}.{function}')}({', '.join(texts)})"


def _applied(printer: Any, node: Any) -> str:
    variable, formula, matrix = map(printer._print, (*node.function.variables, node.function.expr, node.expr))
    return f"(lambda {variable}: {formula})({matrix})"


def _by_entries(printer: Any, node: Any) -> str:
    """`numpy.fromfunction` passes floats, which can't index an array."""
    row, column = sp.Dummy("row"), sp.Dummy("column")
    entry, row, column, rows, columns = map(printer._print, (node.lamda(row, column), row, column, *node.shape))
    return _call(printer, "array", f"[[{entry} for {column} in range({columns})] for {row} in range({rows})]")


def _product(printer: Any, node: Any) -> str:
    loops = ["for {} in range({}, {} + 1)".format(*map(printer._print, limits)) for limits in reversed(node.limits)]
    return _call(printer, "prod", f"[{printer._print(node.function)} {' '.join(loops)}]")


_NUMPY_RULES: dict[Any, Callable[[Any, Any], str]] = {
    sp.Trace: lambda printer, node: _call(printer, "trace", _call(printer, "atleast_2d", node.arg)),
    sp.Determinant: lambda printer, node: _call(printer, "linalg.det", node.arg),
    sp.Identity: lambda printer, node: _call(printer, "eye", node.rows),
    HadamardPower: lambda printer, node: _call(printer, "float_power", node.base, node.exp),
    ElementwiseApplyFunction: _applied,
    sp.FunctionMatrix: _by_entries,
    sp.Product: _product,
}
for _kind, _rule in _NUMPY_RULES.items():
    setattr(NumPyPrinter, f"_print_{_kind.__name__}", _rule)


class _Length(sp.Expr):  # type: ignore[misc]
    """`_Length(X, axis)`: the length of an argument along an axis."""

    def _numpycode(self, printer: Any) -> str:
        return f"{_call(printer, 'shape', self.args[0])}[{self.args[1]}]"


_doprint, _subexpr = _EvaluatorPrinter.doprint, _EvaluatorPrinter._subexpr


def _leaves(nested: Any) -> list[Any]:
    """The expressions in lists, tuples or sets of any depth."""
    if iterable(nested):
        return [leaf for item in nested for leaf in _leaves(item)]
    return [nested] if isinstance(nested, sp.Basic) else []


def _doprint_with_sizes(self: Any, funcname: str, args: Any, expr: Any, *, cses: Any = ()) -> Any:
    """A size that the formula uses and that is no argument is read off an argument, if possible one that it uses."""
    arguments = _leaves(args)
    parts = _leaves([expr, *[value for _, value in cses]])
    used = {symbol for part in parts for symbol in part.free_symbols}
    families = {member.args[0] for part in parts for member in part.atoms(IndexedMatrix)}
    sizes = {
        size: _Length(matrix, sp.Integer(axis))
        for matrix in sorted(arguments, key=lambda argument: argument in used)
        if isinstance(matrix, sp.MatrixSymbol) and matrix not in families
        for axis, size in enumerate(matrix.shape)
        if size in used and size not in arguments
    }
    is_numpy = isinstance(getattr(self._exprrepr, "__self__", None), NumPyPrinter)
    return _doprint(self, funcname, args, expr, cses=[*sizes.items(), *cses] if is_numpy else cses)


def _subexpr_with_shapes(self: Any, expr: Any, dummies: dict[Any, Any]) -> Any:
    """A matrix whose name is no identifier, such as `lambda`, is renamed to a matrix and not to a scalar."""
    renamed = {
        old: sp.MatrixSymbol(self._argrepr(new), *old.shape)
        for old, new in dummies.items()
        if isinstance(old, sp.MatrixSymbol)
    }
    return _subexpr(self, expr, dummies | renamed)


_EvaluatorPrinter.doprint, _EvaluatorPrinter._subexpr = _doprint_with_sizes, _subexpr_with_shapes
