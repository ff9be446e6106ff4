"""Outcome distributions as a picture whose bars can be clicked."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.core.game import Columns, Metric
from workbench.core.shapes import Picture, Polygon, Rect, Region, Text, shortened
from workbench.lab.moments import Moments
from workbench.lab.number_format import format_value
from workbench.ui.palette import BLUE, GREY, INK, ORANGE

WIDTH, HEIGHT = 900, 150
_TOP, _BOTTOM = 44, 108
_MOST_BARS = 32
_SEEDS_KEPT = 200


@dataclass(frozen=True)
class Bar:
    """`seeds` are the first few that landed in it."""

    metric: str
    label: str
    tick: str
    share: float
    share_before: float
    seeds: tuple[int, ...]


@dataclass(frozen=True)
class Histogram:
    heading: str
    bars: list[Bar]


def histogram(name: str, metric: Metric, runs: Columns, before: Columns) -> Histogram:
    """The runs' distribution, on bins that also fit the runs from before any edit."""
    values, earlier = runs[name], before[name]
    if metric.labels or metric.dtype == "bool":
        ticks = labels = list(metric.labels or ("no", "yes"))
        edges = np.arange(len(labels) + 1.0)
    else:
        edges, labels, ticks = _bins(values, earlier, is_share=metric.share)
    shares, shares_before = (np.histogram(v, edges)[0] / len(v) for v in (values.astype(float), earlier.astype(float)))
    places = np.searchsorted(edges, values, side="right") - 1
    bars = [
        Bar(name, label, tick, shares[n], shares_before[n], tuple(runs["seed"][places == n][:_SEEDS_KEPT].tolist()))
        for n, (label, tick) in enumerate(zip(labels, ticks, strict=True))
    ]
    if metric.labels:
        return Histogram(name, bars)
    now, was = (format_value(Moments.of(v).mean, metric.dtype == "bool" or metric.share) for v in (values, earlier))
    heading = f"{name}: {'' if metric.dtype == 'bool' else 'mean '}{now}"
    return Histogram(heading + (f" (was {was})" if was != now else ""), bars)


def _bins(*samples: NDArray[Any], is_share: bool) -> tuple[NDArray[np.float64], list[str], list[str]]:
    ends = [end(finite) for sample in samples if len(finite := sample[np.isfinite(sample)]) for end in (np.min, np.max)]
    low, high = float(min(ends, default=0)), float(max(ends, default=0))
    if samples[0].dtype.kind == "i":
        step = math.ceil((high - low + 1) / _MOST_BARS)
        starts = range(int(low), int(high) + 1, step)
        labels = [f"{start} to {start + step - 1}" if step > 1 else str(start) for start in starts]
        return np.array([*starts, starts[-1] + step], float), labels, list(map(str, starts))
    edges = np.linspace(low, high, _MOST_BARS + 1 if high > low else 2)
    edges[-1] = np.nextafter(high, np.inf)
    ticks = [format_value(edge, is_share) for edge in edges]
    return edges, [f"{start} to {end}" for start, end in pairwise(ticks)], ticks[:-1]


def draw(histograms: Sequence[Histogram], footer: str, picked: Bar | None = None) -> Picture:
    """Each region's value is its Bar."""
    picture = Picture(WIDTH, HEIGHT, "; ".join(h.heading for h in histograms) + f". {footer}")
    picture.add(Text(8, HEIGHT - 12, footer, 11, "#5d636c", "left"))
    # A yes-or-no metric needs less room than a spread of numbers.
    weights = [min(len(h.bars), 12) + 10 for h in histograms]
    left = 8.0
    for found, weight in zip(histograms, weights, strict=True):
        width = (WIDTH - 8) * weight / sum(weights)
        _panel(picture, found, left, width - 24, picked)
        left += width
    return picture


def _panel(picture: Picture, found: Histogram, left: float, width: float, picked: Bar | None) -> None:
    picture.add(Text(left, 14, shortened(found.heading, width + 20, 12), 12, INK, "left", bold=True))
    pitch, tallest = width / len(found.bars), max(max(bar.share, bar.share_before) for bar in found.bars) or 1
    every = math.ceil((8 + 6.5 * max(len(bar.tick) for bar in found.bars)) / pitch)
    edited = any(bar.share != bar.share_before for bar in found.bars)
    highest = max(found.bars, key=lambda bar: bar.share)
    outline = []
    for index, bar in enumerate(found.bars):
        x = left + index * pitch
        height, before = ((_BOTTOM - _TOP) * share / tallest for share in (bar.share, bar.share_before))
        if bar.share:
            # A rare outcome is often the interesting one, so it stays visible and clickable.
            height = max(height, 1.5)
            picture.add(
                Rect(x + 0.08 * pitch, _BOTTOM - height, 0.84 * pitch, height, fill=ORANGE if bar == picked else BLUE)
            )
            picture.regions.append(Region(x, _TOP - 16, pitch, _BOTTOM - _TOP + 34, bar))
            if pitch >= 38 or bar is highest:
                share = f"{bar.share:.1%}" if bar.share >= 0.0005 else "<0.1%"
                picture.add(Text(x + pitch / 2, _BOTTOM - max(height, before) - 8, share, 10, INK))
        if index % every == 0:
            picture.add(Text(x + pitch / 2, _BOTTOM + 10, bar.tick, 10, INK))
        outline += [(x, _BOTTOM - before), (x + pitch, _BOTTOM - before)]
    if edited:
        picture.add(Polygon(outline, closed=False, stroke=INK, line=1, alpha=0.8))
    picture.add(Polygon([(left, _BOTTOM), (left + width, _BOTTOM)], closed=False, stroke=GREY))
