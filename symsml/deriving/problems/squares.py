"""`complete_square`: a quadratic as −½ (v − m)ᵀ A (v − m) and a constant, which is how a Gaussian is recognised."""

from collections.abc import Iterable

from symsml.deriving.constants import CONSTANT
from symsml.deriving.derivation import Derivation
from symsml.deriving.equations.linear import System, affine, coefficients
from symsml.deriving.forms.arithmetic import (
    chain,
    identity,
    negative,
    plus,
    raised,
    terms_of,
    times,
    transposed,
)
from symsml.deriving.forms.parts import grouped, is_defined, shows
from symsml.deriving.forms.printing import printed
from symsml.deriving.optima.objectives import plain_form
from symsml.deriving.rewriting.facts import Facts
from symsml.deriving.rewriting.moves import Move, last
from symsml.deriving.rules.finishing import finished, finishing
from symsml.deriving.rules.functions import HALF
from symsml.deriving.rules.names import unfolded
from symsml.deriving.rules.slopes import varies
from symsml.deriving.rules.working import carried_out, in_brief
from symsml.deriving.sheet import Link, Sheet, links
from symsml.deriving.steps import DerivationError
from symsml.deriving.workspace import Workspace, explaining, several
from symsml.terms import ONE, Derivative, Mul, Named, Symbol, Term
from symsml.terms.build import add

_WEIGHTS, _CENTRES = ("A", r"\Lambda", "P", "M", r"\Omega"), ("m", r"\mu", "c", r"\nu", r"\xi")


def complete_square(expression: object, wrt: object, given: Iterable[object] = ()) -> Derivation:
    """Write a quadratic in a scalar or vector v as −½ (v − m)ᵀ A (v − m) + const. The answers are A and m.

    Raises `DerivationError` if it is not quadratic in v, or if A can't be inverted.
    """
    with explaining("complete the square"):
        space = Workspace([expression, *several(wrt)], given)
        written = space.term(space.texts[0])
        variable, *others = space.unknowns(space.texts[1:])
        if others or not isinstance(variable, Symbol) or not variable.shape.is_column or not written.shape.is_scalar:
            raise DerivationError("complete_square takes a scalar expression, and one scalar or vector as wrt")
        sheet, facts, function = Sheet(space), space.facts(), space.prepared(written)
        sheet.keep_sizes()
        sheet.give(rf"{printed(variable)} \text{{ is the variable}}")
        function = move.term if is_defined(function) and (move := unfolded(function)) else function
        opening = plain_form(function, [variable], facts)
        function = last(function, opening)
        precision, linear = _coefficients(function, variable, facts)
        chain = links(opening) + _collecting(function, variable, precision, linear, facts)
        precision, linear = finished(precision, facts), finished(linear, facts)
        chain.append((_loosely(_standard(variable, precision, linear)), f"collect the terms in ${printed(variable)}$"))
        is_collected = sheet.chain(printed(written), chain)
        weight = sheet.define(sheet.fresh(_WEIGHTS), precision, "the coefficient of the quadratic term")
        centre, value = _centre(weight, linear, sheet, facts)
        square = (_loosely(_square(variable, weight, centre)), "complete the square")
        if not (is_collected and sheet.chain(printed(written), [square])):
            raise DerivationError(f"can't complete the square: {printed(precision)} could not be inverted")
        return sheet.derivation([(printed(weight), printed(precision)), (printed(centre), value)])


def _centre(weight: Named, linear: Term, sheet: Sheet, facts: Facts) -> tuple[Named, str]:
    """Define m as A⁻¹b on the sheet, and work it out in the data. Gives the name and that value."""
    named, raw = (System(matrix, ONE, linear).solution() for matrix in (weight, weight.meaning))
    centre = sheet.define(sheet.fresh(_CENTRES), named, "the point at which the derivative vanishes")
    lines = [Move(raw, f"the definition of ${printed(weight)}$"), *in_brief(finishing(raw, facts))]
    kept = sheet.proved(printed(named), links(lines))
    sheet.write_chain(printed(named), kept)
    return centre, kept[-1][0] if kept else printed(raw)


def _loosely(term: Term) -> str:
    """The term plus an unnamed constant."""
    return f"{printed(term)} + {CONSTANT}"


def _coefficients(function: Term, variable: Symbol, facts: Facts) -> tuple[Term, Term]:
    """A and b such that the function is −½ vᵀAv + bᵀv and a constant."""
    pending = Derivative(function, variable)
    slope = last(pending, carried_out(pending, facts))
    form = None if shows(slope, Derivative) else affine(slope, variable, variable)
    found = form and coefficients(form, variable)
    if not form or not found:
        raise DerivationError(
            f"the expression is not quadratic in {printed(variable)}: its derivative is {printed(slope)}"
        )
    matrix = negative(found[0])
    return times(matrix, identity(variable.shape.rows)) if matrix.shape.is_scalar else matrix, form.constant


def _collecting(function: Term, variable: Symbol, precision: Term, linear: Term, facts: Facts) -> list[Link]:
    """The lines that drop the constants and multiply out each square."""
    moving = [part for part in terms_of(function) if varies(part, variable)]
    lines = []
    if len(moving) < len(terms_of(function)):
        lines.append((_loosely(plus(*moving)), f"drop what does not depend on ${printed(variable)}$"))
    pieces = [times(-HALF, _quadratic(variable, finished(part, facts), variable)) for part in terms_of(precision)]
    pieces += [chain(transposed(variable), finished(part, facts)) for part in terms_of(linear)]
    if len(terms_of(precision)) > 1 or len(terms_of(linear)) > 1:
        lines.append((_loosely(plus(*pieces)), "multiply out"))
    return lines


def _quadratic(left: Term, matrix: Term, right: Term) -> Term:
    return chain(transposed(left), matrix, right)


def _standard(variable: Symbol, precision: Term, linear: Term) -> Term:
    if variable.shape.is_scalar:
        return add(Mul((times(-HALF), precision, raised(variable, 2))), times(grouped(linear), variable))
    return add(times(-HALF, _quadratic(variable, precision, variable)), chain(transposed(variable), linear))


def _square(variable: Symbol, precision: Term, centre: Term) -> Term:
    offset = plus(variable, times(-1, centre))
    if variable.shape.is_scalar:
        return Mul((times(-HALF), precision, raised(offset, 2)))
    return times(-HALF, _quadratic(offset, precision, offset))
