"""The result of `worth`."""

from collections.abc import Iterable, Sequence
from statistics import median_low
from typing import TYPE_CHECKING, Any

import pandas as pd

from workbench.game.interface import game_of
from workbench.game.sides import Sides
from workbench.stats.paired import Difference
from workbench.tools.common.cautions import Fact, Method, could_miss
from workbench.tools.common.phrases import capitalised, counted, listed
from workbench.tools.common.result import Result
from workbench.tools.common.who_played import never_used, unused_rows, why_random
from workbench.tools.compare.movements import Movement
from workbench.tools.worth.additions import Additions
from workbench.tools.worth.pricing import FEWEST_ROWS, OVER, UNDER, going_rate
from workbench.tools.worth.variant_runs import VariantRuns

if TYPE_CHECKING:
    from workbench.widgets.charts import Chart

_COLUMNS = ["diff", "low", "high", "verdict", "seeds_needed"]
_MOST_NAMED = 4
_MOST_ROWS = 40
_MOST_MOVES = 120


def _frame(found: Iterable[Difference | None], index: Any = None) -> pd.DataFrame:
    rows = [each.as_row() if each else {"verdict": "cannot tell"} for each in found]
    return pd.DataFrame(rows, index, _COLUMNS).astype(dict.fromkeys(("diff", "low", "high", "seeds_needed"), float))


