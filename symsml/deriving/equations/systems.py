"""Several equations, solved by elimination."""

from collections.abc import Sequence
from typing import NamedTuple

from symsml.deriving.equations.isolating import Solution, Stuck, solved
from symsml.deriving.equations.unknowns import put_in
from symsml.deriving.forms.printing import length, printed
from symsml.deriving.rewriting.facts import Facts
from symsml.deriving.rules.slopes import Variable, varies
from symsml.terms import Compare, Term


class Stage(NamedTuple):
    """Equation number `place` is solved for `unknown`. It is `start` once the unknowns `used` are put in."""

    place: int
    start: Compare
    used: tuple[Variable, ...]
    unknown: Variable
    solution: Solution


def with_values(term: Term, stages: Sequence[Stage]) -> Term:
    for stage in stages:
        term = put_in(term, stage.unknown, stage.solution.value)
    return term


def eliminated(
    equations: Sequence[Compare], choices: Sequence[Sequence[Variable]], facts: Facts, done: Sequence[Stage] = ()
) -> list[Stage]:
    """Each equation is solved for one of its `choices`, the easiest first. Equations without choices are left alone."""
    stages = list(done)
    while pending := [p for p, own in enumerate(choices) if own and all(p != stage.place for stage in stages)]:
        open_unknowns = {unknown for own in choices for unknown in own} - {stage.unknown for stage in stages}
        if not open_unknowns:
            break
        options, obstacles = [], []
        for place in pending:
            start = equations[place].map(lambda side: with_values(side, stages))
            used = tuple(
                stage.unknown for k, stage in enumerate(stages) if _enters(stage, equations[place], stages[:k])
            )
            for unknown in (unknown for unknown in choices[place] if unknown in open_unknowns):
                if not any(varies(side, unknown) for side in (start.left, start.right)):
                    obstacles.append(f"{printed(unknown)} drops out of the equation {printed(start)}")
                    continue
                known = _after(stages, start, facts) if used else facts
                try:
                    options.append(Stage(place, start, used, unknown, solved(start, unknown, known)))
                except Stuck as stop:
                    obstacles.insert(0, str(stop))
        if not options:
            raise Stuck(obstacles[0] if obstacles else "the equations do not fix every unknown")
        stages.append(min(options, key=lambda stage: _difficulty(stage.solution, open_unknowns)))
    return stages


def _after(stages: Sequence[Stage], equation: Compare, facts: Facts) -> Facts:
    """With the values put into the inequalities too, which may then pick a root."""
    bounds = [h for h in facts.hypotheses if isinstance(h, Compare) and h.relation in "<≤>≥" and h.shape.is_scalar]
    moved = [bound.map(lambda side: with_values(side, stages)) for bound in bounds]
    return facts.assuming(*moved).where_defined(equation)


def _enters(stage: Stage, equation: Compare, before: Sequence[Stage]) -> bool:
    return any(varies(with_values(side, before), stage.unknown) for side in (equation.left, equation.right))


def _difficulty(solution: Solution, unknowns: set[Variable]) -> tuple[bool, int, float]:
    return not solution.is_sure, sum(varies(solution.value, unknown) for unknown in unknowns), length(solution.value)
