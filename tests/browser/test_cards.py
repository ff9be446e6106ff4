"""The shared board, editor and plots, played in JupyterLab with the card game."""

import json
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

import workbench as wb
from tests.browser.lab import PATIENCE, until

expect.set_options(timeout=PATIENCE * 1000)

SETUP = "import ipywidgets, workbench as wb\nspec, ember = wb.load('cards'), wb.load('cards-rich')"
BOARD = "play = wb.play(spec)\nplay"
WATCH_CANVASES = """() => {
    const made = [], create = document.createElement.bind(document);
    document.createElement = (...tag) => {
        const element = create(...tag);
        if (tag[0] == "canvas") made.push(new WeakRef(element));
        return element;
    };
    window.boardsHeld = () => made.filter((canvas) => canvas.deref()?.width > 1000).length;
}"""


def click(notebook, picture, value, canvas=0):
    """Click the middle of the region of `picture`, a Python expression, whose value is `value`."""
    middle = f"[(r.x + r.width / 2, r.y + r.height / 2) for r in {picture}.regions if {value}][0]"
    notebook.canvas(canvas).click(*notebook.evaluate(middle))


def make(notebook, move, canvas=0):
    click(notebook, "play.picture()", f"r.value == {move!r}", canvas)


def shows(canvas, spec, *moves):
    """Wait until the canvas looks like the PNG of these moves, and more so than like the move before."""
    play = wb.play(spec)
    for move in moves:
        play.act(move)
    now = play.png()
    play.act("e") if not moves else play.undo()
    other = play.png()
    until(lambda: canvas.pixels().shape[:2] == (960, 1240) and canvas.unlike(now) < min(0.025, canvas.unlike(other)))


def test_clicks_play_the_fight_and_errors_show_under_the_board(lab, ashdeck):
    with lab.notebook(SETUP, BOARD) as notebook:
        notebook.run_all()
        shows(notebook.canvas(), ashdeck)
        for made in (1, 2):
            make(notebook, "p1")
            expect(notebook.page.locator(".wb-status")).to_contain_text(f"Move {made}.")
        make(notebook, "p1")
        expect(notebook.page.get_by_role("alert")).to_have_text("guard costs 1 energy, and only 0 is left")
        make(notebook, "e")
        shows(notebook.canvas(), ashdeck, "p1", "p1", "e")
        expect(notebook.page.locator(".wb-error")).to_have_count(0)
        notebook.button("Undo").click()
        shows(notebook.canvas(), ashdeck, "p1", "p1")
        notebook.evaluate("setattr(play.game, 'step', lambda *_: 1 / 0)")
        make(notebook, "e")
        expect(notebook.page.locator(".wb-error")).to_contain_text("ZeroDivisionError")


def test_boards_survive_a_reload_and_a_rerun_leaks_nothing(lab, ashdeck):
    with lab.notebook(SETUP, "wb.play(spec)", BOARD) as notebook:
        notebook.run_all()
        make(notebook, "p1", canvas=1)
        shows(notebook.canvas(1), ashdeck, "p1")
        notebook.reload()
        shows(notebook.canvas(0), ashdeck)
        shows(notebook.canvas(1), ashdeck, "p1")
        make(notebook, "p0", canvas=1)
        shows(notebook.canvas(1), ashdeck, "p1", "p0")

        count = "len(ipywidgets.widgets.widget._instances)"
        before = notebook.evaluate(count)
        notebook.page.evaluate(WATCH_CANVASES)
        for _ in range(3):
            notebook.run_cell(2)
        assert notebook.evaluate(count) == before
        shows(notebook.canvas(1), ashdeck)
        notebook.page.request_gc()
        assert notebook.page.evaluate("boardsHeld()") == 2  # the newest board's model and its view
        make(notebook, "p2", canvas=1)
        shows(notebook.canvas(1), ashdeck, "p2")
        shows(notebook.canvas(0), ashdeck)


