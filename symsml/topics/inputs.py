"""Users' numbers as exact SymPy values. A float means its decimal, and text is never evaluated."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

import sympy as sp

from symsml import DerivationError

NUMBER = re.compile(r"[+-]?(\d{1,100}(\.\d{0,100})?|\.\d{1,100})([eE][+-]?\d{1,3})?", re.ASCII)
_FRACTION = re.compile(r"[+-]?\d{1,100}/[1-9]\d{0,99}", re.ASCII)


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


def signs(labels: Any) -> list[int]:
    """Labels of two classes, written as ±1 or as 0 and 1, as ±1."""
    values = [exact(label, "the list of labels") for label in _items(labels)]
    if not (set(values) <= {-1, 1} or set(values) <= {0, 1}):
        found = list(dict.fromkeys(f"{float(value):g}" if value.is_number else str(value) for value in values))
        listed = ", ".join(found if len(found) <= 5 else [*found[:5], "…"])
        raise DerivationError(f"the labels must be -1 and 1, or 0 and 1, but they are {listed}")
    return [1 if value == 1 else -1 for value in values]


def typed_number(text: str) -> Any:
    """An integer, a decimal or a fraction."""
    word = text.strip().replace("−", "-")
    if not (NUMBER.fullmatch(word) or _FRACTION.fullmatch(word)):
        raise DerivationError(f"{word[:40]!r} is not a number such as 3, -0.5 or 1/3")
    return sp.Rational(*Fraction(word).as_integer_ratio())


def typed_rows(text: str) -> list[list[Any]]:
    """Semicolons part the rows, and commas or else spaces the numbers, as in `2, 1; 1, -1`."""
    lines = [line for line in re.split(r"[;\n]", text) if line.strip()]
    rows = [[typed_number(word) for word in line.split("," if "," in line else None)] for line in lines]
    if not rows:
        raise DerivationError("there are no numbers")
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise DerivationError(f"the rows differ in length: row 1 has {len(rows[0])}, row {number} has {len(row)}")
    return rows


def typed_list(text: str) -> list[Any]:
    rows = typed_rows(text)
    if rows[1:] and rows[0][1:]:
        raise DerivationError("expected one row of numbers")
    return [number for row in rows for number in row]


def _items(values: Any) -> list[Any]:
    return list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
