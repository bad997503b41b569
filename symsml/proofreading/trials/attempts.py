"""Checks one step in one context, at no more cost than a document can afford."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property, partial
from itertools import islice

from symsml import elaboration
from symsml.budget import allowance, charge
from symsml.checking import Hint, Result, Verdict
from symsml.checking.agreement import agreed
from symsml.checking.mistakes import Mistake
from symsml.checking.quick import Glances
from symsml.discourse.facts import Fact, Kind, shape_traits
from symsml.discourse.statements import orders_in
from symsml.elaboration import reading as ordinary
from symsml.elaboration.alternatives import alternatives
from symsml.errors import Code, ReadError, ShapeError, Undecided
from symsml.inference.derivatives import is_whole_of
from symsml.inference.randomness import is_confused_with_law
from symsml.inference.reading import Options, Reading, Surroundings
from symsml.inference.usual_meanings import large_steps, with_limits
from symsml.names.choices import Choices
from symsml.names.clauses import claim_clauses, given_clauses
from symsml.names.occurrences import DERIVATIVES, applications, arguments_of, letters_of, operators
from symsml.names.rewriting import with_children
from symsml.names.spelling import letter
from symsml.proofreading.trials.contexts import Context, Contexts
from symsml.proofreading.trials.narrowing import narrowed
from symsml.proofreading.trials.proportions import without_constants
from symsml.syntax.building import listed
from symsml.syntax.printing import printed
from symsml.syntax.tree import Syntax, factors, row
from symsml.syntax.vocabulary import OPTIMA
from symsml.terms import Assumption, Call, Problem, Symbol
from symsml.terms.base import ValueRecord
from symsml.terms.densities.nodes import involves_densities

_MOST_RETRIES, _LEAST_WORK, _MOST_WORK = 6, 40, 1500
# For all the searches for a repair of one step, and for one however few of those are left.
_REPAIR_STEPS, _FEWEST_REPAIR_STEPS = 110_000, 15_000
SEARCH_FOR_SHAPES, SHORT_SEARCH, LONG_SEARCH = 10_000, 25_000, 80_000
_STEPS_PER_TOKEN, _TIMES_FOR_DENSITIES = 3, 3
_MOST_READINGS = 4
_RELATIONS = (Kind.HYPOTHESIS, Kind.RESULT)
_BEFORE_ANY_CHECK = (
    Code.UNSUPPORTED,
    Code.MISSING_SHAPE,
    Code.MISSING_RANDOMNESS,
    Code.MISSING_RANGE,
    Code.UNDEFINED_NAME,
    Code.AMBIGUOUS_NOTATION,
    Code.UNSTATED_DEPENDENCE,
)


class Form(Enum):
    """Which relation is checked between the sides."""

    AS_WRITTEN = auto()
    EQUAL = auto()  # in the place of ∝, or of equality up to a constant, where nothing names the variables
    UP_TO_A_CONSTANT = auto()
    ROUNDED = auto()


class Approach(ValueRecord):
    """How a claim is put to the elaborator: in which context, and whether only in the part where its sides differ."""

    context: Context
    options: Options
    form: Form = Form.AS_WRITTEN
    is_narrowed: bool = False


@dataclass
class Attempt:
    """`obstacle` is what first stopped the elaborator, before that part was made opaque."""

    approach: Approach
    result: Result
    reading: Reading | None = None
    problem: Problem | None = None
    obstacle: Result | None = None

    @property
    def is_proved(self) -> bool:
        return self.result.verdict is Verdict.PROVED

    @property
    def fails(self) -> bool:
        return self.result.counterexample is not None

    @property
    def fails_in_part(self) -> bool:
        """Whether it fails in its likeliest reading, and is not known to hold in any."""
        is_open = self.result.code in (Code.UNDEFINED_NAME, Code.READINGS_DISAGREE) and self.problem is not None
        return is_open and not self.result.some_reading_holds

    @property
    def only_proves(self) -> bool:
        """Whether a failure says nothing.

        A count or a limit is doubtful, sets are taken as events, or an order as one number.
        """
        if self.reading is None:
            return False
        has_events = "event-from-use" in self.reading.inferred.values()
        has_order = any(orders_in(row(part)) for part in self.reading.opaque)
        has_order |= "usual-limit" in self.reading.inferred.values() and bool(
            large_steps(self.reading.around.facts) & self.reading.claim.names
        )
        return has_events or has_order or self.approach.context.has_doubtful_limits

    @property
    def is_ill_shaped(self) -> bool:
        return self.result.code is Code.ILL_SHAPED

    @property
    def facts(self) -> list[Fact]:
        """What it took from the document."""
        used = (*(self.reading.stated if self.reading else ()), *self.approach.context.rewrites)
        return list(dict.fromkeys(fact.original or fact for fact in used))

    @property
    def has_opaque_part(self) -> bool:
        return bool(self.reading and self.reading.opaque)

    @property
    def has_unmatched_part(self) -> bool:
        """Whether one side alone has some opaque part. A term's name goes on with its indices and arguments."""
        labels = self.reading.opaque_names if self.reading else ()
        return any(text.startswith(labels) for names in self.unmatched for text in names)

    @property
    def repeats_opaque_parts(self) -> bool:
        """Whether each opaque part stands twice or more, so that it may cancel whatever it is."""
        nodes = list(self.reading.formulas[0].walk()) if self.reading else []
        return all(nodes.count(part[0]) > 1 for part in (self.reading.opaque if self.reading else ()))

    @property
    def is_guessed(self) -> bool:
        """Whether some symbol in it may have a meaning that is not known."""
        is_stretched = self.approach.options.stretches_shapes
        return bool(self.problem and self.problem.opaque) or self.has_opaque_part or is_stretched

    @property
    def assumptions(self) -> list[Assumption]:
        found = [*self.approach.context.assumptions, *(self.reading.assumptions if self.reading else ())]
        if self.approach.form is Form.ROUNDED:
            found.append(Assumption("decimals are rounded", "rounded-decimals"))
        if variables := ", ".join(map(printed, self.approach.options.varying)):
            found.append(Assumption(f"a constant is whatever does not depend on {variables}", "variables"))
        return found

    @cached_property
    def unmatched(self) -> tuple[frozenset[str], frozenset[str]]:
        """The symbols and functions that each side has and the other lacks, once definitions are unfolded."""
        claim = self.problem.claim if self.problem else None
        sides = claim.children[:2] if claim is not None and len(claim.children) > 1 else ()
        if not sides:
            return frozenset(), frozenset()
        left, right = (
            frozenset(
                n.name
                for n in side.walk()
                if isinstance(n, Call) or (isinstance(n, Symbol) and not n.integer and n.name in side.free)
            )
            for side in sides
        )
        return left - right, right - left


