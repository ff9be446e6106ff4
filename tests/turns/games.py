"""Small games of turns, written as a designer would."""

from typing import Annotated

from workbench import kit


class TricksSpec(kit.Spec):
    game: str = "tricks"
    hand: Annotated[int, kit.Number(1, 6, "cards")] = 5


class TricksState(kit.State):
    player: int
    won: list[int] = kit.array(2)
    table: kit.Pile = kit.pile(2)
    deck: kit.Pile = kit.pile(20, seen_by="nobody")
    hands: list[kit.Pile] = kit.piles(2, 6, seen_by="owner")


class Tricks(kit.TurnGame):
    spec_type, state_type = TricksSpec, TricksState

    def players(self, spec):
        return 2

    def moves(self, spec):
        return [f"card {n}" for n in range(20)]

    def setup(self, spec, s, rng):
        for card in range(20):
            s.deck.append(card)
        rng.shuffle(s.deck)
        for turn in range(2 * spec.hand):
            s.hands[turn % 2].append(s.deck.pop())

    def to_move(self, spec, s):
        return s.player

    def legal(self, spec, s, move):
        return move in s.hands[s.player]

    def apply(self, spec, s, move, rng):
        s.hands[s.player].remove(move)
        s.table.append(move)
        if len(s.table) == 1:
            s.player = 1 - s.player
            return
        if s.table[0] > s.table[1]:
            s.player = 1 - s.player
        s.won[s.player] += 1
        s.table.clear()

    def over(self, spec, s):
        return s.won[0] + s.won[1] == spec.hand

    def score(self, spec, s, player):
        return s.won[player]


class LineSpec(kit.Spec):
    game: str = "line"
    rows: Annotated[int, kit.Number(1, 8)] = 6
    columns: Annotated[int, kit.Number(1, 8)] = 7
    line: Annotated[int, kit.Number(2, 8)] = 4


class LineState(kit.State):
    board: list[list[int]] = kit.array(8, 8)
    height: list[int] = kit.array(8)
    turn: int
    winner: int = -1


def run_length(spec, s, row, column, up, right):
    count, disc = 0, s.board[row][column]
    row, column = row + up, column + right
    while 0 <= row < spec.rows and 0 <= column < spec.columns and s.board[row][column] == disc:
        count, row, column = count + 1, row + up, column + right
    return count


class Line(kit.TurnGame):
    """Connect Four."""

    spec_type, state_type = LineSpec, LineState

    def players(self, spec):
        return 2

    def moves(self, spec):
        return [f"column {n}" for n in range(spec.columns)]

    def to_move(self, spec, s):
        return s.turn % 2

    def legal(self, spec, s, move):
        return s.height[move] < spec.rows

    def apply(self, spec, s, move, rng):
        row = s.height[move]
        s.board[row][move] = 1 + s.turn % 2
        s.height[move] += 1
        for up, right in ((0, 1), (1, 0), (1, 1), (1, -1)):
            if 1 + run_length(spec, s, row, move, up, right) + run_length(spec, s, row, move, -up, -right) >= spec.line:
                s.winner = s.turn % 2
        s.turn += 1

    def over(self, spec, s):
        return s.winner >= 0 or s.turn == spec.rows * spec.columns

    def score(self, spec, s, player):
        return s.winner == player


class RaceSpec(kit.Spec):
    game: str = "race"
    goal: Annotated[int, kit.Number(1, 200)] = 20
    seats: Annotated[int, kit.Number(1, 8)] = 2


class RaceState(kit.State):
    player: int
    pot: int
    banked: list[int] = kit.array(8)


ROLL, HOLD = 0, 1


def hold_at_ten(spec, s, rng):
    return HOLD if s.pot >= 10 else ROLL


class Race(kit.TurnGame):
    """Pig: a one loses the pot, and the first to reach the goal wins."""

    spec_type, state_type = RaceSpec, RaceState
    bots = {"ten": kit.Bot("Holds at ten", choose=hold_at_ten)}

    def players(self, spec):
        return spec.seats

    def moves(self, spec):
        return ["roll", "hold"]

    def to_move(self, spec, s):
        return s.player

    def legal(self, spec, s, move):
        return move == ROLL or s.pot > 0

    def apply(self, spec, s, move, rng):
        if move == ROLL:
            die = rng.randint(1, 6)
            s.pot = 0 if die == 1 else s.pot + die
            if s.pot and s.banked[s.player] + s.pot < spec.goal:
                return
        s.banked[s.player] += s.pot
        s.pot, s.player = 0, (s.player + 1) % spec.seats

    def over(self, spec, s):
        return max(s.banked) >= spec.goal

    def score(self, spec, s, player):
        return s.banked[player]

    def metrics(self, spec):
        return ["banked.0", "player"]
