"""Comparisons of constants by Arb's enclosures of the terms themselves, for values too large to write exactly.

Accepts: <, ≤, >, ≥ and ≠ between scalar constants, and ≈ with a single decimal. Side condition: the ball is finite and
lies wholly on one side of zero. Limits: it never shows that two values are equal.
"""

from functools import partial
from math import prod

from flint import arb, fmpq

from symsml.algebra.context import SIGNS
from symsml.algebra.poly import POSITIVE
from symsml.budget import Budget
from symsml.errors import Undecided
from symsml.provers.enclosures import BALL_FUNCTIONS, enclosed_sign
from symsml.provers.prover import Prover
from symsml.terms import FUNCTIONS, Add, Apply, Compare, Constant, Mul, Named, Number, Pow, Statement, Term
from symsml.terms.build import subtract
from symsml.terms.decimals import half_unit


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
    return not enclosed_sign(partial(_enclose, gap, prover.algebra.budget)) & ~allowed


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
        case Apply(function, argument) if function in BALL_FUNCTIONS:
            return BALL_FUNCTIONS[function](of(argument))
        case Apply(function, argument) if definition := FUNCTIONS[function].definition:
            return of(definition(argument))
    raise Undecided("no enclosure of this constant")
