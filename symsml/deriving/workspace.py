"""What `derive` and `minimize` share: reading their input, and working out terms."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from symsml.algebra import Algebra
from symsml.algebra.readback import readings
from symsml.algebra.readback.assembly import length
from symsml.budget import Budget
from symsml.checking import check_latex
from symsml.checking.claims import listed
from symsml.deriving.derivation import Derivation
from symsml.deriving.steps import DerivationError
from symsml.elaboration import read_terms
from symsml.errors import ShapeError, Undecided, attempt
from symsml.provers import METHODS, Prover
from symsml.provers.analysis import closed_forms
from symsml.symbolic import transcribe
from symsml.syntax.lexer import LONGEST_FORMULA
from symsml.terms import Compare, Term
from symsml.terms.conditions import conditions
from symsml.terms.latex import latex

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
    """Nothing that it works out is trusted: each form becomes a step, and is checked."""

    def __init__(self, items: Sequence[object], given: Iterable[object]) -> None:
        texts, self.given, self._symbols = transcribe(items, listed(given))
        self.terms, self.hypotheses = read_terms(texts, self.given)
        self.budget = Budget(_STEPS, "working it out")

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
        return readings(algebra, term, self.terms[0], given_moments=True)

    def closed(self, term: Term) -> Term:
        """With closed forms for its integrals, limits, series and optima, where it has them."""
        prover = Prover(self.hypotheses, METHODS, self.budget)
        prover.assume_defined(Compare("=", term, term))
        return closed_forms(prover, term)

    def proves(self, claim: str) -> bool:
        return bool(check_latex(claim, self.given, search=False))

    def derivation(self, steps: Sequence[object]) -> Derivation:
        derivation = Derivation(steps, self.given)
        derivation._symbols = self._symbols
        return derivation


def equation(left: Term, right: Term) -> str:
    return latex(Compare("=", left, right))
