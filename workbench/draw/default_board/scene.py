"""What the default board shows of one position. Every kind of game describes itself as a `Scene`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, Literal, NamedTuple

from workbench.base.errors import SpecError

WELL, BACK, LIGHT, INK = "#1f2f42", "#4a69a8", "#f2f5f9", "#1c2a3a"
SIDE_COLOURS = ("#6cb8f5", "#f9a35c", "#72d3a4", "#f58ea8", "#bba3f5", "#e6d767", "#6fd8dd", "#d2b396")
_PIECES = dict(zip("12345678", SIDE_COLOURS, strict=True)) | {"yes": SIDE_COLOURS[0]}


class FaceDown:
    """Stands for a card or a value that the seat cannot see. It is no number, so it is never drawn as a wrong card."""

    def __repr__(self) -> str:
        return "?"

    def __format__(self, _: str) -> str:
        return "?"

    def __reduce__(self) -> str:
        return "FACE_DOWN"

    def __lt__(self, other: Any) -> bool:
        """So that a hand can be sorted."""
        return False if isinstance(other, FaceDown) else self._refuse()

    def _refuse(self, *_: Any) -> bool:
        raise SpecError("`draw` uses a card or a value that this seat cannot see. First test `is kit.FACE_DOWN`")

    __index__ = __float__ = __bool__ = __neg__ = __gt__ = __le__ = __ge__ = __add__ = __radd__ = _refuse
    __sub__ = __rsub__ = __mul__ = __rmul__ = __mod__ = __floordiv__ = __truediv__ = __divmod__ = _refuse


FACE_DOWN: Any = FaceDown()


class Cards(list[Any]):
    """A pile, as the names of its cards."""


@dataclass(frozen=True)
class Viewer:
    """The seat that looks at a board, and the bot at each of the others."""

    seat: int
    bots: Mapping[int, str] = field(default_factory=dict)
    picked: tuple[Any, ...] = ()
    """The parts of a move that have been clicked so far."""

    def name_of(self, seat: int) -> str:
        if not self.bots:
            return f"Seat {seat}"
        return "You" if seat == self.seat else f"Seat {seat} ({self.bots[seat]})"


class Cell(NamedTuple):
    """A square of a grid, a card or a button. A click on it makes `move`."""

    text: str
    fill: str | None = WELL
    ink: str = LIGHT
    move: Any = None
    is_disc: bool = False


HIDDEN = Cell("?", BACK)


@dataclass(frozen=True)
class Item:
    """A tile of the board. A grid has indexes or `headings`, and a map has only its letters."""

    kind: Literal["value", "grid", "cards", "text", "map"]
    rows: Sequence[Sequence[Cell]]
    headings: Sequence[str] = ()
    gauge: float | None = None
    """Where a value lies between its bounds, from 0 to 1."""
    aspect: float = 1
    """The width of a map's cell over its height."""


@dataclass(frozen=True)
class Seat:
    name: str
    score: str
    is_marked: bool
    """It is to move, or has won."""
    side: int = 0
    """Partners have one colour."""


@dataclass(frozen=True)
class Scene:
    """`moves` has the name and the value of each move that can be made."""

    status: str
    items: Mapping[str, Item]
    moves: Sequence[tuple[str, Any]]
    seats: Sequence[Seat] = ()


def text_of(value: Any) -> str:
    if isinstance(value, Enum):
        return value.name.lower().replace("_", " ")
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:z.4g}"
    return "–" if value is None or value == "" else " ".join(str(value).split())


def _cell(value: Any) -> Cell:
    return HIDDEN if isinstance(value, FaceDown) else Cell(text_of(value))


def _card(name: Any) -> Cell:
    if isinstance(name, FaceDown):
        return HIDDEN
    return Cell(text := text_of(name), "#fbf7ee", "#c0392b" if "♥" in text or "♦" in text else INK)


def _square(value: Any) -> Cell:
    """On a grid, small numbers are usually pieces."""
    if (cell := _cell(value)).text in _PIECES:
        return Cell(cell.text, _PIECES[cell.text], INK)
    return Cell(cell.text, ink="#566b84") if cell.text in ("0", "no", "–") else cell


def items_of(value: Any, label: str = "") -> Iterator[tuple[str, Item]]:
    """The tiles for dicts, lists and single values, nested in any way."""
    if isinstance(value, Cards):
        yield label, Item("cards", [list(map(_card, value))])
    elif not isinstance(value, list | dict):
        yield label, Item("value", [[_cell(value)]])
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from items_of(inner, f"{label} {str(key).replace('_', ' ')}".strip())
    elif _is_flat(value):
        yield label, Item("grid", [list(map(_cell, value))])
    elif all(type(row) is list and _is_flat(row) for row in value):
        yield label, Item("grid", [list(map(_square, row)) for row in value])
    elif all(isinstance(row, dict) and row.keys() == value[0].keys() and _is_flat(row.values()) for row in value):
        headings = [str(key).replace("_", " ") for key in value[0]]
        yield label, Item("grid", [list(map(_cell, row.values())) for row in value], headings)
    else:
        yield from items_of(dict(enumerate(value)), label)


def _is_flat(values: Any) -> bool:
    return not any(isinstance(value, list | dict) for value in values)
