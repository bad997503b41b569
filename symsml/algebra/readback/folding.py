"""Putting names back: Var and Cov for second moments, and the author's own definitions."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

from symsml.algebra.context import Algebra
from symsml.algebra.entries import ENTRY
from symsml.algebra.exponentials import EXP
from symsml.algebra.factoring import linear_coefficient, split_content
from symsml.algebra.layouts import Position
from symsml.algebra.lowering import Scope
from symsml.algebra.poly import Atom, Head, Kind, Poly
from symsml.algebra.randomness import MOMENT
from symsml.algebra.rebuild import degree, nested_atoms, replace_atoms, substitute
from symsml.errors import attempt
from symsml.terms import (
    FUNCTIONS,
    ONE,
    Apply,
    Binder,
    Compare,
    Derivative,
    Entry,
    Fold,
    Named,
    Node,
    Symbol,
    Term,
    abbreviations,
)
from symsml.terms import substitute as rename
from symsml.terms.build import subtract

# The data are a use of a definition and its bound indices; the operands are their values, a row and a column.
FOLDED: Kind = Kind("folded", lambda ring, data, operands, _: ring.atom(FOLDED, data, operands))
COVARIANCE: Kind = Kind("covariance", lambda ring, _, sides, __: ring.atom(COVARIANCE, None, sides, same=[sides[::-1]]))

Folding = Callable[[Poly], list[Poly]]
_MOST_DEFINITIONS, _MOST_UNKNOWNS = 12, 4
_STANDARD_FORMS = {
    form + power for form in vars(abbreviations).values() if isinstance(form, str) for power in ("", "^2")
}


def foldings(algebra: Algebra, written: Node) -> list[Folding]:
    """Each gives equal forms that use one more name. Outer definitions come first."""
    uses = list(dict.fromkeys(_uses(written, ())))
    indices = dict.fromkeys(n for n in written.walk() if isinstance(n, Symbol) and n.integer and n.name in written.free)
    # The derivative of p_i by z_j may be written with p_j.
    uses += [
        (rename(named, {own: other}), sums)
        for named, sums in uses
        if isinstance(named, Named) and named.shape.is_scalar
        for own in indices
        for other in indices
        if own in named.arguments and other not in named.arguments and other in _places(written)
    ]
    return [*[partial(_with_definition, algebra, *use) for use in uses[:_MOST_DEFINITIONS]], _with_covariances]


def _places(written: Node) -> set[Node]:
    """What picks an entry or a member."""
    entries = {place for node in written.walk() if isinstance(node, Entry) for place in (node.row, node.column)}
    return {*entries, *[place for node in written.walk() if isinstance(node, Symbol) for place in node.indices]}


def with_given_moments(algebra: Algebra, poly: Poly) -> Poly:
    """Each moment that a given fixes is replaced by its value, the highest first."""
    solvable = []
    for item in algebra.assumptions:
        if isinstance(given := item.statement, Compare) and given.relation == "=" and not item.guards:
            for relation in attempt(algebra.entries, subtract(given.left, given.right), item.scope) or ():
                moments = [a for a in relation.atoms if a.kind is MOMENT and set(a.indices) == set(relation.indices)]
                solvable += [(relation, max(moments, key=_order))] if moments else []
    for relation, moment in sorted(solvable, key=lambda pair: -_order(pair[1])):
        replaced = attempt(_eliminate, poly, relation, moment)
        poly = poly if replaced is None else replaced
    return poly


def _order(moment: Atom) -> int:
    return degree(moment.operands[0])


def _with_covariances(poly: Poly) -> list[Poly]:
    """E[uv] = Cov[u, v] + E[u] E[v]."""
    ring = poly.ring

    def split(atom: Atom) -> Poly | None:
        monomial = next(iter(atom.operands[0].terms)) if atom.kind is MOMENT else ()
        if not all(e in (1, 2) for _, e in monomial) or sum(e for _, e in monomial) != 2:
            return None
        u, v = monomial[0][0].poly, monomial[-1][0].poly
        return COVARIANCE.build(ring, None, (u, v), ()) + MOMENT.build(ring, None, (u,), ()) * MOMENT.build(
            ring, None, (v,), ()
        )

    folded = attempt(replace_atoms, poly, split)
    return [] if folded is None or folded == poly else [folded]


def _uses(node: Node, sums: tuple[Fold, ...]) -> Iterator[tuple[Term, tuple[Fold, ...]]]:
    """The uses of definitions and of functions such as tanh, each with the sums whose indices it mentions."""
    if isinstance(node, Apply) and FUNCTIONS[node.function].definition:
        yield node, tuple(outer for outer in sums if outer.index.name in node.free)
    if isinstance(node, Named) and node.form not in _STANDARD_FORMS:
        if Derivative not in node.kinds:
            yield node, tuple(outer for outer in sums if outer.index.name in node.free)
        yield from _uses(node.meaning, sums)
    elif isinstance(node, Fold):
        yield from _uses(node.body, (*sums, node))
    elif not isinstance(node, Binder):
        for child in node.arguments if isinstance(node, Named) else node.children:
            yield from _uses(child, sums)


def _with_definition(algebra: Algebra, named: Term, sums: tuple[Fold, ...], poly: Poly) -> list[Poly]:
    """Solve the definition for one of its atoms, and put the solution in that atom's place."""
    relation = attempt(_relation, algebra, named, sums)
    if relation is None:
        return []
    present = {atom.head for atom in nested_atoms(poly)}
    unknowns = [a for a in relation.atoms if a.head in present and set(a.indices) == set(relation.indices)]
    compound = [atom for atom in unknowns if atom.kind is not ENTRY]
    found = [attempt(_eliminate_power, poly, relation, atom) for atom in (compound or unknowns)[:_MOST_UNKNOWNS]]
    return [folded for folded in found if folded is not None]


