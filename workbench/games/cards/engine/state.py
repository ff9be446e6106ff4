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

_DECK, _CARDS, _INTENTS = (RULES.fields[name][1] // 8 for name in ("deck", "cards", "intents"))  # type: ignore[index]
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
    write_rules(spec, words := np.zeros(RULES.itemsize // 8, np.int64))
    return words.view(RULES)[0]


def write_rules(spec: CardsSpec, words: Any) -> None:
    """Into the zeroed words of a RULES record. This is compiled too, with Ashdeck as a game of turns."""
    intents, size, has_conditions = intents_of(spec), 0, False  # without any, the rules skip their upkeep
    for kind, card in enumerate(spec.cards):
        _write(_card_numbers(card), words, _CARDS + kind * len(_CARD_FIELDS))
        has_conditions |= any(_conditions(card))
        for place in range(size, size + card.count):
            words[_DECK + place // 8] += kind << place % 8 * 8
        size += card.count
    for row, intent in enumerate(intents):
        damage = spec.params.enemyAttack * intent.attackPercent // 100
        _write((damage, *_intent_numbers(intent)), words, _INTENTS + row * (1 + len(_INTENT_FIELDS)))
        has_conditions |= any(_conditions(intent))
    _write((*_param_numbers(spec.params), *_option_numbers(spec.rules), size, len(intents), has_conditions), words, 0)


def _write(numbers: tuple[int, ...], words: Any, first: int) -> None:
    for place, number in enumerate(numbers, first):
        words[place] = number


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
