"""The function that is differentiated: the objective, or a likelihood's logarithm, with a name and in a plain form."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symsml.deriving.forms.arithmetic import factors_of, over, scaled
from symsml.deriving.forms.parts import is_defined, shows
from symsml.deriving.forms.printing import printed
from symsml.deriving.forms.products import apart
from symsml.deriving.optima.programs import Program
from symsml.deriving.rewriting.facts import Facts
from symsml.deriving.rewriting.moves import Move, condensed, exhausted, last
from symsml.deriving.rules import functions, names, sums
from symsml.deriving.rules.brackets import EXPAND
from symsml.deriving.rules.slopes import Variable, varies
from symsml.deriving.rules.working import carried_out, in_brief, is_pending
from symsml.deriving.sheet import Sheet, links
from symsml.deriving.steps import DerivationError
from symsml.terms import Add, Derivative, Fold, Mul, Term

_OBJECTIVES, _LOG_LIKELIHOODS = ("J", "F", "G", "Q", r"\Phi"), (r"\ell", "J", "F", "G", r"\Phi")
_MOST_LINES = 3


class Objective(NamedTuple):
    """`named` is how the sheet refers to it, and `function` is its plain form."""

    named: Term
    function: Term

    def slope(self, variable: Variable) -> Term:
        return Derivative(self.named, variable)


def is_likelihood(program: Program) -> bool:
    """Whether it is a product of exponentials, powers or densities."""
    bases = [base for base, _ in apart(_without_name(program.objective)).scalars if program.holds_variable(base)]
    return any(map(functions.is_exponential, bases))


def _without_name(term: Term) -> Term:
    move = names.unfolded(term) if is_defined(term) else None
    return _without_name(move.term) if move else term


def objective(program: Program, sheet: Sheet, facts: Facts, needs_name: bool) -> Objective:
    """The function to differentiate. The lines that name it and make it plain are written on the sheet."""
    function, named = _without_name(program.objective), program.written
    if is_likelihood(program) and facts.has_sign(function, ">"):
        function, name = functions.log(function), sheet.fresh(_LOG_LIKELIHOODS)
        named = sheet.define(
            name, functions.log(program.written), "the logarithm is increasing, so it keeps the optimum"
        )
    elif needs_name and not is_defined(named):
        named = sheet.define(sheet.fresh(_OBJECTIVES), program.written)
    lines = plain_form(function, program.variables, facts)
    if lines and not sheet.chain(printed(named), links(lines)):
        raise DerivationError(f"the objective could not be shown to equal {printed(lines[-1].term)}")
    return Objective(named, last(function, lines))


def plain_form(function: Term, variables: Sequence[Variable], facts: Facts) -> list[Move]:
    """With its means taken, and the logarithms of its densities split."""

    def split_logarithm(term: Term, facts: Facts) -> Iterator[Move]:
        if any(varies(term, variable) for variable in variables):
            yield from functions.log_density(term, facts)
            yield from functions.split_likelihood(term, facts)
            inside = functions.argument_of("log", term)
            move = names.unfolded(inside) if inside is not None and is_defined(inside) else None
            if move and any(functions.is_exponential(base) for base, _ in apart(move.term).scalars):
                yield Move(functions.log(move.term), move.reason)

    means = in_brief(carried_out(function, facts)) if is_pending(function) else []
    logs = condensed(exhausted(last(function, means), (split_logarithm,), facts))
    logs = logs if len(logs) < _MOST_LINES else [logs[0], *in_brief(logs[1:])]
    split = exhausted(last(function, means + logs), (_spread, sums.split_sum, sums.constant_sum), facts) if logs else []
    reason = sums.SPLIT_SUM if shows(last(function, logs), Fold) else EXPAND
    return [*means, *logs, *[Move(move.term, reason) for move in split[-1:]]]


def _spread(term: Term, facts: Facts) -> Iterator[Move]:
    """A weight on a bracket of logarithms goes to each of them."""
    brackets = [
        f
        for f in factors_of(term)
        if isinstance(f, Add) and any(functions.argument_of("log", g) for part in f.terms for g in factors_of(part))
    ]
    if isinstance(term, Mul) and len(brackets) == 1:
        yield Move(scaled(over(term, brackets[0]), brackets[0]), "")
