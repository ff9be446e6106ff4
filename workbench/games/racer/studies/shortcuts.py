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
from workbench.tools.common.provenance import Provenance
from workbench.tools.history.recording import logged
from workbench.tools.simulate import bot_and_seeds
from workbench.tools.study.plots import panels
from workbench.tools.study.result import Study
from workbench.widgets.charts import Chart
from workbench.widgets.progress import Progress

_SHOWN = {
    "gain a lap (s)": "{gain:.1f}",
    "95% interval": "{low:.1f} to {high:.1f}",
    "got in": "{made_it:.0%}",
    "backfires": ".0%",
    "crashes a lap": "{crashes:+.2f}",
    "rescues a lap": "{rescues:+.2f}",
    "wins: never, always": "{wins_never:.0%}, {wins_always:.0%}",
}


@logged
def shortcut_worth(spec: Spec, seeds: WantedSeeds = None, workers: int | None = None) -> Study:
    """For each vehicle in turn, with rubber-banding off and its rivals as they are. Several shortcuts count as one.

    `table` has a row a vehicle, which compares trying the shortcut on every lap with never trying it. `gain` is the
    seconds saved a lap in the sectors that hold it, from `low` to `high`. `backfires` is the share of tries that
    were slower than the median lap by the road. `crashes` and `rescues` are the extra ones a lap.
    """
    spec = racer_spec(spec).change({"race.rubber_band": False})
    if not any(zone.kind == "shortcut" for zone in spec.track.zones):
        raise SpecError(f"{spec.id}: the track {spec.track.name!r} has no shortcut")
    bot, checked = bot_and_seeds(spec, None, seeds, share=0.5)
    raced: dict[str, tuple[Races, Races]] = {}

    def result() -> Study:
        return _study(spec, raced, Provenance.of(spec, bot, checked))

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


def _study(spec: RacerSpec, raced: Mapping[str, tuple[Races, Races]], source: Provenance) -> Study:
    rows, times, sectors, laps = {}, {}, _sectors_with_shortcuts(spec), spec.race.laps
    for seat, (vehicle, (never, always)) in enumerate(raced.items()):
        road, cut = (races.sectors[:, seat][..., sectors].sum(axis=-1) for races in (never, always))
        times[vehicle], gain = (road[np.isfinite(road)], cut[np.isfinite(cut)]), Moments.of((road - cut).mean(axis=1))
        rows[vehicle] = {
            "gain": gain.mean,
            **dict(zip(("low", "high"), gain.interval(), strict=True)),
            "made_it": always.cars["shortcuts"][:, seat].mean() / laps / (len(pack(spec).course.roads) - 1),
            "backfires": (~(cut <= np.nanmedian(road))).mean(),
            **{n: (always.cars[n] - never.cars[n])[:, seat].mean() / laps for n in ("crashes", "rescues")},
            "wins_never": never.wins[:, seat].mean(),
            "wins_always": always.wins[:, seat].mean(),
        }
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("vehicle")
    gains, backfires = table["gain"], table["backfires"]
    finding = "No race was finished, so the shortcut cannot be judged."
    if gains.notna().any():
        finding = (
            f"The shortcut gains {gains.min():.1f} s a lap ({gains.idxmin()}) to {gains.max():.1f} s ({gains.idxmax()})"
            f", and is slower than the road on {backfires.min():.0%} to {backfires.max():.0%} of tries."
        )
    notes = unfinished_note(races for pair in raced.values() for races in pair)
    return Study(finding, table, _SHOWN, lambda: _histograms(spec, times), [source], notes)


def _histograms(spec: RacerSpec, times: Mapping[str, tuple[Array, Array]]) -> Chart:
    figure, subplots = panels(*times, height=2.4, sharex=True, sharey=True)
    every = np.concatenate([each for pair in times.values() for each in pair])
    edges = np.linspace(every.min(), np.quantile(every, 0.995) + 0.1, 28).tolist() if len(every) else [0, 1]
    for axes, vehicle, (road, cut) in zip(subplots, spec.vehicles, times.values(), strict=False):
        axes.hist(np.minimum(road, edges[-1]), edges, color=GREY, alpha=0.5, label="road")
        axes.hist(np.minimum(cut, edges[-1]), edges, color=vehicle.ink, alpha=0.75, label="shortcut")
        axes.set_xlabel("sector time (s)")
        axes.legend(frameon=False, fontsize=8, handlelength=0.8)
    subplots[0].set_ylabel("laps")
    return figure
