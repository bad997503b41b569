"""The changes that authors make on purpose, or that stand in for a fact that was not found. None of them is a slip."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from symsml.checking.likeness import same_sides
from symsml.checking.mistakes import Mistake
from symsml.discourse.caveats import Caveat
from symsml.discourse.quantities import is_density
from symsml.discourse.roles import Role
from symsml.names.occurrences import (
    DERIVATIVES,
    STANDARD,
    applications,
    arguments_of,
    free_letters,
    has_moment,
    has_plain_arguments,
    is_symbol,
    is_zero,
    letters_of,
    operators,
    signed_terms,
    symbols_in,
    variables_of,
)
from symsml.names.references import reference
from symsml.names.shorthands.approaches import ORDER_SIGNS
from symsml.names.shorthands.increments import DELTA
from symsml.names.spelling import font, is_bold
from symsml.proofreading.trials.attempts import Attempt
from symsml.proofreading.trials.contexts import restates
from symsml.proofreading.trials.inquiry import Inquiry
from symsml.proofreading.trials.narrowing import narrowed
from symsml.syntax.tree import (
    Bracket,
    Command,
    Numeral,
    Operator,
    Row,
    Script,
    Syntax,
    factors,
    is_name,
    items,
    joined,
    unwrapped,
)
from symsml.syntax.vocabulary import FOLDS, OPTIMA

SIGNS = frozenset({Mistake.WRONG_SIGN, Mistake.EXTRA_MINUS, Mistake.MISSING_MINUS})
COEFFICIENTS = SIGNS | {Mistake.WRONG_CONSTANT, Mistake.MISSING_CONSTANT, Mistake.EXTRA_CONSTANT}
_FACTORS = frozenset({Mistake.MISSING_FACTOR, Mistake.EXTRA_FACTOR, Mistake.MISSING_CONSTANT, Mistake.EXTRA_CONSTANT})
_DELETIONS = frozenset({Mistake.EXTRA_TERM, Mistake.EXTRA_EXPONENT})
_RENAMINGS = frozenset({Mistake.WRONG_SYMBOL, Mistake.WRONG_DECORATION, Mistake.WRONG_INDEX})
_LONGEST_EXPONENT = 4


class Edit(NamedTuple):
    """A repair of the step in `case`, found in `attempt`. It makes `changes`, which give the `repaired` claim."""

    case: Inquiry
    attempt: Attempt
    mistake: Mistake
    changes: tuple[tuple[Syntax, Syntax], ...]
    repaired: Syntax
    is_on_left: bool

    @property
    def claim(self) -> Syntax:
        return self.case.obligation.claim

    @property
    def changed(self) -> list[Syntax]:
        return [old for old, _ in self.changes]

    def is_within(self, part: Syntax) -> bool:
        return any(old is node for old in self.changed for node in part.walk())


def is_licensed(edit: Edit) -> bool:
    return any(licence(edit) for licence in _LICENCES)


def _is_new_version(edit: Edit) -> bool:
    """A quantity takes a new value in a new example, or a formula is given again for a variant of the method."""
    obligation, facts = edit.case.obligation, edit.attempt.facts
    is_new_value = any(fact.is_value and fact.left == obligation.left for fact in facts)
    earlier = [fact.right for fact in facts if fact.is_equation and fact.left == obligation.left]
    is_copy = restates(edit.repaired, facts) or any(same_sides(each, edit.repaired.children[1]) for each in earlier)
    is_scaled = bool(earlier) and edit.mistake in _FACTORS and obligation.right in edit.changed
    is_variant = (is_copy or is_scaled) and obligation.role is not Role.GOAL
    return obligation.role is not Role.LINK and (is_new_value or is_variant)


def _is_the_whole_step(edit: Edit) -> bool:
    """It only makes the sides the same, so the change is what the author set out to say."""
    left, right = edit.repaired.children[:2]
    has_new_symbol = edit.claim.children[0].names != edit.claim.children[1].names
    tokens = [Counter(node for node in side.walk() if not node.children) for side in (left, right)]
    return tokens[0] == tokens[1] and (has_new_symbol or same_sides(left, right) is not None)


def _changes_condition(edit: Edit) -> bool:
    """The model may have that independence."""
    return edit.mistake in (Mistake.EXTRA_CONDITION, Mistake.MISSING_CONDITION)


def _loosens_order(edit: Edit) -> bool:
    """Any edit that loosens an order of growth, or drops one, mends the step."""
    orders = [each for name, each in _applications(edit.claim) if is_name(name, *ORDER_SIGNS)]
    drops_order = edit.mistake in _DELETIONS and any(set(orders) & set(old.walk()) for old in edit.changed)
    return drops_order or any(map(edit.is_within, orders))


def _hides_stranger(edit: Edit) -> bool:
    """It only does away with a symbol that the step is about, or with a sum's members."""
    case, (left, right) = edit.case, edit.attempt.unmatched
    loose = case.obligation.environment.indexing.loose_in
    drops_index = edit.mistake in _RENAMINGS and any(bool(loose(old)) != bool(loose(new)) for old, new in edit.changes)
    drops_index |= edit.mistake in _RENAMINGS and _entries(edit.repaired) > _entries(edit.claim)
    may_cancel = bool(left) and not right and not case.differentiates
    is_hidden = edit.is_on_left and (may_cancel or edit.mistake not in COEFFICIENTS)
    return (drops_index and bool(left | right)) or (is_hidden and bool(case.strangers(edit.attempt)))


