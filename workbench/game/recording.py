"""Recording a state's numbers after every move of a run, for curves. A field's name is its path in the snapshot."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Recording = tuple[NDArray[np.int64], NDArray[np.float64] | NDArray[np.int64]]
"""(starts, values). Run i is values[starts[i]:starts[i + 1]]: a row for the opening, and one after each move.

Each field is a column. NaN means that the state had no such number then.
"""
Recorder = Callable[[NDArray[np.int64]], Recording]
"""Plays the seeds that it is given. One thread uses it at a time, and the next call may write over its values."""
Reader = Callable[[NDArray[Any]], NDArray[Any]]
"""Takes one field from an array of state records."""

ANY_KEY = "*"
"""Ends the name of what a list or dict, empty at the opening, may come to hold."""
_LENGTH = "length"


def numeric_fields(data: Any, path: str = "") -> Iterator[str]:
    """The paths of a snapshot's numbers, and of its lists' lengths. None may become a number, so it counts."""
    if data is None or isinstance(data, int | float):
        yield path.removesuffix(".")
    elif isinstance(data, dict | list):
        if isinstance(data, list):
            yield path + _LENGTH
        if not data:
            yield path + ANY_KEY
        for key, item in data.items() if isinstance(data, dict) else enumerate(data):
            yield from numeric_fields(item, f"{path}{key}.")


def number_at(data: Any, path: str) -> float:
    """NaN if the snapshot has no number there."""
    if not path:
        try:
            return float(data) if isinstance(data, int | float) else math.nan
        except OverflowError:  # Python's whole numbers have no limit
            return math.inf if data > 0 else -math.inf
    key, _, rest = path.partition(".")
    if isinstance(data, dict):
        while key not in data and rest:  # a key may have dots of its own
            more, _, rest = rest.partition(".")
            key = f"{key}.{more}"
        return number_at(data.get(key), rest)
    if isinstance(data, list) and path == _LENGTH:
        return len(data)
    if isinstance(data, list) and key.isdecimal() and int(key) < len(data):
        return number_at(data[int(key)], rest)
    return math.nan


def recorder_of_snapshots(snapshots: Callable[[int], Iterable[Any]], fields: Sequence[str]) -> Recorder:
    """`snapshots(seed)` gives each state of a run as plain data."""
    return _recorder(lambda seed: np.array([[number_at(now, name) for name in fields] for now in snapshots(seed)]))


def recorder_of_records(states: Callable[[int], Iterable[NDArray[Any]]], readers: Sequence[Reader]) -> Recorder:
    """`states(seed)` gives the states of a run, an array of records at a time."""
    return _recorder(
        lambda seed: np.concatenate([np.column_stack([read(some) for read in readers]) for some in states(seed)])
    )


def reader(*keys: str | int) -> Reader:
    """Goes into the records by field names and indexes."""

    def read(states: NDArray[Any]) -> NDArray[Any]:
        for key in keys:
            states = states[key] if isinstance(key, str) else states[:, key]
        return states

    return read


def _recorder(rows_of: Callable[[int], NDArray[Any]]) -> Recorder:
    def record(seeds: NDArray[np.int64]) -> Recording:
        runs = [rows_of(seed) for seed in seeds.tolist()]
        return np.cumsum([0, *map(len, runs)], dtype=np.int64), np.concatenate(runs, dtype=np.float64)

    return record
