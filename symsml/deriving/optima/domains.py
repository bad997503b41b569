"""Where the objective is smooth, and whether a point lies there."""

from collections.abc import Iterator, Sequence

from symsml.deriving.forms.arithmetic import minus
from symsml.deriving.forms.parts import tidy
from symsml.deriving.forms.printing import printed
from symsml.deriving.optima.objectives import is_likelihood
from symsml.deriving.optima.programs import Program
from symsml.deriving.optima.stationary import Point
from symsml.deriving.rewriting.facts import Facts
from symsml.deriving.rewriting.moves import last
from symsml.deriving.rules.finishing import finished
from symsml.deriving.rules.working import carried_out
from symsml.deriving.sheet import Sheet
from symsml.deriving.steps import DerivationError
from symsml.terms import Compare, Derivative, Entry, ForAll, Statement, Symbol, substitute
from symsml.terms.build import conjuncts
from symsml.terms.conditions import conditions
from symsml.terms.statements import OPPOSITE


def negation(statement: Compare) -> Compare:
    return Compare(OPPOSITE[statement.relation], statement.left, statement.right)


def interior(program: Program, sheet: Sheet) -> Facts:
    """What is known where the objective is smooth. That must be a convex set, or no derivative speaks for all of it."""
    facts = program.facts
    if is_likelihood(program) and not facts.has_sign(program.objective, ">"):
        # A likelihood is continuous, so its supremum is that over the inside of its bounds.
        for limit in program.constraints:
            if not limit.is_equation and any(side in program.variables for side in limit.sides):
                facts = _within(Compare("<", *limit.sides), sheet, facts)
    slopes = [Derivative(program.objective, variable) for variable in program.variables]
    for need in dict.fromkeys(need for slope in slopes for need in conditions(slope)):
        if program.holds_variable(need) and not facts.holds(need):
            inside = _general(need, program)
            if not (isinstance(inside, Compare) and inside.relation in "<>" and _is_affine(inside, program, facts)):
                raise DerivationError(
                    f"the objective is smooth only where {printed(need)}: give a range for the variable"
                )
            facts = _within(inside.map(tidy), sheet, facts).assuming(need)
    for bound in domain(program, facts):
        if bound.relation == "≠" or not _is_affine(bound, program, facts):
            raise DerivationError(
                f"{printed(bound)} may cut the variable's range into parts: state a range without gaps"
            )
    return facts


def _within(bound: Compare, sheet: Sheet, facts: Facts) -> Facts:
    sheet.give(printed(bound))
    return facts.assuming(for_all_members(bound))


def for_all_members(statement: Statement) -> Statement:
    """As a given is read: for every value of its free indices."""
    indices = [index for node in statement.walk() if isinstance(node, Symbol) for index in node.indices]
    for index in dict.fromkeys(indices):
        if isinstance(index, Symbol) and index.name in statement.free:
            statement = ForAll(index, None, None, statement)
    return statement


def _is_affine(bound: Compare, program: Program, facts: Facts) -> bool:
    gap = minus(tidy(bound.left), tidy(bound.right))
    if not gap.shape.is_scalar:
        return any(side in program.variables for side in (bound.left, bound.right))
    slopes = [Derivative(gap, variable) for variable in program.variables]
    return not any(program.holds_variable(last(slope, carried_out(slope, facts))) for slope in slopes)


def _general(statement: Statement, program: Program) -> Statement:
    """A statement about all members of a family, for the member that is the variable."""
    while isinstance(statement, ForAll):
        own = [
            v.row if isinstance(v, Entry) else v.indices[0]
            for v in program.variables
            if isinstance(v, Entry) or v.indices
        ]
        statement = substitute(statement.body, {statement.index: own[0]} if own else {})
    return statement


def domain(program: Program, facts: Facts) -> Iterator[Compare]:
    """The inequalities among the facts that bound a variable."""
    for hypothesis in filter(program.holds_variable, facts.hypotheses):
        for part in conjuncts(_general(hypothesis, program)):
            if not isinstance(part, Compare):
                raise DerivationError(f"the given {printed(hypothesis)} constrains a variable, which must be real")
            if part.relation != "=":
                yield part.map(tidy)


def unmet(program: Program, point: Point, bounds: Sequence[Compare], sheet: Sheet, facts: Facts) -> list[Compare]:
    """What the point must meet and is not proved to. What is proved is written down; what surely fails is an error."""
    needs, shown = [], []
    for bound in dict.fromkeys([*point.assumed, *bounds, *domain(program, facts)]):
        there = bound.map(lambda side: finished(point.at(side), facts) if point.at(side) != side else side)
        if facts.holds(there):
            shown += [printed(there)] if bound in (*point.assumed, *bounds) else []
        elif there.shape.is_scalar and there.relation in OPPOSITE and facts.holds(negation(there)):
            raise DerivationError(
                f"the stationary point does not meet {printed(bound)}, since {printed(negation(there))}"
            )
        else:
            needs.append(there)
    if shown:
        reason = "the multiplier has the sign that was assumed" if point.assumed else "the point meets the inequalities"
        sheet.state(r" \text{ and } ".join(dict.fromkeys(shown)), reason)
    return list(dict.fromkeys(needs))
