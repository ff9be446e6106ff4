import json

import numpy as np
import pytest

import workbench as wb
from tests.balloons import oracle
from tests.balloons.positions import SPEC, by_id, grid, merges, of_kind, position
from workbench.games import balloons

ONE_MERGE = SPEC.change({"chain.merges": 1, "rainbow.merges": 1})
# 2-3-4 runs along the floor; 3-4 comes down onto its end; 6-6 comes in from the right.
THREE_MERGES = ("2346", "..46", "..3.")


def test_a_run_then_two_relays_score_11400_and_3_energy():
    play = position(*THREE_MERGES)
    events = play.act([1, 2, 3])
    assert merges(events) == [([2, 3, 4], 1500), ([3, 4, 5], 3600), ([6, 6, 6], 6300)]
    assert [play.snapshot()[key] for key in ("score", "energy", "highest")] == [11_400, 3, 7]
    assert by_id(play.snapshot())[3]["number"] == 7


def test_five_down_make_a_6_where_the_1_was():
    play = position("5432", "...1", spec=ONE_MERGE)
    one = by_id(play.snapshot())[5]
    (merge,) = of_kind(play.act([1, 2, 3, 4, 5]), "merge")
    assert merge["balloon"] == one | {"number": 6, "radius": SPEC.radius(6)}
    assert (merge["score"], play.snapshot()["score"], play.snapshot()["energy"]) == (3000, 3000, 3)


def test_789_in_a_rainbow_scores_16000_and_nothing_relays_from_the_10():
    play = position("7899", "...8", rainbow=5)
    events = play.act([1, 2, 3])
    assert merges(events) == [([7, 8, 9], 6000)]
    assert of_kind(events, "fly")[0]["score"] == 10_000
    assert of_kind(events, "energy")[0]["earned"] == 0
    now = play.snapshot()
    assert (now["score"], now["highest"], now["rainbow"]) == (16_000, 10, 4)
    assert 3 not in by_id(now)


@pytest.mark.parametrize(
    ("row", "move", "reason"),
    [
        ("122", [1, 2, 3], "1-2-2 is no chain"),
        ("121", [1, 2, 3], "1-2-1 is no chain"),
        ("135", [1, 2, 3], "1-3 is no chain"),
        ("2234", [1, 2, 3, 4], "2-2-3 is no chain"),
        ("123", [1, 2], "3 or more"),
        ("123", [], "3 or more"),
        ("222", [1, 2, 1], "twice"),
        ("222", [1, 2] * 30, "twice"),
        ("12.3", [1, 2, 3], "2 and 3 are not neighbours"),
        ("123", [1, 2, 99], "no balloon has the id 99"),
        ("123", [True, 2, 3], "no balloon has the id True"),
        ("123", [1, 2, np.int64(3)], "plain integers"),
        ("123", "123", "unknown move"),
        ("123", None, "unknown move"),
    ],
)
def test_a_refused_move_changes_nothing_the_generator_included(row, move, reason):
    play = position(row, "", "", "555")
    before = play.snapshot()
    with pytest.raises(wb.IllegalMove, match=reason):
        play.act(move)
    assert play.snapshot() == before


@pytest.mark.parametrize(("stretch", "legal"), [(1.3499, True), (1.3501, False)])
def test_reach_is_135_percent_of_the_radii(stretch, legal):
    play, row = wb.play(SPEC), grid("123", "", "", "555")
    row[2]["x"] = row[1]["x"] + stretch * (SPEC.radius(2) + SPEC.radius(3))
    play.act({"setup": row})
    assert play.snapshot()["chains"] == 1 + legal


def test_a_run_relays_before_equals_whatever_their_ids():
    play = position("2345", "..45", "..3.")
    assert merges(play.act([1, 2, 3]))[1][0] == [3, 4, 5]


@pytest.mark.parametrize(("ids", "expected"), [((10, 20, 30, 40), [30, 10, 3]), ((10, 20, 40, 30), [30, 20, 3])])
def test_lowest_ids_break_a_tie_between_relays(ids, expected):
    rows = grid("...3", "2344", "..4.", "..3.")
    upper_three, two, three, last, upper_four, lower_four, lower_three = rows
    two["id"], three["id"], last["id"] = 1, 2, 3
    upper_four["id"], lower_four["id"], upper_three["id"], lower_three["id"] = ids
    play = wb.play(SPEC)
    play.act({"setup": rows})
    assert of_kind(play.act([1, 2, 3]), "merge")[1]["ids"] == expected


def test_a_relay_must_end_on_the_new_balloon():
    play = position("2345", "..5.", "", "111")
    kinds = [event["kind"] for event in play.act([1, 2, 3])]
    assert kinds[:2] == ["merge", "settle"]


