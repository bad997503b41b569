"""Adds to SymPy 1.14 what it lacks to print, substitute in and `lambdify` an ordinary matrix formula, on import.

The rules go on SymPy's classes, because `lambdify` builds its own printer, and a subclass of `Trace` would neither
equal SymPy's nor survive `doit`. So they reach a user's own expressions too, and each acts only where SymPy would raise
an error, drop a bracket that matters, or leave a matrix's size as a symbol in an array.
"""

from collections.abc import Callable
from typing import Any

import sympy as sp
from sympy.matrices.expressions import DiagonalOf, HadamardPower
from sympy.matrices.expressions.matexpr import MatrixElement
from sympy.printing.latex import LatexPrinter
from sympy.printing.numpy import NumPyPrinter
from sympy.utilities.iterables import iterable
from sympy.utilities.lambdify import _EvaluatorPrinter

from symsml.symbolic.classes import IndexedMatrix, MatrixSum, Optimum

_Rule = Callable[[Any, Any], str]
_NEEDING_INTEGERS = (MatrixElement, sp.Indexed, IndexedMatrix, sp.Sum, sp.Product, MatrixSum, Optimum)

_latex_product = LatexPrinter._print_MatMul


def _latex_with_brackets(printer: Any, node: Any) -> Any:
    """A product in LaTeX. SymPy ranks a negated one as a sum, and so prints -X (u ∘ v) without its brackets."""
    arrays = [factor for factor in node.args if factor.is_Matrix]
    needs_brackets = len(arrays) > 1 and any(isinstance(a, sp.HadamardProduct | sp.KroneckerProduct) for a in arrays)
    if not (needs_brackets and node.could_extract_minus_sign()):
        return _latex_product(printer, node)
    first, *rest = node.args
    return "- " + _latex_product(printer, sp.MatMul(*rest) if first == -1 else sp.MatMul(-first, *rest))


LatexPrinter._print_MatMul = _latex_with_brackets

# SymPy's raises for a matrix of numbers, whose sizes are Python's ints.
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


def _own_rule(kind: Any) -> _Rule:
    """The method with which SymPy prints this kind of node for NumPy."""
    names = (f"_print_{base.__name__}" for base in kind.__mro__)
    rule: _Rule = next(getattr(NumPyPrinter, name) for name in names if hasattr(NumPyPrinter, name))
    return rule


_from_function = _own_rule(sp.FunctionMatrix)


def _by_entries(printer: Any, node: Any) -> str:
    """A matrix of a formula for its entries. SymPy's code passes the indices as floats, which can't index or count."""
    if not node.lamda.has(*_NEEDING_INTEGERS):
        return _from_function(printer, node)
    row, column = sp.Dummy("row"), sp.Dummy("column")
    entry, row, column, rows, columns = map(printer._print, (node.lamda(row, column), row, column, *node.shape))
    return _call(printer, "array", f"[[{entry} for {column} in range({columns})] for {row} in range({rows})]")


def _product(printer: Any, node: Any) -> str:
    loops = ["for {} in range({}, {} + 1)".format(*map(printer._print, limits)) for limits in reversed(node.limits)]
    return _call(printer, "prod", f"[{printer._print(node.function)} {' '.join(loops)}]")


def _where_unsupported(own: _Rule, added: _Rule) -> _Rule:
    """SymPy's own rule, which also knows the functions that a user passes to `lambdify`, or else the added one."""

    def rule(printer: Any, node: Any) -> str:
        try:
            return own(printer, node)
        except NotImplementedError:
            return added(printer, node)

    return rule


_MISSING_RULES: dict[Any, _Rule] = {
    sp.Trace: lambda printer, node: _call(printer, "trace", _call(printer, "atleast_2d", node.arg)),
    sp.Determinant: lambda printer, node: _call(printer, "linalg.det", node.arg),
    sp.Identity: lambda printer, node: _call(printer, "eye", node.rows),
    HadamardPower: lambda printer, node: _call(printer, "float_power", node.base, node.exp),
    sp.Product: _product,
}
for _kind, _rule in _MISSING_RULES.items():
    setattr(NumPyPrinter, f"_print_{_kind.__name__}", _where_unsupported(_own_rule(_kind), _rule))
NumPyPrinter._print_FunctionMatrix = _by_entries
NumPyPrinter._print_ElementwiseApplyFunction = _applied  # SymPy's own output is no Python.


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
