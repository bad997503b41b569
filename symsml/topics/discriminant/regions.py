"""Which class a point goes to, and what kind of curve parts two classes in the plane. Both are exact."""

from collections.abc import Sequence
from typing import Any

import sympy as sp

from symsml import DerivationError, check
from symsml.topics.discriminant.boundaries import difference, two_classes
from symsml.topics.discriminant.classes import Gaussian, read_classes, require_numbers
from symsml.topics.inputs import exact_matrix


def classify(
    point: Sequence[Any], means: Sequence[Any], covariances: Sequence[Any], priors: Sequence[Any] | None = None
) -> int:
    """The most probable class at the point, counted from 1. A tie goes to the first."""
    classes, coordinates = read_classes(means, covariances, priors), exact_matrix(point, "the point")
    require_numbers(classes, "classify a point")
    if coordinates.free_symbols or 1 not in coordinates.shape or len(coordinates) != len(classes[0].point):
        raise DerivationError(f"the point must be {len(classes[0].point)} numbers, as the means are")
    values = [each.discriminant().xreplace(dict(zip(each.point, coordinates, strict=True))) for each in classes]
    best = 0
    for place in range(1, len(values)):
        if _sign(values[place] - values[best]) > 0:
            best = place
    return best + 1


def conic(means: Sequence[Any], covariances: Sequence[Any], priors: Sequence[Any] | None = None) -> str:
    """The kind of boundary between two classes in the plane, such as "a parabola"."""
    return kind_of_curve(*two_classes(means, covariances, priors))


def kind_of_curve(first: Gaussian, second: Gaussian) -> str:
    """By the invariants of the conic's 3×3 matrix."""
    require_numbers([first, second], "name the curve")
    if len(first.point) != 2:
        raise DerivationError(f"a conic lies in 2 dimensions, not in {len(first.point)}")
    scale = sp.Dummy()
    form = sp.Poly(difference(first, second), *first.point)
    if form.total_degree() == 1:
        return "a line"
    matrix = sp.hessian(form.homogenize(scale).as_expr(), [*first.point, scale])
    quadratic, whole = matrix[:2, :2], _sign(matrix.det(method="laplace"))
    spread = _sign(quadratic.det())
    if spread < 0:
        return "a hyperbola" if whole else "two crossing lines"
    if spread == 0:
        if whole:
            return "a parabola"
        return ("two parallel lines", "a line", "empty")[_sign(matrix.minor(0, 0) + matrix.minor(1, 1)) + 1]
    oval = "a circle" if quadratic == quadratic[0] * sp.eye(2) else "an ellipse"
    return (oval, "a point", "empty")[whole * _sign(quadratic.trace()) + 1]


def _sign(number: Any) -> int:
    number = sp.expand(number)
    for sign, relation in ((1, sp.Gt), (-1, sp.Lt), (0, sp.Eq)):
        if check(relation(number, 0, evaluate=False)):
            return sign
    raise DerivationError(f"the sign of {number} could not be decided")
