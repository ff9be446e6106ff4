"""What each card is worth: the same seeds with it banned, and with a copy removed."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from workbench.core.batch import Job, Workers, run_jobs
from workbench.core.errors import SpecError
from workbench.core.seeds import WantedSeeds
from workbench.core.spec import Spec
from workbench.games.cards.spec import CardsSpec, cards_spec
from workbench.lab.interrupts import keeping
from workbench.lab.measures import Measure, one_measure
from workbench.lab.paired import paired_difference
from workbench.lab.provenance import Provenance
from workbench.lab.result import Result
from workbench.lab.simulate import bot_and_seeds
from workbench.ui.charts import Chart, chart, percent, plain, title
from workbench.ui.palette import BLUE, INK, ORANGE
from workbench.ui.progress import Progress

_WAYS = {"banned": "banned: its copies are dead cards", "removed": "removed: one copy leaves the deck"}


def card_worth(
    spec: Spec,
    seeds: WantedSeeds = None,
    bot: str | None = None,
    workers: Workers = None,
    *,
    metric: str = "won",
) -> "CardWorth":
    """How `metric` moves when a card is banned (still drawn, but never playable) or one copy is removed."""
    spec = cards_spec(spec)
    (bot, checked), measure = bot_and_seeds(spec, bot, seeds), one_measure(spec, metric)
    variants = _variants(spec)
    jobs = (Job(variant, bot, checked) for variant in [spec, *variants.values()])
    rows: dict[tuple[str, str], dict[str, Any]] = {}

    def result() -> CardWorth:
        table = pd.DataFrame(rows.values(), pd.MultiIndex.from_tuples(rows, names=["card", "how"]))
        return CardWorth(
            table[["a", "b", "diff", "low", "high", "verdict"]], measure, Provenance.of(spec, bot, checked)
        )

    total = (1 + len(variants)) * len(checked)
    with keeping(lambda: result() if rows else None), Progress("card worth", total) as progress:
        finished = run_jobs(jobs, total, workers, progress.advance)
        whole_deck = measure.values(next(finished).columns)
        for key, job in zip(variants, finished, strict=True):
            rows[key] = asdict(paired_difference(whole_deck, measure.values(job.columns), len(variants)))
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

    def __init__(self, table: pd.DataFrame, measure: Measure, provenance: Provenance) -> None:
        super().__init__(table, [provenance])
        self._measure = measure

    @property
    def finding(self) -> str:
        text, parts = self._measure.format, []
        for way, rows in self.table.groupby("how"):
            card = rows["diff"].abs().idxmax()[0]
            parts.append(f"{way}, {card} moves it most ({text(rows['diff'][card, way], True)})")
        whole = text(self.table["a"].iloc[0])
        return f"{self._measure.name} is {whole} with the whole deck. When {'; when '.join(parts)}."

    def _readable(self) -> pd.DataFrame:
        text = self._measure.format
        rows = [
            (
                *row.Index,
                text(row.b),
                text(row.diff, True),
                f"{text(row.low, True)} to {text(row.high, True)}",
                row.verdict,
            )
            for row in self.table.itertuples()
        ]
        return pd.DataFrame(rows, columns=["card", "how", self._measure.name, "diff", "95% interval", "verdict"])

    def _chart(self) -> Chart:
        order = self.table.xs("banned", level="how")["diff"].sort_values(ascending=False, kind="stable").index
        figure, panels = chart(1, 2, height=1.1 + 0.3 * len(order), sharey=True)
        places = np.arange(len(order))
        for axes, (way, heading) in zip(panels, _WAYS.items(), strict=True):
            rows = self.table.reindex([(card, way) for card in order])
            axes.barh(places, rows["diff"], 0.65, color=[BLUE if diff > 0 else ORANGE for diff in rows["diff"]])
            axes.hlines(places, rows["low"], rows["high"], color=INK, linewidth=1)
            axes.axvline(0, color=INK, linewidth=0.8)
            axes.set_yticks(places, map(plain, order))
            axes.set_xlabel(f"change in {self._measure.name}")
            axes.grid(visible=False, axis="y")
            axes.locator_params(axis="x", nbins=5)
            title(axes, heading)
            if self._measure.is_share:
                percent(axes.xaxis)
        return figure
