"""The optimum with some constraints taken as equations: the Lagrangian, its stationary point, and why that is it."""

from collections.abc import Sequence
from typing import NamedTuple

from symsml.deriving.equations.systems import Stage, eliminated
from symsml.deriving.equations.unknowns import put_in
from symsml.deriving.forms.arithmetic import minus, negative, plus
from symsml.deriving.forms.parts import shows
from symsml.deriving.forms.printing import printed
from symsml.deriving.optima.curvature import Curvature
from symsml.deriving.optima.objectives import Objective
from symsml.deriving.optima.programs import Constraint, Program
from symsml.deriving.reasons import joined, mentioned
from symsml.deriving.rewriting.facts import Facts
from symsml.deriving.rewriting.moves import condensed, last
from symsml.deriving.rules.finishing import finishing
from symsml.deriving.rules.slopes import Variable, varies
from symsml.deriving.rules.working import carried_out, in_brief
from symsml.deriving.sheet import Sheet, links
from symsml.deriving.steps import DerivationError
from symsml.terms import Compare, Derivative, Term
from symsml.terms.abbreviations import zeros

LAGRANGIANS = (r"\mathcal{L}", "L", r"\Lambda", r"\mathcal{F}")


class Point(NamedTuple):
    """The value of each variable and multiplier, and the signs that were assumed of the multipliers."""

    values: dict[Variable, Term]
    assumed: list[Compare]

    def at(self, term: Term) -> Term:
        for unknown, value in self.values.items():
            term = put_in(term, unknown, value)
        return term


def slope_of(goal: Objective, variable: Variable, sheet: Sheet, facts: Facts) -> Term:
    """Writes the derivative in one line."""
    pending = Derivative(goal.function, variable)
    lines = in_brief(carried_out(pending, facts))
    if not lines or shows(lines[-1].term, Derivative):
        raise DerivationError(f"no rule differentiates {printed(goal.function)} by {printed(variable)}")
    if not sheet.chain(printed(goal.slope(variable)), links(lines)):
        raise DerivationError(
            f"the derivative by {printed(variable)} could not be shown to be {printed(lines[-1].term)}"
        )
    return lines[-1].term


def stationary_point(
    program: Program, goal: Objective, active: Sequence[Constraint], sign: int, sheet: Sheet, facts: Facts
) -> Point:
    """Find and write the stationary point with the `active` constraints as equations, and why it is the optimum.

    `sign` is 1 for a minimum and −1 for a maximum. Raises `Stuck` or `DerivationError`.
    """
    variables, multipliers = program.variables, [program.multiplier(constraint, sheet) for constraint in active]
    assumed = []
    if active:
        # With an inequality, a maximum is found as the minimum of the negative, so that its multiplier is positive.
        is_turned = sign < 0 and not all(constraint.is_equation for constraint in active)
        sign = 1 if is_turned else sign
        penalties = map(program.penalty, active, multipliers)
        function = plus(negative(goal.function) if is_turned else goal.function, *penalties)
        reason = "the Lagrangian, with the objective negated" if is_turned else "the Lagrangian"
        goal = Objective(sheet.define(sheet.fresh(LAGRANGIANS), function, reason), function)
        for constraint, multiplier in zip(active, multipliers, strict=True):
            if not constraint.is_equation or _is_curved(constraint, variables, facts):
                assumed.append(Compare(">" if sign > 0 else "<", multiplier, zeros(multiplier.shape)))
                sheet.give(printed(assumed[-1]), is_shown=False)
        facts = facts.assuming(*assumed)
    scratch = sheet.copy()
    slopes = [slope_of(goal, variable, scratch, facts) for variable in variables]
    equations = [Compare("=", slope, zeros(slope.shape)) for slope in slopes]
    equations += [Compare("=", *constraint.statement.fields[1:]) for constraint in active]
    choices: list[Sequence[Variable]] = [[variable] for variable in variables]
    stages = eliminated(equations, choices, facts)
    stages = eliminated(equations, [*choices, *[multipliers] * len(active)], facts, stages)
    for stage in stages:
        if stage.place < len(variables):
            slope_of(goal, stage.unknown, sheet, facts)
            write_optimum(stage, goal, sign, sheet, facts)
        else:
            _write_stage(stage, goal, sheet, is_constraint=True)
    return Point(_put_back(stages, variables, sheet, facts), assumed)


def _is_curved(constraint: Constraint, variables: Sequence[Variable], facts: Facts) -> bool:
    gap = minus(*constraint.sides)
    slopes = [Derivative(gap, variable) for variable in variables if gap.shape.is_scalar]
    return any(varies(last(slope, carried_out(slope, facts)), slope.variable) for slope in slopes)


def write_optimum(stage: Stage, goal: Objective, sign: int, sheet: Sheet, facts: Facts) -> None:
    """Where the derivative vanishes, and why that is the optimum. A failure of the latter is the better message."""
    argument = sheet.copy()
    is_first = Curvature(argument, facts, goal.named, goal.function, sign).argue(stage)
    start = len(sheet.steps)
    _write_stage(stage, goal, sheet, is_constraint=False)
    place = start if is_first else len(sheet.steps)
    sheet.steps[place:place] = argument.steps[start:]


def _write_stage(stage: Stage, goal: Objective, sheet: Sheet, *, is_constraint: bool) -> None:
    """Write how a constraint, or the equation that sets a derivative to zero, is solved for its unknown."""
    chain = [(printed(line.equation), line.reason) for line in stage.solution.lines]
    start = printed(stage.start)
    if is_constraint or stage.used:
        opening = f"put {mentioned(stage.used)} into the {'constraint' if is_constraint else 'derivative'}"
    else:
        start, opening = printed(Compare("=", goal.slope(stage.unknown), stage.start.right)), ""
        chain = chain or [(printed(stage.start), "it is stationary")]
    chain = [(text, joined([opening, reason]) if not place else reason) for place, (text, reason) in enumerate(chain)]
    if not sheet.chain(start, chain, r"\iff"):
        raise DerivationError(f"{start} could not be shown to say that {chain[-1][0]}")


def _last_first(stages: Sequence[Stage]) -> list[Stage]:
    """Each after those whose unknowns it holds, and otherwise in their order."""
    ordered: list[Stage] = []
    while pending := [stage for stage in stages if stage not in ordered]:
        ordered.append(
            next(s for s in pending if not any(varies(s.solution.value, other.unknown) for other in pending))
        )
    return ordered


def _put_back(
    stages: Sequence[Stage], variables: Sequence[Variable], sheet: Sheet, facts: Facts
) -> dict[Variable, Term]:
    """The value of each unknown in the data alone. For each variable, write how the later values are put into it."""
    values: dict[Variable, Term] = {}
    for stage in _last_first(stages):
        value = stage.solution.value
        used = [known for known in values if varies(value, known)]
        raw = Point({known: values[known] for known in used}, []).at(value)
        lines = condensed(finishing(raw, facts)) if used else []
        values[stage.unknown] = last(raw, lines)
        if used and stage.unknown in variables:
            known_values = [(stage.unknown, value), *[(known, values[known]) for known in used]]
            premise = r" \text{ and } ".join(printed(Compare("=", *pair)) for pair in known_values)
            forms = [raw, values[stage.unknown]] if lines[1:] else [values[stage.unknown]]
            claim = rf"{premise} \implies {printed(Compare('=', stage.unknown, forms[0]))}"
            if not sheet.state(claim, f"put in {mentioned(used)}"):
                raise DerivationError(f"{claim} could not be shown")
            if forms[1:] and not sheet.chain(printed(raw), links(in_brief(lines))):
                values[stage.unknown] = raw
    return values
