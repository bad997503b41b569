"""Puts decompositions such as X = U S Vᵀ to work: orthonormal factors cancel, and leave diagonal matrices to invert.

Side conditions: QᵀQ = I is a hypothesis for each factor Q that cancels. Q Qᵀ cancels, and an inverse or a determinant
is taken in the basis Q, only if Q is square too.
"""

from typing import TypeVar, cast

from symsml.provers.prover import Prover
from symsml.terms import (
    MINUS_ONE,
    ONE,
    Add,
    Binder,
    Compare,
    Derivative,
    Det,
    Entry,
    Fold,
    Identity,
    MatMul,
    MatPow,
    Node,
    Statement,
    Term,
    Trace,
    Transpose,
)
from symsml.terms import abbreviations as short
from symsml.terms.build import add, fresh_index, matmul, mul, power, split_scalars, transpose
from symsml.terms.densities.nodes import unnamed

N = TypeVar("N", bound=Node)
Words = list[tuple[Term, tuple[Term, ...]]]  # a sum of multiples of products
NAME = "a decomposition"


def by_decomposition(prover: Prover, statement: Statement) -> bool:
    if statement.kinds.isdisjoint((MatPow, Det)) or Derivative in statement.kinds:
        return False
    pairs = {
        each.left.factors
        for each in prover.hypotheses
        if isinstance(each, Compare) and each.relation == "=" and isinstance(each.right, Identity)
        if isinstance(each.left, MatMul) and len(each.left.factors) == 2
    }
    frames = sorted((b for a, b in pairs if a == transpose(b)), key=repr)
    if not any(frame.shape.is_square for frame in frames):
        return False
    rewriter = _Rewriter(prover, frames)
    simpler = rewriter.simplified(unnamed(statement))
    if not rewriter.has_helped:
        return False
    inner = prover.under(prover.hypotheses, without=NAME)
    inner.assume_defined(simpler)  # A diagonal matrix is invertible just if no entry of its diagonal is zero.
    return inner.proves(simpler)


class _Rewriter:
    def __init__(self, prover: Prover, frames: list[Term]) -> None:
        self.algebra, self.has_helped = prover.algebra, False
        self.squares = [frame for frame in frames if frame.shape.is_square]
        self.squares += [transpose(frame) for frame in self.squares]
        self.cancelling = {(transpose(frame), frame) for frame in (*frames, *self.squares)}

    def simplified(self, node: N) -> N:
        if node.kinds.isdisjoint((MatMul, MatPow, Det)) or isinstance(node, Binder):
            return node
        node = node.map(self.simplified)
        if isinstance(node, Det) or (isinstance(node, MatPow) and node.exponent == MINUS_ONE):
            return cast(N, self._diagonalised(node) or node)
        if isinstance(node, Trace):
            return cast(
                N, add(*[mul(c, Trace(_joined(self._cycled(w), node.matrix))) for c, w in self._words(node.matrix)])
            )
        return cast(N, self._summed(node)) if isinstance(node, MatMul) and not node.shape.is_scalar else node

    def _summed(self, matrix: Term) -> Term:
        return add(*[mul(scale, _joined(word, matrix)) for scale, word in self._words(matrix)])

    def _cycled(self, word: tuple[Term, ...]) -> tuple[Term, ...]:
        while word[2:] and (word[-1], word[0]) in self.cancelling:
            word = word[1:-1]
        return word

    def _diagonalised(self, node: Det | MatPow) -> Term | None:
        for frame in (each for each in self.squares if each.shape == node.matrix.shape):
            core = self._summed(matmul(transpose(frame), node.matrix, frame))
            if not any(self.algebra.gaps(core, short.diag(short.diag(core)))):
                self.has_helped = True
                if isinstance(node, Det):
                    index = fresh_index(core)
                    return Fold("product", index, ONE, core.shape.rows, Entry(core, index, index))
                return matmul(frame, unnamed(short.diag(power(short.diag(core), -1))), transpose(frame))
        return None

    def _words(self, matrix: Term) -> Words:
        scale, rest = split_scalars(matrix)
        match rest:
            case Identity():
                found: Words = [(ONE, ())]
            case Add(terms) if not rest.shape.is_scalar:
                found = [word for part in terms for word in self._words(part)]
            case Transpose(inner):
                found = [(c, tuple(map(transpose, word[::-1]))) for c, word in self._words(inner)]
            case MatMul(factors) if not rest.shape.is_scalar:
                found = [(ONE, ())]
                for factor in factors:
                    found = [(mul(a, b), self._glued(u, v)) for a, u in found for b, v in self._words(factor)]
                    self.algebra.budget.spend(10 * len(found))
            case _:
                found = [(ONE, (rest,))]
        return [(mul(scale, c), word) for c, word in found]

    def _glued(self, left: tuple[Term, ...], right: tuple[Term, ...]) -> tuple[Term, ...]:
        while left and right and (left[-1], right[0]) in self.cancelling:
            left, right = left[:-1], right[1:]
        return left + right


def _joined(word: tuple[Term, ...], like: Term) -> Term:
    return matmul(*word) if word else Identity(like.shape.rows)
