"""Facts about inner products that a solver does not know, for which each of them is just a number."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from typing import Any

from symsml.algebra import Algebra, Poly
from symsml.algebra.poly import NONNEGATIVE, Atom, Monomial
from symsml.algebra.signs import Fact
from symsml.provers.optimisation.lemmas import dot, square
from symsml.provers.order.smt import Clause
from symsml.terms import Add, Apply, Array, Compare, MatMul, Mul, Node, Pow, Statement, Term, Trace, Transpose
from symsml.terms.build import add, compare, mul, number, split_scalars, sqrt, subtract

_MOST_VECTORS, _MOST_NORMS = 9, 7
_MOST_SQUARES, _LONGEST_SQUARE = 40, 5
_HALF = number(Fraction(1, 2))


def operands(node: Node) -> tuple[Term, Term] | None:
    """The two sides of an inner product."""
    match node.matrix if isinstance(node, Trace) else node if node.shape.is_scalar else None:
        case MatMul((Transpose(left), right)):
            return left, right
        case MatMul((Transpose(left), *rest)):
            return left, MatMul(tuple(rest))
    return None


def leaves(vector: Term) -> Iterator[Term]:
    """The vectors of which this one is written as a linear combination."""
    if isinstance(vector, Add):
        yield from (leaf for part in vector.terms for leaf in leaves(part))
    elif isinstance(vector, Mul) and (rest := split_scalars(vector)[1]) != vector:
        yield from leaves(rest)
    elif not isinstance(vector, Array) or vector.body.free:
        yield vector


def basis(parts: Iterable[Node]) -> list[Term]:
    sides = [side for part in parts for side in operands(part) or ()]
    return list(dict.fromkeys(leaf for side in sides for leaf in leaves(side)))[:_MOST_VECTORS]


def projected(equation: Compare, vectors: Sequence[Term]) -> Iterator[Statement]:
    """An equation between vectors, as its inner products with these and with its own parts."""
    gap = subtract(equation.left, equation.right)
    return (
        compare(dot(gap, each), "=", 0) for each in dict.fromkeys([*vectors, *leaves(gap)]) if each.shape == gap.shape
    )


def squares(parts: Sequence[Node], vectors: Sequence[Term], wide: bool) -> Iterator[Statement]:
    written = [pair for part in parts if (pair := operands(part))]
    found = [*vectors, *[side for pair in written for side in pair]]
    pairs = [pair for pair in written if pair[0] != pair[1]] + list(combinations(vectors, 2)) if wide else []
    found += [join(u, v) for u, v in pairs if u.shape == v.shape for join in (add, subtract)]
    return (compare(square(each), "≥", 0) for each in dict.fromkeys(found))


def lengths(algebra: Algebra, parts: Sequence[Node]) -> Iterator[Statement]:
    """The inequality of Cauchy and Schwarz and the triangle inequality, among the norms that are not squared."""
    roots = [operands(part.base) for part in parts if isinstance(part, Pow) and part.exponent == _HALF]
    vectors = list(
        dict.fromkeys(pair[0] for pair in roots if pair and pair[0] == pair[1] and algebra.scalar(dot(*pair)))
    )
    vectors = vectors[:_MOST_NORMS]
    # The normal form of a root may hold the absolute value of what is under it.
    yield from (compare(Apply("abs", square(each)), "=", square(each)) for each in vectors)
    written = [pair for part in parts if (pair := operands(part)) and pair[0] != pair[1] and set(pair) & set(vectors)]
    for u, v in dict.fromkeys([*written, *combinations(vectors, 2)]):
        if u.shape == v.shape and ((u, v) in written or len(vectors) < 4):
            bound = mul(sqrt(square(u)), sqrt(square(v)))
            yield from (compare(dot(u, v), "≤", bound), compare(add(dot(u, v), bound), "≥", 0))
    for u, v, w in combinations(vectors, 3):
        sums = (
            [join(other(u, v), w) for join in (add, subtract) for other in (add, subtract)]
            if u.shape == v.shape == w.shape
            else []
        )
        if any(not algebra.scalar(square(each)) for each in sums):
            a, b, c = (sqrt(square(each)) for each in (u, v, w))
            yield from (compare(a, "≤", add(b, c)), compare(b, "≤", add(a, c)), compare(c, "≤", add(a, b)))


def completed_squares(
    algebra: Algebra,
    forms: Iterable[Poly],
    vectors: Sequence[Term],
    mean: Callable[[Term], Term],
    fixed: Callable[[Poly], bool],
) -> Iterator[Clause]:
    """For each quadratic form and each vector in it, the square that takes up all the terms with that vector.

    `mean` is an average or a sum, through which a coefficient passes if it is `fixed`. Whatever the coefficients are,
    the result is the mean of a square.
    """
    gram = {(u, v): algebra.scalar(mean(dot(u, v))) for u in vectors for v in vectors if u.shape == v.shape}
    pairs = {value.atom: pair for pair, value in gram.items() if value.atom is not None}
    rows: dict[tuple[tuple[Term, Poly], ...], None] = {}
    for form in forms:
        weights = _coefficients(form, pairs)
        for pivot in vectors:
            row = {u if v == pivot else v: weight for (u, v), weight in weights.items() if pivot in (u, v)}
            if pivot in row and 1 < len(row) <= _LONGEST_SQUARE and all(map(fixed, row.values())):
                rows[tuple((row | {pivot: row[pivot] + row[pivot]}).items())] = None
    for found in sorted(rows, key=len)[:_MOST_SQUARES]:
        algebra.budget.spend(5 * len(found) ** 2)
        terms = [a * b * gram[u, v] for u, a in found for v, b in found]
        yield (Fact(sum(terms[1:], terms[0]), NONNEGATIVE),)


def _coefficients(form: Poly, pairs: dict[Atom, tuple[Term, Term]]) -> dict[tuple[Term, Term], Poly]:
    """What multiplies each inner product."""
    terms: dict[tuple[Term, Term], dict[Monomial, Any]] = {}
    for monomial, coefficient in form.terms.items():
        for atom, exponent in monomial:
            if exponent == 1 and atom in pairs:
                terms.setdefault(pairs[atom], {})[tuple(each for each in monomial if each[0] != atom)] = coefficient
    return {pair: Poly(form.ring, found) for pair, found in terms.items()}
