"""The live board without a browser: pointer events in, moves and pictures out."""

import asyncio
from itertools import pairwise
from types import SimpleNamespace

import ipywidgets as widgets
import pytest

import workbench as wb
from tests.balloons.positions import SPEC, by_id, grid, position
from tests.widgets.test_widgets import Shown
from workbench.draw.shapes import Text
from workbench.games.balloons import Records
from workbench.games.balloons.view import board, frame_loop
from workbench.games.balloons.view.animation import Animation
from workbench.games.balloons.view.live import LiveBoard
from workbench.widgets.panel import Panel


class Table:
    """A board, with a hand to play it."""

    def __init__(self, play):
        self.play, self.panel = play, Panel()
        self.board = LiveBoard(self.panel, play)

    def at(self, id_):
        return board.at(by_id(self.play.snapshot())[id_])

    def stroke(self, *points, release=True):
        points = [self.at(point) if isinstance(point, int) else point for point in points]
        for index, point in enumerate(points):
            self.board.pointer("move" if index else "start", point)
        if release:
            self.board.pointer("end", points[-1])

    def tap(self, value):
        region = next(region for region in self.board.canvas.picture.regions if region.value == value)
        self.stroke((region.x + 5, region.y + 5))

    def control(self, description):
        return next(w for w in self.panel._widgets if getattr(w, "description", None) == description)

    @property
    def texts(self):
        return texts(self.board.canvas.picture)


def texts(picture):
    return [shape.text for shape in picture.shapes if isinstance(shape, Text)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("stroke", "move"),
    [
        ((1, 4), [1, 2, 3, 4]),
        ((4, 1), [4, 3, 2, 1]),
        ((1, 4, 3), [1, 2, 3]),
        ((1, 4, 1, 3), [1, 2, 3]),
        ((1, 3, 5), [1, 2, 3]),
        (((14, 484), 3), [1, 2, 3]),
        ((1, 3, 2), None),
        ((1,), None),
        (((200, 130), (300, 130)), None),
    ],
    ids=["fast", "down", "back one", "back all", "past a stranger", "from the sky", "too short", "a tap", "no balloon"],
)
def test_a_stroke_becomes_a_move(stroke, move):
    table = Table(position("2345", "..8."))
    table.stroke(*stroke)
    assert table.play.moves[1:] == ([move] if move else [])


def test_a_drag_shows_what_it_will_make():
    table = Table(position("789", rainbow=2))
    table.stroke(1, 2, release=False)
    assert "1 more" in table.texts
    table.board.pointer("move", table.at(3))
    assert "Makes 10 · at least 16,000" in table.texts


def test_a_change_from_code_ends_a_drag():
    table = Table(position("2345"))
    table.stroke(1, 3, release=False)
    table.play.undo()
    table.board.pointer("end", (0, 0))
    assert table.play.moves == []


def test_the_four_tools_and_records_that_undo_does_not_lower():
    table = Table(wb.play(SPEC, 3))
    assert [region.value for region in table.board.canvas.picture.regions] == ["hint", "breeze", "records"]
    table.tap("hint")
    assert "start" in table.texts and table.play.moves == []
    table.stroke(*table.play.hint())
    score = table.play.snapshot()["score"]
    table.tap("undo")
    table.tap("breeze")
    assert table.play.moves == ["breeze"] and Records().best_score == score > 0
    table.tap("records")
    assert f"{score:,}" in table.texts
    table.tap("new game")
    assert table.play.moves == [] and "New game" not in table.texts


@pytest.mark.parametrize(
    ("make", "counts"),
    [
        (lambda: position("2345"), False),
        (lambda: wb.play(SPEC.change({"score.base": 500})), False),
        (lambda: wb.play(SPEC.change({"feel.merge": 500, "id": "slow"})), True),
    ],
)
def test_only_the_shipped_rules_set_records(make, counts):
    table = Table(make())
    table.stroke(*table.play.hint())
    assert table.play.snapshot()["score"] and bool(Records().best_score) == counts


def bot_moves(table):
    for _ in range(8):
        table.control("Bot move").click()


def next_on_a_bots_line(table):
    table.play.follow("hint")
    table.control("Next").click()


def undone_and_played_again_by_hand(table):
    table.control("Bot move").click()
    (move,) = table.play.moves
    table.tap("undo")
    table.stroke(*move)


