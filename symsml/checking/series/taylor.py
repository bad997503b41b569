"""Taylor's theorem: where both sides are smooth, a claim about an order is one about their first derivatives."""

from dataclasses import replace
from fractions import Fraction
from math import ceil, factorial, floor, inf
from typing import NamedTuple

from symsml.checking.result import Result, Verdict
from symsml.checking.series.reduction import Reduction
from symsml.errors import Code, Undecided
from symsml.provers.analysis.cases import Case
from symsml.provers.analysis.smoothness import smoothness
from symsml.terms import (
    ONE,
    ZERO,
    Add,
    Apply,
    At,
    Binding,
    Call,
    Compare,
    Derivative,
    MatMul,
    Mul,
    Named,
    Number,
    Pow,
    Statement,
    Symbol,
    Term,
    Transpose,
    substitute,
)
from symsml.terms.abbreviations import zeros
from symsml.terms.build import add, compare, divide, fresh_name, meaning, mul, negate, power
from symsml.terms.conditions import conditions
from symsml.terms.latex import latex
from symsml.terms.orders import (
    NORMS,
    Asymptotic,
    Remainder,
    centred,
    derivative_order,
    differentiated_calls,
    homogeneity,
    polynomial_degree,
    summands,
    written_order,
)

_MOST_COEFFICIENTS = 9


class _Reach(NamedTuple):
    """Agreement of all powers below `enough` proves the claim, and a difference below `needed` refutes it."""

    enough: int | None
    needed: int


