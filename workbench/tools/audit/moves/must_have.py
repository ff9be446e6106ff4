"""The overpowered card: a move whose ban costs far more than that of the rest of its kind."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.flows.catalog import question_in
from workbench.tools.audit.playing import AuditSetup
from workbench.tools.audit.verdicts import CANNOT_TELL, PROBLEM
from workbench.tools.move_worth.bans import Bans, Cost

# Chosen.
_FEWEST_PEERS = 2
_OUT_OF_LINE = 2
_SELDOM = 0.2
"""Times a game. A move that is made less often cannot decide many."""
_MOST_WEIGHED, _MOST_ADAPTED = 32, 4
_OFTEN_FORCED = 0.25
_MOSTLY_POINTS = 0.4
"""A move simply scores if its own points are this share of the lead that is lost without it."""
_MOVES_REPLAYED = 1_500
_LEAST_SHARE = 0.005


class MustHave(NamedTuple):
    """`peer` is the move that it was set beside, which costs `peer_cost`."""

    move: int
    verdict: str
    cost: Cost
    peer: int
    peer_cost: float


def kind_name(move: str) -> str:
    return question_in(move) or move.partition(" ")[0]


def must_haves(setup: AuditSetup, bans: Bans, uses: pd.DataFrame) -> Iterator[MustHave]:
    """A kind is the moves of one question, or with one first word. Those that score or are forced are left out."""
    kinds = defaultdict(list)
    for move in uses.index[(uses["offered"] > 0) & (uses["forced"] <= _OFTEN_FORCED * uses["offered"] * uses["made"])]:
        kinds[kind_name(setup.names[move])].append(move)
    kind_of = {move: kind for kind in kinds.values() if len(kind) > _FEWEST_PEERS for move in kind}
    made = sorted((move for move in kind_of if bans.use([move]) >= _SELDOM), key=lambda move: -bans.use([move]))
    at_once = {move: bans.cost_at_once([move]) for move in made[:_MOST_WEIGHED]}
    points, adapted = cache(lambda: _points_scored(setup)), cache(lambda move: bans.cost([move]))

    def limit(cost: Cost) -> float:
        """A good player's scores may vary little, and then what it gains over random play is the larger scale."""
        if bans.sides.plays_to_win:
            return setup.limits.must_have * cost.level
        gain = cost.level - float(setup.results(setup.survey).mean())
        return setup.limits.must_have * max(bans.one_win / 2, gain)

    def size(lost: float, of: Cost) -> float:
        """Wins are compared as log odds, since a seat cannot lose more than all of them."""
        return _log_odds(of.level) - _log_odds(of.level - lost) if bans.sides.plays_to_win else lost

    def scores(move: int) -> bool:
        cost = at_once.get(move)
        return bool(cost and points()[move] > 0 and points()[move] >= _MOSTLY_POINTS * cost.lead)

    def bound(move: int) -> float:
        return at_once[move].estimate.value if move in at_once else 0.0

    suspects = [move for move in at_once if at_once[move].estimate.low > limit(at_once[move]) and not scores(move)]
    for move in sorted(suspects, key=lambda move: -bound(move))[:_MOST_ADAPTED]:
        peers = [each for each in kind_of[move] if each != move and not scores(each)]
        if len(peers) < _FEWEST_PEERS or adapted(move).estimate.value <= limit(cost := adapted(move)):
            continue
        peer_cost, peer, bar = 0.0, max(peers, key=bound), size(cost.estimate.value, cost) / _OUT_OF_LINE
        for each in sorted(peers, key=lambda each: -bound(each)):
            if bound(each) > peer_cost and size(peer_cost, cost) < bar:
                found = adapted(each).estimate.value if size(bound(each), cost) >= bar else bound(each)
                peer_cost, peer = max((peer_cost, peer), (found, each))
        if size(peer_cost, cost) < bar:
            yield MustHave(move, PROBLEM if cost.estimate.low > limit(cost) else CANNOT_TELL, cost, peer, peer_cost)


def _log_odds(share: float) -> float:
    share = min(max(share, _LEAST_SHARE), 1 - _LEAST_SHARE)
    return math.log(share / (1 - share))


def _points_scored(setup: AuditSetup) -> list[float]:
    """By move: what it adds at once to a side's lead in a game. The log has only estimates, so games are replayed."""
    game, spec, log, sides = setup.game, setup.spec, setup.log, setup.sides
    count = int(np.clip(_MOVES_REPLAYED / (log.length.mean() + 1), 1, len(log)))
    points = [0.0] * len(setup.names)

    def lead(s: object, side: int) -> float:
        scores = [max(game.score(spec, s, seat) for seat in seats) for seats in sides.members]
        return float(scores.pop(side) - (max(scores, default=0) if sides.plays_to_win else 0))

    for seed, first, length in zip(log.seeds[:count].tolist(), log.first_turn, log.length, strict=False):
        seats, line = (each[first : first + length].tolist() for each in (log.seat, log.move))
        s = next(positions := game.referee(spec).positions(spec, seed, line))
        for seat, move in zip(seats, line, strict=True):
            before, s = lead(s, sides.of_seat[seat]), next(positions)
            points[move] += (lead(s, sides.of_seat[seat]) - before) / count / sides.count
    return points
