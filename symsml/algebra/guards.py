"""Values that are defined only in some places: the branches of a case distinction, and integrands."""

from collections.abc import Callable, Iterable

from symsml.algebra.denominators import reduce_fractions
from symsml.algebra.poly import NIL, POSITIVE, Index, Kind, Monomial, Poly, from_monomial, total
from symsml.algebra.rebuild import is_total, substitute
from symsml.algebra.ring import Ring
from symsml.algebra.sums import linearly


def choose(ring: Ring, branches: Iterable[tuple[Poly, Callable[[], Poly]]]) -> Poly:
    """The value of the first branch whose truth is 1. A branch that can't be taken is not computed."""
    parts, remaining = [], ring.one
    for truth, value in branches:
        if taken := remaining * truth:
            parts.append(_guarded(taken, value()))
        remaining -= taken
        if not remaining:
            break
    return total(ring, parts)


def _guarded(truth: Poly, value: Poly) -> Poly:
    """What may be undefined where `truth` is 0 stays inside an atom, so that its denominators are never cleared."""
    ring = truth.ring
    if truth.is_constant:
        return truth * value
    parts = [(from_monomial(ring, monomial), c) for monomial, c in value.terms.items()]
    return total(ring, [(truth * m if is_total(m) else ring.atom(GUARD, None, (truth, m))).scaled(c) for m, c in parts])


def integral(ring: Ring, lower: Poly | int, upper: Poly | int, body: Callable[[Poly], Poly]) -> Poly:
    """An integral that is only known to be linear. A limit of ±1 as an `int` is infinite."""
    finite = [limit for limit in (lower, upper) if isinstance(limit, Poly)]
    ends = tuple(limit if isinstance(limit, int) else 0 for limit in (lower, upper))
    forwards = (finite[1] - finite[0]).is_surely(POSITIVE) if len(finite) == 2 else ends[0] < ends[1]
    bounds = [
        b if forwards and isinstance(b, Poly) and not b.indices and not b.random else None for b in (lower, upper)
    ]
    index = ring.index(ring.sort(bounds[0], bounds[1], integer=False))

    def piece(monomial: Monomial) -> Poly:
        if not monomial and len(finite) == 2:
            return finite[1] - finite[0]
        return ring.atom(INTEGRAL, ends, (from_monomial(ring, monomial), ring.value(index), *finite), (index,))

    return linearly(reduce_fractions(body(ring.value(index)), (index,)), lambda atom: index in atom.indices, piece)


def _integrate_again(ring: Ring, ends: tuple[int, int], operands: tuple[Poly, ...], private: tuple[Index, ...]) -> Poly:
    body, _, *finite = operands
    lower, upper = (end or finite.pop(0) for end in ends)
    return integral(ring, lower, upper, lambda x: substitute(body, {private[0]: x}))


GUARD = Kind("guard", lambda ring, _, operands, private: _guarded(*operands), sign=lambda a: a.operands[1].sign | NIL)
# Its parts need not converge, so it is never known to be defined, nor its sign.
INTEGRAL = Kind("integral", _integrate_again, needs=lambda atom: [(atom.ring.zero, POSITIVE)])
