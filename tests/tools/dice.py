"""A game in plain Python whose every figure can be worked out by hand.

One roll from 0 to 1 scores `roll + skill - bend * (skill - 0.5)**2 + 0.01 * boost`, and wins above 1.
With no bend and no boost the win rate is `skill`.
"""

import random
import time
from typing import Annotated, ClassVar, Literal

from workbench.base.errors import IllegalMove
from workbench.draw.shapes import Picture, Text
from workbench.kit import Bot, Game, Metric, Spec
from workbench.spec.fields import Number, Switch


class DiceSpec(Spec):
    game: Literal["dice"] = "dice"
    skill: Annotated[float, Number(0, 1)] = 0.5
    bend: Annotated[float, Number(0, 9)] = 0
    boost: Annotated[int, Number(0, 100)] = 0
    colour: Annotated[int, Number(0, 9)] = 4
    cursed: Annotated[bool, Switch()] = False
    pause: Annotated[float, Number(0, 1)] = 0


class Dice(Game):
    spec_type = DiceSpec
    bots: ClassVar = {"roller": Bot("Rolls", choose=lambda spec, state, _: None if state["rolled"] else "roll")}
    outcome = "winner"
    runs = 0

    def reset(self, spec, seed):
        return {"roll": random.Random(seed).random(), "rolled": False}

    def step(self, spec, state, move):
        if move != "roll" or state["rolled"]:
            raise IllegalMove("roll once")
        Dice.runs += 1
        if spec.pause:
            time.sleep(spec.pause)
        state["rolled"] = True
        return [{"kind": "roll"}]

    def snapshot(self, spec, state):
        score = state["roll"] + spec.skill - spec.bend * (spec.skill - 0.5) ** 2 + 0.01 * spec.boost
        won = score > 1 and not spec.cursed
        return {"won": won, "score": score, "winner": "me" if won else "house", "prize": score if won else float("nan")}

    def draw(self, spec, state):
        return Picture(100, 50, "a die", [Text(50, 25, "$\\die$")])

    def metrics(self, spec):
        return {
            "won": Metric("", "bool"),
            "score": Metric(""),
            "winner": Metric("", "int32", ("me", "house")),
            "prize": Metric(""),
        }

    def figures(self, spec):
        return {"twiceBoost": lambda: 2 * spec.boost}
