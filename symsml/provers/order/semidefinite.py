"""The semidefinite matrices that a problem is about, for the theorems that need one.

They are the stated ones, the parts that are so by their structure, and what follows from those by Schur complements
and because inversion reverses order. Each is defined wherever the problem is.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import permutations

from symsml.errors import attempt
from symsml.provers.order.parts import chain, gap_of, inverted
from symsml.provers.order.structure import Structure
from symsml.provers.prover import Prover
from symsml.terms import ONE, Add, Blocks, Compare, Expectation, Identity, Node, Symbol, Term, Transpose
from symsml.terms.abbreviations import variance
from symsml.terms.build import add, conjuncts, inverse, is_equation, matmul, meaning, mul, subtract, transpose

_STEPS_PER_EQUATION = 4_000


def semidefinite_matrices(structure: Structure, parts: list[Term]) -> dict[Term, bool]:
    """Each matrix, and whether it is strictly definite."""
    hypotheses = [part for hypothesis in structure.prover.hypotheses for part in conjuncts(hypothesis)]
    stated = [gap_of(h) for h in hypotheses if isinstance(h, Compare) and h.relation in "≻⪰"]
    squares = [meaning(t) for t in (*stated, *parts) if t.shape.is_square and not t.shape.is_scalar]
    found = {t: structure.is_definite(t, True) for t in dict.fromkeys(squares) if structure.is_definite(t, False)}
    for matrix, strict in list(found.items()):
        found |= dict.fromkeys(_within_blocks(structure, matrix, strict), strict)
    for part in parts:
        if isinstance(part, Expectation) and part.shape.is_column and not part.shape.is_scalar:
            found.setdefault(variance(part.body, part.given), False)
    found = dict.fromkeys(_projections(structure, parts), False) | found
    inverses = [inner for part in parts if (inner := inverted(part)) is not None]
    for matrix in inverses:
        found |= {inverse(matrix): True} if matrix in found else {}
        found = dict.fromkeys(_complements(structure, matrix), False) | found
    for large, small in permutations(inverses, 2):
        if small in found and (strict_gap := excess(structure, large, small)) is not None:
            found[subtract(inverse(small), inverse(large))] = strict_gap
    return found


def _projections(structure: Structure, parts: list[Term]) -> Iterator[Term]:
    """I − QQᵀ, where the hypotheses make it equal to its square."""
    algebra = structure.algebra
    tied = {name for equation in algebra.equations for name in equation.names}
    stated = {name for item in algebra.assumptions if is_equation(item.statement) for name in item.statement.free}
    for part in parts:
        if isinstance(part, Symbol) and part.name in tied & stated and ONE not in part.shape:
            for q in (part, transpose(part)):
                outer = matmul(q, transpose(q))
                if are_provably_equal(structure.prover, outer, matmul(outer, outer)):
                    yield subtract(Identity(q.shape.rows), outer)


def are_provably_equal(prover: Prover, left: Term, right: Term) -> bool:
    with prover.algebra.capped(_STEPS_PER_EQUATION, "comparing two matrices"):
        return bool(attempt(lambda: all(map(prover.zero.vanishes, prover.algebra.entries(subtract(left, right))))))


def excess(structure: Structure, large: Term, small: Term) -> bool | None:
    """True if `large` ≻ `small`, False if only ⪰ is known, and None if neither is."""
    if large.shape != small.shape:
        return None
    gaps = [subtract(large, small)]
    more, fewer = Counter(_summands(large)), Counter(_summands(small))
    if fewer < more:
        gaps.append(add(*(more - fewer).elements()))
    return next((strict for strict in (True, False) if any(structure.is_definite(gap, strict) for gap in gaps)), None)


def _summands(term: Term) -> tuple[Term, ...]:
    inner = meaning(term)
    return inner.terms if isinstance(inner, Add) else (inner,)


def schur_complements(structure: Structure, matrix: Term) -> Iterator[Term]:
    """For symmetric two-by-two blocks: the complement of each corner that is strictly definite."""
    match matrix:
        case Blocks(((a, b), (c, d))) if a.shape.is_square and structure.are_equal(b, transpose(c)):
            for corner, other, link in ((a, d, b), (d, a, c)):
                if structure.is_definite(corner, True):
                    yield subtract(other, matmul(transpose(link), inverse(corner), link))


def _within_blocks(structure: Structure, matrix: Term, strict: bool) -> Iterator[Term]:
    """The diagonal blocks and their complements, which are as definite as the whole."""
    if isinstance(matrix, Blocks) and len(matrix.rows) == len(matrix.rows[0]) == 2:
        (a, b), (c, d) = matrix.rows
        if a.shape.is_square:
            yield from (a, d)
            for corner, other, link in ((a, d, b), (d, a, c)):
                if strict or structure.is_invertible(corner):
                    yield subtract(other, matmul(transpose(link), inverse(corner), link))


def _complements(structure: Structure, matrix: Term) -> Iterator[Term]:
    """M − M B S⁻¹ Bᵀ M ⪰ 0, if S is BᵀMB plus semidefinite matrices and M ⪰ 0."""
    summands = _summands(matrix)
    for summand in summands if all(structure.is_definite(part, False) for part in summands) else ():
        yield subtract(summand, matmul(summand, inverse(matrix), summand))
        scalars, arrays = chain(summand)
        if len(arrays) > 1 and structure.are_equal(transpose(arrays[0]), outer := arrays[-1]):
            middle = mul(*scalars, matmul(*arrays[1:-1] or [Identity(outer.shape.rows)]))
            if structure.is_definite(middle, False):
                yield subtract(middle, matmul(middle, outer, inverse(matrix), transpose(outer), middle))


def with_symmetries(prover: Prover, claim: Node) -> Prover:
    """A prover whose normal forms know that A is symmetric if A ⪰ B or B ⪰ A for a B that is."""
    structure, found = Structure(prover), []
    for item in prover.algebra.assumptions if prover.algebra.equations else ():
        match item.statement:
            case Compare("≻" | "⪰", left, right) if not (item.scope or item.guards or left.shape.is_scalar):
                symmetric = {side: structure.are_equal(side, transpose(side)) for side in (left, right)}
                if any(symmetric.values()):
                    found += [side for side, known in symmetric.items() if isinstance(side, Symbol) and not known]
    relevant = [Compare("=", matrix, Transpose(matrix)) for matrix in found if matrix.name in claim.free]
    return prover.assuming(*relevant) if relevant else prover
