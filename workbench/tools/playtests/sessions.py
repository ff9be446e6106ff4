"""Sessions that were recorded in a playtest."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.base.errors import SpecError, brief
from workbench.game.metrics import Metric
from workbench.spec.model import Spec
from workbench.spec.references import loosely
from workbench.tables.sources import Source
from workbench.tools.common.cautions import Method
from workbench.tools.common.number_format import format_value
from workbench.tools.common.phrases import counted, listed
from workbench.tools.common.provenance import Provenance
from workbench.tools.common.result import Result
from workbench.tools.playtests import headings
from workbench.tools.playtests.cells import DRAWS
from workbench.tools.playtests.grouping import Grouping, WantedSession, grouping
from workbench.tools.playtests.joining import Joined
from workbench.tools.playtests.pairing import Pairing
from workbench.tools.playtests.reading import Recorded, read_sessions
from workbench.tools.playtests.seatings import Seating

if TYPE_CHECKING:
    from workbench.widgets.charts import Chart

_MOST_LABELS = 8


def from_sheet(file: Source, source: Any, generated: bool, session: WantedSession) -> "Observed":
    recorded, left_out = read_sessions(file)
    notes = [f"Left out, as no session: {listed(left_out)}."] if left_out else []
    made_by = getattr(source, "attrs", {})
    who = headings.first_of(headings.PLAYER, (name for name, column in recorded.items() if any(column.texts)))
    if "spec_hash" in made_by and made_by.get("bot"):
        # Its `player` and `round` are fields of the game's state.
        generated, session = True, False if session is None else session
        if who == "player" and recorded[who].kind == "number":
            who = None
        notes.append(f"These sessions are generated: the bot {made_by['bot']} played {made_by.get('spec')}.")
    elif generated:
        notes.append("These sessions are generated. No person played them.")
    name = PurePath(file.file).name if file.stem else ""
    if found := grouping(file.file, recorded, who, session):
        joined = Joined(file.file, recorded, who, found)
        notes += joined.notes
        return Observed(name, joined.columns, joined.who, joined.players, generated, notes, found)
    players = [{text} - {""} for text in recorded[who].texts] if who else []
    return Observed(name, recorded, who, players, generated, notes)


@dataclass(frozen=True)
class Recording(Provenance):
    """A log's hash is that of its cells, so that it follows an edit and not a change of format."""

    def __str__(self) -> str:
        return f"{self.spec} {self.spec_hash}{self.rules and f', rules {self.rules}'}, {self.seeds}"


