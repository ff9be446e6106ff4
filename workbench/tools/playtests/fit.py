"""Which values of some parameters make a bot's runs look like the recorded sessions?"""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import special

from workbench.base.errors import SpecError, brief
from workbench.game.interface import game_of
from workbench.game.metrics import Columns
from workbench.optimise.halving import REFUSED, Feasibility, Measurement, SuccessiveHalving
from workbench.optimise.least_squares import RESOLUTION, LeastSquares
from workbench.optimise.space import Setting, Space
from workbench.run import Workers, check_room
from workbench.spec.model import Spec
from workbench.spec.seeds import WantedSeeds
from workbench.stats.moments import ALPHA
from workbench.tools.common.interrupts import keeping
from workbench.tools.common.number_format import format_pair, format_setting, format_value
from workbench.tools.common.phrases import listed, parameter_title
from workbench.tools.common.provenance import Provenance
from workbench.tools.common.ranges import Ranges, Span, spans_of
from workbench.tools.common.result import Result
from workbench.tools.history.recording import logged
from workbench.tools.playtests.comparison import about_runs, measured, seeds_beside
from workbench.tools.playtests.matching import Matched
from workbench.tools.playtests.mismatch import Forecast, Mismatch, limits
from workbench.tools.playtests.seatings import PEOPLE_METRICS, run_seated
from workbench.tools.playtests.sessions import Observed
from workbench.widgets.progress import Progress

if TYPE_CHECKING:
    from workbench.widgets.charts import Chart

MAX_PARAMETERS = 4
FEWEST_SESSIONS = 5
_FIRST_SETTINGS, _USUAL_SETTINGS = 12, 80  # chosen, for each parameter
_TRADE_OFF = 0.9  # Chosen: the correlation, among the settings that fit, at which two parameters are said to trade off.


@logged
def fit(
    spec: Spec,
    parameters: Ranges,
    observed: Observed,
    bot: str | None = None,
    *,
    seeds: WantedSeeds = None,
    workers: Workers = None,
    metrics: Iterable[str] | None = None,
) -> "Fit":
    """Find the values of `parameters` under which `bot` plays most like the `observed` sessions.

    Each is searched over its slider's range, or give a dict of paths to `(low, high)`.
    """
    bot = game_of(spec).check_bot(spec, bot)
    if not isinstance(observed, Observed):
        raise SpecError(f"observed: must be sessions, as `wb.observed(...)` returns, not {brief(observed)}")
    spans = spans_of(spec, parameters)
    if len(spans) > MAX_PARAMETERS:
        raise SpecError(f"parameters: {len(spans)} are too many to fit at once, and the limit is {MAX_PARAMETERS}")
    if fixed := [path for path, span in spans.items() if span.low == span.high]:
        raise SpecError(f"{fixed[0]}: can take only one value, so there is nothing to fit")
    observed = observed._comparable_to(spec)
    if len(observed) < FEWEST_SESSIONS:
        raise SpecError(f"observed: has {observed._size}, and a fit needs at least {FEWEST_SESSIONS}")
    sessions, measures = measured(observed, spec, metrics)
    mismatch, checked = Mismatch(sessions, measures), seeds_beside(spec, observed, seeds)
    check_room(spec, len(checked), 6)

    def at(point: Setting) -> Spec:
        return spec.change(space.named(point))

    def allowed(point: Setting) -> Spec | None:
        try:
            variant = at(point)
        except SpecError:  # each value is within its bounds, but the game refuses them together
            return None
        metrics = {**PEOPLE_METRICS, **game_of(variant).metrics(variant)}
        return variant if sessions.metrics.items() <= metrics.items() else None

    def runs_of(*variants: Spec) -> Iterator[Columns]:
        return run_seated(variants, bot, observed._seatings(), checked, workers, progress.advance)

    def objective(settings: list[Setting], rung: int) -> Iterator[Measurement]:
        variants = {setting: variant for setting in settings if (variant := allowed(setting))}
        found = dict(zip(variants, map(mismatch.forecast, runs_of(*variants.values())), strict=True))
        for setting in settings:
            if forecast := found.get(setting):
                forecasts[setting], errors = forecast, forecast.errors(mismatch.seen)
                yield np.array([-np.square(errors).sum()]), Feasibility(residuals=errors.tolist())
            else:
                yield REFUSED

    # Chosen: in generated playtests, matching many figures to few sessions needs about this much more room.
    allowance = float(special.chdtri(1, ALPHA)) * (1 + min(1, len(mismatch.figures) / len(observed)))
    space, forecasts = Space(spans, [span.parameter.value for span in spans.values()]), dict[Setting, Forecast]()
    search = LeastSquares(space, SuccessiveHalving(objective), _FIRST_SETTINGS * len(spans), seed=0)
    with keeping(lambda: None), Progress("fit", _USUAL_SETTINGS * len(spans) * len(checked)) as progress:
        search.run()
        if not forecasts:
            raise SpecError(f"no setting that was tried gives the bot {bot} a value for each of {listed(measures)}")
        search.profile(allowance)
        (runs,) = runs_of(at(best := search.ranked()[0]))
        most, excess = limits(list(forecasts.values()), forecasts[best], mismatch.resampled(runs))
        # Where a small or lopsided playtest makes the usual allowance too tight, the resampled one is taken.
        if (needed := excess * special.chdtri(1, ALPHA) / special.chdtri(len(spans), ALPHA)) > allowance:
            search.profile(allowance := needed)
        fits = min(search.squares.values()) <= max(most, allowance)
        point = _unmoved_where_free(search)
        (runs,) = runs_of(at(point))
    found = _Found(spans, search, point, forecasts[point], allowance, fits)
    notes = [*sessions.notes, *about_runs(spec, bot, runs, measures.values())]
    return Fit(spec, found, sessions, mismatch, runs, Provenance.of(at(point), bot, checked), notes)


