"""What an audit found, as a table, a picture and plain words."""

import math
from dataclasses import asdict
from typing import TYPE_CHECKING

import pandas as pd

from workbench.lab.audit.bench import Bench
from workbench.lab.audit.estimates import CANNOT_TELL
from workbench.lab.audit.findings import Findings, Row
from workbench.lab.result import Result
from workbench.lab.wording.phrases import counted, listed

if TYPE_CHECKING:
    from workbench.ui.charts import Chart

_COLUMNS = ["measure", "value", "low", "high", "at_least", "at_most", "verdict", "games", "about"]


class Audit(Result):
    """`problems` come worst first. `table` has a row a measure, and `limits` are those that it was judged by.

    `seats`, `lengths`, `ladder`, `leads` and `moves` hold the evidence. One that does not apply is empty.
    """

    def __init__(self, bench: Bench, found: Findings, *, is_whole: bool = True) -> None:
        self._spec, self._players, self._measures, self._is_whole = bench.spec, bench.players, found.rows, is_whole
        self.problems = sorted(found.problems, key=lambda problem: -problem._severity)
        self.limits = asdict(bench.limits)
        self.seats, self.lengths, self.ladder, self.leads, self.moves = (
            found.tables.get(name, pd.DataFrame()) for name in ("seats", "lengths", "ladder", "leads", "moves")
        )
        rows = [
            (row.measure, *row.estimate, row.least, row.most, row.verdict, row.games, row.about) for row in found.rows
        ]
        notes = [*found.notes, *self._doubts(), *(_about_play(bench) if is_whole else [])]
        super().__init__(pd.DataFrame(rows, columns=_COLUMNS), bench.provenance(), notes)

    @property
    def finding(self) -> str:
        kinds = [problem.kind for problem in self.problems]
        named = [kind if kinds.count(kind) == 1 else counted(kinds.count(kind), kind) for kind in dict.fromkeys(kinds)]
        text = f"{self._spec.id} has {counted(len(kinds), 'problem')}: {listed(named, 8)}."
        if not kinds:
            text = f"No problem found in {self._spec.id}."
        if unsure := [row.measure for row in self._measures if row.verdict == CANNOT_TELL]:
            text += f" Cannot tell: {listed(unsure, 9)}."
        return text if self._is_whole else f"{text} The audit stopped there, before its other checks."

    def _doubts(self) -> list[str]:
        unsure = [row for row in self._measures if row.verdict == CANNOT_TELL]
        notes = [f"Cannot tell {row.measure}: {row.doubt}." for row in unsure if row.doubt]
        if close := [row.measure for row in unsure if not row.doubt]:
            notes.append(f"The limit lies inside the interval of {listed(close)}. More effort or seeds narrow it.")
        return notes

    def _readable(self) -> pd.DataFrame:
        return pd.DataFrame(
            map(_shown, self._measures), columns=["measure", "value", "interval", "limit", "verdict", "is"]
        )

    def _details(self) -> list[str]:
        return [f"{number}. {problem!r}" for number, problem in enumerate(self.problems, 1)]

    def _chart(self) -> "Chart | None":
        from workbench.lab.audit.plots import overview

        return overview(self)


def _about_play(bench: Bench) -> list[str]:
    notes = [
        f"{bench.bot} played {counted(len(bench.log), 'game')}{' against itself' if bench.players > 1 else ''}, and "
        "people may find what it missed. A problem needs its whole interval past a chosen limit. "
        "The intervals are wide enough to allow for the number of checks."
    ]
    if bench.players > 1 and not bench.has_rivals:
        notes.append("All seats always share a score, so they are judged as one team.")
    if bench.bot == "greedy" and not bench.names_bot:
        notes.append("The game is too slow to search at this effort. Raise `effort`, or give the game an `estimate`.")
    return notes


def _shown(row: Row) -> tuple[str, ...]:
    def limit(value: float) -> str:
        return f"{100 * value:g}%" if row.is_share else f"{value:g}"

    limits = [
        f"{word} {limit(value)}" for word, value in (("at least", row.least), ("at most", row.most)) if value == value
    ]
    has_interval = not math.isnan(row.estimate.value) and row.estimate.low < row.estimate.high
    interval = row.estimate.interval(row.is_share) if has_interval else ""
    return row.measure, row.estimate.shown(row.is_share), interval, "".join(limits), row.verdict, row.about
