"""What the shared board, the editor and the studio keep, restore and say, with no browser."""

import os
from itertools import count

import pytest

import workbench as wb
from tests.tools.dice import DiceSpec
from tests.widgets.test_widgets import Shown
from workbench.game.edits import edits_between, with_edits
from workbench.spec.changes import own_values
from workbench.tools.compare.flip_picker import flip_picker
from workbench.widgets.editor import unsaved_edits
from workbench.widgets.editor.uploader import Uploader

OFFER = "earlier board had unsaved edits"
_executions = count()


def played(spec):
    play = wb.play(spec)
    for move in ("p1", "p1", "e"):  # heavy for 2 energy, then strike for 1
        play.act(move)
    return play


def box_of(shown, name):
    return next(row for row in shown.all() if shown[name] in getattr(row, "children", ())).children[1]


def offered(shown):
    notice = next(
        box for box in shown.all() if any(OFFER in str(getattr(c, "value", "")) for c in getattr(box, "children", ()))
    )
    return notice.layout.display != "none"


def test_the_board_says_what_a_slider_took_back_and_reset_restores_it_after_a_move(ashdeck):
    shown = Shown(play := played(ashdeck))
    shown["energyMax"].value = 2
    assert "took back 2 moves. Move 2 no longer fits: strike costs 1 energy" in shown.text
    play.act("e")
    shown["Reset"].click()
    assert (play.spec, play.moves) == (ashdeck, ["p1", "p1", "e"])


@pytest.mark.parametrize("button", ["Undo", "Bring back"])
def test_a_deal_can_be_undone(ashdeck, button):
    shown = Shown(play := played(ashdeck))
    shown["New game"].click()
    assert f"You left a game (seed {ashdeck.seed}, 3 moves)" in shown.text and not shown[button].disabled
    shown[button].click()
    assert (play.seed, play.moves) == (ashdeck.seed, ["p1", "p1", "e"]) and "You left" not in shown.text


@pytest.mark.slow
def test_a_stretched_slider_holds_still_while_dragged_and_reset_shrinks_it(ashdeck):
    shown = Shown(play := wb.play(ashdeck))
    slider = shown["enemyHp"]
    usual = slider.max
    box_of(shown, "enemyHp").value = 5000
    stretched, slider.value = slider.max, 50
    assert slider.max == stretched >= 5000 and play.spec.params.enemyHp == 50
    shown["Reset"].click()
    assert (slider.max, slider.value) == (usual, 50)


def test_save_knows_the_home_folder_and_names_the_true_place(ashdeck, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    first, second = Shown(wb.play(ashdeck)), Shown(wb.play(ashdeck))
    for shown in (first, second):
        next(
            widget for widget in shown.all() if getattr(widget, "value", "") == "ashdeck-edited.json"
        ).value = "~/x.json"
        shown["Save"].click()
    assert f"Saved {tmp_path / 'home' / 'x.json'}" in first.text and "exists already" in second.text
    assert [path.name for path in tmp_path.iterdir()] == ["home"]


def test_an_upload_is_joined_from_its_pieces_or_refused():
    uploader = Uploader()

    def send(start, piece, size=4):
        return uploader.received({"name": "a.csv", "size": size, "start": start}, [memoryview(piece)])

    assert [send(0, b"xx"), send(0, b"ab"), send(2, b"cd"), send(0, b"", 0)] == [None, None, b"abcd", b""]
    with pytest.raises(wb.SpecError, match="a part was lost"):
        send(2, b"cd")
    with pytest.raises(wb.SpecError, match="larger than the limit of 50,000,000"):
        send(0, b"", 50_000_001)


@pytest.fixture
def run_cell(tmp_path, monkeypatch):
    """Shows plays as a cell of a notebook in JupyterLab would."""
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)

    def run(*plays, cell="one", notebook="a.ipynb"):
        running = cell, next(_executions)
        with monkeypatch.context() as patch:
            patch.setenv("JPY_SESSION_NAME", notebook)
            patch.setattr(unsaved_edits, "running_cell", lambda: running)
            views = [Shown(play) for play in plays]
        return views[0] if len(views) == 1 else views

    return run


@pytest.mark.slow
def test_unsaved_edits_are_offered_to_their_own_cell_alone(run_cell, ashdeck, ember):
    run_cell(wb.play(ashdeck), wb.play(ashdeck))[0]["enemyHp"].value = 70
    others = [
        run_cell(wb.play(ashdeck), cell="two"),
        run_cell(wb.play(ashdeck), notebook="b"),
        run_cell(wb.play(ember)),
    ]
    shown, neighbour = run_cell(play := wb.play(ashdeck), wb.play(ashdeck))
    assert not any(OFFER in other.text for other in (*others, neighbour))
    assert offered(shown) and "params.enemyHp: 50 → 70" in shown.text and play.spec is ashdeck
    shown["Restore edits"].click()
    assert play.spec.params.enemyHp == 70 and not offered(shown)
    assert offered(run_cell(wb.play(ashdeck)))  # they are still unsaved
    shown["Save"].click()
    assert OFFER not in run_cell(wb.play(ashdeck)).text


