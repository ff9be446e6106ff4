"""A path that starts with ~ is in the home folder."""

from pathlib import Path

import pytest

import workbench as wb
from workbench.base.store import cache_home
from workbench.cli import main
from workbench.games import cards
from workbench.games.balloons.view.records import Records


@pytest.fixture
def home(tmp_path, monkeypatch):
    for folder in ("home", "here"):
        (tmp_path / folder).mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path / "here")
    yield tmp_path / "home"
    assert not Path("~").exists()


@pytest.mark.slow
def test_what_is_saved_there_is_read_from_there(ashdeck, home):
    assert ashdeck.save("~/deck.json") == home / "deck.json" and wb.load("~/deck.json") == ashdeck
    ashdeck.save_tables(Path("~/deck.xlsx"))
    assert ashdeck.with_tables("~/deck.xlsx").hash == ashdeck.hash
    play = wb.play(ashdeck).finish()
    play.save_case("~/cases/won.json", spec_file="~/deck.json")
    assert wb.replay("~/cases/won.json").snapshot() == play.snapshot()
    handed = {"consumption": {"tables": "~/deck.xlsx"}, "handed_to": "the port"}
    assert cards.freeze("~/deck.json", **handed) == home / "deck.manifest.json"
    assert not cards.check_manifest("~/deck.manifest.json").failures
    with pytest.raises(wb.SpecError, match="exists"):
        cards.freeze("~/deck.json")


def test_the_commands_expand_what_the_shell_leaves(home):
    assert main(["edit", "cards", "--out=~/specs/deck.json"]) == 0
    assert main(["vectors", "~/specs/deck.json", "--out=~/vectors"]) == 0
    assert main(["check", "~/vectors"]) == 0 and (home / "vectors/deck.json").is_file()


def test_so_do_the_folders_that_the_environment_names(home, monkeypatch):
    monkeypatch.setenv("WORKBENCH_CACHE_DIR", "~/cache")
    monkeypatch.setenv("WORKBENCH_DATA_DIR", "~/data")
    Records().raise_to(7, 3)
    assert cache_home() == home / "cache" and (home / "data/records.json").is_file()


def test_a_name_that_only_starts_with_the_sign_stays_here(ashdeck, home):
    assert ashdeck.save("~root.json") == Path("~root.json") and not list(home.iterdir())
