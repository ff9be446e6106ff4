"""A game for reports, in plain Python, whose names are the spec's own and whose outcome is a share.

A walker takes `steps` strides: of `stride` times the seed where 3 divides the seed, and otherwise of 1.
`covered` is the distance over 1,000.
"""

from typing import Annotated, ClassVar, Literal

from workbench.draw.shapes import Picture, Text
from workbench.kit import Bot, Game, Metric, Spec
from workbench.spec.fields import Id, Model, Number, Table


class Shoe(Model):
    id: Id
    grip: Annotated[int, Number(0, 9)] = 1


class WalkSpec(Spec):
    game: Literal["walk"] = "walk"
    steps: Annotated[int, Number(1, 999)] = 3
    stride: Annotated[int, Number(0, 9, "m")] = 1
    shoes: Table[Shoe] = (Shoe(id="boot"),)


class Walk(Game):
    spec_type = WalkSpec
    bots: ClassVar = {"walker": Bot("Walks", choose=lambda *_: "step")}
    outcome = "covered"
    headline = ("shoe",)

    def reset(self, spec, seed):
        return {"seed": seed, "made": 0, "at": 0}

    def step(self, spec, state, move):
        stride = spec.stride * state["seed"] if state["seed"] % 3 == 0 else 1
        state.update(made=state["made"] + 1, at=state["at"] + stride)
        return [{"kind": f"{spec.shoes[0].id} {stride}"}]

    def over(self, spec, state):
        return state["made"] == spec.steps

    def draw(self, spec, state):
        return Picture(60, 20, f"at {state['at']}", [Text(30, 10, spec.shoes[0].id)])

    def metrics(self, spec):
        labels = tuple(shoe.id for shoe in spec.shoes)
        return {"covered": Metric("Of the way", share=True), "shoe": Metric("Worn", labels=labels)}

    def measure(self, spec, state):
        return {"covered": state["at"] / 1000, "shoe": max(spec.shoes, key=lambda shoe: shoe.grip).id}

    def exhibits(self, spec):
        return {shoe.id: lambda shoe=shoe: Picture(9, 9, f"grip {shoe.grip}") for shoe in spec.shoes}
