"""The state of one reading: what is bound here, what was assumed, and how 0, I and 1 find their shapes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple, cast

from symsml.budget import Budget
from symsml.elaboration.series.state import SetFindings
from symsml.errors import Ambiguous, Code, ReadError, ShapeError, Undecided
from symsml.names.choices import Choices
from symsml.names.clauses import Clause
from symsml.names.shorthands.approaches import Tendency
from symsml.names.shorthands.sets import NamedSets
from symsml.names.table import Scope
from symsml.syntax.tree import Name, Numeral, Syntax
from symsml.terms import Assumption, Node, Shape, Statement, Symbol, Term
from symsml.terms.build import fresh_name

_STEPS = 50_000
_DEEPEST = 120


class Hint(NamedTuple):
    """The sizes that would fit here, where they are known. With `guess`, nothing else will say."""

    rows: Term | None = None
    columns: Term | None = None
    guess: bool = False

    @property
    def transposed(self) -> Hint:
        return Hint(self.columns, self.rows, self.guess)


NO_HINT, GUESS = Hint(), Hint(guess=True)


class Unfitted(Ambiguous):
    """An I or a vector of ones whose size is not known yet. The enclosing operation tries again with a hint."""

    code = Code.MISSING_SHAPE


@dataclass
class Findings:
    """What reading has found out. `doubts` are defaults that a clash of shapes would discredit."""

    opaque: set[str] = field(default_factory=set)
    rebound: dict[str, str] = field(default_factory=dict)
    held: set[tuple[str, str, str]] = field(default_factory=set)  # a fixed definition, the variable, and d or ∂
    doubts: list[str] = field(default_factory=list)
    symbols: dict[str, Symbol] = field(default_factory=dict)
    invented_sizes: dict[str, Symbol] = field(default_factory=dict)
    inferred_limits: list[tuple[str, int, Term, Term]] = field(default_factory=list)  # family, place, lower, upper
    starts: dict[str, Term | None] = field(default_factory=dict)  # the lower limit of each bound index
    transposed: set[Term] = field(default_factory=set)
    powered: set[Term] = field(default_factory=set)
    presumed: list[Statement] = field(default_factory=list)
    assumptions: list[Assumption] = field(default_factory=list)
    has_differentials: bool = False
    sets: SetFindings = field(default_factory=SetFindings)
    reread: bool = False


class Context:
    def __init__(
        self,
        scope: Scope,
        choices: Choices,
        read_term: Callable[[Context, Syntax, Hint], Term],
        read_statement: Callable[[Context, Syntax], Statement],
        read_hypotheses: Callable[[Context, Clause], list[Statement]],
    ) -> None:
        self.scope, self._read_term, self._read_statement = scope, read_term, read_statement
        self.choices, self._read_hypotheses = choices, read_hypotheses
        self.source = ""
        self.bound: dict[str, Term] = {}
        # Definitions that stand as plain symbols for now, because they are a derivative's variable.
        self.suspended: frozenset[str] = frozenset()
        self.unfolding: list[str] = []
        self.meanings: dict[object, Term] = {}
        # The names with no script that were read as plain symbols, which they are wherever they are not bound.
        self.letters: dict[str, Symbol] = {}
        self.shapes: dict[str, Shape] = {}
        self.tendencies: Sequence[Tendency] = ()
        self.sets = NamedSets(scope)
        self.found = Findings()
        self.budget = Budget(_STEPS, "reading")
        self.depth = 0

    def term(self, node: Syntax, hint: Hint = NO_HINT) -> Term:
        """The term, or `Unfitted` if the hint does not settle its shape."""
        if type(node) is Name and node.text in self.letters and node.text not in self.bound:
            return self.letters[node.text]
        self.budget.spend()
        self.depth += 1
        try:
            if self.depth > _DEEPEST:
                raise self.error(f"a formula, with its definitions, may be nested at most {_DEEPEST} deep", node)
            return self._read_term(self, node, hint)
        except ShapeError as error:
            error.span = error.span or node.span
            raise
        except (Undecided, ReadError) as stop:
            stop.node = stop.node or node
            raise
        finally:
            self.depth -= 1

    def value(self, node: Syntax) -> Term:
        """The term, where nothing around it suggests a shape."""
        try:
            return self.term(node)
        except Unfitted:
            return self.term(node, GUESS)

    def statement(self, node: Syntax) -> Statement:
        try:
            return self._read_statement(self, node)
        except ShapeError as error:
            error.span = error.span or node.span
            raise

    def hypotheses(self, clause: Clause) -> list[Statement]:
        return self._read_hypotheses(self, clause)

    def alike(self, nodes: Sequence[Syntax], hint: Hint = NO_HINT) -> list[Term]:
        """Terms that should share one shape: those that know theirs lend it to the others."""
        terms = [None if is_zero(node) else self.attempt(node) for node in nodes]
        if all(terms):
            return cast(list[Term], terms)
        for place in sorted(range(len(nodes)), key=lambda place: is_zero(nodes[place])):
            if terms[place] is None:
                known = next((term for term in terms if term is not None), None)
                terms[place] = self.term(nodes[place], hint if known is None else Hint(*known.shape, hint.guess))
        return [term for term in terms if term is not None]

    def attempt(self, node: Syntax, hint: Hint = NO_HINT) -> Term | None:
        try:
            return self.term(node, hint)
        except Unfitted:
            return None

    def assume(self, text: str, rule: str) -> None:
        self.found.assumptions.append(Assumption(text, rule))

    def error(self, problem: str, node: Syntax) -> ReadError:
        return ReadError(problem, self.source, node.span)

    @contextmanager
    def binding(self, values: dict[str, Term]) -> Iterator[None]:
        outer = self.bound
        self.bound = outer | values
        try:
            yield
        finally:
            self.bound = outer

    @contextmanager
    def suspending(self, key: str) -> Iterator[None]:
        outer = self.suspended
        self.suspended = outer | {key}
        try:
            yield
        finally:
            self.suspended = outer

    @contextmanager
    def within(self, source: str, values: dict[str, Term], is_given: bool = True) -> Iterator[None]:
        """Read another formula, in which only `values` are bound. A clash of shapes in a given is a `ReadError`."""
        outer = self.source, self.bound
        self.source, self.bound = source, values
        try:
            yield
        except ShapeError as error:
            if self.found.doubts:
                raise Ambiguous(self.found.doubts[0]) from error
            if is_given:
                raise ReadError(f"this given is ill-shaped: {error}", source, error.span) from error
            raise
        finally:
            self.source, self.bound = outer

    def is_reserved(self, name: str) -> bool:
        """Whether a hypothesis or a definition may mention the name, so that no binder should take it."""
        scope = self.scope
        return name in scope.sizes or name in scope.reserved or name in scope.definitions

    def unused_name(self, preferred: str, *nodes: Node) -> str:
        taken = set(self.scope.names).union(*[node.free for node in (*nodes, *self.bound.values())])
        return fresh_name(preferred, taken | {size.name for size in self.found.invented_sizes.values()})

    def need_integer(self, term: Term, keys: set[str]) -> None:
        """Note in `keys` the symbols in a term that has turned out to be an index or a count."""
        local = frozenset().union(*[value.free for value in self.bound.values()])
        for name in sorted(term.free - local):
            symbol = self.found.symbols.get(name)
            if symbol and not symbol.integer and not symbol.is_random and symbol.shape.is_scalar:
                keys.add(name)
                self.scope.integers.add(name)
                self.found.reread = True

    def need_size(self, term: Term) -> None:
        keys: set[str] = set()
        self.need_integer(term, keys)
        self.scope.sizes.update(dict.fromkeys(sorted(keys)))


def is_zero(node: Syntax) -> bool:
    return isinstance(node, Numeral) and node.text == "0"
