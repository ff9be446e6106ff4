"""Where things go on the default board. It is settled from sample games, so that nothing moves during a real one."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from math import ceil
from typing import Any, NamedTuple, TypeVar

from workbench.draw.default_board.scene import HIDDEN, Item
from workbench.draw.shapes import text_width

Found = TypeVar("Found")

# All chosen. Sizes are in pixels.
WIDTH, MARGIN, GAP, TOP = 620, 14, 8, 46
INNER = WIDTH - 2 * MARGIN
PAD, LABEL, INDEX = 8, 24, 12
"""In a tile: its padding, the height of its label, and the room for a line of indexes."""
SEAT_HEIGHT, SEATS_A_ROW = 40, 4
_MOST_TILES, _MOST_GRID_ROWS, _MOST_LIST_ROWS, _MOST_CARD_ROWS = 60, 24, 6, 3
_SEEDS = (1, 2, 3)


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


class Layout(NamedTuple):
    tiles: Mapping[str, Box]
    cells: Mapping[str, tuple[float, float]]
    """The size of a cell in each tile."""
    left_out: int
    buttons: Box
    button_width: float
    places: Sequence[str]
    """Where there is room for every move, their names. A button then keeps its place while others come and go."""


def once_a_spec(function: Callable[[Any, Any], Found]) -> Callable[[Any, Any], Found]:
    """Remember `function(game, spec)` for the last few. A spec cannot be a key itself, since it holds a dict."""
    places = lru_cache(maxsize=16)(lambda *_: list[Found]())

    def remembered(game: Any, spec: Any) -> Found:
        if not (place := places(game, spec.hash)):
            place.append(function(game, spec))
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


def layout_for(
    samples: Sequence[Mapping[str, Item]], seats: int, moves: Sequence[str], most_legal: int, tallest: float = 480
) -> Layout:
    """Room for the items of every sample. Buttons shrink if they would be taller than `tallest` together."""
    labels = list(dict.fromkeys(label for items in samples for label in items))
    seen = {label: [items[label] for items in samples if label in items] for label in labels[:_MOST_TILES]}
    order = sorted(seen, key=lambda label: {"value": 0, "cards": 2}.get(seen[label][-1].kind, 1))
    sizes = {label: _sizes(label, seen[label]) for label in order}
    top = TOP + ceil(seats / SEATS_A_ROW) * (SEAT_HEIGHT + GAP)
    tiles = _flowed({label: size[:2] for label, size in sizes.items()}, top)
    bottom = max((box.y + box.height + GAP for box in tiles.values()), default=top)
    left_out = len(labels) - len(seen)

    most = max(1, min(len(moves), ceil(1.3 * most_legal)))
    button_width = min(max(_widest(moves, 13) + 18, 44), INNER / 2)
    rows = ceil(most / (INNER // button_width))
    buttons = Box(MARGIN, bottom + (20 if left_out else 2), INNER, min(rows * (40 if rows <= 4 else 28), tallest))
    places = moves if most == len(moves) == len(set(moves)) else ()
    return Layout(tiles, {label: size[2:] for label, size in sizes.items()}, left_out, buttons, button_width, places)


def _sizes(label: str, seen: Sequence[Item]) -> tuple[float, float, float, float]:
    """The width and height of the tile, and then of a cell in it."""
    last, room, least = seen[-1], INNER - 2 * PAD, min(text_width(label, 11) + 2 * PAD + 2, INNER / 2)
    texts = {cell.text for item in seen for row in item.rows for cell in row if cell is not HIDDEN}
    rows, columns = max(len(item.rows) for item in seen), max(len(row) or 1 for item in seen for row in item.rows)
    if last.kind == "value":
        wide = min(_widest(texts, 17) * 1.15 + 2 * PAD + 8, INNER / 2) if last.gauge is None else INNER / 2 - GAP
        return max(least, 72, wide), LABEL + 32, 40, 28
    if last.kind == "text":
        return INNER, rows * 19 + 2 * PAD, room, 19
    if last.kind == "map":
        largest = 56 if any(cell.fill for row in last.rows for cell in row) else 22
        side = min(largest, room / (columns * last.aspect), max(360 / rows, 13))
        return INNER, rows * side + 2 * PAD, side * last.aspect, side
    width = min(max(30, _widest(texts, 12) + 14, _widest(last.headings, 9) + 8), 130)
    if last.kind == "cards":
        words = [word for text in texts for word in text.split()]
        width, height = min(max(38, _widest(words, 11) + 16, _widest(texts, 11) / 2 + 20), 110), 54
        count, most_rows, least = max(2, ceil(1.2 * columns)) if texts else 3, _MOST_CARD_ROWS, least + 30
    elif rows == 1 and not last.headings:  # a long list wraps
        count, most_rows, height = columns, _MOST_LIST_ROWS, 28 + INDEX
    else:
        width, height = max(16, min(width, (room - INDEX - 4) / columns)), 28 if rows <= 12 else 18
        whole = min(INDEX + 4 + columns * width, room) + 2 * PAD
        return max(least, whole), LABEL + INDEX + min(rows, _MOST_GRID_ROWS) * height + PAD, width, height
    across = min(count, room // width)
    down = min(ceil(count / across), most_rows)
    return max(least, across * width + 2 * PAD), LABEL + down * height + 4, width, height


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
