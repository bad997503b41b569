"""Bounds on the probability that a random scalar X reaches a constant.

Markov's inequality for X ≥ 0, for X² and for exp(sX); Chebyshev's and Cantelli's. Side conditions: each holds where its
threshold is positive, and Chernoff's where s ≥ 0. Limits: s is a symbol of the problem, or the best for a normal law.
"""

from collections.abc import Iterator

from symsml.algebra.poly import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE
from symsml.algebra.signs import Fact
from symsml.errors import attempt
from symsml.provers.order.smt import Clause
from symsml.provers.order.structure import Structure
from symsml.terms import ONE, TRUE, ZERO, Apply, Cases, Compare, Distributed, Expectation, Symbol, Term
from symsml.terms.abbreviations import variance
from symsml.terms.build import add, divide, meaning, mul, negate, power, subtract


def tail_bounds(structure: Structure, parts: list[Term]) -> Iterator[Clause]:
    for part in parts:
        match part:
            case Expectation(Cases(((Compare(relation, left, right), taken), otherwise)), ()) if (
                relation in "<≤>≥" and (taken, otherwise) == (ONE, (TRUE, ZERO)) and left.random != right.random
            ):
                value, level = (left, right) if left.random else (right, left)
                if not value.shape.is_scalar:
                    continue
                # The event lies within one tail, and its complement within the other.
                upper = (relation in ">≥") == left.random
                above, below = (part, subtract(1, part))[:: 1 if upper else -1]
                yield from _upper_tail(structure, parts, above, value, level)
                yield from _upper_tail(structure, parts, below, negate(value), negate(level))


def _upper_tail(structure: Structure, parts: list[Term], chance: Term, x: Term, level: Term) -> Iterator[Clause]:
    """`chance` is at most the probability that x ≥ `level`."""
    scalar = structure.algebra.scalar

    def bound(scale: Term, most: Term, positive: Term) -> Iterator[Clause]:
        slack = attempt(scalar, subtract(most, mul(scale, chance)))
        if slack is not None and scalar(positive).sign & POSITIVE:
            yield Fact(scalar(positive), NONPOSITIVE), Fact(slack, NONNEGATIVE)

    yield from bound(power(level, 2), Expectation(power(x, 2)), level)
    if not structure.sign(x) & NEGATIVE:
        yield from bound(level, Expectation(x), level)
    if isinstance(meaning(x), Apply):
        return
    excess, spread = subtract(level, Expectation(x)), variance(x)
    yield from bound(add(spread, power(excess, 2)), spread, excess)
    laws = any(isinstance(item.statement, Distributed) for item in structure.algebra.assumptions)
    rates: list[Term] = [
        p for p in parts if isinstance(p, Symbol) and p.shape.is_scalar and not (p.random or p.integer)
    ]
    if laws and scalar(spread).is_surely(POSITIVE):
        rates.insert(0, divide(excess, spread))
    for rate in rates if laws else ():
        yield from bound(ONE, Expectation(Apply("exp", mul(rate, subtract(x, level)))), rate)
