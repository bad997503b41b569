"""The functions that neural networks are built from, defined in terms of the core nodes."""

from collections.abc import Callable
from typing import Literal, TypeGuard

from symsml.terms.abbreviations import HALF, array, entry, maximum
from symsml.terms.base import Node, Shape, Term
from symsml.terms.build import add, divide, fresh_index, mul, negate, sqrt, subtract
from symsml.terms.functions import exp, log
from symsml.terms.operators import Fold
from symsml.terms.scalars import ONE, ZERO, Apply, Named

Axis = Literal["rows", "columns"]  # the parts of a matrix on which a function of vectors acts
STOP_GRADIENT = r"\operatorname{sg}[#]"


def sigmoid(x: Term) -> Term:
    return divide(1, add(1, exp(negate(x))))


# Each takes a scalar.
ACTIVATIONS: dict[str, Callable[[Term], Term]] = {
    "sigmoid": sigmoid,
    "logsigmoid": lambda x: log(sigmoid(x)),
    "logit": lambda p: log(divide(p, subtract(1, p))),
    "tanh": lambda x: Apply("tanh", x),
    "relu": lambda x: maximum(x, ZERO),
    "softplus": lambda x: log(add(1, exp(x))),
    "silu": lambda x: mul(x, sigmoid(x)),
    "gelu": lambda x: mul(HALF, x, add(1, Apply("erf", divide(x, sqrt(2))))),
}


def activated(function: str, value: Term) -> Term:
    """The activation of each entry."""
    return array(value.shape, lambda i, j: ACTIVATIONS[function](entry(value, i, j)), value)


def _partition(value: Term, axis: Axis, place: Term) -> Term:
    """The sum of the exponentials of one row or column."""
    k = fresh_index(value, place, *value.shape)
    if axis == "rows":
        return Fold("sum", k, ONE, value.shape.columns, exp(entry(value, place, k)))
    return Fold("sum", k, ONE, value.shape.rows, exp(entry(value, k, place)))


def softmax(value: Term, axis: Axis) -> Term:
    def cell(i: Term, j: Term) -> Term:
        return divide(exp(entry(value, i, j)), _partition(value, axis, i if axis == "rows" else j))

    return array(value.shape, cell, value)


def log_softmax(value: Term, axis: Axis) -> Term:
    def cell(i: Term, j: Term) -> Term:
        return subtract(entry(value, i, j), log(_partition(value, axis, i if axis == "rows" else j)))

    return array(value.shape, cell, value)


def log_sum_exp(value: Term, axis: Axis) -> Term:
    """A column with one entry for each row or column of the value."""
    count = value.shape.rows if axis == "rows" else value.shape.columns
    return array(Shape(count, ONE), lambda i, _: log(_partition(value, axis, i)), value)


OF_VECTORS: dict[str, Callable[[Term, Axis], Term]] = {
    "softmax": softmax,
    "logsoftmax": log_softmax,
    "logsumexp": log_sum_exp,
}


def stopped(value: Term) -> Term:
    """The value itself. A derivative holds it fixed when it is built, so that no later stage needs a rule for it."""
    return Named(STOP_GRADIENT, (value,), value)


def is_stopped(node: Node) -> TypeGuard[Named]:
    return isinstance(node, Named) and node.form == STOP_GRADIENT
