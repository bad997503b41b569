"""Standard functions and the operators of linear algebra."""

from collections.abc import Callable

from symsml.elaboration.algebra.powers import entrywise, raised, refuse_square
from symsml.elaboration.algebra.tables import blocks
from symsml.elaboration.context import GUESS, Context
from symsml.elaboration.second_meanings import unwritten_base
from symsml.elaboration.spectra.notation import matrix_exponential, matrix_norm
from symsml.elaboration.symbols import need_declared
from symsml.elaboration.undeclared import RADIANS
from symsml.errors import Ambiguous, Undecided
from symsml.names.choices import Doubt
from symsml.names.references import bare
from symsml.syntax.tree import (
    Bracket,
    Command,
    Numeral,
    Operator,
    Syntax,
    factors,
    is_name,
    is_plain_log,
    items,
    joined,
    row,
)
from symsml.terms import FUNCTIONS, INFINITY, ONE, Apply, Det, Named, Number, Shape, Term, Trace, Vec
from symsml.terms import abbreviations as short
from symsml.terms.build import inverse, matmul, power, sqrt, term, transpose

_RECIPROCALS = {"cot": "tan", "sec": "cos", "csc": "sin", "coth": "tanh", "sech": "cosh"}
_INVERSES = {"sin": "arcsin", "cos": "arccos", "tan": "arctan", "sinh": "arsinh", "tanh": "artanh"}
_OF_ANGLES = ("sin", "cos", "tan")
_OF_MATRICES = ("sin", "cos", "tan", "sinh", "cosh")
_ENTRYWISE = Doubt(
    "matrix-function", "usual", ("the function acts on each entry", "it is a matrix function"), "define the entries"
)
_WEIGHTED = Doubt(
    "weighted-norm",
    "usual",
    ("the subscript weights the norm", "its inverse does"),
    r"write the form, as in x^\top A x",
)
_LINEAR: dict[str, Callable[[Term], Term]] = {"tr": Trace, "det": Det, "vec": Vec, "diag": short.diag}


def operands(node: Operator) -> tuple[Syntax, ...]:
    is_listed = isinstance(node.body, Bracket) and node.body.opening in ("(", "[", r"\{", "{")
    return items(node.body.children[0]) if is_listed else (node.body,)


def function_term(context: Context, node: Operator) -> Term:
    name, sup, parts = node.name, node.sup, operands(node)
    if isinstance(sup, Command) and sup.name == "-":
        if name not in _INVERSES or sup.arguments[0] != Numeral("1", span=sup.span):
            raise Undecided(f"the inverse function of {name} is not supported")
        name, sup = _INVERSES[name], None
    if node.sub is not None and name != "log":
        raise context.error(f"expected no subscript on {name}", node.sub)
    if name in ("max", "min"):
        value = _extreme(context, name, parts)
    elif name == "diag" and parts[1:]:
        value = _diagonal(context, node, parts)
    elif parts[1:]:
        raise context.error(f"expected one argument of {name}", node.body)
    elif name in _OF_ANGLES and factors(parts[0])[1:] and is_name(factors(parts[0])[-1], r"\mathrm{rad}"):
        value = entrywise(name, context.value(row(factors(parts[0])[:-1])))
    else:
        base = context.value(node.sub) if node.sub else unwritten_base(context) if is_plain_log(node) else None
        value = _applied(context, name, base, context.value(parts[0]))
    return value if sup is None else raised(context, value, sup)


