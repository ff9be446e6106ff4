"""A game's live board: its canvas, and the controls that every game shares."""

import html
import random
from typing import Any

import ipywidgets as widgets

from workbench.core.errors import IllegalMove
from workbench.core.play import Play
from workbench.ui.canvas import LiveCanvas
from workbench.ui.case_button import save_case_button
from workbench.ui.panel import Panel


def board_widget(panel: Panel, play: Play, bot: str | None = None) -> Any:
    """The game's own live board if it has one, or else the shared one."""
    return play.game.live_board(panel, play) or _clickable_board(panel, play, bot)


def _clickable_board(panel: Panel, play: Play, bot: str | None) -> Any:
    canvas = LiveCanvas(panel, play.picture(), play.act)
    panel.on_close(play.watch(lambda: canvas.show(play.picture())))
    controls = Controls(panel, play, bot)
    parts, width = (canvas.widget, controls.row, panel.error, controls.status), f"{canvas.picture.width}px"
    return panel.column(*parts, flex="1 1 480px", max_width=width, min_width="0", margin="0 10px 0 0")


class Controls:
    """The buttons that every game shares, in `row`, and the last move in words, in `status`."""

    def __init__(self, panel: Panel, play: Play, bot: str | None = None) -> None:
        self._play = play
        self._undo = panel.button("Undo", "Take back the last move", play.undo)
        self._next = panel.button("Next", "Make the move that was undone, or the bot's next", play.redo)
        self._seed = panel.own(widgets.IntText(play.seed, description="Seed", layout={"width": "128px"}))
        self._seed.style.description_width = "34px"
        self._seed.observe(panel.guarded(self._seed_typed), "value")
        bots = {f"{name} ({b.caveat})" if b.caveat else name: name for name, b in play.game.bots.items()}
        self._bot = panel.own(widgets.Dropdown(options=bots, value=play.game.check_bot(play.spec, bot)))
        self._bot.layout.width = "88px"
        self.status = panel.own(widgets.HTML(layout={"min_height": "40px"}))
        self.status.add_class("wb-status")
        self.row = panel.row(
            self._undo,
            self._next,
            panel.button("Restart", "Back to the start. Next steps through your moves again", lambda: play.seek(0)),
            self._seed,
            panel.button("Deal", "Start on a random seed", lambda: play.restart(random.randint(1, 999_999))),
            self._bot,
            panel.button("Bot move", "Let this bot make one move, and line up the rest", self._bot_move),
            save_case_button(panel, play, self.status),
        )
        panel.on_close(play.watch(self._refresh))
        self._refresh()

    def _seed_typed(self, _: object) -> None:
        if self._seed.value != self._play.seed:
            self._play.restart(self._seed.value)

    def _bot_move(self) -> None:
        if not self._play.follow(self._bot.value).upcoming:
            raise IllegalMove(f"the {self._bot.value} bot has no move to make")
        self._play.redo()

    def _refresh(self) -> None:
        play = self._play
        at_end = play.position == play.length
        self._undo.disabled, self._next.disabled = not play.can_undo, at_end
        self._seed.value = play.seed
        position = f"Move {play.position}" + ("." if at_end else f" of {play.length}.")
        self.status.value = f"<b>{position}</b> {html.escape(play.game.narrate(play.spec, play.events))}"