class Taylor:
    """All the small variables are scaled by one t > 0, and the sides are compared power by power of t."""

    def __init__(self, reduction: Reduction, claim: Asymptotic, hypotheses: list[Statement]) -> None:
        self.reduction, self.hypotheses = reduction, hypotheses
        self.claim, self.steps = centred(claim, claim.approaches, reduction.names())
        self.names = frozenset(step.name for step in self.steps)
        self.sides = {each.side for each in claim.approaches}
        first = self.steps[0]
        self.is_single = len(self.steps) == 1 and first.shape.is_scalar and not first.indices
        self.t = first if self.is_single else Symbol(fresh_name("t", reduction.names(self.claim)))

    def verdict(self) -> Result | None:
        reach, reduction = self._reach(), self.reduction
        left, right = (_cleared(self._scaled(side), self.t) for side in (self.claim.left, self.claim.right))
        pole = max(left.pole, right.pole)
        sides = [side.times_power(self.t, pole) for side in (left, right)]
        count = max(reach.enough or 0, reach.needed) + pole
        if count > _MOST_COEFFICIENTS or self.t.integer:
            return None
        defined = [self._at_zero(need) for side in sides for need in conditions(side)]
        smooth = [self._at_zero(need) for side in sides for need in smoothness(side, self.t)]
        case = Case(reduction.prover(self.hypotheses))
        if any(_is_plainly_false(case, need) for need in (*defined, *smooth)):
            return None
        shown = [need for need in dict.fromkeys(defined) if not case.algebra.is_evident(need)]
        case = case.assuming(*shown)
        kinks = [need for need in dict.fromkeys(smooth) if not (case.algebra.is_evident(need) or case.proves(need))]
        facts = [*self.hypotheses, *shown, *kinks]
        results = []
        for order in range(max(count, 1)):
            pair = [self._coefficient(side, order) for side in sides[:: 1 if count > 0 else 2]]
            equal = Compare("=", pair[0], pair[-1])
            results.append(result := reduction.ask(equal, facts, search=True))
            if result.verdict is Verdict.REFUTED and order < reach.needed + pole:
                # Sides that differ even at 0, as √(h² + 1) and h do, may be close somewhere else.
                if (
                    order <= pole
                    and self.claim.relation == "≈"
                    and not (self.claim.is_stated or Call in self.claim.kinds)
                ):
                    return reduction.unknown(
                        r"the sides differ at 0: give the limit, as in h \to 0", Code.AMBIGUOUS_NOTATION
                    )
                return reduction.refuted(result, self._note(order - pole))
            if not result:
                return reduction.undecided(result)
        if reach.enough is None or not self._gauge_is_usable(facts, sides[1], count):
            return reduction.unknown("the sides agree at first, but the remainder may be smaller than they allow")
        if self.claim.derivatives and self._derivatives_needed(count) > self.claim.derivatives:
            return reduction.unknown("it holds for smooth functions, but the givens promise fewer derivatives")
        if kinks:
            reason = f"it holds if {latex(kinks[0])}, where both sides are smooth: add that as a given"
            return reduction.unknown(reason, Code.MAY_NOT_EXIST)
        return replace(reduction.proved("Taylor's theorem", results), conditions=tuple(map(latex, shown)))

    def _derivatives_needed(self, count: int) -> int:
        """With k derivatives at the point, the polynomial of degree k leaves o(tᵏ), and that of degree k - 1 O(tᵏ)."""
        moving = [part for part in self.claim.walk() if isinstance(part, At) and part.free & self.names]
        is_little = all(each.is_little for each in self.claim.allowed)
        return count - is_little + max(map(derivative_order, moving), default=0)

    def _reach(self) -> _Reach:
        claim, names = self.claim, self.names
        if claim.relation != "≈":
            needed = min(map(self._needed, claim.allowed))
            if any(self._needed(each) < needed for each in claim.dropped):
                raise Undecided("a remainder is dropped that the other side does not allow for")
            return _Reach(self._enough(needed), needed)
        if claim.degree is not None:
            written = min(polynomial_degree(side, names) for side in (claim.left, claim.right))
            return _Reach(
                claim.degree + 1 if written <= claim.degree or written == inf else int(written) + 1, claim.degree + 1
            )
        short = min(claim.right, claim.left, key=lambda side: polynomial_degree(side, names))
        order = max(floor(written_order(short, names)), 0)
        sure = min(order, derivative_order(short)) if differentiated_calls(short) else order
        return _Reach(order + 1, sure + 1 if polynomial_degree(short, names) < inf else min(sure, 1) + 1)

    def _needed(self, remainder: Remainder) -> int:
        degrees = [homogeneity(part, self.names) for part in summands(meaning(remainder.gauge))]
        if None in degrees:
            raise Undecided("the remainder is no power of the small variables")
        return _powers_below(min(degree for degree in degrees if degree is not None), remainder.is_little)

    def _enough(self, needed: int) -> int | None:
        """The remainders must bound a power of each small variable, as h² + k² does and hk does not."""
        if self.is_single:
            return needed
        counts: dict[str, int] = {}
        for each in self.claim.allowed:
            for name, degree in _pure_powers(each.gauge, self.names).items():
                counts[name] = min(_powers_below(degree, each.is_little), counts.get(name, _MOST_COEFFICIENTS + 1))
        return max(counts.values()) if counts.keys() == self.names and not any(s.indices for s in self.steps) else None

    def _gauge_is_usable(self, facts: list[Statement], right: Term, count: int) -> bool:
        """A remainder such as O(h² g²) is 0 if g is, and 1 - cos h ≈ sin² h needs a term that is not 0."""
        claim, ask = self.claim, self.reduction.ask
        if claim.relation == "≈":
            is_expanded = min(polynomial_degree(side, self.names) for side in (claim.left, claim.right)) < inf
            if is_expanded or claim.degree is not None or Call in claim.kinds:
                return True
            last = self._coefficient(right, count - 1)
            return ask(Compare("=", last, zeros(last.shape)), facts).verdict is Verdict.REFUTED
        if not self.is_single or all(
            _pure_powers(each.gauge, self.names) or not each.gauge.free for each in claim.allowed
        ):
            return all(each.gauge != ZERO for each in claim.allowed)
        if len(claim.allowed) > 1 or homogeneity(claim.allowed[0].gauge, self.names) is None:
            return False
        factor = substitute(claim.allowed[0].gauge, {self.t: ONE})
        if ask(compare(factor, "≠", zeros(factor.shape)), facts):
            return True
        vanishing = [compare(root, "=", zeros(root.shape)) for root in _roots(claim.allowed[0].gauge) if root != self.t]
        return all(ask(Compare("=", claim.left, claim.right), [*facts, fact]) for fact in vanishing)

    def _scaled(self, side: Term) -> Term:
        if self.is_single:
            return substitute(side, {self.t: negate(self.t)}) if self.sides == {-1} else side
        every = [
            replace(s, indices=tuple(Symbol(f"%{n}", integer=True) for n in range(len(s.indices)))) for s in self.steps
        ]
        return substitute(side, {step: mul(self.t, step) for step in every})

    def _at_zero(self, need: Statement) -> Statement:
        return substitute(need, {self.t: ZERO})

    def _coefficient(self, side: Term, order: int) -> Term:
        for _ in range(order):
            side = Derivative(side, self.t)
        return (
            divide(At(side, (Binding(self.t, ZERO),)), factorial(order)) if order else substitute(side, {self.t: ZERO})
        )

    def _note(self, order: int) -> str:
        variables = ", ".join(map(latex, self.steps))
        return f"the sides are the {'coefficients' if self.is_single else 'terms'} of order {order} in {variables}"


