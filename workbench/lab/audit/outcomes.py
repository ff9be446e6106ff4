"""How games end: whether they do, how soon, in whose favour, and how often in a draw."""

import math
from itertools import combinations

import numpy as np
import pandas as pd

from workbench.lab.audit.bench import Bench
from workbench.lab.audit.estimates import CANNOT_TELL, CHECK_ALPHA, FINE, PROBLEM, Estimate, mean_of, share_of
from workbench.lab.audit.findings import Findings, Problem, Row
from workbench.lab.audit.records import Array, Games
from workbench.lab.wording.phrases import counted

# Chosen.
_UNSURE_SHARE, _OWN_BOT_SHARE = 0.3, 0.1
_FEWEST_ENDED, _MOST_OF_OWN_BOT = 100, 50_000


def check_length(bench: Bench, found: Findings) -> None:
    lengths = bench.log.length[bench.log.ended]
    if len(lengths):
        low, high = np.quantile(lengths, (0.1, 0.9), method="inverted_cdf")
        about = f"moves in a game that ends; 80% take {low:,} to {high:,}" if low < high else "moves in a game"
        mean = mean_of(lengths)
        found.rows.append(Row("length", about, mean._replace(low=max(mean.low, 0)), len(lengths), is_share=False))
        found.tables["lengths"] = (
            pd.Series(lengths, name="length").value_counts().sort_index().reset_index(name="games")
        )


def check_endings(bench: Bench, found: Findings) -> None:
    """Random play counts too where it usually ends, since it walks into traps that the search avoids."""
    most, games = bench.limits.unfinished, bench.log
    worst, bot = (games, bench.bot) if bench.random_stalls is None else (bench.survey, "random")
    share = share_of(~worst.ended, alpha=CHECK_ALPHA / 2)
    about = f"games still going after {counted(bench.cut_at, 'move')}"
    by_chance = share_of(~bench.survey.ended, alpha=CHECK_ALPHA / 2)
    if (
        share.above(most) == CANNOT_TELL
        and by_chance.above(most) == FINE
        and len(games) >= _FEWEST_ENDED
        and games.ended.all()
    ):
        worst, share, about = bench.survey, by_chance, f"random {about}; all {len(games):,} of {bot} ended"
    found.rows.append(Row("unfinished", about, share, len(worst), share.above(most), most))
    if share.above(most) == PROBLEM:
        detail = (
            f"{share} of games are still going after {counted(bench.cut_at, 'move')}, when {bot} plays. "
            "If a game may be that long, raise the limit `longest`."
        )
        example = bench.example(bot, worst.seeds[worst.ended.argmin()], "this game does not end.")
        found.problems.append(Problem("stalemate", detail, 0.6 + share.value / 2, example))
    if games.ended.any() and (left_out := int(np.count_nonzero(~games.ended))):
        found.notes.append(f"Wins, draws and lengths leave out {counted(left_out, 'game')} that did not end.")


def check_draws(bench: Bench, found: Findings) -> None:
    log, most = bench.log, bench.limits.draws
    is_draw = log.ended & ~log.is_won
    share = share_of(is_draw[log.ended])
    found.rows.append(Row("draws", "games with no single winner", share, log.ended.sum(), share.above(most), most))
    if share.above(most) == PROBLEM:
        detail = f"{share} of games end in a draw when {bench.bot} plays itself."
        example = bench.example(bench.bot, log.seeds[is_draw.argmax()], "a draw.")
        found.problems.append(Problem("stalemate", detail, 0.85 * share.value, example))


def check_seats(bench: Bench, found: Findings) -> None:
    games: Games = bench.log
    most, bot = bench.limits.seat_advantage, bench.bot
    if games.ended.any() and seat_gap(games.wins[games.ended]).above(most) == CANNOT_TELL:
        games = bench.more_self_play(_UNSURE_SHARE)
        bot, games = _settled_by_own_bot(bench, games) or (bot, games)
    seeds, wins = games.seeds[games.ended], games.wins[games.ended]
    shares, gap = [share_of(column) for column in wins.T], seat_gap(wins)
    found.tables["seats"] = pd.DataFrame(shares, columns=["win", "low", "high"]).rename_axis("seat").reset_index()
    about = "the best seat's share of the wins, less the worst seat's"
    if bot != bench.bot:
        about += f", when {bot} plays"
    found.rows.append(Row("seat advantage", about, gap, len(wins), gap.above(most), most))
    if gap.above(most) == PROBLEM:
        best, worst = int(wins.mean(axis=0).argmax()), int(wins.mean(axis=0).argmin())
        detail = (
            f"Seat {best} wins {shares[best]} of games and seat {worst} wins {shares[worst].shown()}, "
            f"when {bot} plays every seat. An even share is {1 / bench.players:.0%}."
        )
        example = bench.example(bot, seeds[wins[:, best].argmax()], f"seat {best} wins.")
        found.problems.append(Problem("seat advantage", detail, 0.4 + 0.6 * gap.value, example))


def _settled_by_own_bot(bench: Bench, searched: Games) -> tuple[str, Games] | None:
    """A game's own bot is quick enough to settle a gap that the search sees, but cannot measure closely.

    It counts only where it agrees with the search, since a poor or a predictable bot has gaps of its own.
    """
    if bench.given_bot or bench.given_seeds is not None or not bench.own_bots:
        return None
    bot, most, wins = bench.own_bots[0], bench.limits.seat_advantage, searched.wins[searched.ended]
    if (gap := seat_gap(wins)).above(most) != CANNOT_TELL or not gap.low > 0:
        return None
    price = float(searched.length.mean() + 1) * bench.turn_price(bot)
    seeds = bench.sample(bench.affordable(_OWN_BOT_SHARE, price, 2, _MOST_OF_OWN_BOT * bench.effort))
    games = bench.games(bot, seeds, price)
    if not games.ended.all():  # those that ended may favour a seat
        return None
    own = seat_gap(own_wins := games.wins)
    if own.above(most) != PROBLEM or own.value > gap.high or own_wins.sum(axis=0).argmax() != wins.sum(axis=0).argmax():
        return None
    bench.played[bot] = seeds
    return bot, games


def seat_gap(wins: Array, alpha: float = CHECK_ALPHA) -> Estimate:
    """The largest of the gaps between two seats, whose intervals hold together."""
    pairs = list(combinations(wins.T, 2))
    gaps = [share_of((1 + one - other) / 2, alpha=alpha / len(pairs)).rescaled(0.5, 1) for one, other in pairs]
    if not len(wins):
        return Estimate(math.nan, 0.0, 1.0)
    low = max(max(gap.low, -gap.high, 0.0) for gap in gaps)
    return Estimate(max(abs(gap.value) for gap in gaps), low, max(max(gap.high, -gap.low) for gap in gaps))