def _drops_what_context_gives(edit: Edit) -> bool:
    """It drops a whole part that the text may work out, or leaves a sum without its index."""
    claim, repaired = edit.claim, edit.repaired
    loses_symbols = edit.is_on_left and bool(claim.names - repaired.names - STANDARD)
    is_dropped = edit.mistake in _DELETIONS and (loses_symbols or bool(edit.attempt.approach.context.relations))
    is_long = edit.mistake is Mistake.EXTRA_EXPONENT and claim.size - repaired.size > _LONGEST_EXPONENT
    return is_dropped or is_long or _idle_folds(repaired) > _idle_folds(claim)


def _restores_a_mean(edit: Edit) -> bool:
    """A mean is left out where the words speak of a property, such as independence, that may make it vanish."""
    left, right = ({term for _, term in signed_terms(side)} for side in edit.claim.children[:2])
    is_dropped = edit.mistake is Mistake.MISSING_TERM and any(map(has_moment, left - right))
    return is_dropped and Caveat.PROPERTY in edit.case.obligation.caveats


def _swaps_case(edit: Edit) -> bool:
    """It turns u into U in a step that has both, as one does that puts an exact value in the place of its estimate."""
    return any(are_told_apart(old, new, edit.claim.children[0]) for old, new in edit.changes)


def are_told_apart(old: Syntax, new: Syntax, side: Syntax) -> bool:
    """Whether they are one letter in its two cases, and the side has both."""
    pair = letters_of((old, new)) if is_symbol(old) and is_symbol(new) else frozenset()
    return len(pair) == 2 and len({text.lower() for text in pair}) == 1 and pair <= side.names


def _moves_increment(edit: Edit) -> bool:
    """It takes the Δ of an increment for a factor, which one side lacks."""
    before, after = (sum(is_name(node, DELTA) for node in tree.walk()) for tree in (edit.claim, edit.repaired))
    return before != after and not all(DELTA in side.names for side in edit.claim.children[:2])


def _idles_derivative(edit: Edit) -> bool:
    """It makes a derivative dx/dx, which nobody would write."""
    before, after = (
        any((unwrapped(each.body),) == each.variables for each in operators(tree, "partial"))
        for tree in (edit.claim, edit.repaired)
    )
    return after and not before


def _changes_value_at_infinity(edit: Edit) -> bool:
    """The sides have other symbols, and the edit makes them equal only by what they tend to."""
    left, right = edit.claim.children[:2]
    ends = [node for node in edit.claim.walk() if isinstance(node, Command) and node.name == "at"]
    return left.names != right.names and any(r"\infty" in end.names and edit.is_within(end) for end in ends)


def _fits_a_number(edit: Edit) -> bool:
    """Symbols are said to equal a number, and the edit bends them to fit. The text may give their values."""
    left, right = edit.claim.children[:2]
    is_derivative = isinstance(left, Operator) and left.name in DERIVATIVES
    is_worked_out = isinstance(left, Operator) and not edit.is_on_left and not edit.attempt.approach.context.relations
    is_fitted = bool(free_letters(left)) and not free_letters(right)
    return is_fitted and not (is_derivative or is_worked_out or _is_lost_sign(edit))


def _is_lost_sign(edit: Edit) -> bool:
    """Whether it mends one sign in a step that follows from another, where no symbol has a value."""
    obligation = edit.case.obligation
    is_derived = obligation.role in (Role.LINK, Role.SOLUTION) and not any(f.is_value for f in edit.attempt.facts)
    return edit.mistake in SIGNS and is_derived


