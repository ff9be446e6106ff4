"""Which recorded column is which of a game's metrics, and both as samples of the same measures."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from workbench.core.errors import SpecError, unknown
from workbench.core.game import Columns, Metric
from workbench.lab.measures import Measure, measures_in, metric_title
from workbench.lab.playtests.sessions import Observed
from workbench.lab.statistics.unpaired import Sample
from workbench.lab.wording import cautions
from workbench.lab.wording.phrases import counted, listed
from workbench.tables.columns import name_key

_UNIT = re.compile(r"\s*([(\[][^()\[\]]*[)\]]|%)$")


@dataclass(frozen=True)
class Matched:
    """Sessions under the names of some metrics. `columns` are like those of `simulate`, with NaN for no value."""

    sessions: Observed
    metrics: dict[str, Metric]
    columns: Columns
    notes: list[str]

    def sample(self, measure: Measure) -> Sample:
        return Sample(measure.values(self.columns).astype(np.float64), self.sessions._players)


def matched(sessions: Observed, metrics: Mapping[str, Metric], wanted: Iterable[str] | None, of: str) -> Matched:
    """`of` names whose `metrics` they are. Only the `wanted` ones are read, so a bad cell in another does no harm."""
    headers = {name: header_for(sessions, name, metrics) for name in metrics}
    names = {name: header for name, header in headers.items() if header and header != sessions._who}
    unused = [name for name in sessions._metrics() if name not in names.values()]
    advice = 'Name its column, as in wb.observed(..., columns={"Your header": "metric"})'
    if wanted is not None:
        known = measures_in(metrics)
        picked = [known[name].column if name in known else name for name in wanted]
        for name in picked:
            if name not in metrics:
                raise SpecError(unknown("metric", name, known))
            if name not in names:
                raise SpecError(f"{sessions._name}: has no column for {name}. {advice}")
        names, unused = {name: names[name] for name in picked}, []
    if not names:
        raise SpecError(
            f"{sessions._name}: none of its columns ({listed(sessions._recorded, 12)}) is a metric of {of} "
            f"({listed(metrics, 12)}). {advice.replace('its column', 'them')}"
        )
    notes = [f"Not used, as {of} has no such metric: {listed(unused)}."] if unused else []
    for name, header in names.items():
        column = sessions._recorded[header]
        if empty := column.texts.count("") + int(np.isinf(column.values).sum()):
            how_many = f"{empty:,} of {counted(len(sessions), 'session')} of {sessions._name}"
            is_label = metrics[name].labels
            notes.append(
                f"{name} is empty in {how_many}, which counts as none."
                if is_label
                else cautions.no_value(name, how_many)
            )
    columns = {name: sessions._values(header, metrics[name]) for name, header in names.items()}
    return Matched(sessions, {name: metrics[name] for name in names}, columns, notes)


def header_for(sessions: Observed, name: str, metrics: Mapping[str, Metric]) -> str | None:
    """By its name, whatever the case and spacing, or by its title. A unit in brackets may follow."""
    if name in sessions._recorded:
        return name
    free = [header for header in sessions._recorded if header not in metrics]
    keys = name_key(name), name_key(metric_title(name, metrics[name]))
    for spelt in (name_key, lambda header: name_key(_UNIT.sub("", header))):
        fitting = [header for header in free if spelt(header) in keys]
        if len(fitting) > 1:
            raise SpecError(
                f"{sessions._name}: {listed(map(repr, fitting))} could each be {name}. Pick one with columns="
            )
        if fitting:
            return fitting[0]
    return None
