"""What a step is for: a claim, a definition, a hypothesis or an equation to solve.

The role comes from the structure and the words. It is settled before any check.
"""

from collections.abc import Container
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from symsml.discourse.cues import Cue
from symsml.discourse.facts import Fact, Kind, named_by
from symsml.discourse.passages import EQUALITIES, Statement
from symsml.discourse.quantities import is_density
from symsml.discourse.scope import Scope
from symsml.formats.elements import BlockKind
from symsml.names.occurrences import (
    DERIVATIVES,
    STANDARD,
    applications,
    arguments_of,
    free_letters,
    head,
    is_symbol,
    is_zero,
    signed_terms,
    symbols_in,
)
from symsml.names.references import bare, reference
from symsml.names.shorthands.approaches import ORDER_SIGNS
from symsml.names.spelling import letter, unaccented
from symsml.syntax.tree import Command, Numeral, Operator, Syntax, factors, is_name, joined, unwrapped
from symsml.terms.base import ValueRecord


class Role(StrEnum):
    """The value is the `code` of a step that is assumed for this reason."""

    LINK = "link"  # a later link of a chain
    OPENING = "opening"  # the first link, which may also say something new about its symbols
    RESTATEMENT = "restatement"  # a second formula for a defined name
    SOLUTION = "solution"  # presented as following from the equation before
    GOAL = "goal"  # what a theorem or an exercise sets out to show
    DEFINITION = "definition"
    HYPOTHESIS = "hypothesis"
    EQUATION = "equation-to-solve"
    UPDATE = "update"
    CASE = "case"
    DISOWNED = "disowned"
    SKIPPED = "skipped"

    @property
    def is_claim(self) -> bool:
        return self in (Role.LINK, Role.OPENING, Role.RESTATEMENT, Role.SOLUTION, Role.GOAL)


class LastEquation(NamedTuple):
    """It `is_being_solved` if it is a condition or follows from one, and `is_row` if it stands in the same display.

    It `is_stationary` if it sets a derivative to 0 and does not work it out.
    """

    letters: frozenset[str]
    is_being_solved: bool
    is_stationary: bool
    is_row: bool


class Setting(ValueRecord):
    """What is known of a chain's surroundings. `seen` are the names that the section has used before it."""

    cue: Cue
    display: bool
    block: BlockKind | None
    scope: Scope
    seen: Container[str]
    last: LastEquation | None
    cited: Container[Fact] = ()


def role_of(statement: Statement, index: int, setting: Setting) -> Role:
    """The role of the link after `statement.sides[index]`."""
    sign, left, right = statement.signs[index], statement.sides[index].tree, statement.sides[index + 1].tree
    is_opening = statement.opens_at(index)
    if statement.chain.is_case:
        return Role.CASE
    if setting.cue is Cue.DOUBT or statement.chain.reasons[index] == "?":
        return Role.DISOWNED
    if statement.chain.reasons[index] == "!":
        return Role.EQUATION
    if sign in (":=", "=:"):
        return Role.DEFINITION
    if left is None or right is None:
        return Role.OPENING if is_opening else Role.LINK
    if joined(left, ",") or joined(right, ",") or (index and statement.signs[index - 1] in (r"\in", r"\sim")):
        return Role.HYPOTHESIS
    if _is_closed(left, right) and not (is_opening and defined_name(left, right)):
        return Role.OPENING if is_opening else Role.LINK
    return _opening_role(sign, left, right, setting) if is_opening else _later_role(statement, index, setting)


