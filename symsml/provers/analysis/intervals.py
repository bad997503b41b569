"""A variable on an interval, which is cut into pieces wherever a sign that matters changes.

The zeros of a factor are found if it is linear or quadratic in the variable, or linear in one power, exponential or
logarithm of it. The sign of any other factor must be proved on the whole piece.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import TypeVar

from symsml.algebra import Poly
from symsml.algebra.exponentials import EXP, LOG, exp, log
from symsml.algebra.poly import NEGATIVE, NIL, NONZERO, POSITIVE, Monomial, from_monomial
from symsml.algebra.slopes import derivative
from symsml.errors import Undecided
from symsml.provers.analysis.cases import Case
from symsml.terms import INFINITY, Node, Symbol, Term
from symsml.terms.build import compare, fresh_name, negate

T = TypeVar("T")
MINUS_INFINITY = negate(INFINITY)
INFINITIES = {INFINITY: 1, MINUS_INFINITY: -1}
HALF = Fraction(1, 2)
_DEEPEST_CUT = 6


class Cut(Exception):
    """A sign changes at `point`, inside the interval."""

    def __init__(self, point: Term) -> None:
        self.point = point


def infinity(sign: int) -> Term:
    return INFINITY if sign > 0 else MINUS_INFINITY


def unused(case: Case, like: Symbol, *nodes: Node) -> Symbol:
    """A variable of the same kind that neither the hypotheses nor the nodes mention, free or bound."""
    taken = {part.name for node in nodes for part in node.walk() if isinstance(part, Symbol)}
    taken = taken.union(*[hypothesis.free for hypothesis in case.prover.hypotheses])
    return replace(like, name=fresh_name("%n" if like.integer else "%v", taken))


def parts_by(poly: Poly, name: str) -> dict[Monomial, Poly]:
    """The coefficient of each product of the atoms that mention the name."""
    ring, found = poly.ring, dict[Monomial, Poly]()
    for monomial, c in poly.terms.items():
        varying = tuple((atom, e) for atom, e in monomial if name in atom.head.names)
        constant = from_monomial(ring, [(atom, e) for atom, e in monomial if name not in atom.head.names])
        found[varying] = found.get(varying, ring.zero) + constant.scaled(c)
    return found


class Interval(Case):
    """The caller has shown that it is not empty. It is open for a real variable, and closed for an integer."""

    def __init__(self, outer: Case, variable: Symbol, lower: Term, upper: Term) -> None:
        ends = [
            (a, b) for a, b in ((lower, variable), (variable, upper)) if a not in INFINITIES and b not in INFINITIES
        ]
        bounds = [compare(a, "≤" if variable.integer else "<", b) for a, b in ends]
        super().__init__(outer.prover.assuming(*bounds), outer.written, outer.answers)
        self.outer, self.variable, self.lower, self.upper = outer, variable, lower, upper
        self.name, self.x = variable.name, self.poly(variable)

    def varies(self, node: Node) -> bool:
        return self.name in node.free

    def derivative(self, poly: Poly) -> Poly:
        assert self.x.atom is not None
        return derivative(self.algebra, poly, self.x.atom)

    def powers(self, poly: Poly) -> dict[Fraction, Poly] | None:
        """The coefficient of each power of the variable, if it occurs in no other way."""
        parts = parts_by(poly, self.name)
        if any(atom.poly != self.x for monomial in parts for atom, _ in monomial):
            return None
        return {Fraction(monomial[0][1] if monomial else 0): c for monomial, c in parts.items()}

    def polynomial(self, poly: Poly, degree: int) -> list[Poly] | None:
        """The coefficients up to `degree`, the constant one first, if there are no others."""
        powers = self.powers(poly)
        if powers is None or not set(powers) <= set(range(degree + 1)):
            return None
        return [powers.get(Fraction(k), self.algebra.zero) for k in range(degree + 1)]

    def _of_irreducible(self, base: Poly, known: int, need: int) -> int:
        if self.name not in base.names:
            return super()._of_irreducible(base, known, need)
        form = self._zeros(base)
        if form is None:
            return self._ask(base, known)
        sign = self.sign(form[0])
        for zero in form[1]:
            sign *= self._side(zero)
        signs = POSITIVE if sign > 0 else NEGATIVE if sign < 0 else NIL
        self.algebra.signs.learn(base, signs)
        self.algebra.lowering.forget()
        return signs

    def _side(self, point: Poly) -> int:
        """The sign of the variable less the point."""
        outside = POSITIVE if self.variable.integer else POSITIVE | NIL
        for end, side in ((self.lower, 1), (self.upper, -1)):
            if end not in INFINITIES and ((self.poly(end) - point) * side).is_surely(outside):
                return side
        for end, side in ((self.lower, 1), (self.upper, -1)):
            if end not in INFINITIES and self.has((self.poly(end) - point) * side, outside):
                return side
        raise Cut(self.term(point))

    def _zeros(self, base: Poly) -> tuple[Poly, list[Poly]] | None:
        """A constant c and points pᵢ such that `base` has the sign of c Π(x − pᵢ)."""
        if (quadratic := self.polynomial(base, 2)) is not None:
            c, b, a = quadratic
            if self.has(a, NIL):
                return (b, [-c / b]) if self.has(b, NONZERO) else (c, [])
            spread = b * b - a * c * 4
            if self.has(spread, NEGATIVE):
                return a, []
            return a, [(spread**HALF * side - b) / a / 2 for side in (1, -1)]
        parts = parts_by(base, self.name)
        if len(parts) == 2 and () not in parts and self.has(self.x, POSITIVE):
            common = from_monomial(self.algebra, next(iter(parts)))
            parts = parts_by(base / common, self.name) if common.is_surely(POSITIVE) else parts
        constant = parts.pop((), self.algebra.zero)
        if len(parts) != 1:
            return None
        ((monomial, slope),) = parts.items()
        if self.has(slope, NIL):
            return constant, []
        kernel, level = from_monomial(self.algebra, monomial), -constant / slope
        if kernel.atom is not None and kernel.atom.kind is LOG and kernel.atom.operands[0] == self.x:
            return (slope, [exp(level)]) if self.has(self.x, POSITIVE) else None
        if not all(atom.kind is EXP or (atom.poly == self.x and self.has(self.x, POSITIVE)) for atom, _ in monomial):
            return None
        if not self.has(level, POSITIVE):
            return slope, []
        inner = self._zeros(log(kernel) - log(level))
        return inner and (inner[0] * slope, inner[1])


def pieces(
    case: Case, variable: Symbol, lower: Term, upper: Term, visit: Callable[[Interval], T], depth: int = 0
) -> list[tuple[Term, Term, T]]:
    """Open intervals from left to right that cover all but finitely many points, each with its answer."""
    try:
        return [(lower, upper, visit(Interval(case, variable, lower, upper)))]
    except Cut as cut:
        if depth >= _DEEPEST_CUT:
            raise Undecided("an interval has too many pieces") from None
        ends = ((lower, cut.point), (cut.point, upper))
    return [piece for a, b in ends for piece in pieces(case, variable, a, b, visit, depth + 1)]
