"""Is the race fair? Win shares, lap and sector times, the grid's effect, and a map of what happens where."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from workbench.draw.palette import BLUE, GREEN, GREY, INK, ORANGE, RED
from workbench.games.racer.engine import state
from workbench.games.racer.engine.course import beside, course_of
from workbench.games.racer.spec import RacerSpec, racer_spec
from workbench.games.racer.studies.races import Races, race_all, unfinished_note
from workbench.kit import Spec, SpecError
from workbench.spec.seeds import WantedSeeds
from workbench.stats.moments import Moments
from workbench.tools.common.interrupts import keeping
from workbench.tools.common.provenance import Provenance
from workbench.tools.history.recording import logged
from workbench.tools.simulate import bot_and_seeds
from workbench.tools.study.plots import bars, lines, panels
from workbench.tools.study.result import Study
from workbench.widgets.charts import Chart, chart, percent, title
from workbench.widgets.progress import Progress

_COUNTS = ["boosts", "contacts", "crashes", "train_hits", "rescues", "shortcuts"]
_MAPPED = {
    "contacts": (state.CONTACT, ORANGE),
    "crashes": (state.BARRIER | state.OBSTACLE | state.TRAIN, RED),
    "boosts": (state.BOOST, GREEN),
    "rescues": (state.RESCUE, BLUE),
}
_MAP_CELL = 9.0
_SHOWN = {
    "wins": ".1%",
    "95% interval": "{low:.1%} to {high:.1%}",
    "lap (s)": "{lap:.1f}",
    "sectors (s)": "{sector_1:.1f} / {sector_2:.1f} / {sector_3:.1f}",
    **dict.fromkeys(("boosts", "contacts", "crashes"), ".1f"),
    "rescues": ".2f",
}


@logged
def balance(spec: Spec, seeds: WantedSeeds = None, workers: int | None = None) -> "Balance":
    """Race the bots on the same seeds with rubber-banding off and on. Any 24 seeds in a row cover four cars' grids."""
    spec = racer_spec(spec)
    bot, checked = bot_and_seeds(spec, None, seeds, share=2)
    variants = {"off": spec.change({"race.rubber_band": False}), "on": spec.change({"race.rubber_band": True})}
    raced: dict[str, Races] = {}

    def result() -> Balance:
        return Balance(spec, raced, [Provenance.of(variants[band], bot, checked) for band in raced])

    with keeping(lambda: result() if raced else None), Progress("balance", 2 * len(checked), " races") as progress:
        for band, variant in variants.items():
            raced[band] = race_all(variant, checked, workers, progress.advance)
    return result()


def _row(races: Races, seat: int) -> dict[str, float]:
    wins, laps = Moments.of(races.wins[:, seat]), races.sectors[:, seat].sum(axis=-1).ravel()
    low, high = wins.interval(is_rate=True)
    sectors = {f"sector_{n + 1}": Moments.of(races.sectors[:, seat, :, n].ravel()).mean for n in range(state.SECTORS)}
    return {
        "wins": wins.mean,
        "low": low,
        "high": high,
        "finished": float(np.isfinite(races.times[:, seat]).mean()),
        "lap": Moments.of(laps).mean,
        "best_lap": float(np.fmin.reduce(laps)),
        **sectors,
        **{name: float(races.cars[name][:, seat].mean()) for name in _COUNTS},
    }


