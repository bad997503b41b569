"""A scalar formula, applied to each entry of some matrices, in SymPy's own entrywise operations."""

from typing import Any

import sympy as sp
from sympy.matrices.expressions import HadamardPower


def entrywise(formula: Any, arrays: dict[Any, Any], shape: tuple[Any, Any]) -> Any:
    """`arrays` gives the matrix for each variable of the formula. None if it has an operation with no such form."""
    if not formula.has(*arrays):
        return sp.MatMul(formula, sp.OneMatrix(*shape))
    if formula in arrays:
        return arrays[formula]
    fixed = [part for part in formula.args if not formula.is_Add and not part.has(*arrays)]
    parts = [entrywise(part, arrays, shape) for part in formula.args if part not in fixed]
    if any(part is None for part in parts):
        return None
    if formula.is_Add:
        return sp.MatAdd(*parts)
    if formula.is_Mul:
        return sp.MatMul(*fixed, sp.HadamardProduct(*parts) if parts[1:] else parts[0])
    if formula.is_Pow and fixed == [formula.exp]:
        return HadamardPower(parts[0], formula.exp)
    return parts[0].applyfunc(formula.func) if formula.is_Function and len(formula.args) == 1 else None
