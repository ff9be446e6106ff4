"""A game's live board: its canvas, and the controls that every game shares."""

import html
import random
from typing import Any
from weakref import WeakKeyDictionary

import ipywidgets as widgets

from workbench.base.errors import IllegalMove
from workbench.game.play import Play
from workbench.widgets.board.board_input import BoardInput
from workbench.widgets.board.bot_menu import bot_menu
from workbench.widgets.board.canvas import LiveCanvas
from workbench.widgets.board.case_button import save_case_button
from workbench.widgets.board.former_games import FormerGames
from workbench.widgets.board.own_rules import follow_rules
from workbench.widgets.cell import running_cell
from workbench.widgets.panel import Panel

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
    line = panel.own(widgets.HTML(html.escape(notice)))
    line.add_class("wb-notice")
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
    canvas = LiveCanvas(panel, play.picture(), play.act)
    panel.on_close(play.watch(lambda: canvas.show(play.picture())))
    controls = Controls(panel, play)
    parts = (canvas.widget, controls.row, panel.error, controls.notice, controls.status)
    width = f"{canvas.picture.width}px"
    return panel.column(*parts, flex="1 1 480px", max_width=width, min_width="0", margin="0 10px 0 0")


class Controls:
    """The buttons that every game shares, in `row`, and the last move in words, in `status`.

    `notice` tells of moves that were taken back or replaced, and brings them back.
    """

    def __init__(self, panel: Panel, play: Play) -> None:
        self._play = play
        self._undo = panel.button("Undo", "Take back the last move, or a new deal", self._step_back)
        self._next = panel.button("Next", "Make the move that was undone, or the bot's next", play.redo)
        self._seed = panel.own(widgets.IntText(play.seed, description="Seed", layout={"width": "142px"}))
        self._seed.style.description_width = "34px"
        self._seed.add_class("wb-seed")
        start_on = panel.guarded(self._start_on)
        self._seed.observe(lambda change: None if change["new"] == play.seed else start_on(change["new"]), "value")
        self.status = panel.own(widgets.HTML(layout={"min_height": "40px"}))
        self.status.add_class("wb-status")
        self.notice = FormerGames(panel, play).widget
        bot_move = panel.button("Bot move", "Let the bot beside it make one move, and line up the rest", self._bot_move)
        self.row = panel.row(
            self._undo,
            self._next,
            panel.button("Restart", "Back to the start. Next steps through your moves again", lambda: play.seek(0)),
            self._seed,
            panel.button("Deal", "Start on a random seed", lambda: play.restart(random.randint(1, 999_999))),
            # Kept together, or the menu would pass for the choice of an opponent.
            panel.row(bot_move, bot_menu(panel, play, "88px"), flex_flow="row"),
            save_case_button(panel, play, self.status),
        )
        panel.on_close(play.watch(self._refresh))
        self._refresh()

    def _start_on(self, seed: int) -> None:
        try:
            self._play.restart(seed)
        finally:
            self._seed.value = self._play.seed  # a refused seed does not stay in the box

    def _undo_brings_back(self) -> bool:
        """Whether Undo restores the former game: straight after a new deal, or an edit that took back every move."""
        play = self._play
        return bool(play.former_games and play.is_at_start and (play.taken_back or not play.upcoming))

    def _step_back(self) -> None:
        if self._undo_brings_back():
            self._play.bring_back()
        else:
            self._play.undo()

    def _bot_move(self) -> None:
        if not self._play.follow(self._play.bot).upcoming:
            raise IllegalMove(f"the {self._play.bot} bot has no move to make")
        self._play.redo()

    def _refresh(self) -> None:
        play = self._play
        at_end = play.position == play.length
        self._undo.disabled, self._next.disabled = not (play.can_undo or self._undo_brings_back()), at_end
        self._seed.value = play.seed
        position = f"Move {play.position}" + ("." if at_end else f" of {play.length}.")
        self.status.value = f"<b>{position}</b> {html.escape(play.story)}"
