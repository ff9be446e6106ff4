"""Whether a seat, a team or a faction has an edge."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from workbench.stats.estimates import Estimate, mean_of, share_of
from workbench.tools.audit.findings import DesignProblem, Example, Findings, Row
from workbench.tools.audit.playing import AuditSetup
from workbench.tools.audit.records import Array, Games
from workbench.tools.audit.verdicts import CANNOT_TELL, CHECK_ALPHA, PROBLEM, at_most
from workbench.tools.common.number_format import format_estimate

# Chosen.
_UNSURE_SHARE, _OWN_BOT_SHARE = 0.3, 0.1
_MOST_OF_OWN_BOT = 50_000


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
        return cls(setup, bot, [first, *(setup.games(bot, first.seeds, price, spec) for spec in others)])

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
    if played.ended.any() and at_most(played.gap(), most) == CANNOT_TELL:
        if not setup.factions:
            played = Seatings(setup, setup.bot, [setup.more_self_play(_UNSURE_SHARE)])
        searched, played = played, _settled_by_own_bot(setup, played) or played
    else:
        searched = played
    means, gap = [played.mean(column) for column in played.by_side.T], played.gap()
    table = _table(setup, [means[side] for side in sides.of_seat]).rename_axis("seat").reset_index()
    found.tables["seats"] = table.assign(team=sides.teams) if sides.has_teams else table
    about = _about(setup, sides.noun) + (f", when {played.bot} plays" if played.bot != setup.bot else "")
    games = len(played.by_side) * len(played.games)
    found.rows.append(Row("seat advantage", about, gap, games, at_most(gap, most), most))
    if at_most(gap, most) == PROBLEM:
        names = [sides.name(side) for side in range(sides.count)]
        detail, best = _evidence(played, names, means)
        detail += " The factions take turns at each seat." if setup.factions else ""
        example = _example(played, best, f"{sides.label(best)} wins.")
        found.problems.append(DesignProblem("seat advantage", detail[0].upper() + detail[1:], _severity(gap), example))
    if setup.factions:
        _check_factions(setup, found, searched, setup.factions.names, setup.factions.paths)


def _check_factions(setup: AuditSetup, found: Findings, played: Seatings, names: list[str], paths: list[str]) -> None:
    most, results = setup.limits.faction_advantage, played.by_faction(names)
    means, gap = list(map(played.mean, results.values())), played.gap(np.transpose(list(results.values())))
    found.tables["factions"] = _table(setup, means).set_axis(pd.Index(results, name="faction")).reset_index()
    games = len(played.by_side) * len(played.games)
    found.rows.append(Row("faction advantage", _about(setup, "faction"), gap, games, at_most(gap, most), most))
    found.notes.append(
        f"To tell the seats from the factions, {', '.join(paths)} took turns at each seat. "
        "The other measures are of the spec as it stands. wb.matchups compares all factions."
    )
    if at_most(gap, most) == PROBLEM:
        detail, best = _evidence(played, list(results), means)
        name = list(results)[best]
        example = _example(played, names.index(name), f"{name} wins.")
        found.problems.append(
            DesignProblem("faction advantage", f"{detail} Each sits in each seat.", _severity(gap), example)
        )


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


def _severity(gap: Estimate) -> float:
    return 0.4 + 0.6 * min(gap.value, 1)


def _settled_by_own_bot(setup: AuditSetup, searched: Seatings) -> Seatings | None:
    """A game's own bot is quick enough to settle a gap that the search sees, but cannot measure closely.

    It counts only where it agrees with the search, since a poor or a predictable bot has gaps of its own.
    """
    if setup.given_bot or setup.given_seeds is not None or not setup.own_bots:
        return None
    bot, most = setup.own_bots[0], setup.limits.seat_advantage
    if at_most(gap := searched.gap(), most) != CANNOT_TELL or not gap.low > 0:
        return None
    price = float(searched.games[0].length.mean() + 1) * setup.turn_price(bot)
    count = setup.affordable(_OWN_BOT_SHARE, price * len(searched.games), 2, _MOST_OF_OWN_BOT * setup.effort)
    played = Seatings.around(setup, bot, setup.games(bot, seeds := setup.sample(count), price))
    if not played.ended.all():  # those that ended may favour a seat
        return None
    own, favoured = played.gap(), {each.by_side.sum(axis=0).argmax() for each in (played, searched)}
    if at_most(own, most) != PROBLEM or own.value > gap.high or len(favoured) > 1:
        return None
    setup.played[bot] = seeds
    return played
