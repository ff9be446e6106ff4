"""Connect Four, on a board of any size: drop discs, and be first to make a line.

Play it in notebook.ipynb, or run: workbench simulate connect-four --game game.py --bot "mcts vs random"
"""

from typing import Annotated

from workbench import kit

MOST = 10  # rows or columns. A state has a fixed size, so it makes room for the largest board
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))


class Spec(kit.Spec):
    """Every number lives here, with its bounds. Each gets a slider. They are chosen as in the classic game."""

    game: str = "connect-four"
    rows: Annotated[int, kit.Number(3, MOST, "rows")] = 6
    columns: Annotated[int, kit.Number(3, MOST, "columns")] = 7
    line: Annotated[int, kit.Number(3, 6, "discs", "How many in a row win")] = 4


class State(kit.State):
    """All that changes during a game. A number starts at 0, unless it is given a value.

    row 2  0 0 0 0      0 is empty
    row 1  0 2 0 0      1 is seat 0's disc
    row 0  1 1 2 0      2 is seat 1's
    """

    board: list[list[int]] = kit.array(MOST, MOST)
    height: list[int] = kit.array(MOST)
    discs: int
    last_column: int
    winner: int = -1


def reach(spec: Spec, s: State, row: int, column: int, up: int, right: int) -> int:
    """How many more discs of this colour lie in one direction. A helper is compiled with the rules."""
    count, disc = 0, s.board[row][column]
    row, column = row + up, column + right
    while 0 <= row < spec.rows and 0 <= column < spec.columns and s.board[row][column] == disc:
        count, row, column = count + 1, row + up, column + right
    return count


def is_in_line(spec: Spec, s: State, row: int, column: int) -> bool:
    return any(
        1 + reach(spec, s, row, column, up, right) + reach(spec, s, row, column, -up, -right) >= spec.line
        for up, right in DIRECTIONS
    )


class Game(kit.TurnGame):
    """The rules, one decision at a time. The bots random, greedy and mcts come free."""

    spec_type, state_type = Spec, State

    def players(self, spec: Spec) -> int:
        return 2

    def moves(self, spec: Spec) -> list[str]:
        """Every move that could ever be made. The rules get a move's index."""
        return [f"column {number + 1}" for number in range(spec.columns)]

    def to_move(self, spec: Spec, s: State) -> int:
        return s.discs % 2

    def legal(self, spec: Spec, s: State, move: int) -> bool:
        return s.height[move] < spec.rows

    def apply(self, spec: Spec, s: State, move: int, rng: kit.Rng) -> None:
        seat, row = s.discs % 2, s.height[move]
        s.board[row][move] = seat + 1
        s.height[move] += 1
        s.discs, s.last_column = s.discs + 1, move
        if is_in_line(spec, s, row, move):
            s.winner = seat

    def over(self, spec: Spec, s: State) -> bool:
        return s.winner >= 0 or s.discs == spec.rows * spec.columns

    def score(self, spec: Spec, s: State, player: int) -> int:
        """The highest wins, and a tie shares the win."""
        return 1 if s.winner == player else 0

    def draw(self, spec: Spec, s: State) -> kit.Picture:
        """Optional: delete it, and you get the default board. A click on a region makes its move."""
        side = min(64, 480 / spec.columns, 400 / spec.rows)
        left, bottom = 260 - side * spec.columns / 2, 72 + side * spec.rows
        seat = s.winner if s.winner >= 0 else s.discs % 2
        is_draw = self.over(spec, s) and s.winner < 0
        words = "A draw" if is_draw else f"{NAMES[seat]} (seat {seat}) {'wins' if s.winner >= 0 else 'to move'}"
        picture = kit.Picture(520, round(bottom) + 22, words)
        picture.add(kit.Rect(0, 0, 520, picture.height, 14, fill=NIGHT))
        picture.add(kit.Text(260, 32, words, 18, "#ffffff" if is_draw else COLOURS[seat], bold=True))
        picture.add(kit.Rect(left - 8, 64, side * spec.columns + 16, side * spec.rows + 16, 14, fill=FRAME))
        for column in range(spec.columns):
            for row in range(spec.rows):
                picture.add(
                    *hole(spec, s, row, column, left + side * (column + 0.5), bottom - side * (row + 0.5), side)
                )
            if not self.over(spec, s) and self.legal(spec, s, column):
                picture.regions.append(kit.Region(left + side * column, 56, side, bottom - 48, column))
        return picture


# The rest is drawing. It is plain Python, and changing it recompiles nothing.

NIGHT, FRAME = "#141c33", "#2b56c4"
NAMES, COLOURS, RIMS = ("Red", "Yellow"), ("#f2665e", "#ffd34d"), ("#c8443d", "#dba81c")


def hole(spec: Spec, s: State, row: int, column: int, x: float, y: float, side: float) -> list[kit.Shape]:
    """The last disc has a dot, and a winning line is ringed."""
    shapes: list[kit.Shape] = [kit.Ellipse(x, y, 0.42 * side, 0.42 * side, fill=NIGHT)]
    if (seat := s.board[row][column] - 1) >= 0:
        ring = "#ffffff" if is_in_line(spec, s, row, column) else None
        shapes.append(kit.Ellipse(x, y, 0.4 * side, 0.4 * side, fill=COLOURS[seat], stroke=ring, line=4))
        shapes.append(kit.Ellipse(x, y, 0.28 * side, 0.28 * side, stroke=RIMS[seat], line=2))
        if (row + 1, column) == (s.height[s.last_column], s.last_column):
            shapes.append(kit.Ellipse(x, y, 0.09 * side, 0.09 * side, fill=NIGHT))
    return shapes
