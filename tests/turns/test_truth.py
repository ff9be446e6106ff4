"""Games of turns against answers that are worked out another way."""

import random
from functools import cache

import numpy as np
import pytest
from scipy import stats

import workbench as wb
from tests.programs import needs_package
from tests.turns.classics import CLASSICS
from tests.turns.games import HOLD, ROLL, LineSpec, RaceSpec
from tests.turns.peers import OhHellSpec, actions_by_move, openings, step_both
from workbench.game.interface import game_of

pytestmark = pytest.mark.slow


def pig_chances(goal, choose):
    """The mover's chance for each (own, other, pot), by value iteration. `choose` picks from those of roll and hold."""
    states = [(own, other, pot) for own in range(goal) for other in range(goal) for pot in range(goal - own)]
    chance, options = dict.fromkeys(states, 0.5), {}
    for _ in range(60):
        for own, other, pot in reversed(states):
            rolled = [chance.get((own, other, pot + die), 1) for die in range(2, 7)]
            roll, hold = (1 - chance[other, own, 0] + sum(rolled)) / 6, 1 - chance[other, own + pot, 0]
            options[own, other, pot] = roll, hold
            chance[own, other, pot] = choose(pot, roll, hold) if pot else roll
    return chance, options


@pytest.mark.parametrize(
    ("bot", "choose"),
    [
        ("ten", lambda pot, roll, hold: hold if pot >= 10 else roll),
        ("random", lambda pot, roll, hold: (roll + hold) / 2),
    ],
)
def test_the_first_players_chance_at_pig(bot, choose):
    exact, runs = pig_chances(20, choose)[0][0, 0, 0], 400_000
    assert wb.simulate(RaceSpec(), runs, bot)["win_0"].mean() == pytest.approx(exact, abs=3.5 * 0.5 / runs**0.5)


def test_the_search_plays_pig_nearly_perfectly():
    spec, (_, options) = RaceSpec(), pig_chances(20, lambda pot, roll, hold: max(roll, hold))
    game, losses = game_of(spec), []
    runs, state = game.runs_of(spec, "mcts:3000"), game.reset(spec, 1)
    for own, other, pot in random.Random(1).sample([key for key in options if key[2]], 60):
        state.banked[0], state.banked[1], state.pot = own, other, pot
        chances = dict(zip((ROLL, HOLD), options[own, other, pot], strict=True))
        losses.append(max(chances.values()) - chances[runs.move(state, 0, 1, 0)])
    by_chance = np.mean([abs(roll - hold) / 2 for (_, _, pot), (roll, hold) in options.items() if pot])
    assert np.mean(losses) < by_chance / 8


ROWS, COLUMNS, LINE = 3, 4, 3


def has_line(columns, disc):
    cells = {(column, row) for column, discs in enumerate(columns) for row, each in enumerate(discs) if each == disc}
    ways = ((1, 0), (0, 1), (1, 1), (1, -1))
    return any(all((x + i * dx, y + i * dy) in cells for i in range(LINE)) for x, y in cells for dx, dy in ways)


def dropped(columns, column):
    disc = sum(map(len, columns)) % 2
    return (*columns[:column], (*columns[column], disc), *columns[column + 1 :])


@cache
def solved(columns):
    """For the mover, each move's result under perfect play: 1, 0 or -1."""
    results = {}
    for column in (each for each in range(COLUMNS) if len(columns[each]) < ROWS):
        after = dropped(columns, column)
        results[column] = 1 if has_line(after, after[column][-1]) else -max(solved(after).values(), default=0)
    return results


def test_the_search_gives_nothing_away_to_a_perfect_player():
    spec, pick, mattered = LineSpec(rows=ROWS, columns=COLUMNS, line=LINE), random.Random(2), 0
    for seed in range(1, 41):
        play, columns = wb.play(spec, seed), ((),) * COLUMNS
        while not play.game.over(spec, play.state):
            results = solved(columns)
            best = [column for column, result in results.items() if result == max(results.values())]
            if play.position < seed % 4:
                move = pick.choice(list(results))
            elif (play.position + seed // 4) % 2:
                move = pick.choice(best)
            else:
                move, mattered = play.hint("mcts:3000"), mattered + (len(best) < len(results))
                assert move in best
            play.act(move)
            columns = dropped(columns, move)
    assert mattered > 25


@pytest.mark.parametrize("spec", [LineSpec(), OhHellSpec()], ids=["connect four", "oh hell"])
def test_every_move_and_result_is_openspiels(spec):
    needs_package("pyspiel")
    played = game_of(spec).runs_of(spec, "random").play(np.arange(1, 301), choices=True)
    legal = played.legal
    for run, (start, stop) in enumerate(zip(played.starts, played.starts[1:], strict=False)):
        theirs = openings(spec, run + 1)[1]
        for step in range(start, stop - 1):
            assert (theirs.current_player(), theirs.legal_actions()) == (
                played.seats[step],
                [*np.flatnonzero(legal[step])],
            )
            theirs.apply_action(played.moves[step])
        assert theirs.is_terminal()
        assert np.maximum(theirs.returns(), 0).tolist() == played.scores[run].tolist()


@pytest.mark.parametrize("spec", CLASSICS.values(), ids=CLASSICS)
def test_the_timed_games_have_openspiels_moves_and_winners(spec):
    needs_package("pyspiel")
    played = game_of(spec).runs_of(spec, "random").play(np.arange(1, 21), choices=True)
    legal = played.legal
    for run, (start, stop) in enumerate(zip(played.starts, played.starts[1:], strict=False)):
        ours, theirs = openings(spec, run + 1)
        for step in range(start, stop - 1):
            assert theirs.current_player() == played.seats[step]
            assert sorted(actions_by_move(spec, theirs)) == [*np.flatnonzero(legal[step])]
            step_both(spec, ours, theirs, int(played.moves[step]))
        assert theirs.is_terminal()
        assert theirs.returns()[0] == np.sign(played.scores[run][0] - played.scores[run][1])


def test_random_connect_four_has_openspiels_odds_and_lengths():
    game, pick, lengths, wins = needs_package("pyspiel").load_game("connect_four"), random.Random(3), [], []
    for _ in range(10_000):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(pick.choice(state.legal_actions()))
        lengths.append(state.move_number()), wins.append((state.returns()[0] + 1) / 2)
    ours = wb.simulate(LineSpec(), 200_000, "random")
    assert stats.ks_2samp(ours["length"], lengths).pvalue > 0.001
    assert stats.ttest_ind(ours["win_0"], wins).pvalue > 0.001


@pytest.mark.slow
def test_a_log_of_choices_that_outgrows_its_room_keeps_every_standing():
    spec = LineSpec()
    played = game_of(spec).runs_of(spec, "random").play(np.arange(1, 1001), choices=True)
    assert np.array_equal(played.standings[played.starts[1:] - 1], played.scores)
