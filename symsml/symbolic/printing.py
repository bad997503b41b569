"""SymPy expressions as LaTeX that has just one reading. Whatever has no rule here is refused."""

from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from decimal import Decimal
from itertools import pairwise
from typing import Any

import sympy as sp
from sympy import stats
from sympy.assumptions import AppliedPredicate
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational
from sympy.matrices import expressions as matrices
from sympy.matrices.expressions.applyfunc import ElementwiseApplyFunction
from sympy.matrices.expressions.dotproduct import DotProduct
from sympy.matrices.expressions.matexpr import MatrixElement
from sympy.stats.rv import RandomSymbol

from symsml.errors import ReadError
from symsml.symbolic.classes import Gradient, IndexedMatrix, MatrixSum, Optimum, RandomIndexed, Relation, Vec
from symsml.symbolic.entrywise import entrywise
from symsml.symbolic.names import Owner
from symsml.terms import FUNCTIONS

_SIGNS = {"==": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}
_CONNECTIVES = {sp.And: r"\land", sp.Or: r"\lor", sp.Implies: r"\implies"}
_PREDICATES = {"positive_definite": r"\succ 0", "symmetric": r"\text{ symmetric}", "invertible": r"\text{ invertible}"}
_PREDICATES |= {"orthogonal": r"\text{ orthogonal}", "diagonal": r"\text{ diagonal}"}
_PREDICATES |= {"positive": "> 0", "negative": "< 0", "nonnegative": r"\ge 0", "nonpositive": r"\le 0"}
_ENTRYWISE = {getattr(sp, row.sympy): row.latex for row in FUNCTIONS.values() if row.sympy}
_ENTRYWISE[sp.log] = r"\ln"  # A \log might have another base.
_OF_SCALARS = _ENTRYWISE | {sp.Max: r"\max", sp.Min: r"\min", sp.cot: r"\cot", sp.sec: r"\sec", sp.csc: r"\csc"}
_OF_MATRICES = {sp.Trace: r"\operatorname{tr}", sp.Determinant: r"\det"}
_CONSTANTS = {sp.pi: r"\pi", sp.oo: r"\infty", -sp.oo: r"-\infty", sp.E: r"\exp(1)"}
_MOMENTS = (
    (stats.Expectation, r"\mathbb{E}", 1),
    (stats.Variance, r"\operatorname{Var}", 1),
    (stats.Covariance, r"\operatorname{Cov}", 2),
    (stats.Probability, r"\Pr", 1),
)
_POLYGAMMAS = {sp.S.Zero: sp.digamma, sp.S.One: sp.trigamma}
# What has no notation of its own, in other words. Every value is real.
_RESTATED: dict[Any, Callable[[Any], Any]] = {
    sp.conjugate: lambda node: node.args[0],
    sp.re: lambda node: node.args[0],
    matrices.Adjoint: lambda node: sp.Transpose(node.arg),
    sp.Heaviside: lambda node: node.rewrite(sp.Piecewise, deep=False),
    sp.erfc: lambda node: 1 - sp.erf(*node.args),
    sp.coth: lambda node: 1 / sp.tanh(*node.args),
    sp.sech: lambda node: 1 / sp.cosh(*node.args),
    sp.loggamma: lambda node: sp.log(sp.gamma(*node.args)),
    sp.polygamma: lambda node: _POLYGAMMAS[node.args[0]](node.args[1], evaluate=False),
    sp.beta: lambda node: sp.gamma(node.args[0]) * sp.gamma(node.args[1]) / sp.gamma(sp.Add(*node.args)),
    sp.Mod: lambda node: node.args[0] - node.args[1] * sp.floor(node.args[0] / node.args[1]),
    DotProduct: lambda node: sp.Trace(_column(node.args[0]).T * _column(node.args[1])),
    stats.Moment: lambda node: stats.Expectation((node.args[0] - node.args[2]) ** node.args[1], *node.args[3:]),
}
_NAMED = (r"\operatorname", r"\mathbb{E}", r"\sqrt")
_SYMBOLS = (sp.Symbol, sp.MatrixSymbol, RandomSymbol, IndexedMatrix)
_DOUBLE_BITS = 53


def refusal(node: Any, why: str = "") -> ReadError:
    return ReadError(f"can't read the SymPy {type(node).__name__} {node}" + (f": {why}" if why else ""))


