"""Moves that are never legal, never worth making, or always right."""

import math

import numpy as np
import pandas as pd

from workbench.game.external import Adapted
from workbench.stats.estimates import Estimate
from workbench.stats.moments import critical_value
from workbench.tools.audit.close_look import LEAST_PLAYOUTS, Look, Suspect, look_closely
from workbench.tools.audit.findings import DesignProblem, Findings, Row
from workbench.tools.audit.playing import AuditSetup
from workbench.tools.audit.records import Log
from workbench.tools.audit.skill import is_short_sighted
from workbench.tools.audit.verdicts import CANNOT_TELL, CHECK_ALPHA, FINE, PROBLEM
from workbench.tools.common.phrases import counted, listed

NEVER_LEGAL, NEVER_WORTH, ALWAYS_RIGHT = "never legal", "never worth making", "always right"

# Chosen.
_LOOK_SHARE, _UNSURE_SHARE = 0.15, 0.3
_MOST_PLAYOUTS = 1_500_000
_MOST_FAVOURITES, _MOST_SHUNNED = 4, 12
_SHUNNED, _FAVOURED = 0.85, 1.1
"""How often a suspect is made, as a multiple of how often random play would make it."""
_FEWEST_GAMES = 20


def check_moves(setup: AuditSetup, found: Findings) -> None:
    uses = _uses(setup.log, len(setup.names))
    uses["verdict"] = np.where(uses["games"] >= _FEWEST_GAMES, FINE, np.where(uses["forced"] > 0, FINE, CANNOT_TELL))
    _check_legality(setup, found, uses)
    _check_worth(setup, found, uses)
    table = uses[["offered", "made", "by_chance", "verdict"]]
    found.tables["moves"] = table.assign(move=setup.names)[["move", *table]]


def _uses(log: Log, moves: int) -> pd.DataFrame:
    """A row a move. All but `forced` count only the turns on which something else was legal too."""
    count = log.option_count[log.turn_of_option]
    move, is_made, chance = log.option[count > 1], log.is_made[count > 1], 1 / count[count > 1]
    in_game, pair = np.unique(log.game_of_turn[log.turn_of_option[count > 1]] * moves + move, return_inverse=True)
    beyond_chance, offered = np.bincount(pair, is_made - chance), np.bincount(move, minlength=moves)
    with np.errstate(invalid="ignore", divide="ignore"):
        spread = np.sqrt(np.bincount(in_game % moves, beyond_chance**2, moves))
        columns = {
            "offered": offered,
            "made": np.bincount(move, is_made, moves) / offered,
            "by_chance": np.bincount(move, chance, moves) / offered,
            "z": np.bincount(in_game % moves, beyond_chance, moves) / spread,
            "games": np.bincount(in_game % moves, minlength=moves),
            "forced": np.bincount(log.move[log.option_count == 1], minlength=moves),
        }
    return pd.DataFrame(columns)


def _check_legality(setup: AuditSetup, found: Findings, uses: pd.DataFrame) -> None:
    survey, needed = setup.survey, math.log(len(uses) / CHECK_ALPHA) / max(setup.limits.rarely_legal, 1e-12)
    unseen = np.setdiff1d(uses.index, np.union1d(survey.ever_legal, setup.log.option))
    if len(unseen) and isinstance(setup.game, Adapted):
        found.notes.append(f"{counted(len(unseen), 'move')} never came up, but this engine numbers moves with gaps.")
        return
    if len(unseen) and len(survey) < needed:
        survey = max(survey, setup.surveyed(_UNSURE_SHARE, 1.1 * needed), key=len)
        unseen = np.setdiff1d(unseen, survey.ever_legal)
    games = len(survey)
    verdict = FINE if not len(unseen) else PROBLEM if games >= needed else CANNOT_TELL
    names = tuple(setup.names[move] for move in unseen)
    reason = f"{_named(names)} never came up, but {games:,} games are too few" if verdict == CANNOT_TELL else ""
    found.rows.append(
        _count_row(NEVER_LEGAL, f"moves that no game offered, of {len(uses):,}", len(unseen), games, verdict, reason)
    )
    if verdict == PROBLEM:
        uses.loc[unseen, "verdict"] = NEVER_LEGAL
        detail = (
            f"{_named(names)} {'is' if len(names) == 1 else 'are'} never legal: not once in "
            f"{games:,} games of random play and {len(setup.log):,} of {setup.bot}."
        )
        seed = setup.log.seeds[setup.log.length.argmax()]
        example = setup.example(setup.bot, seed, f"the longest game, in which {names[0]!r} is never legal.", 0)
        found.problems.append(DesignProblem("dead move", detail, 0.3, example, names))


