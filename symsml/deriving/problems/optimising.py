"""`minimize` and `maximize`: from the derivatives to the optimum, and why it is one."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from symsml.deriving.derivation import Derivation
from symsml.deriving.equations.isolating import Stuck
from symsml.deriving.forms.printing import printed
from symsml.deriving.optima import domains, kinks, quadratics
from symsml.deriving.optima.entries import by_entries, whole
from symsml.deriving.optima.objectives import objective
from symsml.deriving.optima.programs import Constraint, Program
from symsml.deriving.optima.stationary import Point, stationary_point
from symsml.deriving.rules.facts import Facts
from symsml.deriving.sheet import Sheet
from symsml.deriving.steps import DerivationError
from symsml.deriving.workspace import explaining
from symsml.errors import Undecided
from symsml.terms import TRUE, Cases, Compare, Implies, Term
from symsml.terms.abbreviations import maximum, minimum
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
        if (found := quadratics.optimum(program, sign)) is not None:
            return found
        if isinstance(stop, Stuck):
            raise Undecided(str(stop)) from None
        raise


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
        if doubtful and len(bounds) == len(active) == len(doubtful[0][2]) == 1:
            both = _either(program, doubtful[0][1], point, active[0], doubtful[0][2][0], needs, facts)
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
    raise obstacles[-1] if single else obstacles[0]


def _either(
    program: Program, free: Point, held: Point, bound: Constraint, is_free: Compare, needs: list[Compare], facts: Facts
) -> Point | None:
    """The point without the bound where it meets the bound, and else the point on the bound."""
    otherwise = facts.assuming(domains.negation(is_free))
    if not all(map(otherwise.holds, needs)):
        return None
    values = {}
    for variable in program.variables:
        first, second = free.values[variable], held.values[variable]
        if variable in bound.sides:
            values[variable] = (minimum if variable == bound.sides[0] else maximum)(first, second)
        else:
            values[variable] = Cases(((is_free, first), (TRUE, second)))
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
