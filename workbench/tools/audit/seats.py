"""Whether a seat, a team or a faction has an edge."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from workbench.bots.learned import Learned
from workbench.spec.model import Spec
from workbench.stats.estimates import Estimate, mean_of, share_of
from workbench.tools.audit.findings import DesignProblem, Example, Findings, Row
from workbench.tools.audit.playing import AuditSetup
from workbench.tools.audit.records import Array, Games
from workbench.tools.audit.verdicts import CANNOT_TELL, CHECK_ALPHA, PROBLEM, at_most
from workbench.tools.common.cautions import Method
from workbench.tools.common.number_format import format_estimate
from workbench.tools.common.phrases import capitalised
from workbench.tools.move_worth.player import MOST_TRAINING, cores_of
from workbench.tools.train.enough import train_enough
from workbench.turns.trainer import Course

# Chosen.
_UNSURE_SHARE = 0.3
_TRAININGS, _FIRST_SEED = 5, 100
_GOING_ON = 0.4


@dataclass(frozen=True)
class Seatings:
    """One bot's games on the same seeds, with each faction in each seat. Without factions there is one seating.

    Results are shares of the win, or scores in a game that is played for them. They have a row a seed.
    """

    setup: AuditSetup
    bot: str
    games: list[Games]

    @classmethod
    def around(cls, setup: AuditSetup, bot: str, first: Games) -> "Seatings":
        """`first` was played with the spec as it stands."""
        others = setup.factions.specs[1:] if setup.factions else []
        price = float(first.length.mean() + 1) * setup.turn_price(bot)
        if others and setup.given_seeds is None and bot == setup.bot:
            first = first.head(setup.affordable(2 * _UNSURE_SHARE, price * len(others), 2, len(first)))
        rest = [setup.games(_retrained(setup, spec, bot), first.seeds, price, spec) for spec in others]
        return cls(setup, bot, [first, *rest])

    @cached_property
    def ended(self) -> Array:
        return np.all([games.ended for games in self.games], axis=0)  # type: ignore[no-any-return]

    @cached_property
    def results(self) -> list[Array]:
        return [self.setup.results(games)[self.ended] for games in self.games]

    @cached_property
    def by_side(self) -> Array:
        return np.mean(self.results, axis=0)  # type: ignore[no-any-return]

    def by_faction(self, names: list[str]) -> dict[str, Array]:
        each = np.mean([np.roll(results, places, axis=1) for places, results in enumerate(self.results)], axis=0)
        return {name: each[:, np.array(names) == name].mean(axis=1) for name in names}

    def mean(self, results: Array, alpha: float = CHECK_ALPHA) -> Estimate:
        return (mean_of if self.setup.sides.for_score else share_of)(results, alpha=alpha)

    def gap(self, results: Array | None = None, alpha: float = CHECK_ALPHA) -> Estimate:
        """By default, between sides."""
        win_per_point = self.setup.win_per_point if self.setup.sides.for_score else None
        return seat_gap(self.by_side if results is None else results, alpha, win_per_point)


def seat_gap(results: Array, alpha: float, win_per_point: float | None = None) -> Estimate:
    """The largest gap between two columns of wins, or of scores as wins. The pairs' intervals hold together."""
    if not len(results):
        return Estimate(np.nan, 0.0, 1.0)
    pairs = list(combinations(results.T, 2))
    if win_per_point:
        gaps = [mean_of((one - other) * win_per_point, alpha=alpha / len(pairs)) for one, other in pairs]
    else:
        gaps = [share_of((1 + one - other) / 2, alpha=alpha / len(pairs)).rescaled(0.5, 1) for one, other in pairs]
    low = max(max(gap.low, -gap.high, 0.0) for gap in gaps)
    return Estimate(max(abs(gap.value) for gap in gaps), low, max(max(gap.high, -gap.low) for gap in gaps))


def check_seats(setup: AuditSetup, found: Findings) -> None:
    most, sides, played = setup.limits.seat_advantage, setup.sides, Seatings.around(setup, setup.bot, setup.log)
    if played.ended.any() and at_most(played.gap(), most) == CANNOT_TELL and not setup.factions:
        played = Seatings(setup, setup.bot, [setup.more_self_play(_UNSURE_SHARE)])
    means, gap, reason = [played.mean(column) for column in played.by_side.T], played.gap(), ""
    if setup.is_trained and not setup.has_chance and at_most(gap, most) != CANNOT_TELL:
        gap, reason = _across_trainings(setup, played), "the game has no chance, and separate trainings disagree"
    table = _table(setup, [means[side] for side in sides.of_seat]).rename_axis("seat").reset_index()
    found.tables["seats"] = table.assign(team=sides.teams) if sides.has_teams else table
    about, games = _about(setup, sides.noun), len(played.by_side) * len(played.games)
    found.rows.append(Row("seat advantage", about, gap, games, at_most(gap, most), most, reason=reason))
    if at_most(gap, most) == PROBLEM:
        names = [sides.name(side) for side in range(sides.count)]
        detail, best = _evidence(played, names, means)
        detail += " The factions take turns at each seat." if setup.factions else ""
        example = _example(played, best, f"{sides.label(best)} wins.")
        found.problems.append(_problem("seat advantage", capitalised(detail), gap, example))
    if setup.factions:
        _check_factions(setup, found, played, setup.factions.names, setup.factions.paths)


