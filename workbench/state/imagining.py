"""Dealing again the cards that a seat cannot see."""

from typing import Any

from workbench.compiler.primitives import hidden_piles


def redeal(s: Any, player: int, rng: Any) -> None:
    """Each pool is sorted before it is shuffled, so the deal tells nothing of the true one."""
    piles = hidden_piles(s)
    cards: list[int] = []
    first = 0
    for last in range(len(piles)):
        pile, owner, pool = piles[last]
        if owner != player:
            cards += pile
        if last + 1 == len(piles) or piles[last + 1][2] != pool:
            _sort(cards)
            rng.shuffle(cards)
            _deal(cards, piles, range(first, last + 1), player)
            cards.clear()
            first = last + 1


def _sort(cards: list[int]) -> None:
    """By counting, where the cards are small numbers, since a search does this for every playout."""
    if len(cards) < 8 or min(cards) < 0 or (highest := max(cards)) > 16 * len(cards):
        cards.sort()
        return
    places = [0] * (highest + 2)
    for card in cards:
        places[card + 1] += 1
    for card in range(highest):
        places[card + 1] += places[card]
    for card in list(cards):
        cards[places[card]] = card
        places[card] += 1


def _deal(cards: list[int], piles: list[tuple[Any, int, int]], pool: range, player: int) -> None:
    dealt = 0
    for number in pool:
        pile, owner, _ = piles[number]
        if owner != player:
            for position in range(len(pile)):
                pile[position] = cards[dealt + position]
            dealt += len(pile)
