"""Three Wells, a hex skirmish for two teams, or for one team against the game.

The Meadow and the Thicket fight over three wells. Their units start on random cells of their own edges. In each round,
the players take turns to order a unit that is still ready, until none is. It walks, or stays where it is, and may then
strike an enemy that it can see within its reach.

    Rocks    Nobody walks or sees through them. Nor does anybody walk through another unit
    Wells    A unit that ends its walk on one scores for its team
    Blows    A blow takes as much hp as the unit's power, and a roll more. To fell an enemy scores too

After the last round, the team with more points wins. In the co-operative mode everybody plays the Meadow, the Thicket
follows its `instinct`, and a tie is a loss.

The units are the table fighters.csv. Play it in notebook.ipynb, or run: workbench audit hex-skirmish --game game.py
"""

from collections.abc import Generator
from enum import Enum
from typing import Annotated, Any

from workbench import kit


class Ground(Enum):
    GRASS, ROCK, WELL = ".", "#", "o"


MAP = """
       . . . .
      . . o . .
     . . # . . .
    . . . o . . .
     . . . # . .
      . . o . .
       . . . .
"""
GRID = kit.HexGrid(radius=3)
GROUND = [Ground(mark) for mark in MAP.split()]
ROCKS = [cell for cell in GRID.cells if GROUND[cell] == Ground.ROCK]
WELLS = [cell for cell in GRID.cells if GROUND[cell] == Ground.WELL]
NAMES = [GRID.name(cell) for cell in GRID.cells]
CAMPS = [[NAMES.index(name) for name in camp.split()] for camp in ("a2 a3 a4 a5 a6", "e2 f3 g4 f5 e6")]
MEADOW, THICKET, MOST_UNITS = 0, 1, 6

Order = tuple[int, int, int | None]  # a unit, the cell that it walks to, and the unit that it then strikes


class Fighter(kit.Model):
    """A row of fighters.csv."""

    id: kit.Id
    team: Annotated[int, kit.Number(0, 1, about="0 is the Meadow, and 1 the Thicket")]
    partner: Annotated[int, kit.Number(0, 1, about="Who orders it, in a team of two")] = 0
    hp: Annotated[int, kit.Number(1, 20, "hp", usual=(2, 10))]
    move: Annotated[int, kit.Number(1, 4, "cells")]
    reach: Annotated[int, kit.Number(1, 4, "cells")]
    power: Annotated[int, kit.Number(0, 9, "hp", usual=(1, 5))]


class Spec(kit.Spec):
    """Every number lives here, with its bounds. These values are chosen, and unfair on purpose."""

    game: str = "hex-skirmish"
    cooperative: Annotated[bool, kit.Switch("The game plays the Thicket")] = False
    team_size: Annotated[int, kit.Number(1, 2, "players")] = 1
    rounds: Annotated[int, kit.Number(1, 8, "rounds")] = 4
    well: Annotated[int, kit.Number(0, 5, "points", "For ending a walk on a well")] = 1
    bounty: Annotated[int, kit.Number(0, 9, "points", "For felling an enemy")] = 2
    luck: Annotated[int, kit.Number(0, 4, "hp", "A blow adds a roll from 0 to this")] = 2
    fury: Annotated[int, kit.Number(0, 9, "hp", "Extra for each unit that the game plays")] = 0
    fighters: kit.Table[Fighter] = kit.read_table("fighters.csv", Fighter)

    def model_post_init(self, _: object) -> None:
        """Refuses a spec that the rules could not play."""
        if len(self.fighters) > MOST_UNITS or len({each.team for each in self.fighters}) < 2:
            raise ValueError(f"fighters: needs some in each team, and at most {MOST_UNITS} in all")


class Unit(kit.State):
    """The board stands anything with a `cell` on the grid, until its `hp` is 0."""

    kind: Fighter = kit.row(of="fighters")
    team: int
    cell: int
    hp: int
    move: int
    reach: int
    power: int
    ready: bool


