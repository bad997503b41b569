"""Whether a step that fails can only have been meant to hold as it stands, whatever else the document says."""

from itertools import pairwise

from symsml.discourse.caveats import Caveat
from symsml.discourse.facts import Kind
from symsml.discourse.roles import Role
from symsml.inference.usual_meanings import usual_definitions
from symsml.names.occurrences import (
    DERIVATIVES,
    bound_in,
    free_letters,
    has_moment,
    has_operator,
    head,
    is_symbol,
    is_zero,
    letters_of,
    operators,
    symbols_in,
    varied_in,
)
from symsml.names.references import without_power
from symsml.names.spelling import accents, unaccented
from symsml.proofreading.obligations import Obligation
from symsml.proofreading.slips.licences import SIGNS, has_shifted_sum
from symsml.proofreading.slips.repairs import DENIALS
from symsml.proofreading.trials.attempts import Form
from symsml.proofreading.trials.inquiry import Inquiry
from symsml.syntax.tree import Bracket, Numeral, Operator, Script, Syntax, factors, is_name, joined, names_in
from symsml.syntax.vocabulary import FOLDS, OPTIMA

_SLACK = (Caveat.INEXACT, Caveat.CONDITION, Caveat.HELD_FIXED, Caveat.SHAPES)
_LONG = 16  # A step of so many tokens is more than a property that is put into symbols.


def has_same_symbols(case: Inquiry) -> bool:
    """Whether it fails though its sides have the same symbols and nothing in it is hidden."""
    failure, obligation = case.failure, case.obligation
    if failure is None or failure.has_opaque_part or case.strangers(failure) or case.undecided:
        return False
    if obligation.undefined_symbols:
        return False
    context, found = failure.approach.context, failure.result.counterexample
    if context.relations or any(fact.is_value for fact in context.rewrites) or not free_letters(obligation.claim):
        return False
    has_function = found is not None and any(isinstance(value, str) for value in found.values.values())
    has_function |= obligation.has_densities
    left, right = (_labels(side, obligation) for side in (obligation.left, obligation.right))
    return left == right and not _may_be_complex(obligation.claim) and (not has_function or _has_same_calls(case))


def _labels(side: Syntax, obligation: Obligation) -> set[Syntax]:
    """The formulas in subscripts, as in σ_{aX+b}. Each tells which quantity is meant."""
    subscripts = [node.sub for node in side.walk() if isinstance(node, Script) and node.sub and head(node)]
    return {each for each in subscripts if len(each.names - obligation.environment.indexing.letters) > 1}


def _has_same_calls(case: Inquiry) -> bool:
    """Whether the sides use the same values of each unspecified function, in a way that needs no sign of them."""
    obligation, calls = case.obligation, case.contexts.dependence.calls
    sides = (obligation.left, obligation.right)
    left, right = ({pair for node in side.walk() for pair in calls.found_in(node)} for side in sides)
    needs_signs = any(isinstance(node, Bracket) and node.opening == "|" for node in obligation.claim.walk())
    return bool(left) and left == right and not case.differentiates and not needs_signs


def _may_be_complex(claim: Syntax) -> bool:
    """Whether i or j is a factor though nothing binds it or is numbered by it."""
    subscripts = [node.sub.names for node in claim.walk() if isinstance(node, Script) and node.sub is not None]
    return bool((free_letters(claim) & {"i", "j"}).difference(*subscripts))


def is_rewriting(case: Inquiry) -> bool:
    """Whether the step can only be meant as two ways to write one thing: nothing in the text might excuse it."""
    obligation, failure = case.obligation, case.failure
    if failure is None or not has_same_symbols(case) or any(map(is_zero, obligation.sides)):
        return False
    sides, claim = (obligation.left, obligation.right), obligation.claim
    is_plain_algebra = claim.size >= _LONG and obligation.role is Role.LINK and _is_about_numbers(case)
    is_denied = any(fact.trait in DENIALS.values() for fact in obligation.facts)
    equations = [fact for fact in obligation.facts if fact.kind in (Kind.HYPOTHESIS, Kind.RESULT) and fact.is_equation]
    excuses = (
        all(isinstance(side, Operator) and side.name in OPTIMA for side in sides),
        not obligation.caveats.isdisjoint(_SLACK),
        failure.approach.form is Form.EQUAL,
        any(not fact.letters.isdisjoint(claim.names) and not fact.distant for fact in case.maker.unusable),
        any(usual_definitions([claim], failure.facts)),
        case.differentiates and not free_letters(obligation.right),  # It may be taken at a point.
        _lacks_variable(case),
        Caveat.PROPERTY in obligation.caveats and not (is_denied or is_plain_algebra),
        any(fact not in failure.facts and not (fact.recent or fact.distant) for fact in equations),
        _has_lone_member(obligation),
        has_shifted_sum(claim),
        obligation.role is not Role.LINK and any(fact.distant for fact in failure.facts),
    )
    return not any(excuses)


