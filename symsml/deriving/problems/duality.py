"""`dual`: the Lagrangian, minimised over the variables, and the constraints under which that is finite."""

from collections.abc import Iterable
from dataclasses import replace

from symsml.deriving.derivation import Derivation
from symsml.deriving.equations.isolating import Stuck
from symsml.deriving.equations.linear import affine, coefficients
from symsml.deriving.equations.systems import Stage, eliminated, with_values
from symsml.deriving.equations.unknowns import put_in
from symsml.deriving.forms.arithmetic import by_sign, chain, inner, plus, times
from symsml.deriving.forms.printing import length, printed
from symsml.deriving.forms.products import is_zero
from symsml.deriving.optima.domains import for_all_members
from symsml.deriving.optima.objectives import Objective
from symsml.deriving.optima.programs import Constraint, Program, declaration
from symsml.deriving.optima.stationary import LAGRANGIANS, slope_of, write_optimum
from symsml.deriving.reasons import joined, mentioned
from symsml.deriving.rewriting.facts import Facts
from symsml.deriving.rewriting.moves import Move, exhausted, last
from symsml.deriving.rules import sums
from symsml.deriving.rules.finishing import finished, finishing
from symsml.deriving.rules.functions import HALF
from symsml.deriving.rules.slopes import Variable
from symsml.deriving.rules.sums import pulled_out
from symsml.deriving.rules.working import abridged, in_brief
from symsml.deriving.sheet import Sheet, links
from symsml.deriving.steps import DerivationError
from symsml.deriving.workspace import explaining, several
from symsml.errors import Undecided
from symsml.terms import Compare, Fold, Symbol, Term
from symsml.terms.abbreviations import squared_norm, zeros

_MOST_LINES = 3
_NAMES = ("g", "D", "q", "h", "W", "G")


def dual(
    objective: object, wrt: object, given: Iterable[object] = (), subject_to: object = (), multipliers: object = ()
) -> Derivation:
    """The Lagrange dual function of a minimisation, with one multiplier for each constraint.

    The dual problem is to maximise `.result` where `.conditions` hold. Raises `DerivationError` if the Lagrangian has
    no minimum in closed form.
    """
    with explaining("find the dual"):
        program = Program(objective, wrt, given, subject_to, several(multipliers))
        sheet = Sheet(program.space)
        sheet.keep_sizes()
        symbols = _multipliers(program, sheet)
        pairs = list(zip(program.constraints, symbols, strict=True))
        signs = [
            Compare("⪰" if c.statement.relation == "⪰" else "≥", s, zeros(s.shape))
            for c, s in pairs
            if not c.is_equation
        ]
        function = plus(program.objective, *[program.penalty(*pair) for pair in pairs])
        facts = program.facts
        facts.note_ranges(function)
        goal = Objective(sheet.define(sheet.fresh(LAGRANGIANS), function, "the Lagrangian"), function)
        slopes = {variable: slope_of(goal, variable, sheet.copy(), facts) for variable in program.variables}
        linear = {v: finished(slope, facts) for v, slope in slopes.items() if not program.holds_variable(slope)}
        limits = [*signs, *map(_vanishing, linear.values())]
        curved = {variable: slope for variable, slope in slopes.items() if variable not in linear}
        try:
            stages = _minimised(goal, curved, sheet, facts)
        except (Stuck, DerivationError):
            # The dual's own constraints may be what makes the Lagrangian convex.
            facts = facts.assuming(*map(for_all_members, limits))
            for limit in limits:
                sheet.give(printed(limit), is_shown=False)
            try:
                stages = _minimised(goal, curved, sheet, facts)
            except Stuck as stop:
                raise Undecided(str(stop)) from None
        for variable, slope in linear.items():
            name = printed(variable)
            reason = f"${printed(goal.named)}$ is linear in ${name}$, so it has a minimum only if this is zero"
            if not sheet.chain(printed(goal.slope(variable)), [(printed(slope), reason)]):
                raise DerivationError(f"the derivative by {name} could not be shown to be {printed(slope)}")
            function = put_in(function, variable, zeros(variable.shape))
        answer = _dual_function(function, stages, bool(linear), sheet, facts)
        return sheet.derivation([answer], conditions=map(printed, limits))