@pytest.mark.parametrize(("rainbow", "scores"), [(0, [1500, 3600, 6300]), (1, [3000, 7200, 12_600, 19_200])])
def test_the_fourth_merge_needs_a_rainbow(rainbow, scores):
    play = position(".77.", "2346", "..46", "..3.", rainbow=rainbow)
    assert [score for _, score in merges(play.act([3, 4, 5]))] == scores


def test_a_rainbow_lasts_five_gestures_that_tools_do_not_use_up():
    play = position("2222", "...2", spec=ONE_MERGE, energy=9)
    assert merges(play.act([1, 2, 3, 4, 5])) == [([2] * 5, 1500)]
    seen = []
    for _ in range(5):
        play.act("breeze")
        play.hint()
        seen.append(play.snapshot()["rainbow"])
        ((numbers, score),) = merges(play.act(play.hint()))
        assert score == 200 * (max(numbers) + 1) * len(numbers)
    assert seen == [5, 4, 3, 2, 1]
    assert (play.snapshot()["rainbow"], play.snapshot()["energy"]) == (0, 0)


@pytest.mark.slow
@pytest.mark.parametrize(("bot", "seed"), [("random", 1), ("random", 2), ("hint", 3)])
def test_whole_games_follow_the_oracle(bot, seed):
    play, late_relays = wb.play(SPEC, seed), 0
    for _ in range(70):
        before, move = play.snapshot(), play.hint(bot)
        events, after = play.act(move), play.snapshot()
        oracle.check_gesture(before, move, events, after, SPEC.radius)
        last = balloons.scenes(*json.loads(json.dumps([before, events])))[-1]
        assert last == {key: after[key] for key in last}
        late_relays += len(of_kind(events, "settle")) > 1
    assert late_relays and after["statistics"]["tens"] and after["statistics"]["rainbows"]


def test_undo_reaches_back_40_operations_and_playing_them_again_ends_alike():
    play, snapshots = wb.play(SPEC, 5), []
    for number in range(45):
        snapshots.append(play.snapshot())
        play.act("breeze" if number == 20 else play.hint("random"))
    end, moves = play.snapshot(), play.moves
    for before in reversed(snapshots[5:]):
        play.undo()
        assert play.snapshot() == before
    with pytest.raises(wb.IllegalMove, match="40"):
        play.undo()
    for move in moves[5:]:
        play.act(move)
    assert play.snapshot() == end


def test_a_replay_holds_every_kind_of_move(tmp_path):
    play = position(*THREE_MERGES, preview=[6, 1, 6], energy=4)
    assert [drop["balloon"]["number"] for drop in of_kind(play.act((1, 2, 3)), "drop")][:3] == [6, 1, 6]
    play.act("breeze")
    assert wb.replay(play.save(tmp_path / "game.json")).snapshot() == play.snapshot()


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ({}, "setup: must list"),
        ({"setup": [], "enrgy": 1}, "Did you mean 'energy'"),
        ({"setup": [3]}, "balloon 1: must have"),
        ({"setup": [{"number": 10, "x": 50, "y": 50}]}, "number: must be a whole number from 1 to 9"),
        ({"setup": [{"number": 1, "x": 361, "y": 50}]}, "x: must be a number from 0 to 360"),
        ({"setup": [{"number": 1, "x": 50, "y": float("nan")}]}, "y: must be"),
        ({"setup": [{"number": 1, "x": 50, "y": 50, "id": 2}] * 2}, "id 2 is used twice"),
        ({"setup": [{"number": 9, "x": 50, "y": 50}] * 30}, "board.fill_limit"),
        ({"setup": [{"number": 1, "x": 50, "y": 50}] * 41}, "up to 40"),
        ({"setup": [], "preview": [1, 2]}, "must list 3"),
        ({"setup": [], "preview": [5, 6, 7]}, "from 1 to 6"),
        ({"setup": [], "energy": 10}, "from 0 to 9"),
        ({"setup": [], "energy": 1, "rainbow": 1}, "not both"),
    ],
)
def test_a_bad_setup_is_refused_by_name(move, reason):
    play = wb.play(SPEC)
    before = play.snapshot()
    with pytest.raises(wb.IllegalMove, match=reason):
        play.act(move)
    assert play.snapshot() == before


def test_a_snapshots_balloons_can_be_set_up_again():
    board, play = wb.play(SPEC, 8).finish().snapshot()["balloons"], wb.play(SPEC)
    play.act({"setup": board})
    assert play.snapshot()["balloons"] == board
