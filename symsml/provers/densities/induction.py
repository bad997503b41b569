"""Goals about sequences of any length, reduced to goals in plain variables.

Sums over an index are brought to the outside and given one range. Then either each term meets the goal, or each step
from T to T + 1 does. Indices are first taken far apart, and then each way for them to come close is a case of its own.
"""

from collections.abc import Callable, Iterator
from itertools import combinations, pairwise
from typing import NamedTuple

from symsml.budget import Budget
from symsml.errors import Undecided
from symsml.provers.densities.plain import Goal, plain_proof
from symsml.terms import ZERO, Add, Apply, Fold, ForAll, Mul, Pow, Statement, Symbol, Term
from symsml.terms.build import add, mul, subtract
from symsml.terms.densities.nodes import Slope, Total, Variable, nodes_of
from symsml.terms.densities.sequences import (
    Blocks,
    Gaps,
    Place,
    cuts_of,
    place_of,
    stretched,
    with_index,
    written_out,
)

_RUNNING = "\N{DAGGER}"  # in the name of an index that a sum runs over, so that it is new


class Piece(NamedTuple):
    """`body` summed over the range of `fold`, or alone if that is None."""

    fold: Fold | None
    body: Term


class Induction:
    def __init__(self, facts: list[Statement], budget: Budget) -> None:
        self.facts, self.budget = facts, budget
        self.methods: dict[str, None] = {}

    def proves(self, goal: Goal, gaps: Gaps) -> bool:
        self.budget.spend(50)
        goal = goal._replace(term=written_out(goal.term))
        return self._by_terms(goal, gaps) if Fold in goal.term.kinds else self._by_cases(goal, gaps)

    def _at(self, goal: Goal, gaps: Gaps, name: str, place: Place) -> bool:
        """Whether the goal holds with the index `name` at this place."""
        moved: Gaps = {}
        for (greater, lesser), gap in gaps.items():
            high, low = (place if base == name else Place(base, 0) for base in (greater, lesser))
            gap += low.offset - high.offset
            if high.base == low.base and gap > 0:
                return True  # the case does not arise
            if high.base and high.base != low.base:
                moved[high.base, low.base] = max(gap, moved.get((high.base, low.base), gap))
        variables = tuple(with_index(variable, name, place) for variable in goal.variables)
        inner = Induction([with_index(fact, name, place) for fact in self.facts], self.budget)
        inner.methods = self.methods
        return inner.proves(Goal(goal.kind, with_index(goal.term, name, place), variables), moved)

    def _by_cases(self, goal: Goal, gaps: Gaps) -> bool:
        particular = [fact for fact in self.facts if not isinstance(fact, ForAll) and Fold not in fact.kinds]
        nodes = [goal.term, *goal.variables, *particular]
        members = [each for each in nodes_of(Variable, *nodes) if each.places]
        ordered = stretched([*nodes, *self.facts]) | _summed_while_running(goal.term, members)
        cuts = [cut for each in members if each.name in ordered for cut in cuts_of(each)]
        order = _order({cut.base for cut in cuts}, gaps)
        for lesser, greater in pairwise(order):
            offsets = [[cut.offset for cut in cuts if cut.base == base] for base in (lesser, greater)]
            close = range(gaps[greater, lesser], max(offsets[0]) - min(offsets[1]))
            if not all(self._at(goal, gaps, greater, Place(lesser, gap)) for gap in close):
                return False
        blocks = Blocks(nodes, ordered, order)
        facts = [instance for fact in self.facts for instance in blocks.instances(fact)]
        methods = plain_proof(
            Goal(goal.kind, blocks.flat(goal.term), blocks.all_of(goal.variables)), facts, self.budget
        )
        self.methods.update(dict.fromkeys(methods or ()))
        return methods is not None

    def _by_terms(self, goal: Goal, gaps: Gaps) -> bool:
        running = _RUNNING * (1 + sum(_RUNNING in name for name in {base for pair in gaps for base in pair}))
        while running in {each.name for each in nodes_of(Symbol, goal.term)}:
            running += _RUNNING
        rest: list[Term] = []
        sums: dict[str, list[tuple[int, Term]]] = {}
        for fold, body in _pieces(goal.term, running):
            if fold is None:
                rest.append(body)
                continue
            lower, upper = place_of(fold.lower), place_of(fold.upper)
            if lower.base or (upper.base, "") not in gaps:
                raise Undecided("a sum over a random sequence must run from a number to a symbol")
            shifted = with_index(body, running, Place(running, upper.offset))
            sums.setdefault(upper.base, []).append((lower.offset - upper.offset, shifted))
        summands = []
        for length, parts in sums.items():
            start = max(lower for lower, _ in parts)
            if not all(self._at(goal, gaps, length, Place("", n)) for n in range(gaps[length, ""], start - 1)):
                return False
            gaps = gaps | {(length, ""): max(gaps[length, ""], start - 1)}
            rest += [with_index(body, running, Place("", n)) for lower, body in parts for n in range(lower, start)]
            above = {(greater, running): gap for (greater, lesser), gap in gaps.items() if lesser == length}
            inner = gaps | above | {(running, ""): start, (length, running): 0}
            summands.append((length, add(*[body for _, body in parts]), inner))
        if self.proves(goal._replace(term=add(*rest)), gaps) and all(
            self.proves(goal._replace(term=summand), inner) for _, summand, inner in summands
        ):
            return True
        return len(summands) == 1 and self._by_steps(goal, gaps, add(*rest), running, *summands[0])

    def _by_steps(self, goal: Goal, gaps: Gaps, rest: Term, running: str, length: str, term: Term, inner: Gaps) -> bool:
        """Induction on the length, where the goal is `rest` plus the sum of `term`."""
        is_tied = any(length in pair and "" not in pair for pair in gaps)
        if is_tied or any(length in node.free for node in goal.variables):
            return False
        # What is known at one length only is of no use at the others.
        general = Induction([fact for fact in self.facts if length not in fact.free], self.budget)
        general.methods = self.methods
        following = Place(length, 1)
        longer = with_index(term, length, following)
        step = add(subtract(with_index(rest, length, following), rest), with_index(longer, running, following))
        holds = (
            general._at(goal, gaps, length, Place("", gaps[length, ""]))
            and general.proves(goal._replace(term=step), gaps)
            and (longer == term or general.proves(goal._replace(term=subtract(longer, term)), inner))
        )
        if holds:
            self.methods["induction"] = None
        return holds


