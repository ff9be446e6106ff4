"""Luck against skill: how often more search beats less, as a ladder of budgets."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.game.bot import lineup
from workbench.spec.seeds import Seeds
from workbench.stats.estimates import Estimate, mean_of, share_of
from workbench.tools.audit.findings import DesignProblem, Findings, Row
from workbench.tools.audit.playing import AuditSetup
from workbench.tools.audit.records import Array, Games
from workbench.tools.audit.verdicts import CANNOT_TELL, CHECK_ALPHA, PROBLEM, at_least
from workbench.tools.common.number_format import format_estimate
from workbench.turns.game import TurnGame
from workbench.turns.referee import LONGEST_PLAYOUT, Referee

# Chosen.
_STEP, _MOST_OWN_BOTS = 4, 3
_FAR_BETTER = 0.1  # as a skill
_FIRST_SHARE, _UNSURE_SHARE = 0.04, 0.25
_RUNG_SHARES = (0.02, 0.05, 0.12, 0.14)
_FEWEST_SEEDS, _MOST_SEEDS, _MOST_IF_UNSURE = 8, 500, 4_000


class Match(NamedTuple):
    """By seed: the stronger bot's wins, and the games that were not drawn. `upset` is a game that it lost.

    In a game that is played for its score, `wins` is what the stronger bot gains over the other, and `best` is the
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


def check_skill(setup: AuditSetup, found: Findings) -> None:
    least, bot = setup.limits.skill, "greedy" if setup.bot == "random" else setup.bot
    match = play_match(setup, bot, "random", _seeds_for(setup, bot, "random", _FIRST_SHARE, _MOST_SEEDS))
    is_unsure, shown = not match.skill.low >= least, []
    if is_unsure and (other := _skilled_bot(setup, bot)):
        if setup.playouts and other.skill.low > match.skill.high:
            _defer_to(setup, found, other.bot, f'Raise `effort`, or audit with bot="{other.bot}".')
        shown, match = [match, other], other
    elif is_unsure:
        more = _seeds_for(setup, bot, "random", _UNSURE_SHARE, _MOST_IF_UNSURE)
        match = play_match(setup, bot, "random", more) if len(more) > len(match.seeds) else match
    rungs = _ladder(setup, 0.3 if is_unsure else 1) if setup.playouts and not shown else []
    rows = [(each.bot, each.against, *each.win(), each.even, each.games) for each in rungs or shown or [match]]
    gain = "score" if setup.sides.for_score else "win"
    found.tables["ladder"] = pd.DataFrame(rows, columns=["bot", "against", gain, "low", "high", "even", "games"])
    verdict, reason = at_least(match.skill, least), ""
    is_level, is_by_score = not match.decided.any(), setup.sides.for_score or not setup.has_rivals
    if is_level and is_by_score and share_of(np.zeros(len(match.seeds)), alpha=CHECK_ALPHA).high < least:
        verdict = PROBLEM
    elif is_level:
        verdict, reason = CANNOT_TELL, "no game had a winner"
    if verdict == PROBLEM and not setup.playouts:
        verdict, reason = CANNOT_TELL, f"{bot} does no better than random play, but a search might"
    elif verdict == PROBLEM and (better := [each.bot for each in rungs if each.skill.low > least]):
        verdict, reason = CANNOT_TELL, f"{bot} does no better than random play, but {better[-1]} beats a weaker bot"
    best = "always wins" if match.best is None else "gains the scores' standard deviation"
    about = f"{match.bot} against random play: 0% is no better, and 100% {best}"
    found.rows.append(Row("skill", about, match.skill, match.games, verdict, least=least, reason=reason))
    if verdict == PROBLEM:
        found.problems.append(DesignProblem("no skill", _evidence(setup, match), 0.8, setup.example(*match.upset)))


