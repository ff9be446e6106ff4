"""Worth against cost: the going rate of a table, and the rows that stand clear of it.

The line is fitted by repeated medians, so that outliers do not pull it.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.stats.moments import ALPHA

UNDER, OVER = "under-costed", "over-costed"
# Chosen: fewer rows than this have no going rate.
FEWEST_ROWS = 4


@dataclass(frozen=True)
class GoingRate:
    """A straight line of worth over cost. `spread` is how far from it a usual row lies.

    If dearer rows do worse, it `is_inverted` and is kept level. A poor, dear row would otherwise count as usual.
    """

    slope: float
    intercept: float
    spread: float
    is_inverted: bool

    def at(self, cost: "pd.Series[float]") -> "pd.Series[float]":
        return self.intercept + self.slope * cost

    def judge(self, rows: pd.DataFrame, lower_is_better: bool) -> list[str]:
        """A row stands out only if its whole interval is further from the line than a usual row."""
        above, below = (OVER, UNDER) if lower_is_better else (UNDER, OVER)
        line = self.at(rows["cost"])
        clear = [rows["low"] > line + self.spread, rows["high"] < line - self.spread]
        return list(map(str, np.select(clear, [above, below], "")))


def going_rate(rows: pd.DataFrame, margin: float, lower_is_better: bool) -> GoingRate | None:
    """By repeated medians, so that the mispriced rows do not pull the line toward themselves."""
    from scipy import stats

    known = rows.dropna(subset="diff")
    if len(known) < FEWEST_ROWS:
        return None
    cost, worth = known["cost"].to_numpy(float), known["diff"].to_numpy(float)
    # The one row at a cost would set the slope by itself, and so could never stand out.
    others = len(cost) - np.unique(cost, return_counts=True)[1].max()
    slope = float(stats.siegelslopes(worth, cost).slope) if others > 1 else 0.0
    is_wrong_way = slope > 0 if lower_is_better else slope < 0
    is_inverted = is_wrong_way and stats.kendalltau(cost, worth).pvalue < ALPHA
    slope = 0.0 if is_wrong_way else slope
    left = worth - slope * cost
    spread = float(stats.median_abs_deviation(left, scale="normal"))
    return GoingRate(slope, float(np.median(left)), max(spread, margin, 1e-9 * np.abs(worth).max()), is_inverted)
