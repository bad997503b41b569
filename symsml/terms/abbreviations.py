"""Standard notation, defined in terms of the core nodes. Each builder gives a `Named` term with one of these forms."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import reduce

from symsml.errors import ShapeError
from symsml.terms.base import Node, Shape, Statement, Term
from symsml.terms.build import (
    add,
    compare,
    divide,
    fresh_index,
    matmul,
    meaning,
    mul,
    power,
    shared,
    sqrt,
    subtract,
    term,
    transpose,
)
from symsml.terms.matrices import Entry, Trace
from symsml.terms.operators import Array, Cases, Expectation, Fold
from symsml.terms.scalars import INFINITY, ONE, ZERO, Apply, Named, Number, Pow, common_shape, describe
from symsml.terms.statements import TRUE, And

ZEROS, ONES = "0", r"\mathbf{1}"
DELTA, INDICATOR = r"\delta_{##}", r"\mathbb{1}[#]"
DIAG = r"\operatorname{diag}(#)"
INNER = r"\langle #, # \rangle"
NORM, FROBENIUS_NORM, P_NORM = r"\|#\|", r"\|#\|_F", r"\|#\|_{#}"
VARIANCE, COVARIANCE = r"\operatorname{Var}[#]", r"\operatorname{Cov}[#, #]"
CONDITIONAL_VARIANCE, CONDITIONAL_COVARIANCE = r"\operatorname{Var}[# \mid #]", r"\operatorname{Cov}[#, # \mid #]"
PROBABILITY, CONDITIONAL_PROBABILITY = r"\Pr(#)", r"\Pr(# \mid #)"
MAX, MIN = r"\max(#, #)", r"\min(#, #)"
LOG_BASE, ROOT = r"\log_{#}(#)", r"\sqrt[#]{#}"
FACTORIAL, BINOMIAL = "#!", r"\binom{#}{#}"

HALF = Fraction(1, 2)


def array(shape: Shape, entry: Callable[[Term, Term], Term], *mentioned: Node) -> Term:
    """The array with these entries. `mentioned` are the nodes that `entry` uses, whose names must not be captured."""
    if shape.is_scalar:
        return entry(ONE, ONE)
    row = fresh_index(*shape, *mentioned)
    column = fresh_index(*shape, *mentioned, row)
    return Array(row, column, shape, entry(ONE if shape.rows == ONE else row, ONE if shape.is_column else column))


def entry(value: Term, row: Term, column: Term = ONE) -> Term:
    """An entry of an array; a scalar is its own entry everywhere."""
    return value if value.shape.is_scalar else Entry(value, row, column)


def zeros(shape: Shape) -> Term:
    return ZERO if shape.is_scalar else Named(ZEROS, (), array(shape, lambda i, j: ZERO))


def ones(shape: Shape) -> Term:
    return ONE if shape.is_scalar else Named(ONES, (), array(shape, lambda i, j: ONE))


def indicator(statement: Statement) -> Term:
    """Its argument, like a probability's, is the bare `Cases`, which prints as the statement."""
    cases = Cases(((statement, ONE), (TRUE, ZERO)))
    return Named(INDICATOR, (cases,), cases)


@shared
def delta(left: Term, right: Term) -> Term:
    return Named(DELTA, (left, right), meaning(indicator(compare(left, "=", right))))


def diag(value: Term) -> Term:
    """A vector's diagonal matrix, or a square matrix's diagonal as a vector."""
    rows = value.shape.rows
    if value.shape.is_column:
        result = array(Shape(rows, rows), lambda i, j: mul(delta(i, j), entry(value, i)), value)
    elif value.shape.is_square:
        result = array(Shape(rows, ONE), lambda i, j: Entry(value, i, i), value)
    else:
        raise ShapeError(f"diag needs a vector or a square matrix, not {describe(value.shape)}")
    return Named(DIAG, (value,), result)


def _over_entries(operation: str, shape: Shape, cell: Callable[[Term, Term], Term], *mentioned: Node) -> Term:
    cells = array(shape, cell, *mentioned)
    if shape.is_scalar:
        return cells
    assert isinstance(cells, Array)
    body = cells.body
    for index, extent in ((cells.column, shape.columns), (cells.row, shape.rows)):
        if extent != ONE:
            body = Fold("max" if operation == "max" else "sum", index, ONE, extent, body)
    return body


def inner(left: Term, right: Term) -> Term:
    shape = common_shape("take the inner product of", (left, right))
    total = mul(left, right) if shape.is_scalar else matmul(transpose(left), right)
    return Named(INNER, (left, right), total if shape.is_column else Trace(total))


