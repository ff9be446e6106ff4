"""A quick game whose distributions are known, and sessions generated from them apart from its rules.

A run wins with chance `grip + 0.01 * chalk`, lasts an exponential time with mean `pace`, and falls 0 to `ledges` times.
The bot `slow` takes twice as long, and `twin` plays as `steady` does.
"""

from typing import Annotated, ClassVar

import numpy as np
import pandas as pd

import workbench as wb
from workbench import kit

_LUCK = np.random.default_rng(0).random((3, 100_003))


class ClimbSpec(kit.Spec):
    game: str = "climb"
    grip: Annotated[float, kit.Number(0, 1)] = 0.5
    chalk: Annotated[int, kit.Number(0, 100)] = 0
    pace: Annotated[float, kit.Number(1, 1000, usual=(1, 100))] = 20
    ledges: Annotated[int, kit.Number(1, 30)] = 4
    colour: Annotated[int, kit.Number(0, 9)] = 4


class Climb(kit.Game):
    spec_type, outcome, scrambles_seed = ClimbSpec, "won", True
    bots: ClassVar = {"slow": kit.Bot("Dawdles"), "steady": kit.Bot("Climbs"), "twin": kit.Bot("Climbs too")}

    def reset(self, spec, seed):
        return {}

    def step(self, spec, state, move):
        raise kit.IllegalMove("there is nothing to do")

    def draw(self, spec, state):
        return kit.Picture(80, 40, "a wall")

    def metrics(self, spec):
        return {
            "won": kit.Metric("", "bool"),
            "climbTime": kit.Metric(""),
            "falls": kit.Metric("", "int32", title="number of falls"),
            "route": kit.Metric("", labels=("left", "right")),
            "covered": kit.Metric("", share=True),
        }

    def runner(self, spec, bot):
        def run(columns):
            hold, wait, slip = _LUCK[:, columns["seed"] % _LUCK.shape[1]]
            columns["won"][:] = hold < spec.grip + 0.01 * spec.chalk
            columns["climbTime"][:] = -np.log(wait) * spec.pace * (2 if bot == "slow" else 1)
            columns["falls"][:] = slip * (spec.ledges + 1)
            columns["route"][:], columns["covered"][:] = slip < 0.5, hold

        return run


def generated(generator, count, grip=0.5, pace=20, ledges=4, **more):
    rows = {
        "won": generator.random(count) < grip,
        "climbTime": generator.exponential(pace, count),
        "falls": generator.integers(0, ledges + 1, count),
    }
    return wb.observed(pd.DataFrame(rows | more), generated=True)
