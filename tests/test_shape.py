"""The games keep one shape."""

from pathlib import Path

import pytest

import workbench
from tests.promises import surface


@pytest.mark.parametrize("game", surface.GAMES)
def test_each_game_has_the_same_files(game):
    names = {path.stem for path in (Path(workbench.__file__).parent / "games" / game).glob("*.py")}
    shared = {"spec", "state", "rules", "moves", "bots", "runs", "describe", "view", "exhibits", "vectors", "game"}
    assert shared <= names
