"""The small edits and the hypotheses that would mend a step, and whether one is more than a coincidence."""

from dataclasses import replace
from functools import cached_property

from symsml.checking import Hint
from symsml.checking.mistakes import Hypothesis, Mistake
from symsml.discourse.cues import Caveat
from symsml.discourse.facts import Kind, Trait
from symsml.discourse.roles import Role
from symsml.names.occurrences import (
    DERIVATIVES,
    STANDARD,
    applications,
    arguments_of,
    free_letters,
    has_operator,
    is_symbol,
    is_zero,
    letters_of,
    operators,
    signed_terms,
    variables_of,
)
from symsml.names.shorthands.approaches import ORDER_SIGNS
from symsml.proofreading.trials.attempts import LONG_SEARCH, SEARCH_FOR_SHAPES, SHORT_SEARCH, Attempt, Form
from symsml.proofreading.trials.contexts import Context, is_about_chance, restates
from symsml.proofreading.trials.inquiry import Inquiry
from symsml.proofreading.trials.narrowing import narrowed
from symsml.syntax.tree import Numeral, Operator, Row, Script, Syntax, factors, is_name, joined
from symsml.syntax.vocabulary import FOLDS, OPTIMA

SIGNS = frozenset({Mistake.WRONG_SIGN, Mistake.EXTRA_MINUS, Mistake.MISSING_MINUS})
_COEFFICIENTS = SIGNS | {Mistake.WRONG_CONSTANT, Mistake.MISSING_CONSTANT, Mistake.EXTRA_CONSTANT}
_FACTORS = frozenset({Mistake.MISSING_FACTOR, Mistake.EXTRA_FACTOR, Mistake.MISSING_CONSTANT, Mistake.EXTRA_CONSTANT})
_DELETIONS = frozenset({Mistake.EXTRA_TERM, Mistake.EXTRA_EXPONENT})
_RENAMINGS = frozenset({Mistake.WRONG_SYMBOL, Mistake.WRONG_DECORATION, Mistake.WRONG_INDEX})
_OF_SHAPES = frozenset(
    {Mistake.MISSING_TRANSPOSE, Mistake.EXTRA_TRANSPOSE, Mistake.WRONG_ORDER, Mistake.MISSING_INVERSE}
)
_ANY_EDIT = frozenset(Mistake) - {Mistake.REMAINDER, Mistake.QUOTIENT, Mistake.SYMMETRIC_DERIVATIVE}
DENIALS = {Hypothesis.INDEPENDENT: Trait.NOT_INDEPENDENT, Hypothesis.SYMMETRIC: Trait.NOT_SYMMETRIC}
# How many tokens of a step a repair must account for, by the repair's cost.
_LEAST_SIZE = {1: 5, 2: 7, 3: 9}
_MOST_STRANGERS, _LEAST_RESTATED, _LONGEST_EXPONENT = 2, 12, 4


