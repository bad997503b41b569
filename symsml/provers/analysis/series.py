"""Finite and infinite sums whose terms are a rational function of the index times powers and factorials.

The range is cut where a case distinction changes. Each part must be a polynomial times a geometric, exponential,
binomial or negative binomial term, a logarithmic series, or a sum of fractions that telescopes or gives ζ(2) or ζ(4).
These formulas are trusted, each with its region of convergence. A finite part with no closed form is kept.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from math import comb, factorial, floor

from symsml.algebra import Poly
from symsml.algebra.exponentials import exp, general_power, log
from symsml.algebra.factoring import factor
from symsml.algebra.poly import NIL, NONNEGATIVE, POSITIVE, from_monomial, product, total
from symsml.algebra.powers import GROUP
from symsml.algebra.rebuild import assign
from symsml.algebra.special import apply
from symsml.errors import Undecided, attempt
from symsml.provers.analysis.cases import Case, NoValue, Split
from symsml.provers.analysis.integrals import extended_sum
from symsml.provers.analysis.intervals import HALF, Cut, Interval, infinity, parts_by, unused
from symsml.provers.analysis.kernels import cancelled, partial_fractions
from symsml.provers.analysis.limits import divergence
from symsml.provers.analysis.summands import Summand, summands
from symsml.terms import INFINITY, PI, ZERO, Fold, Symbol, Term, substitute
from symsml.terms.build import add, fresh_index, subtract, term

_LONGEST_WRITTEN, _DEEPEST_CUT, _HIGHEST_DEGREE = 24, 4, 12
_ZETA = {2: Fraction(1, 6), 4: Fraction(1, 90)}


class _Diverges(Exception):
    """One summand's series has been shown not to converge; `sign` is that of its infinite value, or 0."""

    def __init__(self, sign: int) -> None:
        self.sign = sign


def series(case: Case, node: Fold) -> Term:
    ends = [end for end in (node.lower, node.upper) if end != INFINITY]
    if not node.shape.is_scalar or not all(case.poly(end).is_integer for end in ends):
        raise Undecided("a series must be of scalars, between integers")
    extents = [part.lower.free | part.upper.free for part in node.body.walk() if isinstance(part, Fold)]
    extents += [extent.free for part in node.body.walk() if isinstance(part, Term) for extent in part.shape]
    if any(node.index.name in names for names in extents):
        raise Undecided("no rule sums terms whose own length varies")
    k = unused(case, node.index, node)
    return _between(case, k, node.lower, node.upper, substitute(node.body, {node.index: k}), 0)


def _between(case: Case, k: Symbol, lower: Term, upper: Term, body: Term, cuts: int) -> Term:
    last: Term = INFINITY
    if upper != INFINITY:
        length = case.poly(subtract(upper, lower))
        if length.is_constant and length.constant < _LONGEST_WRITTEN:
            values = [_term_at(case, body, k, add(lower, j)) for j in range(int(length.constant) + 1)]
            return case.term(case.poly(add(*values)))
        if (cuts and _is_zero(case, k, lower, upper, body)) or not case.has(length, NONNEGATIVE):
            return ZERO
        last = case.term(length)
    on = Interval(case, k, ZERO, last)
    try:
        plain = on.resolved(substitute(body, {k: add(k, lower)}), on.varies)
        if not on.defines(plain):
            raise NoValue
    except Cut as cut:
        point = case.poly(add(cut.point, lower))
        if cuts >= _DEEPEST_CUT or not (point.is_integer or point.is_constant):
            raise Undecided("a sum can't be cut where its terms change their form") from None
        middle = case.term(point) if point.is_integer else term(floor(point.constant))
        ranges = ((lower, subtract(middle, 1)), (middle, middle), (add(middle, 1), upper))
        return extended_sum(case, [_between(case, k, a, b, body, cuts + 1) for a, b in ranges])
    try:
        value = attempt(_closed, on, plain)
    except Cut:
        value = None
    if value is not None:
        return value
    if last != INFINITY and cuts:
        j = fresh_index(plain, lower, upper)
        return Fold("sum", j, lower, upper, substitute(plain, {k: subtract(j, lower)}))
    if last == INFINITY and (sign := divergence(case, k, INFINITY, 0, plain)):
        return infinity(sign)
    raise Undecided("no closed form was found for a series")


def _is_zero(case: Case, k: Symbol, lower: Term, upper: Term, body: Term) -> bool:
    """Whether every term is zero, so that it does not matter if there are any."""
    on = Interval(case, k, lower, upper)
    try:
        return on.defines(plain := on.resolved(body, on.varies)) and not on.poly(plain)
    except (Cut, Split, NoValue, Undecided):
        return False


def _term_at(case: Case, body: Term, k: Symbol, place: Term) -> Term:
    value = case.resolved(substitute(body, {k: place}), lambda node: True)
    if not case.defines(value):
        raise NoValue
    return value


