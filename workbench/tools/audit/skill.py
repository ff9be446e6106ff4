"""Luck against skill: how far the strongest bot gets ahead of random play."""

import numpy as np
import pandas as pd

from workbench.stats.estimates import share_of
from workbench.tools.audit.findings import DesignProblem, Findings, Row
from workbench.tools.audit.matches import Match, affordable_seeds, play_match
from workbench.tools.audit.play_off import PlayOff
from workbench.tools.audit.playing import AuditSetup
from workbench.tools.audit.verdicts import CANNOT_TELL, CHECK_ALPHA, FINE, PROBLEM, at_least
from workbench.tools.common.number_format import format_estimate

# Chosen: the shares of the allowance, and the most seeds.
_FIRST, _IF_UNSURE = (0.04, 2_000), (0.25, 20_000)


def check_skill(setup: AuditSetup, found: Findings, play_off: PlayOff) -> None:
    least, bot = setup.limits.skill, play_off.best

    def against_random(bot: str, share: float, most: int) -> Match:
        return play_match(setup, bot, "random", setup.seeds(affordable_seeds(setup, bot, "random", share, most)))

    match = against_random(bot, *_FIRST)
    if at_least(match.skill, least) != FINE:  # a mix that nobody can beat may itself beat nobody
        others = [against_random(each.bot, *_FIRST) for each in play_off.matches if each.bot != bot]
        match = max([match, *others], key=lambda each: np.nan_to_num(each.skill.low, nan=-1))
    if at_least(match.skill, least) == CANNOT_TELL:
        match = against_random(match.bot, *_IF_UNSURE)
    verdict, bot = at_least(match.skill, least), match.bot
    rows = [(each.bot, each.against, *each.win(), each.even, each.games) for each in (match, *play_off.matches)]
    gain = "score" if setup.sides.for_score else "win"
    found.tables["ladder"] = pd.DataFrame(rows, columns=["bot", "against", gain, "low", "high", "even", "games"])
    is_level, is_by_score, reason = not match.decided.any(), setup.sides.for_score or not setup.has_rivals, ""
    if is_level and is_by_score and share_of(np.zeros(len(match.seeds)), alpha=CHECK_ALPHA).high < least:
        verdict = PROBLEM
    elif is_level:
        verdict, reason = CANNOT_TELL, "no game had a winner"
    if verdict == PROBLEM and (play_off.flaw or setup.search == "greedy"):
        verdict, reason = CANNOT_TELL, f"{bot} does no better than random play, but a better player might"
    best = "always wins" if match.best is None else "gains the scores' standard deviation"
    about = f"{match.bot} against random play: 0% is no better, and 100% {best}"
    found.rows.append(Row("skill", about, match.skill, match.games, verdict, least=least, reason=reason))
    if verdict == PROBLEM:
        found.problems.append(DesignProblem("no skill", _evidence(setup, match), 0.8, setup.example(*match.upset)))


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
