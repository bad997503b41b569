"""Worked topics of a first course, one module each, written with the public API and SymPy alone.

Each module's `example()` gives its worked example as titled sections.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from symsml.topics.sections import Section

# A topic's name is its module's, with - for _.
TOPICS = {
    "bias-variance": "The bias-variance decomposition",
    "discriminant": "The decision boundary between two Gaussian classes",
    "ridge": "Ridge regression",
    "variance": "The rules for variance",
}


def example(topic: str) -> "list[Section]":
    return list(import_module(f"symsml.topics.{topic.replace('-', '_')}").example())
