"""Design targets, measured: does a spec do what it says it intends?"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats

from workbench.core.batch import Workers
from workbench.core.errors import SpecError, unknown
from workbench.core.game import Columns, game_of, seeds_for
from workbench.core.seeds import Seeds, WantedSeeds
from workbench.core.spec import Spec
from workbench.core.target import Target
from workbench.lab.interrupts import keeping
from workbench.lab.measures import Measure, format_value, measures_of
from workbench.lab.moments import ALPHA, Moments
from workbench.lab.provenance import Provenance
from workbench.lab.result import Result
from workbench.lab.simulate import run_columns
from workbench.ui.progress import Progress

if TYPE_CHECKING:
    from workbench.ui.charts import Chart

Targets = Iterable[Target | Mapping[str, Any]]


@dataclass(frozen=True)
class Reading:
    """A target's measured value. `low` to `high` is its 95% interval, of no width for a figure or an extreme."""

    target: Target
    value: float
    low: float
    high: float
    is_share: bool
    provenance: Provenance

    @property
    def met(self) -> bool:
        return self.target.miss(self.value) == 0

    @property
    def status(self) -> str:
        return "met" if self.met else "missed" if self.target.hard else "missed (soft)"

    @property
    def close(self) -> bool:
        """Whether other seeds could well give the other status."""
        return any(self.low < edge < self.high for edge in (self.target.low, self.target.high) if edge is not None)

    @property
    def measure(self) -> str:
        target, bot = self.target, self.provenance.bot
        what = f"{target.stat} {target.metric}, {bot}" if bot else target.metric
        return what + "".join(f", {path} {value}" for path, value in target.under.items())

    @property
    def wanted(self) -> str:
        low, high = (
            None if edge is None else f"{100 * edge:g}%" if self.is_share else format_value(edge)
            for edge in (self.target.low, self.target.high)
        )
        if low and high:
            return low if low == high else f"{low} to {high}"
        return f"at least {low}" if low else f"at most {high}"


def check(
    spec: Spec, targets: Targets | None = None, seeds: WantedSeeds = None, workers: Workers = None
) -> "Scorecard":
    """Measure the spec's targets, or the given ones. `seeds` replaces each target's own."""
    spec = with_targets(spec, targets)
    checked = None if seeds is None else seeds_for(spec, seeds)
    readings: list[Reading] = []

    def finished() -> Scorecard:
        return Scorecard(spec, readings)

    total = sum(target.runs if checked is None else len(checked) for target in spec.targets)
    with keeping(lambda: finished() if readings else None), Progress("check", total) as progress:
        for reading in read_targets(spec, workers, progress.advance, seeds=checked):
            readings.append(reading)
    return finished()


def with_targets(spec: Spec, targets: Targets | None) -> Spec:
    game_of(spec)
    if targets is None:
        return spec
    return spec.change({"targets": [targets] if isinstance(targets, Target | Mapping) else list(targets)})


def read_targets(
    spec: Spec, workers: Workers, report: Callable[[int], None], first_seed: int = 1, seeds: Seeds | None = None
) -> Iterator[Reading]:
    """Measure each target in turn, once all are known to be sound. Targets on the same runs share them."""
    plans = [plan_target(spec, target) for target in spec.targets]
    played: dict[Provenance, Columns] = {}
    for target, (variant, bot, measure) in zip(spec.targets, plans, strict=True):
        if measure is None:
            value = float(game_of(variant).figures(variant)[target.metric]())
            yield Reading(target, value, value, value, False, Provenance.of(variant, None, ""))
            continue
        own_seeds = range(first_seed, first_seed + target.runs) if seeds is None else seeds
        source = Provenance.of(variant, bot, own_seeds)
        if source not in played:
            played[source] = run_columns(variant, bot, own_seeds, workers, report)
        estimate = _estimate(measure.values(played[source]), target.stat)
        yield Reading(target, *estimate, measure.is_share, source)


