"""Bayes' rule for Gaussian classes: their discriminants, and the boundaries between them."""

from symsml.topics.discriminant.boundaries import boundary, discriminants
from symsml.topics.discriminant.general import linear_boundary, quadratic_boundary
from symsml.topics.discriminant.plots import plot
from symsml.topics.discriminant.regions import classify, conic
from symsml.topics.discriminant.text import example

__all__ = ["boundary", "classify", "conic", "discriminants", "example", "linear_boundary", "plot", "quadratic_boundary"]
