"""Laying a state's fields on the table, as one seat sees them."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from enum import Enum
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

from workbench.draw.default_board.layout import once_a_spec
from workbench.draw.default_board.scene import FACE_DOWN, HIDDEN, INK, SIDE_COLOURS, Cell, Item, Viewer, items_of
from workbench.draw.faces import PAPER, colour_of, ink_on, text_of
from workbench.draw.grids import Grid
from workbench.state.card_containers import Counts
from workbench.state.containers import Pile
from workbench.state.model import State, leaves_of
from workbench.turns.sight import as_seen_by

_ONE_OF = {"hands": "hand", "decks": "deck", "discards": "discard"}
_NAME, _LIFE, _OWNER = ("kind", "name", "type", "card"), ("hp", "health", "life"), ("seat", "owner", "player")
_PLAIN_GROUND, _NOBODYS = "#31455c", "#c9ced6"
_GROUNDS = ("#6b6157", "#2f6b4b", "#2d5f94", "#8a7434", "#7d3f43", "#5d4a86")
_MOST_IN_A_ROW = 6  # chosen: a pile that holds no more is a row of cards, such as a market or a trick


class Zone(NamedTuple):
    """A tile. `seat` counts on from the one that looks, and is None for the middle of the table."""

    seat: int | None
    label: str


def label_of(field: str) -> str:
    return _ONE_OF.get(field, field.replace("_", " "))


def grid_of(game: Any) -> Grid | None:
    return grid if isinstance(grid := getattr(game, "grid", None), Grid) else None


@once_a_spec
def cards_of(game: Any, spec: Any) -> Callable[[Any], Cell]:
    """Gives a row's card. Each face is drawn once for each size."""
    tables, cards = [spec.get(name) for name in spec.table_names()], dict[Any, Cell]()

    def card(row: Any) -> Cell:
        if (key := (type(row), row.id)) not in cards:
            colour = colour_of(row, next((table for table in tables if row in table), ()))
            cards[key] = Cell(text_of(row), colour, ink_on(colour), face=cache(partial(game.face_for, spec, row)))
        return cards[key]

    return card


@once_a_spec
def _opening(game: Any, spec: Any, seed: int) -> Any:
    return game.reset(spec, seed)


