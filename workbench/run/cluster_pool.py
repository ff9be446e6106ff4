"""Slices on a Dask cluster, which plays one again if its worker is lost."""

from typing import TYPE_CHECKING, Any

from workbench.base.errors import SpecError
from workbench.run.pickling import OtherRules, PickledGame, PickledTasks
from workbench.run.tasks import Task
from workbench.spec.seeds import Seeds

if TYPE_CHECKING:
    from distributed import Client


class ClusterPool:
    slice_seconds, slice_rows = 0.3, 500_000  # chosen

    def __init__(self, client: "Client") -> None:
        self._client, self._tasks = client, PickledTasks()

    def submit(self, task: Task, start: int, stop: int) -> Any:
        return self._client.submit(_play, *self._tasks.of(task), task.seeds[start:stop], pure=False)


def _play(game: PickledGame, spec: bytes, seeds: Seeds) -> tuple[Any, float]:
    try:
        return game.unpickled().play(spec, seeds)
    except OtherRules:
        raise SpecError(
            f"workers: the cluster has other rules for {game.name} than this process, from another version of a "
            "module or a data file. Load the game again, and call client.restart()"
        ) from None


def check_running(client: "Client") -> None:
    if client.status != "running":
        raise SpecError(
            "workers: the Dask client is closed, or has lost its cluster. Make a new one, or give a number of cores"
        ) from None
