"""Labels a table's cells with their columns' names, so that a narrow screen can show each row as a card."""

import copy

from bs4 import Tag

_SHORT_CELL, _WIDE_CELL = 15, 30  # characters
_MOST_SPANNED = 1000  # as browsers limit it


def label_cells(table: Tag) -> None:
    """A table with no header, or with tables inside it, is left to scroll."""
    rows = table.find_all("tr")
    heads = table.select("thead tr") or [row for row in rows[:1] if not row.find("td")]
    if not heads or table.find("table"):
        return
    body, header = rows[len(heads) :], _grid(heads)
    for row, cells in zip(body, _grid(body), strict=True):
        previous = None
        for column, cell in sorted(cells.items()):
            if cell is cells.get(column - 1):
                continue
            if cell.parent is not row:
                cell = _repeated(cell, row, previous)
            names = (line[column].get_text(" ", strip=True) for line in header if column in line)
            cell["data-label"] = " ".join(dict.fromkeys(filter(None, names)))
            if (length := len(cell.text.strip())) > _SHORT_CELL:
                cell["data-size"] = "long" if length > _WIDE_CELL else "wide"
            previous = cell
    for row in heads:
        row["data-header"] = ""
    table["data-labelled"] = ""


def _grid(rows: list[Tag]) -> list[dict[int, Tag]]:
    """For each row, the cell that covers each of its columns."""
    grid: list[dict[int, Tag]] = [{} for _ in rows]
    for index, row in enumerate(rows):
        column = 0
        for cell in row.find_all(["th", "td"], recursive=False):
            while column in grid[index]:
                column += 1
            for line in grid[index : index + _span(cell, "rowspan")]:
                line.update(dict.fromkeys(range(column, column + _span(cell, "colspan")), cell))
    return grid


def _span(cell: Tag, name: str) -> int:
    given = str(cell.get(name, ""))
    return min(max(int(given), 1), _MOST_SPANNED) if given.isdecimal() else 1


def _repeated(cell: Tag, row: Tag, after: Tag | None) -> Tag:
    """Copy a cell that spans down from an earlier row, because on a phone each row is a separate card."""
    again = copy.copy(cell)
    again.attrs = {"data-repeated": ""}
    if after is None:
        row.insert(0, again)
    else:
        after.insert_after(again)
    return again
