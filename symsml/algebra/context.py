"""The algebra of one set of hypotheses: the front door of this package."""

from collections.abc import Iterable
from fractions import Fraction

from symsml.algebra import powers
from symsml.algebra.derivatives import Differentiator
from symsml.algebra.entries import ENTRY
from symsml.algebra.expectations import Expectations
from symsml.algebra.indicators import delta
from symsml.algebra.lowering import Lowering, Scope
from symsml.algebra.patterns import Quantified, match_indices, unquantify
from symsml.algebra.poly import (
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    Atom,
    Exponent,
    Poly,
    product,
)
from symsml.algebra.rebuild import is_total
from symsml.algebra.ring import Ring
from symsml.algebra.signs import Signs
from symsml.budget import Budget
from symsml.errors import BudgetSpent, Undecided, attempt
from symsml.terms import (
    LAWS,
    ONE,
    Compare,
    Det,
    Distributed,
    Entry,
    Named,
    Number,
    Or,
    Statement,
    Symbol,
    Term,
    Trace,
    Transpose,
)
from symsml.terms.abbreviations import VARIANCE, ZEROS, diag, inner
from symsml.terms.build import meaning, subtract, transpose

SIGNS = {"=": NIL, "≠": NONZERO, "<": NEGATIVE, "≤": NONPOSITIVE, ">": POSITIVE, "≥": NONNEGATIVE}
# Concrete sizes and sums are written out up to this length, unless a caller asks for another.
UNROLL = 4


