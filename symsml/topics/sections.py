"""The parts of a worked example."""

from typing import NamedTuple

from symsml import Derivation

# A string is a paragraph, with LaTeX between dollar signs.
Part = str | Derivation


class Section(NamedTuple):
    title: str
    parts: list[Part]
