"""Small games with no bots of their own, whose best play is known, and in which `salt` is an idle change."""

from typing import Annotated

from workbench import kit


class Ware(kit.Model):
    id: kit.Id
    value: Annotated[int, kit.Number(-20, 20)]


class StallSpec(kit.Spec):
    """Each seat takes three wares, and gets a die's roll with each. Best play always takes the best ware."""

    game: str = "stall-test"
    salt: Annotated[int, kit.Number(0, 999)] = 0
    head_start: Annotated[int, kit.Number(0, 12)] = 0
    picks: tuple[str, str] = ("plain", "plain")
    wares: kit.Table[Ware] = tuple(
        Ware(id=name, value=value) for name, value in {"gem": 5, "rope": 1, "rag": 0, "curse": -20}.items()
    )


class StallState(kit.State):
    turn: int
    points: list[int] = kit.array(2)


class Stall(kit.TurnGame):
    spec_type, state_type = StallSpec, StallState

    def players(self, spec):
        return 2

    def moves(self, spec):
        return [f"take {ware.id}" for ware in spec.wares]

    def setup(self, spec, s, rng):
        s.points[1] = spec.head_start
        for _ in range(spec.salt):
            rng.random()

    def to_move(self, spec, s):
        return s.turn % 2

    def apply(self, spec, s, move, rng):
        """A witch turns a curse to 7 points. A rich seat gets 1 more from any ware."""
        pick = spec.picks[s.turn % 2]
        value = 7 if pick == "witch" and move == 3 else spec.wares[move].value + (pick == "rich")
        s.points[s.turn % 2] += value + rng.randint(1, 6)
        s.turn += 1

    def over(self, spec, s):
        return s.turn == 6

    def score(self, spec, s, player):
        return s.points[player]


def first_take(spec, s, rng):
    return 0


class KeptStallSpec(StallSpec):
    game: str = "kept-stall-test"


class KeptStall(Stall):
    spec_type = KeptStallSpec
    bots = {"gems": kit.Bot("Always takes a gem", choose=first_take)}


class SlowStallSpec(StallSpec):
    game: str = "slow-stall-test"


class SlowStall(Stall):
    spec_type, compiled = SlowStallSpec, False


LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


class CrossesSpec(kit.Spec):
    """Noughts and crosses, which has no chance. `salt` only changes which move stands for which cell."""

    game: str = "crosses-test"
    salt: Annotated[int, kit.Number(0, 999)] = 0


class CrossesState(kit.State):
    turn: int
    winner: int = -1
    cells: list[int] = kit.array(9)


def cell_of(spec, move):
    return (move * (1, 2, 4, 5, 7, 8)[spec.salt // 9 % 6] + spec.salt) % 9


class Crosses(kit.TurnGame):
    spec_type, state_type = CrossesSpec, CrossesState

    def players(self, spec):
        return 2

    def moves(self, spec):
        return list("abcdefghi")

    def to_move(self, spec, s):
        return s.turn % 2

    def legal(self, spec, s, move):
        return not s.cells[cell_of(spec, move)]

    def apply(self, spec, s, move, rng):
        s.cells[cell_of(spec, move)] = mark = 1 + s.turn % 2
        if any(s.cells[a] == s.cells[b] == s.cells[c] == mark for a, b, c in LINES):
            s.winner = s.turn % 2
        s.turn += 1

    def over(self, spec, s):
        return s.winner >= 0 or s.turn == 9

    def score(self, spec, s, player):
        return s.winner == player
