"""What the rules may know: the hypotheses, the author's definitions, and the ranges of the indices."""

from collections.abc import Callable, Iterable, Iterator
from itertools import product as tuples
from typing import Any, NamedTuple

from symsml.algebra import Algebra
from symsml.algebra.factoring import is_zero as vanishes
from symsml.algebra.readback import readings
from symsml.budget import Budget
from symsml.checking import check_problem
from symsml.deriving.forms.arithmetic import minus
from symsml.deriving.forms.likeness import are_alike
from symsml.deriving.forms.parts import is_defined, places_of, subterms, tidy
from symsml.deriving.forms.printing import length, printed
from symsml.deriving.forms.products import apart
from symsml.errors import ShapeError, Undecided
from symsml.provers import METHODS, Prover
from symsml.provers.analysis import closed_forms
from symsml.terms import (
    INFINITY,
    ONE,
    Array,
    Compare,
    Derivative,
    Det,
    Distributed,
    Entry,
    Fold,
    ForAll,
    Implies,
    Integral,
    Limit,
    Named,
    Node,
    Optimum,
    Problem,
    Relation,
    Statement,
    Symbol,
    Term,
    Transpose,
    substitute,
)
from symsml.terms.abbreviations import zeros
from symsml.terms.build import compare, conjuncts
from symsml.terms.conditions import conditions

_QUESTION_STEPS, _ALGEBRA_STEPS, _ALL_STEPS = 40_000, 60_000, 20_000_000
_MOST_INSTANCES = 16


class Equation(NamedTuple):
    """`pattern` may be replaced by `value`, for all values of `slots` that meet `guards`."""

    pattern: Term
    value: Term
    slots: tuple[Symbol, ...]
    guards: tuple[Statement, ...] = ()
    is_definition: bool = False

    @property
    def reason(self) -> str:
        if self.is_definition:
            return f"the definition of ${name_of(self.value)}$"
        return f"${printed(Compare('=', self.pattern, self.value))}$"


def name_of(named: Term) -> str:
    """A defined name without its arguments."""
    if not isinstance(named, Named):
        return printed(named)
    return (
        named.form.partition("(")[0]
        if "(#" in named.form and "#" not in named.form.partition("(")[0]
        else printed(named)
    )


