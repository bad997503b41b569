"""A quadratic whose normal equations have no form A W B = C, solved through its normal form."""

from typing import NamedTuple

from symsml.algebra.factoring import factor
from symsml.algebra.indicators import delta
from symsml.algebra.poly import product
from symsml.algebra.readback import read_back
from symsml.algebra.readback.assembly import chain, times
from symsml.checking import Verdict, check_latex
from symsml.deriving.derivation import Derivation
from symsml.deriving.optima.programs import Program
from symsml.deriving.optima.stacking import entries, stacked
from symsml.deriving.sheet import Sheet
from symsml.deriving.steps import DerivationError, Step
from symsml.deriving.workspace import Workspace, equation
from symsml.elaboration import read
from symsml.terms import (
    ONE,
    Blocks,
    Derivative,
    Entry,
    Identity,
    Mul,
    Number,
    Symbol,
    Term,
    Vec,
    substitute,
)
from symsml.terms.abbreviations import ones, zeros
from symsml.terms.build import fresh_index, inverse, matmul, mul, negate, power, split_scalars, subtract
from symsml.terms.conditions import conditions
from symsml.terms.latex import latex


class _System(NamedTuple):
    """The steps that show strict convexity, and the normal equations before and after they are solved."""

    convexity: list[Step]
    equations: str
    solution: str


def optimum(program: Program, sign: int) -> Derivation | None:
    """None unless it is the minimum of a quadratic over all values of one vector or matrix.

    If a matrix W has no closed form of its own, the answer is vec(W), its columns one below another.
    """
    (variable, *others), space, value = program.variables, program.space, program.written
    is_free = not program.constraints and not any(map(program.holds_variable, space.hypotheses))
    if (
        sign < 0
        or others
        or not is_free
        or not isinstance(variable, Symbol)
        or variable.indices
        or variable.shape.is_scalar
    ):
        return None
    slope = Derivative(value, variable)
    algebra = space.algebra(ONE)
    if not all(algebra.assume(need) or variable.name not in need.free for need in conditions(slope)):
        return None
    gradient = space.worked_out(slope)
    system = (_of_vector if variable.shape.is_column else _of_matrix)(space, slope, gradient, variable)
    if system is None:
        return None
    sheet = Sheet(space)
    sheet.steps = [Step(equation(slope, gradient), "the gradient"), *system.convexity]
    stationary = equation(slope, zeros(variable.shape))
    if system.equations != system.solution:
        sheet.write(rf"{stationary} \iff {system.equations}", "the normal equations")
        stationary = system.equations
    sheet.write(rf"{stationary} \iff {system.solution}", "solve")
    return sheet.derivation()


def _target(space: Workspace, gradient: Term, variable: Symbol, scale: Term) -> Term:
    """The right side of the normal equations, once they are divided by `scale`."""
    return space.worked_out(mul(power(scale, -1), negate(substitute(gradient, {variable: zeros(variable.shape)}))))


def _between(space: Workspace, left: Term, variable: Symbol, right: Term, target: Term) -> tuple[str, str]:
    """A W B = C, and its solution."""
    solution = chain(_inverted(left), target, _inverted(right))
    if Blocks in solution.kinds:
        solution = space.worked_out(solution)
    return equation(chain(left, variable, right), target), equation(variable, solution)


def _inverted(matrix: Term) -> Term:
    return matrix if isinstance(matrix, Identity) else inverse(matrix)


def _number_apart(value: Term) -> tuple[Term, Term]:
    first, *rest = value.factors if isinstance(value, Mul) else (value,)
    return (first, mul(*rest)) if isinstance(first, Number) else (ONE, value)


def _of_vector(space: Workspace, slope: Term, gradient: Term, variable: Symbol) -> _System | None:
    second = Derivative(slope, variable)
    hessian = space.worked_out(second)
    if variable.name in hessian.free:
        return None
    steps = [Step(equation(second, hessian), "the Hessian"), _definite(space, hessian, "the Hessian")]
    scale, rest = split_scalars(hessian)
    target = _target(space, gradient, variable, scale)
    return _System(steps, *_between(space, rest, variable, Identity(ONE), target))


