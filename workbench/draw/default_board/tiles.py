"""Drawing each kind of tile, and lighting what can be clicked in it."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import groupby
from math import ceil

from workbench.draw.default_board.layout import CHIP, INDEX, LABEL, LINE, PAD, Box
from workbench.draw.default_board.scene import GOLD, HIDDEN, INK, LIGHT, QUIET, WELL, Cell, Item, Scene
from workbench.draw.faces import BACK, back
from workbench.draw.shapes import Ellipse, Picture, Point, Polygon, Rect, Region, Text, fitted, moved, text_width

TILE, _EDGE, _PICKED = "#283a4f", "#41566f", "#ffffff"
_SMALLEST, _MOST_FANNED, _SPACE = 7, 8, 6  # chosen


class Painter:
    def __init__(self, picture: Picture, scene: Scene) -> None:
        self.picture, self.scene = picture, scene
        self.lit: set[Hashable] = set()
        """The spots that have been given a region."""

    def light(self, spot: Hashable, box: Box) -> None:
        """Before the thing itself is drawn."""
        if self._takes_click(spot, Region(*box, self.scene.clicks.get(spot))):
            self.glow(box)
        elif spot in self.scene.picked:
            self.glow(box, _PICKED)

    def glow(self, box: Box, colour: str = GOLD) -> None:
        self.picture.add(Rect(box.x - 1, box.y - 1, box.width + 2, box.height + 2, 6, stroke=colour, line=3))

    def light_within(self, spot: Hashable, outline: Sequence[Point]) -> None:
        """After the ground is drawn."""
        if self._takes_click(spot, Region.inside(outline, self.scene.clicks.get(spot))):
            self.picture.add(Polygon(outline, fill=GOLD, alpha=0.22), Polygon(outline, stroke=GOLD, line=2))
        elif spot in self.scene.picked:
            self.picture.add(Polygon(outline, fill=_PICKED, alpha=0.3), Polygon(outline, stroke=_PICKED, line=2))

    def _takes_click(self, spot: Hashable, region: Region) -> bool:
        if is_lit := spot in self.scene.clicks:
            self.picture.regions.append(region)
            self.lit.add(spot)
        return is_lit

    def tile(self, label: str, item: Item, box: Box, width: float, height: float) -> None:
        """`width` and `height` are those of a cell."""
        if item.kind == "value":
            return self._value(label, item, box)
        if item.kind in ("text", "map", "board"):
            return {"text": self._lines, "map": self._map, "board": self._board}[item.kind](item, box, width, height)
        draw = (
            self._cards if item.kind == "cards" else self._grid if len(item.rows) > 1 or item.headings else self._list
        )
        note = draw(item, Box(box.x, box.y + LABEL, box.width, box.height - LABEL), width, height)
        name = fitted(
            Text(box.x + 1, box.y + 6, label, 10, QUIET, "left"), box.width - text_width(note, 10, True) - 6, 8
        )
        after = name.x + text_width(name.text, name.size) + 5
        return self.picture.add(name, *([Text(after, name.y, note, 10, LIGHT, "left", bold=True)] if note else []))

    def _value(self, label: str, item: Item, box: Box) -> None:
        y, right = box.y + LINE / 2, box.x + box.width - PAD
        value = Text(right, y, item.rows[0][0].text, 13, LIGHT, "right", bold=True)
        value = fitted(value, max(box.width / 2, box.width - text_width(label, 10)) - 2 * PAD - 2, _SMALLEST)
        room = box.width - text_width(value.text, value.size, bold=True) - 2 * PAD - 2
        self.picture.add(Rect(*box, 6, fill=WELL, stroke=_EDGE))
        self.picture.add(fitted(Text(box.x + PAD, y, label, 10, QUIET, "left"), room, 8), value)
        if item.gauge is not None:
            self.picture.add(Rect(box.x + PAD, y + 13, box.width - 2 * PAD, 3, fill=BACK))
            self.picture.add(Rect(box.x + PAD + item.gauge * (box.width - 2 * PAD - 5), y + 11, 5, 7, 2, fill=GOLD))

    def _lines(self, item: Item, box: Box, width: float, height: float) -> None:
        for number, (line,) in enumerate(item.rows):
            y = box.y + PAD + (number + 0.5) * height
            self.picture.add(fitted(Text(box.x + PAD, y, line.text, 13, LIGHT, "left"), width))

    def _map(self, item: Item, box: Box, width: float, height: float) -> None:
        self.picture.add(Rect(*box, 8, fill=TILE))
        left, side = box.x + (box.width - max(map(len, item.rows)) * width) / 2, min(height, 1.7 * width) - 2
        for number, row in enumerate(item.rows):
            for column, cell in enumerate(row):
                x, y = left + (column + 0.5) * width, box.y + PAD + (number + 0.5) * height
                size = min(0.7 * height, 1.15 * width, 18) if cell.text.isascii() else side
                place = Box(x - side / 2, y - side / 2, side, side)
                self._takes_click(cell.spot, Region(*place, self.scene.clicks.get(cell.spot)))
                self.cell(cell._replace(spot=None), place, size)

    def _board(self, item: Item, box: Box, side: float, _: float) -> None:
        assert item.grid
        for number, (ground, *pieces) in enumerate(item.rows):
            x, y = item.grid.centre(number, side, box.x, box.y)
            outline = [(x + (a - x) * 0.94, y + (b - y) * 0.94) for a, b in item.grid.outline(number, side, *box[:2])]
            self.picture.add(Polygon(outline, fill=ground.fill, stroke=_EDGE))
            self.light_within(ground.spot, outline)
            if not pieces and side >= 24:
                self.picture.add(*_words(ground.text, Box(x - side / 2, y - 8, side, 16), 9, ground.ink))
            across = ceil(len(pieces) ** 0.5)
            for place, piece in enumerate(pieces):
                wide = side * (0.8 if across == 1 else 0.86 / across)
                left, top = x - wide * across / 2, y - wide * ceil(len(pieces) / across) / 2
                disc = Box(left + place % across * wide, top + place // across * wide, wide, wide)
                if piece.spot in self.scene.clicks:
                    self.light_within(piece.spot, outline if across == 1 else disc.corners)
                self._piece(piece, disc)

    def _piece(self, piece: Cell, box: Box) -> None:
        radius, has_number = box.width / 2, piece.copies is not None and box.width >= 22
        x, y = box.x + radius, box.y + radius
        rim, line = (_PICKED, 3) if piece.spot in self.scene.picked else (INK, 1.5)
        self.picture.add(Ellipse(x, y, radius, radius, fill=piece.fill, stroke=rim, line=line))
        name = piece.text if text_width(piece.text, _SMALLEST, True) < 1.8 * radius else piece.text[: int(radius / 5)]
        size = max(_SMALLEST, radius * 0.6)
        self.picture.add(fitted(Text(x, y - has_number * size * 0.45, name, size, INK, bold=True), 1.8 * radius))
        if has_number:
            self.picture.add(fitted(Text(x, y + size * 0.7, str(piece.copies), size, INK), 1.2 * radius))

    # Each of the next three returns a note to follow its tile's label.

    def _list(self, item: Item, box: Box, width: float, height: float) -> str:
        cells, slots = item.rows[0], _slots(box, width, height)
        for index, (cell, slot) in enumerate(zip(cells, slots, strict=False)):
            self.cell(cell, Box(slot.x, slot.y, width - 3, 22), 12)
            self.picture.add(Text(slot.x + width / 2 - 1.5, slot.y + 29, str(index), 8, QUIET))
        return f"first {len(slots)} of {len(cells)}" if len(cells) > len(slots) else ""

    def _grid(self, item: Item, box: Box, width: float, height: float) -> str:
        left, top, columns = box.x + INDEX + 4, box.y + INDEX, max(map(len, item.rows))
        across = min(columns, int((box.width - INDEX - 3.99) // width))
        rows = item.rows[: int((box.height - INDEX + 0.01) // height)]
        for column, heading in enumerate((item.headings or range(columns))[:across]):
            x = left + (column + 0.5) * width - 1
            self.picture.add(fitted(Text(x, top - 7, str(heading), 9, QUIET), width - 2, _SMALLEST))
        for number, row in enumerate(rows):
            self.picture.add(Text(left - 5, top + (number + 0.5) * height - 1, str(number), 9, QUIET, "right"))
            for column, cell in enumerate(row[:across]):
                self.cell(cell, Box(left + column * width, top + number * height, width - 2, height - 2), 12)
        return "" if (len(rows), across) == (len(item.rows), columns) else f"part of {len(item.rows)} × {columns}"

    def _cards(self, item: Item, box: Box, width: float, height: float) -> str:
        """Each card if there is room, or else each kind of card, or else their names."""
        cards = item.rows[0]
        total = "" if any(card.copies is not None for card in cards) else str(len(cards))
        if all(card is HIDDEN for card in cards):
            self._backs(len(cards), box, min(height, box.height, 84) - _SPACE)
            return total
        kinds, most_rows = _stacked(cards), max(1, int(box.height // 44))
        for shown, narrowest in ((cards, 0.72), (kinds, 0.55)):
            for down in range(1, most_rows + 1) if total or not item.is_main else [round(box.height / height)]:
                across = ceil(len(shown) / down)
                wide, tall = min(width, box.width / across), min(height, box.height / down)
                if wide >= narrowest * width and tall >= max(44, 0.6 * height):
                    self._spread(shown, _slots(box._replace(width=across * wide), wide, tall))
                    return total if len(cards) > 1 else ""
        self._names(kinds, box)
        return total if len(cards) > 1 else ""

    def _spread(self, cards: Sequence[Cell], slots: Sequence[Box]) -> None:
        has_lit = any(card.spot in self.scene.clicks for card in cards)
        boxes = [slot._replace(width=slot.width - _SPACE, height=slot.height - _SPACE) for slot in slots]
        for card, box in zip(cards, boxes, strict=False):
            self.card(card, box)
            if card.copies == 0 or (has_lit and card.spot not in self.scene.clicks):
                self.picture.add(Rect(*box, 5, fill=INK, alpha=0.7 if card.copies == 0 else 0.35))
        for card, box in zip(cards, boxes, strict=False):
            if card.copies is not None:
                wide, right, y = text_width(str(card.copies), 9, True) + 8, box.x + box.width + 1, box.y + box.height
                self.picture.add(Rect(right - wide, y - 5, wide, 11, 6, fill=INK, stroke=QUIET))
                self.picture.add(Text(right - wide / 2, y + 0.5, str(card.copies), 9, LIGHT, bold=True))

    def _backs(self, count: int, box: Box, height: float) -> None:
        """A few are fanned out, and more are a stack."""
        width = min(0.72 * height, box.width)
        if not count:
            self.picture.add(Rect(box.x, box.y, width, height, 5, stroke=_EDGE))
        step = min(0.6 * width, (box.width - width) / max(1, count - 1)) if count <= _MOST_FANNED else 0
        for number in range(count if step > 3 else min(count, 3)):
            self.picture.add(*moved(back(width, height), box.x + number * max(step if step > 3 else 0, 1.5), box.y))

    def _names(self, cards: Sequence[Cell], box: Box) -> None:
        """Those on top, if there is no room for all."""
        down = max(1, int(box.height // CHIP))
        across = max(1, min(int(box.width // 62), ceil(len(cards) / down)))
        slots = _slots(box, min(box.width / across, 110), CHIP)[: down * across]
        if (more := len(cards) - len(slots)) > 0:
            last, cards = slots.pop(), cards[more + 1 :]
            self.picture.add(Text(last.x + 2, last.y + CHIP / 2 - 1, f"+{more + 1} more", 9, QUIET, "left"))
        for card, slot in zip(cards, slots, strict=False):
            text = card.text if card.copies is None else f"{card.copies}×\xa0{card.text}"
            self.light(card.spot, chip := slot._replace(width=slot.width - 3, height=CHIP - 2))
            name = Text(chip.x + 3, chip.y + chip.height / 2, text, 10, card.ink, "left")
            self.picture.add(Rect(*chip, 3, fill=card.fill), fitted(name, chip.width - 5, 8))

    def card(self, card: Cell, box: Box) -> None:
        self.light(card.spot, box)
        if card.face or card._replace(copies=None) == HIDDEN:
            self.picture.add(*moved((card.face or back)(box.width, box.height), box.x, box.y))
        else:
            self.cell(card._replace(spot=None), box, 16 if len(card.text) <= 3 else 11, radius=5)

    def cell(self, cell: Cell, box: Box, size: float, radius: float = 4) -> None:
        self.light(cell.spot, box)
        x, y = box.x + box.width / 2, box.y + box.height / 2
        if cell.is_disc:
            self.picture.add(Ellipse(x, y, box.width / 2, box.width / 2, fill=cell.fill, stroke=BACK))
        elif cell.fill:
            self.picture.add(Rect(*box, radius, fill=cell.fill, stroke=_EDGE if cell.fill == WELL else None))
        if len(cell.text) > 1:
            self.picture.add(*_words(cell.text, box, size, cell.ink))
        elif cell.text.strip():
            self.picture.add(Text(x, y, cell.text, min(size, box.height), cell.ink))


def _stacked(cards: Sequence[Cell]) -> list[Cell]:
    """Equal cards as one, with the last on top. Among hidden cards, a known one keeps its place."""
    if HIDDEN in cards:
        counts = [(card, len(list(run))) for card, run in groupby(cards)]
    else:
        counts = list(Counter(reversed(cards)).items())[::-1]
    return [card._replace(copies=count) if count > 1 else card for card, count in counts]


def _slots(box: Box, width: float, height: float) -> list[Box]:
    across, down = max(1, int((box.width + 0.01) // width)), max(1, int((box.height + 0.01) // height))
    return [Box(box.x + n % across * width, box.y + n // across * height, width, height) for n in range(across * down)]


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
