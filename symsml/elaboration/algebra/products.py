"""Products of every kind, in which scalars scale, arrays chain, and I takes the size of its neighbours."""

from collections.abc import Sequence
from typing import cast

from symsml.elaboration.context import Context, Hint, Unfitted
from symsml.elaboration.symbols import declared_sizes, need_declared
from symsml.errors import Ambiguous, ShapeError, Undecided
from symsml.syntax.tree import Syntax
from symsml.terms import MINUS_ONE, ONE, Kronecker, Mul, Number, Term, describe, size
from symsml.terms.abbreviations import inner
from symsml.terms.build import divide, matmul, mul, negate


def fitted_factors(context: Context, nodes: Sequence[Syntax], hint: Hint) -> list[Term]:
    terms = [context.attempt(node) for node in nodes]
    if all(terms):
        return cast(list[Term], terms)
    for guess in (False, hint.guess):
        for order in (range(len(nodes)), reversed(range(len(nodes)))):
            for place in order:
                if terms[place] is None:
                    terms[place] = context.attempt(nodes[place], _between(terms, place, hint)._replace(guess=guess))
    for place, node in enumerate(nodes):
        if terms[place] is None:
            context.term(node)
    return [term for term in terms if term is not None]


def _between(terms: list[Term | None], place: int, hint: Hint) -> Hint:
    before, after = (
        [t for t in part if t is None or not t.shape.is_scalar] for part in (terms[:place], terms[place + 1 :])
    )
    rows = hint.rows if not before else before[-1] and before[-1].shape.columns
    columns = hint.columns if not after else after[0] and after[0].shape.rows
    # A size of 1 from outside only says that the whole product is a scalar or a vector.
    return Hint(None if rows == ONE and not before and after else rows, columns)


def product(terms: Sequence[Term]) -> Term:
    """Side by side. A run of arrays that makes a scalar, as in A x^T y, scales the rest."""
    parts: list[Term] = []
    open_chains: list[int] = []
    for term in terms:
        if term.shape.is_scalar:
            parts.append(term)
            continue
        if open_chains and (parts[open_chains[-1]].shape.columns == term.shape.rows or term.shape.rows != ONE):
            parts[open_chains[-1]] = chain = matmul(parts[open_chains[-1]], term)
            if chain.shape.is_scalar:
                open_chains.pop()
        else:
            open_chains.append(len(parts))
            parts.append(term)
    if open_chains[1:]:
        left, right = (parts[place].shape for place in open_chains[:2])
        raise ShapeError(f"can't multiply {describe(left)} by {describe(right)}")
    return _signed(mul(*parts))


def _signed(value: Term) -> Term:
    """(-2) x in the form that -2x has."""
    first, *rest = value.factors if isinstance(value, Mul) else (value,)
    if isinstance(first, Number) and first.ratio[0] < 0 and first != MINUS_ONE and rest:
        return negate(mul(negate(first), *rest))
    return value


def quotient(top: Term, bottom: Term) -> Term:
    match top, bottom:
        case Number(a, None), Number(b, None) if a.denominator == b.denominator == 1 and b > 0:
            return Number(a / b)
    if ONE not in bottom.shape:
        raise Ambiguous(r"dividing by a matrix: write A^{-1} for the inverse, or \oslash for entrywise division")
    return _signed(divide(top, bottom))


def combine(context: Context, left: Term, sign: str, right: Term) -> Term:
    if sign == "/":
        return quotient(left, right)
    if sign in (r"\odot", r"\circ", r"\oslash"):
        need_declared(context, sign, left, right)
        if sign == r"\circ" and (left.shape.is_scalar or right.shape.is_scalar):
            raise Undecided(r"\circ is read only as the entrywise product of two arrays")
        return divide(left, right) if sign == r"\oslash" else mul(left, right)
    if sign == r"\otimes":
        need_declared(context, sign, left, right)
        if left.shape.is_column and right.shape.is_column:
            context.found.doubts.append(r"\otimes is the Kronecker product: write an outer product as u v^\top")
        return Kronecker(left, right)
    if left.shape == right.shape and left.shape.is_column and not left.shape.is_scalar:
        if sign != r"\cdot":
            raise Ambiguous(rf"{sign} between vectors: write \cdot for the dot product, or \odot")
        return inner(left, right)
    if sign == "*" and not (left.shape.is_scalar or right.shape.is_scalar):
        raise Ambiguous(r"* between arrays: write them side by side, or with \odot")
    return product([left, right])


def kronecker_factors(context: Context, nodes: Sequence[Syntax], hint: Hint) -> list[Term]:
    """The operands of A ⊗ I, where I has the declared size that gives the product the shape that fits."""
    terms = [context.attempt(node) for node in nodes]
    known = [term for term in terms if term is not None]
    if len(known) == len(terms):
        return known
    fits = [
        extent
        for extent in declared_sizes(context)
        for axis in (0, 1)
        if len(known) == len(terms) - 1 and hint[axis] == size(Mul((extent, *[t.shape[axis] for t in known])))
    ]
    if not fits and not hint.guess:
        raise Unfitted("nothing fixes the size of I: write it as I_n")
    inner_hint = Hint(fits[0]) if fits else Hint(guess=True)
    return [term or context.term(node, inner_hint) for term, node in zip(terms, nodes, strict=True)]
