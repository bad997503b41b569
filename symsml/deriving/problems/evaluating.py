"""`derive`: derivatives, expectations, variances, sums, integrals, limits and optima, carried out line by line."""

from collections.abc import Iterable

from symsml.deriving.derivation import Derivation
from symsml.deriving.forms.likeness import are_alike
from symsml.deriving.forms.parts import is_defined, parts, shows, subterms, tidy
from symsml.deriving.forms.printing import length, printed
from symsml.deriving.forms.products import apart
from symsml.deriving.problems.divergences import as_mean
from symsml.deriving.problems.routes import route
from symsml.deriving.rewriting.facts import Facts
from symsml.deriving.rewriting.moves import last
from symsml.deriving.rules.finishing import finishing
from symsml.deriving.rules.moments import is_moment
from symsml.deriving.rules.working import MOST_LINES, abridged, is_pending
from symsml.deriving.sheet import Link, Sheet, links
from symsml.deriving.workspace import Workspace, explaining
from symsml.errors import Undecided, attempt
from symsml.terms import Derivative, Entry, Expectation, Fold, Integral, Limit, Optimum, Symbol, Term
from symsml.terms.operators import passes_to_a_limit

_REASONS = {
    Optimum: "optimise",
    Limit: "take the limit",
    Integral: "integrate",
    Derivative: "differentiate",
    Expectation: "take the expectation",
    Fold: "carry out the sum",
}
# The normal form replaces what the rules found only if it is this much shorter.
_CLEARLY_SHORTER = 0.8
# The main chain keeps this many lines, however long the side calculations are.
_FEWEST_LINES = 4


def derive(expression: object, given: Iterable[object] = ()) -> Derivation:
    """Work out a LaTeX or SymPy expression, one rule a line; `.result` is its closed form, as far as there is one.

    Raises `ReadError` for input that can't be read, and `DerivationError` if it is ill-shaped or has no rule.
    """
    with explaining("work this out"):
        space = Workspace([expression], given)
        mean = as_mean(space)
        problem = space if mean is None else space.with_problem(mean.text, mean.given)
        written = problem.term(problem.texts[0])
        sheet = Sheet(problem)
        if mean is not None:
            link = f"{space.texts[0]} = {mean.text}"
            sheet.write(link, "the definition of the divergence", is_checked=bool(sheet.verdict(link)))
        return _worked_out(sheet, written)


def _worked_out(sheet: Sheet, written: Term) -> Derivation:
    space = sheet.space
    term, start = space.prepared(written), printed(written)
    facts = space.facts().without_name(term) if is_defined(term) else space.facts()
    sheet.keep_sizes()
    lines = route(sheet, term, facts)
    kept = sheet.proved(start, links(abridged(lines, max(MOST_LINES - len(sheet.steps), _FEWEST_LINES))))
    value = last(term, lines)
    if not kept or kept[-1][0] != printed(value) or shows(value, Derivative):
        closed = space.closed_form(written)
        if not kept and are_alike(tidy(closed), term) and _is_a_problem(term, facts):
            raise Undecided(f"no rule applies to {start}")
        kept = _ending_in(closed, sheet, kept, _reason(value if kept else term, closed), facts)
    elif is_pending(value) or shows(value, Fold):
        better = attempt(space.closed_form, written)
        if better is not None and _is_better(better, value):
            kept = _ending_in(better, sheet, kept, _reason(value, better), facts)
    sheet.write_chain(start, kept)
    return sheet.derivation()


def _is_a_problem(term: Term, facts: Facts) -> bool:
    """Whether something in it is left to work out. The variance of a variable with no law is finished."""
    sources = [part for part in subterms(term) if isinstance(part, Symbol) and part.random]
    return passes_to_a_limit(term) or (is_pending(term) and any(map(facts.law_of, sources)))


def _reason(term: Term, closed: Term) -> str:
    return next((text for kind, text in _REASONS.items() if shows(term, kind) and not shows(closed, kind)), "simplify")


def _is_better(closed: Term, value: Term) -> bool:
    """Whether the normal form gets further than the rules did."""
    if _unfinished(closed) != _unfinished(value):
        return _unfinished(closed) < _unfinished(value)
    return length(closed) < _CLEARLY_SHORTER * length(value)


def _unfinished(term: Term) -> tuple[bool, bool, bool]:
    """Whether it has an operator of analysis, a moment of more than a symbol's power, and any moment."""
    moments = [part for part in subterms(term) if is_moment(part)]
    products = [
        [base for base, _ in apart(part).scalars if base.random] for moment in moments for part in parts(moment)
    ]
    is_compound = any(len(bases) > 1 or not isinstance(base, Symbol | Entry) for bases in products for base in bases)
    return shows(term, Integral, Limit, Optimum, Derivative), is_compound, bool(moments)


def _ending_in(closed: Term, sheet: Sheet, kept: list[Link], reason: str, facts: Facts) -> list[Link]:
    """The lines so far, one to the closed form, and those that finish it."""
    text = printed(closed)
    if kept and not sheet.verdict(kept[-1][0], "=", text):
        kept = []
    return [*kept, (text, reason), *sheet.proved(text, links(abridged(finishing(tidy(closed), facts), _FEWEST_LINES)))]
