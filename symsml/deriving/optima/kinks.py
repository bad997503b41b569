"""An optimum over one scalar, where the objective has kinks: absolute values, maxima or minima."""

from symsml.deriving.derivation import Derivation
from symsml.deriving.equations.isolating import Stuck, solved
from symsml.deriving.forms.arithmetic import minus, negative, over, plus, times
from symsml.deriving.forms.parts import shows, subterms, swapped, tidy
from symsml.deriving.forms.printing import length, printed
from symsml.deriving.forms.products import has_form
from symsml.deriving.optima.objectives import objective
from symsml.deriving.optima.programs import Program
from symsml.deriving.rewriting.facts import Facts
from symsml.deriving.rewriting.moves import last
from symsml.deriving.rules.brackets import common_scalar
from symsml.deriving.rules.finishing import finished
from symsml.deriving.rules.functions import HALF
from symsml.deriving.rules.slopes import varies
from symsml.deriving.rules.working import carried_out
from symsml.deriving.sheet import Sheet
from symsml.errors import attempt
from symsml.terms import ONE, TRUE, ZERO, Apply, Cases, Compare, Derivative, Optimum, Symbol, Term
from symsml.terms.abbreviations import MAX, MIN, maximum
from symsml.terms.build import conjunction


def _branches(term: Term) -> tuple[Term, Term, Term] | None:
    """For a kink: what is positive on one side of it, and its values on that side and on the other."""
    if isinstance(term, Apply) and term.function == "abs":
        return term.argument, term.argument, negative(term.argument)
    if has_form(term, MAX, MIN):
        first, second = map(tidy, term.arguments)
        return minus(first, second), *((first, second) if term.form == MAX else (second, first))
    return None


def optimum(program: Program, sign: int) -> Derivation | None:
    """None unless there is one scalar variable, and one kink in it."""
    (variable, *others), facts = program.variables, program.facts
    if others or not isinstance(variable, Symbol) or not variable.shape.is_scalar or variable.indices:
        return None
    nodes = [
        node for node in program.objective.walk() if isinstance(node, Term) and node.free <= program.objective.free
    ]
    if not any(_branches(node) and varies(node, variable) for node in nodes):
        return None
    sheet = Sheet(program.space)
    sheet.keep_sizes()
    goal = objective(program, sheet, facts, needs_name=True)
    kinks = list(dict.fromkeys(part for part in subterms(goal.function) if _branches(part) and varies(part, variable)))
    options = _on_both_sides(goal.named, goal.function, kinks[0], variable, sheet, facts) if len(kinks) == 1 else []
    limits = conjunction([constraint.statement for constraint in program.constraints])
    best = Optimum("argmin" if sign > 0 else "argmax", variable, limits, program.written)
    closed = attempt(program.space.closed, best)
    options += [closed] if closed is not None and not shows(closed, Optimum) else []
    reason = "a stationary point counts on its own side of the kink; if neither does, the kink is the optimum"
    for value in sorted(options, key=length):
        if sheet.state(printed(Compare("=", best, value)), reason if len(sheet.steps) else "compare the pieces"):
            return sheet.derivation([(printed(variable), printed(value))])
    return None


def _on_both_sides(named: Term, function: Term, kink: Term, variable: Symbol, sheet: Sheet, facts: Facts) -> list[Term]:
    """Writes each side's stationary point, and gives the forms that the optimum may have."""
    branches = _branches(kink)
    assert branches is not None
    switch, *values = branches
    points: list[Term] = []
    try:
        corner = solved(Compare("=", switch, ZERO), variable, facts).value
        for relation, value in zip("><", values, strict=True):
            piece, side = tidy(swapped(function, kink, value)), printed(Compare(relation, switch, ZERO))  # type: ignore[arg-type]
            slope = last(piece, carried_out(Derivative(piece, variable), facts))
            solution = solved(Compare("=", slope, ZERO), variable, facts)
            sheet.state(
                rf"{side} \implies {printed(Compare('=', named, piece))}",
                "on one side of the kink" if not points else "on the other side",
            )
            stationary = printed(Compare("=", Derivative(piece, variable), ZERO))
            chain = [
                (printed(Compare("=", slope, ZERO)), "differentiate"),
                (printed(Compare("=", variable, solution.value)), f"solve for ${printed(variable)}$"),
            ]
            sheet.chain(stationary, chain, r"\iff")
            points.append(solution.value)
    except Stuck:
        return []
    options: list[Term] = []
    for above, below in (points, points[::-1]):
        centre, reach = (finished(times(HALF, side), facts) for side in (plus(above, below), minus(below, above)))
        offset = finished(minus(centre, corner), facts)
        scale = common_scalar([offset, reach], with_divisors=True)
        scale = scale if facts.has_sign(scale, ">") else ONE
        offset, reach = (finished(over(part, scale), facts) for part in (offset, reach))
        shrunk = times(scale, Apply("sign", offset), maximum(minus(Apply("abs", offset), reach), ZERO))
        tests = Compare(">", above, corner), Compare("<", below, corner)
        options += [
            finished(plus(corner, shrunk), facts),
            Cases(((tests[0], above), (tests[1], below), (TRUE, corner))),
        ]
    return options
