"""Luck against skill: how often more search beats less, as a ladder of budgets."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.core.bot import lineup
from workbench.core.seeds import Seeds
from workbench.lab.audit.bench import Bench
from workbench.lab.audit.estimates import CANNOT_TELL, PROBLEM, Estimate, share_of
from workbench.lab.audit.findings import Findings, Problem, Row
from workbench.lab.audit.records import Array
from workbench.turns.game import TurnGame
from workbench.turns.referee import LONGEST_PLAYOUT, Referee

# Chosen.
_STEP, _MOST_OWN_BOTS = 4, 3
_FAR_BETTER = 0.1  # as a skill
_FIRST_SHARE, _UNSURE_SHARE = 0.04, 0.25
_RUNG_SHARES = (0.02, 0.05, 0.12, 0.14)
_FEWEST_SEEDS, _MOST_SEEDS, _MOST_IF_UNSURE = 8, 500, 4_000


class Match(NamedTuple):
    """By seed: the stronger bot's wins, and the games that were not drawn. `upset` is a game that it lost."""

    bot: str
    against: str
    seeds: Seeds
    wins: Array
    decided: Array
    games: int
    even: float
    upset: tuple[str, int, str]

    @property
    def win(self) -> Estimate:
        return share_of(self.wins, self.decided)

    @property
    def skill(self) -> Estimate:
        return self.win.rescaled(self.even, 1)


def check_skill(bench: Bench, found: Findings) -> None:
    least, bot = bench.limits.skill, "greedy" if bench.bot == "random" else bench.bot
    match = play_match(bench, bot, "random", _seeds_for(bench, bot, "random", _FIRST_SHARE, _MOST_SEEDS))
    is_unsure, shown = not match.skill.low >= least, []
    if is_unsure and (other := _skilled_bot(bench, bot)):
        if bench.playouts and other.skill.low > match.skill.high:
            _defer_to(bench, found, other.bot, f'Raise `effort`, or audit with bot="{other.bot}".')
        shown, match = [match, other], other
    elif is_unsure:
        more = _seeds_for(bench, bot, "random", _UNSURE_SHARE, _MOST_IF_UNSURE)
        match = play_match(bench, bot, "random", more) if len(more) > len(match.seeds) else match
    rungs = _ladder(bench, 0.3 if is_unsure else 1) if bench.playouts and not shown else []
    rows = [(each.bot, each.against, *each.win, each.even, each.games) for each in rungs or shown or [match]]
    found.tables["ladder"] = pd.DataFrame(rows, columns=["bot", "against", "win", "low", "high", "even", "games"])
    verdict, doubt = match.skill.below(least), ""
    is_level = not match.decided.any()
    if is_level and not bench.has_rivals and share_of(np.zeros(len(match.seeds))).high < least:
        verdict = PROBLEM
    elif is_level:
        doubt = "no game had a winner"
    if verdict == PROBLEM and not bench.playouts:
        verdict, doubt = CANNOT_TELL, f"{bot} does no better than random play, but a search might"
    elif verdict == PROBLEM and (better := [each.bot for each in rungs if each.skill.low > least]):
        verdict, doubt = CANNOT_TELL, f"{bot} does no better than random play, but {better[-1]} beats a weaker bot"
    about = f"{match.bot} against random play: 0% is no better, and 100% always wins"
    found.rows.append(Row("skill", about, match.skill, match.games, verdict, least=least, doubt=doubt))
    if verdict == PROBLEM:
        found.problems.append(Problem("no skill", _evidence(bench, match), 0.8, bench.example(*match.upset)))


def is_short_sighted(bench: Bench, found: Findings) -> bool:
    """Whether the search stops at the game's `estimate`, and the game's own bot far outplays it.

    A longer search would share its blindness to whatever pays off late.
    """
    if Referee(bench.game, TurnGame).horizon == LONGEST_PLAYOUT or not bench.own_bots:
        return False
    own = bench.own_bots[0]
    match = play_match(bench, own, bench.bot, _seeds_for(bench, own, bench.bot, _UNSURE_SHARE, _MOST_SEEDS))
    if match.skill.low >= _FAR_BETTER:
        _defer_to(bench, found, own, "A better `estimate`, or more `playout_moves`, would let it see further.")
    return bool(bench.better_bot)


