"""Which parameters matter most? Sobol indices, by scipy."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats

from workbench.base.errors import SpecError, brief
from workbench.game.sides import Ties
from workbench.run import Workers
from workbench.spec.model import Parameter, Spec
from workbench.spec.seeds import WantedSeeds
from workbench.tools.common.cautions import Cell, about_means, no_verdict, ties_of
from workbench.tools.common.cells import measure_cells
from workbench.tools.common.interrupts import keeping
from workbench.tools.common.measures import Measure, one_measure
from workbench.tools.common.number_format import format_interval, format_value
from workbench.tools.common.phrases import listed, parameter_title
from workbench.tools.common.players import Players
from workbench.tools.common.provenance import Provenance
from workbench.tools.common.ranges import Ranges, Span, spans_of
from workbench.tools.common.result import Result
from workbench.tools.history.recording import logged
from workbench.tools.simulate import bot_and_seeds
from workbench.tools.sweep.tool import MAX_CELLS, Sweep
from workbench.widgets.progress import Progress

if TYPE_CHECKING:
    from workbench.widgets.charts import Chart

_NEARBY = 0.25
_RESAMPLES = 300


@logged
def sensitivity(
    spec: Spec,
    parameters: Ranges | None = None,
    seeds: WantedSeeds = None,
    bot: str | None = None,
    workers: Workers = None,
    *,
    metric: str | None = None,
    samples: int = 128,
) -> "Sensitivity":
    """Share out the variance of a metric's mean among parameters that all vary at once.

    A parameter varies over its given range, or else by a quarter either way (at least 1 if it is
    whole). By default every number that is not 0 takes part. It plays `samples` * (parameters + 2) cells.
    """
    bot, checked = bot_and_seeds(spec, bot, seeds, share=0.02)
    measure = one_measure(spec, metric)
    if parameters is None:
        parameters = [path for path, p in spec.parameters().items() if p.value and not isinstance(p.value, bool)]
    spans = spans_of(spec, parameters, _nearby)
    if not isinstance(samples, int) or samples < 8 or samples & (samples - 1):
        raise SpecError(f"samples: must be a power of two from 8 up, such as 128, not {brief(samples)}")
    if (size := samples * (len(spans) + 2)) > MAX_CELLS:
        raise SpecError(f"the study has {size:,} cells, and the limit is {MAX_CELLS:,}. Lower samples")
    settings = _design(spans, samples)
    specs = [spec.change(setting) for setting in settings]
    cells, players = list[Cell](), Players(specs, [bot], len(checked), workers)

    def finished_cells() -> Sweep:
        found = Sweep(spec, settings, cells, {measure.name: measure}, measure, players.provenance(spec, bot, checked))
        found.notes.insert(0, "Interrupted: these are the cells that finished.")
        return found

    with keeping(lambda: finished_cells() if cells else None), Progress("sensitivity", size * len(checked)) as bar:
        for cell in measure_cells(specs, bot, checked, [measure], players, bar.advance):
            cells.append(cell)
    means = np.array([cell[measure.name].mean for cell in cells]).reshape(-1, samples)
    if np.isnan(means).any():
        raise SpecError(f"{measure.name} has no value in some cells. Narrow the ranges, or pick another metric")
    provenance = players.provenance(spec, bot, checked)
    return Sensitivity(
        spec, _indices(spans, means), measure, provenance, about_means(spec, cells, [measure]), ties_of(cells)
    )


def _nearby(parameter: Parameter) -> tuple[float, float]:
    reach = abs(parameter.value) * _NEARBY
    if isinstance(parameter.value, int):
        reach = max(1, round(reach))
    elif not reach:
        reach = (parameter.usual[1] - parameter.usual[0]) * _NEARBY / 2
    return max(parameter.low, parameter.value - reach), min(parameter.high, parameter.value + reach)


def _design(spans: dict[str, Span], samples: int) -> list[dict[str, Any]]:
    """Saltelli's design: the samples A and B, then A with each parameter in turn taken from B."""
    a, b = np.hsplit(stats.qmc.Sobol(2 * len(spans), rng=np.random.default_rng(0)).random(samples), 2)
    mixed = [np.where(np.arange(len(spans)) == column, b, a) for column in range(len(spans))]

    def value(span: Span, share: float) -> Any:
        if span.whole:
            return span.nearest(span.low + math.floor(share * (span.high - span.low + 1)))
        return span.low + share * (span.high - span.low)

    return [
        {path: value(span, share) for (path, span), share in zip(spans.items(), row, strict=True)}
        for row in np.vstack([a, b, *mixed]).tolist()
    ]


