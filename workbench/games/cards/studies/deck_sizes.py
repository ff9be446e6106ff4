"""Win rate against the size of the deck."""

from collections.abc import Iterable
from itertools import islice, pairwise

from workbench.draw.palette import BLUE
from workbench.games.cards.spec import MAX_DECK, CardsSpec, cards_spec
from workbench.kit import Spec, SpecError, brief
from workbench.run import Workers
from workbench.spec.seeds import WantedSeeds
from workbench.tools.history.recording import logged
from workbench.tools.simulate import bot_and_seeds
from workbench.tools.study.plots import lines, panels
from workbench.tools.study.result import Study
from workbench.tools.sweep.plots import mark_level
from workbench.tools.sweep.tool import sweep
from workbench.widgets.charts import Chart, percent

_EVEN = 0.5
_METRICS = {"won": ".1%", "playerHp": ".1f", "lastTurn": ".2f"}


@logged
def deck_sizes(
    spec: Spec,
    sizes: Iterable[int],
    seeds: WantedSeeds = None,
    bot: str | None = None,
    workers: Workers = None,
    *,
    filler: str | None = None,
) -> Study:
    """Sweep decks of each size. They keep the deck's mix as nearly as they can, or vary the card `filler` alone.

    `table` has a row a size. `tips` are the sizes at which the win rate has just crossed a half.
    """
    spec, wanted = cards_spec(spec), sorted(set(islice(sizes, 10_000)))
    if not wanted or not all(size in range(1, MAX_DECK + 1) for size in wanted):
        raise SpecError(f"sizes: must be some whole numbers from 1 to {MAX_DECK}, not {brief(sizes)}")
    (bot, checked), wanted = bot_and_seeds(spec, bot, seeds), list(map(int, wanted))
    decks = [_resized(spec, size, filler).cards for size in wanted]
    swept = sweep(spec, {"cards": decks}, checked, bot, workers, metrics=_METRICS)
    table = swept.table.drop(columns="cards")
    table.insert(0, "size", wanted)
    table.insert(1, "deck", [", ".join(f"{card.count} {card.id}" for card in deck if card.count) for deck in decks])
    rates = dict(zip(wanted, table["won"], strict=True))
    steps = [(a, b) for a, b in pairwise(rates) if (rates[a] < _EVEN) != (rates[b] < _EVEN)]

    def draw() -> Chart:
        figure, (axes,) = panels("The win rate, with its 95% band")
        axes.fill_between(wanted, table["won_low"], table["won_high"], color=BLUE, alpha=0.2, linewidth=0)
        lines(axes, table.set_index("size")[["won"]].rename_axis("cards in the deck"), [BLUE], marker=".")
        mark_level(axes, _EVEN, {size: f"tips at {size}" for _, size in steps})
        axes.locator_params(axis="x", integer=True)
        percent(axes.yaxis)
        return figure

    finding = f"The fight never tips: wins stay between {min(rates.values()):.1%} and {max(rates.values()):.1%}."
    if tips := "; ".join(f"{b} cards ({rates[a]:.1%} wins at {a}, {rates[b]:.1%} at {b})" for a, b in steps):
        finding = f"The fight tips at {tips}."
    formats, crossed = {"size": "", "deck": ""} | _METRICS, [size for _, size in steps]
    return Study(finding, table, formats, draw, swept.provenance, swept.notes, tips=crossed)


def _resized(spec: CardsSpec, size: int, filler: str | None) -> CardsSpec:
    if filler is not None:
        path = f"cards.{filler}.count"
        return spec.change({path: spec.get(path) + size - spec.deck_size})
    # Sainte-Laguë's method: each deck is the one before plus a card, so the curve shows size, not rounding.
    counts = dict.fromkeys(spec.cards, 0)
    for _ in range(size):
        counts[max(counts, key=lambda card: card.count / (2 * counts[card] + 1))] += 1
    return spec.change({f"cards.{card.id}.count": count for card, count in counts.items()})