def _defer_to(bench: Bench, found: Findings, better: str, advice: str) -> None:
    bench.better_bot = better
    found.notes.append(
        f"{bench.bot} plays this game far worse than {better}, so its games say little about good play. {advice}"
    )


def _skilled_bot(bench: Bench, tried: str) -> Match | None:
    """Any bot that clearly beats random play shows that skill matters. A brief search is lost in a long game."""
    for bot in [name for name in (*bench.own_bots[:_MOST_OWN_BOTS], "greedy") if name != tried]:
        match = play_match(bench, bot, "random", _seeds_for(bench, bot, "random", _FIRST_SHARE, _MOST_SEEDS))
        if match.skill.low >= bench.limits.skill:
            return match
    return None


def _evidence(bench: Bench, match: Match) -> str:
    if not match.decided.any():
        return f"{match.bot} and random play end on the same score in all {match.games:,} games."
    wins = "wins" if bench.has_rivals else "has the higher score in"
    text = f"{match.bot} {wins} {match.win} of decided games against random play. Luck alone gives {match.even:.0%}."
    return text + (" No turn offers a choice." if bench.log.option_count.max(initial=0) < 2 else "")


def _ladder(bench: Bench, scale: float) -> list[Match]:
    """Each rung against the one below it, as far up as the allowance goes."""
    budgets = [bench.playouts // _STEP, bench.playouts, bench.playouts * _STEP, bench.playouts * _STEP**2]
    rungs, below = [], "random"
    for playouts, share in zip(budgets, _RUNG_SHARES, strict=True):
        bot = f"mcts:{playouts}"
        if 2 <= playouts <= 1_000_000 and share * scale * bench.allowance >= _FEWEST_SEEDS * _price(bench, bot, below):
            rungs.append(play_match(bench, bot, below, _seeds_for(bench, bot, below, share * scale, _MOST_SEEDS)))
            below = bot
    return rungs


def _price(bench: Bench, bot: str, against: str) -> float:
    """Of all the games of one seed."""
    others = bench.players - 1 if bench.has_rivals else 1
    return float(bench.log.length.mean() + 1) * (bench.turn_price(bot) + others * bench.turn_price(against))


def _seeds_for(bench: Bench, bot: str, against: str, share: float, most: int) -> Seeds:
    return bench.seeds(bench.affordable(share, _price(bench, bot, against), _FEWEST_SEEDS, most * bench.effort))


def play_match(bench: Bench, bot: str, against: str, seeds: Seeds) -> Match:
    return (_at_one_table if bench.has_rivals else _apart)(bench, bot, against, seeds)


def _at_one_table(bench: Bench, bot: str, against: str, seeds: Seeds) -> Match:
    """The stronger bot takes each seat in turn on the same seeds, so that luck and the seats cancel."""
    seats, price = range(bench.players), _price(bench, bot, against) / bench.players
    lineups = [lineup(*(bot if seat == own else against for seat in seats)) for own in seats]
    tables = [bench.games(each, seeds, price) for each in lineups]
    is_decided = np.array([games.ended & (np.ptp(games.scores, axis=1) > 0) for games in tables])
    wins = np.array([games.wins[:, seat] for seat, games in enumerate(tables)]) * is_decided
    seat, row = np.unravel_index(np.argmax(is_decided & (wins == 0)), wins.shape)
    upset = lineups[seat], seeds[int(row)], f"{bot}, in seat {seat}, loses to random play."
    return Match(bot, against, seeds, wins.sum(axis=0), is_decided.sum(axis=0), wins.size, 1 / bench.players, upset)


def _apart(bench: Bench, bot: str, against: str, seeds: Seeds) -> Match:
    """With no rival, the two play a seed each and compare scores. Then they swap seeds, so that luck cancels."""
    price, paired = _price(bench, bot, against) / 2, len(seeds) // 2 * 2
    strong, weak = (bench.games(each, seeds, price).scores[:, 0] for each in (bot, against))
    ahead = strong[:paired].reshape(-1, 2) - weak[:paired].reshape(-1, 2)[:, ::-1]
    row = int(np.argmax(strong <= weak))
    upset = bot, seeds[row], f"{bot} scores {strong[row]:g}, and random play scores {weak[row]:g}."
    return Match(bot, against, seeds, (ahead > 0).sum(axis=1), (ahead != 0).sum(axis=1), paired, 0.5, upset)
