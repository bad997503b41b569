"""What semidefiniteness says of entries, traces and determinants.

For A, B ⪰ 0: det grows with the matrix, det A ≤ ΠAᵢᵢ and tr(AB) ≤ tr A tr B. For A, B ≻ 0 of size n:
log det A − log det B ≤ tr(B⁻¹A) − n, det A ≤ (tr A / n)ⁿ and tr A tr A⁻¹ ≥ n².
A quadratic form may be written as a double sum, or in entries.
"""

from collections.abc import Iterator
from itertools import combinations_with_replacement, permutations

from symsml.algebra.entries import entry, places
from symsml.algebra.indicators import delta
from symsml.algebra.poly import NEGATIVE, NONNEGATIVE, POSITIVE, Poly, from_monomial
from symsml.algebra.rebuild import in_range
from symsml.algebra.signs import Fact
from symsml.algebra.sums import SUM, sum_over
from symsml.provers.order.inner_products import gram
from symsml.provers.order.measures import outer_atoms
from symsml.provers.order.parts import chain
from symsml.provers.order.semidefinite import excess, semidefinite_matrices
from symsml.provers.order.smt import Clause
from symsml.provers.order.structure import Structure
from symsml.terms import ONE, Add, Det, Entry, Fold, Identity, Symbol, Term, Trace
from symsml.terms.build import add, divide, fresh_index, inverse, matmul, meaning, mul, power, subtract
from symsml.terms.functions import log


def spectral_bounds(structure: Structure, parts: list[Term]) -> Iterator[Clause]:
    yield from ((Fact(structure.algebra.scalar(slack), NONNEGATIVE),) for slack in _slacks(structure, parts))


def _slacks(structure: Structure, parts: list[Term]) -> Iterator[Term]:
    def arguments(kind: type[Det] | type[Trace]) -> list[Term]:
        found = dict.fromkeys(part.matrix for part in parts if isinstance(part, kind))
        return [matrix for matrix in found if not matrix.shape.is_scalar and structure.is_definite(matrix, False)]

    matrices, traced = arguments(Det), arguments(Trace)
    identities = [Identity(size) for size in dict.fromkeys(matrix.shape.rows for matrix in matrices)]
    for a, b in permutations([*matrices, *identities], 2):
        if excess(structure, a, b) is not None:
            yield subtract(Det(a), Det(b))
        if a.shape == b.shape and structure.is_definite(a, True) and structure.is_definite(b, True):
            yield subtract(subtract(Trace(matmul(inverse(b), a)), a.shape.rows), log(divide(Det(a), Det(b))))
    for whole in matrices:
        yield from _of_a_mixture(structure, whole)
        if whole in traced and structure.is_definite(whole, True):
            yield subtract(mul(whole.shape.rows, log(divide(Trace(whole), whole.shape.rows))), log(Det(whole)))
    for a in matrices if any(isinstance(part, Fold) for part in parts) else ():
        i = fresh_index(a)
        yield subtract(Fold("product", i, ONE, a.shape.rows, Entry(a, i, i)), Det(a))
    for a, b in combinations_with_replacement(traced, 2):
        if a.shape == b.shape:
            yield subtract(mul(Trace(a), Trace(b)), Trace(matmul(a, b)))
        if a == inverse(b) or b == inverse(a):
            yield subtract(mul(Trace(a), Trace(b)), power(a.shape.rows, 2))


def _of_a_mixture(structure: Structure, whole: Term) -> Iterator[Term]:
    """det is superadditive, and log det is concave."""
    summands, size = _weighted_summands(whole), whole.shape.rows
    if len(summands) < 2 or any(
        structure.sign(c) & NEGATIVE or not structure.is_definite(a, False) for c, a in summands
    ):
        return
    yield subtract(Det(whole), add(*[Det(mul(c, a)) for c, a in summands]))
    mass = add(*[c for c, _ in summands])
    if structure.sign(mass) == POSITIVE and all(structure.is_definite(a, True) for _, a in summands):
        mean = divide(add(*[mul(c, log(Det(a))) for c, a in summands]), mass)
        yield subtract(log(Det(whole)), add(mean, mul(size, log(mass))))


def _weighted_summands(matrix: Term) -> list[tuple[Term, Term]]:
    scalars, arrays = chain(matrix)
    if len(arrays) == 1 and isinstance(inner := meaning(arrays[0]), Add):
        return [(mul(*scalars, c), a) for term in inner.terms for c, a in _weighted_summands(term)]
    return [(mul(*scalars), matmul(*arrays))]


def diagonal_bounds(structure: Structure, parts: list[Term]) -> Iterator[Clause]:
    """The diagonal of a semidefinite matrix is not negative, and Aᵢᵢ (A⁻¹)ᵢᵢ ≥ 1 for a definite one."""
    cells = [part for part in parts if isinstance(part, Entry) and part.row == part.column]
    for kernel, strict in semidefinite_matrices(structure, parts).items() if cells else ():
        for i in dict.fromkeys(cell.row for cell in cells if cell.array.shape == kernel.shape):
            own = structure.algebra.scalar(Entry(kernel, i, i))
            yield (Fact(own, POSITIVE if strict else NONNEGATIVE),)
            if strict and inverse(kernel) in parts:
                yield (Fact(own * structure.algebra.scalar(Entry(inverse(kernel), i, i)) - 1, NONNEGATIVE),)


def kernel_forms(structure: Structure, parts: list[Term], goal: Poly) -> Iterator[Clause]:
    """Cauchy-Schwarz under a semidefinite symbol, for unit vectors and for the weights of double sums."""
    for kernel in parts:
        if isinstance(kernel, Symbol) and kernel.name in goal.names and kernel.shape.is_square:
            plain = not (kernel.indices or kernel.shape.is_scalar)
            yield from _forms(structure, kernel, goal) if plain and structure.is_definite(kernel, False) else ()


def _forms(structure: Structure, kernel: Symbol, goal: Poly) -> Iterator[Clause]:
    ring = structure.algebra
    sort = ring.sort(ring.one, ring.scalar(kernel.shape.rows))
    i, j = ring.index(sort), ring.index(sort)
    vectors = [delta(ring.value(i) - place) for place in places(goal) if not place.random and in_range(place, sort)]
    for atom in outer_atoms(goal):
        if atom.kind is SUM and [index.sort for index in atom.head.private] == [sort, sort]:
            (body,), private = atom.open()
            for own, other in permutations(private):
                factors = [(a, e) for a, e in next(iter(body.terms)) if own in a.indices and other not in a.indices]
                vectors.append(from_monomial(ring, factors).rename({own: i}))
    cell = entry(ring, kernel, (), ring.value(i), ring.value(j))
    yield from gram(list(dict.fromkeys(vectors)), lambda u, v: sum_over(u * cell * v.rename({i: j}), (i, j)), False)
