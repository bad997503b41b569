"""Definiteness that the structure of the term does not show.

Accepts: A ≻ B and A ⪰ B. Method: G = A − B must be symmetric. Then, in turn: the minors of a small explicit matrix; a
Schur complement of blocks; G = PKPᵀ for a semidefinite K and a part P of the problem; G² = G; and vᵀGv for a new vector
v ≠ 0, as an inequality. Side conditions: a strict claim needs a strict K and no P, or det G ≠ 0.
Limits: no eigenvalues, and P is a single part.
"""

from itertools import combinations

from symsml.algebra.inverses import explicit_determinant
from symsml.algebra.layouts import Position
from symsml.algebra.poly import NONNEGATIVE, POSITIVE, total
from symsml.algebra.signs import Fact
from symsml.errors import attempt
from symsml.provers.order.bounds import Bounds
from symsml.provers.order.parts import gap_of, parts_of
from symsml.provers.order.semidefinite import (
    are_provably_equal,
    schur_complements,
    semidefinite_matrices,
    with_symmetries,
)
from symsml.provers.order.structure import Structure
from symsml.provers.prover import Prover
from symsml.terms import ONE, Compare, Identity, MatPow, Number, Shape, Statement, Symbol, Term
from symsml.terms.abbreviations import inner, zeros
from symsml.terms.build import add, matmul, meaning, transpose

_LARGEST_EXPLICIT, _MOST_CONGRUENCES, _MOST_EQUATIONS = 6, 30, 5


def by_definiteness(prover: Prover, statement: Statement) -> bool:
    if not isinstance(statement, Compare) or statement.relation not in "≻⪰":
        return False
    gap, strict = gap_of(statement), statement.relation == "≻"
    if gap.shape.is_scalar:
        return prover.proves(Compare(">" if strict else "≥", statement.left, statement.right))
    prover = with_symmetries(prover, statement)
    structure = Structure(prover)
    strict = strict and not attempt(structure.is_invertible, gap)
    if _by_congruence(structure, gap, strict):
        return True
    if not are_provably_equal(prover, gap, transpose(gap)):
        return False
    size = gap.shape.rows
    if (
        isinstance(size, Number)
        and size.value <= _LARGEST_EXPLICIT
        and _by_minors(prover, gap, int(size.value), strict)
    ):
        return True
    complements = schur_complements(structure, meaning(gap))
    if any(prover.proves(Compare(statement.relation, part, zeros(part.shape))) for part in complements):
        return True
    idempotent = not strict and are_provably_equal(prover, gap, matmul(gap, gap))
    return idempotent or _by_quadratic_form(prover, gap, strict)


def _by_minors(prover: Prover, gap: Term, size: int, strict: bool) -> bool:
    """Sylvester's criterion; or the sums of the principal minors of each order, which are the sums of products of
    eigenvalues."""
    ring, matrix, bounds = prover.algebra, prover.algebra.differentiate(gap), Bounds(prover, gap)
    places = [Position(ring.number(k + 1)) for k in range(size)]
    cells = [[ring.lowering.entry(matrix, row, column, {}) for column in places] for row in places]
    for order in range(1, size + 1):
        chosen = [tuple(range(order))] if strict else list(combinations(range(size), order))
        minors = [explicit_determinant(ring, [[cells[i][j] for j in rows] for i in rows]) for rows in chosen]
        if not bounds.shows(total(ring, minors), POSITIVE if strict else NONNEGATIVE):
            return False
    return True


def _by_congruence(structure: Structure, gap: Term, strict: bool) -> bool:
    prover, parts = structure.prover, parts_of(structure.prover, gap)
    known = semidefinite_matrices(structure, parts)
    candidates = [k for k, definite in known.items() if k.shape == gap.shape and (definite or not strict)]
    candidates += [add(a, b) for a, b in combinations(candidates, 2) if not isinstance(a, Identity)]
    if not strict:
        outer = [p for part in parts if isinstance(part, Symbol) for p in (part, transpose(part))]
        fitting = [(p, k) for k in known for p in outer if p.shape == Shape(gap.shape.rows, k.shape.rows)]
        candidates += [matmul(p, k, transpose(p)) for p, k in fitting if not p.shape.is_scalar]
    # The zero test is dear, so it is kept for a few candidates with inverses.
    related = sorted((c for c in candidates if gap.free <= c.free), key=lambda c: len(c.free))[:_MOST_CONGRUENCES]
    if any(structure.are_equal(gap, candidate) for candidate in related):
        return True
    inverting = [c for c in related if MatPow in c.kinds and c not in parts]
    return any(are_provably_equal(prover, gap, candidate) for candidate in inverting[:_MOST_EQUATIONS])


def _by_quadratic_form(prover: Prover, gap: Term, strict: bool) -> bool:
    algebra = prover.algebra
    vector = Symbol(f"%v{len(algebra.symbols)}", Shape(gap.shape.rows, ONE))
    form = matmul(transpose(vector), gap, vector)
    nonzero = [Fact(algebra.scalar(inner(vector, vector)), POSITIVE)] if strict else []
    return Bounds(prover, form, nonzero).shows(algebra.scalar(form), POSITIVE if strict else NONNEGATIVE)
