"""Games of teams, goals, chips and secret choices, small enough to work out by hand."""

from typing import Annotated

from workbench import kit


class RelaySpec(kit.Spec):
    game: str = "relay"
    teams: tuple[int, ...] = (0, 1, 0, 1)
    starts: tuple[int, ...] = (0,) * 8
    rounds: Annotated[int, kit.Number(1, 9)] = 1
    luck: Annotated[int, kit.Number(1, 1000, about="Sides of the die that each team adds at the end")] = 1
    goal: Annotated[int, kit.Number(0, 999, about="What a lone team needs, in all its seats together")] = 0


class RelayState(kit.State):
    turn: int
    points: list[int] = kit.array(8)


class Relay(kit.TurnGame):
    """Each seat runs for 1, or pushes the seat two places on for 3, or rests."""

    spec_type, state_type = RelaySpec, RelayState

    def players(self, spec):
        return len(spec.teams)

    def team_of(self, spec, seat):
        return spec.teams[seat]

    def moves(self, spec):
        return ["run", "push", "rest"]

    def setup(self, spec, s, rng):
        s.points = list(spec.starts)

    def to_move(self, spec, s):
        return s.turn % len(spec.teams)

    def apply(self, spec, s, move, rng):
        seats = len(spec.teams)
        s.points[(s.turn + 2 * move) % seats] += (1, 3, 0)[move]
        s.turn += 1
        if spec.luck > 1 and self.over(spec, s):
            rolls = [rng.below(spec.luck) for _ in range(seats)]
            for seat in range(seats):
                s.points[seat] += rolls[spec.teams.index(spec.teams[seat])]

    def over(self, spec, s):
        return s.turn == spec.rounds * len(spec.teams)

    def score(self, spec, s, player):
        return s.points[player]

    def beat_game(self, spec, s):
        return sum(s.points) >= spec.goal


class TossSpec(kit.Spec):
    game: str = "toss"
    sides: tuple[int, ...] = (0, 1, 0, 1)
    bias: Annotated[float, kit.Number(0, 1, about="The chance that side 0 wins")] = 0.5


class TossState(kit.State):
    turn: int
    winner: int


class Toss(kit.TurnGame):
    """A coin gives a point to each seat of one side. No team is declared."""

    spec_type, state_type = TossSpec, TossState

    def players(self, spec):
        return len(spec.sides)

    def moves(self, spec):
        return ["heads", "tails"]

    def to_move(self, spec, s):
        return s.turn

    def apply(self, spec, s, move, rng):
        s.turn, s.winner = s.turn + 1, int(rng.random() >= spec.bias)

    def over(self, spec, s):
        return s.turn == len(spec.sides)

    def score(self, spec, s, player):
        return self.over(spec, s) and spec.sides[player] == s.winner


class StakesSpec(kit.Spec):
    game: str = "stakes"
    ante: Annotated[int, kit.Number(0, 99, "chips", "Seat 1 pays it to seat 0 in one game of ten")] = 0
    tricks: tuple[int, ...] = (0, 0)
    """Chips that each seat's long shot brings besides."""


class StakesState(kit.State):
    turn: int
    chips: int


def nibble(spec, s, rng):
    return 0


def long_shot(spec, s, rng):
    return 1


class Stakes(kit.TurnGame):
    """Each seat takes 1 chip from the other, or has one chance in five of taking 20, which is 4 on average."""

    spec_type, state_type = StakesSpec, StakesState
    plays_for = "score"
    bots = {"nibble": kit.Bot("Takes 1", choose=nibble), "long_shot": kit.Bot("Tries for 20", choose=long_shot)}

    def players(self, spec):
        return 2

    def moves(self, spec):
        return ["nibble", "long shot"]

    def setup(self, spec, s, rng):
        s.chips = spec.ante * (rng.below(10) == 0)

    def to_move(self, spec, s):
        return s.turn

    def apply(self, spec, s, move, rng):
        taken = 20 * (rng.below(5) == 0) + spec.tricks[s.turn] if move else 1
        s.turn, s.chips = s.turn + 1, s.chips + (-taken if s.turn else taken)

    def over(self, spec, s):
        return s.turn == 2

    def score(self, spec, s, player):
        return -s.chips if player else s.chips