def _relation(algebra: Algebra, named: Term, sums: tuple[Fold, ...]) -> Poly:
    """A polynomial that is zero, in the definition's atoms and one for its name."""
    scope: Scope = {}
    for outer in sums:
        limits = algebra.scalar(outer.lower), algebra.scalar(outer.upper)
        scope[outer.index.name] = algebra.value(algebra.index(algebra.sort(*limits)))
    row, column = (
        algebra.one if n == ONE else algebra.value(algebra.index(algebra.sort(algebra.one, algebra.scalar(n))))
        for n in named.shape
    )
    value = algebra.lowering.entry(named, Position(row), Position(column), scope)
    bound: tuple[Symbol, ...] = tuple(outer.index for outer in sums)
    name = algebra.atom(FOLDED, (named, bound), (*[scope[symbol.name] for symbol in bound], row, column))
    return split_content(value - name)[1]


def _eliminate_power(poly: Poly, relation: Poly, unknown: Atom) -> Poly | None:
    """tanh x is linear only in the square of exp x, so that square first gets an atom of its own."""
    exponents = {dict(monomial).get(unknown, 0) for monomial in relation.terms} - {0}
    if unknown.kind is not EXP or exponents != {2}:
        return _eliminate(poly, relation, unknown)
    ring = poly.ring
    stand_in = ring.atom(FOLDED, None, tuple(map(ring.value, unknown.indices)))
    square = ring.atom(EXP, None, (stand_in,))
    halved = [_eliminate(part, unknown.poly - square ** Fraction(1, 2), unknown) for part in (poly, relation)]
    assert halved[0] is not None and halved[1] is not None and square.atom is not None
    folded = _eliminate(halved[0], halved[1], square.atom)
    is_left = folded is None or any(atom.kind is FOLDED and atom.head.data is None for atom in nested_atoms(folded))
    return None if is_left else folded


def _eliminate(poly: Poly, relation: Poly, unknown: Atom) -> Poly | None:
    ring, slope = poly.ring, linear_coefficient(relation, unknown)
    if slope is None:
        return None
    solution = (slope * unknown.poly - relation) / slope
    kept: set[Head] = {atom.head for atom in relation.atoms}

    def replacement(atom: Atom) -> Poly | None:
        if atom.head is unknown.head:
            return substitute(solution, dict(zip(unknown.indices, map(ring.value, atom.indices), strict=True)))
        return atom.poly if atom.head in kept else None

    return replace_atoms(poly, replacement)
