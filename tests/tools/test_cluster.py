"""The same calls on a real cluster of worker processes, on loopback."""

import os
import signal
import sys
import threading
import time
from pathlib import Path
from types import ModuleType

import pytest
from distributed import Client, LocalCluster

import workbench as wb
from tests.tools.dice import Dice
from tests.versus.odds import OddsSpec, paths
from workbench.game.registry import register_kept
from workbench.run import run_slices

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(**options, silence_logs=50) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


def test_a_tournament_and_matchups_give_identical_rows(client):
    spec = OddsSpec(seats=3, strengths=(1, 2, 3))
    for tool in (
        lambda workers: wb.tournament(spec, ["a", "b", "c"], 200, workers=workers),
        lambda workers: wb.matchups(spec, paths(spec), ["a", "b"], 200, workers=workers),
    ):
        assert tool(client).table.equals(tool(1).table)


def test_every_tool_gives_identical_rows(client, ember):
    seeds, nerfed = range(1, 5001), ember.change({"cards.inferno.damage": 18})
    assert wb.simulate(ember, seeds, workers=client).equals(wb.simulate(ember, seeds, workers=2))
    for tool in (
        lambda workers: wb.compare(ember, nerfed, seeds[:500], workers=workers),
        lambda workers: wb.sweep(ember, {"params.enemyHp": [100, 120]}, seeds, workers=workers),
        lambda workers: wb.tune(nerfed, ["params.enemyHp"], ember.targets[:1], trials=3, workers=workers),
    ):
        assert tool(client).table.equals(tool(2).table)


def test_a_worker_keeps_a_cells_game_of_turns_and_so_its_machine_code(client, monkeypatch):
    def which_game(game, spec, bot, seeds):
        return os.getpid(), id(game), game.runs_compiled(spec, bot)

    monkeypatch.setitem(sys.modules, "__main__", main := ModuleType("__main__"))
    with register_kept():
        exec((Path(__file__).parents[1] / "turns" / "games.py").read_text(encoding="utf-8"), vars(main))
        spec = main.TricksSpec()
        assert wb.simulate(spec, 300, workers=client).equals(wb.simulate(spec, 300, workers=1))
        seen = {each for _ in range(2) for each in run_slices(spec, "random", range(1, 21), which_game, client)}
    assert len(seen) == len({pid for pid, *_ in seen}) and all(compiled for *_, compiled in seen)


def test_the_default_client_is_used_without_being_named(client, dice):
    with Client(client.scheduler.address):
        runs = wb.simulate(dice, range(1, 101))
    assert len(runs) == 100 and Dice.runs == 0


def test_a_worker_lost_in_mid_run_loses_no_row(client, dice):
    seeds, killed = range(1, 1501), []
    address, process = next(iter(client.run(os.getpid).items()))

    def kill_when_busy():
        for _ in range(3000):
            if client.run(lambda: Dice.runs, workers=[address])[address] > before + 30:
                os.kill(process, signal.SIGTERM if os.name == "nt" else signal.SIGKILL)
                return killed.append(process)
            time.sleep(0.02)
        return None

    before = client.run(lambda: Dice.runs)[address]
    killer = threading.Thread(target=kill_when_busy)
    killer.start()
    runs = wb.simulate(dice.change({"pause": 0.005}), seeds, workers=client)
    assert killed, "the run ended before the worker was lost"
    killer.join()
    assert runs.equals(wb.simulate(dice, seeds, workers=1))


def test_a_closed_client_is_named(client, dice):
    closing = Client(client.scheduler.address, set_as_default=False)

    def close_when_busy():
        while not any(client.processing().values()):
            time.sleep(0.02)
        closing.close()

    closer = threading.Thread(target=close_when_busy, daemon=True)
    closer.start()
    for seeds in (100_000, 5):  # in mid-run, then from the start
        with pytest.raises(wb.SpecError, match="the Dask client is closed"):
            wb.simulate(dice.change({"pause": 0.01}), seeds, workers=closing)
        closer.join()