class State(kit.State):
    round: int
    points: list[int] = kit.array(2)
    ground: list[Ground] = kit.array(len(GRID), start=Ground.GRASS)
    units: list[Unit] = kit.array(MOST_UNITS)


def set_up(spec: Spec, s: State, rng: kit.Rng) -> None:
    s.ground, free = GROUND, [list(camp) for camp in CAMPS]
    for camp in free:
        rng.shuffle(camp)
    for unit, kind in zip(s.units, spec.fighters, strict=False):
        unit.kind, unit.team, unit.cell = kind, kind.team, free[kind.team].pop()
        unit.move, unit.reach, unit.power = kind.move, kind.reach, kind.power
        unit.hp = kind.hp + (spec.fury if spec.cooperative and kind.team == THICKET else 0)


def orders_for(spec: Spec, s: State, team: int, partner: int) -> list[Order]:
    standing = [(number, unit) for number, unit in enumerate(s.units) if unit.hp]
    blocked = ROCKS + [unit.cell for _, unit in standing]
    orders: list[Order] = []
    for number, unit in standing:
        if unit.ready and unit.team == team and unit.kind.partner % spec.team_size == partner:
            for cell in GRID.reachable(unit.cell, unit.move, blocked):
                orders.append((number, cell, None))
                for target, other in standing:
                    is_near = other.team != team and GRID.distance(cell, other.cell) <= unit.reach
                    if is_near and GRID.sees(cell, other.cell, ROCKS):
                        orders.append((number, cell, target))
    return orders


def instinct(s: State, orders: list[Order]) -> Order:
    """Strike the weakest enemy that can be struck, and end as near to a well as may be."""

    def reluctance(order: Order) -> tuple[bool, int, int]:
        _, cell, target = order
        return target is None, 0 if target is None else s.units[target].hp, min(GRID.distance(cell, w) for w in WELLS)

    return min(orders, key=reluctance)


def carry_out(spec: Spec, s: State, order: Order, rng: kit.Rng) -> None:
    number, cell, target = order
    unit = s.units[number]
    unit.cell, unit.ready = cell, False
    if cell in WELLS:
        s.points[unit.team] += spec.well
    if target is not None:
        enemy, blow = s.units[target], unit.power + rng.randint(0, spec.luck)  # all chance comes from rng
        enemy.hp = max(0, enemy.hp - blow)
        kit.announce(f"The {unit.kind.id} strikes the {enemy.kind.id} for {blow}, which leaves {enemy.hp} hp")
        if not enemy.hp:
            enemy.ready = False
            s.points[unit.team] += spec.bounty


class Game(kit.TurnGame):
    spec_type, state_type = Spec, State
    grid = GRID
    options_are = {"Walk and strike": ("units", "cell", "units")}

    def players(self, spec: Spec) -> int:
        return spec.team_size if spec.cooperative else 2 * spec.team_size

    def team_of(self, spec: Spec, seat: int) -> int:
        return MEADOW if spec.cooperative else seat % 2

    def score(self, spec: Spec, s: State, player: int) -> int:
        return s.points[MEADOW if spec.cooperative else player % 2]

    def beat_game(self, spec: Spec, s: State) -> bool:
        """Asked only in the co-operative mode."""
        return s.points[MEADOW] > s.points[THICKET]

    def flow(self, spec: Spec, s: State, rng: kit.Rng) -> Generator[Any, Any, None]:
        """The whole game, from top to bottom. It pauses at each question."""
        set_up(spec, s, rng)
        while s.round < spec.rounds:
            s.round += 1
            for unit in s.units:
                unit.ready = unit.hp > 0
            while any(unit.ready for unit in s.units):
                for place in range(2 * spec.team_size):
                    partner, team = divmod(place, 2)
                    if not (orders := orders_for(spec, s, team, partner)):
                        continue
                    if spec.cooperative and team == THICKET:
                        order = instinct(s, orders)
                        kit.announce(f"The {s.units[order[0]].kind.id} goes to {NAMES[order[1]]}")
                    else:
                        order = yield kit.ask(partner if spec.cooperative else place, "Walk and strike", orders)
                    carry_out(spec, s, order, rng)
