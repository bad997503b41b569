"""Optima over a vector or a matrix.

A candidate, from the other side of the claim or from one Newton step, must be feasible and stationary up to a multiple
of the normal of one linear equation. The objective must be smooth with a definite Hessian on the feasible set, which
only linear conditions may bound. A linear objective over a ball is settled by Hölder's inequality.
"""

from collections.abc import Iterator

from symsml.algebra.poly import NONZERO, POSITIVE
from symsml.algebra.readback import readings
from symsml.errors import Undecided, attempt
from symsml.provers.analysis.cases import Case, NoValue
from symsml.provers.analysis.intervals import unused
from symsml.provers.analysis.smoothness import prepared, smoothness
from symsml.terms import (
    INFINITY,
    ONE,
    Compare,
    Derivative,
    Det,
    ForAll,
    Mul,
    Optimum,
    Shape,
    Statement,
    Symbol,
    Term,
    substitute,
)
from symsml.terms.abbreviations import inner, norm, ones, p_norm, zeros
from symsml.terms.build import (
    add,
    compare,
    conjuncts,
    divide,
    inverse,
    matmul,
    mul,
    negate,
    power,
    sqrt,
    subtract,
    transpose,
)
from symsml.terms.conditions import conditions
from symsml.terms.operators import passes_to_a_limit


def array_optimum(case: Case, node: Optimum, hint: Term | None) -> Term:
    w = unused(case, node.variable, node, hint or node)
    case = case.assuming()
    body = prepared(case, substitute(node.body, {node.variable: w}), w)
    constraints = conjuncts(substitute(node.constraint, {node.variable: w}))
    problem = _Problem(case, w, body if node.is_least else negate(body), constraints)
    wants_point = node.is_point
    if len(constraints) == 1 and (found := problem.over_ball(wants_point)) is not None:
        return found if wants_point or node.is_least else negate(found)
    point = problem.minimiser(hint if wants_point else None, wants_point)
    return point if wants_point else substitute(body, {w: point})


