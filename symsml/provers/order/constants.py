"""Comparisons of constants by Arb's enclosures of the terms themselves, for values too large to write exactly.

Accepts: <, ≤, >, ≥ and ≠ between scalar constants, and ≈ with a single decimal. Side condition: the ball is finite and
lies wholly on one side of zero. Limits: it never shows that two values are equal.
"""

from collections.abc import Callable
from math import prod

from flint import arb, fmpq

from symsml.algebra.context import SIGNS
from symsml.algebra.poly import NEGATIVE, POSITIVE
from symsml.budget import Budget
from symsml.errors import Undecided
from symsml.precision import precision
from symsml.provers.prover import Prover
from symsml.terms import FUNCTIONS, Add, Apply, Compare, Constant, Mul, Named, Number, Pow, Statement, Term
from symsml.terms.build import subtract
from symsml.terms.decimals import half_unit

_BITS = (128, 1024, 8192)
_FUNCTIONS: dict[str, Callable[[arb], arb]] = {
    "exp": arb.exp,
    "log": arb.log,
    "abs": abs,
    "sin": arb.sin,
    "cos": arb.cos,
    "erf": arb.erf,
    "gamma": arb.gamma,
    "rgamma": arb.rgamma,
}


def by_enclosure(prover: Prover, statement: Statement) -> bool:
    if not isinstance(statement, Compare) or statement.free or not statement.left.shape.is_scalar:
        return False
    gap = subtract(statement.left, statement.right)
    match statement:
        case Compare("≈", _, Number(places=int()) as decimal):
            gap, allowed = subtract(half_unit(decimal), Apply("abs", gap)), POSITIVE
        case Compare(relation) if relation in "<≤>≥≠":
            allowed = SIGNS[relation]
        case _:
            return False
    for bits in _BITS:
        with precision(bits):
            ball = _enclose(gap, prover.algebra.budget, bits // _BITS[0])
            if ball.is_finite() and (ball > 0 or ball < 0):
                return bool(allowed & (POSITIVE if ball > 0 else NEGATIVE))
    return False


def _enclose(term: Term, budget: Budget, cost: int) -> arb:
    budget.spend(cost)

    def of(part: Term) -> arb:
        return _enclose(part, budget, cost)

    match term:
        case Number(value):
            return arb(fmpq(value.numerator, value.denominator))
        case Constant("pi"):
            return arb.pi()
        case Named(meaning=inner):
            return of(inner)
        case Add(terms):
            return sum(map(of, terms), arb(0))
        case Mul(factors):
            return prod(map(of, factors), start=arb(1))
        case Pow(base, exponent):
            return of(base) ** of(exponent)
        case Apply(function, argument) if function in _FUNCTIONS:
            return _FUNCTIONS[function](of(argument))
        case Apply(function, argument) if definition := FUNCTIONS[function].definition:
            return of(definition(argument))
    raise Undecided("no enclosure of this constant")
