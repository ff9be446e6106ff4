"""The three tables of `judge`. A person's decisions are alike, so every interval counts people."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.stats.estimates import Estimate, Ratio
from workbench.stats.moments import ALPHA
from workbench.stats.unpaired import Sample
from workbench.tools.judge.decisions import Decision
from workbench.tools.judge.opinions import Opinions
from workbench.tools.playtests.closest_bot import verdicts_of

# Chosen.
_DRAWS = 4
_FEWEST_OFFERS = 10
_SLIGHT = 0.02
"""A gap in shares that one slip of the finger could give."""
_SHORTLIST, _MOST_POSITIONS = 40, 10
_PLAYOUTS = (2, 200), (8, 1_000), (30, 4_000)
"""The fewest and the most for a position, at each stage."""


class Judged(NamedTuple):
    at: Decision
    opinions: Opinions
    chances: NDArray[np.float64]
    unit: int
    """Decisions with different numbers are independent."""

    @property
    def favourite(self) -> int:
        return self.at.legal[int(self.chances.argmax())]


def closest_bots(
    judged: Sequence[Judged], bots: Sequence[str], advance: Callable[[int], None], with_trained: bool
) -> pd.DataFrame:
    """By Brier's score of each bot as a forecast of the moves. Agreement alone would favour a bot that never varies."""
    agrees, scores = {}, {}
    for bot in bots:
        draws = np.zeros((len(judged), _DRAWS), int)
        for row, each in enumerate(judged):
            draws[row] = each.opinions.draws(each.at, bot, _DRAWS)
            advance(1)
        agrees[bot] = (draws == np.array([[each.at.made] for each in judged])).mean(axis=1)
        with_itself = ((draws[:, :, None] == draws[:, None]).sum(axis=(1, 2)) - _DRAWS) / (_DRAWS * (_DRAWS - 1))
        scores[bot] = (1 + with_itself) / 2 - agrees[bot]
    if with_trained:  # its chances are known
        name = "trained" + "'" * ("trained" in bots)
        agrees[name] = np.array([each.chances[each.at.legal.index(each.at.made)] for each in judged])
        scores[name] = (1 + np.array([each.chances @ each.chances for each in judged])) / 2 - agrees[name]
    order, units = sorted(scores, key=lambda bot: scores[bot].mean()), np.array([each.unit for each in judged])
    verdicts = dict(zip(order, verdicts_of([scores[bot] for bot in order], units), strict=True))
    rows = [(agrees[bot].mean(), max(0, scores[bot].mean()), verdicts[bot]) for bot in order]
    return pd.DataFrame(rows, pd.Index(map(str, order), name="bot"), ["agreement", "distance", "verdict"])


def move_uses(judged: Sequence[Judged]) -> pd.DataFrame:
    """The people's share of the positions that offered a move, beside the trained bot's in those same positions."""
    offers: dict[str, list[tuple[float, float, int]]] = {}
    for at, opinions, chances, unit in judged:
        by_name, chosen = dict[str, float](), opinions.name(at, at.made)
        for move, chance in zip(at.legal, chances, strict=True):
            name = opinions.name(at, move)
            by_name[name] = by_name.get(name, 0) + chance
        for name, chance in by_name.items() if len(by_name) > 1 else ():
            offers.setdefault(name, []).append((name == chosen, chance, unit))
    tested, rows = sum(len(each) >= _FEWEST_OFFERS for each in offers.values()), {}
    for name, each in offers.items():
        made, chances, units = np.array(each).T
        low, high = Sample(made, units.astype(np.intp)).interval(True, ALPHA / max(1, tested))
        bot = chances.mean()
        is_enough = len(each) >= _FEWEST_OFFERS and len(set(units)) > 1
        is_more, is_less = is_enough and low > bot + _SLIGHT, is_enough and high < bot - _SLIGHT
        verdict = "more" if is_more else "less" if is_less else "cannot tell"
        rows[name] = len(each), made.mean(), low, high, bot, verdict
    table = pd.DataFrame.from_dict(rows, "index", columns=["offered", "people", "low", "high", "bot", "verdict"])
    ranks = {name: (row[-1] == "cannot tell", -abs(row[1] - row[4]) * math.sqrt(row[0])) for name, row in rows.items()}
    return table.loc[sorted(ranks, key=ranks.__getitem__)].rename_axis("move")


def costliest(
    judged: Sequence[Judged], work: float, is_share: bool, advance: Callable[[float], None]
) -> tuple[pd.DataFrame, Estimate]:
    """The worst positions, and the mean loss of a decision. `work` is how many moves the playouts may have in all.

    Each stage plays fewer positions more often. The last has new luck, so picking the worst does not inflate them.
    """
    rows = [row for row, each in enumerate(judged) if each.favourite != each.at.made]
    means, found = np.zeros(len(judged)), dict[int, NDArray[np.float64]]()
    longest = max(len(each.at.table.moves) for each in judged)
    for stage, ((fewest, most), kept) in enumerate(zip(_PLAYOUTS, (_SHORTLIST, _MOST_POSITIONS, None), strict=True)):
        moves = sum(2 * (longest - judged[row].at.position) for row in rows)
        playouts, found = int(np.clip(work / len(_PLAYOUTS) / max(moves, 1), fewest, most)), {}
        for row in rows:
            at, opinions, *_ = judged[row]
            if len(losses := opinions.losses(at, judged[row].favourite, playouts, stage)):
                found[row] = losses
                means[row] = means[row] if stage else losses.mean()
            advance(1 / len(_PLAYOUTS) / len(rows))
        rows = sorted((row for row in found if found[row].mean() > 0), key=lambda row: -found[row].mean())[:kept]
    table = pd.DataFrame(
        [_position(judged[row], found[row], is_share, ALPHA / len(rows)) for row in rows],
        pd.RangeIndex(1, len(rows) + 1, name="rank"),
        ["session", "number", "tester", "seat", "move", "better", "loss", "low", "high"],
    )
    return table, Estimate(means.mean(), *Sample(means, np.array([each.unit for each in judged])).interval(False))


def _position(judged: Judged, losses: NDArray[np.float64], is_share: bool, alpha: float) -> tuple[object, ...]:
    at, name = judged.at, judged.opinions.name
    ratio = Ratio(losses, np.ones(len(losses)), len(losses), 1 if is_share else float(np.ptp(losses)))
    loss = (float(np.clip(each, -1, 1) if is_share else each) for each in ratio.estimate(alpha))
    return at.table.id, at.position + 1, at.tester, at.seat, name(at, at.made), name(at, judged.favourite), *loss
