"""What each move is worth, as a table, a picture and a sentence."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from workbench.stats.estimates import Estimate
from workbench.tools.common.number_format import format_estimate, format_interval, format_value
from workbench.tools.common.phrases import counted, listed
from workbench.tools.common.provenance import Provenance
from workbench.tools.common.result import Result
from workbench.tools.move_worth.bans import Bans

if TYPE_CHECKING:
    from workbench.widgets.charts import Chart


class Weighed(NamedTuple):
    cost: Estimate = Estimate()
    is_adapted: bool = False

    @property
    def adapted_cost(self) -> Estimate:
        """With no training, all that is known is that adapting could take the cost away."""
        return self.cost if self.is_adapted else self.cost._replace(low=min(self.cost.low, 0))


class MoveWorth(Result):
    """`table` has a row for each move's name, the costliest first.

    `use` is how often a seat or team makes it in a game. `cost`, `low` and `high` are the share of wins, or else the
    score, that it loses without the move. `adapted` says whether it trained to do without.
    """

    def __init__(self, bans: Bans, uses: Mapping[str, float], found: Mapping[str, Weighed]) -> None:
        self._is_share, self._noun = bans.sides.plays_to_win, bans.sides.noun
        weighed = {name: found.get(name, Weighed()) for name in uses}
        rows = [(name, uses[name], *each.adapted_cost, each.is_adapted) for name, each in weighed.items()]
        table = pd.DataFrame(rows, columns=["move", "use", "cost", "low", "high", "adapted"])
        table = table.sort_values(["cost", "use"], ascending=False, kind="stable").set_index("move")
        notes = []
        if left_out := len(uses) - len(found):
            notes.append(f"It did not weigh {counted(left_out, 'move')}. To weigh one, name it in `moves`.")
        if bans.player.is_improving:
            notes.append("The bot was still improving. With more `effort` it may find a use for other moves.")
        super().__init__(table, [Provenance.of(bans.spec, bans.bot, bans.seeds)], notes)

    @property
    def finding(self) -> str:
        table, unit = self.table, "points of win rate" if self._is_share else "in score"
        costly, unused = table[table["low"] > 0], table.index[table["use"] == 0]
        text = f"A trained {self._noun} loses nothing clear without {'it' if len(table) == 1 else 'any one move'}."
        if len(costly):
            cost = Estimate(*costly.iloc[0][["cost", "low", "high"]]).rescaled(0, 0.01 if self._is_share else 1)
            text = f"Without {costly.index[0]!r}, a trained {self._noun} loses {format_estimate(cost, False)} {unit}."
        if len(costly) > 1:
            text += f" Next {'comes' if len(costly) == 2 else 'come'} {listed(map(repr, costly.index[1:4]))}."
        return text + (f" It never makes {listed(map(repr, unused), 4)}." if len(unused) else "")

    def _readable(self) -> pd.DataFrame:
        rows = []
        for name, use, cost, low, high, _ in self.table.itertuples():
            value = format_value(cost, self._is_share, error=(high - low) / 2)
            rows.append((name, f"{use:.2f}", value, format_interval(low, high, self._is_share)))
        return pd.DataFrame(rows, columns=["move", "times a game", "cost", "95% interval"])

    def _chart(self) -> "Chart | None":
        from workbench.tools.move_worth.plot import costs_chart

        made = self.table[self.table["use"] > 0].dropna()
        return costs_chart(made, self._is_share, self._noun) if len(made) else None
