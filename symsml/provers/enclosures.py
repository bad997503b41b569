"""The sign of a constant, from a ball that encloses it. A ball can show that a value is not zero, never that it is."""

from collections.abc import Callable

from flint import arb, fmpq

from symsml.algebra import Atom, Poly
from symsml.algebra.entries import PI
from symsml.algebra.exponentials import EXP, LOG
from symsml.algebra.poly import ANY_SIGN, NEGATIVE, POSITIVE
from symsml.algebra.powers import ABS, GROUP, PRIME
from symsml.algebra.special import FUNCTION
from symsml.errors import Undecided, attempt
from symsml.precision import precision

_BITS = (128, 1024, 8192)
BALL_FUNCTIONS: dict[str, Callable[[arb], arb]] = {
    "exp": arb.exp,
    "log": arb.log,
    "abs": abs,
    "sin": arb.sin,
    "cos": arb.cos,
    "arcsin": arb.asin,
    "arctan": arb.atan,
    "erf": arb.erf,
    "floor": arb.floor,
    "gamma": arb.gamma,
    "rgamma": arb.rgamma,
    "digamma": arb.digamma,
}


def constant_sign(poly: Poly) -> int:
    """The signs that `poly` may have; any, unless it mentions no symbol."""
    if poly.is_constant:
        return poly.sign
    return ANY_SIGN if poly.names or poly.indices else enclosed_sign(lambda _: enclose(poly))


def enclosed_sign(ball_at: Callable[[int], arb]) -> int:
    """The signs that a value may have, from ever narrower balls. `ball_at` is told the cost of an operation."""
    for bits in _BITS:
        with precision(bits):
            ball = attempt(ball_at, bits // _BITS[0])
            if ball is not None and ball.is_finite() and (ball > 0 or ball < 0):
                return POSITIVE if ball > 0 else NEGATIVE
    return ANY_SIGN


def enclose(poly: Poly) -> arb:
    """A ball around a constant, at the current precision. It is not finite if the value may be undefined."""
    poly.ring.budget.spend(len(poly.terms))
    atoms, result = {atom: _enclose_atom(atom) for atom in poly.atoms}, arb(0)
    for monomial, c in poly.terms.items():
        part = arb(c)
        for atom, exponent in monomial:
            part *= atoms[atom] ** arb(fmpq(exponent.numerator, exponent.denominator))
        result += part
    return result


def _enclose_atom(atom: Atom) -> arb:
    if atom.kind is PI or atom.kind is PRIME:
        return arb.pi() if atom.kind is PI else arb(atom.head.data)
    rules = {GROUP: lambda x: x, ABS: abs, EXP: arb.exp, LOG: lambda x: abs(x).log()}
    rule = BALL_FUNCTIONS.get(atom.head.data[0]) if atom.kind is FUNCTION else rules.get(atom.kind)
    if rule is None:
        raise Undecided(f"no enclosure of a {atom.kind.name}")
    return rule(enclose(atom.operands[0]))
