"""Means of many variants of a spec over the same seeds. Rows are summed as they arrive, and let go."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from workbench.core.batch import Job, Workers, run_jobs
from workbench.core.seeds import Seeds
from workbench.core.spec import Spec
from workbench.lab.measures import Measure
from workbench.lab.moments import Moments, intervals

# Fixed, so that sums round alike however many workers there are.
_BLOCK_ROWS = 131_072

Cell = dict[str, Moments]


def measure_cells(
    specs: Sequence[Spec],
    bot: str,
    seeds: Seeds,
    measures: Iterable[Measure],
    workers: Workers,
    report: Callable[[int], None],
) -> Iterator[Cell]:
    """Yield each spec's moments by measure, in order."""
    measures, starts = list(measures), range(0, len(seeds), _BLOCK_ROWS)
    jobs = (Job(spec, bot, seeds[start : start + _BLOCK_ROWS]) for spec in specs for start in starts)
    cell: Cell = {}
    for number, job in enumerate(run_jobs(jobs, len(specs) * len(seeds), workers, report), start=1):
        for measure in measures:
            block = Moments.of(measure.values(job.columns))
            cell[measure.name] = cell[measure.name] + block if measure.name in cell else block
        if number % len(starts) == 0:
            yield cell
            cell = {}


def cell_table(
    settings: Sequence[Mapping[str, Any]], cells: Sequence[Cell], measures: Iterable[Measure]
) -> pd.DataFrame:
    """A row a cell: its settings, then each measure's mean with its 95% interval as `_low` and `_high`."""
    columns: dict[str, Any] = {path: [setting[path] for setting in settings[: len(cells)]] for path in settings[0]}
    for measure in measures:
        name = measure.name
        count, mean, squares = np.array([(c[name].count, c[name].mean, c[name].squares) for c in cells]).T
        low, high = intervals(count, mean, squares, measure.is_rate)
        columns |= {name: mean, f"{name}_low": low, f"{name}_high": high}
    return pd.DataFrame(columns)


def readable_cells(table: pd.DataFrame, paths: Iterable[str], measures: Iterable[Measure]) -> pd.DataFrame:
    shown = {path: table[path].map(lambda v: f"{v:.6g}" if isinstance(v, float) else str(v)) for path in paths}
    return pd.DataFrame(shown | {measure.name: table[measure.name].map(measure.format) for measure in measures})
