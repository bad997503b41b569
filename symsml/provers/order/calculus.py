"""Inequalities by calculus in one variable, the other symbols held fixed.

Accepts: a normal form that is built from the variable by arithmetic, powers, exp, log and smooth functions.
Method: it is not negative at an anchor and grows away from it, which is shown in the same way for the derivative; or it
is concave between two ends at which it is not negative. Side conditions: it is smooth on the whole open interval from
the anchor to the variable's bound, and continuous at the anchor. Limits: no anchor at infinity or at a singularity.
"""

from collections.abc import Iterator
from fractions import Fraction

from symsml.algebra import Algebra
from symsml.algebra.entries import ENTRY
from symsml.algebra.exponentials import EXP, LOG, exp, log
from symsml.algebra.factoring import factor
from symsml.algebra.poly import (
    ANY_SIGN,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    Atom,
    Exponent,
    Poly,
    product,
)
from symsml.algebra.powers import GROUP
from symsml.algebra.rebuild import assign, nested_atoms
from symsml.algebra.signs import Fact
from symsml.algebra.slopes import depends, derivative
from symsml.algebra.special import FUNCTION
from symsml.errors import Undecided, attempt
from symsml.provers.enclosures import constant_sign
from symsml.provers.order.arithmetic import follows
from symsml.provers.order.measures import outer_atoms
from symsml.provers.prover import Prover

_MOST_DERIVATIVES, _MOST_VARIABLES, _MOST_ANCHORS, _STEPS = 5, 3, 3, 15_000
_SMOOTH = ("sin", "cos", "arctan", "erf")


def by_calculus(prover: Prover, goal: Poly, signs: int) -> bool:
    inside = [a for atom in outer_atoms(goal) if atom.kind in (EXP, LOG, FUNCTION) for a in outer_atoms(atom.poly)]
    variables = sorted({a: None for a in inside if a.kind is ENTRY}, key=lambda atom: atom.poly.is_integer)
    for variable in variables[:_MOST_VARIABLES]:
        with prover.algebra.capped(_STEPS, "calculus"):
            if attempt(_in_variable, prover, goal, signs, variable):
                return True
    return False


def smooth_needs(poly: Poly, x: Atom, closed: bool = False) -> Iterator[Fact]:
    """What makes `poly` smooth in x, or if `closed`, continuous. Inner needs come first."""
    for atom, exponent in dict.fromkeys(power for monomial in poly.terms for power in monomial):
        if not depends(atom.poly, x):
            continue
        if atom is not x:
            if atom.kind not in (GROUP, EXP, LOG) and not (atom.kind is FUNCTION and atom.head.data[0] in _SMOOTH):
                raise Undecided(f"calculus has no rule for a {atom.kind.name}")
            yield from smooth_needs(atom.operands[0], x, closed)
        if atom.kind is LOG:
            yield Fact(atom.operands[0], NONZERO)
        if exponent < 0 or exponent.denominator > 1:
            signs = NONZERO if exponent.denominator == 1 else NONNEGATIVE if closed and exponent > 0 else POSITIVE
            yield Fact(atom.operands[0] if atom.kind is GROUP else atom.poly, signs)


def has_sign(prover: Prover, poly: Poly, signs: int) -> bool:
    if poly.is_surely(signs) or not constant_sign(poly) & ~signs:
        return True
    return bool(poly.sign & signs and (poly.names or poly.indices)) and follows(
        prover, [(Fact(poly, ANY_SIGN & ~signs),)]
    )


def value_at(prover: Prover, poly: Poly, x: Atom, place: Poly, closed: bool) -> Poly | None:
    """`poly` with `place` for x, if it is smooth there, or if `closed`, continuous."""
    for need in list(smooth_needs(poly, x, closed)):
        if not has_sign(prover, assign(need.poly, x, place), need.signs):
            return None
    return assign(poly, x, place)


def _solve(poly: Poly, x: Atom, exponent: Exponent = 1) -> Poly | None:
    """The value of a power of x at which a polynomial that is linear in that power is zero."""
    rest = Poly(poly.ring, {m: c for m, c in poly.terms.items() if (x, exponent) not in m})
    slope = Poly(poly.ring, {tuple(f for f in m if f[0] is not x): c for m, c in (poly - rest).terms.items()})
    return None if depends(rest, x) or depends(slope, x) or not slope.is_surely(NONZERO) else -rest / slope


def _zero_of(poly: Poly, x: Atom) -> Poly | None:
    """A likely zero, if x occurs in just one power, exponential or logarithm."""
    powers = {power for monomial in poly.terms for power in monomial if depends(power[0].poly, x)}
    if len(powers) != 1:
        return None
    ((atom, exponent),) = powers
    value = _solve(poly, atom, exponent)
    if value is None or ((exponent != 1 or atom.kind is EXP) and not value.is_surely(POSITIVE)):
        return None
    value = value ** (1 / Fraction(exponent))
    if atom.kind in (EXP, LOG, GROUP):
        return _zero_of(
            atom.operands[0] - (log(value) if atom.kind is EXP else exp(value) if atom.kind is LOG else value), x
        )
    return value if atom is x else None


def interval_of(algebra: Algebra, x: Atom) -> dict[int, Poly | None]:
    """The tightest known bounds of x, below (−1) and above (1), that have no index and are not random."""
    ends: dict[int, Poly | None] = {-1: None, 1: None}
    for fact in algebra.signs.relevant(x.poly):
        end = _solve(fact.poly, x)
        if end is not None and not (end.indices or end.random):
            for side, best in list(ends.items()):
                if ((end - x.poly) * side).is_surely(NONNEGATIVE) and (
                    best is None or ((best - end) * side).is_surely(NONNEGATIVE)
                ):
                    ends[side] = end
    return ends


