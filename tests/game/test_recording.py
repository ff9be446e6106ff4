"""Each shipped game's quick recorder gives what its snapshots give, move by move."""

import math
from importlib import import_module

import numpy as np
import pytest

import workbench as wb
from workbench.game.interface import Game, game_of
from workbench.game.recording import number_at, numeric_fields

SNAPSHOT = {"hp": 3, "name": "x", "won": [True, 0.5], "bag": {}, "best": None, "v1.2": {"cost": 10**400}}


def test_fields_are_the_paths_of_a_snapshots_numbers():
    assert list(numeric_fields(SNAPSHOT)) == ["hp", "won.length", "won.0", "won.1", "bag.*", "best", "v1.2.cost"]
    paths = ["hp", "won.length", "won.0", "won.1", "v1.2.cost"]
    assert [number_at(SNAPSHOT, path) for path in paths] == [3, 2, 1, 0.5, math.inf]
    assert all(math.isnan(number_at(SNAPSHOT, path)) for path in ["name", "won.2", "bag.axe", "best", "hp.x", "won"])


def short(name):
    changes = {"farm": {"economy.hours": 1}, "balloons": {"study.gestures": 20}, "racer": {"race.laps": 1}}
    return wb.load(name).change(changes.get(name, {}))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "bot"),
    [
        ("cards", "script"),
        ("cards", "optimal"),
        ("cards-rich", "random"),
        ("farm", None),
        ("balloons", None),
        ("racer", None),
    ],
)
def test_a_quick_recorder_agrees_with_the_snapshots(name, bot):
    spec, seeds = short(name), np.array([5, 77_001])
    game = game_of(spec)
    bot, in_snapshot = game.check_bot(spec, bot), Game.trace_fields(game, spec)
    if name.startswith("cards"):
        fields = [field for field in game.trace_fields(spec) if field in in_snapshot]
        assert {field for field in in_snapshot if "*" not in field} - set(fields) == {"rng"}
    else:
        fields = list(import_module(f"workbench.games.{name}.engine.describe").readers(spec))
        assert set(fields) <= set(in_snapshot)
    starts, values = game.recorder(spec, bot, fields)(seeds)
    expected_starts, expected = Game.recorder(game, spec, bot, fields)(seeds)
    assert starts.tolist() == expected_starts.tolist()
    np.testing.assert_array_equal(values, expected)


def test_fights_longer_than_the_first_tape_are_recorded_whole():
    spec = wb.load("cards-rich").change({"params.enemyHp": 900, "params.playerHp": 900, "params.turnLimit": 30})
    starts, values = game_of(spec).recorder(spec, "greedy", ["player.hp", "lastTurn"])(np.arange(1, 6))
    assert np.diff(starts).min() > 32
    rows = wb.simulate(spec, range(1, 6), "greedy")
    assert values[starts[1:] - 1].tolist() == rows[["playerHp", "lastTurn"]].to_numpy().tolist()
