"""Each metric's distribution, before and after. They are shapes, since matplotlib would take seconds over them."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from workbench.draw.palette import BLUE, GREY, GRID, INK
from workbench.draw.shapes import Picture, Polygon, Rect, Shape, Text, shortened, text_width
from workbench.game.interface import game_of
from workbench.game.metrics import Metric
from workbench.reports.pictures import Image
from workbench.tools.common.binning import MOST_DISTRIBUTIONS, Bins, Kinds, Shares, Sides, binned
from workbench.tools.common.measures import metric_title
from workbench.tools.common.phrases import capitalised
from workbench.tools.compare.movements import Movement
from workbench.tools.compare.paired_runs import PairedRuns

_WIDTH, _HEIGHT, _SIZE = 450, 210, 11
_LEFT, _RIGHT, _TOP, _BOTTOM = 50, 434, 34, 182
_AXIS = "#b8bcc4"
_MOST_COLUMNS, _ROW = 5, 26
_LETTERS = ((1e12, "T"), (1e9, "B"), (1e6, "M"))


def distributions(runs: PairedRuns, movements: Sequence[Movement]) -> list[tuple[str, str, Image]]:
    """The title, meaning and picture of the outcome, the game's headline metrics, and the others that moved most."""
    spec = runs.sides[0].spec
    game, compared = game_of(spec), {row.measure.column for row in movements}
    usual = game.outcome_for(spec), *game.headline_for(spec)
    wanted = dict.fromkeys([*usual, *(row.measure.column for row in movements if row.moved)])
    metrics, names = game.metrics(spec), [name for name in wanted if name in compared] or [movements[0].measure.column]
    varied = [name for name in names if len(pd.unique(np.concatenate(runs.readable(name)))) > 1]
    return [
        (
            capitalised(metric_title(name, metrics[name])),
            metrics[name].about,
            Image.of(
                distribution(name, metrics[name], dict(zip(("before", "after"), runs.readable(name), strict=True)))
            ),
        )
        for name in varied[:MOST_DISTRIBUTIONS] or names[:1]
    ]


def distribution(name: str, metric: Metric, sides: Sides) -> Picture:
    found = binned(name, metric, sides)
    before, after = found.sides
    picture = Picture(_WIDTH, _HEIGHT, f"The distribution of {name}. Before: {before.words}. After: {after.words}.")
    if isinstance(found, Kinds) and len(found.names) > _MOST_COLUMNS:
        picture.height = _TOP + _ROW * len(found.names) + 4
        picture.add(*_rows(found))
    else:
        tallest = 1.12 * (max(*before.shares, *after.shares) or 1)
        scale = (_BOTTOM - _TOP) / tallest
        for share, text in ticks(0, min(tallest, 1), 5, is_share=True).items():
            y = _BOTTOM - scale * share
            picture.add(_line(_LEFT, y, _RIGHT, y, GRID), Text(_LEFT - 6, y, text, _SIZE, INK, "right"))
        picture.add(*(_columns(found, scale) if isinstance(found, Kinds) else _stairs(found, scale, metric.share)))
        picture.add(_line(_LEFT, _BOTTOM, _RIGHT, _BOTTOM, _AXIS))
    picture.add(*_key(found.sides))
    return picture


def _line(x1: float, y1: float, x2: float, y2: float, colour: str) -> Polygon:
    return Polygon([(x1, y1), (x2, y2)], False, stroke=colour)


def _key(sides: Sequence[Shares]) -> Iterator[Shape]:
    """Where the sides' labels are long, they take the place of the axis's name."""
    x = float(_RIGHT)
    for side, colour in zip(reversed(sides), (BLUE, GREY), strict=True):
        x -= text_width(side.label, _SIZE) + 14
        yield from (Rect(x, 11, 10, 10, 2, fill=colour), Text(x + 14, 16, side.label, _SIZE, INK, "left"))
        x -= 12
    if x > 10 + text_width("share of seeds", _SIZE):
        yield Text(10, 16, "share of seeds", _SIZE, INK, "left")