def _bracketed(text: str) -> str:
    return rf"\left({text}\right)"


def _column(vector: Any) -> Any:
    return vector if vector.cols == 1 else vector.T


def _is_array(node: Any) -> bool:
    return bool(node.is_Matrix) and node.shape != (1, 1)


class Printer:
    """`free` collects what was named outside any binder, with the number of its indices or arguments.

    `indices` collects the symbols in subscripts, and `from_zero` those that pick a matrix's entry, counting from 0.
    `domains` has a function's first arguments. `in_doubt` collects the names of the indices of sums and products
    whose limits may be reversed; those that are among `reversed_ranges` are printed so as to keep SymPy's meaning.
    """

    def __init__(self, names: dict[Owner, str], reversed_ranges: Collection[str] = ()) -> None:
        self.names, self.reversed_ranges = names, reversed_ranges
        self.in_doubt: set[str] = set()
        self.domains: dict[Owner, Any] = {}
        self.free: dict[Owner, int] = {}
        self.from_zero: dict[Any, None] = {}
        self.indices: set[Any] = set()
        self._bound: list[Any] = []

    def __call__(self, node: Any) -> str:
        if node in _CONSTANTS:
            return self._constant(node)
        for rule in (self._leaf, self._statement, self._matrix, self._operator, self._arithmetic):
            if (text := rule(node)) is not None:
                return text
        if isinstance(node, sp.polygamma) and node.args[0] not in _POLYGAMMAS:
            raise refusal(node, "its order must be 0 or 1")
        if type(node) in _RESTATED:
            return _bracketed(self(_RESTATED[type(node)](node)))
        raise refusal(node)

    def _constant(self, node: Any) -> str:
        if node == sp.pi and r"\pi" in self.names.values():
            return r"\arccos(-1)"
        return _CONSTANTS[node]

    def _name(self, owner: Owner, arity: int = 0) -> str:
        if owner not in self._bound and self.free.setdefault(owner, arity) != arity:
            raise ReadError(f"{self.names[owner]} is used with different numbers of arguments or indices")
        return self.names[owner]

    def _list(self, nodes: Any) -> str:
        return ", ".join(map(self, nodes))

    def _subscripts(self, places: Any) -> str:
        self.indices.update(*[place.free_symbols for place in places])
        return self._list(places)

    def _atom(self, node: Any) -> str:
        """In brackets, unless it can take a script as it is."""
        is_plain = isinstance(node, _SYMBOLS) or node is sp.pi or (node.is_Integer and node >= 0)
        return self(node) if is_plain and "^" not in self(node) else _bracketed(self(node))

    def _factor(self, node: Any) -> str:
        text = self(node)
        loose = (sp.Add, sp.Mul, sp.Sum, sp.Product, sp.Derivative, sp.Integral, sp.Limit, sp.Piecewise, sp.Subs)
        is_open = isinstance(node, (*loose, MatrixSum, Gradient, sp.HadamardProduct, sp.KroneckerProduct))
        return _bracketed(text) if is_open or text[0] == "-" else text

    @contextmanager
    def _binding(self, variable: Any) -> Iterator[str]:
        variable = variable.label if isinstance(variable, sp.Idx) else variable
        if not isinstance(variable, sp.Symbol | sp.MatrixSymbol):
            raise refusal(variable, "a bound variable must be a Symbol")
        self._bound.append(variable)
        yield self.names[variable]
        self._bound.pop()

    def _leaf(self, node: Any) -> str | None:
        match node:
            case sp.Integer():
                return str(Decimal(node.p))
            case sp.Rational():
                return ("-" if node.p < 0 else "") + rf"\frac{{{Decimal(abs(node.p))}}}{{{Decimal(node.q)}}}"
            case sp.Float():
                digits = Decimal(str(node))
                return format(digits.normalize() if node._prec == _DOUBLE_BITS else digits, "f")
            case sp.Symbol() | sp.MatrixSymbol() | RandomSymbol():
                return self._name(node)
            case sp.Idx() if node.label in self._bound or node.lower is None:
                return self._name(node.label)
            case sp.Indexed() | RandomIndexed() | IndexedMatrix():
                return f"{self._name((node.args[0],), len(node.args) - 1)}_{{{self._subscripts(node.args[1:])}}}"
            case AppliedUndef():
                self.domains.setdefault(node.func, node.args)
                return f"{self._name(node.func, len(node.args))}({self._list(node.args)})"
        return None

    def _statement(self, node: Any) -> str | None:
        match node:
            case Relational() | Relation():
                sign = node.command if isinstance(node, Relation) else _SIGNS[node.rel_op]
                return f"{self(node.lhs)} {sign} {self(node.rhs)}"
            case sp.And() | sp.Or() | sp.Implies():
                return f" {_CONNECTIVES[type(node)]} ".join(_bracketed(self(part)) for part in node.args)
            case sp.Equivalent() if len(node.args) == 2:
                return r" \iff ".join(_bracketed(self(part)) for part in node.args)
            case sp.Contains() if isinstance(span := node.args[1], sp.Interval):
                opening, closing = "(" if span.left_open else "[", ")" if span.right_open else "]"
                ends = self._list(span.args[:2])
                return rf"{self(node.args[0])} \in {opening}{ends}{closing}"
            case sp.Not():
                return r"\neg " + _bracketed(self(node.args[0]))
            case AppliedPredicate() if str(node.function.name) in _PREDICATES:
                return f"{self._factor(node.arguments[0])} {_PREDICATES[str(node.function.name)]}"
        return None

    def _matrix(self, node: Any) -> str | None:
        match node:
            case sp.MatrixBase() if 0 not in node.shape:
                rows = r" \\ ".join(" & ".join(map(self, row)) for row in node.tolist())
                return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"
            case sp.BlockMatrix():
                return self(node.blocks)
            case sp.Identity():
                letter = r"\mathbf{I}" if "I" in self.names.values() else "I"
                return f"{letter}_{{{self(node.rows)}}}"
            case sp.ZeroMatrix() | sp.OneMatrix():
                digit = int(isinstance(node, sp.OneMatrix))
                return rf"\mathbf{{{digit}}}_{{{self(node.rows)} \times {self(node.cols)}}}"
            case sp.Transpose():
                return self._atom(node.arg) + r"^\top"
            case sp.MatMul():
                scalars = [factor for factor in node.args if not factor.is_Matrix]
                arrays = [factor for factor in node.args if factor.is_Matrix]
                word = self._factor(arrays[0])
                for before, array in pairwise(arrays):
                    # A (x) could be a call, and between two vectors a dot is an inner product.
                    text = self._factor(array)
                    word += (r" \cdot " if text.startswith(r"\left(") and before.cols == array.rows else " ") + text
                return word if not scalars else rf"{self._product(scalars)} \cdot {word}"
            case sp.HadamardProduct() | sp.KroneckerProduct():
                sign = r" \odot " if isinstance(node, sp.HadamardProduct) else r" \otimes "
                return sign.join(map(self._factor, node.args))
            case matrices.HadamardPower() if not node.exp.is_Matrix:
                return rf"{self._atom(node.base)}^{{\odot {_bracketed(self(node.exp))}}}"
            case sp.MatPow():
                return self._power(node.base, node.exp)
            case ElementwiseApplyFunction():
                formula, (variable,) = node.function.expr, node.function.variables
                if formula.args == (variable,):
                    name = _ENTRYWISE.get(formula.func)
                    return name and name + _bracketed(self(node.expr))
                spelled = entrywise(formula, {variable: node.expr}, node.shape)
                return None if spelled is None else _bracketed(self(spelled))
            case sp.DiagMatrix() | matrices.DiagonalOf():
                return r"\operatorname{diag}" + _bracketed(self(node.args[0]))
            case Vec():
                return r"\operatorname{vec}" + _bracketed(self(node.args[0]))
            case sp.Trace() | sp.Determinant():
                inner = _bracketed(self(node.arg))
                return _OF_MATRICES[type(node)] + inner if _is_array(node.arg) else inner
            case MatrixElement():
                return self._element(node)
            case sp.FunctionMatrix():
                return self._by_entries(node)
        return None

    def _by_entries(self, node: Any) -> str:
        """Each entry times a column and a row of the identity, summed: the notation has no other form for it."""
        places = list(zip(node.lamda.variables, node.shape, strict=True))
        entry = node.lamda(*[0 if size == 1 else variable - 1 for variable, size in places])
        heads, units = [], []
        with ExitStack() as scope:
            for (variable, size), pick in zip(places, (":,{}", "{},:"), strict=True):
                if size != 1:
                    last, name = self(size), scope.enter_context(self._binding(variable))
                    heads.append(rf"\sum_{{{name}=1}}^{{{last}}}")
                    units.append(f"{_bracketed(self(sp.Identity(size)))}_{{{pick.format(name)}}}")
            scaled = [r"\cdot", *units] if units else []
            return _bracketed(" ".join([*heads, _bracketed(self(entry)), *scaled]))

    def _element(self, node: MatrixElement) -> str:
        places = [index for index, size in zip((node.i, node.j), node.parent.shape, strict=True) if size != 1]
        self.from_zero |= {index: None for index in places if index.is_Symbol and index not in self._bound}
        whole = self._atom(node.parent)
        whole = _bracketed(whole) if "_" in whole and whole[-1] != ")" else whole
        return f"{whole}_{{{self._subscripts([index + 1 for index in places])}}}" if places else whole

    def _operator(self, node: Any) -> str | None:
        for kind, name, arity in _MOMENTS:
            if isinstance(node, kind):
                known = [
                    part for extra in node.args[arity:] for part in (extra if isinstance(extra, sp.Tuple) else [extra])
                ]
                condition = rf" \mid {self._list(known)}" if known else ""
                return rf"{name}\left[{self._list(node.args[:arity])}{condition}\right]"
        match node:
            case sp.Sum() | sp.Product() | sp.Integral() | MatrixSum():
                return self._ranging(node, list(node.args[1:]))
            case Optimum():
                return self._optimum(node)
            case Gradient():
                text = self._derivative(node.args[1], _bracketed(self(node.args[0])))
                return (
                    rf"\left. {text} \right|_{{{self(node.args[1])} = {self(node.args[2])}}}" if node.args[2:] else text
                )
            case sp.Derivative():
                variables = [v for v, order in node.variable_count for _ in range(order if order.is_Integer else 0)]
                if not all(order.is_Integer for _, order in node.variable_count):
                    raise refusal(node, "the order must be a number")
                if any(map(_is_array, variables)) and (_is_array(node.expr) or len(variables) > 1):
                    raise refusal(node, "SymPy lays this derivative out differently: use symsml.Gradient")
                text = _bracketed(self(node.expr))
                for variable in variables:
                    text = _bracketed(self._derivative(variable, text))
                return text.removeprefix(r"\left(").removesuffix(r"\right)")
            case sp.Subs() if len(node.variables) == 1:
                point = self(node.point[0])
                with self._binding(node.variables[0]) as name:
                    return rf"\left. {self(node.expr)} \right|_{{{name} = {point}}}"
            case sp.Limit():
                body, variable, target, side = node.args
                place = self(target) if target.is_infinite or side.name == "+-" else f"{self._atom(target)}^{side}"
                with self._binding(variable) as name:
                    return rf"\lim_{{{name} \to {place}}} {_bracketed(self(body))}"
            case sp.Piecewise():
                tests = [r"\text{otherwise}" if c is sp.true else rf"\text{{if }} {self(c)}" for _, c in node.args]
                rows = r" \\ ".join(f"{self(pair[0])} & {test}" for pair, test in zip(node.args, tests, strict=True))
                return rf"\begin{{cases}} {rows} \end{{cases}}"
        return None

    def _optimum(self, node: Optimum) -> str:
        _, body, variable, constraint = node.args
        if node.integers:
            first, last = map(self, node.integers)
            with self._binding(variable) as name:
                return _bracketed(rf"{node.command}_{{{first} \le {name} \le {last}}} {_bracketed(self(body))}")
        sizes = r" \times ".join(map(self, getattr(variable, "shape", ())))
        with self._binding(variable) as name:
            under = rf"{name} \in \mathbb{{R}}^{{{sizes}}}" if sizes else name
            under += "" if constraint is sp.true else f" : {self(constraint)}"
            return _bracketed(f"{node.command}_{{{under}}} {_bracketed(self(body))}")

    def _derivative(self, variable: Any, body: str) -> str:
        return rf"\frac{{\partial}}{{\partial {self(variable)}}} {body}"

    def _ranging(self, node: Any, limits: list[Any]) -> str:
        if not limits:
            return self._factor(node.args[0])
        *inner, outer = limits
        if len(outer) != 3:
            raise refusal(node, "give both limits")
        _, first, last = outer
        # This is how a result says that its sum is empty when the limits are reversed, as in LaTeX.
        is_clipped = not isinstance(node, sp.Integral) and isinstance(last, sp.Max) and first - 1 in last.args
        lower, upper = self(first), self(sp.Max(*set(last.args) - {first - 1}) if is_clipped else last)
        with self._binding(outer[0]) as name:
            body = self._ranging(node, inner)
        if isinstance(node, sp.Integral):
            return rf"\int_{{{lower}}}^{{{upper}}} {_bracketed(body) if inner else body} \, \mathrm{{d}}{name}"
        operator = r"\prod" if isinstance(node, sp.Product) else r"\sum"
        forwards = f"{operator}_{{{name}={lower}}}^{{{upper}}} {body}"
        if is_clipped or self._is_in_order(first, last):
            return forwards
        self.in_doubt.add(name)
        if name not in self.reversed_ranges:
            return forwards
        # At most one of the two has any terms.
        backwards = f"{operator}_{{{name}={self(last + 1)}}}^{{{self(first - 1)}}} {body}"
        if isinstance(node, sp.Product):
            return rf"\frac{{{forwards}}}{{{backwards}}}"
        return _bracketed(f"{_bracketed(forwards)} - {_bracketed(backwards)}")

    def _is_in_order(self, first: Any, last: Any) -> bool:
        """Whether last ≥ first - 1 at a glance. A free symbol that is an upper limit is a size."""
        is_size = last.is_Symbol and last not in self._bound and not last.is_integer
        return bool(last == sp.oo or ((0 if is_size else last) - first + 1).is_extended_nonnegative)

    def _arithmetic(self, node: Any) -> str | None:
        if isinstance(node, sp.Add):
            parts = node.args if node.is_Matrix else node.as_ordered_terms()
            texts = [self(part) if isinstance(part, sp.Mul) else self._signed(part) for part in parts]
            return texts[0] + "".join(f" - {text[1:]}" if text[0] == "-" else f" + {text}" for text in texts[1:])
        if isinstance(node, sp.Mul):
            return self._product(node.args)
        if isinstance(node, sp.Function | sp.Pow | sp.Max | sp.Min) and any(map(_is_array, node.args)):
            raise refusal(node, "a function of a matrix is not entrywise; for that, use applyfunc")
        if node.func in _OF_SCALARS and (len(node.args) == 1 or node.func in (sp.Max, sp.Min)):
            inside = self._list(node.args)
            return _OF_SCALARS[node.func] + (f"({inside})" if inside.lstrip("\\").isalnum() else _bracketed(inside))
        special: dict[Any, Callable[..., str]] = {
            sp.Pow: self._power,
            sp.factorial: lambda n: self._atom(n) + "!",
            sp.binomial: lambda n, k: rf"\binom{{{self(n)}}}{{{self(k)}}}",
            sp.UnevaluatedExpr: lambda inner: _bracketed(self(inner)),
        }
        if isinstance(node, sp.KroneckerDelta):
            return rf"\mathbf{{1}}\left[{self(node.args[0])} = {self(node.args[1])}\right]"
        return special[node.func](*node.args) if node.func in special else None

    def _signed(self, node: Any) -> str:
        return self(node) if node.is_Number else self._factor(node)

    def _product(self, factors: Any) -> str:
        first, *rest = factors
        if not rest:
            return self._signed(first)
        if first == -1:
            positive = self._product(rest)
            return "-" + (_bracketed(positive) if positive[0] == "-" else positive)
        line = self._signed(first)
        # Side by side, f (x) could be a call and 2 1/2 a mixed number.
        for before, text in zip(factors, map(self._factor, rest), strict=False):
            is_clear = text.startswith(_NAMED) or (before.is_Number and not text.startswith((*"0123456789", r"\frac")))
            line += (" " if is_clear else r" \cdot ") + text
        return line

    def _power(self, base: Any, exponent: Any) -> str:
        if exponent.is_Rational and not _is_array(base) and (exponent == sp.S.Half or exponent == -1):
            return rf"\sqrt{{{self(base)}}}" if exponent > 0 else rf"\frac{{1}}{{{self(base)}}}"
        if exponent.is_Number:
            return f"{self._atom(base)}^{{{self(exponent)}}}"
        # Without these marks, x^i could be a member of a family and x^T a transpose.
        text = self(exponent)
        return _bracketed(self(base)) + (rf"^{{1 \cdot {text}}}" if text.lstrip("-") in ("T", "t") else f"^{{{text}}}")
