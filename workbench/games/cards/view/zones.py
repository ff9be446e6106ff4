"""A fight's zones laid face up, for looking inside it."""

from workbench.games.cards.spec import cards_spec
from workbench.games.cards.view import art
from workbench.kit import Picture, Play, Rect, SpecError, Text, unknown
from workbench.widgets.bundle import Still

_ZONES = ("hand", "draw", "discard", "exhausted")
_PER_LINE, _PITCH, _LINE_HEIGHT = 8, art.CARD_WIDTH + 12, art.CARD_HEIGHT + 14


def zones(play: Play, *names: str) -> Still:
    """A picture of the named zones in their true order. By default, of every zone that holds a card."""
    cards, now = {card.id: card for card in cards_spec(play.spec).cards}, play.snapshot()
    for name in names:
        if name not in _ZONES:
            raise SpecError(unknown("zone", name, _ZONES))
    rows = {name: now[name] for name in names or _ZONES if names or now[name]}
    caption = "\n".join(f"{name}: {' '.join(ids) or 'empty'}" for name, ids in rows.items())
    picture = Picture(28 + _PITCH * min(max(3, *map(len, rows.values())), _PER_LINE), 6, caption)
    for name, ids in rows.items():
        top = picture.height
        picture.add(Text(14, top + 12, f"{name} ({len(ids)})", 13, art.INK, "left", bold=True))
        for index, card_id in enumerate(ids):
            line, column = divmod(index, _PER_LINE)
            picture.add(*art.card_face(cards[card_id], 20 + column * _PITCH, top + 32 + line * _LINE_HEIGHT))
        picture.height += 32 + _LINE_HEIGHT * -(-len(ids) // _PER_LINE)
    picture.shapes.insert(0, Rect(0, 0, picture.width, picture.height, fill=art.NIGHT))
    return Still(picture)
