"""The small edits and the hypotheses that would mend a step, and whether one is more than a coincidence."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from symsml.checking import Hint
from symsml.checking.mistakes import Hypothesis, Mistake
from symsml.discourse.caveats import Caveat
from symsml.discourse.facts import Kind, Trait
from symsml.discourse.roles import Role
from symsml.inference.evidence import Use
from symsml.names.occurrences import (
    has_operator,
    is_symbol,
    is_transpose,
    is_zero,
    signed_terms,
)
from symsml.proofreading.slips.licences import COEFFICIENTS, SIGNS, Edit, is_licensed
from symsml.proofreading.trials.attempts import LONG_SEARCH, SEARCH_FOR_SHAPES, SHORT_SEARCH, Attempt, Form
from symsml.proofreading.trials.contexts import Context, is_about_chance, restates
from symsml.proofreading.trials.inquiry import Inquiry
from symsml.proofreading.trials.narrowing import narrowed
from symsml.syntax.tree import Script, Syntax, joined

_OF_SHAPES = frozenset(
    {Mistake.MISSING_TRANSPOSE, Mistake.EXTRA_TRANSPOSE, Mistake.WRONG_ORDER, Mistake.MISSING_INVERSE}
)
_ANY_EDIT = frozenset(Mistake) - {Mistake.REMAINDER, Mistake.QUOTIENT, Mistake.SYMMETRIC_DERIVATIVE}
DENIALS = {Hypothesis.INDEPENDENT: Trait.NOT_INDEPENDENT, Hypothesis.SYMMETRIC: Trait.NOT_SYMMETRIC}
# How many tokens of a step a repair must account for, by the repair's cost.
_LEAST_SIZE = {1: 5, 2: 7, 3: 9}
_MOST_STRANGERS, _LEAST_RESTATED, _NEVER = 2, 12, 10_000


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
            return COEFFICIENTS if attempt.fails and obligation.is_equation and not strangers else frozenset()
        if attempt.is_ill_shaped:
            return _OF_SHAPES if obligation.display else frozenset()
        has_zero = is_zero(obligation.left) or is_zero(obligation.right)
        if not obligation.is_equation and (strangers or has_zero):
            return frozenset()  # Many an edit makes such a bound true.
        is_one_derivative = self.inquiry.differentiates and not signed_terms(obligation.left)[1:]
        is_worked_out = obligation.display or (
            obligation.left.has_operator and attempt.unmatched[1] <= attempt.unmatched[0]
        )
        is_aside = obligation.role is not Role.LINK and (not is_worked_out or bool(strangers and not attempt.facts))
        # Whatever else differs may be constant.
        is_aside |= attempt.approach.form is Form.EQUAL or (obligation.sign == r"\propto" and obligation.has_densities)
        return (
            SIGNS
            if is_aside or (has_zero and not is_one_derivative) or Caveat.INEXACT in obligation.caveats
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
        if attempt is None:
            return ()
        costs = {hint: hint.mistake.cost for hint in self.hints if hint.mistake}
        meant = [hint for hint in costs if self._is_licence(hint, attempt)]
        # If the likeliest edit is one that authors make on purpose, a costlier one works by chance.
        most = min((costs[hint] for hint in meant), default=_NEVER)
        return tuple(
            hint
            for hint, cost in costs.items()
            if hint not in meant and cost <= most and self._accounted(hint, attempt) >= self._needed(hint, attempt)
        )

    def _accounted(self, hint: Hint, attempt: Attempt) -> int:
        """How many tokens the proof of the repaired step accounts for.

        None, if it only makes the sides the same: then the change is the whole step, and the author meant it.
        """
        claim = self.obligation.claim
        size = narrowed(claim).size
        size += (
            sum(fact.right.size for fact in attempt.facts if fact.kind is not Kind.DECLARATION and fact.is_equation)
            // 2
        )
        if hint.trivial:
            return 0
        is_copy = hint.repaired is not None and restates(hint.repaired, attempt.facts)
        return size // 2 if is_copy and self.obligation.role is not Role.GOAL else size

    def _needed(self, hint: Hint, attempt: Attempt) -> int:
        """The more readily an edit mends a step by chance, the more tokens it must account for."""
        assert hint.mistake is not None
        obligation, cost = self.obligation, hint.mistake.cost
        may_be_tested = hint.mistake in COEFFICIENTS or obligation.has_densities
        surcharges = (
            (3, not obligation.is_equation),
            (2, not hint.proved),
            (_NEVER, not hint.proved and not (attempt.fails and may_be_tested)),
            (20, not hint.proved and (self.inquiry.strangers(attempt) or attempt.is_ill_shaped)),
            (2, cost > 1 and Caveat.PROPERTY in obligation.caveats),
            (6, any(fact.distant for fact in attempt.facts)),
            (8, Caveat.CONDITION in obligation.caveats and obligation.role is not Role.LINK),
            (5, obligation.role is Role.RESTATEMENT),
            (8, any(fact.trait is Trait.RESTRICTED for fact in obligation.facts)),
        )
        return _LEAST_SIZE[cost] + sum(tokens for tokens, applies in surcharges if applies)

    def _is_licence(self, hint: Hint, attempt: Attempt) -> bool:
        """Whether authors make this change on purpose."""
        assert hint.mistake is not None
        repaired = hint.repaired or self.obligation.claim
        return is_licensed(Edit(self.inquiry, attempt, hint.mistake, hint.changes, repaired, self.is_on_left(hint)))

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
        if found.hypothesis is Hypothesis.SYMMETRIC:
            is_denied |= self._is_transposed_elsewhere()
        is_far_fetched = found.hypothesis in (Hypothesis.MEAN_ZERO, Hypothesis.SUM_ZERO)
        is_slip = any(slip.kind == "typo" or (is_far_fetched and slip.mistake in COEFFICIENTS) for slip in self.slips)
        return None if is_denied or is_slip else found

    def _is_transposed_elsewhere(self) -> bool:
        """Whether a repair adds a transpose that the section writes elsewhere, as no symmetric matrix needs."""
        obligation = self.obligation
        repaired = [each.repaired for each in self.slips if each.mistake is Mistake.MISSING_TRANSPOSE and each.repaired]
        added = filter(is_symbol, _transposed(repaired) - _transposed([obligation.claim]))
        is_unsaid = Caveat.PROPERTY not in obligation.caveats
        return is_unsaid and any(obligation.environment.shows(matrix, Use.ARRAY) for matrix in added)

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
        hints = inquiry.maker.hints(plain, COEFFICIENTS if makes_zero else SIGNS, hypotheses=False)
        likely = [hint for hint in hints if hint.proved and not hint.trivial and not self.is_on_left(hint)]
        return (plain, likely[0]) if likely else None


def _transposed(trees: Sequence[Syntax]) -> set[Syntax]:
    nodes = (node for tree in trees for node in tree.walk())
    return {node.base for node in nodes if isinstance(node, Script) and is_transpose(node.sup)}