class Repairs:
    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry, self.obligation = inquiry, inquiry.obligation

    @cached_property
    def _found(self) -> tuple[Attempt | None, tuple[Hint, ...]]:
        failures = self.inquiry.failures
        richer = [
            each for each in failures[1:] if self.inquiry.strangers(each) <= 1 and each.facts != failures[0].facts
        ]
        ill_shaped = [each for each in self.inquiry.attempts if each.is_ill_shaped]
        stretched = [each for each in self.inquiry.stretched if each.fails]
        in_part = [each for each in self.inquiry.attempts if each.fails_in_part and not self.inquiry.strangers(each)]
        tried = failures[:1] + richer[:1] + richer[1:][-1:] + in_part[:1]
        for place, attempt in enumerate(tried or ill_shaped[:1] + stretched[:1]):
            is_identity = attempt.fails and not place and not self.inquiry.strangers(attempt)
            sought, steps = self._sought(attempt), self._effort(attempt)
            if sought and (hints := self.inquiry.maker.hints(attempt, sought, hypotheses=is_identity, steps=steps)):
                return attempt, self._likeliest(hints)
        return None, ()

    @property
    def attempt(self) -> Attempt | None:
        """The failed attempt in whose context the hints were found."""
        return self._found[0]

    @property
    def hints(self) -> tuple[Hint, ...]:
        return self._found[1]

    def _effort(self, attempt: Attempt) -> int:
        """How many counted steps to search for: most where a slip is likelier than missed context."""
        if attempt.is_ill_shaped:
            return SEARCH_FOR_SHAPES
        is_promising = self.obligation.display and self.obligation.is_equation and not attempt.has_opaque_part
        return LONG_SEARCH if is_promising and self.inquiry.strangers(attempt) <= 1 else SHORT_SEARCH

    def _sought(self, attempt: Attempt) -> frozenset[Mistake]:
        """No small edit explains several symbols that one side lacks. In a loose step, only a sign counts."""
        obligation, strangers = self.obligation, self.inquiry.strangers(attempt)
        if obligation.role is Role.DEFINITION:
            is_restated = obligation.display and attempt.fails and not strangers and not attempt.has_opaque_part
            is_long = obligation.claim.size >= _LEAST_RESTATED
            return frozenset({Mistake.WRONG_SIGN} if is_restated and is_long else ())
        if (
            strangers > _MOST_STRANGERS
            or (attempt.has_unmatched_part and not attempt.repeats_opaque_parts)
            or obligation.is_probe
            or not obligation.role.is_claim
        ):
            return frozenset()
        if obligation.undefined_symbols or attempt.approach.options.stretches_shapes:
            # The shapes are a guess, so only an edit that is a slip under any shapes counts.
            return _COEFFICIENTS if attempt.fails and obligation.is_equation and not strangers else frozenset()
        if attempt.is_ill_shaped:
            return _OF_SHAPES if obligation.display else frozenset()
        has_zero = is_zero(obligation.left) or is_zero(obligation.right)
        if not obligation.is_equation and (strangers or has_zero):
            return frozenset()  # Many an edit makes such a bound true.
        is_worked_out = obligation.display or (
            obligation.left.has_operator and attempt.unmatched[1] <= attempt.unmatched[0]
        )
        is_aside = obligation.role is not Role.LINK and (not is_worked_out or bool(strangers and not attempt.facts))
        # Whatever else differs may be constant.
        is_aside |= attempt.approach.form is Form.EQUAL or (obligation.sign == r"\propto" and obligation.has_densities)
        return (
            SIGNS
            if is_aside or (has_zero and not self.inquiry.differentiates) or Caveat.INEXACT in obligation.caveats
            else _ANY_EDIT
        )

    def _likeliest(self, hints: tuple[Hint, ...]) -> tuple[Hint, ...]:
        """In a chain the newer side is the likelier to be wrong, so the left is mended only if that costs less."""
        costs = [hint.mistake.cost for hint in hints if hint.mistake and not self.is_on_left(hint)]
        worse = [
            hint
            for hint in hints
            if costs and hint.mistake and self.is_on_left(hint) and hint.mistake.cost >= min(costs)
        ]
        return tuple(hint for hint in hints if hint not in worse)

    def is_on_left(self, hint: Hint) -> bool:
        left = {id(node) for node in self.obligation.left.walk()}
        return any(id(old) in left for old, _ in hint.changes)

    @cached_property
    def slips(self) -> tuple[Hint, ...]:
        """The repairs that are too unlikely to be a coincidence."""
        attempt = self.attempt
        return tuple(
            hint
            for hint in self.hints
            if attempt and hint.mistake
            if self._accounted(hint, attempt) >= self._needed(hint, attempt) and not self._is_licence(hint, attempt)
        )

    def _accounted(self, hint: Hint, attempt: Attempt) -> int:
        """How many tokens the proof of the repaired step accounts for. Making the sides the same proves little."""
        claim = self.obligation.claim
        size = narrowed(claim).size
        size += (
            sum(fact.right.size for fact in attempt.facts if fact.kind is not Kind.DECLARATION and fact.is_equation)
            // 2
        )
        if hint.trivial:
            return 0 if self.inquiry.strangers(attempt) else min(size, claim.size // 2)
        is_copy = hint.repaired is not None and restates(hint.repaired, attempt.facts)
        return size // 2 if is_copy and self.obligation.role is not Role.GOAL else size

    def _needed(self, hint: Hint, attempt: Attempt) -> int:
        """The more readily an edit mends a step by chance, the more tokens it must account for."""
        assert hint.mistake is not None
        obligation, cost = self.obligation, hint.mistake.cost
        surcharges = (
            (3, not obligation.is_equation),
            (2, not hint.proved),
            (20, not hint.proved and not attempt.fails),
            (20, not hint.proved and (self.inquiry.strangers(attempt) or attempt.is_ill_shaped)),
            (2, cost > 1 and Caveat.PROPERTY in obligation.caveats),
            (6, any(fact.distant for fact in attempt.facts)),
            (5, obligation.role is Role.RESTATEMENT),
            (8, any(fact.trait is Trait.RESTRICTED for fact in obligation.facts)),
        )
        return _LEAST_SIZE[cost] + sum(tokens for tokens, applies in surcharges if applies)

    def _is_licence(self, hint: Hint, attempt: Attempt) -> bool:
        """Whether authors make this change on purpose."""
        obligation, changed = self.obligation, [old for old, _ in hint.changes]
        left, right = obligation.left, obligation.right
        if obligation.role is not Role.LINK and any(fact.is_value and fact.left == left for fact in attempt.facts):
            return True  # A quantity takes a new value in a new example.
        if hint.mistake in (Mistake.EXTRA_CONDITION, Mistake.MISSING_CONDITION):
            return True  # The model may have that independence.
        hidden = attempt.reading.opaque if attempt.reading else ()
        if any(isinstance(part[0], Operator) and part[0].name in DERIVATIVES for part in hidden) and hint.trivial:
            return True  # An unknown derivative may equal anything.
        orders = [
            each for node in obligation.claim.walk() for name, each in applications(node) if is_name(name, *ORDER_SIGNS)
        ]
        is_in_order = any(old is node for old in changed for each in orders for node in each.walk())
        if is_in_order or (hint.mistake in _DELETIONS and any(set(orders) & set(old.walk()) for old in changed)):
            return True  # Any edit that loosens an order of growth mends the step.
        if self.inquiry.strangers(attempt) and self._hides_stranger(hint, attempt):
            return True
        if hint.repaired and _stands_in_for_context(hint, obligation.claim, hint.repaired, self.is_on_left(hint)):
            return True
        if attempt.is_ill_shaped and any(isinstance(old, Script) and is_symbol(old) and old.sup for old in changed):
            return hint.mistake is Mistake.MISSING_TRANSPOSE  # A superscript may mark the row of a family.
        if _is_one_call(left) and _is_one_call(right) and factors(left)[0] == factors(right)[0]:
            return True  # It states a property of the function.
        if hint.mistake in _RENAMINGS:
            points = {
                part for node in left.walk() for _, bracket in applications(node) for part in arguments_of(bracket)
            }
            # The result may be given for any point, but not for two at once.
            uses = sum(node in changed for node in right.walk())
            is_at_point = self.inquiry.differentiates and not points.isdisjoint(changed) and uses < 2
            return is_at_point or any(map(is_zero, narrowed(obligation.claim).children[:2]))
        if hint.mistake in _FACTORS and all(
            isinstance(side, Operator) and side.name in OPTIMA for side in (left, right)
        ):
            return True  # min is often written for argmin.
        # A whole side's sign or factor is dropped in a chain that equals 0, and changed in a new definition.
        is_free = obligation.role is Role.RESTATEMENT or any(map(is_zero, obligation.sides))
        wholes = [left, right, *(terms[0][1] for terms in map(signed_terms, (left, right)) if len(terms) == 1)]
        is_scaling = hint.mistake in (_COEFFICIENTS | _FACTORS) - {Mistake.WRONG_SIGN}
        has_factor = any(isinstance(node, Row) and isinstance(node.factors[0], Numeral) for node in right.walk())
        is_derivative = self.inquiry.differentiates and obligation.role is not Role.RESTATEMENT
        if hint.mistake in SIGNS and is_derivative and has_factor:
            return False  # Whoever keeps a derivative's factor has not divided by its sign.
        return is_free and is_scaling and any(old in wholes for old in changed)

    def _hides_stranger(self, hint: Hint, attempt: Attempt) -> bool:
        """Whether the edit may only do away with a symbol that the step is about, or with a sum's members."""
        loose = self.obligation.environment.indexing.loose_in
        drops_index = hint.mistake in _RENAMINGS and any(
            bool(loose(old)) != bool(loose(new)) for old, new in hint.changes
        )
        may_cancel = bool(attempt.unmatched[0]) and not attempt.unmatched[1] and not self.inquiry.differentiates
        return drops_index or (self.is_on_left(hint) and (may_cancel or hint.mistake not in _COEFFICIENTS))

    @cached_property
    def condition(self) -> Hint | None:
        """The hypothesis under which the step holds, unless the text denies it or a slip is likelier."""
        facts = self.obligation.facts
        found = next((hint for hint in self.hints if hint.hypothesis), None)
        if found is None or found.hypothesis is None:
            return None
        is_denied = any(fact.trait is DENIALS.get(found.hypothesis, "") for fact in facts)
        if found.hypothesis is Hypothesis.COMMUTING and Caveat.PROPERTY not in self.obligation.caveats:
            # Whoever says that they are matrices would say that they commute.
            is_denied = any(
                fact.trait in (Trait.MATRIX, Trait.SQUARE) or joined(fact.statement, r"\in") for fact in facts
            )
        if found.hypothesis is Hypothesis.INDEPENDENT and Caveat.PROPERTY not in self.obligation.caveats:
            # Whoever works out a covariance would say that it is 0.
            is_denied |= has_operator(self.obligation.sides[0], "Cov") and not is_zero(self.obligation.sides[-1])
        is_far_fetched = found.hypothesis in (Hypothesis.MEAN_ZERO, Hypothesis.SUM_ZERO)
        is_slip = any(slip.kind == "typo" or (is_far_fetched and slip.mistake in _COEFFICIENTS) for slip in self.slips)
        return None if is_denied or is_slip else found

    @cached_property
    def hidden_slip(self) -> tuple[Attempt, Hint] | None:
        """A sign or a coefficient that is wrong, though the step holds because the text makes that term vanish."""
        inquiry, holding = self.inquiry, self.inquiry.holding
        if holding is None or not self.obligation.is_equation or not self.obligation.role.is_claim:
            return None
        facts = [fact for fact in holding.facts if not fact.explicit]
        makes_zero = any((fact.is_equation and is_zero(fact.right)) or is_about_chance(fact) for fact in facts)
        negates = any(fact.is_equation and signed_terms(fact.right)[0][0] == "-" for fact in facts)
        if negates or not (makes_zero or any(fact.kind is Kind.RESULT for fact in facts)):
            return None
        plain = inquiry.attempts[0]
        bare = Context(
            tuple(fact for fact in plain.approach.context.facts if fact.explicit or not is_about_chance(fact))
        )
        if bare != plain.approach.context:
            plain = inquiry.maker.make(replace(plain.approach, context=bare))
        if not plain.fails or any(plain.unmatched):
            return None
        hints = inquiry.maker.hints(plain, _COEFFICIENTS if makes_zero else SIGNS, hypotheses=False)
        likely = [hint for hint in hints if hint.proved and not hint.trivial and not self.is_on_left(hint)]
        return (plain, likely[0]) if likely else None


def _stands_in_for_context(hint: Hint, claim: Syntax, repaired: Syntax, is_on_left: bool) -> bool:
    """Whether the edit only does away with what a fact that was not found would have worked out.

    It drops a whole part with symbols of its own, leaves a sum without its index, or bends symbols to fit a number.
    """
    assert hint.mistake is not None
    is_dropped = is_on_left and hint.mistake in _DELETIONS and bool(claim.names - repaired.names - STANDARD)
    is_dropped |= hint.mistake is Mistake.EXTRA_EXPONENT and claim.size - repaired.size > _LONGEST_EXPONENT
    is_bent = hint.mistake.cost > 2 and not free_letters(claim.children[1]) and not claim.children[0].has_operator
    return is_dropped or (is_bent and bool(free_letters(claim))) or _idle_folds(repaired) > _idle_folds(claim)


def _idle_folds(tree: Syntax) -> int:
    return sum(letters_of(variables_of(fold)).isdisjoint(fold.body.names) for fold in operators(tree, *FOLDS))


def _is_one_call(side: Syntax) -> bool:
    return len(factors(side)) == 2 and any(joined(bracket.content, ",") for _, bracket in applications(side))
