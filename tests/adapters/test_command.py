import _thread
import json
import math
import re
import shutil
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest

import workbench as wb
from tests.programs import require
from workbench import kit
from workbench.adapters.program import Launch
from workbench.cli import main
from workbench.game.interface import game_of
from workbench.game.registry import register_kept, registered

ARGV = [sys.executable, "-S", "duel.py"]
MANUAL = Path(__file__).parents[2] / "docs" / "engines.md"
SEEDS = range(1, 21)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copy(Path(__file__).with_name("duel.py"), tmp_path)
    monkeypatch.chdir(tmp_path)
    with register_kept():
        yield


def connected(numbers=None, argv=ARGV, **options):
    Path("duel.json").write_text(json.dumps(numbers or {"power": 2}), encoding="utf-8")
    return wb.from_command(argv, "duel.json", **options)


def starts():
    return [json.loads(line) for line in Path("starts.log").read_text(encoding="utf-8").splitlines()]


def test_rows_follow_the_seeds_whatever_order_the_program_writes():
    runs = wb.simulate(connected(), [13, 8, 25, 4], "backwards", workers=2)
    assert runs["score"].tolist() == [6, 16, 10, 8] and runs["won"].tolist() == [False, True, True, False]
    assert runs["prize"].fillna(-1).tolist() == [-1, 4, -1, 2] and runs["won"].dtype == bool
    assert sorted(job["seeds"] for job in starts()) == [[1], [13, 8], [25, 4]]


@pytest.mark.slow
def test_every_tool_takes_it():
    spec = connected({"power": 2, "targets": [{"id": "half", "metric": "won", "low": 0.45, "high": 0.55, "runs": 900}]})
    result = wb.compare(spec, spec.change({"power": 5}), range(1, 1001))
    assert result.table.loc["won", ["a", "b"]].tolist() == [0.5, 0.8] and len(starts()) < 14
    assert "Seeds to try in the game" in result.report("change.html").read_text(encoding="utf-8")
    assert wb.sweep(spec, {"power": [1, 3]}, SEEDS).table["score"].tolist() == [4.5, 13.5]
    assert wb.check(spec).passed and "targets" not in starts()[0]["spec"]
    tuned = wb.tune(spec, ["power"], [{"id": "half", "metric": "won", "low": 0.65, "runs": 900}], trials=4)
    assert tuned.met and json.loads(tuned.spec.save_numbers("new.json").read_text()) == {"power": 4}
    with pytest.raises(wb.SpecError, match="played by another program, so it has no board"):
        wb.play(spec)


def test_any_file_comes_back_in_its_own_shape():
    numbers = {
        "seed": 5,
        "id": "mine",
        "_note": None,
        "copy": True,
        "model_config": 1.5,
        "targets": ["orc", "elf"],
        "max hp": {"a.b": -3, "json": 0.25, "empty": {}},
        "levels": [10, 20.5, [1, 2], {"id": 7}],
        "cards": [{"id": "fire", "cost": 1, "copy": 2}, {"id": "ice", "cost": 2.5, "copy": 1}],
        "foes": [{"id": "rat", "hp": 3}, {"id": "bat", "flies": True}],
        "map": [0] * 101,
    }
    spec = connected(numbers)
    assert spec.to_numbers() == numbers and wb.load(spec.save("saved.json")).to_numbers() == numbers
    assert list(spec.parameters()) == [
        *("seed_", "copy_", "model_config_", "max hp.a.b", "max hp.json_", "levels.0", "levels.1", "levels.2.0"),
        *("levels.2.1", "levels.3.id", "cards.fire.cost", "cards.fire.copy_", "cards.ice.cost", "cards.ice.copy_"),
        *("foes.rat.hp", "foes.bat.flies"),
    ]
    assert [spec.parameter(path).usual for path in ("seed_", "max hp.a.b", "max hp.json_")] == [
        (1, 10),
        (-6, 0),
        (0, 1),
    ]
    changed = spec.change({"seed_": 6, "levels.2.1": 9, "cards.fire.cost": 1.5, "foes.bat.flies": False})
    numbers["seed"], numbers["levels"][2][1], numbers["cards"][0]["cost"], numbers["foes"][1]["flies"] = (
        6,
        9,
        1.5,
        False,
    )
    wb.simulate(changed, [2])
    assert starts()[-1]["spec"] == numbers and spec.table("cards")["cost"].tolist() == [1, 2.5]
    with pytest.raises(wb.SpecError, match="foes.rat.hp: must be a whole number"):
        spec.change({"foes.rat.hp": 2.5})


