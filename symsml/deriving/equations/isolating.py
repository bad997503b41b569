"""One equation, solved for one unknown."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from symsml.deriving.equations.linear import as_system
from symsml.deriving.equations.unknowns import opened_in, out_of_sums, unfolding
from symsml.deriving.forms.arithmetic import (
    by_sign,
    chain,
    factors_of,
    inverted,
    is_negative,
    links_of,
    minus,
    negative,
    over,
    plus,
    raised,
    scalar_and_array,
    scaled,
    terms_of,
    times,
)
from symsml.deriving.forms.likeness import are_alike, key
from symsml.deriving.forms.parts import subterms
from symsml.deriving.forms.printing import length, printed
from symsml.deriving.forms.products import apart, is_zero
from symsml.deriving.reasons import joined
from symsml.deriving.rewriting.facts import Facts
from symsml.deriving.rewriting.moves import FACTOR, Move, Rule, condensed, exhausted, last
from symsml.deriving.rules import functions, matrices, sums
from symsml.deriving.rules.brackets import EXPAND, common_scalar
from symsml.deriving.rules.finishing import SURE, finished, finishing
from symsml.deriving.rules.functions import HALF, exp, log
from symsml.deriving.rules.polynomials import factorised
from symsml.deriving.rules.slopes import Variable, moving_part, varies
from symsml.deriving.rules.working import carried_out, in_brief
from symsml.terms import ONE, ZERO, Apply, Compare, Identity, Pow, Term
from symsml.terms.abbreviations import zeros

_MOST_STEPS, _MOST_FINISHING_LINES = 8, 2
# Tidying of this kind is done within the line that gives the value.
_ARITHMETIC = ("", "cancel", EXPAND, FACTOR, functions.SPLIT_LOG)


class Rewritten(NamedTuple):
    """An equation, and the reason why it says the same as the one before."""

    left: Term
    right: Term
    reason: str

    @property
    def equation(self) -> Compare:
        return Compare("=", self.left, self.right)


class Solution(NamedTuple):
    """`is_sure` is false if it divides by what may be zero. `raw` is the value before it is finished."""

    lines: list[Rewritten]
    value: Term
    raw: Term
    is_sure: bool


class Stuck(Exception):
    """The message says at which equation, and why."""


def solved(equation: Compare, unknown: Variable, facts: Facts) -> Solution:
    """Rewrite the equation until the unknown stands alone on the left. Raises `Stuck` if no method gets there."""
    lines = [Rewritten(equation.left, equation.right, "")]
    is_sure = True
    for _ in range(_MOST_STEPS):
        left, right, _ = lines[-1]
        if left == unknown and not varies(right, unknown):
            more = condensed(finishing(right, facts))
            if lines[1:] and all(move.reason in _ARITHMETIC for move in more):
                lines[-1], more = lines[-1]._replace(right=last(right, more)), []
            more = more if len(more) <= _MOST_FINISHING_LINES else in_brief(more)
            lines += [Rewritten(left, move.term, move.reason or "simplify") for move in more]
            return Solution(lines[1:], lines[-1].right, right, is_sure)
        if linear := _linear(left, right, unknown, unknown, facts):
            lines += linear[0]
            is_sure = is_sure and linear[1]
            continue
        step = next((found for method in _METHODS for found in method(left, right, unknown, facts) if found), None)
        if step is None:
            break
        lines += step
    raise Stuck(f"no rule solves {printed(lines[-1].equation)} for {printed(unknown)}")


def _linear(
    left: Term, right: Term, part: Term, unknown: Variable, facts: Facts
) -> tuple[list[Rewritten], bool] | None:
    """If the equation is linear in `part`: the lines that solve it, and whether their divisor is surely invertible."""
    system = as_system(minus(left, right), part, unknown, facts)
    if system is None:
        return None
    collected = Rewritten(
        chain(system.left, part, system.right), system.target, f"collect the terms in ${printed(part)}$"
    )
    holders = [each for each in terms_of(minus(left, right)) if varies(each, unknown)]
    is_scalar = all(side.shape.is_scalar or isinstance(scalar_and_array(side)[1], Identity) for side in system[:2])
    if is_scalar and len(holders) == 1 and are_alike(moving_part(holders[0], unknown), part):
        lines = [Rewritten(part, system.solution(), f"solve for ${printed(part)}$")]
    else:
        lines = [] if are_alike(collected.left, left) and are_alike(collected.right, right) else [collected]
        if collected.left != part:
            lines.append(Rewritten(part, system.solution(), "divide" if is_scalar else "multiply by the inverse"))
    return lines, system.is_regular(facts)


Method = Callable[[Term, Term, Variable, Facts], Iterator[list[Rewritten]]]


def _by_rules(rules: Callable[[Variable], tuple[Rule, ...]]) -> Method:
    def method(left: Term, right: Term, unknown: Variable, facts: Facts) -> Iterator[list[Rewritten]]:
        found = [exhausted(side, rules(unknown), facts) if varies(side, unknown) else [] for side in (left, right)]
        yield _in_one_line(left, right, *found)

    return method


def _carry_out(left: Term, right: Term, unknown: Variable, facts: Facts) -> Iterator[list[Rewritten]]:
    yield _in_one_line(left, right, carried_out(left, facts), carried_out(right, facts))


def _in_one_line(left: Term, right: Term, on_left: list[Move], on_right: list[Move]) -> list[Rewritten]:
    """The equation after the moves on its two sides, as one line; none if there are no moves."""
    return [
        Rewritten(last(left, on_left), last(right, on_right), move.reason or "simplify")
        for move in in_brief(on_left + on_right)
    ]


def _through_one_part(left: Term, right: Term, unknown: Variable, facts: Facts) -> Iterator[list[Rewritten]]:
    """All of the unknown is in one function, which is isolated and then undone."""
    gap = minus(left, right)
    for form in (gap, opened_in(gap, unknown)):
        found = {key(part): part for each in terms_of(form) if (part := moving_part(each, unknown)) != ONE}
        if len(found) == 1 and _undone(part := next(iter(found.values())), part, unknown, facts) is not None:
            linear = _linear(*((left, right) if form is gap else (form, zeros(form.shape))), part, unknown, facts)
            if linear is not None:
                lines = [line._replace(reason=f"solve for ${printed(part)}$") for line in linear[0][-1:]]
                value = finished(lines[-1].right if lines else right, facts)
                if (undone := _undone(part, value, unknown, facts)) is not None:
                    is_reciprocal = isinstance(part, Pow) and part.exponent == times(-1)
                    shown = [] if is_reciprocal else [line._replace(right=value) for line in lines]
                    yield [
                        *shown,
                        undone._replace(reason=f"solve for ${printed(undone.left)}$") if is_reciprocal else undone,
                    ]


def _undone(part: Term, value: Term, unknown: Variable, facts: Facts) -> Rewritten | None:
    """`part` = `value`, with the outermost function of `part` undone."""
    match part:
        case Apply("log", inside):
            return Rewritten(inside, exp(value), "take the exponential")
        case Apply("exp", inside):
            return Rewritten(inside, log(value), "take the logarithm")
        case Apply("tanh", inside):
            return Rewritten(inside, Apply("artanh", value), "invert tanh")
        case Pow(base, exponent) if not varies(base, unknown):
            return Rewritten(exponent, over(log(value), log(base)), "take the logarithm")
    if (matrix := matrices.inverse_of(part)) is not None:
        return Rewritten(matrix, inverted(value), "invert both sides")
    (base, power), *others = apart(part).factors
    if isinstance(part, Pow) and not varies(part.exponent, unknown) and base == part and facts.has_sign(part.base, ">"):
        return Rewritten(part.base, raised(value, over(1, part.exponent)), "take the root")
    if others or power == 1:
        return None
    if is_zero(value):
        return Rewritten(base, value, "a power is zero only where its base is") if power > 0 else None
    root = raised(value, 1 / power) if power > 0 else raised(over(1, value), -1 / power)
    if power.numerator % 2 or facts.has_sign(base, "≥"):
        return Rewritten(base, root, "take the root" if abs(power) > 1 else "raise both sides to a power")
    if facts.has_sign(base, "≤"):
        return Rewritten(base, negative(root), "take the negative root")
    return None


def _on_both_sides(change: Callable[[Term], Term], left: Term, right: Term, reason: str) -> list[Rewritten]:
    return [Rewritten(change(left), change(right), reason)]


def _cancel(left: Term, right: Term, unknown: Variable, facts: Facts) -> Iterator[list[Rewritten]]:
    gap = minus(left, right)
    shared = [f for f in factors_of(common_scalar(terms_of(gap))) if varies(f, unknown) and facts.is_invertible(f)]
    if shared and not is_zero(gap) and all(exponent > 0 for f in shared for _, exponent in apart(f).scalars):
        divisor = times(*shared)
        yield _on_both_sides(partial(scaled, over(1, divisor)), left, right, f"divide by ${printed(divisor)}$")


def _take_logarithms(left: Term, right: Term, unknown: Variable, facts: Facts) -> Iterator[list[Rewritten]]:
    sides = by_sign(minus(left, right))
    bases = [base for side in sides for base, _ in apart(side).scalars if varies(base, unknown)]
    if not any(map(functions.is_exponential, bases)) or any(terms_of(side)[1:] for side in sides):
        return
    if all(facts.has_sign(side, ">") for side in sides):
        rules = (functions.log_density, functions.split_log)
        left, right = (last(log(side), exhausted(log(side), rules, facts)) for side in sides)
        logs = [part for side in (left, right) for part in subterms(side) if functions.argument_of("log", part)]
        if any(varies(part, unknown) and functions.argument_of("log", part) != unknown for part in logs):
            return
        shared = plus(*[part for part in terms_of(left) if any(are_alike(part, other) for other in terms_of(right))])
        yield _on_both_sides(lambda side: minus(side, shared), left, right, "take logarithms")


def _clear_divisors(left: Term, right: Term, unknown: Variable, facts: Facts) -> Iterator[list[Rewritten]]:
    left, right = (opened_in(side, unknown) if _nested_divisor(side, unknown) else side for side in (left, right))
    common = common_scalar(terms_of(minus(left, right)), with_divisors=True)
    factor = times(*[raised(base, -e) for base, e in apart(common).scalars if e < 0 and varies(base, unknown)])
    if factor != ONE:
        factor = times(apart(common).number.denominator, factor)
        yield _on_both_sides(partial(scaled, factor), left, right, f"multiply by ${printed(factor)}$")


def _nested_divisor(term: Term, unknown: Variable) -> bool:
    brackets = [base for part in terms_of(term) for base, e in apart(part).scalars if e > 0 and len(terms_of(base)) > 1]
    inside = [factor for bracket in brackets for part in terms_of(bracket) for factor in apart(part).scalars]
    return any(exponent < 0 and varies(base, unknown) for base, exponent in inside)


def _clear_inverses(left: Term, right: Term, unknown: Variable, facts: Facts) -> Iterator[list[Rewritten]]:
    chains = [links_of(scalar_and_array(part)[1]) for part in terms_of(minus(left, right))]
    ends = [[m for links in chains if (m := matrices.inverse_of(links[end])) and varies(m, unknown)] for end in (0, -1)]
    if any(ends):
        before, after = (found[:1] for found in ends)

        def multiplied(side: Term) -> Term:
            product = plus(*[chain(*before, part, *after) for part in terms_of(side)])
            return last(product, exhausted(product, SURE, facts))

        place = "on both sides" if before and after else "on the left" if before else "on the right"
        yield _on_both_sides(multiplied, left, right, f"multiply by ${printed((before or after)[0])}$ {place}")


def _multiply_out(left: Term, right: Term, unknown: Variable, facts: Facts) -> Iterator[list[Rewritten]]:
    gap = minus(left, right)
    wider = opened_in(gap, unknown)
    if wider != gap and as_system(wider, unknown, unknown, facts):
        lines = _linear(wider, zeros(gap.shape), unknown, unknown, facts)
        assert lines is not None
        yield [lines[0][0]._replace(reason=joined(["multiply out", lines[0][0].reason])), *lines[0][1:]]


def _one_factor(left: Term, right: Term, unknown: Variable, facts: Facts) -> Iterator[list[Rewritten]]:
    """As one fraction, of which just one factor can vanish."""
    whole = factorised(minus(left, right), facts)
    above = [base for base, exponent in apart(whole or ONE).scalars if exponent > 0 and varies(base, unknown)]
    above = [base for base in above if not facts.is_invertible(base)]
    if whole is not None and len(above) == 1 and length(above[0]) < length(minus(left, right)):
        yield [
            Rewritten(whole, ZERO, "write it as one product" if factors_of(whole)[1:] else EXPAND),
            Rewritten(above[0], ZERO, "only one factor can vanish"),
        ]


def _quadratic(left: Term, right: Term, unknown: Variable, facts: Facts) -> Iterator[list[Rewritten]]:
    """Solve by the quadratic formula, if the givens rule out one of the roots."""
    if not (unknown.shape.is_scalar and left.shape.is_scalar):
        return
    powers: dict[int, list[Term]] = {0: [], 1: [], 2: []}
    for part in terms_of(opened_in(minus(left, right), unknown)):
        moving = moving_part(part, unknown)
        degree = next(
            (degree for degree in (0, 1, 2) if moving == raised(unknown, degree) or (not degree and moving == ONE)),
            None,
        )
        if degree is None:
            return
        powers[degree].append(over(part, moving))
    if not powers[2]:
        return
    c, b, a = (plus(*parts) for parts in powers.values())
    c, b, a = map(negative, (c, b, a)) if all(map(is_negative, terms_of(a))) else (c, b, a)
    spread = finished(minus(raised(b, 2), times(4, a, c)), facts)
    roots = [over(plus(negative(b), times(sign, raised(spread, HALF))), times(2, a)) for sign in (1, -1)]
    possible = [root for root in dict.fromkeys(roots) if not facts.holds(Compare("≠", unknown, root))]
    standard = Rewritten(plus(times(a, raised(unknown, 2)), times(b, unknown), c), ZERO, "collect the powers")
    if len(possible) != 1:
        found = " and ".join(printed(finished(root, facts)) for root in roots)
        raise Stuck(
            f"{printed(standard.equation)} has the roots {found}: give a range for {printed(unknown)} that picks one"
        )
    lines = [] if are_alike(standard.left, left) else [standard]
    yield [*lines, Rewritten(unknown, possible[0], "the quadratic formula; the other root is out of range")]


def _with_exponentials(method: Method) -> Method:
    def guarded(left: Term, right: Term, unknown: Variable, facts: Facts) -> Iterator[list[Rewritten]]:
        if any(functions.argument_of("exp", part) and varies(part, unknown) for part in subterms(minus(left, right))):
            yield from method(left, right, unknown, facts)

    return guarded


_METHODS: tuple[Method, ...] = (
    _carry_out,
    _cancel,
    _through_one_part,
    _take_logarithms,
    _by_rules(lambda unknown: (unfolding(unknown),)),
    _by_rules(lambda unknown: (out_of_sums(unknown),)),
    _by_rules(lambda unknown: (sums.pull_out, sums.split_sum, sums.constant_sum)),
    _with_exponentials(_one_factor),
    _clear_divisors,
    _clear_inverses,
    _multiply_out,
    _by_rules(lambda unknown: (functions.merge_logs, functions.merge_powers)),
    _one_factor,
    _quadratic,
)
