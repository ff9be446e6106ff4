"""No run is played twice, and a run that is recalled is the one that would have been played."""

import numpy as np
import pytest

import workbench as wb
from tests.tools.dice import Dice, DiceSpec
from workbench.cli import main
from workbench.game.interface import game_of
from workbench.game.registry import register_kept
from workbench.run import Job
from workbench.tools.common import kept_runs
from workbench.tools.common.kept_runs import keeping_runs, run_or_recall


def played(spec, *lists, bot=None):
    jobs = [Job(spec, game_of(spec).check_bot(spec, bot), seeds) for seeds in lists]
    counts, total = [], sum(map(len, lists))
    assert list(run_or_recall(jobs, total, 1, counts.append)) == jobs
    assert sum(counts) == total and [job.finished for job in jobs] == list(map(len, lists))
    return [job.columns for job in jobs]


@pytest.fixture
def fights(ashdeck, monkeypatch):
    """How many of them each slice has played."""
    game, counts = type(game_of(ashdeck)), []
    runner = game.runner

    def counting(*arguments):
        run = runner(*arguments)
        return lambda columns: (counts.append(len(columns["seed"])), run(columns))[1]

    monkeypatch.setattr(game, "runner", counting)
    monkeypatch.setattr(kept_runs, "WORTH_A_FILE_SECONDS", 1e-9)
    return counts


def test_known_partly_known_and_new_seeds_come_in_their_order(monkeypatch):
    monkeypatch.setattr(kept_runs, "MOST_ROWS", 12)
    lists = range(3, 6), range(8, 31), range(9, 1, -1), range(40, 45), range(1, 3)
    expected = played(DiceSpec(), *lists)
    with keeping_runs():
        played(DiceSpec(), range(1, 21))
        Dice.runs = 0
        np.testing.assert_equal(played(DiceSpec(), *lists), expected)
    assert Dice.runs == 18 + 5


def test_specs_that_share_a_hash_but_play_differently_share_no_runs():
    class LootSpec(DiceSpec):
        game: str = "kept-loot"
        loot: dict[str, int]

    with register_kept(), keeping_runs():

        class Loot(Dice):
            spec_type = LootSpec

            def snapshot(self, spec, state):
                first = next(iter(spec.loot.values()))
                return super().snapshot(spec, state) | {"score": first * (10.0 if spec.id == "rich" else 1.0)}

        specs = [
            LootSpec(loot={"coin": 1, "gem": 5}),
            LootSpec(loot={"gem": 5, "coin": 1}),
            LootSpec(loot={"coin": 1, "gem": 5}, id="rich"),
        ]
        assert [played(spec, range(1, 3))[0]["score"].tolist() for spec in specs] == [[1, 1], [5, 5], [10, 10]]


def test_a_report_plays_for_its_targets_only_what_the_comparison_did_not(ashdeck, fights, tmp_path):
    old = ashdeck.change({"targets": [{"id": "t", "metric": "won", "bot": "greedy", "low": 0.1, "runs": 50}]})
    wb.compare(old, old.change({"params.enemyHp": 55}), 40, "greedy").report(tmp_path / "r.html")
    assert sum(fights) == 2 * 50


def test_the_command_keeps_the_old_side_for_the_next_change(fights, tmp_path, monkeypatch, capsys):
    def compared(hp, *options):
        fights.clear()
        assert main(["compare", "cards", "--set", f"params.enemyHp={hp}", "--seeds", "40", *options]) == 0
        return sum(fights), capsys.readouterr().out

    compared(50, "--bot", "random")  # so that the kernels are loaded
    monkeypatch.setattr("workbench.base.store.cache_home", lambda: tmp_path)
    count, first = compared(55, "--bot", "greedy")
    assert (count, compared(56, "--bot", "greedy")[0], compared(56, "--bot", "random")[0]) == (80, 40, 80)
    assert compared(55, "--bot", "greedy") == (0, first)
    for number, file in enumerate((tmp_path / "runs").iterdir()):
        content = file.read_bytes()
        file.write_bytes(content[:200] if number % 2 else content[:200] + bytes(50) + content[250:])
    assert compared(55, "--bot", "greedy") == (80, first)


def test_files_are_of_this_code_and_of_shipped_games_and_are_few(ashdeck, fights, tmp_path, monkeypatch):
    monkeypatch.setattr(kept_runs, "_PACKAGE", tmp_path)
    monkeypatch.setattr(kept_runs, "MOST_FILES", 2)
    for rules, count, files in (("a", 9, 1), ("a", 0, 1), ("b", 9, 2), ("c", 9, 2)):
        (tmp_path / "rules.py").write_text(rules, "utf-8")
        fights.clear()
        with keeping_runs(tmp_path / "runs"):
            played(ashdeck, range(1, 10))
            played(DiceSpec(), range(1, 10))
        assert (sum(fights), len(list((tmp_path / "runs").iterdir()))) == (count, files)


@pytest.mark.parametrize(("good", "bad"), [(b"'<i8'", b"'<i4'"), (b"(3000,)", b"(3000, ")])
def test_a_file_with_one_wrong_byte_is_not_believed(ashdeck, fights, tmp_path, good, bad):
    with keeping_runs(tmp_path / "runs"):
        expected = played(ashdeck, range(1, 3001))
    (file,) = (tmp_path / "runs").iterdir()
    assert good in file.read_bytes()
    file.write_bytes(file.read_bytes().replace(good, bad, 1))
    with keeping_runs(tmp_path / "runs"):
        np.testing.assert_equal(played(ashdeck, range(1, 3001)), expected)
    assert sum(fights) == 2 * 3000


def test_a_folder_that_cannot_be_made_costs_nothing(ashdeck, fights, tmp_path):
    (tmp_path / "file").touch()
    with keeping_runs(tmp_path / "file" / "runs"):
        assert len(played(ashdeck, range(1, 10))[0]["won"]) == 9