def _check_factions(setup: AuditSetup, found: Findings, played: Seatings, names: list[str], paths: list[str]) -> None:
    most, results = setup.limits.faction_advantage, played.by_faction(names)
    means, gap = list(map(played.mean, results.values())), played.gap(np.transpose(list(results.values())))
    found.tables["factions"] = _table(setup, means).set_axis(pd.Index(results, name="faction")).reset_index()
    games = len(played.by_side) * len(played.games)
    found.rows.append(Row("faction advantage", _about(setup, "faction"), gap, games, at_most(gap, most), most))
    found.notes.append(
        Method(
            f"To tell the seats from the factions, {', '.join(paths)} took turns at each seat. "
            "The other measures are of the spec as it stands. wb.matchups compares all factions."
        )
    )
    if at_most(gap, most) == PROBLEM:
        detail, best = _evidence(played, list(results), means)
        name = list(results)[best]
        example = _example(played, names.index(name), f"{name} wins.")
        found.problems.append(_problem("faction advantage", f"{detail} Each sits in each seat.", gap, example))


def _table(setup: AuditSetup, means: list[Estimate]) -> pd.DataFrame:
    return pd.DataFrame(means, columns=["score" if setup.sides.for_score else "win", "low", "high"])


def _about(setup: AuditSetup, noun: str) -> str:
    if setup.sides.for_score:
        return f"the best {noun}'s mean score, less the worst {noun}'s, over twice the scores' standard deviation"
    return f"the best {noun}'s share of the wins, less the worst {noun}'s"


def _evidence(played: Seatings, names: list[str], means: list[Estimate]) -> tuple[str, int]:
    """Also the place of the best."""
    values, sides = [mean.value for mean in means], played.setup.sides
    best, worst, when = int(np.argmax(values)), int(np.argmin(values)), f"when {played.bot} plays every seat"
    most = format_estimate(means[best], not sides.for_score)
    least = format_estimate(means[worst], not sides.for_score, with_interval=False)
    if sides.for_score:
        return f"{names[best]} scores {most} a game and {names[worst]} {least}, {when}.", best
    text = f"{names[best]} wins {most} of games and {names[worst]} wins {least}, {when}."
    return f"{text} An even share is {sides.even:.0%}.", best


def _example(played: Seatings, side: int, caption: str) -> Example:
    seeds, results = played.games[0].seeds[played.ended], played.results[0]
    lead = results[:, side] - np.delete(results, side, axis=1).max(axis=1)
    is_won = lead.max() > 0
    return played.setup.example(
        played.bot, seeds[lead.argmax()], caption if is_won else "a game as the spec seats them."
    )


def _problem(kind: str, detail: str, gap: Estimate, example: Example) -> DesignProblem:
    return DesignProblem(kind, detail, 0.4 + 0.6 * min(gap.value, 1), example, (), kind)


def _across_trainings(setup: AuditSetup, first: Seatings) -> Estimate:
    """With no chance, a trained bot keeps to a few lines, and who wins those is the luck of its training.

    So others are trained from nothing, until they disagree or there are enough for an interval.
    """
    played, most = [first], setup.limits.seat_advantage
    gap, seeds, effort = first.gap(), first.games[0].seeds, MOST_TRAINING * setup.effort / (_TRAININGS - 1)
    while len(played) < _TRAININGS and at_most(gap, most) != CANNOT_TELL:
        other = train_enough(setup.game, setup.spec, effort, _FIRST_SEED + len(played), cores_of(setup.workers))
        bot = _as_the_judge(setup, other.learned)
        played.append(Seatings.around(setup, bot, setup.games(bot, seeds, 0)))
        gaps = [each.gap() for each in played]
        if not played[-1].ended.any():
            return gap._replace(low=0.0, high=1.0)
        means = np.array([each.by_side.mean(axis=0) for each in played])
        if len(played) == _TRAININGS:
            gaps.append(seat_gap(means, CHECK_ALPHA, setup.win_per_point))
        agree = np.all(means[:, means[0].argmax()] > means[:, means[0].argmin()])
        high = min(max(each.high for each in gaps), 1 if setup.sides.plays_to_win else np.inf)
        gap = Estimate(gap.value, min(each.low for each in gaps) if agree else 0.0, high)
    return gap


def _retrained(setup: AuditSetup, spec: Spec, bot: str) -> str:
    """A network does not read the spec, so it must learn who has which faction."""
    if not isinstance(learned := setup.game.bot_named(bot).choose, Learned):
        return bot
    effort = _GOING_ON * MOST_TRAINING * setup.effort / (setup.sides.count - 1)
    trainer = setup.game._trainer(spec, Course(effort, start=learned, measures=False))
    return _as_the_judge(setup, trainer.run(cores_of(setup.workers)).learned, spec)


def _as_the_judge(setup: AuditSetup, learned: Learned, spec: Spec | None = None) -> str:
    return setup.game.check_bot(spec or setup.spec, learned.searching(setup.guided_playouts(setup.bot) or 0).bot)
