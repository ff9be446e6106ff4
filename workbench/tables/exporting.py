"""Writing tables, so that they read back unchanged and no name runs as a formula."""

import json
import math
from collections.abc import Mapping, Sequence
from typing import Any

from workbench.base.errors import SpecError
from workbench.base.paths import PathLike, as_path
from workbench.spec.model import Spec
from workbench.tables.columns import Column, table_named
from workbench.tables.files.dates import is_at_risk
from workbench.tables.files.delimited import write_delimited
from workbench.tables.numerals import reads_two_ways
from workbench.tables.values import FORMULA_STARTS, NONE_WORD, needs_guard, tidy

_DELIMITERS = {".csv": ",", ".tsv": "\t"}


class _Verbatim(str):
    """Text that is written as it is, with no apostrophe added."""


def exported(spec: Spec, names: Sequence[str], path: PathLike) -> bytes:
    """The content of a file of the spec's tables, in the format that the path's ending names."""
    sheets = {}
    for table in (table_named(type(spec), name).as_written(spec) for name in names):
        rows: list[list[Any]] = []
        for row, record in zip(table.rows(spec), table.records(spec), strict=True):
            columns = {**table.columns, **table.columns_for(row)}
            rows.append([_cell(record[name], column) if name in record else None for name, column in columns.items()])
        sheets[table.name] = [list(table.columns), *rows]
    return _spreadsheet(sheets, path)


def frame_as_file(frame: Any, path: PathLike) -> bytes:
    """A DataFrame's columns, in the format that the path's ending names."""
    columns = [_cells(column) for _, column in frame.items()]
    return _spreadsheet({"results": [[str(name) for name in frame.columns], *zip(*columns, strict=True)]}, path)


def _cells(column: Any) -> list[Any]:
    values = column.astype(object).where(column.notna(), None).tolist()
    return [json.dumps(v, ensure_ascii=False) if isinstance(v, dict | list | tuple) else v for v in values]


def _spreadsheet(sheets: Mapping[str, Sequence[Sequence[Any]]], path: PathLike) -> bytes:
    """The content of a CSV, TSV or XLSX file. Each sheet's first row is its header."""
    ending = check_ending(path)
    in_workbook = ending == ".xlsx"
    written = {name: [[_written(value, in_workbook) for value in row] for row in rows] for name, rows in sheets.items()}
    if in_workbook:
        from workbench.tables.files.workbook_writing import write_workbook

        try:
            return write_workbook(written)
        except OSError as error:
            raise SpecError(f"{path}: cannot be written: {error.strerror}, in the temporary folder") from None
    if len(written) > 1:
        raise SpecError(f"{path}: a {ending} file holds one table. Choose one, or end the name in .xlsx")
    return write_delimited(next(iter(written.values())), _DELIMITERS[ending])


def check_ending(path: PathLike) -> str:
    if (ending := as_path(path).suffix.lower()) not in (*_DELIMITERS, ".xlsx"):
        raise SpecError(f"{path}: the name must end in .csv, .tsv or .xlsx")
    return ending


def _cell(value: Any, column: Column) -> Any:
    if column.kind is object:
        return None if value == column.default else json.dumps(value, ensure_ascii=False)
    if value is None and column.spells_none:
        return _Verbatim(NONE_WORD)
    # An empty cell means the default, so empty text is written as a lone apostrophe, unless it is the default.
    return _Verbatim("'") if value == "" and column.default != "" else value


def _written(value: Any, in_workbook: bool) -> Any:
    if isinstance(value, _Verbatim):
        return str(value)
    if isinstance(value, str):
        # A workbook's cell is typed as text, and needs no apostrophe to keep it from being a formula or a date.
        safe = in_workbook and (value.startswith(FORMULA_STARTS) or is_at_risk(value)) and value == tidy(value)
        return f"'{value}" if value and needs_guard(value) and not safe else value
    if not isinstance(value, float):
        return value
    if not math.isfinite(value):
        return str(value)
    if in_workbook:
        return value
    text = repr(float(value)).removesuffix(".0")
    return f"{text}0" if "." in text and reads_two_ways(text) else text
