"""`worth`, on a game whose true worths and synergies are set here."""

from statistics import NormalDist

import numpy as np
import pytest

import workbench as wb
from tests.tools.dice import DiceSpec
from tests.tools.shelf import Shelf, shelf
from workbench.tools.worth.variant_runs import synergy


def covers(rows, truth):
    return ((rows["low"] <= truth) & (truth <= rows["high"])).all()


def test_each_row_gets_its_true_worth_under_each_bot():
    spec = shelf([2, -1, 0, 0.5], columns={"count": [1, 0, 3, 0], "careless": [1, 1, 0, 0]}, shuffle=0.3)
    found = wb.worth(spec, "items", 4000)
    assert list(found.table.index) == ["i0", "i1", "i2", "i3"]
    assert covers(found.table, [2, -1, 0, 0.5]) and covers(found.by_bot.loc["random"], [1, 1, 0, 0])
    assert found.table["verdict"].drop("i2").tolist() == ["higher", "lower", "higher"]
    assert [source.bot for source in found.provenance] == ["greedy", "random"] and found.pairs is None
    assert "one more i0 raises it most" in found.finding and "one more i1 lowers it most" in found.finding
    assert wb.worth(spec, "items", 4000, "greedy").table.equals(found.table)
    assert covers(wb.worth(spec, "items", 4000, ["random", "cheat"]).table, [1, 1, 0, 0])


def test_a_rate_moves_as_the_normal_curve_says():
    spec, curve, held = shelf([1, -0.5]), NormalDist().cdf, np.zeros(2)
    for first in range(1, 40_000, 2000):
        found = wb.worth(spec, "items", range(first, first + 2000), "greedy", metric="won", pairs=True)
        beyond = curve(0.5) - curve(1) - curve(-0.5) + 0.5
        held += covers(found.table, [curve(1) - 0.5, curve(-0.5) - 0.5]), covers(found.pairs, beyond)
    assert held.min() >= 17  # of 20
    assert any("flattens" in note for note in found.notes)


def test_only_the_set_synergies_are_found():
    spec = shelf([0.1, 0.7, 0.3, 0, -0.2], {"i0+i3": 0.5, "i1+i2": -0.4}, shuffle=0.5)
    pairs = wb.worth(spec, "items", 2000, "greedy", pairs=True).pairs.set_index(["a", "b"])
    clear = pairs[pairs["verdict"].isin(["higher", "lower"])]
    assert len(pairs) == 10 and clear["verdict"].to_dict() == {("i0", "i3"): "higher", ("i1", "i2"): "lower"}
    assert covers(clear, [0.5, -0.4])
    assert wb.worth(spec, "items", 50, pairs=["i3", "i0"]).pairs[["a", "b"]].to_numpy().tolist() == [["i3", "i0"]]


def test_rounding_is_no_synergy():
    found = wb.worth(shelf([0.1, 0.2, -0.3, 1e5 / 3]), "items", 2000, "greedy", pairs=True)
    assert set(found.pairs["verdict"]) == {"same"} and not found.pairs["diff"].any()


@pytest.mark.slow
@pytest.mark.parametrize("metric", ["score", "won", "prize"])
def test_one_study_in_twenty_at_most_has_a_false_alarm(metric):
    spec, studies, alarms = shelf([0] * 5, shuffle=1), 40, np.zeros(3)
    for first in range(1, 300 * studies, 300):
        found = wb.worth(spec, "items", range(first, first + 300), "greedy", metric=metric, pairs=True, workers=1)
        alarms[:2] += [rows["verdict"].isin(["higher", "lower"]).any() for rows in (found.table, found.pairs)]
        alarms[2] += (found.table["pricing"] != "").any()
    # At 5%, over 5 of 40 has a chance of 1.4%. With no allowance for the many tests, the pairs would give about 13.
    assert alarms.max() <= 5


def test_a_synergy_is_of_the_four_means_when_runs_lack_values():
    nan = np.nan
    sides = np.array([[1, 3, nan, nan], [2, 4, 6, nan], [nan, 1, 1, 4], [9, 9, 9, 13]])
    assert synergy(*sides, family=1).diff == pytest.approx(10 - 4 - 2 + 2)


@pytest.mark.parametrize("sign", [1, -1])
def test_mispriced_rows_stand_out(sign):
    costs = [0, 1, 1, 2, 2, 3, 3, 4, 1, 4]
    spec = shelf([sign * gain for gain in [*costs[:8], 3, 1]], columns={"cost": costs}, shuffle=0.5)
    found = wb.worth(spec, "items", 2000, "greedy", lower_is_better=sign < 0)
    assert found.table["pricing"].tolist() == [""] * 8 + ["under-costed", "over-costed"]
    assert found.table["going_rate"].tolist() == pytest.approx([sign * cost for cost in costs], abs=0.1)
    assert "Under-costed: i8. Over-costed: i9." in found.finding
    assert {text.get_text() for text in found.plot().axes[1].texts} == set(found.table.index)


