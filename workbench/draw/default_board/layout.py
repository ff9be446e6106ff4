"""Where things go on the table. It is settled from sample games, so that nothing moves during a real one."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from math import ceil, inf
from typing import Any, NamedTuple, TypeVar

from workbench.draw.default_board.scene import HIDDEN, Cell, Item, Scene
from workbench.draw.shapes import text_width

Found = TypeVar("Found")

# All chosen. Sizes are in pixels.
MARGIN, GAP, PAD = 8, 6, 6
LINE, LABEL, INDEX, CHIP, BAR = 22, 15, 12, 18, 42
"""The heights of a value, a tile's label, a line of indexes, a card that is only a name, and the question."""
NAME = "(name)"
"""The label of the tile with a seat's name."""
_USUAL, _WIDE, _PHONE, _NAME_WIDTH = 620, 820, 390, 132
_TALLEST, _TALLEST_ON_A_PHONE = 480, 640
"""The first leaves room for the toolbar and the log, in JupyterLab on a screen of 1280 by 720."""
_MOST_TILES, _MOST_GRID_ROWS, _MOST_LIST_ROWS, _MOST_BUTTONS = 60, 24, 6, 1000
_SEEDS = (1, 2, 3)


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def corners(self) -> list[tuple[float, float]]:
        return [(self.x + a * self.width, self.y + b * self.height) for a, b in ((0, 0), (1, 0), (1, 1), (0, 1))]

    def moved(self, x: float, y: float) -> "Box":
        return Box(self.x + x, self.y + y, self.width, self.height)


class _Scale(NamedTuple):
    """The width and height of a card on each side of the table, and the height of a board."""

    near: tuple[float, float]
    middle: tuple[float, float]
    far: tuple[float, float]
    board: float


_SCALES = (
    _Scale((96, 124), (96, 124), (80, 80), 360),
    _Scale((96, 112), (100, 92), (80, 54), 320),
    _Scale((96, 104), (112, 76), (72, 36), 280),
    _Scale((96, 88), (110, 64), (72, 36), 250),
    _Scale((96, 76), (110, 58), (72, 36), 220),
)


class _Size(NamedTuple):
    least: float
    wanted: float
    height: float
    cell: tuple[float, float] = (0, 0)


class Area(NamedTuple):
    """Each tile has its box, from the area's top left, and the size of a cell in it."""

    tiles: Mapping[str, tuple[Box, tuple[float, float]]]
    width: float
    height: float


class Layout(NamedTuple):
    width: int
    far: Area
    across: int
    """How many far seats stand in a row."""
    middle: Area
    near: Area
    bar: float
    """The height that is kept for the question and its buttons."""
    places: Sequence[str]
    """Where there is room for every move, their names. A button then keeps its place while others come and go."""


def once_a_spec(function: Callable[..., Found]) -> Callable[..., Found]:
    """Remember `function(game, spec, ...)` for the last few. A spec cannot be a key itself, since it holds a dict."""
    places = lru_cache(maxsize=32)(lambda *_: list[Found]())

    def remembered(game: Any, spec: Any, *more: Any) -> Found:
        if not (place := places(game, spec.hash, *more)):
            place.append(function(game, spec, *more))
        return place[0]

    return remembered


def sample_states(game: Any, spec: Any, moves_from: Callable[[Any, int], Iterable[Any]], most: int) -> Iterator[Any]:
    """Those of a few games, which `moves_from` an opening and its seed plays. Each changes when the next is taken."""
    for seed in _SEEDS:
        with suppress(Exception):  # a fault in the rules or a bot is reported when a real game meets it
            yield (state := game.reset(spec, seed))
            for move in islice(moves_from(state, seed), most):
                game.step(spec, state, move)
                yield state


def layout_for(samples: Sequence[Scene], moves: Sequence[str] = (), is_narrow: bool = False) -> Layout:
    """The largest cards at which every sample fits the screen. `moves` are the names of all that there could be."""
    most_legal, seats = max(len(scene.buttons) for scene in samples), len(samples[0].far)
    places = moves if len(set(moves)) == len(moves) <= ceil(1.3 * most_legal) else ()
    far = _seen(scene.seats[seat].items for scene in samples for seat in scene.far)
    middle, near = _seen(scene.items for scene in samples), _seen(s.near.items for s in samples if s.near)
    asked = {(s.question, tuple(cell for cell, _ in s.buttons if cell.spot is None)): s for s in samples}
    tries = [(_USUAL, scale) for scale in _SCALES[:3]] + [(_WIDE, scale) for scale in _SCALES]
    found, tries = [], tries if len(samples) > 1 else tries[:1]  # or the width would change from move to move
    for width, scale in [(_PHONE, scale) for scale in _SCALES[1:3]] if is_narrow else tries:
        room, rows = width - 2 * MARGIN, ceil(seats / (3 if is_narrow else 4))
        across = ceil(seats / rows) if seats else 1
        bars = [(bar_for(scene, buttons, room, places)[1], question) for (question, buttons), scene in asked.items()]
        layout = Layout(
            width,
            _seat(far, (room + GAP) / across - GAP - 2 * PAD, scale.far, is_far=True),
            across,
            _middle(middle, room, scale),
            _seat(near, room - 2 * PAD, scale.near, is_far=False),
            max((height for height, question in bars if not question), default=BAR),
            places,
        )
        height = 2 * MARGIN + rows * (layout.far.height + 2 * PAD + GAP) + layout.middle.height + GAP + max(bars)[0]
        height += layout.near.height + 2 * PAD + GAP if near else 0
        found.append((max(height, _TALLEST_ON_A_PHONE if is_narrow else _TALLEST), layout))
    least = min(height for height, _ in found)
    return next(layout for height, layout in found if height <= least * (1 if least == _TALLEST else 1.1))


