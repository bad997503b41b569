"""Finding the repairs of a refuted claim. A repair is offered only once it is itself proved."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, combinations, islice

from symsml.budget import Budget
from symsml.checking.diagnosis import remainders
from symsml.checking.diagnosis.edits import GROUPS, SLIPS, SLIPS_IN_CLAIMS, SWEEPING_IF_REPEATED
from symsml.checking.diagnosis.hypotheses import missing_hypotheses, missing_sizes
from symsml.checking.diagnosis.source import LEFT, Edit, Source
from symsml.checking.restating import for_instances
from symsml.checking.result import Hint
from symsml.checking.verdicts import check_problem
from symsml.elaboration import read
from symsml.errors import ReadError, ShapeError, Span, Undecided
from symsml.instances import Counterexample, Judge
from symsml.provers import METHODS, Prover
from symsml.syntax.tree import Syntax
from symsml.terms import Problem, Statement
from symsml.terms.build import is_equation

MOST_EDITS, MOST_PROOFS, LONGEST_CLAIM = 900, 16, 2_000
_MOST_HYPOTHESES, _MOST_PAIRED, _MOST_LISTED = 40, 4, 2_000
_STEPS, _STEPS_PER_PROOF, _STEPS_PER_READING = 350_000, 25_000, 150
_TEST_STEPS, _LEAST_WITNESS_STEPS, _FEWEST_INSTANCES = 12_000, 500, 5
_SHORT_CLAIM, _STEPS_PER_CHARACTER = 600, 10
_QUICK_STEPS, _QUICK_HYPOTHESES = 40_000, 10


def diagnose(claim: str, given: Sequence[str], counterexample: Counterexample | None) -> tuple[Hint, ...]:
    """The smallest edits that make the claim provable, then a missing hypothesis that does."""
    try:
        search = _Search(claim, tuple(given), _STEPS)
    except (ReadError, Undecided):
        return ()
    if search.judge is not None and (found := search.judge.first().counterexample):
        search.judge.shrink(found)  # A small one is cheap to adapt to each new hypothesis.
    assumed = list(islice(search.by_hypothesis(_MOST_HYPOTHESES), 1))
    return tuple(search.by_edit(counterexample) + assumed or search.by_difference())


def find_slip(claim: str, given: Sequence[str], *, thorough: bool) -> tuple[Hint, ...]:
    """A quick diagnosis: only of signs, or if `thorough` of the commonest slips and a missing hypothesis too.

    If no sign is proved to repair an equation, one that passes the tests is offered, and its text says so.
    """
    try:
        search = _Search(claim, tuple(given), _QUICK_STEPS)
    except (ReadError, Undecided):
        return ()
    if (slips := search.by_slip(SLIPS) or search.unproved[:1]) or not thorough:
        return tuple(slips)
    slips = search.by_slip(SLIPS_IN_CLAIMS)
    search.budget = Budget(_QUICK_STEPS, "the diagnosis")
    search.judge = Judge(for_instances(search.problem), search.budget) if search.problem else None
    return (*slips, *islice(search.by_hypothesis(_QUICK_HYPOTHESES), 1))


class _Search:
    def __init__(self, claim: str, given: tuple[str, ...], steps: int) -> None:
        if len(claim) > LONGEST_CLAIM:
            raise Undecided("the claim is too long to be read again for each edit")
        self.source, self.given, self.budget = Source(claim), given, Budget(steps, "the diagnosis")
        self.problem: Problem | None = None
        self.judge: Judge | None = None
        self.tried: set[object] = {claim}
        self.edits = self.proofs = 0
        self.witness_steps = _TEST_STEPS
        self.unproved: list[Hint] = []
        with suppress(ShapeError):
            self.problem = read(claim, given)
            self.judge = Judge(for_instances(self.problem), self.budget)
            self.judge.first()
            self.witness_steps = _LEAST_WITNESS_STEPS + 2 * (steps - self.budget.left)
            self.judge.search()

    def by_hypothesis(self, most: int) -> Iterator[Hint]:
        problem = self.problem
        options = missing_hypotheses(problem) if problem else missing_sizes(self.source.symbols(), self.given)
        for words, extra in islice(options, most):
            if self._holds(self.source.latex, (*self.given, *extra)):
                yield Hint(f"it holds if {words}", self.source.latex, (*self.given, *extra), "hypothesis")

    def by_edit(self, counterexample: Counterexample | None) -> list[Hint]:
        """Authors mostly slip in the side that they have just written, so a repair of the other side is second best."""
        source = self.source
        found: list[Hint] = []
        first, second, third = (chain.from_iterable(make(source) for make in group) for group in GROUPS)
        first = chain(remainders.right_digits(source, counterexample), first)
        second = chain(second, self._computed(remainders.ratio))
        for edits in (list(islice(group, _MOST_LISTED)) for group in (first, second, third)):
            if hint := self._repair(edit for edit in edits if source.side(edit.node) != LEFT):
                return [*found, hint]
            if not found and (hint := self._repair(edit for edit in edits if source.side(edit.node) == LEFT)):
                found.append(hint)
        return found

    def by_slip(self, makers: Sequence[Callable[[Source], Iterator[Edit]]]) -> list[Hint]:
        """What the two sides have in common is hardly the place of the slip, unless it is a sign."""
        source = self.source
        shared = set(source.sides[0].walk()) & set(source.sides[-1].walk())
        for make in makers:
            edits = [edit for edit in make(source) if make in SLIPS or source.parent(edit.node) not in shared]
            for is_left in (False, True):
                on_side = [edit for edit in edits if (source.side(edit.node) == LEFT) == is_left]
                if hint := self._repair(on_side, repeat=make not in SWEEPING_IF_REPEATED, pairs=True):
                    return [hint]
        return []

    def by_difference(self) -> list[Hint]:
        return [hint] if (hint := self._repair(self._computed(remainders.difference))) else []

    def _computed(self, compute: Callable[[Source, Prover, Statement], Iterator[Edit]]) -> Iterator[Edit]:
        with suppress(Undecided):
            if self.problem is not None:
                prover = Prover(self.problem.hypotheses, METHODS, self.budget.share(_STEPS_PER_PROOF, "the diagnosis"))
                prover.assume_defined(self.problem.claim)
                yield from compute(self.source, prover, self.problem.claim)

    def _repair(self, edits: Iterable[Edit], repeat: bool = True, pairs: bool = False) -> Hint | None:
        """Try each edit alone, and then the same edit wherever the same text is repeated, or in two of those places."""
        alike: dict[tuple[Syntax, str], dict[Span, Edit]] = {}
        for edit in edits:
            alike.setdefault((edit.node, "".join(edit.text.split())), {})[edit.node.span] = edit
        repeated = [list(group.values()) for group in alike.values()]
        groups = [[edit] for same in repeated for edit in same] + [same for same in repeated if same[1:] and repeat]
        for same in repeated if repeat and pairs else ():
            written = [edit for edit in same if self.source.side(edit.node) != LEFT]
            groups += map(list, combinations(written, 2) if len(written) <= _MOST_PAIRED else ())
        for group in groups:
            claim = self.source.apply(group)
            if claim not in self.tried and self.edits < MOST_EDITS:
                self.edits += 1
                self.tried.add(claim)
                proofs = self.proofs
                if self._holds(claim, self.given):
                    return Hint(self.source.describe(group), claim, self.given, group[0].kind)
                if self.proofs > proofs and not self.unproved and self._passes_tests(claim):
                    text = f"{self.source.describe(group)} (tested, not proved)"
                    self.unproved.append(Hint(text, claim, self.given, group[0].kind))
        return None

    def _passes_tests(self, claim: str) -> bool:
        problem = read(claim, self.given)
        if not is_equation(problem.claim):
            return False
        finding = Judge(replace(problem, opaque=frozenset()), Budget(_TEST_STEPS)).search()
        return not finding.counterexample and finding.instances >= _FEWEST_INSTANCES and not finding.only_size_one

    def _holds(self, claim: str, given: tuple[str, ...]) -> bool:
        try:
            self.budget.spend(max(_STEPS_PER_READING, _STEPS_PER_CHARACTER * (len(claim) - _SHORT_CLAIM)))
            problem = read(claim, given)
            if problem in self.tried or self.proofs >= MOST_PROOFS:
                return False
            self.tried.add(problem)
            if self.judge is not None and not self.judge.survives(for_instances(problem)):
                return False
            if given == self.given and not self._is_worth_a_proof(problem):
                return False
        except (ReadError, ShapeError, Undecided):
            return False
        result = check_problem(problem, search=False, steps=_STEPS_PER_PROOF)
        self.proofs += result.counterexample is None
        return bool(result) and not result.only_size_one

    def _is_worth_a_proof(self, edited: Problem) -> bool:
        """Not if it has no instance, as with an index out of range, or is a bound that a short search refutes."""
        problem = for_instances(edited)
        finding = Judge(problem, Budget(self.witness_steps)).first()
        if finding.instances and not is_equation(problem.claim):
            finding = Judge(problem, Budget(_TEST_STEPS)).search()
        return not finding.counterexample and bool(finding.instances or finding.unsupported or edited.opaque)