def test_where_dearer_rows_do_worse_the_worst_is_still_over_costed():
    costs = [0, 1, 1, 1, 2, 2, 2, 6]
    found = wb.worth(shelf([-cost for cost in costs], columns={"cost": costs}), "items", 100, "greedy")
    assert found.table["pricing"]["i7"] == "over-costed" and any("drawn level" in note for note in found.notes)


def test_only_some_rows():
    found = wb.worth(shelf([1, 2, 4], columns={"count": [1, 0, 0]}), "items", 20, only=["i2"], instead_of="i0")
    assert found.table["diff"].to_dict() == pytest.approx({"i2": 3}) and found.plot()


def test_other_columns_and_steps():
    spec = shelf([2, 3], columns={"count": [4, 0], "owned": [False, True]})
    assert wb.worth(spec, "items", 20, column="gain", step=0.5).table["diff"].tolist() == pytest.approx([2, 0.5])
    switched = wb.worth(spec, "items", 20, column="owned").table["diff"]
    assert switched.tolist() == pytest.approx([2, np.nan], nan_ok=True)


def test_a_row_at_its_limit_keeps_its_place_and_is_explained():
    found = wb.worth(shelf([2, 3, 1], columns={"count": [40, 0, 0]}), "items", 20, pairs=True)
    assert found.table["verdict"].tolist() == ["cannot tell", "higher", "higher"]
    assert found.pairs["diff"].isna().tolist() == [True, True, False]
    assert any("No figures for i0" in note and "from 0 to 40" in note for note in found.notes)
    assert found.plot().png()


def test_a_deck_of_fixed_size_trades_one_row_for_another():
    spec = shelf([1, 3, 0], {"i1+i2": 2}, {"count": [5, 0, 0]}, size=5)
    with pytest.raises(wb.SpecError, match=r"must have 5 cards.*instead_of="):
        wb.worth(spec, "items")
    found = wb.worth(spec, "items", 500, instead_of="i0", pairs=True)
    assert found.table["diff"].tolist() == pytest.approx([0, 2, -1]) and found.pairs["diff"].item() == pytest.approx(2)


@pytest.mark.parametrize(
    ("spec", "options", "message"),
    [
        (shelf([1]), {"table": "itms"}, "unknown table 'itms'. Did you mean 'items'"),
        (shelf([1]), {"table": "targets"}, "unknown table"),
        (shelf([1]), {"table": "combos"}, "combos: has no rows"),
        (DiceSpec(), {}, "has no table"),
        (shelf([1]), {"column": "cont"}, "Did you mean 'count'"),
        (shelf([1]), {"column": "name"}, "unknown numeric column 'name'"),
        (shelf([1]), {"cost": "mana"}, "unknown numeric column 'mana'"),
        (shelf([1]), {"metric": "fun"}, "unknown metric"),
        (shelf([1]), {"bot": ["greedy", "nobody"]}, "unknown bot"),
        (shelf([1]), {"bot": []}, "empty list"),
        (shelf([1]), {"bot": ["greedy", "greedy"]}, "a name of its own"),
        (shelf([1]), {"step": 0}, "step: must be"),
        (shelf([1]), {"step": 0.5}, "whole number"),
        (shelf([1]), {"instead_of": "i7"}, "instead_of: unknown id"),
        (shelf([1]), {"pairs": True}, "at least two rows"),
        (shelf([1, 2]), {"pairs": "i0"}, "list of ids"),
        (shelf([1, 2]), {"pairs": ["i0", "x"]}, "pairs: unknown id 'x'"),
        (shelf([0] * 41), {"pairs": True}, r"820 pairs, and the limit is 40 rows"),
        (shelf([1]), {"only": []}, "only: must be a list of ids"),
        (shelf([1]), {"seeds": 0}, "seeds"),
    ],
)
def test_bad_input_is_refused_before_any_run(spec, options, message):
    Shelf.runs = 0
    with pytest.raises(wb.SpecError, match=message):
        wb.worth(spec, **{"table": "items"} | options)
    assert Shelf.runs == 0


def test_an_interrupt_keeps_the_finished_rows(monkeypatch):
    def advance(self, rows):
        if Shelf.runs > 1000:
            raise KeyboardInterrupt

    Shelf.runs = 0
    monkeypatch.setattr("workbench.widgets.progress.Progress.advance", advance)
    with pytest.raises(wb.Interrupted) as stopped:
        wb.worth(shelf(range(1, 21)), "items", 100, pairs=True, workers=1)
    part = stopped.value.partial
    assert part.table["diff"].iloc[[0, -1]].tolist() == pytest.approx([1, np.nan], nan_ok=True)
    assert part.notes[0].startswith("Interrupted") and part.plot() and "i0" in repr(part)


def test_a_shipped_game_agrees_with_compare(ember):
    row = wb.worth(ember, "cards", 2000).table.loc["inferno"]
    assert row["diff"] == wb.compare(ember, ember.change({"cards.inferno.count": 3}), 2000).table.loc["won", "diff"]
