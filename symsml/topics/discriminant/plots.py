"""Densities, decision regions and their boundary, on a line or in the plane."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import sympy as sp

from symsml import DerivationError
from symsml.topics.discriminant.classes import read_classes, require_numbers

if TYPE_CHECKING:
    from matplotlib.figure import Figure, SubFigure

_DEVIATIONS, _SAMPLES, _TINT, _MOST_STRETCH = 4, 400, 0.15, 5


def plot(
    means: Sequence[Any],
    covariances: Sequence[Any],
    priors: Sequence[Any] | None = None,
    *,
    panel: "SubFigure | None" = None,
) -> "Figure":
    """For two or more classes in one or two dimensions."""
    from matplotlib.figure import Figure

    classes = read_classes(means, covariances, priors)
    require_numbers(classes, "draw the classes")
    point = list(classes[0].point)
    if len(point) > 2:
        raise DerivationError(f"only 1 or 2 dimensions can be drawn, not {len(point)}")
    centres = np.array([list(each.mean) for each in classes], dtype=float)
    reach = _DEVIATIONS * np.sqrt(np.array([list(each.covariance.diagonal()) for each in classes], dtype=float))
    low, high = (centres - reach).min(0), (centres + reach).max(0)
    # One scale for both axes shows the true shapes, unless the features have very different units.
    is_square = len(point) == 2 and (high - low).max() < _MOST_STRETCH * (high - low).min()
    half = (high - low).max() / 2 if is_square else (high - low) / 2
    grid = np.meshgrid(*np.linspace((low + high) / 2 - half, (low + high) / 2 + half, _SAMPLES).T)
    functions = [sp.lambdify(point, each.discriminant().evalf(), "numpy") for each in classes]
    scores = np.array([function(*grid) for function in functions])
    figure = panel or Figure(figsize=(5.5 if is_square else 6, 4), layout="constrained")
    axes = figure.subplots()
    for k, (score, centre) in enumerate(zip(scores, centres, strict=True)):
        lead, colour, label = score - np.delete(scores, k, axis=0).max(axis=0), f"C{k}", f"class {k + 1}"
        if len(point) == 1:
            (x,) = grid
            axes.plot(x, np.exp(score), color=colour, label=label)
            axes.fill_between(
                x, 0, 1, where=lead >= 0, color=colour, alpha=_TINT, lw=0, transform=axes.get_xaxis_transform()
            )
            for place in np.flatnonzero(np.diff(lead >= 0)):
                axes.axvline(
                    x[place] + (x[1] - x[0]) * lead[place] / (lead[place] - lead[place + 1]), color="black", lw=1.2
                )
            continue
        if lead.max() > 0:
            axes.contourf(*grid, lead, levels=[0, lead.max()], colors=[colour], alpha=_TINT)
            axes.contour(*grid, lead, levels=[0], colors="black", linewidths=1.2)
        levels = functions[k](*centre) - np.array([3, 2, 1]) ** 2 / 2
        axes.contour(*grid, score, levels=levels, colors=colour, linewidths=0.9, linestyles="solid")
        axes.plot(*centre, "o", color=colour, label=label)
    axes.plot([], [], color="black", lw=1.2, label="boundary")
    axes.set(xlabel="$x_1$", ylabel="$x_2$" if point[1:] else "prior × density", xlim=(grid[0].min(), grid[0].max()))
    figure.legend(loc="outside right upper", frameon=False)
    return figure.figure
