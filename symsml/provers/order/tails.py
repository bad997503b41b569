"""Bounds on the probability that a random scalar X reaches a constant.

Markov's inequality for X ≥ 0 and for X², and Cantelli's; each holds where its threshold is positive. The sub-Gaussian
bounds on E[exp X] and on the tails, with the variance as proxy if X is normal, and Σ(b − a)²/4 if X is a sum of
independent terms in [a, b] (Hoeffding). Limits: those terms are a multiple of one variable or one family.
"""

from collections.abc import Iterator

from symsml.algebra import Algebra
from symsml.algebra.entries import ENTRY
from symsml.algebra.exponentials import exp
from symsml.algebra.factoring import linear_coefficient
from symsml.algebra.patterns import range_of
from symsml.algebra.poly import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, Atom, Poly
from symsml.algebra.powers import absolute
from symsml.algebra.rebuild import in_range
from symsml.algebra.signs import Fact
from symsml.algebra.sums import SUM, count
from symsml.provers.order.arithmetic import rewritten
from symsml.provers.order.calculus import interval_of
from symsml.provers.order.smt import Clause
from symsml.provers.order.structure import Structure
from symsml.terms import ONE, TRUE, ZERO, Apply, Cases, Compare, Distributed, Expectation, Sample, Term
from symsml.terms.abbreviations import variance
from symsml.terms.build import meaning, negate, subtract


def _tails(algebra: Algebra, parts: list[Term]) -> Iterator[tuple[Poly, Term, Poly]]:
    """Triples (p, X, a) such that p is at most the probability that X ≥ a."""
    for part in parts:
        match part:
            case Expectation(Cases(((Compare(relation, left, right), taken), otherwise)), ()) if (
                relation in "<≤>≥" and (taken, otherwise) == (ONE, (TRUE, ZERO)) and left.random != right.random
            ):
                value, level = (left, algebra.scalar(right)) if left.random else (right, algebra.scalar(left))
                # The event lies within one tail, and its complement within the other.
                chance = algebra.scalar(part if (relation in ">≥") == left.random else subtract(1, part))
                yield from ((chance, value, level), (1 - chance, negate(value), -level))


def _where_positive(threshold: Poly, slack: Poly) -> list[Clause]:
    return [(Fact(threshold, NONPOSITIVE), Fact(slack, NONNEGATIVE))] if threshold.sign & POSITIVE else []


def tail_bounds(structure: Structure, parts: list[Term]) -> Iterator[Clause]:
    algebra, mean = structure.algebra, structure.algebra.expectations.of
    for chance, value, level in _tails(algebra, parts):
        x = algebra.scalar(value)
        yield from _where_positive(level, mean(x * x) - level * level * chance)
        if not structure.sign(value) & NEGATIVE:
            yield from _where_positive(level, mean(x) - level * chance)
        excess, spread = level - mean(x), algebra.scalar(variance(value))
        yield from _where_positive(excess, spread - (spread + excess * excess) * chance)


def sub_gaussian_bounds(structure: Structure, parts: list[Term]) -> Iterator[Clause]:
    algebra, prover = structure.algebra, structure.prover
    for part in parts:
        match part:
            case Expectation(Apply("exp", value), ()) if value.shape.is_scalar:
                x = algebra.scalar(value)
                if (proxy := _proxy(algebra, x)) is not None:
                    most = exp(rewritten(prover, algebra.expectations.of(x)) + proxy / 2)
                    yield (Fact(most - algebra.scalar(part), NONNEGATIVE),)
    for chance, value, level in _tails(algebra, parts):
        inner = meaning(value)
        both = isinstance(inner, Apply) and inner.function == "abs"
        x = algebra.scalar(inner.argument if both and isinstance(inner, Apply) else value)
        if (proxy := _proxy(algebra, x)) is not None and proxy.is_surely(POSITIVE):
            centre = rewritten(prover, algebra.expectations.of(x))
            excess = rewritten(prover, level - (absolute(centre) if both else centre))
            yield from _where_positive(excess, exp(-excess * excess / proxy / 2) * (2 if both else 1) - chance)


def _proxy(algebra: Algebra, x: Poly) -> Poly | None:
    """A v such that E[exp s(x − E[x])] ≤ exp(s²v/2) for all s."""
    mean = algebra.expectations.of
    if any(isinstance(item.statement, Distributed) and item.statement.law == "normal" for item in algebra.assumptions):
        s = algebra.value(algebra.index(algebra.sort(None, None, integer=False)))
        spread = mean(x * x) - mean(x) ** 2
        if mean(exp(s * x)) == exp(s * mean(x) + s * s * spread / 2):
            return spread
    random = [atom for atom in x.atoms if atom.head.random]
    if len(random) != 1 or (scale := linear_coefficient(x, random[0])) is None:
        return None
    (atom,) = random
    member, size = atom, algebra.one
    if atom.kind is SUM and (found := _sample_member(algebra, atom)) is not None:
        member, size = found, count(algebra, atom.head.private[0].sort)
    values, ends = algebra.finite_values(member), interval_of(algebra, member)
    low, high = (algebra.number(min(values)), algebra.number(max(values))) if values else (ends[-1], ends[1])
    return None if low is None or high is None else size * (scale * (high - low)) ** 2 / 4


def _sample_member(algebra: Algebra, whole: Atom) -> Atom | None:
    """The general term of a sum of independent variables."""
    (body,), (index, *more) = whole.opened
    member = body.atom
    if more or member is None or member.kind is not ENTRY or member.operands != (algebra.value(index),):
        return None
    for item in algebra.assumptions:
        match item.statement:
            case Sample(_, lower, upper, members) if not item.scope and not item.guards:
                sort = range_of(algebra.lowering, lower, upper, {})
                if in_range(algebra.value(index), sort) and member.head.data in [m.name for m in members]:
                    return member
    return None
