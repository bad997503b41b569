"""`minimize`: a convex quadratic objective, from its gradient and Hessian to its one minimiser."""

from collections.abc import Iterable

from symsml.algebra.factoring import factor
from symsml.algebra.poly import product
from symsml.algebra.readback import read_back
from symsml.algebra.readback.assembly import chain, split_scalars, times
from symsml.checking import Verdict, check_latex
from symsml.deriving.derivation import Derivation
from symsml.deriving.steps import DerivationError
from symsml.deriving.workspace import Workspace, equation, explaining
from symsml.terms import ONE, Blocks, Compare, Derivative, Entry, Identity, Mul, Number, Symbol, Term, substitute
from symsml.terms.abbreviations import zeros
from symsml.terms.build import inverse, mul, negate, power
from symsml.terms.conditions import conditions
from symsml.terms.latex import latex

Steps = list[tuple[str, str]]


def minimize(objective: object, wrt: object, given: Iterable[object] = ()) -> Derivation:
    """Minimise a quadratic over all values of a scalar, vector or matrix; `.result` is the one minimiser.

    Raises `DerivationError` if the objective is not quadratic, or its Hessian can't be shown positive definite.
    """
    with explaining("minimise this"):
        space = Workspace([objective, wrt], given)
        value, variable = space.terms
        _require_free_variable(space, value, variable)
        assert isinstance(variable, Symbol)
        slope = Derivative(value, variable)
        gradient = space.worked_out(slope)
        is_scalar = variable.shape.is_scalar
        steps = [(equation(slope, gradient), "the derivative" if is_scalar else "the gradient")]
        origin = substitute(gradient, {variable: zeros(variable.shape)})
        curvature = _of_vector if variable.shape.is_column else _of_matrix
        scale, left, right, definite = curvature(space, slope, gradient, variable)
        target = space.worked_out(mul(power(scale, -1), negate(origin)))
        if is_scalar:
            image, solution = times(left, variable), space.worked_out(mul(target, inverse(left)))
        else:
            image, solution = chain(left, variable, right), chain(_inverted(left), target, _inverted(right))
            if any(isinstance(node, Blocks) for node in solution.walk()):
                solution = space.worked_out(solution)
        stationary = equation(slope, zeros(variable.shape))
        if image != variable:
            steps += [*definite, (rf"{stationary} \iff {equation(image, target)}", "the normal equations")]
            stationary = ""
        else:
            steps += definite
        steps.append((rf"{stationary} \iff {equation(variable, solution)}", "the one minimiser"))
        return space.derivation(steps)


def _require_free_variable(space: Workspace, value: Term, variable: Term) -> None:
    if not value.shape.is_scalar:
        raise DerivationError("the objective must be a scalar")
    if not isinstance(variable, Symbol) or variable.indices or variable.integer or variable.is_random:
        raise DerivationError(f"wrt must be one real scalar, vector or matrix symbol, not {latex(variable)}")
    if variable.name not in value.free:
        raise DerivationError(f"the objective does not depend on {variable.name}")
    if value.random:
        raise DerivationError("the objective is random: minimise its expectation")
    for hypothesis in space.hypotheses:
        if variable.name in hypothesis.free:
            raise DerivationError(f"the given {latex(hypothesis)} constrains {variable.name}, which must be free")
    algebra = space.algebra(ONE)
    for condition in conditions(Derivative(value, variable)):
        if not algebra.assume(condition) and variable.name in condition.free:
            raise DerivationError(f"{_not_quadratic(variable)}: it is smooth only where {latex(condition)}")


def _not_quadratic(variable: Symbol) -> DerivationError:
    return DerivationError(f"the objective is not quadratic in {variable.name}")


def _of_vector(space: Workspace, slope: Term, gradient: Term, variable: Symbol) -> tuple[Term, Term, Term, Steps]:
    """s, A and B such that the gradient is s A w B plus a constant, and the steps that show it definite."""
    second = Derivative(slope, variable)
    hessian = space.worked_out(second)
    if variable.name in hessian.free:
        raise _not_quadratic(variable)
    scale, matrix = split_scalars(hessian)
    if variable.shape.is_scalar:
        first, *rest = hessian.factors if isinstance(hessian, Mul) else (hessian,)
        scale, matrix = (first, mul(*rest)) if isinstance(first, Number) else (ONE, hessian)
    name = "the second derivative" if variable.shape.is_scalar else "the Hessian"
    return scale, matrix, Identity(ONE), [(equation(second, hessian), name), _definite(space, hessian, name)]


def _of_matrix(space: Workspace, slope: Term, gradient: Term, variable: Symbol) -> tuple[Term, Term, Term, Steps]:
    """The Hessian is s (B ⊗ A), which is definite if s A and B are."""
    algebra = space.algebra(slope)
    names = [algebra.differentiate.fresh() for _ in range(4)]
    sizes = (*variable.shape, *variable.shape)
    i, j, k, m = indices = [algebra.index(algebra.sort(algebra.one, algebra.scalar(size))) for size in sizes]
    scope = {name.name: algebra.value(index) for name, index in zip(names, indices, strict=True)}
    places = [ONE if size == ONE else name for name, size in zip(names, sizes, strict=True)]
    hessian = algebra.scalar(Derivative(Entry(gradient, *places[:2]), Entry(variable, *places[2:])), scope)
    if variable.name in hessian.names:
        raise _not_quadratic(variable)
    number, factors = factor(hessian)
    on_right = [(base, e) for base, e in factors if {j, m} & set(base.indices)]
    if any({i, k} & set(base.indices) for base, _ in on_right):
        raise DerivationError(
            f"the normal equations are not of the form A {variable.name} B = C; "
            f"write the objective in the vector of the columns of {variable.name}"
        )
    rows = product(algebra, [base**e for base, e in factors if (base, e) not in on_right]) * number
    columns = product(algebra, [base**e for base, e in on_right])
    row, column = (i, k) if sizes[0] != ONE else (None, None)
    first = read_back(algebra, rows, row, column, written=space.terms[0])
    right = read_back(algebra, columns, m, j, written=space.terms[0])
    scale, left = split_scalars(first) if sizes[0] != ONE else (first, Identity(ONE))
    steps = [
        _definite(space, part, f"the Hessian's factor for the {side}")
        for part, side in ((first, "rows"), (right, "columns"))
        if not isinstance(part, Identity)
    ]
    return scale, left, right, steps


def _definite(space: Workspace, matrix: Term, name: str) -> tuple[str, str]:
    claim = latex(Compare(">" if matrix.shape.is_scalar else "≻", matrix, zeros(matrix.shape)))
    result = check_latex(claim, space.given)
    if not result:
        verb = "is not always" if result.verdict is Verdict.REFUTED else "could not be shown to be"
        kind = "positive" if matrix.shape.is_scalar else "positive definite"
        raise DerivationError(f"{name}, {latex(matrix)}, {verb} {kind} under the givens\n{result}")
    return claim, "strict convexity"


def _inverted(matrix: Term) -> Term:
    return matrix if isinstance(matrix, Identity) else inverse(matrix)