class Attempts:
    """Makes the attempts at one step. What the elaborator can't read in one is known to the next."""

    def __init__(self, contexts: Contexts) -> None:
        self.contexts, obligation = contexts, contexts.obligation
        self.claim = obligation.claim
        self.work = 0  # in tokens read, so that the same step always gets the same attempts
        self.glances, self.repair_steps = Glances(), _REPAIR_STEPS
        self.around = Surroundings(obligation.environment, obligation.facts, obligation.sides)
        self.unusable = {fact for fact in obligation.facts if fact.kind is Kind.DECLARATION and not _has_clauses(fact)}
        self.unusable |= {fact for fact in obligation.facts if _misfits(fact, self.claim)}

    @property
    def is_spent(self) -> bool:
        return self.work > _MOST_WORK

    def keep_to_section(self) -> bool:
        """Forget what only other sections show of the symbols: a letter may have been reused. False if nothing.

        A name whose definition still reaches the step has not been reused.
        """
        environment = self.around.environment
        defined = {environment.name(fact.subjects[0]) for fact in self.around.facts if fact.kind is Kind.DEFINITION}
        doubtful = {(name, use) for name, use in environment.borrowed if name not in defined}
        self.around.environment = replace(environment, uses=environment.uses - doubtful, borrowed=frozenset())
        return bool(doubtful)

    def drop_distant(self, context: Context) -> bool:
        """Leave out the definitions from other sections, whose letters may have been reused. False if none."""
        distant = {fact for fact in context.facts if fact.distant and fact.kind is Kind.DEFINITION} - self.unusable
        self.unusable |= distant
        return bool(distant)

    def usable(self, context: Context) -> Context:
        return replace(context, facts=tuple(fact for fact in context.facts if fact not in self.unusable))

    def make(self, approach: Approach, *, claim: Syntax | None = None) -> Attempt:
        """Check the step at a glance. What stops the elaborator is left out or made opaque for another try."""
        obstacle: Result | None = None
        problems: list[Problem] = []

        def decide(problem: Problem) -> Result:
            result = self.glances.at(problem)
            if result.code is Code.UNDEFINED_NAME and involves_densities(problem):
                return result
            problems.append(problem)
            return result

        for retries in range(_MOST_RETRIES):
            if retries and self.is_spent:
                break
            reading, culprit = None, None
            problems.clear()
            try:
                reading = self.read(claim or self.claim, approach)
                self.work += reading.claim.size + sum(given.size for given in reading.givens) // 2 + _LEAST_WORK
                result = agreed(reading.claim, reading.givens, decide)
                if result.code is Code.BUDGET_SPENT and problems and self.glances.lacks_instance(problems[0]):
                    result = replace(result, code=Code.NO_INSTANCE)
                culprit = result.obstacle
            except ShapeError as clash:
                result = Result(Verdict.REFUTED, str(clash), code=Code.ILL_SHAPED)
            except Undecided as stop:
                result = Result(Verdict.UNKNOWN, str(stop), code=stop.code, given=stop.given)
            except ReadError as error:
                result, culprit = Result(Verdict.UNKNOWN, error.problem, code=Code.UNREADABLE), error.node
            is_stopped = result.code is Code.UNREADABLE or (result.code in _BEFORE_ANY_CHECK and not problems)
            if (
                reading
                and result.code in (Code.NO_INSTANCE, Code.UNSUPPORTED)
                and problems
                and (shared := _shared_operator(reading.claim))
            ):
                is_stopped, culprit = True, shared
            if reading is None or not is_stopped or not self._get_around(reading, culprit, result):
                break
            if obstacle is None and reading.fact_at(culprit or reading.claim) is None:
                obstacle = result
        return Attempt(approach, result, reading, problems[0] if problems else None, obstacle)

    def searched(self, attempt: Attempt) -> Attempt:
        """The attempt after a search on many instances, in the reading that it had."""
        assert attempt.reading is not None
        search = partial(self.glances.search, to_confirm=not attempt.approach.context.relations)
        return replace(attempt, result=agreed(attempt.reading.claim, attempt.reading.givens, search))

    def read(self, claim: Syntax, approach: Approach) -> Reading:
        facts = [self._prepared(fact, approach.context) for fact in approach.context.facts if fact not in self.unusable]
        facts += [each for fact in approach.context.facts if fact in self.unusable for each in shape_traits(fact)]
        if law := approach.options.law:
            facts = [fact for fact in facts if not is_confused_with_law(fact, law)]
        claim = self._prepared_claim(claim, approach)
        return Reading(claim, _reached(claim, facts) if approach.is_narrowed else facts, self.around, approach.options)

    def _prepared_claim(self, claim: Syntax, approach: Approach) -> Syntax:
        context = approach.context
        if approach.form is Form.ROUNDED:
            claim = listed(r"\approx", claim.children[:2])
        elif approach.form is not Form.AS_WRITTEN:
            is_loose = approach.form is Form.UP_TO_A_CONSTANT
            sign = r"\propto" if is_loose else "="
            claim = without_constants(claim, self.contexts.obligation, sign, of_exponentials=is_loose)
        claim = self.contexts.rewritten(claim, context.rewrites) if context.rewrites else claim
        claim = with_limits(claim, context.limits)
        return narrowed(claim, self.contexts.dependence.reach) if approach.is_narrowed else claim

    def _prepared(self, fact: Fact, context: Context) -> Fact:
        if fact.kind in (Kind.TRAIT, Kind.DECLARATION):
            return fact
        statement = with_limits(fact.statement, context.limits)
        # `E[U] = m` must not turn `m := E[U]` into a circle.
        rewrites = [
            each
            for each in context.rewrites
            if fact.kind is not Kind.DEFINITION
            or fact.left.names.isdisjoint(each.statement.names - fact.parameters - self.contexts.indexing.letters)
        ]
        if rewrites and statement is fact.statement and fact.relation is statement:
            changed = self.contexts.rewritten(statement, rewrites)
            if fact.kind is Kind.DEFINITION:  # The name that is defined stays.
                body = changed.children[1]
                changed = with_children(statement, lambda part: body if part is fact.right else part)
            statement = changed
        return fact.restated(statement)

    def _get_around(self, reading: Reading, culprit: Syntax | None, stop: Result) -> bool:
        """Leave out the fact, or make opaque the part, at which the elaborator stopped. False if there is no way."""
        culprit = culprit or _unclear_part(reading)
        if culprit is None and stop.code is Code.UNSTATED_DEPENDENCE:
            culprit = next(operators(reading.claim, *DERIVATIVES), None)
        if culprit is None:
            return self._leave_out(_faulty_fact(reading, stop))
        fact = reading.fact_at(culprit)
        is_whole = fact is not None and (fact.kind is Kind.DECLARATION or stop.code is Code.UNREADABLE)
        if not is_whole and reading.hide(culprit):
            return True
        return self._leave_out(fact or _faulty_fact(reading, stop))

    def _leave_out(self, fact: Fact | None) -> bool:
        if fact is None or (fact.original or fact) in self.unusable:
            return False
        self.unusable.add(fact.original or fact)
        if shape_traits(fact):
            # "Orthogonal" may have been said of a tall matrix, which it would now make square.
            self.unusable |= {
                each for each in self.around.facts if each.is_property and set(each.subjects) & set(fact.subjects)
            }
        return True

    def hints(
        self, attempt: Attempt, mistakes: frozenset[Mistake], *, hypotheses: bool, steps: int = SHORT_SEARCH
    ) -> tuple[Hint, ...]:
        """The repairs of the step in the context of a failed attempt, as far as so many counted steps find them."""
        # Many runs find no mistake, and need not load these.
        from symsml.checking.diagnosis import find_slips

        reader = elaboration.read if attempt.is_ill_shaped else _reader_of(attempt)
        if reader is None:
            return ()
        has_densities = attempt.problem is not None and involves_densities(attempt.problem)
        context = [fact.statement for fact in attempt.facts if fact.kind is not Kind.DECLARATION]
        read = partial(self._edited, reader, _TIMES_FOR_DENSITIES if has_densities else 1, attempt)
        with allowance(max(self.repair_steps, _FEWEST_REPAIR_STEPS), "the diagnosis") as budget:
            hints = find_slips(self.claim, read, mistakes, hypotheses=hypotheses, steps=steps, context=context)
        self.repair_steps = budget.left
        return hints

    def _edited(
        self,
        read: Callable[[Syntax, list[Syntax]], Problem],
        effort: int,
        attempt: Attempt,
        claim: Syntax,
        extra: Sequence[Syntax] = (),
    ) -> Problem:
        """An edited claim, with the givens of the attempt. Only where no shapes fitted is all inferred anew."""
        reading = None if attempt.is_ill_shaped else attempt.reading
        if reading is None:
            reading = self.read(claim, attempt.approach)
            prepared: Syntax | None = reading.claim
        else:
            prepared = reading.edited(self._prepared_claim(claim, attempt.approach))
        if prepared is None:
            raise Undecided("the edit brings a symbol or a part that was not read")
        charge(effort * _STEPS_PER_TOKEN * sum(tree.size for tree in (prepared, *reading.givens)))
        return replace(read(prepared, [*reading.givens, *extra]), opaque=frozenset())


