"""What each card is worth: the same seeds with it banned, and with a copy removed."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from workbench.draw.palette import BLUE, INK, ORANGE
from workbench.games.cards.spec import CardsSpec, cards_spec
from workbench.kit import Spec, SpecError
from workbench.run import Workers
from workbench.spec.seeds import WantedSeeds
from workbench.stats.paired import Difference
from workbench.tools.common.interrupts import keeping
from workbench.tools.common.measures import Measure, one_measure
from workbench.tools.common.phrases import capitalised
from workbench.tools.common.provenance import Provenance
from workbench.tools.common.result import Result
from workbench.tools.compare.movements import Movement
from workbench.tools.simulate import bot_and_seeds
from workbench.tools.worth.variant_runs import VariantRuns
from workbench.widgets.charts import Chart, chart, percent, plain, title
from workbench.widgets.progress import Progress

_WAYS = {"banned": "banned: its copies are dead cards", "removed": "removed: one copy leaves the deck"}


def card_worth(
    spec: Spec,
    seeds: WantedSeeds = None,
    bot: str | None = None,
    workers: Workers = None,
    *,
    metric: str = "won",
) -> "CardWorth":
    """How `metric` moves when a card is banned (still drawn, but never playable) or one copy is removed.

    `wb.worth(spec, "cards")` gives what one more copy is worth.
    """
    spec = cards_spec(spec)
    (bot, checked), measure = bot_and_seeds(spec, bot, seeds), one_measure(spec, metric)
    runs = VariantRuns(spec, _variants(spec), bot, checked, measure)

    def result() -> CardWorth:
        return CardWorth(runs.differences, measure, runs.provenance)

    with keeping(lambda: result() if runs.differences else None), Progress("card worth", runs.total) as progress:
        runs.play(workers, progress.advance)
    return result()


def _variants(spec: CardsSpec) -> dict[tuple[str, str], CardsSpec]:
    if spec.deck_size < 2:
        raise SpecError(f"{spec.id}: cards: the deck has one card, so none can be removed")
    variants = {}
    for card in spec.cards:
        if card.count:
            # Energy never exceeds energyMax, so no bot can play a card at this price.
            variants[card.id, "banned"] = spec.change({f"cards.{card.id}.cost": spec.params.energyMax + 1})
            variants[card.id, "removed"] = spec.change({f"cards.{card.id}.count": card.count - 1})
    return variants


class CardWorth(Result):
    """`table` has a row for each card and way: `a` is the whole deck's mean, and `b` the mean without."""

    shows_table = False

    def __init__(self, found: Mapping[tuple[str, str], Difference], measure: Measure, provenance: Provenance) -> None:
        index = pd.MultiIndex.from_tuples(found, names=["card", "how"])
        table = pd.DataFrame([each.as_row() for each in found.values()], index)
        super().__init__(table[["a", "b", "diff", "low", "high", "verdict"]], [provenance])
        self._measure, self._movements = measure, {key: Movement(measure, each) for key, each in found.items()}

    @property
    def finding(self) -> str:
        first = next(iter(self._movements.values()))
        whole = self._measure.format(first.found.a.mean, first.found.a.error(self._measure.is_rate))
        sentences = [f"{capitalised(self._measure.subject)} is {whole} with the whole deck."]
        for way, doing in (("banned", "Banning {}"), ("removed", "Removing a copy of {}")):
            moved = {card: row for (card, how), row in self._movements.items() if how == way and row.moved}
            if card := max(moved, key=lambda card: abs(moved[card].found.diff), default=None):
                sentences.append(f"{doing.format(card)} moves it most: {moved[card].change}.")
            else:
                sentences.append(f"{doing.format('any one card')} makes no clear difference.")
        return " ".join(sentences)

    def _readable(self) -> pd.DataFrame:
        rows = [(*key, row.sides[1], row.change, row.interval, row.verdict) for key, row in self._movements.items()]
        return pd.DataFrame(rows, columns=["card", "how", self._measure.name, "change", "95% interval", "verdict"])

    def _chart(self) -> Chart:
        order = self.table.xs("banned", level="how")["diff"].sort_values(ascending=False, kind="stable").index
        figure, subplots = chart(1, 2, height=1.1 + 0.3 * len(order), sharey=True)
        places = np.arange(len(order))
        for axes, (way, heading) in zip(subplots, _WAYS.items(), strict=True):
            rows = self.table.reindex([(card, way) for card in order])
            axes.barh(places, rows["diff"], 0.65, color=[BLUE if diff > 0 else ORANGE for diff in rows["diff"]])
            axes.hlines(places, rows["low"], rows["high"], color=INK, linewidth=1)
            axes.axvline(0, color=INK, linewidth=0.8)
            axes.set_yticks(places, map(plain, order))
            axes.set_xlabel(plain(f"change in {self._measure.subject}"))
            axes.grid(visible=False, axis="y")
            axes.locator_params(axis="x", nbins=5)
            title(axes, heading)
            if self._measure.is_share:
                percent(axes.xaxis)
        return figure
