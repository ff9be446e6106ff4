import math
import re

import numpy as np
import pytest

import workbench as wb
from tests.curves.purse import Purse, history

SEEDS = range(1, 301)


def waits(spec, level, by):
    runs = [enumerate(history(spec, seed)) for seed in SEEDS]
    return np.array([next((day if by else n for n, (day, gold) in run if gold >= level), math.inf) for run in runs])


@pytest.mark.parametrize("by", [None, "day"])
def test_waits_count_the_runs_that_never_get_there(purse, by):
    found, wanted = wb.time_to(purse, "gold", 12, SEEDS, by=by, workers=1), waits(purse, 12, by)
    assert 0.5 < found.reached == np.isfinite(wanted).mean() < 0.9
    for q in (0, 0.07, 0.25, 0.5, found.reached, found.reached + 0.001, 0.99, 1):
        assert found.quantile(q) == np.sort(wanted)[max(math.ceil(round(300 * q, 6)), 1) - 1]
    assert found.table["reached"].tolist() == [(wanted <= step).mean() for step in found.table["step"]]
    assert f"{np.isinf(wanted).sum()} of 300 runs" in found.notes[0]
    assert "90%" not in found.finding


def test_a_level_that_all_start_at_and_one_that_none_reach(purse):
    at_once, never = (wb.time_to(purse, "gold", level, 20) for level in (0, 1000))
    assert (at_once.reached, at_once.quantile(1), never.reached, never.quantile(0)) == (1, 0, 0, math.inf)
    assert never.finding == "gold reaches 1000 in none of 20 runs."
    assert at_once.plot().png() != never.plot().png()


def test_the_interval_lies_between_the_textbook_ranks_or_says_that_it_cannot_tell(purse):
    spec = purse.change({"shortest": 60, "longest": 60, "hour": 1.001})
    found = wb.time_to(spec, "gold", 40, range(1, 101), by="day", workers=1)
    # Of 100 runs, the 40th and the 61st bound the median, and none bounds p99.
    low, high = (f"{found.quantile(rank / 100):.4g}" for rank in (40, 61))
    assert re.search(rf"50% +\S+ +{low} to {high}\n", repr(found))
    assert re.search(r"99% +\S+ +cannot tell", repr(found))


def test_replay_shows_the_moment_or_a_run_that_never_gets_there(purse):
    found = wb.time_to(purse, "gold", 12, SEEDS, workers=1)
    typical, unlucky = found.replay(0.5), found.replay(0.99)
    assert typical.position == found.quantile(0.5) == waits(purse, 12, None)[typical.seed - 1]
    assert (waits(purse, 12, None)[unlucky.seed - 1], unlucky.upcoming) == (math.inf, [])


def test_bad_input_is_refused(purse):
    for field, level, message in [
        ("glod", 1, "Did you mean 'gold'"),
        ("gold", math.nan, "at_least"),
        (["gold"], 1, "field"),
    ]:
        with pytest.raises(wb.SpecError, match=message):
            wb.time_to(purse, field, level)
    assert Purse.moves == 0
    with pytest.raises(wb.SpecError, match="q: must be from 0 to 1"):
        wb.time_to(purse, "gold", 1, 5).quantile(99)
