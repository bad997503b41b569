"""`derive`: derivatives, expectations, variances and sums, carried out."""

from collections.abc import Iterable

from symsml.deriving.derivation import Derivation
from symsml.deriving.workspace import Workspace, equation, explaining
from symsml.terms import Derivative, Expectation, Fold

_REASONS = ((Derivative, "differentiate"), (Expectation, "take the expectation"), (Fold, "carry out the sum"))


def derive(expression: object, given: Iterable[object] = ()) -> Derivation:
    """Work out a LaTeX or SymPy expression; `.result` is its closed form, as far as there is one.

    Raises `ReadError` for input that can't be read, and `DerivationError` if it is ill-shaped or has no rule.
    """
    with explaining("work this out"):
        space = Workspace([expression], given)
        (term,) = space.terms
        kinds = {type(node) for node in term.walk()}
        reason = next((text for kind, text in _REASONS if kind in kinds), "simplify")
        return space.derivation([(equation(term, space.worked_out(term)), reason)])
