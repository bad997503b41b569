"""Puts a symbol in the place of each pseudo-inverse, root and exponential, with the equations that it satisfies.

Side conditions: the matrix does not vary with a variable that is bound or differentiated around it, and the matrix
under a root is semidefinite, which is a condition for being defined.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement
from typing import TypeVar, cast

from symsml.errors import Undecided, attempt
from symsml.provers.order import implied
from symsml.provers.prover import Prover
from symsml.terms import (
    ONE,
    Add,
    Apply,
    Binder,
    Compare,
    Derivative,
    Det,
    Entry,
    Fold,
    Identity,
    MatMul,
    MatPow,
    Mul,
    Node,
    Pow,
    Statement,
    Symbol,
    Term,
    Trace,
    Transpose,
)
from symsml.terms import abbreviations as short
from symsml.terms.build import add, compare, inverse, is_equation, matmul, mul, number, split_scalars, sqrt, transpose
from symsml.terms.conditions import is_integer
from symsml.terms.densities.nodes import unnamed
from symsml.terms.operators import At
from symsml.terms.spectra import Spectral

N = TypeVar("N", bound=Node)
_STEPS_PER_QUESTION = 4_000


def shows(prover: Prover, statement: Statement) -> bool:
    """A short attempt at a side condition."""
    if implied(prover, statement):
        return True
    if not is_equation(statement):
        return False
    with prover.algebra.capped(_STEPS_PER_QUESTION, "a side condition"):
        return bool(attempt(_by_equations, prover, statement))


def _by_equations(prover: Prover, statement: Compare) -> bool:
    method = next(method for name, method, _ in prover.table if name == "the normal form")
    return method(prover, statement)


def definite(matrix: Term, strict: bool) -> Statement:
    if matrix.shape.is_scalar:
        return compare(matrix, ">" if strict else "≥", 0)
    return compare(matrix, "≻" if strict else "⪰", short.zeros(matrix.shape))


def product(*factors: Term) -> Term:
    return mul(*factors) if all(factor.shape.is_scalar for factor in factors) else matmul(*factors)


def penrose(matrix: Term, other: Term) -> list[Statement]:
    """The four equations that only the pseudo-inverse satisfies."""
    left, right = product(matrix, other), product(other, matrix)
    return [
        compare(product(matrix, other, matrix), "=", matrix),
        compare(product(other, matrix, other), "=", other),
        compare(transpose(left), "=", left),
        compare(transpose(right), "=", right),
    ]


class Naming:
    """`facts` hold of the new symbols. `meanings` gives what each stands for, with inner functions named already."""

    def __init__(self, prover: Prover) -> None:
        self.prover = prover
        self.facts: list[Statement] = []
        self.meanings: dict[Term, Spectral] = {}

    def named(self, node: N, varying: frozenset[str] = frozenset()) -> N:
        if Spectral not in node.kinds:
            return node
        if (simpler := _whole_spectrum(node) or _trace_of_root(node) or _exponential_slope(node)) is not None:
            return cast(N, self.named(simpler, varying))
        inside = varying | {each.name for each in node.bound} if isinstance(node, Binder) else varying
        inside |= {node.symbol.name} if isinstance(node, Derivative) else set()
        inside |= {each.target.name for each in node.bindings} if isinstance(node, At) else set()
        node = node.map(lambda child: self.named(child, inside))
        if not isinstance(node, Spectral):
            return node
        if node.function == "pinv" and (explicit := self._explicit(node.matrix, varying)) is not None:
            return cast(N, explicit)
        if not varying.isdisjoint(node.free):
            raise Undecided("a spectrum that varies with a bound variable is not supported")
        return cast(N, self._symbol(node) if node.function in ("pinv", "root", "exp") else node)

    def _explicit(self, matrix: Term, varying: frozenset[str]) -> Term | None:
        """Full rank at a point is full rank near it, but says nothing of other values of a bound variable."""
        known = self.meanings.get(matrix)
        if known and known.function == "pinv":
            return known.matrix
        if isinstance(matrix, Transpose):
            return transpose(self.named(Spectral("pinv", matrix.matrix), varying))
        if any(isinstance(part, Symbol) and part.integer and part.name in varying for part in matrix.walk()):
            return None
        if matrix.shape.is_square and implied(self.prover, compare(Det(matrix), "≠", 0)):
            return inverse(matrix)
        flipped = transpose(matrix)
        for gram, is_tall in ((product(flipped, matrix), True), (product(matrix, flipped), False)):
            if implied(self.prover, compare(gram if gram.shape.is_scalar else Det(gram), "≠", 0)):
                scale = mul if gram.shape.is_scalar else matmul
                return scale(inverse(gram), flipped) if is_tall else scale(flipped, inverse(gram))
        if (
            isinstance(matrix, MatMul)
            and len(matrix.factors) == 2
            and transpose(matrix.factors[0]) == matrix.factors[1]
        ):
            half = self.named(Spectral("pinv", matrix.factors[1]), varying)
            return matmul(half, transpose(half))
        return None

    def _same(self, left: Term, right: Term) -> bool:
        return left.shape == right.shape and shows(self.prover, compare(left, "=", right))

    def _symbol(self, node: Spectral) -> Term:
        matrix = node.matrix
        for symbol, known in self.meanings.items():
            if known.function == node.function and self._same(known.matrix, matrix):
                return symbol
        symbol = Symbol(rf"\mathrm{{{node.function}{len(self.meanings)}}}", node.shape, is_random=node.random)
        self.meanings[symbol] = node
        is_symmetric = matrix.shape.is_square and (node.function == "root" or self._same(matrix, transpose(matrix)))
        facts: list[Statement] = [compare(symbol, "=", transpose(symbol))] if is_symmetric else []
        if node.function == "pinv":
            facts += penrose(matrix, symbol)
        elif node.function == "root":
            is_strict = implied(self.prover, definite(matrix, True))
            facts += [compare(product(symbol, symbol), "=", matrix), definite(symbol, is_strict)]
        else:
            facts += [compare(Det(symbol), "=", Apply("exp", Trace(matrix))), compare(Det(symbol), ">", 0)]
            facts += [definite(symbol, True)] if is_symmetric else []
        self.facts += facts
        self.prover = self.prover.assuming(*facts)
        return symbol

    def relations(self, nodes: Sequence[Node]) -> Iterator[Statement]:
        """A root or an exponential commutes with all that its matrix does; and e^A e^B = e^{A+B} if A and B commute."""
        letters = dict.fromkeys(part for node in nodes for part in node.walk() if isinstance(part, Symbol))
        for symbol, known in self.meanings.items():
            for other in letters if known.function != "pinv" else ():
                if other.shape == symbol.shape and other not in self.meanings and self._commute(known.matrix, other):
                    yield compare(product(symbol, other), "=", product(other, symbol))
        for vector, matrix, value in _eigenpairs(self.prover.hypotheses):
            for symbol, known in self.meanings.items():
                if known.function != "pinv" and known.matrix == matrix:
                    scale = Apply("exp", value) if known.function == "exp" else sqrt(Apply("abs", value))
                    yield compare(matmul(symbol, vector), "=", mul(scale, vector))
        powers = {symbol: known.matrix for symbol, known in self.meanings.items() if known.function == "exp"}
        for (first, a), (second, b) in combinations_with_replacement(powers.items(), 2):
            if a.shape == b.shape and self._same(transpose(a), b):
                yield compare(transpose(first), "=", second)
            if a.shape == b.shape and self._commute(a, b):
                yield compare(product(first, second), "=", product(second, first))
                for whole, total in (*powers.items(), (Identity(a.shape.rows), short.zeros(a.shape))):
                    if self._same(add(a, b), total):
                        yield compare(product(first, second), "=", whole)

    def _commute(self, left: Term, right: Term) -> bool:
        return self._same(product(left, right), product(right, left))

    def characterised(self, goal: Statement) -> list[Statement]:
        """What shows an equation for a pseudo-inverse or a root, each of which is unique."""
        for symbol, other in ((goal.left, goal.right), (goal.right, goal.left)) if is_equation(goal) else ():
            known = self.meanings.get(symbol)
            if known and known.function == "pinv":
                return penrose(known.matrix, other)
            if known and known.function == "root":
                return [compare(product(other, other), "=", known.matrix), definite(other, False)]
        return []

    def as_squares(self) -> dict[Symbol, Term]:
        """Each plain matrix that has a root, as the square of that root."""
        roots = ((symbol, known.matrix) for symbol, known in self.meanings.items() if known.function == "root")
        return {m: product(root, root) for root, m in roots if isinstance(m, Symbol) and not m.indices}


def _eigenpairs(hypotheses: Sequence[Statement]) -> Iterator[tuple[Term, Term, Term]]:
    """The v, A and λ of each hypothesis A v = λ v."""
    for each in hypotheses:
        match each:
            case Compare("=", MatMul((matrix, vector)), right) if vector.shape.is_column:
                value, rest = split_scalars(right)
                yield from [(vector, matrix, value)] if rest == vector else []


def _exponential_slope(node: Node) -> Term | None:
    """The derivative of e^{tA} by t."""
    match node:
        case Derivative(Spectral("exp", Mul(factors)) as power, Symbol() as time) if time.shape.is_scalar:
            rest = [factor for factor in factors if time.name not in factor.free]
            if len(rest) == len(factors) - 1 and time in factors:
                return matmul(mul(*rest), power)
    return None


def _trace_of_root(node: Node) -> Term | None:
    """That of the root of AᵀA is the sum of the singular values of A."""
    match node:
        case Trace(Spectral("root", MatMul((left, right)))) if left == transpose(right):
            return Spectral("nuclear", left if isinstance(right, Transpose) else right)
    return None


def _whole_spectrum(node: Node) -> Term | None:
    """A sum or a product over all the eigenvalues or singular values, in terms of the matrix."""
    if not isinstance(node, Fold) or node.lower != ONE:
        return None
    entries = [part for part in node.body.walk() if isinstance(part, Entry) and isinstance(part.array, Spectral)]
    if len(entries) != 1 or entries[0].row != node.index or node.index.name in entries[0].array.free:
        return None
    value, spectrum = entries[0], cast(Spectral, entries[0].array)
    matrix = spectrum.matrix
    if spectrum.function == "singular values":
        # Any values beyond these limits are zero.
        limits = [
            *matrix.shape,
            Spectral("rank", matrix),
            *[unnamed(short.minimum(*s)) for s in (matrix.shape, matrix.shape[::-1])],
        ]
        if node.operation == "sum" and unnamed(node.upper) in limits:
            sums = {value: Spectral("nuclear", matrix), Pow(value, number(2)): Trace(matmul(transpose(matrix), matrix))}
            return sums.get(node.body)
        is_whole = node.operation == "product" and node.body == value and matrix.shape == (node.upper, node.upper)
        return Apply("abs", Det(matrix)) if is_whole else None
    if spectrum.function != "eigenvalues" or node.upper != matrix.shape.rows:
        return None
    whole = _of_matrix(node.body, value, matrix)
    if whole is not None and node.operation in ("sum", "product"):
        return Trace(whole) if node.operation == "sum" else Det(whole)
    if node.operation == "sum" and isinstance(node.body, Apply) and node.body.function == "log":
        inner = _of_matrix(node.body.argument, value, matrix)
        return inner and Apply("log", Det(inner))
    return None


def _of_matrix(body: Term, value: Entry, matrix: Term) -> Term | None:
    """A rational function of an eigenvalue, applied to the matrix."""
    if body == value:
        return matrix
    if body.free.isdisjoint(value.row.free):
        return mul(body, Identity(matrix.shape.rows))
    if isinstance(body, Pow) and is_integer(body.exponent) and body.exponent.free.isdisjoint(value.row.free):
        base = _of_matrix(body.base, value, matrix)
        return base and MatPow(base, body.exponent)
    if isinstance(body, Add | Mul):
        parts = [part for child in body.fields[0] if (part := _of_matrix(child, value, matrix)) is not None]
        if len(parts) == len(body.fields[0]):
            return add(*parts) if isinstance(body, Add) else matmul(*parts)
    return None
