"""Each move's verdict, from what a trained seat loses without it, or by being made to use it."""

import numpy as np
import pandas as pd

from workbench.stats.estimates import Estimate
from workbench.tools.audit.findings import DesignProblem, Findings
from workbench.tools.audit.moves.legality import check_legality
from workbench.tools.audit.moves.must_have import MustHave, kind_name, must_haves
from workbench.tools.audit.moves.nudges import nudge
from workbench.tools.audit.moves.uses import (
    ALWAYS_RIGHT,
    FEWEST_GAMES,
    HARDLY,
    MIXED,
    MOST_SHUNNED,
    MUST_HAVE,
    NEVER_WORTH,
    count_row,
    named,
    shunned_in,
    telling_turn,
    uses_in,
)
from workbench.tools.audit.play_off import PlayOff
from workbench.tools.audit.playing import AuditSetup
from workbench.tools.audit.verdicts import CANNOT_TELL, FINE, PROBLEM
from workbench.tools.common.number_format import format_estimate
from workbench.tools.move_worth.bans import Bans

# Chosen.
_FEWEST_TURNS = 300
"""Fewer turns could well lack an exception that comes once in a hundred."""
_SLIPS, _STRONGER_SLIPS = 0.003, 0.05
"""Up to these shares of the turns that offer a move, the trained and the best bot's exceptions are taken for slips."""
_LEAST_TRAINING, _PYTHON = 0.05, 50
"""With less effort, a bot may not have learnt a rare exception. Plain Python needs that many times as much."""
_MOST_FAVOURITES = 4
_NUDGE_SHARE, _FEWEST_NUDGED, _MOST_NUDGED = 0.35, 400, 16_000

_ABOUT = {
    NEVER_WORTH: "moves that a trained seat shuns, and loses by when it is made to use them",
    ALWAYS_RIGHT: "moves that a trained seat makes whenever it can, and loses without",
    MUST_HAVE: "moves whose ban costs a trained seat far more than the rest of their kind",
}


def check_moves(setup: AuditSetup, found: Findings, play_off: PlayOff) -> None:
    trained, bans, cause = play_off.holder, play_off.bans, play_off.flaw
    if trained.has_undeclared_teams:
        cause = "the bots do not know the teams"
    elif not trained.log.ended.any():
        cause = "no game ended"
    uses = play_off.uses.copy()
    uses["verdict"] = np.where((uses["games"] >= FEWEST_GAMES) | (uses["forced"] > 0), FINE, CANNOT_TELL)
    if not setup.game._asks:  # a flow lists no moves, so it has none that are never legal
        check_legality(setup, found, uses, trained.log.option)
    is_offered = uses["offered"] > 0
    is_too_rare = is_offered & (uses["verdict"] != FINE) & (uses["made"] <= uses["by_chance"])
    unsure = {NEVER_WORTH: list(uses.index[is_too_rare]), ALWAYS_RIGHT: [], MUST_HAVE: []}
    if bans and not cause:
        found.problems += _Verdicts(play_off, bans, uses, unsure).problems()
    if cause:
        uses.loc[is_offered, "verdict"] = CANNOT_TELL
    for flaw, about in _ABOUT.items():
        count = int((uses["verdict"] == flaw).sum())
        verdict = PROBLEM if count else CANNOT_TELL if unsure[flaw] or (cause and is_offered.any()) else FINE
        reason = cause or f"too little is known of {named(setup.names[move] for move in sorted(unsure[flaw]))}"
        if bans and not cause and _is_brief(setup, bans):
            reason += ", since the bot trained only briefly. Raise `effort`"
        found.rows.append(count_row(flaw, about, count, len(trained.log), verdict, reason))
    table = uses[["offered", "made", "by_chance", "verdict"]]
    table = table.assign(move=setup.names)[["move", *table]]
    found.tables["moves"] = table[is_offered] if setup.game._asks else table


def _is_brief(setup: AuditSetup, bans: Bans) -> bool:
    return bans.player.effort < _LEAST_TRAINING * (1 if setup.is_compiled else _PYTHON)