def _lacks_variable(case: Inquiry) -> bool:
    """Whether nothing under a derivative is known to move with its variable, so that the words must say what does."""
    obligation = case.obligation
    moving = case.contexts.dependence.reach(names_in(each.body for each in operators(obligation.claim, *DERIVATIVES)))
    return not letters_of(varied_in(obligation.claim)) <= moving.union(*[fact.parameters for fact in obligation.facts])


def _has_lone_member(obligation: Obligation) -> bool:
    """Whether one side alone has a count, an accent or a numbered member, of which the text may give the value."""
    indices = obligation.environment.indexing

    def marks(side: Syntax) -> set[Syntax | str]:
        members = {without_power(each) for each in symbols_in(side) if isinstance(each, Script) and each.sub}
        fixed = {each for each in members if not indices.loose_in(each) and not each.names & bound_in(side)}
        return {*fixed, *(text for text in free_letters(side) if accents(text) or text in "nN")}

    left, right = marks(obligation.left), marks(obligation.right)
    means = [each for each in symbols_in(obligation.claim) if is_name(head(each), r"\mu")]
    has_members = any(isinstance(each, Script) and each.sub for each in means)
    is_moment = has_members and has_moment(obligation.claim)
    return is_moment or (left != right and not obligation.left.has_operator)


def _is_about_numbers(case: Inquiry) -> bool:
    """Whether it has no array, mean or sum, of which a property such as independence could be said."""
    claim, problem = case.obligation.claim, case.failure.problem if case.failure else None
    has_arrays = problem is None or not all(node.shape.is_scalar for node in problem.claim.walk())
    return not (has_arrays or has_moment(claim) or has_operator(claim, *FOLDS))


def is_calculation(case: Inquiry) -> bool:
    """Whether it is wrong arithmetic. A pair of shapes is none, nor is the `0 = 1` that ends an argument."""
    obligation = case.obligation
    is_bare = all(isinstance(side, Numeral) for side in (obligation.left, obligation.right))
    is_absurdity = is_bare and (Caveat.UNREAD_WORDS in obligation.caveats or any(map(free_letters, obligation.sides)))
    pairs = [pair for node in obligation.claim.walk() for pair in pairwise(factors(node))]
    is_scientific = any(isinstance(first, Numeral) and is_name(second, "e") for first, second in pairs)
    has_slack = not obligation.caveats.isdisjoint((Caveat.INEXACT, Caveat.SHAPES))
    is_variable = is_name(obligation.left, "e", r"\pi") and obligation.sign != "="  # an error or a probability
    digits = {node.text for node in obligation.claim.walk() if isinstance(node, Numeral)}
    may_be_bits = digits <= {"0", "1"} and joined(obligation.left, "+") and Caveat.UNREAD_WORDS in obligation.caveats
    has_no_range = any(each.sub and is_symbol(each.sub) for each in operators(obligation.claim, *OPTIMA))
    if has_no_range and Caveat.UNREAD_WORDS in obligation.caveats:
        return False  # The words may say over what the optimum is taken.
    return case.is_closed and not (may_be_bits or is_absurdity or is_scientific or has_slack or is_variable)


def has_rival_meaning(claim: Syntax) -> bool:
    """Authors differ on sign(0), and × between letters may be a cross product."""
    is_cross = any(joined(node, r"\times") and len(free_letters(node)) > 1 for node in claim.walk())
    return is_cross or has_operator(claim, "sign", "sgn")


def is_wrong_solution(case: Inquiry) -> bool:
    """Whether it isolates a symbol, has just the symbols of the equation that is being solved, and does not follow."""
    obligation = case.obligation
    solved = [fact for fact in obligation.facts if fact.recent and fact.particular and fact.is_equation]
    if obligation.role is not Role.SOLUTION or not solved or case.undecided or Caveat.INEXACT in obligation.caveats:
        return False
    equation = solved[-1]
    is_tried = any(equation in each.facts and not each.is_guessed for each in case.failures)
    letters, known = (
        {unaccented(text) for text in each} for each in (free_letters(obligation.claim), equation.letters)
    )
    others = free_letters(obligation.right)
    is_isolated = is_symbol(obligation.left) and bool(others) and others.isdisjoint(free_letters(obligation.left))
    return is_tried and is_isolated and letters == known and not has_operator(equation.statement, *DERIVATIVES, *FOLDS)


def is_doubtful(case: Inquiry) -> bool:
    """Whether nothing should be proved from it, since it was meant to hold by itself and does not."""
    obligation = case.obligation
    if obligation.role.is_claim:
        return has_same_symbols(case) or case.is_closed
    if obligation.role is not Role.HYPOTHESIS or not obligation.is_equation or not has_same_symbols(case):
        return False
    assert case.failure is not None
    return any(hint.proved and not hint.trivial for hint in case.maker.hints(case.failure, SIGNS, hypotheses=False))
