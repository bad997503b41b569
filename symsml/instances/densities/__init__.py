"""Instances of claims about densities: random tables of masses, on which the claim is worked out term by term."""

from symsml.instances.densities.search import Examination, examine, is_defined

__all__ = ["Examination", "examine", "is_defined"]
