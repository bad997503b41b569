"""Slips that show in the writing alone, so that they are found in steps that can't be decided."""

from symsml.checking import Hint
from symsml.checking.mistakes import Mistake
from symsml.discourse.roles import Role
from symsml.names.occurrences import (
    DERIVATIVES,
    STANDARD,
    bound_in,
    free_letters,
    has_operator,
    head,
    is_symbol,
    is_transpose,
    variables_of,
)
from symsml.proofreading.obligations import Obligation
from symsml.proofreading.slips.licences import are_told_apart
from symsml.proofreading.slips.twins import Change, Twins, one_difference, twins
from symsml.proofreading.trials.inquiry import Inquiry
from symsml.syntax.building import name, numeral, replaced
from symsml.syntax.printing import printed
from symsml.syntax.tree import Infix, Operator, Script, Syntax, Table, factors

_LEAST_COPIED, _LEAST_RESTORED = 8, 5  # tokens
_MISTAKES = {
    Change.SIGN: Mistake.WRONG_SIGN,
    Change.NUMBER: Mistake.WRONG_CONSTANT,
    Change.SYMBOL: Mistake.WRONG_SYMBOL,
    Change.INDEX: Mistake.WRONG_INDEX,
    Change.EXPONENT: Mistake.WRONG_EXPONENT,
    Change.TRANSPOSE: Mistake.MISSING_TRANSPOSE,
    Change.FACTOR: Mistake.MISSING_FACTOR,
    Change.TERM: Mistake.MISSING_TERM,
}


def miscopied_term(obligation: Obligation) -> Hint | None:
    """A long part that the right side copies from the left, except for one sign in a sum or one transpose."""
    if has_operator(obligation.left, *DERIVATIVES, "int"):
        return None  # These change signs and transposes in what they act on.
    for pair in _twins(obligation, _LEAST_COPIED):
        change, old, new = pair.difference
        is_whole = pair.first is obligation.left or pair.second is obligation.right
        exponents = [node.sup for node in pair.first.walk() if isinstance(node, Script) and node.sup]
        is_set_apart = any(old in set(each.walk()) for each in exponents) or any(
            isinstance(n, Table) for n in pair.first.walk()
        )
        is_transposed = any(isinstance(each, Script) and is_transpose(each.sup) for each in (old, new))
        if (
            change is Change.SIGN
            and isinstance(old, Infix)
            and isinstance(new, Infix)
            and not is_set_apart
            and old is not pair.first
            and not is_whole
        ):
            return _hint(obligation, _MISTAKES[change], new, old)
        if change is Change.TRANSPOSE and is_transposed and old is not pair.first and not is_whole:
            return _hint(obligation, _MISTAKES[change], new, old)
    return None


def miscopied_equation(case: Inquiry) -> Hint | None:
    """The sides are the same once earlier equations are put in, except for one token."""
    obligation = case.obligation
    if not (obligation.is_equation and obligation.display and obligation.role.is_claim):
        return None
    left, right, used = case.substitution
    is_copy = used and not any(fact.is_value for fact in used)  # Numbers that are put in are also worked out.
    found = one_difference(left, right) if is_copy and left != right else None
    if found is None or min(left.size, right.size) < _LEAST_COPIED:
        return None
    change, old, new = found
    if len({tuple(each for each in factors(part) if each != numeral(1)) for part in (old, new)}) == 1:
        return None  # A factor 1 is not written out.
    if are_told_apart(old, new, obligation.left):
        return None  # An exact value may be put in the place of its estimate.
    is_instance = change is Change.SIGN and all(fact.parameters and fact.left != obligation.left for fact in used)
    if obligation.role is not Role.LINK and change is not Change.SYMBOL and not is_instance:
        return None  # A formula that is given again with a change is a variant.
    if change in (Change.TERM, Change.INDEX) and (not bound_in(obligation.claim).isdisjoint(old.names | new.names)):
        return None  # A sum may be shifted.
    if is_symbol(old) and is_symbol(new) and bool(old.children) != bool(new.children) and head(old) == head(new):
        return None  # An equation for w also holds for w_t.
    for written, meant in ((new, old), (old, new)):
        own = (node for node in obligation.claim.walk() if (node.span, node.names) == (written.span, written.names))
        own = (node for node in own if type(node) is type(written))
        if (node := next(own, None)) is not None:
            return _hint(obligation, _MISTAKES[change], node, meant)
    return None


def passing_change(obligation: Obligation) -> Hint | None:
    """A part that stands in the two sides before the right one and in the side after it, and there has one change."""
    sides = list(obligation.sides)
    place = sides.index(obligation.right) if obligation.right in sides else 0
    if not 2 <= place < len(sides) - 1:
        return None
    before, after = set(sides[place - 2].walk()), set(sides[place + 1].walk())
    for pair in _twins(obligation, _LEAST_RESTORED):
        change, old, new = pair.difference
        is_rebound = not old.names.isdisjoint(bound_in(obligation.left) - bound_in(obligation.right))
        if pair.first in before and pair.first in after and pair.second not in after and not is_rebound:
            return _hint(obligation, _MISTAKES[change], new, old)
    return None


def _twins(obligation: Obligation, least: int) -> list[Twins]:
    is_link = obligation.role is Role.LINK and obligation.is_equation and obligation.display
    return [pair for pair in twins(obligation.left, obligation.right) if pair.shared >= least] if is_link else []


def unbound_index(obligation: Obligation) -> Hint | None:
    """A sum whose terms lack its index, and have another that nothing binds and that the other side does not have."""
    left, right = obligation.left, obligation.right
    indexing = obligation.environment.indexing
    # In a chain, the left side was the right side of the step before.
    for side, other in [(right, left)] if obligation.role is Role.LINK else [(right, left), (left, right)]:
        for fold, loose in indexing.idle_folds(side):
            if len(meant := loose - (other.names - bound_in(other))) == 1:
                return _hint(obligation, Mistake.WRONG_INDEX, variables_of(fold)[0], name(min(meant)))
    return None


def escaped_variable(obligation: Obligation) -> Hint | None:
    """The variable of a definite integral in its value, where a limit belongs that the value lacks."""
    left, right = obligation.left, obligation.right
    if not (isinstance(left, Operator) and left.name == "int" and left.sub and left.sup and len(left.variables) == 1):
        return None
    (variable,) = left.variables
    limits = [limit for limit in (left.sub, left.sup) if free_letters(limit) - free_letters(right) - STANDARD]
    is_unfinished = has_operator(right, "int", "lim") or any(
        getattr(node, "name", "") == "at" or (isinstance(node, Script) and node.sub and not is_symbol(node))
        for node in right.walk()
    )
    found = [node for node in right.walk() if node == variable]
    is_free = variable.names <= free_letters(right) - free_letters(left)
    is_slip = is_free and len(found) == len(limits) == 1 and not is_unfinished
    return _hint(obligation, Mistake.WRONG_SYMBOL, found[0], limits[0]) if is_slip else None


def _hint(obligation: Obligation, mistake: Mistake, written: Syntax, meant: Syntax) -> Hint:
    repaired = replaced(obligation.claim, {id(written): meant})
    text = f"write {printed(meant)} for {printed(written)}"
    return Hint(text, printed(repaired), (), mistake.kind, mistake, None, ((written, meant),), repaired, proved=False)
