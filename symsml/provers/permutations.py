"""A permutation passes through a function of each entry, and through a softmax: f(P X Q) = P f(X) Q.

Side condition: a matrix is a permutation if the hypotheses make it square, orthogonal and its own entrywise square.
"""

from functools import cache
from typing import NamedTuple, cast

from symsml.provers.logic import by_normal_form
from symsml.provers.prover import Prover
from symsml.terms import Add, Apply, Compare, Identity, MatMul, Mul, Named, Node, Statement, Term, Transpose
from symsml.terms.build import add, compare, matmul, mul, transpose
from symsml.terms.networks import ACTIVATIONS, OF_VECTORS, Axis, activated

_AXES: tuple[Axis, ...] = ("rows", "columns")


class Permuted(NamedTuple):
    """The product of the three, where the outer ones are lists of permutations."""

    left: tuple[Term, ...]
    core: Term
    right: tuple[Term, ...]


def by_permutations(prover: Prover, statement: Statement) -> bool:
    candidates = [fact.right for fact in prover.hypotheses if isinstance(fact, Compare) and type(fact.left) is Mul]
    matrices = {matrix for matrix in candidates if _is_permutation(matrix, prover.hypotheses)}
    if not matrices:
        return False
    permutations = matrices | set(map(transpose, matrices))

    @cache
    def moved(node: Node) -> Node:
        return _moved_out(node.map(moved), permutations)

    rewritten = cast(Statement, moved(statement))
    return rewritten != statement and by_normal_form(prover, rewritten)


def _is_permutation(matrix: Term, facts: list[Statement]) -> bool:
    if not matrix.shape.is_square or compare(mul(matrix, matrix), "=", matrix) not in facts:
        return False
    return compare(matmul(transpose(matrix), matrix), "=", Identity(matrix.shape.rows)) in facts


def _moved_out(node: Node, permutations: set[Term]) -> Node:
    """The node with its argument's permutations outside it, if it is a function that lets them pass."""
    if isinstance(node, Apply):
        left, core, right = _peeled(node.argument, permutations)
        return matmul(*left, Apply(node.function, core), *right)
    if not (isinstance(node, Named) and len(node.arguments) == 1 and not node.arguments[0].shape.is_scalar):
        return node
    (argument,) = node.arguments
    left, core, right = _peeled(argument, permutations)
    if not (left or right):
        return node
    for name in ACTIVATIONS:
        if node.meaning == activated(name, argument):
            return matmul(*left, activated(name, core), *right)
    for name, axis in ((name, axis) for name in OF_VECTORS for axis in _AXES):
        if node.meaning == OF_VECTORS[name](argument, axis):
            if name == "logsumexp":
                kept = left if axis == "rows" else tuple(map(transpose, reversed(right)))
                return matmul(*kept, OF_VECTORS[name](core, axis))
            return matmul(*left, OF_VECTORS[name](core, axis), *right)
    return node


def _peeled(value: Term, permutations: set[Term]) -> Permuted:
    match value:
        case Named(meaning=inner):
            found = _peeled(inner, permutations)
            return found if found.left or found.right else Permuted((), value, ())
        case Transpose(matrix):
            left, core, right = _peeled(matrix, permutations)
            return Permuted(tuple(map(transpose, right[::-1])), transpose(core), tuple(map(transpose, left[::-1])))
        case MatMul((first, *rest)) if first in permutations:
            left, core, right = _peeled(matmul(*rest), permutations)
            return Permuted((first, *left), core, right)
        case MatMul((*rest, last)) if last in permutations:
            left, core, right = _peeled(matmul(*rest), permutations)
            return Permuted(left, core, (*right, last))
        case MatMul((first, *middle, last)):
            start, end = _peeled(first, permutations), _peeled(last, permutations)
            return Permuted(start.left, matmul(start.core, *start.right, *middle, *end.left, end.core), end.right)
        case Add(parts) | Mul(parts):
            peeled = [Permuted((), p, ()) if p.shape.is_scalar else _peeled(p, permutations) for p in parts]
            sides = {(each.left, each.right) for each in peeled if not each.core.shape.is_scalar}
            if len(sides) == 1:
                ((left, right),) = sides
                return Permuted(left, (add if isinstance(value, Add) else mul)(*[each.core for each in peeled]), right)
    return Permuted((), value, ())
