"""How many choices a turn offers, and how many of them are real."""

import numpy as np

from workbench.stats.estimates import Estimate, mean_of, share_of
from workbench.tools.audit.findings import DesignProblem, Findings, Row
from workbench.tools.audit.playing import AuditSetup
from workbench.tools.audit.records import Array, Log
from workbench.tools.audit.verdicts import CHECK_ALPHA, PROBLEM, at_most
from workbench.tools.common.number_format import format_estimate


def check_choices(setup: AuditSetup, found: Findings) -> None:
    log, most = setup.log, setup.limits.forced
    found.rows.append(
        Row("legal moves", "moves on offer in a turn", a_turn(log, log.option_count), len(log), is_share=False)
    )
    if setup.has_opinions:
        about = f"moves a turn that {setup.bot} tries at least half as often as its best"
        found.rows.append(Row("real choices", about, a_turn(log, real_choices(log)), len(log), is_share=False))
    forced = log.by_game(log.option_count == 1)
    share = share_of(forced, log.length, CHECK_ALPHA)
    found.rows.append(Row("forced", "turns with one legal move", share, len(log), at_most(share, most), most))
    if at_most(share, most) == PROBLEM and not found.has("no skill"):
        example = setup.example(setup.bot, log.seeds[np.argmax(forced > most * log.length)], "it plays itself.", 0)
        detail = f"{format_estimate(share)} of turns have only one legal move."
        found.problems.append(DesignProblem("few choices", detail, 0.45, example, (), "forced"))


def real_choices(log: Log) -> Array:
    is_close = 2 * log.weight >= log.by_turn(np.maximum, log.weight)[log.turn_of_option]
    return log.by_turn(np.add, is_close.astype(int))


def a_turn(log: Log, counts: Array, alpha: float = CHECK_ALPHA) -> Estimate:
    """The mean over all turns, of which only those of different games are independent."""
    return mean_of(log.by_game(counts), log.length, alpha)
