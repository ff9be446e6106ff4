"""A table's cards to print and cut, and as the images that Tabletop Simulator imports."""

from collections.abc import Iterator, Sequence
from math import ceil
from pathlib import Path
from typing import Any

from workbench.base.atomic import write_atomically
from workbench.base.errors import SpecError
from workbench.draw.faces import BACK, back, copies_of
from workbench.draw.fonts import unprintable
from workbench.draw.png import picture_pdf, picture_png
from workbench.draw.shapes import Picture, Polygon, Rect, Shape, Text, moved, text_width
from workbench.game.interface import game_of
from workbench.spec.model import Spec
from workbench.spec.references import rows_of
from workbench.tables.columns import table_named

# Given, in points: a poker card is 2.5 by 3.5 inches.
PAPERS = {"a4": (595, 842), "letter": (612, 792)}
_WIDTH, _HEIGHT = 180, 252
_SHEET_COLUMNS, _SHEET_ROWS, _SHEET_PIXELS = 10, 7, 4096  # given: Tabletop Simulator's most
_BORDER, _MARK, _MOST_CARDS = 7, 14, 2000  # chosen. The border hides a cut that is a little off

Card = Sequence[Shape]


def print_cards(spec: Spec, table: str, out: Path, paper: str) -> tuple[list[str], list[str]]:
    """Write the PDF, and the images beside it. Returns a line for each file, and the warnings."""
    if out.suffix.lower() != ".pdf":
        raise SpecError(f"--out: must end in .pdf, not {out.name!r}")
    name = table_named(type(spec), table).name
    if not all(hasattr(row, "id") for row in spec.get(name)):
        raise SpecError(f"{name}: its rows have no id, so they are not cards")
    rows = rows_of(spec, name)
    if not 1 <= (total := sum(max(0, copies_of(row)) for row in rows)) <= _MOST_CARDS:
        raise SpecError(f"{name}: has {total:,} cards, and from 1 to {_MOST_CARDS:,} can be printed")
    cards, warnings = list[Card](), list[str]()
    for row in rows:
        if copies_of(row) > 0:
            shapes = game_of(spec).face_for(spec, row, _WIDTH - 2 * _BORDER, _HEIGHT - 2 * _BORDER)
            cards += [card := list(moved(shapes, _BORDER, _BORDER))] * copies_of(row)
            warnings += [f"{name}.{row.id}: {fault}" for fault in _faults(card, row)]
    if left_out := [row.id for row in rows if copies_of(row) < 1]:
        warnings.append(f"left out, with no copies: {', '.join(left_out)}")
    pages = [_page(cards[first : first + 9], *PAPERS[paper]) for first in range(0, total, 9)]
    files = {out: (picture_pdf(*pages), f"{total:,} cards. Print it at 100%, not fitted to the page")}
    files |= _sheets(cards, out)
    return [f"Wrote {write_atomically(path, data)}: {about}" for path, (data, about) in files.items()], warnings


def _faults(card: Card, row: Any) -> Iterator[str]:
    texts = [shape for shape in card if isinstance(shape, Text)]
    if cut := [text for text in texts if _is_outside(text) or (text.text[-1:] == "…" and text.text not in repr(row))]:
        yield f"its words do not fit, and stop at {cut[0].text!r}"
    if letters := unprintable("".join(text.text for text in texts)):
        yield f"no font here has {letters!r}. For Chinese, Japanese or Korean, install Noto Sans CJK"


def _is_outside(text: Text) -> bool:
    width = text_width(text.text, text.size, text.bold)
    left = text.x - width * {"left": 0, "center": 0.5, "right": 1}[text.align]
    return not (0 <= left <= _WIDTH - width and 0 <= text.y <= _HEIGHT)


def _laid_out(cards: Sequence[Card], columns: int, x: float = 0, y: float = 0) -> list[Shape]:
    places = ((x + n % columns * _WIDTH, y + n // columns * _HEIGHT) for n in range(len(cards)))
    return [shape for card, place in zip(cards, places, strict=True) for shape in moved(card, *place)]


def _page(cards: Sequence[Card], width: int, height: int) -> Picture:
    """The cards touch, so one cut parts two. Each corner has a cross, since a printer may drop the margins."""
    left, top = (width - 3 * _WIDTH) / 2, (height - 3 * _HEIGHT) / 2
    page, rows = Picture(width, height, "", _laid_out(cards, 3, left, top)), ceil(len(cards) / 3)
    for row in range(rows + 1):
        for column in range(4):
            x, y, short = left + column * _WIDTH, top + row * _HEIGHT, _BORDER - 2
            across = [(x - (_MARK if column == 0 else short), y), (x + (_MARK if column == 3 else short), y)]
            down = [(x, y - (_MARK if row == 0 else short)), (x, y + (_MARK if row == rows else short))]
            page.add(*(Polygon(ends, closed=False, stroke="#000000", line=0.4) for ends in (across, down)))
    return page


def _sheets(cards: Sequence[Card], out: Path) -> dict[Path, tuple[bytes, str]]:
    """The simulator shows a sheet's last place for a card in another's hand. Its least is 2 by 2."""
    density, most = _SHEET_PIXELS // _SHEET_COLUMNS // 5 * 5 / _WIDTH, _SHEET_COLUMNS * _SHEET_ROWS - 1
    hidden, files = [Rect(0, 0, _WIDTH, _HEIGHT, fill=BACK), *back(_WIDTH, _HEIGHT)], {}
    for number, first in enumerate(range(0, len(cards), most), 1):
        some = cards[first : first + most]
        rows = max(2, ceil((len(some) + 1) / _SHEET_COLUMNS))
        columns = max(2, ceil((len(some) + 1) / rows))
        shapes = _laid_out([*some, *[()] * (rows * columns - len(some) - 1), hidden], columns)
        image = picture_png(Picture(columns * _WIDTH, rows * _HEIGHT, "", shapes), density=density)
        about = f"for Tabletop Simulator, with width {columns}, height {rows} and number {len(some)}"
        files[out.with_name(f"{out.stem}-sheet-{number}.png")] = image, about
    image = picture_png(Picture(_WIDTH, _HEIGHT, "", hidden), density=density)
    return files | {out.with_name(f"{out.stem}-back.png"): (image, "the cards' back")}