def _powers_below(degree: Fraction, is_little: bool) -> int:
    return floor(degree) + 1 if is_little else ceil(degree)


def _is_plainly_false(case: Case, need: Statement) -> bool:
    return isinstance(need, Compare) and need.relation in "<>≠" and not any(case.algebra.gaps(need.left, need.right))


def _pure_powers(gauge: Term, names: frozenset[str]) -> dict[str, Fraction]:
    """For a sum of powers of the sizes of single variables, the lowest power of each; otherwise nothing."""
    match gauge:
        case Symbol(name) if name in names:
            return {name: Fraction(1)}
        case Named(form, (inner, *_)) if form in NORMS:
            return {name: p * (2 if form.endswith("^2") else 1) for name, p in _pure_powers(inner, names).items()}
        case Named(meaning=inner) | Apply("abs", inner) | Mul((Number(), inner)):
            return _pure_powers(inner, names)
        case Pow(base, Number(exponent)) if exponent > 0 or isinstance(base, Symbol):
            return {name: p * exponent for name, p in _pure_powers(base, names).items()}
        case MatMul((Transpose(first), second)) if first == second:
            return {name: 2 * p for name, p in _pure_powers(first, names).items()}
        case Add(terms) if all(parts := [_pure_powers(part, names) for part in terms]):
            return {name: min(part[name] for part in parts if name in part) for each in parts for name in each}
        case Mul(factors) if len(gauge.free) == 1 and all(parts := [_pure_powers(part, names) for part in factors]):
            return {name: sum((part[name] for part in parts), Fraction(0)) for name in parts[0]}
    return {}


def _roots(gauge: Term) -> list[Term]:
    """Terms of which one is zero wherever the gauge is."""
    match gauge:
        case Named(form, (inner, *_)) if form in NORMS:
            return _roots(inner)
        case Apply("abs", inner) | Pow(inner, Number()):
            return _roots(inner)
        case Mul(factors) if sum(not part.shape.is_scalar for part in factors) <= 1:
            return [root for part in factors for root in _roots(part)]
    return [] if isinstance(gauge, Number) and gauge.value else [gauge]


class _Cleared(NamedTuple):
    """`smooth` divided by t to the power `pole`."""

    pole: int
    smooth: Term

    def times_power(self, t: Symbol, count: int) -> Term:
        return mul(power(t, count - self.pole), self.smooth) if count > self.pole else self.smooth


def _cleared(value: Term, t: Symbol) -> _Cleared:
    """With the powers of t that divide it taken out, as from a difference quotient."""
    match meaning(value):
        case Pow(base, Number(ratio=(count, 1))) if count < 0:
            degree = homogeneity(base, frozenset([t.name]))
            if degree and degree > 0 and degree.denominator == 1 and polynomial_degree(base, t.free) < inf:
                return _Cleared(int(-count * degree), power(substitute(base, {t: ONE}), count))
        case Mul(factors):
            parts = [_cleared(part, t) for part in factors]
            if pole := sum(part.pole for part in parts):
                return _Cleared(pole, mul(*[part.smooth for part in parts]))
        case Add(terms):
            parts = [_cleared(part, t) for part in terms]
            if pole := max(part.pole for part in parts):
                return _Cleared(pole, add(*[part.times_power(t, pole) for part in parts]))
    return _Cleared(0, value)
