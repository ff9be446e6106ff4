"""The report's images, and each metric's distribution before and after."""

import base64
import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator
from numpy.typing import NDArray
from PIL import Image as Bitmap

from workbench.core.game import Metric, game_of
from workbench.core.shapes import Picture, shortened
from workbench.lab.measures import metric_title
from workbench.lab.paired_runs import PairedRuns
from workbench.lab.wording.movements import Movement
from workbench.lab.wording.number_format import format_value
from workbench.lab.wording.phrases import capitalised
from workbench.ui.charts import chart, percent, plain
from workbench.ui.palette import BLUE, GREY, INK
from workbench.ui.png import DENSITY, picture_png

_MOST_DISTRIBUTIONS, _MOST_BINS = 6, 36


@dataclass(frozen=True)
class Image:
    address: str
    alt: str
    width: int

    @classmethod
    def of_png(cls, png: bytes, alt: str) -> Self:
        return cls(_address("png", png), alt, Bitmap.open(io.BytesIO(png)).width // DENSITY)

    @classmethod
    def of(cls, picture: Picture) -> Self:
        """As WebP: a report has dozens of boards, and as PNG they would be too large to mail."""
        webp = io.BytesIO()
        Bitmap.open(io.BytesIO(picture_png(picture))).convert("RGB").save(webp, "webp", quality=75, method=2)
        return cls(_address("webp", webp.getvalue()), picture.caption, picture.width)


def _address(kind: str, content: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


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
            _distribution(name, metrics[name], *runs.readable(name)),
        )
        for name in varied[:_MOST_DISTRIBUTIONS] or names[:1]
    ]


def _distribution(name: str, metric: Metric, before: NDArray[Any], after: NDArray[Any]) -> Image:
    figure, (axes,) = chart(height=2.3)
    figure.set_figwidth(5)
    if metric.labels or metric.dtype == "bool":
        words = _categories(axes, metric.labels, before, after)
    else:
        words = _spread(axes, metric.share, before, after)
    percent(axes.yaxis)
    axes.grid(visible=False, axis="x")
    axes.set_ylabel("share of seeds", fontsize=9, color=INK)
    axes.legend(loc="lower right", bbox_to_anchor=(1, 0.98), ncols=2, frameon=False, fontsize=9, borderaxespad=0)
    return Image.of_png(figure.png(), f"The distribution of {name}. Before: {words[0]}. After: {words[1]}.")


def _categories(axes: Axes, labels: Sequence[str], *sides: NDArray[Any]) -> list[str]:
    kinds = list(dict.fromkeys([*labels, *sorted(set().union(*map(set, sides)))])) if labels else [False, True]
    names = list(map(str, kinds)) if labels else ["no", "yes"]
    words = []
    for values, side, offset, colour in zip(sides, ("before", "after"), (-0.2, 0.2), (GREY, BLUE), strict=True):
        shares = [float(np.mean(values == kind)) for kind in kinds]
        bars = axes.bar(np.arange(len(kinds)) + offset, shares, 0.38, color=colour, label=side)
        if len(kinds) <= 6:
            axes.bar_label(bars, [f"{share:.0%}" for share in shares], fontsize=8.5, color=INK, padding=1)
        words.append(", ".join(f"{name} {share:.1%}" for name, share in zip(names, shares, strict=True)))
    ticks = [plain(shortened(name, max(300 / len(names), 75), 9)) for name in names]
    axes.set_xticks(range(len(kinds)), ticks, rotation=0 if len(kinds) <= 5 else 60)
    axes.margins(y=0.12)
    return words


def _spread(axes: Axes, is_share: bool, *sides: NDArray[Any]) -> list[str]:
    finite = [values[np.isfinite(values)] for values in sides]
    edges, words = _edges(np.concatenate(finite)), []
    for values, every, side, colour in zip(finite, sides, ("before", "after"), (GREY, BLUE), strict=True):
        shares = np.histogram(values, edges)[0] / len(every)
        label = side if len(values) == len(every) else f"{side} ({len(every) - len(values):,} with no value)"
        axes.stairs(shares, edges, fill=True, color=colour, alpha=0.4 if side == "before" else 0.3, label=label)
        axes.stairs(shares, edges, color=colour, linewidth=0.8 if side == "before" else 1.5)
        if len(values):
            low, middle, high = (format_value(float(v), is_share) for v in np.quantile(values, [0, 0.5, 1]))
        words.append(f"from {low} to {high}, median {middle}" if len(values) else "no seed has a value")
        if 0 < len(values) < len(every):
            words[-1] += f", and {len(every) - len(values):,} seeds with no value"
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=sides[0].dtype.kind == "i", min_n_ticks=1))
    if is_share:
        percent(axes.xaxis)
    elif np.abs(edges).max() >= 1e5:
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: format_value(value)))
    return words


def _edges(values: NDArray[Any]) -> NDArray[np.float64]:
    """Values on a regular grid get whole steps of it, or the bars would show a false comb."""
    distinct = np.unique(values).astype(np.float64)
    if len(distinct) < 2:
        return (distinct[0] if len(distinct) else 0) + np.arange(-2.5, 3) * max(1, 1e-3 * np.abs(distinct).sum())
    bins = min(_MOST_BINS, max(12, round(1.5 * math.sqrt(len(values) / 2))))
    span = distinct[-1] - distinct[0]
    grid = 1.0 if values.dtype.kind == "i" else max(np.diff(distinct).min(), span * 1e-6, np.spacing(distinct[-1]) * 4)
    step = grid * math.ceil(span / grid / (_MOST_BINS if span / grid < _MOST_BINS else bins))
    return np.asarray(distinct[0] - grid / 2 + step * np.arange(int((span + grid / 2) / step) + 2))
