"""Support vector regression: the ε-insensitive loss, its quadratic program, and the dual."""

from symsml.topics.svr.data import StandardForm, fit, standard_form
from symsml.topics.svr.losses import LinearProgram, insensitive_loss, linear_program
from symsml.topics.svr.plots import plot
from symsml.topics.svr.programs import dual, dual_weights, quadratic_program, weak_duality
from symsml.topics.svr.text import example

__all__ = [
    "LinearProgram",
    "StandardForm",
    "dual",
    "dual_weights",
    "example",
    "fit",
    "insensitive_loss",
    "linear_program",
    "plot",
    "quadratic_program",
    "standard_form",
    "weak_duality",
]
