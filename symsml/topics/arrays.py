"""Users' numbers as NumPy floats, for what is solved or drawn rather than proved."""

from typing import Any

import numpy as np

from symsml import DerivationError
from symsml.topics.inputs import exact_matrix


def floats(values: Any, role: str) -> Any:
    """A two-dimensional array, from rows, a flat list (a column) or one number."""
    matrix = exact_matrix(values, role)
    if matrix.free_symbols:
        raise DerivationError(f"{role} must be numbers, not symbols")
    array = np.array(matrix, dtype=float)
    if not np.isfinite(array).all():
        raise DerivationError(f"a number in {role} is too large for floating point")
    return array
