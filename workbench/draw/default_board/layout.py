"""Where things go on the default board. It is settled from sample games, so that nothing moves during a real one."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import ceil
from typing import Any, NamedTuple, TypeVar

from workbench.draw.default_board.scene import Item, Scene
from workbench.draw.shapes import text_width

Found = TypeVar("Found")

WIDTH, MARGIN, GAP = 620, 14, 8
INNER = WIDTH - 2 * MARGIN
PAD, LABEL, INDEX = 8, 24, 16
"""In a tile: its padding, the height of its label, and the room for the indexes of a grid."""
SEAT_HEIGHT, SEATS_A_ROW, CARD_HEIGHT = 40, 4, 50
TOP = 46

_MOST_TILES, _MOST_GRID_ROWS, _MOST_CARD_ROWS = 60, 24, 3
_MOST_BUTTONS_HEIGHT = 480


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Layout:
    """`cells` has the size of a cell or a card in each tile."""

    tiles: Mapping[str, Box]
    cells: Mapping[str, tuple[float, float]]
    left_out: int
    buttons: Box
    button_width: float
    places: Sequence[str]
    """Where there is room for every move, their names. A button then keeps its place while others come and go."""

    @property
    def height(self) -> int:
        return ceil(self.buttons.y + self.buttons.height + MARGIN)


def once_a_spec(function: Callable[[Any, Any], Found]) -> Callable[[Any, Any], Found]:
    """Remember `function(game, spec)` for the last few. A spec cannot be a key itself, since it holds a dict."""
    places = lru_cache(maxsize=16)(lambda *_: list[Found]())

    def remembered(game: Any, spec: Any) -> Found:
        if not (place := places(game, spec.hash)):
            place.append(function(game, spec))
        return place[0]

    return remembered


def layout_for(samples: Sequence[Scene], move_names: Sequence[str]) -> Layout:
    labels = list(dict.fromkeys(label for scene in samples for label in scene.items))
    seen = {label: [scene.items[label] for scene in samples if label in scene.items] for label in labels[:_MOST_TILES]}
    order = sorted(seen, key=lambda label: ("value", "grid", "cards").index(seen[label][-1].kind))
    sizes = {label: _sizes(label, seen[label]) for label in order}
    top = TOP + ceil(len(samples[0].seats) / SEATS_A_ROW) * (SEAT_HEIGHT + GAP)
    tiles = _flowed({label: size[:2] for label, size in sizes.items()}, top)
    bottom = max((box.y + box.height + GAP for box in tiles.values()), default=top)
    left_out = len(labels) - len(seen)

    most = max(1, min(len(move_names), ceil(1.3 * max(len(scene.moves) for scene in samples))))
    button_width = min(max(_widest(move_names, 13) + 18, 44), INNER / 2)
    rows = ceil(most / (INNER // button_width))
    height = min(rows * (40 if rows <= 4 else 28), _MOST_BUTTONS_HEIGHT)
    buttons = Box(MARGIN, bottom + (20 if left_out else 2), INNER, height)
    places = move_names if most == len(move_names) == len(set(move_names)) else ()
    return Layout(tiles, {label: size[2:] for label, size in sizes.items()}, left_out, buttons, button_width, places)


def _sizes(label: str, seen: Sequence[Item]) -> tuple[float, float, float, float]:
    """The width and height of the tile, and then of a cell in it."""
    last, room, least = seen[-1], INNER - 2 * PAD, min(text_width(label, 11) + 2 * PAD + 2, INNER / 2)
    cells = {cell for item in seen for row in item.rows for cell in row if cell}
    rows, columns = max(len(item.rows) for item in seen), max(len(row) for item in seen for row in item.rows)
    if last.kind == "value":
        return max(least, 72, min(_widest(cells, 17) * 1.15 + 2 * PAD + 8, INNER / 2)), LABEL + 32, 0, 0
    if last.kind == "cards":
        words = [word for cell in cells for word in cell.split()]
        width = min(max(38, _widest(words, 11) + 16, _widest(cells, 11) / 2 + 20), 110)
        count = max(2, ceil(1.2 * columns)) if cells else 3
        across = min(count, room // width)
        height = min(ceil(count / across), _MOST_CARD_ROWS) * (CARD_HEIGHT + 4)
        return max(least + 30, across * width + 2 * PAD), LABEL + height + PAD - 4, width, CARD_HEIGHT + 4
    side = INDEX if rows > 1 or last.headings else 0
    width = min(max(30, _widest(cells, 12) + 14, _widest(last.headings, 9) + 8), 130)
    if not side:  # a long list wraps
        across = min(max(columns, 1), room // width)
        height = min(ceil(max(columns, 1) / across), _MOST_CARD_ROWS * 2) * (28 + INDEX - 4)
        return max(least, across * width + 2 * PAD), LABEL + height + PAD - 4, width, 28 + INDEX - 4
    width, height = max(16, min(width, (room - side) / max(columns, 1))), 28 if rows <= 12 else 18
    whole = min(side + columns * width, room) + 2 * PAD
    return max(least, whole), LABEL + INDEX - 4 + min(rows, _MOST_GRID_ROWS) * height + PAD, width, height


def _flowed(sizes: Mapping[str, tuple[float, float]], top: float) -> dict[str, Box]:
    """In lines, each stretched to the whole width."""
    lines: list[list[str]] = []
    for label, (width, height) in sizes.items():
        line = lines[-1] if lines else []
        if label.endswith(" 0") and (second := sizes.get(f"{label[:-1]}1")):  # hands stand side by side
            width += GAP + second[0]
        is_alike = line and height <= 2 * sizes[line[0]][1]
        if is_alike and sum(sizes[other][0] + GAP for other in line) + width <= INNER:
            line.append(label)
        else:
            lines.append([label])
    boxes = {}
    for line in lines:
        spare = (INNER + GAP - sum(sizes[label][0] + GAP for label in line)) / len(line)
        x, height = float(MARGIN), max(sizes[label][1] for label in line)
        for label in line:
            boxes[label] = Box(x, top, sizes[label][0] + spare, height)
            x += boxes[label].width + GAP
        top += height + GAP
    return boxes


def _widest(texts: Iterable[str], size: float) -> float:
    return max((text_width(text, size) for text in texts), default=0)
