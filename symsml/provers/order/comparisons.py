"""Statements that come down to the signs of normal forms.

`by_inequalities` accepts <, ≤, > and ≥, entry by entry, and ≠. `by_real_arithmetic` accepts equations with pieces, or
whose hypotheses could force them, and any combination of comparisons of scalars, which it proves outcome by outcome.
Limits: an equation is never proved from the named theorems.
"""

from symsml.algebra.context import SIGNS
from symsml.algebra.folds import FOLD
from symsml.algebra.guards import GUARD
from symsml.algebra.indicators import DELTA, STEP
from symsml.algebra.poly import NEGATIVE, NIL, POSITIVE, Poly
from symsml.algebra.powers import ABS
from symsml.algebra.rebuild import nested_atoms
from symsml.algebra.signs import negated
from symsml.provers.order.arithmetic import follows
from symsml.provers.order.axioms import clauses_of
from symsml.provers.order.bounds import Bounds
from symsml.provers.order.parts import gap_of
from symsml.provers.order.semidefinite import with_symmetries
from symsml.provers.prover import Prover
from symsml.terms import Compare, Iff, Implies, Not, Or, Statement
from symsml.terms.abbreviations import inner


def by_inequalities(prover: Prover, statement: Statement) -> bool:
    if not isinstance(statement, Compare) or statement.relation not in "<≤>≥≠":
        return False
    prover = with_symmetries(prover, statement)
    algebra, bounds = prover.algebra, Bounds(prover, statement)
    gap, signs = gap_of(statement), SIGNS[statement.relation]
    if statement.relation != "≠":
        falling = bool(signs & NEGATIVE)
        return all(bounds.shows(*((-e, negated(signs)) if falling else (e, signs))) for e in algebra.entries(gap))
    if not gap.shape.is_scalar:
        return bounds.shows(algebra.scalar(inner(gap, gap)), POSITIVE)
    value = algebra.scalar(gap)
    return follows(prover, clauses_of(algebra, statement, {}, False)) or any(
        bounds.shows(value * side, POSITIVE) for side in (1, -1)
    )


def by_real_arithmetic(prover: Prover, statement: Statement) -> bool:
    match statement:
        case Compare("="):
            gaps, bounds = prover.algebra.entries(gap_of(statement)), Bounds(prover, statement)
            return any(_may_be_forced(prover, gap) for gap in gaps) and all(bounds.shows(gap, NIL) for gap in gaps)
        case Or() | Not() | Implies() | Iff():
            return follows(prover, clauses_of(prover.algebra, statement, {}, False))
    return False


def _may_be_forced(prover: Prover, gap: Poly) -> bool:
    """Whether there is more to go on than the algebra has used. Most false equations stop here."""
    algebra = prover.algebra
    for atom in nested_atoms(gap):
        if atom.kind in (ABS, GUARD, STEP, DELTA) and not all(operand.is_integer for operand in atom.operands):
            return True
        if atom.head.data in (("max",), ("floor",)) or (atom.kind in (STEP, DELTA, FOLD) and not atom.indices):
            return True
    # Equations about sums and means are the algebra's, and Z3 could add nothing to what it did with them.
    if any(atom.head.private or atom.kind.averages for atom in nested_atoms(gap)):
        return False
    compound = [i for i in algebra.assumptions if i.guards or isinstance(i.statement, Or | Not | Iff)]
    if any(not item.statement.free.isdisjoint(gap.names) for item in compound):
        return True
    # Strict inequalities leave room, and so does a plain bound on one symbol.
    real = {name for name in gap.names if not algebra.symbols[name].integer} or gap.names
    tight = [f for f in algebra.signs.facts if f.signs & NIL and not f.poly.names.isdisjoint(real)]
    return any(
        f.signs == NIL or len(f.poly.names) > 1 or any(e != 1 or a.head.operands for m in f.poly.terms for a, e in m)
        for f in tight
    ) or any(f.poly.is_surely(NIL) for f in tight)
