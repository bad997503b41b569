"""The quadratic program for given data, and its solution, in floating point."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from symsml import DerivationError
from symsml.topics.arrays import floats

EPSILON, REGULARIZATION = 0.5, 0.1
_GAP, _MOST_STEPS = 1e-10, 200


class Problem(NamedTuple):
    points: Any
    targets: Any
    epsilon: float
    regularization: float

    def pieces(self) -> tuple[Any, Any]:
        """A and b such that the slacks (ν, ν*) are at least b - Aw."""
        return np.vstack([self.points, -self.points]), np.concatenate([self.targets, -self.targets]) - self.epsilon

    def risk(self, weights: Any) -> float:
        losses = np.maximum(0, abs(self.targets - self.points @ weights) - self.epsilon)
        return float(losses.mean() + self.regularization / 2 * weights @ weights)


class StandardForm(NamedTuple):
    """Minimise ½ zᵀPz + qᵀz under Gz ≤ h, where z stacks w, ν and ν*. All are NumPy arrays."""

    P: Any
    q: Any
    G: Any
    h: Any


def read_problem(points: Any, targets: Any, epsilon: Any, regularization: Any) -> Problem:
    inputs, outputs = floats(points, "the points"), floats(targets, "the targets")
    width, strength = floats(epsilon, "epsilon"), floats(regularization, "the regularization")
    if 1 not in outputs.shape or outputs.size != len(inputs):
        raise DerivationError(f"give one target for each of the {len(inputs)} points, not {outputs.size}")
    if width.size != 1 or width.item() < 0:
        raise DerivationError(f"epsilon must be a number that is not negative, not {epsilon}")
    if strength.size != 1 or strength.item() <= 0:
        raise DerivationError(f"the regularization must be a positive number, not {regularization}")
    return Problem(inputs, outputs.ravel(), width.item(), strength.item())


def standard_form(
    points: Sequence[Any], targets: Sequence[Any], epsilon: float = EPSILON, regularization: float = REGULARIZATION
) -> StandardForm:
    """`points` has a row for each sample, or one number if there is one feature."""
    problem = read_problem(points, targets, epsilon, regularization)
    (count, features), (slopes, offsets) = problem.points.shape, problem.pieces()
    none, identity = np.zeros(2 * count), np.eye(2 * count)
    return StandardForm(
        np.diag(np.concatenate([np.full(features, problem.regularization), none])),
        np.concatenate([np.zeros(features), none + 1 / count]),
        0 - np.block([[slopes, identity], [np.zeros_like(slopes), identity]]),
        0 - np.concatenate([offsets, none]),
    )


def fit(
    points: Sequence[Any], targets: Sequence[Any], epsilon: float = EPSILON, regularization: float = REGULARIZATION
) -> Any:
    """The weights that minimise the regularised risk."""
    return solve(read_problem(points, targets, epsilon, regularization))


def solve(problem: Problem) -> Any:
    """By a primal-dual interior-point method, which stops when the dual objective certifies the risk."""
    (slopes, offsets), strength = problem.pieces(), problem.regularization
    weights = np.zeros(slopes.shape[1])
    tolerance = _GAP * problem.risk(weights)
    if not tolerance:
        return weights
    slacks, half = np.maximum(offsets, 0) + abs(offsets).max(), np.full(len(offsets), 1 / len(offsets))
    # The multipliers, their distances from 1/m, the constraints' surpluses and the slacks all stay positive.
    state = np.array([half, half, slacks - offsets, slacks])
    with np.errstate(all="ignore"):
        for _ in range(_MOST_STEPS):
            alpha, room, surplus, slacks = state
            combination = slopes.T @ alpha
            if problem.risk(weights) - offsets @ alpha + combination @ combination / (2 * strength) <= tolerance:
                return weights
            barrier = (alpha @ surplus + room @ slacks) / (10 * len(alpha))
            spread, residual = surplus / alpha + slacks / room, barrier / alpha - surplus - barrier / room + slacks
            system = strength * np.eye(len(weights)) + slopes.T / spread @ slopes
            if not np.isfinite(system).all():
                break
            move = np.linalg.lstsq(
                system, combination - strength * weights + slopes.T @ (residual / spread), rcond=None
            )[0]
            shift = (residual - slopes @ move) / spread
            change = np.array(
                [
                    shift,
                    -shift,
                    (barrier - surplus * shift) / alpha - surplus,
                    (barrier + slacks * shift) / room - slacks,
                ]
            )
            length = 0.95 / max(0.95, (-change / state).max())
            weights, state = weights + length * move, state + length * change
    raise DerivationError("the program could not be solved in floating point: scale the data, or regularise more")
