"""Dealing again the cards that a seat cannot see. A search does this for every playout, so it must be quick."""

from typing import Any

from workbench.compiler.kinds import CARD, KNOWERS
from workbench.compiler.primitives import hidden_piles

_SPARSEST_COUNTED = 16


def redeal(s: Any, player: int, rng: Any) -> None:
    piles = hidden_piles(s)
    unseen: list[Any] = []
    for number in range(len(piles)):
        pile, owner, pool = piles[number]
        if owner != player:
            unseen.append(pile)
        if number + 1 == len(piles) or piles[number + 1][2] != pool:
            if s._is_tracked:
                _deal_unknown(unseen, 1 << KNOWERS + player, rng)
            else:
                _deal(_shuffled(unseen, rng), unseen)
            unseen.clear()
    s._mirror_piles()


def _deal_unknown(piles: list[Any], known: int, rng: Any) -> None:
    """A card that the seat knows stays, and so does what the other seats know of each place."""
    unknown = [word & CARD for pile in piles for word in pile if not word & known]
    cards, dealt = _shuffled([unknown], rng), 0
    for pile in piles:
        for position in range(len(pile)):
            if not pile[position] & known:
                pile[position] = pile[position] & ~CARD | cards[dealt]
                dealt += 1


def _shuffled(piles: list[Any], rng: Any) -> list[int]:
    """The cards are taken from the lowest up, so that their new order tells nothing of the true one."""
    total = lowest = highest = 0
    for pile in piles:
        total += len(pile)
        for card in pile:
            lowest, highest = min(lowest, card), max(highest, card)
    if lowest < 0 or highest > _SPARSEST_COUNTED * total:
        cards = sorted([card for pile in piles for card in pile])
        rng.shuffle(cards)
        return cards
    copies, cards, taken = [0] * (highest + 1), [0] * total, 0
    for pile in piles:
        for card in pile:
            copies[card] += 1
    for card in range(highest + 1):
        for _ in range(copies[card]):
            place = rng.below(taken + 1)
            cards[taken], cards[place] = cards[place], card
            taken += 1
    return cards


def _deal(cards: list[int], piles: list[Any]) -> None:
    dealt = 0
    for pile in piles:
        for position in range(len(pile)):
            pile[position] = cards[dealt + position]
        dealt += len(pile)