@pytest.mark.slow
def test_new_edits_do_not_replace_ones_that_are_still_on_offer(run_cell, ashdeck):
    for name in ("enemyHp", "playerHp"):
        run_cell(wb.play(ashdeck))[name].value = 7
    shown = run_cell(play := wb.play(ashdeck))
    shown["Discard"].click()
    shown["Restore edits"].click()
    assert ashdeck.differences(play.spec) == {"params.enemyHp": (50, 7)}


def test_edits_are_restored_on_a_changed_spec_as_far_as_they_fit(run_cell, ashdeck):
    shown = run_cell(wb.play(ashdeck))
    shown["enemyHp"].value = 70
    shown.open_group("cards.heavy")
    shown["damage"].value = 20
    changed = ashdeck.change({"params.playerHp": 9, "cards": [card for card in ashdeck.cards if card.id != "heavy"]})
    shown = run_cell(play := wb.play(changed))
    assert "The spec has changed since" in shown.text and "cards.heavy.damage no longer fits" in shown.text
    shown["Restore edits"].click()
    assert changed.differences(play.spec) == {"params.enemyHp": (50, 70)} and "Not restored" in shown.text


@pytest.mark.slow
@pytest.mark.parametrize("spoil", ["old", "newer", "garbled"])
def test_a_draft_that_is_old_or_unreadable_is_not_offered(run_cell, ashdeck, tmp_path, spoil):
    run_cell(wb.play(ashdeck))["enemyHp"].value = 70
    (file,) = tmp_path.rglob("*.json")
    if spoil == "old":
        os.utime(file, (0, 0))
    else:
        content = file.read_bytes()
        file.write_bytes(content.replace(b'version": 1', b'version": 2') if spoil == "newer" else content[:20])
    assert OFFER not in run_cell(wb.play(ashdeck)).text and file.exists() == (spoil != "old")


def test_without_a_front_end_no_draft_is_kept(run_cell, ashdeck, tmp_path):
    Shown(wb.play(ashdeck))["enemyHp"].value = 70
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["cards-rich", "farm", "racer", "balloons"])
def test_edits_as_data_lead_to_the_same_spec(name):
    spec = wb.load(name)
    changes = {table: spec.get(table)[::-1] for table in spec.table_names() if table != "track.points"}
    edited = spec.change(changes | {"seed": 9})
    again = with_edits(spec, edits_between(spec, edited))
    assert (again.spec.hash, again.remarks) == (edited.hash, []) and edited.hash != spec.hash


def test_the_studios_plots_follow_its_one_bot_menu(ember):
    studio = wb.studio(ember, range(1, 201), "greedy", metrics=["won"])
    (menu,) = [widget for widget in Shown(studio).all() if "wb-bot" in widget._dom_classes]
    menu.value = "random"
    won = wb.simulate(ember, range(1, 201), "random")["won"].mean()
    plots = studio.plots()
    assert [region.value.share for region in plots.regions] == pytest.approx([1 - won, won])
    assert "bot random" in plots.caption and "(was" not in plots.caption


def test_a_bar_keeps_the_game_played_by_hand_and_its_caption_goes_with_its_seed(ashdeck):
    studio = wb.studio(ashdeck, range(1, 51))
    shown = Shown(studio)
    studio.play.act("p1")
    studio.open_bar(studio.plots().regions[0].value)
    shown["Restart"].click()
    assert "Click again" in shown.text
    shown["New game"].click()
    assert "Click again" not in shown.text and studio.picked is None
    shown["Bring back"].click()
    assert (studio.play.seed, studio.play.moves) == (ashdeck.seed, ["p1"])


def test_each_flip_board_is_named_by_what_sets_it_apart():
    result = wb.compare(DiceSpec(skill=0.2), DiceSpec(skill=0.8), range(1, 51))
    panel = flip_picker(result.flips, result._runs)
    controls, boards = panel.root.children[1:3]
    assert controls.children[1].label == "seed 3: house → me"
    controls.children[0].click()
    headings = [column.children[0].value for column in boards.children]
    assert headings == ["<b>Before</b>: skill = 0.2", "<b>After</b>: skill = 0.8"]


def test_a_row_on_one_side_is_named_once(ashdeck):
    fewer = ashdeck.change({"cards": [card for card in ashdeck.cards if card.id != "jab"]})
    assert (own_values(ashdeck, fewer), own_values(fewer, ashdeck)) == (["cards with jab"], ["cards without jab"])