def _takes_function_for_factor(edit: Edit) -> bool:
    """It squares, moves or drops a name that stands before its arguments, or makes an argument a factor."""
    if edit.mistake in COEFFICIENTS or edit.mistake in (Mistake.WRONG_DECORATION, Mistake.WRONG_INDEX):
        return False
    calls = edit.case.contexts.dependence.calls

    def is_call(name: Syntax, bracket: Bracket) -> bool:
        is_operator = bracket.opening != "(" and any(font(text) for text in name.names if not is_bold(text))
        return is_operator or calls.is_call(name, bracket)

    def functions(tree: Syntax) -> Counter[Syntax]:
        pairs = _applications(tree)
        return Counter(name for name, each in pairs if has_plain_arguments(each) or is_call(name, each))

    pairs = [pair for pair in _applications(edit.claim) if pair[0] in functions(edit.claim)]
    is_part_of_call = any(old is part for old in edit.changed for pair in pairs for part in pair)
    is_raised = edit.mistake in (Mistake.MISSING_SQUARE, Mistake.MISSING_INVERSE) and edit.is_on_left
    is_parted = edit.mistake in (Mistake.WRONG_ORDER, Mistake.WRONG_SYMBOL, Mistake.EXTRA_FACTOR)
    lost = functions(edit.claim) - functions(edit.repaired)
    is_bared = any(name in edit.repaired.walk() and name in new.walk() for name in lost for _, new in edit.changes)
    loses_call = is_bared or not lost.keys() <= functions(edit.repaired).keys()
    is_moved = edit.mistake is Mistake.WRONG_ORDER and functions(edit.claim) != functions(edit.repaired)
    has_new_factor = edit.mistake is Mistake.MISSING_FACTOR and _is_argument_of_fact(edit)
    return (is_part_of_call and is_raised) or (is_parted and loses_call) or is_moved or has_new_factor


def _is_argument_of_fact(edit: Edit) -> bool:
    """Whether the factor that it adds is new to the step, and a fact has it in brackets, as the t of r(t)."""
    brackets = [each for fact in edit.attempt.facts for _, each in _applications(fact.statement)]
    added = edit.repaired.names - edit.claim.names
    return bool(added) and any(each.names == added for each in brackets)


def _states_property(edit: Edit) -> bool:
    """It changes the arguments of a function, whose symmetry or invariance may be just what the step uses."""
    left, right = edit.claim.children[:2]
    plain = [pair[1] for pair in _applications(edit.claim) if not is_density(*pair)]
    lists = [each for each in plain if joined(each.content, ",")]
    lists += [each.body for each in operators(edit.claim, "Cov") if isinstance(each.body, Bracket)]
    is_exchange = edit.mistake in (Mistake.SWAPPED_ARGUMENTS, Mistake.WRONG_SYMBOL) and not edit.case.differentiates
    is_in_list = is_exchange and any(map(edit.is_within, lists))
    calls = edit.case.contexts.dependence.calls
    given = [each for node in left.walk() for _, each in calls.found_in(node)]
    is_one_function = _is_one_call(left) and _is_one_call(right) and factors(left)[0] == factors(right)[0]
    is_pair = all(isinstance(side, Bracket) and joined(side.content, ",") for side in (left, right))
    is_in_given_call = not edit.case.differentiates and any(map(edit.is_within, given))
    return is_in_list or is_one_function or is_pair or is_in_given_call


def has_shifted_sum(claim: Syntax) -> bool:
    """Whether a sum over a whole set has its index shifted, which in a group changes nothing."""
    return any(
        any(joined(each, "+", "-") for each in items(node.sub))
        for fold in operators(claim, *FOLDS)
        if joined(fold.sub, r"\in")
        for node in fold.body.walk()
        if isinstance(node, Script) and node.sub and letters_of(variables_of(fold)) & node.sub.names
    )


def _undoes_shift(edit: Edit) -> bool:
    return edit.mistake in _RENAMINGS and has_shifted_sum(edit.claim)


def _unweights_inner_product(edit: Edit) -> bool:
    """In `⟨u, v⟩ = u^T A v`, the angle brackets are another inner product."""
    left, right = edit.claim.children[:2]
    is_weighted = isinstance(left, Bracket) and left.opening == r"\langle" and len(factors(right)) == 3
    return is_weighted and edit.mistake is Mistake.EXTRA_FACTOR


