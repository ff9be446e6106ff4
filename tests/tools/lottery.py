"""A quick game whose means are known exactly: a rare prize, and a wait that may never end."""

from typing import Annotated, ClassVar

import numpy as np

from workbench import kit


class LotterySpec(kit.Spec):
    game: str = "lottery"
    odds: Annotated[int, kit.Number(1, 10**6)] = 2000
    prize: Annotated[float, kit.Number(0, 10**6)] = 1000
    cap: Annotated[int, kit.Number(1, 1000, "turns")] = 100


class Lottery(kit.Game):
    """Each turn wins with chance 1 in 10, so `turns` is geometric up to the cap. `prize` is paid 1 time in `odds`."""

    spec_type = LotterySpec
    bots: ClassVar = {"idle": kit.Bot("Waits", choose=lambda *_: None)}
    outcome = "turns"
    scrambles_seed = True

    def reset(self, spec, seed):
        columns = {"seed": np.array([seed]), "turns": np.empty(1), "prize": np.empty(1)}
        self.runner(spec, "idle")(columns)
        return {name: float(column[0]) for name, column in columns.items()}

    def step(self, spec, state, move):
        raise kit.IllegalMove("there is nothing to do")

    def draw(self, spec, state):
        return kit.Picture(80, 40, "a ticket")

    def metrics(self, spec):
        return {"turns": kit.Metric("Turns to win"), "prize": kit.Metric("Coins won")}

    def runner(self, spec, bot):
        def run(columns):
            turns = np.ceil(np.log(_WAITS[columns["seed"] % len(_WAITS)]) / np.log(0.9))
            columns["turns"][:] = np.where(turns <= spec.cap, turns, np.nan)
            columns["prize"][:] = spec.prize * (_TICKETS[columns["seed"] % len(_TICKETS)] < 1 / spec.odds)

        return run


_WAITS, _TICKETS = np.random.default_rng(0).random((2, 500_009))


def mean_turns(cap):
    """Among the runs that win within the cap."""
    turns = np.arange(1, cap + 1)
    return np.average(turns, weights=0.9**turns)
