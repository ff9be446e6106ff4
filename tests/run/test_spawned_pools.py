"""A designer's own process pool under `spawn`, which is how Windows and macOS start every process."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

GAME = """
from typing import Annotated
from workbench import kit

class Spec(kit.Spec):
    game: str = "{name}"
    add: Annotated[int, kit.Number(0, 99)] = 0

class State(kit.State):
    turn: int

class Game(kit.TurnGame):
    spec_type, state_type, compiled = Spec, State, False
    def moves(self, spec): return ["go"]
    def apply(self, spec, s, move, rng): s.turn += 1
    def over(self, spec, s): return s.turn == 2
    def score(self, spec, s, player): return {points} * s.turn + spec.add
"""
POOL = """
import multiprocessing, workbench as wb
from concurrent.futures import ProcessPoolExecutor

if __name__ == "__main__":
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        def scores(name):
            specs = [wb.load(name).change({"add": add}) for add in (1, 2)]
            print(name, *(runs["score_0"].mean() for runs in pool.map(wb.simulate, specs, (3, 3))))
"""


def printed(folder, *arguments):
    done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True, timeout=600)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


def test_a_game_of_a_cell_or_a_file_goes_with_its_spec_and_results_come_back(tmp_path):
    (tmp_path / "filed.py").write_text(GAME.format(name="filed", points=100), encoding="utf-8")
    steps = f"""
        scores("typed")
        exec({GAME.format(name="typed", points=20)!r})
        scores("typed")
        wb.load_game("filed.py")
        scores("filed")
        for spec in map(wb.load, ("typed", "filed")):
            changed = pool.submit(spec.change, dict(add=7)).result()
            print(changed.add, type(changed) is type(spec))
            print(pool.submit(wb.audit, spec, seeds=20).result().finding == wb.audit(spec, seeds=20).finding)
"""
    # As in a notebook, this __main__ has no file for the new process to run.
    assert printed(tmp_path, "-c", GAME.format(name="typed", points=10) + POOL + steps) == [
        *("typed 21.0 22.0", "typed 41.0 42.0", "filed 201.0 202.0"),
        *("7 True", "True") * 2,
    ]


def test_a_subclass_of_a_games_spec_comes_back_as_itself(tmp_path):
    noted = "\nclass Noted(Spec):\n    note: int = 0\n"
    steps = """
        changed = pool.submit(Noted(note=4).change, dict(add=7)).result()
        print(changed.add, changed.note, type(changed) is Noted)
"""
    assert printed(tmp_path, "-c", GAME.format(name="noted", points=10) + noted + POOL + steps) == ["7 4 True"]


def test_a_scripts_game_plays_in_a_pool_whose_process_has_workers_of_its_own(tmp_path):
    slowly = """
import os, time
from workbench import run as batch

troubles, feed = [], batch.process_pool.ProcessPool._feed

def noting_trouble(pool, worker):
    feed(pool, worker)
    troubles.extend(filter(None, [pool._failure]))

batch.process_pool.ProcessPool._feed = noting_trouble

def pid(game, spec, bot, seeds):
    time.sleep(0.02)
    return os.getpid(), game.score(spec, State(turn=2), 0)

def first_from_a_worker(spec):
    parts = batch.run_slices(spec, "random", range(1, 9999), pid, 2, most_rows=1)
    scores = [next((score for by, score in parts if by != os.getpid() or troubles), None)]
    return troubles or scores
"""
    steps = """
        scores("scripted")
        print(pool.submit(first_from_a_worker, Spec(add=5)).result())
"""
    script = GAME.format(name="scripted", points=10) + slowly + POOL + steps
    (tmp_path / "script.py").write_text(script, encoding="utf-8")
    assert printed(tmp_path, "script.py") == ["scripted 21.0 22.0", "[25]"]
