"""How early the winner is decided, and how often someone comes from behind."""

from functools import cached_property

import numpy as np
import pandas as pd

from workbench.stats.estimates import Estimate, share_of
from workbench.tools.audit.findings import DesignProblem, Findings, Row
from workbench.tools.audit.playing import AuditSetup
from workbench.tools.audit.records import Array, Log
from workbench.tools.audit.verdicts import CANNOT_TELL, CHECK_ALPHA, PROBLEM, at_least
from workbench.tools.common.cautions import Method
from workbench.tools.common.number_format import format_estimate

_PARTS = np.arange(1, 10) / 10
# Chosen.
_FEWEST_ROUNDS = 3
_LEAST_WITH_LEADER = 0.25


class Leads:
    """Who leads goes by the score so far or, in a game that has none, by the bot's opinion."""

    def __init__(self, setup: AuditSetup) -> None:
        self._setup, self._log = setup, (log := setup.log)
        self.wins, self._standings = setup.wins(log), setup.sides.scores(log.standings)
        self.games = np.flatnonzero(log.ended & (log.length > 0))
        self.won = self.games[setup.is_won(log)[self.games]]
        self.is_too_short = len(self.won) > 0 and np.median(log.length[self.games]) < _FEWEST_ROUNDS * setup.players
        has_leader = np.ptp(self._standings[_turns_at(log, self.games, 0.5)], axis=1) > 0
        self.is_scored = has_leader.sum() >= _LEAST_WITH_LEADER * len(self.games)
        self.reason = ""
        if not len(self.won):
            self.reason = "no game had a winner"
        elif not (self.is_scored or setup.has_opinions):
            self.reason = "no score shows who leads"

    @cached_property
    def _lead(self) -> Array:
        """On each turn: 1 if the side that will win leads alone, and its share of a lead that is tied."""
        standings = self._standings if self.is_scored else _forecasts(self._setup)
        is_ahead = standings == standings.max(axis=1, keepdims=True)
        return (is_ahead * self.wins[self._log.game_of_turn]).sum(axis=1) / is_ahead.sum(axis=1)  # type: ignore[no-any-return]

    def held(self, part: float) -> Array:
        """For each of `games`: the share of the win that went to the leader after that part of it."""
        return self._lead[_turns_at(self._log, self.games, part)]

    @cached_property
    def decided(self) -> Array:
        """For each game that was `won`: the part of it after which the winner always led."""
        log, is_open, last = self._log, self._lead < 1, np.zeros(len(self._log))
        np.maximum.at(last, log.game_of_turn[is_open], np.flatnonzero(is_open) + 1)
        return np.asarray(np.maximum(last - log.first_turn, 0)[self.won] / log.length[self.won])


def check_leads(setup: AuditSetup, found: Findings) -> None:
    log, least, leads = setup.log, setup.limits.comebacks, Leads(setup)
    games, about = len(leads.games), "games that the leader at halfway does not win"
    if leads.is_too_short:
        found.notes.append(Method("Games are too short to have a leader at halfway, so comebacks are not measured."))
        return
    if leads.reason:
        found.rows.append(Row("comebacks", about, Estimate(), games, CANNOT_TELL, least=least, reason=leads.reason))
        return
    curve = [(part, *share_of(leads.held(part), alpha=CHECK_ALPHA)) for part in _PARTS]
    found.tables["leads"] = pd.DataFrame(curve, columns=["part", "win", "low", "high"])
    comebacks, judge = (
        share_of(1 - leads.held(0.5), alpha=CHECK_ALPHA),
        "by score" if leads.is_scored else f"as {setup.bot} sees it",
    )
    verdict, reason = at_least(comebacks, least), ""
    if verdict == PROBLEM and (edge := next(filter(found.has, ("seat advantage", "faction advantage")), "")):
        wins = leads.wins[leads.games]
        is_upset = wins[:, wins.mean(axis=0).argmax()] == 0
        if at_least(share_of(1 - leads.held(0.5)[is_upset], alpha=CHECK_ALPHA), 2 * least) != PROBLEM:
            verdict, reason = CANNOT_TELL, f"the {edge} may be all that makes them rare"
    decided = f"part of a game played when the winner leads for good, {judge}"
    found.rows.append(Row("decided", decided, share_of(leads.decided, alpha=CHECK_ALPHA), len(leads.won)))
    found.rows.append(Row("comebacks", f"{about}, {judge}", comebacks, games, verdict, least=least, reason=reason))
    if verdict == PROBLEM:
        detail = (
            f"Whoever leads at halfway, {judge}, wins {format_estimate(comebacks.rescaled(1, 0))} of games. "
            f"On average the winner leads for good after {leads.decided.mean():.0%} of the game."
        )
        usual = leads.won[np.argsort(leads.decided, kind="stable")[len(leads.won) // 3]]
        caption = f"{setup.sides.label(int(leads.wins[usual].argmax()))} leads at halfway, and wins."
        at = int(_turns_at(log, usual, 0.5) - log.first_turn[usual])
        example = setup.example(setup.bot, log.seeds[usual], caption, at)
        found.problems.append(DesignProblem("runaway leader", detail, 0.65 - comebacks.value, example, (), "comebacks"))


def _turns_at(log: Log, games: Array, part: float) -> Array:
    """After a whole number of rounds, so that having just moved is not taken for a lead."""
    length, players = log.length[games], log.scores.shape[1]
    made = np.floor(part * length / players + 0.5).astype(int) * players
    return log.first_turn[games] + np.minimum(made, length - 1)  # type: ignore[no-any-return]


def _forecasts(setup: AuditSetup) -> Array:
    """On each turn, what each side made of its chances when it last moved."""
    log, sides = setup.log, setup.sides
    turns, movers = np.arange(len(log.move)), np.array(sides.of_seat)[log.seat]
    last = np.maximum.accumulate(np.where(movers[:, None] == np.arange(sides.count), turns[:, None], -1))
    # Partners who are not declared think that they share the win.
    values = log.value[log.is_made] * (
        np.bincount(sides.of_seat)[movers] if setup.has_undeclared_teams and sides.plays_to_win else 1
    )
    at_first = sides.even if sides.plays_to_win else setup.results(log).mean()
    return np.where(last >= log.first_turn[log.game_of_turn, None], values[last], at_first)
