"""Deciding that a normal form is zero. A remainder that is not zero shows nothing."""

from collections.abc import Callable, Iterator

from symsml.algebra import Algebra
from symsml.algebra.denominators import reduce_fractions
from symsml.algebra.factoring import is_zero
from symsml.algebra.inverses import DETERMINANT, INVERSE, POWER
from symsml.algebra.poly import Monomial, Poly, from_monomial
from symsml.algebra.randomness import MOMENT
from symsml.algebra.rebuild import map_atoms, map_operands, nested_atoms
from symsml.algebra.sums import SUM
from symsml.errors import BudgetSpent, attempt
from symsml.provers.consequences import determinant_equations, summed_relations, through_conditions
from symsml.provers.exponents import relate_exponentials
from symsml.provers.inverse_entries import defining_equations, eludes_words, inverses_in
from symsml.provers.orderings import ordered_summands
from symsml.provers.relations import Relations
from symsml.provers.rewriting import rewrite
from symsml.provers.splits import cases, interpolate
from symsml.provers.updates import expand_updates
from symsml.provers.words import Words
from symsml.terms.base import cached

_DEEPEST_SPLIT, _COMPLETION_STEPS, _METHOD_STEPS = 8, 20_000, 70_000
# Completion considers consequences up to these lengths in turn, and stops as soon as the goal is zero.
_WORD_LENGTHS = (3, 4, 5, 6, 8, 10, 13)


class ZeroTest:
    """`methods` collects the names of those that helped."""

    def __init__(self, algebra: Algebra, methods: list[str]) -> None:
        self.algebra, self.methods = algebra, methods

    @cached
    def relations(self) -> Relations:
        relations = Relations(self.algebra)
        for equation in sorted(self.algebra.equations, key=lambda poly: len(poly.terms)):
            attempt(relations.add, equation)
        return relations

    def simplify(self, poly: Poly) -> Poly:
        """An equal form, with the hypotheses and the inverses' defining relations applied."""
        *_, last = self._forms(poly, thorough=False)
        return last

    def vanishes(self, poly: Poly, depth: int = 0) -> bool:
        noted = len(self.methods)
        for poly in self._forms(poly, thorough=not depth):  # noqa: B020
            if is_zero(poly):
                return True
        for name, split in (("cases", cases), ("ordered sums", ordered_summands if not depth else None)):
            parts = attempt(split, poly) if split and depth < _DEEPEST_SPLIT else None
            if parts is not None and all(self.vanishes(part, depth + 1) for part in parts):
                self.methods.append(name)
                return True
        del self.methods[noted:]
        return False

    def _forms(self, poly: Poly, thorough: bool) -> Iterator[Poly]:
        """Equal forms, each as far as one more method gets."""
        yield poly
        steps: list[tuple[str, Callable[[Poly], Poly]]] = [
            ("the hypotheses", self._by_relations),
            ("finite values", interpolate),
            ("the hypotheses", self._by_relations),
            ("rules for inverses and determinants", self._by_updates),
            ("matrix words", lambda p: self._by_words(p, thorough)),
            ("the definition of the inverse", self._by_inverse_entries),
            ("rules for exp", relate_exponentials),
            ("fractions in a mean", _with_reduced_means),
            ("the tower rule", self._by_tower),
            *[("the hypotheses, summed", self._by_sums)] * thorough,
        ]
        for name, method in steps:
            with self.algebra.capped(_METHOD_STEPS, name):
                changed = attempt(method, poly)
            if changed is not None and changed != poly:
                self.methods.append(name)
                poly = changed
                yield poly

    def _by_relations(self, poly: Poly) -> Poly:
        return self.relations.apply(poly) if self.algebra.equations else poly

    def _by_updates(self, poly: Poly) -> Poly:
        kinds = {atom.kind for atom in nested_atoms(poly)}
        for equation in determinant_equations(self.algebra) if DETERMINANT in kinds else ():
            self.relations.add(equation)
        return self._by_relations(expand_updates(poly)) if kinds & {INVERSE, DETERMINANT} else poly

    def _by_tower(self, poly: Poly) -> Poly:
        return through_conditions(self.relations, poly) if self.algebra.equations else poly

    def _by_sums(self, poly: Poly) -> Poly:
        options = summed_relations(self.algebra) if any(atom.kind is SUM for atom in poly.atoms) else ()
        return self.algebra.zero if any(is_zero(relations.apply(poly)) for relations in options) else poly

    def _by_inverse_entries(self, poly: Poly) -> Poly:
        relations = Relations(self.algebra)
        relations.equations += [
            equation for atom in inverses_in(poly) if eludes_words(atom, poly) for equation in defining_equations(atom)
        ]
        return relations.apply(poly)

    def _by_words(self, poly: Poly, thorough: bool) -> Poly:
        equations = self.algebra.equations
        kinds = {atom.kind for atom in nested_atoms(poly)}
        if not kinds & {INVERSE, POWER} and not (
            SUM in kinds and any(e.indices or any(a.kind is SUM for a in e.atoms) for e in equations)
        ):
            return poly
        best = poly
        for flipped in (False, True) if thorough else (False,):
            words = Words(self.algebra, poly, equations, flipped)
            for length in _WORD_LENGTHS if thorough else _WORD_LENGTHS[:3]:
                try:
                    reduced = self._reduce(poly, words, length)
                except BudgetSpent:
                    break
                if reduced is not None and (not flipped or is_zero(reduced)):
                    best = reduced
                if is_zero(best):
                    return best
            if not words.completion.has_set_aside:
                break
        return best

    def _reduce(self, poly: Poly, words: Words, length: int) -> Poly | None:
        def rule(monomial: Monomial) -> Poly | None:
            whole = from_monomial(self.algebra, monomial)
            reduced = map_atoms(whole, lambda atom: found if (found := words.reduce(atom)) is not None else atom.poly)
            return None if reduced is whole else reduced

        with self.algebra.capped(_COMPLETION_STEPS, "completion"):
            return (
                self._by_relations(rewrite(poly, rule, words.is_no_word)) if words.completion.complete(length) else None
            )


def _with_reduced_means(poly: Poly) -> Poly:
    return map_atoms(
        poly, lambda a: map_operands(a, lambda body: reduce_fractions(body, ())) if a.kind is MOMENT else a.poly
    )