class Observed(Result):
    """`table` has a row a session. `wb.compare` takes it as either side, and `wb.fit` fits a spec to it."""

    _cut_short = 0
    """How many sessions are known not to have ended, so that their empty cells need no note each."""

    def __init__(
        self,
        name: str,
        recorded: Mapping[str, Recorded],
        who: str | None,
        players: Sequence[set[str]],
        generated: bool,
        notes: list[str],
        joined: Grouping | None = None,
    ) -> None:
        """`players` has each session's people, if the column `who` names them."""
        self._name, self._recorded = name or "a DataFrame", recorded
        self._title = name or "the sessions"
        self._who, self._players = who, numbered(players) if who else None
        self._keys, self._first_seat = (joined.by, joined.first_seat) if joined else ([], None)
        self._names = players
        self._people = {name.casefold() for names in players for name in names}
        count = len(next(iter(recorded.values())).texts)
        self._size = counted(count, "generated session" if generated else "session")
        if self._players is not None:
            self._size += f" by {counted(len(self._people) + players.count(set()), 'player')}"
            unit, groups = "group" if max(map(len, players)) > 1 else "player", len(np.unique(self._players))
            if groups == 1 and count > 1:
                notes = [*notes, f"One {unit} played all the sessions, so they describe that {unit} alone."]
            elif groups < count:
                alike = f"One {unit}'s sessions tend to be alike, and the intervals allow for that."
                notes = [*notes, Method(f"The column {who} says who played. {alike}")]
        cells = json.dumps({name: column.texts for name, column in recorded.items()})
        digest = hashlib.sha256(cells.encode()).hexdigest()[:12]
        source = Recording("", self._name, digest, "", self._size, "", notes=tuple(notes))
        faults = [f"Read as text. {column.fault}." for column in recorded.values() if column.is_spoilt]
        table = pd.DataFrame({name: _series(column) for name, column in recorded.items()})
        super().__init__(table, [source, *self._played()], faults)

    def __len__(self) -> int:
        return len(self.table)

    @property
    def finding(self) -> str:
        return f"{self._size}, with {listed(self._recorded, 10)}."

    def _played(self) -> list[Provenance]:
        """The specs and rules, where those were recorded."""
        return []

    def _arms(self) -> tuple[Self, Self]:
        raise SpecError(f"{self._name}: is no A/B test, so give a spec or other sessions to compare it with")

    def _comparable_to(self, spec: Spec) -> Self:
        """The sessions that a bot's runs of that spec can be compared with."""
        return self

    def _seatings(self) -> Counter[Seating]:
        return Counter()

    def _paired(self, metrics: Mapping[str, Metric]) -> Pairing:
        return Pairing(self._name, {name: each for name, each in self._recorded.items() if name != self._who}, metrics)

    def _measurements(self) -> list[str]:
        """The columns that hold something other than bookkeeping."""
        return [
            name
            for name, column in self._recorded.items()
            if any(column.texts) and name not in self._keys and not headings.is_bookkeeping(name, column.kind == "text")
        ]

    def _metrics(self) -> dict[str, Metric]:
        """The columns that can be compared, for where there is no game to say."""
        found = {}
        for name in self._measurements():
            column = self._recorded[name]
            labels = tuple(sorted(set(column.texts) - {""}))
            if headings.key_of(name) in headings.WINNER and column.kind != "yes or no":
                found[name] = Metric("", labels=labels)  # seat 2 is not twice seat 1
            elif column.kind == "text" and not column.is_spoilt:
                if len(labels) <= min(_MOST_LABELS, len(self) / 2):
                    found[name] = Metric("", labels=labels)
            elif column.kind == "yes or no" or set(labels) == {"0", "1"}:
                found[name] = Metric("", "bool")
            else:
                found[name] = Metric("", share=column.is_percentage)
        return found

    def _values(self, header: str, metric: Metric, ids: Mapping[str, str] | None = None) -> NDArray[Any]:
        """A column as `metric` holds it: floats, or indexes into its labels. `ids` has labels by other names."""
        column = self._recorded[header]

        def refuse(bad: Iterable[object], wanted: str) -> None:
            if (first := next((row for row, is_bad in enumerate(bad) if is_bad), None)) is not None:
                where = f"{self._name}: row {column.rows[first]}, {column.header}"
                raise SpecError(f"{where}: must be {wanted}, not {brief(column.texts[first])}")

        if metric.labels:
            loose = dict.fromkeys(DRAWS, -1) | {label.casefold(): n for n, label in enumerate(metric.labels)}
            exact = {"": -1} | {label: n for n, label in enumerate(metric.labels)}
            named = {key: exact[label] for key, label in (ids or {}).items() if label in exact}
            named |= {loosely(label): n for n, label in enumerate(metric.labels)}
            indexes = [exact.get(text, loose.get(text.casefold(), named.get(loosely(text)))) for text in column.texts]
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
        from workbench.tools.common.distributions import distributions

        metrics = {name: each for name, each in self._metrics().items() if not self._recorded[name].is_spoilt}
        columns = {name: self._values(name, metric) for name, metric in metrics.items()}
        return distributions(metrics, {self._title: columns}) if metrics else None


def numbered(players: Sequence[set[str]]) -> NDArray[np.intp]:
    """Sessions by the same people get one number. A session that names nobody counts as another player's."""
    names = ["\n".join(sorted(map(str.casefold, each))) or f" {row}" for row, each in enumerate(players)]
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
    if headings.is_bookkeeping(column.header, False):
        return counted(len(np.unique(kept)), "value")
    ends = np.quantile(kept, [0, 0.5, 1], method="inverted_cdf")
    low, middle, high = (format_value(float(value), column.is_percentage) for value in ends)
    return f"{low} to {high}, median {middle}"
