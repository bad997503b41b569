"""Rounded decimals: find the exact number that each one stands for, and check that it rounds to the printed digits."""

from fractions import Fraction

from symsml.algebra import Poly
from symsml.algebra.factoring import split_content
from symsml.algebra.poly import NONNEGATIVE, NONZERO, Monomial, from_monomial
from symsml.algebra.rebuild import assign
from symsml.provers.enclosures import constant_sign
from symsml.provers.prover import Prover
from symsml.terms import Compare, Statement
from symsml.terms.build import subtract
from symsml.terms.decimals import half_unit, with_unknown_decimals


def by_rounding(prover: Prover, statement: Statement) -> bool:
    if not isinstance(statement, Compare) or statement.relation != "≈":
        return False
    algebra = prover.algebra
    right, decimals = with_unknown_decimals(statement.right)
    gaps = [prover.zero.simplify(gap) for gap in algebra.entries(subtract(statement.left, right))]
    for symbol, decimal in decimals.items():
        unknown = algebra.scalar(symbol)
        assert unknown.atom is not None
        exact = next((value for gap in gaps if (value := _solve(gap, unknown)) is not None), algebra.scalar(decimal))
        error, allowed = exact - decimal.value, half_unit(decimal)
        if any(constant_sign(margin) & ~NONNEGATIVE for margin in (allowed - error, allowed + error)):
            return False
        gaps = [assign(gap, unknown.atom, exact) for gap in gaps]
    return all(map(prover.zero.vanishes, gaps))


def _solve(gap: Poly, unknown: Poly) -> Poly | None:
    """A constant value for `unknown` that makes one coefficient of `gap` zero."""
    ring = gap.ring
    coefficients: dict[Monomial, list[Poly]] = {}
    for monomial, c in split_content(gap)[1].terms.items():
        varying = tuple((a, e) for a, e in monomial if (a.head.names or a.indices) and a is not unknown.atom)
        plain = tuple((a, e) for a, e in varying if not any(name.startswith("%") for name in a.head.names))
        slope_and_rest = coefficients.setdefault(plain, [ring.zero, ring.zero, ring.zero])
        power = dict(monomial).get(unknown.atom, Fraction(0)) if unknown.atom else 0
        number = from_monomial(ring, [f for f in monomial if f not in varying and f[0] is not unknown.atom]).scaled(c)
        slope_and_rest[int(power) if power in (0, 1) and plain == varying else 2] += number
    for rest, slope, other in coefficients.values():
        if slope and not other and not constant_sign(slope) & ~NONZERO:
            return -rest / slope
    return None
