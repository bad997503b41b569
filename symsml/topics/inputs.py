"""Users' numbers as exact SymPy values. A float means its decimal, and text is never evaluated."""

from collections.abc import Iterable
from decimal import Decimal
from numbers import Rational, Real
from typing import Any

import sympy as sp

from symsml import DerivationError


def exact(value: Any, role: str) -> Any:
    if isinstance(value, sp.Expr):
        number = value.xreplace({decimal: sp.Rational(str(decimal)) for decimal in value.atoms(sp.Float)})
        if not number.is_Matrix and not number.has(sp.nan, sp.oo, -sp.oo, sp.zoo, sp.I):
            return number
    elif isinstance(value, Rational):
        return sp.Rational(int(value.numerator), int(value.denominator))
    elif isinstance(value, Real | Decimal) and Decimal(str(value)).is_finite():
        return sp.Rational(*Decimal(str(value)).as_integer_ratio())
    raise DerivationError(f"{role} has {value!r} where a finite real number or a SymPy expression should be")


def exact_matrix(values: Any, role: str) -> Any:
    """From rows, a flat list (a column) or one number."""
    rows = [_items(row) for row in _items(values.tolist() if hasattr(values, "tolist") else values)]
    if not rows or not rows[0] or any(len(row) != len(rows[0]) for row in rows):
        raise DerivationError(f"{role} is empty or has rows of unequal length")
    return sp.ImmutableMatrix([[exact(value, role) for value in row] for row in rows])


def _items(values: Any) -> list[Any]:
    return list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
