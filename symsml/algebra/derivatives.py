"""Derivatives, carried out on terms before any hypothesis is used, so that all entries vary independently.

A gradient's entry is the derivative in the direction of that entry. None stands for a tangent that is zero.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import count
from typing import TypeVar, cast

from symsml.algebra.continuity import breaks_of_integrand, breaks_under_mean
from symsml.budget import Budget
from symsml.errors import Undecided
from symsml.terms import (
    FUNCTIONS,
    MINUS_ONE,
    ONE,
    TRUE,
    ZERO,
    Add,
    Apply,
    Array,
    At,
    Blocks,
    Call,
    Cases,
    Derivative,
    Det,
    Entry,
    Expectation,
    Fold,
    Integral,
    Kronecker,
    MatMul,
    MatPow,
    Mul,
    Named,
    Node,
    Number,
    Pow,
    Shape,
    Symbol,
    Term,
    Trace,
    Transpose,
    Vec,
    bind,
    substitute,
)
from symsml.terms.abbreviations import array, delta, entry, zeros
from symsml.terms.build import add, compare, fresh_index, inverse, matmul, mul, negate, power, subtract
from symsml.terms.functions import log
from symsml.terms.scalars import INFINITY

N = TypeVar("N", bound=Node)
_LONGEST_MATRIX_POWER = 16


class Partial(Term):
    """An unspecified function, differentiated once for each slot: an argument's number, and a row and column in it."""

    call: Call
    slots: tuple[tuple[int, Term, Term], ...]

    def _shape(self) -> Shape:
        return self.call.shape


