"""The same seeds as two sides played them, and the seeds that ended differently."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.base.errors import SpecError
from workbench.game.interface import Game, game_of
from workbench.game.metrics import Columns
from workbench.game.sides import Ties, ties_in
from workbench.run import Workers
from workbench.spec.loaded_files import noted_revision, one_file_notes
from workbench.spec.model import Spec
from workbench.spec.seeds import Seeds
from workbench.stats.paired import Difference, allowing_for_unfinished, are_unrelated
from workbench.tools.common import cautions
from workbench.tools.common.measures import (
    TRAINING,
    Measure,
    every_measure,
    measures_of,
    metric_title,
    no_value_measures,
    unfinished_runs,
    winning_seat,
)
from workbench.tools.common.phrases import listed
from workbench.tools.common.players import Players
from workbench.tools.common.provenance import Provenance, check_rules
from workbench.tools.common.who_played import changed_use, who_played
from workbench.tools.compare.movements import Movement, movement_cautions, movements
from workbench.tools.compare.second_opinion import SecondOpinion, second_opinion

# Chosen. Nearly every seed differs a little in a quantity, and only the extremes are worth watching.
MOST_MOVED = 20

PAIRING_LOST = (
    "The pairing is lost: the two sides take different courses, so how a seed goes on one says little about "
    "the other. The verdicts still hold, but a seed that differs shows luck, not the change."
)


@dataclass(frozen=True)
class Side:
    spec: Spec
    bot: str

    @property
    def game(self) -> Game[Any, Any]:
        return game_of(self.spec)


def shared_measures(sides: Sequence[Side], wanted: Mapping[str, Measure]) -> dict[str, Measure]:
    """Those that mean the same on the second side. Another spec, or other rules, may give other columns."""
    on_b = every_measure(sides[1].spec)
    found = {name: each for name, each in wanted.items() if name in on_b and on_b[name].is_rate == each.is_rate}
    if not found:
        raise SpecError(f"metrics: {', '.join(wanted)} exists only before the change")
    return found


@dataclass(frozen=True)
class PairedRuns:
    """`measures`, `margins` and `workers` are the ones that were asked for."""

    sides: tuple[Side, Side]
    players: Players
    columns: Sequence[Columns]
    seeds: Seeds
    sources: Sequence[Provenance]
    measures: Mapping[str, Measure]
    margins: Mapping[str, float]
    workers: Workers
    wants_second_opinion: bool = False

    @cached_property
    def outcome(self) -> str:
        """The game's own, if both sides have it."""
        old = self.sides[0]
        shared = [measure.column for measure in shared_measures(self.sides, measures_of(old.spec)).values()]
        return outcome if (outcome := old.game.outcome_for(old.spec)) in shared else shared[0]

    @property
    def rules_differ(self) -> bool:
        old, new = self.sources
        return (old.game, old.rules) != (new.game, new.rules)

    @property
    def outcome_is_quantity(self) -> bool:
        spec = self.sides[0].spec
        metric = game_of(spec).metrics(spec)[self.outcome]
        return not metric.labels and metric.dtype != "bool" and winning_seat(self.outcome) is None

    @property
    def is_played_elsewhere(self) -> bool:
        """Then there is no board to show a seed on."""
        return any(side.game.is_external for side in self.sides)

    def bot_for(self, side: Side, seed: int) -> str:
        return self.players.bot_for(side.spec, side.bot, seed)

    @cached_property
    def who_played(self) -> str:
        old, new = self.sides
        played = [(side.spec, side.bot) for side in self.sides]
        about = self.players, played, old.spec.differences(new.spec), self.seeds
        return changed_use(*about) + who_played(*about)

    def check_rules(self) -> None:
        for side, source in zip(self.sides, self.sources, strict=True):
            check_rules(side.spec, source.rules, "comparison")

    @cached_property
    def ties(self) -> Ties | None:
        found = [
            ties_in(side.game.sides_for(side.spec), each) for side, each in zip(self.sides, self.columns, strict=True)
        ]
        return min(filter(None, found), key=lambda ties: ties.is_level) if all(found) else None

    @property
    def has_no_verdict(self) -> bool:
        """Only wins were asked for, and the game seems not to have declared its teams."""
        return self.ties is not None and all(map(self.ties.spoils, self.judged))

    @cached_property
    def judged(self) -> dict[str, Measure]:
        """The measures that both sides have. One that lacks a value in some runs brings the rate of those runs."""
        absences, found = no_value_measures(self.sides[0].spec), {}
        shared = shared_measures(self.sides, self.measures)
        sound = {name: each for name, each in shared.items() if not (self.ties and self.ties.spoils(each.column))}
        for name, measure in (sound or shared).items():
            found[name] = measure
            absence = absences.get(measure.column)
            if absence and absence.name in self._all_measures[1] and any(map(np.any, self.values(absence.name))):
                found[absence.name] = absence
        return found

    @cached_property
    def differences(self) -> dict[str, Difference]:
        alike = len({(each.spec_hash, each.rules, each.bot, each.bot_code) for each in self.sources}) == 1
        # A fingerprint can miss a data file that is read during play.
        identical = alike and all(self.differing(measure.column).empty for measure in self.judged.values())
        found, shares = {}, [float(runs.mean()) for runs in self.unfinished]
        for name, measure in self.judged.items():
            margin, trainings = self.margins.get(name), self.columns[0].get(TRAINING)
            found[name] = measure.difference(*self.values(name), len(self.judged), margin, identical, trainings)
            if any(shares) and not identical and measure.column != self.sides[0].game.finished_metric:
                found[name] = allowing_for_unfinished(found[name], measure.is_share, *shares)
        return found

    @cached_property
    def unfinished(self) -> list[NDArray[np.bool_]]:
        """For each side, the runs that its bot left before the end."""
        return [unfinished_runs(side.spec, columns) for side, columns in zip(self.sides, self.columns, strict=True)]

    @property
    def stat(self) -> str:
        return next((measure.stat for measure in self.measures.values() if measure.percentile), "mean")

    @cached_property
    def movements(self) -> list[Movement]:
        before, after = (int(runs.sum()) for runs in self.unfinished)
        return movements(self.sides[0].spec, self.judged, self.differences, (before, after))

    @cached_property
    def second_opinion(self) -> SecondOpinion | None:
        """On the outcome or, if that was not asked for, on the metric that moved most."""
        if not self.wants_second_opinion or self.players.learn:
            return None
        first = next((row for row in self.movements if row.measure.column == self.outcome), self.movements[0])
        specs = [side.spec for side in self.sides]
        return second_opinion(specs, self.sides[0].bot, first, self.seeds, self.workers, self.players.effort)

    @cached_property
    def cautions(self) -> list[str]:
        """What to know before trusting the verdicts."""
        spec, notes = self.sides[0].spec, movement_cautions(self.movements)
        if any(counts := [int(runs.sum()) for runs in self.unfinished]):
            before, after = (cautions.out_of(count, len(self.seeds)) for count in counts)
            notes.insert(0, cautions.unfinished(f"{before} before and {after} after"))
        if self.sides[0].bot == self.sides[1].bot and not self.rules_differ:
            notes[:0] = one_file_notes(spec, self.sides[1].spec)
        of_seeds = dict.fromkeys(note for source in self.sources for note in source.notes)
        of_sides = [str(self.ties or ""), self.about_even_shares]
        second = [self.second_opinion.caution] if self.second_opinion else []
        return [*filter(None, [*second, *of_sides]), *self._about_versions(), *of_seeds, *notes]

    @cached_property
    def about_even_shares(self) -> str:
        """A seat's wins fall with each new rival, whether or not its edge does."""
        old, new = (side.game.sides_for(side.spec) for side in self.sides)
        wins = [row for row in self.movements if winning_seat(row.name) is not None]
        if not (wins and 1 < old.count != new.count > 1):
            return ""
        before, after = 100 * (wins[0].found.a.value - old.even), 100 * (wins[0].found.b.value - new.even)
        return (
            f"An even share of the wins is {old.even:.0%} before and {new.even:.0%} after. "
            f"Against that, {wins[0].measure.subject} goes from {before:+.1f} to {after:+.1f} points."
        )

    def _about_versions(self) -> Iterator[str]:
        if revision := noted_revision(self.sides[0].spec)[0]:
            yield cautions.Fact(f"Before is as it was at revision {revision}.")
        if self.rules_differ:
            before, after = (source.rules or source.game for source in self.sources)
            yield cautions.Method(f"The rules changed, from {before} to {after}. Each side plays by its own.")
            old, new = (measures_of(side.spec) for side in self.sides)
            if lone := [name for name in old | new if name not in shared_measures(self.sides, old)]:
                yield f"Not compared, since the two versions do not measure it alike: {listed(lone)}."

    @cached_property
    def pairing_is_lost(self) -> bool:
        """It goes by the outcome or, where that never varies, by the first headline metric that does."""
        spec, (on_a, on_b) = self.sides[0].spec, self._all_measures
        for column in (self.outcome, *game_of(spec).headline_for(spec)):
            names = [name for name, each in on_a.items() if each.column == column and not each.counts_absences]
            answers = {are_unrelated(*self.values(name)) for name in names if name in on_b} - {None}
            if answers:
                return answers == {True}
        return False

    @cached_property
    def _all_measures(self) -> list[dict[str, Measure]]:
        return [every_measure(side.spec) for side in self.sides]

    def values(self, measure: str) -> tuple[NDArray[Any], NDArray[Any]]:
        # A label may have another index on the other side.
        a, b = (known[measure].values(each) for known, each in zip(self._all_measures, self.columns, strict=True))
        return a, b

    def readable(self, metric: str) -> tuple[NDArray[Any], NDArray[Any]]:
        """A column of each side, with labels in place of their indexes."""
        found = []
        for side, columns in zip(self.sides, self.columns, strict=True):
            labels = game_of(side.spec).metrics(side.spec)[metric].labels
            found.append(np.array([*labels, "none"], object)[columns[metric]] if labels else columns[metric])
        return found[0], found[1]

    def differing(self, metric: str) -> pd.DataFrame:
        """The seeds on which a metric differs. For a quantity, the largest moves come first."""
        a, b = self.readable(metric)
        rows = np.flatnonzero((a != b) & ~(pd.isna(a) & pd.isna(b)))
        if a.dtype.kind in "if":
            # To gain or lose a value altogether is the largest move of all.
            sizes = np.nan_to_num(np.abs(b[rows].astype(np.float64) - a[rows]), nan=np.inf)
            rows = rows[np.argsort(-sizes, kind="stable")]
        return pd.DataFrame({"seed": self.columns[0]["seed"][rows], "a": a[rows], "b": b[rows]})

    @cached_property
    def _differing_outcomes(self) -> pd.DataFrame:
        return self.differing(self.outcome)

    def flips(self) -> pd.DataFrame:
        return self._differing_outcomes.head(MOST_MOVED) if self.outcome_is_quantity else self._differing_outcomes

    def describe_flips(self) -> str:
        if self.pairing_is_lost:
            return cautions.Method(PAIRING_LOST)
        rows, spec = self._differing_outcomes, self.sides[0].spec
        stopped = self.unfinished[0] | self.unfinished[1]
        if stopped.all():
            return "No seed was played to its end on both sides."
        rows = rows[~rows["seed"].isin(self.columns[0]["seed"][stopped])]
        among = " that finished on both sides" if stopped.any() else ""
        if rows.empty:
            return cautions.Method(f"No seed{among} differs in the outcome, {self.outcome}.")
        a, b = rows["a"], rows["b"]
        ways: dict[str, pd.Series] = {}
        some = f"{len(rows):,} of {np.count_nonzero(~stopped):,} seeds{among}"
        text = f"{some} end differently"
        if self.outcome_is_quantity:
            title = metric_title(self.outcome, game_of(spec).metrics(spec)[self.outcome])
            text = f"{some} differ in {title}"
            ways = {"higher": b > a, "lower": b < a}
            ways |= {"no value any more": b.isna(), "a value at last": a.isna()}
        elif (seat := winning_seat(self.outcome)) is not None and b.dtype.kind == "f":
            ways = {f"seat {seat} does better": b > a, f"seat {seat} does worse": b < a}
        elif self.outcome in ("won", "win") and b.dtype == bool:
            ways = {"a win becomes a loss": ~b, "a loss becomes a win": b}
        elif b.dtype == bool:
            ways = {f"{self.outcome} goes from yes to no": ~b, f"{self.outcome} goes from no to yes": b}
        told = [f"{way} on {seeds.sum():,}" for way, seeds in ways.items() if seeds.any()]
        return cautions.Fact(f"{text}: {', and '.join(told)}." if told else f"{text}.")
