"""Fills the kernel cache in a process of low priority, while the designer is still reading the first notebook."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from workbench.api import load, play, shipped_specs
from workbench.base.errors import SpecError
from workbench.base.store import can_be_written
from workbench.base.threads import exit_with
from workbench.tools.history.recording import unlogged

_BRIEFLY = 0.001


@contextmanager
def warming() -> Iterator[None]:
    """Warm the cache until the block ends. A notebook that gets there first just compiles for itself."""
    warmer = subprocess.Popen(
        # -P: import nothing from the designer's folder
        [sys.executable, "-P", "-m", "workbench.warming", str(os.getpid())],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "IDLE_PRIORITY_CLASS", 0),
    )
    with warmer:
        try:
            yield
        finally:
            warmer.kill()  # each entry of the cache is written whole or not at all


def warm() -> None:
    """Use each shipped game as a designer would: all the boards first, then bots, targets, curves and training."""
    from workbench.game.bot import name_of
    from workbench.game.interface import game_of
    from workbench.tools.curves.trace import trace
    from workbench.tools.simulate import simulate
    from workbench.turns.game import turn_game
    from workbench.turns.trainer import Course

    specs = [load(name) for name in shipped_specs()]
    play(specs[0]).png()  # matplotlib's list of fonts is built on first use too
    for board in map(play, specs):
        board.act(board.hint())
        len(board.picture().shapes)  # some pictures are drawn only when they are read
    for spec in specs:
        game = game_of(spec)
        for bot in sorted(game.bots, key=lambda bot: bot != game.default_bot(spec)):
            with suppress(SpecError):  # a script bot, where the spec has no script
                simulate(spec, [1], bot, workers=1)
        for figure in game.figures(spec).values():
            figure()
    cards = load("cards")  # the kernels of curves and of the learner are the same for every game
    trace(cards, "playerHp", 2, workers=1)
    learned = turn_game(cards, "train")._trainer(cards, Course(_BRIEFLY, measures=False)).run(1).learned
    simulate(cards, [1], name_of(learned.bot), workers=1)


if __name__ == "__main__":
    if hasattr(os, "nice"):
        with suppress(OSError):  # a sandbox may forbid it
            os.nice(19)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Jupyter asks before it stops, and the answer may be no
    exit_with(int(sys.argv[1]))
    if can_be_written():
        with unlogged():
            warm()
