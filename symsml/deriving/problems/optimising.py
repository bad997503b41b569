"""`minimize` and `maximize`: from the derivatives to the optimum, and why it is one."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import combinations

from symsml.deriving.derivation import Derivation
from symsml.deriving.equations.isolating import Stuck
from symsml.deriving.forms.printing import printed
from symsml.deriving.optima import domains, kinks, quadratics, shortcuts
from symsml.deriving.optima.entries import by_entries, whole
from symsml.deriving.optima.objectives import objective
from symsml.deriving.optima.programs import Program
from symsml.deriving.optima.stationary import Point, stationary_point
from symsml.deriving.rewriting.facts import Facts
from symsml.deriving.rules.finishing import finished
from symsml.deriving.rules.slopes import Variable
from symsml.deriving.sheet import Sheet
from symsml.deriving.steps import DerivationError
from symsml.deriving.workspace import explaining
from symsml.errors import Undecided
from symsml.terms import TRUE, And, Cases, Compare, Implies, Term
from symsml.terms.build import conjunction

_MOST_INEQUALITIES = 3


def minimize(objective: object, wrt: object, given: Iterable[object] = (), subject_to: object = ()) -> Derivation:
    """Find the one minimiser over a variable or a list of them, under any constraints, and show why it is the one.

    Raises `DerivationError`, which says where it stopped, if there is no closed form or it is not proved the optimum.
    """
    with explaining("minimise this"):
        return _optimum(Program(objective, wrt, given, subject_to), 1)


def maximize(objective: object, wrt: object, given: Iterable[object] = (), subject_to: object = ()) -> Derivation:
    """As `minimize`, for the maximiser. Of a likelihood, the logarithm is taken first."""
    with explaining("maximise this"):
        return _optimum(Program(objective, wrt, given, subject_to), -1)


def _optimum(program: Program, sign: int) -> Derivation:
    if (found := kinks.optimum(program, sign)) is not None:
        return found
    try:
        return _by_stationarity(program, sign)
    except (Stuck, DerivationError) as stop:
        if (found := _by_elimination(program, sign) or quadratics.optimum(program, sign)) is not None:
            return found
        if isinstance(stop, Stuck):
            raise Undecided(str(stop)) from None
        raise


def _by_elimination(program: Program, sign: int) -> Derivation | None:
    """Where the Lagrangian has only a saddle, the objective may still be convex along the constraint."""
    sheet = Sheet(program.space)
    with suppress(Stuck, DerivationError):
        if (found := shortcuts.without_last_variable(program, sheet)) is not None:
            (reduced, value), removed = found, program.variables[-1]
            facts = domains.interior(reduced, sheet)
            point = stationary_point(
                reduced, objective(reduced, sheet, facts, needs_name=False), [], sign, sheet, facts
            )
            there = finished(point.at(value), facts)
            known = [Compare("=", *pair) for pair in [(removed, value), *point.values.items()]]
            if sheet.state(printed(Implies(And(tuple(known)), Compare("=", removed, there))), "put in the point"):
                point = Point({**point.values, removed: there}, [])
                return _answered(
                    program, program.variables, point, sheet, domains.unmet(program, point, [], sheet, facts), facts
                )
    return None


def _by_stationarity(program: Program, sign: int) -> Derivation:
    """Inequalities are first left out. If the point then breaks them, more and more of them are taken as equations."""
    wanted, sheet = program.variables, Sheet(program.space)
    sheet.keep_sizes()
    by_entries(program)
    facts = domains.interior(program, sheet)
    goal = objective(program, sheet, facts, needs_name=not any(c.is_equation for c in program.constraints))
    equations = [constraint for constraint in program.constraints if constraint.is_equation]
    bounds = [constraint for constraint in program.constraints if not constraint.is_equation]
    single = [bound for bound in bounds if not bound.ranges and bound.statement.shape.is_scalar][:_MOST_INEQUALITIES]
    obstacles: list[Exception] = []
    doubtful: list[tuple[Sheet, Point, list[Compare]]] = []
    for active in (chosen for count in range(len(single) + 1) for chosen in combinations(single, count)):
        attempt = (doubtful[0][0] if doubtful and len(bounds) == 1 else sheet).copy()
        try:
            point = stationary_point(program, goal, [*equations, *active], sign, attempt, facts)
            needs = domains.unmet(program, point, [b.statement for b in bounds if b not in active], attempt, facts)
        except (Stuck, DerivationError) as stop:
            obstacles.append(stop)
            continue
        if needs and not active and (best := shortcuts.clipped(program, point, sign, attempt)) is not None:
            return _answered(program, wanted, best, attempt, domains.unmet(program, best, [], attempt, facts), facts)
        if doubtful and len(bounds) == len(active) == len(doubtful[0][2]) == 1:
            both = _either(program, doubtful[0][1], point, doubtful[0][2][0], needs, facts)
            if both is not None:
                where = Implies(domains.negation(doubtful[0][2][0]), conjunction(needs or point.assumed))
                attempt.state(
                    printed(where),
                    "where the first point breaks the bound, the multiplier is positive: the second holds",
                )
                return _answered(program, wanted, both, attempt, [], facts)
        if not needs:
            return _answered(program, wanted, point, attempt, [], facts)
        doubtful.append((attempt, point, needs))
    if doubtful:
        attempt, point, needs = doubtful[0]
        return _answered(program, wanted, point, attempt, needs, facts)
    # That a point is no optimum says more than that another choice of equations has no solution.
    raise next((stop for stop in reversed(obstacles) if isinstance(stop, DerivationError)), obstacles[-1])


def _either(
    program: Program, free: Point, held: Point, is_free: Compare, needs: list[Compare], facts: Facts
) -> Point | None:
    """The point without the bound where it meets the bound, and else the point on the bound."""
    otherwise = facts.assuming(domains.negation(is_free))
    if not all(map(otherwise.holds, needs)):
        return None
    values: dict[Variable, Term] = {
        variable: Cases(((is_free, free.values[variable]), (TRUE, held.values[variable])))
        for variable in program.variables
    }
    return Point(values, [])


def _answered(
    program: Program, wanted: Sequence[Term], point: Point, sheet: Sheet, needs: list[Compare], facts: Facts
) -> Derivation:
    values = [
        whole(asked, variable, point.values[variable], facts)
        for asked, variable in zip(wanted, program.variables, strict=True)
    ]
    answers = [(printed(asked), printed(value)) for asked, value in zip(wanted, values, strict=True)]
    found = [printed(Compare("=", unknown, value)) for unknown, value in point.values.items()]
    return sheet.derivation(answers, solution=found, conditions=[printed(need) for need in needs])
