"""Seven of OpenSpiel's games at its default sizes, as a designer would first write them. Never tune them for speed."""

from typing import Annotated

from workbench import kit


class TwoSeats(kit.TurnGame):
    def players(self, spec):
        return 2

    def to_move(self, spec, s):
        return s.player


class Duel(TwoSeats):
    def over(self, spec, s):
        return s.winner is not None

    def score(self, spec, s, player):
        return s.winner == player


class MancalaSpec(kit.Spec):
    game: str = "mancala-peer"
    houses: Annotated[int, kit.Number(1, 6)] = 6
    seeds: Annotated[int, kit.Number(1, 6)] = 4


class MancalaState(kit.State):
    player: int
    pits: list[int] = kit.array(14)


def houses_of(spec, player):
    """The player's store comes next."""
    first = player * (spec.houses + 1)
    return range(first, first + spec.houses)


def store_of(spec, player):
    return player * (spec.houses + 1) + spec.houses


class Mancala(TwoSeats):
    spec_type, state_type = MancalaSpec, MancalaState

    def moves(self, spec):
        return [f"house {n + 1}" for n in range(spec.houses)]

    def setup(self, spec, s, rng):
        for player in range(2):
            for pit in houses_of(spec, player):
                s.pits[pit] = spec.seeds

    def legal(self, spec, s, move):
        return s.pits[houses_of(spec, s.player)[move]] > 0

    def apply(self, spec, s, move, rng):
        pit, store = houses_of(spec, s.player)[move], store_of(spec, s.player)
        seeds, s.pits[pit] = s.pits[pit], 0
        while seeds:
            pit = (pit + 1) % (2 * spec.houses + 2)
            if pit != store_of(spec, 1 - s.player):
                s.pits[pit] += 1
                seeds -= 1
        if pit == store:
            return
        opposite = 2 * spec.houses - pit
        if pit // (spec.houses + 1) == s.player and s.pits[pit] == 1 and s.pits[opposite]:
            s.pits[store] += 1 + s.pits[opposite]
            s.pits[pit] = s.pits[opposite] = 0
        s.player = 1 - s.player

    def over(self, spec, s):
        return any(all(s.pits[pit] == 0 for pit in houses_of(spec, player)) for player in range(2))

    def score(self, spec, s, player):
        return s.pits[store_of(spec, player)] + sum(s.pits[pit] for pit in houses_of(spec, player))


class BreakthroughSpec(kit.Spec):
    game: str = "breakthrough-peer"
    size: Annotated[int, kit.Number(6, 8)] = 8


class BreakthroughState(kit.State):
    player: int
    winner: int | None
    board: list[list[int]] = kit.array(8, 8)


def step_of(spec, s, move):
    square, way = move // 3, move % 3 - 1
    row, column = square // spec.size, square % spec.size
    return row, column, row + (1 if s.player == 0 else -1), column + way


class Breakthrough(Duel):
    spec_type, state_type = BreakthroughSpec, BreakthroughState

    def moves(self, spec):
        return [f"{square} {way}" for square in range(spec.size**2) for way in ("left", "ahead", "right")]

    def setup(self, spec, s, rng):
        for column in range(spec.size):
            s.board[0][column] = s.board[1][column] = 1
            s.board[spec.size - 1][column] = s.board[spec.size - 2][column] = 2

    def legal(self, spec, s, move):
        row, column, to_row, to_column = step_of(spec, s, move)
        if s.board[row][column] != s.player + 1 or not (0 <= to_row < spec.size and 0 <= to_column < spec.size):
            return False
        target = s.board[to_row][to_column]
        return target == 0 or (to_column != column and target != s.player + 1)

    def apply(self, spec, s, move, rng):
        row, column, to_row, to_column = step_of(spec, s, move)
        s.board[row][column], s.board[to_row][to_column] = 0, s.player + 1
        if to_row in (0, spec.size - 1) or not any(2 - s.player in line for line in s.board):
            s.winner = s.player
        s.player = 1 - s.player


class OthelloSpec(kit.Spec):
    game: str = "othello-peer"


class OthelloState(kit.State):
    player: int
    board: list[list[int]] = kit.array(8, 8)


PASS = 64
WAYS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]


def flanked(s, player, row, column, down, right):
    count, row, column = 0, row + down, column + right
    while 0 <= row < 8 and 0 <= column < 8 and s.board[row][column]:
        if s.board[row][column] == player + 1:
            return count
        count, row, column = count + 1, row + down, column + right
    return 0


def can_place(s, player, square):
    row, column = square // 8, square % 8
    return not s.board[row][column] and any(flanked(s, player, row, column, down, right) for down, right in WAYS)


def can_move(s, player):
    return any(can_place(s, player, square) for square in range(64))


class Othello(TwoSeats):
    spec_type, state_type = OthelloSpec, OthelloState

    def moves(self, spec):
        return [f"{letter}{row + 1}" for row in range(8) for letter in "abcdefgh"] + ["pass"]

    def setup(self, spec, s, rng):
        s.board[3][4] = s.board[4][3] = 1
        s.board[3][3] = s.board[4][4] = 2

    def legal(self, spec, s, move):
        return not can_move(s, s.player) if move == PASS else can_place(s, s.player, move)

    def apply(self, spec, s, move, rng):
        if move != PASS:
            row, column = move // 8, move % 8
            for down, right in WAYS:
                for step in range(1, flanked(s, s.player, row, column, down, right) + 1):
                    s.board[row + step * down][column + step * right] = s.player + 1
            s.board[row][column] = s.player + 1
        s.player = 1 - s.player

    def over(self, spec, s):
        return not any(can_move(s, player) for player in range(2))

    def score(self, spec, s, player):
        return sum(disc == player + 1 for line in s.board for disc in line)


