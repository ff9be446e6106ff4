"""Bradley-Terry ratings on the Elo scale, where 400 points are odds of ten to one.

In a game that is played for its score they are Massey's: the leads, in score, that best fit all pairs.
"""

import math
from dataclasses import replace

import numpy as np
from scipy.special import expit

from workbench.stats.estimates import Estimate, Floats
from workbench.stats.moments import ALPHA, critical_value
from workbench.tools.versus.standings import Standings

POINTS = 400 / math.log(10)
# Chosen. Each bot is lent this much of a win, so that one that never wins still has a rating.
_LENT_WIN = 0.5


def expected_shares(ratings: Floats) -> Floats:
    """The row's share of wins against the column, if ratings told the whole story."""
    return expit((ratings[:, None] - ratings) / POINTS)  # type: ignore[no-any-return]


def ratings_of(standings: Standings) -> Estimate:
    """The first bot's is 0."""
    if standings.for_score:
        # Every pair meets equally often, so least squares gives each its mean lead over all, itself included.
        pairs, sizes = standings.pairs, standings.games.sizes[:, None] * np.ones(standings.size)
        leads = (pairs.parts / np.maximum(pairs.wholes.max(axis=(1, 2), keepdims=True), 1)).mean(axis=2)
        fitted = replace(pairs, parts=(leads - leads[:, :1]) * sizes, wholes=sizes).estimate()
        return Estimate(*(np.array([0, *each[1:]]) for each in fitted))
    import choix

    size, wins = standings.size, standings.pairs.parts
    # In units of one seed, which counts as two games a pair at most, however many seatings it had.
    wins = wins * min(1, 2 * standings.games.done / standings.pairs.wholes.sum(axis=0).max())
    lent = _LENT_WIN / (size - 1) * (1 - np.eye(size))
    total = wins.sum(axis=0) + lent
    strengths = choix.ilsr_pairwise_dense(total, max_iter=100_000)
    strengths -= strengths[0]
    half = _half_widths(wins, lent, expit(strengths[:, None] - strengths))
    may_be_weaker, may_be_stronger = _unbounded(wins.sum(axis=0))
    low, high = np.where(may_be_weaker, -np.inf, strengths - half), np.where(may_be_stronger, np.inf, strengths + half)
    return Estimate(POINTS * strengths, POINTS * low, POINTS * high)


def _half_widths(wins: Floats, lent: Floats, expected: Floats) -> Floats:
    """The sandwich estimate: it goes by how the fit's errors vary between seeds, so their games may be related."""
    groups = len(wins)
    if groups < 2:
        return np.array([0, *[np.inf] * (len(lent) - 1)])
    games = wins + wins.transpose(0, 2, 1)
    errors = (wins - games * expected).sum(axis=2)
    errors -= errors.mean(axis=0)
    scatter = errors.T @ errors * groups / (groups - 1) + _laplacian(lent * (expected**2 + expected.T**2))
    slope = _laplacian((games.sum(axis=0) + 2 * lent) * expected * expected.T)
    inverse = np.linalg.inv(slope[1:, 1:])
    variances = np.diag(inverse @ scatter[1:, 1:] @ inverse)
    return critical_value(groups - 1, ALPHA) * np.sqrt([0, *variances])


def _laplacian(weights: Floats) -> Floats:
    return np.diag(weights.sum(axis=1)) - weights  # type: ignore[no-any-return]


def _unbounded(wins: Floats) -> tuple[Floats, Floats]:
    """Only a chain of wins from a bot to the first sets a floor under its rating, and one back sets a ceiling."""
    from scipy.sparse.csgraph import shortest_path

    no_chain = np.isinf(shortest_path(wins > 0, unweighted=True))
    return no_chain[:, 0], no_chain[0]