def _unmoved_where_free(search: LeastSquares) -> Setting:
    """The best setting, except that a parameter which does no better than the spec's own value keeps that value."""
    point, least = search.ranked()[0], min(search.squares.values())
    for axis, value in enumerate(search.space.start):
        search.halving.evaluate([own := (*point[:axis], value, *point[axis + 1 :])], 0)
        if search.squares.get(own, math.inf) <= least + 1e-6:
            point = own
    return point


@dataclass(frozen=True)
class _Found:
    """Points within `allowance` of the least mismatch make up the intervals."""

    spans: Mapping[str, Span]
    search: LeastSquares
    point: Setting
    forecast: Forecast
    allowance: float
    fits: bool

    def row(self, axis: int, span: Span) -> dict[str, Any]:
        values = [point[axis] for point in self.search.inside(self.allowance)]
        low, high = min(values), max(values)
        if not span.whole:
            slack = RESOLUTION * (high - low) / 2 + 1e-4 * (span.high - span.low)
            low, high = max(low - slack, span.low), min(high + slack, span.high)
        is_vague = high - low > (span.high - span.low) / 2
        # Beyond an end of the range nothing was tried, so the interval runs on to the parameter's bound.
        is_open = low == span.low > span.parameter.low, high == span.high < span.parameter.high
        low, high = span.parameter.low if is_open[0] else low, span.parameter.high if is_open[1] else high
        verdict = "cannot tell" if is_vague or any(is_open) else "fitted"
        if not self.fits:
            low, high, verdict = math.nan, math.nan, "nothing fits"
        return {"value": self.point[axis], "low": low, "high": high, "verdict": verdict, "before": span.parameter.value}

    def notes(self) -> Iterator[str]:
        inside = np.array(self.search.inside(self.allowance) if self.fits else [self.point], float)
        for values, (path, span) in zip(inside.T, self.spans.items(), strict=True):
            for end, bound in ((span.low, span.parameter.low), (span.high, span.parameter.high)):
                if end != bound and end in values:
                    yield f"{path} reaches {format_setting(end)}, the end of the range searched. Try a wider one."
        for (i, first), (j, second) in combinations(enumerate(self.spans), 2):
            pair = inside[:, [i, j]].T
            if len(inside) > 4 and np.ptp(pair, axis=1).all() and abs(np.corrcoef(pair)[0, 1]) > _TRADE_OFF:
                yield (
                    f"{first} and {second} trade off: one can make up for a change in the other. "
                    "Fit only one, or record a metric that tells them apart."
                )
        if self.fits and not self.search.settled:
            yield "The search had not settled, so the intervals may be too narrow. Fit fewer parameters."


