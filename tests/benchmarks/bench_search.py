"""The general search beside OpenSpiel's C++ bots, on one core: playouts a second, and strength at equal playouts."""

import math
import statistics
import subprocess
import sys

import pyspiel

from tests.benchmarks.timing import Figure, best_seconds
from tests.turns.classics import CLASSICS
from tests.turns.games import LineSpec
from tests.turns.peers import OhHellSpec, openings, step_both
from workbench.game.interface import game_of

PLAYOUTS, GAMES = 1000, 400
# The textbook's root of 2, for results from -1 to 1, and the same scaled to Oh Hell's 0 to 15.
EXPLORATION, OH_HELLS_EXPLORATION = 1.4, 10

COMPILING = """
import time
from tests.turns.peers import OhHell, OhHellSpec
started = time.process_time()
assert OhHell().runs_compiled(OhHellSpec(), "mcts")
print(time.process_time() - started)
"""


def their_bot(spec, state, seed):
    rollouts, most_visited = pyspiel.RandomRolloutEvaluator(1, seed), pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
    if spec.game == "oh-hell":
        return pyspiel.ISMCTSBot(seed, rollouts, OH_HELLS_EXPLORATION, PLAYOUTS, -1, most_visited)
    return pyspiel.MCTSBot(state.get_game(), rollouts, EXPLORATION, PLAYOUTS, 1000, True, seed, False)


def positions(spec, count, most_moves):
    """Early ones, where neither search can stop short with a proof or a forced move."""
    game, found = game_of(spec), []
    for seed in range(1, 1 + count):
        ours, theirs = openings(spec, seed)
        for _, move in zip(
            range(seed % most_moves), game.bot_moves(spec, game.copy(ours), "random", seed), strict=False
        ):
            step_both(spec, ours, theirs, move)
        if len(theirs.legal_actions()) > 1:
            found.append((seed, ours, theirs))
    return found


def speed(spec, title, most_moves):
    runs, found = game_of(spec).runs_of(spec, f"mcts:{PLAYOUTS}"), positions(spec, 20, most_moves)
    seconds = best_seconds(
        rounds=3,
        ours=lambda: [runs.move(ours, 0, seed, 0) for seed, ours, _ in found],
        theirs=lambda: [their_bot(spec, theirs, seed).step(theirs) for seed, _, theirs in found],
    )
    rates = {side: f"{len(found) * PLAYOUTS / taken:,.0f}" for side, taken in seconds.items()}
    detail = f"{rates['ours']} against {rates['theirs']} playouts a second"
    ratio = seconds["theirs"] / seconds["ours"]
    return Figure(f"Speed at {title}: ours / OpenSpiel", ratio, at_least=3.5, detail=detail)


def strength(spec, title, games=GAMES):
    """Every way of seating both sides takes its turn. The figure is our wins over those of an equal player."""
    game, gains = game_of(spec), []
    seats, runs = game.players(spec), game.runs_of(spec, f"mcts:{PLAYOUTS}")
    for seed in range(1, 1 + games):
        (ours, theirs), seating = openings(spec, seed), 1 + seed % (2**seats - 2)
        is_ours, bot = [bool(seating >> seat & 1) for seat in range(seats)], their_bot(spec, theirs, seed)
        while not theirs.is_terminal():
            seat = theirs.current_player()
            move = runs.move(ours, seat, seed, theirs.move_number()) if is_ours[seat] else bot.step(theirs)
            step_both(spec, ours, theirs, move)
        winners = [seat for seat, score in enumerate(theirs.returns()) if score == max(theirs.returns())]
        gains.append(sum(is_ours[seat] for seat in winners) / len(winners) - sum(is_ours) / seats)
    share, error = 50 + 100 * statistics.mean(gains), 196 * statistics.stdev(gains) / math.sqrt(games)
    detail = f"95% interval {share - error:.0f} to {share + error:.0f}, in {games} games at {PLAYOUTS:,} playouts"
    return Figure(f"Wins at {title} against OpenSpiel, %", share, at_least=50, detail=detail)


def measure():
    speeds = [speed(spec, title, 2) for title, spec in CLASSICS.items()]
    speeds += [speed(LineSpec(), "Connect Four", 4), speed(OhHellSpec(), "Oh Hell", 10)]
    yield from speeds
    yield Figure("Speed: the geometric mean", statistics.geometric_mean(each.value for each in speeds), at_least=8)
    yield strength(LineSpec(), "Connect Four")
    # OpenSpiel imagines the other hands from their true cards alone, so it would know which cards were not dealt.
    yield strength(OhHellSpec(cards=16), "Oh Hell with every card dealt")
    seconds = float(subprocess.check_output([sys.executable, "-c", COMPILING]))
    yield Figure("Seconds to compile Oh Hell with the search", seconds, at_most=10)
