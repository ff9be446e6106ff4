import json
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

import workbench as wb
from tests.balloons.positions import SPEC
from workbench.games import balloons
from workbench.games.balloons import Records
from workbench.games.balloons.view import records

KEY = "mode:02-connect-1234:balloons-v2"


@pytest.fixture
def file(data_folder):
    data_folder.mkdir()
    return data_folder / "records.json"


def test_records_and_sound_are_saved_under_the_key_and_other_keys_stay(file):
    others = {"mode:01": {"best": 7, "名": [1.5, None]}}
    file.write_text(json.dumps(others), encoding="utf-8")
    mine = Records()
    mine.raise_to(900, 7)
    mine.raise_to(100, 8)
    mine.set_sound(False)
    assert json.loads(file.read_bytes()) == others | {
        KEY: {"version": 1, "best_score": 900, "highest": 8, "sound": False}
    }
    assert repr(Records()) == "Best score 900, highest balloon 8, sound off"


def test_a_stale_notebook_lowers_no_record_and_undoes_no_preference():
    first, second = Records(), Records()
    first.raise_to(5000, 5)
    first.set_sound(False)
    second.raise_to(100, 9)
    assert repr(Records()) == repr(second) == "Best score 5,000, highest balloon 9, sound off"


def test_clearing_keeps_the_sound_and_other_keys_and_no_open_notebook_brings_the_records_back(file):
    file.write_text(json.dumps({"mode:01": 7, KEY: {"best_score": 900, "highest": 8, "sound": False, "skin": "red"}}))
    mine, stale = Records(), Records()
    mine.clear()
    stale.refresh()
    cleared = {"version": 1, "best_score": 0, "highest": 0, "sound": False, "skin": "red"}
    assert json.loads(file.read_bytes()) == {"mode:01": 7, KEY: cleared}
    mine.raise_to(700, 7)
    stale.clear()
    mine.raise_to(300, 5)
    assert repr(Records()) == repr(mine) == "Best score 300, highest balloon 5, sound off"


def test_records_that_could_not_be_cleared_are_not_shown_as_cleared(file, monkeypatch):
    monkeypatch.setattr(records, "_LOCK_SECONDS", 0.05)
    mine = Records()
    mine.raise_to(10, 4)
    with FileLock(file.with_suffix(".lock")):
        mine.clear()
    assert "holds its lock" in mine.message and mine.best_score == Records().best_score == 10


@pytest.mark.slow
def test_two_processes_racing_lose_nothing():
    code = """
import sys
from workbench.games.balloons import Records
mine, score = Records(), sys.argv[1] == "score"
print(flush=True); input()
for step in range(1, 101):
    mine.raise_to(step * score, step * (not score))
    saved = Records()
    assert (saved.best_score if score else saved.highest) == step, saved.message
"""
    racers = [
        subprocess.Popen([sys.executable, "-c", code, role], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        for role in ("score", "highest")
    ]
    for racer in racers:
        racer.stdout.readline()
    for racer in racers:
        racer.stdin.write(b"\n")
    for racer in racers:
        racer.communicate()
    assert [racer.returncode for racer in racers] == [0, 0]
    assert (Records().best_score, Records().highest) == (100, 100)


@pytest.mark.parametrize("content", [b"", b'{"mode', b"[]", b"\xff\xfe\xfd"])
def test_a_damaged_file_is_set_aside_each_time_with_a_message(file, content):
    for number in (1, 2):
        file.write_bytes(content)
        mine = Records()
        assert f"set aside as records.damaged-{number}.json" in mine.message
        mine.raise_to(10, 4)
    assert [path.read_bytes() for path in file.parent.glob("records.damaged-*")] == [content] * 2
    assert (Records().best_score, Records().message) == (10, "")


@pytest.mark.parametrize("entry", [[], {"best_score": "many"}, {"best_score": -1}, {"highest": True}, {"sound": 1}])
def test_a_damaged_entry_costs_other_keys_nothing(file, entry):
    content = json.dumps({"other": 1, KEY: entry}).encode()
    file.write_bytes(content)
    assert "damaged" in Records().message
    assert json.loads(file.read_bytes())["other"] == 1 and Records().message == ""
    assert file.with_name("records.damaged-1.json").read_bytes() == content


def test_what_is_intact_in_a_damaged_entry_is_kept(file):
    file.write_text(json.dumps({KEY: {"best_score": 700, "highest": "nine"}}), encoding="utf-8")
    assert "highest must be a whole number" in Records().message
    assert Records().best_score == 700


def test_whole_numbers_with_a_point_are_no_damage(file):
    file.write_text(json.dumps({KEY: {"version": 1.0, "best_score": 700.0, "highest": 7.0}}), encoding="utf-8")
    assert (repr(Records()), Records().message) == ("Best score 700, highest balloon 7, sound on", "")


def test_a_newer_format_is_left_alone(file):
    content = json.dumps({KEY: {"version": 2, "best_score": [1]}}).encode()
    file.write_bytes(content)
    mine = Records()
    mine.raise_to(10, 4)
    assert file.read_bytes() == content and "version 2" in mine.message and mine.best_score == 10


def test_a_failed_write_keeps_the_old_file_and_is_made_up_for_later(file, monkeypatch):
    mine = Records()
    mine.raise_to(10, 4)
    content = file.read_bytes()

    def full(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", full)
        mine.raise_to(20, 4)
    assert file.read_bytes() == content and "No space left" in mine.message
    mine.raise_to(5, 4)
    assert Records().best_score == 20 and mine.message == ""


def test_a_held_lock_gives_a_message_and_no_hang(file, monkeypatch):
    monkeypatch.setattr(records, "_LOCK_SECONDS", 0.05)
    mine = Records()
    with FileLock(file.with_suffix(".lock")):
        mine.raise_to(10, 4)
    assert "holds its lock" in mine.message and not file.exists()


def test_the_default_folder_is_the_users_data_folder(monkeypatch, tmp_path):
    monkeypatch.delenv("WORKBENCH_DATA_DIR")
    monkeypatch.setattr(records, "user_data_path", lambda name, **_: tmp_path / name)
    assert Records().path == tmp_path / "game-balance-workbench" / "records.json"


def test_simulations_and_scripted_play_touch_no_records(data_folder):
    wb.simulate(SPEC, [1])
    balloons.study(SPEC, [1], "hint")
    play = wb.play(SPEC)
    play._repr_mimebundle_()
    play.act(play.hint())
    assert not data_folder.exists()
