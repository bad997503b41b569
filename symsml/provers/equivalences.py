"""Two equations say the same if the one is a multiple of the other, once something reversible is done to both sides.

Accepts: A ⇔ B for two equations of one shape that are not random. Reversible are: multiplying by an invertible
matrix of the statement; for scalars, the exponential; and the square, if neither side can be negative.
Side condition: the multiple is a product of factors that are known not to be zero.
"""

from collections.abc import Iterator
from itertools import islice, product

from symsml.algebra.poly import NONZERO, Poly, from_powers
from symsml.provers.order.parts import inverted
from symsml.provers.prover import Prover
from symsml.terms import Apply, Compare, Det, Iff, Number, Pow, Statement, Symbol, Term
from symsml.terms.build import compare, is_equation, matmul, power, subtract

_MOST_MATRICES, _MOST_RATIOS = 3, 8


def by_equivalence(prover: Prover, statement: Statement) -> bool:
    if not isinstance(statement, Iff) or statement.random:
        return False
    first, second = statement.left, statement.right
    if not (is_equation(first) and is_equation(second)) or first.shape != second.shape:
        return False
    if _are_multiples(prover, _gap(first), _gap(second)):
        return True
    pairs = ((first, second), (second, first))
    return any(
        _are_multiples(prover, gap, _gap(other)) for one, other in pairs for gap in _changed(prover, one, statement)
    )


def _gap(equation: Compare) -> Term:
    return subtract(equation.left, equation.right)


def _changed(prover: Prover, equation: Compare, whole: Iff) -> Iterator[Term]:
    """Terms that are zero just where the equation holds."""
    sides, gap = (equation.left, equation.right), _gap(equation)
    if gap.shape.is_scalar:
        if any(isinstance(node, Apply) and node.function == "log" for node in equation.walk()):
            yield subtract(*[Apply("exp", side) for side in sides])
        if any(map(_is_root, equation.walk())) and all(prover.proves(compare(side, "≥", 0)) for side in sides):
            yield subtract(*[power(side, 2) for side in sides])
        return
    matrices = dict.fromkeys(matrix for node in whole.walk() if (matrix := inverted(node)) is not None)
    matrices |= dict.fromkeys(
        n for n in whole.walk() if isinstance(n, Symbol) and n.shape.is_square and not n.shape.is_scalar
    )
    for matrix in islice(matrices, _MOST_MATRICES):
        if matrix.free <= whole.free and prover.algebra.is_evident(compare(Det(matrix), "≠", 0)):
            fits_left, fits_right = (size == matrix.shape.rows for size in gap.shape)
            yield from [matmul(matrix, gap)] if fits_left else []
            yield from [matmul(gap, matrix)] if fits_right else []
            yield from [matmul(matrix, gap, matrix)] if fits_left and fits_right else []


def _is_root(node: object) -> bool:
    return isinstance(node, Pow) and isinstance(node.exponent, Number) and node.exponent.value.denominator == 2


def _are_multiples(prover: Prover, first: Term, second: Term) -> bool:
    algebra = prover.algebra
    first, second = algebra.differentiate(first), algebra.differentiate(second)
    for row, column, _ in algebra.lowering.cells(subtract(first, second), {}):
        one, other = (prover.zero.simplify(algebra.lowering.entry(gap, row, column, {})) for gap in (first, second))
        if not any(prover.zero.vanishes(one - ratio * other) for ratio in _ratios(one, other)):
            return False
    return True


def _ratios(one: Poly, other: Poly) -> Iterator[Poly]:
    """The quotients of the first term of `one` by the terms of `other`, where they can't be zero; and ±1."""
    yield from (one.ring.one, -one.ring.one)
    for (top, a), (bottom, b) in product(islice(one.terms.items(), 1), islice(other.terms.items(), _MOST_RATIOS)):
        exponents = dict(top)
        for atom, exponent in bottom:
            exponents[atom] = exponents.get(atom, 0) - exponent
        powers = [(atom, exponent) for atom, exponent in exponents.items() if exponent]
        if all(atom.poly.is_surely(NONZERO) for atom, _ in powers):
            yield from_powers(one.ring, powers).scaled(a / b)
