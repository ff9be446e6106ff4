"""Push your luck: roll for treasure, and bank it before the skulls add up.

Its die is the table faces.csv. Play it in notebook.ipynb, or run: workbench simulate dice --game game.py
"""

from typing import Annotated

from pydantic import Field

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
    faces: Annotated[kit.Table[Face], Field(min_length=1)] = kit.read_table("faces.csv", Face)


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

    def draw(self, spec: Spec, s: State) -> kit.Picture:
        """Optional: delete it, and you get the default board. A click on a region makes its move."""
        is_over, top = self.over(spec, s), 24 + 38 * spec.seats
        leader = max(range(spec.seats), key=lambda seat: s.banked[seat])
        words = f"Seat {leader} wins" if is_over else f"Seat {s.player} has {s.pot} in the pot"
        picture = kit.Picture(520, top + 236, f"{words}. Banked: {', '.join(map(str, s.banked[: spec.seats]))}")
        picture.add(kit.Rect(0, 0, 520, picture.height, 14, fill=FELT))
        for seat in range(spec.seats):
            picture.add(*track(spec, s, seat, is_lit=seat == (leader if is_over else s.player)))
        picture.add(kit.Rect(20, top, 480, 112, 12, fill=DARK))
        for place, row in enumerate(s.rolled):
            picture.add(*die(spec.faces[row], 260 + 90 * (place - (len(s.rolled) - 1) / 2), top + 56))
        if not s.rolled:
            picture.add(kit.Text(260, top + 56, f"First to {spec.goal} wins", 15, QUIET))
        news = f"Seat {(s.player - 1) % spec.seats} went bust. Seat {s.player} to roll" if s.busted else words
        picture.add(kit.Text(22, top + 140, news, 16, LIGHT, "left", bold=True))
        for count in range(spec.bust_at):
            picture.add(*skull(486 - 26 * count, top + 138, 0.55, LIGHT if count < s.skulls else DARK, FELT))
        for move, label in ((ROLL, "Roll"), (BANK, f"Bank {s.pot}")):
            x, is_on = 20 + 245 * move, not is_over and self.legal(spec, s, move)
            picture.add(kit.Rect(x, top + 170, 235, 46, 10, fill=GOLD if is_on else DARK))
            picture.add(kit.Text(x + 117, top + 193, label, 17, DARK if is_on else QUIET, bold=True))
            if is_on:
                picture.regions.append(kit.Region(x, top + 170, 235, 46, move))
        return picture


# The rest is drawing. It is plain Python, and changing it recompiles nothing.

FELT, DARK, LIGHT, QUIET, GOLD = "#17493d", "#0f332b", "#fbf7ee", "#7fa89b", "#ffd166"
SEATS = ("#6cb8f5", "#f9a35c", "#f58ea8", "#bba3f5")


def track(spec: Spec, s: State, seat: int, is_lit: bool) -> list[kit.Shape]:
    """A seat's way to the goal. The pot is the faint part."""
    y, banked = 18 + 38 * seat, s.banked[seat]
    shapes: list[kit.Shape] = [kit.Rect(96, y + 4, 356, 20, 10, fill=DARK)]
    for points, alpha in ((banked + (s.pot if seat == s.player else 0), 0.4), (banked, 1)):
        if points:
            shapes.append(kit.Rect(96, y + 4, 356 * min(points / spec.goal, 1), 20, 10, fill=SEATS[seat], alpha=alpha))
    return [
        *shapes,
        kit.Rect(20, y, 66, 28, 8, fill=SEATS[seat] if is_lit else FELT),
        kit.Text(53, y + 14, f"Seat {seat}", 13, DARK if is_lit else SEATS[seat], bold=True),
        kit.Text(498, y + 14, str(banked), 17, LIGHT, "right", bold=True),
    ]


def die(face: Face, x: float, y: float) -> list[kit.Shape]:
    fill, ink = ("#c0392b", LIGHT) if face.skulls else (LIGHT, DARK)
    name = f"{face.id} +{face.points}" if face.skulls and face.points else face.id
    shapes: list[kit.Shape] = [kit.Rect(x - 38, y - 38, 76, 76, 14, fill=fill)]
    if face.skulls:
        shapes += skull(x, y - 11, 1, ink, fill)
    elif face.points:
        shapes.append(kit.Ellipse(x, y - 8, 20, 20, fill=GOLD if face.points == 1 else "#6fd8dd", stroke=DARK, line=2))
        shapes.append(kit.Text(x, y - 8, str(face.points), 19, DARK, bold=True))
    return [*shapes, kit.Text(x, y + 25, kit.shortened(name, 68, 11), 11, ink)]


def skull(x: float, y: float, size: float, bone: str, hole: str) -> list[kit.Shape]:
    return [
        kit.Ellipse(x, y, 18 * size, 16 * size, fill=bone),
        kit.Rect(x - 10 * size, y + 8 * size, 20 * size, 14 * size, 3 * size, fill=bone),
        *(kit.Ellipse(x + side * 7 * size, y + size, 5 * size, 5 * size, fill=hole) for side in (-1, 1)),
        kit.Polygon(kit.placed([(0, 7), (3, 12), (-3, 12)], x, y, size), fill=hole),
    ]
