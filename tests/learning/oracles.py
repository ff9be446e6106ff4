"""Best play, worked out with no help from the workbench."""

import itertools
from functools import cache

import numpy as np


@cache
def pig_holds(goal=100):
    """By value iteration: whether perfect play holds, by its bank, the rival's and the pot; and the opener's wins."""
    wins = np.zeros((goal, goal, goal + 6))
    holds = np.zeros((goal, goal, goal), np.int64)
    for total in range(2 * goal - 2, -1, -1):
        mine = np.arange(max(0, total - goal + 1), min(goal, total + 1))
        theirs = total - mine
        wins[mine, theirs] = mine[:, None] + np.arange(goal + 6) >= goal
        for _ in range(24):  # a bust leads to another position of this same total
            bust = 1 - wins[theirs, mine, 0]
            for pot in range(goal - 1 - mine[0], -1, -1):
                live = mine + pot < goal
                a, b = mine[live], theirs[live]
                rolled = (bust[live] + wins[a, b, pot + 2 : pot + 7].sum(axis=1)) / 6
                held = 1 - wins[b, a + pot, 0] if pot else 0
                wins[a, b, pot], holds[a, b, pot] = np.maximum(rolled, held), held > rolled
    return holds, wins[0, 0, 0]


def kuhn_best_reply(bets):
    """Chips a hand that a best reply wins, over both seats. `bets[card, line]` is the chance of a bet."""

    def value(seat, card, line, reach):
        if line in ("pp", "bb", "pbb", "bp", "pbp"):
            if line.endswith("bp"):
                return sum(reach.values()) * (1 if len(line) % 2 == seat else -1)
            return sum(p * (1 if card > other else -1) * (2 if "b" in line else 1) for other, p in reach.items())
        if len(line) % 2 == seat:
            return max(value(seat, card, line + move, reach) for move in "pb")
        chance = {"b": lambda other: bets[other, line], "p": lambda other: 1 - bets[other, line]}
        return sum(value(seat, card, line + m, {c: p * chance[m](c) for c, p in reach.items()}) for m in "pb")

    deals = itertools.product(range(2), range(3))
    return sum(value(seat, card, "", {other: 1 / 6 for other in range(3) if other != card}) for seat, card in deals) / 2