@pytest.mark.parametrize(
    ("bot", "message"),
    [
        ("crash", "failed with exit code 3. The first seed with no line is 7"),
        ("skip", "quit with no line in `out` for seed 7."),
        ("garbage", "not a JSON object. Line 7 of `out` is 'seed 7: won'"),
        ('{"seed": 6}', "a second line for seed 6"),
        ('{"seed": 99}', "no `seed` of its job. Line 7"),
        ('{"seed": [7]}', "no `seed` of its job. Line 7"),
        ('{"score": "12"}', "gave 'score' as \"12\" for seed 7, not a number or null"),
        ('{"won": null}', "gave 'won' as null for seed 7, not true or false"),
        ('{"won": 2}', "gave 'won' as 2 for seed 7"),
        ('{"score": "-"}', "gave no 'score' for seed 7"),
        ('{"luck": 1}', "gave 'luck' for seed 7, and not on its first run"),
    ],
)
def test_a_failure_is_named_and_the_rows_before_it_are_kept(bot, message):
    with pytest.raises(wb.SpecError, match=re.escape(message)) as raised:
        wb.simulate(connected(), SEEDS, bot, workers=1)
    assert "Its last output:\n  about to misbehave\nwb.partial_result()" in str(raised.value)
    assert raised.value.partial is wb.partial_result() and wb.partial_result()["score"].tolist() == [2, 4, 6, 8, 10, 12]


def assert_ended():
    for thread in [thread for thread in threading.enumerate() if thread.name.startswith("workbench")]:
        thread.join(30)
    for pid in map(int, Path("pids").read_text(encoding="utf-8").split()):
        for _ in range(1000):
            try:
                if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                    break
            except psutil.NoSuchProcess:
                break
            time.sleep(0.01)
        else:
            pytest.fail(f"process {pid} is still running")


@pytest.mark.slow
def test_a_hang_is_stopped_with_its_children():
    with pytest.raises(wb.SpecError, match="after 2 s in which it neither wrote.* first seed with no line is 7"):
        wb.simulate(connected(timeout=2), SEEDS, "hang")
    assert len(wb.partial_result()) == 6
    assert_ended()


@pytest.mark.slow
def test_an_interrupt_stops_the_program():
    def interrupt_when_hung(pids=Path("pids").absolute()):  # noqa: B008
        while not pids.exists():
            time.sleep(0.01)
        _thread.interrupt_main()

    threading.Thread(target=interrupt_when_hung, daemon=True).start()
    with pytest.raises(wb.Interrupted):
        wb.simulate(connected(), SEEDS, "hang")
    assert_ended()


def test_a_program_that_is_slow_to_start_is_started_seldom(monkeypatch):
    spec, sizes = connected(), []

    def five_seconds_and_a_millisecond_a_seed(job):
        sizes.append(len(job["seeds"]))
        lines = "".join(f'{{"seed": {seed}, "won": true}}\n' for seed in job["seeds"])
        return Launch(lines.encode(), "", "", 5 + sizes[-1] / 1000)

    monkeypatch.setattr(game_of(spec).program, "launch", five_seconds_and_a_millisecond_a_seed)
    wb.simulate(spec, 60_000, workers=2)
    assert len(sizes) <= 10 and max(sizes) <= 25_000
    sizes.clear()
    wb.compare(spec, spec.change({"power": 3}), 5000, workers=2)
    assert sizes == [5000, 5000]