class _Verdicts:
    """It writes each move's verdict into `uses`, and those that are left in doubt into `unsure`."""

    def __init__(self, play_off: PlayOff, bans: Bans, uses: pd.DataFrame, unsure: dict[str, list[int]]) -> None:
        self._setup, self._bans, self._uses, self._unsure = play_off.holder, bans, uses, unsure
        self._log, self._names = self._setup.log, self._setup.names
        self._better_by = self._setup.limits.better_by * bans.one_win
        best = play_off.second or play_off.judge
        self._best_makes = (uses if best is self._setup else uses_in(best.log, self._names))["made"]
        self._options = self._setup.game.referee(self._setup.spec).catalog.moves
        self._is_brief = _is_brief(self._setup, bans)
        self._is_common = uses["games"] >= FEWEST_GAMES

    def problems(self) -> list[DesignProblem]:
        # A flow lets a seat decline, however seldom it would want to.
        declining = [move for move, option in enumerate(self._options) if option is None]
        problems, shunned = self._must_haves(), [move for move in shunned_in(self._uses) if move not in declining]
        problems += self._dominant([move for move in shunned if self._uses["verdict"][move] == FINE])
        return problems + self._dead([move for move in shunned if self._uses["verdict"][move] == FINE])

    def _give(self, move: int, flaw: str, verdict: str) -> bool:
        self._uses.loc[move, "verdict"] = flaw if verdict == PROBLEM else verdict
        self._unsure[flaw] += [move] * (verdict == CANNOT_TELL)
        return verdict == PROBLEM

    def _amount(self, cost: Estimate) -> str:
        if self._bans.sides.plays_to_win:
            return f"{format_estimate(cost.rescaled(0, 0.01), False)} points of win chance"
        return f"{format_estimate(cost, False)} in score"

    def _usage(self, move: int) -> str:
        made, offered = self._uses["made"][move], self._uses["offered"][move]
        return f"A trained seat makes it on {made:.0%} of the {offered:,} turns that offer it and another"

    def _problem(self, kind: str, move: int, detail: str, severity: float, caption: str) -> DesignProblem:
        name, turn = self._names[move], telling_turn(self._log, move, kind != "dead move")
        example = self._setup.example_at(turn, f"{name!r} is legal here, and {caption}.")
        return DesignProblem(kind, f"{name!r} {detail}", severity, example, (name,))

    def _must_haves(self) -> list[DesignProblem]:
        """Buying a card and playing it are one problem, which goes to the move that comes first."""
        cards: dict[str, list[MustHave]] = {}
        for each in must_haves(self._setup, self._bans, self._uses):
            if self._give(each.move, MUST_HAVE, each.verdict):
                name = self._names[each.move]
                cards.setdefault(name.removeprefix(kind_name(name)), []).append(each)
        problems = []
        for found in cards.values():
            (move, _, cost, peer, peer_cost), *later = sorted(found, key=lambda each: self._first_made(each.move))
            self._uses.loc[[each.move for each in later], "verdict"] = FINE
            scale = 100 if self._bans.sides.plays_to_win else 1
            detail = (
                f"is far out of line with its kind. A trained seat makes it {self._bans.use([move]):.2g} times a game, "
                f"and without it loses {self._amount(cost.estimate)} even once it has adapted. Without "
                f"{self._names[peer]!r}, the next that does not simply score, it loses about "
                f"{scale * peer_cost:.2g} or less."
            )
            kind = kind_name(self._names[move])
            if crowded := [each for each in shunned_in(self._uses) if kind_name(self._names[each]) == kind]:
                detail += f" Beside it, a trained seat shuns {named(self._names[each] for each in crowded)}."
            for other in crowded:  # they may be good once it is mended
                self._give(other, NEVER_WORTH, CANNOT_TELL)
            severity = 0.5 + 0.4 * min(cost.estimate.value / self._bans.one_win, 1)
            problems.append(self._problem("must-have move", move, detail, severity, "is made"))
        return problems

    def _first_made(self, move: int) -> int:
        return int(np.argmax(self._log.move == move))

    def _dominant(self, shunned: list[int]) -> list[DesignProblem]:
        """A move that must be earned is meant to be right, if it ends the game or the only other is to decline it."""
        log, uses, problems = self._log, self._uses, []
        last_moves = log.move[(log.first_turn + log.length - 1)[log.ended & (log.length > 0)]]
        ends_game = np.bincount(last_moves, minlength=len(uses)) > 0.9 * np.bincount(log.move, minlength=len(uses))
        is_earned = uses["offered"] < np.count_nonzero(log.option_count > 1) / 2
        is_reward = is_earned & (ends_game | (uses["options"] < 3) | (self._lead_gained() > 0.9))
        is_favoured = (uses["preferred"] > 1 - HARDLY) & (uses["verdict"] != MUST_HAVE) & ~is_reward
        is_favoured &= 1 - uses["made"] < MIXED * (1 - uses["by_chance"])
        for place, move in enumerate(uses["offered"][is_favoured].sort_values(ascending=False, kind="stable").index):
            is_weighed = place < _MOST_FAVOURITES and self._is_common[move]
            verdict, cost = self._if_always_right(move) if is_weighed else (CANNOT_TELL, Estimate())
            if not self._give(move, ALWAYS_RIGHT, verdict):
                continue
            detail = f"is always right. {self._usage(move)}, and loses {self._amount(cost)} without it."
            is_beside = log.by_turn(np.logical_or, log.option == move)[log.turn_of_option]
            if eclipsed := [each for each in shunned if is_beside[log.option == each].mean() > 0.9]:
                uses.loc[eclipsed, "verdict"] = NEVER_WORTH
                detail += f" That leaves {named(self._names[each] for each in eclipsed)} never worth making."
            severity = 0.45 + 0.3 * uses["offered"][move] / len(log.move)
            problems.append(self._problem("dominant move", move, detail, severity, "is the best move"))
        return problems

    def _lead_gained(self) -> "pd.Series[float]":
        """By move: the share of its uses after which the mover's standing was higher."""
        log = self._log
        turns = np.flatnonzero(log.game_of_turn[:-1] == log.game_of_turn[1:])
        has_risen = log.standings[turns + 1, log.seat[turns]] > log.standings[turns, log.seat[turns]]
        return pd.Series(has_risen).groupby(log.move[turns]).mean().reindex(self._uses.index)

    def _if_always_right(self, move: int) -> tuple[str, Estimate]:
        bans, use = self._bans, self._uses.loc[move]
        if (cost := bans.cost_at_once([move]).estimate).low > self._better_by:
            cost = bans.cost([move]).estimate
        if cost.value <= self._better_by or bans.cost_of_always(move).estimate.low > 0:
            return FINE, cost
        has_exception = self._is_brief or use["preferred"] < 1 - _SLIPS or self._best_makes[move] < 1 - _STRONGER_SLIPS
        is_sure = cost.low > self._better_by and use["offered"] >= _FEWEST_TURNS and not has_exception
        return PROBLEM if is_sure else CANNOT_TELL, cost

    def _dead(self, shunned: list[int]) -> list[DesignProblem]:
        bans, setup, problems = self._bans, self._setup, []
        share = _NUDGE_SHARE / np.clip(len(shunned), _MOST_FAVOURITES, MOST_SHUNNED)
        seeds = setup.affordable(share, bans.seed_price, _FEWEST_NUDGED if setup.is_compiled else 0, _MOST_NUDGED)
        for place, move in enumerate(shunned):
            use = self._uses.loc[move]
            has_exception = self._is_brief or use["preferred"] > _SLIPS or self._best_makes[move] > _STRONGER_SLIPS
            if place < MOST_SHUNNED and bans.cost_at_once([move]).estimate.low > 0:
                continue
            if place >= MOST_SHUNNED or has_exception or use["offered"] < _FEWEST_TURNS:
                self._give(move, NEVER_WORTH, CANNOT_TELL)
                continue
            offers = use["offered"] / len(self._log) / bans.sides.count
            verdict, loss = nudge(bans, move, offers, seeds, setup.limits.better_by)
            if self._give(move, NEVER_WORTH, verdict):
                detail = (
                    f"is never worth making. {self._usage(move)}. Made to use it once, it loses {self._amount(loss)}, "
                    "and gains at no stage of the game, whatever it would have done instead."
                )
                severity = 0.2 + 0.1 * min(loss.value / bans.one_win, 1)
                problems.append(self._problem("dead move", move, detail, severity, "is passed over"))
        return problems
