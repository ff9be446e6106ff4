"""Sessions that were recorded in a playtest."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.core.errors import SpecError, brief
from workbench.core.game import Metric
from workbench.lab.playtests.reading import Recorded, read_sessions
from workbench.lab.provenance import Provenance
from workbench.lab.result import Result
from workbench.lab.wording.number_format import format_value
from workbench.lab.wording.phrases import counted, listed
from workbench.tables.columns import name_key
from workbench.tables.sources import Source

if TYPE_CHECKING:
    from workbench.ui.charts import Chart

_PLAYER = ("tester", "testerid", "playtester", "participant", "user", "userid", "playerid", "playername", "player")
_BOOKKEEPING = {*_PLAYER, "seed", "id", "session", "sessionid", "run", "runid", "gameid", "matchid", "no", "", "index"}
_BOOKKEEPING |= {"date", "timestamp", "build", "version", "name", "note", "notes", "comment", "comments"}
_MOST_LABELS = 8


def observed(
    source: Any,
    columns: Mapping[str, str | None] | None = None,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    generated: bool = False,
) -> "Observed":
    """Recorded sessions, a row each, from a spreadsheet, a CSV file or a DataFrame.

    `columns` maps your headers to the game's metrics, as in `{"Result": "won"}`. `generated` labels sessions
    that no person played; the rows of `wb.simulate` get that label by themselves.
    """
    file = Source.at(source, None, sheet, encoding, columns)
    recorded, rows, left_out = read_sessions(file)
    notes = [f"Left out, as no session: {listed(left_out)}."] if left_out else []
    made_by, by_key = getattr(source, "attrs", {}), {name_key(name): name for name in recorded}
    who = next((by_key[key] for key in _PLAYER if key in by_key), None)
    if "spec_hash" in made_by and made_by.get("bot"):
        generated = True
        if who == "player" and recorded[who].kind == "number":  # a field of the game's state
            who = None
        notes.append(f"These sessions are generated: the bot {made_by['bot']} played {made_by.get('spec')}.")
    elif generated:
        notes.append("These sessions are generated. No person played them.")
    return Observed(PurePath(file.file).name if file.stem else "", recorded, rows, who, generated, notes)


@dataclass(frozen=True)
class _Recording(Provenance):
    """Its hash is that of the cells, so that it follows an edit and not a change of format."""

    def __str__(self) -> str:
        return f"{self.spec} {self.spec_hash}, {self.seeds}"


class Observed(Result):
    """`table` has a row a session. `wb.compare` takes it as either side, and `wb.fit` fits a spec to it."""

    def __init__(
        self,
        name: str,
        recorded: Mapping[str, Recorded],
        rows: list[int],
        who: str | None,
        generated: bool,
        notes: list[str],
    ) -> None:
        self._name, self._recorded, self._rows_in_sheet = name or "a DataFrame", recorded, rows
        self._title = name or "the sessions"
        self._who, self._players = who, _players(recorded[who]) if who else None
        self._size = counted(len(rows), "generated session" if generated else "session")
        if self._players is not None:
            people = len(np.unique(self._players))
            self._size += f" by {counted(people, 'player')}"
            if people == 1 and len(rows) > 1:
                notes = [*notes, "One player played all the sessions, so they describe that player alone."]
            elif people < len(rows):
                notes = [
                    *notes,
                    f"The column {who} says who played. "
                    "One player's sessions tend to be alike, and the intervals allow for that.",
                ]
        cells = json.dumps({name: column.texts for name, column in recorded.items()})
        digest = hashlib.sha256(cells.encode()).hexdigest()[:12]
        source = _Recording("", self._name, digest, "", self._size, "", notes=tuple(notes))
        faults = [f"Read as text. {column.fault}." for column in recorded.values() if column.is_spoilt]
        super().__init__(pd.DataFrame({name: _series(column) for name, column in recorded.items()}), [source], faults)

    def __len__(self) -> int:
        return len(self.table)

    @property
    def finding(self) -> str:
        return f"{self._size}, with {listed(self._recorded, 10)}."

    def _metrics(self) -> dict[str, Metric]:
        """The columns that look like measurements, for where there is no game to say."""
        found = {}
        for name, column in self._recorded.items():
            labels = tuple(sorted(set(column.texts) - {""}))
            if name_key(name) in _BOOKKEEPING or not labels:
                continue
            if column.kind == "text" and not column.is_spoilt:
                if len(labels) <= min(_MOST_LABELS, len(self) / 2):
                    found[name] = Metric("", labels=labels)
            elif column.kind == "yes or no" or set(labels) == {"0", "1"}:
                found[name] = Metric("", "bool")
            else:
                found[name] = Metric("", share=column.is_percentage)
        return found

    def _values(self, header: str, metric: Metric) -> NDArray[Any]:
        """A column as `metric` holds it: floats, or indexes into its labels."""
        column = self._recorded[header]

        def refuse(bad: Iterable[object], wanted: str) -> None:
            if (first := next((row for row, is_bad in enumerate(bad) if is_bad), None)) is not None:
                where = f"{self._name}: row {self._rows_in_sheet[first]}, {column.header}"
                raise SpecError(f"{where}: must be {wanted}, not {brief(column.texts[first])}")

        if metric.labels:
            loose = {"none": -1, "draw": -1, "tie": -1} | {label.casefold(): n for n, label in enumerate(metric.labels)}
            exact = {"": -1} | {label: n for n, label in enumerate(metric.labels)}
            indexes = [exact.get(text, loose.get(text.casefold())) for text in column.texts]
            refuse((index is None for index in indexes), f"one of {', '.join(metric.labels)}")
            return np.array(indexes)
        if column.kind == "text":
            raise SpecError(column.fault)
        values, given = column.values, ~np.isnan(column.values)
        if metric.dtype == "bool":
            refuse(given & ~np.isin(values, (0, 1)), "yes or no")
        elif metric.share:
            values = values / 100 if "%" in column.header and not column.is_percentage else values
            refuse(given & ((values < 0) | (values > 1)), "a share from 0 to 1, or a percentage with its % sign")
        elif column.kind == "yes or no":
            refuse(given, "a number")
        return values

    def _readable(self) -> pd.DataFrame:
        rows = [(name, c.kind, _summary(c), c.texts.count("")) for name, c in self._recorded.items()]
        return pd.DataFrame(rows, columns=["column", "kind", "values", "empty"])

    def _chart(self) -> "Chart | None":
        from workbench.lab.view.distributions import distributions

        metrics = {name: each for name, each in self._metrics().items() if not self._recorded[name].is_spoilt}
        columns = {name: self._values(name, metric) for name, metric in metrics.items()}
        return distributions(metrics, {self._title: columns}) if metrics else None


def _players(column: Recorded) -> NDArray[np.intp]:
    """A session that names nobody counts as another player's."""
    names = [text.casefold() or f" {row}" for row, text in enumerate(column.texts)]
    return np.unique(names, return_inverse=True)[1]


def _series(column: Recorded) -> pd.Series:
    values = pd.Series(column.values)
    if column.kind == "text":
        return pd.Series([text or None for text in column.texts])
    if column.kind == "yes or no":
        return values.astype("boolean" if values.hasnans else bool)
    return values.astype("int64") if (values % 1 == 0).all() and values.abs().max() < 2**53 else values


def _summary(column: Recorded) -> str:
    kept = column.values[~np.isnan(column.values)]
    if column.kind == "text":
        return listed(dict.fromkeys(text[:20] for text in column.texts if text), 4)
    if column.kind == "yes or no":
        return f"yes in {int(kept.sum()):,} of {len(kept):,}"
    if not len(kept):
        return ""
    if name_key(column.header) in _BOOKKEEPING:
        return counted(len(np.unique(kept)), "value")
    ends = np.quantile(kept, [0, 0.5, 1], method="inverted_cdf")
    low, middle, high = (format_value(float(value), column.is_percentage) for value in ends)
    return f"{low} to {high}, median {middle}"
