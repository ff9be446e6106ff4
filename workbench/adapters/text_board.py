"""A board made from the text that an engine prints: its maps as grids, its sentences as lines, and a button a move."""

import re
import textwrap
from collections.abc import Mapping, Sequence
from itertools import groupby
from string import ascii_lowercase

from workbench.draw.shapes import fitted, text_width
from workbench.kit import Ellipse, Picture, Rect, Region, Shape, Text

Cell = tuple[int, int]
"""A row and a column of the text."""
Row = list[tuple[str, str]]
"""Each letter, and the colour behind it."""

WIDTH, MARGIN = 560, 16
ACCENT, FAINT = "#2f6db3", "#dde3ea"
EMPTY = ".-+"
PIECES = dict.fromkeys("xXb", ("#2b2f36", "#ffffff")) | dict.fromkeys("oOw", ("#ffffff", "#2b2f36"))
"""The colours of each disc and of its letter."""

_INSIDE = WIDTH - 2 * MARGIN
_LINE, _BUTTON, _GAP, _LARGEST_CELL, _LARGEST_LETTER, _TALLEST_GRID = 19, 28, 6, 56, 22, 360
_MOST_LINES, _MOST_BUTTONS, _LETTERS_A_LINE, _WIDEST_GRID = 80, 300, 70, 120
_LETTERS_ON_BUTTONS = 600
_CODES = re.compile(r"\x1b\[([\d;]*)m|(.)")
_TINTS = ("#b8bcc2", "#f2a09a", "#9fd6a0", "#f3dc7c", "#9cc0ee", "#dba8e0", "#9adfe0", "#cfd6de")
_COLOURS = {str(first + index): tint for first in (30, 40) for index, tint in enumerate(_TINTS)} | {"107": "#f4f6f8"}
_WORD = re.compile(r"[A-Za-z][a-z]{2,}")
_OF_PIECES = re.compile(rf"[\s\d]*[ {re.escape(EMPTY + ''.join(PIECES))}]+[\s\d]*")
_DENSE = re.compile(r"\s*\d*\s*[^\s\d|]*\s*")


def cells_of(text: str) -> list[Row]:
    """A terminal's colours, of a letter or behind it, all become tints behind it."""
    rows, colour = [], ""
    for line in text.expandtabs().split("\n"):
        row: Row = []
        for codes, letter in _CODES.findall(line):
            if letter:
                row.append((letter, colour))
            else:
                colour = next((_COLOURS[code] for code in codes.split(";") if code in _COLOURS), "")
        rows.append(row)
    return rows


def _letters(row: Row, tinted: str | None = None) -> str:
    return "".join(tinted if colour and tinted else letter for letter, colour in row)


def _is_prose(row: Row) -> bool:
    words = [word for word in _WORD.findall(_letters(row)) if word.lower() not in ascii_lowercase]
    return len(row) > _WIDEST_GRID or any(len(set(word) - set(PIECES)) > 1 for word in words)


