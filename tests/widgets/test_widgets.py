"""The live views, driven through their widgets with no browser."""

import base64
import io
import re
import threading

import ipywidgets as widgets
import pytest
from matplotlib.image import imread

import workbench as wb
from tests.cards.decks import fight
from tests.shown import html_of
from tests.tools.dice import DiceSpec
from workbench.draw.png import picture_png
from workbench.draw.shapes import Ellipse, Picture, Rect
from workbench.games import cards
from workbench.widgets.board.canvas import LiveCanvas
from workbench.widgets.bundle import WIDGET_VIEW
from workbench.widgets.editor.uploader import Uploader
from workbench.widgets.latest import Latest
from workbench.widgets.panel import Panel


class Shown:
    def __init__(self, displayed):
        self.root = widgets.widgets.widget._instances[displayed._repr_mimebundle_()[0][WIDGET_VIEW]["model_id"]]

    def all(self, node=None):
        node = node or self.root
        return [node, *(found for child in getattr(node, "children", ()) for found in self.all(child))]

    def __getitem__(self, name):
        """A control by its label, or one of the editor's by the name of its field."""
        in_tooltip = re.compile(rf"(^|[ .]){re.escape(name)}( is \w+\.$|: a row of)")
        labelled = (widget for widget in self.all() if getattr(widget, "description", "") == name)
        return next(labelled, None) or next(widget for widget in self.all() if in_tooltip.search(widget.tooltip or ""))

    def of_class(self, name):
        return next(widget for widget in self.all() if name in widget._dom_classes)

    def open_group(self, group):
        self.of_class("wb-section").value = group.rpartition(".")[0] or group
        self.of_class("wb-group").value = group

    @property
    def text(self):
        return " ".join(widget.value for widget in self.all() if isinstance(widget, widgets.HTML))


def test_sliders_come_from_the_spec_and_edit_the_play(ashdeck):
    play = wb.play(ashdeck)
    play.act("p1")
    shown = Shown(play)
    shown.open_group("cards.heavy")
    assert (shown["damage"].value, shown["damage"].min, shown["damage"].max) == (14, 0, 40)
    shown["damage"].value = 20
    assert play.snapshot()["enemyHp"] == 30 and play.spec.origin("cards.heavy.damage") == "chosen"
    shown["damage"].value = 14
    assert play.spec.origin("cards.heavy.damage") == "fitted"
    shown["exhaust"].value = True
    shown["Reset"].click()
    assert play.spec == ashdeck and not shown["exhaust"].value


def test_a_decimals_slider_counts_notches_and_leaves_a_value_between_them_alone():
    play = wb.play(DiceSpec(skill=0.333))
    slider = Shown(play)["skill"]
    assert (slider.min, slider.value, slider.max, play.spec.skill) == (0, 33, 100, 0.333)
    slider.value = 57
    assert play.spec.skill == 0.57 != 57 * 0.01


def test_the_editor_follows_a_spec_set_from_code(ashdeck):
    play = wb.play(ashdeck)
    shown = Shown(play)
    play.use(ashdeck.change({"params.enemyHp": 5000}))
    assert shown["enemyHp"].value == 5000 and "Enemy HP: 50 → 5000" in shown.text
    play.use(ashdeck.change({"cards.heavy.damage": 16}))
    assert "Heavy, damage: 14 → 16" in shown.text


def test_an_edit_that_breaks_the_spec_is_refused_and_undone():
    play = wb.play(fight({"only": {}}))
    shown = Shown(play)
    shown.open_group("cards.only")
    shown["count"].value = 0
    assert "the deck is empty" in shown.text and shown["count"].value == play.spec.deck_size == 1


