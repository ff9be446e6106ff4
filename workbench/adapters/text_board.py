"""The default board of an engine that prints its position: sentences become lines of text, and the rest maps."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from string import ascii_lowercase

from workbench.draw.default_board.drawing import picture_of
from workbench.draw.default_board.layout import layout_for
from workbench.draw.default_board.scene import INK, LIGHT, WELL, Cell, Item, Scene, Seat, button
from workbench.kit import Picture

Place = tuple[int, int]
"""A row and a column of the text."""

EMPTY = ".-+"
PIECES = dict.fromkeys("xXb", ("#0d1117", LIGHT)) | dict.fromkeys("oOw", (LIGHT, INK))
"""The colours of each disc and of its letter."""

_MOST_LINES, _LETTERS_A_LINE, _WIDEST_MAP = 80, 76, 120  # chosen
_CODES = re.compile(r"\x1b\[([\d;]*)m|(.)")
_TINTS = ("#b8bcc2", "#f2a09a", "#9fd6a0", "#f3dc7c", "#9cc0ee", "#dba8e0", "#9adfe0", "#cfd6de")
_COLOURS = {str(first + index): tint for first in (30, 40) for index, tint in enumerate(_TINTS)} | {"107": "#f4f6f8"}
_WORD = re.compile(r"[A-Za-z][a-z]{2,}")
_OF_PIECES = re.compile(rf"[\s\d]*[ {re.escape(EMPTY + ''.join(PIECES))}]+[\s\d]*")
_DENSE = re.compile(r"\s*\d*\s*[^\s\d|]*\s*")


def board(
    status: str,
    items: Mapping[str, Item],
    moves: Mapping[int, str],
    seats: Sequence[Seat] = (),
    on_cells: Iterable[int] = (),
) -> Picture:
    """Laid out for this position alone, since an engine's text has no fixed shape."""
    buttons = [(button(name), move) for move, name in moves.items()]
    scene = Scene(status, items, buttons, seats, clicks={move: move for move in on_cells})
    return picture_of(scene, layout_for([scene]))


def cells_of(text: str, tints: Mapping[str, str] = {}) -> list[list[Cell]]:
    """A terminal's colours, of a letter or behind it, all become tints behind it. `tints` are by letter."""
    rows, colour = [], None
    for line in text.expandtabs().split("\n"):
        rows.append(row := list[Cell]())
        for codes, letter in _CODES.findall(line):
            if letter:
                row.append(Cell(letter, fill := colour or tints.get(letter), INK if fill else LIGHT))
            else:
                colour = next((_COLOURS[code] for code in codes.split(";") if code in _COLOURS), None)
    return rows


def text_item(lines: Sequence[str]) -> Item:
    return Item("text", [[Cell(part)] for line in lines for part in textwrap.wrap(line, _LETTERS_A_LINE, max_lines=12)])


def items_in(rows: Sequence[Sequence[Cell]], clicks: Mapping[Place, int] | None = None) -> Iterator[tuple[str, Item]]:
    """With `clicks`, letters that look like pieces are drawn as discs."""
    for is_prose, group in groupby(enumerate(rows[:_MOST_LINES]), lambda each: _is_prose(each[1])):
        used = [number for number, row in group if _outline(row)]
        if len(used) > 1 and not is_prose:
            yield f"line {used[0]}", _map({number: rows[number] for number in range(used[0], used[-1] + 1)}, clicks)
        elif (item := text_item([_letters(rows[number]) for number in used])).rows:
            yield f"line {used[0]}", item
    if len(rows) > _MOST_LINES:
        yield "the rest", text_item([f"... and {len(rows) - _MOST_LINES:,} more lines"])


def _letters(row: Sequence[Cell]) -> str:
    return "".join(cell.text for cell in row)


def _outline(row: Sequence[Cell]) -> str:
    """A tinted space counts as a letter."""
    return "".join("#" if cell.fill else cell.text for cell in row).rstrip()


def _is_prose(row: Sequence[Cell]) -> bool:
    words = [word for word in _WORD.findall(_letters(row)) if word.lower() not in ascii_lowercase]
    return len(row) > _WIDEST_MAP or any(len(set(word) - set(PIECES)) > 1 for word in words)


def _map(rows: Mapping[int, Sequence[Cell]], clicks: Mapping[Place, int] | None) -> Item:
    lines = {number: _outline(row) for number, row in rows.items()}
    of_pieces = [number for number, line in lines.items() if clicks is not None and _OF_PIECES.fullmatch(line)]

    def shown(cell: Cell, place: Place) -> Cell:
        move = (clicks or {}).get(place)
        if 2 * len(of_pieces) < len(rows) or place[0] not in of_pieces or cell.text not in (*EMPTY, *PIECES):
            return cell._replace(spot=move)
        if cell.text in PIECES:
            return Cell(cell.text, *PIECES[cell.text])._replace(is_disc=True)
        return Cell("", WELL if move is None else "#3f5a7d", spot=move, is_disc=True)

    cells = [[shown(row[at], (number, at)) for at in range(len(lines[number]))] for number, row in rows.items()]
    # Text that has spaces between its cells was laid out for narrow letters.
    return Item("map", cells, aspect=1 if all(map(_DENSE.fullmatch, lines.values())) else 0.5)
