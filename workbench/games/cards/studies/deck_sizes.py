"""Win rate against the size of the deck."""

from collections.abc import Iterable
from itertools import islice, pairwise

import pandas as pd

from workbench.games.cards.spec import MAX_DECK, CardsSpec, cards_spec
from workbench.kit import Spec, SpecError, brief
from workbench.run import Workers
from workbench.spec.seeds import WantedSeeds
from workbench.tools.common.cautions import Cell, about_means
from workbench.tools.common.cells import cell_table, measure_cells, readable_cells
from workbench.tools.common.interrupts import keeping
from workbench.tools.common.measures import Measure, measures_of
from workbench.tools.common.provenance import Provenance
from workbench.tools.common.result import Result
from workbench.tools.simulate import bot_and_seeds
from workbench.tools.sweep import plots
from workbench.widgets.charts import Chart
from workbench.widgets.progress import Progress

_EVEN = 0.5


def deck_sizes(
    spec: Spec,
    sizes: Iterable[int],
    seeds: WantedSeeds = None,
    bot: str | None = None,
    workers: Workers = None,
    *,
    filler: str | None = None,
) -> "DeckSizes":
    """Play decks of each size. They keep the deck's mix as nearly as they can, or vary the card `filler` alone."""
    spec = cards_spec(spec)
    bot, checked = bot_and_seeds(spec, bot, seeds)
    wanted = sorted(set(islice(sizes, 10_000)))
    if not wanted or not all(size in range(1, MAX_DECK + 1) for size in wanted):
        raise SpecError(f"sizes: must be some whole numbers from 1 to {MAX_DECK}, not {brief(sizes)}")
    specs = [_resized(spec, int(size), filler) for size in wanted]
    settings = [
        {"size": s.deck_size, "deck": ", ".join(f"{c.count} {c.id}" for c in s.cards if c.count)} for s in specs
    ]
    measures = [measures_of(spec)[name] for name in ("won", "playerHp", "turn", "lastTurn")]
    cells: list[Cell] = []

    def result() -> DeckSizes:
        source = Provenance.of(spec, bot, checked, about_means(spec, cells, measures[:1]))
        return DeckSizes(cell_table(settings, cells, measures), measures, source, len(checked))

    with keeping(lambda: result() if cells else None), Progress("deck sizes", len(specs) * len(checked)) as progress:
        for cell in measure_cells(specs, bot, checked, measures, workers, progress.advance):
            cells.append(cell)
    return result()


def _resized(spec: CardsSpec, size: int, filler: str | None) -> CardsSpec:
    if filler is not None:
        path = f"cards.{filler}.count"
        return spec.change({path: spec.get(path) + size - spec.deck_size})
    # Sainte-Laguë's method: each deck is the one before plus a card, so the curve shows size, not rounding.
    counts = dict.fromkeys(spec.cards, 0)
    for _ in range(size):
        counts[max(counts, key=lambda card: card.count / (2 * counts[card] + 1))] += 1
    return spec.change({f"cards.{card.id}.count": count for card, count in counts.items()})


class DeckSizes(Result):
    """`table` has a row a size. `tips` are the sizes at which the win rate has just crossed a half."""

    shows_table = False

    def __init__(self, table: pd.DataFrame, measures: list[Measure], provenance: Provenance, runs: int) -> None:
        super().__init__(table, [provenance])
        self._measures, self._runs = measures, runs
        self._rates = dict(zip(table["size"].tolist(), table["won"].tolist(), strict=True))
        self._steps = [(a, b) for a, b in pairwise(self._rates) if (self._rates[a] < _EVEN) != (self._rates[b] < _EVEN)]
        self.tips = [size for _, size in self._steps]

    @property
    def finding(self) -> str:
        rates = self._rates
        if not self._steps:
            return f"The fight never tips: wins stay between {min(rates.values()):.1%} and {max(rates.values()):.1%}."
        steps = "; ".join(f"{b} cards ({rates[a]:.1%} wins at {a}, {rates[b]:.1%} at {b})" for a, b in self._steps)
        return f"The fight tips at {steps}."

    def _readable(self) -> pd.DataFrame:
        return readable_cells(self.table, ["size", "deck"], self._measures)

    def _chart(self) -> Chart:
        figure = plots.curve(self.table, "size", self._measures[0], self._runs)
        figure.axes[0].set_xlabel("cards in the deck")
        plots.mark_level(figure.axes[0], _EVEN, {size: f"tips at {size}" for size in self.tips})
        return figure
