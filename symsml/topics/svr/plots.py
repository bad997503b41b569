"""The ε-insensitive loss, and the tube around a fitted model."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from symsml.topics.svr.data import EPSILON, REGULARIZATION, read_problem, solve

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def plot(
    points: Sequence[Any], targets: Sequence[Any], epsilon: float = EPSILON, regularization: float = REGULARIZATION
) -> "Figure":
    """The tube is drawn over the input if there is one feature, and otherwise over the prediction."""
    from matplotlib.figure import Figure

    problem = read_problem(points, targets, epsilon, regularization)
    predictions, width = problem.points @ solve(problem), problem.epsilon
    residuals = problem.targets - predictions
    figure = Figure(figsize=(6.4, 3.2), layout="constrained")
    loss, tube = figure.subplots(1, 2)
    reach = max(1.2 * abs(residuals).max(), 2 * width) or 1
    loss.axvspan(-width, width, color="C0", alpha=0.15, lw=0)
    loss.plot([-reach, -width, width, reach], [reach - width, 0, 0, reach - width], color="C0")
    loss.plot(residuals, np.maximum(0, abs(residuals) - width), "o", color="black", ms=4)
    loss.set(xlabel=r"residual $\xi$", ylabel="loss", xmargin=0)
    has_one_feature = problem.points.shape[1] == 1
    places = problem.points[:, 0] if has_one_feature else predictions
    order = np.argsort(places)
    line = predictions[order]
    tube.plot(places[order], line, color="C0", label="model")
    tube.fill_between(places[order], line - width, line + width, color="C0", alpha=0.15, lw=0, label=r"$\pm\epsilon$")
    edges = predictions + np.clip(residuals, -width, width)
    tube.vlines(places, edges, problem.targets, color="C3", label="slack")
    tube.plot(places, problem.targets, "o", color="black", ms=4, label="sample")
    tube.set(xlabel="$x$" if has_one_feature else r"$\langle w, x \rangle$", ylabel="$y$")
    figure.legend(loc="outside upper center", ncols=4, frameon=False)
    return figure
