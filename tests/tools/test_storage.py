"""Where a search keeps its trials."""

import os
import sqlite3
from pathlib import Path

import pytest

import workbench as wb
from tests.tools.dice import Dice
from workbench.optimise.halving import SuccessiveHalving
from workbench.tools.tune import trial_store


@pytest.fixture
def tune(dice, tmp_path, monkeypatch):
    """Tunes with a store, and returns the result with how many runs it took."""
    monkeypatch.chdir(tmp_path)

    def tuned(storage, trials=4):
        Dice.runs = 0
        target = {"id": "t", "metric": "score", "low": 1.2, "runs": 10}
        return wb.tune(dice, ["boost"], [target], trials=trials, storage=storage, workers=1), Dice.runs

    return tuned


@pytest.mark.slow
@pytest.mark.parametrize("name", ["a%20b.db", "50% #1 试.db", "sqlite:///t.db", *["why?.db"] * (os.name != "nt")])
def test_the_trials_go_into_the_file_that_was_named(tune, name):
    (first, all_runs), (again, later_runs) = tune(name), tune(name)
    assert os.listdir() == [name.removeprefix("sqlite:///")]  # noqa: PTH208
    assert again.spec == first.spec and later_runs <= 80 < all_runs  # 3 tries on fresh seeds, and 5 spot checks


@pytest.mark.parametrize(
    ("storage", "message"), [(True, "expected the path of a file, not True"), ("mysql://db/x", "not a server")]
)
def test_storage_must_be_a_path(tune, storage, message):
    with pytest.raises(wb.SpecError, match=message):
        tune(storage)
    assert not list(Path().iterdir())


@pytest.mark.slow
def test_a_second_search_is_refused_while_the_first_has_the_file(tune):
    with trial_store.stored_history("t.db", "a question", "", SuccessiveHalving(list), 0):
        for _ in range(2):
            with pytest.raises(wb.SpecError, match="t.db: another `tune` is using it"):
                tune("t.db")
    assert tune("t.db")[0].met


@pytest.mark.slow
@pytest.mark.parametrize(("pragma", "cause"), [("query_only = 1", "readonly"), ("max_page_count = 1", "disk is full")])
def test_a_disk_that_cannot_be_written_is_named_and_loses_nothing(tune, monkeypatch, pragma, cause):
    first, _ = tune("t.db")
    connect = sqlite3.connect

    def hampered(*arguments, **options):
        database = connect(*arguments, **options)
        database.execute(f"pragma {pragma}")
        return database

    with monkeypatch.context() as patch, pytest.raises(wb.SpecError, match=f"t.db: cannot be .*{cause}"):
        patch.setattr(sqlite3, "connect", hampered)
        tune("t.db", trials=200)
    again, runs = tune("t.db")
    assert again.met and len(again.trials) >= len(first.trials) and runs < 200
