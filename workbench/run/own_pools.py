"""Specs on their way to and from a designer's own process pool, such as a `ProcessPoolExecutor`.

Pickle sends a class by its name. A spawned process cannot find that of a cell or of a game's file, so there the
game travels with its spec, as it does to our own workers.
"""

import multiprocessing
import sys
from multiprocessing.reduction import ForkingPickler
from typing import Any

from workbench.game.interface import game_of
from workbench.game.loading.game_modules import importer_of
from workbench.game.registry import registered
from workbench.run.pickling import PickledGame, PickledTasks
from workbench.run.tasks import Task, play_rows
from workbench.spec.model import Spec

_from_parent: set[str] = set()
"""In a pool's process: the games that it was sent, which need not travel back."""


def send_with_its_game(kind: type[Spec]) -> None:
    """Only multiprocessing's own pickler is told, so copies and saved pickles are as they were."""
    home = sys.modules.get(kind.__module__)
    if importer_of(home) or (kind.__module__ == "__main__" and not hasattr(home, "__file__")):
        ForkingPickler.register(kind, _sent)


def _sent(spec: Spec) -> Any:
    if spec.game in _from_parent and not hasattr(spec, "__pinned_game__"):
        return _returned, (type(spec).__qualname__, spec.to_data())
    try:
        return _received, PickledTasks().of(Task(spec, "", range(0), play_rows))
    except Exception:  # a forked process has the classes already, even those that cannot be sent
        return spec.__reduce_ex__(4)


def _received(game: PickledGame, pickled: bytes) -> Spec:
    spec: Spec = game.unpickled().spec(pickled)
    if multiprocessing.parent_process():
        _from_parent.add(spec.game)
        ForkingPickler.register(type(spec), _sent)
        ForkingPickler.register(type(game_of(spec)), lambda _: (game_of, (spec,)))  # a result may hold it
    return spec


def _returned(name: str, data: dict[str, Any]) -> Spec:
    """`name` is its class's, which may be a subclass of the game's, with more fields."""
    kinds: list[type[Spec]] = [registered()[data["game"]].spec_type]
    for kind in kinds:
        if kind.__qualname__ == name:
            return kind.from_data(data)
        kinds += reversed(kind.__subclasses__())  # the latest first, as a cell may have been run again
    return kinds[0].from_data(data)
