"""Infinite sums of unspecified terms, such as discounted returns, and of powers of a matrix.

Each sum is taken to converge. A proof splits it into a finite head and a tail, and shows that the tails cancel,
telescope or are bounded. A counterexample has sequences that are constant after a few terms, so each tail is known.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import product

from symsml.checking.result import Result, Verdict
from symsml.checking.series.reduction import Reduction
from symsml.checking.series.tails import bounds_of, factors_of, geometric, is_unspecified, summed
from symsml.errors import Code, attempt
from symsml.provers.analysis import closed_forms
from symsml.provers.analysis.cases import Case
from symsml.terms import (
    INFINITY,
    ONE,
    TRUE,
    ZERO,
    Add,
    Cases,
    Compare,
    Expectation,
    Fold,
    ForAll,
    Implies,
    MatPow,
    Mul,
    Named,
    Node,
    Number,
    Pow,
    Statement,
    Symbol,
    Term,
    substitute,
)
from symsml.terms.abbreviations import zeros
from symsml.terms.build import add, compare, fresh_name, is_equation, meaning, mul, number, subtract
from symsml.terms.operators import passes_to_a_limit
from symsml.terms.orders import polynomial_degree, summands

_FREE_MEMBERS = 4
_MOST_SHIFTED = 3
_CONVERGES = r"\text{each series converges}"


def series_verdict(reduction: Reduction, claim: Compare) -> Result | None:
    sums = _sums(claim)
    if not any(
        is_unspecified(each.body, each.index) or MatPow in each.kinds or not each.shape.is_scalar for each in sums
    ):
        return None
    if any(passes_to_a_limit(each.body) for each in sums) or any(map(passes_to_a_limit, reduction.problem.hypotheses)):
        return None
    series = _Series(reduction, claim, sums)
    for method in (
        series.by_shifting,
        series.by_bounds,
        series.by_unrolling,
        series.by_geometric_sums,
        series.counterexample,
    ):
        if (result := attempt(method)) is not None:
            return result
    return reduction.unknown("no rule settles this infinite sum")


def _sums(claim: Compare) -> list[Fold]:
    sums: list[Fold] = []

    def noted(_: int, node: Fold) -> Term:
        sums.append(node)
        return node

    _rebuilt(claim, noted)
    return sums


def _with_differences_joined(claim: Compare) -> Compare:
    """Σ w a - Σ w b as Σ w (a - b), since the givens may bound only the difference."""

    def visit(node: Node) -> Node:
        inner = node.map(visit) if Fold in node.kinds else node
        match inner:
            case Add((Term() as left, Mul((Number(ratio=(-1, 1)), right)))):
                first, second = meaning(left), meaning(right)
                if not (isinstance(first, Fold) and isinstance(second, Fold)) or first.index.name in second.free:
                    return inner
                if (first.lower, first.upper) == (
                    second.lower,
                    second.upper,
                ) and first.operation == second.operation == "sum":
                    bodies = factors_of(first.body), factors_of(substitute(second.body, {second.index: first.index}))
                    shared = [part for part in bodies[0] if all(each.count(part) == 1 for each in bodies)]
                    own = [mul(*[part for part in each if part not in shared]) for each in bodies]
                    return replace(first, body=mul(*shared, subtract(*own)))
        return inner

    return claim.map(visit)


def _rebuilt(claim: Compare, change: Callable[[int, Fold], Term]) -> Compare:
    """With each occurrence of an infinite sum replaced. `change` is also told how many came before."""
    count = 0

    def visit(node: Node) -> Node:
        nonlocal count
        if not passes_to_a_limit(node):
            return node
        if isinstance(node, Fold) and node.operation == "sum" and node.upper == INFINITY:
            count += 1
            return change(count - 1, node)
        return visit(node.meaning) if isinstance(node, Named) else node.map(visit)

    return claim.map(visit)


def _term_at(node: Fold, *steps: Term) -> Term:
    return substitute(node.body, {node.index: add(node.lower, *steps)})


def _head(node: Fold, length: Term) -> Term:
    if isinstance(length, Number):
        return (
            add(*[_term_at(node, number(k)) for k in range(int(length.value))]) if length.value else zeros(node.shape)
        )
    return replace(node, upper=add(node.lower, length, -1))


def _members(node: Fold) -> list[Symbol]:
    return [
        part for part in node.body.walk() if isinstance(part, Symbol) and part.indices and node.index.name in part.free
    ]


class _Series:
    def __init__(self, reduction: Reduction, claim: Compare, sums: list[Fold]) -> None:
        self.reduction, self.claim, self.sums = reduction, claim, sums
        self.hypotheses = reduction.problem.hypotheses
        self.taken = reduction.names(*[each.body for each in sums])
        self.step = Symbol(fresh_name("m", self.taken), integer=True)
        self.case = Case(reduction.prover([*self.hypotheses, compare(self.step, "≥", 0)]), claim)

    def _length(self, value: Term) -> Term | None:
        """The value in its simplest form, if it can be the length of a head."""
        length = self.case.term(self.case.poly(value))
        is_short = not isinstance(length, Number) or length.value <= 50
        is_count = length.free <= self.claim.free and self.case.poly(length).is_integer
        return length if is_short and is_count and self.case.proves(compare(length, "≥", 0)) else None

    def _alignments(self) -> Iterator[Sequence[Term]]:
        """Lengths of the heads after which the tails may start at the same member."""
        starts = [substitute((_members(each) or [each.index])[0], {each.index: each.lower}) for each in self.sums]
        times = [start.indices[-1] if isinstance(start, Symbol) and start.indices else start for start in starts]
        for latest in dict.fromkeys(times):
            lengths = [length for time in times if (length := self._length(subtract(latest, time))) is not None]
            if len(lengths) == len(times):
                yield lengths
        if len(self.sums) <= _MOST_SHIFTED:
            yield from product((ZERO, ONE), repeat=len(self.sums))

    def _is_linear(self) -> bool:
        """Whether the claim is linear in the sums. Under a mean they must be discounted, for Fubini's theorem."""

        def unaveraged(node: Node) -> Node:
            inner = node.map(unaveraged)
            is_plain = isinstance(inner, Expectation) and not any("%" in each.free for each in inner.given)
            return inner.body if isinstance(inner, Expectation) and is_plain else inner

        marked = _rebuilt(self.claim, lambda _, node: Symbol("%", node.shape))
        is_discounted = all(
            any(isinstance(part, Pow) and each.index.name in part.exponent.free for part in each.body.walk())
            for each in self.sums
        )
        gap = subtract(marked.left, marked.right)
        return polynomial_degree(unaveraged(gap) if is_discounted else gap, frozenset("%")) <= 1

    def by_shifting(self) -> Result | None:
        claim, case = self.claim, self.case
        if claim.relation not in "=≤≥" or not self._is_linear():
            return None
        rest = _rebuilt(claim, lambda _, node: zeros(node.shape))
        for lengths in dict.fromkeys(map(tuple, self._alignments())):
            heads = _rebuilt(claim, lambda n, node, lengths=lengths: _head(node, lengths[n]))  # type: ignore[misc]
            terms = _rebuilt(claim, lambda n, node, lengths=lengths: _term_at(node, lengths[n], self.step))  # type: ignore[misc]
            each = subtract(subtract(terms.left, terms.right), subtract(rest.left, rest.right))
            total = zeros(each.shape) if case.proves(Compare(claim.relation, each, zeros(each.shape))) else None
            if total is None and each.shape.is_scalar:
                total = attempt(summed, case, each, self.step)
            if total is not None and (
                found := self.reduction.ask(replace(heads, left=add(heads.left, total)), self.hypotheses)
            ):
                return self.reduction.proved("shifting the index of a series", [found], [_CONVERGES])
        return None

    def by_unrolling(self) -> Result | None:
        """A recurrence G_t = r_t + γ G_{t+1} gives r_t, and with that the sum telescopes."""
        summed_over = {member.name for each in self.sums for member in _members(each)}
        for fact in self.hypotheses:
            if not (isinstance(fact, ForAll) and fact.lower is None is fact.upper and is_equation(fact.body)):
                continue
            for member in summands(fact.body.right):
                if isinstance(member, Symbol) and member.name in summed_over and len(member.indices) == 1:
                    others = add(*[part for part in summands(fact.body.right) if part is not member])
                    lead = self.case.term(self.case.poly(subtract(member.indices[0], fact.index)))
                    if isinstance(lead, Number):
                        value = substitute(subtract(fact.body.left, others), {fact.index: subtract(fact.index, lead)})
                        claim = substitute(self.claim, {replace(member, indices=(fact.index,)): value})
                        # Without the recurrence, nothing rewrites the terms back.
                        rest = replace(
                            self.reduction.problem, hypotheses=tuple(h for h in self.hypotheses if h != fact)
                        )
                        found = _Series(replace(self.reduction, problem=rest), claim, _sums(claim)).by_shifting()
                        if found and self.reduction.ask(compare(member, "=", member), self.hypotheses):
                            return found
        return None

    def by_bounds(self) -> Result | None:
        """Each tail is an unknown between the sums of the bounds on its terms."""
        claim = _with_differences_joined(self.claim)
        if claim != self.claim and (found := _Series(self.reduction, claim, _sums(claim)).by_bounds()):
            return found
        if not all(each.shape.is_scalar and each.free <= self.claim.free and not each.random for each in self.sums):
            return None
        ends = [part.upper for part in self.claim.walk() if isinstance(part, Fold) and part.upper != INFINITY]
        distinct = list(dict.fromkeys(self.sums))
        for end in dict.fromkeys([*ends, None]):
            facts: list[Statement] = []
            values: dict[Fold, Term] = {}
            for place, each in enumerate(distinct):
                length = (self._length(add(subtract(end, each.lower), 1)) if end else None) or ZERO
                tail = Symbol(fresh_name(rf"\tau_{place}", self.taken))
                facts += self._tail_bounds(tail, _term_at(each, length, self.step))
                values[each] = add(_head(each, length), tail)
            finite = _rebuilt(self.claim, lambda _, node, values=values: values[node])  # type: ignore[misc]
            if facts and (found := self.reduction.ask(finite, [*self.hypotheses, *facts])):
                return self.reduction.proved("bounds on the terms of a series", [found], [_CONVERGES])
        return None

    def _tail_bounds(self, tail: Symbol, body: Term) -> list[Statement]:
        case, factors = self.case, factors_of(body)
        weight, unknown = (mul(*[f for f in factors if is_unspecified(f, self.step) is side]) for side in (False, True))
        facts: list[Statement] = [compare(tail, "≥", 0)] if case.proves(compare(body, "≥", 0)) else []
        total = closed_forms(case.prover, Fold("sum", self.step, ZERO, INFINITY, weight))
        if passes_to_a_limit(total) or Cases in total.kinds or not case.proves(compare(weight, "≥", 0)):
            return facts
        lows, highs = bounds_of(case, unknown, self.step)
        return (
            facts
            + [compare(mul(low, total), "≤", tail) for low in lows]
            + [compare(tail, "≤", mul(high, total)) for high in highs]
        )

    def by_geometric_sums(self) -> Result | None:
        """Where Σ Mᵏ converges and I - M is invertible, the sum is that inverse."""
        closed = [known for each in self.sums if (known := geometric(each, ZERO))]
        if len(closed) < len(self.sums) or self.claim.relation != "=":
            return None
        found = self.reduction.ask(_rebuilt(self.claim, lambda n, _: closed[n].value), self.hypotheses)
        for tests in zip(*[each.convergence for each in closed], strict=True) if found else ():
            if self.reduction.ask(compare(0, "=", 0), [*self.hypotheses, *tests]):
                return self.reduction.proved("the geometric series", [found], [_CONVERGES])
        return None

    def counterexample(self) -> Result | None:
        last, place = number(_FREE_MEMBERS), Symbol("%k", integer=True)
        members = [(each, member) for each in self.sums for member in _members(each)]
        families = {replace(member, indices=(place,)) for _, member in members}
        names = frozenset(family.name for family in families)
        if (
            self.claim.random
            or Expectation in self.claim.kinds
            or not all(_is_pointwise(h, names) for h in self.hypotheses)
        ):
            return None
        # Of a sequence that stands on one side alone, more may be meant: that it sums to 1, say.
        if not names <= (self.claim.left.free & self.claim.right.free).union(*[h.free for h in self.hypotheses]):
            return None
        facts: list[Statement] = []
        for each, member in members:
            offset = self.case.poly(subtract(member.indices[0], each.index))
            if (
                member.indices[1:]
                or not self.case.term(offset).free <= self.claim.free
                or not each.lower.free <= self.claim.free
            ):
                return None
            facts.append(compare(add(each.lower, self.case.term(offset)), "≥", 0))
        capped = Cases(((compare(place, "≤", last), place), (TRUE, last)))
        early, late = ({family: replace(family, indices=(at,)) for family in families} for at in (capped, last))
        tails = [
            replace(each, body=substitute(each.body, dict(late))) if _members(each) else each for each in self.sums
        ]
        if any(is_unspecified(each.body, each.index) for each in tails):
            return None
        # A member that does not move with the index keeps its own value in the tail.
        if any(
            part.name in names and part not in _members(each)
            for each in self.sums
            for part in each.body.walk()
            if isinstance(part, Symbol)
        ):
            return None
        closed = [geometric(each, last) for each in tails]
        facts += [each.convergence[0] for each in closed if each]

        def finite(n: int, node: Fold) -> Term:
            known = closed[n]
            return add(_head(node, last), known.value if known else replace(tails[n], lower=add(node.lower, last)))

        claim = substitute(_rebuilt(self.claim, finite), dict(early))
        given = [h if isinstance(h, ForAll) else substitute(h, dict(early)) for h in self.hypotheses]
        if any(
            MatPow in each.kinds or not each.shape.is_scalar
            for each, known in zip(tails, closed, strict=True)
            if not known
        ):
            return None
        result = self.reduction.ask(claim, [*given, *facts], search=True)
        if result.verdict is not Verdict.REFUTED:
            return self.reduction.undecided(result) if result.code is Code.UNDEFINED_NAME else None
        return self.reduction.refuted(
            result, f"each sequence is constant from member {_FREE_MEMBERS} on" if names else ""
        )


def _is_pointwise(fact: Statement, names: frozenset[str]) -> bool:
    """Whether the fact still holds once the sequences repeat their last free member for ever."""
    if fact.free.isdisjoint(names) or isinstance(fact, Compare):
        return not fact.random
    if not isinstance(fact, ForAll):
        return False
    body, starts = fact.body, [fact.lower]
    match body:
        case Implies(Compare("≥", index, start) | Compare("≤", start, index), inner) if index == fact.index:
            body, starts = inner, [*starts, start]
    if not all(start is None or (isinstance(start, Number) and start.value <= _FREE_MEMBERS) for start in starts):
        return False
    members = {part for part in body.walk() if isinstance(part, Symbol) and part.name in names}
    plain = substitute(body, {replace(member, indices=(fact.index,)): zeros(member.shape) for member in members})
    return all(member.indices == (fact.index,) for member in members) and fact.index.name not in plain.free
