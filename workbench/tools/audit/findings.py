"""What a check hands back: rows for the table, and problems with a game to watch."""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import pandas as pd

from workbench.game.interface import Move
from workbench.spec.model import Spec
from workbench.stats.estimates import Estimate
from workbench.tools.audit.verdicts import CANNOT_TELL
from workbench.tools.common.number_format import format_estimate, format_interval
from workbench.tools.common.provenance import check_rules
from workbench.widgets.board.notebook_play import ShownPlay


class Example(NamedTuple):
    """One game. `at` is how many of its moves come before the moment to look at, and `rules` is their fingerprint."""

    spec: Spec
    rules: str
    bot: str
    seed: int
    moves: tuple[Move, ...]
    at: int
    caption: str


@dataclass(frozen=True, repr=False)
class DesignProblem:
    """`detail` is the evidence. `bot` plays the game that shows it on `seed`. `moves` are the ones it is about."""

    kind: str
    detail: str
    _severity: float
    _example: Example
    moves: tuple[str, ...] = ()
    _measure: str = ""
    """That of the row behind it, if a stronger bot could overturn it."""

    @property
    def seed(self) -> int:
        return self._example.seed

    @property
    def bot(self) -> str:
        return self._example.bot

    def watch(self) -> ShownPlay:
        """That game on the board, at the telling moment. The rest of its moves are upcoming."""
        check_rules(self._example.spec, self._example.rules, "audit")
        play = ShownPlay(self._example.spec, self.seed).line_up(self._example.moves)
        play.seek(self._example.at)
        return play

    def __repr__(self) -> str:
        return f"{self.kind}: {self.detail} Seed {self.seed}: {self._example.caption}"


@dataclass(frozen=True)
class Row:
    """One measure. Without a verdict it only describes. `reason` says why there is none to be had."""

    measure: str
    about: str
    estimate: Estimate
    games: int
    verdict: str = ""
    most: float = math.nan
    least: float = math.nan
    is_share: bool = True
    reason: str = ""

    @property
    def value(self) -> str:
        return format_estimate(self.estimate, self.is_share, with_interval=False)

    @property
    def interval(self) -> str:
        value, low, high = self.estimate
        if self.is_share and any(abs(end - edge) < 0.005 for end in (low, high) for edge in (self.least, self.most)):
            return f"{low:.2%} to {high:.2%}"  # or it would read as the limit itself
        return format_interval(low, high, self.is_share) if low < high and not math.isnan(value) else ""

    @property
    def looks_past_limit(self) -> bool:
        return bool(self.estimate.value > self.most or self.estimate.value < self.least)

    @property
    def limit(self) -> str:
        word, edge = ("at least", self.least) if math.isnan(self.most) else ("at most", self.most)
        return "" if math.isnan(edge) else f"{word} {100 * edge:g}%" if self.is_share else f"{word} {edge:g}"


@dataclass
class Findings:
    rows: list[Row] = field(default_factory=list)
    problems: list[DesignProblem] = field(default_factory=list)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def has(self, kind: str) -> bool:
        return any(problem.kind == kind for problem in self.problems)

    def withdraw(self, row: Row, reason: str) -> None:
        """Its verdict goes, with its problem."""
        self.rows[self.rows.index(row)] = replace(row, verdict=CANNOT_TELL, reason=reason)
        self.problems = [problem for problem in self.problems if problem._measure != row.measure]