def _summed_while_running(term: Term, members: list[Variable]) -> set[str]:
    """The families in which a running index may meet another, while a member is summed over."""
    summed = {total.bound.name for total in nodes_of(Total, term)} | {s.variable.name for s in nodes_of(Slope, term)}
    bases = {name: {cuts_of(each)[0].base for each in members if each.name == name} for name in summed}
    return {name for name in summed if len(bases[name]) > 1 and any(_RUNNING in base for base in bases[name])}


def _order(bases: set[str], gaps: Gaps) -> list[str]:
    if any((a, b) not in gaps and (b, a) not in gaps for a, b in combinations(bases, 2)):
        raise Undecided("the order of two indices is not known")
    return sorted(bases, key=lambda base: sum((base, other) in gaps for other in bases))


def _pieces(term: Term, running: str) -> Iterator[Piece]:
    """The term as a sum of pieces, by linearity and the logarithm of a product."""

    def through(inner: Term, wrap: Callable[[Term], Term]) -> Iterator[Piece]:
        return (Piece(fold, wrap(body)) for fold, body in _pieces(inner, running))

    if Fold not in term.kinds:
        yield Piece(None, term)
        return
    match term:
        case Add(terms):
            yield from (piece for each in terms for piece in _pieces(each, running))
        case Fold("sum", index, _, _, body):
            yield Piece(term, with_index(body, index.name, Place(running, 0)))
        case Mul(factors) if sum(Fold in factor.kinds for factor in factors) == 1:
            others = [factor for factor in factors if Fold not in factor.kinds]
            yield from through(next(f for f in factors if Fold in f.kinds), lambda body: mul(*others, body))
        case Total(bound, domain, inner, is_integral):
            yield from through(inner, lambda body: Total(bound, domain, body, is_integral))
        case Slope(inner, variable, axis):
            yield from through(inner, lambda body: Slope(body, variable, axis))
        case Apply("log", inner):
            yield from _pieces(logarithm(inner), running)
        case _:
            raise Undecided("a sum or product of any length stands where no rule reaches it")


def logarithm(term: Term) -> Term:
    """The logarithm of the absolute value, with each product of any length turned into a sum."""
    match term:
        case _ if Fold not in term.kinds:
            return Apply("log", Apply("abs", term))
        case Mul(factors):
            return add(ZERO, *map(logarithm, factors))
        case Pow(base, exponent):
            return mul(exponent, logarithm(base))
        case Apply("exp", inner):
            return inner
        case Fold("product", index, lower, upper, body):
            return Fold("sum", index, lower, upper, logarithm(body))
    raise Undecided("a sum of any length stands under a logarithm")
