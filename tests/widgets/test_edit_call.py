"""The call that a board writes into its cell."""

import ast
from itertools import pairwise
from types import SimpleNamespace

import pytest

import workbench as wb
from workbench.game.edits import edits_between
from workbench.widgets.editor.edit_call import edit_call, expression_showing, with_call

BOARD = object()
VARIABLES = {"play": BOARD, "studio": SimpleNamespace(play=BOARD), "other": object()}


@pytest.mark.parametrize(
    ("source", "is_result"),
    [
        ("play = wb.play(spec)\nplay@  # the board", True),
        ("\n%load_ext autoreload\n!ls\nname = '火'; wb.play(\n    spec,\n)@\n", True),
        ("display(curves(play), other, play@)\nprint(1)", False),
        ("display(studio.play@)", False),
        ("play.edit({'a': computed})@", True),
    ],
)
def test_the_call_is_added_replaced_and_removed_with_nothing_else_touched(source, is_result):
    calls = ["", edit_call({"a": 1}, None), edit_call({"b" * 90: [True]}, "random"), ""]
    for before, after in pairwise(calls):
        was = source.replace("@", before)
        expression = expression_showing(BOARD, was, VARIABLES, is_result)
        assert with_call(was, expression, after) == source.replace("@", after)


@pytest.mark.parametrize("source", ["for _ in 'ab':\n    display(play)", "display(other)", "show(play)", "play +"])
def test_a_cell_that_shows_its_board_some_other_way_is_left_alone(source):
    assert expression_showing(BOARD, source, VARIABLES, False) is None
    assert with_call(source, "play", ".edit({})") is None


@pytest.mark.parametrize("name", ["cards-rich", "farm", "racer", "balloons"])
def test_the_call_leads_to_the_spec_that_was_on_the_board(name):
    spec = wb.load(name)
    changes = {table: spec.get(table)[::-1] for table in spec.table_names() if table != "track.points"}
    edited = spec.change(changes | {"about": 'a "b" \\ \n 火'})
    call = ast.parse("play" + edit_call(edits_between(spec, edited), None), mode="eval").body
    play = wb.play(spec).edit(ast.literal_eval(call.args[0]))
    assert (play.spec.hash, play.spec.about) == (edited.hash, edited.about) and play.unedited is spec
