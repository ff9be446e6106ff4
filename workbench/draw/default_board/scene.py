"""What the default board shows of one position. Every kind of game describes itself as a `Scene`."""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from workbench.base.errors import SpecError
from workbench.draw.faces import BACK, text_of
from workbench.draw.grids import Grid
from workbench.draw.shapes import Shape

WELL, LIGHT, INK, QUIET, GOLD = "#1f2f42", "#f2f5f9", "#1c2a3a", "#9db0c6", "#ffd166"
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


@dataclass(frozen=True)
class Viewer:
    """The seat that looks at a board, and the bot at each of the others."""

    seat: int
    bots: Mapping[int, str] = field(default_factory=dict)
    picked: tuple[Any, ...] = ()
    """The parts of a move that have been clicked so far."""
    is_narrow: bool = False
    """The screen is a phone's."""

    def name_of(self, seat: int) -> str:
        if not self.bots:
            return f"Seat {seat}"
        return "You" if seat == self.seat else f"Seat {seat} ({self.bots[seat]})"


class Cell(NamedTuple):
    """A square of a grid, a piece, a card or a button."""

    text: str
    fill: str | None = WELL
    ink: str = LIGHT
    spot: Hashable = None
    """What `Scene.clicks` calls it."""
    is_disc: bool = False
    face: Callable[[float, float], Sequence[Shape]] | None = None
    """Draws a card at a width and a height."""
    copies: int | None = None
    """How many such cards there are, or a piece's number."""


HIDDEN = Cell("?", BACK)


@dataclass(frozen=True)
class Item:
    """A tile of the table. A grid has indexes or `headings`, and a map has only its letters.

    A board has a row for each cell of its `grid`: the ground, and then the pieces on it.
    """

    kind: Literal["value", "grid", "cards", "text", "map", "board"]
    rows: Sequence[Sequence[Cell]]
    headings: Sequence[str] = ()
    gauge: float | None = None
    """Where a value lies between its bounds, from 0 to 1."""
    aspect: float = 1
    """The width of a map's cell over its height."""
    grid: Grid | None = None
    is_main: bool = False
    """Its cards need their faces, as those of a hand or a supply do. Others may shrink to their names."""


@dataclass(frozen=True)
class Seat:
    name: str
    score: str
    is_marked: bool
    """It is to move, or has won."""
    side: int = 0
    """Partners have one colour."""
    items: Mapping[str, Item] = field(default_factory=dict)


@dataclass(frozen=True)
class Scene:
    """`items` lie in the middle of the table. A button is left out if its spot can be clicked on the table itself."""

    status: str
    items: Mapping[str, Item]
    buttons: Sequence[tuple[Cell, Any]] = ()
    seats: Sequence[Seat] = ()
    own: int = 0
    """The seat that looks."""
    question: str = ""
    clicks: Mapping[Hashable, Any] = field(default_factory=dict)
    """The spots that are lit, each with its move or its `Pick`."""
    picked: Collection[Hashable] = ()

    @property
    def near(self) -> Seat | None:
        """The seat that has the near side of the table. Seats that hold nothing all stand in one row."""
        return self.seats[self.own] if any(seat.items for seat in self.seats) else None

    @property
    def far(self) -> list[int]:
        """The other seats, in the order of play."""
        seats = list(range(len(self.seats)))
        return seats[self.own + 1 :] + seats[: self.own] if self.near else seats


def button(text: str, spot: Hashable = None) -> Cell:
    return Cell(text, GOLD, INK, spot)


def _cell(value: Any) -> Cell:
    return value if isinstance(value, Cell) else HIDDEN if isinstance(value, FaceDown) else Cell(text_of(value))


def _square(value: Any) -> Cell:
    """On a grid, small numbers are usually pieces."""
    if (cell := _cell(value)).text in _PIECES:
        return Cell(cell.text, _PIECES[cell.text], INK)
    return Cell(cell.text, ink="#566b84") if cell.text in ("0", "no", "–") else cell


def items_of(value: Any, label: str = "") -> Iterator[tuple[str, Item]]:
    """The tiles for dicts, lists, items and single values, nested in any way."""
    if isinstance(value, Item):
        yield label, value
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
    return not any(isinstance(value, list | dict | Item) for value in values)