def norm(value: Term) -> Term:
    """The Euclidean norm of a vector, or the Frobenius norm of a matrix."""
    is_matrix = ONE not in value.shape
    return Named(FROBENIUS_NORM if is_matrix else NORM, (value,), sqrt(meaning(inner(value, value))))


def squared_norm(value: Term) -> Term:
    """Unlike the square of a root, this is differentiable at zero."""
    root = norm(value)
    assert isinstance(root, Named)
    return replace(root, form=root.form + "^2", meaning=meaning(inner(value, value)))


def p_norm(value: Term, order: Term) -> Term:
    """The p-norm of a vector; `order` may be `INFINITY`."""
    if order == INFINITY:
        result = _over_entries("max", value.shape, lambda i, j: Apply("abs", entry(value, i, j)), value)
    else:
        cells = _over_entries(
            "sum", value.shape, lambda i, j: power(Apply("abs", entry(value, i, j)), order), value, order
        )
        result = power(cells, 1 / order.value if isinstance(order, Number) and order.value else divide(1, order))
    return Named(P_NORM, (value, order), result)


def _central_product(left: Term, right: Term, given: tuple[Term, ...]) -> Term:
    for value in (left, right):
        if not value.shape.is_column:
            raise ShapeError(f"a variance needs a scalar or a vector, not {describe(value.shape)}")
    u, v = subtract(left, Expectation(left, given)), transpose(subtract(right, Expectation(right, given)))
    return Expectation(mul(u, v) if u.shape.is_scalar or v.shape.is_scalar else matmul(u, v), given)


def _listing(form: str, given: tuple[Term, ...]) -> str:
    return form.replace(r"\mid #", r"\mid " + ", ".join("#" * len(given)))


@shared
def variance(value: Term, given: tuple[Term, ...] = ()) -> Term:
    """The variance of a scalar, or the covariance matrix of a vector."""
    form = _listing(CONDITIONAL_VARIANCE, given) if given else VARIANCE
    return Named(form, (value, *given), _central_product(value, value, given))


@shared
def covariance(left: Term, right: Term, given: tuple[Term, ...] = ()) -> Term:
    form = _listing(CONDITIONAL_COVARIANCE, given) if given else COVARIANCE
    return Named(form, (left, right, *given), _central_product(left, right, given))


def probability(event: Statement, given: Statement | None = None) -> Term:
    happens = meaning(indicator(event))
    if given is None:
        return Named(PROBABILITY, (happens,), Expectation(happens))
    known, both = meaning(indicator(given)), meaning(indicator(And((event, given))))
    return Named(CONDITIONAL_PROBABILITY, (happens, known), divide(Expectation(both), Expectation(known)))


def _extreme(form: str, sign: int, left: Term, right: Term) -> Term:
    def cell(i: Term, j: Term) -> Term:
        a, b = entry(left, i, j), entry(right, i, j)
        return mul(HALF, add(a, b, mul(sign, Apply("abs", subtract(a, b)))))

    return Named(form, (left, right), array(mul(left, right).shape, cell, left, right))


def maximum(*values: Term) -> Term:
    """Entrywise, with a scalar compared to each entry."""
    return reduce(lambda left, right: _extreme(MAX, 1, left, right), values)


def minimum(*values: Term) -> Term:
    return reduce(lambda left, right: _extreme(MIN, -1, left, right), values)


def log_base(base: Term, value: Term) -> Term:
    return Named(LOG_BASE, (base, value), divide(Apply("log", value), Apply("log", base)))


def root(degree: Term, value: Term) -> Term:
    """An odd root of a negative number is negative."""
    if isinstance(degree, Number) and degree.value % 2 == 1:
        result = mul(Apply("sign", value), Pow(Apply("abs", value), term(1 / degree.value)))
    else:
        result = Pow(
            value, term(1 / degree.value) if isinstance(degree, Number) and degree.value else divide(1, degree)
        )
    return Named(ROOT, (degree, value), result)


def factorial(value: Term) -> Term:
    return Named(FACTORIAL, (value,), Apply("gamma", add(value, 1)))


def binomial(top: Term, bottom: Term) -> Term:
    """For integers with top ≥ 0; zero outside 0 ≤ bottom ≤ top."""
    rest = subtract(top, bottom)
    inverses = mul(Apply("rgamma", add(bottom, 1)), Apply("rgamma", add(rest, 1)))
    return Named(BINOMIAL, (top, bottom), mul(meaning(factorial(top)), inverses))
