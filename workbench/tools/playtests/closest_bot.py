"""Which bot plays most like the recorded sessions?

Each session scores each bot by how well the bot's runs forecast it: the continuous ranked probability score. On average
no forecast scores better than the sessions' own distribution, so a bot cannot gain by being merely average.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.game.metrics import Columns
from workbench.stats.moments import ALPHA
from workbench.stats.unpaired import Sample
from workbench.tools.common.measures import Measure
from workbench.tools.playtests.matching import Matched


def rank_bots(sessions: Matched, played: Mapping[str, Columns], measures: Mapping[str, Measure]) -> pd.DataFrame:
    """A row a bot, closest first: its `distance`, and whether it is clearly `further` than the closest."""
    count = len(sessions.sessions)
    scores, used = {bot: np.zeros(count) for bot in played}, 0.0
    for measure in measures.values():
        seen = sessions.sample(measure).values
        has = np.isfinite(seen)
        runs = {bot: Sample(measure.values(columns).astype(np.float64)).kept for bot, columns in played.items()}
        if not has.any() or not any(map(len, runs.values())):
            continue
        pooled = np.concatenate([seen[has], *runs.values()])
        if not (spread := (seen[has].std() + pooled.std()) / 2):
            continue
        # A metric counts once, however many labels it has.
        weight = 1 / sum(other.column == measure.column for other in measures.values())
        own, used = _scores(seen[has], seen[has]), used + weight
        found = {bot: _scores(values, seen[has]) - own for bot, values in runs.items() if len(values)}
        worst = max(found.values(), key=np.mean)  # for a bot that never has a value where the players do
        for bot in played:
            scores[bot][has] += weight * found.get(bot, worst) / spread * count / has.sum()
    order = sorted(played, key=lambda bot: scores[bot].mean())
    # The bots' own runs are a sample too.
    noise = math.sqrt(1 + count / min(len(columns["seed"]) for columns in played.values()))
    verdicts = verdicts_of([scores[bot] for bot in order], sessions.sessions._players, noise)
    distances = [max(0.0, scores[bot].mean() / (used or 1)) for bot in order]
    return pd.DataFrame({"distance": distances, "verdict": verdicts}, pd.Index(map(str, order), name="bot"))


def _scores(forecast: NDArray[Any], seen: NDArray[Any]) -> NDArray[np.float64]:
    """For each x seen, the mean of |X - x|, less half the mean of |X - X'|."""
    ordered, size = np.sort(forecast), len(forecast)
    sums, below = np.concatenate([[0], np.cumsum(ordered)]), np.searchsorted(ordered, seen)
    to_seen = (seen * (2 * below - size) + sums[-1] - 2 * sums[below]) / size
    return np.asarray(to_seen - np.sum((2 * np.arange(size) - size + 1) * ordered) / size**2)


def verdicts_of(scores: Sequence[NDArray[Any]], players: NDArray[np.intp] | None, noise: float = 1) -> list[str]:
    """Of some bots, the closest first."""
    alpha = ALPHA / max(1, math.comb(len(scores), 2))
    return ["closest", *(_verdict(each - scores[0], players, alpha, noise) for each in scores[1:])]


def _verdict(gaps: NDArray[Any], players: NDArray[np.intp] | None, alpha: float, noise: float) -> str:
    sample = Sample(gaps, players)
    if np.ptp(gaps) <= 1e-9:  # sessions that all agree favour one bot as a run of heads would
        return "further" if gaps[0] > 1e-9 and 0.5 ** (len(gaps) * sample.weight(alpha)) < alpha / 2 else "cannot tell"
    low, _ = sample.interval(False, alpha)
    return "further" if gaps.mean() > noise * (gaps.mean() - low) else "cannot tell"
