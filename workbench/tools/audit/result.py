"""What an audit found, as a table, a picture and plain words."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from workbench.base.paths import PathLike
from workbench.tools.audit.findings import DesignProblem, Findings
from workbench.tools.audit.playing import AuditSetup
from workbench.tools.audit.verdicts import CANNOT_TELL
from workbench.tools.common.cautions import Method
from workbench.tools.common.number_format import format_estimate
from workbench.tools.common.phrases import counted, listed
from workbench.tools.common.provenance import check_rules
from workbench.tools.common.result import Games, Result

if TYPE_CHECKING:
    from workbench.game.play import Play
    from workbench.widgets.charts import Chart

_COLUMNS = ["measure", "value", "low", "high", "at_least", "at_most", "verdict", "games", "about"]
_QUESTIONS = {
    "seat advantage": "whether the seats are even enough",
    "faction advantage": "whether the factions are even enough",
    "draws": "whether draws are too common",
    "unfinished": "whether nearly all games end",
    "comebacks": "whether the leader runs away",
    "skill": "whether skill matters",
    "forced": "whether there are enough choices",
    "never legal": "whether every move is ever legal",
    "never worth making": "whether every move is ever worth making",
    "always right": "whether a move is always right",
    "must-have": "whether a move is too strong to do without",
}


class Audit(Result):
    """`problems` come worst first. `table` has a row a measure, and `limits` are those that it was judged by.

    `seats`, `factions`, `lengths`, `ladder`, `leads` and `moves` hold the evidence. One that does not apply is empty.
    `bot` is the one that played itself, and can be given to any tool.
    """

    def __init__(self, setup: AuditSetup, found: Findings, *, is_whole: bool = True) -> None:
        self._setup, self._measures, self._is_whole = setup, found.rows, is_whole
        self.problems = sorted(found.problems, key=lambda problem: -problem._severity)
        self.limits, self.bot = asdict(setup.limits), setup.bot
        self.seats, self.lengths, self.ladder, self.leads, self.moves = (
            found.tables.get(name, pd.DataFrame()) for name in ("seats", "lengths", "ladder", "leads", "moves")
        )
        self.factions = found.tables.get("factions", pd.DataFrame())
        rows = [
            (row.measure, *row.estimate, row.least, row.most, row.verdict, row.games, row.about) for row in found.rows
        ]
        notes = [*found.notes, *self._unsure_notes(), *(_about_play(setup) if is_whole else [])]
        super().__init__(pd.DataFrame(rows, columns=_COLUMNS), setup.provenance(), notes)
        is_unsure = not is_whole or any(row.verdict == CANNOT_TELL for row in found.rows)
        self.tone = "problem" if self.problems else "cannot tell" if is_unsure else "fine"

    @property
    def finding(self) -> str:
        kinds = [problem.kind for problem in self.problems]
        named = [kind if kinds.count(kind) == 1 else counted(kinds.count(kind), kind) for kind in dict.fromkeys(kinds)]
        text = f"{self._setup.spec.id} has {counted(len(kinds), 'problem')}: {listed(named, 8)}."
        unsure = [row for row in self._measures if row.verdict == CANNOT_TELL]
        looming = [row for row in unsure if row.looks_past_limit]
        if not kinds:
            text = f"No problem {'is certain' if looming else 'found'} in {self._setup.spec.id}."
        if unsure:
            text += f" Cannot tell {listed([_QUESTIONS[row.measure] for row in unsure], 4)}."
        for row in looming[:2]:
            text += (
                f" As measured, {row.measure!r} is past its limit: {format_estimate(row.estimate)}, for {row.limit}."
            )
        return text if self._is_whole else f"{text} The audit stopped there, before its other checks."

    def report(self, path: PathLike) -> Path:
        """Write one self-contained page for a reviewer, with a game to watch for each problem."""
        from workbench.reports.pictures import Image
        from workbench.tools.audit.page import Page, checked_page, write_page

        file, setup, figure = checked_page(path), self._setup, self.plot()
        check_rules(setup.spec, setup.rules, "audit")
        plot = None if figure is None else Image.of_chart(figure, "Plots of the measures in the table above.")
        typical = None if self.problems or not self._is_whole else setup.typical_game()
        page = Page(self.finding, self.problems, self._measures, self.notes, self.provenance, plot, typical)
        return write_page(setup, page, file)

    def _unsure_notes(self) -> list[str]:
        unsure = [row for row in self._measures if row.verdict == CANNOT_TELL]
        notes = [
            f"Cannot tell {', or '.join(_QUESTIONS[row.measure] for row in unsure if row.reason == reason)}: {reason}."
            for reason in dict.fromkeys(row.reason for row in unsure if row.reason)
        ]
        if close := [repr(row.measure) for row in unsure if not row.reason]:
            notes.append(Method(f"For {listed(close)}, the interval spans the limit. More effort or seeds narrow it."))
        return notes

    def _readable(self) -> pd.DataFrame:
        width = max((len(row.about) for row in self._measures), default=0)  # padded, so that it reads from the left
        return pd.DataFrame(
            [
                (row.measure, row.value, row.interval, row.limit, row.verdict, row.about.ljust(width))
                for row in self._measures
            ],
            columns=["measure", "value", "interval", "limit", "verdict", "what it counts".ljust(width)],
        )

    def _games(self) -> Games:
        def game(problem: DesignProblem) -> tuple["Play", str]:
            return problem.watch(), f"Seed {problem.seed}: {problem._example.caption}"

        return {f"{each.kind} ({number})": partial(game, each) for number, each in enumerate(self.problems, 1)}

    def _details(self) -> list[str]:
        return [f"{number}. {problem!r}" for number, problem in enumerate(self.problems, 1)]

    def _chart(self) -> "Chart | None":
        from workbench.tools.audit.plots import overview

        return overview(self)


def _about_play(setup: AuditSetup) -> list[str]:
    notes: list[str] = [
        Method(
            f"{setup.bot} played {counted(len(setup.log), 'game')}{' against itself' if setup.players > 1 else ''}, "
            "and people may find what it missed. A problem needs its whole interval past a chosen limit. "
            "The intervals are wider than 95% ones, to allow for the number of checks."
        )
    ]
    if setup.ties:
        as_teams = " This audit judges them as partners, but its bots do not play as such."
        notes.insert(0, f"{setup.ties}{as_teams if setup.has_undeclared_teams else ''}")
    return notes
