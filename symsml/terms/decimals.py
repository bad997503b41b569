"""Decimals that stand for any number that rounds to them."""

from fractions import Fraction
from typing import TypeVar, cast

from symsml.terms.base import Node
from symsml.terms.scalars import Named, Number, Symbol

N = TypeVar("N", bound=Node)


def half_unit(decimal: Number) -> Fraction:
    return Fraction(1, 2 * 10 ** (decimal.places or 0))


def with_unknown_decimals(node: N) -> tuple[N, dict[Symbol, Number]]:
    """Put a symbol of its own in the place of each decimal that is written here, not in a definition."""
    decimals: dict[Symbol, Number] = {}

    def visit(part: Node) -> Node:
        if isinstance(part, Number) and part.places is not None:
            symbol = Symbol(f"%decimal{len(decimals)}")
            decimals[symbol] = part
            return symbol
        return part if isinstance(part, Named) else part.map(visit)

    return cast(N, visit(node)), decimals
