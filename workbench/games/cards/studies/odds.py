"""The odds of drawing cards, from the hypergeometric distribution."""

import pandas as pd
from scipy.stats import hypergeom

from workbench.games.cards.spec import MAX_DECK, CardsSpec, cards_spec
from workbench.kit import Spec, check_count
from workbench.tools.history.recording import logged
from workbench.tools.study.plots import heat_map, panels
from workbench.tools.study.result import Study
from workbench.widgets.charts import Chart


@logged
def hand_odds(spec: Spec) -> Study:
    """The chance of exactly 0, 1, 2, ... copies of each card in the opening hand."""
    spec = cards_spec(spec)
    held = min(spec.params.handSize, spec.deck_size)
    copies = pd.RangeIndex(min(held, max(card.count for card in spec.cards)) + 1, name="copies")
    rows = {card.id: hypergeom.pmf(copies, spec.deck_size, card.count, held) for card in spec.cards}
    return _odds(spec, rows, copies, f"Copies of each card in an opening hand of {held} from {spec.deck_size}")


@logged
def draw_odds(spec: Spec, per_turn: int | None = None, copies: int = 1) -> Study:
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
    return _odds(spec, rows, pd.RangeIndex(1, len(seen) + 1, name="turn"), heading)


def _odds(spec: CardsSpec, rows: dict[str, object], columns: pd.Index, heading: str) -> Study:
    table = pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="card"), columns)

    def draw() -> Chart:
        figure, (axes,) = panels(heading, height=0.9 + 0.33 * len(table))
        heat_map(axes, table, ".1%")
        return figure

    return Study(f"{heading}.", table, ".1%", draw, spec)
