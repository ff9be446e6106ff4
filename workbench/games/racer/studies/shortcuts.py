"""What the shortcut gains and risks: the same races with one bot always taking it, and never."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from workbench.draw.palette import GREY
from workbench.games.racer.engine.course import Array
from workbench.games.racer.engine.state import SECTORS, pack
from workbench.games.racer.spec import RacerSpec, racer_spec
from workbench.games.racer.studies.races import Races, race_all, unfinished_note
from workbench.kit import Spec, SpecError
from workbench.spec.seeds import WantedSeeds
from workbench.stats.moments import Moments
from workbench.tools.common.interrupts import keeping
from workbench.tools.common.number_format import format_interval
from workbench.tools.common.provenance import Provenance
from workbench.tools.common.result import Result
from workbench.tools.simulate import bot_and_seeds
from workbench.widgets.charts import Chart, chart, title
from workbench.widgets.progress import Progress


def shortcut_worth(spec: Spec, seeds: WantedSeeds = None, workers: int | None = None) -> "ShortcutWorth":
    """For each vehicle in turn, with rubber-banding off and its rivals as they are. Several shortcuts count as one."""
    spec = racer_spec(spec).change({"race.rubber_band": False})
    if not any(zone.kind == "shortcut" for zone in spec.track.zones):
        raise SpecError(f"{spec.id}: the track {spec.track.name!r} has no shortcut")
    bot, checked = bot_and_seeds(spec, None, seeds, share=0.5)
    raced: dict[str, tuple[Races, Races]] = {}

    def result() -> ShortcutWorth:
        return ShortcutWorth(spec, raced, Provenance.of(spec, bot, checked))

    total = 2 * len(spec.ids) * len(checked)
    with keeping(lambda: result() if raced else None), Progress("shortcut", total, " races") as progress:
        for seat, vehicle in enumerate(spec.vehicles):
            never, always = (
                race_all(spec.change({f"vehicles.{spec.ids[seat]}.daring": daring}), checked, workers, progress.advance)
                for daring in (0, 1)
            )
            raced[vehicle.id] = never, always
    return result()


def _sectors_with_shortcuts(spec: RacerSpec) -> list[int]:
    size = pack(spec).course.length / SECTORS
    zones = [zone for zone in spec.track.zones if zone.kind == "shortcut"]
    return [n for n in range(SECTORS) if any(zone.start < (n + 1) * size and zone.end > n * size for zone in zones)]


class ShortcutWorth(Result):
    """`table` has a row a vehicle, which compares trying the shortcut on every lap with never trying it.

    `gain` is the seconds saved a lap in the sectors that hold it, from `low` to `high`. `backfires` is the share
    of tries that were slower than the median lap by the road. `crashes` and `rescues` are the extra ones a lap.
    """

    def __init__(self, spec: RacerSpec, raced: Mapping[str, tuple[Races, Races]], provenance: Provenance) -> None:
        self._spec, self._times = spec, dict[str, tuple[Array, Array]]()
        rows, sectors, laps = {}, _sectors_with_shortcuts(spec), spec.race.laps
        for vehicle, (never, always) in raced.items():
            seat = spec.seat(vehicle)
            road, cut = (races.sectors[:, seat][..., sectors].sum(axis=-1) for races in (never, always))
            self._times[vehicle] = road[np.isfinite(road)], cut[np.isfinite(cut)]
            gain = Moments.of((road - cut).mean(axis=1))
            rows[vehicle] = {
                "gain": gain.mean,
                **dict(zip(("low", "high"), gain.interval(), strict=True)),
                "made_it": always.cars["shortcuts"][:, seat].mean() / laps / (len(pack(spec).course.roads) - 1),
                "backfires": (~(cut <= np.nanmedian(road))).mean(),
                **{n: (always.cars[n] - never.cars[n])[:, seat].mean() / laps for n in ("crashes", "rescues")},
                "wins_never": never.wins[:, seat].mean(),
                "wins_always": always.wins[:, seat].mean(),
            }
        super().__init__(
            pd.DataFrame.from_dict(rows, orient="index").rename_axis("vehicle"),
            [provenance],
            unfinished_note(races for pair in raced.values() for races in pair),
        )

    @property
    def finding(self) -> str:
        gain, backfires = self.table["gain"], self.table["backfires"]
        if gain.isna().all():
            return "No race was finished, so the shortcut cannot be judged."
        return (
            f"The shortcut gains {gain.min():.1f} s a lap ({gain.idxmin()}) to {gain.max():.1f} s ({gain.idxmax()})"
            f", and is slower than the road on {backfires.min():.0%} to {backfires.max():.0%} of tries."
        )

    def _readable(self) -> pd.DataFrame:
        rows = [
            {
                "vehicle": row.Index,
                "gain a lap (s)": f"{row.gain:.1f}",
                "95% interval": format_interval(row.low, row.high),
                "got in": f"{row.made_it:.0%}",
                "backfires": f"{row.backfires:.0%}",
                "crashes a lap": f"{row.crashes:+.2f}",
                "rescues a lap": f"{row.rescues:+.2f}",
                "wins: never, always": f"{row.wins_never:.0%}, {row.wins_always:.0%}",
            }
            for row in self.table.itertuples()
        ]
        return pd.DataFrame(rows)

    def _chart(self) -> Chart:
        figure, subplots = chart(1, len(self._times), height=2.4, sharex=True, sharey=True)
        every = np.concatenate([times for pair in self._times.values() for times in pair])
        edges = np.linspace(every.min(), np.quantile(every, 0.995) + 0.1, 28).tolist() if len(every) else [0, 1]
        for axes, (vehicle, (road, cut)) in zip(subplots, self._times.items(), strict=True):
            colour = self._spec.vehicles[self._spec.seat(vehicle)].ink
            axes.hist(np.minimum(road, edges[-1]), edges, color=GREY, alpha=0.5, label="road")
            axes.hist(np.minimum(cut, edges[-1]), edges, color=colour, alpha=0.75, label="shortcut")
            axes.set_xlabel("sector time (s)")
            axes.legend(frameon=False, fontsize=8, handlelength=0.8)
            title(axes, vehicle)
        subplots[0].set_ylabel("laps")
        return figure
