"""Design targets, measured: does a spec do what it says it intends?"""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from workbench.game.interface import game_of, seeds_for
from workbench.game.mending import target_fault
from workbench.run import Workers
from workbench.spec.model import Spec
from workbench.spec.seeds import WantedSeeds
from workbench.spec.target import Target
from workbench.tools.check.misses import games_that_miss
from workbench.tools.check.readings import Reading, read_targets
from workbench.tools.common import cautions
from workbench.tools.common.interrupts import keeping
from workbench.tools.common.phrases import listed
from workbench.tools.common.result import Games, Result
from workbench.tools.history.recording import logged
from workbench.widgets.progress import Progress

if TYPE_CHECKING:
    from workbench.widgets.charts import Chart

Targets = Iterable[Target | Mapping[str, Any]]


@logged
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


def measurable_readings(spec: Spec, targets: Iterable[Target], workers: Workers) -> dict[str, Reading]:
    """By id, the readings of those targets that the spec can be measured on."""
    sound = [target for target in targets if not target_fault(spec, target)]
    return {reading.target.id: reading for reading in check(spec, sound, workers=workers).readings}


class Scorecard(Result):
    """`table` has a row a target. `passed` is false when a hard target is missed, or has too few runs to tell."""

    def __init__(self, spec: Spec, readings: Sequence[Reading]) -> None:
        self._spec, self.readings = spec, tuple(readings)
        columns = ["metric", "stat", "bot", "target_low", "target_high", "value", "low", "high", "hard", "status"]
        rows = [
            (t.metric, t.stat, r.provenance.bot, t.low, t.high, r.value, r.low, r.high, t.hard, r.status)
            for r in readings
            for t in [r.target]
        ]
        table = pd.DataFrame(rows, pd.Index([r.target.id for r in readings], name="target"), columns)
        table["about"] = [reading.target.about for reading in readings]
        table["missing"] = [reading.missing for reading in readings]
        intentions = [
            cautions.Fact(f"{r.target.id} is {r.measured}, and should be {r.wanted}. Its aim: {about}")
            for r in readings
            if not r.met and (about := r.target.about)
        ]
        sources = list(dict.fromkeys(reading.provenance for reading in readings))
        super().__init__(table, sources, [*intentions, *reading_cautions(spec, readings)])
        unmet = {"cannot tell" if reading.cannot_tell else "problem" for reading in readings if not reading.met}
        if readings:
            self.tone = "problem" if "problem" in unmet else "fine" if self.passed and not unmet else "cannot tell"

    def _games(self) -> Games:
        return games_that_miss(self._spec, self.readings)

    @property
    def passed(self) -> bool:
        measured_all = len(self.readings) == len(self._spec.targets)
        return measured_all and all(reading.met or not reading.target.hard for reading in self.readings)

    @property
    def finding(self) -> str:
        if not self._spec.targets:
            return f"{self._spec.id} states no targets."
        met = sum(reading.met for reading in self.readings)
        text = f"{self._spec.id} meets {met} of {len(self._spec.targets)} targets."
        for word, unknown in (("Missed", False), ("Cannot tell", True)):
            unmet = [r.target for r in self.readings if not r.met and r.cannot_tell == unknown]
            if names := [target.id + ("" if target.hard else " (soft)") for target in unmet]:
                text += f" {word}: {', '.join(names)}."
        return text

    def _readable(self) -> pd.DataFrame:
        return readable_readings(self.readings)

    def _chart(self) -> "Chart | None":
        from workbench.tools.check.plot import targets

        return targets(self.readings) if self.readings else None


def readable_readings(readings: Sequence[Reading]) -> pd.DataFrame:
    rows = [(r.target.id, r.measure, r.wanted, r.measured, r.interval, r.status) for r in readings]
    return pd.DataFrame(rows, columns=["target", "measure", "wanted", "measured", "95% interval", "status"])


def reading_cautions(spec: Spec, readings: Sequence[Reading]) -> list[str]:
    """What to know before trusting the statuses."""
    notes = []
    for reading in readings:
        name, runs = reading.target.id, reading.sample.runs
        if reading.missing:
            lost = f"{name}: {reading.target.metric} has no value in {cautions.out_of(reading.missing, runs)}"
            if reading.lacks_values:
                notes.append(f"{lost}, so the target is missed. If such runs may be left out, set its skip_missing.")
            else:
                notes.append(cautions.Method(f"{lost}. They are left out, as the target allows."))
        if reading.unfinished:
            notes.append(f"{name}: {cautions.unfinished(cautions.out_of(reading.unfinished, runs))}")
        if reading.cannot_tell and reading.target.tool:
            notes.append(f"{name}: these {runs:,} seeds give no value for {reading.target.metric}.")
        elif reading.cannot_tell:
            counted = runs - reading.missing
            notes.append(f"{name}: {cautions.too_few(reading.target.stat, [reading.target.metric], counted)}")
        if reading.close:
            notes.append(f"{name} is close to its limit: other seeds could change its status.")
    if few := [
        r.target.id for r in readings if r.target.stat == "mean" and r.sample.rests_on_few_runs and not r.is_rate
    ]:
        notes.append(cautions.few_runs(few))
    if open_ended := [r for r in readings if math.isinf(r.high - r.low) and not r.cannot_tell]:
        names, runs = listed(r.target.id for r in open_ended), min(r.sample.count for r in open_ended)
        notes.append(f"A rarer run could move {names} further than any seen here: {cautions.could_miss(runs)}")
    return notes
