"""Finite sums, means and conditional means as one notion: a linear operator that keeps signs."""

from collections.abc import Iterable, Iterator
from itertools import islice
from itertools import product as tuples

from symsml.algebra import Algebra
from symsml.algebra.exponentials import EXP, LOG, POW
from symsml.algebra.factoring import is_zero
from symsml.algebra.indicators import DELTA, STEP
from symsml.algebra.poly import (
    NONNEGATIVE,
    POSITIVE,
    Atom,
    Index,
    Monomial,
    Poly,
    fraction,
    from_monomial,
    from_powers,
    total,
)
from symsml.algebra.powers import ABS, GROUP
from symsml.algebra.randomness import CONDITIONAL, MOMENT
from symsml.algebra.special import FUNCTION
from symsml.algebra.sums import SUM, sum_over
from symsml.terms.base import ValueRecord

_MOST_OPENINGS = 4


class Measure(ValueRecord):
    """The sum over `index`; or the mean given what the conditional mean `like` is given; or else the plain mean."""

    algebra: Algebra
    index: Index | None = None
    like: Atom | None = None

    def of(self, poly: Poly) -> Poly:
        if self.index is not None:
            return sum_over(poly, (self.index,))
        if self.like is None:
            return self.algebra.expectations.of(poly)
        operands, private = self.like.open()
        return CONDITIONAL.build(self.algebra, self.like.head.data, (poly, *operands[1:]), private)

    def varies(self, atom: Atom) -> bool:
        return atom.head.random if self.index is None else self.index in atom.indices

    def bodies(self, atom: Atom) -> list[Poly]:
        """The polynomials of which this measure is `atom`. A sum over several indices can have several."""
        if self.index is None:
            own = atom.kind is (MOMENT if self.like is None else CONDITIONAL)
            return [atom.operands[0]] if own and self.of(atom.operands[0]) == atom.poly else []
        if atom.kind is not SUM:
            return []
        (body,), private = atom.open()
        chosen = [index for index in private if index.sort is self.index.sort]
        found = [sum_over(body.rename({i: self.index}), tuple(j for j in private if j != i)) for i in chosen]
        return list(dict.fromkeys(found))

    def openings(self, poly: Poly) -> Iterator[tuple[Poly, Poly]]:
        """Pairs of a body and a rest, such that `poly` is the measure of the body plus the rest. Likely ones first."""
        options = {monomial: self._options(monomial) for monomial in poly.terms}
        rest = Poly(poly.ring, {monomial: c for monomial, c in poly.terms.items() if not options[monomial]})
        options = {monomial: found for monomial, found in options.items() if found}
        # A term that has one opening, or one that is a square, shows which factors the others should have.
        sure = [o for found in options.values() for o in found if len(found) == 1 or self._is_square(o)]
        wanted = {atom for option in sure for atom in option.atoms}
        ranked = [
            sorted(found, key=lambda o: (not self._is_square(o), sum(atom not in wanted for atom in o.atoms)))
            for found in options.values()
        ]
        for chosen in islice(tuples(*ranked), _MOST_OPENINGS) if options else ():
            body = total(poly.ring, [o.scaled(poly.terms[m]) for o, m in zip(chosen, options, strict=True)])
            # A factor that was outside a mean may not be a constant to it.
            if self.index is not None or is_zero(self.of(body) + rest - poly):
                yield body, rest

    def spreads(self, constant: Poly, strict: bool) -> list[Poly]:
        """Bodies whose measure is `constant`: an even one, and those that a hypothesis such as Σp = 1 gives."""
        ring, mass = self.algebra, self.of(self.algebra.one)
        if self.of(constant) != constant * mass or (strict and not mass.is_surely(POSITIVE)):
            return []
        units = [
            body / -(equation.constant / fraction(equation.terms[((atom, 1),)]))
            for equation in (ring.equations if self.index is not None and constant else ())
            if len(equation.terms) == 2 and equation.constant and not equation.indices
            for atom in equation.atoms
            if ((atom, 1),) in equation.terms
            for body in self.bodies(atom)
        ]
        units += [total(ring, units) / len(units)] if len(units) > 1 else []
        units += [mass**-1] if mass.is_surely(POSITIVE) else []
        return [constant * unit for unit in units]

    def symmetrised(self, poly: Poly) -> Poly | None:
        """f(i, j) + f(j, i), if `poly` is the sum of f over all pairs."""
        if self.index is None:
            return None
        second = Measure(self.algebra, self.algebra.index(self.index.sort))
        assert second.index is not None
        for measure in (self, second):
            opened = next(measure.openings(poly), None)
            if opened is None or opened[1]:
                return None
            poly = opened[0]
        return poly + poly.rename({self.index: second.index, second.index: self.index})

    def _options(self, monomial: Monomial) -> list[Poly]:
        found = []
        for atom, exponent in monomial:
            if exponent >= 1:
                others = from_powers(self.algebra, (dict(monomial) | {atom: exponent - 1}).items())
                found += [others * body for body in self.bodies(atom)]
        return found

    def _is_square(self, body: Poly) -> bool:
        varying = [[(atom, e) for atom, e in monomial if self.varies(atom)] for monomial in body.terms]
        return all(from_monomial(self.algebra, factors).is_surely(NONNEGATIVE) for factors in varying)


def measures_of(algebra: Algebra, atoms: Iterable[Atom]) -> list[Measure]:
    """One measure for each range that the atoms sum over, and for each kind of mean that they take."""
    found: dict[object, Measure] = {}
    for atom in atoms:
        if atom.kind is SUM:
            found |= {i.sort: Measure(algebra, algebra.index(i.sort)) for i in atom.head.private if i.sort not in found}
        elif atom.kind in (MOMENT, CONDITIONAL) and not any(m.index is None and m.bodies(atom) for m in found.values()):
            found[atom] = Measure(algebra, None, atom if atom.kind is CONDITIONAL else None)
    return list(found.values())


def outer_atoms(poly: Poly) -> list[Atom]:
    """The atoms that have a value wherever `poly` has: not those under a sum, a mean or a guard."""
    found = dict.fromkeys(poly.atoms)
    for atom in poly.atoms:
        if atom.kind in (GROUP, ABS, EXP, LOG, POW, FUNCTION, STEP, DELTA):
            found |= dict.fromkeys(inner for operand in atom.operands for inner in outer_atoms(operand))
    return list(found)
