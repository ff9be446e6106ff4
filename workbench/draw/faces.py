"""A card's face, made from a table's row. It is laid out for any size, from a name on a chip to a poker card."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any

from workbench.draw.shapes import Ellipse, Polygon, Rect, Shape, Text, fitted, placed, shortened, text_width, wrapped

PAPER, BACK = "#fbf7ee", "#4a69a8"
_INK, _PLAIN, _COIN = "#1f2733", "#d9d2c0", "#ffd166"
_TINTS = ("#a9cdf0", "#f3b1a6", "#aedcb4", "#f2d98a", "#cdb9ee", "#9edcdc", "#f4bf8e", "#f0b6d8")
_DIAMOND = ((0, -1.4), (1, 0), (0, 1.4), (-1, 0))
_SMALLEST, _LEADING = 7, 1.2  # chosen

# The columns that have a place of their own. The first that a row fills is used.
_NAME, _COST, _COPIES = ("name", "title", "id"), ("cost", "price"), ("copies", "count")
_TEXT, _KIND, _COLOUR = ("text", "description", "rules"), ("kind", "type", "suit"), ("colour", "color")


def text_of(value: Any) -> str:
    if isinstance(value, Enum):
        return value.name.lower().replace("_", " ")
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:z.4g}"
    if hasattr(value, "id"):
        value = _first(_columns(value), _NAME)
    elif isinstance(value, tuple):
        return ", ".join(map(text_of, value))
    return "–" if value is None or value == "" else " ".join(str(value).split())


def copies_of(row: Any) -> int:
    return next((count for name in _COPIES if type(count := _columns(row).get(name)) is int), 1)


def colour_of(row: Any, rows: Iterable[Any]) -> str:
    """Its own, or else one for each kind among `rows`. In a short table with no kinds, each row has one."""
    from PIL.ImageColor import getrgb

    try:
        return "#{:02x}{:02x}{:02x}".format(*getrgb(text_of(_first(_columns(row), _COLOUR))))
    except ValueError:
        rows = (row, *rows)
        kind_of = _kind if any(map(_kind, rows)) or len(rows) > len(_TINTS) + 1 else text_of
        kinds = sorted(set(map(kind_of, rows)) - {""})
        return _TINTS[kinds.index(kind_of(row)) % len(_TINTS)] if kind_of(row) else _PLAIN


def ink_on(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour[1:7])
    return _INK if 0.3 * red + 0.59 * green + 0.11 * blue > 140 else "#ffffff"


def face(row: Any, colour: str, width: float, height: float) -> list[Shape]:
    """With its top left at (0, 0). Words that find no room end in "…"."""
    columns, size = _columns(row), min(5.5 + width / 17, height * 0.6 if height < 36 else 6.5 + height / 16)
    band, pad = height if height < 3.2 * size else max(17, 1.7 * size), size * 0.35
    shapes: list[Shape] = [Rect(0, 0, width, height, size * 0.45, fill=colour)]
    left, cost, numbers = pad, _first(columns, _COST), list(_numbers(columns))
    if cost is not None and width < min(80, 2 * size + text_width(text_of(row), _SMALLEST, bold=True)):
        numbers.insert(0, f"cost {text_of(cost)}")  # the name needs the whole band
    elif cost is not None:
        coin = fitted(Text(0, 0, text_of(cost), size * 0.95, bold=True), width / 3)
        across = max(1.25 * size, text_width(coin.text, coin.size, bold=True) + size * 0.4)
        shapes.append(Rect(pad / 2, band / 2 - 0.625 * size, across, 1.25 * size, size, fill=_COIN, stroke="#8a6a1c"))
        shapes.append(Text(pad / 2 + across / 2, band / 2, coin.text, coin.size, _INK, bold=True))
        left += across
    name = Rect(left, 0, width - left - pad / 2, band)
    shapes += paragraphs([(text_of(row), True)], name, size, ink_on(colour), prefers_a_line=True)
    if band == height:
        return shapes
    foot = 1.3 * size if _kind(row) and height > 9 * size else 4
    shapes.append(Rect(pad / 2, band, width - pad, height - band - foot, size * 0.3, fill=PAPER))
    if foot > size:
        shapes.append(fitted(Text(width / 2, height - foot / 2, _kind(row), size * 0.75, ink_on(colour)), width - pad))
    text = _first(columns, _TEXT)
    if height < (len(numbers) + (6 if text else 2)) * _LEADING * size:  # several to a line
        numbers = [", ".join(each.replace(" ", "\xa0") for each in numbers)]
    words = [*((each, True) for each in numbers), *((each, False) for each in str(text or "").splitlines())]
    words = words if any(text for text, _ in words) else [(text_of(row), True)]
    margin = pad * (1 + (width > 120))
    body = Rect(margin, band + 1, width - 2 * margin, height - band - foot - 2)
    return shapes + paragraphs(words, body, size * (0.85 if text else 1.1))


def back(width: float, height: float) -> list[Shape]:
    scale = min(width, height) / 8
    return [
        Rect(0, 0, width, height, min(5, scale), fill=BACK, stroke="#c9d6ee"),
        Ellipse(width / 2, height / 2, 2 * scale, 2 * scale, stroke="#7f9bd4"),
        Polygon(placed(_DIAMOND, width / 2, height / 2, scale), fill="#7f9bd4"),
    ]


def paragraphs(
    texts: Iterable[tuple[str, bool]], box: Rect, size: float, ink: str = _INK, prefers_a_line: bool = False
) -> list[Text]:
    """Each is a text, and whether it is bold. They are centred in `box`, as large as fits, and words stay whole."""
    texts, least = [(text, bold) for text, bold in texts if text.strip()], min(size, _SMALLEST)
    if prefers_a_line and (needed := text_width(texts[0][0], size, texts[0][1]) if texts else 0) > box.width:
        size = max(least, size * max(0.75, 0.999 * box.width / needed))
    while True:
        lines = [(line, bold) for text, bold in texts for line in wrapped(text, box.width, size, bold)]
        most = max(1, int(box.height / (_LEADING * size)))
        words = ((word, bold) for text, bold in texts for word in re.findall("[!-ӿ]+", text))
        if size <= least or (len(lines) <= most and all(text_width(w, size, b) <= box.width for w, b in words)):
            break
        size = max(least, size - 0.5)
    if len(lines) > most:
        last, bold = lines[most - 1]
        lines[most - 1 :] = [(shortened(f"{last}…", box.width, size, bold), bold)]
    x, top = box.x + box.width / 2, box.y + (box.height - (len(lines) - 1) * _LEADING * size) / 2
    return [Text(x, top + n * _LEADING * size, line, size, ink, bold=bold) for n, (line, bold) in enumerate(lines)]


def _columns(row: Any) -> dict[str, Any]:
    if is_dataclass(row):
        return {field.name: getattr(row, field.name) for field in fields(row)}
    return row._asdict() if isinstance(row, tuple) else dict(row)  # type: ignore[attr-defined]


def _first(columns: dict[str, Any], names: Iterable[str]) -> Any:
    return next((columns[name] for name in names if columns.get(name) not in (None, "")), None)


def _kind(row: Any) -> str:
    return "" if (kind := _first(_columns(row), _KIND)) is None else text_of(kind)


def _numbers(columns: dict[str, Any]) -> Iterator[str]:
    """Other words, such as an effect's keyword, are shown only if no text explains them."""
    placed_elsewhere = {*_NAME, *_TEXT, *_COLOUR}
    placed_elsewhere |= {next(filter(columns.__contains__, names), "") for names in (_COST, _COPIES, _KIND)}
    for name, value in columns.items():
        label = re.sub("(?<=[a-z])(?=[A-Z])|_", " ", name).lower()
        if not value or name in placed_elsewhere:
            continue
        if value is True:
            yield label
        elif type(value) in (int, float):
            yield f"{label} {text_of(value)}"
        elif not _first(columns, _TEXT) and isinstance(value, str | Enum | tuple):
            yield f"{label}: {text_of(value)}"