class Worth(Result):
    """`table` has a row for each id, under the first bot: the `diff` that one more makes, and its `verdict`.

    With a cost column it also has `cost`, `going_rate` (the usual worth at that cost) and `pricing`.
    `by_bot` has the rows of every bot. `pairs` has what two rows give beyond their sum, or is None if not asked for.
    In a game of turns, `moves` says how often each move is legal and chosen, and how those runs end.
    """

    def __init__(
        self,
        additions: Additions,
        runs: Sequence[VariantRuns[str]],
        pairs: Sequence[tuple[str, str]],
        cost: str | None,
        lower_is_better: bool,
        moves: pd.DataFrame | None,
        interrupted: bool,
    ) -> None:
        self.moves = moves
        self._additions, self._runs, self._cost, self._lower_is_better = additions, runs, cost, lower_is_better
        self._first, self._measure = runs[0], runs[0].measure
        ids = pd.Index(additions.ids, name="id")
        tables = {str(each.bot): _frame(map(each.differences.get, ids), ids) for each in runs}
        self.by_bot = pd.concat(tables, names=["bot"])
        table, self._rate = tables[self._first.bot].copy(), None
        if cost:
            table["cost"] = list(additions.numbers(cost).values())
            margins = pd.Series([each.margin for each in self._first.differences.values()])
            self._rate = going_rate(table, margins.fillna(0).median(), lower_is_better)
            table["going_rate"] = self._rate.at(table["cost"]) if self._rate else float("nan")
            table["pricing"] = self._rate.judge(table, lower_is_better) if self._rate else ""
        self.pairs = None
        if pairs:
            self.pairs = pd.DataFrame(pairs, columns=["a", "b"]).join(_frame(map(self._first.synergies.get, pairs)))
        self.table, first = table, self._first
        variants = {f"{additions.table}.{name}.": additions.one_more[name] for name in first.differences}
        unused = (unused_rows(first.players, [(spec, first.bot)], [row], first.seeds) for row, spec in variants.items())
        self._never_used = never_used([row for rows in unused for row in rows], first.seeds)
        sources = [each.provenance for each in runs]
        super().__init__(table, sources, self._notes(interrupted))

    def _change(self, found: Difference) -> str:
        return Movement(self._measure, found).change

    def _level(self, runs: VariantRuns[str]) -> str:
        return self._measure.format(runs.base.mean, runs.base.error(self._measure.is_rate))

    @property
    def finding(self) -> str:
        opening = f"Under {self._first.bot}, {self._measure.subject} is {self._level(self._first)}"
        sentences = [f"{opening}: {self._extremes()}", *self._mispriced(), *self._synergies(), self._never_used]
        return " ".join(filter(None, sentences)) + why_random(self._first.spec, self._first.bot)

    def _extremes(self) -> str:
        found, clauses = self._first.differences, []
        for verdict, verb in (("higher", "raises"), ("lower", "lowers")):
            if names := [name for name, each in found.items() if each.verdict == verdict]:
                name = max(names, key=lambda name: abs(found[name].diff))
                most = " most" if len(found) > 1 else ""
                clauses.append(f"{self._additions.phrase(name)} {verb} it{most} ({self._change(found[name])})")
        if not clauses:
            which = (
                self._additions.phrase(min(found)) if len(found) == 1 else self._additions.phrase("any row", of=True)
            )
            clauses = [f"{which} makes no clear difference"]
        return f"{', and '.join(clauses)}."

    def _mispriced(self) -> list[str]:
        if not self._rate:
            return []
        rows = self.table.loc[(self.table["diff"] - self.table["going_rate"]).abs().sort_values().index[::-1]]
        groups = {label: rows.index[rows["pricing"] == label] for label in (UNDER, OVER)}
        found = [f"{capitalised(label)}: {listed(ids, _MOST_NAMED)}." for label, ids in groups.items() if len(ids)]
        return found or [f"No row is clearly out of line with its {self._cost}."]

    def _synergies(self) -> list[str]:
        if not (found := self._first.synergies):
            return []
        sentences = []
        for verdict, word in (("higher", "above"), ("lower", "below")):
            if pairs := [pair for pair, each in found.items() if each.verdict == verdict]:
                a, b = max(pairs, key=lambda pair: abs(found[pair].diff))
                sentences.append(
                    f"{len(pairs)} of {counted(len(found), 'pair')} {'comes' if len(pairs) == 1 else 'come'} out "
                    f"{word} the sum of the two rows, led by {a} with {b} ({self._change(found[a, b])})."
                )
        return sentences or [f"No pair clearly differs from the sum of its two rows ({len(found):,} tried)."]

    def _notes(self, interrupted: bool) -> list[str]:
        first, refused = self._first, self._additions.refused
        notes = ["Interrupted: what had not been played has no figures."] if interrupted else []
        notes += [Fact(self._other_bot(runs)) for runs in self._runs[1:]]
        if refused:
            notes.append(f"No figures for {listed(refused)}, as the spec refuses it: {next(iter(refused.values()))}.")
        notes += self._limits()
        if self._rate:
            notes.append(
                Method(
                    f"Under- and over-costed mean clearly off the line that the table's own rows make "
                    f"against {self._cost}, where {'lower' if self._lower_is_better else 'higher'} is better."
                )
            )
            if self._rate.is_inverted:
                notes.append(
                    Method(f"Rows with a higher {self._cost} tend to do worse here, so the line is drawn level.")
                )
        elif self._cost:
            notes.append(Method(f"It takes {FEWEST_ROWS} rows with figures to say which are over- or under-costed."))
        if self.pairs is not None and not interrupted and (unplayed := len(self.pairs) - len(first.synergies)):
            notes.append(f"No figures for {counted(unplayed, 'pair')}, which the spec cannot take.")
        if first.synergies and self._measure.is_share:
            notes.append(
                "A share flattens toward 0% and 100%, so two rows with large effects can miss their sum "
                "without acting on each other."
            )
        sizes = {"rows": len(self._additions.one_more), "pairs": len(first.synergies)}
        if families := [f"for all {size:,} {kind} at once" for kind, size in sizes.items() if size > 1]:
            notes.append(Method(f"The 95% intervals hold {', and '.join(families)}."))
        if self.moves is not None:
            notes.append(
                Method(
                    f".moves has how often each move is legal and chosen, and {self._move_outcome} in the runs "
                    "that use it. That is association, not cause: "
                    "a move may be chosen because a run is already going well."
                )
            )
        return notes

    @property
    def _sides(self) -> Sides:
        return game_of(self._first.spec).sides_for(self._first.spec)

    @property
    def _move_outcome(self) -> str:
        if self._sides.count == 1:
            return self._measure.subject
        return "the mover's mean score" if self._sides.for_score else "the mover's share of wins"

    def _more_tables(self) -> dict[str, pd.DataFrame]:
        if self.moves is None:
            return {}
        rows = self.moves[self.moves["legal"] > 0].head(_MOST_MOVES)
        shares = {"legal": "legal at", "chosen": "then chosen", "runs": "in runs"}
        shown = rows[list(shares)].rename(columns=shares).map("{:.1%}".format)
        for side in ("chosen", "passed"):
            is_share = self._sides.plays_to_win if self._sides.count > 1 else self._measure.is_share
            text = "{:.1%}" if is_share else "{:,.4g}"
            shown[f"{self._move_outcome} if {side}"] = [
                f"{text.format(value)} ({counted(runs, 'run')})" if runs else "-"
                for value, runs in zip(rows[f"if_{side}"], rows[f"runs_{side}"], strict=True)
            ]
        return {"Moves (association, not cause)": shown.reset_index()}

    def _other_bot(self, runs: VariantRuns[str]) -> str:
        ours = self._first.differences
        opposed = [
            name
            for name, theirs in runs.differences.items()
            if {theirs.verdict, ours[name].verdict} == {"higher", "lower"}
        ]
        text = f"Under {runs.bot} it is {self._level(runs)}"
        if opposed:
            return f"{text}, and {listed(opposed)} {'moves' if len(opposed) == 1 else 'move'} it the other way."
        return f"{text}, and no row clearly moves it the other way."

    def _limits(self) -> list[str]:
        first, notes = self._first, []
        others = {name: each for name, each in first.differences.items() if name != self._additions.instead_of}
        if idle := [name for name, each in others.items() if each.no_seed_differs]:
            notes.append(f"No seed differs for {listed(idle)}, but {could_miss(len(first.seeds))}")
        if self._measure.is_share and not 0.03 < first.base.mean < 0.97:
            notes.append(
                f"At {self._level(first)}, {self._measure.subject} has room to move only one way. "
                "Another metric, bot or difficulty would tell the rows apart better."
            )
        if needed := [each.seeds_needed for each in others.values() if each.seeds_needed]:
            notes.append(
                f"Cannot tell for {counted(len(needed), 'row')}. "
                f"About {median_low(needed):,} seeds would settle {'it' if len(needed) == 1 else 'half of them'}."
            )
        return notes

    def _readable(self) -> pd.DataFrame:
        rows, held = [], self._additions.numbers(self._additions.column)
        for name in self.table.sort_values("diff", ascending=False, kind="stable").index:
            row: dict[str, Any] = {"id": name, self._additions.column: f"{held[name]:g}"}
            if self._cost:
                row[self._cost] = f"{self.table.loc[name, 'cost']:g}"
            for runs in self._runs:
                found = runs.differences.get(name)
                row[runs.bot] = self._change(found) if found else "-"
                if runs is self._first:
                    row["95% interval"] = Movement(self._measure, found).interval if found else "-"
                    row["verdict"] = self.table.loc[name, "verdict"]
            rows.append(row | ({"pricing": self.table.loc[name, "pricing"]} if self._rate else {}))
        return pd.DataFrame(rows)

    def _rows(self) -> tuple[pd.DataFrame, list[str]]:
        """The worst rows matter as much as the best, so it is the middle that is left out."""
        rows = self._readable()
        if (hidden := len(rows) - _MOST_ROWS) <= 0:
            return rows, []
        return rows.drop(rows.index[_MOST_ROWS // 2 : -_MOST_ROWS // 2]), [f"{hidden:,} middling rows are in .table"]

    def _chart(self) -> "Chart":
        from workbench.tools.worth.plots import worth_chart

        levels = {str(runs.bot): self._level(runs) for runs in self._runs}
        heading = capitalised(self._additions.phrase("each row", of=True))
        return worth_chart(self.table, self.by_bot, self.pairs, self._measure, heading, levels, self._cost, self._rate)