class Differentiator:
    """Calling it on a node removes every `Derivative` and `At`, from the inside out."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self._done: dict[Node, Node] = {}
        self._serial = count()

    def __call__(self, node: N) -> N:
        if Derivative not in node.kinds and At not in node.kinds:
            return node
        if node not in self._done:
            self.budget.spend()
            if isinstance(node, Named):
                changed = self(node.meaning)
                inside: Node = node if changed is node.meaning else changed
            else:
                inside = node.map(self)
            if isinstance(inside, At):
                inside = bind(inside.body, inside.bindings)
            self._done[node] = self._carry_out(inside) if isinstance(inside, Derivative) else inside
        return cast(N, self._done[node])

    def fresh(self) -> Symbol:
        """An index with a name that no author can write, so that no binder captures it."""
        return Symbol(f"%{next(self._serial)}", integer=True)

    def _carry_out(self, node: Derivative) -> Term:
        symbol, body = node.symbol, node.body
        row, column = self.fresh(), self.fresh()
        member = tuple(self.fresh() for _ in symbol.indices)
        tangent = _Tangent(self, symbol, member, row, column)(body)
        if tangent is None:
            return zeros(node.shape)
        places: dict[Symbol, Term] = dict(zip(member, symbol.indices, strict=True))
        if isinstance(node.variable, Entry):
            places |= {row: node.variable.row, column: node.variable.column}
        elif body.shape.is_scalar and not symbol.shape.is_scalar:
            tangent = Array(row, column, node.shape, tangent)
        elif not symbol.shape.is_scalar:
            tangent = Array(column, row, node.shape, Entry(tangent, column))
        return substitute(tangent, places)


class _Tangent:
    """The derivative in the direction of one entry of one member."""

    def __init__(self, owner: Differentiator, symbol: Symbol, member: tuple[Symbol, ...], row: Symbol, column: Symbol):
        self.owner, self.symbol, self.member = owner, symbol, member
        self.place = [
            index if extent != ONE else None for index, extent in zip((row, column), symbol.shape, strict=True)
        ]
        self._done: dict[Term, Term | None] = {}

    def __call__(self, term: Term) -> Term | None:
        if self.symbol.name not in term.free:
            return None
        if term not in self._done:
            self.owner.budget.spend(3)
            self._done[term] = self._rule(term)
        return self._done[term]

    def _or_zeros(self, term: Term) -> Term:
        return self(term) or zeros(term.shape)

    def _leibniz(self, factors: tuple[Term, ...], combine: Callable[..., Term]) -> Term | None:
        tangents = [(k, self(factor)) for k, factor in enumerate(factors)]
        parts = [combine(*factors[:k], tangent, *factors[k + 1 :]) for k, tangent in tangents if tangent]
        return add(*parts) if parts else None

    def _rule(self, term: Term) -> Term | None:
        match term:
            case Symbol(name, shape, indices) if name == self.symbol.name:

                def unit(*position: Term) -> Term:
                    return mul(*[delta(a, b) for a, b in zip(position, self.place, strict=True) if b is not None])

                return mul(*map(delta, indices, self.member), array(shape, unit))
            case Named(meaning=inner):
                return self(inner)
            case Add(terms):
                parts = [tangent for tangent in map(self, terms) if tangent]
                return add(*parts) if parts else None
            case Mul(factors):
                return self._leibniz(factors, mul)
            case MatMul(factors):
                return self._leibniz(factors, matmul)
            case Kronecker(left, right):
                return self._leibniz((left, right), Kronecker)
            case Trace(MatPow(matrix, count)) if count.free and self._is_constant(count):
                # The trace is cyclic, so each of the factors adds the same. There is none in A⁰.
                slope_of_power = Trace(matmul(MatPow(matrix, subtract(count, 1)), self._or_zeros(matrix)))
                return Cases(((compare(count, "≠", 0), mul(count, slope_of_power)), (TRUE, ZERO)))
            case Det(MatPow(matrix, count)) if count.free:
                return self(power(Det(matrix), count))
            case Transpose(matrix) | Trace(matrix) | Vec(matrix):
                return type(term)(self._or_zeros(matrix))
            case Entry(whole, row, column) if self._is_constant(row, column):
                return Entry(self._or_zeros(whole), row, column)
            case Blocks(rows):
                return Blocks(tuple(tuple(map(self._or_zeros, row)) for row in rows))
            case Array(declared=shape) if self._is_constant(*shape):
                return replace(term, body=self._or_zeros(term.body))
            case Cases(branches):
                return Cases(tuple((condition, self._or_zeros(value)) for condition, value in branches))
            case Pow(base, exponent):
                lowered = Number(exponent.value - 1) if isinstance(exponent, Number) else subtract(exponent, 1)
                parts = [mul(exponent, power(base, lowered), d) for d in [self(base)] if d and lowered != MINUS_ONE]
                parts += [mul(term, log(base), d) for d in [self(exponent)] if d]
                return add(*parts) if parts else None
            case Apply(function, argument):
                row_ = FUNCTIONS[function]
                if row_.derivative is not None:
                    # A rule is written for scalars.
                    slope = row_.derivative
                    return mul(
                        array(term.shape, lambda i, j: slope(entry(argument, i, j)), argument), self._or_zeros(argument)
                    )
                if row_.definition is not None:
                    definition = row_.definition
                    return self(array(term.shape, lambda i, j: definition(entry(argument, i, j)), argument))
            case MatPow(matrix, Number(value)) if value.denominator == 1 and abs(value) <= _LONGEST_MATRIX_POWER:
                if value == -1:
                    return negate(matmul(term, self._or_zeros(matrix), term))
                return self._leibniz((matrix if value > 0 else inverse(matrix),) * abs(int(value)), matmul)
            case Det(matrix):
                return mul(term, Trace(matmul(inverse(matrix), self._or_zeros(matrix))))
            case Fold(operation, index, lower, upper, body) if upper != INFINITY and self._is_constant(lower, upper):
                if operation == "sum":
                    return replace(term, body=self._or_zeros(body))
                if operation == "product":
                    other = fresh_index(term, index)
                    skipping = Cases(((compare(other, "≠", index), substitute(body, {index: other})), (TRUE, ONE)))
                    rest = Fold("product", other, lower, upper, skipping)
                    if index.name not in lower.free | upper.free:
                        return Fold("sum", index, lower, upper, mul(self._or_zeros(body), rest))
            case Expectation(body, given) if not self.symbol.is_random and self._is_constant(*given):
                if any(test.random and self.symbol.name in test.free for test in breaks_under_mean(body)):
                    raise Undecided(
                        "a derivative does not pass through the mean of a term that jumps at a random place"
                    )
                return Expectation(self._or_zeros(body), given)
            case Integral(variable, lower, upper, body) if variable.name == self.symbol.name or self._is_constant(body):
                if any(variable.name in test.free for test in breaks_of_integrand(body)):
                    raise Undecided("an integral need not have its integrand as its derivative where that jumps")
                ends = [(sign, end, self(end)) for sign, end in ((1, upper), (-1, lower))]
                return add(*[mul(sign, d, substitute(body, {variable: end})) for sign, end, d in ends if d])
            case Call() | Partial():
                return self._chain_rule(term if isinstance(term, Partial) else Partial(term, ()))
        raise Undecided(f"no rule differentiates this {type(term).__name__.lower()}")

    def _is_constant(self, *terms: Term) -> bool:
        return all(self.symbol.name not in term.free for term in terms)

    def _chain_rule(self, partial: Partial) -> Term | None:
        parts = []
        for number, argument in enumerate(partial.call.arguments):
            tangent = self(argument)
            if tangent is not None:
                row, column = (ONE if extent == ONE else self.owner.fresh() for extent in argument.shape)
                part = mul(entry(tangent, row, column), Partial(partial.call, (*partial.slots, (number, row, column))))
                for index, extent in zip((row, column), argument.shape, strict=True):
                    part = Fold("sum", index, ONE, extent, part) if isinstance(index, Symbol) else part
                parts.append(part)
        return add(*parts) if parts else None
