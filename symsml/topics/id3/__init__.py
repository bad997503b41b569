"""Decision trees by ID3, with exact entropies."""

from symsml.topics.id3.drawing import plot
from symsml.topics.id3.tree import Split, Tree, grow
from symsml.topics.id3.working import comparison, example
from symsml.topics.readers import read_table

__all__ = ["Split", "Tree", "comparison", "example", "grow", "plot", "read_table"]