def finished_and_restarted(table):
    table.play.finish()
    table.control("Restart").click()


SHORT_RUNS = SPEC.change({"study.gestures": 10})


@pytest.mark.slow
@pytest.mark.parametrize(
    "help_",
    [
        bot_moves,
        next_on_a_bots_line,
        lambda table: table.play.follow().redo(),
        lambda table: table.play.act(table.play.hint()),
    ],
)
def test_a_game_in_which_a_bot_has_moved_sets_no_records_and_the_next_game_does(help_):
    table = Table(wb.play(SHORT_RUNS, 3))
    help_(table)
    table.stroke(*table.play.hint())
    table.tap("breeze")
    assert table.play.snapshot()["score"] > 0 and (Records().best_score, Records().highest) == (0, 0)
    assert "No records: a bot or code moved in this game" in table.texts
    table.tap("records")
    table.tap("new game")
    table.stroke(*table.play.hint())
    assert Records().best_score == table.play.snapshot()["score"] > 0


@pytest.mark.slow
@pytest.mark.parametrize("help_", [undone_and_played_again_by_hand, finished_and_restarted])
def test_a_bots_moves_that_were_taken_back_stop_no_records(help_):
    table = Table(wb.play(SHORT_RUNS, 3))
    help_(table)
    table.stroke(*table.play.hint())
    assert Records().best_score == table.play.snapshot()["score"] > 0 and "Pop & Link" in table.texts


def test_a_histogram_bar_and_moves_from_before_the_board_set_no_records():
    studio = wb.studio(SHORT_RUNS, [1, 2])
    shown_first = Table(studio.play)
    studio.open_bar(studio.plots().regions[0].value)
    for table in (shown_first, Table(wb.play(SHORT_RUNS).finish())):
        table.tap("breeze")
        assert table.play.snapshot()["score"] > Records().best_score == 0


def test_the_players_own_game_counts_through_undo_next_and_another_board():
    first = Table(wb.play(SPEC, 3))
    first.stroke(*first.play.hint())
    first.tap("undo")
    first.control("Next").click()
    second = Table(first.play)
    for table in (second, first):
        table.stroke(*table.play.hint())
        assert Records().best_score == table.play.snapshot()["score"]


def test_undo_takes_back_a_new_game_and_the_old_one_still_counts():
    table = Table(wb.play(SPEC, 3))
    table.stroke(*table.play.hint())
    game = table.play.snapshot()
    table.tap("records")
    table.tap("new game")
    table.tap("undo")
    assert (table.play.seed, table.play.snapshot()) == (3, game)
    table.stroke(*table.play.hint())
    assert Records().best_score == table.play.snapshot()["score"] > game["score"]


def test_an_edit_says_which_gestures_it_took_back_and_reset_restores_them():
    play = position("234")
    play.act([1, 2, 3])
    shown, game = Shown(play), play.snapshot()
    shown.open_group("chain")
    shown["shortest"].value = 4
    assert "took back 1 move. Move 2 no longer fits" in shown.text
    play.act("breeze")
    shown["Reset"].click()
    assert play.snapshot() == game


def test_records_are_cleared_only_once_that_is_confirmed():
    Records().raise_to(9000, 8)
    table = Table(wb.play(SPEC, 3))
    table.tap("records")
    for answer, left in (("records", 9000), ("clear records", 0)):
        table.tap("ask to clear")
        assert "Clear these records?" in table.texts and Records().best_score == 9000
        table.tap(answer)
        assert Records().best_score == left and "Records" in table.texts
    assert "none yet" in table.texts and "Clear records…" not in table.texts


