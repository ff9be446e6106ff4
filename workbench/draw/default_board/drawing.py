"""Drawing a scene in its layout."""

from collections.abc import Iterator, Sequence
from math import ceil

from workbench.draw.default_board.layout import (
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
from workbench.draw.default_board.scene import BACK, HIDDEN, INK, LIGHT, SIDE_COLOURS, Cell, Item, Scene, Seat
from workbench.draw.shapes import Ellipse, Picture, Polygon, Rect, Region, Shape, Text, fitted, placed, text_width

_FELT, _TILE, _QUIET, _BUTTON = "#1c2a3a", "#283a4f", "#9db0c6", "#ffd166"
_DIAMOND = ((0, -1.4), (1, 0), (0, 1.4), (-1, 0))
_SMALLEST, _MOST_BACKS = 7, 20  # chosen


def picture_of(scene: Scene, layout: Layout) -> Picture:
    height = ceil(layout.buttons.y + layout.buttons.height + MARGIN)
    picture = Picture(WIDTH, height, _caption(scene), [Rect(0, 0, WIDTH, height, 12, fill=_FELT)])
    picture.add(fitted(Text(MARGIN + 2, 25, scene.status, 17, LIGHT, "left", bold=True), INNER, 10))
    picture.add(*_seats(scene.seats))
    for label, box in layout.tiles.items():
        picture.add(Rect(*box, 8, fill=_TILE))
        _tile(picture, label, scene.items.get(label, Item("grid", [[]])), box, *layout.cells[label])
    if layout.left_out:
        more = f"{layout.left_out} more fields are in play.snapshot()"
        picture.add(Text(MARGIN + 2, layout.buttons.y - 12, more, 11, _QUIET, "left"))
    buttons = [Cell(name, _BUTTON, INK, move) for name, move in scene.moves]
    if (by_name := {button.text: button for button in buttons}).keys() <= set(layout.places):
        buttons = [by_name.get(name, Cell("")) for name in layout.places]
    for button, box in zip(buttons, _button_boxes(len(buttons), layout), strict=True):
        _cell(picture, button, box, 13, radius=7)
    return picture


def _caption(scene: Scene) -> str:
    if len(scene.seats) > 1:
        return f"{scene.status}. Scores: {', '.join(seat.score for seat in scene.seats)}"
    values = [(label, item.rows[0][0]) for label, item in scene.items.items() if item.kind == "value"]
    shown = [f"score {seat.score}" for seat in scene.seats]
    shown += [f"{label} {cell.text}" for label, cell in values if cell is not HIDDEN]
    return f"{scene.status}: {', '.join(shown[:6])}" if shown else scene.status


def _seats(seats: Sequence[Seat]) -> Iterator[Shape]:
    across = ceil(len(seats) / ceil(len(seats) / SEATS_A_ROW)) if seats else 1
    width = (INNER + GAP) / across - GAP
    for number, seat in enumerate(seats):
        x, y = MARGIN + number % across * (width + GAP), TOP + number // across * (SEAT_HEIGHT + GAP)
        colour, middle = SIDE_COLOURS[seat.side], y + SEAT_HEIGHT / 2
        fill, ink = (colour, INK) if seat.is_marked else (_TILE, LIGHT)
        score = fitted(Text(x + width - 10, middle, seat.score, 18, ink, "right", bold=True), width * 0.4)
        yield Rect(x, y, width, SEAT_HEIGHT, 8, fill=fill)
        yield Ellipse(x + 14, middle, 5, 5, fill=INK if seat.is_marked else colour)
        room = width - 42 - text_width(score.text, score.size, bold=True)
        yield from (fitted(Text(x + 26, middle, seat.name, 13, ink, "left"), room, 9), score)


def _tile(picture: Picture, label: str, item: Item, tile: Box, width: float, height: float) -> None:
    """`width` and `height` are those of a cell."""
    if item.kind in ("text", "map"):
        (_lines if item.kind == "text" else _map)(picture, item, tile, width, height)
        return
    box = Box(tile.x + PAD, tile.y + LABEL, tile.width - 2 * PAD, tile.height - LABEL - 4)
    draw = {"value": _value, "cards": _cards}.get(item.kind, _grid if len(item.rows) > 1 or item.headings else _list)
    note = draw(picture, item, box, width, height)
    room = box.width - text_width(note, 11) - (6 if note else 0)
    picture.add(fitted(Text(box.x, tile.y + 13, label, 11, _QUIET, "left"), room, 9))
    if note:
        picture.add(Text(box.x + box.width, tile.y + 13, note, 11, _QUIET, "right"))


def _lines(picture: Picture, item: Item, tile: Box, width: float, height: float) -> None:
    for number, (line,) in enumerate(item.rows):
        y = tile.y + PAD + (number + 0.5) * height
        picture.add(fitted(Text(tile.x + PAD, y, line.text, 13, LIGHT, "left"), width))


def _map(picture: Picture, item: Item, tile: Box, width: float, height: float) -> None:
    left, side = tile.x + (tile.width - max(map(len, item.rows)) * width) / 2, min(height, 1.7 * width) - 2
    for number, row in enumerate(item.rows):
        for column, cell in enumerate(row):
            x, y = left + (column + 0.5) * width, tile.y + PAD + (number + 0.5) * height
            size = min(0.7 * height, 1.15 * width, 18) if cell.text.isascii() else side
            _cell(picture, cell, Box(x - side / 2, y - side / 2, side, side), size)


# Each of the next four returns a note for the corner of its tile.


def _value(picture: Picture, item: Item, box: Box, width: float, height: float) -> str:
    text = Text(box.x, box.y + 13, item.rows[0][0].text, 17, LIGHT, "left", bold=True)
    picture.add(fitted(text, box.width, _SMALLEST))
    if item.gauge is not None:
        picture.add(Rect(box.x, box.y + 25, box.width, 3, fill=BACK))
        picture.add(Rect(box.x + item.gauge * (box.width - 5), box.y + 23, 5, 7, 2, fill=_BUTTON))
    return ""


def _cards(picture: Picture, item: Item, box: Box, width: float, height: float) -> str:
    cards = item.rows[0]
    if cards and all(card is HIDDEN for card in cards):  # they overlap
        count = min(len(cards), _MOST_BACKS)
        step = min(width, (box.width - width) / max(1, count - 1))
        for number in range(count):
            _card(picture, HIDDEN, Box(box.x + number * step, box.y, width - 4, height - 4))
        return str(len(cards))
    # Narrower cards, before any is left out.
    width *= next((scale for scale in (1, 0.85) if len(_slots(box, width * scale, height)) >= len(cards)), 0.7)
    slots = _slots(box, width, height)
    for card, (x, y) in zip(cards[-len(slots) :] or [Cell("")], slots, strict=False):
        _card(picture, card, Box(x, y, width - 4, height - 4))
    return str(len(cards)) if len(cards) <= len(slots) else f"last {len(slots)} of {len(cards)}"


def _list(picture: Picture, item: Item, box: Box, width: float, height: float) -> str:
    cells, slots = item.rows[0], _slots(box, width, height)
    for index, (cell, (x, y)) in enumerate(zip(cells, slots, strict=False)):
        _cell(picture, cell, Box(x, y, width - 3, 26), 12)
        picture.add(Text(x + width / 2 - 1.5, y + 33, str(index), 8, _QUIET))
    return f"first {len(slots)} of {len(cells)}" if len(cells) > len(slots) else ""


def _grid(picture: Picture, item: Item, box: Box, width: float, height: float) -> str:
    left, top, columns = box.x + INDEX + 4, box.y + INDEX, max(map(len, item.rows))
    across = min(columns, int((box.width - INDEX - 3.99) // width))
    rows = item.rows[: int((box.height - INDEX + 0.01) // height)]
    for column, heading in enumerate((item.headings or range(columns))[:across]):
        picture.add(fitted(Text(left + (column + 0.5) * width - 1, top - 7, str(heading), 9, _QUIET), width - 2, 7))
    for number, row in enumerate(rows):
        picture.add(Text(left - 5, top + (number + 0.5) * height - 1, str(number), 9, _QUIET, "right"))
        for column, cell in enumerate(row[:across]):
            _cell(picture, cell, Box(left + column * width, top + number * height, width - 2, height - 2), 12)
    return "" if (len(rows), across) == (len(item.rows), columns) else f"part of {len(item.rows)} × {columns}"


def _slots(box: Box, width: float, height: float) -> list[tuple[float, float]]:
    across, down = max(1, int((box.width + 0.01) // width)), max(1, int((box.height + 0.01) // height))
    return [(box.x + column * width, box.y + row * height) for row in range(down) for column in range(across)]


def _card(picture: Picture, card: Cell, box: Box) -> None:
    if card is HIDDEN:
        diamond = Polygon(placed(_DIAMOND, box.x + box.width / 2, box.y + box.height / 2, 7), fill="#7f9bd4")
        picture.add(Rect(*box, 5, fill=BACK, stroke="#c9d6ee"), diamond)
    else:
        _cell(picture, card, box, 14 if len(card.text) <= 3 else 11, radius=5)


def _cell(picture: Picture, cell: Cell, box: Box, size: float, radius: float = 4) -> None:
    if cell.is_disc:
        across = box.width / 2
        picture.add(Ellipse(box.x + across, box.y + across, across, across, fill=cell.fill, stroke=BACK))
    elif cell.fill:
        picture.add(Rect(*box, radius, fill=cell.fill))
    if len(cell.text) > 1:
        picture.add(*_words(cell.text, box, size, cell.ink))
    elif cell.text.strip():
        picture.add(Text(box.x + box.width / 2, box.y + box.height / 2, cell.text, min(size, box.height), cell.ink))
    if cell.move is not None:
        picture.regions.append(Region(*box, cell.move))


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
