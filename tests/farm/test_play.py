import json

import pytest

import workbench as wb
from workbench.draw.shapes import Text
from workbench.games import farm
from workbench.games.farm.view import board


def played(spec, *moves):
    play = wb.play(spec)
    for move in moves:
        play.act(move)
    return play


def texts(picture):
    return [shape.text.strip() for shape in picture.shapes if isinstance(shape, Text)]


def test_planting_scores_and_undoes(spec):
    play = played(spec, ["plant", "corn", [0, 0], [1, 1]])
    (event,) = play.act(["plant", "豆", [0, 1]])
    assert event == {"kind": "plant", "changed": 1, "before": 2, "score": pytest.approx(2 * 1.605 + 2.21)}
    play.undo()
    assert play.snapshot()["layout"][0] == ["corn", *[None] * 5]


def test_best_keeps_locks_and_follows_the_plots(spec):
    play = played(spec, ["plant", "rice", [1, 2]], ["lock", [1, 2], [2, 3]], "best", ["plots", 9])
    expected = farm.best(spec, "spring", 9, locks={(1, 2): "rice", (2, 3): None})
    assert play.snapshot()["layout"] == expected.layout and "100.0% of the best with locks" in repr(play)
    play.act("clear")
    assert play.snapshot()["score"] == 0.8


def test_a_field_planted_by_hand_comes_back_when_plots_reopen(spec):
    play = played(spec, ["plant", "corn", [0, 0], [1, 2]], ["plots", 3])
    assert play.snapshot()["score"] == 1
    play.act(["plots", 24])
    assert play.snapshot()["score"] == 2


def test_the_best_move_follows_an_edit(spec):
    play, edited = played(spec, "best"), farm.with_pair(spec, "rice", "wheat", 2)
    assert play.use(edited) == 0
    assert play.snapshot()["layout"] == farm.best(edited, "spring").layout != farm.best(spec, "spring").layout


@pytest.mark.parametrize(
    ("before", "move", "message"),
    [
        ([], "dig", "unknown move 'dig'"),
        ([], [], "unknown move"),
        ([], {"plant": "corn"}, "unknown move"),
        ([], ["plant", "corn"], "plant is written"),
        ([], ["plant", "kale", [0, 0]], "unknown crop 'kale'"),
        ([], ["plant", "corn", [0, 6]], "column: must be a whole number from 0 to 5"),
        ([], ["plant", "corn", 3], r"a plot is \[row, column\]"),
        ([["plots", 3]], ["plant", "corn", [1, 2], [0, 0]], r"corn cannot go on \[0, 0\], a closed plot"),
        ([["lock", [1, 1]]], ["plant", "corn", [1, 1]], r"plot \[1, 1\] is locked"),
        ([], ["season", "monsoon"], "unknown season"),
        ([], ["wait", 10], 'Make the move "start" first'),
        (["start"], ["season", "winter"], "belongs to the planting board"),
        (["start"], ["plant", "carrot", [1, 2]], "carrot unlocks at minute 12"),
        (["start"], ["buy", "well"], "well costs 40, and you have 0"),
        (["start"], ["buy", ["well"]], "unknown facility"),
        (["start", ["wait", 1, 4]], ["buy", "scarecrow", 50], "of scarecrow, not 50"),
        (["start"], ["wait", 0], "seconds: must be"),
        (["start"], ["wait", 1, 500], "clicks a second"),
        (["start"], ["auto", 60, "genius"], "unknown bot"),
        (["start"], "prestige", "the next ribbon takes"),
        (["start", ["wait", 100_000]], "click", "the 24 hours are over"),
    ],
)
def test_an_illegal_move_is_named_and_changes_nothing(spec, before, move, message):
    play = played(spec.change({"economy.click_coins": 5}), *before)
    snapshot = play.snapshot()
    with pytest.raises(wb.IllegalMove, match=message):
        play.act(move)
    assert play.snapshot() == snapshot


def test_a_replay_of_both_modes(spec, tmp_path):
    play = played(spec, ["season", "winter"], "best", "start", "click", ["auto", 4000], "best", ["wait", 600, 2])
    snapshot = play.snapshot()
    assert wb.replay(play.save(tmp_path / "farm.json")).snapshot() == snapshot == json.loads(json.dumps(snapshot))
    play.act("stop")
    after = play.snapshot()
    assert (
        after["layout"] == snapshot["layout"] and after["coins"] == after["time"] == sum(after["owned"].values()) == 0
    )


def test_the_boards_regions_are_moves(spec):
    play = played(spec, ["plots", 5], ["lock", [1, 2]])
    regions = play.picture().regions
    for region in regions:
        play.act(region.value)
    assert len(regions) == play.snapshot()["score"] == 4


def test_the_board_explains_a_plot_and_the_held_crop(spec):
    play = played(spec, ["layout", ["豆米叶...", ".莓....", "......", "莓....."]])
    shown = texts(board.board(spec, play.state, board.Selection(brush=3, selected=1)))
    terms = ["← Soybean", "+0.55", "→ Clover", "+0.3", "↓ Strawberry", "+0.25", "pairs: 1 + 1.1 × 1.1", "× 2.21"]
    start = shown.index(terms[0])
    assert shown[start : start + 10] == [*terms, "plot", "= 2.21"]
    assert {"2/3", "1/3", "0/4", "Pairs with Onion +0.45, Clover +0.4."} <= set(shown)


def test_dormant_plots_say_so_in_either_language(spec):
    play = played(spec, "best", ["season", "winter"])
    assert texts(play.picture()).count("dormant") == 18
    chinese = texts(board.board(spec, play.state, board.Selection(language="zh")))
    assert chinese.count("休眠") == 18 and {"冬季", "胡萝卜"} <= set(chinese)


def test_the_english_board_needs_no_cjk_font(spec):
    play = played(spec, "start", ["auto", 5000])
    assert max("".join(texts(play.picture()))) < "\u2e80"
