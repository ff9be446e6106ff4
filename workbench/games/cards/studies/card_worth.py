"""What each card is worth: the same seeds with it banned, and with a copy removed."""

import pandas as pd

from workbench.draw.palette import BLUE, INK, ORANGE
from workbench.games.cards.spec import cards_spec
from workbench.kit import Spec, SpecError
from workbench.run import Workers
from workbench.spec.seeds import WantedSeeds
from workbench.tools.common.measures import one_measure
from workbench.tools.history.recording import logged
from workbench.tools.simulate import bot_and_seeds
from workbench.tools.study.plots import bars, panels
from workbench.tools.study.result import Format, Study
from workbench.tools.worth.tool import worth
from workbench.widgets.charts import Chart, percent, plain

_WAYS = {"banned": "banned: its copies are dead cards", "removed": "removed: one copy leaves the deck"}


@logged
def card_worth(
    spec: Spec, seeds: WantedSeeds = None, bot: str | None = None, workers: Workers = None, *, metric: str = "won"
) -> Study:
    """How `metric` moves when a card is banned (still drawn, but never playable) or one copy is removed.

    `table` has the rows of `wb.worth` for each card and way. `wb.worth(spec, "cards")` adds a copy instead.
    """
    spec = cards_spec(spec)
    if spec.deck_size < 2:
        raise SpecError(f"{spec.id}: cards: the deck has one card, so none can be removed")
    (bot, checked), costs = bot_and_seeds(spec, bot, seeds), {card.id: card.cost for card in spec.cards if card.count}
    measure = one_measure(spec, metric)
    ban = max(spec.params.energyMax + 1 - min(costs.values()), 1)  # energy never exceeds energyMax
    found = {
        way: worth(spec, "cards", checked, bot, column=column, step=step, metric=metric, only=costs, workers=workers)
        for way, column, step in (("banned", "cost", ban), ("removed", "count", -1))
    }
    table = pd.concat({way: each.table for way, each in found.items()}, names=["how", "card"]).swaplevel()

    def draw() -> Chart:
        order = found["banned"].table.sort_values("diff", kind="stable").index
        figure, subplots = panels(*_WAYS.values(), height=1.1 + 0.3 * len(order), sharey=True)
        for axes, each in zip(subplots, found.values(), strict=True):
            rows = each.table.loc[order]
            bars(axes, rows[["diff"]], [[BLUE if diff > 0 else ORANGE for diff in rows["diff"]]], across=True)
            axes.hlines(range(len(rows)), rows["low"], rows["high"], color=INK, linewidth=1)
            axes.axvline(0, color=INK, linewidth=0.8)
            axes.set_xlabel(plain(f"change in {measure.subject}"))
            if measure.is_share:
                percent(axes.xaxis)
        return figure

    def change(size: float) -> str:
        return f"{100 * size:+.1f} points" if measure.is_share else f"{size:+,.3f}"

    finding = f"{found['removed'].finding} No ban that was measured makes a clear difference."
    if len(moved := found["banned"].table.query("verdict in ('higher', 'lower')")["diff"]):
        card = moved.abs().idxmax()
        finding = f"{found['removed'].finding} Banning {card} moves it most ({change(moved[card])})."
    formats: dict[str, Format] = {"diff": change, "low": change, "high": change, "verdict": ""}
    notes = [note for each in found.values() for note in each.notes]
    return Study(finding, table.loc[list(costs)], formats, draw, found["banned"].provenance, notes)