class Laid:
    """A card's spot is its zone with its id or number. Anything else in a list has its zone and its index."""

    def __init__(self, game: Any, spec: Any, state: Any, viewer: Viewer) -> None:
        self._game, self._spec, self._viewer, self._seed = game, spec, viewer, state._run.seed
        self._sides, self.grid = game.sides_for(spec), grid_of(game)
        self._card_of = cards_of(game, spec)
        self._ground: list[Cell] = []
        self.pieces: list[tuple[int, Cell]] = []
        self.items: dict[Zone, Item] = {}
        seen, seats = as_seen_by(game, state, viewer.seat), self._sides.seats
        for name, *_ in seen._types:
            value, declared = getattr(seen, name), getattr(type(seen), name, None)
            if _is_per_seat(seen, name):
                for seat, own in enumerate(value[:seats]):
                    label = "" if isinstance(own, State) else label_of(name)
                    self._lay(own, name, declared, Zone((seat - viewer.seat) % seats, label))
            elif not (self.grid and self._paint(value, name, self.grid)):
                self._lay(value, name, declared, Zone(None, label_of(name)))
        if self.grid:
            ground = self._ground or [Cell("")] * len(self.grid)
            rows = [[self._cell(number, each)] for number, each in enumerate(ground)]
            for cell, piece in self.pieces:
                rows[cell].append(piece)
            self.items[Zone(None, "(grid)")] = Item("board", rows, grid=self.grid)

    def of(self, seat: int | None) -> dict[str, Item]:
        wanted = None if seat is None else (seat - self._viewer.seat) % self._sides.seats
        return {zone.label: item for zone, item in self.items.items() if zone.seat == wanted}

    def cards(self) -> Iterator[tuple[Zone, dict[Any, Cell]]]:
        """Those that can be seen in each zone, by id or number."""
        for zone, item in self.items.items():
            if item.kind == "cards":
                spots: Any = ((card.spot, card) for card in item.rows[0] if card.spot and card.copies != 0)
                yield zone, {key: card for (_, key), card in spots}

    def _lay(self, value: Any, field: str, declared: Any, zone: Zone) -> None:
        if isinstance(value, State):
            self._stand(value, zone, None)
            for name, *_ in value._types:
                label = f"{zone.label} {label_of(name)}".strip()
                self._lay(getattr(value, name), name, getattr(type(value), name, None), zone._replace(label=label))
            return
        table, first = getattr(declared, "of", ""), next(iter(value), None) if isinstance(value, list) else None
        if isinstance(value, Counts):
            self.items[zone] = self._counts(value, table, field, zone)
        elif isinstance(value, Pile) or (table and not isinstance(value, list)):
            cards = value if isinstance(value, Pile) else [] if value is None else [value]
            is_hand = zone.label == "hand" or (declared.seen_by == "owner" and not self._game._asks)
            is_main = is_hand or (declared.capacity or 1) <= _MOST_IN_A_ROW
            self.items[zone] = Item("cards", [[self._card(card, field, zone) for card in cards]], is_main=is_main)
        elif table or isinstance(first, Pile) or (isinstance(first, State) and not _is_flat(first)):
            for index, each in enumerate(value):
                self._lay(each, field, declared, zone._replace(label=f"{zone.label} {index}"))
        else:
            for index, each in enumerate(value if isinstance(first, State) else ()):
                self._stand(each, zone, (zone, index))
            for label, item in items_of(self._plain(value, field), zone.label):
                self.items[zone._replace(label=label)] = self._with_spots(item, zone._replace(label=label))

    def _with_spots(self, item: Item, zone: Zone) -> Item:
        """A table's row is clicked by its first cell, which has the colour of its piece."""
        if item.kind == "grid" and not item.headings and len(item.rows) == 1:
            return replace(item, rows=[[cell._replace(spot=(zone, n)) for n, cell in enumerate(item.rows[0])]])
        rows, fills = [], {piece.spot: piece.fill for _, piece in self.pieces}
        for index, (first, *rest) in enumerate(item.rows if item.headings else ()):
            first = first._replace(fill=fills[zone, index], ink=INK) if (zone, index) in fills else first
            rows.append([first._replace(spot=(zone, index)), *rest])
        return replace(item, rows=rows or item.rows)

    def _plain(self, value: Any, field: str) -> Any:
        if isinstance(value, State):
            return {name: self._plain(getattr(value, name), name) for name, *_ in value._types}
        if isinstance(value, Pile):
            return Item("cards", [[self._card(card, field, None) for card in value]])
        if isinstance(value, list):
            return [self._plain(each, field) for each in value]
        if field == "cell" and self.grid and type(value) is int:
            return self.grid.name(value) if value in self.grid.cells else None
        return value

    def _card(self, card: Any, field: str, zone: Zone | None) -> Cell:
        if card is FACE_DOWN:
            return HIDDEN
        if hasattr(card, "id"):
            return self._card_of(card)._replace(spot=(zone, card.id))
        text = text_of(str(self._game.card_name(self._spec, field, card)))
        return Cell(text, PAPER, "#c0392b" if "♥" in text or "♦" in text else INK, (zone, card))

    def _counts(self, value: Any, table: str, field: str, zone: Zone) -> Item:
        """A supply is one that starts with cards. Its piles keep their places when they are empty."""
        counts, stocked = dict(zip(value.ids, value, strict=True)), set()
        if any(count is FACE_DOWN for count in counts.values()):
            return Item("value", [[HIDDEN]])
        if zone == (None, label_of(field)):
            at_first = getattr(_opening(self._game, self._spec, self._seed), field)
            stocked = {id for id, count in zip(value.ids, at_first, strict=True) if count}
        rows = [row for row in self._spec.get(table) if counts[row.id] or row.id in stocked]
        cards = [self._card(row, field, zone)._replace(copies=counts[row.id]) for row in rows]
        return Item("cards", [cards], is_main=bool(stocked))

    def _stand(self, piece: Any, zone: Zone, spot: Hashable) -> None:
        """On the grid, if it has a `cell` there and is alive."""
        fields = {name: value for name, *_ in piece._types if (value := getattr(piece, name)) is not FACE_DOWN}
        name, life, seat = (next((fields[n] for n in names if n in fields), "") for names in (_NAME, _LIFE, _OWNER))
        is_dead = name is None or (isinstance(life, int | float) and life <= 0)
        if not self.grid or fields.get("cell") not in self.grid.cells or is_dead:
            return
        seat = seat if zone.seat is None else (zone.seat + self._viewer.seat) % self._sides.seats
        side: Any = self._sides.of_seat[seat] if seat in range(self._sides.seats) else fields.get("team")
        colour = SIDE_COLOURS[side] if side in range(len(SIDE_COLOURS)) else _NOBODYS
        name = name if name != "" else spot[1] if isinstance(spot, tuple) else zone.label or seat
        count = life if isinstance(life, int) else None
        self.pieces.append((fields["cell"], Cell(text_of(name), colour, INK, spot, copies=count)))

    def _paint(self, value: Any, field: str, grid: Grid) -> bool:
        """An array with a value for each cell is drawn on the grid: 1 to 8 as seats' pieces, and others as ground."""
        if not isinstance(value, list) or isinstance(value, Pile | Counts):
            return False
        values = [each for row in value for each in (row if isinstance(row, list) else [row])]
        if len(values) != len(grid) or any(isinstance(each, State | list) for each in values):
            return False
        self._ground = self._ground or [Cell("")] * len(grid)
        for cell, each in enumerate(values):
            if each is FACE_DOWN:
                self._ground[cell] = HIDDEN
            elif type(each) is int and 1 <= each <= self._sides.seats:
                self.pieces.append((cell, Cell(str(each), SIDE_COLOURS[self._sides.of_seat[each - 1]], INK)))
            elif rank := list(type(each)).index(each) if isinstance(each, Enum) else int(bool(each)):
                text = label_of(field) if each is True else text_of(each)
                self._ground[cell] = Cell(text, _GROUNDS[(rank - 1) % len(_GROUNDS)])
        return True

    def _cell(self, number: int, ground: Cell) -> Cell:
        assert self.grid
        ground = ground if ground.text else Cell(self.grid.name(number), _PLAIN_GROUND, "#8497ae")
        return ground._replace(spot=("cell", number))


def _is_flat(part: State) -> bool:
    return not any(isinstance(getattr(part, name), State | list) for name, *_ in part._types)


def _is_per_seat(state: Any, field: str) -> bool:
    """It is declared so, or each of its items has a secret of that seat's."""
    kind: Any = type(state)
    return getattr(getattr(kind, field, None), "per_seat", False) or field in _owned(kind)


@lru_cache(maxsize=16)
def _owned(kind: Any) -> set[str]:
    return {leaf.path[0] for leaf in leaves_of(kind) if leaf.owner > 0 and leaf.path[1:2] == (leaf.owner,)}
