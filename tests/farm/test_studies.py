import re
from pathlib import Path

import pytest

import workbench as wb
from tests.farm import oracle
from workbench.games import farm
from workbench.games.farm.engine import layouts
from workbench.games.farm.solvers import simple_fields
from workbench.games.farm.spec import crop_removed

SEEDS = range(1, 4)


def test_four_kinds_of_player(spec):
    table = farm.players(spec, fields=300).table
    assert (table["random"] / table["one crop"]).tolist() == pytest.approx([1.49, 1.19, 1.32, 1.27], abs=0.04)
    assert table.loc["spring", "one crop"] == 24
    assert (table[["one crop", "random", "shallow", "optimal"]].diff(axis=1).iloc[:, 1:] > 0).all(axis=None)


def test_no_change_to_one_plot_betters_a_shallow_field(spec):
    rules = oracle.Season(spec, "spring")
    for score, cells in zip(*simple_fields.random_fields(spec, 0, 12, 5, 1, improved=True), strict=True):
        field = oracle.as_field(layouts.layout_of(spec, cells))
        assert len(field) == 12
        assert max(rules.score(field | {place: crop}) for place in field for crop in rules.crops) == pytest.approx(
            score
        )


def test_overlap_sees_through_mirrors(spec):
    rows = spec.get("boards.spring.rows").split()
    field, mirror = (layouts.read_layout(spec, each) for each in (rows, [row[::-1] for row in rows]))
    assert layouts.overlap(field, mirror) == 1 > layouts.overlap(field, mirror, mirrored=False)
    table = farm.seasons(spec).table
    assert table.loc["spring", "summer"] > 0.7 and table.loc["autumn", "winter"] < 0.3


def test_never_replanting_loses_the_winter(spec):
    study = farm.replanting(spec)
    assert study.table.loc["replanted", "winter"] / study.table.loc["spring's best", "winter"] == pytest.approx(
        18.2, abs=0.05
    )
    year = sum(farm.score(spec, study.layouts["year"], season) for season in oracle.SEASONS)
    assert year == pytest.approx(study.table["year"].drop("replanted").max())


def test_the_value_of_layout(spec):
    assert "1.807x at 3 plots and 3.873x at 24 plots. It is flat from 4 to 5." in farm.layout_value(spec).finding


def test_unequal_yields_swamp_pairs(spec):
    table = farm.base_yields(spec, [1, 1000]).table
    # Rice is on top. Four worthless partners inside the field each cost it one plot and give 4 * 0.3 * strength.
    by_hand = sum((24 + 4 * (1.2 * strength - 1)) / 24 for strength in (1.1, 1, 1.05)) / 3
    assert table.loc[1000, "pairs alone"] == pytest.approx(by_hand, abs=1e-3)
    assert table.loc[1, "all rules"] == pytest.approx((92.953 / 24 + 104.381 / 31.2 + 95.012 / 28.8) / 3, abs=1e-3)


def test_lint_warns_and_never_refuses(spec):
    def found(table):
        return set(farm.lint(table).table["kind"].items())

    shipped = {("wheat", "unused"), ("rice", "unused")}
    assert found(spec) == shipped
    stone = farm.with_crop(spec, "stone", {"corn": 0.1}, spring=0, summer=0, autumn=0, cap=2)
    kinds = {("stone", kind) for kind in ("partners", "dormant", "multiplier", "unused")}
    assert found(stone) == shipped | kinds | {("corn", "partners")}
    assert ("winter_wheat", "dominant") in found(farm.with_pair(spec, "winter_wheat", "winter_wheat", 2))


def test_the_economy_studies_agree_with_simulate(spec):
    runs = {bot: wb.simulate(spec, SEEDS, bot).median() for bot in ("greedy", "clicker", "idler", "careless")}
    greedy = runs["greedy"]
    assert farm.income(spec, SEEDS).table["share"].tolist() == pytest.approx(greedy.filter(like="share_").tolist())
    plots = farm.plots_over_time(spec, SEEDS).table["plots"]
    assert plots[["start", "1 h", "24 h"]].tolist() == [3, greedy["plots_1h"], greedy["plots"]]
    assert farm.swing(spec, SEEDS).table["replanted"].tolist() == pytest.approx(greedy[oracle.SEASONS].tolist())
    for study, (top, bottom) in {farm.clicking: ("clicker", "idler"), farm.layout_pay: ("greedy", "careless")}.items():
        end, name = study(spec, len(SEEDS)).table.loc["24 h"], f"{top} / {bottom}"
        assert end[name] == pytest.approx(runs[top]["income"] / runs[bottom]["income"])
        assert end[f"{name}, in coins earned"] == pytest.approx(runs[top]["earned"] / runs[bottom]["earned"])


