"""Facts that make a symbol move with a variable, though they give no formula for it."""

from collections.abc import Callable, Sequence

from symsml.discourse.facts import Fact, Kind, Trait
from symsml.errors import Ambiguous, Code
from symsml.names.law_notation import named_law
from symsml.names.occurrences import (
    BINDERS,
    DERIVATIVES,
    has_call,
    has_operator,
    is_symbol,
    letters_of,
    operators,
    variables_of,
)
from symsml.syntax.tree import Name, Syntax, joined, names_in
from symsml.syntax.vocabulary import MOMENTS

Reach = Callable[[frozenset[str]], frozenset[str]]


def tied_letters(claim: Syntax, facts: Sequence[Fact], used: Sequence[Fact]) -> dict[str, frozenset[str]]:
    """The variables of the claim's operators with which each letter must move, by a fact that is not in use."""
    variables, limited = (_variables(claim, *names) for names in (("partial", "lim", "int", "sum"), ("lim",)))
    total = letters_of(tuple(v for each in operators(claim, "partial") if each.is_total for v in each.variables))
    fixed = letters_of(tuple(f.subjects[0] for f in facts if f.trait in (Trait.CONSTANT, Trait.FIXED)))
    found: dict[str, frozenset[str]] = {}
    for fact in (each for each in facts if not each.distant and (each.trait or each not in used)):
        if fact.trait in (Trait.TIED, Trait.DRAWN, Trait.RANGED):
            movers = fact.letters & (variables if fact.trait is Trait.RANGED else limited)
            others = letters_of(fact.subjects) if isinstance(fact.subjects[0], Name) else frozenset()
        # A partial derivative by a defined name holds its parts fixed, which it can't if there is only one.
        elif _is_tie(fact, total if len(fact.letters) > 2 else variables):
            movers, others = fact.letters & variables, fact.letters
        else:
            continue
        for text in others - variables - fixed if movers else ():
            found[text] = found.get(text, frozenset()) | movers
    return found


def refuse_moving_law(claim: Syntax, facts: Sequence[Fact], used: Sequence[Fact], reach: Reach) -> None:
    """Stop at the derivative of a plain mean by a parameter of a law that the reading does not have."""
    stated = {each for fact in used if _has_named_law(fact) for each in fact.subjects}
    drawn = [fact for fact in facts if fact.trait in (Trait.DRAWN, Trait.TIED) and fact.subjects[0] not in stated]
    for slope in operators(claim, *DERIVATIVES) if drawn else ():
        averaged = names_in(mean.body for mean in operators(slope.body, *MOMENTS) if mean.sub is None)
        for fact in drawn:
            own = letters_of(fact.subjects)
            if own <= averaged and (moving := letters_of(variables_of(slope)) & reach(fact.letters - own)):
                message = f"the law of {min(own)} changes with {min(moving)}: write it under the mean"
                raise Ambiguous(message, Code.UNSTATED_DEPENDENCE)


def refuse_moving_argument(claim: Syntax, facts: Sequence[Fact], used: Sequence[Fact]) -> None:
    """Stop at df/dx for a defined f(x, y), where the words say that y depends on x."""
    parameters = frozenset().union(*[fact.parameters for fact in used])
    said = [fact for fact in facts if fact.trait is Trait.DEPENDENT and fact.subjects[0].names <= parameters]
    for slope in (each for each in operators(claim, "partial") if said and each.is_total):
        variables = letters_of(slope.variables)
        for fact in (each for each in said if each.letters & variables):
            if fact.subjects[0].names <= slope.body.names - variables:
                message = f"{min(fact.subjects[0].names)} depends on {min(variables)}: write it as a function"
                raise Ambiguous(message, Code.UNSTATED_DEPENDENCE)


def _variables(claim: Syntax, *names: str) -> frozenset[str]:
    """The letters that the operators with these names vary or bind."""
    return letters_of(tuple(variable for each in operators(claim, *names) for variable in variables_of(each)))


def _is_tie(fact: Fact, moving: frozenset[str]) -> bool:
    """Whether it is a plain equation that is supposed, or that defines one of the `moving` variables."""
    if not fact.is_equation or fact.particular or fact.parameters or has_call(fact.statement):
        return False
    is_inverted = fact.kind is Kind.DEFINITION and fact.left.names <= moving
    is_plain = not has_operator(fact.statement, *BINDERS, *DERIVATIVES, *MOMENTS)
    picks_point = is_symbol(fact.left) and is_symbol(fact.right)
    return is_plain and not picks_point and (fact.kind is Kind.HYPOTHESIS or is_inverted)


def _has_named_law(fact: Fact) -> bool:
    return joined(fact.statement, r"\sim", r"\sim_{iid}") and named_law(fact.statement.children[1]) is not None