def _check_worth(setup: AuditSetup, found: Findings, uses: pd.DataFrame) -> None:
    log, playouts = setup.log, _LOOK_SHARE * setup.allowance / setup.playout_price
    suspects, unexamined = _suspects(log, uses)
    is_searched = setup.playouts and not (setup.better_bot or is_short_sighted(setup, found))
    can_look = is_searched and not setup.has_undeclared_teams
    afforded = int(playouts // LEAST_PLAYOUTS) if can_look else 0
    each = min(playouts / max(min(afforded, len(suspects)), 1), _MOST_PLAYOUTS * setup.effort)
    scale, looks, secret = setup.win_per_point, dict[int, Look](), False
    for suspect in suspects[:afforded]:
        turns = log.turn_of_option[log.option == suspect.move]
        looks[suspect.move] = look = look_closely(setup, suspect, turns[log.option_count[turns] > 1], each, scale)
        flaw = ALWAYS_RIGHT if suspect.is_favourite else NEVER_WORTH
        uses.loc[suspect.move, "verdict"] = flaw if look.verdict == PROBLEM else look.verdict
        if look.verdict == PROBLEM and _is_in_secret(setup, look.turn, suspect.move):
            uses.loc[suspect.move, "verdict"], secret = CANNOT_TELL, True
    uses.loc[[*unexamined, *(suspect.move for suspect in suspects[afforded:])], "verdict"] = CANNOT_TELL
    if not is_searched:
        uses.loc[uses["offered"] > 0, "verdict"] = CANNOT_TELL
    cause = "" if can_look else "the bots do not know the teams" if setup.playouts else "only the search weighs moves"
    if secret:
        cause = "the best secret choice depends on what the others expect, and the search takes theirs to be random"
    if setup.better_bot:
        cause = "the search plays too poorly to weigh moves"
    is_unsure = (uses["verdict"] == CANNOT_TELL) & (uses["offered"] > 0)
    for flaw, is_that_way in ((NEVER_WORTH, ~(uses["z"] > 0)), (ALWAYS_RIGHT, ~(uses["z"] < 0))):
        count = int((uses["verdict"] == flaw).sum())
        unsure = [setup.names[move] for move in uses.index[is_unsure & (is_that_way | (not is_searched))]]
        verdict = PROBLEM if count else CANNOT_TELL if unsure else FINE
        reason = cause or f"too little is known of {_named(unsure)}"
        about = f"moves that {'lose to another' if flaw == NEVER_WORTH else 'beat all others'} in every position found"
        found.rows.append(_count_row(flaw, about, count, len(log), verdict, reason))
    _add_problems(setup, found, uses, looks, scale)


def _is_in_secret(setup: AuditSetup, turn: int, move: int) -> bool:
    """Whether the move is kept from a rival on that turn, or answers one that was kept from the mover."""
    game, spec, log, side_of = setup.game, setup.spec, setup.log, setup.sides.of_seat
    s, seat, is_answer = game.reset(spec, int(log.seeds[log.game_of_turn[turn]])), int(log.seat[turn]), False
    for left, made in zip(range(len(line := log.line_to(turn)), 0, -1), line, strict=True):
        if left == 1 and side_of[game.seat_to_move(spec, s)] != side_of[seat]:
            is_answer = game.is_secret(spec, s, made, seat)
        game.step(spec, s, made)
    rivals = [other for other in range(setup.players) if side_of[other] != side_of[seat]]
    return is_answer or any(game.is_secret(spec, s, move, rival) for rival in rivals)


def _suspects(log: Log, uses: pd.DataFrame) -> tuple[list[Suspect], list[int]]:
    """The moves that play favours or shuns, the plainest first, and those that are left in doubt."""
    ratio = (uses["made"] / uses["by_chance"])[uses["games"] >= _FEWEST_GAMES]
    is_clear = uses["z"][ratio.index].abs() > critical_value(math.inf, CHECK_ALPHA)
    unclear = ratio.index[~is_clear & ((ratio < 0.5) | (ratio > 1.5))]
    ratio = ratio[is_clear].sort_values(kind="stable")
    # A move that ends the game once it has been earned is meant to be right, and a pass is meant to be a last resort.
    last_moves = log.move[(log.first_turn + log.length - 1)[log.ended & (log.length > 0)]]
    ends_game = np.bincount(last_moves, minlength=len(uses)) > 0.9 * np.bincount(log.move, minlength=len(uses))
    is_finisher = (uses["offered"] < np.count_nonzero(log.option_count > 1) / 2) & ends_game
    is_last_resort = uses["forced"] > max(uses["forced"].sum() / 2, _FEWEST_GAMES)
    poor = ratio.index[ratio < _SHUNNED].to_numpy()
    shunned = [int(move) for move in poor if not is_last_resort[move]]
    favoured = uses["made"][ratio.index[(ratio > _FAVOURED) & ~is_finisher[ratio.index]]]
    favourites = favoured.sort_values(ascending=False, kind="stable").index[:_MOST_FAVOURITES]
    suspects = [Suspect(move, False, poor) for move in shunned[:_MOST_SHUNNED]]
    for place, move in enumerate(favourites):
        suspects.insert(2 * place, Suspect(int(move), True, poor[:0]))
    also_favoured = favoured.index[favoured > 0.75].difference(favourites)
    return suspects, [*unclear, *shunned[_MOST_SHUNNED:], *also_favoured]


def _add_problems(setup: AuditSetup, found: Findings, uses: pd.DataFrame, looks: dict[int, Look], scale: float) -> None:
    log = setup.log
    dominant, dead = (uses.index[uses["verdict"] == flaw].tolist() for flaw in (ALWAYS_RIGHT, NEVER_WORTH))
    beside_dominant = log.by_turn(np.logical_or, np.isin(log.option, dominant))[log.turn_of_option]
    eclipsed = [move for move in dead if beside_dominant[log.option == move].mean() > 0.9]
    for move in [*dominant, *(move for move in dead if move not in eclipsed or len(eclipsed) == 1)]:
        name, look, offered = setup.names[move], looks[move], int(uses["offered"][move])
        margin = (
            f"{100 * look.margin:.2g} points of win chance"
            if setup.sides.plays_to_win
            else f"{look.margin / scale:.2g} in score"
        )
        usage = f"{setup.bot} makes it on {uses['made'][move]:.0%} of the {offered:,} turns that offer it and another"
        turn, game = look.turn, log.game_of_turn[look.turn]
        if move in dominant:
            kind, severity = "dominant move", 0.45 + 0.3 * offered / len(log.move)
            detail = f"{name!r} is always right. It beats the next best move by about {margin}, and long searches "
            detail += f"found no position where another is better. {usage}."
            if eclipsed:
                detail += f" That leaves {_named([setup.names[each] for each in eclipsed])} never worth making."
        else:
            kind, severity = "dead move", 0.2 + 0.1 * min(look.margin, 1)
            detail = f"{name!r} is never worth making. It costs about {margin}, and long searches found no position "
            detail += f"where it is best. {usage}."
        caption = f"{name!r} is legal here, and is {'the best move' if move in dominant else 'a mistake'}."
        example = setup.example(setup.bot, log.seeds[game], caption, turn - log.first_turn[game])
        found.problems.append(DesignProblem(kind, detail, severity, example, (name,)))


def _count_row(measure: str, about: str, count: int, games: int, verdict: str, reason: str) -> Row:
    estimate = Estimate(math.nan if verdict == CANNOT_TELL else count)
    return Row(measure, about, estimate, games, verdict, 0, is_share=False, reason=reason)


def _named(names: "list[str] | tuple[str, ...]") -> str:
    return listed(map(repr, names))
