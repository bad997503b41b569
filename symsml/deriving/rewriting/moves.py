"""Applying rules: everywhere at once, until none applies, or in search of the shortest form."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from symsml.deriving.forms.likeness import are_alike, key
from symsml.deriving.forms.parts import parts, with_parts
from symsml.deriving.forms.printing import length
from symsml.deriving.reasons import joined
from symsml.deriving.rewriting.facts import Facts
from symsml.terms import Term

# A line must shorten the result by this many signs to be worth writing. A factor is taken out for less.
_LINE_COST, _FACTOR_COST = 0.8, 0.4
FACTOR = "take out the common factor"
_MOST_LINES, _LONGEST, _PATIENCE, _MOST_VISITS = 60, 600, 10, 60
# A visit costs about the square of the term's length, so a long term gets few.
_SEARCH_WORK = 60_000


class Move(NamedTuple):
    """A term and the reason why it equals the one before. Without a reason, it is no line of its own."""

    term: Term
    reason: str


# Gives the forms that a term has by this rule, the most natural first. It does not look into the term's parts.
Rule = Callable[[Term, Facts], Iterable[Move]]


def moves(rule: Rule, term: Term, facts: Facts) -> list[Move]:
    def found() -> list[Move]:
        return [move for move in rule(term, facts) if move.term != term and move.term.shape == term.shape]

    return facts.remembered((rule, term), found) or []


def everywhere(rule: Rule, term: Term, facts: Facts) -> Move | None:
    """The rule at each outermost place where it applies."""

    def found() -> Move | None:
        for move in moves(rule, term, facts):
            return move
        inner = [everywhere(rule, part, facts) for part in parts(term)]
        if not any(inner):
            return None
        new = with_parts(term, [move.term if move else part for move, part in zip(inner, parts(term), strict=True)])
        return None if new == term else Move(new, joined([move.reason for move in inner if move]))

    return facts.remembered(("everywhere", rule, term), found)  # type: ignore[no-any-return]


def anywhere(rule: Rule, term: Term, facts: Facts) -> Iterator[Move]:
    """The rule at one place, in all possible ways."""
    yield from moves(rule, term, facts)
    inside = parts(term)
    for place, part in enumerate(inside):
        for move in anywhere(rule, part, facts):
            yield Move(with_parts(term, [*inside[:place], move.term, *inside[place + 1 :]]), move.reason)


def exhausted(term: Term, rules: Sequence[Rule], facts: Facts) -> list[Move]:
    """Each line applies the first rule that applies, until none does."""
    lines: list[Move] = []
    seen = {term}
    while len(lines) < _MOST_LINES and length(term) < _LONGEST:
        found = (everywhere(rule, term, facts) for rule in rules)
        move = next((move for move in found if move and move.term not in seen), None)
        if move is None:
            break
        lines.append(move)
        term = move.term
        seen.add(term)
        facts.note_ranges(term)
    return lines


def last(term: Term, lines: Sequence[Move]) -> Term:
    return lines[-1].term if lines else term


def successors(term: Term, rules: Sequence[Rule], sure: Sequence[Rule], facts: Facts) -> Iterator[list[Move]]:
    """One use of a rule, and then the `sure` rules, which never do harm."""
    for rule in rules:
        options = [*filter(None, [everywhere(rule, term, facts)]), *anywhere(rule, term, facts)]
        for move in dict.fromkeys(options):
            if length(move.term) < min(3 * length(term) + 30, _LONGEST) and not are_alike(move.term, term):
                yield [move, *exhausted(move.term, sure, facts)]


def shortest(term: Term, rules: Sequence[Rule], sure: Sequence[Rule], facts: Facts) -> list[Move]:
    """The lines that lead to the shortest form that a best-first search finds."""
    best = exhausted(term, sure, facts)
    order = count()
    pending = [(_cost(term, best), next(order), best)]
    costs = {key(last(term, best)): pending[0][0]}
    idle = 0
    for _ in range(min(_MOST_VISITS, int(_SEARCH_WORK / (1 + length(last(term, best))) ** 2))):
        if not pending or idle >= _PATIENCE:
            break
        idle += 1
        lines = heapq.heappop(pending)[2]
        for more in successors(last(term, lines), rules, sure, facts):
            path = lines + more
            cost, name = _cost(term, path), key(path[-1].term)
            if name not in costs or cost < costs[name]:
                costs[name] = cost
                heapq.heappush(pending, (cost, next(order), path))
                if cost < _cost(term, best):
                    best, idle = path, 0
    return best


def _cost(start: Term, lines: list[Move]) -> float:
    return (
        length(last(start, lines))
        + sum(_FACTOR_COST if move.reason == FACTOR else _LINE_COST for move in condensed(lines))
        + 0.01 * len(lines)
    )


def condensed(lines: Sequence[Move]) -> list[Move]:
    """Lines in a row with one reason become one, and a line without a reason joins its neighbour."""
    kept: list[Move] = []
    for move in lines:
        if kept and (not move.reason or kept[-1].reason in ("", move.reason)):
            kept[-1] = Move(move.term, move.reason or kept[-1].reason)
        else:
            kept.append(move)
    return kept
