"""The plot of a comparison."""

from collections.abc import Sequence

import numpy as np

from workbench.draw.palette import BLUE, GREEN, GREY, INK, ORANGE
from workbench.tools.common.plots import label_right, strips
from workbench.tools.compare.movements import Movement
from workbench.widgets.charts import Chart

VERDICT_COLOURS = {"higher": BLUE, "lower": ORANGE, "same": GREEN, "cannot tell": GREY}


def differences(rows: Sequence[Movement]) -> Chart:
    heading = "After minus before, with its 95% interval (shaded: too small to matter)"
    figure, panels = strips([row.title if row.measure.counts is None else row.name for row in rows], heading)
    for axes, row in zip(panels, rows, strict=True):
        found, colour, scale = row.found, VERDICT_COLOURS[row.verdict], 100 if row.measure.is_share else 1
        marks = scale * np.array([found.low, found.high, found.diff, found.margin])
        reach = np.abs(marks[np.isfinite(marks)]).max(initial=0) or 1
        low, high, diff, margin = marks
        axes.set_xlim(-1.1 * reach, 1.1 * reach)
        axes.axvspan(-margin, margin, color=GREY, alpha=0.18, linewidth=0)
        axes.axvline(0, color=INK, linewidth=0.8)
        if np.isfinite(high - low):
            axes.hlines(0, low, high, color=colour, linewidth=4)
        else:
            axes.axhline(0, color=colour, linewidth=1, linestyle=":")
            axes.set_xticks([])
        axes.plot(diff, 0, "o", color="white", markeredgecolor=colour, markersize=5)
        label_right(axes, " → ".join(row.sides), colour, row.verdict)
        if row.measure.is_share:
            axes.xaxis.set_major_formatter("{x:g} pts")
    return figure
