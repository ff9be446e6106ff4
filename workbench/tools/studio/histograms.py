"""Outcome distributions as a picture whose bars can be clicked."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.draw.palette import BLUE, GREY, INK, ORANGE, RED
from workbench.draw.shapes import Picture, Polygon, Rect, Region, Shape, Text, fitted, shortened, text_width
from workbench.game.interface import game_of
from workbench.game.metrics import Columns, Metric
from workbench.spec.model import Spec
from workbench.stats.moments import Moments
from workbench.tools.common import cautions
from workbench.tools.common.measures import metric_title, unfinished_runs, winning_seat
from workbench.tools.common.number_format import format_value
from workbench.tools.common.phrases import capitalised, listed
from workbench.tools.common.provenance import Provenance
from workbench.widgets.bundle import PHONE_WIDTH

WIDTH, HEIGHT = 900, 166
_TOP, _BOTTOM = 52, 110
_MOST_BARS = 32
_SEEDS_KEPT = 200
_APART_WIDTH = 58
_ROOMY = 38  # a bar this wide has room for its own share and tick
_OVERHANG = 6


@dataclass(frozen=True)
class Bar:
    """`seeds` are the first few that landed in it. A bar that is `set_apart` holds runs that gave no outcome."""

    metric: str
    label: str
    tick: str
    share: float
    share_before: float
    seeds: tuple[int, ...]
    set_apart: bool = False


@dataclass(frozen=True)
class Histogram:
    title: str
    figure: str
    bars: list[Bar]


@dataclass(frozen=True)
class Plots:
    """`warnings` are short enough to draw, and so is `played`. `footer` is the whole provenance."""

    histograms: list[Histogram]
    warnings: list[str]
    played: str
    footer: str


def outcome_plots(spec: Spec, names: Sequence[str], runs: Columns, before: Columns, source: Provenance) -> Plots:
    """The runs' distributions, on bins that also fit the runs from before any edit."""
    game, count = game_of(spec), len(runs["seed"])
    unfinished = [unfinished_runs(spec, each) for each in (runs, before)]
    found = [_histogram(name, game.metrics(spec)[name], runs, before, unfinished) for name in names]
    warnings = []
    if unfinished[0].any():
        how_many = cautions.out_of(int(unfinished[0].sum()), count)
        warnings.append(f"{how_many} are unfinished, since the bot stopped early. Try another bot.")
    for name in (name for name in names if runs[name].dtype.kind == "f"):
        if missing := Moments.of(runs[name]).missing:
            warnings.append(f"{name} has no value in {cautions.out_of(missing, count)}.")
    quantities = [name for name in names if runs[name].dtype.kind != "b" and not game.metrics(spec)[name].labels]
    if few := [name for name in quantities if Moments.of(runs[name]).rests_on_few_runs]:
        warnings.append(f"The mean of {listed(few)} rests on a few rare runs.")
    if any("poor sample" in note for note in source.notes):
        warnings.append("These seeds are a poor sample: give a count.")
    played = f"{count:,} runs, played by {source.bot}" + (f" ({source.caveat})" if source.caveat else "")
    return Plots(found, warnings, played, f"{count:,} runs: {source}")


