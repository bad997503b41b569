"""Inequalities among the spectra of some matrices, of their parts, and of the products in which they stand.

A fact about eigenvalues is given only for a matrix that is shown to be symmetric. Singular value number k is 0 for
every k beyond the size. A choice such as (c < 0 or …) stands for an implication.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations

from symsml.provers.optimisation.geometry import operands
from symsml.provers.optimisation.lemmas import square
from symsml.provers.order import implied
from symsml.provers.spectra.functions import Naming, definite, product, shows
from symsml.terms import (
    MINUS_ONE,
    ONE,
    Add,
    Apply,
    Det,
    Entry,
    Identity,
    MatMul,
    MatPow,
    Mul,
    Node,
    Number,
    Or,
    Statement,
    Term,
    Trace,
    Transpose,
)
from symsml.terms.build import (
    Operand,
    add,
    compare,
    matmul,
    mul,
    negate,
    power,
    split_scalars,
    sqrt,
    subtract,
    transpose,
)
from symsml.terms.spectra import Spectral, largest_row_sum

Facts = Iterator[Statement]
_MOST_MATRICES = 14


def top(matrix: Term) -> Term:
    return Spectral("λmax", matrix)


def bottom(matrix: Term) -> Term:
    return Spectral("λmin", matrix)


def norm(matrix: Term) -> Term:
    return Spectral("σmax", matrix)


def least(matrix: Term) -> Term:
    return Spectral("σmin", matrix)


def nuclear(matrix: Term) -> Term:
    return Spectral("nuclear", matrix)


def rank(matrix: Term) -> Term:
    return Spectral("rank", matrix)


def _singular(matrix: Term, place: Term) -> Term:
    return Entry(Spectral("singular values", matrix), place)


def _eigen(matrix: Term, place: Term) -> Term:
    return Entry(Spectral("eigenvalues", matrix), place)


def _ascending(*values: Operand) -> Facts:
    return (compare(values[k], "≤", values[k + 1]) for k in range(len(values) - 1))


def _triangle(*sides: Term) -> Facts:
    return (compare(mul(2, side), "≤", add(*sides)) for side in sides)


def _unless(excuse: Statement, *facts: Statement) -> Facts:
    return (Or((excuse, fact)) for fact in facts)


def _is_wide(matrix: Term) -> Statement:
    return compare(matrix.shape.rows, "<", matrix.shape.columns)


def _splits(factors: Sequence[Term]) -> list[tuple[Term, Term]]:
    return [(matmul(*factors[:k]), matmul(*factors[k:])) for k in range(1, len(factors))]


class Bounds:
    """`parts` are those of the claim and the hypotheses. Only the kinds of fact that they can need are given.

    `plain` puts symbols for the spectra in a statement.
    """

    def __init__(self, naming: Naming, parts: Sequence[Node], plain: Callable[[Statement], Statement]) -> None:
        self.plain = plain
        self.naming, self.prover, self.parts = naming, naming.prover, parts
        spectra = [part for part in parts if isinstance(part, Spectral)]
        kinds = {part.function for part in spectra}
        self.with_norms, self.with_nuclear = kinds != {"rank"}, "nuclear" in kinds
        self.with_ranks = "rank" in kinds or self.with_nuclear
        self.with_least = "σmin" in kinds or any(MatPow in part.kinds for part in parts)
        entries = [part for part in parts if isinstance(part, Entry) and isinstance(part.array, Spectral)]
        self.places = {
            kind: list(dict.fromkeys(e.row for e in entries if getattr(e.array, "function", "") == kind))
            for kind in ("singular values", "eigenvalues")
        }
        self.matrices = list(dict.fromkeys(part.matrix for part in spectra))
        self.is_symmetric = cache(self._is_symmetric)

    def _is_symmetric(self, matrix: Term) -> bool:
        return matrix.shape.is_square and shows(self.prover, self.plain(compare(matrix, "=", transpose(matrix))))

    def _is_definite(self, matrix: Term, strict: bool = False) -> bool:
        return matrix.shape.is_square and implied(self.prover, definite(matrix, strict))

    def facts(self) -> Facts:
        if self.with_norms:
            for part in self.parts:
                yield from self._noted(self._in_use(part))
        for place, matrix in enumerate(self.matrices):  # The list grows as facts mention further matrices.
            if place < _MOST_MATRICES:
                self.prover.algebra.budget.spend(200)
                yield from self._noted(self._about(matrix))

    def _noted(self, facts: Facts) -> Facts:
        for fact in facts:
            found = dict.fromkeys(part.matrix for part in fact.walk() if isinstance(part, Spectral))
            self.matrices += [matrix for matrix in found if matrix not in self.matrices]
            yield fact

    def _about(self, matrix: Term) -> Facts:
        if self.with_ranks:
            yield from self._ranks(matrix)
        if self.with_norms:
            yield from self._norms(matrix)
            yield from self._norms_of_parts(matrix)
            yield from self._numbered(matrix)
            if self.is_symmetric(matrix):
                yield from self._eigenvalues(matrix)
        if self.with_nuclear:
            yield from self._nuclear(matrix)

    def _in_use(self, part: Node) -> Facts:
        """Bounds on a product that holds a matrix."""
        pair = operands(part)
        if pair and pair[0] == pair[1]:
            body = split_scalars(pair[0])[1]
            for left, right in _splits(body.factors) if isinstance(body, MatMul) else ():
                for matrix, rest in ((left, right), (transpose(right), left))[: 1 if body.shape.is_column else 2]:
                    yield compare(square(body), "≤", mul(power(norm(matrix), 2), square(rest)))
                    yield compare(sqrt(square(body)), "≤", mul(norm(matrix), sqrt(square(rest))))
                    if self.with_least:
                        below = compare(sqrt(square(body)), "≥", mul(least(matrix), sqrt(square(rest))))
                        squared = compare(square(body), "≥", mul(power(least(matrix), 2), square(rest)))
                        yield from _unless(_is_wide(matrix), below, squared)
                    gram = matmul(transpose(matrix), matrix)
                    if gram in self.matrices:
                        yield compare(square(body), "≥", mul(bottom(gram), square(rest)))
        elif isinstance(part, MatMul) and part.shape.is_scalar and part.factors[2:]:
            u, matrix, v = transpose(part.factors[0]), matmul(*part.factors[1:-1]), part.factors[-1]
            if u == v and self.is_symmetric(matrix):
                yield from _ascending(mul(bottom(matrix), square(v)), part, mul(top(matrix), square(v)))
            else:
                reach = mul(norm(matrix), sqrt(square(u)), sqrt(square(v)))
                yield from _ascending(negate(reach), part, reach)
        elif isinstance(part, Trace) and isinstance(part.matrix, MatMul):
            yield from self._traces(part, part.matrix.factors)
        elif isinstance(part, Entry) and part.array in self.matrices:
            yield from _ascending(negate(norm(part.array)), part, norm(part.array))
            if part.row == part.column and self.is_symmetric(part.array):
                yield from _ascending(bottom(part.array), part, top(part.array))

    def _traces(self, trace: Trace, factors: tuple[Term, ...]) -> Facts:
        for place, matrix in enumerate(factors):
            rest = matmul(*factors[place + 1 :], *factors[:place])
            if self.is_symmetric(matrix) and self._is_definite(rest):
                yield from _ascending(mul(bottom(matrix), Trace(rest)), trace, mul(top(matrix), Trace(rest)))
            if self.with_nuclear:
                reach = mul(norm(matrix), nuclear(rest))
                yield from _ascending(negate(reach), trace, reach)

    def _norms(self, matrix: Term) -> Facts:
        yield from _ascending(0, least(matrix), norm(matrix))
        if any(isinstance(part, Trace) for part in self.parts) or self.with_nuclear or ONE in matrix.shape:
            entries, largest = square(matrix), power(norm(matrix), 2)
            yield compare(largest, "≤", entries)
            for count in (*matrix.shape, *([rank(matrix)] if self.with_ranks else [])):
                yield compare(entries, "≤", mul(count, largest))
        yield from self._line_sums(matrix)
        if isinstance(matrix, Identity) or self._is_isometry(matrix) or self._is_isometry(transpose(matrix)):
            yield from (compare(norm(matrix), "=", 1), compare(least(matrix), "=", 1))
        elif self.with_least and matrix.shape.is_square and implied(self.prover, compare(Det(matrix), "≠", 0)):
            yield compare(least(matrix), ">", 0)
        elif self._is_idempotent(matrix) and self.is_symmetric(matrix):
            yield from _ascending(0, bottom(matrix), top(matrix), 1)

    def _line_sums(self, matrix: Term) -> Facts:
        """The spectral norm against the largest sum of a row and of a column."""
        sums = [largest_row_sum(each) for each in (matrix, transpose(matrix))]
        if any(each in self.parts for each in sums):
            yield compare(power(norm(matrix), 2), "≤", mul(*sums))
            for total, (rows, columns) in zip(sums, (matrix.shape, matrix.shape.transposed), strict=True):
                yield from _ascending(0, total, mul(sqrt(columns), norm(matrix)))
                yield compare(norm(matrix), "≤", mul(sqrt(rows), total))

    def _is_isometry(self, matrix: Term) -> bool:
        if isinstance(matrix, Add | Mul) or ONE in matrix.shape:
            return False
        return shows(self.prover, compare(matmul(transpose(matrix), matrix), "=", Identity(matrix.shape.columns)))

    def _is_idempotent(self, matrix: Term) -> bool:
        return matrix.shape.is_square and shows(self.prover, compare(product(matrix, matrix), "=", matrix))

    def _norms_of_parts(self, matrix: Term) -> Facts:
        scale, rest = split_scalars(matrix)
        if isinstance(matrix, Transpose) or rest != matrix:
            inner = matrix.matrix if isinstance(matrix, Transpose) else rest
            yield from (compare(f(matrix), "=", mul(Apply("abs", scale), f(inner))) for f in (norm, least))
        elif isinstance(matrix, Add):
            a, b = matrix.terms[0], add(*matrix.terms[1:])
            yield from _triangle(norm(matrix), norm(a), norm(b))
            for x, y, z in ((matrix, a, b), (matrix, b, a), (a, b, matrix)) if self.with_least else ():
                yield from _ascending(negate(norm(z)), subtract(least(x), least(y)), norm(z))
        elif isinstance(matrix, MatMul):
            for a, b in _splits(matrix.factors):
                yield compare(norm(matrix), "=" if a == transpose(b) else "≤", mul(norm(a), norm(b)))
                yield from _unless(_is_wide(a), compare(norm(matrix), "≥", mul(least(a), norm(b))))
                yield from _unless(_is_wide(transpose(b)), compare(norm(matrix), "≥", mul(norm(a), least(b))))
                if a == transpose(b):
                    yield from _unless(_is_wide(b), compare(least(matrix), "=", power(least(b), 2)))
                elif self.with_least and a.shape.is_square and b.shape.is_square:
                    yield compare(least(matrix), "≥", mul(least(a), least(b)))
        elif isinstance(matrix, MatPow) and matrix.exponent == MINUS_ONE:
            yield compare(mul(norm(matrix), least(matrix.matrix)), "=", 1)
            yield compare(mul(least(matrix), norm(matrix.matrix)), "=", 1)
        elif isinstance(matrix, MatPow) and implied(self.prover, compare(matrix.exponent, "≥", 0)):
            bound = power(norm(matrix.matrix), matrix.exponent)
            yield compare(norm(matrix), "=" if self.is_symmetric(matrix.matrix) else "≤", bound)

    def _eigenvalues(self, matrix: Term) -> Facts:
        high, low, size = top(matrix), bottom(matrix), matrix.shape.rows
        yield from _ascending(negate(norm(matrix)), low, high, norm(matrix))
        yield Or((compare(norm(matrix), "=", high), compare(norm(matrix), "=", negate(low))))
        yield from _unless(compare(low, "<", 0), compare(least(matrix), "=", low))
        if any(isinstance(part, Trace) for part in self.parts):
            others = subtract(size, 1)
            yield from _ascending(add(high, mul(others, low)), Trace(matrix), add(low, mul(others, high)))
        if isinstance(matrix, Identity):
            yield compare(low, "=", 1)
        elif self._is_definite(matrix):
            yield compare(low, ">" if self._is_definite(matrix, True) else "≥", 0)
            if Det(matrix) in self.parts:
                yield from _ascending(power(low, size), Det(matrix), power(high, size))
        scale, rest = split_scalars(matrix)
        known = self.naming.meanings.get(matrix)
        if rest != matrix and self.is_symmetric(rest):
            for excuse, first, second in (("<", top, bottom), (">", bottom, top)):
                facts = compare(high, "=", mul(scale, first(rest))), compare(low, "=", mul(scale, second(rest)))
                yield from _unless(compare(scale, excuse, 0), *facts)  # type: ignore[arg-type]
        elif isinstance(matrix, Add) and self.is_symmetric(matrix.terms[0]):
            a, b = matrix.terms[0], add(*matrix.terms[1:])
            for x, y in ((a, b), (b, a)):
                yield from _ascending(add(bottom(a), bottom(b)), low, add(bottom(x), top(y)), high, add(top(a), top(b)))
        elif known and known.function == "root":
            yield from (compare(power(f(matrix), 2), "=", f(known.matrix)) for f in (top, bottom))
        elif known and known.function == "exp" and self.is_symmetric(known.matrix):
            yield from (compare(f(matrix), "=", Apply("exp", f(known.matrix))) for f in (top, bottom))
        elif isinstance(matrix, MatPow) and isinstance(matrix.exponent, Number) and matrix.exponent.value > 0:
            base = bottom(matrix.matrix)
            yield from [compare(low, "=", power(base, matrix.exponent))] if self._is_definite(matrix.matrix) else []

    def _numbered(self, matrix: Term) -> Facts:
        scale, rest = split_scalars(matrix)
        parts = (matrix.terms[0], add(*matrix.terms[1:])) if isinstance(matrix, Add) else None
        for k in self.places["singular values"]:
            value = _singular(matrix, k)
            yield from _ascending(0, value, norm(matrix))
            yield from _unless(compare(k, ">", 1), compare(value, "=", norm(matrix)))
            if any(isinstance(part, Trace) for part in self.parts):
                yield compare(mul(k, power(value, 2)), "≤", square(matrix))
            if self.with_ranks:
                yield from _unless(compare(k, "≤", rank(matrix)), compare(value, "=", 0))
                yield from _unless(compare(k, ">", rank(matrix)), compare(value, ">", 0))
            if rest != matrix or isinstance(matrix, Transpose):
                inner = matrix.matrix if isinstance(matrix, Transpose) else rest
                yield compare(value, "=", mul(Apply("abs", scale), _singular(inner, k)))
            for x, y, z in ((matrix, *parts), (matrix, *parts[::-1]), (*parts, matrix)) if parts else ():
                yield from _ascending(negate(norm(z)), subtract(_singular(x, k), _singular(y, k)), norm(z))
            for a, b in _splits(matrix.factors) if isinstance(matrix, MatMul) else ():
                yield from (compare(value, "≤", mul(norm(x), _singular(y, k))) for x, y in ((a, b), (b, a)))
        for k in self.places["eigenvalues"] if self.is_symmetric(matrix) else ():
            # Where k is beyond the size, the largest eigenvalue can stand in: all these facts then hold too.
            value, size = _eigen(matrix, k), matrix.shape.rows
            yield from _ascending(bottom(matrix), value, top(matrix))
            yield from _unless(compare(k, "≠", 1), compare(value, "=", top(matrix)))
            yield from _unless(compare(k, "≠", size), compare(value, "=", bottom(matrix)))
            for x, y in (parts, parts[::-1]) if parts and self.is_symmetric(parts[0]) else ():
                yield from _ascending(add(_eigen(x, k), bottom(y)), value, add(_eigen(x, k), top(y)))
        for j, k in combinations(self.places["singular values"], 2):
            for first, second in ((j, k), (k, j)):
                yield from _unless(
                    compare(first, ">", second), compare(_singular(matrix, first), "≥", _singular(matrix, second))
                )

    def _ranks(self, matrix: Term) -> Facts:
        value, (rows, columns) = rank(matrix), matrix.shape
        yield from (*_ascending(0, value, rows), compare(value, "≤", columns))
        scale, rest = split_scalars(matrix)
        known = self.naming.meanings.get(matrix)
        if matrix.shape.is_square and implied(self.prover, compare(Det(matrix), "≠", 0)):
            yield compare(value, "=", rows)
        elif self._is_idempotent(matrix):
            yield compare(value, "=", Trace(matrix))
        for gram in (
            () if ONE in matrix.shape else (matmul(transpose(matrix), matrix), matmul(matrix, transpose(matrix)))
        ):
            if self._is_definite(gram, True) or (
                not isinstance(matrix, Add) and shows(self.prover, compare(gram, "=", Identity(gram.shape.rows)))
            ):
                yield compare(value, "=", gram.shape.rows)
        if isinstance(matrix, Transpose):
            yield compare(value, "=", rank(matrix.matrix))
        elif known and known.function != "exp":
            yield compare(value, "=", rank(known.matrix))
        elif rest != matrix:
            yield from _unless(compare(scale, "=", 0), compare(value, "=", rank(rest)))
            yield compare(value, "≤", rank(rest))
        elif isinstance(matrix, Add):
            yield from _triangle(value, rank(matrix.terms[0]), rank(add(*matrix.terms[1:])))
        elif isinstance(matrix, MatMul):
            for a, b in _splits(matrix.factors):
                yield from (compare(value, "=" if a == transpose(b) else "≤", rank(each)) for each in (a, b))
                yield compare(add(value, a.shape.columns), "≥", add(rank(a), rank(b)))

    def _nuclear(self, matrix: Term) -> Facts:
        value, entries = nuclear(matrix), square(matrix)
        yield from _ascending(norm(matrix), value, mul(rank(matrix), norm(matrix)))
        yield from _ascending(entries, power(value, 2), mul(rank(matrix), entries))
        if matrix.shape.is_square:
            yield compare(Trace(matrix), "=" if self._is_definite(matrix) else "≤", value)
        scale, rest = split_scalars(matrix)
        if isinstance(matrix, Transpose) or rest != matrix:
            yield compare(
                value, "=", mul(Apply("abs", scale), nuclear(matrix.matrix if isinstance(matrix, Transpose) else rest))
            )
        elif isinstance(matrix, Add):
            yield from _triangle(value, nuclear(matrix.terms[0]), nuclear(add(*matrix.terms[1:])))
        elif isinstance(matrix, MatMul):
            for a, b in _splits(matrix.factors):
                yield from (compare(value, "≤", mul(norm(x), nuclear(y))) for x, y in ((a, b), (b, a)))
                yield compare(value, "≤", mul(sqrt(square(a)), sqrt(square(b))))