def defined_name(left: Syntax, right: Syntax) -> Syntax | None:
    """The symbol that `left = right` could define: `left` is a name, or a function of distinct names."""
    symbol, named = named_by(left), reference(named_by(left))
    if named is None or not is_symbol(symbol) or len(factors(left)) > 2:
        return None
    is_variance = (
        isinstance(named.power, Numeral) and named.power.text == "2" and letter(named.base) in (r"\sigma", "s", "S")
    )
    if named.power is not None and not is_variance:
        return None
    if symbol is not left:
        bracket = next((found for _, found in applications(left) if found is factors(left)[1]), None)
        parts = arguments_of(bracket) if bracket else ()
        if not parts or not all(is_symbol(part) and bare(part) for part in parts) or len(set(parts)) < len(parts):
            return None
        assert bracket is not None
        is_sibling = factors(right)[1:] == (bracket,) and head(factors(right)[0]) == head(symbol)
        if is_sibling or is_name(symbol, *ORDER_SIGNS - {"o"}):
            return None  # g_1(x) = g_2(x) equates two functions, and O(n) is an order.
        if is_density(symbol, bracket):
            return symbol if left not in set(right.walk()) else None
    is_circular = any((other := reference(each)) and other.plain == named.plain for each in symbols_in(right))
    return None if is_circular or (named.plain in STANDARD and named.plain not in ("e", r"\pi", "I")) else symbol


def is_update(left: Syntax, right: Syntax) -> bool:
    """Whether it is an assignment such as `w = w - \\eta g`. As an equation, it would say that the change is 0."""
    first, *changes = signed_terms(right)
    return (
        bool(is_symbol(left) and bare(left))
        and first == ("+", left)
        and len(changes) == 1
        and not is_zero(changes[0][1])
    )


def _is_closed(left: Syntax, right: Syntax) -> bool:
    """With no symbol in it, a relation can't suppose or define anything."""
    return all(is_name(head(symbol), r"\pi", "e") for side in (left, right) for symbol in symbols_in(side))


def _opening_role(sign: str, left: Syntax, right: Syntax, setting: Setting) -> Role:
    cue = setting.cue
    if sign in EQUALITIES and is_update(left, right):
        return Role.UPDATE
    if setting.block is BlockKind.ASSUMPTION or cue is Cue.CONDITION:
        return Role.HYPOTHESIS
    is_stationary = sign == "=" and sets_slope_to_zero(left, right)
    if sign == "=" and not is_stationary and _goes_on_solving(left, right, setting):
        return Role.SOLUTION
    if sign in EQUALITIES and (name := defined_name(left, right)):
        return _naming_role(name, left, right, setting)
    if cue is Cue.STIPULATION or setting.block is BlockKind.DEFINITION:
        are_equated = (
            sign == "=" and setting.display and all(len(list(applications(side))) == 1 for side in (left, right))
        )
        return Role.EQUATION if are_equated or is_stationary else Role.HYPOTHESIS
    if cue is Cue.EQUATION and not (sign == "=" and _is_slope(left) and not is_zero(right)):
        return Role.EQUATION if sign in EQUALITIES else Role.HYPOTHESIS
    if is_stationary and (cue is Cue.SOLUTION or is_zero(left) or (setting.last and setting.last.is_being_solved)):
        return Role.EQUATION
    if cue is Cue.GOAL or setting.block is BlockKind.THEOREM:
        return Role.GOAL
    if cue is Cue.SOLUTION and setting.last:
        return Role.SOLUTION
    if sign in EQUALITIES and _is_new_name(right, left, setting):
        return Role.DEFINITION
    is_bound = all(len(side.children) < 3 and not side.has_operator for side in (left, right))
    return (
        Role.HYPOTHESIS
        if not setting.display and is_bound and sign not in EQUALITIES and cue is Cue.NONE
        else Role.OPENING
    )


def _goes_on_solving(left: Syntax, right: Syntax, setting: Setting) -> bool:
    """Whether the equation comes right after one that is being solved, and is about the same symbols."""
    last = setting.last
    if last is None or not last.is_being_solved:
        return False
    if last.is_stationary and setting.cue is not Cue.STIPULATION and not is_symbol(left):
        return setting.display and not last.letters.isdisjoint(free_letters(left) | free_letters(right))
    if not last.is_row and setting.cue in (Cue.STIPULATION, Cue.EQUATION):
        return False
    plain = set(map(unaccented, last.letters))
    is_unknown = not plain.isdisjoint(map(unaccented, free_letters(left)))
    is_about_it = bool(free_letters(right)) and free_letters(right) <= last.letters
    return (setting.display or is_about_it or setting.cue is not Cue.NONE) and (is_unknown or last.is_row)


