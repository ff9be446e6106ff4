"""Parts that several tools' plots share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, TwoSlopeNorm

from workbench.draw.palette import BLUE, GRID, INK, ORANGE
from workbench.widgets.charts import Chart, chart, plain, title

_UNEVEN = LinearSegmentedColormap.from_list("wins", [ORANGE, "#fafafa", BLUE]).with_extremes(bad=GRID)
LEAST_REACH = 0.25  # so that a nearly even table looks it


def uneven_colours(shares: Any, even: float) -> dict[str, Any]:
    """For `imshow`: orange under an even share, white at it, and blue over it."""
    reach = max(LEAST_REACH, np.abs(np.nan_to_num(shares - even)).max())
    return {"cmap": _UNEVEN, "norm": TwoSlopeNorm(even, max(even - reach, 0), min(even + reach, 1))}


def margin_colours(margins: Any, least_reach: float) -> dict[str, Any]:
    """The same, for values that are even at 0."""
    reach = max(least_reach, np.abs(np.nan_to_num(margins)).max())
    return {"cmap": _UNEVEN, "norm": TwoSlopeNorm(0, -reach, reach)}


def strips(labels: Sequence[str], heading: str) -> tuple[Chart, list[Axes]]:
    """A thin panel a row, since each has a scale of its own."""
    figure, panels = chart(len(labels), height=0.35 + 0.5 * len(labels))
    for axes, label in zip(panels, labels, strict=True):
        axes.set(yticks=[0], yticklabels=[plain(label)], ylim=(-1, 1))
        axes.tick_params(axis="x", labelsize=8, pad=1, length=2)
        axes.tick_params(axis="y", length=0)
        axes.locator_params(axis="x", nbins=5)
        axes.ticklabel_format(axis="x", useOffset=False)
        axes.spines["left"].set_visible(False)
        axes.grid(visible=False)
    title(panels[0], heading)
    return figure, panels


def label_right(axes: Axes, figures: str, colour: str, verdict: str) -> None:
    for text, below, style in ((figures, 0, {"color": INK}), (verdict, -11, {"color": colour, "weight": "bold"})):
        axes.annotate(text, (1, 0.5), (7, below), "axes fraction", "offset points", fontsize=9, **style)  # type: ignore[arg-type]
