"""Integrals of a scalar over an interval, proper or improper.

The interval is cut at each kink, jump and singular point. On each piece the integrand must be defined, and one of
these applies: a formula of `definite`; an antiderivative that is smooth on the piece, has the integrand as its
derivative, and has limits at both ends; a monotone change of variable; or a comparison that shows divergence.
A principal value is no value.
"""

from collections.abc import Iterator
from functools import partial

from symsml.algebra import Poly
from symsml.algebra.derivatives import Partial
from symsml.algebra.exponentials import EXP, LOG
from symsml.algebra.powers import GROUP
from symsml.algebra.rebuild import nested_atoms
from symsml.errors import Undecided, attempt
from symsml.provers.analysis.antiderivatives import antiderivative
from symsml.provers.analysis.cases import Case, NoValue
from symsml.provers.analysis.definite import evaluate, formulas
from symsml.provers.analysis.intervals import INFINITIES, MINUS_INFINITY, Interval, infinity, parts_by, pieces, unused
from symsml.provers.analysis.kernels import cancelled
from symsml.provers.analysis.limits import divergence, one_sided
from symsml.provers.analysis.smoothness import prepared, smoothness
from symsml.terms import INFINITY, ONE, ZERO, Derivative, Integral, Symbol, Term, substitute
from symsml.terms.build import add, divide, mul, negate, subtract
from symsml.terms.functions import exp, log

_MOST_CHANGES = 2
# The new limits, the old variable in terms of the new one, and the magnitude of its derivative.
Change = tuple[Term, Term, Term, Term]


def integral(case: Case, node: Integral) -> Term:
    if not node.shape.is_scalar:
        raise Undecided("no rule integrates an array")
    x = unused(case, node.variable, node)
    body = prepared(case.assuming(), substitute(node.body, {node.variable: x}), x)
    lower, upper = (end if end in INFINITIES else case.term(case.poly(end)) for end in (node.lower, node.upper))
    if lower in INFINITIES or upper in INFINITIES:
        direction = INFINITIES.get(upper, 0) - INFINITIES.get(lower, 0)
    else:
        direction = case.sign(case.poly(subtract(upper, lower)))
    if direction < 0:
        return opposite(_between(case, x, upper, lower, body, 0))
    return _between(case, x, lower, upper, body, 0) if direction else ZERO


def opposite(value: Term) -> Term:
    return infinity(-INFINITIES[value]) if value in INFINITIES else negate(value)


def extended_sum(case: Case, values: list[Term]) -> Term:
    infinite = list(dict.fromkeys(value for value in values if value in INFINITIES))
    if len(infinite) > 1:
        raise NoValue
    return infinite[0] if infinite else values[0] if len(values) == 1 else case.term(case.poly(add(*values)))


def _between(case: Case, x: Symbol, lower: Term, upper: Term, body: Term, changes: int) -> Term:
    return extended_sum(case, [v for *_, v in pieces(case, x, lower, upper, partial(_on_piece, body, changes))])


def _on_piece(body: Term, changes: int, on: Interval) -> Term:
    body = on.resolved(body, on.varies)
    if not on.defines(body):
        raise NoValue
    integrand = on.poly(body)
    if not integrand:
        return ZERO
    if parts := formulas(on, integrand):
        if (value := evaluate(on, parts)) is not None:
            return on.term(value)
        if infinite := attempt(_infinite, on, body):
            return infinite
    if found := attempt(_by_antiderivative, on, body, integrand):
        return found
    for options in _changes(on, integrand) if changes < _MOST_CHANGES else ():
        if found := attempt(_by_changes, on, body, options, changes + 1):
            return found
    if (
        not changes
        and (on.lower, on.upper) == (MINUS_INFINITY, INFINITY)
        and (found := attempt(_by_symmetry, on, body))
    ):
        return found
    if not changes and (infinite := _infinite(on, body)):
        return infinite
    raise Undecided("no closed form was found for an integral")


def _by_antiderivative(on: Interval, body: Term, integrand: Poly) -> Term | None:
    guess = _of_unspecified(on, body, integrand) or antiderivative(on, integrand)
    if guess is None:
        return None
    x, primitive = on.variable, on.resolved(on.term(guess), on.varies)
    if not all(map(on.holds, smoothness(primitive, x))):
        return None
    if not on.vanishes(on.poly(Derivative(primitive, x)) - integrand):
        return None
    start, end = (one_sided(on.outer, x, end, side, primitive) for end, side in ((on.lower, 1), (on.upper, -1)))
    return extended_sum(on.outer, [end, opposite(start)])