def _vanishing(slope: Term) -> Compare:
    """The equation slope = 0, with its positive and its negative terms on different sides, the longer one first."""
    left, right = sorted(by_sign(slope), key=lambda side: (is_zero(side), -length(side)))
    return Compare("=", left, right)


def _multipliers(program: Program, sheet: Sheet) -> list[Symbol]:
    if not program.constraints:
        raise DerivationError("a dual needs a constraint with =, \\le or \\ge in subject_to")
    if not program.more:
        return [program.multiplier(constraint, sheet) for constraint in program.constraints]
    if len(program.more) != len(program.constraints):
        raise DerivationError(
            f"{len(program.constraints)} constraints need as many multipliers, not {len(program.more)}"
        )
    return [
        _fitted(program, text, constraint, sheet)
        for text, constraint in zip(program.more, program.constraints, strict=True)
    ]


def _fitted(program: Program, text: str, constraint: Constraint, sheet: Sheet) -> Symbol:
    """The author's multiplier, with the constraint's indices and shape."""
    symbol, indices = program.space.alone(text), tuple(constraint.ranges)
    if not isinstance(symbol, Symbol) or program.holds_variable(symbol) or symbol.name in program.objective.free:
        raise DerivationError(f"a multiplier must be a symbol of its own, not {text}")
    if len(symbol.indices) != len(indices):
        raise DerivationError(f"the multiplier {text} needs the same indices as {printed(constraint.statement)}")
    symbol = replace(symbol, indices=indices)
    if symbol.shape != constraint.statement.shape:
        symbol = replace(symbol, declared=constraint.statement.shape)
        sheet.give(declaration(symbol))
    return symbol


def _minimised(goal: Objective, slopes: dict[Variable, Term], sheet: Sheet, facts: Facts) -> list[Stage]:
    """Solve for the variables at which the slopes vanish, and write the steps if all of them succeed."""
    equations = [Compare("=", slope, zeros(slope.shape)) for slope in slopes.values()]
    stages, trial = eliminated(equations, [[variable] for variable in slopes], facts), sheet.copy()
    for stage in stages:
        slope_of(goal, stage.unknown, trial, facts)
        write_optimum(stage, goal, 1, trial, facts)
    sheet.steps = trial.steps
    return stages


def _at_vertex(function: Term, stages: list[Stage], facts: Facts) -> Term | None:
    """A quadratic's least value is its value at zero, less half of its Hessian's form at the minimiser."""
    forms = []
    for stage in stages:
        unknown, point = stage.unknown, stage.solution.value
        slope = affine(stage.start.left, unknown, unknown)
        found = slope and coefficients(slope, unknown)
        if not found or stage.used:
            return None
        form = (
            times(found[0], squared_norm(point))
            if found[0].shape.is_scalar and not point.shape.is_scalar
            else inner(point, chain(found[0], point, found[1]))
        )
        for index in unknown.indices if isinstance(unknown, Symbol) else ():
            if not isinstance(index, Symbol) or index.name not in facts.ranges:
                return None
            form = pulled_out(Fold("sum", index, *facts.ranges[index.name], form))
        forms.append(times(-HALF, form))
        function = put_in(function, unknown, zeros(unknown.shape))
    return plus(function, *forms)


def _dual_function(
    function: Term, stages: list[Stage], has_linear: bool, sheet: Sheet, facts: Facts
) -> tuple[str, str]:
    """Writes the Lagrangian at its minimum, and gives that function's name and value."""
    raw, used = with_values(function, stages), mentioned(stage.unknown for stage in stages)
    reasons = [f"put in {used}" if stages else "", "the linear terms vanish" if has_linear else ""]
    name = printed(sheet.define(sheet.fresh(_NAMES), raw, "the dual function: " + joined(reasons)))
    vertex = _at_vertex(function, stages, facts) if stages else None
    if vertex is not None and sheet.verdict(printed(raw), "=", printed(vertex)):
        lines = [Move(vertex, "at the minimum, the linear terms are minus twice the quadratic ones")]
        lines += in_brief(finishing(vertex, facts))
    else:
        lines = abridged(finishing(raw, facts), _MOST_LINES)
    lines += exhausted(last(raw, lines), (sums.as_double_sum,), facts)
    kept = sheet.proved(printed(raw), links(lines))
    sheet.write_chain(printed(raw), kept)
    return name, kept[-1][0] if kept else printed(raw)
