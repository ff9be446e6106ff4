import random

import pytest

import workbench as wb
from tests.farm import oracle
from tests.farm.tables import random_table
from workbench.games import farm

BARE = ["......"] * 3


def test_a_corner_by_hand(spec):
    # Corn 1 + 1.1 * (0.55 + 0.25), soybean 1 + 1.1 * 0.55, strawberry 0.4 * (1 + 1.1 * 0.25). A corner is no pair.
    assert farm.score(spec, ["米豆....", "莓.....", *BARE[:2]], "spring") == pytest.approx((1.88 + 1.605 + 0.51) * 1.12)


def test_rows_do_not_wrap(spec):
    assert farm.score(spec, [".....米", "豆.....", *BARE[:2]], "spring") == 2


def test_a_crop_beyond_its_cap_still_yields(spec):
    assert farm.score(spec, ["莓莓莓莓莓.", *BARE], "spring") == pytest.approx(5 * 0.4 * 1.36)


def test_a_dormant_crop_yields_pairs_and_multiplies_nothing(spec):
    assert farm.score(spec, ["叶米....", *BARE], "winter") == pytest.approx(0.7 * 0.4 * 1.1)
    assert farm.score(spec.change({"crops.clover.winter": 0}), ["叶冬....", *BARE], "winter") == pytest.approx(0.7)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(20))
def test_random_fields_of_random_tables_score_as_the_oracle_says(spec, seed):
    table, generator = random_table(spec, seed, 2 + 2 * seed), random.Random(seed)
    field = {place: generator.choice([None, *(crop.id for crop in table.crops)]) for place in oracle.PLACES}
    for season in oracle.SEASONS:
        expected = oracle.Season(table, season).score(field)
        assert farm.score(table, oracle.as_layout(field), season) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    "layout",
    [
        "米豆.... ...... ...... ......",
        "\n  米 豆 · · · ·\r\n  ......\r\n  ......\r\n  ......\r\n",
        ("米豆····", *BARE),
        [["corn", "豆", None, None, ".", None], *BARE],
    ],
)
def test_every_way_of_writing_a_layout(spec, layout):
    assert farm.score(spec, layout, "spring") == pytest.approx(3.21)


@pytest.mark.parametrize(
    ("layout", "message"),
    [
        (["米瓜....", *BARE], r"plot \[0, 1\]: unknown glyph '瓜'"),
        ([["cron", *[None] * 5], *BARE], r"plot \[0, 0\]: unknown crop 'cron'. Did you mean 'corn'"),
        ([[7, *[None] * 5], *BARE], "unknown crop 7"),
        (BARE, "must be 4 rows of 6 plots, and has 3 rows"),
        ([*BARE, "米豆米"], "row 3 has 3: '米豆米'"),
        ([*BARE, None], "row 3 is: None"),
        (None, "must be 4 rows of 6 plots, not None"),
    ],
)
def test_a_bad_layout_is_named(spec, layout, message):
    with pytest.raises(wb.SpecError, match=message):
        farm.score(spec, layout, "spring")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda s: farm.score(s, ["米.....", *BARE], "spring", plots=20), r"corn is on \[0, 0\], a closed plot"),
        (lambda s: farm.best(s, "spring", 3, locks={(0, 0): "rice"}), r"locks: rice is on \[0, 0\], a closed plot"),
        (lambda s: farm.best(s, "spring", locks={(4, 0): "rice"}), "locks: row: must be a whole number from 0 to 3"),
        (lambda s: farm.best(s, "spring", locks={(0, 0): "kale"}), "locks: unknown crop 'kale'"),
        (lambda s: farm.best(s, "fall"), "unknown season 'fall'"),
        (lambda s: farm.best(s, "spring", 25), "plots: must be a whole number from 1 to 24"),
        (lambda s: farm.best(s, "spring", animals=float("nan")), "animals: must be a number"),
        (lambda s: farm.best(wb.load("cards"), "spring"), "expected a spec of the farm"),
        (lambda s: farm.anneal(s, "spring", rounds=0), "rounds: must be"),
        (lambda s: farm.anneal(s, "spring", swaps=2), "swaps: must be"),
        (lambda s: farm.base_yields(s, [0]), "steps: must be"),
    ],
)
def test_a_bad_argument_is_named(spec, call, message):
    with pytest.raises(wb.SpecError, match=message):
        call(spec)
