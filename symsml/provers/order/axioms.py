"""What is true of the atoms in some clauses, and the hypotheses that bear on them, as more clauses.

An atom that may be undefined gets its axioms only behind the literals that guard it. All clauses are about one
outcome: a mean is a variable like any other, and nothing ties it to the values of what it averages.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from itertools import product as tuples

from symsml.algebra import Algebra
from symsml.algebra.context import SIGNS
from symsml.algebra.entries import CALL, ENTRY, PI, places
from symsml.algebra.exponentials import EXP, LOG, POW
from symsml.algebra.folds import FOLD
from symsml.algebra.guards import GUARD
from symsml.algebra.indicators import DELTA, STEP
from symsml.algebra.lowering import Scope
from symsml.algebra.poly import (
    ANY_SIGN,
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    Atom,
    Index,
    Poly,
    from_monomial,
)
from symsml.algebra.powers import ABS, GROUP, PRIME
from symsml.algebra.rebuild import in_range, is_total, substitute
from symsml.algebra.ring import VALUE
from symsml.algebra.signs import Fact
from symsml.algebra.special import FUNCTION
from symsml.algebra.sums import SUM, count, sum_over
from symsml.errors import Undecided, attempt
from symsml.provers.order.functions import enclosure, function_axioms
from symsml.provers.order.smt import Clause
from symsml.terms import And, Compare, Iff, Implies, Not, Or, Statement
from symsml.terms.build import subtract

_MOST_INSTANCES, _MOST_CLAUSES, _ROUNDS = 16, 64, 2


def clauses_of(algebra: Algebra, statement: Statement, scope: Scope, holds: bool = True) -> list[Clause]:
    """Clauses that are all true just where the statement holds, or if not `holds`, where it fails."""
    match statement:
        case Compare(relation, left, right) if relation in SIGNS and left.shape.is_scalar:
            signs = SIGNS[relation] if holds else ANY_SIGN & ~SIGNS[relation]
            return [(Fact(algebra.scalar(subtract(left, right), scope), signs),)]
        case Not(inner):
            return clauses_of(algebra, inner, scope, not holds)
        case Implies(premise, conclusion):
            return clauses_of(algebra, Or((Not(premise), conclusion)), scope, holds)
        case Iff(left, right):
            return clauses_of(algebra, And((Implies(left, right), Implies(right, left))), scope, holds)
        case And(parts) | Or(parts):
            each = [clauses_of(algebra, part, scope, holds) for part in parts]
            if isinstance(statement, And) == holds:
                return [clause for clauses in each for clause in clauses]
            found: list[Clause] = [()]
            for clauses in each:
                algebra.budget.spend(len(found) * len(clauses))
                found = [before + clause for before in found for clause in clauses]
            return found
    raise Undecided("real arithmetic takes only comparisons of scalars")


class Theory:
    """`atoms` has each atom met, with the literals one of which is true wherever it is undefined."""

    def __init__(self, algebra: Algebra, clauses: Sequence[Clause]) -> None:
        self.algebra = algebra
        self.clauses: dict[Clause, None] = {}
        self.atoms: dict[Atom, Clause] = {}
        self._visited: set[tuple[Poly, Clause]] = set()
        self._places: dict[Poly, None] = {}
        for clause in clauses:
            self.add(clause)
        for _ in range(_ROUNDS):
            names = {name for atom in self.atoms for name in atom.head.names}
            for clause in [*self._facts(names), *self._compound_hypotheses(names)]:
                self.add(clause)
            for clause in [clause for atom, guard in self.atoms.items() if not guard for clause in self._members(atom)]:
                self.add(clause)
        for clause in list(self._congruences()):
            self.add(clause)

    def add(self, clause: Clause) -> None:
        if clause not in self.clauses:
            self.algebra.budget.spend(3 * len(clause))
            self.clauses[clause] = None
            for place, literal in enumerate(clause):
                self._visit(literal.poly, clause[:place])

    def _visit(self, poly: Poly, guard: Clause) -> None:
        for monomial in poly.terms:
            for atom, exponent in monomial:
                whole = exponent > 0 and exponent.denominator == 1
                factor = atom.poly if whole else from_monomial(self.algebra, [(atom, exponent)])
                if (factor, ()) in self._visited or (factor, guard) in self._visited:
                    continue
                own = () if not guard or is_total(factor) else guard
                self._visited |= {(factor, guard), (factor, own)}
                if whole:
                    self._describe(atom, own)
                else:
                    signs = (NONZERO if exponent < 0 else ANY_SIGN) & (NONNEGATIVE if exponent % 1 else ANY_SIGN)
                    self.add((*own, Fact(atom.operands[0] if atom.kind is GROUP else atom.poly, signs)))

    def _describe(self, atom: Atom, guard: Clause) -> None:
        if atom not in self.atoms or not guard:
            self.atoms[atom] = guard
            self._places |= dict.fromkeys(place for place in places(atom.poly) if not (guard or place.random))
            for clause in self._axioms(atom, guard):
                self.add(guard + clause)

    def _axioms(self, atom: Atom, guard: Clause) -> Iterator[Clause]:
        ring, value, kind = self.algebra, atom.poly, atom.kind
        if kind in (GROUP, PRIME):
            return
        if value.sign != ANY_SIGN:
            yield (Fact(value, value.sign),)
        if not atom.head.names and not atom.indices and kind in (PI, LOG, FUNCTION, EXP):
            yield from enclosure(value)
        if values := ring.finite_values(atom):
            yield tuple(Fact(value - option, NIL) for option in values)
        if kind is VALUE:
            yield from ((fact,) for fact in ring.signs.relevant(value))
        elif kind in (STEP, DELTA):
            signs = POSITIVE if kind is STEP else NIL
            yield Fact(atom.operands[0], ANY_SIGN & ~signs), Fact(value - 1, NIL)
            yield Fact(atom.operands[0], signs), Fact(value, NIL)
        elif kind is ABS:
            yield Fact(atom.operands[0], NEGATIVE), Fact(value - atom.operands[0], NIL)
            yield Fact(atom.operands[0], NONNEGATIVE), Fact(value + atom.operands[0], NIL)
        elif kind is GUARD:
            yield Fact(atom.operands[0], NONZERO), Fact(value, NIL)
            yield Fact(atom.operands[0], NIL), Fact(value - atom.operands[1], NIL)
        elif kind in (EXP, POW):
            for operand in atom.operands:
                self._visit(operand, guard)
        elif kind is LOG:
            yield (Fact(atom.operands[0], NONZERO),)
        elif kind is FUNCTION:
            yield from function_axioms(atom)
        elif kind is SUM and is_sum_of_squares(atom):
            yield (Fact(value, NONNEGATIVE),)
        elif is_maximum(atom) and not guard:
            # The fresh index stands for one at which the maximum is reached.
            yield (Fact(value - atom.open()[0][0], NIL),)

    def _instances(self, indices: Sequence[Index]) -> list[dict[Index, Poly]]:
        options = [[place for place in self._places if in_range(place, index.sort)] for index in indices]
        return [dict(zip(indices, values, strict=True)) for values in islice(tuples(*options), _MOST_INSTANCES)]

    def _bears_on(self, own: frozenset[str], names: set[str]) -> bool:
        """A size alone does not make a hypothesis about other symbols relevant."""
        symbols = self.algebra.symbols
        real = {name for name in own if name in symbols and not symbols[name].integer}
        return not (real or own).isdisjoint(names)

    def _facts(self, names: set[str]) -> Iterator[Clause]:
        for fact in list(self.algebra.signs.facts):
            if self._bears_on(fact.poly.names, names):
                instances = [attempt(substitute, fact.poly, values) for values in self._instances(fact.poly.indices)]
                yield from ((Fact(instance, fact.signs),) for instance in instances if instance is not None)

    def _compound_hypotheses(self, names: set[str]) -> Iterator[Clause]:
        for item in list(self.algebra.assumptions):
            statement = Implies(And(item.guards), item.statement) if item.guards else item.statement
            if isinstance(statement, Or | Not | Iff | Implies) and not statement.free.isdisjoint(names):
                for values in self._instances(item.indices):
                    yield from (attempt(clauses_of, self.algebra, statement, item.at(values)) or [])[:_MOST_CLAUSES]

    def _members(self, atom: Atom) -> Iterator[Clause]:
        """A maximum, or a sum of terms that are not negative, is at least each term."""
        if is_maximum(atom) or (atom.kind is SUM and atom.operands[0].is_surely(NONNEGATIVE)):
            (body, *_), private = atom.opened
            for values in self._instances(private):
                member = attempt(substitute, body, values)
                if member is not None:
                    yield (Fact(atom.poly - member, NONNEGATIVE),)
                if member is not None and atom.kind is SUM and body.is_surely(POSITIVE):
                    several = count(self.algebra, private[0].sort) - 1
                    yield Fact(several, NONPOSITIVE), Fact(atom.poly - member, POSITIVE)

    def _congruences(self) -> Iterator[Clause]:
        """Equal operands give equal values."""
        kinds = (CALL, FUNCTION, ENTRY) if any(atom.kind is DELTA for atom in self.atoms) else (CALL, FUNCTION)
        for a, b in combinations([a for a in self.atoms if a.kind in kinds and not a.head.private], 2):
            if (a.kind, a.head.data, len(a.operands)) == (b.kind, b.head.data, len(b.operands)):
                apart = [Fact(p - q, NONZERO) for p, q in zip(a.operands, b.operands, strict=True) if p != q]
                yield *self.atoms[a], *self.atoms[b], *apart, Fact(a.poly - b.poly, NIL)


def is_maximum(atom: Atom) -> bool:
    """Whether it is the maximum over the whole range of its private index."""
    if atom.kind is not FOLD or atom.head.data != ("max",):
        return False
    sort = atom.head.private[0].sort
    return atom.operands[2:] == (sort.lower, sort.upper)


def is_sum_of_squares(atom: Atom) -> bool:
    """Whether summing over all but one or two of its indices leaves terms that are not negative."""
    (body,), private = atom.opened
    kept = [chosen for size in (1, 2) if size < len(private) for chosen in combinations(private, size)]
    return any(sum_over(body, tuple(i for i in private if i not in own)).is_surely(NONNEGATIVE) for own in kept)
