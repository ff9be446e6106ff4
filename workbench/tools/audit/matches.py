"""One bot against another, in whatever way the game's sides allow."""

from typing import NamedTuple

import numpy as np

from workbench.game.bot import lineup
from workbench.spec.seeds import Seeds
from workbench.stats.estimates import Estimate, mean_of, share_of
from workbench.tools.audit.playing import AuditSetup
from workbench.tools.audit.records import Array, Games
from workbench.tools.audit.verdicts import CHECK_ALPHA

_FEWEST_SEEDS = 8  # chosen


class Match(NamedTuple):
    """By seed: the wins of `bot`, and the games that were not drawn. `upset` is a game that it lost.

    In a game that is played for its score, `wins` is what it gains over the other, and `best` is the
    gain that counts as always winning.
    """

    bot: str
    against: str
    seeds: Seeds
    wins: Array
    decided: Array
    games: int
    even: float
    upset: tuple[str, int, str]
    best: float | None = None

    def win(self, alpha: float = CHECK_ALPHA) -> Estimate:
        return share_of(self.wins, self.decided, alpha) if self.best is None else mean_of(self.wins, alpha=alpha)

    def skill_within(self, alpha: float) -> Estimate:
        return self.win(alpha).rescaled(self.even, self.best or 1)

    @property
    def skill(self) -> Estimate:
        return self.skill_within(CHECK_ALPHA)


def _price(setup: AuditSetup, bot: str, against: str) -> float:
    """Of all the games of one seed."""
    others = setup.sides.count - 1 + setup.sides.for_score if setup.has_rivals else 1
    return float(setup.log.length.mean() + 1) * (setup.turn_price(bot) + others * setup.turn_price(against))


def affordable_seeds(setup: AuditSetup, bot: str, against: str, share: float, most: float) -> int:
    return setup.affordable(share, _price(setup, bot, against), _FEWEST_SEEDS, most)


def play_match(setup: AuditSetup, bot: str, against: str, seeds: Seeds) -> Match:
    play = _for_score if setup.sides.for_score else _at_one_table if setup.has_rivals else _apart
    return play(setup, bot, against, seeds)


def _on_each_side(setup: AuditSetup, bot: str, against: str, seeds: Seeds) -> tuple[list[str], list[Games]]:
    """`bot` takes each side in turn on the same seeds, so that luck and the seats cancel."""
    sides, price = setup.sides, _price(setup, bot, against) / setup.sides.count
    lineups = [lineup(*(bot if side == own else against for side in sides.of_seat)) for own in range(sides.count)]
    return lineups, [setup.games(each, seeds, price) for each in lineups]


def _at_one_table(setup: AuditSetup, bot: str, against: str, seeds: Seeds) -> Match:
    sides, (lineups, tables) = setup.sides, _on_each_side(setup, bot, against, seeds)
    is_decided = np.array([games.ended & (np.ptp(setup.wins(games), axis=1) > 0) for games in tables])
    wins = np.array([setup.wins(games)[:, side] for side, games in enumerate(tables)]) * is_decided
    side, row = map(int, np.unravel_index(np.argmax(is_decided & (wins == 0)), wins.shape))
    upset = lineups[side], seeds[row], f"{bot}, in {sides.label(side)}, loses to random play."
    return Match(bot, against, seeds, wins.sum(axis=0), is_decided.sum(axis=0), wins.size, sides.even, upset)


def _for_score(setup: AuditSetup, bot: str, against: str, seeds: Seeds) -> Match:
    """Its gain is over what the other scores in its place, as a rival may gain along with it."""
    lineups, tables = _on_each_side(setup, bot, against, seeds)
    weak = setup.results(setup.games(against, seeds, 0)).T
    strong = np.array([setup.results(games)[:, side] for side, games in enumerate(tables)])
    side, row = map(int, np.unravel_index(np.argmax(strong <= weak), strong.shape))
    caption = f"{bot} scores {strong[side, row]:g} in {setup.sides.label(side)}, and random play {weak[side, row]:g}."
    gains, upset = strong - weak, (lineups[side], seeds[row], caption)
    decided = np.count_nonzero(gains, axis=0)
    return Match(bot, against, seeds, gains.mean(axis=0), decided, gains.size, 0, upset, 0.5 / setup.win_per_point)


def _apart(setup: AuditSetup, bot: str, against: str, seeds: Seeds) -> Match:
    """With no rival, the two play a seed each, and compare wins and then scores. They swap seeds, so luck cancels."""
    price, paired = _price(setup, bot, against) / 2, len(seeds) // 2 * 2
    both = [setup.games(each, seeds, price) for each in (bot, against)]
    strong, weak = (setup.sides.scores(games.scores)[:, 0] for games in both)

    def lead(own: Array, other: Array) -> Array:
        return own[:paired].reshape(-1, 2) - other[:paired].reshape(-1, 2)[:, ::-1]

    by_goal = lead(both[0].beaten.astype(int), both[1].beaten)
    ahead = np.where(by_goal, by_goal, lead(strong, weak))
    row = int(np.argmax(strong <= weak))
    upset = bot, seeds[row], f"{bot} scores {strong[row]:g}, and random play scores {weak[row]:g}."
    return Match(bot, against, seeds, (ahead > 0).sum(axis=1), (ahead != 0).sum(axis=1), paired, 0.5, upset)
