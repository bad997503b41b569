"""Cauchy-Schwarz for the vectors, matrices and random variables in a problem.

An inner product is uᵀKv for a semidefinite K, the trace of UᵀV, or a mean E[uv]. The square of u is positive if K is
definite and u ≠ 0. The triangle inequality follows by arithmetic from the form with roots.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from typing import TypeVar

from symsml.algebra import Algebra
from symsml.algebra.poly import NONNEGATIVE, NONPOSITIVE, POSITIVE, Poly
from symsml.algebra.rebuild import in_range
from symsml.algebra.signs import Fact
from symsml.provers.order.parts import chain, inverted
from symsml.provers.order.semidefinite import semidefinite_matrices
from symsml.provers.order.smt import Clause
from symsml.provers.order.structure import Structure
from symsml.terms import (
    INFINITY,
    ONE,
    Add,
    Compare,
    Entry,
    Expectation,
    Fold,
    Identity,
    MatMul,
    Mul,
    Number,
    Pow,
    Shape,
    Symbol,
    Term,
    Trace,
    substitute,
)
from symsml.terms.abbreviations import array, inner, norm
from symsml.terms.build import inverse, matmul, meaning, mul, power, subtract, transpose

V = TypeVar("V")
_MOST_VECTORS = 6
HALF = Fraction(1, 2)


def inner_products(structure: Structure, parts: list[Term]) -> Iterator[Clause]:
    algebra = structure.algebra
    roots = any(isinstance(part, Pow) and part.exponent == Number(HALF) for part in parts)
    arrays = list(dict.fromkeys(vector for part in parts for vector in _arrays(part)))
    arrays += [
        transpose(a) for a in arrays if isinstance(a, Symbol) and a.shape.is_square and transpose(a) not in arrays
    ]
    for shape in dict.fromkeys(vector.shape for vector in arrays):
        yield from gram([a for a in arrays if a.shape == shape], lambda u, v: algebra.scalar(inner(u, v)), roots)
    means = [part for part in parts if isinstance(part, Expectation)]
    for given in dict.fromkeys(mean.given for mean in means):
        variables = list(dict.fromkeys(u for mean in means if mean.given == given for u in _squared(mean.body)))
        variables += [mean for mean in means if mean.given and not given and mean.shape.is_scalar]
        yield from gram(variables, lambda u, v: algebra.scalar(Expectation(mul(u, v), given)), roots)  # noqa: B023
    columns = [vector for vector in arrays if vector.shape.is_column]
    matrices = [
        m for part in parts if isinstance(part, Symbol) and ONE not in part.shape for m in (part, transpose(part))
    ]
    images = [matmul(m, v) for v in columns[:1] for m in matrices if m.shape.columns == v.shape.rows]
    for kernel, strict in semidefinite_matrices(structure, parts).items():
        if isinstance(kernel, Identity) or kernel.shape.is_scalar:
            yield from [(Fact(algebra.scalar(kernel), POSITIVE if strict else NONNEGATIVE),)] * kernel.shape.is_scalar
            continue
        fitting = [vector for vector in columns if vector.shape.rows == kernel.shape.rows]

        def form(u: Term, v: Term, kernel: Term = kernel) -> Poly:
            return algebra.scalar(matmul(transpose(u), kernel, v))

        yield from gram(fitting, form, roots)
        yield (Fact(algebra.scalar(Trace(kernel)), POSITIVE if strict else NONNEGATIVE),)
        for u in fitting + [image for image in images if image.shape.rows == kernel.shape.rows]:
            length = algebra.scalar(inner(u, u))
            yield (Fact(form(u, u), NONNEGATIVE),)
            yield (Fact(algebra.scalar(Trace(kernel)) * length - form(u, u), NONNEGATIVE),)
            yield from [(Fact(length, NONPOSITIVE), Fact(form(u, u), POSITIVE))] * strict
        # The rules for inverses bring in that of a part, as Sherman-Morrison's does.
        if strict and isinstance(kernel, Symbol) and any(map(inverted, parts)):
            yield from ((Fact(form(u, u, inverse(kernel)), NONNEGATIVE),) for u in fitting)
        if strict and inverse(kernel) in parts:
            for u in fitting:
                for v in fitting:
                    dual = algebra.scalar(matmul(transpose(v), inverse(kernel), v))
                    yield (Fact(form(u, u) * dual - algebra.scalar(inner(u, v)) ** 2, NONNEGATIVE),)


def eigenvalue_signs(structure: Structure, goal: Poly) -> Iterator[Clause]:
    """A hypothesis such as Av = λv gives λ vᵀv the sign of vᵀAv."""
    for item in list(structure.algebra.assumptions):
        match item.statement:
            case Compare("=", left, right) if left.shape.is_column and not (item.scope or item.guards):
                for side, other in ((left, right), (right, left)):
                    scalars, arrays = chain(other)
                    if len(arrays) == 1 and not goal.names.isdisjoint(mul(*scalars).free):
                        form, length = inner(arrays[0], side), inner(arrays[0], arrays[0])
                        yield (Fact(structure.algebra.scalar(mul(*scalars, length)), structure.sign(form)),)
                        yield (Fact(structure.algebra.scalar(length), structure.sign(length)),)


def right_angles(structure: Structure, parts: list[Term]) -> Iterator[Clause]:
    """‖u‖ ≥ ‖v‖ if v is orthogonal to u − v, as a residual of least squares is. Only the rules for inverses show it."""
    scalar, arrays = structure.algebra.scalar, dict.fromkeys(vector for part in parts for vector in _arrays(part))
    residuals = [v for v in arrays if isinstance(meaning(v), Add) and any(map(inverted, v.walk()))]
    for u, v in [(u, v) for v in residuals for u in arrays if u != v and u.shape == v.shape][:2]:
        if structure.prover.zero.vanishes(scalar(inner(subtract(u, v), v))):
            yield (Fact(scalar(inner(u, u)) - scalar(inner(v, v)), NONNEGATIVE),)


def gram(vectors: list[V], product: Callable[[V, V], Poly], roots: bool) -> Iterator[Clause]:
    squares = {u: product(u, u) for u in vectors[:_MOST_VECTORS]}
    yield from ((Fact(square, NONNEGATIVE),) for square in squares.values())
    for (u, a), (v, b) in combinations(squares.items(), 2):
        cross = product(u, v)
        if roots:
            yield from ((Fact(a**HALF * b**HALF - cross * side, NONNEGATIVE),) for side in (1, -1))
        else:
            yield from ((Fact(a + b - cross * side, NONNEGATIVE),) for side in (2, -2))
            yield (Fact(a * b - cross * cross, NONNEGATIVE),)


def _squared(body: Term) -> list[Term]:
    """The scalars of which `body` is the square or the product."""
    match meaning(body):
        case Pow(base, Number(exponent)) if exponent == 2 and base.shape.is_scalar:
            return [base]
        case Pow(base, Number(exponent)) if exponent > 2 and exponent % 2 == 0 and base.shape.is_scalar:
            return [power(base, exponent / 2), ONE]
        case Mul((left, right)) if body.shape.is_scalar:
            return [left, right]
    return []


def _arrays(part: Term) -> list[Term]:
    """The arrays of which `part` is an inner product."""
    match part:
        case MatMul() if part.shape.is_scalar:
            arrays = chain(part)[1]
            cuts = [k for k in dict.fromkeys((1, len(arrays) - 1, len(arrays) // 2)) if 0 < k < len(arrays)]
            found = [transpose(matmul(*arrays[:k])) for k in cuts if 2 * k <= len(arrays)]
            found += [matmul(*arrays[k:]) for k in cuts if 2 * k >= len(arrays)]
            return [matmul(*chain(vector)[1]) for vector in found if not vector.shape.is_scalar]
        case Trace(matrix) if not matrix.shape.is_scalar and (arrays := chain(matrix)[1]):
            left, right = arrays[: len(arrays) // 2] or [Identity(matrix.shape.rows)], arrays[len(arrays) // 2 :]
            return [
                matmul(*chain(half)[1])
                for half in (transpose(matmul(*left)), matmul(*right))
                if not half.shape.is_scalar
            ]
        case Fold("sum", index, lower, Symbol() as upper, body) if lower == ONE:
            shape = Shape(upper, ONE)
            return [array(shape, lambda i, _: substitute(u, {index: i}), part) for u in _squared(body)]  # noqa: B023
    return []


def entry_bounds(algebra: Algebra, parts: list[Term], places: list[Poly]) -> Iterator[Clause]:
    """The square of an entry is at most the squared norm."""
    for vector in dict.fromkeys(vector for part in parts for vector in _arrays(part)) if places else ():
        for place in places if vector.shape.is_column and not isinstance(vector, Symbol) else ():
            if not place.random and in_range(place, algebra.sort(algebra.one, algebra.scalar(vector.shape.rows))):
                entry = algebra.scalar(Entry(vector, Symbol("%i", integer=True)), {"%i": place})
                yield (Fact(algebra.scalar(inner(vector, vector)) - entry * entry, NONNEGATIVE),)


def norm_bounds(structure: Structure, parts: list[Term]) -> Iterator[Clause]:
    """‖PQ‖ ≤ ‖P‖ ‖Q‖, and the norm of a finite sum or a mean is at most the sum or mean of the norms."""
    scalar = structure.algebra.scalar
    for whole in dict.fromkeys(vector for part in parts for vector in _arrays(part)):
        match meaning(whole):
            case MatMul(factors):
                for cut in range(1, len(factors)):
                    most = mul(norm(matmul(*factors[:cut])), norm(matmul(*factors[cut:])))
                    yield (Fact(scalar(most) - scalar(norm(whole)), NONNEGATIVE),)
                    yield (Fact(scalar(most) ** 2 - scalar(inner(whole, whole)), NONNEGATIVE),)
            case Fold() | Expectation() as linear if getattr(linear, "upper", None) != INFINITY:
                yield (Fact(scalar(subtract(replace(linear, body=norm(linear.body)), norm(whole))), NONNEGATIVE),)
