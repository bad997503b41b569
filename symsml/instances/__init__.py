"""The independent judge: it draws instances, evaluates terms rigorously, and finds and shrinks counterexamples."""

from symsml.instances.counterexample import Counterexample, FiniteLaw, Real, StandardLaw
from symsml.instances.judge import Finding, Judge
from symsml.instances.values import evaluate

__all__ = ["Counterexample", "Finding", "FiniteLaw", "Judge", "Real", "StandardLaw", "evaluate"]
