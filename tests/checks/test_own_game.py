"""A game from a cell or a file gets every tool."""

import itertools
import math
import re
import sys
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

import workbench as wb
from tests.checks.pig import COMPILED, PLAIN, edited, run_cell
from workbench import kit
from workbench.game.registry import registered
from workbench.widgets.bundle import WIDGET_VIEW

SEEDS = range(1, 401)


def written(source, name="pig.py"):
    Path(name).write_text(source, encoding="utf-8")
    return name


def test_the_game_is_short_and_uses_only_public_names():
    assert len(PLAIN.splitlines()) < 100
    assert re.findall(r"from workbench.*|import workbench.*", COMPILED) == ["from workbench import kit"]
    assert set(re.findall(r"\bkit\.(\w+)", COMPILED)) <= set(kit.__all__)


@pytest.mark.slow
def test_play_undo_replay_and_picture(pig):
    play = wb.play(pig.change({"turns": 1}), seed=3)
    opening, blank = play.snapshot(), play.png()
    assert play.act(play.picture().region_at(100, 130).value) == []
    assert play.snapshot()["face"] == opening["rng"] * 48271 % 2147483647 % 6 + 1
    assert play.png().startswith(b"\x89PNG") and play.png() != blank
    play.undo()
    assert play.snapshot() == opening
    play.act("hold")
    with pytest.raises(wb.IllegalMove, match="the game is over"):
        play.act("roll")
    assert wb.replay(play.save("pig.json")).snapshot() == opening | {"turn": 1}
    assert {WIDGET_VIEW, "image/png"} <= wb.studio(pig, range(1, 21))._repr_mimebundle_()[0].keys()


def test_the_experiment_tools(pig):
    # In one turn, 10 points take two to five rolls with no 1 among them.
    rolls = (faces for count in range(2, 6) for faces in itertools.product(range(2, 7), repeat=count))
    chance = sum(6.0 ** -len(faces) for faces in rolls if sum(faces[:-1]) < 10 <= sum(faces))
    easy = pig.change({"goal": 10, "turns": 1})
    runs = wb.simulate(easy, range(1, 4001), workers=1)
    assert runs["won"].mean() == pytest.approx(chance, abs=0.025)
    assert runs.equals(wb.simulate(easy, range(1, 4001), workers=3))
    assert wb.compare(easy, easy.change({"turns": 2}), SEEDS).table["verdict"]["won"] == "higher"
    swept = wb.sweep(easy, {"turns": [1, 2, 3]}, SEEDS).table["won"]
    assert list(swept) == pytest.approx([1 - (1 - chance) ** turns for turns in (1, 2, 3)], abs=0.06)
    target = {"id": "likely", "metric": "won", "low": 1 - (1 - chance) ** 2.3, "runs": 600}
    assert not wb.check(easy, [target]).passed
    tuned = wb.tune(easy, {"turns": (1, 5)}, [target], trials=3)
    assert tuned.met and tuned.spec.turns == 3 and wb.check(tuned.spec).passed