def _columns(kinds: Kinds, scale: float) -> Iterator[Shape]:
    pitch = (_RIGHT - _LEFT) / len(kinds.names)
    for index, name in enumerate(kinds.names):
        middle = _LEFT + pitch * (index + 0.5)
        yield Text(middle, _BOTTOM + 14, shortened(name, pitch - 4, _SIZE), _SIZE, INK)
        for side, offset, colour in zip(kinds.sides, (-0.2, 0.2), (GREY, BLUE), strict=True):
            x, share = middle + offset * pitch, side.shares[index]
            yield Rect(x - 0.19 * pitch, _BOTTOM - scale * share, 0.38 * pitch, scale * share, fill=colour)
            yield Text(x, _BOTTOM - scale * share - 8, _percent(share), _SIZE, INK)


def _rows(kinds: Kinds) -> Iterator[Shape]:
    """Many names would not fit side by side."""
    left = 16 + min(max(text_width(name, _SIZE) for name in kinds.names), 150)
    scale = (_RIGHT - 36 - left) / (max(max(side.shares) for side in kinds.sides) or 1)
    for index, name in enumerate(kinds.names):
        top = _TOP + _ROW * index
        yield Text(left - 6, top + 10.5, shortened(name, 150, _SIZE), _SIZE, INK, "right")
        for side, y, colour in zip(kinds.sides, (top, top + 11), (GREY, BLUE), strict=True):
            yield Rect(left, y, scale * side.shares[index], 10, fill=colour)
            yield Text(left + scale * side.shares[index] + 4, y + 5, _percent(side.shares[index]), 10, INK, "left")


def _percent(share: float) -> str:
    """Some runs are never shown as none or as all."""
    return "<1%" if 0 < share <= 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def _stairs(bins: Bins, scale: float, is_share: bool) -> Iterator[Shape]:
    low, high = float(bins.edges[0]), float(bins.edges[-1])

    def across(value: float) -> float:
        return _LEFT + 10 + (value - low) / (high - low) * (_RIGHT - _LEFT - 20)

    for side, colour, alpha, line in zip(bins.sides, (GREY, BLUE), (0.4, 0.3), (1, 1.8), strict=True):
        steps = zip(pairwise(bins.edges.tolist()), side.shares, strict=True)
        tops = [(across(edge), _BOTTOM - scale * share) for edges, share in steps for edge in edges]
        points = [(across(low), _BOTTOM), *tops, (across(high), _BOTTOM)]
        yield from (Polygon(points, fill=colour, alpha=alpha), Polygon(points, False, stroke=colour, line=line))
    for value, text in _roomy_ticks(low, high, is_share, bins.is_whole, across).items():
        x, half = across(value), text_width(text, _SIZE) / 2
        yield _line(x, _BOTTOM, x, _BOTTOM + 4, _AXIS)
        yield Text(min(max(x, half), _WIDTH - half), _BOTTOM + 14, text, _SIZE, INK)


def _roomy_ticks(
    low: float, high: float, is_share: bool, is_whole: bool, across: Callable[[float], float]
) -> dict[float, str]:
    for most in (8, 6, 4, 2):
        found = ticks(low, high, most, is_share=is_share, is_whole=is_whole)
        if all(across(b) - across(a) > text_width(found[b], _SIZE) + 14 for a, b in pairwise(found)):
            break
    return found


def ticks(low: float, high: float, most: int, *, is_share: bool = False, is_whole: bool = False) -> dict[float, str]:
    """Round values at most `most` steps apart, each with just the digits that tell it from the next."""
    least = max((high - low) / most, 1 if is_whole else 0)
    power = 10.0 ** math.floor(math.log10(least))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= least * (1 - 1e-9))
    values = [step * count for count in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]
    largest = max(abs(low), abs(high))
    unit, letter = (0.01, "%") if is_share else next((each for each in _LETTERS if largest >= each[0]), (1, ""))
    if not (is_share or 1e-5 < largest < 1e15):
        exponent = math.floor(math.log10(largest))
        unit, letter = 10.0**exponent, f"e{exponent}"
    decimals = max(0, -math.floor(math.log10(step / unit) + 1e-9))
    return {value: f"{value / unit:,.{decimals}f}{letter}" if value or is_share else "0" for value in values}
