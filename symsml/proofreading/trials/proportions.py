"""Steps that hold up to a factor or a constant, and the variables on which that must not depend."""

from collections.abc import Iterator

from symsml.discourse.caveats import Caveat
from symsml.discourse.facts import Fact, Trait, clauses_of
from symsml.names.occurrences import (
    applications,
    free_letters,
    has_operator,
    is_symbol,
    letters_of,
    operators,
    signed_terms,
    symbols_in,
    variables_of,
)
from symsml.names.references import bare, without_power
from symsml.proofreading.obligations import Obligation
from symsml.syntax.building import applied, listed, signed_sum
from symsml.syntax.tree import Operator, Syntax, factors, is_name, items
from symsml.syntax.vocabulary import FOLDS, MOMENTS, UNNAMED_CONSTANTS

_LETTERS = ("C", "c", "K", "k")


def is_constant(term: Syntax, obligation: Obligation) -> bool:
    """Whether a whole term is an unnamed constant, or a letter such as C that stands nowhere else."""
    if is_name(term, *UNNAMED_CONSTANTS):
        return True
    if not (is_symbol(term) and bare(term) and letters_of((term,)) <= set(_LETTERS)):
        return False
    sums = [signed_terms(side) for side in (obligation.left, obligation.right)]
    others = [other for terms in sums for _, other in terms if other != term]
    is_last = any(terms[1:] and terms[-1] == ("+", term) for terms in sums)
    is_on_both = all(terms[1:] and letters_of((terms[-1][1],)) == {"C"} for terms in sums)
    is_indefinite = any(each.sup is None for side in obligation.sides for each in operators(side, "int"))
    is_elsewhere = any(term in set(other.walk()) for other in others) or any(
        term in fact.subjects for fact in obligation.facts if fact.trait is None
    )
    return not is_elsewhere and is_last and (is_on_both or is_indefinite or _is_logarithm(obligation.sides[0]))


def has_constant(obligation: Obligation) -> bool:
    terms = (term for side in (obligation.left, obligation.right) for _, term in signed_terms(side))
    return obligation.is_equation and any(is_constant(term, obligation) for term in terms)


def without_constants(claim: Syntax, obligation: Obligation, sign: str, *, of_exponentials: bool) -> Syntax:
    """The claim without its constants. Two logarithms differ by a constant if their exponentials are proportional."""
    sides = [
        signed_sum(pair for pair in signed_terms(side) if not is_constant(pair[1], obligation))
        for side in claim.children[:2]
    ]
    return listed(sign, [applied("exp", side) for side in sides] if of_exponentials else sides)


def may_be_logarithms(obligation: Obligation) -> bool:
    """Whether ∝ may be loosely written for equality up to a constant."""
    return _is_logarithm(obligation.sides[0]) or all(map(_is_logarithm, (obligation.left, obligation.right)))


def _is_logarithm(side: Syntax) -> bool:
    firsts = (factors(term)[0] for _, term in signed_terms(side))
    return any(isinstance(first, Operator) and first.name == "log" for first in firsts)


def variable_choices(obligation: Obligation) -> Iterator[tuple[Syntax, ...]]:
    """The variables, then others that the author may have meant. There are none if nothing names them."""
    first, used = obligation.sides[0], obligation.claim.names
    brackets = [bracket for node in first.walk() for _, bracket in applications(node)]
    groups = []
    if len(brackets) == 1 and not has_operator(first, *MOMENTS, *FOLDS, "int"):
        groups = [_symbols(group, used) for group in items(brackets[0].content, r"\mid", ";")]
    said = tuple(
        fact.subjects[0] for fact in obligation.facts if fact.trait is Trait.VARYING and fact.subjects[0].names <= used
    )
    said += tuple(each for fact in obligation.facts if fact.explicit for each in _stated_variables(fact))
    integrated = tuple(
        each
        for side in obligation.sides
        for found in operators(side, "int")
        if found.sup is None
        for each in variables_of(found)
    )
    is_of_data = (
        len(groups) > 1
        and Caveat.LIKELIHOOD in obligation.caveats
        and not any(text.startswith("\\") and "{" not in text for text in letters_of(groups[0]))
    )
    ordered = [said, *(reversed(groups) if is_of_data else groups)] if groups or said else [integrated]
    lone = free_letters(obligation.claim) - {*_LETTERS}
    if not any(ordered) and len(lone) == 1:
        ordered = [tuple(without_power(node) for node in obligation.claim.walk() if is_name(node, *lone))[:1]]
    yield from dict.fromkeys(filter(None, ordered))


def kept_symbols(obligation: Obligation) -> tuple[Syntax, ...]:
    """The symbols on the right of a proportion. A factor that has none of them is constant, whichever one varies."""
    symbols = dict.fromkeys(map(without_power, symbols_in(obligation.right)))
    return tuple(each for each in symbols if letters_of((each,)) <= free_letters(obligation.right))


def _stated_variables(fact: Fact) -> tuple[Syntax, ...]:
    clauses = clauses_of(fact)
    return tuple(subject for clause in clauses if "variable" in clause.properties for subject in clause.subjects)


def _symbols(group: Syntax, used: frozenset[str]) -> tuple[Syntax, ...]:
    """The variables in `x, \\sigma^2, y = k` that the claim has. Of `y = k`, both may stand for what varies."""
    parts = [without_power(each) for part in items(group) for each in items(part, "=") if is_symbol(each)]
    return tuple(part for part in parts if bare(part) and letters_of((part,)) <= used)
