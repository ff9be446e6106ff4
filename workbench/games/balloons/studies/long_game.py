"""Over a long game, does the board fill up with numbers that no chain can use?"""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from workbench.draw.palette import BLUE
from workbench.games.balloons.spec import MAX_GESTURES, balloons_spec
from workbench.games.balloons.view import art
from workbench.kit import Spec, check_count
from workbench.tools.common.provenance import Provenance
from workbench.tools.curves.trace import trace
from workbench.tools.history.recording import logged
from workbench.tools.simulate import bot_and_seeds
from workbench.tools.study.plots import panels
from workbench.tools.study.result import Study
from workbench.widgets.charts import Chart, percent

_STRETCHES = 20


@logged
def long_game(
    spec: Spec, gestures: int = 1000, seeds: int | Iterable[int] = range(1, 41), bot: str | None = None
) -> Study:
    """Trace the numbers on the board, and the balloons that fly off, through `gestures` gestures on each seed.

    `table` has a row a stretch of the game, by its last gesture. `numbers` has each number's share of the board.

    It takes at most 100,000 gestures.
    """
    spec = balloons_spec(spec)
    (bot, checked), top = bot_and_seeds(spec, bot, seeds), spec.chain.fly_at
    longer = spec.change({"study.gestures": check_count("gestures", gestures, 1, MAX_GESTURES)})
    counts = {f"statistics.by_number.{number}": number for number in range(1, top)}
    traced = trace(longer, ["statistics.tens", "statistics.rescues", *counts], checked, bot)
    means = traced.table.pivot_table("mean", "step", "field").rename_axis("gesture")
    means = means.iloc[np.unique(np.linspace(0, len(means) - 1, _STRETCHES + 1).round().astype(int))]
    rates = means.diff().div(means.index.to_series().diff(), axis=0)
    numbers = means[list(counts)].rename(columns=counts).pipe(lambda rows: rows.div(rows.sum(axis=1), axis=0))
    mean, square = ((numbers * numbers.columns**power).sum(axis=1) for power in (1, 2))
    columns = {"tens_per_100": 100 * rates["statistics.tens"], "rescue_rate": rates["statistics.rescues"]}
    table = pd.DataFrame(columns | {"mean_number": mean, "spread": np.sqrt((square - mean**2).clip(lower=0))})[1:]
    flights, last, half = table["tens_per_100"], table.iloc[-1], -(-len(table) // 2)

    def draw() -> Chart:
        figure, (board, tens) = panels("Numbers on the board", f"{top}s per 100 gestures", width_ratios=(3, 2))
        skins, _, inks = zip(*map(art.colours, numbers), strict=True)
        board.stackplot(numbers.index, numbers.T, colors=skins, edgecolor="white", lw=0.5)
        row = numbers.iloc[round(0.9 * (len(numbers) - 1))]
        for (number, share), end, ink in zip(row.items(), row.cumsum(), inks, strict=True):
            if share > 0.04:
                board.text(0.9 * last.name, end - share / 2, number, color=ink, weight="bold", va="center")
        board.set(xlabel="gesture", xlim=(0, last.name), ylim=(0, 1))
        percent(board.yaxis)
        tens.stairs(flights, numbers.index, baseline=None, color=BLUE, linewidth=2)
        tens.set(xlabel="gesture", ylim=(0, 1.2 * max(flights.max(), 1)))
        return figure

    finding = (
        f"{top}s fly {flights.head(half).mean():.1f} times per 100 gestures in the first half, and "
        f"{flights.tail(half).mean():.1f} in the second. After {last.name:,} gestures the numbers "
        f"average {last['mean_number']:.1f}, with a spread of {last['spread']:.1f}."
    )
    formats = {f"{top}s per 100": "{tens_per_100:.1f}", "rescue_rate": ".2%", "mean_number": ".2f", "spread": ".2f"}
    return Study(finding, table, formats, draw, [Provenance.of(spec, bot, checked)], numbers=numbers)
