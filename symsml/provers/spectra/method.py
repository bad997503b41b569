"""Proves a statement about spectra: its matrix functions get names, and its scalars are bounded by known facts.

Side conditions: those of `functions` and `bounds`. A hypothesis whose spectra can't be named is left unused.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import TypeVar, cast

from symsml.errors import attempt
from symsml.provers.optimisation import geometry
from symsml.provers.optimisation.combination import clause_of, follows
from symsml.provers.optimisation.instantiation import parts_of
from symsml.provers.optimisation.lemmas import dot, square
from symsml.provers.optimisation.method import signs
from symsml.provers.prover import Prover
from symsml.provers.spectra.bounds import Bounds, bottom
from symsml.provers.spectra.functions import Naming
from symsml.terms import ZERO, Apply, Array, Compare, Entry, Implies, Node, Or, Statement, Symbol, Term, substitute
from symsml.terms.abbreviations import ZEROS
from symsml.terms.build import compare, conjuncts, is_equation, subtract
from symsml.terms.densities.nodes import unnamed
from symsml.terms.scalars import Named
from symsml.terms.spectra import OF_SYMMETRIC, Spectral

N = TypeVar("N", bound=Node)
NAME = "spectra"


def by_spectra(prover: Prover, statement: Statement) -> bool:
    hypotheses = list(prover.hypotheses)
    if isinstance(statement, Implies) and not statement.premise.random:
        hypotheses, statement = [*hypotheses, statement.premise], statement.conclusion
    hypotheses = [part for each in hypotheses for part in conjuncts(each)]
    naming = Naming(prover.under([each for each in hypotheses if Spectral not in each.kinds], without=NAME))
    goal = naming.named(_opened(statement))
    named = [found for each in hypotheses if Spectral in each.kinds and (found := attempt(naming.named, _opened(each)))]
    plain = [each for each in named if Spectral not in each.kinds]
    naming.prover = naming.prover.assuming(*plain, *naming.relations([goal]))
    spectral = [each for each in named if Spectral in each.kinds]
    return all(_shows(naming, spectral, part) for part in conjuncts(goal))


def _opened(node: N) -> N:
    """Without the notation that hides a spectrum."""
    if Spectral not in node.kinds:
        return node
    return cast(N, _opened(node.meaning)) if isinstance(node, Named) else node.map(_opened)


def _shows(naming: Naming, spectral: list[Statement], goal: Statement) -> bool:
    prover = naming.prover
    if Spectral not in goal.kinds:
        if squares := naming.as_squares():
            provers = [(prover.under([substitute(each, squares) for each in prover.hypotheses]), squares), (prover, {})]
        else:
            provers = [(prover, {})]
        for each, values in provers if not spectral or is_equation(goal) else ():
            for goals in ([goal], naming.characterised(goal)):
                if goals and all(each.proves(substitute(part, values)) for part in goals):
                    return True
    if not isinstance(goal, Compare):
        return False
    if goal.relation in "≻⪰":
        gap = _gap(goal)
        goal = compare(bottom(gap), ">" if goal.relation == "≻" else "≥", 0)
    return goal.shape.is_scalar and _bounded(naming, spectral, unnamed(goal))


def _gap(order: Compare) -> Term:
    is_zero = getattr(order.right, "form", "") == ZEROS or (isinstance(order.right, Array) and order.right.body == ZERO)
    return order.left if is_zero else subtract(order.left, order.right)


class _Values:
    """A scalar symbol for each spectral quantity. Matrices with one normal form share it."""

    def __init__(self, prover: Prover) -> None:
        self.algebra = prover.algebra
        self.symbols: dict[tuple[str, Term, Term | None], Symbol] = {}
        self.matrices: dict[Term, Term] = {}

    def of(self, node: N) -> N:
        if Spectral not in node.kinds:
            return node
        if isinstance(node, Entry) and isinstance(node.array, Spectral):
            return cast(N, self._symbol(node.array, node.row))
        if isinstance(node, Spectral) and node.shape.is_scalar:
            return cast(N, self._symbol(node, None))
        return node.map(self.of)

    def _symbol(self, node: Spectral, place: Term | None) -> Symbol:
        matrix = self.of(node.matrix)
        if matrix not in self.matrices:
            alike = (
                m for m in dict.fromkeys(self.matrices.values()) if m.shape == matrix.shape and m.free == matrix.free
            )
            self.matrices[matrix] = next((m for m in alike if not any(self.algebra.gaps(m, matrix))), matrix)
        key = node.function, self.matrices[matrix], place
        name = rf"\mathrm{{spectrum{len(self.symbols)}}}"
        return self.symbols.setdefault(key, Symbol(name, integer=node.function == "rank", is_random=node.random))


def _bounded(naming: Naming, spectral: list[Statement], goal: Compare) -> bool:
    prover = naming.prover
    stated = [unnamed(each) for each in (*spectral, *prover.hypotheses) if isinstance(each, Compare)]
    facts: list[Statement] = [each for each in stated if each.shape.is_scalar]
    facts += _from_arrays([each for each in stated if not each.shape.is_scalar])
    parts = parts_of([goal, *facts])
    if any(isinstance(part, Entry) and Spectral in part.kinds for part in goal.walk() if part not in parts):
        return False  # Its index is bound.
    values = _Values(prover)
    bounds = Bounds(naming, parts, values.of)
    asked = [part for part in parts_of([goal]) if isinstance(part, Spectral) and part.function in OF_SYMMETRIC]
    if not all(bounds.is_symmetric(part.matrix) for part in asked):
        return False
    facts = [values.of(fact) for fact in (*facts, *bounds.facts())]
    target = values.of(goal)
    plain = parts_of([target, *facts])
    facts += [*geometry.squares(plain, [], wide=False), *geometry.lengths(prover.algebra, plain), *signs(plain)]
    facts += _exponentials(plain)
    clauses = [clause for fact in dict.fromkeys(facts) if (clause := clause_of(prover.algebra, fact))]
    wanted = clause_of(prover.algebra, target)
    names = frozenset().union(*[fact.free for fact in (target, *facts)])
    return wanted is not None and follows(wanted[0], clauses, names, prover.algebra.budget)


def _from_arrays(hypotheses: Sequence[Compare]) -> Iterator[Statement]:
    """What orders, equations and inequations between arrays say of scalars."""
    for each in hypotheses:
        gap = _gap(each)
        if each.relation in "≻⪰" and gap != each.left:
            yield compare(bottom(gap), ">" if each.relation == "≻" else "≥", 0)
        elif each.relation == "≠":
            yield compare(square(gap), ">", 0)
        elif each.relation == "=" and each.shape.is_column:
            vectors = [part for part in parts_of([each]) if isinstance(part, Symbol) and part.shape == each.shape]
            for vector in vectors:
                yield compare(dot(vector, each.left), "=", dot(vector, each.right))
            yield compare(square(each.left), "=", square(each.right))


def _exponentials(parts: Sequence[Node]) -> Iterator[Statement]:
    """The exponential function increases."""
    powers = [part for part in parts if isinstance(part, Apply) and part.function == "exp" and part.shape.is_scalar]
    for a, b in combinations(powers, 2):
        yield Or((compare(a.argument, "<", b.argument), compare(a, "≥", b)))
        yield Or((compare(a.argument, ">", b.argument), compare(a, "≤", b)))
    yield from (Or((compare(each.argument, ">", 0), compare(each, "≤", 1))) for each in powers)
