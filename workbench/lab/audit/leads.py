"""How early the winner is decided, and how often someone comes from behind."""

import numpy as np
import pandas as pd

from workbench.lab.audit.bench import Bench
from workbench.lab.audit.estimates import CANNOT_TELL, PROBLEM, Estimate, share_of
from workbench.lab.audit.findings import Findings, Problem, Row
from workbench.lab.audit.records import Array, Log

_PARTS = np.arange(1, 10) / 10
# Chosen.
_FEWEST_ROUNDS = 3
_LEAST_WITH_LEADER = 0.25


def check_leads(bench: Bench, found: Findings) -> None:
    log, least = bench.log, bench.limits.comebacks
    games = np.flatnonzero(log.ended & (log.length > 0) & log.is_won.any())
    if len(games) and np.median(log.length[games]) < _FEWEST_ROUNDS * bench.players:
        found.notes.append("Games are too short to have a leader at halfway, so comebacks are not measured.")
        return
    halfway = _turns_at(log, games, 0.5)
    is_scored = len(games) and np.mean(np.ptp(log.standings[halfway], axis=1) > 0) >= _LEAST_WITH_LEADER
    about = "games that the leader at halfway does not win"
    if not len(games) or not (is_scored or bench.playouts):
        doubt = "no score shows who leads" if len(games) else "no game had a winner"
        found.rows.append(Row("comebacks", about, Estimate(), len(games), CANNOT_TELL, least=least, doubt=doubt))
        return
    judge = "by score" if is_scored else "as the search sees it"
    lead = _winners_lead(log, log.standings if is_scored else _forecasts(log))
    curve = [(part, *share_of(lead[_turns_at(log, games, part)])) for part in _PARTS]
    found.tables["leads"] = pd.DataFrame(curve, columns=["part", "win", "low", "high"])
    won, settled = games[log.is_won[games]], np.zeros(len(log))
    np.maximum.at(settled, log.game_of_turn[lead < 1], np.flatnonzero(lead < 1) + 1)
    settled = np.maximum(settled - log.first_turn, 0)[won] / log.length[won]
    comebacks = share_of(1 - lead[halfway])
    verdict, doubt = comebacks.below(least), ""
    if verdict == PROBLEM and found.has("seat advantage"):
        is_upset = log.wins[games, log.wins[games].mean(axis=0).argmax()] == 0
        if share_of(1 - lead[halfway][is_upset]).below(2 * least) != PROBLEM:
            verdict, doubt = CANNOT_TELL, "the seat advantage may be all that makes them rare"
    found.rows += [
        Row("decided", f"part of a game played when the winner leads for good, {judge}", share_of(settled), len(won)),
        Row("comebacks", f"{about}, {judge}", comebacks, len(games), verdict, least=least, doubt=doubt),
    ]
    if verdict == PROBLEM:
        detail = (
            f"Whoever leads at halfway, {judge}, wins {comebacks.rescaled(1, 0)} of games. On average the winner "
            f"leads for good after {settled.mean():.0%} of the game."
        )
        usual = won[np.argsort(settled, kind="stable")[len(won) // 3]]
        at = _turns_at(log, usual, 0.5) - log.first_turn[usual]
        caption = f"seat {log.wins[usual].argmax()} leads at halfway, and wins."
        example = bench.example(bench.bot, log.seeds[usual], caption, int(at))
        found.problems.append(Problem("runaway leader", detail, 0.65 - comebacks.value, example))


def _turns_at(log: Log, games: Array, part: float) -> Array:
    """After a whole number of rounds, so that having just moved is not taken for a lead."""
    length, players = log.length[games], log.wins.shape[1]
    made = np.floor(part * length / players + 0.5).astype(int) * players
    return log.first_turn[games] + np.minimum(made, length - 1)  # type: ignore[no-any-return]


def _winners_lead(log: Log, standings: Array) -> Array:
    """On each turn: 1 if the seat that will win leads alone, and its share of a lead that is tied."""
    is_ahead = standings == standings.max(axis=1, keepdims=True)
    return (is_ahead * log.wins[log.game_of_turn]).sum(axis=1) / is_ahead.sum(axis=1)  # type: ignore[no-any-return]


def _forecasts(log: Log) -> Array:
    """On each turn, what each seat made of its chances when it last moved."""
    turns, players = np.arange(len(log.move)), log.wins.shape[1]
    last = np.maximum.accumulate(np.where(log.seat[:, None] == np.arange(players), turns[:, None], -1))
    return np.where(last >= log.first_turn[log.game_of_turn, None], log.value[log.is_made][last], 1 / players)
