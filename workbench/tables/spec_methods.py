"""The methods that take a spec's tables from spreadsheets, and write them back."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeAlias

from workbench.base.atomic import write_atomically
from workbench.base.paths import PathLike
from workbench.spec.model import Spec

if TYPE_CHECKING:
    import pandas as pd

    TableSource: TypeAlias = PathLike | pd.DataFrame


class SpecWithTables(Spec):
    """Each method imports its readers or writers when called, so that loading a spec stays quick."""

    def table(self, name: str | None = None) -> "pd.DataFrame":
        """The rows of the table `name`. With no name, every parameter's value, unit, bounds, origin and meaning."""
        import pandas as pd

        from workbench.tables.columns import table_named

        if name is not None:
            table = table_named(type(self), name).as_written(self)
            return pd.DataFrame(table.records(self), columns=list(table.columns))
        columns = ["path", "value", "unit", "low", "high", "origin", "about"]
        rows = [[getattr(parameter, column) for column in columns] for parameter in self.parameters().values()]
        return pd.DataFrame(rows, columns=columns, dtype=object).set_index("path")

    def with_table(
        self,
        name: str,
        source: "TableSource",
        *,
        sheet: str | None = None,
        encoding: str | None = None,
        columns: Mapping[str, str | None] | None = None,
    ) -> Self:
        """A validated copy with one table replaced from a CSV, TSV, XLSX or ODS file, or a DataFrame.

        `columns` gives the sheet's own headings their columns, as in {"Name": "id"}. None passes a heading over.
        """
        from workbench.tables.importing import imported
        from workbench.tables.sources import Source

        return imported(self, [Source.at(source, name, sheet, encoding, columns)]).warned()

    def with_tables(
        self,
        sources: "PathLike | Mapping[str, TableSource]",
        *,
        encoding: str | None = None,
        columns: Mapping[str, str | None] | None = None,
    ) -> Self:
        """A validated copy with several tables replaced at once: a workbook's sheets, or a source for each name."""
        from workbench.tables.importing import imported
        from workbench.tables.sources import Source

        named = sources.items() if isinstance(sources, Mapping) else [(None, sources)]
        return imported(self, [Source.at(source, name, None, encoding, columns) for name, source in named]).warned()

    def save_table(self, name: str, path: PathLike) -> Path:
        """Write one table as CSV, TSV or XLSX, by the file's ending."""
        from workbench.tables.exporting import exported

        return write_atomically(path, exported(self, [name], path))

    def save_tables(self, path: PathLike) -> Path:
        """Write an XLSX workbook with a sheet for each table."""
        from workbench.tables.exporting import exported

        return write_atomically(path, exported(self, self.table_names(), path))
