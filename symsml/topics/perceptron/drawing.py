"""The perceptron's updates in the plane, one panel each."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from symsml import DerivationError
from symsml.topics.perceptron.training import Training, train

if TYPE_CHECKING:
    from matplotlib.figure import Figure, SubFigure

MAX_PANELS, _COLUMNS = 8, 4
_CLASSES = {1: ("#1f6fb2", "o"), -1: ("#d9661f", "s")}


def plot(training: Training, at: Mapping[Any, Any] | None = None, *, panel: "SubFigure | None" = None) -> "Figure":
    """`at` gives each symbol a number. Of a long run, it shows the first updates and the last."""
    import numpy as np
    from matplotlib.figure import Figure

    if len(training.weights) != 2:
        raise DerivationError(
            f"only points in the plane can be drawn, and these have dimension {len(training.weights)}"
        )
    rows = [[value.subs(at or {}) for value in point] for point in training.points]
    if free := sorted(str(symbol) for row in rows for value in row for symbol in value.free_symbols):
        raise DerivationError(f"to draw the points, give {free[0]} a number with `at`")
    updates = list(enumerate((train(rows, training.labels) if at else training).updates, 1))
    shown = [*updates[:-1][: MAX_PANELS - 1], updates[-1]]
    points, labels = np.array(rows, dtype=float), np.array(training.labels)
    reach = 1.35 * np.abs(points).max()
    columns = min(len(shown), _COLUMNS)
    height = -(-len(shown) // columns)
    figure = panel or Figure(figsize=(max(1.9 * columns, 4), 2.1 * height + 0.45), layout="constrained")
    for place, (number, update) in enumerate(shown, 1):
        axes = figure.add_subplot(height, columns, place, xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal")
        weights = np.array(update.weights, dtype=float)
        axes.set_title(f"{number}: w = ({weights[0]:.4g}, {weights[1]:.4g})".replace("-", "−"), size=9)
        axes.tick_params(labelsize=7)
        if length := np.hypot(*weights):
            ahead = 2 * reach * weights / length
            along = np.array([-ahead[1], ahead[0]])
            axes.fill(*np.transpose([along, along + ahead, ahead - along, -along]), color=_CLASSES[1][0], alpha=0.1)
            axes.plot(*np.transpose([along, -along]), color="0.3", linewidth=1)
            arrow = {"arrowstyle": "-|>", "color": "black", "shrinkA": 0, "shrinkB": 0}
            axes.annotate("", tuple(weights * min(1, 0.95 * reach / length)), (0, 0), arrowprops=arrow)
        for label, (colour, marker) in _CLASSES.items():
            name = f"label {label:+}".replace("-", "−")
            axes.plot(*points[labels == label].T, marker, color=colour, markersize=5, label=name)
        axes.plot(*points[update.point], "o", color="black", fillstyle="none", markersize=11, label="updated on")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False, fontsize=9)
    return figure.figure
