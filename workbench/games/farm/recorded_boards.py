"""Keeping the spec's `boards`, which are written in glyphs, valid when crops are renamed or removed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from workbench.base.errors import Fault
from workbench.games.farm.constants import BARE, SEASONS
from workbench.games.farm.engine.layouts import read_layout
from workbench.kit import SpecError, refuse

if TYPE_CHECKING:
    from workbench.games.farm.spec import Board, FarmSpec


def redrawn(before: FarmSpec, after: FarmSpec) -> tuple[dict[str, str], list[str]]:
    """The changes that update each board's glyphs, and remarks on them. Raises if the edit itself wrote a bad board."""
    glyphs = {crop.id: crop.glyph for crop in after.crops}
    taken_over = {crop.glyph for crop in after.crops if crop.id not in {old.id for old in before.crops}}
    # A new id with an old glyph is the same crop, renamed.
    swaps = {crop: glyphs.get(crop.id, crop.glyph if crop.glyph in taken_over else BARE[0]) for crop in before.crops}
    old_rows = {board.id: board.rows for board in before.boards}
    faults: list[Fault] = []
    changes, remarks = {}, []
    for board in after.boards:
        if board.rows != old_rows.get(board.id):
            if problem := _problem(after, board):
                faults.append((("boards", board.id, "rows"), problem))
        elif moved := {crop: new for crop, new in swaps.items() if new != crop.glyph and crop.glyph in board.rows}:
            table = {ord(crop.glyph): new for crop, new in moved.items()}
            changes[f"boards.{board.id}.rows"] = board.rows.translate(table)
            remarks += [
                f"boards.{board.id}: the plots of {crop.id} are now {'bare' if new == BARE[0] else f'written {new}'}"
                for crop, new in moved.items()
            ]
    refuse(faults)
    return changes, remarks


def board_problem(spec: FarmSpec, figure: str) -> str:
    """Why `figure` cannot be measured, if a board that it needs is missing or unreadable. Otherwise ""."""
    kind, *seasons = figure.split("_")
    needed = ["spring"] if figure == "winter_neglect" else seasons if kind in ("board", "overlap") else []
    boards: dict[str, Board] = {board.id: board for board in spec.boards}
    for season in filter(SEASONS.__contains__, needed):
        if season not in boards:
            return f"boards has no row for {season}"
        if problem := _problem(spec, boards[season]):
            return f"boards.{season}: {problem}"
    return ""


def _problem(spec: FarmSpec, board: Board) -> str:
    try:
        read_layout(spec, board.rows)
    except SpecError as error:
        return str(error).removeprefix("layout: ")
    return ""
