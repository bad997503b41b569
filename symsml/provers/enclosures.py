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
_FUNCTIONS: dict[str, Callable[[arb], arb]] = {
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
    for bits in _BITS if not poly.names and not poly.indices else ():
        with precision(bits):
            ball = attempt(enclose, poly)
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
    rule = _FUNCTIONS.get(atom.head.data[0]) if atom.kind is FUNCTION else rules.get(atom.kind)
    if rule is None:
        raise Undecided(f"no enclosure of a {atom.kind.name}")
    return rule(enclose(atom.operands[0]))
