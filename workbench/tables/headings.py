"""Which column each heading of a sheet names: by the user's `columns=`, by its own name, or by a usual synonym."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from workbench.spec.references import row_word
from workbench.spec.subclasses import CLASS
from workbench.tables.columns import Column, TableType, name_key
from workbench.tables.files.sheet import Cell
from workbench.tables.values import text_of

# Only words that can hardly mean anything else. "Number" is as often a card's number as its copies.
_SYNONYMS = {
    "id": "key, identifier, 编号",
    "name": "title, display name, 名称, 名字, 名前, 이름, nom, nombre",
    "count": "qty, quantity, copies, amount, # of copies, no. of copies, num copies, 数量, 张数, 枚数, anzahl",
    "cost": "mana, mana cost, energy cost, price, 费用, 消耗, コスト, kosten",
    "price": "cost, 价格, preis",
    "damage": "dmg, attack, atk, 伤害, 攻击",
    "block": "defense, defence, def, armor, armour, shield, 格挡, 护甲",
    "draw": "draws, card draw, 抽牌",
    "glyph": "symbol, letter",
    "autumn": "fall",
    "season": "seasons, 季节",
    "mass": "weight",
    "top_speed": "max speed",
    "x_m": "x",
    "y_m": "y",
    "z_m": "z, elevation",
}
_WITH_UNIT = re.compile(r"(?P<name>.+?)\s*(?:[(\[](?P<unit>[^()\[\]]*)[)\]]|%)", re.DOTALL)
_MARKERS = ("##", "##var")
_CHOSEN, _OWN_NAME, _SYNONYM = range(3)


class Named(NamedTuple):
    """A heading that names a column. `unit` is what follows the name in brackets."""

    place: int
    column: Column
    unit: str


def heading_key(cell: Cell) -> str:
    """A heading as `columns=` is matched to it. Unlike `name_key`, this tells "Damage+" from "Damage"."""
    return " ".join(unicodedata.normalize("NFKC", text_of(cell)).casefold().split())


def marker_place(cells: Sequence[Cell]) -> int | None:
    """In a Luban-style header, the column that marks rows. In such a header, a # also switches a column off."""
    marks = (place for place, cell in enumerate(cells) if isinstance(cell, str) and cell.strip().lower() in _MARKERS)
    return next(marks, None)


def is_passed_over(table: TableType, cells: Sequence[Cell], place: int) -> bool:
    """Whether the user or the sheet says not to read the column at `place`."""
    key = heading_key(cells[place]) if place < len(cells) else ""
    if key in table.headings:
        return table.headings[key] is None
    return key.startswith("#") and marker_place(cells) is not None


def named(table: TableType, cells: Sequence[Cell]) -> list[Named]:
    """The cells that name a column. A choice in `columns=` wins over the column's own name, and that over a synonym."""
    own, synonyms = _own_names(table), _synonyms(table)
    found: list[tuple[int, Named]] = []
    for place, cell in enumerate(cells):
        if is_passed_over(table, cells, place) or not 0 < len(text := text_of(cell)) < 200:
            continue
        text = unicodedata.normalize("NFKC", text)
        if chosen := table.headings.get(heading_key(cell)):
            found.append((_CHOSEN, Named(place, table.columns[chosen], "%" if "%" in text else "")))
            continue
        for rank, known in ((_OWN_NAME, own), (_SYNONYM, synonyms)):
            if match := _match(text, table, known):
                found.append((rank, Named(place, *match)))
                break
    best = {entry.column.name: rank for rank, entry in sorted(found, key=lambda pair: -pair[0])}
    entries = [e for rank, e in found if rank == best[e.column.name] and best.keys().isdisjoint(e.column.stands_for)]
    if "id" not in best and "id" in table.columns and table.columns["id"].kind is str:
        entries += [e._replace(column=table.columns["id"]) for e in entries if e.column.name == "name"][:1]
    return entries


def _match(text: str, table: TableType, known: Mapping[str, Column]) -> tuple[Column, str] | None:
    unit = ""
    if name_key(text) not in known and (parts := _WITH_UNIT.fullmatch(text)):
        text, unit = parts["name"], ("%" if parts["unit"] is None else parts["unit"].strip())
    column = table.columns.get(text) or known.get(name_key(text))
    return (column, unit) if column else None


def _own_names(table: TableType) -> dict[str, Column]:
    columns = [column for name, column in table.columns.items() if name != CLASS]  # a heading "Class" is not that
    with_units = {name_key(column.name + column.number.unit): column for column in columns}  # "Mass, kg"
    return with_units | {name_key(column.name): column for column in columns}


def _synonyms(table: TableType) -> dict[str, Column]:
    words = {name: [*_SYNONYMS.get(name, "").split(", "), c.number.title] for name, c in table.columns.items()}
    if "id" in words:
        thing = row_word(table.name)
        words["id"].append(f"{thing} id")
        words["name" if "name" in words else "id"] += ["name", *_SYNONYMS["name"].split(", "), thing, f"{thing} name"]
    return {name_key(word): table.columns[name] for name in words for word in words[name] if word}