def _applied(context: Context, name: str, base: Term | None, value: Term) -> Term:
    if name in _LINEAR:
        need_declared(context, name, value)
        if name == "diag" and value.shape.is_scalar and not value.free.isdisjoint(context.scope.indices):
            raise Ambiguous(r"diag of one entry may mean them all: write \operatorname{diag}(x_1, \dots, x_n)")
        if name == "diag" and not value.shape.is_column:
            context.found.doubts.append("diag of a matrix is read as a vector: write diag(diag(A)) for the matrix")
        return _LINEAR[name](value)
    if base is not None:
        refuse_square("log", value)
        return short.log_base(base, value)
    if name in _RECIPROCALS:
        return Named(rf"\operatorname{{{name}}}(#)", (value,), power(Apply(_RECIPROCALS[name], value), -1))
    if name not in FUNCTIONS:
        raise Undecided(rf"\{name} is not supported here" if name != "lg" else r"write \log_2 or \log_{10} for \lg")
    if name in _OF_MATRICES and value.shape.is_square and not value.shape.is_scalar:
        context.choices.unless(_ENTRYWISE)
    if name in _OF_ANGLES and isinstance(value, Number) and value.value and value.value % 15 == 0:
        context.choices.unless(RADIANS)
    return (name == "exp" and matrix_exponential(context, value, is_power=False)) or entrywise(name, value)


def _extreme(context: Context, name: str, parts: tuple[Syntax, ...]) -> Term:
    if len(parts) < 2 or any(joined(part, ":", r"\mid") for part in parts):
        raise Undecided(rf"write the {name} of a set or a vector as \{name}_i x_i")
    return (short.maximum if name == "max" else short.minimum)(*map(context.value, parts))


def _diagonal(context: Context, node: Operator, parts: tuple[Syntax, ...]) -> Term:
    zero = Numeral("0", span=node.span)
    return blocks(
        context, [[part if i == j else zero for j in range(len(parts))] for i, part in enumerate(parts)], GUESS
    )


def norm_term(context: Context, node: Bracket, kind: Syntax | None, sup: Syntax | None) -> Term:
    value = context.value(node.content)
    need_declared(context, "a norm", value)
    is_frobenius = is_name(kind, "F", r"\mathrm{F}", r"\mathcal{F}", r"\mathrm{Fro}", r"\mathrm{fro}")
    if ONE not in value.shape and not is_frobenius and (found := matrix_norm(context, value, kind)) is not None:
        return found if sup is None else raised(context, found, sup)
    if kind and not is_frobenius and (named := bare(kind)) and context.scope.is_array(named.plain):
        return _weighted_norm(context, value, context.value(kind), sup)
    is_euclidean = is_frobenius or is_name(kind, r"\mathrm{op}")
    order = term(2) if is_euclidean or kind is None else _order(context, kind)
    if order != term(2):
        result = short.p_norm(value, order)
    elif isinstance(sup, Numeral) and sup.text == "2":
        return short.squared_norm(value)
    else:
        result = short.norm(value)
    return result if sup is None else raised(context, result, sup)


def _weighted_norm(context: Context, vector: Term, weights: Term, sup: Syntax | None) -> Term:
    if not vector.shape.is_column or weights.shape != Shape(vector.shape.rows, vector.shape.rows):
        raise Undecided("a norm is weighted only by a square matrix of the vector's size")
    if context.choices.choose(_WEIGHTED):
        weights = inverse(weights)
    square = matmul(transpose(vector), weights, vector)
    if isinstance(sup, Numeral) and sup.text == "2":
        return square
    return sqrt(square) if sup is None else raised(context, sqrt(square), sup)


def _order(context: Context, kind: Syntax) -> Term:
    order = None if is_name(kind, "*") else context.value(kind)
    if order is None or not order.shape.is_scalar or (isinstance(order, Number) and order.value <= 0):
        raise Undecided("of a vector's norms, only the p-norms with p > 0 are supported")
    if order != INFINITY and not isinstance(order, Number) and not is_name(kind, "p", "q", "r"):
        raise Undecided("of a vector's norms, only the p-norms with p > 0 are supported")
    return order


def bars_term(context: Context, value: Term) -> Term:
    """An absolute value, or a square matrix's determinant."""
    if value.shape.is_scalar:
        return Apply("abs", value)
    if value.shape.is_square:
        return Det(value)
    context.found.doubts.append(r"|x| of a vector is read entrywise: write \|x\| for its length")
    return Apply("abs", value) if ONE in value.shape else Det(value)
