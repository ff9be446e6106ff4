"""The exact distribution of outcomes, from playing every distinct order of the deck."""

import math
import time

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.game.interface import game_of
from workbench.games.cards.bots.runs import BOTS, METRICS, Fights
from workbench.games.cards.spec import CardsSpec, cards_spec
from workbench.kit import Spec, SpecError, kernel
from workbench.run import empty_columns
from workbench.tools.common import cautions
from workbench.tools.common.provenance import Provenance
from workbench.widgets.progress import Progress

MAX_ORDERS = 20_000_000


def count_orders(spec: Spec) -> int:
    """How many distinct orders the deck has, copies of a card being alike."""
    spec = cards_spec(spec)
    return math.factorial(spec.deck_size) // math.prod(math.factorial(card.count) for card in spec.cards)


def exact(spec: Spec, bot: str | None = None, *, max_orders: int = MAX_ORDERS) -> pd.DataFrame:
    """Each distinct outcome, with its number of deck `orders` and their share, `weight`.

    Refused where the opening order does not decide the fight, or there are more than `max_orders`.
    """
    spec = cards_spec(spec)
    game = game_of(spec)
    bot = game.check_bot(spec, bot)
    total = _check_countable(spec, bot, max_orders)
    fights = Fights(spec, bot)
    order = np.repeat(np.arange(len(spec.cards), dtype=np.uint8), [card.count for card in spec.cards])
    counts, left, size = [], total, 16
    with Progress("exact", total) as progress:
        while left:
            orders = np.empty((min(size, left), len(order)), np.uint8)
            _next_orders(order, orders)
            columns = empty_columns(game, spec, len(orders))
            columns["seed"][:] = 1
            started = time.perf_counter()
            fights.from_orders(orders, columns)
            # A kernel cannot be interrupted, so keep each call short.
            if time.perf_counter() - started < 0.05:
                size = min(2 * size, 1 << 17)
            counts.append(pd.DataFrame(columns).groupby(list(METRICS)).size())
            left -= len(orders)
            progress.advance(len(orders))
    table = pd.concat(counts).groupby(level=list(METRICS)).sum().rename("orders").reset_index()
    table["weight"] = table["orders"] / total
    stopped = int(table["orders"][~table["over"]].sum())
    notes = [cautions.unfinished(cautions.out_of(stopped, total))] if stopped else []
    table.attrs = Provenance.of(spec, bot, f"all {total:,} deck orders", notes).as_dict()
    return table


def _check_countable(spec: CardsSpec, bot: str, max_orders: int) -> int:
    total = count_orders(spec)
    if total > max_orders:
        reason = f"the deck has {total:,} distinct orders, too many for max_orders={max_orders:,}"
    elif spec.rules.reshuffle:
        reason = "rules.reshuffle is on, so the opening order does not decide the fight"
    elif bot == "random" or bot not in BOTS:
        reason = f"the {bot} bot rolls its own dice, so the deck's order does not decide the fight"
    else:
        return total
    raise SpecError(f"{spec.id}: no exact distribution: {reason}. Sample it with wb.simulate")


@kernel
def _next_orders(order: NDArray[np.uint8], orders: NDArray[np.uint8]) -> None:
    """Fill `orders` in dictionary order from `order` on, and leave `order` at the one that follows."""
    for row in range(len(orders)):
        for index in range(len(order)):
            orders[row, index] = order[index]
        pivot, last = len(order) - 2, len(order) - 1
        while pivot >= 0 and order[pivot] >= order[pivot + 1]:
            pivot -= 1
        if pivot < 0:
            return
        larger = last
        while order[larger] <= order[pivot]:
            larger -= 1
        order[pivot], order[larger] = order[larger], order[pivot]
        for step in range((last - pivot) // 2):
            order[pivot + 1 + step], order[last - step] = order[last - step], order[pivot + 1 + step]