@pytest.mark.slow
def test_the_claims_about_income_are_measured_in_income(spec):
    median = {bot: wb.simulate(spec, 15, bot)["income"].median() for bot in ("clicker", "idler", "greedy", "careless")}
    claims = farm.against_design(spec, "Economy").table["value"]
    assert claims["clicks-settle"] == pytest.approx(median["clicker"] / median["idler"])
    assert claims["layout-pays"] == pytest.approx(median["greedy"] / median["careless"])
    assert round(claims["clicks-settle"], 2) == 1.27 and "1.27x after 24 h" in farm.clicking(spec).finding


def test_the_animals_winter_is_their_factor_once_no_crop_helps_them(spec):
    factors = [season.animal_factor for season in spec.seasons]
    claims = farm.against_design(farm.without_crop(spec, "sunflower"), "Economy").table["value"]
    assert claims["animals-hold-up"] == pytest.approx(4 * factors[-1] / sum(factors))


def test_a_released_specs_targets_in_coins_earned_still_pass():
    released = wb.load(Path(__file__).parents[1] / "fixtures/v1/farm/spec.json")
    card = farm.against_design(released, "Economy")
    clicker, idler = (wb.simulate(released, 15, bot)["earned"].median() for bot in ("clicker", "idler"))
    assert card.passed and card.table.loc["clicks-settle", "value"] == pytest.approx(clicker / idler)


def test_findings_follow_the_length_of_the_run(spec):
    short = spec.change({"economy.hours": 3})
    for study in (farm.income, farm.clicking, farm.layout_pay):
        text = repr(study(short, 2))
        assert "after 3 h" in text and "24 h" not in text and "seeds 1-2" in text


def test_a_farm_with_no_income_has_no_shares(spec):
    broke = spec.change({"economy.crop_price": 0, "economy.click_coins": 0, "economy.hours": 1})
    for study in (farm.income(broke, 2), farm.swing(broke, 2)):
        assert "no value" in study.finding and "2 of the 2 runs of the greedy player end with no income" in repr(study)
    assert "no value after 1 h" in farm.clicking(broke, 2).finding


@pytest.mark.slow
def test_claims_are_measured_without_a_crop_that_they_name(spec):
    mended = crop_removed(spec, "corn").spec
    assert wb.check(mended).table.loc["winter-kills", "status"] == "missed"
    card = farm.against_design(mended.change({"boards": spec.boards}), "Field")
    assert not card.passed and "best-autumn" in card.table.index
    assert card.notes[0].startswith("Not measured: board-spring, winter-neglect") and "米" in card.notes[0]


@pytest.mark.slow
def test_the_curves_are_those_of_the_boards_spec(spec):
    play = wb.play(spec)
    curves = farm.curves(play, 3)
    assert farm.income(spec, 3).finding in repr(curves) and "before" not in repr(curves)
    play.use(spec.change({"economy.crop_price": 0.5}))
    data, _ = curves._repr_mimebundle_()
    assert farm.income(play.spec, 3).finding in data["text/plain"] and "before" in data["text/plain"]
    assert play.spec.hash in data["text/plain"] and data["image/png"]
    with pytest.raises(wb.SpecError, match="play: must be a game of the farm"):
        farm.curves(spec)


@pytest.mark.slow
@pytest.mark.parametrize("study", ["players", "seasons", "replanting", "layout_value", "base_yields", "lint"])
def test_a_table_in_which_little_grows_still_gets_its_picture(spec, study):
    lone = spec.change({"crops": [{"id": "$lone", "glyph": "L", "spring": 0}], "pairs": []})
    result = getattr(farm, study)(lone)
    assert lone.hash in repr(result) and result.plot().png().startswith(b"\x89PNG")
    assert not re.search(r"nan|NaN|rises throughout", repr(result).replace("dominant", ""))
