"""Ashdeck's spec. The keys are the design's own, so its `play_spec.json` loads as it is."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, field_validator

from workbench.kit import Id, IllegalMove, Model, Number, Spec, SpecError, Switch, Table, brief

# Capacities of the kernel's arrays. The spec refuses anything that would not fit.
MAX_DECK = 120
MAX_HAND = 16
MAX_KINDS = 64
MAX_INTENTS = 24
MAX_SCRIPT = 10_000
MAX_TURNS = 999
MAX_PLAYS = 99

MOVE = re.compile(r"e|p(0|[1-9][0-9]{0,3})")
MOVES_ALLOWED = "'e' ends the turn, and 'p0', 'p1', ... play a card of the hand"


class Rng(Model):
    algo: Literal["lehmer-minstd"] = "lehmer-minstd"
    mod: Literal[2147483647] = 2147483647
    mul: Literal[48271] = 48271


class Params(Model):
    enemyHp: Annotated[int, Number(1, 100_000, "HP", "The enemy's HP at the start", (1, 200))]
    enemyAttack: Annotated[int, Number(0, 100_000, "HP", "The enemy's attack each turn", (0, 40))]
    playerHp: Annotated[int, Number(1, 100_000, "HP", "The player's HP at the start", (1, 120))]
    energyMax: Annotated[
        int, Number(0, 98, "energy", "Energy at the start of a turn, and its cap", (0, 8), title="energy per turn")
    ]
    handSize: Annotated[int, Number(1, MAX_HAND, "cards", "The hand is topped up to this each turn", (1, 10))]
    turnLimit: Annotated[int, Number(1, MAX_TURNS, "turns", "Ending this turn loses the fight", (1, 30))]
    punishHp: Annotated[
        int, Number(0, 100_000, "HP", "The cost of reaching the turn limit", (0, 60), title="HP lost at the turn limit")
    ]
    rewardGold: Annotated[int, Number(0, 1_000_000, "gold", "What a win pays", (0, 100), title="gold for a win")]


class Card(Model):
    id: Id
    name: str = ""
    count: Annotated[int, Number(0, MAX_DECK, "cards", "Copies in the deck", (0, 12), title="number of copies")]
    cost: Annotated[int, Number(0, 99, "energy", "Energy to play it", (0, 5))]
    damage: Annotated[int, Number(0, 100_000, "HP", "Damage of each hit", (0, 40))] = 0
    block: Annotated[int, Number(0, 100_000, "HP", "Block gained until the next turn", (0, 30))] = 0
    hits: Annotated[int, Number(1, 99, "hits", "How many times it strikes", (1, 6))] = 1
    draw: Annotated[int, Number(0, MAX_HAND, "cards", "Cards drawn", (0, 5), title="cards drawn")] = 0
    energy: Annotated[int, Number(0, 99, "energy", "Energy gained, up to energyMax", (0, 5), title="energy gain")] = 0
    strength: Annotated[int, Number(0, 999, "HP", "Damage added to every later hit", (0, 8), title="strength gain")] = 0
    vulnerable: Annotated[
        int, Number(0, 99, "turns", "Turns that the enemy takes more damage", (0, 5), title="turns of vulnerable")
    ] = 0
    weak: Annotated[
        int, Number(0, 99, "turns", "Turns that the enemy deals less damage", (0, 5), title="turns of weak")
    ] = 0
    exhaust: Annotated[bool, Switch("It leaves the fight once played")] = False

    @property
    def title(self) -> str:
        return self.name or self.id[0].upper() + self.id[1:]


class Intent(Model):
    """What the enemy does at the end of one turn of its cycle."""

    id: Id
    attackPercent: Annotated[
        int, Number(0, 1000, "%", "Each hit, as a share of enemyAttack", (0, 300), title="share of the enemy attack")
    ] = 100
    hits: Annotated[int, Number(1, 99, "hits", "How many times it strikes", (1, 6))] = 1
    block: Annotated[int, Number(0, 100_000, "HP", "Block through the player's next turn", (0, 30))] = 0
    strength: Annotated[int, Number(0, 999, "HP", "Damage added to its later hits", (0, 8), title="strength gain")] = 0
    vulnerable: Annotated[
        int, Number(0, 99, "turns", "Turns that the player takes more damage", (0, 5), title="turns of vulnerable")
    ] = 0
    weak: Annotated[
        int, Number(0, 99, "turns", "Turns that the player deals less damage", (0, 5), title="turns of weak")
    ] = 0


class Rules(Model):
    """Options beyond the frozen rules. At their defaults they change nothing."""

    reshuffle: Annotated[bool, Switch("Shuffle the discard pile into an empty bag")] = False
    discardHand: Annotated[bool, Switch("Discard the hand at the end of each turn")] = False
    vulnerablePercent: Annotated[
        int, Number(100, 1000, "%", "Damage taken when vulnerable", (100, 250), title="damage taken when vulnerable")
    ] = 150
    weakPercent: Annotated[int, Number(0, 100, "%", "Damage dealt when weak", title="damage dealt when weak")] = 75
    playsPerTurn: Annotated[int, Number(1, MAX_PLAYS, "cards", "Most cards played in a turn", (1, 30))] = 30
    intents: Table[Intent] = ()

    @field_validator("intents")
    @classmethod
    def _fits(cls, intents: tuple[Intent, ...]) -> tuple[Intent, ...]:
        if len(intents) > MAX_INTENTS:
            raise ValueError(f"must list at most {MAX_INTENTS} intents, not {len(intents)}")
        return intents


def check_move(move: str) -> str:
    if not isinstance(move, str) or not MOVE.fullmatch(move):
        raise IllegalMove(f"unknown move {move!r}. Allowed: {MOVES_ALLOWED}")
    return move


class CardsSpec(Spec):
    game: Literal["cards"] = "cards"
    rng: Rng = Rng()
    params: Params
    cards: Table[Card]
    rules: Rules = Rules()
    strategy: Annotated[tuple[Annotated[str, AfterValidator(check_move)], ...], Field(max_length=MAX_SCRIPT)] = ()

    @field_validator("cards")
    @classmethod
    def _fits(cls, cards: tuple[Card, ...]) -> tuple[Card, ...]:
        size = sum(card.count for card in cards)
        if not 1 <= size <= MAX_DECK:
            problem = f"has {size} cards" if size else "is empty"
            raise ValueError(f"the deck {problem}. The counts must add up to between 1 and {MAX_DECK}")
        if len(cards) > MAX_KINDS:
            raise ValueError(f"must list at most {MAX_KINDS} kinds of card, not {len(cards)}")
        return cards

    @field_validator("rules", mode="before")
    @classmethod
    def _optional(cls, rules: object) -> object:
        return Rules() if rules is None else rules

    @property
    def deck_size(self) -> int:
        return sum(card.count for card in self.cards)


def cards_spec(spec: object) -> CardsSpec:
    if not isinstance(spec, CardsSpec):
        raise SpecError(f'expected a spec of the card game, such as wb.load("cards"), not {brief(spec)}')
    return spec