@pytest.mark.slow
def test_the_editor_saves_but_never_over_another_file(ashdeck, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, second = Shown(wb.play(ashdeck)), Shown(wb.play(ashdeck))
    for hp in (60, 70):
        first["enemyHp"].value = hp
        first["Save"].click()
    second["Save"].click()
    assert wb.load("ashdeck-edited.json").params.enemyHp == 70 and "exists already" in second.text


@pytest.mark.slow
def test_save_as_reaches_the_home_folder_and_replaces_nothing_there(ashdeck, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    for hp in (70, 80):
        shown = Shown(wb.play(ashdeck))
        shown["enemyHp"].value = hp
        next(each for each in shown.all() if getattr(each, "value", 0) == "ashdeck-edited.json").value = "~/deck.json"
        shown["Save"].click()
    assert wb.load(tmp_path / "deck.json").params.enemyHp == 70 and "exists already" in shown.text


def test_a_typed_value_may_lie_past_the_slider_but_not_past_the_rules(ashdeck):
    play = wb.play(ashdeck)
    shown = Shown(play)
    box = next(row for row in shown.all() if shown["enemyHp"] in getattr(row, "children", ())).children[1]
    box.value = 5000
    assert play.spec.params.enemyHp == shown["enemyHp"].value == 5000
    box.value = 2.5
    assert "must be a whole number from 1 to 100,000, not 2.5" in shown.text and box.value == 5000


def upload(shown, name, content):
    uploader = next(widget for widget in shown.all() if isinstance(widget, Uploader))
    uploader._handle_custom_msg({"name": name, "size": len(content), "start": 0}, [memoryview(content)])


def test_an_upload_says_what_it_changed_and_a_bad_one_changes_nothing(ashdeck):
    play = wb.play(ashdeck)
    shown = Shown(play)
    upload(shown, "<b>.csv", b"id,count,cost,damage\nstrike,4,1,6\nheavy,3,2,lots\n")
    assert "&lt;b&gt;.csv: row 3, column D (damage)" in shown.text and play.spec is ashdeck
    upload(shown, "<b>.csv", b"id,count,cost,damage\nheavy,3,2,16\n<i>,5,1,1\n")
    changes = "cards: added &lt;i&gt;<br>cards: removed strike, jab, guard<br>cards.heavy.damage: 14 → 16"
    assert f'<b>&lt;b&gt;.csv changed:</b><div class="wb-lines">{changes}</div>' in shown.text
    assert play.spec.deck_size == 8 and "row 3" not in shown.text
    shown["Reset"].click()
    assert ".csv" not in shown.text


def test_the_seed_box_and_the_bot_button(ashdeck):
    play = wb.play(ashdeck)
    shown = Shown(play)
    shown["Seed"].value = 0
    assert "seed: must be" in shown.text and shown["Seed"].value == play.seed == ashdeck.seed
    shown["Seed"].value = 301
    shown["Bot move"].click()
    assert (play.seed, play.moves, shown["Next"].disabled) == (301, ["p0"], False)


def test_names_stay_text():
    spec = fight({"<script>$\\x$": {"damage": 1, "count": 2}})
    play = wb.play(spec)
    shown = Shown(play)
    play.act("p0")
    worth = cards.card_worth(spec, range(1, 5))
    assert "&lt;script&gt;" in shown.text and "<script>" not in shown.text + html_of(worth)
    assert worth.plot().png() and cards.hand_odds(spec).plot().png()


def test_every_bar_holds_seeds_that_land_in_it(ember):
    seeds = range(1, 2001)
    studio, runs = wb.studio(ember, seeds), wb.simulate(ember, seeds)
    bars = [region.value for region in studio.plots().regions if region.value.metric == "playerHp"]
    assert sum(bar.share for bar in bars) == pytest.approx(1)
    for bar in bars:
        inside = runs["playerHp"].between(int(bar.label.split()[0]), int(bar.label.split()[-1]))
        assert bar.share == pytest.approx(inside.mean())
        for expected in runs["seed"][inside].head(2):
            studio.open_bar(bar)
            assert studio.play.seed == expected


def test_a_studio_plots_labels_and_missing_values():
    studio = wb.studio(DiceSpec(), range(1, 201), metrics=["winner", "prize"])
    shares = {"winner": 0, "prize": 0}
    for region in studio.plots().regions:
        if not region.value.set_apart:
            shares[region.value.metric] += region.value.share
    assert shares == pytest.approx({"winner": 1, "prize": wb.simulate(DiceSpec(), range(1, 201))["won"].mean()})
    assert Shown(studio)["skill"].max == 100


def test_only_the_newest_request_runs_to_its_end():
    latest, started, delivered = Latest(Panel()), [], []
    running, release, finished = threading.Event(), threading.Event(), threading.Event()

    def work(number):
        def run(checkpoint):
            started.append(number)
            running.set()
            release.wait(30)
            checkpoint()
            return number

        return run

    for number in range(50):
        latest.request(work(number), lambda result: (delivered.append(result), finished.set()))
        running.wait(30)
    release.set()
    assert finished.wait(30) and (started, delivered) == ([0, 49], [49])


def test_a_failed_frame_does_not_spoil_the_next():
    canvas = LiveCanvas(Panel(), Picture(10, 10, ""))
    sent = []
    canvas._manager._send_custom = lambda commands, buffers: sent.append(list(commands))
    good = Picture(10, 10, "", [Rect(0, 0, 5, 5, fill="#ff0000")])
    canvas.show(good)
    with pytest.raises(TypeError):
        canvas.show(Picture(10, 10, "", [Rect(0, 0, 5, 5, fill="#00ff00"), Rect(0, 0, None, 5)]))
    canvas.show(good)
    assert len(sent) == 2 and sent[0] == sent[1]


def test_a_drag_ends_where_it_left_and_its_error_outlasts_the_release():
    panel, seen = Panel(), []
    canvas = LiveCanvas(panel, Picture(10, 10, ""))

    def handler(phase, point):
        seen.append((phase, point))
        if phase == "start":
            raise wb.IllegalMove("not there")

    canvas.on_drag(handler)
    for event, x in (("mouse_move", 2), ("mouse_down", 4), ("mouse_move", 6), ("mouse_out", 20), ("mouse_up", 8)):
        canvas.widget._handle_frontend_event(None, {"event": event, "x": x, "y": 0}, [])
    assert seen == [("start", (2, 0)), ("move", (3, 0)), ("end", (10, 0))] and "not there" in panel.error.value


def test_a_png_puts_shapes_where_they_are_said_to_be():
    shapes = [Rect(0, 0, 30, 10, fill="#ff0000"), Ellipse(25, 10, 4, 4, fill="#0000ff")]
    pixels = imread(io.BytesIO(picture_png(Picture(40, 20, "", shapes))))[..., :3]
    assert pixels.shape == (40, 80, 3)
    assert [pixels[y, x].tolist() for x, y in ((10, 10), (50, 18), (10, 30))] == [[1, 0, 0], [0, 0, 1], [1, 1, 1]]


def test_a_picture_that_stands_in_for_a_board_has_a_strip_that_says_so(ashdeck):
    play = wb.play(ashdeck)
    (data, metadata), (still, _) = play._repr_mimebundle_(), play.still()._repr_mimebundle_()
    saved, plain = (imread(io.BytesIO(base64.b64decode(each["image/png"]))) for each in (data, still))
    strip = saved[: -len(plain)]
    assert (saved[len(strip) :] == plain).all() and (strip[..., 0] < 0.5).mean() > 0.02
    assert "Run All Cells" in metadata["image/png"]["alt"]