class Facts:
    """`written` are the terms of the problem, and `definitions` one use of each name that the givens define."""

    def __init__(self, hypotheses: Iterable[Statement], written: Iterable[Node], definitions: Iterable[Term]) -> None:
        self.hypotheses, self.written = tuple(dict.fromkeys(hypotheses)), tuple(written)
        uses = [node for part in (*self.written, *definitions) for node in part.walk() if is_defined(node)]
        self.definitions = tuple(dict.fromkeys(node for node in uses if isinstance(node, Named)))
        self.ranges: dict[str, tuple[Term, Term]] = {}
        for part in (*self.written, *self.definitions, *self.hypotheses):
            self.note_ranges(part)
        self.equations = [*filter(None, map(_as_equation, self.definitions)), *_given_equations(self.hypotheses)]
        self.budget = Budget(_ALL_STEPS, "working it out")
        # What the rules have found, so that a search need not ask twice.
        self.memory: dict[Any, Any] = {}

    def assuming(self, *statements: Statement) -> "Facts":
        more = Facts((*self.hypotheses, *statements), self.written, self.definitions)
        more.ranges |= self.ranges
        return more

    def without_name(self, named: Term) -> "Facts":
        """So that what is asked for is not its own answer."""
        other = self.assuming()
        other.equations = [equation for equation in self.equations if equation.value != named]
        other.definitions = tuple(each for each in self.definitions if each != named)
        return other

    def where_defined(self, *nodes: Node) -> "Facts":
        needs = [need for node in nodes for need in conditions(node) if need not in self.hypotheses]
        return self.assuming(*needs) if needs else self

    def note_ranges(self, node: Node) -> None:
        for fold in node.walk() if Fold in node.kinds else ():
            if isinstance(fold, Fold):
                self.ranges.setdefault(fold.index.name, (fold.lower, fold.upper))

    def remembered(self, question: Any, answer: Callable[[], Any]) -> Any:
        """The answer, worked out once for each question. It is None if working it out stops."""
        if question not in self.memory:
            try:
                self.memory[question] = answer()
            except (Undecided, ShapeError):
                self.memory[question] = None
        return self.memory[question]

    def about(self, node: Node) -> tuple[Statement, ...]:
        """The hypotheses, and the range of each index that a sum around the node binds."""
        stated = frozenset().union(*[hypothesis.free for hypothesis in self.hypotheses])
        bounds = []
        for name in sorted(node.free & self.ranges.keys() - stated):
            index, (lower, upper) = Symbol(name, integer=True), self.ranges[name]
            bounds += [compare(lower, "≤", index)] + ([] if upper == INFINITY else [compare(index, "≤", upper)])
        return (*self.hypotheses, *bounds)

    def holds(self, statement: Statement) -> bool:
        """Whether it is proved wherever it is defined."""
        problem = Problem(statement, self.about(statement))
        return bool(self.remembered(statement, lambda: bool(check_problem(problem, False, _QUESTION_STEPS))))

    def has_sign(self, value: Term, relation: Relation) -> bool:
        """Whether it stands so to zero. For a matrix, > and ≥ mean definite and semidefinite."""
        if value.shape.is_square and not value.shape.is_scalar and relation in (">", "≥"):
            relation = "≻" if relation == ">" else "⪰"
        statement = Compare(relation, value, zeros(value.shape))
        return self._is_evident(statement) or self.holds(statement)

    def is_invertible(self, value: Term) -> bool:
        """For a scalar, whether it is not zero."""
        if value.shape.is_scalar:
            return all(
                e < 0 or self.has_sign(base, "≠") or self.has_sign(base, ">") for base, e in apart(value).scalars
            )
        return value.shape.is_square and (self.has_sign(value, ">") or self.has_sign(Det(value), "≠"))

    def is_symmetric(self, matrix: Term) -> bool:
        return matrix.shape.is_square and self.are_equal(matrix, Transpose(matrix))

    def are_equal(self, left: Term, right: Term) -> bool:
        """By the normal form alone, which is quick."""

        def answer() -> bool:
            algebra = self._algebra(Compare("=", left, right))
            with algebra.capped(_ALGEBRA_STEPS, "a comparison"):
                return all(map(vanishes, algebra.gaps(left, right)))

        return left.shape == right.shape and (are_alike(left, right) or bool(self.remembered((left, right), answer)))

    def normal(self, value: Term) -> Term | None:
        """Its normal form as a term, with derivatives and moments carried out."""

        def answer() -> Term:
            algebra = Algebra(self.about(value), self.budget.share(_ALGEBRA_STEPS * 5, "the normal form"), 1)
            for condition in conditions(value):
                algebra.assume(condition)
            return tidy(readings(algebra, value, value, given_moments=True)[0])

        return self.remembered(("normal", value), answer)  # type: ignore[no-any-return]

    def closed(self, value: Term) -> Term | None:
        """With the provers' closed forms for its sums, integrals and means."""

        def answer() -> Term:
            prover = Prover(self.about(value), METHODS, self.budget.share(_ALGEBRA_STEPS, "closed forms"))
            prover.assume_defined(Compare("=", value, value))
            return tidy(closed_forms(prover, value))

        return self.remembered(("closed", value), answer)  # type: ignore[no-any-return]

    def law_of(self, variable: Term) -> Distributed | None:
        for _, _, statement in _unquantified(self.hypotheses):
            if isinstance(statement, Distributed) and isinstance(variable, Symbol):
                if statement.variable == variable:
                    return statement
                slots = statement.variable.indices
                if statement.variable.name == variable.name and all(isinstance(slot, Symbol) for slot in slots):
                    return substitute(statement, dict(zip(slots, variable.indices, strict=True)))  # type: ignore[arg-type]
        return None

    def instances(self, site: Term) -> Iterator[Equation]:
        """The equations, at the indices and arguments that occur in the site."""
        for equation in self.equations:
            slots = equation.slots
            if not equation.pattern.free - {slot.name for slot in slots} <= site.free:
                continue
            options = [_candidates(slot, site) for slot in slots]
            for _, values in zip(range(_MOST_INSTANCES), tuples(*options), strict=False):
                instance = self.remembered((equation, values), lambda: _at(equation, values))  # noqa: B023
                if instance and all(map(self._may_hold, instance.guards)):
                    yield instance

    def _may_hold(self, guard: Statement) -> bool:
        """Two indices with different names are taken to differ, as they do under a sum over j ≠ i."""
        if isinstance(guard, Compare) and guard.relation == "≠" and not are_alike(guard.left, guard.right):
            return True
        return self.holds(guard)

    def _is_evident(self, statement: Compare) -> bool:
        return statement.left.shape.is_scalar and bool(
            self.remembered(("evident", statement), lambda: self._algebra(statement).is_evident(statement))
        )

    def _algebra(self, node: Node) -> Algebra:
        hypotheses = self.about(node)
        found = self.remembered(("algebra", hypotheses), lambda: Algebra(hypotheses, self.budget, 1))
        if not isinstance(found, Algebra):
            raise Undecided("the givens have no normal form")
        return found


