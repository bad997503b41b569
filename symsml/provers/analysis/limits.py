"""Limits in one scalar: one-sided, two-sided or at infinity, with finite or infinite values.

The term is expanded from the inside out, which also shows that it is defined near the target. A side on which it is
nowhere defined is ignored. A limit of a sequence is taken over the reals, so an oscillating factor is only known to be
bounded. Arrays, sums and unspecified functions must be smooth at the target.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from math import factorial
from typing import TypeVar

from symsml.algebra.context import SIGNS
from symsml.algebra.poly import NEGATIVE, NIL, POSITIVE
from symsml.errors import Undecided
from symsml.provers.analysis.cases import Case, NoValue
from symsml.provers.analysis.expansions import UNIT, Expansion, Expansions, Imprecise, Scale
from symsml.provers.analysis.intervals import HALF, INFINITIES, infinity, unused
from symsml.provers.analysis.smoothness import prepared, smoothness
from symsml.terms import (
    FUNCTIONS,
    PI,
    ZERO,
    Add,
    And,
    Apply,
    Cases,
    Compare,
    Derivative,
    Limit,
    Mul,
    Named,
    Node,
    Not,
    Number,
    Or,
    Pow,
    Statement,
    Symbol,
    Term,
    substitute,
)
from symsml.terms.build import add, compare, divide, mul, negate, power, subtract
from symsml.terms.conditions import is_integer
from symsml.terms.functions import exp, log

T = TypeVar("T")
_ORDERS = (1, 2, 3, 5, 8)
_POINT = Symbol("%point")


def limit(case: Case, node: Limit) -> Term:
    if node.variable.integer and node.target not in INFINITIES:
        raise Undecided("an integer can tend only to infinity")
    x = unused(case, node.variable, node)
    near = case.assuming(*vicinity(x, node.target, node.side))
    body = prepared(near, substitute(node.body, {node.variable: x}), x)
    if not body.shape.is_scalar:
        smooth, point = Expander(case, 1, x, node.target, 1).at_finite_point(body)
        return substitute(smooth, {x: point})
    values = []
    for side in [node.side] if node.side or node.target in INFINITIES else [1, -1]:
        try:
            values.append(one_sided(case, x, node.target, side, body))
        except NoValue:
            continue
    if not values:
        raise NoValue
    if not are_equal(case, values[0], values[-1]):
        # To pass over this case would prove a claim from the few at which the two sides happen to meet.
        raise Undecided("the limits from the two sides differ")
    return values[0]


def vicinity(x: Symbol, target: Term, side: int) -> list[Statement]:
    """What holds close to the target."""
    if target in INFINITIES:
        return [compare(mul(INFINITIES[target], x), ">", 1)]
    return [compare(x, ">" if side > 0 else "<" if side < 0 else "≠", target)]


def are_equal(case: Case, left: Term, right: Term) -> bool:
    if left == right or left in INFINITIES or right in INFINITIES:
        return left == right
    return case.has(case.poly(subtract(left, right)), NIL)


def one_sided(case: Case, x: Symbol, target: Term, side: int, body: Term) -> Term:
    def value(math: Expander) -> Term:
        expansion = math.expand(body)
        if math.is_unbounded(expansion):
            return infinity(math.sign(expansion))
        return case.term(math.separate(expansion)[1])

    return _with_enough_terms(case, x, target, side, value)


def divergence(case: Case, x: Symbol, target: Term, side: int, body: Term) -> int:
    """The sign of the infinite integral or sum of `body` near the target, or 0 if it converges absolutely there."""

    def test(math: Expander) -> int:
        # The integrand in t, times t.
        weighted = math.multiply(
            math.expand(body), Expansion({math.t ** (1 if target in INFINITIES else -1): case.algebra.one})
        )
        bound = math.bound(weighted)
        if bound is not None and math.compare(bound, UNIT) >= 0:
            lead = math.leading(weighted)
            if lead is not None and math.compare(lead[1], UNIT) >= 0:
                return case.sign(lead[0])
            bound = lead and lead[1]
        if bound is None or math.compare(bound * Scale({2: case.algebra.number(2)}), UNIT) <= 0:
            return 0
        raise Undecided("convergence is too close to call")

    return _with_enough_terms(case, x, target, side, test)


def _with_enough_terms(case: Case, x: Symbol, target: Term, side: int, work: Callable[["Expander"], T]) -> T:
    for order in _ORDERS[:-1]:
        try:
            return work(Expander(case, order, x, target, side))
        except Imprecise:
            continue
    return work(Expander(case, _ORDERS[-1], x, target, side))


class Expander(Expansions):
    """The variable is ±t if the target is infinite, and the target ± 1/t otherwise."""

    def __init__(self, case: Case, order: int, x: Symbol, target: Term, side: int) -> None:
        super().__init__(case, order)
        self.x, self.target = x, target
        self.offset = Expansion({self.t**-1: self.ring.number(INFINITIES.get(target, side))})
        if target in INFINITIES:
            self.known: dict[Term, Expansion] = {x: self.power(self.offset, -self.ring.one)}
        else:
            self.known = {x: self.add(self.constant(case.poly(target)), self.offset)}

    def expand(self, node: Term) -> Expansion:
        if node not in self.known:
            self.ring.budget.spend(3)
            self.known[node] = self._rule(node)
        return self.known[node]

    def _rule(self, node: Term) -> Expansion:
        if self.x.name not in node.free:
            if not self.case.defines(node):
                raise NoValue
            return self.constant(self.case.poly(node))
        match node:
            case Named(meaning=meaning):
                return self.expand(meaning)
            case Add(terms):
                return self.add(*map(self.expand, terms))
            case Mul(factors):
                return reduce(self.multiply, map(self.expand, factors))
            case Pow(base, exponent) if self.x.name not in exponent.free:
                self.expand(exponent)
                return self.power(self.expand(base), self.case.poly(exponent))
            case Pow(base, exponent):
                return self._varying_power(base, exponent)
            case Apply(function, argument):
                return self._function(function, argument)
            case Cases(branches):
                for test, value in branches:
                    if self._holds(test):
                        return self.expand(value)
                raise NoValue
        smooth, point = self.at_finite_point(node)
        return self._taylor(smooth, self.x, point, self.offset)

    def at_finite_point(self, node: Term) -> tuple[Term, Term]:
        """The term and a point at which it is smooth. At infinity, the variable is replaced by its reciprocal."""

        def invert(part: Node) -> Node:
            match part:
                case _ if self.x.name not in part.free:
                    return part
                case Pow(base, Number(value)) if base == self.x and value < 0 and value.denominator == 1:
                    return power(base, -value)
                case Named(meaning=meaning):
                    return invert(meaning)
                case Symbol():
                    return power(part, -1) if part == self.x else part.map(invert)
            return part.map(invert)

        smooth, point = (invert(node), ZERO) if self.target in INFINITIES else (node, self.target)
        assert isinstance(smooth, Term)
        indexed = [part for part in node.walk() if isinstance(part, Symbol) and part != self.x]
        if any(self.x.name in part.free for part in indexed):
            raise Undecided("nothing is known of the limit of a sequence of unknowns")
        self._require_smooth(smooth, self.x, point)
        return smooth, point

    def _require_smooth(self, value: Term, variable: Symbol, point: Term) -> None:
        if not all(self.case.holds(substitute(need, {variable: point})) for need in smoothness(value, variable)):
            raise Undecided("a function is not smooth at the point that its argument tends to")

    def _taylor(self, value: Term, variable: Symbol, point: Term, small: Expansion) -> Expansion:
        derivatives = [value]
        for _ in range(1, self.order):
            derivatives.append(self.ring.differentiate(Derivative(derivatives[-1], variable)))
        return self.series(
            lambda k: self.case.poly(substitute(derivatives[k], {variable: point})) / factorial(k), small
        )

    def _holds(self, test: Statement) -> bool:
        """Whether it is true close to the target, or false there."""
        match test:
            case _ if self.x.name not in test.free:
                return self.case.holds(test)
            case Compare(relation, left, right) if relation in SIGNS and left.shape.is_scalar:
                return bool(SIGNS[relation] & (NIL, POSITIVE, NEGATIVE)[self.sign(self.expand(subtract(left, right)))])
            case And(parts) | Or(parts):
                return (all if isinstance(test, And) else any)(map(self._holds, parts))
            case Not(inner):
                return not self._holds(inner)
        raise Undecided("a condition must compare scalars")

    def _varying_power(self, base: Term, exponent: Term) -> Expansion:
        sign, count = self.sign(self.expand(base)), self.expand(exponent)
        if sign > 0:
            return self.expand(exp(mul(exponent, log(base))))
        if sign == 0:
            if (direction := self.sign(count)) < 0:
                raise NoValue
            return self.constant(1 - direction)
        # A negative base needs a whole exponent.
        if not self.is_unbounded(count) and self.sign(self.separate(count)[2]):
            raise NoValue
        if not (is_integer(exponent) or exponent == self.x):
            raise Undecided("a power with a negative base may be undefined")
        return Expansion({}, self.bound(self.expand(Pow(negate(base), exponent))))

    def _function(self, function: str, argument: Term) -> Expansion:
        value, row = self.expand(argument), FUNCTIONS[function]
        if function in ("exp", "log"):
            return self.exp(value) if function == "exp" else self.log(value)
        if row.definition is not None:
            return self.expand(row.definition(argument))
        if function == "abs" and not value.terms:
            return value
        if function in ("abs", "sign"):
            return self.scaled(value if function == "abs" else self.constant(1), self.sign(value))
        if self.is_unbounded(value):
            return self._at_infinity(function, argument, self.sign(value))
        _, constant, small = self.separate(value)
        if function in ("gamma", "rgamma") and not constant:
            step = divide if function == "gamma" else mul
            return self.expand(step(Apply(function, add(argument, 1)), argument))
        point = self.case.term(constant)
        self._require_smooth(Apply(function, _POINT), _POINT, point)
        return self._taylor(Apply(function, _POINT), _POINT, point, small)

    def _at_infinity(self, function: str, u: Term, sign: int) -> Expansion:
        def within(main: Term, error: Term) -> Expansion:
            return self.add(self.expand(main), Expansion({}, self.bound(self.expand(error))))

        match function:
            case "sin" | "cos":
                return Expansion({}, UNIT)
            case "floor":
                return self.add(self.expand(u), Expansion({}, UNIT))
            case "arctan":
                return self.expand(subtract(mul(sign, HALF, PI), Apply("arctan", power(u, -1))))
            case "erf":
                tail = divide(exp(negate(power(u, 2))), mul(u, power(PI, HALF)))
                return within(subtract(sign, tail), mul(tail, power(u, -2)))
            case "digamma" if sign > 0:
                return within(subtract(log(u), divide(HALF, u)), power(u, -2))
            case "gamma" | "rgamma" if sign > 0:
                stirling = add(mul(subtract(u, HALF), log(u)), negate(u), mul(HALF, log(mul(2, PI))))
                logarithm = within(add(stirling, divide(Fraction(1, 12), u)), power(u, -3))
                return self.exp(self.scaled(logarithm, 1 if function == "gamma" else -1))
        raise Undecided(f"no rule expands {function} at infinity")
