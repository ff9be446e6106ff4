"""No seat is shown, or imagined to know, what it cannot see."""

from enum import Enum

import pytest

import workbench as wb
from tests.turns.sided_games import GoofspielSpec, ShellsSpec, ThrowsSpec
from workbench import kit
from workbench.game.registry import register_kept


@pytest.fixture(autouse=True)
def games_are_forgotten():
    with register_kept():
        yield


@pytest.mark.slow
@pytest.mark.parametrize("bot", ["mcts:40", "greedy"])
@pytest.mark.parametrize(
    "spec", [ThrowsSpec(), ThrowsSpec(seats=3, rounds=3), GoofspielSpec()], ids=["2", "3", "cards"]
)
def test_choices_made_at_the_same_time_favour_no_seat(spec, bot):
    runs = wb.simulate(spec, 2500, bot)
    wins = runs.filter(like="win_").mean()
    assert runs.attrs["compiled"] and wins.tolist() == pytest.approx([1 / len(wins)] * len(wins), abs=0.03)


@pytest.mark.slow
def test_the_search_still_beats_random_play_there_from_either_seat():
    assert wb.simulate(GoofspielSpec(), 200, "mcts vs random")["win_0"].mean() > 0.75
    assert wb.simulate(GoofspielSpec(), 200, "random vs mcts")["win_1"].mean() > 0.75


@pytest.mark.slow
def test_a_choice_from_an_earlier_turn_stays_secret():
    # To dare wins 3 times in 4, unless the guesser has seen the pea. A toss wins half.
    assert wb.simulate(ShellsSpec(), 2000, "mcts")["win_0"].mean() == pytest.approx(0.75, abs=0.03)


def game_with(state, score=lambda self, spec, s, player: 0, **members):
    class Spec(kit.Spec):
        game: str = "secretive"

    rules = {
        "spec_type": Spec,
        "state_type": state,
        "players": lambda self, spec: 2,
        "moves": lambda self, spec: ["wait"],
        "apply": lambda self, spec, s, move, rng: None,
        "over": lambda self, spec, s: False,
        "imagine": lambda self, spec, s, player, rng: None,
        "score": score,
    }
    type("Secretive", (kit.TurnGame,), rules | members)
    return Spec()


@pytest.mark.parametrize(
    "field", [kit.pile(1, seen_by="owner"), kit.hidden(seen_by="owner"), kit.pile(1, seen_by="nobody", pool="{seat}")]
)
def test_an_owner_needs_an_array_to_say_whose_it_is(field):
    player = type("Player", (kit.State,), {"hand": field})
    with pytest.raises(wb.SpecError, match=r"Table.hero.hand is in no array.*seen_by=1"):
        game_with(type("Table", (kit.State,), {"__annotations__": {"hero": player, "rival": player}}))
    game_with(type("Table", (kit.State,), {"__annotations__": {"players": list[player]}, "players": kit.array(2)}))
    game_with(player, players=kit.TurnGame.players)  # a lone player owns everything


class Role(Enum):
    SPY, LOYAL = range(2)


class Agent(kit.State):
    role: Role
    gold: int = 3

    def is_spy(self):
        return self.role is Role.SPY


class Plot(kit.State):
    gold: int = 5
    roles: list[Role] = kit.array(2, seen_by="owner")
    agents: list[Agent] = kit.array(2, seen_by="owner")
    traitor: int | None = kit.hidden()


@pytest.mark.parametrize(
    ("score", "shown"),
    [
        (lambda s, seat: s.roles[seat] is Role.SPY, "1, ?"),
        (lambda s, seat: s.agents[seat].is_spy(), "1, ?"),
        (lambda s, seat: sum(role is Role.SPY for role in s.roles), "?, ?"),
        (lambda s, seat: s.roles[1:][0] is Role.SPY, "?, ?"),
        (lambda s, seat: isinstance(s.roles[seat], Role), "1, ?"),
        (lambda s, seat: s.traitor is None, "?, ?"),
        (lambda s, seat: s.copy().traitor is None, "?, ?"),
        (lambda s, seat: s.gold + len(s.roles), "7, 7"),
    ],
)
def test_a_score_that_tests_a_hidden_value_by_identity_is_not_shown(score, shown):
    play = wb.play(game_with(Plot, lambda self, spec, s, player: score(s, player)))
    assert play.picture().caption == f"Seat 0 to move. Scores: {shown}"
