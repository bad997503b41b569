"""The provers alone. In `check`, a counterexample would hide a proof of a false claim."""

from symsml.budget import Budget
from symsml.checking.restating import restated
from symsml.checking.verdicts import PROOF_STEPS
from symsml.elaboration import read
from symsml.errors import Undecided
from symsml.provers import METHODS, Prover


def proves(claim, given=(), steps=PROOF_STEPS):
    problem = restated(read(claim, given))
    try:
        prover = Prover(problem.hypotheses, METHODS, Budget(steps))
        prover.assume_defined(problem.claim)
    except Undecided:
        return False
    return prover.proves(problem.claim)