class Algebra(Ring):
    """Normal forms that use the hypotheses' signs, symmetries, finite values, laws and independence.

    Other equations are only collected, in `equations`: polynomials that are zero for all values of their indices.
    """

    def __init__(self, hypotheses: Iterable[Statement], budget: Budget, unroll: int = UNROLL) -> None:
        super().__init__(budget, unroll)
        self.signs, self.lowering = Signs(self), Lowering(self)
        self.differentiate, self.expectations = Differentiator(budget), Expectations(self.lowering)
        self.assumptions: list[Quantified] = []
        self.equations: list[Poly] = []
        self._symmetric: list[tuple[str, tuple[Poly, ...]]] = []
        self._diagonal: list[tuple[str, tuple[Poly, ...]]] = []
        self._finite: list[tuple[str, tuple[Poly, ...], tuple[Fraction, ...]]] = []
        items = [item for hypothesis in hypotheses for item in self._simple_parts(hypothesis)]
        # Structure comes first, since it decides how entries are interned; then plain bounds, which the rest need.
        rest = [item for item in items if not self._note_structure(item)]
        for item in sorted(rest, key=lambda item: not _is_plain_bound(item.statement)):
            self._learn(item)
        self.assumptions += items
        self.lowering.forget()

    def release(self) -> None:
        for part in (self.lowering, self.expectations):
            vars(part).clear()
        super().release()

    def scalar(self, term: Term, scope: Scope | None = None) -> Poly:
        return self.lowering.scalar(self.differentiate(term), scope or {})

    def entries(self, term: Term, scope: Scope | None = None) -> list[Poly]:
        """Normal forms that give every entry of `term` as their indices run through their ranges."""
        term, scope = self.differentiate(term), scope or {}
        return [self.lowering.entry(term, row, column, scope) for row, column, _ in self.lowering.cells(term, scope)]

    def gaps(self, left: Term, right: Term, scope: Scope | None = None) -> list[Poly]:
        """The entries of the difference."""
        if left.shape.is_scalar:
            return [self.scalar(left, scope) - self.scalar(right, scope)]
        return self.entries(subtract(left, right), scope)

    def is_evident(self, statement: Statement) -> bool:
        """Whether the known signs alone imply it."""
        items = self._simple_parts(statement)
        evident = attempt(lambda: all(self._is_evident(item.statement, item.scope) for item in items))
        return bool(items and evident)

    def assume(self, statement: Statement) -> bool:
        """Learn one more fact, unless it is evident already, which the result says."""
        evident = self.is_evident(statement)
        if not evident:
            self.learn(statement)
        return evident

    def learn(self, statement: Statement) -> None:
        items = self._simple_parts(statement)
        for item in items:
            self._learn(item)
        self.assumptions += items
        self.lowering.forget()

    def sign(self, poly: Poly) -> int:
        return self.signs.of(poly)

    def power(self, poly: Poly, exponent: Exponent) -> Poly:
        return powers.power(poly, exponent)

    def is_symmetric(self, name: str, family: tuple[Poly, ...]) -> bool:
        return any(name == own and match_indices(pattern, family) is not None for own, pattern in self._symmetric)

    def off_diagonal_mask(self, name: str, family: tuple[Poly, ...], row: Poly, column: Poly) -> Poly | None:
        covered = (match_indices(pattern, (*family, row, column)) for own, pattern in self._diagonal if own == name)
        return delta(row - column) if any(values is not None for values in covered) else None

    def finite_values(self, atom: Atom) -> tuple[Fraction, ...]:
        for name, pattern, values in self._finite if atom.kind is ENTRY else ():
            if name == atom.head.data and match_indices(pattern, atom.operands) is not None:
                return values
        return ()

    def _simple_parts(self, statement: Statement) -> list[Quantified]:
        items = list(unquantify(self.lowering, statement))
        for item in list(items):
            if isinstance(law := item.statement, Distributed):
                support = LAWS[law.law].support(law.variable, *law.parameters)
                items += [Quantified(part, item.scope, item.guards) for part in support]
        return items

    def _is_evident(self, statement: Statement, scope: Scope) -> bool:
        match statement:
            case Compare(relation, left, right) if relation in SIGNS and left.shape.is_scalar:
                return self.gaps(left, right, scope)[0].is_surely(SIGNS[relation])
            case Or(parts):
                return any(self._is_evident(part, scope) for part in parts)
        return False

    def _note_structure(self, item: Quantified) -> bool:
        """Note a symmetric or diagonal matrix, or an entry with few values. True if it says no more than that."""
        if item.guards:
            return self._note_diagonal(item)
        match item.statement:
            case Compare("=", Symbol() as matrix, Transpose(other)) | Compare(
                "=", Transpose(other), Symbol() as matrix
            ):
                return other == matrix and self._note_symmetric(matrix, item)
            case Compare("≻" | "⪰", Symbol() as matrix, Named(form)) if form == ZEROS:
                self._note_symmetric(matrix, item)
            case Compare("=", Named(form), Symbol() as matrix) if form == VARIANCE:
                self._note_symmetric(matrix, item)
            case Or(parts) if parts:
                options = [(meaning(p.left), p.right) for p in parts if isinstance(p, Compare) and p.relation == "="]
                values = tuple(dict.fromkeys(value.value for _, value in options if isinstance(value, Number)))
                if len(values) == len(parts) > 1 and len({subject for subject, _ in options}) == 1:
                    self._note_finite(options[0][0], values, item)
        return False

    def _pattern(self, indices: Iterable[Term], item: Quantified) -> tuple[Poly, ...] | None:
        pattern = tuple(self.lowering.scalar(index, item.scope) for index in indices)
        return pattern if set(item.indices) <= {index for place in pattern for index in place.indices} else None

    def _note_symmetric(self, matrix: Symbol, item: Quantified) -> bool:
        pattern = self._pattern(matrix.indices, item)
        if pattern is not None:
            self._symmetric.append((matrix.name, pattern))
        return pattern is not None

    def _note_diagonal(self, item: Quantified) -> bool:
        match item.statement, item.guards:
            case Compare("=", Entry(Symbol() as matrix, i, j), Number(0)), (Compare("≠", left, right),):
                pattern = self._pattern((*matrix.indices, i, j), item)
                if pattern is not None and {left, right} == {i, j} and ONE not in matrix.shape:
                    self._diagonal.append((matrix.name, pattern))
                    return True
        return False

    def _note_finite(self, subject: Term, values: tuple[Fraction, ...], item: Quantified) -> None:
        symbol, places = subject, []
        if isinstance(subject, Entry):
            symbol = subject.array
            places = [i for i, size in zip((subject.row, subject.column), symbol.shape, strict=True) if size != ONE]
        if isinstance(symbol, Symbol) and (pattern := self._pattern((*symbol.indices, *places), item)) is not None:
            self._finite.append((symbol.name, pattern, values))

    def _learn(self, item: Quantified) -> None:
        """A hypothesis that has no normal form is left unused."""
        try:
            self.expectations.assume(item)
            holds = product(self, [self.lowering.truth(self.differentiate(g), item.scope) for g in item.guards])
            for poly, signs in self._constraints(item.statement, item.scope):
                if signs == NIL and (holds == self.one or is_total(poly)):
                    poly = poly * holds
                elif holds != self.one:
                    continue
                # An index that has dropped out says nothing if its range is empty.
                if all(index in poly.indices or self.signs.is_inhabited(index.sort) for index in item.indices):
                    self.signs.learn(poly, signs)
                    self.equations += [poly] if poly and signs == NIL else []
        except BudgetSpent:
            raise
        except Undecided:
            return

    def _constraints(self, statement: Statement, scope: Scope) -> list[tuple[Poly, int]]:
        match statement:
            case Compare("≠", left, right) if not left.shape.is_scalar:
                gap = subtract(left, right)
                return [(self.scalar(inner(gap, gap), scope), POSITIVE)]
            case Compare("≻" | "⪰" as relation, left, right):
                gap = left if isinstance(right, Named) and right.form == ZEROS else subtract(left, right)
                signs = POSITIVE if relation == "≻" else NONNEGATIVE
                found = [(entry, NIL) for entry in self.entries(subtract(gap, transpose(gap)), scope)]
                positive = (Det(gap), Trace(gap), diag(gap))
                return found + [(entry, signs) for value in positive for entry in self.entries(value, scope)]
            case Compare(relation, left, right) if relation in SIGNS:
                return [(entry, SIGNS[relation]) for entry in self.gaps(left, right, scope)]
            case Or(parts) if all(
                isinstance(p, Compare) and p.relation == "=" and p.left.shape.is_scalar for p in parts
            ):
                return [(product(self, [self._constraints(part, scope)[0][0] for part in parts]), NIL)]
        return []


def _is_plain_bound(statement: Statement) -> bool:
    """Laws and independence count too: moments in other hypotheses depend on them."""
    if not isinstance(statement, Compare):
        return not isinstance(statement, Or)
    return all(isinstance(side, Symbol | Number) for side in (statement.left, statement.right))
