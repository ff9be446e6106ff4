import random

import numpy as np
import pytest

import workbench as wb


def test_rows_follow_the_seeds_whatever_the_workers(ember):
    seeds = np.random.default_rng(0).permutation(np.arange(1, 3001))
    ordered = wb.simulate(ember, range(1, 3001), "random", workers=1)
    shuffled = wb.simulate(ember, seeds, "random", workers=4)
    assert shuffled["seed"].tolist() == seeds.tolist()
    assert shuffled.sort_values("seed", ignore_index=True).equals(ordered)


def test_a_table_records_where_it_came_from(ashdeck):
    attrs = wb.simulate(ashdeck, range(301, 333)).attrs
    assert (attrs["spec_hash"], attrs["bot"], attrs["seeds"]) == (ashdeck.hash, "script", "301-332")


def test_a_game_in_plain_python_runs_with_labels(dice):
    runs = wb.simulate(dice, (seed for seed in range(1, 51)))
    assert runs["winner"].tolist() == ["me" if random.Random(seed).random() > 0.5 else "house" for seed in range(1, 51)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"seeds": range(100)}, "from 1 to 2147483646, not 0"),
        ({"seeds": range(1, 10**30)}, "from 1 to 2147483646"),
        ({"seeds": [1, 2147483647]}, "not 2147483647"),
        ({"seeds": np.array([5, -1])}, "not -1"),
        ({"seeds": [1, 2.5]}, "not 2.5"),
        ({"seeds": [True]}, "not True"),
        ({"seeds": [4, 7, 4]}, "4 is repeated"),
        ({"seeds": np.array([4, 7, 4])}, "4 is repeated"),
        ({"seeds": range(5, 5)}, "is empty"),
        ({"seeds": 1000.0}, "must be a count such as 10_000"),
        ({"seeds": 0}, "seeds: must be a whole number from 1 to 2,147,483,646, not 0"),
        ({"seeds": True}, "not True"),
        ({"bot": "gredy"}, "Did you mean 'greedy'"),
        ({"workers": 0}, "workers: must be"),
    ],
)
def test_bad_arguments(ashdeck, arguments, message):
    with pytest.raises(wb.SpecError, match=message):
        wb.simulate(ashdeck, **arguments)


def test_scattered_seeds_are_distinct_and_repeatable():
    seeds = wb.scattered_seeds(200_000)
    assert len(set(seeds.tolist())) == 200_000 and seeds[:50].tolist() == wb.scattered_seeds(50).tolist()
    assert not set(seeds[:50].tolist()) & set(wb.scattered_seeds(50, key=1).tolist())


def test_a_name_is_not_a_spec():
    with pytest.raises(wb.SpecError, match="wb.load"):
        wb.simulate("cards")