def _of_matrix(space: Workspace, slope: Term, gradient: Term, variable: Symbol) -> _System | None:
    """The Hessian is s (B ⊗ A), which is definite if s A and B are; or else diagonal, or a sum."""
    algebra = space.algebra(slope)
    names = [algebra.differentiate.fresh() for _ in range(4)]
    sizes = (*variable.shape, *variable.shape)
    i, j, k, m = indices = [algebra.index(algebra.sort(algebra.one, algebra.scalar(size))) for size in sizes]
    scope = {name.name: algebra.value(index) for name, index in zip(names, indices, strict=True)}
    places = [ONE if size == ONE else name for name, size in zip(names, sizes, strict=True)]
    hessian = algebra.scalar(Derivative(Entry(gradient, *places[:2]), Entry(variable, *places[2:])), scope)
    if variable.name in hessian.names:
        return None
    number, factors = factor(hessian)
    on_right = [(base, e) for base, e in factors if {j, m} & set(base.indices)]
    if any({i, k} & set(base.indices) for base, _ in on_right):
        if all((delta(algebra.value(a) - algebra.value(b)), 1) in factors for a, b in ((i, k), (j, m))):
            return _entrywise(space, gradient, variable)
        return _of_columns(space, gradient, variable)
    rows = product(algebra, [base**e for base, e in factors if (base, e) not in on_right]) * number
    columns = product(algebra, [base**e for base, e in on_right])
    row, column = (i, k) if sizes[0] != ONE else (None, None)
    first = read_back(algebra, rows, row, column, written=space.written[0])
    right = read_back(algebra, columns, m, j, written=space.written[0])
    scale, left = split_scalars(first) if sizes[0] != ONE else (first, Identity(ONE))
    if isinstance(left, Identity) and not isinstance(right, Identity):
        parts = {"the Hessian for each row": times(scale, right)}
    elif isinstance(right, Identity):
        parts = {"the Hessian for each column": first}
    else:
        parts = {"the Hessian's left factor": first, "the Hessian's right factor": right}
    steps = [_definite(space, part, name) for name, part in parts.items()]
    return _System(steps, *_between(space, left, variable, right, _target(space, gradient, variable, scale)))


def _linear_part(space: Workspace, gradient: Term, variable: Symbol, at: Term) -> Term:
    ends = [substitute(gradient, {variable: point}) for point in (at, zeros(variable.shape))]
    return space.worked_out(subtract(*ends))


def _entrywise(space: Workspace, gradient: Term, variable: Symbol) -> _System:
    """Each entry has an equation of its own."""
    curvatures = _linear_part(space, gradient, variable, ones(variable.shape))
    scale, weights = _number_apart(curvatures)
    target = _target(space, gradient, variable, scale)
    row = fresh_index(gradient)
    steps = [_definite(space, Entry(curvatures, row, fresh_index(gradient, row)), "each entry's second derivative")]
    return _System(steps, equation(mul(weights, variable), target), equation(variable, mul(target, power(weights, -1))))


def _of_columns(space: Workspace, gradient: Term, variable: Symbol) -> _System:
    """One system for vec(W), such as that of a Sylvester equation."""
    scale, image = _number_apart(_linear_part(space, gradient, variable, variable))
    target = _target(space, gradient, variable, scale)
    if cells := entries(variable):
        hessian = Blocks(tuple(tuple(space.worked_out(Derivative(a, b)) for b in cells) for a in entries(image) or ()))
        steps = [_definite(space, times(scale, hessian), "the Hessian")]
        column = matmul(inverse(hessian), Blocks(tuple((cell,) for cell in entries(target) or ())))
        values = [space.worked_out(cell) for cell in entries(column) or ()]
        height = len({cell.row for cell in cells})
        solution = Blocks(tuple(tuple(values[row::height]) for row in range(height)))
        return _System(steps, equation(image, target), equation(variable, solution))
    matrix = stacked(space, image, variable, *map(Identity, variable.shape))
    product = matmul(matrix, Vec(variable))
    steps = [
        Step(equation(Vec(image), product), "stack the columns"),
        _definite(space, times(scale, matrix), "the Hessian"),
    ]
    return _System(steps, equation(product, Vec(target)), equation(Vec(variable), matmul(inverse(matrix), Vec(target))))


def _definite(space: Workspace, matrix: Term, name: str) -> Step:
    claim = latex(matrix) + (" > 0" if matrix.shape.is_scalar else r" \succ 0")
    if not space.proves(claim):
        # The objective takes some things for granted that its Hessian may not, as that a sum's upper limit is a size.
        own = read(claim, space.given).hypotheses
        space.given += tuple(latex(h) for h in space.hypotheses if h not in own and h.free & matrix.free)
        result = check_latex(claim, space.given)
        if not result:
            verb = "is not always" if result.verdict is Verdict.REFUTED else "could not be shown to be"
            kind = "positive" if matrix.shape.is_scalar else "positive definite"
            raise DerivationError(f"{name}, {latex(matrix)}, {verb} {kind} under the givens\n{result}")
    return Step(claim, "strict convexity")
