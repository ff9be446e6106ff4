"""Push your luck: roll for treasure, and bank it before the skulls add up.

Its die is the table faces.csv. Play it in notebook.ipynb, or run: workbench simulate dice --game game.py
"""

from typing import Annotated

from workbench import kit

MOST_SEATS, MOST_DICE = 4, 5
ROLL, BANK = 0, 1  # the rules know a move by its place in `moves`


class Face(kit.Model):
    """A row of faces.csv."""

    id: kit.Id
    sides: Annotated[int, kit.Number(1, 20, about="How many sides of the die show it", usual=(1, 6))]
    points: Annotated[int, kit.Number(0, 20, "points", usual=(0, 6))] = 0
    skulls: Annotated[int, kit.Number(0, 3, "skulls")] = 0


class Spec(kit.Spec):
    """Every number lives here, with its bounds. Each gets a slider. These values are chosen."""

    game: str = "dice"
    seats: Annotated[int, kit.Number(1, MOST_SEATS, "players")] = 2
    goal: Annotated[int, kit.Number(5, 200, "points", "The first to bank this many wins", usual=(10, 80))] = 40
    dice: Annotated[int, kit.Number(1, MOST_DICE, "dice", "Rolled together")] = 3
    bust_at: Annotated[int, kit.Number(1, 5, "skulls", "This many in one turn lose the pot")] = 2
    head_start: Annotated[int, kit.Number(0, 20, "points", "For each seat that goes before you", usual=(0, 10))] = 0
    faces: kit.Table[Face] = kit.read_table("faces.csv", Face)


class State(kit.State):
    """All that changes during a game. A number starts at 0."""

    player: int
    pot: int
    skulls: int
    busted: bool
    rolled: kit.Pile = kit.pile(MOST_DICE)  # the last roll, as rows of spec.faces
    banked: list[int] = kit.array(MOST_SEATS)


def end_turn(spec: Spec, s: State) -> None:
    """A helper is compiled with the rules. It needs no decorator."""
    s.banked[s.player] += s.pot
    s.pot, s.skulls, s.player = 0, 0, (s.player + 1) % spec.seats


def steady(spec: Spec, s: State, rng: kit.Rng) -> int:
    """A bot of your own returns a move."""
    return BANK if s.pot >= 8 else ROLL


class Game(kit.TurnGame):
    spec_type, state_type = Spec, State
    bots = {"steady": kit.Bot("Banks at 8 points", choose=steady)}  # random, greedy and mcts come free

    def players(self, spec: Spec) -> int:
        return spec.seats

    def moves(self, spec: Spec) -> list[str]:
        return ["roll", "bank"]

    def setup(self, spec: Spec, s: State, rng: kit.Rng) -> None:
        for seat in range(spec.seats):
            s.banked[seat] = min(seat * spec.head_start, spec.goal - 1)

    def to_move(self, spec: Spec, s: State) -> int:
        return s.player

    def legal(self, spec: Spec, s: State, move: int) -> bool:
        return move == ROLL or s.pot > 0

    def apply(self, spec: Spec, s: State, move: int, rng: kit.Rng) -> None:
        s.rolled.clear()
        if move == ROLL:
            for _ in range(spec.dice):
                face = rng.weighted([each.sides for each in spec.faces])  # all chance comes from rng
                s.rolled.append(face)
                s.pot += spec.faces[face].points
                s.skulls += spec.faces[face].skulls
        s.busted = s.skulls >= spec.bust_at
        if s.busted:
            s.pot = 0
        if move == BANK or s.busted or s.banked[s.player] + s.pot >= spec.goal:
            end_turn(spec, s)

    def over(self, spec: Spec, s: State) -> bool:
        return max(s.banked) >= spec.goal

    def score(self, spec: Spec, s: State, player: int) -> int:
        """The highest wins."""
        return s.banked[player]