def plan_target(spec: Spec, target: Target) -> tuple[Spec, str, Measure | None]:
    """The spec, the bot and the measure that a target asks for. The measure is None for a figure."""
    game = game_of(spec)
    try:
        variant = spec.change(target.under) if target.under else spec
        bot, measures, figures = game.check_bot(variant, target.bot), measures_of(variant), game.figures(variant)
        if target.metric not in measures and target.metric not in figures:
            raise SpecError(unknown("metric", target.metric, [*measures, *figures]))
    except SpecError as error:
        raise SpecError(f"{spec.id}: targets.{target.id}: {str(error).removeprefix(f'{spec.id}: ')}") from None
    return variant, bot, measures.get(target.metric)


def _estimate(values: NDArray[Any], stat: str) -> tuple[float, float, float]:
    if stat == "mean":
        moments = Moments.of(values)
        return moments.mean, *moments.interval(values.dtype.kind == "b")
    ordered = np.sort(values[~np.isnan(values)].astype(np.float64))
    if not len(ordered):
        return math.nan, math.nan, math.nan
    if stat in ("min", "max"):
        extreme = float(ordered[0 if stat == "min" else -1])
        return extreme, extreme, extreme
    share = 0.5 if stat == "median" else int(stat[1:]) / 100
    # How many runs fall below a quantile is binomial, whatever the distribution.
    below, above = stats.binom.interval(1 - ALPHA, len(ordered), share)
    low, high = ordered[np.clip([int(below) - 1, int(above)], 0, len(ordered) - 1)].tolist()
    return float(np.quantile(ordered, share)), low, high


class Scorecard(Result):
    """`table` has a row a target. `passed` is false when a hard target is missed."""

    def __init__(self, spec: Spec, readings: Sequence[Reading]) -> None:
        self._spec, self.readings = spec, tuple(readings)
        columns = ["metric", "stat", "bot", "target_low", "target_high", "value", "low", "high", "hard", "status"]
        rows = [
            (t.metric, t.stat, r.provenance.bot, t.low, t.high, r.value, r.low, r.high, t.hard, r.status)
            for r in readings
            for t in [r.target]
        ]
        table = pd.DataFrame(rows, pd.Index([r.target.id for r in readings], name="target"), columns)
        notes = [
            f"{r.target.id} is close to its limit: other seeds could change its status." for r in readings if r.close
        ]
        table["about"] = [reading.target.about for reading in readings]
        notes[:0] = [f"{r.target.id}: {r.target.about}" for r in readings if r.target.about and not r.met]
        super().__init__(table, list(dict.fromkeys(r.provenance for r in readings)), notes)

    @property
    def passed(self) -> bool:
        measured_all = len(self.readings) == len(self._spec.targets)
        return measured_all and all(reading.met or not reading.target.hard for reading in self.readings)

    @property
    def finding(self) -> str:
        if not self._spec.targets:
            return f"{self._spec.id} states no targets."
        missed = [r.target.id + ("" if r.target.hard else " (soft)") for r in self.readings if not r.met]
        count = f"{self._spec.id} meets {len(self.readings) - len(missed)} of {len(self._spec.targets)} targets."
        return count + (f" Missed: {', '.join(missed)}." if missed else "")

    def _readable(self) -> pd.DataFrame:
        return readable_readings(self.readings)

    def _chart(self) -> "Chart | None":
        from workbench.lab.plots import targets

        return targets(self.readings) if self.readings else None


def readable_readings(readings: Sequence[Reading]) -> pd.DataFrame:
    rows = []
    for reading in readings:
        value, low, high = (format_value(v, reading.is_share) for v in (reading.value, reading.low, reading.high))
        interval = f"{low} to {high}" if low != high else ""
        rows.append((reading.target.id, reading.measure, reading.wanted, value, interval, reading.status))
    return pd.DataFrame(rows, columns=["target", "measure", "wanted", "measured", "95% interval", "status"])
