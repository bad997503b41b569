"""The point of a convex hull that is nearest to the origin, exactly, by Wolfe's algorithm."""

from collections.abc import Mapping
from typing import Any

import sympy as sp

Vector = tuple[Any, ...]


def dot(left: Vector, right: Vector) -> Any:
    total: Any = sum(a * b for a, b in zip(left, right, strict=True))
    return total if total.is_Rational else sp.expand(total)


def mixture(points: Mapping[int, Vector], shares: Mapping[int, Any]) -> Vector:
    return tuple(dot(tuple(shares.values()), axis) for axis in zip(*[points[k] for k in shares], strict=True))


def nearest_shares(points: Mapping[int, Vector]) -> dict[int, Any]:
    """Positive shares, with sum 1, of the rational points that make it up.

    Each round comes strictly nearer, so no set of points comes twice and the search ends.
    """
    shares = {next(iter(points)): sp.S.One}
    while True:
        nearest = mixture(points, shares)
        score, entering = min((dot(nearest, point), k) for k, point in points.items())
        if score >= dot(nearest, nearest):
            return dict(sorted(shares.items()))
        shares[entering] = sp.S.Zero
        while min((goal := _affine_shares(points, list(shares))).values()) < 0:
            # Go towards the goal as far as the hull reaches, and drop a point whose share is used up.
            step = min(share / (share - goal[k]) for k, share in shares.items() if goal[k] < 0)
            shares = {k: moved for k, share in shares.items() if (moved := share + step * (goal[k] - share))}
        shares = {k: share for k, share in goal.items() if share}


def _affine_shares(points: Mapping[int, Vector], chosen: list[int]) -> dict[int, Any]:
    """The same for the affine hull, where shares may be negative."""
    gram = sp.Matrix([[1 + dot(points[i], points[j]) for j in chosen] for i in chosen])
    solution = list(gram.LUsolve(sp.ones(len(chosen), 1)))
    return {k: share / sum(solution) for k, share in zip(chosen, solution, strict=True)}
