"""Derivations: chains of steps, each checked like an author's."""

from symsml.deriving.derivation import Derivation
from symsml.deriving.evaluating import derive
from symsml.deriving.quadratics import minimize
from symsml.deriving.steps import DerivationError, Step

__all__ = ["Derivation", "DerivationError", "Step", "derive", "minimize"]