def is_short_sighted(setup: AuditSetup, found: Findings) -> bool:
    """Whether the search stops at the game's `estimate`, and the game's own bot far outplays it.

    A longer search would share its blindness to whatever pays off late.
    """
    if Referee(setup.game, TurnGame).horizon == LONGEST_PLAYOUT or not setup.own_bots:
        return False
    own = setup.own_bots[0]
    match = play_match(setup, own, setup.bot, _seeds_for(setup, own, setup.bot, _UNSURE_SHARE, _MOST_SEEDS))
    if match.skill.low >= _FAR_BETTER:
        _defer_to(setup, found, own, "A better `estimate`, or more `playout_moves`, would let it see further.")
    return bool(setup.better_bot)


def _defer_to(setup: AuditSetup, found: Findings, better: str, advice: str) -> None:
    setup.better_bot = better
    found.notes.append(
        f"{setup.bot} plays this game far worse than {better}, so its games say little about good play. {advice}"
    )


def _skilled_bot(setup: AuditSetup, tried: str) -> Match | None:
    """Any bot that clearly beats random play shows that skill matters. A brief search is lost in a long game."""
    for bot in [name for name in (*setup.own_bots[:_MOST_OWN_BOTS], "greedy") if name != tried]:
        match = play_match(setup, bot, "random", _seeds_for(setup, bot, "random", _FIRST_SHARE, _MOST_SEEDS))
        if match.skill.low >= setup.limits.skill:
            return match
    return None


def _evidence(setup: AuditSetup, match: Match) -> str:
    if not match.decided.any():
        return f"{match.bot} and random play end on the same score in all {match.games:,} games."
    wins, found = (
        "wins" if setup.has_rivals else "does better in" if setup.sides.has_goal else "has the higher score in",
        match.win(),
    )
    text = f"{match.bot} {wins} {format_estimate(found)} of decided games against random play."
    text += f" Luck alone gives {match.even:.0%}."
    if match.best is not None:
        text = (
            f"{match.bot} scores {format_estimate(found, False)} a game more than random play, "
            f"where scores have a standard deviation of {match.best:.3g}."
        )
    return text + (" No turn offers a choice." if setup.log.option_count.max(initial=0) < 2 else "")


def _ladder(setup: AuditSetup, scale: float) -> list[Match]:
    """Each rung against the one below it, as far up as the allowance goes."""
    budgets = [setup.playouts // _STEP, setup.playouts, setup.playouts * _STEP, setup.playouts * _STEP**2]
    rungs, below = [], "random"
    for playouts, share in zip(budgets, _RUNG_SHARES, strict=True):
        bot = f"mcts:{playouts}"
        if 2 <= playouts <= 1_000_000 and share * scale * setup.allowance >= _FEWEST_SEEDS * _price(setup, bot, below):
            rungs.append(play_match(setup, bot, below, _seeds_for(setup, bot, below, share * scale, _MOST_SEEDS)))
            below = bot
    return rungs


def _price(setup: AuditSetup, bot: str, against: str) -> float:
    """Of all the games of one seed."""
    others = setup.sides.count - 1 + setup.sides.for_score if setup.has_rivals else 1
    return float(setup.log.length.mean() + 1) * (setup.turn_price(bot) + others * setup.turn_price(against))


def _seeds_for(setup: AuditSetup, bot: str, against: str, share: float, most: int) -> Seeds:
    return setup.seeds(setup.affordable(share, _price(setup, bot, against), _FEWEST_SEEDS, most * setup.effort))


def play_match(setup: AuditSetup, bot: str, against: str, seeds: Seeds) -> Match:
    play = _for_score if setup.sides.for_score else _at_one_table if setup.has_rivals else _apart
    return play(setup, bot, against, seeds)


def _on_each_side(setup: AuditSetup, bot: str, against: str, seeds: Seeds) -> tuple[list[str], list[Games]]:
    """The stronger bot takes each side in turn on the same seeds, so that luck and the seats cancel."""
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
    """Its gain is over what the weaker bot scores in its place, as a rival may gain along with it."""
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
