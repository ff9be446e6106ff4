"""Means or percentiles of many variants of a spec over the same seeds. Rows are summed up, and let go."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from workbench.run import Job, check_room
from workbench.spec.model import Spec
from workbench.spec.seeds import Seeds, seed_array
from workbench.tools.common.cautions import Cell, moments_by_name
from workbench.tools.common.measures import Measure, winning_seat
from workbench.tools.common.number_format import format_difference, format_setting
from workbench.tools.common.players import Players

# Fixed, so that sums round alike however many workers there are.
_BLOCK_ROWS = 131_072
_COPIES_HELD = 4  # a finished cell, the next, and the working arrays of a sort


def measure_cells(
    specs: Sequence[Spec],
    bot: str,
    seeds: Seeds,
    measures: Iterable[Measure],
    players: Players,
    report: Callable[[int], None],
) -> Iterator[Cell]:
    """Yield each spec's moments by measure, in order."""
    measures, block_rows = list(measures), _BLOCK_ROWS
    if players.learn or any(measure.percentile for measure in measures):  # these need all of a cell's rows at once
        block_rows = len(seeds)
        check_room(specs[0], block_rows, _COPIES_HELD)
    starts = range(0, len(seeds), block_rows)
    if len(starts) == 1:
        seeds = seed_array(seeds)  # once, and not for every cell
    jobs = (Job(spec, bot, seeds[start : start + block_rows]) for spec in specs for start in starts)
    cell = Cell()
    for number, job in enumerate(players.run(jobs, len(specs) * len(seeds), report), start=1):
        before, cell = cell, moments_by_name(job.spec, job.columns, measures)
        cell.update({name: earlier + cell[name] for name, earlier in before.items()})
        cell.ties = before.ties if before else cell.ties  # the first block is the largest
        if number % len(starts) == 0:
            yield cell
            cell = Cell()


def cell_table(
    settings: Sequence[Mapping[str, Any]], cells: Sequence[Cell], measures: Iterable[Measure]
) -> pd.DataFrame:
    """A row a cell: its settings, then each measure's value with its 95% interval as `_low` and `_high`.

    A measure that has no value in some runs also gets their count, as `_missing`. Where the number of sides varies,
    a seat's wins get its even share, as `_even`.
    """
    columns: dict[str, Any] = {path: [setting[path] for setting in settings[: len(cells)]] for path in settings[0]}
    evens = [cell.sides.even for cell in cells]
    for measure in measures:
        name, found = measure.name, [cell[measure.name] for cell in cells]
        low, high = zip(*(each.interval(measure.is_rate) for each in found), strict=True)
        columns |= {name: [each.value for each in found], f"{name}_low": low, f"{name}_high": high}
        if any(missing := [each.missing for each in found]):
            columns[f"{name}_missing"] = missing
        if winning_seat(name) is not None and len({cell.sides.count for cell in cells}) > 1:
            columns[f"{name}_even"] = [even if each.runs else math.nan for even, each in zip(evens, found, strict=True)]
    return pd.DataFrame(columns)


def readable_means(table: pd.DataFrame, measure: Measure) -> list[str]:
    name = measure.name
    errors = (table[f"{name}_high"] - table[f"{name}_low"]) / 2
    missing = table.get(f"{name}_missing", [0] * len(table))
    edges = table[name] - table.get(f"{name}_even", math.nan)
    return [
        ("cannot tell" if math.isnan(mean) and math.isinf(error) else measure.format(mean, error))
        + (f" ({count:,} with no value)" if count else "")
        + (f" ({format_difference(edge, True, error=error)} on even)" if edge == edge else "")
        for mean, error, count, edge in zip(table[name], errors, missing, edges, strict=True)
    ]


def readable_cells(table: pd.DataFrame, paths: Iterable[str], measures: Iterable[Measure]) -> pd.DataFrame:
    settings = {path: table[path].map(format_setting) for path in paths}
    return pd.DataFrame(settings | {each.with_stat(each.name): readable_means(table, each) for each in measures})
