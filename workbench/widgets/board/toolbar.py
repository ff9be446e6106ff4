"""What surrounds every board's picture: one toolbar above it, and one status line and the notices below."""

import html
import random
from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as widgets

from workbench.base.errors import IllegalMove
from workbench.game.play import Play
from workbench.turns.game import TurnGame
from workbench.widgets.board.bot_menu import bot_menu, has_bot_menu
from workbench.widgets.board.case_button import save_case_button
from workbench.widgets.board.former_games import FormerGames
from workbench.widgets.panel import Notice, Panel


class Toolbar:
    """The seed, the earlier games and Save case, which every board has in its menu.

    `before` lets a board that runs ahead of its play catch up, before any of them acts.
    """

    def __init__(self, panel: Panel, play: Play, before: Callable[[], object] = lambda: None) -> None:
        self._panel, self._play, self._before = panel, play, before
        self._seed = panel.own(widgets.IntText(play.seed, description="Seed", tooltip="Start again on this seed"))
        start_on = panel.guarded(self._start_on)
        self._seed.observe(lambda change: None if change["new"] == play.seed else start_on(change["new"]), "value")
        self._former, self._saved = FormerGames(panel, play, before), Notice(panel)
        self.status = panel.own(widgets.HTML(_dom_classes=["wb-status"]))
        self._seed_note = panel.own(widgets.HTML(_dom_classes=["wb-seed", "wb-quiet"]))
        self.notices = panel.column(panel.error, self._former.notice, self._saved.widget, flex="none")
        panel.on_close(play.watch(self._refresh))
        self._refresh()

    def around(self, picture: Any, width: int, often: Sequence[Any], seldom: Sequence[Any], *below: Any) -> Any:
        """The whole board, at most `width` wide. `often` goes in the toolbar, and `seldom` in its menu.

        Put `notices` first in `below`, or beside a picture that is so tall that they would be off the screen.
        """
        panel, save = self._panel, save_case_button(self._panel, self._play, self._saved, self._before)
        bar = panel.toolbar(often, [*seldom, self._seed, self._former.menu, save])
        status = panel.row(self.status, self._seed_note, flex_flow="row")
        board = panel.column(bar, picture, status, *below, flex="1 1 480px", max_width=f"{width}px", min_width="0")
        return board.add_class("wb-board")

    def _start_on(self, seed: int) -> None:
        self._before()
        try:
            self._play.restart(seed)
        finally:
            self._seed.value = self._play.seed  # a refused seed does not stay in the box

    def _refresh(self) -> None:
        self._seed.value, self._seed_note.value = self._play.seed, f"Seed {self._play.seed}"
        self._saved.say("")


class Controls(Toolbar):
    """The toolbar of a game that is played move by move. Its status tells the last move, or is the seats' log."""

    def __init__(self, panel: Panel, play: Play) -> None:
        self.undo = panel.button("Undo", "Take back the last move, or a new game", self._step_back)
        self.next = panel.button("Next", "Make the move that was undone, or the bot's next", play.redo)
        self.restart = panel.button("Restart", "Go to the start. Next steps through your moves", lambda: play.seek(0))
        self.new = panel.button("New game", "Start on a random seed", lambda: play.restart(random.randint(1, 999_999)))
        about = "The bot in the menu makes your move. Next steps through the rest of its game"
        self.bot = [panel.button("Bot move", about, self._bot_move)]
        if not has_bot_menu(panel, play):  # a studio has it under the plots
            self.bot.append(bot_menu(panel, play, "auto"))
        self._has_log = isinstance(play.game, TurnGame) and play.game.players(play.spec) > 1
        self.usual = [self.undo, self.next, self.new, *self.bot]
        super().__init__(panel, play)

    def _undo_brings_back(self) -> bool:
        """Whether Undo restores the former game: straight after a new one, or an edit that took back every move."""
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
        super()._refresh()
        play = self._play
        at_end = play.position == play.length
        self.undo.disabled, self.next.disabled = not (play.can_undo or self._undo_brings_back()), at_end
        position = f"Move {play.position}" + ("." if at_end else f" of {play.length}.")
        told = _log(play.log) if self._has_log else html.escape(play.story)
        self.status.value = f"<b>{position}</b> {told}"


def _log(lines: Sequence[str]) -> str:
    """The page turns the box upside down, so that it opens at its end."""
    return f'<div class="wb-log"><div>{"".join(f"<div>{html.escape(line)}</div>" for line in lines)}</div></div>'
