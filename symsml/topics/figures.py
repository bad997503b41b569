"""Figures that stand alone or become the panels of a larger one."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from symsml.topics.sections import Plot

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_TITLE_INCHES = 0.35


def together(plots: Sequence[Plot]) -> "Figure":
    """One plot as it is, or several with their names, one below another and each at its own size."""
    from matplotlib.figure import Figure

    alone = [plot.draw() for plot in plots]
    if len(alone) == 1:
        return alone[0]
    heights = [each.get_figheight() + _TITLE_INCHES for each in alone]
    figure = Figure(figsize=(max(each.get_figwidth() for each in alone), sum(heights)), layout="constrained")
    for plot, panel in zip(
        plots, figure.subfigures(len(plots), squeeze=False, height_ratios=heights).flat, strict=True
    ):
        plot.draw(panel=panel)
        panel.suptitle(plot.name.replace("-", " ").capitalize(), size="medium", weight="bold")
    return figure