class Balance(Study):
    """`table` has a row for each vehicle with rubber-banding off and on. Counts are per race, and times in seconds.

    `grid` gives each vehicle's win share from each place on the grid, and `orders` the races on each order of it.
    """

    def __init__(self, spec: RacerSpec, raced: Mapping[str, Races], provenance: list[Provenance]) -> None:
        self._spec, self._raced = spec, dict(raced)
        seats = [(races, seat) for races in raced.values() for seat in range(len(spec.ids))]
        index = pd.MultiIndex.from_product([list(raced), spec.ids], names=["rubber_band", "vehicle"])
        table = pd.DataFrame([_row(races, seat) for races, seat in seats], index)
        by_place = [
            pd.Series(races.wins[:, seat]).groupby(races.cars["grid"][:, seat] + 1).mean() for races, seat in seats
        ]
        self.grid = pd.DataFrame(by_place, index, pd.RangeIndex(1, len(spec.ids) + 1, name="grid"))
        grids = (" ".join(spec.ids[seat] for seat in grid) for grid in raced["off"].cars["grid"].argsort(axis=1))
        self.orders = pd.Series(grids).value_counts().sort_index()
        shares = "; ".join(
            f"{band}, from {rows.min():.0%} ({rows.idxmin()[1]}) to {rows.max():.0%} ({rows.idxmax()[1]})"
            for band, rows in table["wins"].groupby("rubber_band")
        )
        count = f"{self.orders.sum():,} races on {len(self.orders)} grid orders"
        finding = f"Win shares over {count}: with rubber-banding {shares}."
        super().__init__(finding, table, _SHOWN, self._plot, provenance, unfinished_note(raced.values()))

    def _plot(self) -> Chart:
        headings = "Wins: band off, and on (pale)", "Seconds lost to the mean", "Wins by grid place"
        figure, (shares, sectors, grid) = panels(*headings, height=3.0, width_ratios=(1.25, 1, 1))
        inks = [vehicle.ink for vehicle in self._spec.vehicles]
        wins = pd.DataFrame({band: self.table.loc[band, "wins"] for band in self._raced})
        drawn = bars(shares, wins, (inks, [(ink, 0.45) for ink in inks]))
        middles = [bar.get_center()[0] for band in drawn for bar in band]
        shares.vlines(middles, self.table["low"], self.table["high"], color=INK, linewidth=1)
        shares.axhline(1 / len(inks), color=GREY, linewidth=0.8, linestyle="--")
        times = self.table.loc["off"].filter(like="sector_")
        times.columns = pd.RangeIndex(1, state.SECTORS + 1, name="sector")
        for axes, rows in ((sectors, times - times.mean()), (grid, self.grid.loc["off"])):
            lines(axes, rows.T, inks, marker="o", markersize=4)
            axes.set_xticks(rows.columns)
        grid.set(xlabel="place on the grid", ylim=(0, None))
        percent(shares.yaxis)
        percent(grid.yaxis)
        return figure

    def map(self, rubber_band: bool = False) -> Chart:
        """Where contacts, crashes, boosts and rescues happen. A dot's area is its share of them."""
        band = "on" if rubber_band else "off"
        if band not in self._raced:
            raise SpecError("the races with rubber-banding on were interrupted")
        races, counts = self._raced[band], []
        figure, subplots = chart(2, 2, height=4.8)
        for axes, (name, (kinds, colour)) in zip(subplots, _MAPPED.items(), strict=True):
            events = races.events[races.events["kinds"] & kinds > 0]
            self._draw_roads(axes)
            spots = events["x"] + 1j * events["y"]
            _, cell, hits = np.unique((spots / _MAP_CELL).round(), return_inverse=True, return_counts=True)
            x, y = (np.bincount(cell, events[axis], len(hits)) / hits for axis in "xy")
            axes.scatter(x, y, 110 * hits / hits.max(initial=1), colour, alpha=0.55, linewidths=0, zorder=3)
            counts.append(f"{len(events) / len(races.cars):.2f} {name}")
            title(axes, f"{counts[-1]} a race")
        figure.caption = f"A race with rubber-banding {band} has {', '.join(counts)}."
        return figure

    def _draw_roads(self, axes: Axes) -> None:
        course = course_of(self._spec.track)
        for number, part in enumerate(course.roads.values()):
            line = beside(course.nodes[part], 0)
            axes.plot(
                *(line if number else np.vstack([line, line[:1]])).T, color="#d5d9e0", linewidth=2 if number else 5
            )
        for sector in range(state.SECTORS):
            node = course.at(sector * course.length / state.SECTORS)
            axes.plot(*beside(node, np.array([-1, 1]) * course.length / 130).T, color=INK, linewidth=1)
            x, y = beside(node, course.length / 55)
            axes.text(x, y, f"S{sector + 1}", ha="center", va="center", size=8, color=GREY)
        axes.set_aspect("equal")
        axes.set_axis_off()
