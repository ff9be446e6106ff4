"""What the default board shows of one position, in words."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, Literal

from workbench.base.errors import SpecError

Cell = str | None
"""None is face down."""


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

    def name_of(self, seat: int) -> str:
        if not self.bots:
            return f"Seat {seat}"
        return "You" if seat == self.seat else f"Seat {seat} ({self.bots[seat]})"


@dataclass(frozen=True)
class Item:
    """A tile of the board. A table has `headings`."""

    kind: Literal["value", "grid", "cards"]
    rows: Sequence[Sequence[Cell]]
    headings: Sequence[str] = ()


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


def cell_of(value: Any) -> Cell:
    if isinstance(value, FaceDown):
        return None
    if isinstance(value, Enum):
        return value.name.lower().replace("_", " ")
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"
    return "–" if value is None or value == "" else " ".join(str(value).split())


def items_of(value: Any, label: str = "") -> Iterator[tuple[str, Item]]:
    """The tiles for dicts, lists and single values, nested in any way."""
    if isinstance(value, Cards):
        yield label, Item("cards", [[cell_of(card) for card in value]])
    elif not isinstance(value, list | dict):
        yield label, Item("value", [[cell_of(value)]])
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from items_of(inner, f"{label} {str(key).replace('_', ' ')}".strip())
    elif _is_flat(value):
        yield label, Item("grid", [[cell_of(each) for each in value]])
    elif all(type(row) is list and _is_flat(row) for row in value):
        yield label, Item("grid", [[cell_of(each) for each in row] for row in value])
    elif all(isinstance(row, dict) and row.keys() == value[0].keys() and _is_flat(row.values()) for row in value):
        headings = [str(key).replace("_", " ") for key in value[0]]
        yield label, Item("grid", [[cell_of(each) for each in row.values()] for row in value], headings)
    else:
        yield from items_of(dict(enumerate(value)), label)


def _is_flat(values: Any) -> bool:
    return not any(isinstance(value, list | dict) for value in values)
