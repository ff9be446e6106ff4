"""Teams, goals and playing for the score: the columns, the bots and the board."""

import pytest

import workbench as wb
from tests.legibility import unreadable, words
from tests.turns.sided_games import Relay, RelaySpec, Stakes, StakesSpec
from workbench import kit
from workbench.game.interface import game_of
from workbench.game.registry import register_kept

slow = pytest.mark.slow


@pytest.fixture(autouse=True)
def games_are_forgotten():
    with register_kept():
        yield


def rested(teams, starts, **more):
    """A relay that ends on its opening scores."""
    play = wb.play(RelaySpec(teams=teams, starts=(*starts, *[0] * 8)[:8], **more))
    for _ in teams:
        play.act("rest")
    return play


def wins_of(row):
    return [value for name, value in row.items() if name.startswith("win_")]


@pytest.mark.parametrize(
    ("teams", "starts", "goal", "wins", "status"),
    [
        ((0, 1, 0, 1), (5, 4, 0, 4), 0, [1, 0, 1, 0], "Team 0 wins"),  # by the best seat, not the sum
        ((0, 1, 0, 1), (5, 0, 0, 5), 0, [0.5] * 4, "A draw"),
        ((7, 3, 3), (1, 0, 2), 0, [0, 1, 1], "Team 3 wins"),
        ((0, 1, 2, 2), (1, 0, 0, 1), 0, [0.5, 0, 0.5, 0.5], "Team 0 and Team 2 share the win"),
        ((0, 1), (0, 1), 99, [0, 1], "Seat 1 wins"),  # rivals have no goal
        ((0, 0, 0), (1, 2, 3), 6, [1, 1, 1], "You win"),
        ((0, 0, 0), (1, 2, 3), 7, [0, 0, 0], "You lose"),
        ((0,), (4,), 4, [1], "You win"),
        ((0,), (4,), 5, [0], "You lose"),
    ],
)
def test_who_has_won(teams, starts, goal, wins, status):
    play = rested(teams, starts, goal=goal)
    assert wins_of(play.game.measure(play.spec, play.state)) == wins
    assert play.picture().caption.startswith(status) and unreadable(play.picture()) == []


def test_the_board_names_each_seats_team_and_yours():
    play = wb.play(RelaySpec(starts=(9, 0, 0, 0, 0, 0, 0, 0)), against=lambda spec, s, rng: 2, seat=2)
    play.act("rest")
    assert {"Your team wins", "You, team 0", "Seat 1, team 1"} <= {each.text for each in words(play.picture())}


def test_one_team_with_no_goal_has_scores_and_no_wins():
    type("Aimless", (Relay,), {"beat_game": kit.TurnGame.beat_game})
    play = rested((0, 0), (1, 2))
    assert list(play.game.metrics(play.spec)) == ["length", "score_0", "score_1"]
    assert play.game.outcome_for(play.spec) == "score_0" and play.picture().caption.startswith("Game over")


def test_the_outcome_is_what_the_game_is_played_for():
    specs = RelaySpec(), RelaySpec(teams=(0,)), StakesSpec()
    assert [game_of(spec).outcome_for(spec) for spec in specs] == ["win_0", "win_0", "score_0"]


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"plays_for": "chips"}, 'plays_for: must be "win" or "score"'),
        ({"team_of": lambda self, seat: 0}, r"team_of must take \(self, spec, seat\)"),
        ({"team_of": lambda self, spec, seat: "red"}, "team_of must give a whole number, and gives 'red' for seat 0"),
        ({"team_of": kit.TurnGame.team_of}, "beat_game is for one player or one team, and there are 4 seats"),
        ({"team_of": lambda self, spec, seat: 0, "beat_game": lambda self, spec, s: None}, "must say True or False"),
    ],
)
def test_a_mistake_in_who_wins_is_named(members, message):
    with pytest.raises(wb.SpecError, match=message):
        type("Faulty", (Relay,), members | {"compiled": False})
        wb.simulate(RelaySpec(), 1, workers=1)


@slow
def test_a_goal_is_met_as_often_as_chance_says():
    # Two seats make 4 or more with a run and a push in either order, or two pushes: 3 ways of 9.
    runs = wb.simulate(RelaySpec(teams=(0, 0), goal=4), 20_000, "random")
    assert runs.attrs["compiled"] and runs["win_0"].mean() == pytest.approx(1 / 3, abs=0.01)
    assert runs["win_1"].equals(runs["win_0"]) and runs["win_0"].eq(runs["score_0"] + runs["score_1"] >= 4).all()
    assert wb.check_game(RelaySpec(teams=(0, 0), goal=4), 3)


@slow
@pytest.mark.parametrize("bot", ["greedy", "mcts"])
def test_a_bot_pushes_its_partner_and_not_a_rival(bot):
    def first_moves(teams):
        return {wb.play(RelaySpec(teams=teams), seed).hint(bot) for seed in range(1, 9)}

    assert first_moves((0, 1, 0, 1)) == {1} and 1 not in first_moves((0, 0, 1, 1))


@slow
@pytest.mark.parametrize("bot", ["greedy", "mcts"])
def test_a_bot_prefers_beating_the_game_to_a_high_score(bot):
    type("Modest", (Relay,), {"beat_game": lambda self, spec, s: s.points[0] == 1})
    assert wb.simulate(RelaySpec(teams=(0,)), 10, bot)[["score_0", "win_0"]].eq(1).all(axis=None)


@slow
def test_the_search_plays_for_chips_or_for_the_win_as_it_is_told():
    def answers():
        """After seat 0 has lost its long shot, a nibble wins for sure, and a long shot brings four times as much."""
        plays = [wb.play(StakesSpec(), seed) for seed in range(1, 15)]
        return {play.hint("mcts:1000") for play in plays if play.act("long shot") and play.state.chips == 0}

    assert answers() == {1}
    type("ToWin", (Stakes,), {"plays_for": "win"})
    assert answers() == {0}
