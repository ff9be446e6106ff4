"""Getting a game back: a notice straight after it was replaced, and a menu of all that are kept."""

import html
from collections.abc import Callable

import ipywidgets as widgets

from workbench.game.former_games import FormerGame
from workbench.game.play import Play
from workbench.widgets.panel import Panel

_WHAT_HAPPENED = {"edit": "This edit changed your game", "branch": "You left the moves that you had undone"}


class FormerGames:
    """`notice` and `menu` are hidden while they have nothing to offer."""

    def __init__(self, panel: Panel, play: Play, before: Callable[[], object]) -> None:
        self._play, self._before, self._listed = play, before, play.former_games
        self._left_at: tuple[int, int] | None = None  # where the play stood once the newest had been replaced
        self._text = panel.own(widgets.HTML(layout={"flex": "1 1 200px"}))
        about = "Return to that game, with the numbers that it had. This one is kept too"
        button = panel.button("Bring back", about, lambda: self._bring_back(next(iter(self._listed), None)))
        self.notice = panel.row(self._text, button, align_items="center").add_class("wb-notice")
        self.menu = panel.own(widgets.Dropdown(description="Go back to", tooltip=about))
        bring_back = panel.guarded(self._bring_back)
        self.menu.observe(lambda change: change["new"] and bring_back(change["new"]), "value")
        panel.on_close(play.watch(self._refresh))
        self._refresh()

    def _bring_back(self, game: FormerGame | None) -> None:
        self._before()
        self._play.bring_back(game)

    def _refresh(self) -> None:
        play, games = self._play, self._play.former_games
        here = play.position, play.length
        if games and games[0] not in self._listed:
            self._left_at = here
        elif here != self._left_at or games[:1] != self._listed[:1]:
            self._left_at = None
        self._listed = games
        options = (("an earlier game…", None), *((f"{n}. {game}", game) for n, game in enumerate(games, 1)))
        if options != self.menu.options:
            self.menu.index = None
            self.menu.options = options
        self.menu.index = 0
        self.menu.layout.display = None if games else "none"
        text = str(play.taken_back or "")
        if self._left_at and not text:
            text = f"{_WHAT_HAPPENED.get(games[0].cause, 'You left a game')} ({games[0]})."
        self._text.value, self.notice.layout.display = html.escape(text), None if text else "none"
