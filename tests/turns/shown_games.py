"""Games that try the default board, and what a seat may be told. None is compiled, to keep their tests quick."""

from enum import Enum
from typing import Annotated

from tests.turns.games import Race, RaceSpec, Tricks, TricksSpec
from workbench import kit


class PlainTricksSpec(TricksSpec):
    game: str = "plain-tricks"


class PlainTricks(Tricks):
    spec_type, compiled = PlainTricksSpec, False

    def card_name(self, spec, pile, card):
        return f"{card // 2 + 1}{'♠♥'[card % 2]}"


class PlainRaceSpec(RaceSpec):
    game: str = "plain-race"


class PlainRace(Race):
    spec_type, compiled = PlainRaceSpec, False


class BidsSpec(kit.Spec):
    game: str = "bids"


class BidsState(kit.State):
    turn: int
    bids: list[int] = kit.array(2, seen_by="owner")
    laid: list[kit.Pile] = kit.piles(2, 1, seen_by="owner")


class Bids(kit.TurnGame):
    """Each seat seals a bid, and then lays a card face down. Their sum is its score."""

    spec_type, state_type, compiled = BidsSpec, BidsState, False

    def players(self, spec):
        return 2

    def moves(self, spec):
        return ["none", "one", "two"]

    def to_move(self, spec, s):
        return s.turn % 2

    def apply(self, spec, s, move, rng):
        if s.turn < 2:
            s.bids[s.turn] = move
        else:
            s.laid[s.turn % 2].append(move)
        s.turn += 1

    def over(self, spec, s):
        return s.turn == 4

    def score(self, spec, s, player):
        return (s.bids[player] == 1) + 2 * (s.bids[player] == 2) + sum(s.laid[player])

    def imagine(self, spec, s, player, rng):
        s.bids[1 - player] = rng.below(3)


class Weather(Enum):
    CLEAR_SKIES = 1
    THUNDERSTORM = 2


class Monster(kit.State):
    hp: int = 12
    is_stunned: bool
    mood: Weather


class Hero(kit.State):
    gold: float = 1234.5
    title: str = "Keeper of the exceedingly long and winding title"
    bag: kit.Pile = kit.pile(40)


class SprawlSpec(kit.Spec):
    game: str = "sprawl"
    seats: Annotated[int, kit.Number(1, 8)] = 8
    options: Annotated[int, kit.Number(2, 200)] = 200
    wordy: Annotated[bool, kit.Switch()] = False


class SprawlState(kit.State):
    turn: int
    weather: Weather
    a_field_with_a_name_that_goes_on_and_on_and_on_for_far_longer_than_any_should: int | None
    hero: Hero
    monsters: list[Monster] = kit.array(3)
    land: list[list[int]] = kit.array(5, 7)
    track: list[int] = kit.array(30)


class Sprawl(kit.TurnGame):
    spec_type, state_type, compiled = SprawlSpec, SprawlState, False

    def players(self, spec):
        return spec.seats

    def moves(self, spec):
        return [f"{'march the whole army on to province ' if spec.wordy else 'go '}{n}" for n in range(spec.options)]

    def to_move(self, spec, s):
        return s.turn % spec.seats

    def legal(self, spec, s, move):
        return move % (1 + s.turn % 3) == 0

    def apply(self, spec, s, move, rng):
        s.land[rng.below(5)][rng.below(7)] = 1 + s.turn % spec.seats
        s.hero.bag.append(move)
        s.track[s.turn] = move
        s.weather = Weather.THUNDERSTORM
        s.turn += 1

    def over(self, spec, s):
        return s.turn == 12

    def score(self, spec, s, player):
        return sum(row.count(player + 1) for row in s.land)

    def card_name(self, spec, pile, card):
        return f"Potion of healing {card}"
