"""Every other test compiles with bounds checks. Users get other machine code, which must give the same answers."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numba
import pytest

import workbench as wb
from workbench.api import shipped_specs
from workbench.game.interface import game_of
from workbench.game.replays.snapshots import Tolerance, difference, recorded
from workbench.games import cards, farm


def answers():
    found = {}
    for name in shipped_specs():
        spec = wb.load(name)
        play = wb.play(spec)
        for _ in range(3):
            play.act(play.hint())
        found[f"{name} by hand"] = play.snapshot()
        for bot in game_of(spec).bots:
            if bot != "script" or spec.strategy:
                found[f"{name}, {bot}"] = wb.simulate(spec, 200 if name == "cards" else 2, bot).to_dict("list")
    found["exact"] = cards.exact(wb.load("cards")).to_dict("list")
    found["best fields"] = [farm.best(wb.load("farm"), season).rows for season in ("spring", "winter")]
    return recorded(found)


@pytest.mark.slow
def test_kernels_without_bounds_checks_give_the_same_answers():
    as_users_have_it = {name: value for name, value in os.environ.items() if name != "NUMBA_BOUNDSCHECK"}
    command, root = [sys.executable, "-m", "tests.test_unchecked_kernels"], Path(__file__).parents[1]
    unchecked = json.loads(subprocess.check_output(command, env=as_users_have_it, cwd=root))
    assert numba.config.BOUNDSCHECK and not unchecked.pop("checked")
    assert not difference(answers(), unchecked, Tolerance(), closed=True)


@pytest.mark.slow
def test_the_balloons_rules_give_the_same_answers_uncompiled():
    """A designer may switch numba off to use a debugger, and NumPy's small integers then overflow differently."""
    score = "wb.simulate(wb.load('balloons').change({'study.gestures': 3}), [1])['score'][0]"
    command = [sys.executable, "-W", "ignore", "-c", f"import workbench as wb; print({score})"]
    assert int(subprocess.check_output(command, env=os.environ | {"NUMBA_DISABLE_JIT": "1"})) == eval(score)


if __name__ == "__main__":
    print(json.dumps(answers() | {"checked": bool(numba.config.BOUNDSCHECK)}))
