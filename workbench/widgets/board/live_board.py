"""A game's live board: its own if it has one, or else its picture under the shared toolbar."""

import html
from typing import Any
from weakref import WeakKeyDictionary

from workbench.draw.shapes import Pick
from workbench.game.play import Play
from workbench.turns.game import TurnGame
from workbench.widgets.board.board_input import BoardInput
from workbench.widgets.board.canvas import LiveCanvas
from workbench.widgets.board.own_rules import follow_rules
from workbench.widgets.board.toolbar import Controls
from workbench.widgets.cell import running_cell
from workbench.widgets.panel import Notice, Panel

_on_show: list[Play] = []
_cell_of: WeakKeyDictionary[Play, str] = WeakKeyDictionary()
"""The id of the cell that last showed each play."""


def board_widget(panel: Panel, play: Play) -> Any:
    """The game's own live board if it has one, or else the shared one."""
    notice = follow_rules(panel, play)
    panel.own(BoardInput())
    _on_show.append(play)
    panel.on_close(lambda: _on_show.remove(play))
    if cell := running_cell():
        _cell_of[play] = cell[0]
    board = play.game.live_board(panel, play) or _clickable_board(panel, play)
    return _under_notice(panel, notice, board) if notice else board


def _under_notice(panel: Panel, notice: str, board: Any) -> Any:
    line = Notice(panel, html.escape(notice)).widget
    column = panel.column(line, board, flex=board.layout.flex, max_width=board.layout.max_width, min_width="0")
    board.layout.flex = "0 0 auto"
    return column


def on_show(play: Play) -> Play | None:
    """`play` if a board shows it, or else the play that took its place when its cell was run again."""
    if play in _on_show:
        return play
    in_its_cell = (other for other in _on_show if play in _cell_of and _cell_of.get(other) == _cell_of[play])
    return next((other for other in in_its_cell if other.spec.game == play.spec.game), None)


def _clickable_board(panel: Panel, play: Play) -> Any:
    def click(value: Any) -> None:
        if isinstance(value, Pick):
            canvas.show(play.picture(value.parts))
        else:
            play.act(value)

    canvas = LiveCanvas(panel, play.picture(), click)
    panel.on_close(play.watch(lambda: canvas.show(play.picture())))
    controls = Controls(panel, play)
    board = controls.around(canvas.widget, canvas.picture.width, controls.usual, [controls.restart], controls.notices)
    if type(play.game).draw is TurnGame.draw:  # the table's words are small, so the editor gives way to it
        board.layout.flex = f"1 1 {0.9 * canvas.picture.width:.0f}px"
    return board