def _indices(spans: dict[str, Span], means: NDArray[np.float64]) -> pd.DataFrame:
    def sobol(sample: NDArray[np.float64]) -> Any:
        outputs = {"f_A": sample[:1].copy(), "f_B": sample[1:2].copy(), "f_AB": sample[2:, None].copy()}
        # scipy fails on a single parameter, so add one that does nothing.
        outputs["f_AB"] = np.concatenate([outputs["f_AB"], sample[:1, None]])
        with np.errstate(divide="ignore", invalid="ignore"):
            return stats.sobol_indices(func=outputs, n=sample.shape[1])

    # scipy's own bootstrap takes no seed, and a result must be the same every time.
    generator, samples = np.random.default_rng(0), means.shape[1]
    totals = [sobol(means[:, generator.integers(samples, size=samples)]).total_order[:-1] for _ in range(_RESAMPLES)]
    low, high = np.percentile(totals, [2.5, 97.5], axis=0)
    found = sobol(means)
    table = pd.DataFrame(
        {
            "from": pd.Series([span.low for span in spans.values()], dtype=object).to_numpy(),
            "to": pd.Series([span.high for span in spans.values()], dtype=object).to_numpy(),
            "total": found.total_order[:-1],
            "total_low": low,
            "total_high": high,
            "alone": found.first_order[:-1],
        },
        pd.Index(list(spans), name="path"),
    )
    return table.sort_values("total", ascending=False, kind="stable")


def _shares(total: float, low: float, high: float, alone: float) -> tuple[str, str, str]:
    error = (high - low) / 2
    return format_value(total, True, error=error), format_interval(low, high, True), f"{alone:z.0%}"


class Sensitivity(Result):
    """`table` has a row a parameter, most important first.

    `total` is the share of the variance that involves it, with its 95% interval; `alone` leaves out
    what it does together with others. Both hold for the ranges `from` to `to` only.
    """

    def __init__(
        self,
        spec: Spec,
        table: pd.DataFrame,
        measure: Measure,
        provenance: Provenance,
        notes: list[str],
        ties: Ties | None,
    ) -> None:
        super().__init__(table, [provenance], notes)
        self._spec, self._measure, self._ties = spec, measure, ties

    @property
    def finding(self) -> str:
        if self._ties and self._ties.spoils(self._measure.name):
            return no_verdict(self._ties)
        leaders = self.table["total"].head(3)
        if not leaders.iloc[0] > 0:
            return f"None of the parameters moves {self._measure.subject} over these ranges."
        named = [f"{parameter_title(self._spec, path)} ({share:.0%})" for path, share in leaders.items() if share > 0]
        return f"Over these ranges, {self._measure.subject} depends most on {listed(named)}."

    def _readable(self) -> pd.DataFrame:
        rows = [
            (path, f"{start:.4g} to {end:.4g}", *_shares(total, low, high, alone))
            for path, start, end, total, low, high, alone in self.table.itertuples()
        ]
        return pd.DataFrame(rows, columns=["parameter", "range", "total", "95% interval", "alone"])

    def _chart(self) -> "Chart":
        from workbench.tools.sensitivity.plot import shares

        return shares(self.table.head(15), f"Share of the variance in {self._measure.subject}")