class ThrowsSpec(kit.Spec):
    game: str = "throws"
    seats: Annotated[int, kit.Number(2, 4)] = 2
    rounds: Annotated[int, kit.Number(1, 9)] = 5


class ThrowsState(kit.State):
    turn: int
    thrown: list[int] = kit.array(4, seen_by="owner")
    points: list[int] = kit.array(4)


class Throws(kit.TurnGame):
    """Rock, paper, scissors, all at once. Each seat that you beat gives 1 point, or 3 if you threw rock."""

    spec_type, state_type = ThrowsSpec, ThrowsState

    def players(self, spec):
        return spec.seats

    def moves(self, spec):
        return ["rock", "paper", "scissors"]

    def to_move(self, spec, s):
        return s.turn % spec.seats

    def apply(self, spec, s, move, rng):
        s.thrown[s.turn % spec.seats] = move
        s.turn += 1
        for seat in range(0 if s.turn % spec.seats else spec.seats):
            beaten = sum((s.thrown[seat] - s.thrown[other]) % 3 == 1 for other in range(spec.seats))
            s.points[seat] += beaten * (1 if s.thrown[seat] else 3)

    def imagine(self, spec, s, player, rng):
        for seat in range(spec.seats):
            if seat != player:
                s.thrown[seat] = rng.below(3)

    def over(self, spec, s):
        return s.turn == spec.seats * spec.rounds

    def score(self, spec, s, player):
        return s.points[player]


class GoofspielSpec(kit.Spec):
    game: str = "sealed-goofspiel"


class GoofspielState(kit.State):
    turn: int
    points: list[int] = kit.array(2)
    prizes: kit.Pile = kit.pile(6, seen_by="nobody", pool="prizes")
    prize: int
    hands: list[kit.Pile] = kit.piles(2, 6, seen_by="owner", pool="{seat}")
    bids: list[kit.Pile] = kit.piles(2, 1, seen_by="owner", pool="{seat}")


class Goofspiel(kit.TurnGame):
    """Both lay a card face down, and the higher takes the prize."""

    spec_type, state_type = GoofspielSpec, GoofspielState

    def players(self, spec):
        return 2

    def moves(self, spec):
        return [f"bid {n}" for n in range(6)]

    def setup(self, spec, s, rng):
        for hand in s.hands:
            hand.extend(range(6))
        s.prizes.extend(range(1, 7))
        rng.shuffle(s.prizes)
        s.prize = s.prizes.pop()

    def to_move(self, spec, s):
        return s.turn % 2

    def legal(self, spec, s, move):
        return move in s.hands[s.turn % 2]

    def apply(self, spec, s, move, rng):
        s.hands[s.turn % 2].remove(move)
        s.bids[s.turn % 2].append(move)
        s.turn += 1
        if s.turn % 2 == 0:
            first, second = s.bids[0].pop(), s.bids[1].pop()
            s.points[second > first] += s.prize * (first != second)
            s.prize = s.prizes.pop() if s.prizes else 0

    def over(self, spec, s):
        return s.turn == 12

    def score(self, spec, s, player):
        return s.points[player]


class ShellsSpec(kit.Spec):
    game: str = "shells"


class ShellsState(kit.State):
    step: int
    pea: int = kit.hidden(seen_by=0)
    winner: int = -1


class Shells(kit.TurnGame):
    """Seat 0 hides a pea under one of four shells. It then tosses a coin for the game, or lets seat 1 guess."""

    spec_type, state_type = ShellsSpec, ShellsState

    def players(self, spec):
        return 2

    def moves(self, spec):
        return ["shell 0", "shell 1", "shell 2", "shell 3", "toss", "dare"]

    def to_move(self, spec, s):
        return s.step // 2

    def legal(self, spec, s, move):
        return (move >= 4) == (s.step == 1)

    def apply(self, spec, s, move, rng):
        if s.step == 0:
            s.pea = move
        elif move != 5:
            s.winner = rng.below(2) if move == 4 else int(move == s.pea)
        s.step += 1

    def imagine(self, spec, s, player, rng):
        if player == 1:
            s.pea = rng.below(4)

    def over(self, spec, s):
        return s.winner >= 0

    def score(self, spec, s, player):
        return s.winner == player
