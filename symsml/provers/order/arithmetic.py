"""Refutes clauses in real arithmetic, with as few axioms as will do: small problems are the ones that Z3 can finish."""

from collections.abc import Sequence

from symsml.algebra.poly import NIL, Poly
from symsml.algebra.randomness import MOMENT
from symsml.algebra.signs import Fact
from symsml.algebra.sums import SUM
from symsml.provers.order.axioms import Theory
from symsml.provers.order.functions import monotonicity, points_of, tangents
from symsml.provers.order.smt import Clause, contradictory
from symsml.provers.prover import Prover


def follows(prover: Prover, clauses: Sequence[Clause]) -> bool:
    """Whether the clauses, of which some deny a goal, can't all hold at one outcome under the hypotheses."""
    algebra = prover.algebra
    theory = Theory(algebra, clauses)
    for atom, guard in list(theory.atoms.items()) if algebra.equations else ():
        if atom.kind in (SUM, MOMENT) and not guard and (gap := atom.poly - rewritten(prover, atom.poly)):
            theory.add((Fact(gap, NIL),))
    facts = [clause[0] for clause in theory.clauses if len(clause) == 1]
    points = points_of(theory.atoms, [fact.poly for fact in facts])
    for clause in list(monotonicity(theory.atoms, points, facts)):
        theory.add(clause)
    if contradictory(list(theory.clauses), algebra.budget):
        return True
    if not points:
        return False
    for clause in tangents(points):
        theory.add(clause)
    return contradictory(list(theory.clauses), algebra.budget)


def rewritten(prover: Prover, poly: Poly) -> Poly:
    """An equal form with the hypotheses' equations applied, far more cheaply than by `simplify`."""
    return prover.zero.relations.apply(poly)