def _is_many_edits(edit: Edit) -> bool:
    """An author misnames a symbol throughout, but does not lose the same exponent or factor twice."""
    return len(edit.changes) > 1 and edit.mistake in (Mistake.WRONG_EXPONENT, Mistake.MISSING_CONSTANT)


def _marks_a_row(edit: Edit) -> bool:
    """A superscript may mark the row of a family, which then needs no transpose."""
    is_marked = any(isinstance(old, Script) and is_symbol(old) and old.sup for old in edit.changed)
    return edit.attempt.is_ill_shaped and edit.mistake is Mistake.MISSING_TRANSPOSE and is_marked


def _is_at_any_point(edit: Edit) -> bool:
    """A derivative may be given for any point, though not for two at once. In `… = 0`, a renaming means nothing."""
    left, right = edit.claim.children[:2]
    points = {part for _, bracket in _applications(left) for part in arguments_of(bracket)}
    uses = sum(node in edit.changed for node in right.walk())
    is_at_point = edit.case.differentiates and not points.isdisjoint(edit.changed) and uses < 2
    return edit.mistake in _RENAMINGS and (is_at_point or any(map(is_zero, narrowed(edit.claim).children[:2])))


def _scales_optimum(edit: Edit) -> bool:
    """min is often written for argmin, which no factor changes."""
    are_optima = all(isinstance(side, Operator) and side.name in OPTIMA for side in edit.claim.children[:2])
    return edit.mistake in _FACTORS and are_optima


def _scales_whole_side(edit: Edit) -> bool:
    """A whole side's sign or factor is dropped in a chain that equals 0, and changed in a new definition."""
    obligation, sides = edit.case.obligation, edit.claim.children[:2]
    has_factor = any(isinstance(node, Row) and isinstance(node.factors[0], Numeral) for node in sides[1].walk())
    if edit.mistake in SIGNS and has_factor and edit.case.differentiates and obligation.role is not Role.RESTATEMENT:
        return False  # Whoever keeps a derivative's factor has not divided by its sign.
    is_free = obligation.role is Role.RESTATEMENT or any(map(is_zero, obligation.sides))
    wholes = [*sides, *(terms[0][1] for terms in map(signed_terms, sides) if len(terms) == 1)]
    is_scaling = edit.mistake in (COEFFICIENTS | _FACTORS) - {Mistake.WRONG_SIGN}
    return is_free and is_scaling and any(old in wholes for old in edit.changed)


def _bends_a_bound(edit: Edit) -> bool:
    """A bound may rest on what is known of a function, or be the step to a contradiction. Many edits make it true."""
    obligation, context = edit.case.obligation, edit.attempt.approach.context
    if obligation.is_equation or obligation.sign not in ("<", ">", r"\le", r"\ge", r"\leq", r"\geq"):
        return False
    if edit.mistake is Mistake.WRONG_DIRECTION:
        return bool(context.relations) and obligation.role is not Role.LINK
    is_about_functions = any(is_symbol(name) for name, each in _applications(edit.claim) if each.opening == "[")
    return bool(context.relations) or is_about_functions


def _applications(tree: Syntax) -> list[tuple[Syntax, Bracket]]:
    return [pair for node in tree.walk() for pair in applications(node)]


def _entries(tree: Syntax) -> int:
    """How many symbols have two indices."""
    return sum(len(named.lower) == 2 for each in symbols_in(tree) if (named := reference(each)))


def _idle_folds(tree: Syntax) -> int:
    return sum(letters_of(variables_of(fold)).isdisjoint(fold.body.names) for fold in operators(tree, *FOLDS))


def _is_one_call(side: Syntax) -> bool:
    return len(factors(side)) == 2 and any(joined(bracket.content, ",") for _, bracket in applications(side))


_LICENCES: tuple[Callable[[Edit], bool], ...] = (
    _is_new_version,
    _is_the_whole_step,
    _changes_condition,
    _loosens_order,
    _hides_stranger,
    _drops_what_context_gives,
    _restores_a_mean,
    _swaps_case,
    _moves_increment,
    _idles_derivative,
    _changes_value_at_infinity,
    _fits_a_number,
    _takes_function_for_factor,
    _states_property,
    _undoes_shift,
    _unweights_inner_product,
    _is_many_edits,
    _marks_a_row,
    _is_at_any_point,
    _scales_optimum,
    _scales_whole_side,
    _bends_a_bound,
)
