"""A file to import: what kind it is, and which of its sheets hold which tables."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, Self

from pydantic import BaseModel

from workbench.base.errors import SpecError, unknown
from workbench.base.paths import read_bytes
from workbench.tables.columns import TableType, table_named, tables_of
from workbench.tables.exporting import frame_as_file
from workbench.tables.files.decoding import decoded
from workbench.tables.files.delimited import HEADER_REACH, read_delimited
from workbench.tables.files.sheet import Cell, Sheet
from workbench.tables.header import clear_fits, find_header, fit, is_complete, likely_header
from workbench.tables.headings import is_passed_over
from workbench.tables.renaming import Columns, checked, renamed
from workbench.tables.values import text_of

if TYPE_CHECKING:
    from workbench.tables.files.workbook import Workbook

_ZIP = b"PK\x03\x04"
_FRAME = "the DataFrame"


@dataclass(frozen=True)
class Source:
    """Only `table` is read. If it is None, or `whole` is set, so is every sheet that is named after a table."""

    file: str
    content: bytes
    table: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    whole: bool = False
    columns: Columns = field(default_factory=dict)

    @classmethod
    def at(
        cls, source: Any, table: str | None, sheet: str | None = None, encoding: str | None = None, columns: Any = None
    ) -> Self:
        """From a path, or a DataFrame. That goes through CSV, so that one reader checks everything."""
        if hasattr(source, "itertuples"):
            frame = source.reset_index() if any(source.index.names) else source
            return cls(_FRAME, frame_as_file(frame, "frame.csv"), table, sheet, columns=checked(columns))
        return cls(str(source), read_bytes(source), table, sheet, encoding, columns=checked(columns))

    @property
    def stem(self) -> str:
        """The file's name without its folder and ending, or "" for a DataFrame."""
        return "" if self.file == _FRAME else PurePath(self.file).stem

    def sheets(self, spec_type: type[BaseModel]) -> Iterator[tuple[TableType, Sheet]]:
        """Each table in the file, with its sheet. The content decides the kind of file, not the name."""
        table = self._chosen(spec_type)
        if table is None and self.sheet is not None:
            raise SpecError(f"{self.file}: say which table the sheet {self.sheet!r} holds")
        if self.content.startswith(_ZIP):
            names = self._to_read(spec_type)
            yield from ((self._tables(spec_type)[name], self._book.sheet(sheet)) for name, sheet in names.items())
            return
        sheet = self._delimited(partial(fit, table) if table else lambda _: 0)
        if table is None:
            raise SpecError(f"{self.file}: is not a workbook, so it has no sheets. Say which table it holds")
        yield table, sheet

    def lone_sheet(self, holding: str) -> Sheet:
        """For rows that are no table of a spec: the sheet that was asked for, or the only one that is not empty."""
        if not self.content.startswith(_ZIP):
            return self._delimited(lambda _: 0)
        book = self._book
        filled = [] if self.sheet else [name for name in book.visible if book.sheet(name, HEADER_REACH).rows]
        return book.sheet(self._one_of(filled or book.visible[:1], holding))

    def _delimited(self, fit: Callable[[Sequence[Cell]], int]) -> Sheet:
        if self.sheet is not None:
            raise SpecError(f"{self.file}: is not a workbook, so it has no sheets. Leave the sheet out")
        return read_delimited(self.file, decoded(self.file, self.content, self.encoding), fit)

    def _one_of(self, fitting: list[str], holding: str) -> str:
        """The sheet that was asked for, or else the only one that fits."""
        if self.sheet is not None and self.sheet not in self._book.names:
            raise SpecError(f"{self.file}: {unknown('sheet', self.sheet, self._book.names)}")
        if self.sheet is None and len(fitting) != 1:
            sheets = ", ".join(map(repr, fitting or self._book.names))
            raise SpecError(f"{self.file}: which sheet holds {holding}, of {sheets}? Name it with sheet= or --sheet")
        return self.sheet or fitting[0]

    def recognised(self, spec_type: type[BaseModel]) -> Self:
        """The same file as another table, if it has one sheet whose headings are clearly those of that table."""
        tables = self._tables(spec_type)
        if self.content.startswith(_ZIP):
            if self._book.visible[1:] or any(self._sheet_named_for(table, self._book) for table in tables.values()):
                return self
            sheets = [self._book.sheet(name, HEADER_REACH) for name in self._book.visible]
        else:
            sheets = [sheet for _, sheet in replace(self, table=self.table or next(iter(tables))).sheets(spec_type)]
        for sheet in sheets:
            if len(found := clear_fits(tables.values(), sheet, self._chosen(spec_type))) == 1:
                return replace(self, table=found[0].name)
        return self

    def headings(self, spec_type: type[BaseModel]) -> tuple[dict[str, str | None], list[str]]:
        """The headings on the sheet of `table`, each with the column that it is read as; and all of its columns."""
        wanted = self._chosen(spec_type)
        for table, sheet in self.sheets(spec_type):
            if wanted and table.name == wanted.name:
                header = find_header(table, sheet)
                # A heading that gives both names and ids is shown as the name.
                places = sorted(header.places.items(), key=lambda entry: entry[0] != "id") if header else []
                read, cells = {place: name for name, place in places}, likely_header(table, sheet)
                shown = [at for at, cell in enumerate(cells) if text_of(cell) and not is_passed_over(table, cells, at)]
                return {text_of(cells[place]): read.get(place) for place in shown}, list(table.columns)
        return {}, []

    def unread_sheets(self, spec_type: type[BaseModel]) -> list[str]:
        """The sheets to warn of: those that hold a table's header, but were skipped because of their name.

        With `whole`, every visible sheet that was skipped.
        """
        if not self.content.startswith(_ZIP) or (self.table is not None and not self.whole):
            return []
        book, read = self._book, self._to_read(spec_type)
        if self.whole:
            return [name for name in book.visible if name not in read.values()]
        others = [table for name, table in tables_of(spec_type).items() if name not in read]
        unread = [book.sheet(name, HEADER_REACH) for name in book.visible if name not in read.values()]
        return [sheet.name for sheet in unread if any(is_complete(t, find_header(t, sheet)) for t in others)]

    @cached_property
    def _book(self) -> "Workbook":
        from workbench.tables.files.workbook import Workbook

        return Workbook(self.file, self.content)

    def _tables(self, spec_type: type[BaseModel]) -> dict[str, TableType]:
        """`columns` is for `table`, or for every table if there is none."""
        only = self.table and table_named(spec_type, self.table).name
        tables = tables_of(spec_type)
        return {name: renamed(tables[name], self.columns if only in (None, name) else {}) for name in tables}

    def _chosen(self, spec_type: type[BaseModel]) -> TableType | None:
        return None if self.table is None else renamed(table_named(spec_type, self.table), self.columns)

    def _to_read(self, spec_type: type[BaseModel]) -> dict[str, str]:
        """The workbook's sheet for each table that is to be read."""
        book, tables = self._book, tables_of(spec_type)
        chosen = self._chosen(spec_type)
        wanted = tables if self.whole or chosen is None else {}
        names = {name: sheet for name, table in wanted.items() if (sheet := self._sheet_named_for(table, book))}
        if chosen and chosen.name not in names:
            free = (book.sheet(name, HEADER_REACH) for name in book.visible if name not in names.values())
            if not names or any(is_complete(chosen, find_header(chosen, sheet)) for sheet in free):
                names[chosen.name] = self._sheet_for(chosen, spec_type, book)
        if not names:
            raise SpecError(
                f"{self.file}: none of its sheets ({', '.join(book.names)}) is named for a table. "
                f"Rename them, or say which table it holds. Tables: {', '.join(tables)}"
            )
        return names

    def _sheet_named_for(self, table: TableType, book: "Workbook") -> str | None:
        names = [name for name in book.names if table.answers_to(name) or name == table.name[-31:]]
        if len(names) > 1:
            raise SpecError(f"{self.file}: the sheets {' and '.join(map(repr, names))} are both named for {table.name}")
        return names[0] if names else None

    def _sheet_for(self, table: TableType, spec_type: type[BaseModel], book: "Workbook") -> str:
        if self.sheet is not None:
            return self._one_of([], table.name)
        if name := self._sheet_named_for(table, book):
            return name
        free = [name for name in book.visible if not any(t.answers_to(name) for t in tables_of(spec_type).values())]
        headers = {name: find_header(table, book.sheet(name, HEADER_REACH)) for name in free}
        fitting = [name for name in free if is_complete(table, headers[name])]
        return self._one_of(fitting or [name for name in free if headers[name]] or free, table.name)