def _at(equation: Equation, values: tuple[Term, ...]) -> Equation:
    chosen = dict(zip(equation.slots, values, strict=True))
    pattern, value = (tidy(substitute(side, chosen)) for side in equation[:2])
    guards = tuple(substitute(guard, chosen) for guard in equation.guards)
    return Equation(pattern, value, (), guards, equation.is_definition)


def _candidates(slot: Symbol, site: Term) -> list[Term]:
    found: list[Term] = []
    for part in subterms(site):
        if slot.integer:
            found += [p for p in places_of(part) if p.free <= site.free and not (isinstance(part, Entry) and p == ONE)]
        elif (argument := getattr(part, "argument", None)) is not None and argument.shape == slot.shape:
            found += [argument, minus(zeros(slot.shape), argument)]
    return list(dict.fromkeys(found)) or [slot]


def _as_equation(named: Named) -> Equation | None:
    cells = named.meaning
    if isinstance(cells, Array) and cells.shape.is_column and not named.arguments:
        return Equation(tidy(cells.body), Entry(named, cells.row), (cells.row,), is_definition=True)
    if isinstance(cells, Array) or not named.kinds.isdisjoint((Derivative, Integral, Limit, Optimum)):
        return None
    slots = tuple(a for a in named.arguments if isinstance(a, Symbol) and not a.indices and a.shape.is_scalar)
    if len(slots) > 1 or len(named.arguments) > 1:
        slots = tuple(slot for slot in slots if slot.integer)
    pattern = tidy(named.meaning)
    return Equation(pattern, named, tuple(dict.fromkeys(slots)), is_definition=True) if length(pattern) > 1 else None


def _given_equations(hypotheses: Iterable[Statement]) -> Iterator[Equation]:
    for slots, guards, statement in _unquantified(hypotheses):
        if isinstance(statement, Compare) and statement.relation == "=":
            sides = sorted(
                map(tidy, (statement.left, statement.right)), key=lambda side: (not _is_moment(side), -length(side))
            )
            if not any(isinstance(side, Transpose) for side in sides):
                yield Equation(sides[0], sides[1], slots, guards)


def _is_moment(value: Term) -> bool:
    return not value.random and any(part.random for part in subterms(value))


def _unquantified(
    hypotheses: Iterable[Statement],
) -> Iterator[tuple[tuple[Symbol, ...], tuple[Statement, ...], Statement]]:
    """Each hypothesis without its quantifiers: their indices, the conditions on them, and what is stated."""
    for statement in hypotheses:
        slots, guards = list[Symbol](), list[Statement]()
        while isinstance(statement, ForAll | Implies):
            if isinstance(statement, ForAll):
                slots.append(statement.index)
                statement = statement.body
            else:
                guards += conjuncts(statement.premise)
                statement = statement.conclusion
        for part in conjuncts(statement):
            yield tuple(slots), tuple(guards), part
