"""The worked example, with its own data or a user's."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from symsml import DerivationError
from symsml.topics.sections import Formula, Plot, Section, Table
from symsml.topics.svr.data import EPSILON, REGULARIZATION, Problem, read_problem, solve
from symsml.topics.svr.losses import insensitive_loss, linear_program
from symsml.topics.svr.plots import plot
from symsml.topics.svr.programs import dual, dual_weights, quadratic_program, weak_duality

_POINTS, _TARGETS = (-3, -2, -1, 0.5, 1, 2, 3, 4), (-2.5, -0.5, -1, 1.5, 0.5, 2, 1, 3)
_LONGEST_TABLE = 20


def example(
    points: Sequence[Any] | None = None,
    targets: Sequence[Any] | None = None,
    epsilon: float = EPSILON,
    regularization: float = REGULARIZATION,
) -> list[Section]:
    if points is None and targets is None:
        points, targets = _POINTS, _TARGETS
    if points is None or targets is None:
        raise DerivationError("give both the points and their targets")
    fitted = _fitted(read_problem(points, targets, epsilon, regularization))
    return [*_theory(), fitted]


def _theory() -> Iterator[Section]:
    yield Section(
        "The loss",
        [
            r"A residual $\xi$ costs nothing while it stays within $\epsilon$ of zero. Beyond that tube, the loss "
            r"grows linearly.",
            insensitive_loss(),
        ],
    )
    yield Section(
        "The loss as a linear program",
        [
            r"Give each side of the tube a slack: $\nu$ above and $\nu^*$ below. Their constraints are separate, so "
            r"the least value of $\nu + \nu^*$ is the sum of their least values. No residual lies on both sides, so "
            r"one of these is zero.",
            linear_program().derivation,
        ],
    )
    yield Section(
        "The hinge loss",
        [
            r"The same rewriting serves any convex piecewise-linear loss. The hinge loss of a margin $\xi$ needs one "
            r"slack.",
            linear_program(r"(1 - \xi)_+", []).derivation,
        ],
    )
    yield Section(
        "The pinball loss",
        [
            r"The loss for the quantile $\tau$ needs two.",
            linear_program(r"\max(\tau \xi, (\tau - 1) \xi)", [r"0 < \tau < 1"]).derivation,
        ],
    )
    yield Section(
        "The quadratic program",
        [
            r"The regularised risk $J$ of a linear model is its mean loss on $m$ samples plus a penalty. With two "
            r"slacks for each sample, it is the least value of the last line. So minimising $J$ is minimising that "
            r"line over $w$, $\nu$ and $\nu^*$ together: a quadratic objective under linear constraints.",
            quadratic_program(),
        ],
    )
    yield Section(
        "Multipliers",
        [
            r"Weigh the two sides of each sample by the multipliers $\alpha_i$ and $\alpha_i^*$. This bounds the risk "
            r"from below, by the program's Lagrangian with the slacks minimised out.",
            weak_duality(),
        ],
    )
    yield Section(
        "The weights",
        [r"Call that bound $L$. The weights that minimise it are a combination of the samples.", dual_weights()],
    )
    yield Section(
        "The dual",
        [
            r"The least value of $L$ is the dual objective. The dual program maximises it over multipliers between $0$ "
            r"and $1/m$.",
            dual(),
            "Its maximum equals the least risk, because a feasible convex quadratic program has no duality gap. That "
            "theorem is not machine-checked.",
        ],
    )


def _fitted(problem: Problem) -> Section:
    weights = solve(problem)
    residuals = problem.targets - problem.points @ weights
    slacks = [np.maximum(0, sign * residuals - problem.epsilon) for sign in (1, -1)]
    values = np.column_stack([problem.targets, residuals, *slacks])[:_LONGEST_TABLE]
    scale, (count, features) = abs(problem.targets).max(), problem.points.shape
    return Section(
        "A fitted model",
        [
            rf"For {count} samples, with ${_number(problem.epsilon)}$ for $\epsilon$ and "
            rf"${_number(problem.regularization)}$ for $\lambda$, the program has {features + 2 * count} variables and "
            rf"{4 * count} constraints. Solved in floating point, and so not machine-checked, it gives $w$ as "
            rf"${_vector(weights)}$ and the risk ${_number(problem.risk(weights))}$.",
            Table(
                "The residuals and slacks" + (f" of the first {len(values)} samples." if count > len(values) else "."),
                [Formula(name) for name in ("x_i", "y_i", r"\xi_i", r"\nu_i", r"\nu_i^*")],
                [
                    [Formula(_vector(point)), *[Formula(_number(value, scale)) for value in row]]
                    for point, row in zip(problem.points, values, strict=False)
                ],
            ),
            Plot("tube", "The loss of each residual, and the tube around the fitted model.", partial(plot, *problem)),
        ],
    )


def _number(value: float, scale: float = 0) -> str:
    """To four digits. What is negligible beside `scale` is the solver's error, and is shown as 0."""
    digits, _, exponent = f"{value if abs(value) > 1e-7 * scale else 0:.4g}".partition("e")
    return rf"{digits} \cdot 10^{{{int(exponent)}}}" if exponent else digits


def _vector(values: Any) -> str:
    entries = ", ".join(_number(value, abs(values).max()) for value in values)
    return f"({entries})" if len(values) > 1 else entries
