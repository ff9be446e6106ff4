"""A play that shows itself. Widgets are made only when it is displayed."""

from typing import Any

from workbench.base.collector import collector_paused
from workbench.game.play import Play
from workbench.widgets.bundle import Bundle, Still, bundle
from workbench.widgets.training import train_if_named


class ShownPlay(Play):
    """In a notebook, the game's board with the spec's editor beside it. Outside one, just a play."""

    def still(self) -> Still:
        """The board as it stands, as a picture that later moves leave alone."""
        return Still(self.picture())

    def png(self) -> bytes:
        return self.still().png()

    def _bot_moves(self, bot: str | None) -> Any:
        train_if_named(self.spec, self.game.check_bot(self.spec, bot))
        return super()._bot_moves(bot)

    @collector_paused()
    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        from workbench.widgets.board.live_board import board_widget
        from workbench.widgets.editor.spec_editor import Editor
        from workbench.widgets.panel import Panel

        panel = Panel()
        panel.fill(panel.row(board_widget(panel, self), Editor(panel, self).widget))
        return bundle(repr(self), self.png(), panel.root)
