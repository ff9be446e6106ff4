"""Is the race fair? Win shares, lap and sector times, the grid's effect, and a map of what happens where."""

from collections.abc import Mapping
from typing import Any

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
from workbench.tools.common.result import Result
from workbench.tools.simulate import bot_and_seeds
from workbench.widgets.charts import Chart, chart, percent, plain, title
from workbench.widgets.progress import Progress

_COUNTS = ["boosts", "contacts", "crashes", "train_hits", "rescues", "shortcuts"]
_MAPPED = {
    "contacts": (state.CONTACT, ORANGE),
    "crashes": (state.BARRIER | state.OBSTACLE | state.TRAIN, RED),
    "boosts": (state.BOOST, GREEN),
    "rescues": (state.RESCUE, BLUE),
}
_MAP_CELL = 9.0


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


class Balance(Result):
    """`table` has a row for each vehicle with rubber-banding off and on. Counts are per race, and times in seconds.

    `grid` gives each vehicle's win share from each place on the grid, and `orders` the races on each order of it.
    """

    def __init__(self, spec: RacerSpec, raced: Mapping[str, Races], provenance: list[Provenance]) -> None:
        self._spec, self._raced = spec, dict(raced)
        keys = [(band, seat) for band in raced for seat in range(len(spec.ids))]
        index = pd.MultiIndex.from_product([list(raced), spec.ids], names=["rubber_band", "vehicle"])
        super().__init__(
            pd.DataFrame([_row(raced[band], seat) for band, seat in keys], index),
            provenance,
            unfinished_note(raced.values()),
        )
        slots = range(len(spec.ids))
        self.grid = pd.DataFrame(
            [
                [Moments.of(raced[band].wins[raced[band].cars["grid"][:, seat] == slot, seat]).mean for slot in slots]
                for band, seat in keys
            ],
            index,
            pd.RangeIndex(1, len(slots) + 1, name="grid"),
        )
        grids = raced["off"].cars["grid"].argsort(axis=1)
        self.orders = (
            pd.Series([" ".join(spec.ids[seat] for seat in grid) for grid in grids]).value_counts().sort_index()
        )

    @property
    def finding(self) -> str:
        shares = [
            f"{band}, from {rows.min():.0%} ({rows.idxmin()[1]}) to {rows.max():.0%} ({rows.idxmax()[1]})"
            for band, rows in self.table["wins"].groupby("rubber_band")
        ]
        raced = f"{self.orders.sum():,} races on {len(self.orders)} grid orders"
        return f"Win shares over {raced}: with rubber-banding {'; '.join(shares)}."

    def _readable(self) -> pd.DataFrame:
        rows = [
            {
                "band": row.Index[0],
                "vehicle": row.Index[1],
                "wins": f"{row.wins:.1%}",
                "95% interval": f"{row.low:.1%} to {row.high:.1%}",
                "lap (s)": f"{row.lap:.1f}",
                "sectors (s)": f"{row.sector_1:.1f} / {row.sector_2:.1f} / {row.sector_3:.1f}",
                **{name: f"{getattr(row, name):.1f}" for name in ("boosts", "contacts", "crashes")},
                "rescues": f"{row.rescues:.2f}",
            }
            for row in self.table.itertuples()
        ]
        return pd.DataFrame(rows)

    def _chart(self) -> Chart:
        figure, (shares, sectors, grid) = chart(1, 3, height=3.0, width_ratios=(1.25, 1, 1))
        places, colours = np.arange(len(self._spec.ids)), [vehicle.ink for vehicle in self._spec.vehicles]
        for shift, band in zip((-0.2, 0.2), self._raced, strict=False):
            rows = self.table.loc[band]
            shares.bar(places + shift, rows["wins"], 0.38, color=colours, alpha=1 if band == "off" else 0.45)
            shares.vlines(places + shift, rows["low"], rows["high"], color=INK, linewidth=1)
        shares.axhline(1 / len(places), color=GREY, linewidth=0.8, linestyle="--")
        shares.set_xticks(places, map(plain, self._spec.ids))
        title(shares, "Wins: band off, and on (pale)")
        times = self.table.loc["off"].filter(like="sector_")
        for vehicle in self._spec.vehicles:
            style: dict[str, Any] = {"color": vehicle.ink, "marker": "o", "markersize": 4}
            sectors.plot(range(1, state.SECTORS + 1), (times - times.mean()).loc[vehicle.id], **style)
            grid.plot(self.grid.loc["off", vehicle.id], **style)
        sectors.set(xticks=range(1, state.SECTORS + 1), xlabel="sector")
        grid.set(xticks=places + 1, xlabel="place on the grid", ylim=(0, None))
        title(sectors, "Seconds lost to the mean")
        title(grid, "Wins by grid place")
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