class HexSpec(kit.Spec):
    game: str = "hex-peer"
    size: Annotated[int, kit.Number(2, 11)] = 11


class HexState(kit.State):
    player: int
    winner: int | None
    cells: list[int] = kit.array(121)


def neighbours(spec, cell):
    row, column = cell // spec.size, cell % spec.size
    for down, right in ((-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0)):
        if 0 <= row + down < spec.size and 0 <= column + right < spec.size:
            yield (row + down) * spec.size + column + right


class Hex(Duel):
    spec_type, state_type = HexSpec, HexState

    def moves(self, spec):
        return [f"{letter}{row + 1}" for row in range(spec.size) for letter in "abcdefghijk"[: spec.size]]

    def legal(self, spec, s, move):
        return s.cells[move] == 0

    def apply(self, spec, s, move, rng):
        s.cells[move] = s.player + 1
        chain = [move]
        for cell in chain:
            for near in neighbours(spec, cell):
                if s.cells[near] == s.player + 1 and near not in chain:
                    chain.append(near)
        reached = [cell // spec.size if s.player == 0 else cell % spec.size for cell in chain]
        if min(reached) == 0 and max(reached) == spec.size - 1:
            s.winner = s.player
        s.player = 1 - s.player


class PigSpec(kit.Spec):
    game: str = "pig-peer"
    goal: Annotated[int, kit.Number(1, 200)] = 100
    sides: Annotated[int, kit.Number(2, 20)] = 6


class PigState(kit.State):
    player: int
    die: int
    pot: int
    banked: list[int] = kit.array(2)


ROLL, HOLD = range(2)


class Pig(TwoSeats):
    spec_type, state_type = PigSpec, PigState

    def moves(self, spec):
        return ["roll", "hold"]

    def legal(self, spec, s, move):
        return move == HOLD or s.banked[s.player] + s.pot < spec.goal

    def apply(self, spec, s, move, rng):
        if move == ROLL:
            s.die = rng.randint(1, spec.sides)
            if s.die > 1:
                s.pot += s.die
                return
        else:
            s.banked[s.player] += s.pot
        s.pot, s.player = 0, (s.player + 1) % 2

    def over(self, spec, s):
        return any(points >= spec.goal for points in s.banked)

    def score(self, spec, s, player):
        return s.banked[player] >= spec.goal


class TicTacToeSpec(kit.Spec):
    game: str = "tic_tac_toe-peer"


class TicTacToeState(kit.State):
    player: int
    cells: list[int] = kit.array(9)


LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def has_line(s, player):
    return any(all(s.cells[cell] == player + 1 for cell in line) for line in LINES)


class TicTacToe(TwoSeats):
    spec_type, state_type = TicTacToeSpec, TicTacToeState

    def moves(self, spec):
        return [f"{'abc'[cell % 3]}{cell // 3 + 1}" for cell in range(9)]

    def legal(self, spec, s, move):
        return s.cells[move] == 0

    def apply(self, spec, s, move, rng):
        s.cells[move] = s.player + 1
        s.player = 1 - s.player

    def over(self, spec, s):
        return has_line(s, 1 - s.player) or all(s.cells)

    def score(self, spec, s, player):
        return has_line(s, player)


class BoxesSpec(kit.Spec):
    game: str = "dots_and_boxes-peer"
    size: Annotated[int, kit.Number(1, 5)] = 2


class BoxesState(kit.State):
    player: int
    drawn: list[bool] = kit.array(60)
    boxes: list[int] = kit.array(2)


def sides_of(spec, box):
    """The level lines are numbered first, and then the upright ones."""
    left = spec.size * (spec.size + 1) + box // spec.size * (spec.size + 1) + box % spec.size
    return box, box + spec.size, left, left + 1


class Boxes(TwoSeats):
    spec_type, state_type = BoxesSpec, BoxesState

    def moves(self, spec):
        return [f"line {n}" for n in range(2 * spec.size * (spec.size + 1))]

    def legal(self, spec, s, move):
        return not s.drawn[move]

    def apply(self, spec, s, move, rng):
        s.drawn[move] = True
        closed = sum(
            move in sides_of(spec, box) and all(s.drawn[line] for line in sides_of(spec, box))
            for box in range(spec.size**2)
        )
        s.boxes[s.player] += closed
        if not closed:
            s.player = (s.player + 1) % 2

    def over(self, spec, s):
        return sum(s.boxes) == spec.size**2

    def score(self, spec, s, player):
        return s.boxes[player]


CLASSICS = {
    "mancala": MancalaSpec(),
    "Breakthrough": BreakthroughSpec(),
    "Othello": OthelloSpec(),
    "Hex": HexSpec(),
    "Pig": PigSpec(),
    "tic-tac-toe": TicTacToeSpec(),
    "dots and boxes": BoxesSpec(),
}
