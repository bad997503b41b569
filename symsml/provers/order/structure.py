"""Signs and definiteness that can be read off a term.

Accepts: <, ≤, >, ≥, ≠, ≻ and ⪰, where the difference of the sides is built from parts of known sign.
Method: one rule for each kind of node. The normal form is asked only for the signs of leaves and to compare factors.
Side conditions: BᵀMB is strictly definite only if M is and B is injective; a sum is strictly signed only if its range
is not empty. Limits: nothing cancels, so a difference needs a hypothesis that states it.
"""

from collections.abc import Callable
from functools import reduce
from itertools import product as tuples

from symsml.algebra.context import SIGNS
from symsml.algebra.factoring import is_zero
from symsml.algebra.lowering import Scope
from symsml.algebra.patterns import Quantified, range_of
from symsml.algebra.poly import ANY_SIGN, NIL, NONNEGATIVE, NONZERO, POSITIVE
from symsml.algebra.rebuild import in_range
from symsml.algebra.signs import averaged, plus, raised, times
from symsml.errors import attempt
from symsml.provers.order.parts import chain, gap_of
from symsml.provers.prover import Prover
from symsml.terms import (
    FUNCTIONS,
    INFINITY,
    Add,
    And,
    Apply,
    Cases,
    Compare,
    Det,
    Expectation,
    Fold,
    ForAll,
    Identity,
    Implies,
    Kronecker,
    MatMul,
    MatPow,
    Mul,
    Named,
    Number,
    Or,
    Pow,
    Statement,
    Symbol,
    Term,
    Trace,
    Transpose,
)
from symsml.terms.abbreviations import DIAG, ZEROS, inner
from symsml.terms.build import matmul, meaning, mul, transpose

_IMPLIED_STEPS = 3_000


def by_structure(prover: Prover, statement: Statement) -> bool:
    return isinstance(statement, Compare) and statement.relation != "=" and Structure(prover).shows(statement)


def implied(prover: Prover, condition: Statement) -> bool:
    """A cheap test that the hypotheses imply a condition. Ask before the prover has been told to assume it."""

    with prover.algebra.capped(_IMPLIED_STEPS, "the test of a condition"):
        return bool(attempt(Structure(prover).shows, condition))


