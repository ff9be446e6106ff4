"""How far a setting's runs are from the sessions, in units of the sessions' own luck: the simulated method of moments.

The figures that are matched are each rate, and each quantity's mean and mean distance from the sessions' median.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.base.errors import SpecError
from workbench.game.metrics import Columns
from workbench.stats.unpaired import Sample
from workbench.tools.common.measures import Measure
from workbench.tools.playtests.matching import Matched

Array = NDArray[np.float64]

_RESAMPLES = 2000
_MOST_DRAWN = 200  # beyond this many sessions a mean is no less normal, and is scaled


@dataclass(frozen=True)
class Forecast:
    """The figures that a setting gives, and a matrix that turns a gap from them into independent standard errors."""

    means: Array
    whitening: Array

    def errors(self, figures: Array) -> Array:
        return np.asarray((figures - self.means) @ self.whitening)

    def mismatch(self, figures: Array) -> Array:
        return np.asarray(np.square(self.errors(figures)).sum(axis=-1))


class Mismatch:
    """`seen` holds the sessions' figures. At the true setting, the mismatch is about chi-squared."""

    def __init__(self, sessions: Matched, measures: Mapping[str, Measure]) -> None:
        self.figures: list[tuple[Measure, float | None]] = []
        for measure in measures.values():
            if len(kept := sessions.sample(measure).kept):
                self.figures.append((measure, None))
                if not measure.counts_wins:
                    self.figures.append((measure, float(np.median(kept))))
        if not self.figures:
            raise SpecError(f"{sessions.sessions._name}: no session has a value for {', '.join(measures)}")
        rows = self._rows(sessions.columns)
        has = np.isfinite(rows).astype(np.float64)
        self.seen, self._counts = np.nanmean(rows, axis=0), has.sum(axis=0)
        self._weights = np.array([Sample(column, sessions.sessions._players).weight() for column in rows.T])
        worth = self._counts * np.sqrt(self._weights)
        self._luck = has.T @ has / np.outer(worth, worth)
        spread = np.nanstd(rows, axis=0)
        self._scales = np.where(spread > 1e-9 * np.abs(self.seen), spread, np.maximum(np.abs(self.seen), 1))

    def _rows(self, columns: Columns) -> Array:
        values = [(measure.values(columns).astype(np.float64), middle) for measure, middle in self.figures]
        rows = np.column_stack([each if middle is None else np.abs(each - middle) for each, middle in values])
        return np.where(np.isfinite(rows), rows, math.nan)

    def _centred(self, columns: Columns) -> tuple[Array, Array, Array] | None:
        """The means, which runs have each figure, and their gaps from the means. None if one figure has no runs."""
        rows = self._rows(columns)
        has = np.isfinite(rows)
        if not has.any(axis=0).all():
            return None
        means = np.nanmean(rows, axis=0)
        return means, has.astype(np.float64), np.where(has, rows - means, 0)

    def forecast(self, columns: Columns) -> Forecast | None:
        """The luck is judged from the runs, which are many, and not from the sessions, which may all be wins."""
        if not (centred := self._centred(columns)):
            return None
        means, has, gaps = centred
        gaps, together, counts = gaps / self._scales, np.einsum("ij,ik", has, has), has.sum(axis=0)
        covariance = np.einsum("ij,ik", gaps, gaps) / np.maximum(together, 1)
        sizes, directions = np.linalg.eigh(covariance * (self._luck + together / np.outer(counts, counts)))
        # What never varied in these runs may still vary in a few of as many more.
        floor = 3 / counts.min() / self._counts.min()
        # Turned back, so that each error stays with its figure and moves smoothly between settings.
        whitening = directions / np.sqrt(np.maximum(sizes, 0) + floor) @ directions.T
        return Forecast(means, whitening / self._scales[:, None])

    def resampled(self, columns: Columns) -> Array:
        """The figures of many imagined playtests of this size, had the players played as in `columns`."""
        centred = self._centred(columns)
        assert centred
        means, has, gaps = centred
        drawn = min(_MOST_DRAWN, max(1, round(float((self._counts * self._weights / has.mean(axis=0)).min()))))
        sums = np.zeros((_RESAMPLES, len(means)))
        for picks in np.random.default_rng(0).integers(len(gaps), size=(drawn, _RESAMPLES)):
            sums += gaps[picks]
        luck = np.diag(self._luck) + 1 / has.sum(axis=0)
        return np.asarray(means + sums * np.sqrt(luck / (drawn * has.mean(axis=0))))

    def worst(self, forecast: Forecast) -> tuple[Measure, bool, float, float]:
        """The figure that is furthest out by itself: its measure, whether it is a spread, and both its values."""
        errors = np.sqrt(np.square(np.linalg.inv(forecast.whitening)).sum(axis=0))
        gaps = np.abs(self.seen - forecast.means) / errors
        # A spread is measured from the sessions' median, so it is out whenever its mean is.
        is_spread = np.array([middle is not None for _, middle in self.figures])
        index = int(np.argmax(np.where(is_spread, 0, gaps) if gaps[~is_spread].max() > 3 else gaps))
        return self.figures[index][0], bool(is_spread[index]), float(self.seen[index]), float(forecast.means[index])


def limits(forecasts: Sequence[Forecast], best: Forecast, imagined: Array) -> tuple[float, float]:
    """Were `best` the truth: the least mismatch that 1 playtest in 100 would exceed, and the amount by which the
    truth's own would exceed the least in 1 playtest in 20.
    """
    least = np.min([forecast.mismatch(imagined) for forecast in forecasts], axis=0)
    return float(np.quantile(least, 0.99)), float(np.quantile(best.mismatch(imagined) - least, 0.95))