def _reader_of(attempt: Attempt) -> Callable[[Syntax, list[Syntax]], Problem] | None:
    """What reads an edited claim as the attempt read the claim itself, with each doubt settled in the same way."""
    from symsml.elaboration.densities.reading import read_densities

    if attempt.reading is None or attempt.problem is None:
        return None
    read = read_densities if involves_densities(attempt.problem) else ordinary.read
    readings = alternatives(attempt.reading.claim, attempt.reading.givens, read)
    readable = [each for each in islice(readings, _MOST_READINGS) if isinstance(each.outcome, Problem)]
    if not readable:
        return None
    script = next((each for each in readable if each.outcome == attempt.problem), readable[0]).taken
    return lambda claim, givens: read(claim, givens, Choices(script))


def _has_clauses(fact: Fact) -> bool:
    try:
        return all(clause.survey for clause in given_clauses(fact.statement))
    except (ReadError, Undecided):
        return False


def _misfits(fact: Fact, claim: Syntax) -> bool:
    """Whether it defines a function that the claim only applies to another number of arguments, as if another."""
    if not fact.parameters or fact.explicit:
        return False
    calls = [bracket for node in claim.walk() for name, bracket in applications(node) if name == fact.subjects[0]]
    calls = [bracket for bracket in calls if not is_whole_of(arguments_of(bracket), fact)]
    parameters = arguments_of(factors(fact.left)[1])
    written = list(map(arguments_of, calls))
    return bool(calls) and all(len(each) != len(parameters) and not set(each) < set(parameters) for each in written)