def _closed(on: Interval, body: Term) -> Term:
    values, failures = [], []
    for summand in summands(on, body) if on.poly(body) else ():
        try:
            values.append(_sum(on, summand) if summand.rational else on.algebra.zero)
        except _Diverges as failure:
            failures.append(failure.sign)
    if len(failures) > 1:
        raise Undecided("the divergent parts of a series might cancel")
    if failures == [0]:
        raise NoValue
    return infinity(failures[0]) if failures else on.term(total(on.algebra, values))


def _sum(on: Interval, summand: Summand) -> Poly:
    if summand.below:
        return _with_factorials(on, summand)
    if summand.above:
        raise Undecided("no rule sums a factorial")
    rational, ratio = summand.rational, summand.ratio
    if on.upper != INFINITY and summand.falling != on.algebra.one:
        last = on.poly(on.upper)
        if ratio == on.algebra.one:
            rational, ratio = _at(on, rational, last - on.x), summand.falling
        elif on.has(summand.falling, NIL):
            return _at(on, rational, last) * general_power(ratio, last)
        else:
            rational, ratio = rational * general_power(summand.falling, last), ratio / summand.falling
    coefficients = on.polynomial(rational, _HIGHEST_DEGREE)
    return _of_fractions(on, rational, ratio) if coefficients is None else _geometric(on, coefficients, ratio)


def _at(on: Interval, poly: Poly, value: Poly | int) -> Poly:
    assert on.x.atom is not None
    return assign(poly, on.x.atom, on.algebra.zero + value)


def _geometric(on: Interval, p: list[Poly], r: Poly) -> Poly:
    """With r q(k + 1) − q(k) = p(k), the sum of p(k) rᵏ telescopes."""
    ring = on.algebra
    if on.upper == INFINITY and not (on.has(1 - r, POSITIVE) and on.has(1 + r, POSITIVE)):
        if sign := next(filter(None, map(on.sign, reversed(p))), 0):
            raise _Diverges(sign if on.has(r, POSITIVE) else 0)
        return ring.zero
    if on.has(1 - r, NIL):
        count = on.poly(on.upper) + 1
        return total(ring, [c * _falling(count, d + 1) / (d + 1) for d, c in enumerate(_differences(p))])
    q = [ring.zero] * len(p)
    for d in reversed(range(len(p))):
        if rest := p[d] - r * total(ring, [q[j] * comb(j, d) for j in range(d + 1, len(p))]):
            q[d] = rest / (r - 1)
    if on.upper == INFINITY:
        return -q[0]
    count = on.poly(on.upper) + 1
    return total(ring, [c * count**d for d, c in enumerate(q) if c]) * general_power(r, count) - q[0]


def _falling(value: Poly, count: int) -> Poly:
    return product(value.ring, [value - j for j in range(count)])


def _differences(p: list[Poly]) -> list[Poly]:
    """The coefficients of a polynomial in the falling powers 1, k, k(k − 1), …"""
    degree = max((d for d, c in enumerate(p) if c), default=0)
    values = [total(p[0].ring, [c * k**d for d, c in enumerate(p)]) for k in range(degree + 1)]
    found = []
    for d in range(degree + 1):
        found.append(values[0] / factorial(d))
        values = [b - a for a, b in pairwise(values)]
    return found


def _with_factorials(on: Interval, summand: Summand) -> Poly:
    """After a shift the term is p(i) w(i) rⁱ / i!, and the generating function of w is differentiated."""
    ring, r, rational = on.algebra, summand.ratio, summand.rational
    (slope, start), *others = sorted(summand.below, key=lambda gamma: (-gamma[0], not gamma[1].is_constant))
    if not (start.is_constant and start.is_integer and abs(start.constant) < _LONGEST_WRITTEN):
        raise Undecided("no rule sums these factorials")
    if slope == 2 and not (others or summand.above) and on.upper == INFINITY and on.name not in rational.names:
        return rational * _alternate_terms(on, r, int(start.constant))
    for _ in range(_HIGHEST_DEGREE if start.constant > 0 else 0):
        if on.polynomial(rational, _HIGHEST_DEGREE) is None:
            rational, start = cancelled(rational * (on.x + start)), start + 1
    shift = int(start.constant) - 1
    p = on.polynomial(_at(on, rational, on.x - shift), _HIGHEST_DEGREE)
    if slope != 1 or p is None:
        raise Undecided("no rule sums these factorials")
    weights = _weights(on, summand, others, shift)
    if shift > 0 and on.has(r, NIL):
        return _at(on, rational, 0) * weights.term(shift) / factorial(shift)
    whole = [c * r**d * weights.derivative(d) for d, c in enumerate(_differences(p)) if c]
    head = [_at(on, rational, i - shift) * r**i * weights.term(i) / factorial(i) for i in range(shift)]
    return (total(ring, whole) - total(ring, head)) * r**-shift


