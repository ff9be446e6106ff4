"""Recorded sessions beside a spec's bots, or beside other sessions."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from workbench.base.errors import SpecError
from workbench.game.interface import game_of, seeds_for
from workbench.game.metrics import Columns, Metric
from workbench.run import Workers, check_room, check_workers
from workbench.spec.model import Spec
from workbench.spec.seeds import Seeds, WantedSeeds
from workbench.stats.unpaired import Sample, unpaired_difference
from workbench.tools.common import cautions
from workbench.tools.common.interrupts import keeping
from workbench.tools.common.measures import (
    Measure,
    check_margins,
    measures_in,
    unfinished_measure,
    winning_seat,
    with_stat,
)
from workbench.tools.common.phrases import capitalised, listed
from workbench.tools.common.provenance import Provenance
from workbench.tools.common.result import Result
from workbench.tools.compare.movements import Movement, too_few_runs
from workbench.tools.playtests.closest_bot import rank_bots
from workbench.tools.playtests.matching import Matched, matched
from workbench.tools.playtests.played_games import PlayedGames
from workbench.tools.playtests.seatings import PEOPLE_METRICS, Seating, has_bots, run_seated
from workbench.tools.playtests.sessions import Observed, numbered
from workbench.tools.playtests.two_logs import both_matched, unread_outcome
from workbench.widgets.progress import Progress

if TYPE_CHECKING:
    from workbench.widgets.charts import Chart

_RUNS_A_SESSION = 20  # Chosen. The bots' luck then adds under 3% to an interval.
_MOST_IN_FINDING = 2


@dataclass(frozen=True)
class _Side:
    name: str
    phrase: str
    """Such as "in june.csv" or "with the bot greedy"."""
    columns: Columns
    sources: Sequence[Provenance]
    players: Any = None
    notes: list[str] = field(default_factory=list)

    def sample(self, measure: Measure) -> Sample:
        values = measure.values(self.columns).astype(np.float64)
        if isinstance(measure.counts, int):  # a game that did not end has no label, not even "none"
            values[np.isnan(self.columns[measure.column])] = np.nan
        return Sample(values, self.players)


def seeds_beside(spec: Spec, sessions: Observed, seeds: WantedSeeds) -> Seeds:
    """By default, enough that the sessions' own luck is nearly all the doubt."""
    usual, count = game_of(spec).default_runs, len(sessions)
    return seeds_for(spec, max(usual // 10, min(_RUNS_A_SESSION * count, usual), 2 * count) if seeds is None else seeds)


def measured(sessions: Observed, spec: Spec, metrics: Iterable[str] | None) -> tuple[Matched, dict[str, Measure]]:
    wanted = _names(metrics)
    own = PEOPLE_METRICS if has_bots(sessions._seatings()) else {}
    found = matched(sessions, own | dict(game_of(spec).metrics(spec)), wanted, spec.id, spec)
    return found, _picked(found.metrics, wanted)


def _names(metrics: Iterable[str] | None) -> list[str] | None:
    names = None if metrics is None else [metrics] if isinstance(metrics, str) else list(metrics)
    if names == []:
        raise SpecError("metrics: is empty. Name at least one, or leave it out")
    return names


def _picked(metrics: Mapping[str, Metric], wanted: list[str] | None) -> dict[str, Measure]:
    return {name: each for name, each in measures_in(metrics).items() if not wanted or {name, each.column} & {*wanted}}


def about_runs(spec: Spec, bot: str, columns: Columns, measures: Iterable[Measure]) -> list[str]:
    """Runs that have no value, or did not finish."""
    runs, notes = len(columns["seed"]), []
    for measure in measures:
        if lost := int(np.count_nonzero(~np.isfinite(measure.values(columns)))):
            notes.append(cautions.no_value(measure.name, f"{cautions.out_of(lost, runs)} of the bot {bot}"))
    if (stopped := unfinished_measure(spec)) and (count := int(stopped.values(columns).sum())):
        notes.append(cautions.unfinished(cautions.out_of(count, runs)))
    return notes


def compare_sessions(
    a: Observed | Spec,
    b: Observed | Spec,
    seeds: WantedSeeds,
    bot: Any,
    workers: Workers,
    metrics: Iterable[str] | None,
    margins: Mapping[str, float],
    stat: str,
) -> "SessionComparison":
    if isinstance(a, Observed) and isinstance(b, Observed):
        if bot is not None or seeds is not None:
            raise SpecError("both sides are recorded sessions, so nothing is played. Leave out bot and seeds")
        return _two_playtests(a, b, _names(metrics), margins, stat)
    sessions, spec = (a, b) if isinstance(a, Observed) else (b, a)
    assert isinstance(sessions, Observed) and isinstance(spec, Spec)
    found, measures = measured(sessions._comparable_to(spec), spec, metrics)
    measures = with_stat(measures, stat)
    check_margins(margins, measures)
    checked = seeds_beside(spec, sessions, seeds)
    played, notes = _play(spec, bot, found.sessions._seatings(), checked, workers)
    ranking = rank_bots(found, played, measures)
    closest = next(name for name in played if name == ranking.index[0])
    notes += about_runs(spec, closest, played[closest], measures.values())
    source = Provenance.of(spec, closest, checked)
    caveat = f" ({source.caveat})" if source.caveat else ""
    sides = (
        _recorded_side(found),
        _Side(f"bot {closest}", f"with the bot {closest}{caveat}", played[closest], [source], None, notes),
    )
    gap = _unread_outcome(found, spec) if metrics is None else ""
    return SessionComparison(sides if sessions is a else sides[::-1], found.metrics, measures, margins, ranking, gap)


def _unread_outcome(found: Matched, spec: Spec) -> str:
    outcome = game_of(spec).outcome_for(spec)
    any_seat_will_do = winning_seat(outcome) is not None
    if any(name == outcome or (any_seat_will_do and winning_seat(name) is not None) for name in found.metrics):
        return ""
    cause = found.misfits.get(outcome, f"no column of {found.sessions._name} was read as {outcome}")
    return f"The outcome was not compared: {cause}"


def _recorded_side(found: Matched, suffix: str = "") -> _Side:
    sessions = found.sessions
    name = sessions._title + suffix
    sources = [sessions.provenance[0], *sessions._played()]
    return _Side(name, f"in {name}", found.columns, sources, sessions._players, found.notes)


def _two_playtests(
    a: Observed, b: Observed, wanted: list[str] | None, margins: Mapping[str, float], stat: str
) -> "SessionComparison":
    first, second = both_matched(a, b, wanted)
    measures = with_stat(_picked(second.metrics, wanted), stat)
    check_margins(margins, measures)
    suffixes = (" (a)", " (b)") if a._title == b._title else ("", "")
    sides = _recorded_side(first, suffixes[0]), _recorded_side(second, suffixes[1])
    if isinstance(a, PlayedGames) and isinstance(b, PlayedGames):
        players = np.split(numbered([*a._names, *b._names]), [len(a)])
        both = tuple(replace(side, players=own) for side, own in zip(sides, players, strict=True))
        return SessionComparison(both, second.metrics, measures, margins, None, "", shares_players=True)
    gap = unread_outcome(first, second) if wanted is None else ""
    return SessionComparison(sides, second.metrics, measures, margins, None, gap)


def _play(
    spec: Spec, bot: Any, seatings: Counter[Seating], seeds: Seeds, workers: Workers
) -> tuple[dict[str, Columns], list[str]]:
    """With no bot named, each of the game's that sees only what a player does."""
    game, notes = game_of(spec), []
    if bot is None:
        fair = [name for name in game.bots if not game.bot_named(name).caveat] or [game.default_bot(spec)]
        if seeing := [name for name in game.bots if name not in fair]:
            notes.append(f"Not tried, for seeing what a player cannot: {listed(seeing)}.")
    else:
        fair = [game.check_bot(spec, each) for each in (bot if isinstance(bot, list | tuple) else [bot])]
    if not fair or len(set(fair)) < len(fair):
        raise SpecError("bot: give one bot, or a list of bots with different names")
    if rivals := dict.fromkeys(str(other) for seating in seatings for other in seating if other):
        notes.append(cautions.Method(f"Each bot had the people's seats, and {listed(rivals)} kept the others."))
    check_room(spec, len(seeds), len(fair) + 2)
    check_workers(workers)
    played: dict[str, Columns] = {}
    with keeping(lambda: None), Progress("compare", len(fair) * len(seeds)) as progress:
        for name in fair:
            try:
                (played[name],) = run_seated([spec], name, seatings, seeds, workers, progress.advance)
            except SpecError as error:  # such as a script with no moves, which nobody asked for
                if bot is not None or (name == fair[-1] and not played):
                    raise
                notes.append(f"The bot {name} cannot play: {str(error).rstrip('.')}.")
    return played, notes


class SessionComparison(Result):
    """`table` has a row a metric, as in any comparison. `bots` has a row for each bot tried, the closest first."""

    def __init__(
        self,
        sides: tuple[_Side, ...],
        metrics: Mapping[str, Metric],
        measures: Mapping[str, Measure],
        margins: Mapping[str, float],
        bots: pd.DataFrame | None,
        gap: str,
        shares_players: bool = False,
    ) -> None:
        """`gap` is a sentence that says why the outcome was not compared, if it was not."""
        self._sides, self._gap, rows = sides, gap, []
        self._is_rated = shares_players and "rating" in measures and not measures["rating"].percentile
        for name, measure in measures.items():
            a, b = (side.sample(measure) for side in sides)
            is_rate = measure.counts_wins or name == "people_win"
            family = len(measures)
            if self._is_rated and family > 2:  # the rating is the question, so it gets half of the 5%
                family = 2 if name == "rating" else 2 * (family - 1)
            asked = measure.percentile, family, margins.get(name)
            found = unpaired_difference(a, b, is_rate, *asked, shares_players=shares_players)
            if measure.is_share and math.isfinite(found.high - found.low):
                found = replace(found, low=max(found.low, -1), high=min(found.high, 1))
            rows.append(Movement(measure, found))
        table = pd.DataFrame.from_dict({row.name: row.found.as_row() for row in rows}, "index")
        table = table.drop(columns=["seeds_needed", "pairs"]).rename_axis("metric")
        self._movements = sorted(rows, key=lambda row: (not row.moved, row.slight))
        self._metrics = {row.measure.column: metrics[row.measure.column] for row in self._movements}
        self.bots = pd.DataFrame(columns=["distance", "verdict"]) if bots is None else bots
        notes = [note for side in sides for note in side.notes]
        if len(self.bots) > 1:
            distances = (f"{bot} {distance:.2f}" for bot, distance in self.bots["distance"].items())
            notes.insert(0, f"How far each bot is from the sessions, where 0 is alike: {listed(distances, 12)}.")
        notes += too_few_runs(rows)
        if few := [
            row.name
            for row in rows
            if not (row.measure.counts_wins or row.name == "people_win")
            and any(s.rests_on_few_runs for s in (row.found.a, row.found.b))
        ]:
            notes.append(cautions.few_runs(few))
        super().__init__(table, [source for side in sides for source in side.sources], notes)

    @property
    def finding(self) -> str:
        first, second = self._sides
        moved = {row.measure.column: row for row in reversed(self._movements) if row.moved and not row.slight}
        rating = self._rating() if self._is_rated else ""
        if rating:
            moved.pop("rating", None)
        clauses = [
            f"{row.measure.subject} is {row.sides[0]} {first.phrase} and {row.sides[1]} {second.phrase}"
            for row in self._movements
            if row in moved.values()
        ]
        if clauses:
            text = ". ".join(filter(None, [capitalised("; ".join(clauses[:_MOST_IN_FINDING])), self._gap]))
        elif rating:
            text = "Nothing else clearly differs"
        elif self._gap:
            alone = f"By {listed(self._metrics, 3)} alone, {first.name} cannot be told from {second.name}"
            return f"{self._gap}. {alone}. {self._closest()}".rstrip()
        elif any(row.verdict == "cannot tell" for row in self._movements):
            text = (
                f"No clear difference between {first.name} and {second.name}, though one may lie within the intervals"
            )
        else:
            text = f"Nothing differs enough to matter between {first.name} and {second.name}"
        return f"{rating}{self._closest()}{text}."

    def _rating(self) -> str:
        row, (first, second) = next(row for row in self._movements if row.name == "rating"), self._sides
        if not row.moved:
            return f"Ratings do not clearly differ: {row.sides[0]} {first.phrase}, and {row.sides[1]} {second.phrase}. "
        best, order = (second, -1) if row.verdict == "higher" else (first, 1)
        return f"Testers rate {best.name} higher: {' against '.join(row.sides[::order])} out of 5. "

    def _closest(self) -> str:
        if len(self.bots) < 2:
            return ""
        closest, near = self.bots.index[0], self.bots.index[self.bots["verdict"] == "cannot tell"]
        doubt = f", but they cannot tell it from {listed(near)}" if len(near) else ""
        return f"Of {len(self.bots)} bots, {closest} plays most like the sessions{doubt}. "

    def _readable(self) -> pd.DataFrame:
        rows = [(row.title, *row.sides, row.change, row.interval, row.verdict, row.name) for row in self._movements]
        names = [side.name for side in self._sides]
        return pd.DataFrame(rows, columns=["metric", *names, "difference", "95% interval", "verdict", "name"])

    def _chart(self) -> "Chart":
        from workbench.tools.common.distributions import distributions

        return distributions(self._metrics, {side.name: side.columns for side in self._sides})
