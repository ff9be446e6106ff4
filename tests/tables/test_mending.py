"""An edit leaves a spec that `workbench check` can measure, or is refused."""

import json
import warnings

import pandas as pd
import pytest

import workbench as wb
from tests.widgets.test_widgets import Shown, upload
from workbench.cli import main
from workbench.game.interface import game_of
from workbench.game.mending import target_fault
from workbench.games import farm, racer
from workbench.tools.check.readings import plan_target

QUARRY = b"""x_m,y_m,w_tr_right_m,w_tr_left_m
0,0,6,6
150,0,6,6
230,80,5,5
150,170,5,5
0,130,4,4
-150,170,5,5
-220,70,6,6
-130,0,6,6
"""


def told(edit):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        return edit(), "\n".join(str(warning.message) for warning in caught)


def ids(spec):
    """The targets' ids, once the scorecard has accepted them all."""
    for target in spec.targets:
        plan_target(spec, target)
    return {target.id for target in spec.targets}


def less(spec, table, name):
    return spec.table(table).query("id != @name")


@pytest.mark.parametrize(
    ("name", "table", "row", "field"),
    [("cards-rich", "cards", "inferno", "under"), ("racer", "vehicles", "van", "metric")],
)
def test_a_target_that_names_a_removed_row_is_dropped_with_a_word(name, table, row, field):
    spec = wb.load(name)
    (doomed,) = [target.id for target in spec.targets if row in str(getattr(target, field))]
    edited, words = told(lambda: spec.with_table(table, less(spec, table, row)))
    assert ids(edited) == ids(spec) - {doomed} and f"targets: dropped {doomed}" in words


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("metric", "wno", "Did you mean 'won'"),
        ("bot", "gredy", "Did you mean 'greedy'"),
        ("under", '{"cards.gone.cost": 1}', "unknown id 'gone'"),
    ],
)
def test_a_target_that_is_written_wrongly_is_refused_at_its_cell(ember, column, value, message):
    targets = ember.table("targets")
    targets.loc[1, column] = value
    with pytest.raises(wb.SpecError, match=rf"row 3, column \w \({column}\): .*{message}"):
        ember.with_table("targets", targets)


def test_removing_a_crop_bares_its_plots_and_drops_targets_under_it():
    spec = wb.load("farm")
    sweet = {"id": "sweet", "metric": "plots", "low": 1, "under": {"crops.strawberry.cap": 0}}
    edited, words = told(lambda: farm.without_crop(spec.change({"targets": [*spec.targets, sweet]}), "strawberry"))
    assert edited.get("boards.spring.rows") == "豆米豆米.. 米豆米豆米叶 叶米豆米豆米 .豆米豆米叶"
    assert "boards.winter: the plots of strawberry are now bare" in words and "dropped sweet" in words
    assert ids(edited) == ids(spec)


def test_boards_follow_crops_that_swap_glyphs():
    spec = wb.load("farm")
    crops = spec.table("crops").replace({"glyph": {"豆": "米", "米": "豆"}})
    edited, _ = told(lambda: spec.with_table("crops", crops))
    assert edited.get("boards.spring.rows").startswith("米豆米豆莓莓 豆米")


@pytest.mark.parametrize(("rows", "message"), [("豆米", "4 rows of 6 plots"), ("?????? " * 4, "unknown glyph '\\?'")])
def test_a_bad_board_is_refused_at_its_cell(rows, message):
    spec = wb.load("farm")
    boards = spec.table("boards")
    boards.loc[2, "rows"] = rows
    with pytest.raises(wb.SpecError, match=rf"row 4, column B \(rows\): .*{message}"):
        spec.with_table("boards", boards)


@pytest.mark.parametrize("season", ["spring", "winter"])
def test_the_figures_said_to_lack_a_board_are_those_that_read_it(season):
    spec = wb.load("farm")
    spec = spec.change({"boards": [board for board in spec.boards if board.id != season], "economy.hours": 1})
    for name, figure in game_of(spec).figures(spec).items():
        if target_fault(spec, wb.Target(id="t", metric=name, low=0)):
            with pytest.raises(wb.SpecError, match=f"no row for {season}"):
                figure()
        else:
            figure()


