"""From a document's elements to its steps."""

from symsml.discourse.planning.steps import Plan, Step
from symsml.discourse.planning.walk import plan

__all__ = ["Plan", "Step", "plan"]
