"""Case distinctions on terms, so that each branch has its guard as a hypothesis.

Accepts: a comparison with a case distinction, an absolute value, or a power in which 0 may occur, outside any sum.
Side condition: the guard is not random, since a hypothesis also holds inside means.
Limits: three distinctions in a row; an equation is split only if a branch may be undefined or is inside a function.
"""

from symsml.algebra.exponentials import EXP, LOG
from symsml.algebra.guards import GUARD
from symsml.algebra.indicators import STEP
from symsml.algebra.poly import NONNEGATIVE, NONPOSITIVE, Atom
from symsml.algebra.powers import ABS
from symsml.algebra.rebuild import nested_atoms
from symsml.algebra.special import FUNCTION
from symsml.errors import attempt
from symsml.provers.logic import negation
from symsml.provers.order.parts import gap_of, parts_of
from symsml.provers.prover import Prover
from symsml.terms import Apply, Cases, Compare, Number, Pow, Statement, Term
from symsml.terms.build import compare

_DEEPEST = 3


def by_branches(prover: Prover, statement: Statement) -> bool:
    if not isinstance(statement, Compare) or statement.relation in "≈≻⪰" or prover.depth >= _DEEPEST:
        return False
    own = set(statement.walk())
    if not any(isinstance(node, Cases | Apply | Pow) for node in own):
        return False
    if statement.relation == "=":
        has_pieces = Cases in statement.kinds or any(isinstance(n, Apply) and n.function == "abs" for n in own)
        gaps = prover.algebra.entries(gap_of(statement)) if has_pieces else []
        if not any(_hides_a_branch(atom) for gap in gaps for atom in nested_atoms(gap)):
            return False
    for part in reversed(parts_of(prover, statement)):
        guard = _guard(prover, part) if part in own else None
        if guard is not None and not guard.random:
            return all(_holds_under(prover, case, statement) for case in (guard, negation(guard)))
    return False


def _hides_a_branch(atom: Atom) -> bool:
    """Whether real arithmetic, which sees the pieces of a polynomial, would miss the rules that apply to a piece."""
    inside = (inner for operand in atom.operands for inner in nested_atoms(operand))
    return atom.kind is GUARD or (atom.kind in (EXP, LOG, FUNCTION) and any(a.kind in (ABS, STEP) for a in inside))


def _holds_under(prover: Prover, case: Statement, statement: Statement) -> bool:
    branch = prover.assuming(case)
    branch.assume_defined(statement)
    return branch.proves(statement)


def _guard(prover: Prover, part: Term) -> Statement | None:
    """A statement that is defined, and that settles which piece of `part` applies."""
    algebra = prover.algebra
    match part:
        case Cases(branches):
            for test, _ in branches:
                truth = attempt(algebra.lowering.truth, algebra.differentiate(test), {})
                if truth is None or truth:
                    return None if truth is None or truth.is_constant or test in prover.hypotheses else test
        case Apply("abs", argument) if argument.shape.is_scalar:
            value = algebra.scalar(argument)
            return None if value.is_surely(NONNEGATIVE) or value.is_surely(NONPOSITIVE) else compare(argument, "≥", 0)
        case Pow(base, exponent) if base.shape.is_scalar and not isinstance(exponent, Number):
            if algebra.scalar(base).sign == NONNEGATIVE:
                return compare(base, ">", 0)
            count = algebra.scalar(exponent)
            return compare(exponent, ">", 0) if count.is_integer and count.sign == NONNEGATIVE else None
    return None
