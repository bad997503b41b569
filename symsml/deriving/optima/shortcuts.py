"""Two ways around the Lagrangian: clipping one scalar to its bounds, and using a constraint to remove a variable."""

from copy import copy

from symsml.deriving.equations.isolating import solved
from symsml.deriving.equations.unknowns import put_in
from symsml.deriving.forms.printing import printed
from symsml.deriving.optima.programs import Program
from symsml.deriving.optima.stationary import Point
from symsml.deriving.rules.slopes import varies
from symsml.deriving.sheet import Sheet
from symsml.terms import Compare, Optimum, Symbol, Term
from symsml.terms.abbreviations import maximum, minimum
from symsml.terms.build import conjunction


def clipped(program: Program, free: Point, sign: int, sheet: Sheet) -> Point | None:
    """For one scalar between plain bounds: the free optimum, or else the bound that is nearest to it."""
    variable, *others = program.variables
    if others or not isinstance(variable, Symbol) or not variable.shape.is_scalar or variable.indices:
        return None
    value = free.values[variable]
    for bound in program.constraints:
        low, high = bound.sides
        if bound.is_equation or variable not in bound.sides or (varies(low, variable) and varies(high, variable)):
            return None
        value = minimum(value, high) if low == variable else maximum(value, low)
    limits = conjunction([bound.statement for bound in program.constraints])
    best = Optimum("argmin" if sign > 0 else "argmax", variable, limits, program.written)
    reason = "the objective gets worse away from that point, so the nearest point within the bounds is best"
    return Point({variable: value}, []) if sheet.state(printed(Compare("=", best, value)), reason) else None


def without_last_variable(program: Program, sheet: Sheet) -> tuple[Program, Term] | None:
    """For scalars under one equation: the problem in the other variables, and the last one in terms of them."""
    *kept, last = program.variables
    is_plain = all(isinstance(v, Symbol) and v.shape.is_scalar and not v.indices for v in program.variables)
    if not (kept and is_plain) or [constraint.is_equation for constraint in program.constraints] != [True]:
        return None
    (constraint,) = program.constraints
    solution = solved(constraint.statement, last, program.facts)
    line = printed(Compare("=", last, solution.value)), f"solve the constraint for ${printed(last)}$"
    if not solution.is_sure or not sheet.chain(printed(constraint.statement), [line], r"\iff"):
        return None
    reduced = copy(program)
    reduced.objective = put_in(program.objective, last, solution.value)
    reduced.written = sheet.define(sheet.fresh("JFGQ"), reduced.objective, f"put ${printed(last)}$ into the objective")
    reduced.variables, reduced.constraints = kept, []
    return reduced, solution.value
