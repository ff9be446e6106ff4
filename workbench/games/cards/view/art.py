"""Ashdeck's palette and drawings: fighters, icons and the face of a card."""

from workbench.games.cards.spec import Card
from workbench.kit import Ellipse, Polygon, Rect, Shape, Text, fitted, placed

NIGHT, PANEL, EDGE = "#1d1a24", "#2a2533", "#4a4258"
INK, FAINT, PAPER = "#f4ecdf", "#aaa0b8", "#f6eedd"
EMBER, GOLD, BLOOD, STEEL, MOSS, VIOLET = "#f07a32", "#f5c04a", "#d2483f", "#5b9bd5", "#6fb567", "#a47fd6"

CARD_WIDTH, CARD_HEIGHT = 98, 140
SMALL_HEIGHT = 76
_CARD_INK, _CHANGED_INK = "#2b2230", "#b3261e"
_MOST_LINES = 5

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


def card_face(
    card: Card, x: float, y: float, hit: int | None = None, playable: bool = True, width: float = CARD_WIDTH
) -> list[Shape]:
    """`hit` is the damage of each hit as things stand, where conditions have changed it."""
    colour, middle = colour_of(card), x + width / 2
    shapes: list[Shape] = [
        Rect(x + 2, y + 3, width, CARD_HEIGHT, 9, fill="#000000", alpha=0.35),
        Rect(x, y, width, CARD_HEIGHT, 9, fill=PAPER, stroke=colour, line=3),
        Rect(x + 6, y + 28, width - 12, 48, 5, fill=colour),
        Rect(x + 6, y + 28, width - 12, 48, 5, fill=NIGHT, alpha=0.35),
        *_emblem(card, middle, y + 52, width),
        fitted(Text(middle + 7, y + 15, card.title, 12, _CARD_INK, bold=True), width - 26, 9),
        *_effect_lines(card, hit, middle, y + 107, width - 8, 56),
    ]
    if not playable:
        shapes.append(Rect(x - 1.5, y - 1.5, width + 3, CARD_HEIGHT + 3, 10, fill=NIGHT, alpha=0.45))
    return [*shapes, *_cost(card, x + 7, y + 8, 12, playable)]


def small_face(card: Card, x: float, y: float, hit: int, playable: bool, width: float) -> list[Shape]:
    """A card with no emblem, for a hand that needs two rows."""
    colour, middle = colour_of(card), x + width / 2
    shapes: list[Shape] = [
        Rect(x, y, width, SMALL_HEIGHT, 7, fill=PAPER, stroke=colour, line=2.5),
        Rect(x, y, width, 19, 7, fill=colour, alpha=0.35),
        fitted(Text(middle + 7, y + 10.5, card.title, 11, _CARD_INK, bold=True), width - 20, 8.5),
        *_effect_lines(card, hit, middle, y + 47, width - 6, 52),
    ]
    if not playable:
        shapes.append(Rect(x - 1.5, y - 1.5, width + 3, SMALL_HEIGHT + 3, 8, fill=NIGHT, alpha=0.45))
    return [*shapes, *_cost(card, x + 6, y + 8, 9.5, playable)]


def _cost(card: Card, x: float, y: float, radius: float, playable: bool) -> list[Shape]:
    return [
        Ellipse(x, y, radius, radius, fill=GOLD if playable else FAINT, stroke="#8a5a12", line=1.5),
        fitted(Text(x, y, str(card.cost), radius + 2, "#3a2405", bold=True), 1.7 * radius),
    ]


def _effect_lines(card: Card, hit: int | None, x: float, y: float, width: float, height: float) -> list[Text]:
    """Centred on (x, y)."""
    lines = _effects(card, card.damage if hit is None else hit) or ["No effect"]
    pitch, texts = min(15, height / len(lines)), []
    for index, line in enumerate(lines):
        changed = index == 0 and card.damage > 0 and hit not in (None, card.damage)
        ink, down = _CHANGED_INK if changed else _CARD_INK, (index - (len(lines) - 1) / 2) * pitch
        texts.append(fitted(Text(x, y + down, line, min(11.5, pitch - 0.5), ink, bold=changed), width))
    return texts


def card_back(x: float, y: float, width: float, height: float) -> list[Shape]:
    return [
        Rect(x, y, width, height, 5, fill="#54303a", stroke=EMBER, line=1.5),
        *flame(x + width / 2, y + height / 2, width / 42),
    ]


def _emblem(card: Card, x: float, y: float, width: float) -> list[Shape]:
    if card.damage:
        swords, pitch = min(card.hits, 3), (width - 48) * 0.36
        return [shape for n in range(swords) for shape in sword(x + pitch * (n - (swords - 1) / 2), y, 1.5)]
    if card.block:
        return shield(x, y, 1.7)
    return flame(x, y, 1.6) if card.strength else [Polygon(placed(_BOLT, x, y, 1.6), fill=GOLD)]


def _effects(card: Card, hit: int) -> list[str]:
    """A line for each effect. Where they are too many, the lesser ones go two to a line, in short."""
    space = " " if hit < 1000 else ""
    times = f"{space}×{space}{card.hits}" if card.hits > 1 else ""
    main = [
        line for amount, line in ((card.damage, f"Deal {hit}{times}"), (card.block, f"Block {card.block}")) if amount
    ]
    lesser = [
        (card.draw, "Draw {}", "Draw {}"),
        (card.energy, "+{} energy", "En {}"),
        (card.strength, "+{} strength", "Str {}"),
        (card.vulnerable, "Vulnerable {}", "Vul {}"),
        (card.weak, "Weak {}", "Weak {}"),
        (card.exhaust, "Exhaust", "Exh"),
    ]
    lines = main + [full.format(amount) for amount, full, _ in lesser if amount]
    if len(lines) <= _MOST_LINES:
        return lines
    brief = [short.format(amount) for amount, _, short in lesser if amount]
    return main + [", ".join(brief[index : index + 2]) for index in range(0, len(brief), 2)]
