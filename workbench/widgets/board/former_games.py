"""A board's notice of moves that were taken back or replaced, with the button that brings them back."""

import html
from collections.abc import Callable

import ipywidgets as widgets

from workbench.game.former_games import Cause, FormerGame
from workbench.game.play import Play
from workbench.widgets.panel import Panel

_WHEN: dict[Cause, str] = {
    "edit": "before an edit took moves back",
    "restart": "before the new start",
    "branch": "before other moves replaced yours",
    "swap": "before you went back",
}


class FormerGames:
    """Put `widget` on any board. It is hidden while there is nothing to tell.

    `before` lets a board that runs ahead of its play catch up, before a game is brought back.
    """

    def __init__(self, panel: Panel, play: Play, before: Callable[[], object] = lambda: None) -> None:
        self._play, self._before = play, before
        self._text = panel.own(widgets.HTML(layout={"flex": "1 1 320px"}))
        self._menu = panel.own(
            widgets.Dropdown(tooltip="The games that are kept", layout={"width": "240px", "max_width": "98%"})
        )
        self._menu.observe(lambda _: self._describe(), "value")
        button = panel.button("Bring back", "Return to that game. The present one is kept in turn", self._bring_back)
        self.widget = panel.row(self._text, self._menu, button, align_items="center")
        self.widget.add_class("wb-notice")
        self._listed: tuple[FormerGame, ...] = ()
        panel.on_close(play.watch(self._refresh))
        self._refresh()

    def _bring_back(self) -> None:
        game = self._menu.value
        self._before()
        self._play.bring_back(game)

    def _refresh(self) -> None:
        games = self._play.former_games
        if games != self._listed:
            self._listed = games
            self._menu.options = [(f"{number}. {game}", game) for number, game in enumerate(games, 1)]
            self._menu.index = 0 if games else None
        self._menu.layout.display = None if len(games) > 1 else "none"
        self.widget.layout.display = None if games or self._play.taken_back else "none"
        self._describe()

    def _describe(self) -> None:
        play, game = self._play, self._menu.value
        lines = [f"<b>{html.escape(str(play.taken_back))}</b>"] if play.taken_back else []
        if game:
            numbers = "" if game.spec.hash == play.spec.hash else ", with the numbers it had then"
            lines.append(f"The game from {_WHEN[game.cause]} is kept ({game}){numbers}.")
        self._text.value = "<br>".join(lines)
