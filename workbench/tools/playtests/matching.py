"""Recorded sessions as samples of the same measures as a game's runs, or as other sessions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from workbench.base.errors import SpecError, unknown
from workbench.game.interface import game_of
from workbench.game.metrics import Columns, Metric
from workbench.spec.model import Spec
from workbench.stats.unpaired import Sample
from workbench.tools.common import cautions
from workbench.tools.common.measures import Measure, measures_in
from workbench.tools.common.phrases import counted, listed
from workbench.tools.playtests import headings
from workbench.tools.playtests.pairing import Pairing
from workbench.tools.playtests.sessions import Observed
from workbench.tools.playtests.winners import ids_of_names, shares, winning_seats

_ADVICE = 'as in wb.observed(..., columns={"Your header": "metric"})'


@dataclass(frozen=True)
class Matched:
    """Sessions under the names of some metrics. `columns` are like those of `simulate`, with NaN for no value.

    `headers` has the column that each was read from, and `misfits` says why some others were not read.
    """

    sessions: Observed
    metrics: dict[str, Metric]
    columns: Columns
    headers: dict[str, str]
    misfits: dict[str, str]
    notes: list[str]

    def sample(self, measure: Measure) -> Sample:
        return Sample(measure.values(self.columns).astype(np.float64), self.sessions._players)


def matched(
    sessions: Observed,
    metrics: Mapping[str, Metric],
    wanted: Iterable[str] | None,
    of: str,
    spec: Spec | None = None,
    unlike: Mapping[str, str] | None = None,
) -> Matched:
    """`of` names whose `metrics` they are. Only the `wanted` ones are read, so a bad cell in another does no harm.

    `unlike` has the metrics that are not to be read, each with the cause.
    """
    pairing = sessions._paired(metrics)
    for name, cause in (unlike or {}).items():
        pairing.set_aside(name, cause)
    wins = _named_wins(sessions, spec, metrics, pairing) if spec else {}
    headers = _picked(sessions, metrics, pairing, wanted, of)
    for name, header in headers.items():
        if doubt := pairing.doubts.get(name) or (spec and sessions._recorded[header].doubt):
            raise SpecError(doubt)
    ids = ids_of_names(spec) if spec else {}
    columns = {
        name: wins[name] if name in wins else sessions._values(header, metrics[name], ids)
        for name, header in headers.items()
    }
    notes = list(pairing.notes)
    if wanted is None:
        notes += [f"Not used: {cause}." for cause in dict.fromkeys(pairing.misfits.values())]
        used = {*headers.values(), *pairing.explained}
        unused, known = [name for name in sessions._measurements() if name not in used], sessions._metrics()
        if lacking := [name for name in unused if name in known]:
            notes.append(f"Not used, as {of} has no such metric: {listed(lacking)}.")
        if texts := [name for name in unused if name not in known]:
            notes.append(f"Not used, for being text with too many values: {listed(texts)}.")
    for name, header in headers.items():
        column = sessions._recorded[header]
        if (empty := column.texts.count("") + int(np.isinf(column.values).sum())) > sessions._cut_short:
            how_many = f"{empty:,} of {counted(len(sessions), 'session')} of {sessions._name}"
            is_label = metrics[name].labels
            notes.append(
                f"{name} is empty in {how_many}, which counts as none."
                if is_label
                else cautions.no_value(name, how_many)
            )
    return Matched(sessions, {name: metrics[name] for name in headers}, columns, headers, pairing.misfits, notes)


def _picked(
    sessions: Observed, metrics: Mapping[str, Metric], pairing: Pairing, wanted: Iterable[str] | None, of: str
) -> dict[str, str]:
    headers = {name: pairing.headers[name] for name in metrics if name in pairing.headers}
    if wanted is not None:
        known = measures_in(metrics)
        picked = [known[name].column if name in known else name for name in wanted]
        for name in picked:
            if name not in metrics:
                raise SpecError(unknown("metric", name, known))
            if name not in headers:
                cause = f": {pairing.misfits[name]}" if name in pairing.misfits else ""
                missing = f"{sessions._name}: has no column for {name}{cause}. Name its column, {_ADVICE}"
                raise SpecError(pairing.doubts.get(name, missing))
        return {name: headers[name] for name in picked}
    if not headers:
        causes = "".join(f"{cause}. " for cause in dict.fromkeys(pairing.misfits.values()))
        raise SpecError(
            f"{sessions._name}: none of its columns ({listed(sessions._recorded, 12)}) is a metric of {of} "
            f"({listed(metrics, 12)}). {causes}Name them, {_ADVICE}"
        )
    return headers


def _named_wins(sessions: Observed, spec: Spec, metrics: Mapping[str, Metric], pairing: Pairing) -> Columns:
    """Each `win_N` as the game counts it, from a column for each seat or one for all. That one joins `pairing`."""
    sides, log = game_of(spec).sides_for(spec), sessions._recorded
    names = [f"win_{seat}" for seat in range(sides.seats)]
    if not all(name in metrics and metrics[name].share for name in names):
        return {}
    taken = set(pairing.headers.values())
    header = headings.first_of(headings.OUTCOME, (header for header in log if header not in taken))
    if given := [name for name in names if name in pairing.headers]:
        pairing.explained |= {header} if header else set()
        if given != names or any(log[pairing.headers[name]].kind == "text" for name in names):
            return {}
        won = np.column_stack([sessions._values(pairing.headers[name], metrics[name]) for name in names])
        return dict(zip(names, shares(won, sides).T, strict=True))
    if not header:
        return {}
    pairing.explained.add(header)
    try:
        if sides.count == 1:
            won = np.column_stack([sessions._values(header, Metric("", "bool"))] * sides.seats)
        elif headings.key_of(header) in headings.WON or log[header].kind == "yes or no":
            raise ValueError(f"{header} does not say which seat won")
        else:
            first_seats = pairing.first_seats if sessions._first_seat is None else {sessions._first_seat}
            won, how = winning_seats(log[header], log, spec, sides, first_seats)
            pairing.notes.append(f"{header} was read as a seat, by {how}.")
    except (ValueError, SpecError) as error:
        pairing.misfits |= dict.fromkeys(names, str(error))
        return {}
    pairing.headers |= dict.fromkeys(names, header)
    return dict(zip(names, shares(won, sides).T, strict=True))
