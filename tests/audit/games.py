"""One game that is fair by its defaults, and in which each parameter plants a flaw. It compiles once."""

from typing import Annotated

from workbench import kit


class SailSpec(kit.Spec):
    game: str = "sail"
    seats: Annotated[int, kit.Number(1, 8)] = 2
    rounds: Annotated[int, kit.Number(1, 50)] = 6
    tailwind: Annotated[int, kit.Number(0, 9)] = 3
    """For sailing with the wind. It is all the skill there is."""
    head_start: Annotated[int, kit.Number(-20, 40)] = 0
    last_start: Annotated[int, kit.Number(-20, 40)] = 0
    slipstream: Annotated[int, kit.Number(0, 9)] = 0
    """For whoever led as the round began."""
    doldrums: Annotated[float, kit.Number(0, 1)] = 0.0
    """The chance that the game never ends."""
    reef: Annotated[float, kit.Number(0, 1)] = 0.0
    """The chance that it is left with no legal move."""
    margin: Annotated[int, kit.Number(0, 99)] = 0
    """With two seats, a lead below this is a draw."""
    oars: Annotated[float, kit.Number(0, 1)] = 1.0
    """The chance that a turn offers rowing."""
    rowing: Annotated[int, kit.Number(-9, 9)] = 0
    calm: Annotated[float, kit.Number(0, 1)] = 0.25
    """The chance of no wind. Then rowing gets the tailwind, and `calm_rowing` in place of `rowing`."""
    calm_rowing: Annotated[int, kit.Number(-20, 20)] = 0
    storm: Annotated[float, kit.Number(0, 1)] = 0.1
    """The chance that sheltering is the only legal move. It is legal at no other time."""
    shelter: Annotated[int, kit.Number(0, 9)] = 0
    crew: bool = False
    """All seats share one score."""


class SailState(kit.State):
    turn: int
    first: int
    wind: int
    has_oars: bool
    is_becalmed: bool
    is_aground: bool
    leader: int = -1
    miles: list[int] = kit.array(8)


ROW, SHELTER = 3, 4


class Sail(kit.TurnGame):
    spec_type, state_type = SailSpec, SailState

    def players(self, spec):
        return spec.seats

    def moves(self, spec):
        return ["north", "east", "south", "row", "shelter"]

    def setup(self, spec, s, rng):
        s.first = rng.below(spec.seats)
        s.miles[0] += spec.head_start
        s.miles[spec.seats - 1] += spec.last_start
        s.is_becalmed, s.is_aground = rng.random() < spec.doldrums, rng.random() < spec.reef
        self.change_weather(spec, s, rng)

    def change_weather(self, spec, s, rng):
        s.wind = SHELTER if rng.random() < spec.storm else ROW if rng.random() < spec.calm else rng.below(3)
        s.has_oars = rng.random() < spec.oars

    def to_move(self, spec, s):
        return (s.first + s.turn) % spec.seats

    def legal(self, spec, s, move):
        if s.is_aground and s.turn == 3:
            return False
        if s.wind == SHELTER or move == SHELTER:
            return move == s.wind
        return move != ROW or s.has_oars

    def apply(self, spec, s, move, rng):
        seat, miles = self.to_move(spec, s), rng.randint(1, 6)
        if move == SHELTER:
            miles += spec.shelter
        elif move == s.wind:
            miles += spec.tailwind
        if move == ROW:
            miles += spec.calm_rowing if s.wind == ROW else spec.rowing
        s.miles[seat] += miles + (spec.slipstream if seat == s.leader else 0)
        s.turn += 1
        if spec.slipstream and s.turn % spec.seats == 0:
            s.leader = -1 if s.miles[0] == s.miles[1] else int(s.miles[1] > s.miles[0])
        self.change_weather(spec, s, rng)

    def over(self, spec, s):
        return s.turn == spec.rounds * spec.seats and not s.is_becalmed

    def score(self, spec, s, player):
        if spec.crew:
            return sum(s.miles)
        return 0 if abs(s.miles[0] - s.miles[1]) < spec.margin else s.miles[player]


def sail(**changes):
    return SailSpec(id="sail", **changes)


OVERPOWERED = {"cards.study.cost": 3, "cards.study.cards": 3, "cards.study.coins": 2}
"""A card to plant in the deck-builder of tests/learning."""
