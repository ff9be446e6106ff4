"""Replays and regression cases notice a change, name it, and let noise pass."""

import json
import math
import os
from pathlib import Path

import pytest

import workbench as wb
from tests.checks.pig import PLAIN, edited, run_cell
from workbench.base.paths import shipped
from workbench.game.replays.snapshots import Tolerance, difference
from workbench.widgets.board.case_button import save_case_button
from workbench.widgets.panel import Notice, Panel


@pytest.fixture
def fight(ashdeck):
    play = wb.play(ashdeck)
    for move in ("p1", "p1", "e"):  # heavy for 14 and strike for 6, then the enemy's 6
        play.act(move)
    return play


def test_a_case_holds_what_each_move_changed(fight):
    (run,) = json.loads(fight.save_case("case.json").read_bytes())["runs"]
    assert [step["state"].get("enemyHp") for step in run["steps"]] == [36, 30, None]
    assert (run["opening"]["playerHp"], run["steps"][2]["state"]["playerHp"]) == (60, 54)
    assert wb.replay("case.json").snapshot() == fight.snapshot()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"cards.strike.damage": 7}, 'step 2, move "p1": enemyHp is 29, expected 30 (also dealt)'),
        ({"cards.strike.cost": 2}, 'step 2, move "p1": is refused: strike costs 2 energy'),
        ({"params.playerHp": 61}, "step 0, the opening: playerHp is 61, expected 60"),
    ],
)
def test_a_case_that_follows_a_spec_names_the_first_step_that_differs(fight, command, change, message):
    fight.spec.change({"targets": []}).save("specs/mine.json")
    fight.save_case("specs/cases/opening.json", spec_file="specs/mine.json")
    assert command("check")[0] == 0
    wb.load("specs/mine.json").change(change).save("specs/mine.json")
    code, printed = command("check")
    assert code == 1 and message in printed and "1 of 2 failed" in printed
    with pytest.raises(wb.SpecError, match="is not the spec that is being played"):
        fight.save_case("other.json", spec_file="specs/mine.json")


def test_changed_rules_fail_a_case_and_a_replay_which_still_open_on_request(pig, command):
    play = wb.play(pig, seed=3)
    play.act("hold"), play.act("hold"), play.act("roll")
    play.save("replay.json"), play.save_case("case.json")
    run_cell(edited(PLAIN, "state.turn == spec.turns", "state.turn == 2"))
    for name, message in (("replay.json", "refuse move 3, 'roll'"), ("case.json", 'step 3, move "roll": is refused')):
        code, printed = command("check", name)
        assert code == 1 and message in printed
        with pytest.raises(wb.SpecError, match=message):
            wb.replay(name)
        assert wb.replay(name, check=False).upcoming == ["roll"]
    run_cell(edited(PLAIN, "state.rng % 6 + 1", "1 // 0"))
    assert "the rules raise ZeroDivisionError" in command("check", "case.json")[1]


@pytest.mark.parametrize(("game", "holder"), [("racer", ("cars", "van")), ("balloons", ("balloons", 0))])
def test_a_float_replay_passes_last_digit_noise_and_no_more(game, holder, rewrite):
    play = wb.play(wb.load(game), seed=2).follow()
    play.seek(10)
    path = play.save("replay.json")

    def noisy(value):
        if isinstance(value, dict):
            return {key: noisy(item) for key, item in value.items()}
        if isinstance(value, list):
            return [noisy(item) for item in value]
        return math.nextafter(value, math.inf) if isinstance(value, float) else value

    rewrite(path, lambda data: data.update(state=noisy(play.snapshot())))
    assert wb.replay(path).snapshot() == play.snapshot()
    thing = play.snapshot()[holder[0]][holder[1]]
    rewrite(path, lambda data: data["state"][holder[0]][holder[1]].update(x=thing["x"] + 1e-4))
    with pytest.raises(wb.SpecError, match=rf"saved state: {holder[0]}\W{holder[1]}\]?\.x is"):
        wb.replay(path)


@pytest.mark.parametrize(
    ("expected", "found", "message"),
    [
        (6, 6.0, ""),
        (6.0, 6, ""),
        (10**9, 10**9 + 1, "a is 1000000001, expected 1000000000"),
        (1e9, 1e9 + 0.5, ""),
        (0.0, 2e-6, "a is 2e-06, expected 0.0 ± 1e-06"),
        (1.0, math.nan, "a is NaN, expected 1.0 ± 1e-06"),
        (True, 1, "a is 1, expected true"),
        (1.0, True, "a is true, expected 1.0"),
        ([1], [1, 2], "a has 2 items, expected 1: [1, 2] for [1]"),
        ({"b": 1}, {}, "a.b is missing, expected 1"),
        ({}, {"b": 1}, "a.b is 1, expected nothing"),
    ],
)
def test_how_values_are_compared(expected, found, message):
    assert difference({"a": expected}, {"a": found, "newer": 1}, Tolerance(), closed=True) == message


def test_play_that_cannot_be_repeated_is_not_saved_as_a_case():
    run_cell("import itertools\nrolls = itertools.count(2)\n" + edited(PLAIN, "state.rng % 6 + 1", "next(rolls)"))
    play = wb.play(wb.load("pig"))
    play.act("roll")
    with pytest.raises(wb.SpecError, match="do not lead here again: pot is 2, expected 3"):
        play.save_case("case.json")
    assert not Path("case.json").exists()


@pytest.mark.parametrize("save", ["save", "save_case"])
def test_a_save_that_fails_leaves_the_old_file(fight, monkeypatch, save):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    before = getattr(fight, save)("work.json").read_bytes()
    fight.act("e")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(wb.SpecError, match="No space left"):
        getattr(fight, save)("work.json")
    assert [path.read_bytes() for path in Path().iterdir()] == [before]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"case_version": 3, "later": 1}, "case_version: is 3"),
        ({"runs": []}, "would check nothing"),
        ({"runs": [{"id": "a", "seed": 1, "opening": {}, "steps": []}]}, "runs.a.opening"),
        ({"runs": [{"id": "a", "seed": 1, "opening": {"turn": 1}, "steps": [{"move": "e", "stat": {}}]}]}, "'state'"),
        ({"tolerance": {"absolute": -1}}, "tolerance.absolute: must be"),
        ({"spec": "gone.json"}, "gone.json: cannot be read"),
        ({"spec": 3}, "spec: must be a spec or the path of one"),
    ],
)
def test_a_bad_case_is_bad_input(fight, command, rewrite, edit, message):
    code, printed = command("check", rewrite(fight.save_case("case.json"), lambda data: data.update(edit)))
    assert code == 2 and printed.startswith("workbench: case.json: ") and message in printed


def test_the_button_saves_where_check_looks_and_overwrites_nothing(fight, command, monkeypatch):
    Path("specs").mkdir(), Path("notebooks").mkdir()
    fight.use(fight.spec.change({"id": "../<b>甲"}))
    notice = Notice(panel := Panel())
    button = save_case_button(panel, fight, notice)
    with monkeypatch.context() as inside:
        inside.chdir("notebooks")
        button.click(), button.click()
    assert "../specs/cases/b_甲-seed20261014-2.json" in notice.widget.value
    code, printed = command("check")
    assert code == 0 and printed.count("match all 3 steps") == 2


@pytest.mark.slow
def test_check_takes_the_shipped_cases_and_manifest(command):
    code, printed = command("check", shipped("specs") / "cases", shipped("specs") / "cards.manifest.json")
    assert code == 0 and "All 3 passed" in printed
