"""Reading what a program wrote: a JSON line a seed."""

import json
import math
from collections.abc import Iterator, Mapping
from typing import Any

from workbench.base.errors import brief
from workbench.game.metrics import Columns, Metric, cell_of

Row = dict[str, Any]


class BadLine(Exception):
    """Its words complete "the program ..."."""


def rows_in(written: bytes, seeds: list[int]) -> Iterator[tuple[int, Row]]:
    """Each line's seed and metrics, in the order written."""
    wanted, seen = set(seeds), set()
    text = written.decode(json.detect_encoding(written), errors="replace")
    for number, line in enumerate(text.replace("\r", "\n").replace("\n\n", "\n").split("\n"), start=1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            raise BadLine(f"wrote a line that is not a JSON object. Line {number} of `out` is {brief(line)}")
        seed = row.pop("seed", None)
        if type(seed) not in (int, float) or seed not in wanted:
            raise BadLine(f"wrote a line with no `seed` of its job. Line {number} of `out` is {brief(line)}")
        if seed in seen:
            raise BadLine(f"wrote a second line for seed {seed:.0f}. Line {number} of `out` is {brief(line)}")
        seen.add(seed)
        yield int(seed), row


def metrics_of(row: Row) -> dict[str, Metric]:
    """JSON has one kind of number, so a whole one in this row says nothing of the others."""
    kinds = {bool: Metric("", "bool")} | dict.fromkeys((int, float, type(None)), Metric(""))
    return {name: kinds[type(value)] for name, value in row.items() if type(value) in kinds}


def store(row: Row, metrics: Mapping[str, Metric], columns: Columns, index: int) -> None:
    seed = columns["seed"][index]
    for name, metric in metrics.items():
        if name not in row:
            raise BadLine(f"gave no {name!r} for seed {seed}. Every line needs the same keys, with null for no value")
        value = math.nan if row[name] is None and metric.dtype == "float64" else row[name]
        try:
            if not (metric.labels or isinstance(value, int | float)):
                raise TypeError
            columns[name][index] = cell_of(metric, value)
        except (TypeError, ValueError, OverflowError):
            kinds = {"bool": "true or false", "float64": "a number or null"}
            wanted = f"one of {metric.labels}" if metric.labels else kinds.get(metric.dtype, "a whole number")
            raise BadLine(f"gave {name!r} as {json.dumps(row[name])[:60]} for seed {seed}, not {wanted}") from None
