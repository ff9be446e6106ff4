"""The odds of drawing cards, from the hypergeometric distribution."""

import pandas as pd
from scipy.stats import hypergeom

from workbench.games.cards.spec import MAX_DECK, CardsSpec, cards_spec
from workbench.kit import Spec, check_count
from workbench.tools.common.provenance import Provenance
from workbench.tools.common.result import Result
from workbench.widgets.charts import Chart, chart, plain, title


def hand_odds(spec: Spec) -> "Odds":
    """The chance of exactly 0, 1, 2, ... copies of each card in the opening hand."""
    spec = cards_spec(spec)
    held = min(spec.params.handSize, spec.deck_size)
    copies = pd.RangeIndex(min(held, max(card.count for card in spec.cards)) + 1, name="copies")
    rows = {card.id: hypergeom.pmf(copies, spec.deck_size, card.count, held) for card in spec.cards}
    return Odds(spec, rows, copies, f"Copies of each card in an opening hand of {held} from {spec.deck_size}")


def draw_odds(spec: Spec, per_turn: int | None = None, copies: int = 1) -> "Odds":
    """The chance of having drawn at least `copies` of each card by each turn, on the first pass through the bag.

    `per_turn` is how many new cards a turn brings. The default, a whole hand, is exact under
    `discardHand` with no draw effects. Where unplayed cards stay, give the number played in a turn.
    """
    spec = cards_spec(spec)
    per_turn = spec.params.handSize if per_turn is None else per_turn
    per_turn, copies = check_count("per_turn", per_turn, 1, MAX_DECK), check_count("copies", copies, 1, MAX_DECK)
    seen = [*range(spec.params.handSize, spec.deck_size, per_turn), spec.deck_size][: spec.params.turnLimit]
    rows = {card.id: hypergeom.sf(copies - 1, spec.deck_size, card.count, seen) for card in spec.cards}
    heading = f"Chance of having drawn at least {copies} by each turn, at {per_turn} new cards a turn"
    return Odds(spec, rows, pd.RangeIndex(1, len(seen) + 1, name="turn"), heading)


class Odds(Result):
    """`table` has a row a card."""

    shows_table = False

    def __init__(self, spec: CardsSpec, rows: dict[str, object], columns: pd.Index, heading: str) -> None:
        table = pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="card"), columns)
        super().__init__(table, [Provenance.of(spec, None, "")])
        self._heading = heading

    @property
    def finding(self) -> str:
        return f"{self._heading}."

    def _readable(self) -> pd.DataFrame:
        return self.table.map("{:.1%}".format).reset_index().rename_axis(columns=None)

    def _chart(self) -> Chart:
        table = self.table
        figure, (axes,) = chart(height=0.9 + 0.33 * len(table))
        axes.imshow(table, cmap="Blues", vmin=0, vmax=1, aspect="auto")
        axes.set_xticks(range(table.shape[1]), table.columns)
        axes.set_yticks(range(len(table)), map(plain, table.index))
        axes.set_xlabel(table.columns.name)
        axes.grid(visible=False)
        for row, chances in enumerate(table.to_numpy()):
            for column, chance in enumerate(chances):
                colour = "white" if chance > 0.55 else "black"
                label = f"{chance:.1%}" if chance else ""
                axes.text(column, row, label, ha="center", va="center", size=9, c=colour)
        title(axes, self._heading)
        return figure
