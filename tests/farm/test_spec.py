import re

import pytest

import workbench as wb
from workbench.games import farm


def test_the_shipped_spec_misses_only_what_the_manual_owns_up_to(spec):
    card = wb.check(spec)
    assert card.passed
    missed = set(card.table.index[card.table["status"] != "met"])
    field = {"board-spring", "board-autumn", "layout-always-rises", "unequal-yields"}
    assert missed == field | {"animals-hold-up", "clicks-settle"}


def test_claims_show_beside_their_measurements(spec):
    card = farm.against_design(spec, "Economy")
    assert re.search(r"plots-after-1h +Economy: about 16 +16 ", repr(card)) and "board-spring" not in card.table.index
    with pytest.raises(wb.SpecError, match="unknown topic 'feild'. Did you mean 'Field'"):
        farm.against_design(spec, "feild")


def test_winters_two_best_scores_are_told_apart(spec):
    winter = spec.change({"targets": [target for target in spec.targets if target.id.startswith("best-")]})
    note = "best-winter is before winter's crop factor of 0.7. With it, as on the board, that field scores 41.21."
    assert farm.against_design(winter).notes == [note]  # 58.867 * 0.7
    assert "autumn 1, winter 0.7" in repr(farm.seasons(spec))


def test_origins(spec):
    given = ["seasons.winter.animal_factor", "crops.strawberry.cap", "land.season_minutes"]
    assert {spec.origin(path) for path in given} == {"given"}
    assert {spec.origin(path) for path in ("pairs.corn-soybean.bonus", "crops.rice.summer")} == {"fitted"}
    assert {spec.origin(path) for path in ("crops.sunflower.cap", "facilities.well.price")} == {"chosen"}
    added = farm.with_crop(spec, "squash", {"corn": 0.6})
    assert added.origin("crops.squash.spring") == added.origin("pairs.squash-corn.bonus") == "chosen"


def test_a_pair_repeated_with_the_same_bonus_counts_once(spec):
    assert spec.change({"pairs": [*spec.pairs, {"a": "soybean", "b": "corn", "bonus": 0.55}]}).hash == spec.hash


def test_seasons_may_come_in_any_order(spec):
    assert spec.change({"seasons": spec.seasons[::-1]}).hash == spec.hash


@pytest.mark.parametrize(
    ("table", "row", "message"),
    [
        (
            "pairs",
            {"a": "corn", "b": "soybean", "bonus": 0.2},
            "corn-soybean is listed twice, with bonuses 0.55 and 0.2",
        ),
        ("pairs", {"a": "soybean", "b": "corn", "bonus": 0.2}, "corn-soybean is listed twice"),
        (
            "pairs",
            {"a": "corn", "b": "ryce", "bonus": 0.2},
            "pairs.corn-ryce.b: unknown crop 'ryce'. Did you mean 'rice'",
        ),
        ("crops", {"id": "millet", "glyph": "米"}, "corn and millet share the glyph '米'"),
        ("crops", {"id": "millet", "glyph": "."}, "crops.millet.glyph: '.' cannot stand for a crop"),
        ("animals", {"id": "well", "price": 1, "income": 1}, "'well' is used twice"),
    ],
)
def test_a_bad_row_is_named(spec, table, row, message):
    with pytest.raises(wb.SpecError, match=message):
        spec.change({table: [*spec.get(table), row]})


def test_what_would_not_fit_is_refused(spec):
    crops = [{"id": f"c{n}", "glyph": chr(0x4E00 + n)} for n in range(41)]
    animals = [{"id": f"a{n}", "price": 1, "income": 1} for n in range(30)]
    refused = {"1 to 40 crops": {"crops": crops}, "at most 36": {"animals": animals}}
    for message, changes in (refused | {"needs a row for winter": {"seasons": spec.seasons[:3]}}).items():
        with pytest.raises(wb.SpecError, match=message):
            spec.change(changes)


def test_editing_the_tables_moves_the_optimum(spec):
    assert "萝" in "".join(farm.best(farm.with_pair(spec, "soybean", "corn", 0), "spring").rows)
    squash = farm.with_crop(spec, "squash", {"corn": 0.9})
    assert farm.best(squash, "spring", 4).rows in (
        ["......", f"..{a}..", f"..{a[::-1]}..", "......"] for a in ("S米", "米S")
    )
    assert farm.without_crop(squash, "squash").hash == spec.hash
    assert farm.with_pair(spec, "soybean", "corn", 0.1).partners("corn")["soybean"] == 0.1
    with pytest.raises(wb.SpecError, match="unknown crop 'kale'"):
        farm.with_pair(spec, "kale", "corn", 0)
