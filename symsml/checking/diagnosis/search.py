"""Finding the repairs of a claim that fails.

Edits are tried in rounds, the likeliest first. Each is read, then tested on the instances at which the claim is known
to fail, and only one that survives goes to the provers. Counted steps end the search.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations, islice

from symsml import elaboration
from symsml.budget import Budget, allowance, ceiling
from symsml.checking.diagnosis import densities, edits, rearrangements
from symsml.checking.diagnosis.gaps import Gap
from symsml.checking.diagnosis.hypotheses import Guess, free_symbols, missing_hypotheses, squareness
from symsml.checking.diagnosis.remainders import Remainders
from symsml.checking.diagnosis.sites import Edit, Sites, summands
from symsml.checking.diagnosis.trials import Trials, testable
from symsml.checking.diagnosis.wording import described, least_changes
from symsml.checking.mistakes import Mistake
from symsml.checking.result import Hint
from symsml.checking.verdicts import check_problem
from symsml.elaboration.reading import parsed_together
from symsml.errors import BudgetSpent, ReadError, ShapeError, Undecided
from symsml.instances import Judge
from symsml.syntax import building as build
from symsml.syntax.printing import printed, reparsed
from symsml.syntax.tree import Syntax, unwrapped
from symsml.terms import Compare, Problem
from symsml.terms.build import is_equation
from symsml.terms.densities.nodes import involves_densities

Reader = Callable[[Syntax, Sequence[Syntax]], Problem]
Maker = Callable[[Syntax], Iterator[Edit]]

# Enough for each failing step of a document, and for a claim that the user asks about.
QUICK_STEPS, THOROUGH_STEPS = 25_000, 350_000
_LONGEST_CLAIM, _MOST_PROOFS, _MOST_PAIRED, _MOST_HYPOTHESES = 2_000, 16, 4, 40
_STEPS_PER_READING, _STEPS_PER_PROOF, _STEPS_FOR_A_SURVIVOR = 30, 25_000, 2_000
_WITNESS_STEPS, _TEST_STEPS, _FEWEST_INSTANCES = 2_000, 12_000, 5
_TIMES_FOR_HYPOTHESES, _STEPS_PER_GUESS = 3, 75_000
_OF_FACTORS = {Mistake.WRONG_CONSTANT, Mistake.MISSING_CONSTANT, Mistake.MISSING_FACTOR, Mistake.QUOTIENT}
_UNREADABLE = (ReadError, ShapeError, Undecided, RecursionError)


def find_slips(
    claim: Syntax,
    read: Reader,
    mistakes: Collection[Mistake] | None = None,
    *,
    hypotheses: bool = True,
    steps: int = QUICK_STEPS,
    context: Sequence[Syntax] = (),
) -> tuple[Hint, ...]:
    """At most one repair of each side, the likelier first, and then one missing hypothesis if those are asked for.

    `read` turns an edited claim and some more givens into a problem. `mistakes` limits the kinds of edit. `context`
    holds formulas in scope, whose symbols the author may have meant. A hint's `given` has only the givens that it adds.
    If no edit is proved, one that passes the tests may be offered, and is marked as not `proved`.
    """
    try:
        search = _Search(Sites(claim, context), read, mistakes, steps)
    except (Undecided, RecursionError):
        return ()
    if search.trials.seems_true:
        return ()
    found = search.by_edit()
    # The edits may have used up a step's allowance, and a missing hypothesis must not go unseen for that.
    with allowance(_TIMES_FOR_HYPOTHESES * steps, "the diagnosis"):
        assumed = search.by_hypothesis(steps // 3) if hypotheses else []
    return tuple([*found, *assumed] or search.by_remainder())


def diagnose(claim: str, given: Sequence[str], restated: Sequence[Syntax] = ()) -> tuple[Hint, ...]:
    """The proved repairs of a claim in LaTeX. One of the left side is kept only if it is likelier than the right's.

    `restated` are the claim and the givens as they were checked, if their words had to be restated.
    """
    if len(claim) > _LONGEST_CLAIM:
        return ()
    tree, *facts = restated or parsed_together([claim, *given])

    def read(edited: Syntax, extra: Sequence[Syntax]) -> Problem:
        return elaboration.read(edited, (*facts, *extra))

    hints = [hint for hint in find_slips(tree, read, steps=THOROUGH_STEPS, context=facts) if hint.proved]
    kept = [hint for place, hint in enumerate(hints) if place == 0 or hint.side != 0]
    return tuple(replace(hint, given=(*given, *hint.given)) for hint in kept)


class _Search:
    def __init__(self, sites: Sites, read: Reader, mistakes: Collection[Mistake] | None, steps: int) -> None:
        self.sites, self.read, self.mistakes = sites, read, set(Mistake if mistakes is None else mistakes)
        self.budget = Budget(steps, "the diagnosis")
        self.problems: dict[tuple[tuple[int, Syntax], ...], Problem | None] = {}
        self.problem = self._read(sites.root)
        self.trials = Trials(self.problem, self.budget)
        self.witness_steps = _WITNESS_STEPS + min(_TEST_STEPS, 2 * self.trials.witness_steps)
        self.remainders = Remainders(sites, self.trials, self._probed)
        self.gap = Gap(sites, self.trials, self._read)
        self.tried = {self.problem}
        self.proofs = 0
        self.unproved: list[Hint] = []

    def _rounds(self) -> list[tuple[list[Maker], bool]]:
        """The kinds of edit to try together, and whether in the parts that one side has copied from the other."""

        def guessed(*makers: Callable[[Sites, Trials, Syntax], Iterator[Edit]]) -> list[Maker]:
            return [partial(make, self.sites, self.trials) for make in makers]

        computed = self.remainders
        first = [
            computed.right_digits,
            *guessed(edits.signs, edits.missing_minus, edits.transposes, edits.limits, edits.exponents),
            *guessed(edits.numbers, edits.indices),
        ]
        second = [
            *guessed(edits.constant_factors, rearrangements.order, edits.symbols, rearrangements.brackets),
            *([computed.needed_factors] if self.mistakes & _OF_FACTORS else []),
            *guessed(rearrangements.roots, rearrangements.misplaced_exponents, edits.functions),
        ]
        third = [
            *guessed(rearrangements.extra_parts, rearrangements.extra_functions, rearrangements.missing_functions),
            *guessed(rearrangements.missing_factors, rearrangements.missing_terms, rearrangements.exchanges),
            computed.needed_terms,
            *guessed(rearrangements.lost_signs, edits.symbols_of_the_context),
            *([computed.ratio] if self.mistakes & _OF_FACTORS else []),
        ]
        if self.problem is not None and involves_densities(self.problem):
            first = guessed(edits.signs, edits.missing_minus, densities.reversals, densities.conditions, edits.limits)
            second = guessed(rearrangements.order, edits.numbers, edits.indices, densities.laws, edits.functions)
            third = guessed(
                rearrangements.extra_parts, rearrangements.extra_functions, rearrangements.missing_functions
            )
        return [(first, False), (second, False), (first, True), (third, False), (second, True), (third, True)]

    def by_edit(self) -> list[Hint]:
        """The likeliest repair of each side by one edit.

        Authors mostly slip in the side that they have just written, so a repair of the left side ends no search.
        """
        sites, found = self.sites, list[Hint]()
        with suppress(BudgetSpent):
            wholes: list[Maker] = [partial(edits.relations, sites, self.trials), self.remainders.symmetric_derivative]
            if hint := self._repair(wholes, [sites.statement, *sites.nodes]):
                return [hint]
            # If a bound holds the other way round, many an edit would repair it, and none was meant.
            for makers, copied in self._rounds() if not self.unproved else ():
                nodes = [node for node in sites.nodes if sites.is_copied(node) == copied]
                left = [node for node in nodes if sites.side(node) == 0]
                right = [node for node in nodes if sites.side(node) != 0]
                for make in makers:
                    if hint := self._repair([make], right):
                        # If the like edit repairs the other side too, only the context tells which is wrong.
                        found.append(hint)
                        found += filter(None, [self._repair([make], left)] if len(found) == 1 else [])
                        return found
                if not found and (hint := self._repair(makers, left)):
                    found.append(hint)
        return found or self.unproved

    def by_remainder(self) -> list[Hint]:
        """The repair that adds the difference of the sides to the right one, if that is wanted and found."""
        with suppress(BudgetSpent):
            if Mistake.REMAINDER in self.mistakes:
                return [hint] if (hint := self._repair([self.remainders.difference], self.sites.sides)) else []
        return []

    def _repair(self, makers: Sequence[Maker], nodes: Sequence[Syntax]) -> Hint | None:
        """Try each edit alone, and then wherever the same text is repeated, or in two of those places."""
        for make in makers:
            alike: dict[tuple[Syntax, Syntax], dict[int, Edit]] = {}
            for edit in self._wanted(make, nodes):
                alike.setdefault((edit.node, edit.replacement), {})[id(edit.node)] = edit
                if self._may_matter(edit.node) and (hint := self._hint([edit])):
                    return hint
            for same in (list(group.values()) for group in alike.values() if len(group) > 1):
                for group in (same, *combinations(same if 2 < len(same) <= _MOST_PAIRED else (), 2)):
                    if hint := self._hint(group):
                        return hint
        return None

    def _may_matter(self, node: Syntax) -> bool:
        """False if the claim fails even where a symbol that multiplies the node is 0, and so hides any edit of it."""
        return all(self.trials.may_hold_at(0, symbol) for symbol in self.sites.multipliers(node))

    def _wanted(self, make: Maker, nodes: Sequence[Syntax]) -> Iterator[Edit]:
        for node in nodes:
            with suppress(ReadError, Undecided):  # A computed repair may not be found.
                yield from [edit for edit in make(node) if edit.mistake in self.mistakes]

    def _hint(self, group: Sequence[Edit]) -> Hint | None:
        """The hint for these edits if they make the claim provable. One that only passes tests goes to `unproved`."""
        problem = self._edited(group) if self.gap.may_be_closed_by(group) else None
        if problem is None or problem in self.tried:
            return None
        self.tried.add(problem)
        if not self._survives(problem):
            return None
        # The author gets text, and an edit may have made a call of a product or changed the reach of an operator.
        placed = self._placed(group)
        repaired = self._applied(placed)
        as_text = self._as_text(repaired)
        if as_text is None or (as_text != repaired and self._read(as_text) != problem):
            return None
        proved = self._is_proved(problem)
        if not proved and (self.unproved or not self._passes_tests(problem, group[0].mistake)):
            return None
        mistake, text = group[0].mistake, described(self.sites, group)
        hint = Hint(
            text if proved else f"{text} (tested, not proved)",
            printed(repaired),
            (),
            mistake.kind,
            mistake,
            self.sites.side(group[0].node),
            least_changes(self.sites, placed),
            repaired,
            proved,
            self._is_trivial(repaired, problem),
        )
        if not proved:
            self.unproved.append(hint)
        return hint if proved else None

    def _placed(self, group: Sequence[Edit]) -> Sequence[Edit]:
        """The edits with the brackets that their places need, unless two of them would then rewrite one node."""
        placed = [self.sites.placed(edit) for edit in group]
        nodes = {id(edit.node) for edit in placed}
        are_apart = not any(id(each) in nodes for edit in placed for each in self.sites.ancestors(edit.node))
        return placed if len(nodes) == len(group) and are_apart else group

    def _applied(self, group: Sequence[Edit]) -> Syntax:
        return build.replaced(self.sites.root, {id(edit.node): edit.replacement for edit in group})

    def _as_text(self, repaired: Syntax) -> Syntax | None:
        """The claim with each edited side as it would be parsed."""
        written = {id(node) for node in self.sites.root.walk()}
        with suppress(ReadError):
            return repaired.map(lambda part: part if id(part) in written or not part.children else reparsed(part))
        return None

    def _probed(self, edit: Edit) -> Problem | None:
        return self._edited([edit]) if self._may_matter(edit.node) else None

    def _edited(self, group: Sequence[Edit]) -> Problem | None:
        key = tuple((id(edit.node), edit.replacement) for edit in group)
        if key not in self.problems:
            self.problems[key] = self._read(self._applied(self._placed(group)))
        return self.problems[key]

    def _read(self, claim: Syntax, extra: Sequence[Syntax] = ()) -> Problem | None:
        self.budget.spend(_STEPS_PER_READING + len(self.sites.nodes))
        try:
            problem = self.read(claim, extra)
            testable(problem)
        except _UNREADABLE:
            return None
        return problem

    def _survives(self, edited: Problem) -> bool:
        """Whether it is worth a proof. It is not if it has no instance, or holds only where the claim did."""
        problem, trials = testable(edited), self.trials
        outcome = trials.retried(problem)
        if outcome is False or self.proofs >= _MOST_PROOFS:
            return False
        judge = Judge(problem, self.budget.share(self.witness_steps, "testing a repair"))
        finding = judge.first()
        if finding.instances and not is_equation(problem.claim):
            judge.budget = self.budget.share(_TEST_STEPS, "testing a repair")
            finding = judge.search()
        if finding.counterexample:
            trials.learn(judge)
            return False
        # With no value at the counterexample, it may only have shut that out, as 1/δ does.
        if outcome is None and trials.failures and trials.judge and judge.witness:
            return not trials.holds(trials.judge.problem, judge.witness.instance)
        return bool(finding.instances or finding.unsupported)

    def _is_proved(self, problem: Problem) -> bool:
        self.budget.spend(min(self.budget.left, _STEPS_FOR_A_SURVIVOR))
        result = check_problem(problem, search=False, steps=_STEPS_PER_PROOF)
        self.proofs += result.counterexample is None
        return bool(result) and not result.only_size_one

    def _passes_tests(self, problem: Problem, mistake: Mistake) -> bool:
        """Whether enough instances bear it out. They don't count for a bound, unless it was only turned round."""
        if not is_equation(problem.claim) and mistake is not Mistake.WRONG_DIRECTION:
            return False
        finding = Judge(testable(problem), Budget(_TEST_STEPS)).search()
        return not finding.counterexample and finding.instances >= _FEWEST_INSTANCES and not finding.only_size_one

    def _is_trivial(self, repaired: Syntax, problem: Problem) -> bool:
        """Whether the sides have become the same, or both zero where neither was written as 0."""
        claim, sides = problem.claim, Sites(repaired).sides
        if len(sides) != 2 or not isinstance(claim, Compare):
            return False
        if unwrapped(sides[0]) == unwrapped(sides[1]):
            return True
        if build.numeral(0) in self.sites.sides:
            return all(map(_cancels_at_sight, sides))
        values = [self.trials.value(side) for side in (claim.left, claim.right)]
        return all(value is not None and not any(value) for value in values)

    def by_hypothesis(self, steps: int) -> list[Hint]:
        """The first hypothesis that proves the claim. It has steps of its own, whatever the edits have spent."""
        self.budget, self.proofs = Budget(steps, "the diagnosis"), 0
        judge = self.trials.judge
        if judge is not None:
            judge.budget = self.budget
        with suppress(BudgetSpent, ReadError):
            for guess in islice(self._guesses(), _MOST_HYPOTHESES):
                problem = self._read(self.sites.root, guess.givens)
                if problem is None or problem in self.tried or self.proofs >= _MOST_PROOFS:
                    continue
                self.tried.add(problem)
                survives = judge is None or judge.survives(testable(problem))
                # A guess may conflict with a law, which shows only when no instance is found.
                with ceiling(_STEPS_PER_GUESS, "testing a hypothesis"):
                    is_enough = survives and self._has_witness(problem) and self._is_proved(problem)
                if is_enough:
                    claim, given = self.sites.root, tuple(map(printed, guess.givens))
                    hint = Hint(f"it holds if {guess.text}", printed(claim), given, "hypothesis", repaired=claim)
                    return [replace(hint, hypothesis=guess.kind, assumed=guess.givens)]
        return []

    def _has_witness(self, problem: Problem) -> bool:
        """Whether a short search meets the hypotheses. The full check would search at length if they conflict."""
        finding = Judge(testable(problem), self.budget.share(2 * self.witness_steps, "testing a hypothesis")).first()
        return not finding.counterexample and bool(finding.instances or finding.unsupported)

    def _guesses(self) -> Iterator[Guess]:
        if self.problem is not None and involves_densities(self.problem):
            return densities.independences(self.problem)
        if self.problem is not None:
            return missing_hypotheses(self.problem.claim)
        alone = (self._read(build.listed("=", [symbol, symbol])) for symbol in self.sites.symbols)
        return squareness([symbol for problem in alone if problem for symbol in free_symbols(problem.claim)])


def _cancels_at_sight(side: Syntax) -> bool:
    terms = [(sign, term) for sign, term in summands(unwrapped(side)) if term != build.numeral(0)]
    return all(terms.count(("+", term)) == terms.count(("-", term)) for _, term in terms)
