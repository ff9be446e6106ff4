"""Matchups and their equilibrium, on games whose true odds are set."""

from typing import Literal

import numpy as np
import pytest
from pydantic import model_validator

import workbench as wb
from tests.versus.odds import Odds, OddsSpec, paths, table_of
from tests.versus.test_tournament import samples
from workbench import kit
from workbench.tools.versus.equilibrium import Odds as Table
from workbench.tools.versus.equilibrium import solve

# In a circle, each option is picked in proportion to the edge between the other two: 0.1, 0.3 and 0.2.
CIRCLE = {"ab": 0.7, "bc": 0.6, "ca": 0.8}
MIX = [1 / 6, 1 / 2, 1 / 3]


def matchups(spec, size, seeds):
    return wb.matchups(spec, paths(spec), list("abcdefgh"[:size]), seeds, workers=1)


def test_the_mix_of_a_circle_is_the_true_one():
    found = matchups(table_of(3, **CIRCLE), 3, 20_000)
    assert found.table.mix.tolist() == pytest.approx(MIX, abs=0.02)
    assert found.table.win.tolist() == pytest.approx([0.45, 0.45, 0.6], abs=0.01)
    assert found.pairs.loc["a"].tolist() == pytest.approx([0.5, 0.7, 0.2], abs=0.01)
    assert found.table.against_mix.tolist() == pytest.approx([0.5] * 3)
    assert (found.dominant, found.never_pick, found.notes) == (None, [], [])
    assert found.finding.startswith("Strength is circular")
    assert found.plot().png()


def test_an_option_can_win_more_than_others_and_still_be_one_to_avoid():
    """d crushes e, which no one picks, and against the mix of a, b and c it wins 45%."""
    spec = table_of(5, **CIRCLE, ad=0.55, bd=0.55, cd=0.55, ae=0.55, be=0.55, ce=0.55, de=1)
    found = matchups(spec, 5, 10_000)
    assert found.table.win["d"] > found.table.win[["a", "b"]].max()
    assert found.never_pick == ["d", "e"]
    assert found.table.against_mix["d"] == pytest.approx(0.45, abs=0.01)
    assert "should pick d or e: against the best mix, the best of them wins 4" in found.finding


def test_a_dominant_option_leaves_no_room_for_another():
    found = matchups(table_of(3, ba=0.6, bc=0.6).change({"first": 2}), 3, 2000)
    assert (found.dominant, found.never_pick, found.table.mix.tolist()) == ("b", ["a", "c"], [0, 1, 0])
    assert found.finding.startswith("b is dominant")


def test_a_slight_edge_is_not_called_a_flaw():
    found = matchups(table_of(2, ab=0.525), 2, 20_000)
    assert found.finding.startswith("Every matchup is close: no option wins over 5")
    assert "a is slightly ahead" in found.finding
    assert "close" not in matchups(OddsSpec(), 2, 50).finding


def test_options_that_are_the_same_share_the_mix_evenly():
    twins = Table.of_pairs(np.array(table_of(4, ab=1, bc=1, ca=1, db=1, cd=1).beats))
    even = Table.of_pairs(np.full((3, 3), 0.5))
    assert solve(twins, twins) == pytest.approx([1 / 6, 1 / 3, 1 / 3, 1 / 6])
    assert solve(even, even) == pytest.approx([1 / 3] * 3)


@pytest.mark.slow
def test_the_range_of_the_mix_holds_the_truth_and_nothing_playable_is_condemned():
    """d wins exactly half against the mix, so it is as near to unwise as an option can be."""
    edge, circle = table_of(4, **CIRCLE), table_of(3, **CIRCLE)
    tables = [matchups(circle, 3, seeds).table for seeds in samples(30, 300)]
    assert sum(((table.mix_low <= MIX) & (table.mix_high >= MIX)).all() for table in tables) >= 29
    assert sum(bool(matchups(edge, 4, seeds).never_pick) for seeds in samples(30, 100)) <= 1


@pytest.mark.slow
def test_luck_among_equals_condemns_none():
    found = [matchups(OddsSpec(), 4, seeds) for seeds in samples(40, 30)]
    assert sum(bool(each.never_pick or each.dominant) for each in found) <= 2
    assert any(each.table.mix.max() == 1 for each in found)
    assert all("cannot tell" in repr(each) for each in found)


def test_three_seats_have_an_equilibrium_of_their_own():
    """Seats on one side share its strength. With strengths 3 and 2, and a picked with chance x:

    a wins 1/3, 3/10 or 3/5 against aa, ab or bb. So x²/3 + 3x(1-x)/5 + 3(1-x)²/5 = 1/3, and x = 4/5.
    By the pairs alone, a would be the only pick.
    """
    found = matchups(OddsSpec(seats=3, strengths=(3, 2, 0.1), crowding=True), 3, 6000)
    assert found.table.mix.tolist() == pytest.approx([0.8, 0.2, 0], abs=0.04)
    assert found.table.mix_low["a"] < 0.8 < found.table.mix_high["a"] < 1
    assert (found.dominant, found.never_pick) == (None, ["c"])
    assert found.finding.startswith("a is the strongest")
    assert found.pairs.loc["a", "b"] > 0.55


class Side(kit.Model):
    id: str


class DraftSpec(OddsSpec):
    game: str = "draft"
    armies: kit.Table[Side] = ({"id": "a"}, {"id": "b"}, {"id": "c"})
    weather: tuple[Literal["rain", "sun"], ...] = ("sun", "sun")
    sides: tuple[str, ...] = tuple("abc")

    @model_validator(mode="after")
    def _each_is_picked_once(self):
        if len(set(self.sides[: self.seats])) < self.seats:
            raise ValueError("two seats have the same side")
        return self


class Draft(Odds):
    spec_type = DraftSpec


def test_options_may_be_a_table_and_a_spec_may_forbid_two_of_a_kind():
    spec = DraftSpec(seats=3, strengths=(1, 1, 2))
    found = wb.matchups(spec, paths(spec), "armies", 3000)
    assert found.table.win.to_dict() == pytest.approx({"a": 0.25, "b": 0.25, "c": 0.5}, abs=0.02)
    assert found.dominant == "c"
    assert "lets no two seats pick the same" in found.notes[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["sides.0"], ["a", "b"]), "each of the 2 seats"),
        (("sides.0", ["a", "b"]), "paths: must be a list"),
        ((["sides.0", "sides.0"], ["a", "b"]), "given twice"),
        ((["sides.0", "side.1"], ["a", "b"]), "Did you mean 'sides'"),
        ((["sides.0", "sides.1"], ["a"]), "two or more"),
        ((["sides.0", "sides.1"], ["a", "b", "a"]), "'a' is given twice"),
        ((["sides.0", "sides.1"], ["a", "z"]), "unknown option 'z'. Allowed: a, b, c"),
        ((["sides.0", "sides.1"], "army"), "unknown table 'army'"),
        ((["weather.0", "weather.1"], ["sun", "snow"]), "snow"),
    ],
)
def test_bad_input_is_refused_before_any_game(arguments, message, monkeypatch):
    monkeypatch.setattr(Odds, "runner", None)
    with pytest.raises(wb.SpecError, match=message):
        wb.matchups(DraftSpec(), *arguments)


def test_wins_that_do_not_add_up_are_refused(monkeypatch):
    def all_win(columns):
        columns["win_0"][:] = columns["win_1"][:] = np.ones(len(columns["seed"]))

    monkeypatch.setattr(Odds, "runner", lambda *_: all_win)
    with pytest.raises(wb.SpecError, match="must add up to 1"):
        matchups(OddsSpec(), 2, 10)
