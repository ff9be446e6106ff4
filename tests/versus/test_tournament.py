"""Tournaments, on games whose true odds are set."""

import math

import numpy as np
import pytest

import workbench as wb
from tests.turns.games import RaceSpec, hold_at_ten
from tests.versus.odds import Odds, OddsSpec, table_of
from workbench.game.contests import bots_contest
from workbench.stats.estimates import Ratio


def samples(count, size):
    return [range(first, first + size) for first in range(1, count * size, size)]


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_ratings_and_pairs_are_the_true_ones_at_any_table(seats):
    found = wb.tournament(OddsSpec(seats=seats, strengths=(1, 10, 2)), ["a", "b", "c"], 6000)
    assert found.table.rating.tolist() == pytest.approx([0, 400, 400 * math.log10(2)], abs=12)
    assert [found.pairs.loc["b", "a"], found.pairs.loc["a", "c"]] == pytest.approx([10 / 11, 1 / 3], abs=0.02)
    assert (found.pairs + found.pairs.T).to_numpy() == pytest.approx(1)
    assert found.table.win.mean() == pytest.approx(1 / seats)
    assert found.finding.startswith("b is the strongest: it beats every other bot")
    assert not found.circle
    assert not any("ratings" in note for note in found.notes)


@pytest.mark.parametrize(("bots", "seats", "seatings"), [(3, 2, 6), (4, 3, 24), (2, 3, 6), (3, 4, 36)])
def test_every_bot_sits_in_every_seat_equally_often(bots, seats, seatings):
    orders = np.array([each.entrants for each in bots_contest(OddsSpec(seats=seats), list("abcd"[:bots])).seatings])
    assert len(np.unique(orders, axis=0)) == seatings
    assert {tuple(np.bincount(seat)) for seat in orders.T} == {(seatings // bots,) * bots}


def test_a_seats_advantage_is_no_bots():
    found = wb.tournament(OddsSpec(first=9), ["a", "b"], 2000)
    assert found.table.win.tolist() == pytest.approx([0.5, 0.5], abs=0.015)
    assert found.finding.startswith("Cannot tell which of")
    assert found.seats.low[0] < 0.9 < found.seats.high[0] < found.seats.low[0] + 0.025
    assert found.notes[0].startswith(("Seat 0 wins 89", "Seat 0 wins 90"))


@pytest.mark.slow
@pytest.mark.parametrize(("seats", "true_win"), [(2, 7 / 24), (3, 1 / 6)])
def test_intervals_hold_the_truth_even_when_a_seeds_games_agree(seats, true_win):
    """Intervals that counted games, and not seeds, would be too short by a factor of up to √2 and √6."""
    spec, held = OddsSpec(seats=seats, strengths=(1, 2, 3), same_luck=True), []
    for seeds in samples(150, 30):
        found = wb.tournament(spec, ["a", "b", "c"], seeds, workers=1)
        a, c = found.table.loc["a"], found.table.loc["c"]
        pair = found.pairs_low.loc["c", "b"], found.pairs_high.loc["c", "b"]
        rating = 400 * math.log10(3)
        held.append((a.low < true_win < a.high, pair[0] < 0.6 < pair[1], c.rating_low < rating < c.rating_high))
    assert np.mean(held, axis=0).min() >= 0.92
    assert np.mean(held) <= 0.985


def test_one_game_a_seed_gives_wilsons_interval():
    """Newcombe's worked example: 81 of 263 is 0.2553 to 0.3662."""
    won = (np.arange(263) < 81).astype(float)
    assert Ratio(won, np.ones(263), 263).estimate()[1:] == pytest.approx((0.2553, 0.3662), abs=5e-4)


def test_it_says_when_strength_is_circular():
    found = wb.tournament(table_of(4, ab=0.7, bc=0.7, ca=0.7, ad=0.9, bd=0.9, cd=0.9), list("abcd"), 500)
    assert found.circle in (list("abc"), list("bca"), list("cab"))
    assert "Strength is circular" in found.finding
    assert "c beats a (7" in found.finding or "c beats a (6" in found.finding
    assert "No bot is the strongest" in found.finding


def test_luck_among_equals_makes_no_circle_and_few_champions():
    found = [wb.tournament(OddsSpec(), list("abc"), seeds, workers=1) for seeds in samples(40, 30)]
    assert not any(each.circle for each in found)
    assert sum(not each.finding.startswith("Cannot tell") for each in found) <= 1


def test_it_says_when_ratings_mislead_without_a_circle():
    found = wb.tournament(table_of(3, ab=0.9, bc=0.9, ac=0.6), list("abc"), 1000)
    assert not found.circle
    assert "The ratings fit poorly" in found.notes[0]


def test_a_bot_that_never_loses_has_a_rating_with_no_upper_end():
    found = wb.tournament(table_of(3, ba=1, bc=1), list("abc"), 200)
    b, c = found.table.loc["b"], found.table.loc["c"]
    assert (b.win, b.high, b.rating_high) == (1, 1, math.inf)
    assert b.low == pytest.approx(200 / (200 + 1.959964**2))  # Wilson's, for 200 of 200
    assert 400 < b.rating_low < b.rating < math.inf
    assert -100 < c.rating_low < c.rating_high < 100
    assert "too one-sided to say how far from a to rate b" in found.notes[0]
    assert found.plot().png()
    with pytest.raises(wb.SpecError, match="a won none of these games outright against b"):
        found.watch("a", "b")


def test_it_says_when_the_seed_changes_nothing():
    assert any("never changed who won" in note for note in wb.tournament(table_of(2, ab=1), ["a", "b"], 50).notes)


def test_one_seed_settles_nothing():
    found = wb.tournament(table_of(2, ab=1), ["a", "b"], [7])
    assert [*found.table.low, *found.table.high] == pytest.approx([0.2065, 0, 1, 0.7935], abs=1e-4)  # Wilson's, for 1
    assert repr(found).startswith("Cannot tell")


@pytest.mark.slow
def test_a_game_of_turns_agrees_with_simulate_and_its_examples_replay():
    spec = RaceSpec(seats=3)
    found = wb.tournament(spec, ["random", hold_at_ten], 1300)
    shares = []
    for seat in range(3):
        for alone, others in ((hold_at_ten, "random"), ("random", hold_at_ten)):
            bots = [alone if each == seat else others for each in range(3)]
            rows = wb.simulate(spec, 1300, wb.lineup(*bots))
            shares += [rows[f"win_{each}"].mean() for each in range(3) if bots[each] is hold_at_ten]
    assert found.table.win["hold_at_ten"] == pytest.approx(np.mean(shares))
    assert found.table.equals(wb.tournament(spec, ["random", hold_at_ten], 1300, workers=1).table)
    assert found.provenance[0].bot == "random, hold_at_ten"
    assert found.provenance[0].bot_code
    assert len(found.examples) == 2
    for winner, loser, seed, seats in found.examples.itertuples(index=False):
        play = found.watch(winner, loser)
        assert (play.seed, play.position) == (seed, 0)
        play.seek(len(play.upcoming))
        assert seats.split(" vs ")[np.argmax(play.state.banked)] == winner


def test_a_dict_names_bots_of_your_own():
    contest = bots_contest(RaceSpec(), {"one": hold_at_ten, "twin": hold_at_ten})
    assert (list(contest.names), contest.seatings[0].bot) == (["one", "twin"], "one vs twin")
    for label in ("random", "a vs b"):
        with pytest.raises(wb.SpecError, match="cannot name a bot"):
            bots_contest(RaceSpec(), {label: hold_at_ten, "twin": hold_at_ten})


def test_an_interrupt_keeps_the_seeds_that_every_seating_played(monkeypatch):
    runner = Odds.runner

    def interrupted(self, spec, bot):
        def run(columns):
            if columns["seed"][-1] > 400:
                raise KeyboardInterrupt
            runner(self, spec, bot)(columns)

        return run

    whole = wb.tournament(OddsSpec(), ["a", "b"], 100)
    monkeypatch.setattr(Odds, "runner", interrupted)
    with pytest.raises(wb.Interrupted):
        wb.tournament(OddsSpec(), ["a", "b"], 5000, workers=1)
    assert wb.partial_result().provenance[0].seeds == "1-100"
    assert wb.partial_result().table.equals(whole.table)


@pytest.mark.parametrize(
    ("spec", "bots", "message"),
    [
        (RaceSpec(seats=1), ["random", "ten"], "two or more players"),
        ("cards", ["random", "greedy"], "needs a game of turns"),
        (RaceSpec(), "random vs ten", "must be a list"),
        (RaceSpec(), ["random"], "needs two or more"),
        (RaceSpec(), ["random", "ten", "random"], "'random' is given twice"),
        (RaceSpec(), ["random", "random vs ten"], "is a lineup"),
        (RaceSpec(), ["random", "gready"], "Did you mean 'greedy'"),
        (RaceSpec(), ["random", None], "must be a name"),
        (RaceSpec(seats=8), [f"mcts:{n}" for n in range(1, 9)], "40,320 ways"),
    ],
)
def test_bad_input_is_refused(spec, bots, message):
    with pytest.raises(wb.SpecError, match=message):
        wb.tournament(wb.load(spec) if isinstance(spec, str) else spec, bots)
