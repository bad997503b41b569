"""Gathers the evidence about one step. Each kind is worked out only when a rule asks for it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from symsml.checking import Hint, Result, Verdict
from symsml.checking.mistakes import Hypothesis, Mistake
from symsml.discourse.cues import Caveat
from symsml.discourse.facts import Fact, Kind, Trait
from symsml.discourse.roles import Role
from symsml.errors import Code
from symsml.inference.randomness import shared_law
from symsml.inference.reading import Options
from symsml.names.occurrences import (
    DERIVATIVES,
    applications,
    arguments_of,
    bound_in,
    free_letters,
    has_operator,
    head,
    is_symbol,
    is_zero,
    letters_of,
    size_of,
    varied_in,
)
from symsml.names.spelling import unaccented
from symsml.proofreading.attempts import Approach, Attempt, Attempts, Form
from symsml.proofreading.contexts import Context, Contexts, is_about_chance, restates
from symsml.proofreading.narrowing import narrowed
from symsml.proofreading.obligations import Obligation
from symsml.proofreading.other_readings import may_be_rounded, other_readings, rounding
from symsml.proofreading.proportions import has_constant, may_be_logarithms, variable_choices
from symsml.syntax.printing import printed
from symsml.syntax.tree import Command, Operator, Script, Syntax, Unread, joined
from symsml.syntax.vocabulary import FOLDS, OPTIMA

_MOST_ATTEMPTS = 14
SIGNS = frozenset({Mistake.WRONG_SIGN, Mistake.EXTRA_MINUS, Mistake.MISSING_MINUS})
_COEFFICIENTS = SIGNS | {Mistake.WRONG_CONSTANT, Mistake.MISSING_CONSTANT, Mistake.EXTRA_CONSTANT}
_RENAMINGS = (Mistake.WRONG_SYMBOL, Mistake.WRONG_DECORATION, Mistake.WRONG_INDEX)
_DENIALS = {Hypothesis.INDEPENDENT: Trait.NOT_INDEPENDENT, Hypothesis.SYMMETRIC: Trait.NOT_SYMMETRIC}


class Inquiry:
    def __init__(self, obligation: Obligation) -> None:
        self.obligation = obligation
        self.contexts = Contexts(obligation)
        self.maker = Attempts(self.contexts)
        self.attempts: list[Attempt] = []
        self.forms = list(self._forms())
        self.holding = self._search()

    def _forms(self) -> Iterator[tuple[Form, Options]]:
        """The ways to state the step, of which any one shows it."""
        obligation = self.obligation
        law = shared_law(obligation.claim)
        is_proportion, is_loose = obligation.sign == r"\propto", has_constant(obligation)
        variables = next(variable_choices(obligation), ()) if is_proportion or is_loose else ()
        options = Options(law, variables)
        if is_proportion and variables:
            yield Form.AS_WRITTEN, options
        if not is_proportion:
            yield Form.AS_WRITTEN, Options(law)
            if law is not None and has_operator(obligation.claim, *FOLDS, "int"):
                yield Form.AS_WRITTEN, Options()
        if variables and (is_loose or may_be_logarithms(obligation)):
            yield Form.UP_TO_A_CONSTANT, options
        elif (is_proportion or is_loose) and not variables:
            yield Form.EQUAL, options
        if may_be_rounded(obligation):
            yield Form.ROUNDED, options

    def _search(self) -> Attempt | None:
        """The first attempt that proves the step, or else one that finds no failure."""
        for context in self.contexts:
            for form, options in self.forms:
                if len(self.attempts) >= _MOST_ATTEMPTS:
                    break
                approach = Approach(context, options, form)
                attempt = self._tried(approach)
                is_clear = attempt.fails and attempt.reading is not None and not attempt.reading.opaque
                if not attempt.is_proved and not is_clear and form is Form.AS_WRITTEN and self._can_narrow(context):
                    attempt = self._tried(replace(approach, is_narrowed=True))
                # A hypothesis that the engine can't use must not cost a proof that does without it.
                unburdened = tuple(fact for fact in context.facts if fact.kind is not Kind.HYPOTHESIS)
                if (
                    not attempt.is_proved
                    and not attempt.fails
                    and unburdened != context.facts
                    and not context.relations
                ):
                    lighter = self.maker.make(replace(approach, context=replace(context, facts=unburdened)))
                    attempt = lighter if lighter.is_proved else attempt
                if attempt.is_proved:
                    return attempt
        return self._tested()

    def _can_narrow(self, context: Context) -> bool:
        """What holds at one point only must not be used under a derivative, an integral or an optimum."""
        claim = self.obligation.claim
        moving = letters_of(varied_in(claim)) | bound_in(claim) - self.obligation.environment.indexing.letters
        pinned = [fact.letters for fact in context.facts if fact.kind in (Kind.HYPOTHESIS, Kind.RESULT)]
        pinned += [letters_of(fact.subjects) for fact in context.facts if fact.kind is Kind.DEFINITION]
        return narrowed(claim) is not claim and all(map(moving.isdisjoint, pinned))

    def _tried(self, approach: Approach) -> Attempt:
        self.attempts.append(self.maker.make(approach))
        return self.attempts[-1]

    def _tested(self) -> Attempt | None:
        """An attempt that is neither proved nor fails at a glance gets the search for a counterexample."""
        is_wanted = self.obligation.role.is_claim and self.obligation.display
        unproved = [
            each for each in self.attempts if each.result.code in (Code.NO_PROOF, Code.BUDGET_SPENT) and each.problem
        ]
        for attempt in unproved[:1] + unproved[1:][-1:] if is_wanted else ():
            searched = self.maker.make(attempt.approach, search=True)
            self.attempts[self.attempts.index(attempt)] = searched
            if searched.result.verdict is Verdict.TESTED and not attempt.approach.context.relations:
                return searched
        return None

    @cached_property
    def failures(self) -> list[Attempt]:
        """Those with a counterexample, the likeliest to show the slip first: their sides have the same symbols."""
        loosest = [form for form, _ in self.forms if form is not Form.ROUNDED][-1]
        found = [each for each in self.attempts if each.fails and each.approach.form is loosest]
        return sorted(found, key=lambda each: (self.strangers(each), len(each.approach.context.relations)))

    @property
    def failure(self) -> Attempt | None:
        return self.failures[0] if self.failures else None

    def strangers(self, attempt: Attempt) -> int:
        """How many symbols stand on one side alone. A derivative or a mean may lose some."""
        left, right = attempt.unmatched
        explained = (
            frozenset().union(*[hypothesis.free for hypothesis in attempt.problem.hypotheses])
            if attempt.problem and attempt.approach.context.relations
            else frozenset()
        )
        return len((right if self.differentiates else left | right) - explained)

    @cached_property
    def differentiates(self) -> bool:
        left = self.obligation.left
        return has_operator(left, *DERIVATIVES) or any(text.endswith("'") for text in left.names)

    @cached_property
    def is_open(self) -> bool:
        """Whether an attempt with more context than the failure's was left undecided, so the step may yet hold."""
        return any(
            each.result.code in (Code.NO_PROOF, Code.BUDGET_SPENT, Code.TESTED) and each.problem
            for each in self.attempts
        )

    @cached_property
    def obstacle(self) -> Result:
        """Why the step was not decided."""
        first = self.attempts[0]
        return first.result if first.obstacle is None else first.obstacle

    @cached_property
    def convention(self) -> str:
        """The condition under which a step that fails would hold."""
        failure = self.failure or next((each for each in self.attempts if each.is_ill_shaped), None)
        if failure is None:
            return ""
        found = failure.result.counterexample
        if found and not found.values and (rounded := rounding(self.obligation, found)):
            return rounded
        forms = [failure.approach.form, *(form for form, _ in self.forms if form is Form.ROUNDED)]
        for other in other_readings(self.obligation):
            stated = tuple(Fact(Kind.DEFINITION, tree, tree.children[:1]) for tree in other.given)
            context = replace(failure.approach.context, facts=(*failure.approach.context.facts, *stated))
            for form in forms:
                if self.maker.make(replace(failure.approach, context=context, form=form), claim=other.claim).is_proved:
                    return other.condition
        for variables in list(variable_choices(self.obligation))[1:] if failure.approach.options.varying else ():
            options = replace(failure.approach.options, varying=variables)
            if self.maker.make(replace(failure.approach, options=options)).is_proved:
                return "the sides are functions of " + ", ".join(
                    sorted(frozenset().union(*[v.names for v in variables]))
                )
        return ""

    @cached_property
    def with_constants(self) -> Attempt | None:
        """The attempt that holds if the symbols of which nothing is known are not random."""
        for failure in self.failures[:2]:
            if failure.reading and failure.reading.randomness.open:
                options = replace(failure.approach.options, open_are_constant=True)
                if (attempt := self.maker.make(replace(failure.approach, options=options))).is_proved:
                    return attempt
        return None

    @cached_property
    def diagnosis(self) -> tuple[Attempt | None, tuple[Hint, ...]]:
        """The repairs of the step, with the attempt in whose context they were found."""
        candidates = self.failures[:1] + [each for each in self.failures[1:] if self._adds_much(each)][-1:]
        candidates = candidates or [each for each in self.attempts if each.is_ill_shaped][:1]
        for attempt in candidates:
            if mistakes := self._sought(attempt):
                is_identity = self.strangers(attempt) == 0 and attempt.fails
                if hints := self.maker.hints(attempt, mistakes, hypotheses=is_identity and attempt is candidates[0]):
                    return attempt, self._likeliest(hints)
        return None, ()

    def _likeliest(self, hints: tuple[Hint, ...]) -> tuple[Hint, ...]:
        """In a chain the newer side is the likelier to be wrong, so the left is mended only if that costs less."""
        on_left = list(filter(self._is_on_left, hints))
        costs = [hint.mistake.cost for hint in hints if hint.mistake and hint not in on_left]
        return tuple(
            hint
            for hint in hints
            if hint not in on_left or not hint.mistake or hint.mistake.cost < min(costs, default=9)
        )

    def _is_on_left(self, hint: Hint) -> bool:
        left = {id(node) for node in self.obligation.left.walk()}
        return any(id(old) in left for old, _ in hint.changes)

    def _adds_much(self, attempt: Attempt) -> bool:
        return self.strangers(attempt) <= 1 and attempt.facts != self.failures[0].facts

    def _sought(self, attempt: Attempt) -> frozenset[Mistake]:
        """No small edit explains several symbols that one side lacks. In a loose step, only a sign counts."""
        strangers = self.strangers(attempt)
        if strangers > 2 or self.obligation.is_probe or not self.obligation.role.is_claim:
            return frozenset()
        is_loose = Caveat.INEXACT in self.obligation.caveats or (
            not self.obligation.display and self.obligation.role is not Role.LINK
        )
        return SIGNS if is_loose else frozenset(each for each in Mistake if each is not Mistake.REMAINDER)

    @cached_property
    def slips(self) -> list[Hint]:
        """The repairs that are too unlikely to be a coincidence."""
        attempt, hints = self.diagnosis
        return [hint for hint in hints if attempt and hint.mistake and self._convinces(hint, attempt)]

    def _convinces(self, hint: Hint, attempt: Attempt) -> bool:
        """The more of the step that the proof accounts for, and the rarer the edit, the less likely a coincidence."""
        assert hint.mistake is not None
        obligation = self.obligation
        size = size_of(narrowed(obligation.claim))
        size += (
            sum(size_of(fact.right) for fact in attempt.facts if fact.kind is not Kind.DECLARATION and fact.is_equation)
            // 2
        )
        if hint.trivial or (
            hint.repaired is not None
            and restates(hint.repaired, attempt.facts)
            and obligation.role is not Role.GOAL
            and size < 12
        ):
            size = min(size, size_of(obligation.claim) // 2) if hint.trivial else 0
        least = {1: 5, 2: 7, 3: 11}.get(hint.mistake.cost, 99)
        least += (
            3 * (not obligation.is_equation)
            + 2 * (not hint.proved)
            + 2 * (Caveat.PROPERTY in obligation.caveats and hint.mistake.cost > 1)
        )
        least += 6 * any(fact.distant for fact in attempt.facts) + 5 * (obligation.role is Role.RESTATEMENT)
        is_new_value = any(fact.is_value and fact.left == obligation.left for fact in attempt.facts)
        is_new_value &= obligation.role is not Role.LINK
        return size >= least and not is_new_value and not self._is_licence(hint)

    def _is_licence(self, hint: Hint) -> bool:
        """A whole side's sign or factor is dropped in a chain that equals 0, and changed in a new definition."""
        is_optimum = all(isinstance(side, Operator) and side.name in OPTIMA for side in self.obligation.sides[-2:])
        if is_optimum and hint.mistake in (
            Mistake.MISSING_FACTOR,
            Mistake.EXTRA_FACTOR,
            Mistake.MISSING_CONSTANT,
            Mistake.EXTRA_CONSTANT,
        ):
            return True  # min is often written for argmin.
        points = {
            part
            for node in self.obligation.left.walk()
            for _, bracket in applications(node)
            for part in arguments_of(bracket)
        }
        if self.differentiates and hint.mistake in _RENAMINGS and any(old in points for old, _ in hint.changes):
            return True  # The derivative is taken at that point.
        is_free = self.obligation.role is Role.RESTATEMENT or any(map(is_zero, self.obligation.sides))
        whole = [
            side.arguments[0] if isinstance(side, Command) and side.name == "-" else side
            for side in (self.obligation.left, self.obligation.right)
        ]
        is_whole = any(
            old is side or old in (self.obligation.left, self.obligation.right)
            for old, _ in hint.changes
            for side in whole
        )
        return (
            is_free
            and is_whole
            and hint.mistake in _COEFFICIENTS | {Mistake.MISSING_FACTOR, Mistake.EXTRA_FACTOR}
            and hint.mistake is not Mistake.WRONG_SIGN
        )

    @cached_property
    def condition(self) -> Hint | None:
        """The hypothesis under which the step holds, unless the text denies it or a slip is likelier."""
        denied = {fact.trait for fact in self.obligation.facts}
        found = next((hint for hint in self.diagnosis[1] if hint.hypothesis), None)
        if found is None or (found.hypothesis in _DENIALS and _DENIALS[found.hypothesis] in denied):
            return None
        is_stated = any(
            fact.trait in (Trait.MATRIX, Trait.SQUARE) or joined(fact.statement, r"\in")
            for fact in self.obligation.facts
        )
        if found.hypothesis is Hypothesis.COMMUTING and is_stated and Caveat.PROPERTY not in self.obligation.caveats:
            return None  # Whoever says that they are matrices would say that they commute.
        is_far_fetched = found.hypothesis in (Hypothesis.MEAN_ZERO, Hypothesis.SUM_ZERO)
        return (
            None
            if any(slip.kind == "typo" or (is_far_fetched and slip.mistake in _COEFFICIENTS) for slip in self.slips)
            else found
        )

    @cached_property
    def hidden_slip(self) -> tuple[Attempt, Hint] | None:
        """A sign or a coefficient that is wrong, though the step holds because the text makes that term vanish."""
        if self.holding is None or not self.obligation.is_equation or not self.obligation.role.is_claim:
            return None
        facts = [fact for fact in self.holding.facts if not fact.explicit]
        makes_zero = any((fact.is_equation and is_zero(fact.right)) or is_about_chance(fact) for fact in facts)
        cites_line = any(fact.kind is Kind.RESULT for fact in facts)
        if not (makes_zero or cites_line) or any(
            fact.is_equation and isinstance(fact.right, Command) and fact.right.name == "-" for fact in facts
        ):
            return None
        bare = Context(
            tuple(
                fact for fact in self.attempts[0].approach.context.facts if not is_about_chance(fact) or fact.explicit
            )
        )
        plain = (
            self.maker.make(replace(self.attempts[0].approach, context=bare))
            if bare != self.attempts[0].approach.context
            else self.attempts[0]
        )
        if not plain.fails or any(plain.unmatched):
            return None
        hints = self.maker.hints(plain, _COEFFICIENTS if makes_zero else SIGNS, hypotheses=False)
        likely = (hint for hint in hints if hint.proved and not hint.trivial and not self._is_on_left(hint))
        return next(((plain, hint) for hint in likely), None)

    @cached_property
    def looks_like_identity(self) -> bool:
        """Whether it fails though its sides have the same symbols and nothing in it is hidden."""
        failure = self.failure
        if failure is None or failure.reading is None or failure.reading.opaque or self.strangers(failure):
            return False
        found = failure.result.counterexample
        left, right = (self._labelled(side) for side in (self.obligation.left, self.obligation.right))
        has_function = found is not None and any(isinstance(value, str) for value in found.values.values())
        if self._may_be_complex() or left != right or (has_function and not self._has_same_calls()):
            return False
        is_alone = not failure.approach.context.relations and not self.is_open
        is_alone &= not any(fact.is_value for fact in failure.approach.context.rewrites)
        return is_alone and bool(free_letters(self.obligation.claim))

    def _labelled(self, side: Syntax) -> set[Syntax]:
        """The symbols with a formula for a subscript, such as σ_{aX+b}. The formula tells which quantity is meant."""
        indices = self.obligation.environment.indexing.letters
        scripted = [node for node in side.walk() if isinstance(node, Script) and head(node)]
        return {node.sub for node in scripted if node.sub and node.sub.children and len(node.sub.names - indices) > 1}

    def _has_same_calls(self) -> bool:
        sides = (self.obligation.left, self.obligation.right)
        calls = self.contexts.dependence.calls
        left, right = ({pair for node in side.walk() for pair in calls.found_in(node)} for side in sides)
        return bool(left) and left == right and not self.differentiates

    def _may_be_complex(self) -> bool:
        """Whether i or j is a factor though nothing binds it or is numbered by it."""
        claim = self.obligation.claim
        scripts = [node.sub.names for node in claim.walk() if isinstance(node, Script) and node.sub is not None]
        return bool((free_letters(claim) & {"i", "j"}).difference(*scripts))

    @cached_property
    def is_wrong_solution(self) -> bool:
        """Whether it fails though the equation that is being solved fixes the unknown, and holds all its symbols."""
        solved = [fact for fact in self.obligation.facts if fact.recent and fact.particular and fact.is_equation][-1:]
        tried = [each for each in self.failures if solved and solved[0] in each.facts and not each.is_guessed]
        if self.obligation.role is not Role.SOLUTION or not tried or self.is_open:
            return False
        letters = {unaccented(text) for text in free_letters(self.obligation.claim)}
        is_isolated = is_symbol(self.obligation.left) and bool(free_letters(self.obligation.right))
        return (
            is_isolated
            and letters == set(map(unaccented, solved[0].letters))
            and not has_operator(solved[0].statement, *DERIVATIVES, *FOLDS)
        )

    @cached_property
    def is_doubtful(self) -> bool:
        """Whether nothing should be proved from it, since it was meant to hold by itself and does not."""
        if self.obligation.role.is_claim:
            return self.looks_like_identity or self.is_closed
        is_supposed = self.obligation.role is Role.HYPOTHESIS and self.obligation.is_equation and self.failure
        if not (is_supposed and self.failure and self.looks_like_identity):
            return False
        return any(hint.proved and not hint.trivial for hint in self.maker.hints(self.failure, SIGNS, hypotheses=False))

    @cached_property
    def denies_property(self) -> bool:
        return any(fact.trait in _DENIALS.values() for fact in self.obligation.facts)

    @cached_property
    def difference(self) -> str:
        """The part of the step that is left when what its sides share is taken away, if it can be a given."""
        part = narrowed(self.obligation.claim)
        is_readable = not any(isinstance(node, Unread) for node in part.walk())
        is_free = bound_in(self.obligation.claim).isdisjoint(
            part.names - bound_in(part) - self.obligation.environment.indexing.letters
        )
        return printed(part) if is_readable and is_free and self.obligation.sign not in (r"\approx", r"\propto") else ""

    @cached_property
    def is_closed(self) -> bool:
        """Whether it fails with no free symbol in it, so that no context can help."""
        problem = self.failure and self.failure.problem
        return bool(
            problem
            and not problem.claim.free
            and self.failure
            and not self.failure.unmatched[0] | self.failure.unmatched[1]
            and self.failure.result.counterexample
            and not self.failure.result.counterexample.values
        )