def bar_for(scene: Scene, buttons: Sequence[Cell], room: float, places: Sequence[str]) -> tuple[list[Box], float]:
    """A box for each button, beside the question or else under it, and the height of it all."""
    names = [cell.text for cell in buttons if not cell.face]
    if is_placed := bool(names) and set(names) <= set(places):
        buttons = [Cell(name) for name in places]
    width = min(max(_widest(places if is_placed else names, 13) + 22, 64 if len(buttons) < 9 else 44), room / 2)
    cards = [n for n, cell in enumerate(buttons[:_MOST_BUTTONS]) if cell.face]
    plain = [n for n, cell in enumerate(buttons[:_MOST_BUTTONS]) if not cell.face]
    boxes, top = {}, float(BAR)
    if len(plain) * width <= room - max(min(text_width(scene.question, 16, True), room / 2), 130) - 4 * PAD:
        left = room - len(plain) * width
        boxes, plain = {n: Box(left + at * width, 5, width - 5, BAR - 10) for at, n in enumerate(plain)}, []
    for some, wide, tall, low in ((cards, 92, 88, 58), (plain, width, 36, 26)):
        if some:
            rows = ceil(len(some) / max(1, int((room - PAD) // wide)))
            across, tall = ceil(len(some) / rows), tall if rows <= (1 if some is cards else 3) else low
            wide = min(wide * 1.3, (room - PAD) / across)
            for at, n in enumerate(some):
                boxes[n] = Box(PAD + at % across * wide, top + at // across * tall, wide - 6, tall - 6)
            top += rows * tall
    return [boxes[places.index(name)] for name in names] if is_placed else [boxes[n] for n in sorted(boxes)], top


def _seen(samples: Iterable[Mapping[str, Item]]) -> dict[str, list[Item]]:
    """Every sample of each tile, values first."""
    seen: dict[str, list[Item]] = {}
    for items in samples:
        for label, item in items.items():
            seen.setdefault(label, []).append(item)
    return dict(sorted(islice(seen.items(), _MOST_TILES), key=lambda each: each[1][-1].kind != "value"))


def _middle(seen: Mapping[str, list[Item]], room: float, scale: _Scale) -> Area:
    """The other tiles stand beside a board, or under it on a phone."""
    label, grid = next(((label, items[0].grid) for label, items in seen.items() if items[0].grid), ("", None))
    rest = {other: items for other, items in seen.items() if other != label}
    if grid is None:
        return _area(seen, room, scale.middle)
    beside = 250 if rest and room > _PHONE else 0
    side = min(72, (room - beside) / grid.width, max(scale.board / grid.height, 24))
    width, height = side * grid.width, side * grid.height
    x, y = (width + 2 * GAP, 0.0) if beside else (0.0, height + GAP)
    board = Area({label: (Box(0 if beside else (room - width) / 2, 0, width, height), (side, side))}, room, height)
    return _joined(board, _area(rest, room - x, scale.middle), x, y) if rest else board


def _seat(seen: Mapping[str, list[Item]], room: float, card: tuple[float, float], is_far: bool) -> Area:
    """Its name and numbers stand above its cards, or beside them if that is lower."""
    above = _area({NAME: [], **seen}, room, card, is_far)
    if room < 3 * _NAME_WIDTH:
        return above
    values = {label: items for label, items in seen.items() if items[-1].kind == "value"}
    rest = {label: items for label, items in seen.items() if label not in values}
    column, x = _area({NAME: [], **values}, _NAME_WIDTH, card, is_far=True), _NAME_WIDTH + GAP
    beside = _joined(column, _area(rest, room - x, card, is_far), x, 0)
    return min(above, beside, key=lambda area: area.height)


def _joined(first: Area, second: Area, x: float, y: float) -> Area:
    tiles = {label: (box.moved(x, y), cell) for label, (box, cell) in second.tiles.items()}
    return Area({**first.tiles, **tiles}, x + second.width, max(first.height, y + second.height))


def _area(seen: Mapping[str, list[Item]], room: float, card: tuple[float, float], is_far: bool = False) -> Area:
    """In lines. What a line has to spare goes to the tiles that want it, and the rest to its two ends."""
    sizes = {label: _size(label, items, room, card, is_far) for label, items in seen.items()}
    lines: list[list[str]] = []
    for label, size in sizes.items():
        alike = (line for line in lines if (size.height == LINE) == (sizes[line[0]].height == LINE))
        roomy = (line for line in alike if sum(sizes[other].least + GAP for other in line) + size.least <= room)
        if line := next(roomy, None):
            line.append(label)
        else:
            lines.append([label])
    tiles, top = {}, 0.0
    for line in lines:
        spare = room + GAP - sum(sizes[label].least + GAP for label in line)
        wants = [max(0, min(sizes[label].wanted, room) - sizes[label].least) for label in line]
        given, height = min(spare, sum(wants)), max(sizes[label].height for label in line)
        x = 0 if is_far else (spare - given) / 2
        for label, want in zip(line, wants, strict=True):
            width = sizes[label].least + (given * want / sum(wants) if want else 0)
            tiles[label], x = (Box(x, top, width, height), sizes[label].cell), x + width + GAP
        top += height + GAP / 2
    return Area(tiles, room, max(0, top - GAP / 2))


def _size(label: str, seen: Sequence[Item], room: float, card: tuple[float, float], is_far: bool) -> _Size:
    if not seen:
        return _Size(min(room, _NAME_WIDTH), inf, LINE)
    last, least = seen[-1], min(text_width(label, 10) + 4, room / 2)
    texts = {cell.text for item in seen for row in item.rows for cell in row if cell is not HIDDEN}
    rows, columns = max(len(item.rows) for item in seen), max(len(row) or 1 for item in seen for row in item.rows)
    if last.kind == "cards":
        return _size_of_cards(seen, min(least + 18, room), room, card, is_far)
    if last.kind == "value":
        wide = min(least + max(_widest(texts, 13) * 1.15, 16) + 14, room) if last.gauge is None else room / 2 - GAP
        return _Size(wide, wide, LINE if last.gauge is None else LINE + 10)
    if last.kind == "text":
        return _Size(room, room, rows * 19 + 2 * PAD, (room - 2 * PAD, 19))
    if last.kind == "map":
        largest = 56 if any(cell.fill for row in last.rows for cell in row) else 22
        side = min(largest, (room - 2 * PAD) / (columns * last.aspect), max(320 / rows, 13))
        return _Size(room, room, rows * side + 2 * PAD, (side * last.aspect, side))
    width = min(max(28, _widest(texts, 12) + 12, _widest(last.headings, 9) + 6), 130, room)
    if rows == 1 and not last.headings:  # a long list wraps
        across = min(columns, room // width)
        down, wide = min(ceil(columns / across), _MOST_LIST_ROWS), max(least, across * width)
        return _Size(wide, wide, LABEL + down * (24 + INDEX), (width, 24 + INDEX))
    width, height = max(16, min(width, (room - INDEX - 4) / columns)), 26 if rows <= 8 and not is_far else 18
    wide = max(least, min(INDEX + 4 + columns * width, room))
    return _Size(wide, wide, LABEL + INDEX + min(rows, _MOST_GRID_ROWS) * height, (width, height))


def _size_of_cards(seen: Sequence[Item], least: float, room: float, card: tuple[float, float], is_far: bool) -> _Size:
    piles = [[cell for cell in item.rows[0] if cell is not HIDDEN] for item in seen]
    cells, longest = {cell for pile in piles for cell in pile}, max(len(item.rows[0]) for item in seen)
    width, height = card
    if not any(cell.face for cell in cells):
        texts = {cell.text for cell in cells}
        words = [word for text in texts for word in text.split()]
        width, height = min(max(48, _widest(words, 11) + 18, _widest(texts, 11) / 2 + 20), 110), min(height, 68)
    low = min(height, 2 * CHIP) if room <= _PHONE and not is_far else height
    if not cells and longest:  # a stack, or a fan of a few
        least = max(least, 0.72 * min(low, 78))
        return _Size(least, least + (0.3 * low * longest if longest <= 8 else 0), LABEL + low, (width, height))
    most, kinds = max(map(len, piles)), max(len(set(pile)) for pile in piles)
    if is_far or not any(item.is_main for item in seen):
        wanted = max(2, most if most <= 6 else min(kinds, 4)) * width
        return _Size(max(least, min(wanted, 58 if is_far else 88, room)), wanted, LABEL + low, (width, height))
    if any(cell.copies is not None for cell in cells):
        down = ceil(most / max(1, (room - 100 * (room > _PHONE)) // (0.82 * width)))  # a pile may stand beside it
        wanted = ceil(most / down) * width
        return _Size(max(least, 0.82 * wanted), wanted * 1.15, LABEL + down * height, (width * 1.15, height))
    down = min(3, ceil(max(1, kinds) / max(1, room // (0.6 * width))))
    needed = min(room, ceil(max(1, kinds, min(most, 5)) / down) * 0.85 * width)
    return _Size(max(least, needed), max(1, most) * width, LABEL + down * height, (width, height))


def _widest(texts: Iterable[str], size: float) -> float:
    return max((text_width(text, size) for text in texts), default=0)