class TextBoard:
    """It is filled from the top down."""

    def __init__(self, heading: str) -> None:
        self.shapes: list[Shape] = [fitted(Text(MARGIN, 24, heading, 15, align="left", bold=True), _INSIDE)]
        self.caption: list[str] = []
        self._heading, self._height = heading, 44.0
        self._regions: list[Region] = []

    def advance(self, height: float) -> float:
        """Take room, and give its top."""
        self._height += height
        return self._height - height

    def write(
        self,
        text: str,
        *,
        clicks: Mapping[Cell, int] | None = None,
        tiles: Mapping[str, str] | None = None,
        has_pieces: bool = False,
    ) -> None:
        rows = cells_of(text)
        for is_prose, group in groupby(enumerate(rows[:_MOST_LINES]), lambda each: _is_prose(each[1])):
            block = dict(group)
            used = [number for number, row in block.items() if _letters(row, "#").strip()]
            if is_prose or len(used) < 2:
                self._sentences([_letters(block[number]) for number in used])
            else:
                grid = {number: block[number] for number in range(used[0], used[-1] + 1)}
                self._grid(grid, clicks or {}, tiles or {}, has_pieces)
        if len(rows) > _MOST_LINES:
            self._sentences([f"... and {len(rows) - _MOST_LINES:,} more lines"])

    def _sentences(self, lines: Sequence[str]) -> None:
        for line in lines:
            for part in textwrap.wrap(line, _LETTERS_A_LINE, max_lines=12):
                self.shapes.append(fitted(Text(MARGIN, self.advance(_LINE) + _LINE / 2, part, align="left"), _INSIDE))

    def _grid(
        self, rows: Mapping[int, Row], clicks: Mapping[Cell, int], tiles: Mapping[str, str], has_pieces: bool
    ) -> None:
        lines = {number: _letters(row, "#").rstrip() for number, row in rows.items()}
        of_pieces = [number for number, line in lines.items() if has_pieces and _OF_PIECES.fullmatch(line)]
        of_pieces = of_pieces if 2 * len(of_pieces) >= len(rows) else []
        # Text that has spaces between its cells was laid out for narrow letters.
        aspect = 1 if all(map(_DENSE.fullmatch, lines.values())) else 0.5
        columns = max(map(len, lines.values()))
        is_map = bool(of_pieces or any(colour or letter in tiles for row in rows.values() for letter, colour in row))
        largest = _LARGEST_CELL if is_map else _LARGEST_LETTER
        size = min(largest, _INSIDE / (columns * aspect), max(_TALLEST_GRID / len(rows), 13))
        left = (WIDTH - columns * size * aspect) / 2 if is_map else MARGIN
        top = self.advance(size * len(rows) + 2 * _GAP) + _GAP
        for index, (number, row) in enumerate(rows.items()):
            for column, (letter, colour) in enumerate(row):
                x, y = left + (column + 0.5) * size * aspect, top + (index + 0.5) * size
                if tint := colour or tiles.get(letter):
                    side = size * min(1, 1.5 * aspect) - 1
                    self.shapes.append(Rect(x - side / 2, y - side / 2, side, side, 3, fill=tint))
                if (move := clicks.get((number, column))) is not None:
                    self._regions.append(Region(x - size / 2, y - size / 2, size, size, move))
                if number in of_pieces and letter in (*EMPTY, *PIECES):
                    self._piece(x, y, size, letter, move is not None)
                elif not letter.isspace():
                    self.shapes.append(Text(x, y, letter, size * (0.45 if is_map and letter.isascii() else 0.7)))

    def _piece(self, x: float, y: float, size: float, letter: str, is_move: bool) -> None:
        radius = 0.43 * size
        if letter in PIECES:
            fill, ink = PIECES[letter]
            self.shapes += [
                Ellipse(x, y, radius, radius, fill=fill, stroke="#2b2f36"),
                Text(x, y, letter, size / 3, ink),
            ]
        else:
            self.shapes.append(Ellipse(x, y, radius, radius, fill="#cfe2f7" if is_move else "#eef1f4"))

    def with_buttons(self, moves: Mapping[int, str]) -> Picture:
        moves = self._with_shared_words_apart(moves)
        x, y = float(MARGIN), self.advance(_BUTTON + 2 * _GAP) + _GAP
        for move, name in list(moves.items())[:_MOST_BUTTONS]:
            width = min(max(text_width(name, 13) + 20, 40), _INSIDE)
            if x + width > WIDTH - MARGIN:
                x, y = MARGIN, self.advance(_BUTTON + _GAP)
            self.shapes.append(Rect(x, y, width, _BUTTON, 5, fill="#eaf2fb", stroke=ACCENT))
            self.shapes.append(fitted(Text(x + width / 2, y + _BUTTON / 2, name), width - 8, 9))
            self._regions.append(Region(x, y, width, _BUTTON, move))
            x += width + _GAP
        if len(moves) > _MOST_BUTTONS:
            self._sentences([f"There are {len(moves) - _MOST_BUTTONS:,} more moves. Make one with play.act(name)."])
        height = round(self._height + _GAP)
        caption = f"{self._heading} {', '.join(self.caption)}".strip()
        return Picture(WIDTH, height, caption, self.shapes, self._regions)

    def _with_shared_words_apart(self, moves: Mapping[int, str]) -> Mapping[int, str]:
        """Many long names take less room if the words that they all have stand once, above them."""
        words = [name.split() for name in moves.values()]
        if sum(map(len, moves.values())) < _LETTERS_ON_BUTTONS or len(set(map(len, words))) > 1:
            return moves
        is_shared = [len(set(column)) == 1 for column in zip(*words, strict=True)]
        if all(is_shared) or not any(is_shared):
            return moves
        self._sentences([" ".join(word if shared else "…" for word, shared in zip(words[0], is_shared, strict=True))])
        own = (" ".join(word for word, shared in zip(each, is_shared, strict=True) if not shared) for each in words)
        return dict(zip(moves, own, strict=True))
