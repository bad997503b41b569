"""Carrying out the derivatives and moments in a term, rule by rule."""

from collections.abc import Iterator

from symsml.deriving.forms.parts import shows, subterms
from symsml.deriving.forms.printing import length
from symsml.deriving.reasons import joined, split
from symsml.deriving.rewriting.facts import Facts
from symsml.deriving.rewriting.moves import FACTOR, Move, Rule, condensed, exhausted, last
from symsml.deriving.rules import brackets, derivatives, matrices, moments, names, polynomials, sums
from symsml.deriving.rules.finishing import SURE, finishing
from symsml.terms import Derivative, Expectation, Integral, Limit, Optimum, Term

MOST_LINES, _UNABRIDGED, _LONGEST_LINE = 10, 6, 130
# In a long sheet, these go without saying in the line that splits a mean square.
_AFTERTHOUGHTS = (moments.LINEARITY, *map(moments.NO_SPREAD.format, ("variance", "covariance")))
_ROUTINE = (
    brackets.EXPAND,
    FACTOR,
    brackets.FACTOR_SOME,
    brackets.COLLECT,
    derivatives.LINEARITY,
    matrices.CANCEL_INVERSE,
    moments.LINEARITY,
    polynomials.FACTORISE,
    sums.EQUAL_TERMS,
    sums.PULL_OUT,
    sums.SPLIT_SUM,
)
_OPERATORS = (Derivative, Expectation, Integral, Limit, Optimum)


def _unfold_operators(term: Term, facts: Facts) -> Iterator[Move]:
    """A name for something that is still to be worked out."""
    if not term.kinds.isdisjoint(_OPERATORS):
        yield from names.unfold(term, facts)


RULES: tuple[Rule, ...] = (
    *moments.RULES,
    *derivatives.RULES,
    _unfold_operators,
    derivatives.by_entries,
    *SURE,
)


def is_pending(term: Term) -> bool:
    return shows(term, *_OPERATORS) or any(map(moments.is_moment, subterms(term)))


def carried_out(term: Term, facts: Facts) -> list[Move]:
    return exhausted(term, RULES, facts)


def working(term: Term, facts: Facts) -> list[Move]:
    """The lines that carry out the operators, and then those that finish the result."""
    lines = carried_out(term, facts)
    return lines + finishing(last(term, lines), facts)


def in_brief(lines: list[Move]) -> list[Move]:
    """The lines as one, for a step that is only a means to an end. Its reason names the first few rules."""
    reasons = split(joined(move.reason for move in lines))
    reasons = [reason for reason in reasons if reason not in (derivatives.LINEARITY, derivatives.LINEAR)] or reasons
    return [Move(lines[-1].term, joined(reasons[:2]))] if lines else []


def abridged(lines: list[Move], most: int = MOST_LINES) -> list[Move]:
    """At most so many lines. One that is too long to read joins the next, and then the most routine ones do."""
    lines = condensed(lines)
    for place in reversed(range(len(lines) - 1)):
        if length(lines[place].term) > _LONGEST_LINE:
            lines[place : place + 2] = [_with_next(lines, place)]
    place = 1
    while len(lines) > _UNABRIDGED and place < len(lines):
        if lines[place].reason in _AFTERTHOUGHTS and lines[place - 1].reason in moments.SECOND_MOMENTS:
            lines[place - 1 : place + 1] = [lines[place]._replace(reason=lines[place - 1].reason)]
        else:
            place += 1
    while len(lines) > most:
        place = min(range(len(lines) - 1), key=lambda each: _weight(_with_next(lines, each)))
        lines[place : place + 2] = [_with_next(lines, place)]
    return lines


def _with_next(lines: list[Move], place: int) -> Move:
    """This line and the next as one."""
    first, second = lines[place : place + 2]
    return Move(second.term, joined([first.reason, second.reason]))


def _weight(line: Move) -> int:
    """How much a reader must follow in it."""
    return sum(1 if reason in _ROUTINE else 3 for reason in split(line.reason))