def _histogram(name: str, metric: Metric, runs: Columns, before: Columns, unfinished: list[NDArray[Any]]) -> Histogram:
    sides, is_rate = [runs[name], before[name]], metric.dtype == "bool"
    no_value = [(v < 0 if metric.labels else ~np.isfinite(v)) & ~out for v, out in zip(sides, unfinished, strict=True)]
    counted = [~(lost | out) for lost, out in zip(no_value, unfinished, strict=True)]
    if metric.labels or is_rate:
        ticks = labels = list(metric.labels or (("loss", "win") if name in ("won", "win") else ("no", "yes")))
        edges = np.arange(len(labels) + 1.0)
    elif winning_seat(name) is not None and metric.share:
        has_ties = any((values % 1).any() for values in sides)
        ticks = labels = ["loss", "tie", "win"] if has_ties else ["loss", "win"]
        edges = np.array([0, 1e-9, 1, 2] if has_ties else [0.0, 1, 2])
    else:
        edges, labels, ticks = _bins(sides[0][counted[0]], sides[1][counted[1]], is_share=metric.share)

    def bar(label: str, tick: str, rows: Sequence[NDArray[Any]], set_apart: bool = False) -> Bar:
        seeds = tuple(runs["seed"][np.flatnonzero(rows[0])[:_SEEDS_KEPT]].tolist())
        return Bar(name, label, tick, float(rows[0].mean()), float(rows[1].mean()), seeds, set_apart)

    bars = [
        bar(label, tick, [kept & (v >= low) & (v < high) for v, kept in zip(sides, counted, strict=True)])
        for label, tick, (low, high) in zip(labels, ticks, pairwise(edges), strict=True)
    ]
    for label, rows in (("no value", no_value), ("unfinished", unfinished)):
        if rows[0].any() or rows[1].any():
            bars.append(bar(label, label, rows, set_apart=True))
    title = capitalised(metric_title(name, metric))
    if metric.labels:
        return Histogram(title, "", bars)
    # A rate is out of all the runs, as its bars are.
    moments = [Moments.of(v & kept if is_rate else v[kept]) for v, kept in zip(sides, counted, strict=True)]
    now, was = (format_value(each.mean, is_rate or metric.share, error=_error(each, is_rate)) for each in moments)
    figure = now if is_rate else f"mean {now}" if moments[0].count else "no mean"
    return Histogram(title, f"{figure} (was {was})" if was != now and moments[1].count else figure, bars)


def _error(found: Moments, is_rate: bool) -> float:
    """It only sets the digits shown, so the normal interval will do. A studio then opens without importing scipy."""
    low, high = found.interval(is_rate, freedom=math.inf)
    return (high - low) / 2


def _bins(*samples: NDArray[Any], is_share: bool) -> tuple[NDArray[np.float64], list[str], list[str]]:
    ends = [end(sample) for sample in samples if len(sample) for end in (np.min, np.max)]
    low, high = float(min(ends, default=0)), float(max(ends, default=0))
    if samples[0].dtype.kind == "i" or (
        not is_share and high < 1e9 and not any((sample % 1).any() for sample in samples)
    ):
        step = math.ceil((high - low + 1) / _MOST_BARS)
        starts = range(int(low), int(high) + 1, step)
        labels = [f"{start} to {start + step - 1}" if step > 1 else str(start) for start in starts]
        return np.array([*starts, starts[-1] + step], float), labels, [format_value(start) for start in starts]
    edges = np.linspace(low, high, _MOST_BARS + 1 if high > low else 2)
    edges[-1] = np.nextafter(high, np.inf)
    ticks = [format_value(edge, is_share) for edge in edges]
    return edges, [f"{start} to {end}" for start, end in pairwise(ticks)], ticks[:-1]


def draw(plots: Plots, picked: Bar | None = None) -> Picture:
    """Each region's value is its Bar."""
    histograms, warning = plots.histograms, " ".join(plots.warnings)
    headings = [f"{each.title}: {each.figure}" if each.figure else each.title for each in histograms]
    caption = " ".join(filter(None, ["; ".join(headings) + ".", warning, plots.footer]))
    picture = Picture(WIDTH, HEIGHT, caption)
    picture.add(Text(8, HEIGHT - (28 if not warning else 12), plots.played, 11, "#5d636c", "left"))
    if warning:
        picture.add(Text(8, HEIGHT - 28, shortened(warning, WIDTH - 16, 12), 12, RED, "left", bold=True))
    # A yes-or-no metric needs less room than a spread of numbers.
    weights = [min(len(h.bars), 12) + 10 for h in histograms]
    left = 8.0
    for found, weight in zip(histograms, weights, strict=True):
        width = (WIDTH - 8) * weight / sum(weights)
        _panel(picture, found, left, width - 24, picked)
        left += width
    return picture


