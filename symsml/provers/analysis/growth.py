"""Comparing how fast two scalars grow in a limit, by their asymptotic expansions.

A sum whose length grows with the variable is expanded by the integral test, term by term of its body's expansion.
"""

from typing import NamedTuple

from symsml.errors import Undecided
from symsml.provers.analysis.cases import Case
from symsml.provers.analysis.expansions import UNIT, Expansion, Imprecise, Scale
from symsml.provers.analysis.intervals import unused
from symsml.provers.analysis.limits import Expander, vicinity
from symsml.provers.analysis.smoothness import prepared
from symsml.terms import INFINITY, Fold, Symbol, Term, substitute
from symsml.terms.orders import Asymptotic, Remainder

_ORDERS = (1, 2, 3, 5, 8)


class Excess(NamedTuple):
    """The coefficients of the terms of left - right that the remainders do not cover, largest first.

    If it `is_complete`, the claim holds where all are 0. If it `is_sharp`, the claim fails where one is not.
    """

    coefficients: tuple[Term, ...]
    is_complete: bool
    is_sharp: bool


def excess(case: Case, claim: Asymptotic) -> Excess:
    """For one scalar variable that tends to ∞, or to a point from one side."""
    (approach,) = claim.approaches
    x = unused(case, approach.variable, claim)
    near = case.assuming(*vicinity(x, approach.point, approach.side))

    def plain(value: Term) -> Term:
        return prepared(near, substitute(value, {approach.variable: x}), x)

    left, right = plain(claim.left), plain(claim.right)
    allowed, dropped = (
        [Remainder(plain(each.gauge), each.is_little) for each in side] for side in (claim.allowed, claim.dropped)
    )
    found = None
    for order in _ORDERS:
        growth = _Growth(case, order, x, approach.point, approach.side)
        try:
            found = growth.excess(
                growth.add(growth.expand(left), growth.scaled(growth.expand(right), -1)), allowed, dropped
            )
        except Imprecise:
            continue
        if found.is_complete:
            break
    if found is None:
        raise Undecided("the leading term of an expansion was not found")
    return found


class _Growth(Expander):
    def excess(self, gap: Expansion, allowed: list[Remainder], dropped: list[Remainder]) -> Excess:
        leads = [(lead, each.is_little) for each in allowed if (lead := self.leading(self.expand(each.gauge)))]

        def is_covered(scale: Scale | None, is_little: bool = False) -> bool:
            return scale is None or any(
                self.compare(scale, own) < (0 if little and not is_little else 1) for (_, own, _), little in leads
            )

        # In O(d / T), the hidden constant may not depend on d.
        for (c, own, _), _ in leads:
            if not c.is_constant and not c.names.isdisjoint(self.case.written.free):
                ratio = gap.terms.get(own, self.ring.zero) * c**-1
                is_hidden = gap.error is not None and self.compare(gap.error, own) >= 0
                if is_hidden or not ratio.names.isdisjoint(c.names):
                    raise Imprecise("the constant of an order may hide a symbol that the order shows")
        scales = [scale for scale in sorted(gap.terms, key=self._descending) if not is_covered(scale)]
        keeps_all = all(is_covered(self.bound(self.expand(each.gauge)), each.is_little) for each in dropped)
        is_distinct = all(self.compare(a, b) for place, a in enumerate(scales) for b in scales[:place])
        coefficients = tuple(self.case.term(gap.terms[scale]) for scale in scales)
        return Excess(coefficients, keeps_all and is_covered(gap.error), keeps_all and is_distinct)

    def _rule(self, node: Term) -> Expansion:
        if isinstance(node, Fold) and node.operation == "sum" and self.x.name in node.upper.free:
            return self._sum(node)
        return super()._rule(node)

    def _sum(self, node: Fold) -> Expansion:
        is_plain = self.x.name not in node.lower.free | node.body.free
        if not (
            is_plain and self.target == INFINITY and (self.case.poly(node.upper) - self.case.poly(self.x)).is_constant
        ):
            raise Undecided("no rule gives the growth of this sum")
        if any(isinstance(part, Symbol) and part.indices for part in node.body.walk()):
            raise Undecided("nothing is known of the growth of a sum of unknowns")
        body = self.expand(substitute(node.body, {node.index: self.x}))
        parts = [self.scaled(self._partial_sums(scale), c) for scale, c in body.terms.items()]
        rest = None if body.error is None else self.bound(self._partial_sums(body.error))
        return self.add(*parts, Expansion({}, rest), Expansion({}, UNIT))

    def _partial_sums(self, scale: Scale) -> Expansion:
        """Of tᵖ (log t)^q, up to a constant."""
        p, q = (scale.logarithm.get(fold, self.ring.zero) for fold in (1, 2))
        if not (set(scale.logarithm) <= {1, 2} and p.is_constant and q.is_constant and q.constant >= 0):
            raise Undecided("no rule gives the growth of this sum")
        if p.constant < -1:
            return Expansion({}, UNIT)
        if p.constant == -1:
            return Expansion({Scale({2: q + 1}): (q + 1) ** -1}, UNIT)
        return Expansion({scale * self.t: (p + 1) ** -1}, Scale({1: p + 1, 2: q - 1}) if q else scale)
