"""Equations that follow from the hypotheses, but not by putting equals for equals."""

from collections.abc import Iterator

from symsml.algebra import Algebra
from symsml.algebra.entries import ENTRY
from symsml.algebra.poly import Atom, Poly
from symsml.algebra.randomness import CONDITIONAL, MOMENT, known_values
from symsml.algebra.rebuild import replace_atoms
from symsml.algebra.sums import sum_over
from symsml.provers.relations import Relations
from symsml.terms import ONE, Compare, Det, Entry, Fold, Number, Symbol
from symsml.terms.build import fresh_index, subtract


def determinant_equations(algebra: Algebra) -> Iterator[Poly]:
    """Equal matrices have equal determinants, and that of a triangular matrix is the product of its diagonal."""
    for item in list(algebra.assumptions):
        match item.statement, item.guards:
            case Compare("=", left, right), () if left.shape.is_square and not (left.shape.is_scalar or item.scope):
                yield algebra.scalar(subtract(Det(left), Det(right)))
            case Compare("=", Entry(Symbol(indices=()) as matrix, i, j), Number(0)), (Compare("<" | ">", a, b),):
                whole = algebra.sort(algebra.one, algebra.scalar(matrix.shape.rows))
                is_general = {a, b} == {i, j} == {Symbol(name, integer=True) for name in item.scope}
                if matrix.shape.is_square and is_general and [index.sort for index in item.indices] == [whole, whole]:
                    k = fresh_index(matrix)
                    diagonal = Fold("product", k, ONE, matrix.shape.rows, Entry(matrix, k, k))
                    yield algebra.scalar(subtract(Det(matrix), diagonal))


def through_conditions(relations: Relations, poly: Poly) -> Poly:
    """E[f] = E[E[f | X]], for each X on which a hypothesis conditions."""
    means = relations.algebra.expectations
    stated = [atom for equation in relations.equations for atom in equation.atoms if atom.kind is CONDITIONAL]
    for known in dict.fromkeys(tuple(known_values(atom)) for atom in stated):
        if all(set(operand.indices) <= set(own) for operands, own in known for operand in operands):

            def visit(atom: Atom) -> Poly | None:
                if atom.kind is not MOMENT:
                    return None
                return means.of(relations.apply(means.given(atom.operands[0], list(known))))  # noqa: B023

            poly = relations.apply(replace_atoms(poly, visit))
    return poly


def summed_relations(algebra: Algebra) -> Iterator[Relations]:
    """The hypotheses, with one that has two indices summed over either, as detailed balance is for stationarity."""
    for equation in algebra.equations:
        finite = [index for index in equation.indices if None not in (index.sort.lower, index.sort.upper)]
        for index in finite if len(equation.indices) == 2 and all(a.kind is ENTRY for a in equation.atoms) else ():
            relations = Relations(algebra)
            for each in (*[other for other in algebra.equations if other != equation], sum_over(equation, (index,))):
                relations.add(each)
            yield relations
