"""Putting names back: Var and Cov for second moments, and the author's own definitions."""

from collections.abc import Callable, Iterator
from functools import partial

from symsml.algebra.context import Algebra
from symsml.algebra.entries import ENTRY
from symsml.algebra.factoring import split_content
from symsml.algebra.layouts import Position
from symsml.algebra.lowering import Scope
from symsml.algebra.poly import Atom, Head, Kind, Poly, from_monomial, total
from symsml.algebra.randomness import MOMENT
from symsml.algebra.rebuild import nested_atoms, replace_atoms, substitute
from symsml.errors import attempt
from symsml.terms import ONE, Binder, Derivative, Fold, Named, Node, Symbol, abbreviations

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
    uses = list(dict.fromkeys(_uses(written, ())))[:_MOST_DEFINITIONS]
    return [*[partial(_with_definition, algebra, *use) for use in uses], _with_covariances]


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


def _uses(node: Node, sums: tuple[Fold, ...]) -> Iterator[tuple[Named, tuple[Fold, ...]]]:
    """The uses of definitions, each with the sums whose indices it mentions."""
    if isinstance(node, Named) and node.form not in _STANDARD_FORMS:
        if not any(isinstance(part, Derivative) for part in node.walk()):
            yield node, tuple(outer for outer in sums if outer.index.name in node.free)
        yield from _uses(node.meaning, sums)
    elif isinstance(node, Fold):
        yield from _uses(node.body, (*sums, node))
    elif not isinstance(node, Binder):
        for child in node.arguments if isinstance(node, Named) else node.children:
            yield from _uses(child, sums)


def _with_definition(algebra: Algebra, named: Named, sums: tuple[Fold, ...], poly: Poly) -> list[Poly]:
    """Solve the definition for one of its atoms, and put the solution in that atom's place."""
    relation = attempt(_relation, algebra, named, sums)
    if relation is None:
        return []
    present = {atom.head for atom in nested_atoms(poly)}
    unknowns = [a for a in relation.atoms if a.head in present and set(a.indices) == set(relation.indices)]
    compound = [atom for atom in unknowns if atom.kind is not ENTRY]
    found = [attempt(_eliminate, poly, relation, atom) for atom in (compound or unknowns)[:_MOST_UNKNOWNS]]
    return [folded for folded in found if folded is not None]


def _relation(algebra: Algebra, named: Named, sums: tuple[Fold, ...]) -> Poly:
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


def _eliminate(poly: Poly, relation: Poly, unknown: Atom) -> Poly | None:
    ring = poly.ring
    if any(dict(monomial).get(unknown, 1) != 1 for monomial in relation.terms):
        return None
    linear = [(m, c) for m, c in relation.terms.items() if unknown in dict(m)]
    slope = total(ring, [from_monomial(ring, [(a, e) for a, e in m if a is not unknown]).scaled(c) for m, c in linear])
    solution = (slope * unknown.poly - relation) / slope
    kept: set[Head] = {atom.head for atom in relation.atoms}

    def replacement(atom: Atom) -> Poly | None:
        if atom.head is unknown.head:
            return substitute(solution, dict(zip(unknown.indices, map(ring.value, atom.indices), strict=True)))
        return atom.poly if atom.head in kept else None

    return replace_atoms(poly, replacement)
