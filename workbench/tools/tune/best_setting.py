"""The winner of a search for the best setting, measured again on seeds that played no part in choosing it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from workbench.game.interface import game_of
from workbench.game.sides import Ties
from workbench.run import Workers
from workbench.spec.model import Spec
from workbench.stats.paired import Difference
from workbench.tools.check.readings import Reading
from workbench.tools.common.cautions import Method, about_means, caution_if, moments_by_name, no_verdict
from workbench.tools.common.measures import TRAINING
from workbench.tools.common.number_format import format_interval, format_setting, format_value
from workbench.tools.common.phrases import counted, listed, parameter_title
from workbench.tools.common.players import Players
from workbench.tools.common.provenance import Provenance
from workbench.tools.compare.movements import Movement
from workbench.tools.tune.objective import Goal
from workbench.tools.tune.tuned import Point, Tuning, setting_text
from workbench.widgets.progress import Progress

if TYPE_CHECKING:
    from workbench.widgets.charts import Chart

_FRESH_BLOCK = 5
_FRESH_TIMES = 4  # as many seeds as a finalist played


@dataclass(frozen=True)
class Confirmation:
    """`table` has the rows `before`, `after` and `diff`. A figure is exact, so it has no `gain` and no `lead`."""

    table: pd.DataFrame
    provenance: Provenance
    gain: Difference | None = None
    runner_up: Point | None = None
    lead: Difference | None = None
    ties: Ties | None = None


def confirm(
    goal: Goal, spec: Spec, point: Point, rivals: Sequence[Point], workers: Workers, effort: float, progress: Progress
) -> Confirmation:
    """Play the spec, the winner and any runner-up in `rivals`, with fresh seeds and trainings."""
    specs = [spec, *(spec.change(each) for each in [point, *rivals])]
    if (measure := goal.measure) is None:
        before, after = map(goal.figure, specs[:2])
        exact = [[value] * 3 for value in (before, after, after - before)]
        return Confirmation(_table(exact), Provenance.of(specs[1], None, ""))
    seeds = game_of(spec).sample_seeds(spec, _FRESH_TIMES * len(goal.seeds), _FRESH_BLOCK)
    players = Players(specs, [goal.bot], len(goal.seeds), workers, effort=effort, block=_FRESH_BLOCK)
    jobs = list(goal.jobs(specs, seeds, players, lambda _: progress.advance(0)))
    old, new, *others = (measure.values(job.columns) for job in jobs)
    trainings = jobs[0].columns.get(TRAINING)
    gain = measure.difference(old, new, identical=spec.hash == specs[1].hash, trainings=trainings)
    sides = [measure.summary(job.columns) for job in jobs[:2]]
    rows = [[side.mean, *side.interval(measure.is_rate)] for side in sides]
    notes = about_means(spec, [cell := moments_by_name(specs[1], jobs[1].columns, [measure])], [measure])
    source = players.provenance(specs[1], goal.bot, seeds, notes)
    table = _table([*rows, [gain.diff, gain.low, gain.high]])
    lead = measure.difference(others[0], new, trainings=trainings) if rivals else None
    return Confirmation(table, source, gain, rivals[0] if rivals else None, lead, cell.ties)


def _table(rows: list[list[float]]) -> pd.DataFrame:
    return pd.DataFrame(rows, ["before", "after", "diff"], ["value", "low", "high"])


class BestSetting(Tuning):
    """`objective` has the metric on fresh seeds, with 95% intervals: `before`, `after` and their `diff`.

    In `trials`, `value` is what the search saw in so many `runs`. Selection biases the best of them upward.
    """

    def __init__(self, *made: Any, goal: Goal, check: Confirmation | None, total: float | None, settled: bool) -> None:
        self._goal, self._check, self._total, self._settled = goal, check, total, settled
        super().__init__(*made)
        if check:
            self.objective = check.table

    def _measured_on(self) -> list[Provenance]:
        return [*([self._check.provenance] if self._check else []), *super()._measured_on()]

    def _level(self, row: str) -> str:
        assert self._check
        value, low, high = self._check.table.loc[row]
        measure = self._goal.measure
        return measure.format(value, (high - low) / 2) if measure else format_value(value)

    def _answer(self) -> str:
        if self._check and self._check.ties and self._check.ties.spoils(self._goal.name):
            return no_verdict(self._check.ties)
        if not (self._check and self.met):
            return super()._answer()
        goal, gain = self._goal, self._check.gain
        best = f"The {'highest' if goal.sign > 0 else 'lowest'} found for {goal.subject}"
        if self._total is not None:
            best += f", at a total of {format_setting(self._total)},"
        best += f" is {self._level('after')}"
        if gain and goal.measure:
            _, low, high = self._check.table.loc["after"]
            interval = f" ({format_interval(low, high, goal.measure.is_share)})" if math.isfinite(high - low) else ""
            best += f"{interval} on fresh seeds" + ("" if self._who else f" under {goal.bot}")
        if not self._moved:
            return f"{best}, from the spec as it is."
        text = f"{best}, against {self._level('before')} before. {self._recipe()}"
        if gain and not gain.moved:
            text += " Fresh seeds cannot tell it from the spec as it was."
        return self._with_broken(text)

    def _recipe(self) -> str:
        """A deck reads best as what is in it."""
        table, names = self.table, _short_names(list(self.table.index))
        if self._total is None or list(table.index) == list(names.values()):
            return f"It changes {listed(self._moved, 12)}."
        held = table[table["after"] != 0].sort_values("after", ascending=False, kind="stable")["after"]
        parts = [names[p] if v is True else f"{setting_text(v)} {names[p]}" for p, v in held.items()]
        return f"It has {listed(parts, 16) or 'none of any'}."

    def _notes(self, fresh: Sequence[Reading]) -> list[str]:
        if not (check := self._check):
            return []
        notes: list[str] = [
            Method(f"It is the best of {counted(len(self.trials), 'setting')} tried, which does not prove it the best.")
        ]
        if not self._settled:
            notes.append("The search ran out of trials while it was still looking. Raise trials.")
        if check.lead and check.runner_up and (measure := self._goal.measure):
            apart = [
                f"{parameter_title(self.spec, path)} at {setting_text(value)}"
                for path, value in check.runner_up.items()
                if value != self._point[path]
            ]
            verdict = "cannot tell the two apart"
            if check.lead.moved:
                ahead = "behind" if check.lead.diff * self._goal.sign > 0 else "ahead, so raise seeds"
                verdict = f"put it {Movement(measure, check.lead).change.lstrip('+-')} {ahead}"
            notes.append(caution_if("ahead" in verdict, f"The runner-up has {listed(apart)}. Fresh seeds {verdict}."))
        if check.gain and check.gain.b.is_constant and self._goal.measure and self._goal.measure.is_rate:
            notes.append("Every fresh run ended alike, so many settings may tie. Try a finer metric or a harder spec.")
        if check.gain and check.gain.b.missing:
            notes.append(
                Method(
                    f"Runs with no value do not count against a setting. To limit them, add a target on "
                    f"{self._goal.name}=none."
                )
            )
        if self.met and (pinned := [path for path in self._spans if self._is_held_back(path)]):
            notes.append(f"At the end of its range, which you could widen: {listed(pinned)}.")
        return notes + super()._notes(fresh)

    def _is_held_back(self, path: str) -> bool:
        span, value = self._spans[path], self._point[path]
        return span.could_widen_at(value) and (self._total is None or value == span.high != self._total)

    def _readable(self) -> pd.DataFrame:
        rows = [(path, *map(setting_text, values)) for path, *values in self.table.itertuples()]
        return pd.DataFrame(rows, columns=["parameter", "before", "after", "from", "to"])

    def _rows(self) -> tuple[pd.DataFrame, list[str]]:
        rows, more = super()._rows()
        readings = self.scorecard.readings if self.scorecard else ()
        return rows, [*more, *(f"{r.target.id} wants {r.wanted}, and is {r.measured}: {r.status}" for r in readings)]

    def _chart(self) -> "Chart":
        from workbench.tools.tune.best_setting_plot import best_setting

        table = self.table.rename(index=_short_names(list(self.table.index)))
        return best_setting(table, self.objective, self._goal, same_unit=self._total is not None)


def _short_names(paths: Sequence[str]) -> dict[str, str]:
    """The ids alone, if the paths are all one column of one table."""
    parts = [path.split(".") for path in paths]
    if min(map(len, parts)) < 3 or len({(each[0], each[-1]) for each in parts}) > 1:
        return dict(zip(paths, paths, strict=True))
    return {path: ".".join(each[1:-1]) for path, each in zip(paths, parts, strict=True)}