class Fit(Result):
    """`table` has a row a parameter: its `value`, its 95% interval as `low` and `high`, and a `verdict`.

    `spec` has those values. If even they give runs unlike the sessions, `fits` is false and there are no intervals.

    The verdict is "cannot tell" if the interval covers over half the range, or runs off an end of it. It is "nothing
    fits" if the closest values differ from the sessions by more than luck would in 99 playtests of 100.
    """

    def __init__(
        self,
        spec: Spec,
        found: _Found,
        sessions: Matched,
        mismatch: Mismatch,
        runs: Columns,
        source: Provenance,
        notes: list[str],
    ) -> None:
        self._found, self._sessions, self._runs, self._bot = found, sessions, runs, source.bot
        self._titles = {path: parameter_title(spec, path) for path in found.spans}
        self._worst = mismatch.worst(found.forecast)
        rows = {path: found.row(axis, span) for axis, (path, span) in enumerate(found.spans.items())}
        self._rows_by_path, self.fits = rows, found.fits
        fitted = [path for path, row in rows.items() if row["verdict"] == "fitted" or row["value"] != row["before"]]
        changed = spec.change({path: row["value"] for path, row in rows.items()})
        self.spec = changed.change({"origins": changed.origins | dict.fromkeys(fitted, "fitted")})
        if found.fits:
            caveat = f" ({source.caveat})" if source.caveat else ""
            advice = f"The values assume that the players play as the bot {source.bot} does{caveat}."
        else:
            advice = (
                "Try another bot, other parameters, or fewer `metrics`. The spec is only the closest that was found."
            )
        table = pd.DataFrame.from_dict(rows, "index").rename_axis("parameter")
        super().__init__(table, [source, *sessions.sessions.provenance], [*found.notes(), advice, *notes])

    def _shown(self, path: str, key: str) -> str:
        row = self._rows_by_path[path]
        if isinstance(row["before"], int) and row[key] == row[key]:
            return str(row[key]) if isinstance(row[key], bool) else f"{row[key]:,.0f}"
        return format_value(row[key], error=(row["high"] - row["low"]) / 2)

    def _interval(self, path: str) -> str:
        low, high = self._shown(path, "low"), self._shown(path, "high")
        return "" if not self.fits else f"{low} only" if low == high else f"{low} to {high}"

    @property
    def finding(self) -> str:
        if not self.fits:
            measure, is_spread, seen, played = self._worst
            closest = listed(f"{title} {self._shown(path, 'value')}" for path, title in self._titles.items())
            subject = f"the spread of {measure.title}" if is_spread else measure.subject
            players, bot = format_pair(seen, played, measure.is_share, abs(seen - played) / 4, apart=True)
            return (
                f"Nothing fits. At the closest setting, {closest}, {subject} is {players} in the sessions "
                f"and {bot} with the bot {self._bot}."
            )
        known = [path for path, row in self._rows_by_path.items() if row["verdict"] == "fitted"]
        values = listed(f"{self._titles[p]} {self._shown(p, 'value')} ({self._interval(p)})" for p in known)
        vague = listed(f"{title} ({self._interval(path)})" for path, title in self._titles.items() if path not in known)
        sentences = [f"The sessions fit {values}, with 95% confidence."] if known else []
        return " ".join([*sentences, *([f"These sessions cannot tell {vague}."] if vague else [])])

    def _readable(self) -> pd.DataFrame:
        rows = [
            (path, format_setting(row["before"]), self._shown(path, "value"), self._interval(path), row["verdict"])
            for path, row in self._rows_by_path.items()
        ]
        return pd.DataFrame(rows, columns=["parameter", "before", "value", "95% interval", "verdict"])

    def _chart(self) -> "Chart":
        from workbench.tools.playtests.fit_plot import fit_plot

        sides = {self._sessions.sessions._title: self._sessions.columns, f"bot {self._bot}": self._runs}
        mismatches = self._found.search.squares
        limit = min(mismatches.values()) + self._found.allowance
        return fit_plot(self.table, mismatches, limit if self.fits else None, self._sessions.metrics, sides)
