"""Derivations: chains of steps, each checked like an author's."""

from symsml.deriving.derivation import Derivation
from symsml.deriving.problems.duality import dual
from symsml.deriving.problems.evaluating import derive
from symsml.deriving.problems.optimising import maximize, minimize
from symsml.deriving.problems.proving import prove
from symsml.deriving.problems.solving import solve
from symsml.deriving.problems.squares import complete_square
from symsml.deriving.steps import DerivationError, Step

__all__ = [
    "Derivation",
    "DerivationError",
    "Step",
    "complete_square",
    "derive",
    "dual",
    "maximize",
    "minimize",
    "prove",
    "solve",
]
