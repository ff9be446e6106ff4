"""Slices on a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from workbench.base.errors import SpecError
from workbench.run.parcel import OtherRules, Parcel, Parcels
from workbench.run.tasks import Task
from workbench.spec.seeds import Seeds

if TYPE_CHECKING:
    from distributed import Client


class Cluster:
    """Dask runs a slice again if its worker is lost."""

    slice_seconds = 0.3
    slice_rows = 500_000

    def __init__(self, client: "Client") -> None:
        self._client, self._parcels = client, Parcels()
        with self._connected():
            self.size = max(1, sum(client.nthreads().values()))

    @contextmanager
    def _connected(self) -> Iterator[None]:
        """Dask raises many kinds of error once its client is closed. One from the game itself passes through."""
        from asyncio import CancelledError

        try:
            yield
        except (Exception, CancelledError):
            check_running(self._client)
            raise

    def submit(self, task: Task, start: int, stop: int) -> Any:
        parcel, spec = self._parcels.of(task)
        with self._connected():
            return self._client.submit(_run_remotely, parcel, spec, task.seeds[start:stop], pure=False)

    def collect(self, future: Any) -> Any:
        with self._connected():
            return future.result()

    def review(self, rows_left: int) -> None:
        """Its size is the caller's choice."""

    def close(self) -> None:
        """The client is the caller's."""


def _run_remotely(parcel: Parcel, spec: bytes, seeds: Seeds) -> tuple[Any, float]:
    try:
        contents = parcel.open()
    except OtherRules:
        raise SpecError(
            f"workers: the cluster has other rules for {parcel.name} than this process, from another version of a "
            "module or a data file. Load the game again, and call client.restart()"
        ) from None
    return contents.play(spec, seeds)


def check_running(client: "Client") -> None:
    if client.status != "running":
        raise SpecError(
            "workers: the Dask client is closed, or has lost its cluster. Make a new one, or give a number of cores"
        ) from None
