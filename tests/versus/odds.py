"""A game whose true odds a test sets. Each seat declares a side, and one draw then picks the winner."""

from typing import Annotated

import numpy as np

from workbench import kit
from workbench.game.bot import seats_of

SIDES = "abcdefgh"


class OddsSpec(kit.Spec):
    """`beats[i][j]` is side i's chance against side j. Without it, a seat wins in proportion to its `strengths`."""

    game: str = "odds"
    seats: Annotated[int, kit.Number(1, 8)] = 2
    sides: tuple[str, ...] = tuple("aaaaaaaa")
    beats: tuple[tuple[float, ...], ...] = ()
    strengths: tuple[float, ...] = (1,) * 8
    boost: Annotated[float, kit.Number(0.1, 10, about="Multiplies the strength of side a")] = 1
    first: Annotated[float, kit.Number(0.1, 10, about="Multiplies the strength of seat 0")] = 1
    crowding: Annotated[bool, kit.Switch("Seats that pick the same side share its strength")] = False
    same_luck: Annotated[bool, kit.Switch("A seed's luck goes with a side, wherever it sits")] = False


class Odds(kit.Game):
    """Whole columns at once, so that a test can afford hundreds of tournaments. A bot is named after its side."""

    spec_type, outcome, scrambles_seed = OddsSpec, "win_0", True
    bots = {name: kit.Bot(f"Side {name}") for name in ("as told", *SIDES)}
    reset = step = draw = None

    def check_bot(self, spec, bot):
        return bot or "as told"

    def bot_named(self, name):
        return self.bots[seats_of(name)[0]]

    def metrics(self, spec):
        return {f"win_{seat}": kit.Metric("Wins", share=True) for seat in range(spec.seats)}

    def runner(self, spec, bot):
        sides = [SIDES.index(name) for name in (spec.sides[: spec.seats] if bot == "as told" else seats_of(bot))]
        if spec.beats:
            weights = np.array([spec.beats[sides[0]][sides[1]], spec.beats[sides[1]][sides[0]]])
        else:
            weights = np.array([spec.strengths[side] * (spec.boost if side == 0 else 1) for side in sides])
            weights = weights / [sides.count(side) if spec.crowding else 1 for side in sides]
        weights[0] *= spec.first
        order = np.argsort(sides, kind="stable") if spec.same_luck else np.arange(spec.seats)
        salt = 0 if spec.same_luck else int("".join(map(str, sides)), 8) + 1

        def run(columns):
            winners = order[np.searchsorted(np.cumsum(weights[order]) / weights.sum(), uniform(columns["seed"], salt))]
            for seat in range(spec.seats):
                columns[f"win_{seat}"][:] = winners == seat

        return run


def uniform(seeds, salt):
    """SplitMix64."""
    mixed = (seeds.astype(np.uint64) + np.uint64(salt << 32)) * np.uint64(0x9E3779B97F4A7C15)
    for shift, multiplier in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ mixed >> np.uint64(shift)) * np.uint64(multiplier)
    return ((mixed ^ mixed >> np.uint64(31)) >> np.uint64(11)) / 2**53


def table_of(size, **edges):
    """`ab=0.7` says that a beats b 70% of the time. Other pairs are even."""
    beats = np.full((size, size), 0.5)
    for (one, other), share in edges.items():
        beats[SIDES.index(one), SIDES.index(other)], beats[SIDES.index(other), SIDES.index(one)] = share, 1 - share
    return OddsSpec(beats=beats.tolist())


def paths(spec):
    return [f"sides.{seat}" for seat in range(spec.seats)]