def draw_narrow(plots: Plots) -> list[Picture]:
    """For a phone, a picture a histogram. The last has the warnings, and says what was played."""
    pictures = [Picture(PHONE_WIDTH, _BOTTOM + 30, "") for _ in plots.histograms]
    for picture, found in zip(pictures, plots.histograms, strict=True):
        _panel(picture, found, 8, PHONE_WIDTH - 16, None)
    lines = textwrap.wrap(" ".join([*plots.warnings, plots.played]), 56)
    words: list[Shape] = [
        Text(8, 8 + 15 * row, line, 11, RED if plots.warnings else INK, "left") for row, line in enumerate(lines)
    ]
    return [*pictures, Picture(PHONE_WIDTH, 15 * len(lines) + 10, "", words)]


def _within(text: Text, left: float, width: float) -> Text:
    """A centred label, pushed in where it would hang over the end of its plot."""
    reach = text_width(text.text, text.size) / 2 - _OVERHANG
    return replace(text, x=min(max(text.x, left + reach), left + width - reach))


def _panel(picture: Picture, found: Histogram, left: float, width: float, picked: Bar | None) -> None:
    picture.add(Text(left, 10, shortened(found.title, width, 12), 12, INK, "left", bold=True))
    picture.add(Text(left, 25, found.figure, 12, INK, "left"))
    usual = [bar for bar in found.bars if not bar.set_apart]
    usual_pitch = (width - _APART_WIDTH * (len(found.bars) - len(usual))) / len(usual)
    tallest = max(max(bar.share, bar.share_before) for bar in found.bars) or 1
    widest = max(text_width(bar.tick, 10) for bar in usual)
    pushed_in = max((widest - usual_pitch) / 2 - _OVERHANG, 0)
    every = 1 if usual_pitch >= _ROOMY else math.ceil((8 + widest + pushed_in) / usual_pitch)
    edited = any(bar.share != bar.share_before for bar in found.bars)
    highest = max(found.bars, key=lambda bar: bar.share)
    outline, x = [], left
    for index, bar in enumerate(found.bars):
        pitch = _APART_WIDTH if bar.set_apart else usual_pitch
        height, before = ((_BOTTOM - _TOP) * share / tallest for share in (bar.share, bar.share_before))
        if bar.share:
            # A rare outcome is often the interesting one, so it stays visible and clickable.
            height, fill = max(height, 1.5), ORANGE if bar == picked else RED if bar.set_apart else BLUE
            picture.add(Rect(x + 0.08 * pitch, _BOTTOM - height, 0.84 * pitch, height, fill=fill))
            picture.regions.append(Region(x, _TOP - 16, pitch, _BOTTOM - _TOP + 34, bar))
            if pitch >= _ROOMY or bar is highest:
                share = "<0.1%" if bar.share < 0.0005 else ">99.9%" if 0.9995 <= bar.share < 1 else f"{bar.share:.1%}"
                label = Text(x + pitch / 2, _BOTTOM - max(height, before) - 8, share, 10, INK)
                picture.add(_within(label, left, width))
        is_crowded = len(usual) < len(found.bars) and len(usual) - index < every / 2
        if bar.set_apart or (index % every == 0 and not is_crowded):
            tick = Text(x + pitch / 2, _BOTTOM + 10, bar.tick, 10, RED if bar.set_apart else INK)
            picture.add(_within(fitted(tick, every * pitch - 3, 7), left, width))
        outline += [(x, _BOTTOM - before), (x + pitch, _BOTTOM - before)]
        x += pitch
    if edited:
        picture.add(Polygon(outline, closed=False, stroke=INK, line=1, alpha=0.8))
    picture.add(Polygon([(left, _BOTTOM), (left + width, _BOTTOM)], closed=False, stroke=GREY))
