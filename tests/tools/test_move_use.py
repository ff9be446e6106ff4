"""`worth(...).moves`, on a game small enough to work out by hand."""

from typing import Annotated

import numpy as np
import pytest

import workbench as wb
from tests.shown import html_of
from tests.tools.shelf import shelf
from workbench import kit


class Prize(kit.Model):
    id: kit.Id
    count: Annotated[int, kit.Number(0, 9)] = 0


class BoastSpec(kit.Spec):
    game: str = "boast"
    seats: Annotated[int, kit.Number(1, 2)] = 2
    prizes: kit.Table[Prize] = (Prize(id="gem", count=1),)


class BoastState(kit.State):
    lucky: int
    turn: int


class Boast(kit.TurnGame):
    """Chance picks the winner, seat 0 one time in four. Each seat moves once, and only the winner may boast."""

    spec_type, state_type, compiled = BoastSpec, BoastState, False

    def players(self, spec):
        return spec.seats

    def moves(self, spec):
        return ["wait", "boast", "fly"]

    def setup(self, spec, s, rng):
        s.lucky = int(rng.below(4) > 0)

    def to_move(self, spec, s):
        return s.turn

    def legal(self, spec, s, move):
        return move == 0 or (move == 1 and s.turn == s.lucky)

    def apply(self, spec, s, move, rng):
        s.turn += 1

    def over(self, spec, s):
        return s.turn == spec.seats

    def score(self, spec, s, player):
        return 8 * spec.prizes[0].count * (player == s.lucky)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seats", "wait", "boast"),
    [
        (2, [1, 3 / 4, 3 / 4, 1 / 3, 1], [1 / 2, 1 / 2, 1 / 4, 1, 1]),
        (1, [1, 7 / 8, 7 / 8, 8 / 7, 8], [1 / 4, 1 / 2, 1 / 8, 8, 8]),
    ],
)
def test_a_move_that_does_nothing_goes_with_winning_and_is_labelled_so(seats, wait, boast):
    found = wb.worth(BoastSpec(seats=seats), "prizes", 2000, "random", workers=1)
    rows = found.moves[["legal", "chosen", "runs", "if_chosen", "if_passed"]]
    assert rows.loc[["wait", "boast"]].to_numpy() == pytest.approx(np.array([wait, boast]), rel=0.13)
    assert rows.loc["fly"].tolist() == pytest.approx([0, np.nan, 0, np.nan, np.nan], nan_ok=True)
    assert found.moves.loc["wait", ["runs_chosen", "runs_passed"]].sum() == 2000 * seats
    assert "association, not cause" in found.notes[-1] and "boast" in html_of(found).split("<details>")[-2]


def test_other_games_have_no_moves():
    assert wb.worth(shelf([1]), "items", 10).moves is None
