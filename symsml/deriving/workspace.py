"""Reading a problem: its terms, what the rules may know about them, and their normal forms."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeGuard, TypeVar

from symsml.algebra import Algebra
from symsml.algebra.readback import readings
from symsml.algebra.readback.assembly import length
from symsml.budget import Budget
from symsml.checking import check_latex
from symsml.checking.claims import listed
from symsml.deriving.forms.parts import tidy
from symsml.deriving.forms.printing import printed, square_of
from symsml.deriving.rewriting.facts import Facts
from symsml.deriving.steps import DerivationError, split
from symsml.elaboration import read, read_terms
from symsml.errors import ReadError, ShapeError, Undecided, attempt
from symsml.provers import METHODS, Prover
from symsml.provers.analysis import closed_forms, has_candidates
from symsml.symbolic import transcribe
from symsml.syntax.lexer import LONGEST_FORMULA
from symsml.terms import (
    Cases,
    Compare,
    Derivative,
    Distributed,
    Entry,
    Named,
    Node,
    Number,
    Pow,
    Problem,
    Statement,
    Symbol,
    Term,
    substitute,
)
from symsml.terms.build import compare, sqrt
from symsml.terms.conditions import conditions

N = TypeVar("N", bound=Node)
_STEPS, _LONGEST_WRITTEN_OUT = 1_000_000, 12


@contextmanager
def explaining(task: str) -> Iterator[None]:
    try:
        yield
    except (ShapeError, Undecided) as stop:
        raise DerivationError(f"can't {task}: {stop}") from None
    except RecursionError:
        raise DerivationError(f"can't {task}: it is nested too deeply") from None


class Workspace:
    """The one place where a problem meets the reader. `texts` are its formulas in LaTeX."""

    def __init__(self, items: Sequence[object], given: Iterable[object]) -> None:
        self.texts, self.given, self.symbols = transcribe(items, listed(given))
        self.hypotheses: tuple[Statement, ...] = ()
        self.written: list[Node] = []
        self.budget = Budget(_STEPS, "working it out")
        self._context: list[str] = []
        # Each symbol whose square is a variable, as σ is in ∂/∂σ², with that square's root.
        self._roots: dict[Symbol, Term] = {}

    def with_problem(self, text: str, more: Sequence[str]) -> "Workspace":
        """Another problem, under these givens and some more."""
        other = Workspace([text], [*self.given, *more])
        other.symbols = self.symbols
        return other

    def term(self, text: str) -> Term:
        """As it is written. The first term that is read says what the later ones' letters mean."""
        terms, hypotheses = read_terms([*self._context, text], self.given)
        self._context = self._context or [text]
        self._note(terms[-1], hypotheses)
        self._keep_laws(hypotheses)
        return terms[-1]

    def statement(self, text: str) -> Statement:
        problem = read(text, self.given)
        self._note(problem.claim, problem.hypotheses)
        return problem.claim

    def alone(self, text: str) -> Term:
        """A term under the givens, apart from the rest of the problem."""
        return read_terms([text], self.given)[0][0]

    def unknowns(self, texts: Sequence[str]) -> list[Symbol | Entry]:
        found = []
        for text in texts:
            unknown = self.variable(self.term(text))
            symbol = unknown.array if isinstance(unknown, Entry) else unknown
            if (
                not isinstance(unknown, Symbol | Entry)
                or not isinstance(symbol, Symbol)
                or symbol.integer
                or symbol.is_random
            ):
                raise DerivationError(f"wrt must be a real symbol, an entry or a square such as \\sigma^2, not {text}")
            found.append(unknown)
        if not found or len(set(found)) < len(found):
            raise DerivationError("wrt must name each variable once")
        return found

    def apart(self, text: str) -> Problem:
        """A statement with the ranges of its free indices, which are not noted."""
        problem = read(text, self.given)
        self.written.append(problem.claim)
        return problem

    def _keep_laws(self, hypotheses: Iterable[Statement]) -> None:
        """A law that is written under a mean is not printed there, and so becomes a given."""
        for law in hypotheses:
            if isinstance(law, Distributed) and not self.alone(printed(law.variable)).random:
                self.given += (printed(law),)

    def _note(self, node: Node, hypotheses: tuple[Statement, ...]) -> None:
        self.written.append(node)
        self.hypotheses = tuple(dict.fromkeys(self.hypotheses + hypotheses))
        for part in node.walk():
            if _is_by_square(part):
                self.variable(part.arguments[0])

    def variable(self, written: Term) -> Term:
        """The term, or for a square such as σ² a symbol that from now on stands for it."""
        match written:
            case Pow(Symbol() as root, Number(value)) if value == 2 and root.shape.is_scalar:
                self._roots[root] = sqrt(square_of(root))
                return square_of(root)
        return written

    def prepared(self, node: N) -> N:
        """In the form that the rules work on."""
        return _tidied(_plain_derivatives(node, self._roots))  # type: ignore[no-any-return]

    def facts(self) -> Facts:
        hypotheses = [substitute(hypothesis, self._roots) for hypothesis in self.hypotheses]
        hypotheses += [compare(square_of(root), ">", 0) for root in self._roots if not root.indices]
        written = [self.prepared(node) for node in self.written]
        return Facts(hypotheses, written, [substitute(use, self._roots) for use in self._definitions()])

    def _definitions(self) -> Iterator[Term]:
        """One use of each name that a given defines."""
        for text in self.given:
            sides, signs = split(text, (":=", "="))
            if len(signs) == 1:
                with suppress(ReadError, ShapeError, Undecided):
                    yield read_terms([*self._context, sides[0]], self.given)[0][-1]

    def algebra(self, term: Term, unroll: int = 1) -> Algebra:
        """One in which the term is defined. Sums and matrices of a fixed size up to `unroll` are written out."""
        algebra = Algebra(self.hypotheses, self.budget, unroll)
        for condition in conditions(term):
            algebra.assume(condition)
        return algebra

    def worked_out(self, term: Term) -> Term:
        """The shortest form that is proved equal under no more conditions than the plainest; failing that, that one."""
        algebra = self.algebra(term)
        forms = self._readings(algebra, term)
        if any(1 < count <= _LONGEST_WRITTEN_OUT for count in algebra.concrete_ranges):
            written_out = attempt(lambda: self._readings(self.algebra(term, _LONGEST_WRITTEN_OUT), term))
            forms = min(written_out or forms, forms, key=lambda found: length(found[0]))
        *prettier, plainest = forms
        if (characters := len(equation(term, plainest))) > LONGEST_FORMULA:
            raise Undecided(f"the result has {characters:,} characters, and a step may have {LONGEST_FORMULA:,}")
        if prettier:
            allowed = set(check_latex(equation(term, plainest), self.given, search=False).conditions)
            for form in prettier:
                result = check_latex(equation(term, form), self.given, search=False)
                if result and len(result.conditions) <= len(allowed):
                    return form
        return plainest

    def _readings(self, algebra: Algebra, term: Term) -> list[Term]:
        return readings(algebra, term, self.written[0], given_moments=True)

    def closed(self, term: Term) -> Term:
        """With closed forms for its integrals, limits, series and optima, where it has them."""
        prover = Prover(self.hypotheses, METHODS, self.budget)
        prover.assume_defined(Compare("=", term, term))
        return closed_forms(prover, term)

    def closed_form(self, term: Term) -> Term:
        """The result in one step, by the provers' closed forms and the normal form."""
        return attempt(self._closed_form, term) or self.worked_out(term)

    def _closed_form(self, term: Term) -> Term | None:
        closed = self.closed(term) if has_candidates(self.hypotheses, term) else term
        if closed == term:
            return None
        if isinstance(closed, Cases):
            # A value that holds only where an integral or a series converges needs no cases: that is a condition.
            branches = tuple((test, attempt(self.worked_out, value) or value) for test, value in closed.branches)
            forms = [branches[0][1], Cases(branches)]
        else:
            forms = [attempt(self.worked_out, closed) or closed, closed]
        return next((form for form in forms if self.proves(equation(term, form))), None)

    def proves(self, claim: str) -> bool:
        return bool(check_latex(claim, self.given, search=False))


def several(items: object) -> tuple[object, ...]:
    """One item need not be in a list."""
    return tuple(items) if isinstance(items, list | tuple) else (items,)


def equation(left: Term, right: Term) -> str:
    return printed(Compare("=", left, right))


def _is_by_square(node: Node) -> TypeGuard[Named]:
    return isinstance(node, Named) and node.form.startswith(r"\frac{\partial}") and len(node.arguments) == 2


def _plain_derivatives(node: Any, roots: dict[Symbol, Term]) -> Any:
    """A derivative by a square or by a defined name becomes one by a symbol that prints the same."""
    if Derivative not in node.kinds:
        return substitute(node, roots)
    if _is_by_square(node):
        square, body = (_plain_derivatives(part, roots) for part in node.arguments)
        return Derivative(body, tidy(square))  # type: ignore[arg-type]
    if isinstance(node, Named) and node.form == "#":
        return _plain_derivatives(node.arguments[0], roots)
    return node.map(lambda child: _plain_derivatives(child, roots))


def _tidied(node: Any) -> Any:
    return tidy(node) if isinstance(node, Term) else node.map(_tidied)
