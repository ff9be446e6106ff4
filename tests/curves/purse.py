"""A game in plain Python whose whole history is a function of the seed, so that a test can work out any curve."""

import random
from typing import Annotated, ClassVar, Literal

from workbench import kit


class PurseSpec(kit.Spec):
    game: Literal["purse"] = "purse"
    shortest: Annotated[int, kit.Number(0, 9999)] = 3
    longest: Annotated[int, kit.Number(0, 9999)] = 12
    prize: Annotated[float, kit.Number(0, 1e12)] = 10
    whole: Annotated[bool, kit.Switch()] = True
    hour: Annotated[float, kit.Number(0, 1000)] = 1


def history(spec, seed):
    """(day, gold) at the opening and after each move. A move takes 0, 1 or 3 hours."""
    rng, rows = random.Random(seed), [(0, 0)]
    for _ in range(rng.randint(spec.shortest, spec.longest)):
        gain = spec.prize * (rng.random() - 0.3)
        rows.append((rows[-1][0] + rng.choice([0, 1, 3]), rows[-1][1] + (round(gain) if spec.whole else gain)))
    return [(day * spec.hour, gold) for day, gold in rows]


class Purse(kit.Game):
    spec_type = PurseSpec
    bots: ClassVar = {
        "patient": kit.Bot("Goes on", choose=lambda spec, state, rng: "go"),
        "quitter": kit.Bot("Stops after two moves", choose=lambda spec, state, rng: "go" if state[0] < 2 else None),
    }
    outcome, finished_metric, scrambles_seed = "gold", "over", True
    moves = 0

    def reset(self, spec, seed):
        return [0, history(spec, seed)]

    def copy(self, state):
        return list(state)

    def step(self, spec, state, move):
        Purse.moves += 1
        state[0] += 1

    def over(self, spec, state):
        return state[0] == len(state[1]) - 1

    def snapshot(self, spec, state):
        day, gold = state[1][state[0]]
        bag = {"ring": gold} if gold > 5 else {}
        return {"day": day, "gold": gold, "player": {"debt": [-gold, 7]}, "bag": bag, "over": self.over(spec, state)}

    def metrics(self, spec):
        return {"gold": kit.Metric("Gold at the end"), "over": kit.Metric("It ended", "bool")}

    def draw(self, spec, state):
        return kit.Picture(100, 50, f"{state[1][state[0]][1]} gold")