def _naming_role(name: Syntax, left: Syntax, right: Syntax, setting: Setting) -> Role:
    """A name before `=` is being defined, unless it already has a meaning."""
    scope, named = setting.scope, reference(name)
    assert named is not None
    earlier = [entry.fact for entry in scope.definitions(name) if not entry.fact.distant]
    if earlier and named.primes and any(fact.parameters for fact in earlier):
        return Role.OPENING  # the derivative of a defined function
    is_cited = any(replace(entry.fact, distant=False) in setting.cited for entry in scope.definitions(name))
    if is_cited or any(fact.explicit for fact in earlier):
        return Role.RESTATEMENT
    if setting.cue is Cue.STIPULATION or setting.block is BlockKind.DEFINITION:
        return Role.DEFINITION
    bracket = next((found for _, found in applications(left)), None)
    results = [entry.fact for entry in scope.reached([left]) if entry.fact.kind is Kind.RESULT]
    if any(fact.is_equation and fact.left == left and not (fact.distant or fact.is_value) for fact in results):
        return Role.RESTATEMENT
    if bracket is not None and is_density(name, bracket):
        if any(head(function) == head(name) for node in right.walk() for function, _ in applications(node)):
            return Role.OPENING  # It ties densities of one law together.
        return (
            Role.OPENING
            if scope.indexing.name(name) in setting.seen and setting.cue is not Cue.NONE
            else Role.DEFINITION
        )
    if earlier and not all(fact.is_value for fact in earlier):
        return Role.EQUATION if setting.cue is Cue.EQUATION else Role.RESTATEMENT
    is_unknown = scope.indexing.name(name) in setting.seen or letter(named.base) in setting.seen
    if is_unknown and setting.last and setting.cue in (Cue.SOLUTION, Cue.CONSEQUENCE):
        return Role.SOLUTION
    return Role.DEFINITION


def _later_role(statement: Statement, index: int, setting: Setting) -> Role:
    sign, left, right = statement.signs[index], statement.sides[index].tree, statement.sides[index + 1].tree
    assert left is not None and right is not None
    first = statement.first.tree
    earlier = [side.tree for side in statement.sides[: index + 1]]
    is_supposed = setting.cue in (Cue.STIPULATION, Cue.CONDITION, Cue.EQUATION) or setting.block is BlockKind.ASSUMPTION
    is_range = len(statement.signs) == 2 and not statement.is_equation and not free_letters(statement.trees[0])
    if sign not in EQUALITIES and statement.signs[0] not in EQUALITIES and (is_supposed or (is_range and bare(left))):
        return Role.HYPOTHESIS
    if sign not in EQUALITIES:
        return Role.LINK
    if _is_new_name(right, left, setting):
        return Role.DEFINITION
    if not free_letters(right) and all(side is not None and is_symbol(side) and bare(side) for side in earlier):
        return Role.DEFINITION  # as in a = b = 1
    is_last = index == len(statement.signs) - 1
    if is_last and is_zero(right) and (setting.cue in (Cue.EQUATION, Cue.SOLUTION) or (first and _is_slope(first))):
        return Role.EQUATION
    return Role.LINK


def _is_new_name(side: Syntax, other: Syntax, setting: Setting) -> bool:
    """Whether the side is a name that has not been used. An O is a matrix of zeros."""
    name = defined_name(side, other)
    if name is None or not set(map(letter, free_letters(side))) - {"O"} or setting.scope.definitions(name):
        return False
    return setting.scope.indexing.name(name) not in setting.seen and head(name) not in set(other.walk())


def sets_slope_to_zero(left: Syntax, right: Syntax) -> bool:
    return any(is_zero(one) and _is_slope(other) for one, other in ((left, right), (right, left)))


def _is_slope(side: Syntax) -> bool:
    """Whether a derivative is a term of it, or a factor of one."""
    found = head(named_by(side))
    parts = [part for _, term in signed_terms(unwrapped(side)) for part in factors(term)]
    parts += [part.children[0] for part in parts if isinstance(part, Command) and part.name == "at"]
    is_primed = found is not None and found.text.endswith("'") and any(applications(side))
    return is_primed or any(isinstance(part, Operator) and part.name in DERIVATIVES for part in parts)
