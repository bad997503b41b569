"""The attempts at one step, and what they show. Each finding is worked out only when a rule asks for it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from symsml.checking import Result, Verdict
from symsml.checking.likeness import same_sides
from symsml.discourse.caveats import Caveat
from symsml.discourse.facts import Fact, Kind, Trait, shape_traits
from symsml.errors import Code
from symsml.inference.randomness import leaves_out_variable, shared_law
from symsml.inference.reading import Options
from symsml.names.occurrences import (
    DERIVATIVES,
    STANDARD,
    applications,
    bound_in,
    free_letters,
    has_moment,
    has_operator,
    has_plain_arguments,
    is_symbol,
    is_zero,
    letters_of,
    operators,
    varied_in,
)
from symsml.proofreading.obligations import Obligation
from symsml.proofreading.trials.attempts import Approach, Attempt, Attempts, Form
from symsml.proofreading.trials.contexts import Context, Contexts
from symsml.proofreading.trials.flaws import begs_total, is_flawed
from symsml.proofreading.trials.narrowing import narrowed
from symsml.proofreading.trials.other_readings import other_readings
from symsml.proofreading.trials.proportions import has_constant, kept_symbols, may_be_logarithms, variable_choices
from symsml.proofreading.trials.rounding import may_be_rounded, rounding
from symsml.proofreading.trials.substitution import Substitution, closest_substitution
from symsml.syntax.printing import printed
from symsml.syntax.tree import Syntax, Unread
from symsml.syntax.vocabulary import FOLDS
from symsml.terms import Distributed

_STRICT = ("<", ">", r"\ne", r"\prec", r"\succ")
_MOST_ATTEMPTS, _MOST_CLASHES = 12, 3
_UNPROVED = (Code.NO_PROOF, Code.BUDGET_SPENT)


class Inquiry:
    """`holding` is the attempt that proves the step, or in which it passes every test."""

    def __init__(self, obligation: Obligation) -> None:
        self.obligation = obligation
        self.contexts = Contexts(obligation)
        self.maker = Attempts(self.contexts)
        self.attempts: list[Attempt] = []
        self.stretched: list[Attempt] = []  # those in which symbols have shapes that their letters do not suggest
        self.forms = list(self._forms())
        self.holding = self._proof() or self._proof_without_givens() or self._substituted() or self._tested()
        if self.holding and (is_flawed(obligation, self.holding) or self._is_undefined_here(self.holding)):
            self.holding = None

    def _forms(self) -> Iterator[tuple[Form, Options]]:
        """The ways to state the step, of which any one shows it."""
        obligation = self.obligation
        law = shared_law(obligation.claim)
        if law and leaves_out_variable(law, obligation.claim, obligation.facts):
            law = None
        is_proportion, is_loose = obligation.sign == r"\propto", has_constant(obligation)
        variables = next(variable_choices(obligation), ()) if is_proportion or is_loose else ()
        options = Options(law, variables)
        if is_proportion and (kept := variables or kept_symbols(obligation)):
            yield Form.AS_WRITTEN, replace(options, varying=kept)
        if obligation.sign == r"\approx" and free_letters(obligation.left) and free_letters(obligation.right):
            yield Form.EQUAL, options
        if not is_proportion:
            yield Form.AS_WRITTEN, Options(law)
            names_law = law is not None and (not is_symbol(law) or obligation.has_densities)
            if names_law or (law is not None and has_operator(obligation.claim, *FOLDS, "int")):
                yield Form.AS_WRITTEN, Options()
        if variables and (is_loose or may_be_logarithms(obligation)):
            yield Form.UP_TO_A_CONSTANT, options
        elif (is_proportion or is_loose) and not variables:
            yield Form.EQUAL, options
        if may_be_rounded(obligation) and Caveat.EXACT not in obligation.caveats:
            yield Form.ROUNDED, options

    def _is_undefined_here(self, attempt: Attempt) -> bool:
        """Whether it holds only where it is defined, and the text's formulas and hypotheses rule that out."""
        counts = {fold.sup for fold in operators(self.obligation.claim, *FOLDS)}
        is_empty = any(fact.is_value and is_zero(fact.right) and fact.left in counts for fact in self.obligation.facts)
        if not attempt.result.conditions and not is_empty:
            return False
        approach = replace(attempt.approach, context=self.contexts.informed(attempt.approach.context))
        kinds = (Kind.DEFINITION, Kind.HYPOTHESIS)
        unused = [each for each in approach.context.facts if each.kind in kinds and each not in attempt.facts]
        if not unused or attempt.reading is None:
            return False
        informed = self.maker.make(approach)
        diverges = informed.result.code is Code.UNSUPPORTED and r"\infty" in self.obligation.claim.names
        if is_ruled_out := informed.result.is_undefined or diverges or (informed.fails and is_empty):
            self.attempts = [informed]
        return is_ruled_out

    def _proof(self) -> Attempt | None:
        tried: set[Context] = set()
        for context in self.contexts:
            if self.maker.usable(context) in tried or self._is_hopeless(context):
                continue
            for form, options in self.forms:
                if self.maker.is_spent:
                    return None
                for attempt in self._variants(Approach(context, options, form)):
                    if attempt.is_proved:
                        return attempt
            tried.add(self.maker.usable(context))
        return None

    def _is_hopeless(self, context: Context) -> bool:
        """Whether the attempts so far show that this context would cost time and settle nothing."""
        if len(self.attempts) >= _MOST_ATTEMPTS and not context.assumptions:
            return True
        clashes = [each.is_ill_shaped for each in (*self.attempts, *self.stretched)]
        if len(self.attempts) >= _MOST_CLASHES and all(clashes):
            return True
        # A relation says nothing of an opaque part. One that gives the part a value is put in as a rewrite.
        with_relations = [each for each in self.attempts if each.approach.context.relations]
        return bool(context.relations and with_relations) and all(each.has_opaque_part for each in self.attempts)

    def _proof_without_givens(self) -> Attempt | None:
        """A proof that does without the relations of `given` comments, so that a true given never costs one.

        A given about a mean stays, since it shows what is random. So does an equation in the variable of a derivative,
        since it shows what moves.
        """
        obligation = self.obligation
        stated = [fact for fact in obligation.facts if fact.explicit and fact.kind is Kind.HYPOTHESIS]
        varied = letters_of(varied_in(obligation.claim))
        plain = {fact for fact in stated if not any(any(applications(node)) for node in fact.statement.walk())}
        ties = {fact for fact in plain if fact.is_equation and fact.letters & varied and fact.letters - varied}
        idle = {fact for fact in stated if not has_moment(fact.statement) and fact not in ties}
        if not idle or not obligation.role.is_claim or self.contexts.repeated:
            return None
        facts = tuple(fact for fact in obligation.facts if fact not in idle)
        found = Inquiry(replace(obligation, facts=facts, is_probe=True)).holding
        # The givens may rule out the values at which the step is defined.
        has_no_instance = bool(idle & plain) and self.attempts[0].result.code is Code.NO_INSTANCE
        may_be_undefined = has_no_instance and bool(found and found.result.conditions)
        return found if found and found.is_proved and not may_be_undefined else None

    def _variants(self, approach: Approach) -> Iterator[Attempt]:
        """The attempt itself. If that settles nothing, the same with less to read."""
        attempt, context = self.maker.make(approach), approach.context
        if attempt.is_proved and begs_total(self.obligation, attempt):
            reason = "the text gives this density a formula, whose total must be worked out"
            attempt = Attempt(approach, Result(Verdict.UNKNOWN, reason, code=Code.NO_PROOF))
        if attempt.is_ill_shaped and self.maker.keep_to_section():
            attempt = self.maker.make(approach)
        fits_alone = bool(self.attempts) and not self.attempts[0].is_ill_shaped
        if attempt.is_ill_shaped and fits_alone and self.maker.drop_distant(context):
            attempt = self.maker.make(approach)
        self.attempts.append(attempt)
        yield attempt
        is_declared = any(
            fact.explicit or (fact in self.maker.unusable and shape_traits(fact)) for fact in context.facts
        )
        if attempt.is_ill_shaped and not is_declared:
            approach = replace(approach, options=replace(approach.options, stretches_shapes=True))
            attempt = self.maker.make(approach)
            self.stretched.append(attempt)
            yield attempt
        if attempt.fails and not attempt.has_opaque_part:
            return
        if approach.form is Form.AS_WRITTEN and self._can_narrow(context):
            usual = replace(approach.options, stretches_shapes=False)
            self.attempts.append(self.maker.make(replace(approach, options=usual, is_narrowed=True)))
            yield self.attempts[-1]
        # A fact that the engine can't use must not cost a proof that does without it.
        fewer = tuple(fact for fact in context.facts if not self._may_be_idle(fact))
        if not attempt.fails and fewer != context.facts and not context.relations:
            lighter = self.maker.make(replace(approach, context=replace(context, facts=fewer)))
            if not lighter.result.conditions:  # A condition may be just what the hypothesis rules out.
                yield lighter

    def _may_be_idle(self, fact: Fact) -> bool:
        """Whether it is a hypothesis other than a range, or defines a function that both sides have, or neither."""
        if fact.kind is Kind.DEFINITION and fact.parameters:
            claim = self.obligation.claim
            if has_operator(claim, "lim", *DERIVATIVES) or any(text.endswith("'") for text in claim.names):
                return False  # Without its formula, the function would be taken to be smooth.
            sides = (self.obligation.left, self.obligation.right)
            return len({fact.subjects[0] in side.walk() for side in sides}) == 1
        return fact.kind is Kind.HYPOTHESIS and not fact.is_range(self.obligation.environment.indexing)

    def _can_narrow(self, context: Context) -> bool:
        """Whether the part in which the sides differ may be checked alone.

        What holds at one point only must not be used under a derivative, an integral or an optimum.
        """
        claim = self.obligation.claim
        moving = letters_of(varied_in(claim)) | (bound_in(claim) - self.obligation.environment.indexing.letters)
        pinned = [fact.letters for fact in context.facts if fact.kind in (Kind.HYPOTHESIS, Kind.RESULT)]
        pinned += [letters_of(fact.subjects) for fact in context.facts if fact.kind is Kind.DEFINITION]
        # What is tied to the index of a sum must not be taken out of it.
        indices = self.obligation.environment.indexing.letters
        ties = [
            f.letters & indices
            for f in self.obligation.facts
            if f.trait is Trait.RANGED or (f.kind is Kind.HYPOTHESIS and f.is_equation)
        ]
        is_tied = any(letters & bound_in(claim) and letters - bound_in(claim) for letters in ties)
        return narrowed(claim) is not claim and all(map(moving.isdisjoint, pinned)) and not is_tied

    @cached_property
    def substitution(self) -> Substitution:
        obligation, contexts = self.obligation, self.contexts
        return closest_substitution(obligation.left, obligation.right, contexts.equations, contexts.dependence)

    def _substituted(self) -> Attempt | None:
        """The proof of a step that only puts in what the text has given, in notation that may not be understood."""
        obligation, first = self.obligation, self.attempts[0]
        is_declared_clash = first.is_ill_shaped and any(fact.explicit for fact in first.facts)
        if not obligation.role.is_claim or obligation.sign in _STRICT or is_declared_clash:
            return None
        left, right, used = self.substitution
        result = same_sides(left, right) if r"\dots" not in obligation.claim.names or used else None
        return Attempt(Approach(Context((), used), Options()), result) if result else None

    def _tested(self) -> Attempt | None:
        """Of the attempts that have no proof and don't fail at a glance, the first and last get a longer search."""
        if not self.obligation.role.is_claim or not self.obligation.display:
            return None
        if any(_redefines(fact, self.obligation.claim) for fact in self.obligation.facts):
            return None
        places = [place for place, each in enumerate(self.attempts) if each.result.code in _UNPROVED and each.problem]
        for place in dict.fromkeys(places[:1] + places[-1:]):
            searched = self.attempts[place] = self.maker.searched(self.attempts[place])
            if searched.result.verdict is Verdict.TESTED and not searched.approach.context.relations:
                return searched
            # Later attempts may have found the fact or the part that stood in the way of a proof.
            if not searched.fails and (again := self.maker.make(searched.approach)).is_proved:
                return again
        return None

    @cached_property
    def failures(self) -> list[Attempt]:
        """Those with a counterexample, the likeliest to show the slip first: their sides have the same symbols."""
        loosest = [form for form, _ in self.forms if form is not Form.ROUNDED][-1]
        found = [
            each for each in self.attempts if each.fails and each.approach.form is loosest and not each.only_proves
        ]
        return sorted(found, key=lambda each: (self.strangers(each), len(each.approach.context.relations)))

    @property
    def failure(self) -> Attempt | None:
        return self.failures[0] if self.failures else None

    def fails_alone(self, formula: Syntax) -> bool:
        """Whether another equation of the document has a counterexample, with nothing taken from the text."""
        left, right = formula.children[:2]
        alone = replace(self.obligation, left=left, sign="=", right=right, facts=(), sides=(left, right))
        attempt = Attempts(Contexts(alone)).make(Approach(Context(()), Options()))
        return (attempt.fails or attempt.result.some_reading_holds) and not attempt.has_opaque_part

    def strangers(self, attempt: Attempt) -> int:
        """How many symbols stand on one side alone, and in no relation or law in use. A derivative may lose some."""
        left, right = attempt.unmatched
        hypotheses = attempt.problem.hypotheses if attempt.problem else ()
        if not attempt.approach.context.relations:
            hypotheses = tuple(each for each in hypotheses if Distributed in each.kinds)
        return len((right if self.differentiates else left | right).difference(*[each.free for each in hypotheses]))

    @cached_property
    def differentiates(self) -> bool:
        left = self.obligation.left
        return has_operator(left, *DERIVATIVES) or any(text.endswith("'") for text in left.names)

    @cached_property
    def undecided(self) -> Attempt | None:
        """An attempt that has neither a proof nor a failure, so that the step may yet hold."""
        return next(
            (each for each in self.attempts if each.result.code in (*_UNPROVED, Code.TESTED) and each.problem), None
        )

    @cached_property
    def obstacle(self) -> Result:
        """Why the step was not decided."""
        first = self.undecided or self.attempts[0]
        if first.fails and first.obstacle is None and first.only_proves:
            return replace(first.result, reason="it fails in a reading that is only a guess")
        return first.result if first.obstacle is None or self.undecided else first.obstacle

    @cached_property
    def is_closed(self) -> bool:
        """Whether it fails with no free symbol in it, so that no context can help."""
        failure = self.failure
        if failure is None or failure.problem is None or failure.result.counterexample is None:
            return False
        return not (failure.problem.claim.free or any(failure.unmatched) or failure.result.counterexample.values)

    @cached_property
    def convention(self) -> str:
        """The condition under which a step that fails would hold."""
        failure = self.failure or next((each for each in self.attempts if each.is_ill_shaped), None)
        if failure is None:
            return ""
        found, approach = failure.result.counterexample, failure.approach
        if found and not found.values and (rounded := rounding(self.obligation, found)):
            return rounded
        forms = [approach.form, *(form for form, _ in self.forms if form is Form.ROUNDED)]
        for other in other_readings(self.obligation):
            stated = tuple(Fact(Kind.DEFINITION, tree, tree.children[:1]) for tree in other.given)
            context = replace(approach.context, facts=(*approach.context.facts, *stated))
            approaches = [replace(approach, context=context, form=form) for form in forms]
            if any(self.maker.make(each, claim=other.claim).is_proved for each in approaches):
                return other.condition
        for variables in list(variable_choices(self.obligation))[1:] if approach.options.varying else ():
            if self.maker.make(replace(approach, options=replace(approach.options, varying=variables))).is_proved:
                return "the sides are functions of " + ", ".join(map(printed, variables))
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
    def difference(self) -> str:
        """The part of the step that is left when what its sides share is taken away, if it can be a given."""
        part = narrowed(self.obligation.claim, self.contexts.dependence.reach)
        is_readable = not any(isinstance(node, Unread) for node in part.walk())
        loose = part.names - bound_in(part) - self.obligation.environment.indexing.letters
        is_exact = self.obligation.sign not in (r"\approx", r"\propto")
        return printed(part) if is_readable and is_exact and bound_in(self.obligation.claim).isdisjoint(loose) else ""


def _redefines(fact: Fact, claim: Syntax) -> bool:
    """Whether the text gives a formula of its own to a standard function of the claim, such as Γ."""
    calls = applications(fact.left) if fact.kind is Kind.HYPOTHESIS and fact.is_equation else ()
    return any(function.names <= STANDARD & claim.names and has_plain_arguments(bracket) for function, bracket in calls)
