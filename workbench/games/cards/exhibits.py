"""The deck laid out, for a report of a change."""

from collections.abc import Callable
from functools import partial

from workbench.core.shapes import Picture, Rect, Text
from workbench.games.cards import art
from workbench.games.cards.spec import CardsSpec

_PER_ROW, _MOST_SHOWN = 5, 60
_ACROSS, _DOWN, _EDGE = art.CARD_WIDTH + 18, art.CARD_HEIGHT + 38, 18


def exhibits(spec: CardsSpec) -> dict[str, Callable[[], Picture]]:
    return {"The deck": partial(_deck, spec)}


def _deck(spec: CardsSpec) -> Picture:
    shown = spec.cards[:_MOST_SHOWN]
    listed = ", ".join(f"{card.count} {card.id}" for card in shown)
    rest = f", and {len(spec.cards) - len(shown)} more kinds" * (len(spec.cards) > len(shown))
    width, height = _EDGE + _PER_ROW * _ACROSS, _EDGE + -(-len(shown) // _PER_ROW) * _DOWN
    picture = Picture(width, height, f"{spec.deck_size} cards: {listed}{rest}.")
    picture.add(Rect(0, 0, width, height, fill=art.NIGHT))
    for index, card in enumerate(shown):
        x, y = _EDGE + index % _PER_ROW * _ACROSS, _EDGE + index // _PER_ROW * _DOWN
        picture.add(*art.card_face(card, x, y, playable=card.count > 0))
        picture.add(Text(x + art.CARD_WIDTH / 2, y + art.CARD_HEIGHT + 15, f"× {card.count}", 14, art.INK, bold=True))
    return picture
