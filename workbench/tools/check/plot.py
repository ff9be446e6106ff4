"""The plot of a spec's targets."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from workbench.draw.palette import GREEN, GREY, ORANGE, RED
from workbench.widgets.charts import Chart, percent

if TYPE_CHECKING:
    from workbench.tools.check.readings import Reading
from workbench.tools.common.plots import label_right, strips


def targets(readings: Sequence["Reading"]) -> Chart:
    figure, panels = strips([r.target.id for r in readings], "Measured value and 95% interval, against the target")
    for axes, reading in zip(panels, readings, strict=True):
        target = reading.target
        marks = np.array([target.low, target.high, reading.value, reading.low, reading.high], float)
        least, most = np.min(marks[np.isfinite(marks)]), np.max(marks[np.isfinite(marks)])
        pad = 0.3 * ((most - least) or abs(most) or 1)
        left, right = least - pad, most + pad
        if reading.is_share:
            left, right = max(left, -0.01), min(right, 1.01)
            percent(axes.xaxis)
        colour = GREEN if reading.met else GREY if reading.cannot_tell else RED if target.hard else ORANGE
        band = (left if target.low is None else target.low, right if target.high is None else target.high)
        axes.axvspan(*band, color=GREEN, alpha=0.18)
        axes.hlines(0, *reading.noise, color=colour, linewidth=3)
        axes.plot(reading.value, 0, "o", color=colour)
        axes.set_xlim(left, right)
        label_right(axes, reading.measured, colour, reading.status)
    return figure