@pytest.mark.slow
def test_a_cluster_is_sent_a_cell_or_a_file(pig):
    expected = wb.simulate(pig, SEEDS, workers=1)
    options = {"n_workers": 1, "threads_per_worker": 2, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(**options, silence_logs=50) as cluster, Client(cluster, set_as_default=False) as client:
        assert wb.simulate(pig, SEEDS, workers=client).equals(expected)
        for loser in (1, 2):
            wb.load_game(written(edited(PLAIN, "0 if state.face == 1", f"0 if state.face == {loser}")))
            Path("pig.py").unlink()
            rows = wb.simulate(wb.load("pig"), SEEDS, workers=client)
            assert rows.equals(wb.simulate(wb.load("pig"), SEEDS, workers=1)) and rows.equals(expected) == (loser == 1)


@pytest.mark.slow
def test_the_compiled_game_gives_the_same_rows_and_passes_the_check(pig):
    spec = pig.change({"hold_at": 13})
    expected = wb.simulate(spec, SEEDS)
    game = wb.load_game(written(COMPILED))
    assert type(game).__name__ == "FastPig" and wb.simulate(spec, SEEDS).equals(expected)
    assert [wb.simulate(spec, 2, bot).attrs["compiled"] for bot in ("steady", "coin")] == [True, False]
    assert wb.check_game(game, [1, 2]).problems == ()


def test_running_the_cell_again_changes_the_rules_for_old_specs_and_plays(pig):
    play = wb.play(pig, seed=3)
    play.act("roll")
    run_cell(edited(PLAIN, "state.rng % 6 + 1", "6", "] = 50", "] = 60"))
    assert set(wb.simulate(pig, SEEDS)["banked"]) == {54}  # 24, 24 and then 6 to pass 50
    assert play.use(wb.load("pig")) == 0 and play.snapshot()["pot"] == 6
    run_cell(edited(PLAIN, 'game: str = "pig"', 'game: str = "pig"\n    sides: int = 6'))
    with pytest.raises(wb.SpecError, match="made before PigSpec gained sides"):
        wb.play(pig)


def test_saved_work_keeps_its_numbers_when_the_defaults_change(pig):
    wb.play(pig).finish().save("replay.json")
    run_cell(edited(PLAIN, "] = 50", "] = 10"))
    assert wb.replay("replay.json").spec.goal == 50 and wb.load("pig").hash != pig.hash


@pytest.mark.slow
def test_the_command_line_takes_a_game_and_a_saved_file_never_loads_one(pig, command):
    pig.save("specs/pig.json"), wb.play(pig).finish().save("replay.json")
    written(PLAIN)
    del registered()["pig"]
    for source in ("specs/pig.json", "replay.json", "pig", "pig.py"):
        code, printed = command("check", source)
        assert code == 2 and "--game" in printed and "pig" not in registered()
    code, printed = command("simulate", "pig", "--game", "pig.py", "--seeds", "50", "--set", "turns=7")
    assert code == 0 and "50 runs: pig" in printed
    code, printed = command("check", "--game", "pig.py")
    assert code == 0 and "pig passed every check" in printed and "All 2 passed" in printed
    assert command("vectors", "--game", "pig.py")[0] == command("check", "exports/vectors/pig.json")[0] == 0
    code, printed = command("check", "--game", written(edited(PLAIN, "kit.IllegalMove", "KeyError")))
    assert code == 1 and "error: pig.py: a bad move crashes" in printed


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1", "defines no game"),
        ("\n\n1 / 0", "line 3: ZeroDivisionError"),
        ("def (", "SyntaxError"),
        ("raise SystemExit", "SystemExit"),
        (edited(PLAIN, "def step(", "def go("), "the game Pig needs step"),
        (edited(PLAIN, '    outcome = "won"\n', ""), "needs outcome"),
        (edited(PLAIN, '    game: str = "pig"\n', ""), "a line like game: str"),
        (edited(PLAIN, '"pig"', '"farm"'), "the name of a shipped game"),
        (edited(PLAIN, '"Tosses a coin", choose=', ""), "choose=function"),
        (edited(PLAIN, 'coin", choose=', 'coin", "roll", caveat='), "choose=function"),
    ],
    ids=lambda value: value[:24],
)
def test_a_faulty_file_is_named_with_its_fault(source, message):
    with pytest.raises(wb.SpecError, match=f"pig.py: .*{message}"):
        wb.load_game(written(source))


def test_a_metric_that_does_not_fit_its_column_is_never_rounded():
    run_cell(edited(PLAIN, '"banked": state.banked}', '"banked": state.banked + 0.5}'))
    with pytest.raises(wb.SpecError, match=r"metric 'banked' must be int32, and `measure` gives \d+\.5"):
        wb.simulate(wb.load("pig"), SEEDS)


def test_a_spec_with_a_field_called_frozen_is_not_taken_for_a_manifest(command):
    run_cell(PLAIN.replace('    game: str = "pig"\n', '    game: str = "pig"\n    frozen: bool = False\n'))
    assert command("check", wb.load("pig").change({"frozen": True}).save("icy.json")) == (
        0,
        "icy.json: pig states no targets.\n\n",
    )


@pytest.mark.slow
def test_the_check_is_not_upset_by_the_folder_or_by_what_a_game_prints(monkeypatch):
    written("raise SystemExit('not the library')", "random.py")
    monkeypatch.setattr(sys, "path", [folder for folder in sys.path if folder])
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    run_cell(PLAIN.replace("        return State(", "        print('掷')\n        return State("))
    assert wb.check_game("pig", [1], seconds=math.inf).problems == ()


def test_vectors_never_replace_a_regression_case(pig, command):
    case = wb.play(pig).finish().save_case("cases/pig.json")
    before = case.read_bytes()
    code, printed = command("vectors", "pig", "--out", "cases")
    assert code == 2 and "holds no vectors" in printed and case.read_bytes() == before
    assert command("vectors", "pig")[0] == command("vectors", "pig")[0] == 0


def test_a_game_file_is_named_by_a_path():
    with pytest.raises(wb.SpecError, match="expected the path of a file, not None"):
        wb.load_game(None)
