"""Curves against NumPy's percentiles of the same histories, held whole."""

import re
import tracemalloc
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from tests.curves.purse import Purse, history
from workbench.tools.curves import blocks, histograms, subject
from workbench.tools.curves.gathering import gather

SEEDS = range(1, 301)
SHARES = {"p1": 0.01, "p10": 0.1, "p50": 0.5, "p90": 0.9, "p99": 0.99}


def expected(values_by_step, field="gold"):
    rows = [
        {"field": field, "step": step, "runs": len(values), "mean": float(sum(map(Fraction, values)) / len(values))}
        | {name: float(np.quantile(values, share, method="inverted_cdf")) for name, share in SHARES.items()}
        for step, values in values_by_step.items()
        if values
    ]
    return pd.DataFrame(rows)


def by_moves(spec, seeds, steps):
    runs = [history(spec, seed) for seed in seeds]
    return expected({step: [run[step][1] for run in runs if step < len(run)] for step in steps})


def by_day(spec, seeds, steps=None):
    runs = [[(round(day, 6), gold) for day, gold in history(spec, seed)] for seed in seeds]
    steps = sorted({day for run in runs for day, _ in run}) if steps is None else steps
    return expected(
        {step: [[gold for day, gold in run if day <= step][-1] for run in runs if run[-1][0] >= step] for step in steps}
    )


def assert_same(table, wanted):
    pd.testing.assert_frame_equal(table, wanted, check_exact=True, check_dtype=False)


def test_a_curve_by_moves_is_exact_and_counts_the_runs_still_going(purse):
    found, wanted = wb.trace(purse, "gold", SEEDS, workers=1), by_moves(purse, SEEDS, range(13))
    assert_same(found.table, wanted)
    assert f"300 at move 0; {wanted.runs[8]} at move 8; {wanted.runs[12]} at move 12." in found.notes[0]
    assert f"is 0 at move 0 and {wanted.p50[8]:g} at move 8" in found.finding
    assert len(found.notes) == 1


@pytest.mark.parametrize("hour", [1, 60, 0.1])
def test_a_clock_that_stalls_and_jumps_counts_each_run_once_at_each_of_its_values(purse, hour):
    spec = purse.change({"hour": hour})
    assert_same(wb.trace(spec, "gold", SEEDS, by="day", workers=1).table, by_day(spec, SEEDS))


def test_a_finer_clock_late_in_the_seeds_starts_the_count_again(purse):
    spec = purse.change({"shortest": 1, "longest": 1})
    seeds = sorted(range(1, 60), key=lambda seed: {0: 0, 3: 1, 1: 2}[history(spec, seed)[-1][0]])
    assert_same(wb.trace(spec, "gold", seeds, by="day", workers=1).table, by_day(spec, seeds))


@pytest.mark.slow
def test_long_runs_are_read_every_few_steps(purse):
    spec, seeds = purse.change({"shortest": 1000, "longest": 2600}), range(1, 7)
    longest = max(len(history(spec, seed)) for seed in seeds)
    assert longest > 2001
    found = wb.trace(spec, "gold", seeds, workers=1)
    assert_same(found.table, by_moves(spec, seeds, range(0, longest, 2)))
    assert "The steps are 2 apart" in " ".join(found.notes)
    spec = purse.change({"hour": 333.3331})
    table = wb.trace(spec, "gold", seeds, by="day", workers=1).table
    assert_same(table, by_day(spec, seeds, table["step"]))


def test_nested_fields_and_ones_that_come_and_go(purse):
    found = wb.trace(purse, ["player.debt.0", "player.debt.length", "bag.ring"], SEEDS, workers=1)
    debt, length, ring = (rows for _, rows in found.table.groupby("field", sort=False))
    assert debt["mean"].tolist() == (-by_moves(purse, SEEDS, range(13))["mean"]).tolist()
    assert set(length["p1"]) == {2}
    assert ring["runs"].tolist()[:3] == [0, *(sum(history(purse, seed)[n][1] > 5 for seed in SEEDS) for n in (1, 2))]
    assert "bag.ring has no finite value in up to 300 of 300 runs" in " ".join(found.notes)


@pytest.mark.slow
@pytest.mark.parametrize("changes", [{"whole": False}, {"prize": 1e9}])
def test_an_approximation_is_as_close_as_it_says_and_the_mean_stays_exact(purse, changes):
    spec, seeds = purse.change(changes | {"longest": 4}), range(1, 6001)
    found, wanted = wb.trace(spec, "gold", seeds, workers=1), by_moves(spec, seeds, range(5))
    bound = float(re.search(r"within ([\d.]+)% of the exact", " ".join(found.notes))[1])
    errors = (found.table[list(SHARES)] / wanted[list(SHARES)] - 1).abs()
    assert 0 < errors.max(axis=None) <= bound / 100 <= 0.02
    assert found.table["mean"].tolist() == pytest.approx(wanted["mean"].tolist(), rel=3e-16, abs=0)


