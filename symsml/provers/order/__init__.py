"""Order relations: inequalities, definiteness, and equations that need them."""

from symsml.provers.order.branches import by_branches
from symsml.provers.order.comparisons import by_inequalities, by_real_arithmetic
from symsml.provers.order.constants import by_enclosure
from symsml.provers.order.definiteness import by_definiteness
from symsml.provers.order.structure import by_structure, implied

__all__ = [
    "by_branches",
    "by_definiteness",
    "by_enclosure",
    "by_inequalities",
    "by_real_arithmetic",
    "by_structure",
    "implied",
]
