"""Which terms a reader takes for the same: up to the order of terms and factors, and the names of bound indices."""

from dataclasses import replace
from functools import lru_cache

from symsml.deriving.forms.products import NORMS, apart
from symsml.terms import (
    Add,
    Fold,
    Identity,
    Integral,
    MatMul,
    MatPow,
    Mul,
    Named,
    Node,
    Number,
    Pow,
    Symbol,
    Term,
    Trace,
    Transpose,
    substitute,
)
from symsml.terms.abbreviations import COVARIANCE, ONES, ZEROS


@lru_cache(maxsize=65536)
def key(node: Node) -> str:
    """Equal for terms that are alike. A scalar product is like its transpose, and a trace like its rotations."""
    match node:
        case Number(value):
            return str(value)
        case Symbol(name, _, indices):
            return name + _listing(indices)
        case Add(terms):
            return "(" + "+".join(sorted(map(key, terms))) + ")"
        case Mul() | Pow(exponent=Number()):
            product = apart(node)
            return _product_key(str(product.number), [_power_key(*factor) for factor in product.factors])
        case Named(form) if form.endswith(r"\|^2") or form.endswith(r"\|_F^2"):
            return _power_key(*apart(node).factors[0])
        case Named(form, arguments):
            if form == COVARIANCE and node.shape.is_scalar:
                return form + str(sorted(map(key, arguments)))
            return form + _listing(tuple(node.shape) if form in (ONES, ZEROS) else arguments)
        case MatMul(factors):
            return min(
                _chain_key(order) for order in ([factors, _turned(factors)] if node.shape.is_scalar else [factors])
            )
        case Trace(inner):
            factors = inner.factors if isinstance(inner, MatMul) else (inner,)
            cycles = [order[k:] + order[:k] for order in (factors, _turned(factors)) for k in range(len(order))]
            return "tr" + min(map(_chain_key, cycles))
        case Fold(operation, index, lower, upper, body):
            slot = replace(index, name=f"%{_depth(body)}")
            return operation + _listing((lower, upper, substitute(body, {index: slot})))
        case Integral(variable, lower, upper, body):
            slot = replace(variable, name=f"%{_depth(body)}")
            return "integral" + _listing((lower, upper, substitute(body, {variable: slot})))
    plain = [str(value) for value in node.fields if isinstance(value, str | int)]
    return type(node).__name__ + "".join(plain) + _listing(node.children)


def are_alike(left: Node, right: Node) -> bool:
    return left == right or key(left) == key(right)


def _listing(nodes: tuple[Node, ...]) -> str:
    return "[" + ",".join(map(key, nodes)) + "]" if nodes else ""


def _product_key(number: str, factors: list[str]) -> str:
    return factors[0] if number == "1" and len(factors) == 1 else f"<{number}*{'*'.join(sorted(factors))}>"


def _power_key(base: Term, exponent: object) -> str:
    if isinstance(base, Named) and base.form in NORMS and exponent == 2 and base.arguments[0].shape.is_column:
        (vector,) = base.arguments
        return _chain_key((Transpose(vector), vector))
    return key(base) if exponent == 1 else f"{key(base)}^{exponent}"


def _chain_key(factors: tuple[Term, ...]) -> str:
    return "{" + " ".join(map(key, factors)) + "}"


def _turned(factors: tuple[Term, ...]) -> tuple[Term, ...]:
    return tuple(map(_transposed, reversed(factors)))


def _transposed(factor: Term) -> Term:
    match factor:
        case Transpose(inner):
            return inner
        case Identity():
            return factor
        case MatPow(inner, exponent):
            return MatPow(_transposed(inner), exponent)
        case MatMul(factors):
            return MatMul(_turned(factors))
    return Transpose(factor)


@lru_cache(maxsize=4096)
def _depth(node: Node) -> int:
    """How many sums and integrals are nested in it."""
    if node.kinds.isdisjoint((Fold, Integral)):
        return 0
    parts = node.arguments if isinstance(node, Named) else node.children
    return isinstance(node, Fold | Integral) + max(map(_depth, parts), default=0)