class Structure:
    """`scope` gives the bound symbols their values."""

    def __init__(self, prover: Prover, scope: Scope | None = None) -> None:
        self.prover, self.algebra, self.scope = prover, prover.algebra, scope or {}
        self._signs: dict[Term, int] = {}
        self._definite: dict[tuple[Term, bool], bool] = {}

    def shows(self, statement: Statement) -> bool:
        match statement:
            case Compare("≻" | "⪰" as relation):
                return self.is_definite(gap_of(statement), relation == "≻")
            case Compare(relation) if relation in SIGNS:
                return not self.sign(gap_of(statement)) & ~SIGNS[relation]
            case Or(parts):
                return any(map(self.shows, parts))
            case And(parts):
                return all(map(self.shows, parts))
            case Implies(_, conclusion):
                return self.shows(conclusion)
            case ForAll(index, lower, upper, body):
                value = self.algebra.value(
                    self.algebra.index(range_of(self.algebra.lowering, lower, upper, self.scope))
                )
                return Structure(self.prover, self.scope | {index.name: value}).shows(body)
        return False

    def sign(self, term: Term) -> int:
        """The signs that an entry may have."""
        if term not in self._signs:
            self.algebra.budget.spend(2)
            signs = self._sign_by_form(term)
            if signs.bit_count() > 1 and not isinstance(term, Named):
                entries = attempt(self.algebra.entries, term, self.scope)
                signs &= reduce(int.__or__, [entry.sign for entry in entries]) if entries else ANY_SIGN
            self._signs[term] = signs or NIL
        return self._signs[term]

    def _sign_by_form(self, term: Term) -> int:
        match term:
            case Named(meaning=inside) | Transpose(inside):
                return self.sign(inside)
            case Add(terms):
                return reduce(plus, map(self.sign, terms))
            case Mul(factors):
                return reduce(times, [raised(self.sign(f), factors.count(f)) for f in dict.fromkeys(factors)])
            case Pow(base, Number(exponent)) if exponent:
                return raised(self.sign(base), exponent)
            case Pow(base) if self.sign(base) == POSITIVE:
                return POSITIVE
            case Apply("abs", argument):
                return raised(self.sign(argument), 2)
            case Apply(function, argument) if FUNCTIONS[function].keeps_sign:
                return self.sign(argument)
            case Expectation(body):
                return averaged(self.sign(body))
            case Fold(operation, body=body) if entered := self._inside(term):
                signs = entered[0].sign(body)
                if operation == "product":
                    return ANY_SIGN if signs & ~NONNEGATIVE else signs | POSITIVE
                return averaged(signs) | (0 if entered[1] else NIL) if operation == "sum" else signs
            case Cases(branches):
                return reduce(int.__or__, [self.sign(value) for _, value in branches])
            case MatMul() if term.shape.is_scalar:
                return _by_strictness(lambda strict: self._is_sandwich(*chain(term), strict))
            case Trace(matrix):
                return _by_strictness(lambda strict: self._has_positive_trace(matrix, strict))
            case Det(matrix):
                return _by_strictness(lambda strict: self.is_definite(matrix, strict))
        return ANY_SIGN

    def _inside(self, fold: Fold) -> "tuple[Structure, bool] | None":
        """The structure of the body of a finite fold, and whether its range is surely not empty."""
        if fold.upper == INFINITY or fold.lower.random or fold.upper.random:
            return None
        lower, upper = (self.algebra.scalar(limit, self.scope) for limit in (fold.lower, fold.upper))
        sort = self.algebra.sort(None if lower.indices else lower, None if upper.indices else upper)
        scope = self.scope | {fold.index.name: self.algebra.value(self.algebra.index(sort))}
        whole = lower.is_integer and upper.is_integer
        return Structure(self.prover, scope), whole and (upper - lower).is_surely(NONNEGATIVE)

    def _has_sign(self, term: Term, strict: bool) -> bool:
        return not self.sign(term) & ~(POSITIVE if strict else NONNEGATIVE)

    def _has_positive_trace(self, matrix: Term, strict: bool) -> bool:
        """A rotation of the chain is definite, or is a product of two definite matrices."""
        scalars, arrays = chain(matrix)
        if not arrays or not self._has_sign(mul(*scalars), strict):
            return False
        for rotated in [arrays[k:] + arrays[:k] for k in range(len(arrays))]:
            for cut in range(len(rotated)):
                halves = [matmul(*half) for half in (rotated[:cut], rotated[cut:]) if half]
                if all(half.shape.is_square and self.is_definite(half, strict) for half in halves):
                    return True
        return False

    def is_definite(self, term: Term, strict: bool) -> bool:
        """Whether a square matrix is symmetric and positive definite, or if not `strict`, semidefinite."""
        if term.shape.is_scalar:
            return self._has_sign(term, strict)
        key = (term, strict)
        if key not in self._definite:
            self.algebra.budget.spend(2)
            # An equation among the hypotheses can lead back here.
            self._definite[key] = False
            self._definite[key] = (
                self._is_definite_by_form(term, strict)
                or any(self._is_stated(item, term, strict) for item in list(self.algebra.assumptions))
                or (strict and self.is_definite(term, False) and self.is_invertible(term))
            )
        return self._definite[key]

    def _is_definite_by_form(self, term: Term, strict: bool) -> bool:
        match term:
            case Named(form, (vector,)) if form == DIAG:
                return self._has_sign(vector, strict)
            case Named(form, meaning=inside):
                return not strict if form == ZEROS else self.is_definite(inside, strict)
            case Identity():
                return True
            case Transpose(inside) | Expectation(inside):
                return self.is_definite(inside, strict)
            case Add(terms):
                return all(self.is_definite(t, False) for t in terms) and any(
                    self.is_definite(t, strict) for t in terms
                )
            case Mul(factors):
                arrays = [factor for factor in factors if not factor.shape.is_scalar]
                scale = mul(*[factor for factor in factors if factor.shape.is_scalar])
                return self._has_sign(scale, strict) and all(self.is_definite(array, strict) for array in arrays)
            case Kronecker(left, right):
                return all(part.shape.is_square and self.is_definite(part, strict) for part in (left, right))
            case Pow(base, Number(exponent)) if exponent > 0 and exponent.denominator == 1:
                return self.is_definite(base, strict)
            case MatPow(matrix, exponent):
                count = exponent.value if isinstance(exponent, Number) else 1
                if count % 2 == 0 and self.are_equal(matrix, transpose(matrix)):
                    return not strict or count <= 0 or self.is_invertible(matrix)
                return self.is_definite(matrix, strict and count > 0)
            case MatMul():
                return self._is_sandwich(*chain(term), strict)
            case Fold("sum", body=body) if entered := self._inside(term):
                return (entered[1] or not strict) and entered[0].is_definite(body, strict)
        return False

    def _is_sandwich(self, scalars: list[Term], arrays: list[Term], strict: bool) -> bool:
        """Whether the chain is c BᵀMB."""
        if not self._has_sign(mul(*scalars), strict):
            return False
        for depth in range(len(arrays) // 2):
            if not self.are_equal(transpose(arrays[depth]), arrays[-1 - depth]):
                break
            middle, outer = arrays[depth + 1 : -1 - depth], arrays[-1 - depth :]
            if (not middle or self.is_definite(matmul(*middle), strict)) and (not strict or self._is_injective(outer)):
                return True
        return len(arrays) == 1 and self.is_definite(arrays[0], strict)

    def _is_injective(self, arrays: list[Term]) -> bool:
        whole = matmul(*arrays)
        if whole.shape.is_square and self.is_invertible(whole):
            return True
        gram = inner(whole, whole) if whole.shape.is_column else Det(matmul(transpose(whole), whole))
        return self._is_nonzero(gram) or (len(arrays) > 1 and all(self._is_injective([array]) for array in arrays))

    def is_invertible(self, matrix: Term) -> bool:
        match meaning(matrix):
            case Transpose(inside):
                return self.is_invertible(inside)
            case MatPow(exponent=Number(count)) if count < 0:
                return True
        gram = matmul(transpose(matrix), matrix)
        return self._is_nonzero(Det(matrix)) or (isinstance(matrix, Symbol) and self._is_nonzero(Det(gram)))

    def _is_nonzero(self, term: Term) -> bool:
        value = attempt(self.algebra.scalar, term, self.scope)
        if value is not None and self.algebra.equations and not value.is_surely(NONZERO):
            value = self.prover.zero.simplify(value)
        return value is not None and value.is_surely(NONZERO)

    def _is_stated(self, item: Quantified, term: Term, strict: bool) -> bool:
        stated = item.statement
        if item.guards or not isinstance(stated, Compare) or stated.left.shape != term.shape:
            return False
        if stated.relation == "=" and not item.scope and term.free.isdisjoint(self.scope):
            sides = ((stated.left, stated.right), (stated.right, stated.left))
            return any(a == term and b.free.isdisjoint(self.scope) and self.is_definite(b, strict) for a, b in sides)
        above = (
            stated.relation in "≻⪰" and stated.left == term and not item.scope and stated.free.isdisjoint(self.scope)
        )
        if above and self.is_definite(stated.right, strict and stated.relation == "⪰"):
            return True
        if stated.relation not in ("≻" if strict else "≻⪰") or not stated.free - set(item.scope) <= term.free:
            return False
        members = [node for node in term.walk() if isinstance(node, Symbol) and node.free <= term.free]
        places = [self.algebra.scalar(i, self.scope) for m in members for i in m.indices] if item.scope else []
        options = [[place for place in dict.fromkeys(places) if in_range(place, i.sort)] for i in item.indices]
        scopes = (item.at(dict(zip(item.indices, values, strict=True))) for values in tuples(*options))
        return any(self.are_equal(term, gap_of(stated), scope) for scope in scopes)

    def are_equal(self, left: Term, right: Term, right_scope: Scope | None = None) -> bool:
        scope = self.scope if right_scope is None else right_scope
        if left.shape != right.shape or (left == right and scope == self.scope):
            return left.shape == right.shape
        lowering, (a, b) = self.algebra.lowering, map(self.algebra.differentiate, (left, right))
        cells = lowering.cells(a, self.scope)
        gaps = (lowering.entry(a, i, j, self.scope) - lowering.entry(b, i, j, scope) for i, j, _ in cells)
        return bool(attempt(all, map(is_zero, gaps)))


def _by_strictness(holds: Callable[[bool], bool]) -> int:
    return ANY_SIGN if not holds(False) else POSITIVE if holds(True) else NONNEGATIVE
