"""A move means the same after rows are swapped, added or removed: on a board, and in a saved game."""

import json
import shutil
from pathlib import Path

import pytest

import workbench as wb
from tests.turns.games import TricksSpec
from workbench.game.replays.move_names import distinct
from workbench.tools.compare.report.playthrough import _parting

SAVED = Path(__file__).parents[1] / "fixtures" / "v3" / "counting"
MOVES = '[f"add {step.id}" for step in spec.steps]'


def load(*edits):
    """The game, with pieces of its text replaced."""
    text = (SAVED / "counting.py").read_text("utf-8")
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    Path("counting.py").write_text(text, encoding="utf-8")
    wb.load_game("counting.py")
    return wb.load("counting")


def with_a_move_in_front():
    return load((MOVES, f'["wait", *{MOVES}]'), ("spec.steps[move].size", "move and spec.steps[move - 1].size"))


def played(spec, *moves):
    play = wb.play(spec)
    for move in moves:
        play.act(move)
    return play


def test_made_and_upcoming_moves_follow_their_rows():
    play = played(spec := load(), 2, "add one", 0)
    play.undo()
    assert play.use(spec.change({"steps": spec.steps[::-1]})) == 0
    assert (play.state.total, play.moves, play.upcoming) == (6, [0, "add one"], [2])
    assert play.redo()[0]["move"] == "add one"


def test_a_bots_moves_and_a_former_game_follow_a_changed_rule():
    play = wb.play(spec := load()).finish("random")
    total, moves = play.state.total, play.moves
    other = played(spec, 2, 1)
    other.restart(9)
    with_a_move_in_front()
    play.use(spec)
    other.bring_back()
    assert (play.state.total, play.moves) == (total, [move + 1 for move in moves])
    assert (other.state.total, other.moves) == (7, [3, 2])


def test_a_removed_rows_move_is_taken_back_by_name_and_returns_with_it():
    play = played(spec := load(), 2, 0, 1)
    assert play.use(spec.change({"steps": spec.steps[1:]})) == 2
    assert "unknown move 'add one'" in str(play.taken_back) and play.upcoming == ["add one", 0]
    play.use(spec)
    assert (play.moves, play.state.total) == ([2, 0, 1], 8)


def test_a_report_does_not_take_a_shifted_index_for_another_move():
    old, new = wb.play(spec := load()), wb.play(spec.change({"steps": spec.steps[::-1]}))
    assert _parting(old.line_up([2, 0, 0]), new.line_up([0, 2, 1])) == 3


def test_moves_that_share_a_name_stay_apart():
    assert distinct(["a", "a", "a #2", "b", "a"]) == ["a", "a #3", "a #2", "b", "a #4"]
    play = played(spec := load((MOVES, '["add"] * 3')), 2, 1)
    play.use(spec)
    assert play.state.total == wb.replay(play.save("game.json")).state.total == 7


@pytest.mark.parametrize("name", ["replay.json", "case.json"])
def test_a_saved_game_opens_before_and_after_a_move_is_added(name, command):
    load()
    assert wb.replay(SAVED / name).moves == [2, "add one", 1]
    with_a_move_in_front()
    play = wb.replay(SAVED / name)
    assert (play.moves, play.state.total) == ([3, "add one", 2], 8)
    assert command("check", SAVED / name)[0] == 0


def test_a_case_that_follows_its_spec_file_survives_a_new_row(command):
    (spec := load()).save("spec.json")
    played(spec, 2, 0).save_case("case.json", spec_file="spec.json")
    spec.change({"steps": [{"id": "nine", "size": 9}, *spec.steps]}).save("spec.json")
    assert command("check", "case.json")[0] == 0 and wb.replay("case.json").moves == [3, 1]


def test_a_saved_move_that_is_gone_is_named():
    load((MOVES, '["add one", "add two", "leap"]'))
    with pytest.raises(wb.SpecError, match="refuse move 1, 'add five': unknown move"):
        wb.replay(SAVED / "replay.json")


def test_a_replay_of_version_1_gains_names_when_it_is_saved_again():
    shutil.copy(SAVED.parents[1] / "v2" / "tricks" / "replay.json", "old.json")
    play = wb.replay("old.json")
    old, new = (json.loads(file.read_bytes()) for file in (Path("old.json"), play.save("new.json")))
    assert play.spec == TricksSpec(id="tricks") and (new["moves"], new["state"]) == (old["moves"], old["state"])
    assert (new["replay_version"], new["move_names"]["14"]) == (2, "card 14")
