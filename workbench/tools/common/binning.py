"""A metric's runs sorted into kinds or bins, on one side or two, ready to be drawn."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.game.metrics import Metric
from workbench.stats.percentiles import rank_of
from workbench.tools.common.measures import winning_seat
from workbench.tools.common.number_format import format_value

MOST_DISTRIBUTIONS = 6
_MOST_BINS = 36
_RESULTS = ("loss", "tie", "win")

Sides = Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class Shares:
    """Of one side's runs, for each kind or bin."""

    label: str
    shares: list[float]
    words: str


@dataclass(frozen=True)
class Kinds:
    names: list[str]
    sides: list[Shares]


@dataclass(frozen=True)
class Bins:
    edges: NDArray[np.float64]
    is_whole: bool
    sides: list[Shares]


def binned(name: str, metric: Metric, sides: Sides) -> Kinds | Bins:
    if winning_seat(name) is not None and not metric.labels:
        named = {side: np.array(_RESULTS)[1 * (values > 0) + (values == 1)] for side, values in sides.items()}
        return _kinds(_RESULTS, named)
    if metric.labels or metric.dtype == "bool":
        return _kinds(metric.labels, sides)
    return _bins(metric.share, sides)


def _kinds(labels: Sequence[str], sides: Sides) -> Kinds:
    kinds = list(dict.fromkeys([*labels, *sorted(set().union(*map(set, sides.values())))])) if labels else [False, True]
    names, found = list(map(str, kinds)) if labels else ["no", "yes"], []
    for side, values in sides.items():
        shares = [np.count_nonzero(values == kind) / max(len(values), 1) for kind in kinds]
        words = ", ".join(f"{name} {share:.1%}" for name, share in zip(names, shares, strict=True))
        found.append(Shares(side, list(map(float, shares)), words))
    return Kinds(names, found)


def _bins(is_share: bool, sides: Sides) -> Bins:
    finite = [values[np.isfinite(values)] for values in sides.values()]
    pooled, found = np.concatenate(finite), []
    edges = _edges(pooled, min(len(pooled) / 2, *map(len, sides.values())))
    for values, (side, every) in zip(finite, sides.items(), strict=True):
        shares, lost = np.histogram(values, edges)[0] / max(len(every), 1), len(every) - len(values)
        words = "no seed has a value"
        if len(values):
            ranks = rank_of(np.array([0, 0.5, 1]), len(values))
            low, middle, high = (format_value(float(v), is_share) for v in np.sort(values)[ranks - 1])
            words = f"from {low} to {high}, median {middle}" + (f", and {lost:,} seeds with no value" if lost else "")
        found.append(Shares(f"{side} ({lost:,} with no value)" if lost else side, shares.tolist(), words))
    return Bins(edges, bool((pooled % 1 == 0).all()), found)


def _edges(values: NDArray[Any], runs: float) -> NDArray[np.float64]:
    """Values on a regular grid get whole steps of it, or the bars would show a false comb."""
    distinct = np.unique(values).astype(np.float64)
    if len(distinct) < 2:
        return (distinct[0] if len(distinct) else 0) + np.arange(-2.5, 3) * max(1, 1e-3 * np.abs(distinct).sum())
    bins = min(_MOST_BINS, max(12, round(1.5 * math.sqrt(runs))))
    span = distinct[-1] - distinct[0]
    grid = 1.0 if values.dtype.kind == "i" else max(np.diff(distinct).min(), span * 1e-6, np.spacing(distinct[-1]) * 4)
    step = grid * math.ceil(span / grid / (_MOST_BINS if span / grid < _MOST_BINS else bins))
    return np.asarray(distinct[0] - grid / 2 + step * np.arange(int((span + grid / 2) / step) + 2))
