"""What a trained seat loses without a move, in games where that can be worked out by hand."""

from typing import Annotated

import numpy as np
import pytest

import workbench as wb
from tests.turns.sided_games import StakesSpec
from workbench import kit


class SpinSpec(kit.Spec):
    game: str = "spin"
    seats: Annotated[int, kit.Number(1, 2)] = 2


class SpinState(kit.State):
    turn: int
    points: list[int] = kit.array(2)
    has_rod: list[bool] = kit.array(2)


class Spin(kit.TurnGame):
    """Each seat moves twice. Gathering gives a point, and a rod lets it fish for 4. A die of 0 to 5 is then added."""

    spec_type, state_type = SpinSpec, SpinState

    def players(self, spec):
        return spec.seats

    def moves(self, spec):
        return ["gather", "rod", "fish", "idle", "idle"]

    def to_move(self, spec, s):
        return s.turn % spec.seats

    def legal(self, spec, s, move):
        return move != 2 or s.has_rod[s.turn % spec.seats]

    def apply(self, spec, s, move, rng):
        seat, s.turn = s.turn % spec.seats, s.turn + 1
        s.points[seat] += (1, 0, 4, 0, 0)[move]
        s.has_rod[seat] |= move == 1
        for each in range(spec.seats * self.over(spec, s)):
            s.points[each] += rng.below(6)

    def over(self, spec, s):
        return s.turn == 2 * spec.seats

    def score(self, spec, s, player):
        return s.points[player]


@pytest.mark.slow
def test_a_seat_adapts_to_a_ban():
    # With no fishing it gathers twice, for 2 in place of 4. A seat that still took the rod would lose 3.
    worth = wb.move_worth(SpinSpec(id="spin", seats=1), effort=0.04)
    table = worth.table
    assert sorted(table.index) == ["fish", "gather", "idle", "rod"]
    assert table.loc[["rod", "fish", "gather", "idle"], ["use", "cost"]].to_numpy() == pytest.approx(
        np.array([[1, 2], [1, 2], [0, 0], [0, 0]]), abs=0.1
    )
    assert "in score" in worth.finding and worth.finding.endswith("It never makes 'gather' and 'idle'.")
    assert worth.plot() is not None


@pytest.mark.slow
def test_against_a_rival_the_cost_is_a_share_of_the_wins_on_any_number_of_cores():
    # Two behind, it wins 6 of the 36 pairs of dice and ties 4, so it has 8/36 of the wins in place of a half.
    one, two = (wb.move_worth(SpinSpec(id="spin"), "fish", effort=0.04, workers=workers) for workers in (1, 2))
    (fish,) = one.table.itertuples()
    assert fish.cost == pytest.approx(10 / 36, abs=0.02) and fish.low < fish.cost < fish.high < fish.low + 0.1
    assert one.table.equals(two.table) and one.finding.startswith("Without 'fish', a trained seat loses 2")


@pytest.mark.slow
def test_a_given_bot_is_weighed_in_chips():
    # A long shot brings 4 on average, and a nibble 1.
    bot = wb.train(StakesSpec(), effort=0.005)
    row = wb.move_worth(StakesSpec(), ["long shot"], bot=bot, effort=0.01).table.loc["long shot"]
    assert row["cost"] == pytest.approx(3, abs=0.4)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"spec": wb.load("farm")}, "not a game of turns"),
        ({"moves": ["fsh"]}, "Did you mean 'fish'"),
        ({"moves": []}, "must be a list of moves' names"),
        ({"moves": [2]}, "must be a list of moves' names"),
        ({"bot": "mcts"}, "must be one trained bot"),
        ({"effort": -1}, "effort: must be"),
        ({"workers": 0}, "workers: must be"),
    ],
)
def test_bad_input_is_refused(arguments, cause):
    with pytest.raises(wb.SpecError, match=cause):
        wb.move_worth(**{"spec": SpinSpec(id="spin")} | arguments)
