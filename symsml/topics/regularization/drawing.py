"""The error curves, one panel for each classifier."""

from typing import TYPE_CHECKING

from symsml.topics.regularization.experiment import Experiment

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_TICKS = {-15: "2⁻¹⁵", -10: "2⁻¹⁰", -5: "2⁻⁵", 0: "1", 5: "2⁵", 10: "2¹⁰", 15: "2¹⁵"}


def plot(experiment: Experiment) -> "Figure":
    """Errors against log λ. Their axis is a square root, so that the small ones, which decide, can be told apart."""
    import numpy as np
    from matplotlib.figure import Figure
    from matplotlib.patches import Patch

    figure = Figure(figsize=(7.6, 3.4), layout="constrained")
    panels = figure.subplots(1, len(experiment.curves), sharey=True, squeeze=False)[0]
    regimes = {"overfits": "#fbe3cf", "underfits": "#dfe3e8"}
    for axes, (name, curve) in zip(panels, experiment.curves.items(), strict=True):
        for label, errors, style in (("training", curve.training, "C0--"), ("validation", curve.validation, "C3-")):
            axes.plot(list(errors), [100 * float(error) for error in errors.values()], style, label=label)
        axes.plot(curve.best, 100 * float(curve.validation[curve.best]), "ko", markersize=4, label="best λ")
        for exponents, colour in zip((curve.overfitting, curve.underfitting), regimes.values(), strict=True):
            for k in exponents:
                axes.axvspan(k - 0.5, k + 0.5, color=colour, linewidth=0, antialiased=False, zorder=0)
        axes.set_title(name, size=10)
        axes.set(xlabel="λ", xlim=(-15.5, 15.5))
        axes.set_xticks(list(_TICKS), list(_TICKS.values()))
        axes.tick_params(labelsize=8)
    top = max(5, *[axes.dataLim.ymax for axes in panels])
    root, square = (lambda y: np.sign(y) * np.sqrt(np.abs(y))), (lambda y: y * np.abs(y))
    panels[0].set_yscale("function", functions=(root, square))
    panels[0].set(yticks=[0, 1, 2, 5, 10, 20, 30, 50, 75, 100], ylabel="error in % (square-root scale)")
    panels[0].set_ylim(-0.001 * top, 1.1 * top)
    handles = [*panels[0].get_lines(), *[Patch(color=colour, label=label) for label, colour in regimes.items()]]
    figure.legend(handles=handles, loc="outside lower center", ncols=5, frameon=False, fontsize=9)
    figure.suptitle(f"Data: {experiment.data}", size=10, parse_math=False, usetex=False)
    return figure
