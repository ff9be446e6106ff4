"""How games end: whether they do, how soon, and how often in a draw."""

import numpy as np
import pandas as pd

from workbench.stats.estimates import mean_of, share_of
from workbench.stats.percentiles import rank_of
from workbench.tools.audit.findings import DesignProblem, Findings, Row
from workbench.tools.audit.playing import AuditSetup
from workbench.tools.audit.verdicts import CANNOT_TELL, CHECK_ALPHA, FINE, PROBLEM, at_most
from workbench.tools.common.number_format import format_estimate
from workbench.tools.common.phrases import counted

_FEWEST_ENDED = 100  # chosen


def check_length(setup: AuditSetup, found: Findings) -> None:
    lengths = setup.log.length[setup.log.ended]
    if len(lengths):
        low, high = np.sort(lengths)[rank_of(np.array([0.1, 0.9]), len(lengths)) - 1]
        about = f"moves in a game that ends; 80% take {low:,} to {high:,}" if low < high else "moves in a game"
        mean = mean_of(lengths, alpha=CHECK_ALPHA)
        found.rows.append(Row("length", about, mean._replace(low=max(mean.low, 0)), len(lengths), is_share=False))
        found.tables["lengths"] = (
            pd.Series(lengths, name="length").value_counts().sort_index().reset_index(name="games")
        )


def check_endings(setup: AuditSetup, found: Findings) -> None:
    """Random play counts too where it usually ends, since it walks into traps that a good bot avoids."""
    most, games = setup.limits.unfinished, setup.log
    worst, bot = (games, setup.bot) if setup.random_stalls is None else (setup.survey, "random")
    share = share_of(~worst.ended, alpha=CHECK_ALPHA / 2)
    about = f"games still going after {counted(setup.cut_at, 'move')}"
    by_chance = share_of(~setup.survey.ended, alpha=CHECK_ALPHA / 2)
    if (
        at_most(share, most) == CANNOT_TELL
        and at_most(by_chance, most) == FINE
        and len(games) >= _FEWEST_ENDED
        and games.ended.all()
    ):
        worst, share, about = setup.survey, by_chance, f"random {about}; all {len(games):,} of {bot} ended"
    found.rows.append(Row("unfinished", about, share, len(worst), at_most(share, most), most))
    if at_most(share, most) == PROBLEM:
        detail = (
            f"{format_estimate(share)} of games are still going after {counted(setup.cut_at, 'move')}, "
            f"when {bot} plays. If a game may be that long, raise the limit `longest`."
        )
        example = setup.example(bot, worst.seeds[worst.ended.argmin()], "this game does not end.")
        found.problems.append(DesignProblem("stalemate", detail, 0.6 + share.value / 2, example, (), "unfinished"))
    if games.ended.any() and (left_out := int(np.count_nonzero(~games.ended))):
        found.notes.append(f"Wins, draws and lengths leave out {counted(left_out, 'game')} that did not end.")


def check_goal(setup: AuditSetup, found: Findings) -> None:
    """How hard a game should be is the designer's choice, so there is no limit."""
    if setup.sides.has_goal:
        beaten, about = setup.log.beaten[setup.log.ended], f"games that {setup.bot} beats"
        found.rows.append(Row("win rate", about, share_of(beaten, alpha=CHECK_ALPHA), len(beaten)))


def check_draws(setup: AuditSetup, found: Findings) -> None:
    log, most = setup.log, setup.limits.draws
    is_draw = log.ended & ~setup.is_won(log)
    share = share_of(is_draw[log.ended], alpha=CHECK_ALPHA)
    found.rows.append(Row("draws", "games with no single winner", share, log.ended.sum(), at_most(share, most), most))
    if at_most(share, most) == PROBLEM:
        detail = f"{format_estimate(share)} of games end in a draw when {setup.bot} plays itself."
        example = setup.example(setup.bot, log.seeds[is_draw.argmax()], "a draw.")
        found.problems.append(DesignProblem("stalemate", detail, 0.85 * share.value, example, (), "draws"))
