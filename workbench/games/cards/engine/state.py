"""The kernel's two records: a fight's state, and the spec packed as numbers."""

from functools import lru_cache
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.games.cards.spec import MAX_DECK, MAX_HAND, MAX_INTENTS, MAX_KINDS, CardsSpec, Intent, Params
from workbench.kit import Record, record

END_TURN = -1
"""In the kernel a move is this, or the index of a card in the hand."""


FIGHTER = record({"hp block strength vulnerable weak": int})

# Piles hold indexes into the spec's `cards`. The bag is bag[drawn:bag_size].
STATE = record(
    {
        "player enemy": FIGHTER,
        "rng turn intent energy played played_this_turn dealt over won": int,
        "drawn bag_size held discarded exhausted reshuffles": int,
        "hand": (np.uint8, MAX_HAND),
        "bag discard exhaust": (np.uint8, MAX_DECK),
    }
)

_CARD_FIELDS = ("cost", "damage", "block", "hits", "draw", "energy", "strength", "vulnerable", "weak", "exhaust")
_INTENT_FIELDS = ("hits", "block", "strength", "vulnerable", "weak")
_OPTIONS = ("reshuffle", "discardHand", "vulnerablePercent", "weakPercent", "playsPerTurn")

RULES = record(
    {
        **dict.fromkeys([*Params.model_fields, *_OPTIONS, "deck_size", "intent_count", "has_conditions"], int),
        "deck": (np.uint8, MAX_DECK),
        "cards": (record(dict.fromkeys(_CARD_FIELDS, int)), MAX_KINDS),
        "intents": (record(dict.fromkeys(["damage", *_INTENT_FIELDS], int)), MAX_INTENTS),
    }
)

_PLAIN_ATTACK = (Intent(id="attack"),)
_card_numbers = attrgetter(*_CARD_FIELDS)
_intent_numbers = attrgetter(*_INTENT_FIELDS)
_conditions = attrgetter("strength", "vulnerable", "weak")
_param_numbers = attrgetter(*Params.model_fields)
_option_numbers = attrgetter(*_OPTIONS)


def intents_of(spec: CardsSpec) -> tuple[Intent, ...]:
    """The enemy's cycle. Under the frozen rules it is one plain attack."""
    return spec.rules.intents or _PLAIN_ATTACK


def pack(spec: CardsSpec) -> Record:
    """The spec as a RULES record. Numbers are data, so changing one never recompiles."""
    deck = [kind for kind, card in enumerate(spec.cards) for _ in range(card.count)]
    intents = intents_of(spec)
    # Without any, the rules skip their upkeep.
    has_conditions = any(any(_conditions(row)) for row in (*spec.cards, *intents))
    numbers = (*_param_numbers(spec.params), *_option_numbers(spec.rules), len(deck), len(intents), has_conditions)
    packed = np.zeros(1, RULES)
    packed.view(np.int64)[: len(numbers)] = numbers
    packed["deck"][0, : len(deck)] = deck
    packed["cards"][0, : len(spec.cards)] = [_card_numbers(card) for card in spec.cards]
    packed["intents"][0, : len(intents)] = [
        (spec.params.enemyAttack * intent.attackPercent // 100, *_intent_numbers(intent)) for intent in intents
    ]
    return packed[0]


def blank_states() -> NDArray[Any]:
    """Room for a fight, and for two more that a bot may imagine."""
    return np.zeros(3, STATE)


def encode(move: str) -> int:
    return END_TURN if move == "e" else int(move[1:])


def decode(move: int) -> str:
    return "e" if move == END_TURN else f"p{move}"


@lru_cache(maxsize=16)
def encode_script(moves: tuple[str, ...], first_turn: int = 1) -> NDArray[np.int64]:
    script = np.array([encode(move) for move in moves], dtype=np.int64)
    ends = script == END_TURN
    turns = 1 + np.cumsum(ends) - ends
    return np.compress(turns >= first_turn, script)
