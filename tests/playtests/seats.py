"""A game of turns in which each seat rolls once, for logs that speak of seats, factions and teams."""

from typing import Annotated

import workbench as wb
from workbench import kit


class House(kit.Model):
    id: kit.Id
    name: str = ""


class RollOffSpec(kit.Spec):
    game: str = "logged-roll-off"
    seats: Annotated[int, kit.Number(1, 4)] = 2
    teams: Annotated[int, kit.Number(1, 4)] = 4
    picks: tuple[str, ...] = ("ember", "tide", "thorn", "gale")
    houses: kit.Table[House] = (House(id="ember", name="House of Ash"), House(id="tide"))


class RollOffState(kit.State):
    rolled: int
    rolls: list[int] = kit.array(4)


class RollOff(kit.TurnGame):
    spec_type, state_type, compiled = RollOffSpec, RollOffState, False

    def players(self, spec):
        return spec.seats

    def team_of(self, spec, seat):
        return seat % spec.teams

    def moves(self, spec):
        return ["roll"]

    def to_move(self, spec, s):
        return s.rolled

    def apply(self, spec, s, move, rng):
        s.rolls[s.rolled] = rng.randint(1, 6)
        s.rolled += 1

    def over(self, spec, s):
        return s.rolled == spec.seats

    def score(self, spec, s, player):
        return s.rolls[player]

    def beat_game(self, spec, s):
        return max(s.rolls) > 3


def beside_bots(sessions, metrics=None, **numbers):
    return wb.compare(sessions, RollOffSpec(**numbers), bot="random", seeds=30, workers=1, metrics=metrics)


def means(sessions, **numbers):
    """Of the sessions, under the names of the game's metrics."""
    return beside_bots(sessions, **numbers).table["a"].to_dict()
