"""The test error as an estimate of the risk: why it works, and how it fails without each of its conditions."""

from symsml.topics.risk.failures import Construction, constructions
from symsml.topics.risk.guarantees import consistency, unbiasedness, variance_bound, zero_one_variance
from symsml.topics.risk.simulations import plot, simulate
from symsml.topics.risk.text import example

__all__ = [
    "Construction",
    "consistency",
    "constructions",
    "example",
    "plot",
    "simulate",
    "unbiasedness",
    "variance_bound",
    "zero_one_variance",
]