def _of_unspecified(on: Interval, body: Term, integrand: Poly) -> Poly | None:
    """A multiple of an unspecified function, or of a derivative of it, plus a linear term."""
    constant = parts_by(integrand, on.name).get((), on.algebra.zero)
    for part in body.walk():
        if isinstance(part, Partial) and part.shape.is_scalar:
            before = Partial(part.call, part.slots[:-1]) if len(part.slots) > 1 else part.call
            if before.free <= body.free and (slope := on.poly(Derivative(before, on.variable))):
                ratio = cancelled((integrand - constant) / slope)
                if on.name not in ratio.names:
                    return on.poly(before) * ratio + constant * on.x
    return None


def _by_symmetry(on: Interval, body: Term) -> Term | None:
    """If the integral over the line converges absolutely, only the even part of the integrand counts."""
    if _infinite(on, body) is not None or not all(map(on.holds, smoothness(body, on.variable))):
        return None
    even = cancelled(on.poly(add(body, substitute(body, {on.variable: negate(on.variable)}))))
    return _between(on.outer, on.variable, ZERO, INFINITY, on.term(even), _MOST_CHANGES)


def _infinite(on: Interval, body: Term) -> Term | None:
    """The integrand is smooth inside, so only the ends can make the integral diverge."""
    if not all(map(on.holds, smoothness(body, on.variable))):
        return None
    signs = [divergence(on.outer, on.variable, end, side, body) for end, side in ((on.lower, 1), (on.upper, -1))]
    return extended_sum(on.outer, [infinity(sign) for sign in signs if sign]) if any(signs) else None


def _by_changes(on: Interval, body: Term, options: list[Change], changes: int) -> Term:
    x = on.variable
    parts = [(lower, upper, mul(substitute(body, {x: old}), slope)) for lower, upper, old, slope in options]
    return extended_sum(on.outer, [_between(on.outer, x, *part, changes) for part in parts])


def _changes(on: Interval, integrand: Poly) -> Iterator[list[Change]]:
    """Ways to write the integral as a sum of others."""
    x, lower, upper = on.variable, on.lower, on.upper

    def mapped(new: Term) -> list[Term]:
        return [one_sided(on.outer, x, end, side, new) for end, side in ((lower, 1), (upper, -1))]

    atoms = [atom for atom in nested_atoms(integrand) if on.name in atom.head.names]
    inner = [inside for atom in atoms for operand in atom.operands for inside in operand.atoms]
    lines = [line for atom in inner if atom.kind is EXP and (line := on.polynomial(atom.operands[0], 1)) and line[1]]
    if lines and (sign := on.sign(lines[0][1])):
        rate = on.term(lines[0][1] * sign)
        start, end = mapped(exp(mul(rate, x)))
        yield [(start, end, divide(log(x), rate), divide(1, mul(rate, x)))]
    if any(atom.kind is LOG and atom.operands[0] == on.x for atom in atoms) and on.sign(on.x) > 0:
        start, end = mapped(log(x))
        yield [(start, end, exp(x), exp(x))]
    curves = [q for atom in atoms if atom.kind in (GROUP, LOG) and (q := on.polynomial(atom.operands[0], 2))]
    if lower == MINUS_INFINITY and upper == INFINITY:
        centres = [on.term(-b / a / 2) for _, b, a in curves if on.sign(a)]
        centre = centres[0] if centres else ZERO
        yield [(ZERO, INFINITY, add(centre, mul(side, x)), ONE) for side in (1, -1)]
    elif lower == MINUS_INFINITY:
        yield [(ZERO, INFINITY, subtract(upper, x), ONE)]
    elif upper == INFINITY:
        if lower != ZERO:
            yield [(ZERO, INFINITY, add(lower, x), ONE)]
    elif (lower, upper) != (ZERO, ONE):
        yield [(ZERO, ONE, add(lower, mul(subtract(upper, lower), x)), subtract(upper, lower))]
    for c, b, a in curves[:1]:
        if c and not a and on.sign(b):
            zero = on.term(-c / b)
            start, end = mapped(subtract(x, zero))
            yield [(start, end, add(x, zero), ONE)]
