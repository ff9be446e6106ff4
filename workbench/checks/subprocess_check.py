"""Playing a run again in a new Python process, as a worker or tomorrow's replay would.

Python orders a set of strings differently in each process, which no check inside one process can see.
"""

import json
import os
import pickle
import subprocess
import sys
from collections.abc import Sequence

from workbench.checks.run_checks import NOT_DETERMINISTIC, CheckFailure, Probe
from workbench.game.replays.snapshots import EXACT, difference

_START_SECONDS = 120  # for imports and compiling
_MOST_SECONDS = 86_400  # a timeout cannot be infinite


def repeat_in_subprocess(probes: Sequence[Probe], seconds: float) -> tuple[Probe, CheckFailure] | None:
    """The first run that plays differently in a new process, with its failure. None if all agree."""
    import cloudpickle

    first, kind = probes[0], "cannot be sent to another process"
    first.moves = []
    try:
        job = cloudpickle.dumps((first.game, first.spec, [(probe.bot, probe.seed) for probe in probes]))
    except Exception as error:
        return first, CheckFailure(kind, f"a cluster could not run it: {error!r}")
    salt = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    environment = os.environ | {"PYTHONHASHSEED": salt, "PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    environment["PYTHONIOENCODING"] = "utf-8"  # a game may print anything
    # -P keeps the current folder off the path: a designer's random.py there would replace the library.
    command = [sys.executable, "-P", "-m", __name__]
    limit = min(_START_SECONDS + seconds * len(probes), _MOST_SECONDS)
    try:
        done = subprocess.run(command, input=job, capture_output=True, env=environment, timeout=limit)
    except subprocess.TimeoutExpired:
        return first, CheckFailure(kind, f"it had not finished there after {limit:g} s")
    if done.returncode:
        return first, CheckFailure(kind, done.stderr.decode(errors="replace").strip().rpartition("\n")[2])
    for probe, states in zip(probes, json.loads(done.stdout.splitlines()[-1]), strict=True):
        for position, (here, there) in enumerate(zip(probe.states, states, strict=False)):
            if found := difference({"state": json.loads(here)}, {"state": json.loads(there)}, EXACT, closed=True):
                probe.moves = probe.line if position == len(probe.states) - 1 else probe.line[:position]
                advice = "Does a rule or a bot loop over a set of strings, or use hash()? Sort the set first"
                return probe, CheckFailure(NOT_DETERMINISTIC, f"in a new Python process, {found}. {advice}")
    return None


def _main() -> None:
    game, spec, runs = pickle.load(sys.stdin.buffer)
    states = [Probe(game, spec, bot, seed).replayed_states() for bot, seed in runs]
    # On a line of its own, after whatever the game has printed.
    print("\n" + json.dumps(states))


if __name__ == "__main__":
    _main()