def between(algebra: Algebra, lower: Poly | None, upper: Poly | None) -> Atom:
    """Any real number strictly between the ends."""
    atom = algebra.value(algebra.index(algebra.sort(lower, upper, integer=False))).atom
    assert atom is not None
    return atom


def _in_variable(prover: Prover, goal: Poly, signs: int, x: Atom) -> bool:
    ring = prover.algebra
    list(smooth_needs(goal, x))
    ends = interval_of(ring, x)
    stationary = [root for base, _ in factor(derivative(ring, goal, x))[1] if (root := _zero_of(base, x)) is not None]
    others = [atom.poly for atom in outer_atoms(goal) if atom.kind is ENTRY and atom is not x]
    plain = [ring.zero, ring.one, ring.number(Fraction(1, 2)), -ring.one]
    anchors = [a for a in dict.fromkeys([*stationary, *plain, *others, *ends.values()]) if a is not None]
    values = {a: attempt(value_at, prover, goal, x, a, True) for a in anchors if not (a.indices or a.random)}
    starts = {anchor: value for anchor, value in values.items() if value is not None}
    if any(start and constant_sign(start) == NEGATIVE and _is_inside(a, ends) for a, start in starts.items()):
        return False
    # A point of equality is the likeliest anchor.
    for anchor, start in sorted(starts.items(), key=lambda item: item[1] != ring.zero)[:_MOST_ANCHORS]:
        if not has_sign(prover, start, NONNEGATIVE):
            continue
        growth = POSITIVE if signs == POSITIVE and not has_sign(prover, start, POSITIVE) else NONNEGATIVE
        if growth == POSITIVE and not has_sign(prover, x.poly - anchor, NONZERO):
            continue
        sides = [side for side in (1, -1) if not ((x.poly - anchor) * side).is_surely(NONPOSITIVE)]
        if all(_grows(prover, goal, x, anchor, side, ends[side], growth, signs == POSITIVE) for side in sides):
            return True
    return _is_concave_between(prover, goal, signs, x, ends[-1], ends[1])


def _is_inside(place: Poly, ends: dict[int, Poly | None]) -> bool:
    return all(end is None or ((end - place) * side).is_surely(NONNEGATIVE) for side, end in ends.items())


def _grows(
    prover: Prover, goal: Poly, x: Atom, anchor: Poly, side: int, end: Poly | None, signs: int, strict: bool
) -> bool:
    """Whether `goal`, which is not negative at the anchor, has these signs on one side of it."""
    t = between(prover.algebra, *(anchor, end)[::side])
    moved = value_at(prover, goal, x, t.poly, False)
    if moved is None:
        return False
    # Logarithms can turn a tower of exponentials into something whose derivatives get simpler.
    gain, loss = gain_and_loss(moved)
    forms = [moved]
    # Their ratio says nothing of a strict sign at the end, where both may vanish.
    if (
        not (strict and end is not None)
        and any(a.kind is EXP for a in moved.atoms)
        and gain.is_surely(POSITIVE)
        and loss.is_surely(POSITIVE)
    ):
        forms.append(log(gain) - log(loss))
    return any(_rises_from(prover, form, t, anchor, side, signs, _MOST_DERIVATIVES) for form in forms)


def gain_and_loss(poly: Poly) -> tuple[Poly, Poly]:
    """Two polynomials with positive coefficients whose difference is `poly`."""
    gain = Poly(poly.ring, {monomial: c for monomial, c in poly.terms.items() if c > 0})
    return gain, gain - poly


def _rises_from(prover: Prover, poly: Poly, t: Atom, anchor: Poly, side: int, signs: int, tries: int) -> bool:
    """Whether `poly`, which is smooth in t, starts at no less than zero and has a slope of these signs."""
    start = attempt(value_at, prover, poly, t, anchor, True)
    if not tries or start is None or not has_sign(prover, start, NONNEGATIVE):
        return False
    slope = _essence(derivative(prover.algebra, poly, t) * side)
    if slope.is_surely(signs) or slope.is_surely(NONPOSITIVE):
        return slope.is_surely(signs)
    algebraic = not any(a.kind in (EXP, LOG, FUNCTION) and depends(a.poly, t) for a in nested_atoms(slope))
    if algebraic:
        return has_sign(prover, slope, signs)
    return _rises_from(prover, slope, t, anchor, side, signs, tries - 1) or (
        tries >= _MOST_DERIVATIVES - 1 and has_sign(prover, slope, signs)
    )


def _essence(poly: Poly) -> Poly:
    """A polynomial of the same sign, without the factors whose sign is known."""
    scale, factors = factor(poly)
    kept = []
    for base, exponent in factors:
        if base.sign not in (POSITIVE, NEGATIVE):
            kept.append(base**exponent)
        elif base.sign == NEGATIVE and exponent % 2:
            scale = -scale
    return product(poly.ring, kept) * scale


def _is_concave_between(prover: Prover, goal: Poly, signs: int, x: Atom, low: Poly | None, high: Poly | None) -> bool:
    if low is None or high is None:
        return False
    t, values = between(prover.algebra, low, high), [value_at(prover, goal, x, end, True) for end in (low, high)]
    if not all(value is not None and has_sign(prover, value, signs) for value in values):
        return False
    moved = value_at(prover, goal, x, t.poly, False)
    return moved is not None and has_sign(prover, curvature(prover.algebra, moved, t), NONPOSITIVE)


def curvature(algebra: Algebra, poly: Poly, t: Atom) -> Poly:
    """A polynomial with the sign of the second derivative."""
    return _essence(derivative(algebra, derivative(algebra, poly, t), t))
