"""Drawing a scene in its layout."""

from collections.abc import Iterator, Sequence
from math import ceil

from workbench.draw.default_board.layout import (
    CARD_HEIGHT,
    GAP,
    INDEX,
    INNER,
    LABEL,
    MARGIN,
    PAD,
    SEAT_HEIGHT,
    SEATS_A_ROW,
    TOP,
    WIDTH,
    Box,
    Layout,
)
from workbench.draw.default_board.scene import Cell, Item, Scene, Seat
from workbench.draw.shapes import Ellipse, Picture, Polygon, Rect, Region, Shape, Text, fitted, placed, text_width

_FELT, _TILE, _WELL, _BACK = "#1c2a3a", "#283a4f", "#1f2f42", "#4a69a8"
_LIGHT, _QUIET, _INK, _CARD, _BUTTON = "#f2f5f9", "#9db0c6", "#1c2a3a", "#fbf7ee", "#ffd166"
_COLOURS = ("#6cb8f5", "#f9a35c", "#72d3a4", "#f58ea8", "#bba3f5", "#e6d767", "#6fd8dd", "#d2b396")
_DIAMOND = ((0, -1.4), (1, 0), (0, 1.4), (-1, 0))
_SMALLEST = 7


def picture_of(scene: Scene, layout: Layout) -> Picture:
    picture = Picture(WIDTH, layout.height, _caption(scene), [Rect(0, 0, WIDTH, layout.height, 12, fill=_FELT)])
    picture.add(fitted(Text(MARGIN + 2, 25, scene.status, 17, _LIGHT, "left", bold=True), INNER, 10))
    picture.add(*_seats(scene.seats))
    for label, box in layout.tiles.items():
        picture.add(Rect(*box, 8, fill=_TILE), *_tile(label, scene.items.get(label), box, layout.cells[label]))
    if layout.left_out:
        more = f"{layout.left_out} more fields are in play.snapshot()"
        picture.add(Text(MARGIN + 2, layout.buttons.y - 12, more, 11, _QUIET, "left"))
    names = [name for name, _ in scene.moves]
    if set(names) <= set(layout.places):
        places = dict(zip(layout.places, _button_boxes(len(layout.places), layout), strict=True))
        boxes = [places.pop(name) for name in names]
        picture.add(*(Rect(*box, 7, fill=_WELL) for box in places.values()))
    else:
        boxes = _button_boxes(len(names), layout)
    for (name, move), box in zip(scene.moves, boxes, strict=True):
        picture.add(Rect(*box, 7, fill=_BUTTON), *_words(name, box, 13, _INK))
        picture.regions.append(Region(*box, move))
    return picture


def _caption(scene: Scene) -> str:
    if len(scene.seats) > 1:
        return f"{scene.status}. Scores: {', '.join(seat.score for seat in scene.seats)}"
    values = [(label, item.rows[0][0]) for label, item in scene.items.items() if item.kind == "value"]
    shown = [f"{label} {value}" for label, value in [*(("score", s.score) for s in scene.seats), *values] if value]
    return f"{scene.status}: {', '.join(shown[:6])}" if shown else scene.status


def _seats(seats: Sequence[Seat]) -> Iterator[Shape]:
    across = ceil(len(seats) / ceil(len(seats) / SEATS_A_ROW)) if seats else 1
    width = (INNER + GAP) / across - GAP
    for number, seat in enumerate(seats):
        x, y = MARGIN + number % across * (width + GAP), TOP + number // across * (SEAT_HEIGHT + GAP)
        colour, middle = _COLOURS[seat.side], y + SEAT_HEIGHT / 2
        fill, ink = (colour, _INK) if seat.is_marked else (_TILE, _LIGHT)
        score = fitted(Text(x + width - 10, middle, seat.score, 18, ink, "right", bold=True), width * 0.4)
        yield Rect(x, y, width, SEAT_HEIGHT, 8, fill=fill)
        yield Ellipse(x + 14, middle, 5, 5, fill=_INK if seat.is_marked else colour)
        room = width - 42 - text_width(score.text, score.size, bold=True)
        yield from (fitted(Text(x + 26, middle, seat.name, 13, ink, "left"), room, 9), score)


def _tile(label: str, item: Item | None, box: Box, cell: tuple[float, float]) -> Iterator[Shape]:
    inside, note = Box(box.x + PAD, box.y + LABEL, box.width - 2 * PAD, box.height - LABEL - PAD + 4), ""
    if item and item.kind == "value":
        text = item.rows[0][0] or "?"
        yield fitted(Text(inside.x, inside.y + 13, text, 17, _LIGHT, "left", bold=True), inside.width, _SMALLEST)
    elif item and cell[0]:
        draw = _cards if item.kind == "cards" else _grid if len(item.rows) > 1 or item.headings else _list
        shapes, note = draw(item, inside, *cell)
        yield from shapes
    room = inside.width - text_width(note, 11) - (6 if note else 0)
    yield fitted(Text(inside.x, box.y + 13, label, 11, _QUIET, "left"), room, 9)
    if note:
        yield Text(inside.x + inside.width, box.y + 13, note, 11, _QUIET, "right")


