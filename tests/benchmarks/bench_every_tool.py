"""Every tool, as a notebook shows it and as a command, on a small and a large game, with an empty cache and a full."""

import json
import os
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path
from unittest.mock import patch

import workbench as wb
from tests.benchmarks.bench_report import ROOT, python
from tests.benchmarks.timing import Figure, best_seconds
from workbench.game.interface import game_of

SEEDS, EFFORT = 200, 0.02
# A bot, a number with two values, a table with its column of copies, and a field of the state.
GAMES = {
    "dice": ("steady", "goal", (30, 50), ("faces", "sides"), "pot"),
    "roguelike": ("careful", "hp", (50, 90), ("cards", "count"), "hero.hp"),
}


def calls(name):
    wb.load_game("game.py")
    spec, (bot, path, ends, (table, copies), field) = wb.load(name), GAMES[name]
    runs, outcome = {"seeds": SEEDS, "bot": bot}, game_of(spec).outcome_for(spec)
    aim = [{"id": "aim", "metric": outcome, "low": 0.4, "high": 0.6, "runs": SEEDS, "bot": bot}]
    sessions = wb.observed(wb.simulate(spec, range(1001, 1051), bot)[[outcome]])
    contests = {"tournament": lambda: wb.tournament(spec, [bot, "random"], SEEDS)}
    return {
        "simulate": lambda: wb.simulate(spec, **runs),
        "check": lambda: wb.check(spec, aim),
        "compare": lambda: wb.compare(spec, spec.change({path: ends[1]}), **runs),
        "sweep": lambda: wb.sweep(spec, {path: ends}, **runs),
        "threshold": lambda: wb.threshold(spec, path, 0.5, between=ends, **runs),
        "sensitivity": lambda: wb.sensitivity(spec, {path: ends}, samples=16, **runs),
        "tune": lambda: wb.tune(spec, {path: ends}, aim, trials=5),
        "fit": lambda: wb.fit(spec, {path: ends}, sessions, **runs),
        "worth": lambda: wb.worth(spec, table, column=copies, **runs),
        "trace": lambda: wb.trace(spec, field, **runs),
        "time_to": lambda: wb.time_to(spec, field, 10, **runs),
        "studio": lambda: wb.studio(spec, **runs),
        "train": lambda: wb.train(spec, effort=EFFORT),
        "move_worth": lambda: wb.move_worth(spec, effort=EFFORT),
        "audit": lambda: wb.audit(spec, effort=EFFORT, **runs),
        **(contests if name == "dice" else {}),  # the roguelike has one player
        "history": wb.history,
    }


def commands(name):
    bot, path, ends, (table, _), _ = GAMES[name]
    runs = f"--bot {bot} --seeds {SEEDS}"
    return {
        "table": f"table {name} {table}",
        "simulate": f"simulate {name} {runs}",
        "check": f"check {name}",
        "compare --report": f"compare {name} {runs} --set {path}={ends[1]} --report compare.html",
        "audit --report": f"audit {name} {runs} --effort {EFFORT} --report audit.html",
    }


def show(call):
    result = call()
    return list(result._outputs()) if hasattr(result, "_outputs") else getattr(result, "_repr_mimebundle_", str)()


def timed(folder, name):
    """One process makes every call in turn, so only the first to need a library or a program pays for it."""
    python(folder, "-m", __spec__.name, name)
    return {f"wb.{tool}": taken for tool, taken in json.loads((folder / "seconds.json").read_bytes()).items()}


def timed_commands(folder, name):
    run = partial(python, folder, "-m", "workbench")
    return best_seconds(
        1, **{key: partial(run, *words.split(), "--game", "game.py") for key, words in commands(name).items()}
    )


def measure():
    for name in GAMES:
        for time in (timed, timed_commands):
            with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, WORKBENCH_CACHE_DIR=f"{home}/cache"):
                folder = shutil.copytree(ROOT / "workbench" / "starters" / name, Path(home, name))
                cold, warm = time(folder, name), time(folder, name)
            detail = ", ".join(f"{tool} {cold[tool]:.1f} / {warm[tool]:.1f}" for tool in sorted(cold, key=cold.get))
            kind = "calls" if time is timed else "commands"
            yield Figure(
                f"The {name} starter: processor seconds for all {kind}, warm", sum(warm.values()), detail=detail
            )


if __name__ == "__main__":
    seconds = best_seconds(1, **{tool: partial(show, call) for tool, call in calls(sys.argv[1]).items()})
    Path("seconds.json").write_text(json.dumps(seconds), encoding="utf-8")
