"""What a sheet holds beside its table: comments, rows that are switched off, and columns that are not read."""

import re
from collections.abc import Collection, Sequence

from workbench.base.words import listed
from workbench.tables.columns import TableType
from workbench.tables.files.sheet import Row, Sheet, is_empty, letters
from workbench.tables.header import Header
from workbench.tables.headings import is_passed_over, marker_place
from workbench.tables.numerals import is_number
from workbench.tables.values import is_spreadsheet_error, is_unticked, text_of

_COUNTER_HEADS = ("", "#", "no", "no.", "nr", "nr.", "row", "index", "序号")
_TYPE_NAME = re.compile(r"(?i)(str(ing)?|text|u?int(eger|\d\d)?|long|float|double|number|bool(ean)?)\??")
_MOST_NAMED = 40


class Layout:
    """Where a table lies in its sheet. `body` has the table's rows, and `ids` are those that the spec knows."""

    def __init__(self, table: TableType, sheet: Sheet, header: Header, ids: Collection[str]) -> None:
        self._table, self._header, self._ids = table, header, ids
        self._marker = None if (at := marker_place(header.row.cells)) in header.places.values() else at
        self._places = places = list(header.places.values())
        self._leftmost = min(places)
        self._required = [at for name, at in header.places.items() if table.columns[name].required]
        self.numeric = [at for name, at in header.places.items() if table.columns[name].is_numeric]
        below = [row for row in sheet.rows[header.index + 1 :] if not self.is_off(row) and not self._is_comment(row)]
        # A header that is merged over two rows shows in both.
        if below and len(set(places)) > 1 and all(below[0].at(at) == header.row.at(at) for at in places):
            del below[0]
        if below and self.numeric and all(_TYPE_NAME.fullmatch(text_of(below[0].at(at))) for at in places):
            del below[0]
        self._below = below
        self.body = [row for row in below if not self._is_blank(row)]

    def has_all(self, row: Row) -> bool:
        return not any(is_empty(row.at(place)) for place in self._required)

    def first_cell(self, row: Row) -> tuple[int, str]:
        """The place and text of the row's first cell, which is further right when the whole table is."""
        for place, cell in enumerate(row.cells[: self._leftmost + 1]):
            if not is_empty(cell):
                return place, cell.strip() if isinstance(cell, str) else ""
        return 0, ""

    def is_off(self, row: Row) -> bool:
        """Whether the row is switched off: by ## as in Luban's tables, or by # or // in a column before the table."""
        if self._marker is not None and str(row.at(self._marker)).lstrip().startswith("#"):
            return True
        place, text = self.first_cell(row)
        if place in self._places:
            return text.startswith("##") and not is_spreadsheet_error(text) and text not in self._ids
        return text in ("#", "//") or text.startswith("##")

    def unread(self) -> list[int]:
        """The places of the columns that have a heading or hold something, and that nobody asked to pass over."""
        cells = self._header.row.cells
        width = max(len(row.cells) for row in (self._header.row, *self._below))
        return [
            place
            for place in range(width)
            if place not in self._places
            and not is_passed_over(self._table, cells, place)
            and not all(is_empty(row.at(place)) for row in (self._header.row, *self._below))
            and not self._counts_rows(place)
        ]

    def listed(self, places: Sequence[int]) -> str:
        """Such as "columns D (retain) and F"."""
        headings = {place: " ".join(text_of(self._header.row.at(place)).split()) for place in places}
        names = (letters(place) + (f" ({heading[:60]})" if heading else "") for place, heading in headings.items())
        return f"{'columns' if places[1:] else 'column'} {listed(names, _MOST_NAMED + 1)}"

    def _counts_rows(self, place: int) -> bool:
        """Whether a column only numbers the rows, as pandas' index does."""
        if text_of(self._header.row.at(place)).lower() not in _COUNTER_HEADS:
            return False
        numbers = [text_of(row.at(place)) for row in self.body]
        return any(numbers == [str(first + n) for n in range(len(numbers))] for first in (0, 1))

    def _is_blank(self, row: Row) -> bool:
        """A column of checkboxes often runs on below the table. An id may be the word "false", though."""
        id_place = self._header.places.get("id")
        return all(is_empty(row.at(at)) or (at != id_place and is_unticked(row.at(at))) for at in self._places)

    def _is_comment(self, row: Row) -> bool:
        if row.is_banner and len({place for place in self._places if not is_empty(row.at(place))}) > 1:
            return True
        place, text = self.first_cell(row)
        if not text.startswith("#"):
            return False
        if is_spreadsheet_error(text):
            return not text.strip("#") and all(map(is_empty, row.cells[place + 1 :]))
        if place in self.numeric:
            return True
        if text.startswith("# "):
            # Among notes or names, "# of copies" may just be text.
            return place in self._required or not self.has_all(row)
        return not (self.has_all(row) or any(is_number(row.at(place)) for place in self.numeric))