def _reached(claim: Syntax, facts: list[Fact]) -> list[Fact]:
    """The facts that speak of the claim's symbols, or of those of other such facts."""
    names, found = set(map(letter, claim.names)), set[Fact]()
    about = {
        fact: set(map(letter, fact.letters if fact.kind in _RELATIONS else letters_of(fact.subjects))) for fact in facts
    }
    while fresh := [fact for fact in facts if fact not in found and not names.isdisjoint(about[fact])]:
        found.update(fresh)
        names.update(letter(text) for fact in fresh for text in fact.statement.names)
    return [fact for fact in facts if fact in found]


def _faulty_fact(reading: Reading, stop: Result) -> Fact | None:
    """The first fact with which the elaborator stops as it did, where it names no place. None if the claim does."""
    count = len(reading.stated)
    inferred = reading.givens[count:]
    if not count or all(fact.explicit for fact in reading.stated):
        return None
    for place in range(count + 1):
        try:
            elaboration.read(reading.claim, [*reading.givens[:place], *inferred])
        except (ReadError, ShapeError, Undecided) as error:
            if getattr(error, "problem", str(error)) == stop.reason:
                return reading.stated[place - 1] if place else None
    return None


def _shared_operator(claim: Syntax) -> Syntax | None:
    """An optimum, an integral or a limit that both sides have. It may have no value that can be computed."""
    left, right = (list(operators(side, *OPTIMA, "int", "lim")) for side in claim.children[:2])
    return next((each for each in left if each in right), None)


def _unclear_part(reading: Reading) -> Syntax | None:
    """The smallest part whose dots, ranges or reach can't be settled. That stops reading before any node is reached."""

    def is_unclear(node: Syntax) -> bool:
        try:
            return not claim_clauses(node)[0].survey
        except (ReadError, Undecided):
            return True

    def innermost(node: Syntax) -> Syntax:
        inner = next((child for child in node.children if child.children and is_unclear(child)), None)
        return innermost(inner) if inner else node

    trees = [reading.claim, *reading.givens[: len(reading.stated)]]
    return next((innermost(tree) for tree in trees if is_unclear(tree)), None)
