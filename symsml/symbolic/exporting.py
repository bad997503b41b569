"""Terms and statements as SymPy. Relations, derivatives, sums and moments stay unevaluated."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import sympy as sp
from sympy import stats
from sympy.matrices import expressions as matrices
from sympy.matrices.expressions.matexpr import MatrixElement
from sympy.stats.rv import RandomMatrixSymbol, RandomSymbol

from symsml import terms
from symsml.errors import Undecided
from symsml.symbolic.classes import Gradient, IndexedMatrix, MatrixSum, Optimum, RandomIndexed, Relation, Vec
from symsml.symbolic.entrywise import entrywise
from symsml.symbolic.moments import careful
from symsml.symbolic.names import sympy_name
from symsml.symbolic.ranges import reversible
from symsml.terms import FUNCTIONS, ONE, TRUE, Node, Statement, Term
from symsml.terms import abbreviations as short
from symsml.terms.latex import latex

_RELATIONS = {"=": sp.Eq, "≠": sp.Ne, "<": sp.Lt, "≤": sp.Le, ">": sp.Gt, "≥": sp.Ge}
_CONNECTIVES = {terms.And: sp.And, terms.Or: sp.Or, terms.Not: sp.Not, terms.Implies: sp.Implies}
_CONNECTIVES |= {terms.Iff: sp.Equivalent}
# Notation that SymPy has too, where the value and the arguments are scalars.
_SCALAR_FORMS: dict[str, Callable[..., Any]] = {
    short.MAX: sp.Max,
    short.MIN: sp.Min,
    short.DELTA: sp.KroneckerDelta,
    short.FACTORIAL: sp.factorial,
    short.BINOMIAL: sp.binomial,
}
# Functions that SymPy lacks, and that have no definition to fall back on.
_SPELLED_OUT: dict[str, Callable[[Any], Any]] = {"rgamma": lambda x: 1 / sp.gamma(x)}


def to_sympy(node: Node, symbols: Mapping[str, Any] | None = None, hypotheses: Iterable[Statement] = ()) -> Any:
    """`symbols` are those of a `Transcript`. Raises `Undecided` for what neither SymPy nor our classes can say.

    A sum gets a `Max` as its upper limit unless the hypotheses keep its limits in order.
    """
    return _Exporter(symbols or {}, reversible(node, hypotheses))(node)


def _scalar(value: Any) -> Any:
    """SymPy keeps a 1×1 matrix apart from its entry."""
    return sp.Trace(value) if value.is_Matrix else value


def _array(value: Any) -> Any:
    return value if value.is_Matrix else sp.ImmutableMatrix([[value]])


class _Exporter:
    def __init__(self, symbols: Mapping[str, Any], reversible: set[terms.Fold], rounds: bool = False) -> None:
        """If it `rounds`, a decimal keeps its digits and does not become a fraction."""
        self.symbols, self.reversible, self.rounds = symbols, reversible, rounds

    def __call__(self, node: Node) -> Any:
        for rule in (self._statement, self._arithmetic, self._matrix, self._operator):
            if (value := rule(node)) is not None:
                return value
        raise Undecided(f"SymPy has no form for {latex(node)}")

    def _statement(self, node: Node) -> Any:
        match node:
            case terms.Proportional(left, right):
                return Relation(self(left), "∝", self(right))
            case terms.Compare("≈", left, right):
                return Relation(self(left), "≈", _Exporter(self.symbols, self.reversible, rounds=True)(right))
            case terms.Compare(relation, left, right):
                if relation in _RELATIONS and (left.shape.is_scalar or relation in "=≠"):
                    return _RELATIONS[relation](self(left), self(right), evaluate=False)
                return Relation(self(left), relation, self(right))
            case terms.And() | terms.Or() | terms.Not() | terms.Implies() | terms.Iff():
                return _CONNECTIVES[type(node)](*map(self, node.children))
        return None

    def _symbol(self, node: terms.Symbol) -> Any:
        name = node.name.replace("_{" + "#" * len(node.indices) + "}", "") if node.indices else node.name
        known = self.symbols.get(f"{name}_" if node.indices else name)
        base = known[0] if isinstance(known, tuple) else known
        if base is None or (node.is_random and not isinstance(base, RandomSymbol)):
            label = sp.Symbol(sympy_name(name.replace("#", r"\cdot")))
            if not node.shape.is_scalar:
                base = (RandomMatrixSymbol if node.is_random else sp.MatrixSymbol)(label.name, *map(self, node.shape))
            else:
                base = RandomSymbol(label) if node.is_random else sp.IndexedBase(label) if node.indices else label
        elif not (node.shape.is_scalar or base.is_Matrix):
            base = sp.MatrixSymbol(base.name, *map(self, node.shape))
        if node.indices:
            member = IndexedMatrix if base.is_Matrix else RandomIndexed if node.is_random else sp.Indexed
            base = member(base, *map(self, node.indices))
        return _scalar(base) if node.shape.is_scalar else base

    def _named(self, node: terms.Named) -> Any:
        form, arguments = node.form, node.arguments
        if form in (short.ZEROS, short.ONES):
            return (sp.ZeroMatrix if form == short.ZEROS else sp.OneMatrix)(*map(self, node.shape))
        if form == short.DIAG and not node.shape.is_scalar:
            inner = self(arguments[0])
            # SymPy's `doit` takes a zero vector for its own diagonal matrix.
            if inner.is_ZeroMatrix:
                return sp.ZeroMatrix(*map(self, node.shape))
            return (matrices.DiagonalOf if node.shape.is_column else sp.DiagMatrix)(inner)
        if form in (short.VARIANCE, short.CONDITIONAL_VARIANCE):
            return stats.Variance(*map(self, arguments))
        if form in (short.COVARIANCE, short.CONDITIONAL_COVARIANCE):
            sides = [self(side) if node.shape.is_scalar else _array(self(side)) for side in arguments[:2]]
            return stats.Covariance(*sides, *map(self, arguments[2:]))
        if form in (short.PROBABILITY, short.CONDITIONAL_PROBABILITY):
            return careful(stats.Probability(*[self(event.children[0]) for event in arguments]))
        if form in _SCALAR_FORMS and node.shape.is_scalar:
            return _SCALAR_FORMS[form](*map(self, arguments))
        return self(node.meaning)

    def _arithmetic(self, node: Node) -> Any:
        match node:
            case terms.Number(value, places) if places and value and self.rounds:
                return sp.Float(sp.Rational(value), len(str(abs(round(value * 10**places)))))
            case terms.Number(value):
                return sp.Rational(value.numerator, value.denominator)
            case terms.Constant(name):
                return sp.pi if name == "pi" else sp.oo
            case terms.Symbol():
                return self._symbol(node)
            case terms.Named():
                return self._named(node)
            case terms.Call(name, arguments) if node.shape.is_scalar and name.endswith(")"):
                head = name.partition("(")[0]
                if "#" not in head:
                    return self.symbols.get(head + "(", sp.Function(sympy_name(head)))(*map(self, arguments))
            case terms.Add(parts):
                values = map(self, parts)
                return sp.Add(*values) if node.shape.is_scalar else sp.MatAdd(*values).doit(deep=False)
            case terms.Mul(factors):
                scalar = sp.Mul(*[self(factor) for factor in factors if factor.shape.is_scalar])
                arrays = [self(factor) for factor in factors if not factor.shape.is_scalar]
                if not arrays:
                    return scalar
                whole = sp.HadamardProduct(*arrays) if arrays[1:] else arrays[0]
                return whole if scalar == 1 else sp.MatMul(scalar, *whole.args if whole.is_MatMul else [whole])
            case terms.Pow(base, exponent):
                return (sp.Pow if node.shape.is_scalar else matrices.HadamardPower)(self(base), self(exponent))
            case terms.Apply(function, argument):
                return self._function(function, argument)
        return None

    def _function(self, name: str, argument: Term) -> Any:
        row, shape = FUNCTIONS[name], argument.shape
        if rule := getattr(sp, row.sympy) if row.sympy else _SPELLED_OUT.get(name):
            return rule(self(argument)) if shape.is_scalar else self(argument).applyfunc(rule)
        if definition := row.definition:
            return self(short.array(shape, lambda i, j: definition(short.entry(argument, i, j)), argument))
        return None

    def _matrix(self, node: Node) -> Any:
        match node:
            case terms.Identity(size):
                return sp.S.One if size == ONE else sp.Identity(self(size))
            case terms.Transpose(matrix):
                return self(matrix) if node.shape.is_scalar else sp.Transpose(self(matrix))
            case terms.MatMul(factors):
                product = sp.MatMul(*[_array(self(factor)) for factor in factors])
                return _scalar(product) if node.shape.is_scalar else product
            case terms.MatPow(matrix, exponent):
                base, count = self(matrix), self(exponent)
                return (
                    base**count if not base.is_Matrix else sp.Inverse(base) if count == -1 else sp.MatPow(base, count)
                )
            case terms.Trace(matrix) | terms.Det(matrix):
                operator = sp.Trace if isinstance(node, terms.Trace) else sp.Determinant
                return self(matrix) if matrix.shape.is_scalar else operator(self(matrix))
            case terms.Entry(array, row, column):
                return MatrixElement(_array(self(array)), self(row) - 1, self(column) - 1)
            case terms.Blocks(rows):
                cells = [[self(cell) for cell in row] for row in rows]
                if any(cell.is_Matrix for row in cells for cell in row):
                    return sp.BlockMatrix([list(map(_array, row)) for row in cells])
                return cells[0][0] if node.shape.is_scalar else sp.ImmutableMatrix(cells)
            case terms.Kronecker(left, right):
                return sp.KroneckerProduct(_array(self(left)), _array(self(right)))
            case terms.Vec(matrix):
                return self(matrix) if node.shape.is_scalar else Vec(self(matrix))
            case terms.Array(row, column, shape, body):
                return self._array(self(body), (self(row), self(column)), tuple(map(self, shape)))
        return None

    def _array(self, entry: Any, places: tuple[Any, Any], shape: Any) -> Any:
        entry = entry.subs({place: place + 1 for place in places})
        own = tuple(0 if size == 1 else place for place, size in zip(places, shape, strict=True))
        elements = sp.ordered(entry.atoms(MatrixElement))
        cells = {cell: sp.Dummy() for cell in elements if (cell.i, cell.j) == own}
        formula, arrays = entry.xreplace(cells), {dummy: cell.parent for cell, dummy in cells.items()}
        fits = all(array.shape == shape and not array.has(*places) for array in arrays.values())
        whole = entrywise(formula, arrays, shape) if fits and not formula.has(*places) else None
        return sp.FunctionMatrix(*shape, sp.Lambda(places, entry)) if whole is None else whole

    def _operator(self, node: Node) -> Any:
        match node:
            case terms.Fold("sum" | "product" as operation, index, lower, upper, body):
                fold = sp.Product if operation == "product" else sp.Sum if node.shape.is_scalar else MatrixSum
                last = sp.Max(self(lower) - 1, self(upper)) if node in self.reversible else self(upper)
                return fold(self(body), (self(index), self(lower), last))
            case terms.Fold(operation, index, lower, upper, body):
                return Optimum(operation, self(body), self(index), (self(lower), self(upper)))
            case terms.Cases(branches) if node.shape.is_scalar:
                return sp.Piecewise(*[(self(value), test == TRUE or self(test)) for test, value in branches])
            case terms.Derivative(body, variable):
                return self._derivative(node, self(body), self(variable))
            case terms.At(body, bindings) if node.shape.is_scalar and all(b.value.shape.is_scalar for b in bindings):
                return sp.Subs(self(body), [self(b.target) for b in bindings], [self(b.value) for b in bindings])
            case terms.At(terms.Derivative(body, variable), (binding,)) if binding.target == variable:
                if not node.shape.is_scalar:
                    return Gradient(self(body), self(variable), self(binding.value))
            case terms.Expectation(body, given):
                known = sp.Tuple(*map(self, given)) if given[1:] else self(given[0]) if given else None
                return careful(stats.Expectation(self(body), known))
            case terms.Integral(variable, lower, upper, body) if node.shape.is_scalar:
                return sp.Integral(self(body), (self(variable), self(lower), self(upper)))
            case terms.Optimum(operation, variable, constraint, body):
                return Optimum(operation, self(body), self(variable), constraint == TRUE or self(constraint))
            case terms.Limit(variable, target, side, body) if node.shape.is_scalar:
                return sp.Limit(self(body), self(variable), self(target), {1: "+", -1: "-", 0: "+-"}[side])
        return None

    def _derivative(self, node: Term, body: Any, variable: Any) -> Any:
        if not node.shape.is_scalar:
            return Gradient(body, variable)
        return sp.Derivative(body, variable) if variable._diff_wrt else None
