"""Ashdeck's palette and drawings: fighters, icons and the face of a card."""

from workbench.core.shapes import Ellipse, Polygon, Rect, Shape, Text, placed, shortened
from workbench.games.cards.spec import Card

NIGHT, PANEL, EDGE = "#1d1a24", "#2a2533", "#4a4258"
INK, FAINT, PAPER = "#f4ecdf", "#aaa0b8", "#f6eedd"
EMBER, GOLD, BLOOD, STEEL, MOSS, VIOLET = "#f07a32", "#f5c04a", "#d2483f", "#5b9bd5", "#6fb567", "#a47fd6"

CARD_WIDTH, CARD_HEIGHT = 98, 140

_SHIELD = [(0, -10), (9, -7), (8, 3), (0, 11), (-8, 3), (-9, -7)]
_BLADE = [(11, -11), (9, -4), (-3, 7), (-7, 3), (4, -9)]
_HILT = [(-9, 0), (0, 9), (-2, 11), (-5, 8), (-9, 12), (-12, 9), (-8, 5), (-11, 2)]
_FLAME = [(1, -12), (7, -3), (9, 4), (5, 10), (0, 12), (-6, 10), (-9, 4), (-6, -4), (-3, -1)]
_BOLT = [(3, -12), (-8, 2), (-1, 2), (-3, 12), (8, -3), (1, -3)]


def shield(x: float, y: float, scale: float, fill: str = STEEL) -> list[Shape]:
    return [Polygon(placed(_SHIELD, x, y, scale), fill=fill, stroke=INK, line=1.5)]


def sword(x: float, y: float, scale: float) -> list[Shape]:
    return [Polygon(placed(_BLADE, x, y, scale), fill=INK), Polygon(placed(_HILT, x, y, scale), fill=GOLD)]


def flame(x: float, y: float, scale: float) -> list[Shape]:
    return [
        Polygon(placed(_FLAME, x, y, scale), fill=EMBER),
        Polygon(placed(_FLAME, x, y + 5 * scale, scale / 2), fill=GOLD),
    ]


def knight(x: float, ground: float) -> list[Shape]:
    parts = [
        ([(-10, -66), (-36, -6), (-4, -14)], "#8f2f35"),
        ([(-13, -30), (-2, -30), (-6, 0), (-19, 0)], "#59637a"),
        ([(2, -30), (13, -30), (19, 0), (6, 0)], "#6b7690"),
        ([(-17, -66), (17, -66), (13, -28), (-13, -28)], "#96a3bd"),
        ([(-14, -36), (14, -36), (13, -30), (-13, -30)], GOLD),
        ([(-2, -92), (-9, -103), (-24, -97), (-27, -82), (-14, -90)], BLOOD),
        ([(-11, -67), (-12, -85), (0, -94), (12, -85), (12, -67)], "#c4cde0"),
        ([(-1, -83), (12, -83), (12, -78), (-1, -78)], NIGHT),
        ([(12, -64), (30, -52), (26, -44), (10, -52)], "#7d89a4"),
    ]
    body = [Polygon(placed(points, x, ground), fill=fill) for points, fill in parts]
    return [*body, *sword(x + 46, ground - 68, 2), *shield(x - 12, ground - 46, 1.4, "#3f6ea0")]


def golem(x: float, ground: float) -> list[Shape]:
    parts = [
        ([(-26, -30), (-6, -28), (-8, 0), (-32, 0)], "#4d4650"),
        ([(6, -28), (26, -30), (32, 0), (8, 0)], "#433d47"),
        ([(-38, -80), (-58, -58), (-60, -20), (-40, -16), (-34, -52)], "#6f6671"),
        ([(38, -80), (58, -58), (60, -20), (40, -16), (34, -52)], "#544c58"),
        ([(-40, -82), (0, -90), (40, -82), (26, -26), (-26, -26)], "#615965"),
        ([(-20, -98), (-30, -114), (-10, -104), (8, -104), (24, -114), (16, -98), (12, -74), (-16, -74)], "#7d7480"),
        ([(-15, -94), (-5, -90), (-6, -86), (-14, -88)], GOLD),
        ([(10, -94), (0, -90), (1, -86), (9, -88)], GOLD),
    ]
    cracks = [[(-8, -56), (-18, -62), (-28, -60)], [(8, -50), (17, -44), (16, -34)], [(6, -60), (20, -72)]]
    return [
        *(Polygon(placed(points, x, ground), fill=fill) for points, fill in parts),
        *(Polygon(placed(crack, x, ground), closed=False, stroke=EMBER, line=2) for crack in cracks),
        *flame(x, ground - 53, 1.1),
    ]