def test_a_slider_moves_board_and_plots_and_a_bar_opens_its_seed(lab, ashdeck):
    with lab.notebook(SETUP, "studio = wb.studio(spec, bot='greedy')\nplay = studio.play\nstudio") as notebook:
        notebook.run_all()
        shows(notebook.canvas(1), ashdeck)
        plots = notebook.canvas(0).pixels()
        handle = notebook.slider("enemyHp").locator(".noUi-handle")
        x, y = (handle.bounding_box()[axis] + 6 for axis in "xy")
        notebook.page.mouse.move(x, y)
        notebook.page.mouse.down()
        notebook.page.mouse.move(x + 25, y, steps=12)
        notebook.page.mouse.up()
        hp = int(notebook.slider("enemyHp").locator(".widget-readout").inner_text())
        until(lambda: notebook.evaluate("studio.spec.params.enemyHp") == hp > 60)
        expect(notebook.page.get_by_text("The outline is the spec before")).to_be_visible()
        until(lambda: abs(notebook.canvas(0).pixels() - plots).mean() > 0.01)

        hp_left = notebook.evaluate(
            "[r.value.label for r in studio.plots().regions if r.value.metric == 'playerHp'][-1]"
        )
        click(notebook, "studio.plots()", f"r.value.metric == 'playerHp' and r.value.label == {hp_left!r}")
        until(lambda: notebook.evaluate("play.seed") != ashdeck.seed)
        row = wb.simulate(ashdeck.change({"params.enemyHp": hp}), [notebook.evaluate("play.seed")], "greedy").iloc[0]
        assert notebook.evaluate("play.snapshot()['playerHp']") == row["playerHp"]
        assert int(hp_left.split()[0]) <= row["playerHp"] <= int(hp_left.split()[-1])


def test_a_flipped_seed_is_one_click_from_both_replays(lab):
    with lab.notebook(SETUP, "wb.compare(ember, ember.change({'params.enemyHp': 90}), range(1, 51))") as notebook:
        notebook.run_all()
        notebook.button("Watch before and after").click()
        statuses = notebook.page.locator(".wb-status")
        expect(statuses.nth(1)).to_contain_text("Victory")
        expect(statuses.nth(0)).to_contain_text("Enemy's")


def test_a_long_run_shows_progress_and_an_interrupt_keeps_its_rows(lab):
    with lab.notebook(SETUP, "runs = wb.simulate(ember, range(1, 10**7), 'lookahead')") as notebook:
        notebook.run_cell(0)
        notebook.run_cell(1, wait=False)
        expect(notebook.page.locator(".wb-toast")).to_contain_text("of 9,999,999 runs")
        notebook.command("notebook:interrupt-kernel")
        expect(notebook.page.locator(".jp-OutputArea").nth(1)).to_have_text(
            "Interrupted: wb.partial_result() returns the finished part."
        )
        expect(notebook.page.locator(".wb-toast")).to_have_count(0)
        assert notebook.evaluate("len(wb.partial_result())") > 0


def test_the_start_notebook_opens_on_a_hand_to_play_and_no_prompt(lab, ashdeck):
    with lab.notebook(path="notebooks/00-start.ipynb", viewport={"width": 1280, "height": 720}) as notebook:
        expect(notebook.page.locator(".jp-RenderedImage img")).to_have_count(3)
        expect(notebook.page.get_by_text("model not found")).to_have_count(0)
        notebook.run_cell(1)
        shows(notebook.canvas(), ashdeck)
        expect(notebook.canvas().locator).to_be_in_viewport(ratio=0.9)
        assert notebook.page.get_by_text("Jupyter news").count() == 0


def test_the_lab_listens_on_loopback_wants_its_token_and_opens_at_the_start(lab):
    url, token = lab.info["url"], lab.info["token"]
    assert lab.info["hostname"] == "127.0.0.1" and len(token) >= 32
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with pytest.raises(urllib.error.HTTPError, match="403"):
        direct.open(f"{url}api/contents")
    assert json.load(direct.open(f"{url}api/contents/specs/cards.json?token={token}"))["type"] == "file"
    assert "/lab/tree/notebooks/00-start.ipynb" in direct.open(f"{url}?token={token}").url
