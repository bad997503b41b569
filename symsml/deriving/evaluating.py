"""`derive`: derivatives, expectations, variances, sums, integrals, limits and optima, carried out."""

from collections.abc import Iterable

from symsml.deriving.derivation import Derivation
from symsml.deriving.workspace import Workspace, equation, explaining
from symsml.errors import attempt
from symsml.provers.analysis import has_candidates
from symsml.terms import Cases, Derivative, Expectation, Fold, Integral, Limit, Optimum, Term

_REASONS = {
    Optimum: "optimise",
    Limit: "take the limit",
    Integral: "integrate",
    Derivative: "differentiate",
    Expectation: "take the expectation",
    Fold: "carry out the sum",
}


def derive(expression: object, given: Iterable[object] = ()) -> Derivation:
    """Work out a LaTeX or SymPy expression; `.result` is its closed form, as far as there is one.

    Raises `ReadError` for input that can't be read, and `DerivationError` if it is ill-shaped or has no rule.
    """
    with explaining("work this out"):
        space = Workspace([expression], given)
        (term,) = space.terms
        reason = next((text for kind, text in _REASONS.items() if kind in term.kinds), "simplify")
        value = attempt(_closed_form, space, term) or space.worked_out(term)
        return space.derivation([(equation(term, value), reason)])


def _closed_form(space: Workspace, term: Term) -> Term | None:
    closed = space.closed(term) if has_candidates(space.hypotheses, term) else term
    if closed == term:
        return None
    if isinstance(closed, Cases):
        # A value that holds only where an integral or a series converges needs no cases: that is a condition.
        branches = tuple((test, attempt(space.worked_out, value) or value) for test, value in closed.branches)
        forms = [branches[0][1], Cases(branches)]
    else:
        forms = [attempt(space.worked_out, closed) or closed, closed]
    return next((form for form in forms if space.proves(equation(term, form))), None)