def _slots(box: Box, width: float, height: float) -> list[tuple[float, float]]:
    across, down = max(1, int((box.width + 0.01) // width)), max(1, int((box.height + 0.01) // height))
    return [(box.x + column * width, box.y + row * height) for row in range(down) for column in range(across)]


def _cards(item: Item, box: Box, width: float, height: float) -> tuple[list[Shape], str]:
    cards = item.rows[0]
    if not cards:
        return [Rect(box.x, box.y, width - 4, CARD_HEIGHT, 5, fill=_WELL)], "0"
    if not any(cards):  # a fan of backs
        step = min(width, (box.width - width) / max(1, min(len(cards), 20) - 1))
        backs = [Box(box.x + n * step, box.y, width - 4, CARD_HEIGHT) for n in range(min(len(cards), 20))]
        return [shape for back in backs for shape in _card(None, back)], str(len(cards))
    # Narrower cards, before any is left out.
    slots = next((s for w in (1, 0.85, 0.7) if len(s := _slots(box, width * w, height)) >= len(cards)), None)
    slots = slots or _slots(box, width * 0.7, height)
    width = slots[1][0] - slots[0][0] if len(slots) > 1 and slots[1][0] > slots[0][0] else width
    shown = cards[-len(slots) :]
    places = zip(shown, slots, strict=False)
    shapes = [shape for card, (x, y) in places for shape in _card(card, Box(x, y, width - 4, CARD_HEIGHT))]
    return shapes, str(len(cards)) if len(shown) == len(cards) else f"last {len(shown)} of {len(cards)}"


def _card(name: Cell, box: Box) -> list[Shape]:
    if name is None:
        diamond = Polygon(placed(_DIAMOND, box.x + box.width / 2, box.y + box.height / 2, 7), fill="#7f9bd4")
        return [Rect(*box, 5, fill=_BACK, stroke="#c9d6ee"), diamond]
    ink = "#c0392b" if "♥" in name or "♦" in name else _INK
    return [Rect(*box, 5, fill=_CARD), *_words(name, box, 14 if len(name) <= 3 else 11, ink)]


def _list(item: Item, box: Box, width: float, height: float) -> tuple[list[Shape], str]:
    values, slots, shapes = item.rows[0], _slots(box, width, height), list[Shape]()
    for index, (value, (x, y)) in enumerate(zip(values, slots, strict=False)):
        shapes += _cell(value, Box(x, y, width - 3, 26), is_coloured=False)
        shapes.append(Text(x + width / 2 - 1.5, y + 33, str(index), 8, _QUIET))
    return shapes, f"first {len(slots)} of {len(values)}" if len(values) > len(slots) else ""


def _grid(item: Item, box: Box, width: float, height: float) -> tuple[list[Shape], str]:
    left, top, columns = box.x + INDEX, box.y + INDEX - 4, max(map(len, item.rows))
    across = min(columns, int((box.width - INDEX + 0.01) // width))
    rows, shapes = item.rows[: int((box.height - INDEX + 4.01) // height)], list[Shape]()
    for column, heading in enumerate((item.headings or range(columns))[:across]):
        shapes.append(fitted(Text(left + (column + 0.5) * width - 1, top - 7, str(heading), 9, _QUIET), width - 2, 7))
    for number, row in enumerate(rows):
        shapes.append(Text(left - 5, top + (number + 0.5) * height - 1, str(number), 9, _QUIET, "right"))
        for column, value in enumerate(row[:across]):
            place = Box(left + column * width, top + number * height, width - 2, height - 2)
            shapes += _cell(value, place, is_coloured=not item.headings)
    is_whole = (len(rows), across) == (len(item.rows), columns)
    return shapes, "" if is_whole else f"part of {len(item.rows)} × {columns}"


def _cell(value: Cell, box: Box, is_coloured: bool) -> list[Shape]:
    """On a grid, small numbers are usually pieces."""
    if value is None:
        return [Rect(*box, 4, fill=_BACK), *_words("?", box, 12, _LIGHT)]
    if is_coloured and (value == "yes" or value in tuple("12345678")):
        fill = _COLOURS[0 if value == "yes" else int(value) - 1]
        return [Rect(*box, 4, fill=fill), *_words(value, box, 12, _INK)]
    is_blank = is_coloured and value in ("0", "no", "–")
    return [Rect(*box, 4, fill=_WELL), *_words(value, box, 12, "#566b84" if is_blank else _LIGHT)]


def _words(text: str, box: Box, size: float, ink: str) -> list[Text]:
    """Centred, and on two lines where that helps. A name that is cut keeps its end, which often tells it apart."""
    x, y, room, size = box.x + box.width / 2, box.y + box.height / 2, box.width - 5, min(size, box.height * 0.7)
    spaces = [index for index, letter in enumerate(text) if letter == " "]
    if spaces and box.height >= 20 and text_width(text, size) * 0.85 > room:
        cut, size = min(spaces, key=lambda index: abs(index - len(text) / 2)), min(size, box.height * 0.38)
        lines = [(text[:cut], y - 0.6 * size), (text[cut + 1 :], y + 0.6 * size)]
    else:
        lines = [(text, y)]
    least = min(size, _SMALLEST)
    return [fitted(Text(x, at, _cut_in_the_middle(line, room, least), size, ink), room) for line, at in lines]


def _cut_in_the_middle(text: str, width: float, size: float) -> str:
    shown, kept = text, min(len(text) // 2, 60)
    while text_width(shown, size) > width and kept > 0:
        shown, kept = f"{text[:kept]}…{text[-kept:]}", kept - 1
    return shown


def _button_boxes(count: int, layout: Layout) -> list[Box]:
    """They shrink when there are more than the room was made for."""
    area, across = layout.buttons, max(1, int(INNER // layout.button_width))
    while ceil(count / across) * 22 > area.height and across < count:
        across += 1
    across = max(1, min(across, max(count, 4)))
    width, height = (area.width + 5) / across, min(40, area.height / max(1, ceil(count / across)))
    gap = min(5, width / 8, height / 8)
    return [
        Box(area.x + n % across * width, area.y + n // across * height, width - gap, height - gap) for n in range(count)
    ]
