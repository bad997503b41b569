"""Ways in which a reading can be proved and yet say less than the step does."""

from itertools import pairwise

from symsml.discourse.facts import shape_traits
from symsml.discourse.quantities import has_density
from symsml.discourse.statements import draws_in, orders_in
from symsml.names.occurrences import (
    DERIVATIVES,
    has_operator,
    is_one_letter,
    letters_of,
)
from symsml.proofreading.obligations import Obligation
from symsml.proofreading.trials.attempts import Attempt
from symsml.syntax.building import numeral
from symsml.syntax.tree import Syntax, Table, factors, items


def is_flawed(obligation: Obligation, attempt: Attempt) -> bool:
    """Whether the attempt that holds says less than the step does."""
    return any(flaw(obligation, attempt) for flaw in (_cancels_remainders, _supposes_smoothness, _swaps_arrays))


def _cancels_remainders(obligation: Obligation, attempt: Attempt) -> bool:
    """Whether it takes two remainders or draws that are written alike, as in `O(h) - O(h)`, for one quantity."""
    if len(draws_in(obligation.left)) != len(draws_in(obligation.right)):
        return True
    left, right = orders_in(obligation.left), orders_in(obligation.right)
    vanish = any(left.count(order) > 1 and order not in right for order in left)
    is_exact = obligation.sign == "=" and not has_operator(obligation.left, "lim")
    return is_exact and vanish and (attempt.has_opaque_part or not right)


def _swaps_arrays(obligation: Obligation, attempt: Attempt) -> bool:
    """Whether it takes for a number an opaque table, or a named function of an array, whose place matters."""
    reading = attempt.reading
    if reading is None:
        return False
    arrays = letters_of(tuple(each.subjects[0] for fact in obligation.facts for each in shape_traits(fact)))
    for part in reading.opaque:
        is_layer = bool(part[1:]) and not is_one_letter(min(part[0].names, default="f")) and part[1].names & arrays
        if is_layer or isinstance(part[0], Table):
            before = [_neighbours(side, part[0], arrays) for side in (obligation.left, obligation.right)]
            if (
                before[0] != before[1]
                and any(before)
                and all(part[0] in each.walk() for each in obligation.claim.children[:2])
            ):
                return True
    return False


def _supposes_smoothness(obligation: Obligation, attempt: Attempt) -> bool:
    """Whether a limit, or the integral of a derivative, is worked out without the function's own formula."""
    claim = obligation.claim
    has_slope = has_operator(claim, *DERIVATIVES) or any(text.endswith("'") for text in claim.names)
    if attempt.reading is None or not (has_operator(claim, "lim") or (has_slope and has_operator(claim, "int"))):
        return False
    unused = [fact for fact in obligation.facts if fact.parameters and fact not in attempt.facts]
    used = letters_of(tuple(fact.subjects[0] for fact in attempt.facts if fact.parameters))
    return any(not fact.distant and letters_of(fact.subjects) <= claim.names - used for fact in unused)


def begs_total(obligation: Obligation, attempt: Attempt) -> bool:
    """Whether it shows a total of 1 from the letter p alone, though the text gives p a formula that may miss 1."""
    claim = obligation.claim
    if numeral(1) not in claim.children or all(each.rule != "density" for each in attempt.result.assumptions):
        return False
    formulas = [fact for fact in obligation.facts if fact.is_equation and not has_density(fact.right)]
    return any(has_density(fact.left) and fact.left in set(claim.walk()) for fact in formulas)


def _neighbours(side: Syntax, part: Syntax, arrays: frozenset[str]) -> set[Syntax]:
    """The arrays and tables that stand just before the part in a product."""
    found = set()
    for node in side.walk():
        parts = [each for child in items(node, r"\cdot") for each in factors(child)]
        found |= {a for a, b in pairwise(parts) if b == part and (isinstance(a, Table) or a.names & arrays)}
    return found