@pytest.mark.slow
@pytest.mark.parametrize("by", [None, "day"])
def test_no_cut_of_the_seeds_shows_in_the_totals(purse, monkeypatch, by):
    (one,), seeds = subject.checked_subjects(purse.change({"whole": False}), "gold", 1500, None, by)
    whole = gather(one, seeds, 1, lambda _: None, [])
    monkeypatch.setattr(blocks, "_FIRST_BLOCK", 3)
    monkeypatch.setattr(blocks, "_BLOCK_VALUES", 400)
    monkeypatch.setattr(histograms, "_FEW_BINS", 50)
    cut = gather(one, seeds, 3, lambda _: None, [])
    assert cut.histograms[0].bins().tolist() == whole.histograms[0].bins().tolist()
    assert np.array_equal(cut.sums.sum(axis=0), whole.sums.sum(axis=0))


def test_two_specs_share_a_table_and_a_plot(purse):
    rich = purse.change({"prize": 30})
    found = wb.trace([purse, rich], "gold", SEEDS, workers=1)
    assert found.table["spec"].unique().tolist() == ["prize = 10", "prize = 30"]
    assert_same(found.table.iloc[13:, 1:].reset_index(drop=True), by_moves(rich, SEEDS, range(13)))
    medians = [by_moves(spec, SEEDS, [8]).p50[0] for spec in (purse, rich)]
    assert re.match(
        r"The median of gold at move 8, prize = 10: {:g} .*; prize = 30: {:g} ".format(*medians), found.finding
    )
    drawn = [line.get_ydata().tolist() for line in found.plot().axes[0].lines]
    assert all(rows["p50"].tolist() in drawn for _, rows in found.table.groupby("spec"))
    assert wb.trace({"old": purse, "new": rich}, "gold", 5).table["spec"].unique().tolist() == ["old", "new"]


def test_two_bots_share_a_table_and_one_that_gives_up_is_named(purse):
    found = wb.trace(purse, "gold", 20, ("patient", "quitter"))
    assert found.table.groupby("spec")["step"].max()["quitter"] == 2
    assert "quitter: The bot stopped before the game had ended in 20 of 20 runs. Try another bot." in found.notes


def test_replay_opens_the_run_at_a_percentile(purse):
    found = wb.trace(purse, "gold", SEEDS, by="day", workers=1)
    play = found.replay(4, 0.99)
    assert play.snapshot()["gold"] == by_day(purse, SEEDS).p99[4]
    days = [day for day, _ in history(purse, play.seed)]
    assert play.position == sum(day <= 4 for day in days) - 1
    assert play.length == len(days) - 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"fields": "glod"}, "fields: unknown numeric field 'glod'. Did you mean 'gold'?"),
        ({"fields": "player"}, "player is not one number. It holds player.debt.length, player.debt.0"),
        ({"fields": []}, "name at least one"),
        ({"fields": [3]}, "must name a number of the state, not 3"),
        ({"by": "week"}, "by: unknown numeric field 'week'"),
        ({"bot": "nobody"}, "unknown bot"),
        ({"bot": ()}, "bot: give one"),
        ({"seeds": 0}, "seeds"),
        ({"spec": []}, "give 1 to 5 specs"),
        ({"spec": "purse"}, "expected a spec"),
        ({"workers": 0}, "workers"),
    ],
)
def test_bad_input_is_refused_before_any_move(purse, arguments, message):
    with pytest.raises(wb.SpecError, match=re.escape(message)):
        wb.trace(**{"spec": purse, "fields": "gold"} | arguments)
    assert Purse.moves == 0


def test_a_clock_that_falls_and_a_field_that_never_comes_are_errors(purse):
    with pytest.raises(wb.SpecError, match=r"by: gold falls from \S+ to \S+ at move \d+ of seed \d"):
        wb.trace(purse, "day", 9, by="gold")
    with pytest.raises(wb.SpecError, match=r"bag\.sword is not a number at any step of 9 runs"):
        wb.trace(purse, "bag.sword", 9)


@pytest.mark.slow
def test_memory_does_not_grow_with_the_seeds():
    spec = wb.load("cards")

    def peak(seeds):
        tracemalloc.start()
        wb.trace(spec, "playerHp", seeds, workers=1)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    peak(100_000)
    # All the rows of a million fights would take 100 MB, and a block of them takes 17.
    assert peak(1_000_000) < 40e6