def test_input_during_an_animation_is_ignored_and_the_next_gesture_is_taken_after_it(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(frame_loop, "time", SimpleNamespace(monotonic=lambda: clock.now, sleep=lambda _: None))

    async def scenario():
        table = Table(wb.play(SPEC, 3))
        table.stroke(*table.play.hint())
        after = table.play.snapshot()
        clock.now = 0.1
        table.stroke(*table.play.hint())
        table.tap("breeze")
        table.tap("undo")
        assert table.play.snapshot() == after
        clock.now = 5
        table.stroke(*table.play.hint())
        assert table.play.position == 2
        table.panel.close()
        last = table.board.canvas.picture
        await asyncio.sleep(0.05)
        assert table.board.canvas.picture is last

    asyncio.run(scenario())


def test_with_reduced_motion_the_first_frame_is_the_last():
    async def scenario():
        table = Table(wb.play(SPEC, 3))
        table.control("Reduce motion").value = True
        table.stroke(*table.play.hint())
        assert table.board.canvas.picture.shapes == table.play.picture().shapes
        table.panel.close()

    asyncio.run(scenario())


def test_an_animation_keeps_the_designs_times_and_labels_its_combos():
    play = position("2346", "..46", "..3.", spec=SPEC.change({"feel.pause": 0}))
    before = play.snapshot()
    animation = Animation(play.spec, before, play.act([1, 2, 3]))
    assert animation.busy == pytest.approx(3 * 155 + 215)
    assert [(cue["sound"], cue["step"]) for cue in animation.cues] == [("merge", 1), ("merge", 2), ("merge", 3)]
    seen = set()
    for ms in range(0, 1500, 20):
        picture = board.board(SPEC, animation.scene(ms))
        animation.decorate(picture, ms)
        seen |= set(texts(picture))
    assert {"+1,500", "+3,600", "+6,300", "2 COMBO!", "3 COMBO!!", "11,400"} <= seen
    assert Animation(SPEC, play.snapshot(), play.act("breeze")).busy == 390


@pytest.mark.slow
def test_no_balloon_jumps_between_frames_and_the_last_is_the_true_board():
    play = wb.play(SPEC, 1)
    for move in range(40):
        before = play.snapshot()
        animation = Animation(SPEC, before, play.act("breeze" if move % 10 == 9 else play.hint()))
        frames = [by_id(animation.scene(ms)) for ms in range(0, int(animation.busy) + 3, 2)]
        for old, new in pairwise([by_id(before), *frames]):
            assert all(abs(old[id_][axis] - new[id_][axis]) < 40 for id_ in old.keys() & new.keys() for axis in "xy")
        assert frames[-1] == by_id(play.snapshot())


def test_stepping_through_a_gesture_leaves_the_game_alone():
    table = Table(position("2346", "..46", "..3."))
    table.stroke(1, 3)
    end, captions = table.play.snapshot(), []
    for _ in range(5):
        table.control("Later").click()
        captions.append(table.board.canvas.picture.caption)
    assert captions[1:4] == ["relay 3-4-5 makes 6 for 3,600", "relay 6-6-6 makes 7 for 6,300", "the board settles"]
    assert table.texts[-9:-4] == ["0"] * 5
    table.stroke(*table.play.hint())
    assert table.play.snapshot() == end and table.board.canvas.picture.caption.startswith("Score 11,400")


def test_the_neighbour_overlay_draws_a_line_a_pair():
    table = Table(position("2346", "..46", "..3."))
    plain = len(table.board.canvas.picture.shapes)
    table.control("Neighbours").value = True
    assert len(table.board.canvas.picture.shapes) == plain + 7


def test_a_position_is_set_up_by_hand():
    table, spots = Table(position("2345")), [board.at(row) for row in grid("1111", "1...")]
    table.control("Set up").click()
    table.tap(0)
    table.stroke(spots[3])
    table.tap(5)
    table.stroke(spots[0], spots[3])
    table.stroke(spots[4])
    table.stroke(spots[1])
    table.tap(2)
    table.stroke(spots[2])
    table.stroke((spots[2][0], spots[4][1]))
    table.play.use(SPEC.change({"chain.reach": 1.5}))
    assert table.play.position == 1
    table.control("Apply").click()
    rows = sorted(table.play.moves[-1]["setup"], key=lambda row: (-row["y"], row["x"]))
    assert rows == grid(".522", "5.2.") and table.panel.error.value == ""


def test_muting_stops_the_tones_and_is_remembered(monkeypatch):
    table, sent = Table(wb.play(SPEC)), []
    monkeypatch.setattr(table.board._speaker, "send", sent.extend)
    table.tap("breeze")
    table.control("Sound").value = False
    table.stroke(*table.play.hint())
    assert [cue["sound"] for cue in sent] == ["breeze"]
    assert Table(wb.play(SPEC)).control("Sound").value is False


def test_closing_the_panel_leaks_no_widget():
    before = set(widgets.widget._instances)
    table = Table(wb.play(SPEC))
    table.stroke(*table.play.hint())
    table.panel.close()
    assert set(widgets.widget._instances) == before