def colour_of(card: Card) -> str:
    return BLOOD if card.damage else STEEL if card.block else VIOLET if card.strength else MOSS


def card_face(card: Card, x: float, y: float, hit: int | None = None, playable: bool = True) -> list[Shape]:
    """`hit` is the damage of each hit as things stand, where conditions have changed it."""
    colour, middle = colour_of(card), x + CARD_WIDTH / 2
    lines = _effects(card, card.damage if hit is None else hit) or ["No effect"]
    pitch = min(15, 56 / len(lines))
    shapes: list[Shape] = [
        Rect(x + 2, y + 3, CARD_WIDTH, CARD_HEIGHT, 9, fill="#000000", alpha=0.35),
        Rect(x, y, CARD_WIDTH, CARD_HEIGHT, 9, fill=PAPER, stroke=colour, line=3),
        Rect(x + 6, y + 28, CARD_WIDTH - 12, 48, 5, fill=colour),
        Rect(x + 6, y + 28, CARD_WIDTH - 12, 48, 5, fill=NIGHT, alpha=0.35),
        *_emblem(card, middle, y + 52),
        Text(middle + 7, y + 15, shortened(card.title, 74, 12), 12, "#2b2230", bold=True),
    ]
    for index, line in enumerate(lines):
        top = y + 107 + (index - (len(lines) - 1) / 2) * pitch
        changed = index == 0 and card.damage > 0 and hit not in (None, card.damage)
        shapes.append(Text(middle, top, line, min(11.5, pitch), "#b3261e" if changed else "#2b2230", bold=changed))
    if not playable:
        shapes.append(Rect(x - 1.5, y - 1.5, CARD_WIDTH + 3, CARD_HEIGHT + 3, 10, fill=NIGHT, alpha=0.45))
    return [
        *shapes,
        Ellipse(x + 7, y + 8, 12, 12, fill=GOLD if playable else FAINT, stroke="#8a5a12", line=1.5),
        Text(x + 7, y + 8, str(card.cost), 14, "#3a2405", bold=True),
    ]


def card_back(x: float, y: float, width: float, height: float) -> list[Shape]:
    return [
        Rect(x, y, width, height, 5, fill="#54303a", stroke=EMBER, line=1.5),
        *flame(x + width / 2, y + height / 2, width / 42),
    ]


def _emblem(card: Card, x: float, y: float) -> list[Shape]:
    if card.damage:
        swords = min(card.hits, 3)
        return [shape for n in range(swords) for shape in sword(x + 18 * n - 9 * (swords - 1), y, 1.5)]
    if card.block:
        return shield(x, y, 1.7)
    return flame(x, y, 1.6) if card.strength else [Polygon(placed(_BOLT, x, y, 1.6), fill=GOLD)]


def _effects(card: Card, hit: int) -> list[str]:
    lines = [
        (card.damage, f"Deal {hit}" + (f" × {card.hits}" if card.hits > 1 else "")),
        (card.block, f"Block {card.block}"),
        (card.draw, f"Draw {card.draw}"),
        (card.energy, f"+{card.energy} energy"),
        (card.strength, f"+{card.strength} strength"),
        (card.vulnerable, f"Vulnerable {card.vulnerable}"),
        (card.weak, f"Weak {card.weak}"),
        (card.exhaust, "Exhaust"),
    ]
    return [line for amount, line in lines if amount]