class _Problem:
    def __init__(self, case: Case, w: Symbol, objective: Term, constraints: list[Statement]) -> None:
        self.case, self.w, self.objective = case, w, objective
        self.region = [*constraints, *[need for need in conditions(objective) if w.name in need.free]]
        self.origin = zeros(w.shape)

    def at(self, value: Term, point: Term) -> Term:
        return substitute(self.case.algebra.differentiate(value), {self.w: point})

    def is_constant(self, value: Term) -> bool:
        return not any(self.w.name in entry.names for entry in self.case.algebra.entries(value))

    def are_equal(self, left: Term, right: Term) -> bool:
        return all(map(self.case.vanishes, self.case.algebra.entries(subtract(left, right))))

    def plain(self, value: Term) -> Term:
        """In matrix notation, without the variable if it cancels."""
        written = readings(self.case.algebra, value, self.case.written)[0]
        if not self.are_equal(written, value):
            raise Undecided("a closed form could not be written down")
        return written

    def over_ball(self, wants_point: bool) -> Term | None:
        w, bound = self.w, self.region[0]
        if len(self.region) > 1 or not isinstance(bound, Compare) or bound.relation not in "≤=":
            return None
        if w.name in bound.right.free or not bound.left.shape.is_scalar or smoothness(self.objective, w):
            return None
        if not self.is_constant(gradient := Derivative(self.objective, w)):
            return None
        slope = self.plain(gradient)
        balls = [(norm(w), bound.right, norm(slope)), (inner(w, w), sqrt(bound.right), norm(slope))]
        if w.shape.is_column and not wants_point:
            balls += [(p_norm(w, p), bound.right, p_norm(slope, q)) for p, q in ((INFINITY, ONE), (ONE, INFINITY))]
        for measure, radius, dual in balls:
            if self.are_equal(bound.left, measure) and self.case.has(self.case.poly(bound.right), POSITIVE):
                if not wants_point:
                    return subtract(self.at(self.objective, self.origin), mul(radius, dual))
                if not self.case.has(self.case.poly(inner(slope, slope)), NONZERO):
                    raise NoValue
                return mul(-1, divide(radius, dual), slope)
        return None

    def minimiser(self, hint: Term | None, must_be_unique: bool) -> Term:
        equations = [c for c in self.region if isinstance(c, Compare) and c.relation == "=" and c.left.shape.is_scalar]
        if len(equations) > 1 or not all(self._is_linear(c) for c in self.region):
            raise Undecided("an optimum may have only linear constraints, and one equation")
        inside = self.case.assuming(*self.region)
        if not all(map(inside.holds, smoothness(self.objective, self.w))):
            raise Undecided("an objective is not smooth")
        gradient = Derivative(self.objective, self.w)
        curvature = self._curvature(gradient)
        scale, matrix = _apart(curvature)
        if not inside.prover.proves(Compare("≻", curvature, zeros(curvature.shape))):
            is_flat_somewhere = self.region or not self.is_constant(curvature)
            if is_flat_somewhere or not inside.prover.proves(Compare("⪰", curvature, zeros(curvature.shape))):
                raise Undecided("an objective is not known to be strictly convex")
            if not (self.case.holds(compare(scale, "≠", 0)) and self.case.holds(compare(Det(matrix), "≠", 0))):
                raise NoValue if must_be_unique else Undecided("a minimum need not be attained")
        # What is definite is invertible.
        sure = self.case.assuming(compare(Det(matrix), "≠", 0)) if self.is_constant(curvature) else self.case
        gap = subtract(equations[0].left, equations[0].right) if equations else None
        for point in self._candidates(hint, gradient, curvature, gap):
            slope = self.at(gradient, point)
            needs = [*conditions(point), *[substitute(c, {self.w: point}) for c in self.region]]
            if gap is not None:
                normal = self.at(Derivative(gap, self.w), point)
                across = normal
                if sure is not self.case and self.w.shape.is_column:
                    across = matmul(inverse(matrix), normal)
                needs.append(compare(inner(across, normal), "≠", 0))
                slope = subtract(mul(inner(across, normal), slope), mul(inner(across, slope), normal))
            known = sure.prover.assuming()
            for need in [*needs, Compare("=", slope, self.origin)]:
                if not (sure.is_plain(need) or known.proves(need)):
                    break
                known.algebra.assume(need)
            else:
                return point
        raise Undecided("no optimum was found")

    def _is_linear(self, constraint: Statement) -> bool:
        """Whether it bounds an affine function that is defined everywhere."""
        if isinstance(constraint, ForAll):
            return all(map(self._is_linear, conjuncts(constraint.body)))
        if not isinstance(constraint, Compare) or constraint.relation not in "<≤=≥>":
            return False
        gap = subtract(constraint.left, constraint.right)
        if not (gap.shape.is_scalar or (gap.shape.is_column and self.w.shape.is_column)):
            return False
        is_total = not any(isinstance(need, Compare) and need.relation != "≤" for need in smoothness(gap, self.w))
        return is_total and self.is_constant(Derivative(gap, self.w))

    def _curvature(self, gradient: Term) -> Term:
        """The Hessian; for a matrix W, a matrix H such that the gradient is HW or WH plus a constant."""
        w = self.w
        if w.shape.is_column:
            return self.plain(Derivative(gradient, w))
        linear = subtract(self.at(gradient, w), self.at(gradient, self.origin))
        for turn in (lambda matrix: matrix, transpose):
            # H is read off the gradient at a W whose columns, or rows, are all one vector.
            size, count = turn(w).shape
            vector, spread = Symbol(f"{w.name}%", Shape(size, ONE)), ones(Shape(count, ONE))
            image = matmul(turn(substitute(linear, {w: turn(matmul(vector, transpose(spread)))})), spread)
            matrix = attempt(self.plain, Derivative(divide(image, count), vector))
            if matrix and vector.name not in matrix.free and self.are_equal(turn(linear), matmul(matrix, turn(w))):
                return matrix
        raise Undecided("an objective is not known to be strictly convex")

    def _candidates(self, hint: Term | None, gradient: Term, curvature: Term, gap: Term | None) -> Iterator[Term]:
        if hint is not None and hint.shape == self.w.shape and not passes_to_a_limit(hint):
            yield hint
        normal = None if gap is None else self.plain(Derivative(gap, self.w))
        start, direction = self.origin, normal
        if self.is_constant(curvature):
            (scale, matrix), slope = _apart(curvature), self.plain(self.at(gradient, self.origin))
            if not self.w.shape.is_column:
                pairs = ((inverse(matrix), slope), (slope, inverse(matrix)))
                steps = [matmul(a, b) for a, b in pairs if a.shape.columns == b.shape.rows]
                yield from (mul(-1, power(scale, -1), step) for step in steps)
            else:
                start = mul(-1, power(scale, -1), matmul(inverse(matrix), slope))
                direction = normal and matmul(inverse(matrix), normal)
        if gap is None or normal is None or direction is None:
            yield start
        else:
            yield add(start, mul(-1, divide(self.at(gap, start), inner(normal, direction)), direction))


def _apart(matrix: Term) -> tuple[Term, Term]:
    """A scalar and a matrix whose product it is."""
    factors = matrix.factors if isinstance(matrix, Mul) else (matrix,)
    return mul(*[f for f in factors if f.shape.is_scalar]), mul(*[f for f in factors if not f.shape.is_scalar])
