"""The package keeps its promises, and its games keep one shape."""

from pathlib import Path

import pytest

import workbench
from tests import surface


def test_the_public_names_are_the_promised_ones():
    promised, found = set(surface.LIST.read_text(encoding="utf-8").splitlines()), set(surface.surface())
    assert promised - found == set(), "released names and arguments must keep working"
    assert found - promised == set(), "to promise these for good, run: python -m tests.surface"


@pytest.mark.parametrize("game", surface.GAMES)
def test_each_game_has_the_same_files(game):
    names = {path.stem for path in (Path(workbench.__file__).parent / "games" / game).glob("*.py")}
    shared = {"spec", "state", "rules", "moves", "bots", "runs", "describe", "view", "exhibits", "vectors", "game"}
    assert shared <= names