def test_text_needs_its_labels():
    with pytest.warns(UserWarning, match="Left out, as they are not numbers: side"):
        assert "side" not in wb.simulate(connected(), [1], "talker")
    spec = connected(metrics={"side": kit.Metric("", labels=("even", "odd"))}, outcome="side")
    assert wb.simulate(spec, [3, 4], "talker")["side"].tolist() == ["odd", "even"]


def test_no_shell_and_no_saved_command():
    spec = connected(argv=[*ARGV, "$HOME; touch hacked", "starts.log"])
    wb.simulate(spec, [2])
    assert starts()[0]["argv"][0] == "$HOME; touch hacked" and "duel.py" not in spec.save("saved.json").read_text()
    del registered()[spec.game]
    with pytest.raises(wb.SpecError, match="no saved file supplies a command. First call wb.from_command"):
        wb.load("saved.json")
    Path("connect.py").write_text(f"import workbench as wb\nwb.from_command({ARGV}, 'duel.json')", encoding="utf-8")
    assert main(["simulate", "saved.json", "--game", "connect.py", "--seeds", "3"]) == 0
    assert main(["check", "saved.json", "--game", "connect.py"]) == 0


def test_each_spec_keeps_its_program_and_the_rules_follow_its_files():
    def rules(spec):
        return wb.simulate(spec, [2]).attrs["rules"]

    Path("scripts").mkdir()
    first, second = connected(argv=[*ARGV, "starts.log"], watch="scripts"), connected(argv=[*ARGV, "second"])
    seen = [rules(second), rules(first)]
    assert rules(first) == seen[1] and starts()[-1]["argv"] == ["starts.log"]
    for path in ("duel.py", "scripts/enemy.gd"):
        with Path(path).open("a", encoding="utf-8") as file:
            file.write("# an edit\n")
        seen.append(rules(first))
    assert len(set(seen)) == 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"argv": "godot -s duel.gd"}, "must be a list of words"),
        ({"argv": []}, "must be a list of words"),
        ({"argv": ["./no-such-build"]}, "not a program that can be run"),
        ({"timeout": 0}, "timeout: must be"),
        ({"metrics": ["won"]}, "metrics: must be like"),
        ({"watch": ["nowhere"]}, "does not exist"),
        ({"outcome": "wom"}, "Did you mean 'won'"),
        ({"numbers": {"game": "command-duel", "spec_version": 1}}, "is a saved spec"),
        ({"argv": [*ARGV[:2], "-c", "pass"]}, "quit with no line in `out` for seed 1. It printed nothing"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(wb.SpecError, match=message):
        wb.simulate(connected(**options), 2)


@pytest.mark.slow
def test_the_manuals_godot_script():
    require(shutil.which("godot3-server"), "this test needs Debian's godot3-server")
    text = MANUAL.read_text(encoding="utf-8")
    script = re.search(r"```gdscript\n(.*?)```", text, re.DOTALL)[1]
    Path("duel.gd").write_text(script, encoding="utf-8")
    spec = connected(json.loads(re.search(r"With `(.*?)` in", text)[1]), ["godot3-server", "-s", "duel.gd"])
    runs = wb.simulate(spec, 4000, workers=2)
    assert runs[:50].equals(wb.simulate(spec, 50, workers=1))
    # Three or more hits of six, and then four or more.
    assert runs["won"].mean() == pytest.approx(42 / 64, abs=4 * math.sqrt(0.25 / 4000))
    tougher = wb.compare(spec, spec.change({"enemy.hp": 40}), 4000).table.loc["won"]
    assert tougher["low"] < 22 / 64 - 42 / 64 < tougher["high"]
    Path("duel.gd").write_text(script.replace("numbers.enemy.hp", "numbers.enemy.health"), encoding="utf-8")
    with pytest.raises(wb.SpecError, match="(?s)Its last output:.*Invalid get index 'health'"):
        wb.simulate(connected(spec.to_numbers(), ["godot3-server", "-s", "duel.gd"], timeout=3), 50)