@pytest.mark.slow
def test_the_crop_editor_says_what_it_mended():
    play = wb.play(wb.load("farm"))
    shown = Shown(play)
    next(widget for widget in shown.all() if getattr(widget, "tooltip", "") == "An existing crop").value = "strawberry"
    shown["Remove it"].click()
    assert "the plots of strawberry are now bare" in shown.text and "莓" not in play.spec.get("boards.spring.rows")


def test_a_spec_saved_with_a_broken_target_opens_and_the_editor_saves_it_without(ember, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    broken = wb.load(ember.change({"targets.luck-loses.metric": "wno"}).save("old.json"))
    assert broken.with_table("cards", broken.table("cards")).targets == broken.targets
    shown = Shown(wb.play(broken))
    shown["Save"].click()
    assert ids(wb.load(f"{ember.id}-edited.json")) == ids(ember) - {"luck-loses"} and "dropped luck-loses" in shown.text


def test_the_edit_command_refuses_and_mends(ember, tmp_path, capsys):
    out = str(tmp_path / "out.json")
    assert main(["edit", "cards-rich", "--set", "targets.luck-loses.metric=wno", "--out", out]) == 2
    assert "targets.luck-loses.metric: unknown metric" in capsys.readouterr().err and not list(tmp_path.iterdir())
    cards = json.dumps([card for card in ember.to_data()["cards"] if card["id"] != "inferno"])
    assert main(["edit", "cards-rich", "--set", f"cards={cards}", "--out", out]) == 0
    assert "warning: targets: dropped" in capsys.readouterr().err and len(ids(wb.load(out))) == len(ember.targets) - 1


@pytest.mark.slow
def test_an_uploaded_workbook_is_read_whole_whatever_the_menu_says(tmp_path):
    spec = wb.load("farm")
    path = spec.change({"seasons.winter.crop_factor": 0.5}).save_tables(tmp_path / "all.xlsx")
    with pd.ExcelWriter(path, mode="a") as book:
        spec.table("crops").to_excel(book, sheet_name="ideas")
    shown = Shown(play := wb.play(spec))
    upload(shown, "all.xlsx", path.read_bytes())
    assert play.spec.get("seasons.winter.crop_factor") == 0.5
    assert "sheet &#x27;ideas&#x27; is named for no table, and was not read" in shown.text


def test_another_tracks_line_sheds_the_old_zones_as_with_track_does(tmp_path):
    spec = wb.load("racer")
    (path := tmp_path / "quarry.csv").write_bytes(QUARRY)
    edited, words = told(lambda: spec.with_table("points", path))
    assert edited.hash == racer.with_track(spec, path).hash and edited.track.name == "quarry"
    assert all(row.id in words for row in (*spec.track.zones, *spec.track.landmarks)) and not edited.track.zones


def test_an_edit_of_the_same_track_keeps_its_zones():
    spec = wb.load("racer")
    wider, words = told(lambda: spec.with_table("points", spec.table("points").eval("w_tr_left_m = w_tr_left_m + 1")))
    assert wider.track.zones == spec.track.zones and not words


@pytest.mark.slow
@pytest.mark.parametrize("chosen", ["vehicles", "track.zones", "all tables"])
def test_a_track_is_uploaded_whatever_the_menu_says(tmp_path, chosen):
    spec = wb.load("racer")
    (line := tmp_path / "quarry.csv").write_bytes(QUARRY)
    shown = Shown(play := wb.play(spec))
    for path, expected in ((line, racer.with_track(spec, line)), (racer.save_track(spec, tmp_path / "t.json"), spec)):
        next(widget for widget in shown.all() if "all tables" in getattr(widget, "options", ())).value = chosen
        upload(shown, path.name, path.read_bytes())
        assert play.spec.hash == expected.hash


def test_a_track_file_is_checked_under_its_own_name(tmp_path):
    spec = wb.load("racer")
    with pytest.raises(wb.SpecError, match="t.json: holds track, not vehicles"):
        spec.with_table("vehicles", racer.save_track(spec, tmp_path / "t.json"))
    (tmp_path / "t.json").write_text('{"pionts": []}')
    with pytest.raises(wb.SpecError, match="t.json: .*Did you mean 'points'"):
        spec.with_tables(tmp_path / "t.json")
