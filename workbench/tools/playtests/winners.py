"""Each seat's share of the win, from a log that names the winner by seat, player or faction."""

import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.base.errors import brief
from workbench.game.sides import Sides
from workbench.spec.model import Spec
from workbench.spec.references import loosely
from workbench.tools.common.phrases import listed
from workbench.tools.playtests import headings
from workbench.tools.playtests.cells import DRAWS, seat_number
from workbench.tools.playtests.pairing import families
from workbench.tools.playtests.reading import Recorded

Seating = Sequence[Sequence[str]]
"""For each session, the name in each seat."""

_AND = re.compile(r"\s*(?:[,;&+/]|\band\b)\s*")


def shares(won: NDArray[Any], sides: Sides) -> NDArray[np.float64]:
    """`won` has a row a session and a column a seat. A team wins with any of its seats, and a tie shares the win.

    A row that is not all 0 and 1 is left as it is.
    """
    is_marked = np.isin(won, (0, 1)).all(axis=1)
    wins = sides.by_seat(sides.wins(won[is_marked], won[is_marked].sum(axis=1) > 0))
    found = won.astype(np.float64)
    found[is_marked] = wins
    return found


def ids_of_names(spec: Spec) -> dict[str, str]:
    """People write a row's name where the game has its id."""
    rows = (row for table in spec.table_names() for row in spec.get(table) or ())
    return {
        loosely(row.name): str(row.id)
        for row in rows
        if isinstance(getattr(row, "name", None), str) and row.name and hasattr(row, "id")
    }


def winning_seats(
    winner: Recorded, log: Mapping[str, Recorded], spec: Spec, sides: Sides, first_seats: Collection[int]
) -> tuple[NDArray[np.float64], str]:
    """Whether each seat won each session, and how that is known. A ValueError says why it cannot be."""
    ids, problems = ids_of_names(spec), []
    # Where the log says which faction sat where, the spec's seating is not to be trusted.
    data = spec.model_dump(mode="json") if families(log).keys().isdisjoint(headings.FACTION) else {}
    for seatings in (
        _in_log(log, sides.seats),
        _by_number(winner, sides.seats, first_seats),
        ((how, [names] * len(winner.texts)) for how, names in _in_spec(data, sides.seats)),
    ):
        found = {}
        for how, seating in seatings:
            try:
                found[how] = _marked(winner, seating, sides, ids)
            except ValueError as error:
                problems.append(error)
        if len({marks.tobytes() for marks in found.values()}) > 1:
            raise ValueError(f"{winner.header} could go by {' or by '.join(found)}")
        for how, marks in found.items():
            return marks, how
    raise problems[-1 if data else 0]


def _marked(winner: Recorded, seating: Seating, sides: Sides, ids: Mapping[str, str]) -> NDArray[np.float64]:
    def key(name: str) -> str:
        number = seat_number(name)
        return loosely(ids.get(loosely(name), name)) if number is None else str(number)

    marks = np.zeros((len(winner.texts), sides.seats))
    for marked, text, names, row in zip(marks, winner.texts, seating, winner.rows, strict=True):
        keys = [key(name) for name in names]
        if not text:
            marked[:] = math.nan
        elif key(text) in keys or text.casefold() not in DRAWS:
            for name in [text] if key(text) in keys else _AND.split(text):
                seats = [seat for seat, each in enumerate(keys) if each == key(name)]
                if len({sides.teams[seat] for seat in seats}) != 1:
                    which = "several seats" if seats else f"none of the seats ({listed(names)})"
                    raise ValueError(f"{winner.header} is {brief(text)} in row {row}, which names {which}")
                marked[seats] = 1
    return marks


def _in_log(log: Mapping[str, Recorded], seats: int) -> Iterator[tuple[str, Seating]]:
    """Columns such as "Faction 1" and "Faction 2"."""
    for stem, family in families(log).items():
        columns = [log[header] for header in family.values()][:seats]
        holds_names = stem in (*headings.PLAYER, *headings.FACTION) or all(column.kind == "text" for column in columns)
        if holds_names and len(columns) == seats and min(family) <= 1:
            how = listed(dict.fromkeys(column.header for column in columns))
            yield how, list(zip(*(column.texts for column in columns), strict=True))


def _by_number(winner: Recorded, seats: int, first_seats: Collection[int]) -> Iterator[tuple[str, Seating]]:
    for first in sorted(first_seats) or (0, 1):
        yield f"seats counted from {first}", [[str(first + seat) for seat in range(seats)]] * len(winner.texts)


def _in_spec(data: Mapping[str, Any], seats: int, path: str = "") -> Iterator[tuple[str, Sequence[str]]]:
    """Fields that give each seat a name: a list such as `picks`, or `faction_0` and `faction_1`."""
    lists = {name: value for name, value in data.items() if isinstance(value, list)}
    lists |= {listed(family.values()): [data[name] for name in family.values()] for family in families(data).values()}
    for name, values in lists.items():
        if len(values) >= seats and all(isinstance(value, str) for value in values):
            yield f"the spec's {path}{name}", values[:seats]
    for name, value in data.items():
        if isinstance(value, dict) and name != "origins":
            yield from _in_spec(value, seats, f"{path}{name}.")
