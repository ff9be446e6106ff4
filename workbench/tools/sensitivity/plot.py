"""The plot of each parameter's share of the variance."""

import pandas as pd

from workbench.draw.palette import BLUE, INK
from workbench.widgets.charts import Chart, chart, percent, plain, title


def shares(table: pd.DataFrame, heading: str) -> Chart:
    figure, (axes,) = chart(height=0.9 + 0.27 * len(table))
    labels = [plain(f"{path}  ({low:.4g} to {high:.4g})") for path, low, high, *_ in table.itertuples()]
    axes.barh(labels, table["total"], color=BLUE, height=0.65)
    axes.hlines(labels, table["total_low"], table["total_high"], color=INK, linewidth=1)
    axes.invert_yaxis()
    axes.grid(visible=False, axis="y")
    percent(axes.xaxis)
    title(axes, heading)
    return figure
