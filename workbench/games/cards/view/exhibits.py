"""The deck laid out, for a report of a change."""

from collections.abc import Callable
from functools import partial

from workbench.games.cards.spec import CardsSpec
from workbench.games.cards.view import art
from workbench.kit import Picture, Rect, Region, Text

_PER_ROW = 5
_ACROSS, _DOWN, _EDGE = art.CARD_WIDTH + 18, art.CARD_HEIGHT + 38, 18


def exhibits(spec: CardsSpec) -> dict[str, Callable[[], Picture]]:
    return {"The deck": partial(_deck, spec)}


def _deck(spec: CardsSpec) -> Picture:
    listed = ", ".join(f"{card.count} {card.id}" for card in spec.cards)
    width, height = _EDGE + _PER_ROW * _ACROSS, _EDGE + -(-len(spec.cards) // _PER_ROW) * _DOWN
    picture = Picture(width, height, f"{spec.deck_size} cards: {listed}.")
    picture.add(Rect(0, 0, width, height, fill=art.NIGHT))
    for index, card in enumerate(spec.cards):
        x, y = _EDGE + index % _PER_ROW * _ACROSS, _EDGE + index // _PER_ROW * _DOWN
        picture.add(*art.card_face(card, x, y, playable=card.count > 0))
        picture.add(Text(x + art.CARD_WIDTH / 2, y + art.CARD_HEIGHT + 15, f"× {card.count}", 14, art.INK, bold=True))
        picture.regions.append(Region(x - 9, y - 10, _ACROSS - 4, _DOWN - 2, f"cards.{card.id}"))
    return picture