@dataclass(frozen=True)
class _Weights:
    """w(i), and the derivatives at r of Σ w(i) rⁱ / i!."""

    term: Callable[[int], Poly]
    derivative: Callable[[int], Poly]


def _weights(on: Interval, summand: Summand, below: list[tuple[int, Poly]], shift: int) -> _Weights:
    r, s = summand.ratio, summand.falling
    match on.upper == INFINITY, summand.above, below:
        case True, [], []:
            return _Weights(lambda i: on.algebra.one, lambda d: exp(r))
        case True, [(1, a)], [] if all(on.has(margin, POSITIVE) for margin in (a - shift, 1 - r, 1 + r)):
            a -= shift
            return _Weights(
                lambda i: apply("gamma", a + i), lambda d: apply("gamma", a + d) * general_power(1 - r, -a - d)
            )
        case False, [], [(-1, top)] if top - 1 == on.poly(on.upper) and shift >= 0:
            n = top - 1 + shift

            def derivative(d: int) -> Poly:
                if not (n - d).is_surely(NONNEGATIVE) and on.has(r + s, NIL):
                    raise Undecided("a power of zero may be undefined")
                return _falling(n, d) * general_power(r + s, n - d) / apply("gamma", n + 1)

            return _Weights(lambda i: general_power(s, n - i) * _falling(n, i) / apply("gamma", n + 1), derivative)
    raise Undecided("no rule sums these factorials")


def _alternate_terms(on: Interval, r: Poly, start: int) -> Poly:
    """Σ rᵏ/(2k)! if `start` is 1, and Σ rᵏ/(2k + 1)! if it is 2."""
    if start not in (1, 2):
        raise Undecided("no rule sums these factorials")
    if not (sign := on.sign(r)):
        return on.algebra.one
    for base, _ in factor(r)[1]:
        on.sign(base)
    root = (r * sign) ** HALF
    even, odd = (exp(root) + exp(-root)) / 2, (exp(root) - exp(-root)) / 2
    if sign < 0:
        even, odd = apply("cos", root), apply("sin", root)
    return even if start == 1 else odd / root


def _of_fractions(on: Interval, rational: Poly, r: Poly) -> Poly:
    ring, separated = on.algebra, partial_fractions(on, rational)
    if not (on.defines(on.term(separated)) and on.vanishes(separated - rational)):
        raise Undecided("no partial fractions were found")
    values, poles, polynomial = [], [], ring.zero
    for monomial, c in parts_by(separated, on.name).items():
        line = on.polynomial(monomial[0][0].operands[0], 1) if monomial and monomial[0][0].kind is GROUP else None
        if len(monomial) == 1 and line and monomial[0][1].denominator == 1 and on.has(line[0] * line[1], POSITIVE):
            poles.append((c * line[1] ** monomial[0][1], line[0] / line[1], -int(monomial[0][1])))
        else:
            polynomial += from_monomial(ring, monomial) * c
    p = on.polynomial(polynomial, _HIGHEST_DEGREE)
    is_plain = on.has(1 - r, NIL)
    if p is None or (is_plain and not on.vanishes(total(ring, [c for c, _, order in poles if order == 1]))):
        raise Undecided("no rule sums these fractions")
    if not is_plain and on.upper == INFINITY and not (on.has(1 - r, POSITIVE) and on.has(1 + r, NONNEGATIVE)):
        if len(poles) == 1 and not polynomial and (sign := on.sign(poles[0][0])):
            raise _Diverges(sign if on.has(r, POSITIVE) else 0)
        raise Undecided("a series may not converge")
    for c, start, order in poles:
        values.append(c * _of_pole(on, start, order, None if is_plain else r))
    return total(ring, values) + (_geometric(on, p, r) if polynomial else 0)


def _of_pole(on: Interval, start: Poly, order: int, r: Poly | None) -> Poly:
    """Σ rᵏ/(k + start)^order. With no r, a simple pole is summed up to a part that all of them share."""
    if r is None and order == 1:
        end = on.algebra.zero if on.upper == INFINITY else apply("digamma", start + on.poly(on.upper) + 1)
        return end - apply("digamma", start)
    if on.upper == INFINITY and start.is_constant and start.constant in range(1, _LONGEST_WRITTEN):
        skipped = range(1, int(start.constant))
        if r is None and order in _ZETA:
            return on.poly(PI) ** order * _ZETA[order] - sum(Fraction(1, j**order) for j in skipped)
        if r is not None and order == 1:
            if on.has(r, NIL):
                return start**-1
            return (-log(1 - r) - total(on.algebra, [r**j / j for j in skipped])) * r**-start.constant
    raise Undecided("no rule sums these fractions")
